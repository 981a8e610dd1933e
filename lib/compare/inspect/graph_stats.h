/* What a program is made of, for --inspect and --passes. */
#ifndef INSPECT_GRAPH_STATS_H
#define INSPECT_GRAPH_STATS_H
#include "base/core/intern.h"
#include "compare/result/diff.h"

struct named_count {
    struct slice name;
    size_t count[SIDES]; /* a program on its own is the actual side */
};

/* Start with an arena in `names`. */
struct named_counts {
    struct intern names; /* gives the places in `list`, until that is sorted */
    VEC(struct named_count) list;
};

/* Adds the calls of a program: "aten.add.Tensor", ".sum", "self.fc1". */
void count_operators(struct named_counts *counts, const struct program *program, enum side side);
/* The largest difference between the sides first. */
void counts_sort(struct named_counts *counts);
/* Of a call, as it is counted. */
struct slice call_name(struct arena *arena, const struct form *form);

/* Only the outermost graph has inputs and outputs. A dead node is pure, and read by no output or
 * effect. */
enum list_kind { INPUTS, OUTPUTS, DEAD, UNPARSED, NODE_LISTS };

struct located_node {
    const struct graph *graph;
    const struct node *node;
};

struct nested_graph {
    const struct graph *graph;
    size_t depth, nodes;
};

/* Sums over the nested graphs too. The counts are sorted. */
struct graph_stats {
    const struct program *program;
    struct named_counts operators;
    struct named_counts metadata; /* nodes by entry, descriptors aside: "annotation stream: 1" */
    size_t nodes;                 /* as len(graph.nodes) counts */
    VEC(struct located_node) lists[NODE_LISTS];
    VEC(struct nested_graph) nested; /* in print order */
};

struct graph_stats graph_stats_of(struct arena *arena, const struct program *program);
#endif
