/* The edges between nodes that are numbered from 0, in both directions, and walks along them. The
 * caller decides what a node is: a comparison leaves some out, and --inspect joins nested graphs.
 */
#ifndef GRAPH_DATAFLOW_H
#define GRAPH_DATAFLOW_H
#include "base/core/arena.h"

/* Read it through the functions below. */
struct dataflow {
    uint32_t len;
    uint32_t *first_operand, *operands; /* `first_operand` has len + 1 entries */
    uint32_t *first_user, *users;       /* likewise; NULL until dataflow_index_users */
    uint32_t *user_slots;
};

enum direction { UPSTREAM, DOWNSTREAM };

/* An empty one, with room for so many nodes and edges. */
struct dataflow dataflow_new(struct arena *arena, size_t nodes, size_t edges);
/* The same in zeroed room for `nodes + 1 + edges` numbers. */
static inline struct dataflow dataflow_in(uint32_t *room, size_t nodes)
{
    return (struct dataflow){.first_operand = room, .operands = room + nodes + 1};
}

/* Adds the next node, and returns the room for its operands, which the caller fills. */
static inline uint32_t *dataflow_add(struct dataflow *flow, uint32_t arity)
{
    const uint32_t first = flow->first_operand[flow->len];
    flow->first_operand[++flow->len] = first + arity;
    return flow->operands + first;
}

static inline uint32_t dataflow_edge_count(const struct dataflow *flow)
{
    return flow->first_operand[flow->len];
}

static inline uint32_t dataflow_arity(const struct dataflow *flow, uint32_t node)
{
    return flow->first_operand[node + 1] - flow->first_operand[node];
}

static inline const uint32_t *dataflow_operands(const struct dataflow *flow, uint32_t node)
{
    return flow->operands + flow->first_operand[node];
}

/* Call it once all nodes are there, before asking for users. A second call does nothing. */
void dataflow_index_users(struct arena *arena, struct dataflow *flow);

static inline bool dataflow_knows_users(const struct dataflow *flow)
{
    return flow->first_user != NULL;
}

/* A node that reads it twice counts twice. */
static inline uint32_t dataflow_user_count(const struct dataflow *flow, uint32_t node)
{
    return flow->first_user[node + 1] - flow->first_user[node];
}

/* In ascending order. */
static inline const uint32_t *dataflow_users(const struct dataflow *flow, uint32_t node)
{
    return flow->users + flow->first_user[node];
}

/* For each of the users: which of its operands the node is. */
static inline const uint32_t *dataflow_user_slots(const struct dataflow *flow, uint32_t node)
{
    return flow->user_slots + flow->first_user[node];
}

/* Appends to `order`, operands first, whatever `root` needs that is not yet `seen`. `order` must
 * hold only nodes that are seen, each once. */
void dataflow_walk(struct arena *arena, const struct dataflow *flow, uint32_t root, bool *seen,
                   index_vec *order);
/* By node: whether it lies at most `steps` edges from one of the distinct `seeds`. */
const bool *dataflow_reach(struct arena *arena, struct dataflow *flow, index_vec seeds,
                           enum direction direction, uint32_t steps);
#endif
