#include "compare/stages/pipeline.h"

#include "base/core/intern.h"

static struct stage *stage_new(struct arena *arena, const struct item *item, enum phase phase)
{
    struct stage *stage = ARENA_NEW(arena, struct stage, 1);
    *stage = (struct stage){item, phase, .is_backward = phase == PHASE_BACKWARD};
    const struct graph *graph = (item->code ? &item->code->wrapper.program : item->program)->root;
    for (size_t i = 0; i < graph->inputs.len; i++) {
        const struct slice name = graph->nodes.at[graph->inputs.at[i].node].name;
        stage->input_names = hash_mix(stage->input_names, hash_bytes(name));
        stage->is_backward |= phase > PHASE_BACKWARD && slice_starts(name, "tangents_");
        stage->is_training |= phase > PHASE_JOINT && slice_starts(name, "primals_");
    }
    stage->is_training |= stage->is_backward;
    return stage;
}

static struct stage *last_up_to(const struct compile *compile, enum phase latest)
{
    for (size_t i = compile->stages.len; i-- > 0;)
        if (compile->stages.at[i]->phase != PHASE_OTHER && compile->stages.at[i]->phase <= latest)
            return compile->stages.at[i];
    return NULL;
}

/* A graph that Inductor has yet to take as far as `stage`. Backward graphs are compiled when they
 * first run, in the reverse of the forward order, so the latest that fits is the one. */
static struct stage *waiting_for(const struct compile *compile, const struct stage *stage,
                                 bool same_inputs)
{
    for (size_t i = compile->stages.len; i-- > 0;) {
        struct stage *other = compile->stages.at[i];
        if (other->successors == 0 && other->phase >= PHASE_FORWARD &&
            other->phase < stage->phase &&
            (same_inputs ? other->input_names == stage->input_names
                         : other->is_backward == stage->is_backward))
            return other;
    }
    return NULL;
}

static struct stage *predecessor(const struct compile *compile, const struct stage *stage)
{
    if (stage->phase == PHASE_OTHER || stage->phase == PHASE_BACKWARD)
        return NULL;
    struct stage *found = waiting_for(compile, stage, true);
    found = found ? found : waiting_for(compile, stage, false);
    if (found || stage->is_backward)
        return found;
    found = last_up_to(compile, PHASE_JOINT);
    if (found && found->phase < stage->phase && found->successors == 0)
        return found;
    return last_up_to(compile, PHASE_DYNAMO);
}

/* Links a backward graph to the forward graph that was partitioned with it. */
static void link_backward(const struct compile *compile, struct stage *backward)
{
    struct stage *forward = last_up_to(compile, PHASE_FORWARD);
    if (!forward || forward->phase != PHASE_FORWARD || forward->backward)
        return;
    forward->backward = backward;
    forward->is_training = true;
}

static void attach(struct arena *arena, struct compile *compile, struct stage *stage)
{
    struct stage *from = predecessor(compile, stage);
    /* The runnable script has no annotations, so it gives way to the print that follows it. */
    if (from && from->phase == PHASE_INDUCTOR_INPUT && stage->phase == PHASE_BEFORE_POST_GRAD) {
        from->item = stage->item;
        from->phase = stage->phase;
        return;
    }
    if (stage->phase == PHASE_BACKWARD)
        link_backward(compile, stage);
    if (from) {
        stage->from = from;
        stage->is_backward = from->is_backward;
        stage->is_training |= from->is_training;
        from->successors++;
    }
    VEC_PUSH(arena, compile->stages, stage);
}

void lineage_add(struct arena *arena, struct compile *compile, const struct item *graph,
                 enum phase phase)
{
    attach(arena, compile, stage_new(arena, graph, phase));
}

/* DDP's optimiser compiles Dynamo's graph in parts, and no part is an edit of the whole. */
static void number_parts(const struct compile *compile)
{
    uint32_t parts = 0;
    for (size_t i = 0; i < compile->stages.len; i++) {
        struct stage *stage = compile->stages.at[i];
        if (stage->from && stage->from->successors > 1) {
            stage->part = ++parts;
            stage->from = NULL;
        } else if (stage->from) {
            stage->part = stage->from->part;
        }
        if (stage->backward)
            stage->backward->part = stage->part;
    }
}

struct process {
    struct arena *arena;
    uint32_t rank;
    staged_compiles compiles;
    struct intern ids;
    staged_compiles latest; /* by id */
};

/* Ids start again after torch._dynamo.reset(), and a paste may have none. */
static bool starts_new_compile(const struct compile *compile, const struct stage *stage)
{
    const struct stage *last = last_up_to(compile, PHASE_AFTER_POST_GRAD);
    return stage->phase != PHASE_OTHER && stage->phase <= PHASE_DYNAMO && last &&
           last->phase >= stage->phase;
}

static struct compile *compile_for(struct process *process, const struct stage *stage)
{
    const struct origin *origin = &stage->item->origin;
    /* Before 2.5, a backward graph is compiled under no id. */
    if (origin->compile_id.len == 0 && stage->is_backward)
        for (size_t i = process->compiles.len; i-- > 0;)
            if (waiting_for(process->compiles.at[i], stage, true))
                return process->compiles.at[i];
    const uint32_t id = intern_copy(&process->ids, origin->compile_id);
    if (id == process->latest.len)
        VEC_PUSH(process->arena, process->latest, NULL);
    if (!process->latest.at[id] || starts_new_compile(process->latest.at[id], stage)) {
        struct compile *compile = ARENA_NEW(process->arena, struct compile, 1);
        compile->origin = *origin;
        compile->origin.rank = process->rank;
        compile->again = process->latest.at[id] && origin->compile_id.len > 0;
        process->latest.at[id] = compile;
        VEC_PUSH(process->arena, process->compiles, compile);
    }
    return process->latest.at[id];
}

/* 2.1 and 2.3 print Dynamo's graph as code, and then again as a table. */
static bool repeats(const struct item *graph, const struct item *before)
{
    return slice_is(graph->origin.artifact, "graph") &&
           slice_is(before->origin.artifact, "graph_code") &&
           slice_equal(graph->origin.compile_id, before->origin.compile_id);
}

void lineage_add_process(struct arena *arena, staged_compiles *compiles, uint32_t rank,
                         struct item_list graphs)
{
    struct process process = {arena, rank, .ids = {.arena = arena}};
    for (size_t i = 0; i < graphs.len; i++) {
        if (i > 0 && repeats(graphs.at[i], graphs.at[i - 1]))
            continue;
        struct stage *stage = stage_new(arena, graphs.at[i],
                                        graphs.at[i]->code ? PHASE_CODE : phase_of(graphs.at[i]));
        attach(arena, compile_for(&process, stage), stage);
    }
    for (size_t i = 0; i < process.compiles.len; i++) {
        number_parts(process.compiles.at[i]);
        VEC_PUSH(arena, *compiles, process.compiles.at[i]);
    }
}

void stage_name(const struct stage *stage, struct buf *out)
{
    if (stage->part > 0)
        buf_printf(out, "part %u: ", stage->part);
    const struct slice title = stage->phase == PHASE_OTHER ? graph_title(stage->item) : SLICE("");
    buf_add(out, title.len > 0 ? title : slice_of(phases[stage->phase].name));
    if (stage->is_training && stage->phase > PHASE_BACKWARD)
        buf_text(out, stage->is_backward ? ", backward" : ", forward");
}

struct slice stage_place(struct arena *arena, const struct stage *stage)
{
    const struct lines lines = stage->item->lines;
    return arena_printf(arena, "%s:%u", lines.file, lines.at[0].number);
}
