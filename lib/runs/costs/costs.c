#include "runs/costs/costs.h"

struct collector {
    struct arena *arena;
    struct run_costs costs;
    struct intern pass_names, row_keys;
    pass_vec rows; /* the latest of each process: a table holds all the time before it */
};

static void add_pass(struct collector *collector, struct pass_time pass)
{
    pass_vec *passes = &collector->costs.passes;
    const uint32_t id = intern_borrow(&collector->pass_names, pass.name);
    if (id == passes->len)
        VEC_PUSH(collector->arena, *passes, (struct pass_time){pass.name});
    passes->at[id].seconds += pass.seconds;
}

static void add_row(struct collector *collector, const struct doc *doc, const struct cost *cost)
{
    const uint32_t id =
        intern_borrow(&collector->row_keys,
                      arena_printf(collector->arena, "%s %u %u %.*s", doc->name, cost->origin.rank,
                                   cost->origin.process, SLICE_ARGS(cost->pass.name)));
    if (id == collector->rows.len)
        VEC_PUSH(collector->arena, collector->rows, cost->pass);
    collector->rows.at[id] = cost->pass;
}

/* A trace of the same processes has a log's code too. */
static void add_code(struct run_costs *costs, const struct doc *doc, const struct code_tally *tally)
{
    struct generated_code *code = &costs->code;
    if (!doc->is_trace && costs->run->is_traced[doc - costs->run->files.docs] &&
        costs->run->has_trace)
        return;
    code->listings++;
    code->kernels += tally->kernels;
    code->fallbacks += tally->fallbacks;
    code->file = !code->file || code->file == doc->name ? doc->name : "";
}

static void add_to_compile(struct collector *collector, const struct doc *doc,
                           const struct cost *cost)
{
    struct run_costs *costs = &collector->costs;
    const struct compiles *compiles = &costs->run->compiles;
    const struct frame_compile *compile =
        compiles_find(compiles, doc->name, cost->line, &cost->origin);
    if (!compile)
        return;
    struct compile_costs *own = &costs->compiles[compile - compiles->all.at];
    if (cost->kind == COST_GRAPH)
        own->graphs[cost->graph.stage] = cost;
    if (cost->kind != COST_LOOKUP)
        return;
    const struct cache_lookup *lookup = &cost->lookup;
    own->misses_fx_graph |= lookup->cache == CACHE_FX_GRAPH && lookup->result != CACHE_HIT;
    own->seconds_saved[lookup->cache] += lookup->seconds_saved;
    VEC_PUSH(
        collector->arena, costs->lookups,
        (struct run_lookup){lookup, compile, own, doc->release,
                            own->graphs[lookup->is_backward ? STAGE_BACKWARD : STAGE_FORWARD]});
}

static void add_doc(struct collector *collector, const struct doc *doc)
{
    struct run_costs *costs = &collector->costs;
    if (costs->release.len == 0)
        costs->release = doc->release;
    for (size_t i = 0; i < doc->costs.len; i++) {
        const struct cost *cost = doc->costs.at[i];
        if (!selection_holds(&costs->run->selection, &cost->origin))
            continue;
        if (cost->kind == COST_PASS)
            add_pass(collector, cost->pass);
        else if (cost->kind == COST_TABLE_ROW)
            add_row(collector, doc, cost);
        else if (cost->kind == COST_CODE)
            add_code(costs, doc, &cost->code);
        else
            add_to_compile(collector, doc, cost);
    }
}

static void take_table(struct collector *collector)
{
    struct run_costs *costs = &collector->costs;
    VEC_EACH (const struct pass_time, row, collector->rows) {
        costs->passes_overlap = true;
        if (slice_among(row->name,
                        "_compile.compile_inner _compile.<locals>.compile_inner _compile"))
            costs->table_seconds =
                (costs->table_seconds > 0 ? costs->table_seconds : 0) + row->seconds;
        else
            add_pass(collector, *row);
    }
}

int compare_passes(const void *left, const void *right)
{
    const struct pass_time *a = left, *b = right;
    const int order = ORDER(b->seconds, a->seconds);
    return order ? order : slice_compare(a->name, b->name);
}

struct run_costs run_costs_of(struct arena *arena, const struct run *run)
{
    struct collector collector = {
        arena,
        {run, ARENA_NEW(arena, struct compile_costs, run->compiles.all.len), .table_seconds = -1},
        .pass_names.arena = arena,
        .row_keys.arena = arena};
    struct run_costs *costs = &collector.costs;
    for (size_t i = 0; i < run->files.count; i++)
        add_doc(&collector, &run->files.docs[i]);
    if (costs->passes.len == 0)
        take_table(&collector);
    VEC_SORT(costs->passes, compare_passes);
    /* What AOTAutograd's cache saves includes the FX graphs that it loads. */
    for (size_t i = 0; i < run->compiles.all.len; i++) {
        const double *saved = costs->compiles[i].seconds_saved;
        costs->seconds_saved +=
            saved[saved[CACHE_AOT_AUTOGRAD] > 0 ? CACHE_AOT_AUTOGRAD : CACHE_FX_GRAPH];
    }
    return *costs;
}

struct traits traits_of_compile(const struct frame_compile *compile)
{
    const struct function *function = &compile->function;
    const uint64_t name =
        hash_mix(hash_bytes(function_resumed(function->name)), function_is_resume(function->name));
    return (struct traits){
        .kind = 1,
        .rank = compile->origin.rank == NONE ? 1 : compile->origin.rank + 1,
        .function = function->name.len ? hash_mix(name, hash_bytes(path_name(function->file))) : 0,
        .line = function->line};
}

uint64_t traits_hash(const struct traits *traits, unsigned chosen)
{
    const uint64_t values[] = {traits->kind,  traits->rank,  traits->function, traits->line,
                               traits->graph, traits->sizes, traits->turn,     traits->key};
    uint64_t hash = chosen;
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        if (!(chosen >> i & 1))
            continue;
        if (values[i] == 0)
            return 0;
        hash = hash_mix(hash, values[i]);
    }
    return hash;
}
