#include "read/graph/dataflow.h"

struct dataflow dataflow_new(struct arena *arena, size_t nodes, size_t edges)
{
    return dataflow_in(ARENA_NEW(arena, uint32_t, nodes + 1 + edges), nodes);
}

/* A counting sort. The counts start two places late, so that filling in the users moves each start
 * to its own place. */
void dataflow_index_users(struct arena *arena, struct dataflow *flow)
{
    if (dataflow_knows_users(flow))
        return;
    const uint32_t edges = dataflow_edge_count(flow);
    uint32_t *first = flow->first_user = ARENA_NEW(arena, uint32_t, flow->len + 2);
    flow->users = ARENA_NEW(arena, uint32_t, edges);
    flow->user_slots = ARENA_NEW(arena, uint32_t, edges);
    for (uint32_t i = 0; i < edges; i++)
        first[flow->operands[i] + 2]++;
    for (uint32_t i = 0; i < flow->len; i++)
        first[i + 2] += first[i + 1];
    for (uint32_t user = 0; user < flow->len; user++)
        for (uint32_t slot = 0; slot < dataflow_arity(flow, user); slot++) {
            const uint32_t at = first[dataflow_operands(flow, user)[slot] + 1]++;
            flow->users[at] = user;
            flow->user_slots[at] = slot;
        }
}

/* Dataflow may be 100,000 deep, so this keeps its own stack: pairs of node and next operand. */
void dataflow_walk(struct arena *arena, const struct dataflow *flow, uint32_t root, bool *seen,
                   index_vec *order)
{
    if (seen[root])
        return;
    /* The stack grows down from the end of `order`'s room, which the two can never overfill. */
    VEC_RESERVE(arena, *order, 2 * (size_t)flow->len);
    uint32_t *const bottom = order->at + 2 * (size_t)flow->len, *top = bottom - 2;
    seen[root] = true;
    top[0] = root;
    top[1] = 0;
    while (top < bottom) {
        if (top[1] == dataflow_arity(flow, top[0])) {
            order->at[order->len++] = top[0];
            top += 2;
            continue;
        }
        const uint32_t operand = dataflow_operands(flow, top[0])[top[1]++];
        if (!seen[operand]) {
            seen[operand] = true;
            top -= 2;
            top[0] = operand;
            top[1] = 0;
        }
    }
}

const bool *dataflow_reach(struct arena *arena, struct dataflow *flow, index_vec seeds,
                           enum direction direction, uint32_t steps)
{
    if (direction == DOWNSTREAM && steps > 0)
        dataflow_index_users(arena, flow);
    const uint32_t *first = direction == UPSTREAM ? flow->first_operand : flow->first_user,
                   *next = direction == UPSTREAM ? flow->operands : flow->users;
    bool *reached = ARENA_NEW(arena, bool, flow->len);
    uint32_t *queue = ARENA_NEW(arena, uint32_t, flow->len);
    size_t head = 0, tail = 0;
    for (; tail < seeds.len; tail++)
        reached[queue[tail] = seeds.at[tail]] = true;
    for (; steps > 0 && head < tail; steps--)
        for (const size_t end = tail; head < end; head++)
            for (uint32_t e = first[queue[head]]; e < first[queue[head] + 1]; e++)
                if (!reached[next[e]])
                    reached[queue[tail++] = next[e]] = true;
    return reached;
}
