/* Finds the local copy of a file that another machine named. It never leaves the root. */
#ifndef GOLDEN_CHECKOUT_H
#define GOLDEN_CHECKOUT_H
#include "base/intern.h"
#include "golden/batch.h"

struct local_file {
    const char *path, *name;     /* the name is relative to the root; both NULL if not found */
    bool outside;                /* it was found, but not under the root */
    const struct pyfile *python; /* of a .py file that could be read */
    const char *problem;         /* why it could not */
};

/* Lives in the batch's arena. */
struct checkout {
    struct batch *batch;
    const char *root, *real_root;
    struct intern keys; /* paths as logged, and real paths */
    VEC(const struct local_file *) files;
};

bool checkout_open(struct checkout *checkout, struct batch *batch, const char *root,
                   struct error *err);
/* Takes the longest tail of `logged` that names a file. One file gives one pointer; never NULL. */
const struct local_file *checkout_find(struct checkout *checkout, struct slice logged);
#endif
