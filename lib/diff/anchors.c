/* The steps of matching that tell like layers apart by the parameters that they read. */
#include "diff/grow.h"

/* The one element that computes with an input, or NONE. */
static uint32_t sole_reader(const struct flow *flow, uint32_t input)
{
    uint32_t reader = NONE;
    for (uint32_t u = flow->first_user[input]; u < flow->first_user[input + 1]; u++) {
        if (flow->role[flow->users[u]] != ROLE_BODY || flow->users[u] == reader)
            continue;
        if (reader != NONE)
            return NONE;
        reader = flow->users[u];
    }
    return reader;
}

static bool are_free_twins(const struct matcher *matcher, uint32_t e, uint32_t a)
{
    return e != NONE && a != NONE && is_free(matcher, EXPECTED, e) && is_free(matcher, ACTUAL, a) &&
           matcher->flows[EXPECTED].label[e] == matcher->flows[ACTUAL].label[a] &&
           flow_arity(&matcher->flows[EXPECTED], e) == flow_arity(&matcher->flows[ACTUAL], a);
}

/* Whether no operand of the two has a partner other than the one across. */
static bool may_read_alike(const struct matcher *matcher, uint32_t e, uint32_t a)
{
    for (uint32_t k = 0; k < flow_arity(&matcher->flows[EXPECTED], e); k++) {
        const uint32_t older = flow_operands(&matcher->flows[EXPECTED], e)[k],
                       newer = flow_operands(&matcher->flows[ACTUAL], a)[k];
        if (matcher->pairing.of[EXPECTED][older] != newer &&
            !(is_free(matcher, EXPECTED, older) && is_free(matcher, ACTUAL, newer)))
            return false;
    }
    return true;
}

/* Layers begin alike, so what follows the last old layer looks like the start of a new one. Only
 * the parameter that it leads to tells them apart, so this climbs up from the parameters' readers.
 */
void pair_from_inputs(struct matcher *matcher)
{
    const struct flow *older = &matcher->flows[EXPECTED], *newer = &matcher->flows[ACTUAL];
    const uint32_t *partner = matcher->pairing.of[EXPECTED];
    for (uint32_t input = 0; input < older->inputs; input++) {
        if (partner[input] == NONE)
            continue;
        const uint32_t e = sole_reader(older, input), a = sole_reader(newer, partner[input]);
        if (are_free_twins(matcher, e, a))
            pairing_join(&matcher->pairing, e, a);
    }
    for (uint32_t user = older->len; user-- > older->inputs;) {
        for (uint32_t k = 0; partner[user] != NONE && k < flow_arity(older, user); k++) {
            const uint32_t e = flow_operands(older, user)[k],
                           a = flow_operands(newer, partner[user])[k];
            if (e >= older->inputs && are_free_twins(matcher, e, a) &&
                may_read_alike(matcher, e, a))
                pairing_join(&matcher->pairing, e, a);
        }
    }
}

/* Whether nothing reads the element, and the next one starts from the same operand. */
static bool checks_next(const struct flow *flow, uint32_t element)
{
    return !flow->is_read[element] && flow->role[element] == ROLE_BODY &&
           flow_arity(flow, element) > 0 && flow_arity(flow, element + 1) > 0 &&
           flow_operands(flow, element)[0] == flow_operands(flow, element + 1)[0];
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
        if (older->label[e] != newer->label[a] || !checks_next(older, e) || !checks_next(newer, a))
            continue;
        pairing_part(pairing, e);
        if (!is_free(matcher, ACTUAL, a))
            pairing_part(pairing, pairing->of[ACTUAL][a]);
        pairing_join(pairing, e, a);
    }
}
