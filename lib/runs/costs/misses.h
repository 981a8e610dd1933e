/* Why a run's compiles did not come from the cache. */
#ifndef COSTS_MISSES_H
#define COSTS_MISSES_H
#include "runs/costs/changes.h"

enum miss_kind {
    MISS_BYPASS,
    MISS_CHANGED_KEY,
    MISS_SAME_KEY,
    MISS_GUARDS,
    MISS_NOT_STORED, /* the earlier compile bypassed the cache */
    MISS_OPAQUE,     /* the keys differ, and the input does not show in what */
    MISS_FIRST,      /* no earlier compile is recorded */
    MISS_KINDS
};

/* The compiles that missed for one reason. Its texts are unescaped, and all but `why` may be empty.
 */
struct cache_miss {
    enum miss_kind kind;
    const char *name; /* of its kind, in JSON */
    struct slice why, remedy;
    struct slice command; /* that shows how the graph changed */
    value_change_vec changes;
    const struct frame_compile *earlier; /* that the first was compared with, or NULL */
    compile_vec compiles;
};

typedef VEC(struct cache_miss) cache_miss_vec;

/* Compares each miss with the likest lookup of `older`, or if that is NULL, with those of the run's
 * own earlier inputs and ranks. The reason with the most compiles comes first. */
cache_miss_vec cache_misses(struct arena *arena, const struct run_costs *older,
                            const struct run_costs *costs);
/* A blank, and `file` as an operand of a command that is there to be copied. */
void add_shell_word(struct buf *out, const char *file);
#endif
