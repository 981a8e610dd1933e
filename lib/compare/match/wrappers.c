/* Pairs two graphs whose wrappers are inlined: first the code, then the wrappers around it, then
 * the wrappers' own nodes. */
#include "compare/check/wrappers.h"
#include "compare/match/match.h"

/* By element: whether the matcher sees it. It sees a wrapper's own node only if other code still
 * reads that, as when the whole result of a call is passed on. */
static bool *find_code(struct arena *arena, const struct graph_pair *pair, enum side side)
{
    const struct flow *flow = &pair->flows[side];
    bool *is_code = ARENA_NEW(arena, bool, flow->len);
    for (uint32_t i = flow->len; i-- > 0;) {
        is_code[i] |= wrapper_part_of(pair, side, i) == WRAPPER_NONE;
        for (uint32_t k = 0; is_code[i] && k < flow_arity(flow, i); k++)
            is_code[flow_operands(flow, i)[k]] = true;
    }
    return is_code;
}

/* The flow of the `kept` elements. `*origin` is the element that each one was. */
static struct flow narrow_flow(struct arena *arena, const struct flow *flow, const bool *kept,
                               uint32_t **origin)
{
    struct flow part = *flow;
    uint32_t *renumbered = arena_nones(arena, flow->len);
    *origin = arena_nones(arena, flow->len);
    flow_allocate(arena, &part, flow->len, dataflow_edge_count(&flow->edges));
    for (uint32_t i = 0; i < flow->len; i++) {
        if (!kept[i])
            continue;
        const uint32_t element = renumbered[i] = part.len++;
        (*origin)[element] = i;
        part.node[element] = flow->node[i];
        part.label[element] = flow->label[i];
        part.annotation_id[element] = flow->annotation_id[i];
        part.role[element] = flow->role[i];
        part.is_read[element] = flow->is_read[i];
        uint32_t *operands = dataflow_add(&part.edges, flow_arity(flow, i));
        for (uint32_t k = 0; k < flow_arity(flow, i); k++)
            operands[k] = renumbered[flow_operands(flow, i)[k]];
    }
    return part;
}

/* The wrappers' own nodes would mislead the matcher: their inputs and outputs all look alike. */
static void pair_code(struct graph_pair *pair, bool unordered)
{
    struct arena scratch = {0};
    struct flow code[SIDES];
    uint32_t *origin[SIDES];
    for (int side = 0; side < SIDES; side++)
        code[side] = narrow_flow(&scratch, &pair->flows[side], find_code(&scratch, pair, side),
                                 &origin[side]);
    const uint32_t *partner = match_flows(&scratch, code, unordered).pairing.of[EXPECTED];
    for (uint32_t e = 0; e < code[EXPECTED].len; e++)
        if (partner[e] != NONE)
            pairing_join(&pair->match.pairing, origin[EXPECTED][e], origin[ACTUAL][partner[e]]);
    arena_free(&scratch);
}

/* Two wrappers of one kind that have code in common. */
struct overlap {
    uint32_t wrapper[SIDES];
    size_t nodes;
    double share; /* of the nodes that either holds */
};

struct overlaps {
    struct intern index;
    VEC(struct overlap) list;
};

static void count_overlap(struct overlaps *overlaps, const struct graph_pair *pair, uint32_t e,
                          uint32_t a)
{
    const struct wrapper *older = pair->inlined[EXPECTED]->wrappers.at,
                         *newer = pair->inlined[ACTUAL]->wrappers.at;
    for (uint32_t x = wrapper_at(pair, EXPECTED, e); x != NONE; x = older[x].parent) {
        for (uint32_t y = wrapper_at(pair, ACTUAL, a); y != NONE; y = newer[y].parent) {
            if (!slice_equal(older[x].name, newer[y].name))
                continue;
            const uint32_t key[] = {x, y};
            const uint32_t id = intern_copy(&overlaps->index, BYTES_OF(key));
            if (id == overlaps->list.len)
                VEC_PUSH(overlaps->index.arena, overlaps->list, (struct overlap){{x, y}});
            struct overlap *overlap = &overlaps->list.at[id];
            overlap->share = 2.0 * (double)++overlap->nodes /
                             (older[x].end - older[x].first + newer[y].end - newer[y].first);
        }
    }
}

static int by_share(const void *a, const void *b)
{
    const struct overlap *x = a, *y = b;
    if (x->share != y->share)
        return x->share > y->share ? -1 : 1;
    const enum side side = x->wrapper[EXPECTED] == y->wrapper[EXPECTED];
    return ORDER(x->wrapper[side], y->wrapper[side]);
}

/* A wrapper's partner is the one of its kind that holds most nearly the same code. */
static void pair_wrappers(struct arena *scratch, struct graph_pair *pair)
{
    struct overlaps overlaps = {{.arena = scratch}};
    for (uint32_t e = 0; e < pair->flows[EXPECTED].len; e++)
        if (pair->match.pairing.of[EXPECTED][e] != NONE)
            count_overlap(&overlaps, pair, e, pair->match.pairing.of[EXPECTED][e]);
    VEC_SORT(overlaps.list, by_share);
    VEC_EACH (const struct overlap, overlap, overlaps.list)
        partners_bind(pair->wrapper_partner, overlap->wrapper[EXPECTED], overlap->wrapper[ACTUAL]);
}

/* What a wrapper's own node must share with its partner, in the actual side's numbers. */
struct part_key {
    uint32_t wrapper, part, role;
    uint32_t carried; /* the element that passes through it, or NONE */
};

/* `element_of` is by node. */
static bool find_key(const struct graph_pair *pair, uint32_t *const element_of[SIDES],
                     enum side side, uint32_t element, struct part_key *key)
{
    const struct flow *flow = &pair->flows[side];
    const enum wrapper_part part = wrapper_part_of(pair, side, element);
    if (part == WRAPPER_NONE || pair->match.pairing.of[side][element] != NONE)
        return false;
    *key = (struct part_key){wrapper_at(pair, side, element), part, flow->role[element], NONE};
    if (part == WRAPPER_INPUT || part == WRAPPER_RESULT)
        key->carried = element_of[side][pair->inlined[side]->source.at[flow->node[element]]];
    else if (part == WRAPPER_OUTPUT && flow_arity(flow, element) > 0)
        key->carried = flow_operands(flow, element)[0];
    if (side == EXPECTED) {
        key->wrapper = pair->wrapper_partner[EXPECTED][key->wrapper];
        if (key->carried != NONE)
            key->carried = pair->match.pairing.of[EXPECTED][key->carried];
    }
    return key->wrapper != NONE;
}

/* Nodes with the same key pair in order. */
static void pair_own_nodes(struct arena *scratch, struct graph_pair *pair)
{
    uint32_t *element_of[SIDES];
    for (int side = 0; side < SIDES; side++) {
        const struct flow *flow = &pair->flows[side];
        element_of[side] = arena_nones(scratch, flow->graph->nodes.len);
        for (uint32_t i = 0; i < flow->len; i++)
            element_of[side][flow->node[i]] = i;
    }
    struct waiting parts = waiting_new(scratch, pair->flows[ACTUAL].len);
    struct part_key key;
    for (uint32_t a = 0; a < pair->flows[ACTUAL].len; a++)
        if (find_key(pair, element_of, ACTUAL, a, &key))
            waiting_add(&parts, BYTES_OF(key), a);
    for (uint32_t e = 0; e < pair->flows[EXPECTED].len; e++) {
        const uint32_t a = find_key(pair, element_of, EXPECTED, e, &key)
                               ? waiting_take(&parts, BYTES_OF(key))
                               : NONE;
        if (a != NONE)
            pairing_join(&pair->match.pairing, e, a);
    }
}

void match_nodes(struct arena *arena, struct graph_pair *pair, bool unordered)
{
    if (!pair->inlined[EXPECTED]) {
        pair->match = match_flows(arena, pair->flows, unordered);
        return;
    }
    pair->match.pairing = pairing_new(arena, pair->flows);
    pair_code(pair, unordered);
    struct arena scratch = {0};
    for (int side = 0; side < SIDES; side++)
        pair->wrapper_partner[side] = arena_nones(arena, pair->inlined[side]->wrappers.len);
    pair_wrappers(&scratch, pair);
    pair_own_nodes(&scratch, pair);
    arena_free(&scratch);
}
