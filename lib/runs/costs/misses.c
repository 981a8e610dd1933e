#include "runs/costs/misses.h"

/* The likest first. Each is tried on the same rank, and then on any. */
static const unsigned likenesses[] = {
    TRAIT_KEY,
    TRAIT_FUNCTION | TRAIT_GRAPH | TRAIT_SIZES,
    TRAIT_FUNCTION | TRAIT_GRAPH | TRAIT_TURN,
    TRAIT_GRAPH | TRAIT_SIZES,
    TRAIT_FUNCTION | TRAIT_GRAPH,
    TRAIT_FUNCTION | TRAIT_LINE | TRAIT_SIZES,
    TRAIT_FUNCTION | TRAIT_SIZES,
    TRAIT_FUNCTION | TRAIT_LINE | TRAIT_TURN,
    TRAIT_FUNCTION | TRAIT_LINE,
    TRAIT_FUNCTION | TRAIT_TURN,
    TRAIT_FUNCTION,
    TRAIT_GRAPH,
};

#define CUSTOM_PASS                                                                                \
    "Make the pass a torch._inductor.custom_graph_pass.CustomGraphPass with a uuid()."

/* The first whose sign the reason holds. Some reasons say "bypassing". */
static const struct {
    const char *sign, *remedy;
} bypass_remedies[] = {
    {" pass", CUSTOM_PASS},
    {"_pass", CUSTOM_PASS},
    {"uuid", "Give that object a uuid() method that returns a hash of what it does."},
    {"cache_hash", "Set a cache_hash attribute on that function."},
    {"not enabled", "Turn it on: unset TORCHINDUCTOR_FX_GRAPH_CACHE=0 and force_disable_caches."},
    {"Unsupported call_function", "If the function always traces to the same graph, name it in "
                                  "torch._inductor.config.unsafe_marked_cacheable_functions."},
    {"freezing", "A frozen graph holds its weights. Compile without freezing to cache it."},
    {"frozen", "A frozen graph holds its weights. Compile without freezing to cache it."},
    {"pickl", "Keep that object out of the graph's inputs, its constants and the settings."},
    {"", "Keep what the reason names out of the compiled function, or accept its compile time."},
};

static const struct {
    const char *name, *why, *remedy;
} kinds[] = {
    [MISS_BYPASS] = {"bypass", "", ""},
    [MISS_CHANGED_KEY] = {"changed_key", "", ""},
    [MISS_SAME_KEY] = {"same_key", "the key is the same, so the cache was empty or not shared",
                       "Keep TORCHINDUCTOR_CACHE_DIR between runs, and share it between machines."},
    [MISS_GUARDS] = {"guards", "the cache has the graph, but only for other dynamic sizes", ""},
    [MISS_NOT_STORED] = {"not_stored", "the earlier compile bypassed the cache, and stored nothing",
                         ""},
    [MISS_OPAQUE] = {"unknown", "the key differs, and the trace does not show in which part", ""},
    [MISS_FIRST] = {"first", "no earlier lookup of this graph is recorded", ""},
};
_Static_assert(COUNT_OF(kinds) == MISS_KINDS, "a row for each kind");

struct explainer {
    struct arena *arena, scratch;
    struct intern hashes; /* of the traits of earlier lookups */
    VEC(const struct run_lookup *) earlier;
    struct key_comparer keys;
    struct intern reasons;
    cache_miss_vec misses;
};

static bool same_process(const struct run_lookup *a, const struct run_lookup *b)
{
    return a->compile->file == b->compile->file &&
           a->compile->origin.process == b->compile->origin.process;
}

static struct traits *traits_of(struct arena *arena, const struct run_costs *costs)
{
    struct traits *all = ARENA_NEW(arena, struct traits, costs->lookups.len), *traits = all;
    struct index_map turns = {.keys.arena = arena};
    VEC_EACH (const struct run_lookup, each, costs->lookups) {
        const struct cache_lookup *lookup = each->lookup;
        *traits = traits_of_compile(each->compile);
        traits->kind = 1 + lookup->cache + (uint64_t)CACHES * lookup->is_backward;
        traits->graph = lookup->graph_hash;
        traits->sizes = lookup->inputs_hash;
        traits->key = lookup->key.len > 0 ? hash_bytes(lookup->key) : 0;
        const uint64_t key[] = {traits->kind, traits->function, each->compile->origin.process,
                                (uintptr_t)each->compile->file};
        traits++->turn = ++*map_slot(&turns, BYTES_OF(key), 0);
    }
    return all;
}

static uint64_t hash_for_try(const struct traits *traits, size_t try)
{
    return traits_hash(traits, TRAIT_KIND | likenesses[try / 2] | (try % 2 ? 0 : TRAIT_RANK));
}

static void remember_as(struct explainer *explainer, const struct run_lookup *lookup,
                        const struct traits *traits)
{
    for (size_t try = 0; try < 2 * COUNT_OF(likenesses); try++) {
        const uint64_t hash = hash_for_try(traits, try);
        if (hash && intern_copy(&explainer->hashes, BYTES_OF(hash)) == explainer->earlier.len)
            VEC_PUSH(&explainer->scratch, explainer->earlier, lookup);
    }
}

/* A bypass does not say which of a compile's graphs it was for. */
static void remember(struct explainer *explainer, const struct run_lookup *lookup,
                     const struct traits *traits)
{
    struct traits backward = *traits;
    backward.kind += CACHES;
    remember_as(explainer, lookup, traits);
    if (lookup->lookup->result == CACHE_BYPASS)
        remember_as(explainer, lookup, &backward);
}

static const struct run_lookup *likest(const struct explainer *explainer,
                                       const struct traits *traits)
{
    for (size_t try = 0; try < 2 * COUNT_OF(likenesses); try++) {
        const uint64_t hash = hash_for_try(traits, try);
        const uint32_t id = intern_find(&explainer->hashes, BYTES_OF(hash));
        if (id != NONE)
            return explainer->earlier.at[id];
    }
    return NULL;
}

static bool is_plain_in_shell(char c)
{
    return is_word_or_dot(c) || c == '/' || c == '-' || c == '+' || c == '@';
}

void add_shell_word(struct buf *out, const char *file)
{
    struct slice rest = slice_of(file);
    slice_take(&rest, is_plain_in_shell);
    const char *quote = rest.len > 0 ? "'" : "";
    buf_printf(out, " %s%s", quote, *file == '-' ? "./" : "");
    for (const char *c = file; *c; c++)
        buf_add(out, *c == '\'' ? SLICE("'\\''") : (struct slice){c, 1});
    buf_text(out, quote);
}

static void add_address(struct buf *out, const char *file, const struct cost *graph)
{
    add_shell_word(out, file);
    buf_printf(out, ":%u", graph->line + 1);
}

/* The key holds the ATen graph. A trace may have only Dynamo's. */
static struct slice graph_command(struct arena *arena, const struct run_lookup *older,
                                  const struct run_lookup *newer)
{
    const bool has_aten = older->graph && newer->graph;
    const struct cost *before = has_aten ? older->graph : older->costs->graphs[STAGE_DYNAMO],
                      *after = has_aten ? newer->graph : newer->costs->graphs[STAGE_DYNAMO];
    struct buf command = {.arena = arena};
    if (before && after && strcmp(older->compile->file, "-") != 0 &&
        strcmp(newer->compile->file, "-") != 0) {
        buf_text(&command, "graphdiff");
        add_address(&command, older->compile->file, before);
        add_address(&command, newer->compile->file, after);
    }
    return buf_slice(&command);
}

static void describe_changes(struct arena *arena, struct cache_miss *miss,
                             const struct run_lookup *older, const struct run_lookup *newer)
{
    struct buf why = {.arena = arena};
    VEC_EACH (const struct value_change, change, miss->changes)
        if (change->subject == CHANGED_GRAPH)
            miss->command = graph_command(arena, older, newer);
    value_changes_describe(&why, miss->changes, SIZE_MAX);
    miss->why = buf_slice(&why);
}

static void describe_bypass(struct arena *arena, struct cache_miss *miss, struct slice reason)
{
    size_t i = 0;
    while (*bypass_remedies[i].sign && !slice_contains(reason, bypass_remedies[i].sign))
        i++;
    reason = slice_trim(slice_upto(reason, slice_find_byte(reason, '\n')));
    miss->why =
        arena_printf(arena, "bypassed: %.*s",
                     SLICE_ARGS((reason.len ? reason : SLICE("the trace does not say why"))));
    miss->remedy = slice_of(bypass_remedies[i].remedy);
}

static enum miss_kind kind_of(const struct cache_lookup *older, const struct cache_lookup *newer)
{
    if (newer->result == CACHE_BYPASS)
        return MISS_BYPASS;
    if (newer->failed_guards)
        return MISS_GUARDS;
    if (!older)
        return MISS_FIRST;
    if (older->result == CACHE_BYPASS)
        return MISS_NOT_STORED;
    if (newer->key.len > 0 && slice_equal(older->key, newer->key))
        return MISS_SAME_KEY;
    return older->own_parts.len > 0 && newer->own_parts.len > 0 ? MISS_CHANGED_KEY : MISS_OPAQUE;
}

static struct cache_miss explain(struct explainer *explainer, const struct run_lookup *older,
                                 const struct run_lookup *newer)
{
    struct arena *arena = explainer->arena;
    struct cache_miss miss = {kind_of(older ? older->lookup : NULL, newer->lookup),
                              .earlier = older ? older->compile : NULL};
    if (older && miss.kind == MISS_CHANGED_KEY)
        miss.changes = key_changes(&explainer->keys, older, newer);
    if (miss.kind == MISS_CHANGED_KEY && miss.changes.len == 0)
        miss.kind = MISS_OPAQUE;
    miss.name = kinds[miss.kind].name;
    miss.why = slice_of(kinds[miss.kind].why);
    miss.remedy = slice_of(kinds[miss.kind].remedy);
    if (miss.kind == MISS_BYPASS)
        describe_bypass(arena, &miss, newer->lookup->reason);
    else if (older && miss.kind == MISS_CHANGED_KEY)
        describe_changes(arena, &miss, older, newer);
    if (newer->lookup->cache == CACHE_AOT_AUTOGRAD && !newer->costs->misses_fx_graph &&
        miss.changes.len == 0)
        miss.why = arena_printf(arena, "only AOTAutograd's cache: %.*s", SLICE_ARGS(miss.why));
    return miss;
}

static void add_miss(struct explainer *explainer, const struct run_lookup *each,
                     const struct traits *traits)
{
    const struct cache_lookup *lookup = each->lookup;
    /* AOTAutograd's key covers the FX graph's, and only the latter always has its parts. */
    if (lookup->result == CACHE_HIT ||
        (lookup->cache == CACHE_AOT_AUTOGRAD && lookup->result == CACHE_MISS &&
         each->costs->misses_fx_graph))
        return;
    const struct cache_miss miss = explain(explainer, likest(explainer, traits), each);
    /* The forward and the backward graph of a compile, and its ranks, share one command. */
    const uint64_t function = miss.command.len > 0 ? traits->function : 0;
    const uint32_t id = intern_borrow(
        &explainer->reasons, arena_printf(&explainer->scratch, "%llx %.*s",
                                          (unsigned long long)function, SLICE_ARGS(miss.why)));
    if (id == explainer->misses.len)
        VEC_PUSH(explainer->arena, explainer->misses, miss);
    struct cache_miss *group = &explainer->misses.at[id];
    if (group->compiles.len == 0 || VEC_LAST(group->compiles) != each->compile)
        VEC_PUSH(explainer->arena, group->compiles, each->compile);
}

static int compare_misses(const void *left, const void *right)
{
    const struct cache_miss *a = left, *b = right;
    if ((a->kind == MISS_FIRST) != (b->kind == MISS_FIRST))
        return a->kind == MISS_FIRST ? 1 : -1;
    if (a->compiles.len != b->compiles.len)
        return ORDER(b->compiles.len, a->compiles.len);
    const int order = ORDER(a->compiles.at[0], b->compiles.at[0]);
    return order ? order : slice_compare(a->why, b->why);
}

cache_miss_vec cache_misses(struct arena *arena, const struct run_costs *older,
                            const struct run_costs *costs)
{
    struct explainer explainer = {arena, .keys.arena = arena};
    explainer.hashes.arena = explainer.reasons.arena = &explainer.scratch;
    const struct traits *old_traits = older ? traits_of(&explainer.scratch, older) : NULL;
    const struct traits *traits = traits_of(&explainer.scratch, costs);
    for (size_t i = 0; older && i < older->lookups.len; i++)
        remember(&explainer, &older->lookups.at[i], &old_traits[i]);
    /* Within one process, a second key for a function is a recompile, which has its own cause. */
    for (size_t i = 0, known = 0; i < costs->lookups.len; i++) {
        const struct run_lookup *lookups = costs->lookups.at;
        for (; !older && !same_process(&lookups[known], &lookups[i]); known++)
            remember(&explainer, &lookups[known], &traits[known]);
        add_miss(&explainer, &lookups[i], &traits[i]);
    }
    VEC_SORT(explainer.misses, compare_misses);
    arena_free(&explainer.scratch);
    return explainer.misses;
}
