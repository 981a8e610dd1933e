/* The steps of matching that pair inputs, which all look alike. */
#include "diff/grow.h"

struct ballot {
    uint32_t expected, actual, votes;
};

/* The actual input that the users of `input` read most, by Boyer and Moore's majority vote. */
static struct ballot poll_users(const struct matcher *matcher, uint32_t input)
{
    const struct flow *older = &matcher->flows[EXPECTED], *newer = &matcher->flows[ACTUAL];
    struct ballot ballot = {input, NONE, 0};
    for (uint32_t u = older->first_user[input]; u < older->first_user[input + 1]; u++) {
        const uint32_t partner = matcher->pairing.of[EXPECTED][older->users[u]];
        if (partner == NONE || older->user_slots[u] >= flow_arity(newer, partner))
            continue;
        const uint32_t read = flow_operands(newer, partner)[older->user_slots[u]];
        if (read >= newer->inputs)
            continue;
        if (ballot.votes == 0)
            ballot.actual = read;
        ballot.votes = read == ballot.actual ? ballot.votes + 1 : ballot.votes - 1;
    }
    return ballot;
}

static uint32_t distance(const struct ballot *ballot)
{
    return ballot->expected > ballot->actual ? ballot->expected - ballot->actual
                                             : ballot->actual - ballot->expected;
}

void pair_inputs_by_votes(struct matcher *matcher)
{
    const struct flow *flows = matcher->flows;
    struct ballot *winner = ARENA_NEW(matcher->arena, struct ballot, flows[ACTUAL].inputs);
    for (uint32_t e = 0; e < flows[EXPECTED].inputs; e++) {
        if (!is_free(matcher, EXPECTED, e))
            continue;
        const struct ballot ballot = poll_users(matcher, e);
        if (ballot.votes == 0 || !is_free(matcher, ACTUAL, ballot.actual))
            continue;
        struct ballot *best = &winner[ballot.actual];
        if (ballot.votes > best->votes ||
            (ballot.votes == best->votes && distance(&ballot) < distance(best)))
            *best = ballot;
    }
    for (uint32_t a = 0; a < flows[ACTUAL].inputs; a++)
        if (winner[a].votes > 0)
            pairing_join(&matcher->pairing, winner[a].expected, a);
}

/* arg3_1 and primals_4 only count; p_layers_0_weight says which input it is. */
static bool is_counter_name(struct slice name)
{
    return name.len > 0 && is_digit(name.ptr[name.len - 1]);
}

bool pair_inputs_by_name(struct matcher *matcher)
{
    const struct flow *older = &matcher->flows[EXPECTED], *newer = &matcher->flows[ACTUAL];
    struct intern names = {.arena = matcher->arena};
    uint32_t *input_named = arena_nones(matcher->arena, older->inputs);
    for (uint32_t e = 0; e < older->inputs; e++)
        if (!is_counter_name(flow_node(older, e)->name))
            input_named[intern_borrow(&names, flow_node(older, e)->name)] = e;
    bool paired = false;
    for (uint32_t a = 0; a < newer->inputs; a++) {
        const uint32_t id = intern_find(&names, flow_node(newer, a)->name);
        if (id != NONE && is_free(matcher, EXPECTED, input_named[id])) {
            pairing_join(&matcher->pairing, input_named[id], a);
            paired = true;
        }
    }
    return paired;
}
