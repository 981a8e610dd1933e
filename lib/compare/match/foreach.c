/* The step of matching for foreach calls whose lists grew or shrank. Their operands shift, and all
 * their getitems look alike, so the other steps go astray there. */
#include "compare/match/grow.h"

#include "base/core/seqdiff.h"
#include "compare/match/lists.h"

/* The pairs of calls that went from one length to another: one group of parameters. */
struct group {
    uint32_t len[SIDES];
    uint32_t *keys[SIDES]; /* by index: a hash of what all the lists hold there */
    uint32_t *new_index;   /* by old index, or NONE */
};

struct resized_call {
    uint32_t element[SIDES], group;
};

struct survey {
    struct matcher *matcher;
    struct intern lengths;
    VEC(struct group) groups;
    VEC(struct resized_call) calls;
};

static uint32_t hash_item(uint32_t hash, const struct flow *flow, uint32_t item)
{
    const struct slice name = flow_node(flow, item)->name;
    const uint64_t identity = item < flow->inputs ? (is_counter_name(name) ? 0 : hash_bytes(name))
                              : flow_arity(flow, item) == 0 ? flow->label[item]
                                                            : 0;
    return (uint32_t)hash_mix(hash_mix(hash, flow->annotation_id[item]), identity);
}

/* False unless the argument has the group's lengths. */
static bool read_lists(const struct survey *survey, const struct resized_call *call,
                       size_t position, struct node_list lists[SIDES])
{
    for (int side = 0; side < SIDES; side++) {
        lists[side] = list_argument(&survey->matcher->flows[side], call->element[side], position);
        if (lists[side].len != survey->groups.at[call->group].len[side])
            return false;
    }
    return true;
}

static size_t count_arguments(const struct survey *survey, const struct resized_call *call)
{
    return flow_form(&survey->matcher->flows[ACTUAL], call->element[ACTUAL])->form.arguments.len;
}

static void add_if_resized(struct survey *survey, uint32_t e, uint32_t a)
{
    const struct flow *flows = survey->matcher->flows;
    struct arena *arena = survey->matcher->arena;
    const uint32_t len[SIDES] = {first_list(&flows[EXPECTED], e).len,
                                 first_list(&flows[ACTUAL], a).len};
    if (len[EXPECTED] == len[ACTUAL] || len[EXPECTED] == 0 || len[ACTUAL] == 0)
        return;
    const struct resized_call call = {{e, a}, intern_copy(&survey->lengths, BYTES_OF(len))};
    if (call.group == survey->groups.len)
        VEC_PUSH(
            arena, survey->groups,
            (struct group){{len[EXPECTED], len[ACTUAL]},
                           {arena_nones(arena, len[EXPECTED]), arena_nones(arena, len[ACTUAL])},
                           arena_nones(arena, len[EXPECTED])});
    VEC_PUSH(arena, survey->calls, call);
    uint32_t *const *keys = survey->groups.at[call.group].keys;
    for (size_t position = 0; position < count_arguments(survey, &call); position++) {
        struct node_list lists[SIDES];
        if (!read_lists(survey, &call, position, lists))
            continue;
        for (int side = 0; side < SIDES; side++)
            for (uint32_t i = 0; i < len[side]; i++)
                keys[side][i] = hash_item(keys[side][i], &flows[side], lists[side].at[i]);
    }
}

/* Aligns the foreach calls by their operators alone. */
static void pair_calls(struct survey *survey)
{
    struct matcher *matcher = survey->matcher;
    index_vec calls[SIDES] = {0}, targets[SIDES] = {0};
    for (int side = 0; side < SIDES; side++) {
        const struct flow *flow = &matcher->flows[side];
        for (uint32_t i = flow->inputs; i < flow->len; i++) {
            if (is_foreach(flow, i)) {
                VEC_PUSH(matcher->arena, calls[side], i);
                VEC_PUSH(matcher->arena, targets[side], flow_form(flow, i)->target);
            }
        }
    }
    if (calls[EXPECTED].len == 0 || calls[ACTUAL].len == 0)
        return;
    uint32_t *partner = arena_nones(matcher->arena, calls[EXPECTED].len);
    seqdiff(targets[EXPECTED].at, targets[EXPECTED].len, targets[ACTUAL].at, targets[ACTUAL].len,
            partner);
    for (size_t i = 0; i < calls[EXPECTED].len; i++) {
        if (partner[i] != NONE) {
            pairing_join(&matcher->pairing, calls[EXPECTED].at[i], calls[ACTUAL].at[partner[i]]);
            add_if_resized(survey, calls[EXPECTED].at[i], calls[ACTUAL].at[partner[i]]);
        }
    }
}

/* If the shapes and names of the shorter lists all occur in the longer ones, they say which items
 * came or went. Otherwise it is taken to be the last. */
static void map_indexes(const struct group *group)
{
    const enum side longer = group->len[ACTUAL] > group->len[EXPECTED], shorter = !longer;
    uint32_t index[SIDES] = {0};
    for (; index[longer] < group->len[longer] && index[shorter] < group->len[shorter];
         index[longer]++) {
        if (group->keys[longer][index[longer]] == group->keys[shorter][index[shorter]]) {
            group->new_index[index[EXPECTED]] = index[ACTUAL];
            index[shorter]++;
        }
    }
    for (uint32_t i = 0; index[shorter] < group->len[shorter] && i < group->len[EXPECTED]; i++)
        group->new_index[i] = i < group->len[ACTUAL] ? i : NONE;
}

static void pair_if_free(struct matcher *matcher, uint32_t e, uint32_t a)
{
    if (a != NONE && matcher->flows[EXPECTED].role[e] == matcher->flows[ACTUAL].role[a])
        partners_bind(matcher->pairing.of, e, a);
}

static void pair_items(const struct survey *survey, const struct resized_call *call)
{
    const uint32_t *new_index = survey->groups.at[call->group].new_index;
    for (size_t position = 0; position < count_arguments(survey, call); position++) {
        struct node_list lists[SIDES];
        if (!read_lists(survey, call, position, lists))
            continue;
        for (uint32_t i = 0; i < lists[EXPECTED].len; i++)
            if (new_index[i] != NONE)
                pair_if_free(survey->matcher, lists[EXPECTED].at[i],
                             lists[ACTUAL].at[new_index[i]]);
    }
}

static void pair_results(const struct survey *survey, const struct resized_call *call)
{
    const struct group *group = &survey->groups.at[call->group];
    const struct flow *older = &survey->matcher->flows[EXPECTED],
                      *newer = &survey->matcher->flows[ACTUAL];
    const uint32_t e = call->element[EXPECTED], a = call->element[ACTUAL];
    uint32_t *result = arena_nones(survey->matcher->arena, group->len[ACTUAL]);
    for (uint32_t u = flow_user_count(newer, a); u-- > 0;) {
        const uint32_t index = item_index(newer, flow_users(newer, a)[u]);
        if (index < group->len[ACTUAL])
            result[index] = flow_users(newer, a)[u];
    }
    for (uint32_t u = 0; u < flow_user_count(older, e); u++) {
        const uint32_t index = item_index(older, flow_users(older, e)[u]);
        if (index < group->len[EXPECTED] && group->new_index[index] != NONE)
            pair_if_free(survey->matcher, flow_users(older, e)[u], result[group->new_index[index]]);
    }
}

bool pair_resized_lists(struct matcher *matcher)
{
    struct survey survey = {matcher, {.arena = matcher->arena}};
    pair_calls(&survey);
    for (size_t i = 0; i < survey.groups.len; i++)
        map_indexes(&survey.groups.at[i]);
    for (size_t i = 0; i < survey.calls.len; i++) {
        pair_items(&survey, &survey.calls.at[i]);
        pair_results(&survey, &survey.calls.at[i]);
    }
    return survey.calls.len > 0;
}
