/* How a cache entry differs from an earlier one of its frame. */
#ifndef DIAGNOSE_CHANGES_H
#define DIAGNOSE_CHANGES_H
#include "base/core/buf.h"
#include "runs/history/history.h"

/* A leaf of each set, or NONE on the side that lacks it. */
struct guard_change {
    uint32_t older, newer;
    bool internal;    /* one of PyTorch's own guards that came or went */
    uint32_t repeats; /* in how many layers it happens, or 0 if an earlier change stands for it */
};

struct entry_changes {
    const struct guard_set *older, *newer;
    VEC(struct guard_change)
    list;                       /* the changed ones, then those that went, then those that came */
    struct entry_changes *next; /* against another entry */
};

/* Against the one before it. NULL for a first entry, and if either set is cut off. The result lives
 * in the history. */
const struct entry_changes *entry_changes(struct history *history, uint32_t index);
const struct entry_changes *entry_changes_since(struct history *history, uint32_t older,
                                                uint32_t index);
/* "x: size [4] → [?]", "n: 3 → 4", "new: len(xs) == 2". Unescaped. */
struct slice change_text(struct arena *arena, const struct entry_changes *changes,
                         const struct guard_change *change);
#endif
