/* The guard sets and failures of some inputs, linked into one history. */
#ifndef RUN_RUN_H
#define RUN_RUN_H
#include "item/select.h"
#include "run/history.h"

/* Must stay where it is. */
struct run {
    struct doc *docs;
    size_t doc_count;
    struct history history;
    index_vec entries, recompiles; /* the selected ones; links may lead to others */
    struct arena arena;
};

/* Reads files and folders. It fails if they hold no guards and no failures, or none that are
 * selected. Call run_free whatever this returns. */
bool run_read(struct run *run, const char *const *paths, size_t count,
              const struct selection *selection, struct error *err);
void run_free(struct run *run);
#endif
