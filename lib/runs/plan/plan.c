#include "runs/plan/internal.h"

/* Traces name their release from 2.9 on. Before that, a setting that came with 2.8 tells, and so
 * does the L['x'] that reasons had up to 2.6. */
static uint32_t release_of(const struct run *run)
{
    VEC_EACH (const struct frame_compile, compile, run->compiles.all) {
        struct slice release = compile->release;
        uint32_t minor = 0;
        if (slice_eat(&release, "2.") && slice_to_u32(slice_take(&release, is_digit), &minor))
            return minor;
        if (compile->release.len > 0)
            return NONE;
        if (compile->is_old)
            return 5;
        if (compile->settings[CONFIG_DYNAMO].len > 0)
            return compile_setting(compile, "dont_skip_tracing").len > 0 ? 8 : 7;
    }
    VEC_EACH (const struct miss, miss, run->history.misses)
        if (slice_starts(miss->failure->reason, "tensor 'L[") ||
            slice_starts(miss->failure->reason, "L['"))
            return 6;
    return 8;
}

static int rank_of(const struct plan_step *step)
{
    /* What stops the program comes first, and then code that is not compiled at all, or runs
     * without its CUDA graph. So does much of a model that compiles in pieces. */
    if (step->kind == STEP_EDIT && step->result != RESULT_RAISED &&
        (step->problem->cuda_graph || strcmp(step->name, "library_model") == 0))
        return -1;
    if (step->kind <= STEP_EDIT)
        return step->result == RESULT_RAISED ? -2 : -(step->result != RESULT_COMPILED);
    return (int)step->kind;
}

static int compare_steps(const void *left, const void *right)
{
    const struct plan_step *a = left, *b = right;
    if (rank_of(a) != rank_of(b))
        return ORDER(rank_of(a), rank_of(b));
    if (ORDER(a->seconds, b->seconds) != 0)
        return ORDER(b->seconds, a->seconds);
    if (a->recompiles + a->breaks != b->recompiles + b->breaks)
        return ORDER(b->recompiles + b->breaks, a->recompiles + a->breaks);
    return ORDER(a->order, b->order);
}

/* The steps behind the first `leaders` are second causes, and each goes behind its leader. */
static void sort_steps(struct planner *planner, size_t leaders)
{
    struct plan_step *steps = planner->plan.steps.at;
    sort_array(steps, leaders, sizeof *steps, compare_steps);
    for (size_t i = leaders; i < planner->plan.steps.len; i++) {
        const struct plan_step second = steps[i];
        size_t at = i;
        for (; steps[at - 1].order != second.leader &&
               !(steps[at - 1].is_second_cause && steps[at - 1].leader == second.leader);
             at--)
            steps[at] = steps[at - 1];
        steps[at] = second;
    }
}

struct plan plan_of(struct arena *arena, const struct findings *findings)
{
    struct run *run = findings->run;
    struct planner planner = {arena,
                              findings,
                              run,
                              {problems_of(arena, findings)},
                              .release = release_of(run),
                              .step_of_finding = arena_nones(arena, findings->len),
                              .step_of_break = arena_nones(arena, run->compiles.breaks.len)};
    library_calls_plan(&planner);
    second_causes_find(&planner);
    settings_plan(&planner);
    edits_plan(&planner);
    const size_t leaders = planner.plan.steps.len;
    second_causes_plan(&planner);
    sort_steps(&planner, leaders);
    return planner.plan;
}
