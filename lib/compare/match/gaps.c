/* The steps of matching that go by position. */
#include "compare/match/grow.h"

#include "base/core/seqdiff.h"

static void align_by_keys(struct arena *scratch, struct matcher *matcher,
                          const index_vec gap[SIDES], bool with_annotations)
{
    uint32_t *keys[SIDES], *partner = ARENA_NEW(scratch, uint32_t, gap[EXPECTED].len);
    for (int side = 0; side < SIDES; side++) {
        const struct flow *flow = &matcher->flows[side];
        keys[side] = ARENA_NEW(scratch, uint32_t, gap[side].len);
        for (size_t i = 0; i < gap[side].len; i++) {
            const uint32_t element = gap[side].at[i];
            keys[side][i] = with_annotations ? (uint32_t)hash_mix(hash_mix(0, flow->label[element]),
                                                                  flow->annotation_id[element])
                                             : flow->label[element];
        }
    }
    seqdiff(keys[EXPECTED], gap[EXPECTED].len, keys[ACTUAL], gap[ACTUAL].len, partner);
    for (size_t i = 0; i < gap[EXPECTED].len; i++) {
        const uint32_t e = gap[EXPECTED].at[i],
                       a = partner[i] == NONE ? NONE : gap[ACTUAL].at[partner[i]];
        if (a != NONE && matcher->flows[EXPECTED].label[e] == matcher->flows[ACTUAL].label[a])
            pairing_join(&matcher->pairing, e, a);
    }
}

static bool has_paired_user(const struct matcher *matcher, enum side side, uint32_t element)
{
    const struct flow *flow = &matcher->flows[side];
    if (!dataflow_knows_users(&flow->edges))
        return false;
    for (uint32_t u = 0; u < flow_user_count(flow, element); u++)
        if (!is_free(matcher, side, flow_users(flow, element)[u]) &&
            flow->role[flow_users(flow, element)[u]] != ROLE_SIGNATURE)
            return true;
    return false;
}

/* Whether "this became that" would read as true. */
static bool is_related(const struct matcher *matcher, uint32_t e, uint32_t a)
{
    const struct flow *older = &matcher->flows[EXPECTED], *newer = &matcher->flows[ACTUAL];
    if (older->role[e] != newer->role[a])
        return false;
    if (older->role[e] != ROLE_BODY || flow_form(older, e)->target == flow_form(newer, a)->target)
        return true;
    if (flow_arity(older, e) == 0 || flow_arity(newer, a) == 0)
        return flow_form(older, e)->form.op == flow_form(newer, a)->form.op;
    return matcher->pairing.of[EXPECTED][flow_operands(older, e)[0]] == flow_operands(newer, a)[0];
}

static void zip(struct arena *scratch, struct matcher *matcher, const index_vec gap[SIDES])
{
    enum { LOOK_AHEAD = 8 };
    index_vec unused[SIDES] = {0};
    for (int side = 0; side < SIDES; side++)
        for (size_t i = 0; i < gap[side].len; i++)
            if (!has_paired_user(matcher, side, gap[side].at[i]))
                VEC_PUSH(scratch, unused[side], gap[side].at[i]);
    for (size_t i = 0, next = 0; i < unused[EXPECTED].len; i++) {
        for (size_t j = next; j < unused[ACTUAL].len && j < next + LOOK_AHEAD; j++) {
            if (is_related(matcher, unused[EXPECTED].at[i], unused[ACTUAL].at[j])) {
                pairing_join(&matcher->pairing, unused[EXPECTED].at[i], unused[ACTUAL].at[j]);
                next = j + 1;
                break;
            }
        }
    }
}

void align_all(struct matcher *matcher)
{
    const struct flow *older = &matcher->flows[EXPECTED], *newer = &matcher->flows[ACTUAL];
    uint32_t *partner = matcher->pairing.of[EXPECTED], next = newer->inputs;
    seqdiff(older->label + older->inputs, older->len - older->inputs, newer->label + newer->inputs,
            newer->len - newer->inputs, partner + older->inputs);
    index_vec gap[SIDES] = {0};
    for (uint32_t e = older->inputs; e <= older->len; e++, next++) {
        for (; e < older->len && partner[e] == NONE; e++)
            VEC_PUSH(matcher->arena, gap[EXPECTED], e);
        for (; next < (e < older->len ? newer->inputs + partner[e] : newer->len); next++)
            VEC_PUSH(matcher->arena, gap[ACTUAL], next);
        if (gap[EXPECTED].len > 0)
            zip(matcher->arena, matcher, gap);
        gap[EXPECTED].len = gap[ACTUAL].len = 0;
        if (e < older->len)
            pairing_join(&matcher->pairing, e, next);
    }
}

/* `order` holds the elements, and `position` says where in it each actual one stands. */
static void fill_gaps(struct matcher *matcher, const index_vec order[SIDES],
                      const uint32_t *position, enum gap_rule rule)
{
    const size_t len = order[EXPECTED].len;
    struct arena scratch = {0};
    uint32_t *place = ARENA_NEW(&scratch, uint32_t, len);
    bool *is_anchor = ARENA_NEW(&scratch, bool, len);
    for (size_t i = 0; i < len; i++) {
        const uint32_t partner = matcher->pairing.of[EXPECTED][order[EXPECTED].at[i]];
        place[i] = partner == NONE ? NONE : position[partner];
    }
    longest_increasing(place, len, is_anchor);

    index_vec gap[SIDES] = {0};
    for (size_t i = 0, next = 0; i <= len; i++) {
        if (i < len && !is_anchor[i]) {
            if (place[i] == NONE)
                VEC_PUSH(&scratch, gap[EXPECTED], order[EXPECTED].at[i]);
            continue;
        }
        const size_t end = i < len ? place[i] : order[ACTUAL].len;
        for (; gap[EXPECTED].len > 0 && next < end; next++)
            if (is_free(matcher, ACTUAL, order[ACTUAL].at[next]))
                VEC_PUSH(&scratch, gap[ACTUAL], order[ACTUAL].at[next]);
        if (gap[ACTUAL].len > 0 && rule == BY_PLACE)
            zip(&scratch, matcher, gap);
        else if (gap[ACTUAL].len > 0)
            align_by_keys(&scratch, matcher, gap, rule == BY_ANNOTATIONS);
        gap[EXPECTED].len = gap[ACTUAL].len = 0;
        next = end + 1;
    }
    arena_free(&scratch);
}

void pair_gaps(struct matcher *matcher, enum gap_rule rule)
{
    fill_gaps(matcher, matcher->order, matcher->position, rule);
}

void pair_remaining_inputs(struct matcher *matcher)
{
    index_vec inputs[SIDES] = {0};
    for (int side = 0; side < SIDES; side++)
        for (uint32_t i = 0; i < matcher->flows[side].inputs; i++)
            VEC_PUSH(matcher->arena, inputs[side], i);
    fill_gaps(matcher, inputs, inputs[ACTUAL].at, BY_ANNOTATIONS);
    fill_gaps(matcher, inputs, inputs[ACTUAL].at, BY_PLACE);
}

/* Pairs the elements of one role by position, if both sides have as many. */
static bool pair_by_position(struct matcher *matcher, enum role role)
{
    index_vec elements[SIDES] = {0};
    for (int side = 0; side < SIDES; side++)
        for (uint32_t i = 0; i < matcher->flows[side].len; i++)
            if (matcher->flows[side].role[i] == role)
                VEC_PUSH(matcher->arena, elements[side], i);
    if (elements[EXPECTED].len != elements[ACTUAL].len)
        return false;
    for (size_t i = 0; i < elements[EXPECTED].len; i++)
        pairing_join(&matcher->pairing, elements[EXPECTED].at[i], elements[ACTUAL].at[i]);
    return true;
}

bool pair_ends_by_position(struct matcher *matcher)
{
    return pair_by_position(matcher, ROLE_INPUT) + pair_by_position(matcher, ROLE_OUTPUT) > 0;
}
