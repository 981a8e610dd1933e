/* Sharpens the reading of a reason with what the guard sets show: the new value, and from the
 * values a more exact cause. */
#ifndef RUN_REFINE_H
#define RUN_REFINE_H
#include "run/reason.h"
#include "run/tensors.h"

/* What is known about one failure. */
struct evidence {
    struct arena *arena;
    struct history *history;
    const struct recompile *recompile;
    const struct guard *older;               /* the leaf that failed, or NULL */
    const struct tensor_guard *older_tensor; /* the same, if it guards a tensor */
    struct slice comment;
    struct reading *reading;
};

void refine(const struct evidence *evidence);
#endif
