/* What a program is made of, for --inspect. */
#ifndef INSPECT_CENSUS_H
#define INSPECT_CENSUS_H
#include "graph/graph.h"

struct operator_count {
    struct slice name; /* "aten.add.Tensor", ".sum", "self.fc1" */
    size_t count;
};

struct located_node {
    const struct graph *graph;
    const struct node *node;
};

struct nested_graph {
    const struct graph *graph;
    size_t depth, nodes;
};

/* Sums over the nested graphs too. */
struct census {
    size_t nodes;                         /* as len(graph.nodes) counts */
    VEC(struct operator_count) operators; /* the most frequent first */
    VEC(struct located_node) dead;        /* pure, and read by no output or effect */
    VEC(struct nested_graph) nested;      /* in print order */
};

struct census census_take(struct arena *arena, const struct program *program);
/* Of a call, as in struct operator_count. */
struct slice operator_name(struct arena *arena, const struct form *form);
#endif
