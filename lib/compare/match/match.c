#include "compare/match/match.h"

#include "compare/match/grow.h"
#include "compare/match/lists.h"

/* No one strategy suits every graph. They are tried in turn, and the shortest list wins. */
static const struct strategy {
    bool (*start)(struct matcher *matcher); /* false if it does not apply; may be NULL */
    enum gap_rule aligns_by;                /* for a strategy that starts with an alignment */
    bool depth_first; /* for wide and rescheduled graphs; print order suits deep ones */
    bool repairs; /* drops the pairs that the dataflow contradicts; may spoil a perfect alignment */
} strategies[] = {
    {.repairs = true, .aligns_by = BY_LABELS},
    {.repairs = true, .aligns_by = BY_ANNOTATIONS},
    {.repairs = false, .aligns_by = BY_LABELS},
    {.repairs = true, .start = pair_ends_by_position},
    {.repairs = true, .start = pair_inputs_by_name},
    {.repairs = true, .depth_first = true, .aligns_by = BY_LABELS},
    {.repairs = true, .depth_first = true, .start = pair_ends_by_position},
};

/* Where parameters came or went, these say best which layers did. They go first, to win ties. */
static const struct strategy by_layers[] = {{pair_from_named_inputs}, {pair_from_forward}};

/* The best pairing that has been tried so far. */
struct best_pairing {
    struct arena *arena;
    struct flow *flows;
    bool unordered;
    struct match best;
    struct odd_inputs odd_inputs; /* of the best */
    const uint32_t *fixed;        /* partners that every strategy starts with, or NULL */
};

static bool is_better(const struct best_pairing *search, struct pairing_cost cost,
                      struct odd_inputs odd_inputs)
{
    const struct pairing_cost best = search->best.cost;
    if (cost.changes + odd_inputs.retyped != best.changes + search->odd_inputs.retyped)
        return cost.changes + odd_inputs.retyped < best.changes + search->odd_inputs.retyped;
    return cost.annotations != best.annotations ? cost.annotations < best.annotations
                                                : odd_inputs.renamed < search->odd_inputs.renamed;
}

/* Whether the pairing is the best so far. A tie goes to the earlier one. */
static bool try_pairing(struct best_pairing *search, struct pairing *pairing)
{
    prune_unrelated(search->flows, pairing);
    const struct pairing_cost cost = check_pairing(search->flows, pairing, search->unordered, NULL);
    const struct odd_inputs odd_inputs =
        cost.changes > 0 ? count_odd_inputs(search->flows, pairing) : (struct odd_inputs){0};
    if (!is_better(search, cost, odd_inputs))
        return false;
    struct match *best = &search->best;
    search->odd_inputs = odd_inputs;
    for (int side = 0; side < SIDES; side++)
        memcpy(best->pairing.of[side], pairing->of[side],
               search->flows[side].len * sizeof(uint32_t));
    best->cost = cost;
    return true;
}

/* Each label that one side has more often costs a change. */
static size_t fewest_changes(const struct flow flows[SIDES])
{
    struct arena arena = {0};
    VEC(int32_t) surplus = {0};
    /* Labels are numbered across all nested graphs, so a small one numbers its own afresh. */
    const bool is_small = flows[EXPECTED].len + flows[ACTUAL].len < 1024;
    struct intern own = {.arena = &arena};
    for (int side = 0; side < SIDES; side++) {
        for (uint32_t i = 0; i < flows[side].len; i++) {
            const struct slice key = BYTES_OF(flows[side].label[i]);
            const uint32_t label = is_small ? intern_borrow(&own, key) : flows[side].label[i];
            while (surplus.len <= label)
                VEC_PUSH(&arena, surplus, 0);
            surplus.at[label] += side == EXPECTED ? 1 : -1;
        }
    }
    size_t extra[SIDES] = {0};
    for (size_t i = 0; i < surplus.len; i++)
        extra[surplus.at[i] < 0] += (size_t)(surplus.at[i] < 0 ? -surplus.at[i] : surplus.at[i]);
    arena_free(&arena);
    return larger(extra[0], extra[1]);
}

static void choose_order(struct matcher *matcher, enum side side, bool depth_first)
{
    const struct flow *flow = &matcher->flows[side];
    index_vec *order = &matcher->order[side];
    if (depth_first) {
        bool *seen = ARENA_NEW(matcher->arena, bool, flow->len);
        memset(seen, true, flow->inputs);
        for (int outputs_only = 1; outputs_only >= 0; outputs_only--)
            for (uint32_t i = flow->inputs; i < flow->len; i++)
                if (!outputs_only || flow->role[i] == ROLE_OUTPUT)
                    dataflow_walk(matcher->arena, &flow->edges, i, seen, order);
    } else {
        *order = (index_vec){ARENA_NEW(matcher->arena, uint32_t, flow->len), 0, flow->len};
        for (uint32_t i = flow->inputs; i < flow->len; i++)
            order->at[order->len++] = i;
    }
    if (side == EXPECTED)
        return;
    matcher->position = ARENA_NEW(matcher->arena, uint32_t, flow->len);
    for (uint32_t i = 0; i < order->len; i++)
        matcher->position[order->at[i]] = i;
}

/* Sure pairs come first, and each looser step only fills what the stricter ones left. */
static void complete(struct matcher *matcher, const struct strategy *strategy)
{
    if (strategy->aligns_by != NO_RULE) {
        pair_gaps(matcher, strategy->aligns_by);
        if (strategy->repairs)
            unpair_contradicted(matcher);
    }
    grow(matcher, SAME_LABEL);
    pair_gaps(matcher, BY_LABELS);
    pair_inputs_by_votes(matcher);
    if (strategy->repairs)
        unpair_contradicted(matcher);
    grow(matcher, SAME_LABEL);
    grow(matcher, SAME_TARGET);
    pair_gaps(matcher, BY_LABELS);
    grow(matcher, SAME_ROLE);
    pair_inputs_by_votes(matcher);
    pair_gaps(matcher, BY_PLACE);
    grow(matcher, SAME_ROLE);
    pair_inputs_by_votes(matcher);
    pair_size_inputs(matcher);
    pair_remaining_inputs(matcher);
    pair_moved_inputs(matcher);
    pair_checks_with_next(matcher);
}

static void try_strategy(struct best_pairing *search, const struct strategy *strategy)
{
    struct arena scratch = {0};
    const struct flow *flows = search->flows;
    struct matcher matcher = {flows, pairing_new(&scratch, flows), .arena = &scratch};
    for (int side = 0; side < SIDES; side++) {
        dataflow_index_users(search->arena, &search->flows[side].edges);
        choose_order(&matcher, side, strategy->depth_first);
    }
    for (uint32_t e = 0; search->fixed && e < flows[EXPECTED].len; e++)
        if (search->fixed[e] != NONE)
            pairing_join(&matcher.pairing, e, search->fixed[e]);
    if (!strategy->start || strategy->start(&matcher)) {
        complete(&matcher, strategy);
        /* Inputs by position go first, so that y - x blames the subtraction. */
        bool differs = false;
        for (uint32_t i = 0; i < flows[EXPECTED].inputs; i++)
            differs |= matcher.pairing.of[EXPECTED][i] != i;
        if (differs && flows[EXPECTED].inputs == flows[ACTUAL].inputs) {
            struct pairing positional = pairing_new(&scratch, flows);
            for (uint32_t e = 0; e < flows[EXPECTED].len; e++) {
                const uint32_t a = e < flows[EXPECTED].inputs ? e : matcher.pairing.of[EXPECTED][e];
                if (a != NONE)
                    pairing_join(&positional, e, a);
            }
            try_pairing(search, &positional);
        }
        prune_unrelated(flows, &matcher.pairing);
        pair_by_source_lines(&matcher);
        try_pairing(search, &matcher.pairing);
    }
    arena_free(&scratch);
}

/* Where the edits are few and far between, aligning labels is all it takes: the dataflow then
 * agrees with it everywhere. */
static bool try_shortcut(struct best_pairing *search)
{
    struct arena scratch = {0};
    const struct flow *flows = search->flows;
    struct matcher matcher = {flows, pairing_new(&scratch, flows), .arena = &scratch};
    bool agrees = false;
    if (flows[EXPECTED].inputs == flows[ACTUAL].inputs) {
        for (uint32_t i = 0; i < flows[EXPECTED].inputs; i++)
            pairing_join(&matcher.pairing, i, i);
        align_all(&matcher);
        agrees = try_pairing(search, &matcher.pairing) && search->best.cost.rewired_count == 0 &&
                 search->best.cost.annotations == 0;
    }
    arena_free(&scratch);
    return agrees;
}

static bool has_foreach(const struct flow *flow)
{
    for (uint32_t i = flow->inputs; i < flow->len; i++)
        if (flow_arity(flow, i) > 0 && is_foreach(flow, i))
            return true;
    return false;
}

/* An item that leaves the middle of a list renumbers the getitems after it. Another pairing may
 * list fewer changes, but only by giving every later item another shape. */
static bool try_lists(struct best_pairing *search)
{
    const struct pairing_cost *best = &search->best.cost;
    const size_t before = best->changes;
    if (!has_foreach(&search->flows[EXPECTED]))
        return false;
    try_strategy(search, &(struct strategy){pair_resized_lists});
    return best->changes < before && best->rewired_count == 0 && best->annotations == 0;
}

static void try_identity(struct best_pairing *search)
{
    struct arena scratch = {0};
    const struct flow *flows = search->flows;
    struct pairing identity = pairing_new(&scratch, flows);
    for (uint32_t i = 0; i < flows[EXPECTED].len; i++)
        if (flows[EXPECTED].role[i] == flows[ACTUAL].role[i])
            pairing_join(&identity, i, i);
    try_pairing(search, &identity);
    arena_free(&scratch);
}

static bool try_reordering(struct best_pairing *search)
{
    struct arena scratch = {0};
    struct pairing pairing = order_pair(&scratch, search->flows);
    const bool reordered = check_pairing(search->flows, &pairing, true, NULL).changes == 0;
    if (reordered)
        search->best.cost.changes = SIZE_MAX / 2;
    try_pairing(search, &pairing);
    arena_free(&scratch);
    return reordered;
}

/* On a large graph, a list that is nearly the shortest is not worth another strategy. */
static bool is_good_enough(const struct best_pairing *search, size_t fewest, size_t tried)
{
    const struct pairing_cost cost = search->best.cost;
    const bool large = search->flows[EXPECTED].len >= LARGE_GRAPH && tried > 0;
    const bool annotations_settled = cost.annotations == 0 || tried >= 2;
    const bool names_settled =
        search->odd_inputs.renamed == 0 || tried > 0 || search->flows[EXPECTED].len >= LARGE_GRAPH;
    return annotations_settled && names_settled &&
           cost.changes <= (large ? fewest + fewest / 2 + 4 : fewest);
}

struct match match_flows(struct arena *arena, struct flow flows[SIDES], bool unordered)
{
    const uint32_t len = flows[EXPECTED].len;
    struct best_pairing search = {
        arena, flows, unordered,
        .best = {pairing_new(arena, flows), .cost = {(size_t)len + flows[ACTUAL].len}}};
    if (len == flows[ACTUAL].len)
        try_identity(&search);
    if (search.best.cost.changes == 0 || len == 0 || flows[ACTUAL].len == 0)
        return search.best;

    const size_t fewest = fewest_changes(flows);
    if (fewest == 0 && try_reordering(&search)) {
        search.best.only_reordered = !unordered;
        return search.best;
    }
    if (len >= LARGE_GRAPH && !is_good_enough(&search, fewest, 0) && try_shortcut(&search))
        return search.best;
    if (len != flows[ACTUAL].len && try_lists(&search))
        return search.best;
    for (size_t i = 0; i < COUNT_OF(by_layers) && flows[EXPECTED].inputs != flows[ACTUAL].inputs;
         i++)
        try_strategy(&search, &by_layers[i]);
    for (size_t i = 0; i < COUNT_OF(strategies) && !is_good_enough(&search, larger(fewest, 1), i);
         i++)
        try_strategy(&search, &strategies[i]);
    return search.best;
}

struct match match_flows_around(struct arena *arena, struct flow flows[SIDES],
                                const uint32_t *fixed)
{
    struct best_pairing search = {arena, flows, .best = {pairing_new(arena, flows)},
                                  .fixed = fixed};
    search.best.cost.changes = SIZE_MAX / 2;
    try_strategy(&search, &(struct strategy){.aligns_by = BY_LABELS});
    if (!is_good_enough(&search, fewest_changes(flows), 1))
        try_strategy(&search, &(struct strategy){0});
    return search.best;
}
