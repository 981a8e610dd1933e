#include "runs/diagnose/problems.h"

#include "runs/diagnose/internal.h"

struct lister {
    struct arena *arena;
    const struct findings *findings;
    const struct run *run;
    problem_vec problems;
    bool *explained;        /* by compile: its failure is listed as something else */
    struct index_map calls; /* the problem of each user's line that leads to a break in a library */
};

/* Either may be negative, for a time that was not recorded. */
static void add_seconds(struct problem *problem, double seconds)
{
    if (seconds >= 0)
        problem->seconds = (problem->seconds < 0 ? 0 : problem->seconds) + seconds;
}

double recorded_seconds(const struct frame_compile *compile)
{
    return compile->timing.seconds < 0 ? -1 : compile_seconds(compile);
}

static void explain_failure(struct lister *lister, struct problem *problem,
                            const struct frame_compile *compile)
{
    lister->explained[compile - lister->run->compiles.all.at] = true;
    if (compile->result > problem->result)
        problem->result = compile->result;
}

static void list_recompiles(struct lister *lister, finding_group group)
{
    const struct history *history = lister->findings->history;
    const struct finding *first = group.at[0];
    const struct recompile *last = &history->recompiles.at[first->frame->last_recompile];
    struct problem problem = {PROBLEM_RECOMPILES,
                              group.len,
                              -1,
                              .finding = first,
                              .recompiles = group,
                              .function = first->function,
                              .place = place_at(first->recompile->file, first->recompile->line),
                              .shape = first->shape,
                              .at = first->at,
                              .remedy = first->remedy,
                              .risk = first->risk,
                              .is_needed = first->cause->is_needed && !last->hit_limit};
    VEC_EACH (const struct finding *, member, group) {
        const struct frame_compile *compile = (*member)->compile;
        if ((*member)->recompile->limit)
            problem.result = RESULT_LIMIT;
        if (compile)
            add_seconds(&problem, recorded_seconds(compile));
        if (compile && compile->result == RESULT_LIMIT)
            explain_failure(lister, &problem, compile);
    }
    VEC_PUSH(lister->arena, lister->problems, problem);
}

/* The code after a break is compiled as a function that starts at the break's line. A recompile or
 * a failure is a problem of its own, and has its time there. */
static void charge_resumes(struct lister *lister, const uint32_t *problem_of_break)
{
    const struct run *run = lister->run;
    VEC_EACH (const uint32_t, index, run->selected_compiles) {
        const struct frame_compile *compile = &run->compiles.all.at[*index];
        const struct graph_break *entry =
            break_before(&run->compiles, lister->arena, &compile->function);
        const uint32_t own = entry ? problem_of_break[entry - run->compiles.breaks.at] : NONE;
        if (own != NONE && !compile_failed(compile) && !is_recompile_id(compile->origin.compile_id))
            add_seconds(&lister->problems.at[own], recorded_seconds(compile));
    }
}

/* The breaks of a library below one line of the user's are one problem, unless one raised.
 * Returns the index of the problem. */
static uint32_t add_break(struct lister *lister, const struct problem *problem)
{
    uint32_t index = (uint32_t)lister->problems.len;
    if (problem->owner == OWNER_LIBRARY && problem->result != RESULT_RAISED &&
        owner_of_file(problem->at.file) == OWNER_USER)
        index = *map_slot(&lister->calls, line_key(lister->arena, problem->at), index);
    if (index == lister->problems.len) {
        VEC_PUSH(lister->arena, lister->problems, *problem);
    } else {
        struct problem *first = &lister->problems.at[index];
        first->times += problem->times;
        first->result = problem->result > first->result ? problem->result : first->result;
        add_seconds(first, problem->seconds);
    }
    VEC_PUSH(lister->arena, lister->problems.at[index].breaks, problem->graph_break);
    return index;
}

static void list_breaks(struct lister *lister)
{
    const struct run *run = lister->run;
    uint32_t *problem_of_break = arena_nones(lister->arena, run->compiles.breaks.len);
    VEC_EACH (const struct selected_break, selected, run->selected_breaks) {
        const struct graph_break *entry = &run->compiles.breaks.at[selected->index];
        struct problem problem = {PROBLEM_BREAK,
                                  selected->times,
                                  -1,
                                  entry->skips_frame ? RESULT_SKIPPED : RESULT_COMPILED,
                                  .graph_break = entry,
                                  .trouble = &entry->trouble,
                                  .function = &entry->function,
                                  .place = place_at(entry->file, entry->line)};
        VEC_EACH (const uint32_t, index, entry->compiles) {
            const struct frame_compile *compile = compile_at(&run->compiles, *index);
            if (!compile || !compile_failed(compile) ||
                !selection_holds(&run->selection, &compile->origin) ||
                compile->trouble.at.line != entry->trouble.at.line ||
                !(entry->is_fatal || compile->result == RESULT_SKIPPED))
                continue;
            if (!lister->explained[*index] && !is_recompile_id(compile->origin.compile_id))
                add_seconds(&problem, recorded_seconds(compile));
            explain_failure(lister, &problem, compile);
        }
        breaks_advise(lister->arena, lister->findings->history, &problem);
        problem_of_break[selected->index] = add_break(lister, &problem);
    }
    charge_resumes(lister, problem_of_break);
}

/* The line that fixed a size against an export's constraints, or NULL. */
static const struct shape_note *violation_of(const struct frame_compile *compile)
{
    for (size_t i = 0;
         i < compile->shapes.len && slice_starts(compile->trouble.reason, "Constraints"); i++)
        if (compile->shapes.at[i]->kind == SHAPE_SPECIALISED)
            return compile->shapes.at[i];
    return NULL;
}

static void list_failures(struct lister *lister)
{
    const struct run *run = lister->run;
    const size_t first = lister->problems.len;
    struct intern keys = {.arena = lister->arena};
    struct buf key = {.arena = lister->arena};
    VEC_EACH (const uint32_t, selected, run->selected_compiles) {
        const struct frame_compile *compile = &run->compiles.all.at[*selected];
        if (!compile_failed(compile) || lister->explained[*selected] ||
            (compile->has_warning && compile->result == RESULT_LIMIT))
            continue;
        key.len = 0;
        buf_printf(&key, "%.*s\n%.*s\n%u\n%u\n", SLICE_ARGS(compile->function.name),
                   SLICE_ARGS(compile->function.file), compile->function.line,
                   trouble_place(&compile->trouble)->line);
        buf_add(&key, compile_error(lister->arena, compile));
        const size_t index = first + intern_copy(&keys, buf_slice(&key));
        if (index == lister->problems.len) {
            VEC_PUSH(lister->arena, lister->problems,
                     (struct problem){PROBLEM_FAILURE, 0, -1, compile->result, compile,
                                      .trouble = &compile->trouble, .function = &compile->function,
                                      .place = place_at(compile->file, compile->line),
                                      .shape = violation_of(compile),
                                      .at = *trouble_place(&compile->trouble)});
            failures_advise(lister->arena, &VEC_LAST(lister->problems));
        }
        lister->problems.at[index].times++;
        add_seconds(&lister->problems.at[index], recorded_seconds(compile));
    }
}

/* Code that is not compiled at all, or runs without its CUDA graph, costs on every call, which no
 * time in a trace measures. */
static int severity(const struct problem *problem)
{
    return problem->result == RESULT_RAISED
               ? 2
               : problem->result != RESULT_COMPILED || problem->cuda_graph;
}

static int compare_problems(const void *left, const void *right)
{
    const struct problem *a = left, *b = right;
    if (severity(a) != severity(b))
        return severity(b) - severity(a);
    if (ORDER(a->seconds, b->seconds) != 0)
        return ORDER(b->seconds, a->seconds);
    if (a->times != b->times)
        return ORDER(b->times, a->times);
    return a->kind != b->kind ? ORDER(a->kind, b->kind) : ORDER(a->order, b->order);
}

problem_vec problems_of(struct arena *arena, const struct findings *findings)
{
    const struct run *run = findings->run;
    struct lister lister = {arena,
                            findings,
                            run,
                            cuda_graph_problems(arena, run),
                            .explained = ARENA_NEW(arena, bool, run->compiles.all.len),
                            .calls.keys.arena = arena};
    VEC_EACH (const finding_group, group, findings->groups)
        list_recompiles(&lister, *group);
    list_breaks(&lister);
    list_failures(&lister);
    for (uint32_t i = 0; i < lister.problems.len; i++)
        lister.problems.at[i].order = i;
    VEC_SORT(lister.problems, compare_problems);
    return lister.problems;
}
