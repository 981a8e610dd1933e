/* PyTorch warns of some CUDA graph problems only on stderr, and of others not at all. A trace shows
 * them all the same: it has an event for each size that is set up and for each recording, and a
 * listing names its parts. This words the warnings that are missing. */
#include "read/item/listen.h"

#include "read/item/stack.h"

/* What a trace shows of the CUDA graphs of one compile. */
struct recordings {
    const struct cost *listing; /* the first that runs on a GPU */
    struct slice settings;      /* of a cache key that asks for CUDA graphs */
    uint32_t graphs;            /* in all its listings */
    uint32_t most_parts;        /* in one */
    uint32_t steps[RECORDING_STEPS];
    bool has_ended, is_skipped;
};

static void add_cost(struct recordings *compile, const struct cost *cost)
{
    compile->has_ended |= cost->kind == COST_END;
    compile->is_skipped |= cost->kind == COST_CUDA_GRAPH;
    if (cost->kind == COST_RECORDING)
        compile->steps[cost->recording]++;
    if (cost->kind == COST_LOOKUP && cost->lookup.wants_cuda_graph)
        compile->settings = cost->lookup.shared_parts;
    if (cost->kind != COST_CODE || !cost->code.uses_gpu)
        return;
    compile->listing = compile->listing ? compile->listing : cost;
    compile->graphs += (uint32_t)larger(cost->code.partitions, 1);
    compile->most_parts = (uint32_t)larger(compile->most_parts, cost->code.partitions);
}

/* The limit that the job gave PyTorch. It is 0 if the job turned it off with None. */
static uint32_t limit_of(const struct recordings *compile, const char *name, uint32_t usual)
{
    struct slice before, value;
    return slice_cut(compile->settings, name, &before, &value) ? leading_number(value) : usual;
}

/* One that is never set up. Without CUDA graph trees none is, and each is recorded all the same. */
static bool is_skipped_silently(const struct recordings *compile)
{
    return compile->has_ended && compile->listing->code.has_runner &&
           slice_contains(compile->settings, "[triton.cudagraph_trees]: True");
}

static void warn(struct listener *listener, const struct recordings *compile, struct slice reason)
{
    cost_add(listener, (struct cost){COST_CUDA_GRAPH, compile->listing->line,
                                     compile->listing->origin, .cuda_graph = {reason}});
}

/* The reasons use PyTorch's own words where it has some, so they get the causes of its warnings. */
static void judge(struct listener *listener, const struct recordings *compile)
{
    struct arena *arena = &listener->doc->arena;
    const uint32_t set_ups = compile->steps[RECORDING_SET_UP];
    if (set_ups == 0) {
        if (!compile->is_skipped && is_skipped_silently(compile))
            warn(
                listener, compile,
                SLICE(
                    "no part is recorded; under TORCHINDUCTOR_GRAPH_PARTITION=0 PyTorch says why"));
        return;
    }
    if (compile->most_parts > 1)
        warn(listener, compile,
             arena_printf(arena, "cudagraph partition into %u partitions", compile->most_parts));
    const uint32_t sizes = set_ups / compile->graphs;
    const uint32_t most_sizes = limit_of(compile, "cudagraph_dynamic_shape_warn_limit]: ", 8);
    if (most_sizes > 0 && sizes > most_sizes)
        warn(listener, compile, arena_printf(arena, "We have observed %u distinct sizes", sizes));
    const uint32_t recordings = compile->steps[RECORDING_MADE];
    const uint32_t most = limit_of(compile, "cudagraph_unexpected_rerecord_limit]: ", 128);
    if (most > 0 && recordings / set_ups > most)
        warn(listener, compile,
             arena_printf(arena, "%u recordings, past the re-recording limit of %u", recordings,
                          most));
}

void recordings_judge(struct listener *listener)
{
    struct intern ids = {.arena = listener->scratch};
    VEC(struct recordings) compiles = {0};
    index_vec latest = {0}; /* by id */
    for (size_t i = 0; listener->may_record && i < listener->doc->costs.len; i++) {
        const struct cost *cost = listener->doc->costs.at[i];
        const struct origin *origin = &cost->origin;
        if (origin->compile_id.len == 0 || cost->kind == COST_PASS)
            continue;
        const uint32_t key[] = {origin->rank, origin->process,
                                intern_find(&listener->texts, origin->compile_id)};
        const uint32_t id = intern_copy(&ids, BYTES_OF(key));
        if (id == latest.len)
            VEC_PUSH(listener->scratch, latest, NONE);
        /* After torch._dynamo.reset(), another compile has the same id. */
        if (latest.at[id] == NONE ||
            (cost->kind == COST_GRAPH && cost->graph.stage == STAGE_DYNAMO)) {
            latest.at[id] = (uint32_t)compiles.len;
            VEC_PUSH(listener->scratch, compiles, (struct recordings){0});
        }
        add_cost(&compiles.at[latest.at[id]], cost);
    }
    VEC_EACH (const struct recordings, compile, compiles)
        if (compile->listing)
            judge(listener, compile);
}
