/* Proposes the one-to-one renaming of size symbols between two programs. */
#include "compare/match/match.h"

/* Two terms that ought to be equal, and how many nodes say so. */
struct equation {
    const struct term *terms[SIDES];
    size_t weight;
};

struct vote {
    uint32_t symbols[SIDES];
    size_t weight, first_seen;
};

struct binder {
    struct arena arena;
    const struct intern *symbols;
    uint32_t *partner[SIDES];
    struct intern seen_pairs;       /* of the partners' annotations */
    VEC(struct equation) equations; /* two for each pair seen: shapes, then strides */
    struct intern ballots;
    VEC(struct vote) votes;
    struct sort_entry *uses[SIDES]; /* of unbound symbols: a hash of where each stands */
};

static bool bind_pair(struct binder *binder, uint32_t expected, uint32_t actual)
{
    return binder->partner[EXPECTED][expected] == NONE &&
           slice_equal(symbol_letters(binder->symbols[EXPECTED].keys.at[expected]),
                       symbol_letters(binder->symbols[ACTUAL].keys.at[actual])) &&
           partners_bind(binder->partner, expected, actual);
}

/* Symbols that stand at the same place vote for each other. In sums and products the place says
 * little, since sympy sorts them by name. */
static void collect_votes(struct binder *binder, const struct term *older, const struct term *newer,
                          size_t weight, bool trust_order)
{
    if (older->symbol != NONE && newer->symbol != NONE) {
        const struct vote vote = {{older->symbol, newer->symbol}, 0, binder->votes.len};
        const uint32_t id = intern_copy(&binder->ballots, BYTES_OF(vote.symbols));
        if (id == binder->votes.len)
            VEC_PUSH(&binder->arena, binder->votes, vote);
        binder->votes.at[id].weight += weight;
    } else if ((trust_order || !older->commutative) && slice_equal(older->token, newer->token) &&
               older->children.len == newer->children.len) {
        for (size_t i = 0; i < older->children.len; i++)
            collect_votes(binder, older->children.at[i], newer->children.at[i], weight,
                          trust_order);
    }
}

static int by_weight(const void *a, const void *b)
{
    const struct vote *x = a, *y = b;
    if (x->weight != y->weight)
        return x->weight > y->weight ? -1 : 1;
    return ORDER(x->first_seen, y->first_seen);
}

/* The majority wins, or one edited input would flag every later shape. */
static void bind_by_votes(struct binder *binder, bool trust_order)
{
    binder->ballots = (struct intern){.arena = &binder->arena};
    binder->votes.len = 0;
    VEC_EACH (const struct equation, equation, binder->equations)
        collect_votes(binder, equation->terms[EXPECTED], equation->terms[ACTUAL], equation->weight,
                      trust_order);
    VEC_SORT(binder->votes, by_weight);
    VEC_EACH (const struct vote, vote, binder->votes)
        bind_pair(binder, vote->symbols[EXPECTED], vote->symbols[ACTUAL]);
}

/* All unbound symbols of a kind hash alike, and bound ones as their partner does. */
static uint64_t hash_term(const struct binder *binder, enum side side, const struct term *term)
{
    if (term->symbol != NONE) {
        const uint32_t partner = binder->partner[side][term->symbol];
        return hash_mix(hash_bytes(symbol_letters(term->token)),
                        partner == NONE || side == EXPECTED ? partner : term->symbol);
    }
    uint64_t children = 0;
    for (size_t i = 0; i < term->children.len; i++)
        children +=
            hash_mix(term->commutative ? 0 : i, hash_term(binder, side, term->children.at[i]));
    return hash_mix(hash_bytes(term->token), children);
}

static void add_places(struct binder *binder, enum side side, const struct term *term,
                       uint64_t place)
{
    /* One edited range must not disturb the others. */
    if (!slice_is(term->token, "Set("))
        place = hash_mix(place, hash_term(binder, side, term));
    if (term->symbol != NONE)
        binder->uses[side][term->symbol].key += place;
    for (size_t i = 0; i < term->children.len; i++)
        add_places(binder, side, term->children.at[i], hash_mix(place, term->commutative ? 0 : i));
}

/* Leaves the unbound symbols first in `uses`, sorted, and returns their number. */
static size_t find_roles(struct binder *binder, enum side side)
{
    struct sort_entry *uses = binder->uses[side];
    const size_t total = binder->symbols[side].keys.len;
    size_t unbound = 0;
    for (uint32_t i = 0; i < total; i++) {
        uses[i] = (struct sort_entry){0, i};
        unbound += binder->partner[side][i] == NONE;
    }
    for (size_t i = 0; unbound > 0 && i < binder->equations.len; i++)
        add_places(binder, side, binder->equations.at[i].terms[side], i);
    unbound = 0;
    for (size_t i = 0; i < total; i++)
        if (binder->partner[side][i] == NONE && uses[i].key != 0)
            uses[unbound++] = uses[i];
    sort_array(uses, unbound, sizeof *uses, compare_sort_entries);
    return unbound;
}

/* Binds symbols that play the same part. Where several do, they are interchangeable so far: one
 * pair is bound, and the next round sees what that has settled. */
static bool bind_by_roles(struct binder *binder, bool last_round)
{
    const size_t old_len = find_roles(binder, EXPECTED);
    const size_t new_len = old_len ? find_roles(binder, ACTUAL) : 0;
    const struct sort_entry *older = binder->uses[EXPECTED], *newer = binder->uses[ACTUAL];
    bool bound = false, guessed = false;
    for (size_t e = 0, a = 0; e < old_len && a < new_len;) {
        if (older[e].key != newer[a].key) {
            *(older[e].key < newer[a].key ? &e : &a) += 1;
            continue;
        }
        const bool unique = (e == 0 || older[e - 1].key != older[e].key) &&
                            (e + 1 == old_len || older[e + 1].key != older[e].key);
        if (unique || !guessed || last_round)
            bound |= bind_pair(binder, older[e].index, newer[a].index);
        guessed |= !unique;
        e++;
        a++;
    }
    return bound;
}

/* What the annotations of partners say about their symbols. */
static void observe(struct binder *binder, const struct flow flows[SIDES], uint32_t e, uint32_t a)
{
    static const struct term nothing = {.symbol = NONE};
    const struct compared_annotation *older = flow_annotation(&flows[EXPECTED], e),
                                     *newer = flow_annotation(&flows[ACTUAL], a);
    if (!older->symbolic || !newer->symbolic)
        return;
    const struct compared_annotation *key[] = {older, newer};
    const size_t id = intern_copy(&binder->seen_pairs, BYTES_OF(key));
    for (size_t i = 0; i < 2; i++) {
        const enum annotation_part part = i == 0 ? PART_SHAPE : PART_STRIDE;
        if (2 * id + i == binder->equations.len)
            VEC_PUSH(&binder->arena, binder->equations,
                     (struct equation){{older->terms[part] ? older->terms[part] : &nothing,
                                        newer->terms[part] ? newer->terms[part] : &nothing}});
        binder->equations.at[2 * id + i].weight++;
    }
}

uint32_t *match_symbols(struct arena *arena, const struct annotations *annotations,
                        struct graph_pair *const *pairs, size_t count)
{
    enum { MOST_ROUNDS = 32 };
    const struct intern *symbols = annotations->symbols;
    struct binder binder = {.symbols = symbols, .seen_pairs = {.arena = &binder.arena}};
    for (int side = 0; side < SIDES; side++) {
        binder.partner[side] = arena_nones(arena, symbols[side].keys.len);
        binder.uses[side] = ARENA_NEW(&binder.arena, struct sort_entry, symbols[side].keys.len);
    }
    for (size_t i = 0; symbols[EXPECTED].keys.len > 0 && i < count; i++)
        for (uint32_t e = 0; e < pairs[i]->flows[EXPECTED].len; e++)
            if (pairs[i]->match.pairing.of[EXPECTED][e] != NONE)
                observe(&binder, pairs[i]->flows, e, pairs[i]->match.pairing.of[EXPECTED][e]);
    bind_by_votes(&binder, false);
    for (int round = 1; round <= MOST_ROUNDS; round++)
        if (!bind_by_roles(&binder, round == MOST_ROUNDS))
            break;
    bind_by_votes(&binder, true);
    arena_free(&binder.arena);
    return binder.partner[EXPECTED];
}
