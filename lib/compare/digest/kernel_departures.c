/* Finds the values that one side computes and the other does not. Each is then taken for the value
 * that is most like it, so that its users are judged on their own. */
#include "compare/digest/kernel_values.h"

/* How far from the last value that was found a like is looked for. */
enum { REACH = 256, MOST_SKIPPED = 16 };

/* What the search knows of one of its own values. */
struct finding {
    uint32_t id; /* its own, or that of what stands in for it */
    enum departure_kind kind;
    uint32_t like;    /* a value of the other side, or NONE */
    uint32_t skipped; /* the id of an operation that it does without, or NONE */
    bool is_guess;    /* it has no like, and its id is that of an operand, or new */
    bool is_in_doubt; /* something that it is made from departs */
};

/* What it knows of the values that have one id. */
struct known_id {
    uint32_t first;    /* such a value of the other side */
    bool is_shared;    /* this side has it too */
    bool is_reached;   /* it has it, or a like of it, by now */
    bool is_passed_on; /* this side's are judged where they are loaded */
};

struct search {
    const computation *own, *other;
    struct intern ids; /* equal values have one id; those below `known` are the other side's */
    size_t known;
    struct buf key;
    struct finding *found, *others; /* by own value, and by other value */
    uint32_t *exact;                /* by own value: its id without any stand-in */
    struct known_id *of;
    uint32_t cursor;
};

static uint32_t id_of(struct search *search, const struct computed *value,
                      const struct finding *found)
{
    const uint64_t head[] = {value->kind, value->label, value->index.value};
    search->key.len = 0;
    buf_add(&search->key, BYTES_OF(head));
    VEC_EACH (const uint32_t, operand, value->operands)
        buf_add(&search->key, BYTES_OF(found[*operand].id));
    return intern_copy(&search->ids, buf_slice(&search->key));
}

/* Whether the other side's `index` is `operand` after operations that this side lacks so far. */
static bool skips_to(const struct search *search, uint32_t index, uint32_t operand, int *budget)
{
    const struct computed *value = &search->other->at[index];
    const uint32_t id = search->others[index].id;
    if (id == operand || search->of[id].is_reached || value->is_passed_on || (*budget)-- <= 0)
        return id == operand;
    VEC_EACH (const uint32_t, next, value->operands)
        if (skips_to(search, *next, operand, budget))
            return true;
    return false;
}

/* `place` gets the last operand that differs. */
static enum departure_kind likeness_of(const struct search *search, const struct computed *own,
                                       const struct computed *other, size_t *place)
{
    if (own->kind != other->kind || own->operands.len != other->operands.len ||
        own->operands.len == 0)
        return DEPARTURE_UNEXPLAINED;
    uint32_t differing = 0, mine[3], theirs[3];
    for (size_t k = 0; k < own->operands.len && differing < COUNT_OF(mine); k++) {
        mine[differing] = search->found[own->operands.at[k]].id;
        theirs[differing] = search->others[other->operands.at[k]].id;
        if (mine[differing] != theirs[differing]) {
            differing++;
            *place = k;
        }
    }
    if (own->label != other->label || own->index.value != other->index.value)
        return differing > 0 || own->kind == COMPUTED_RESULT ? DEPARTURE_UNEXPLAINED
               : own->label == other->label                  ? DEPARTURE_INDEXED
                                                             : DEPARTURE_REWORDED;
    if (differing == 2 && mine[0] == theirs[1] && mine[1] == theirs[0])
        return DEPARTURE_SWAPPED;
    return differing == 1 ? DEPARTURE_REWIRED : DEPARTURE_UNEXPLAINED;
}

/* One operand is not that of the like. A new one bears the blame alone if the like's is gone, and
 * else this operation is new too. Where the like has operations in between, those are found from
 * the other side. */
static void judge_operand(struct search *search, uint32_t index, size_t place)
{
    struct finding *found = &search->found[index];
    const uint32_t mine = search->own->at[index].operands.at[place],
                   theirs = search->other->at[found->like].operands.at[place];
    struct finding *operand = &search->found[mine];
    int budget = MOST_SKIPPED;
    if (operand->is_guess && !search->of[search->others[theirs].id].is_shared) {
        found->kind = DEPARTURE_NONE;
        if (search->own->at[mine].operands.len + search->other->at[theirs].operands.len == 0) {
            *operand =
                (struct finding){search->others[theirs].id, DEPARTURE_REWORDED, theirs, NONE};
            search->of[operand->id].is_reached = true;
        }
    } else if (operand->is_guess) {
        *found = (struct finding){found->id, DEPARTURE_UNEXPLAINED, NONE, NONE};
    } else if (skips_to(search, theirs, operand->id, &budget)) {
        found->skipped = search->others[theirs].id;
    }
}

static uint32_t main_operand(const struct search *search, const struct computed *value)
{
    VEC_EACH (const uint32_t, operand, value->operands)
        if (search->own->at[*operand].varies)
            return *operand;
    return value->operands.at[0];
}

/* Of two likes, one that this side lacks is the better. */
static int rank_of(const struct search *search, enum departure_kind kind, uint32_t candidate)
{
    static const int ranks[] = {[DEPARTURE_REWORDED] = 2,
                                [DEPARTURE_INDEXED] = 2,
                                [DEPARTURE_REWIRED] = 3,
                                [DEPARTURE_SWAPPED] = 7};
    const uint32_t id = search->others[candidate].id;
    const int rank = kind == DEPARTURE_REWIRED && search->other->at[candidate].operands.len == 1
                         ? 1
                         : ranks[kind];
    return rank == 0 || search->of[id].is_reached || search->of[id].is_shared ? rank : rank + 3;
}

static bool reads_guess(const struct search *search, const struct computed *value)
{
    VEC_EACH (const uint32_t, operand, value->operands)
        if (search->found[*operand].is_guess)
            return true;
    return false;
}

/* Whether a value is rather new than its like reworded: it goes on from a new one, or the
 * operation of the like comes right after it. */
static bool looks_new(const struct search *search, uint32_t index, const struct computed *like)
{
    const struct computed *own = search->own->at;
    for (size_t i = index + 1; i < smaller(search->own->len, index + MOST_SKIPPED); i++)
        if (own[i].operands.len == 1 && own[i].operands.at[0] == index &&
            own[i].label == like->label)
            return true;
    return reads_guess(search, &own[index]);
}

static void find_stand_in(struct search *search, uint32_t index)
{
    const struct computed *own = &search->own->at[index];
    struct finding *found = &search->found[index];
    size_t place = 0;
    int best = 0;
    found->kind = DEPARTURE_UNEXPLAINED;
    /* Outwards from the cursor, and forwards first. An index below 0 wraps, and is out of range. */
    for (uint32_t i = 1; i < 2 * REACH && own->operands.len > 0; i++) {
        const uint32_t candidate =
            i % 2 ? search->cursor + (i + 1) / 2 : search->cursor + 1 - i / 2;
        if (candidate >= search->other->len)
            continue;
        size_t at = 0;
        const enum departure_kind kind =
            likeness_of(search, own, &search->other->at[candidate], &at);
        if (rank_of(search, kind, candidate) > best &&
            (kind != DEPARTURE_REWORDED ||
             !looks_new(search, index, &search->other->at[candidate]))) {
            best = rank_of(search, kind, candidate);
            *found = (struct finding){search->others[candidate].id, kind, candidate, NONE};
            place = at;
        }
    }
    if (found->kind == DEPARTURE_REWIRED)
        judge_operand(search, index, place);
    found->is_guess = found->like == NONE;
    if (found->is_guess && own->operands.len > 0)
        found->id = search->found[main_operand(search, own)].id;
}

static void find_values(struct search *search)
{
    for (uint32_t i = 0; i < search->own->len; i++) {
        const struct computed *value = &search->own->at[i];
        struct finding *found = &search->found[i];
        *found =
            (struct finding){id_of(search, value, search->found), .like = NONE, .skipped = NONE};
        const bool agrees =
            value->kind == COMPUTED_EITHER && value->operands.len == 2 &&
            search->found[value->operands.at[0]].id == search->found[value->operands.at[1]].id;
        if (found->id >= search->known && !search->of[search->exact[i]].is_passed_on && !agrees &&
            value->kind != COMPUTED_GIVEN)
            find_stand_in(search, i);
        VEC_EACH (const uint32_t, operand, value->operands)
            found->is_in_doubt |= search->found[*operand].is_in_doubt ||
                                  search->found[*operand].kind != DEPARTURE_NONE;
        if (found->id >= search->known || found->is_guess)
            continue;
        search->of[found->id].is_reached = true;
        search->cursor = value->operands.len > 0 ? search->of[found->id].first : search->cursor;
    }
}

static struct search search_for(struct arena *arena, const computation *own,
                                const computation *other)
{
    struct search search = {own,
                            other,
                            {.arena = arena},
                            .key.arena = arena,
                            .found = ARENA_NEW(arena, struct finding, own->len),
                            .others = ARENA_NEW(arena, struct finding, other->len),
                            .exact = arena_nones(arena, own->len),
                            .of = ARENA_NEW(arena, struct known_id, other->len + own->len)};
    for (uint32_t i = 0; i < other->len; i++) {
        search.others[i].id = id_of(&search, &other->at[i], search.others);
        if (search.others[i].id == search.known)
            search.of[search.known++].first = i;
    }
    /* By id, since the tail of a loop computes again what the loop has passed on. */
    for (uint32_t i = 0; i < own->len; i++) {
        search.exact[i] = search.found[i].id = id_of(&search, &own->at[i], search.found);
        search.of[search.exact[i]].is_shared = true;
        search.of[search.exact[i]].is_passed_on |= own->at[i].is_passed_on;
    }
    find_values(&search);
    return search;
}

struct departures {
    struct arena *arena;
    departure_vec found;
};

static void suspect(struct departures *out, enum side side, struct origin_in_code origin,
                    struct trail *trail)
{
    if (origin.launch != NONE)
        VEC_PUSH(out->arena, out->found, (struct departure){DEPARTURE_SUSPECT, side, origin});
    for (; trail && !trail->is_reported; trail = trail->before) {
        trail->is_reported = true;
        suspect(out, side, trail->origin, trail->also);
    }
}

/* `earlier` is the search of the other side, whose departures name their likes already; or NULL. */
static void add_departures(const struct search *search, const struct search *earlier,
                           struct departures *out)
{
    const enum side side = earlier ? EXPECTED : ACTUAL;
    for (uint32_t i = 0; i < search->own->len; i++) {
        const struct computed *value = &search->own->at[i];
        const struct finding *found = &search->found[i];
        const struct computed *like = found->like == NONE ? NULL : &search->other->at[found->like];
        const bool departs = found->kind != DEPARTURE_NONE && value->origin.launch != NONE &&
                             (found->skipped == NONE || search->of[found->skipped].is_reached) &&
                             !(earlier && earlier->of[earlier->others[i].id].is_reached);
        /* Below another departure, a like may be mere chance. */
        if (departs)
            VEC_PUSH(out->arena, out->found,
                     (struct departure){found->is_in_doubt ? DEPARTURE_UNEXPLAINED : found->kind,
                                        side, value->origin, search->exact[i],
                                        like ? like->origin : (struct origin_in_code){NONE},
                                        value->kind == COMPUTED_FRAME});
        const bool has_doubtful_index = departs && value->trail && found->kind < DEPARTURE_REWIRED;
        if (!has_doubtful_index && !reads_guess(search, value))
            continue;
        suspect(out, side, departs ? (struct origin_in_code){NONE} : value->origin,
                has_doubtful_index ? value->trail : NULL);
        if (like)
            suspect(out, !side, like->origin, has_doubtful_index ? like->trail : NULL);
    }
}

departure_vec departures_between(struct arena *arena, const computation sides[SIDES])
{
    const struct search newer = search_for(arena, &sides[ACTUAL], &sides[EXPECTED]),
                        older = search_for(arena, &sides[EXPECTED], &sides[ACTUAL]);
    struct departures out = {arena};
    add_departures(&newer, NULL, &out);
    add_departures(&older, &newer, &out);
    return out.found;
}
