/* Pairs the inputs of two programs. A lifted input goes by its target in the signature, and one of
 * Dynamo's by its name. The others pair in order. */
#include "compare/prove/side.h"

#include "compare/check/inputs.h"

struct pairer {
    struct side_state *sides;
    struct flow flows[SIDES];
    uint32_t *entry[SIDES];   /* by input: its element in the signature, or NONE */
    uint32_t *partner[SIDES]; /* by input, or NONE */
};

static uint32_t *find_entries(struct side_state *side)
{
    const struct flow *flow = &side->root.flow;
    uint32_t *entry = arena_nones(&side->attempt->arena, flow->inputs);
    side->describes_input = ARENA_NEW(&side->attempt->arena, bool, flow->len);
    for (uint32_t i = flow->inputs; i < flow->len; i++) {
        if (flow->role[i] != ROLE_SIGNATURE || flow_arity(flow, i) != 1)
            continue;
        const uint32_t input = flow_operands(flow, i)[0];
        if (input < flow->inputs && entry[input] == NONE &&
            slice_among(flow_form(flow, i)->form.target,
                        "USER_INPUT PARAMETER BUFFER CONSTANT_TENSOR CUSTOM_OBJ")) {
            entry[input] = i;
            side->describes_input[i] = true;
        }
    }
    return entry;
}

static uint32_t entry_label(const struct pairer *pairer, enum side side, uint32_t input)
{
    const uint32_t entry = pairer->entry[side][input];
    return entry == NONE ? NONE : pairer->flows[side].label[entry];
}

static bool is_lifted(const struct pairer *pairer, enum side side, uint32_t input)
{
    const uint32_t entry = pairer->entry[side][input];
    return entry != NONE &&
           !slice_is(flow_form(&pairer->flows[side], entry)->form.target, "USER_INPUT");
}

/* Dynamo orders inputs by their first use. Any other name only forbids a pairing, as does that of
 * an input in a signature, which is passed by position. */
static uint32_t namesake_of(const struct pairer *pairer, uint32_t e)
{
    const struct source_name *sources = pairer->flows[EXPECTED].sources;
    const uint32_t a = sources && sources[e].word != NONE ? sources[e].namesake : NONE;
    return a != NONE && pairer->entry[EXPECTED][e] == NONE && pairer->entry[ACTUAL][a] == NONE
               ? a
               : NONE;
}

/* An input takes the first partner that is proposed for it and still free. */
static void propose_partners(struct pairer *pairer, struct arena *arena)
{
    const uint32_t older = pairer->flows[EXPECTED].inputs, newer = pairer->flows[ACTUAL].inputs;
    uint32_t *lifted = arena_nones(arena, pairer->flows[ACTUAL].table->label_count);
    for (uint32_t a = newer; a-- > 0;)
        if (is_lifted(pairer, ACTUAL, a))
            lifted[entry_label(pairer, ACTUAL, a)] = a;
    for (uint32_t e = 0; e < older; e++) {
        const uint32_t a = is_lifted(pairer, EXPECTED, e) ? lifted[entry_label(pairer, EXPECTED, e)]
                                                          : namesake_of(pairer, e);
        if (a != NONE)
            partners_bind(pairer->partner, e, a);
    }
    for (uint32_t e = 0, a = 0; e < older; e++)
        while (a < newer && pairer->partner[EXPECTED][e] == NONE)
            partners_bind(pairer->partner, e, a++);
}

static bool are_alike(const struct pairer *pairer, uint32_t e, uint32_t a)
{
    struct side_state *older = &pairer->sides[EXPECTED], *newer = &pairer->sides[ACTUAL];
    const struct claim *claim = older->attempt->claim;
    const struct graph_pair pair = {claim->annotations,
                                    .flows = {pairer->flows[EXPECTED], pairer->flows[ACTUAL]}};
    if (claim->renamed.diff->options.strict &&
        (inputs_hide_key(&pair, EXPECTED, e) || inputs_hide_key(&pair, ACTUAL, a)))
        return false;
    return side_label(older, &older->root, e) == side_label(newer, &newer->root, a) &&
           side_metadata(older, &older->root, e) == side_metadata(newer, &newer->root, a) &&
           entry_label(pairer, EXPECTED, e) == entry_label(pairer, ACTUAL, a) &&
           check_source_names(pairer->flows, e, a) &&
           annotations_differences(claim->annotations,
                                   flow_node(&pair.flows[EXPECTED], e)->annotation,
                                   flow_node(&pair.flows[ACTUAL], a)->annotation) == 0;
}

bool inputs_pair(struct side_state sides[SIDES])
{
    struct attempt *attempt = sides[EXPECTED].attempt;
    struct pairer pairer = {sides, {sides[EXPECTED].root.flow, sides[ACTUAL].root.flow}};
    inputs_read_source_names(&attempt->arena, pairer.flows);
    for (int side = 0; side < SIDES; side++) {
        const uint32_t count = pairer.flows[side].inputs;
        pairer.entry[side] = find_entries(&sides[side]);
        pairer.partner[side] = arena_nones(&attempt->arena, count);
        sides[side].inputs = ARENA_NEW(&attempt->arena, term_id, count);
        for (uint32_t i = 0; i < count; i++)
            sides[side].inputs[i] = TERM(&attempt->terms, TERM_INPUT, side, i);
    }
    propose_partners(&pairer, &attempt->arena);

    uint32_t alike = 0;
    for (uint32_t e = 0; e < pairer.flows[EXPECTED].inputs; e++) {
        const uint32_t a = pairer.partner[EXPECTED][e];
        if (a != NONE && are_alike(&pairer, e, a)) {
            sides[ACTUAL].inputs[a] = sides[EXPECTED].inputs[e];
            alike++;
        }
    }
    return alike == pairer.flows[EXPECTED].inputs && alike == pairer.flows[ACTUAL].inputs;
}
