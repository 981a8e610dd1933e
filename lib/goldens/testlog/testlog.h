/* The failed goldens in the output of unittest or pytest, behind any prefix that CI adds. */
#ifndef TESTLOG_TESTLOG_H
#define TESTLOG_TESTLOG_H
#include "base/core/buf.h"
#include "base/input/source.h"
#include "goldens/batch/batch.h"

struct test_frame {
    struct slice path, function; /* the function may be empty */
    uint32_t line;               /* 0 if the log does not say */
    struct slice listing;        /* the source that pytest printed for it, as by listing_append */
};

enum mismatch_form {
    MISMATCH_NDIFF,   /* assertMultiLineEqual's: every line, behind two characters */
    MISMATCH_UNIFIED, /* assert_expected_inline's */
    MISMATCH_PACKED,  /* our Python module's: the golden's CRC-32, and the actual in base64 gzip */
};

struct mismatch {
    enum mismatch_form form;
    uint32_t log_line;
    VEC(struct test_frame) frames; /* outermost first */
    struct slice title;   /* the runner's line that names the test and its class; may be empty */
    struct slice heading; /* "'def [79 chars]...' != 'def ...'", or the CRC */
    struct slice body;    /* the diff, and maybe more after it */
    bool in_file;         /* the golden is an .expect file */
    const char *problem;  /* why the log cannot give the actual, or NULL */
};

typedef VEC(struct mismatch) mismatch_vec;

/* A failure that may be a golden's but cannot be read is included, with its problem. The result
 * borrows from `log` and from `arena`. */
mismatch_vec testlog_read(struct arena *arena, struct slice log);
/* The same for a JUnit XML report, as pytest and unittest-xml-reporting write it. The result lives
 * in the source's arena. */
bool junit_read(struct source *source, mismatch_vec *found, struct error *err);
bool is_junit(struct slice text);

/* Appends the lines of `source` that are not blank, trimmed, as listings hold them. */
void listing_append(struct buf *listing, struct slice source);

/* patch.c: rebuilds the actual text from the message and the golden. */

/* Replaces the content of `actual`. False unless the message is whole and its golden side is
 * `golden`, as far as the message shows it. */
bool patch_apply(const struct mismatch *mismatch, struct slice golden, struct buf *actual);
/* Whether `text` is the message's actual side: the golden was accepted since. */
bool patch_is_applied(const struct mismatch *mismatch, struct slice text);
/* Why the body of a packed message gives no text, or NULL. */
const char *packed_problem(struct arena *arena, struct slice base64);

/* from_message.c: both texts from the message alone, where the golden is not at hand. */

/* False unless the message holds both texts whole, and can be read in just one way. */
bool texts_from_message(struct arena *arena, const struct mismatch *mismatch, struct slice *golden,
                        struct slice *actual);

/* from_log.c: goldens from the log of a failed test run, each with the actual text that the run
 * saw. */

/* `log` may be a JUnit report. A golden that is not found for certain under `root` has no path. It
 * is unknown unless the log holds both texts, and has a reason either way. */
bool batch_add_log(struct batch *batch, const char *log, const char *root, struct error *err);
#endif
