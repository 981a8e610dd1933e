/* The steps of matching that pair inputs, which all look alike. */
#include "diff/grow.h"

struct ballot {
    uint32_t expected, actual, votes;
};

/* The actual input that the users of `input` read most, by Boyer and Moore's majority vote. */
static struct ballot poll_users(const struct matcher *matcher, uint32_t input)
{
    const struct flow *old = &matcher->flows[EXPECTED], *new = &matcher->flows[ACTUAL];
    struct ballot ballot = {input, NONE, 0};
    for (uint32_t u = old->first_user[input]; u < old->first_user[input + 1]; u++) {
        const uint32_t partner = matcher->pairing.of[EXPECTED][old->users[u]];
        if (partner == NONE || old->user_slots[u] >= flow_arity(new, partner))
            continue;
        const uint32_t read = flow_operands(new, partner)[old->user_slots[u]];
        if (read >= new->inputs)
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
    const struct flow *old = &matcher->flows[EXPECTED], *new = &matcher->flows[ACTUAL];
    struct intern names = {.arena = matcher->arena};
    uint32_t *input_named = arena_nones(matcher->arena, old->inputs);
    for (uint32_t e = 0; e < old->inputs; e++)
        if (!is_counter_name(flow_node(old, e)->name))
            input_named[intern_borrow(&names, flow_node(old, e)->name)] = e;
    bool paired = false;
    for (uint32_t a = 0; a < new->inputs; a++) {
        const uint32_t id = intern_find(&names, flow_node(new, a)->name);
        if (id != NONE && is_free(matcher, EXPECTED, input_named[id])) {
            pairing_join(&matcher->pairing, input_named[id], a);
            paired = true;
        }
    }
    return paired;
}
