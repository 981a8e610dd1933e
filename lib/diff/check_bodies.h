/* Pairs the graphs that are nested in a pair of graphs. */
#ifndef DIFF_CHECK_BODIES_H
#define DIFF_CHECK_BODIES_H
#include "diff/graph_pair.h"

struct bodies {
    struct intern names[SIDES];
    bool named;    /* classes are named after their attributes on both sides */
    bool by_name;  /* a path from a graph above reaches in here, so every name counts */
    bool *spelled; /* by expected body: whether a path reaches into it */
    size_t count[SIDES];
    uint32_t *partner[SIDES];
};

/* Before matching: takes the name out of each node that only passes or calls a printed graph. */
void bodies_find(struct arena *arena, struct graph_pair *pair, bool by_name, struct bodies *bodies);
/* After matching: pairs the bodies, and marks the nodes whose bodies do not correspond. */
void bodies_pair(struct graph_pair *pair, struct bodies *bodies);
/* Equal for graphs with the same operators in the same order, whatever the dialect. */
uint64_t graph_fingerprint(const struct program *program, const struct graph *graph);
#endif
