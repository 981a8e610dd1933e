/* Looks in a checkout for the goldens that one failure of a log may be about. */
#ifndef TESTLOG_SEARCH_H
#define TESTLOG_SEARCH_H
#include "base/core/intern.h"
#include "base/core/walk.h"
#include "goldens/batch/batch.h"
#include "goldens/testlog/testlog.h"

/* checkout.c: finds the local copy of a file that another machine named. It never leaves the root.
 */

struct local_file {
    const char *path, *name;     /* the name is relative to the root; both NULL if not found */
    bool outside;                /* it was found, but not under the root */
    const struct pyfile *python; /* of a .py file that could be read */
    const char *problem;         /* why it could not */
    struct intern functions;     /* that hold sites; "" stands for those of Expect */
    VEC(index_vec) sites_in;     /* by function */
};

/* Lives in the batch's arena. */
struct checkout {
    struct batch *batch;
    const char *root, *real_root;
    struct intern keys; /* paths as logged, and real paths */
    VEC(const struct local_file *) files;
    struct intern folders;
    VEC(slice_list) listings; /* by folder, sorted by the name of the test */
};

bool checkout_open(struct checkout *checkout, struct batch *batch, const char *root,
                   struct error *err);
/* Takes the longest tail of `logged` that names a file. One file gives one pointer; never NULL. */
const struct local_file *checkout_find(struct checkout *checkout, struct slice logged);
/* The indexes of the sites in functions of this name; for no name, those of Expect. */
index_vec checkout_sites_in(const struct local_file *file, struct slice function);
/* The names of the files "Class.test..." in `folder` whose test starts with `start`. */
slice_list checkout_expect_files(struct checkout *checkout, struct slice folder,
                                 struct slice start);

/* search.c and search_files.c: the candidates for one failure. */

struct search {
    struct batch *batch;
    struct checkout checkout;
    const char *log;
    const struct mismatch *mismatch;
    struct buf actual;
    struct intern places; /* of the batch's goldens, in order */
};

/* The candidates for one mismatch. */
struct matches {
    struct golden fitting, accepted, nearest; /* the last is the one to blame if none fits */
    size_t fitting_count, accepted_count;
    struct golden check; /* a call on the stack, or near it, whose golden is no literal */
    /* The helper's parameter by which that golden came in, in the outermost frame so far. */
    const struct pyparameter *parameter;
    bool parameter_is_altered; /* the check gets an expression of it, and not its value */
};

/* For `search->mismatch`. Zero `matches` first. */
void search_inline(struct search *search, struct matches *matches);
/* The same, for a mismatch that is `in_file`. */
void search_expect_files(struct search *search, struct matches *matches);
/* Counts a candidate whose `text` is the old side of the mismatch, if it `may_fit`; or is the new
 * side, if it surely `is_golden`. */
void search_try(struct search *search, struct golden golden, struct slice text, bool may_fit,
                bool is_golden, struct matches *matches);
/* Copies `text`, and names it after the mismatch. */
void search_set_actual(struct search *search, struct golden *golden, struct slice text);
/* Whether a path in a log is of an installed package, and so holds no golden. */
bool path_is_library(struct slice path);
#endif
