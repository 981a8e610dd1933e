/* Finds the values that one side computes and the other does not. Each is then taken for the value
 * that is most like it, so that its users are judged on their own. */
#include "compare/digest/kernel_values.h"

/* How far from the last value that was found its neighbour is looked for. */
enum { REACH = 256, MOST_SKIPPED = 16 };

enum likeness { UNLIKE, OTHER_OPERATOR, OTHER_OPERAND, OTHER_KNOWN_OPERAND, SWAPPED };

/* By id, for the values of the other side. */
enum { WAS_REACHED = 1, WAS_FOUND = 2 };

struct search {
    struct arena *arena;
    const struct computation *own, *other;
    enum side side;
    struct intern ids; /* like values have one id; those below `known` are the other side's */
    size_t known;
    uint32_t *own_id, *other_id;
    uint32_t *first; /* by known id: a value of the other side */
    uint8_t *state;  /* by known id */
    bool *is_guess;  /* by own value: its id is that of its operand */
    uint32_t cursor;
    departure_vec *out;
};

static uint32_t id_of(struct search *search, const struct computed *value, const uint32_t *ids)
{
    if (value->kind == COMPUTED_EITHER && ids[value->operands[0]] == ids[value->operands[1]])
        return ids[value->operands[0]];
    struct buf key = {.arena = search->arena};
    buf_byte(&key, (char)value->kind);
    buf_byte(&key, (char)value->count);
    for (uint32_t k = 0; k < value->count; k++)
        buf_add(&key, BYTES_OF(ids[value->operands[k]]));
    buf_add(&key, value->label);
    return intern_borrow(&search->ids, buf_slice(&key));
}

static const struct computed *known_value(const struct search *search, uint32_t id)
{
    return &search->other->values.at[search->first[id]];
}

/* Whether both sides have it by now. */
static bool is_shared(const struct search *search, uint32_t id)
{
    return id < search->known && (search->state[id] || known_value(search, id)->count == 0);
}

/* Whether `id` is `operand` after operations that this side lacks. */
static bool skips_to(const struct search *search, uint32_t id, uint32_t operand, int *budget)
{
    if (id == operand || is_shared(search, id) || (*budget)-- <= 0)
        return id == operand;
    const struct computed *value = known_value(search, id);
    for (uint32_t k = 0; k < value->count; k++)
        if (skips_to(search, search->other_id[value->operands[k]], operand, budget))
            return true;
    return false;
}

/* `place` gets the last operand that differs. */
static enum likeness likeness_of(const struct search *search, const struct computed *own,
                                 uint32_t candidate, uint32_t *place)
{
    const struct computed *other = &search->other->values.at[candidate];
    if (own->kind != other->kind || own->count != other->count)
        return UNLIKE;
    uint32_t differing = 0, mine[MOST_OPERANDS], theirs[MOST_OPERANDS];
    for (uint32_t k = 0; k < own->count; k++) {
        mine[differing] = search->own_id[own->operands[k]];
        theirs[differing] = search->other_id[other->operands[k]];
        if (mine[differing] != theirs[differing]) {
            differing++;
            *place = k;
        }
    }
    const bool is_taken = search->state[search->other_id[candidate]] & WAS_FOUND;
    if (!slice_equal(own->label, other->label))
        return differing == 0 && !is_taken && own->kind != COMPUTED_RESULT ? OTHER_OPERATOR
                                                                           : UNLIKE;
    if (differing == 2 && mine[0] == theirs[1] && mine[1] == theirs[0])
        return SWAPPED;
    if (differing != 1 || is_taken)
        return UNLIKE;
    int budget = MOST_SKIPPED;
    return is_shared(search, theirs[0]) ? OTHER_KNOWN_OPERAND
           : own->count > 1 || own->kind == COMPUTED_RESULT ||
                   skips_to(search, theirs[0], mine[0], &budget)
               ? OTHER_OPERAND
               : UNLIKE;
}

static void depart(struct search *search, struct departure departure)
{
    departure.side = search->side;
    if (departure.origin.launch != NONE)
        VEC_PUSH(search->arena, *search->out, departure);
}

/* A constant that one side lacks is named as such, and a skipped operation is found from the other
 * side. */
static void judge_operand(struct search *search, const struct computed *own,
                          const struct computed *other, uint32_t place)
{
    const uint32_t operand = own->operands[place], mine = search->own_id[operand],
                   theirs = search->other_id[other->operands[place]];
    int budget = MOST_SKIPPED;
    if (search->own->values.at[operand].kind == COMPUTED_CONSTANT &&
        known_value(search, theirs)->kind == COMPUTED_CONSTANT &&
        (mine >= search->known || !search->state[theirs]))
        return;
    if (skips_to(search, theirs, mine, &budget))
        return;
    const bool is_sure = is_shared(search, theirs) && !search->is_guess[operand];
    depart(search, (struct departure){is_sure ? DEPARTURE_REWIRED : DEPARTURE_OPERATOR, own->origin,
                                      own->label, own->operand_lines[place]});
}

static uint32_t first_computed_operand(const struct search *search, const struct computed *value)
{
    uint32_t k = 0;
    while (k + 1 < value->count &&
           search->own->values.at[value->operands[k]].kind == COMPUTED_CONSTANT)
        k++;
    return value->operands[k];
}

/* The id that stands in for a value which the other side lacks. */
static uint32_t stand_in(struct search *search, uint32_t index)
{
    const struct computed *own = &search->own->values.at[index];
    enum likeness best = UNLIKE;
    uint32_t partner = NONE, place = 0;
    /* Outwards from the cursor, and forwards first. An index below 0 wraps, and is out of range. */
    for (uint32_t i = 1; i < 2 * REACH && best != SWAPPED; i++) {
        const uint32_t candidate =
            i % 2 ? search->cursor + (i + 1) / 2 : search->cursor + 1 - i / 2;
        uint32_t at = 0;
        const enum likeness likeness = candidate < search->other->values.len
                                           ? likeness_of(search, own, candidate, &at)
                                           : UNLIKE;
        if (likeness > best) {
            best = likeness;
            partner = candidate;
            place = at;
        }
    }
    if (best == OTHER_OPERAND || best == OTHER_KNOWN_OPERAND)
        judge_operand(search, own, &search->other->values.at[partner], place);
    else
        depart(search, (struct departure){best == SWAPPED ? DEPARTURE_SWAPPED : DEPARTURE_OPERATOR,
                                          own->origin, own->label});
    search->is_guess[index] = best == UNLIKE;
    return best == UNLIKE ? search->own_id[first_computed_operand(search, own)]
                          : search->other_id[partner];
}

static void find_values(struct search *search)
{
    for (uint32_t i = 0; i < search->own->values.len; i++) {
        const struct computed *value = &search->own->values.at[i];
        const uint32_t exact = id_of(search, value, search->own_id);
        if (value->kind == COMPUTED_EITHER && exact == search->own_id[value->operands[0]]) {
            search->own_id[i] = exact;
            search->is_guess[i] = search->is_guess[value->operands[0]];
            continue;
        }
        const uint32_t id =
            exact < search->known || value->count == 0 ? exact : stand_in(search, i);
        search->own_id[i] = id;
        if (id >= search->known || search->is_guess[i])
            continue;
        search->state[id] |= id == exact ? WAS_FOUND : WAS_REACHED;
        search->cursor = value->kind == COMPUTED_CONSTANT ? search->cursor : search->first[id];
    }
}

/* Stand for a reach in a key. */
static const struct index_reach any_reach = {2, 0}, unknown_reach = {1, 0};

static bool was_made(const struct intern *made, uint32_t id, int role, struct index_reach reach)
{
    const int64_t key[] = {id, role, reach.low, reach.high};
    return intern_find(made, BYTES_OF(key)) != NONE;
}

static void note_made(struct intern *made, uint32_t id, int role, struct index_reach reach)
{
    const int64_t key[] = {id, role, reach.low, reach.high};
    intern_copy(made, BYTES_OF(key));
}

/* An access is in order if it has the reach of one of the other side, or of its counterpart here:
 * the store that it loads from, or the reverse. It departs only from accesses that are known. */
static void find_accesses(struct search *search)
{
    enum { ELSEWHERE = 2 };
    struct intern made = {.arena = search->arena};
    for (int is_own = 0; is_own < 2; is_own++) {
        VEC_EACH (const struct access, access, (is_own ? search->own : search->other)->accesses) {
            const uint32_t id = (is_own ? search->own_id : search->other_id)[access->value];
            const int role = is_own ? access->stores : ELSEWHERE;
            note_made(&made, id, role,
                      reach_is_known(access->reach) ? access->reach : unknown_reach);
            note_made(&made, id, role, any_reach);
        }
    }
    VEC_EACH (const struct access, access, search->own->accesses) {
        const uint32_t id = search->own_id[access->value];
        const int roles[] = {ELSEWHERE, !access->stores};
        bool has_peer = false, agrees = !reach_is_known(access->reach);
        /* A new value need not have the size of the one that stands in for it. */
        for (size_t i = search->is_guess[access->value]; i < COUNT_OF(roles); i++) {
            has_peer |= was_made(&made, id, roles[i], any_reach);
            agrees |= was_made(&made, id, roles[i], access->reach) ||
                      was_made(&made, id, roles[i], unknown_reach);
        }
        const bool is_new_store = access->stores && search->is_guess[access->value];
        if (has_peer && !agrees && !is_new_store)
            depart(search, (struct departure){DEPARTURE_INDEXED, access->origin});
    }
}

static void find_oddities(struct search *search)
{
    struct intern keys = {.arena = search->arena};
    VEC_EACH (const struct oddity, oddity, search->other->oddities)
        intern_borrow(&keys, oddity->key);
    VEC_EACH (const struct oddity, oddity, search->own->oddities)
        if (intern_find(&keys, oddity->key) == NONE)
            depart(search, (struct departure){DEPARTURE_ODD, oddity->origin});
}

departure_vec departures_between(struct arena *arena, const struct computation sides[SIDES])
{
    departure_vec found = {0};
    for (int side = 0; side < SIDES; side++) {
        const struct computation *own = &sides[side], *other = &sides[!side];
        struct search search = {arena,
                                own,
                                other,
                                side,
                                {.arena = arena},
                                .own_id = arena_nones(arena, own->values.len),
                                .other_id = arena_nones(arena, other->values.len),
                                .first = arena_nones(arena, other->values.len),
                                .state = ARENA_NEW(arena, uint8_t, other->values.len),
                                .is_guess = ARENA_NEW(arena, bool, own->values.len),
                                .out = &found};
        for (uint32_t i = 0; i < other->values.len; i++) {
            const uint32_t id = id_of(&search, &other->values.at[i], search.other_id);
            search.other_id[i] = id;
            search.first[id] = search.first[id] == NONE ? i : search.first[id];
        }
        search.known = search.ids.keys.len;
        find_values(&search);
        find_accesses(&search);
        find_oddities(&search);
    }
    probe_results(arena, sides, &found);
    return found;
}
