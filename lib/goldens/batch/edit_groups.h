/* The edits of a batch, across its goldens. A group is the edits that just the same goldens have,
 * so it is one thing to read and one question to answer. */
#ifndef BATCH_EDIT_GROUPS_H
#define BATCH_EDIT_GROUPS_H
#include "base/core/intern.h"
#include "goldens/batch/batch.h"

struct shared_edit {
    struct slice key, summary;
    bool is_family;
    struct proof_mark mark; /* as in a golden_edit */
    size_t times;
    index_vec goldens;
    uint32_t form, forms; /* from 1, among the edits with this summary */
};

struct edit_group {
    index_vec goldens, edits;
    struct intern keys;           /* of those edits */
    const struct golden *example; /* the one with the fewest other edits */
    struct proof_mark mark;       /* of its edits together */
};

struct edit_groups {
    struct arena *arena;
    index_vec *edits_of; /* by golden */
    VEC(struct shared_edit) edits;
    VEC(struct edit_group) list; /* by standing, and then the rarest first */
};

typedef bool golden_filter(const struct batch *batch, const struct golden *golden);

/* Of the goldens that have a diff and pass `takes`, if that is not NULL. */
struct edit_groups edit_groups_of(struct arena *arena, const struct batch *batch,
                                  golden_filter *takes);
#endif
