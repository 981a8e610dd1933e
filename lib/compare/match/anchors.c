/* The steps of matching that tell like layers apart by the parameters that they read. */
#include "compare/match/grow.h"

enum { MOST_READERS = 8 };

/* The one free element that computes with `element`, or NONE. With a `label`, only those that have
 * it count. */
static uint32_t sole_reader(const struct matcher *matcher, enum side side, uint32_t element,
                            uint32_t label)
{
    const struct flow *flow = &matcher->flows[side];
    uint32_t reader = NONE;
    for (uint32_t u = 0; u < flow_user_count(flow, element); u++) {
        const uint32_t user = flow_users(flow, element)[u];
        if (flow->role[user] != ROLE_BODY || user == reader || !is_free(matcher, side, user) ||
            (label != NONE && flow->label[user] != label))
            continue;
        if (reader != NONE)
            return NONE;
        reader = user;
    }
    return reader;
}

static bool are_free_twins(const struct matcher *matcher, uint32_t e, uint32_t a)
{
    return e != NONE && a != NONE && is_free(matcher, EXPECTED, e) && is_free(matcher, ACTUAL, a) &&
           matcher->flows[EXPECTED].label[e] == matcher->flows[ACTUAL].label[a] &&
           flow_arity(&matcher->flows[EXPECTED], e) == flow_arity(&matcher->flows[ACTUAL], a);
}

/* False if some operand is paired elsewhere on both sides. Where a layer came or went, it is on one
 * side. */
static bool may_read_alike(const struct matcher *matcher, uint32_t e, uint32_t a)
{
    for (uint32_t k = 0; k < flow_arity(&matcher->flows[EXPECTED], e); k++) {
        const uint32_t older = flow_operands(&matcher->flows[EXPECTED], e)[k],
                       newer = flow_operands(&matcher->flows[ACTUAL], a)[k];
        if (matcher->pairing.of[EXPECTED][older] != newer && !is_free(matcher, EXPECTED, older) &&
            !is_free(matcher, ACTUAL, newer))
            return false;
    }
    return true;
}

static void pair_sole_readers(struct matcher *matcher, uint32_t element, uint32_t label)
{
    const uint32_t partner = matcher->pairing.of[EXPECTED][element];
    const uint32_t e = sole_reader(matcher, EXPECTED, element, label),
                   a = sole_reader(matcher, ACTUAL, partner, label);
    if (are_free_twins(matcher, e, a))
        pairing_join(&matcher->pairing, e, a);
}

static void pair_operands(struct matcher *matcher)
{
    const struct flow *older = &matcher->flows[EXPECTED], *newer = &matcher->flows[ACTUAL];
    const uint32_t *partner = matcher->pairing.of[EXPECTED];
    bool *refused = ARENA_NEW(matcher->arena, bool, older->len); /* so each is tried once */
    for (uint32_t user = older->len; user-- > older->inputs;) {
        for (uint32_t k = 0; partner[user] != NONE && k < flow_arity(older, user); k++) {
            const uint32_t e = flow_operands(older, user)[k],
                           a = flow_operands(newer, partner[user])[k];
            if (e < older->inputs || refused[e] || !are_free_twins(matcher, e, a))
                continue;
            refused[e] = !may_read_alike(matcher, e, a);
            if (!refused[e])
                pairing_join(&matcher->pairing, e, a);
        }
    }
}

/* Layers begin alike, so what follows the last old layer looks like the start of a new one. Only
 * the parameter that it leads to tells them apart. So this goes down from the parameters only where
 * there is one way, and then climbs up. */
static void pair_from_inputs(struct matcher *matcher)
{
    for (uint32_t e = 0; e < matcher->flows[EXPECTED].len; e++)
        if (!is_free(matcher, EXPECTED, e))
            pair_sole_readers(matcher, e, NONE);
    pair_operands(matcher);
}

bool pair_from_named_inputs(struct matcher *matcher)
{
    const bool named = pair_inputs_by_name(matcher);
    if (named)
        pair_from_inputs(matcher);
    return named;
}

/* The first element that reads a gradient of an output; NONE unless this is a joint graph. */
static uint32_t start_of_backward(const struct flow *flow)
{
    uint32_t start = NONE;
    for (uint32_t i = 0; i < flow->inputs; i++)
        if (slice_starts(flow_node(flow, i)->name, "tangents_") && flow_user_count(flow, i) > 0 &&
            flow_users(flow, i)[0] < start)
            start = flow_users(flow, i)[0];
    return start;
}

/* The backward runs the layers in reverse, so an alignment takes another layer for the new one than
 * in the forward. What each node reads of the forward says which layer it is. */
bool pair_from_forward(struct matcher *matcher)
{
    const struct flow *flows = matcher->flows, *older = &flows[EXPECTED];
    const uint32_t starts[SIDES] = {start_of_backward(older), start_of_backward(&flows[ACTUAL])};
    if (starts[EXPECTED] == NONE || starts[ACTUAL] == NONE)
        return false;
    struct matcher forward = *matcher;
    for (int side = 0; side < SIDES; side++)
        forward.order[side].len = starts[side] - flows[side].inputs;
    pair_gaps(&forward, BY_ANNOTATIONS);
    pair_inputs_by_votes(matcher);
    for (uint32_t e = 0; e < starts[EXPECTED]; e++) {
        if (is_free(matcher, EXPECTED, e) || flow_user_count(older, e) > MOST_READERS)
            continue;
        for (uint32_t u = 0; u < flow_user_count(older, e); u++)
            pair_sole_readers(matcher, e, older->label[flow_users(older, e)[u]]);
    }
    pair_from_inputs(matcher);
    return true;
}

void pair_checks_with_next(struct matcher *matcher)
{
    const struct flow *older = &matcher->flows[EXPECTED], *newer = &matcher->flows[ACTUAL];
    struct pairing *pairing = &matcher->pairing;
    for (uint32_t next = older->len; next-- > older->inputs + 1;) {
        const uint32_t e = next - 1, partner = pairing->of[EXPECTED][next];
        if (partner == NONE || partner == 0 || pairing->of[EXPECTED][e] == partner - 1)
            continue;
        const uint32_t a = partner - 1;
        if (older->label[e] != newer->label[a] || !flow_checks_next(older, e) ||
            !flow_checks_next(newer, a))
            continue;
        pairing_part(pairing, e);
        if (!is_free(matcher, ACTUAL, a))
            pairing_part(pairing, pairing->of[ACTUAL][a]);
        pairing_join(pairing, e, a);
    }
}
