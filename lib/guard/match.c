#include "guard/match.h"

#include "guard/element.h"

/* Siblings are paired by each of these in turn. */
enum likeness { BY_SHARING, BY_SHAPE, BY_LABEL, BY_SUBJECT, BY_KIND, LIKENESSES };

struct candidate {
    uint64_t key;
    uint32_t element;
};

struct matcher {
    struct arena *arena;
    struct elements side[BOTH_SETS];
    uint32_t *partner[BOTH_SETS];
    uint32_t *bound[BOTH_SETS]; /* by id: the other side's */
    VEC(struct candidate) free[BOTH_SETS];
};

/* What a leaf is about: its code up to the value that it expects. */
static struct slice subject_of(const struct guard *guard)
{
    static const char *const ends[] = {" == ", " is ", ", "};
    struct slice code = guard->code;
    for (size_t i = 0; guard->role == GUARD_LEAF && i < COUNT_OF(ends); i++)
        code = slice_upto(code, slice_find(code, ends[i]));
    return code;
}

/* 0 for an element that is not paired in this way. */
static uint64_t key_of(const struct elements *side, uint32_t index, enum likeness likeness)
{
    const struct element *element = &side->at[index];
    const struct guard *guard = &side->set->at[element->guard];
    const uint64_t role = 2U * guard->role + element->is_statement;
    switch (likeness) {
    case BY_SHARING:
        return element->sharing;
    case BY_SHAPE:
        return element->shape;
    case BY_LABEL:
        return (uint64_t)element->label + 1;
    case BY_SUBJECT:
        return guard->code.len > 0 ? hash_mix(hash_bytes(subject_of(guard)), role) : 0;
    default:
        return guard->role == GUARD_LEAF ? hash_mix(hash_bytes(guard->kind), role) : 0;
    }
}

static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->element > b->element) - (a->element < b->element);
}

static void pair(struct matcher *matcher, uint32_t older, uint32_t newer)
{
    matcher->partner[OLD_SET][older] = newer;
    matcher->partner[NEW_SET][newer] = older;
}

static size_t collect_free(struct matcher *matcher, int side, uint32_t first,
                           enum likeness likeness)
{
    const struct elements *elements = &matcher->side[side];
    matcher->free[side].len = 0;
    for (uint32_t i = first; i != NONE; i = elements->at[i].next_sibling)
        if (matcher->partner[side][i] == NONE)
            VEC_PUSH(matcher->arena, matcher->free[side],
                     (struct candidate){key_of(elements, i, likeness), i});
    sort_array(matcher->free[side].at, matcher->free[side].len, sizeof(struct candidate),
               compare_candidates);
    return matcher->free[side].len;
}

static bool is_alone(const struct candidate *at, size_t len, size_t i)
{
    return (i == 0 || at[i - 1].key != at[i].key) && (i + 1 == len || at[i + 1].key != at[i].key);
}

static void pair_children(struct matcher *matcher, uint32_t old_parent, uint32_t new_parent)
{
    const struct element *old_at = matcher->side[OLD_SET].at, *new_at = matcher->side[NEW_SET].at;
    uint32_t older = old_at[old_parent].first_child, newer = new_at[new_parent].first_child;
    for (; older != NONE && newer != NONE && old_at[older].sharing == new_at[newer].sharing;
         older = old_at[older].next_sibling, newer = new_at[newer].next_sibling)
        pair(matcher, older, newer);

    for (enum likeness likeness = 0; likeness < LIKENESSES; likeness++) {
        const size_t old_len = collect_free(matcher, OLD_SET, older, likeness);
        const size_t new_len = collect_free(matcher, NEW_SET, newer, likeness);
        const struct candidate *a = matcher->free[OLD_SET].at, *b = matcher->free[NEW_SET].at;
        if (old_len == 0 || new_len == 0)
            return;
        for (size_t i = 0, j = 0; i < old_len && j < new_len;) {
            const uint64_t old_key = a[i].key, new_key = b[j].key;
            if (old_key == new_key && old_key != 0 &&
                (likeness != BY_KIND || (is_alone(a, old_len, i) && is_alone(b, new_len, j))))
                pair(matcher, a[i].element, b[j].element);
            i += old_key <= new_key;
            j += new_key <= old_key;
        }
    }
}

/* The ids of a pair with one label, or false. */
static bool ids_of_pair(const struct matcher *matcher, uint32_t older,
                        const uint32_t *ids[BOTH_SETS])
{
    const uint32_t newer = matcher->partner[OLD_SET][older];
    if (newer == NONE)
        return false;
    const struct element *a = &matcher->side[OLD_SET].at[older],
                         *b = &matcher->side[NEW_SET].at[newer];
    if (a->label != b->label || a->id_count != b->id_count)
        return false;
    if (a->id_count > 0) {
        ids[OLD_SET] = &matcher->side[OLD_SET].ids.at[a->first_id];
        ids[NEW_SET] = &matcher->side[NEW_SET].ids.at[b->first_id];
    }
    return true;
}

/* Binds ids by majority, so that one guard on another object does not flag all the others. */
static void bind_by_vote(struct matcher *matcher)
{
    uint32_t *favourite[BOTH_SETS], *lead[BOTH_SETS];
    for (int side = 0; side < BOTH_SETS; side++) {
        const size_t count = matcher->side[side].distinct_ids;
        favourite[side] = arena_nones(matcher->arena, count);
        lead[side] = ARENA_NEW(matcher->arena, uint32_t, count);
        matcher->bound[side] = arena_nones(matcher->arena, count);
    }
    for (uint32_t older = 1; older < matcher->side[OLD_SET].len; older++) {
        const uint32_t *ids[BOTH_SETS];
        const uint32_t count = matcher->side[OLD_SET].at[older].id_count;
        for (uint32_t i = 0; i < count && ids_of_pair(matcher, older, ids); i++) {
            for (int side = 0; side < BOTH_SETS; side++) {
                const uint32_t id = ids[side][i], other = ids[!side][i];
                if (lead[side][id] == 0)
                    favourite[side][id] = other;
                lead[side][id] += favourite[side][id] == other ? 1 : (uint32_t)-1;
            }
        }
    }
    for (uint32_t id = 0; id < matcher->side[OLD_SET].distinct_ids; id++) {
        const uint32_t other = favourite[OLD_SET][id];
        if (other != NONE && favourite[NEW_SET][other] == id) {
            matcher->bound[OLD_SET][id] = other;
            matcher->bound[NEW_SET][other] = id;
        }
    }
}

static bool is_unchanged(struct matcher *matcher, uint32_t older)
{
    const uint32_t *ids[BOTH_SETS];
    if (!ids_of_pair(matcher, older, ids))
        return false;
    for (uint32_t i = 0; i < matcher->side[OLD_SET].at[older].id_count; i++) {
        uint32_t *forward = &matcher->bound[OLD_SET][ids[OLD_SET][i]];
        uint32_t *back = &matcher->bound[NEW_SET][ids[NEW_SET][i]];
        if (*forward == NONE && *back == NONE) {
            *forward = ids[NEW_SET][i];
            *back = ids[OLD_SET][i];
        }
        if (*forward != ids[NEW_SET][i])
            return false;
    }
    return true;
}

/* A statement is listed only if it adds something: its line is not listed as new or gone already,
 * and it is not the list of NO_TENSOR_ALIASING, which the bare lines imply. */
static bool is_listed(const struct matcher *matcher, int side, uint32_t index, const bool *changed)
{
    const struct element *element = &matcher->side[side].at[index];
    const uint32_t partner = matcher->partner[side][index];
    if (!element->is_statement)
        return true;
    if (partner != NONE)
        return changed[side == OLD_SET ? index : partner];
    if (element[-1].guard == element->guard && matcher->partner[side][index - 1] == NONE)
        return false;
    return !slice_is(matcher->side[side].set->at[element->guard].kind, "NO_TENSOR_ALIASING");
}

static struct guard_match list_elements(struct arena *arena, const struct matcher *matcher,
                                        const bool *changed)
{
    struct guard_match match = {0};
    uint32_t *place[BOTH_SETS];
    for (int side = 0; side < BOTH_SETS; side++) {
        const struct elements *elements = &matcher->side[side];
        place[side] = arena_nones(matcher->arena, elements->len);
        match.guard[side] = arena_nones(arena, elements->len);
        match.hides_ids |= elements->has_object_ids;
        for (uint32_t i = 1; i < elements->len; i++) {
            if (is_listed(matcher, side, i, changed)) {
                place[side][i] = (uint32_t)match.count[side]++;
                match.guard[side][place[side][i]] = elements->at[i].guard;
            }
        }
    }
    match.partner = arena_nones(arena, match.count[OLD_SET]);
    match.changed = ARENA_NEW(arena, bool, match.count[OLD_SET]);
    for (uint32_t i = 1; i < matcher->side[OLD_SET].len; i++) {
        if (place[OLD_SET][i] != NONE && matcher->partner[OLD_SET][i] != NONE) {
            match.partner[place[OLD_SET][i]] = place[NEW_SET][matcher->partner[OLD_SET][i]];
            match.changed[place[OLD_SET][i]] = changed[i];
        }
    }
    return match;
}

struct guard_match guard_match(struct arena *arena, const struct guard_set *older,
                               const struct guard_set *newer, const struct guard_options *options)
{
    struct arena scratch = {0};
    struct intern labels = {.arena = &scratch};
    struct matcher matcher = {.arena = &scratch};
    for (int side = 0; side < BOTH_SETS; side++) {
        matcher.side[side] = elements_of(side == OLD_SET ? older : newer, options, &labels);
        matcher.partner[side] = arena_nones(&scratch, matcher.side[side].len);
    }
    const size_t count = matcher.side[OLD_SET].len;
    pair(&matcher, 0, 0);
    for (uint32_t i = 0; i < count; i++)
        if (matcher.partner[OLD_SET][i] != NONE)
            pair_children(&matcher, i, matcher.partner[OLD_SET][i]);

    bind_by_vote(&matcher);
    bool *changed = ARENA_NEW(&scratch, bool, count);
    for (uint32_t i = 1; i < count; i++)
        changed[i] = !is_unchanged(&matcher, i);
    const struct guard_match match = list_elements(arena, &matcher, changed);
    arena_free(&scratch);
    return match;
}

uint64_t guard_set_fingerprint(const struct guard_set *set, const struct guard_options *options)
{
    struct arena scratch = {0};
    struct intern labels = {.arena = &scratch};
    const uint64_t fingerprint = elements_of(set, options, &labels).at[0].sharing;
    arena_free(&scratch);
    return fingerprint;
}
