/* The step of matching that takes back pairs which would not read as "this became that". */
#include "compare/match/grow.h"

#include "read/graph/operator_name.h"

static bool have_one_operator(const struct flow flows[SIDES], uint32_t e, uint32_t a)
{
    const struct form *older = flow_head(&flows[EXPECTED], e),
                      *newer = flow_head(&flows[ACTUAL], a);
    return (!op_is_leaf(older->op) && !op_is_leaf(newer->op) &&
            (slice_equal(older->target, newer->target) ||
             slice_equal(operator_base_name(older->target), operator_base_name(newer->target)))) ||
           flow_form(&flows[EXPECTED], e)->target == flow_form(&flows[ACTUAL], a)->target;
}

/* Whether the first operands are partners, or the only two are exchanged. */
static bool starts_alike(const struct flow flows[SIDES], const struct pairing *pairing, uint32_t e,
                         uint32_t a)
{
    const uint32_t *partner = pairing->of[EXPECTED], *older = flow_operands(&flows[EXPECTED], e),
                   *newer = flow_operands(&flows[ACTUAL], a);
    const uint32_t old_arity = flow_arity(&flows[EXPECTED], e),
                   new_arity = flow_arity(&flows[ACTUAL], a);
    return old_arity == 0 || new_arity == 0 || partner[older[0]] == newer[0] ||
           (old_arity == 2 && new_arity == 2 && partner[older[0]] == newer[1] &&
            partner[older[1]] == newer[0]);
}

static bool is_replaced(const struct flow flows[SIDES], uint32_t e, uint32_t a)
{
    return a != NONE && flows[EXPECTED].label[e] != flows[ACTUAL].label[a] &&
           flows[EXPECTED].role[e] == ROLE_BODY && !have_one_operator(flows, e, a);
}

static bool reads_replaced(const struct flow *older, const bool *replaced, uint32_t e)
{
    bool reads = false;
    for (uint32_t k = 0; k < flow_arity(older, e); k++)
        reads |= replaced[flow_operands(older, e)[k]];
    return reads;
}

/* Unpairs the `replaced` elements whose partners serve other users. Going backwards, one pass
 * climbs a whole chain. */
static bool prune_by_users(struct arena *arena, const struct flow flows[SIDES],
                           struct pairing *pairing, const bool *replaced)
{
    const struct flow *older = &flows[EXPECTED], *newer = &flows[ACTUAL];
    bool *shares_user = ARENA_NEW(arena, bool, older->len), pruned = false;
    uint32_t *reader = arena_nones(arena, newer->len);
    for (uint32_t e = older->len; e-- > older->inputs;) {
        const uint32_t a = pairing->of[EXPECTED][e];
        if (a == NONE || !(replaced[e] || reads_replaced(older, replaced, e)))
            continue;
        if (replaced[e] && !shares_user[e] && (older->is_read[e] || newer->is_read[a])) {
            pairing_part(pairing, e);
            pruned = true;
            continue;
        }
        for (uint32_t k = 0; k < flow_arity(newer, a); k++)
            reader[flow_operands(newer, a)[k]] = e;
        for (uint32_t k = 0; k < flow_arity(older, e); k++) {
            const uint32_t operand = flow_operands(older, e)[k];
            const uint32_t partner = pairing->of[EXPECTED][operand];
            shares_user[operand] |= partner != NONE && reader[partner] == e;
        }
    }
    return pruned;
}

/* A higher-order call stands for a whole graph, and a getitem of a call that changed is a part of
 * that call. Neither became one other operator. */
static bool is_more_than_a_node(const struct flow flows[SIDES], const struct pairing *pairing,
                                const bool *replaced, uint32_t e)
{
    const struct form *older = &flow_form(&flows[EXPECTED], e)->form,
                      *newer = &flow_form(&flows[ACTUAL], pairing->of[EXPECTED][e])->form;
    return form_is_higher_order(older) != form_is_higher_order(newer) ||
           ((form_is_getitem(older) || form_is_getitem(newer)) &&
            flow_arity(&flows[EXPECTED], e) > 0 && replaced[flow_operands(&flows[EXPECTED], e)[0]]);
}

/* Another operator must stand in the very place of the old one, between the same neighbours. The
 * last node of a decomposition does not: `linear` did not become `view`. */
static void prune_operators(const struct flow flows[SIDES], struct pairing *pairing)
{
    enum { MOST_ROUNDS = 3 };
    const struct flow *older = &flows[EXPECTED];
    const uint32_t *partner = pairing->of[EXPECTED];
    struct arena scratch = {0};
    bool *replaced = ARENA_NEW(&scratch, bool, older->len), unsettled = false;
    for (uint32_t e = older->inputs; e < older->len; e++)
        unsettled |= replaced[e] = is_replaced(flows, e, partner[e]);
    for (int round = 0; unsettled && round < MOST_ROUNDS; round++) {
        for (uint32_t e = older->inputs; e < older->len; e++)
            if (replaced[e] && partner[e] != NONE &&
                (!starts_alike(flows, pairing, e, partner[e]) ||
                 is_more_than_a_node(flows, pairing, replaced, e)))
                pairing_part(pairing, e);
        unsettled = prune_by_users(&scratch, flows, pairing, replaced);
    }
    arena_free(&scratch);
}

static bool is_parameter(const struct flow *flow, uint32_t input)
{
    const struct slice name = flow_node(flow, input)->name;
    return slice_starts(name, "p_") || slice_contains(name, "_parameters_");
}

/* Where parameters came or went, one with another path and another shape is another parameter:
 * `query.weight` did not grow into `qkv.weight`. */
static void prune_parameters(const struct flow flows[SIDES], struct pairing *pairing)
{
    const struct flow *older = &flows[EXPECTED], *newer = &flows[ACTUAL];
    for (uint32_t e = 0; older->inputs != newer->inputs && e < older->inputs; e++) {
        const uint32_t a = pairing->of[EXPECTED][e];
        if (a != NONE && older->annotation_id[e] != newer->annotation_id[a] &&
            is_parameter(older, e) && is_parameter(newer, a) &&
            !slice_equal(flow_annotation(older, e)->text[PART_SHAPE],
                         flow_annotation(newer, a)->text[PART_SHAPE]) &&
            !slice_equal(flow_node(older, e)->name, flow_node(newer, a)->name))
            pairing_part(pairing, e);
    }
}

/* The entry of a signature is about its node, and goes when that goes. */
static void prune_signature(const struct flow flows[SIDES], struct pairing *pairing)
{
    const struct flow *older = &flows[EXPECTED];
    for (uint32_t e = older->len; e-- > 0 && older->role[e] >= ROLE_SIGNATURE;) {
        const uint32_t a = pairing->of[EXPECTED][e];
        if (a != NONE && older->label[e] != flows[ACTUAL].label[a] && flow_arity(older, e) > 0 &&
            pairing->of[EXPECTED][flow_operands(older, e)[0]] == NONE)
            pairing_part(pairing, e);
    }
}

void prune_unrelated(const struct flow flows[SIDES], struct pairing *pairing)
{
    prune_parameters(flows, pairing);
    prune_operators(flows, pairing);
    prune_signature(flows, pairing);
}
