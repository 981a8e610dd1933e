/* A guard set as it is shown: filtered, with repeated layers folded into one, and without the
 * managers that only lead to another. */
#ifndef HISTORY_OUTLINE_H
#define HISTORY_OUTLINE_H
#include "read/guard/filter.h"
#include "runs/history/history.h"

struct outline_row {
    uint32_t guard;   /* its line's index in the set */
    uint32_t parent;  /* a row, or NONE */
    uint32_t end;     /* one past its last descendant */
    uint32_t repeats; /* the siblings that it stands for, itself included */
    uint32_t leaves;  /* shown under one of them */
    uint32_t miss;    /* the failure that is linked to it, or NONE */
    uint8_t depth;
    bool failed, holds_failure;
};

struct outline {
    const struct guard_set *set;
    VEC(struct outline_row) rows; /* in print order */
    uint32_t *row_of;             /* by line of the set, or NONE */
    size_t internal, filtered;    /* leaves that are hidden as PyTorch's own, or by other filters */
};

/* Two more lines show whatever the filter says, as failed guards do: one that is `inferred` to have
 * failed, and one that a search has `found`. Each may be NONE. */
struct outline outline_build(struct arena *arena, const struct history *history, uint32_t entry,
                             const struct guard_filter *filter, uint32_t inferred, uint32_t found);
/* Appends `text` with "*" for each number that counts layers or elements. */
void outline_without_numbers(struct buf *out, struct slice text);
#endif
