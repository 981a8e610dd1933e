/* Two folders that hold only TORCH_TRACE files. PyTorch names those at random, so they are
 * compared as two runs and not file by file. */
#ifndef BATCH_TRACES_H
#define BATCH_TRACES_H
#include "base/core/walk.h"
#include "goldens/batch/batch.h"
#include "read/item/run_files.h"

/* Zero it first. It must not move. */
struct traces {
    const char *folders[SIDES];
    slice_list names[SIDES];       /* within the folders */
    struct run_files files[SIDES]; /* in the order in which they were begun */
    struct doc runs[SIDES];
    struct diff diff;
};

/* False if they are other folders, or cannot be read. Call traces_close whatever this returns. */
bool traces_open(struct traces *traces, const char *const folders[SIDES]);
bool traces_have_same_names(const struct traces *traces);
/* Fills `diff`. */
bool traces_compare(struct traces *traces, const struct diff_options *options, struct error *err);
/* Adds the two runs as one golden, which cannot be written. */
void batch_add_traces(struct batch *batch, const struct traces *traces);
void traces_close(struct traces *traces);
#endif
