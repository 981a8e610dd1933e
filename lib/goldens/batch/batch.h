/* The goldens of one run. A mode gathers them; judging, reporting and accepting are shared. */
#ifndef BATCH_BATCH_H
#define BATCH_BATCH_H
#include "goldens/batch/golden.h"

enum batch_kind { BATCH_PAIR, BATCH_FOLDERS, BATCH_SUITE, BATCH_LOG, BATCH_VERSIONS };

/* Part `index` of `count`, from 1. Zeroed, it is the whole. */
struct shard {
    uint32_t index, count;
};

/* Zero it, then set the first four. It must not move. */
struct batch {
    enum batch_kind kind;
    struct diff_options options;
    struct shard shard;
    struct judging judging; /* for batch_judge and batch_accept */
    const char *title;
    VEC(struct golden) goldens; /* in the order of every report */
    VEC(struct rules *) rules;  /* owned */
    struct arena arena;
};

/* Reads "I/N". */
bool shard_parse(const char *text, struct shard *shard);
/* Whether the case of this name is in the shard. The answer depends on no other case. */
bool batch_takes(const struct batch *batch, struct slice name);
/* Returns the copy, which is valid until the next one is added. */
struct golden *batch_add(struct batch *batch, struct golden golden);
/* Reads a Python file into the batch's memory. Messages call it `name`. */
bool batch_read_python(struct batch *batch, const char *path, const char *name,
                       const struct pyfile **file, struct error *err);

/* Adds the one golden that `address` names: FILE, FILE.py:LINE or FILE.py:LINE:COLUMN. */
bool batch_add_pair(struct batch *batch, const char *address, const char *actual,
                    struct error *err);
/* Adds the golden of a running call in the Python file at `path`. `description` is the file of
 * --call, which the Python module writes. Fails unless just one literal can be meant. */
bool batch_add_call(struct batch *batch, const char *description, const char *path,
                    const char *actual, struct error *err);
/* Adds the files of two folders, paired by their relative paths. */
bool batch_add_folders(struct batch *batch, const char *goldens, const char *actuals,
                       struct error *err);
/* Whether `address` names an inline golden. A file of just that name comes first. */
bool address_is_inline(const char *address);
/* Whether it is a plain path at which nothing exists, so that an accept could create it. */
bool address_is_unused(const char *address);

/* Gives each golden its verdict. */
void batch_judge(struct batch *batch);
/* Whether the golden could not be compared or written, which is worse than a difference. */
bool batch_has_trouble_with(const struct batch *batch, const struct golden *golden);
void batch_free(struct batch *batch);
#endif
