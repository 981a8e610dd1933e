/* Gives each problem that no setting answers a step, and joins those that one change removes. */
#include "runs/plan/internal.h"

/* One change to one line may answer problems of several functions. */
static void add_once(struct planner *planner, struct intern *seen, size_t first,
                     struct plan_step step)
{
    struct buf key = {.arena = planner->arena};
    if (step.edits.len > 0)
        buf_add(&key, line_key(planner->arena, step.edits.at[0].at));
    else if (step.kind != STEP_FINE || !step.graph_break)
        buf_printf(&key, "%p", (const void *)step.problem);
    buf_add(&key, step.action);
    const size_t index = first + intern_borrow(seen, buf_slice(&key));
    if (index == planner->plan.steps.len) {
        plan_add(planner, step);
        return;
    }
    struct plan_step *same = &planner->plan.steps.at[index];
    plan_merge(planner, &step, same);
    if (step.edits.len > 0 && same->edits.at[0].should_be.len == 0)
        same->edits = step.edits;
}

/* What Dynamo kept across a break goes with the break, and so does a number that the break's line
 * updates. Returns the step for that break, or NULL. */
static struct plan_step *step_of_its_break(const struct planner *planner,
                                           const struct finding *finding)
{
    const struct compiles *compiles = &planner->run->compiles;
    const struct graph_break *entry = NULL;
    if (strcmp(finding->cause->name, "graph_break") == 0)
        entry = break_before(compiles, planner->arena, finding->function);
    else if (strcmp(finding->cause->name, "counter") == 0)
        entry = break_at(compiles, planner->arena,
                         with_whole_path(finding->at, finding->function->file));
    struct plan_step *step = step_for(planner, (struct member){.graph_break = entry});
    /* To leave a disabled call outside does not say how its result gets back in. */
    return step && step->kind <= STEP_EDIT && !step->problem->calls_disabled ? step : NULL;
}

static void plan_problem(struct planner *planner, struct intern *seen, size_t first,
                         const struct problem *problem)
{
    enum { MOST_WITH_CALLS = 100 };
    struct plan_step step = {STEP_EDIT};
    const struct finding *finding =
        plan_claim_in(planner, &step, problem, (struct step_claim){.answers = true});
    if (!step.problem || (problem->compile && problem->result == RESULT_UNFINISHED))
        return;
    struct plan_step *same = finding ? step_of_its_break(planner, finding) : NULL;
    if (same) {
        plan_merge(planner, &step, same);
        return;
    }
    if (finding)
        edit_for_recompile(planner, &step, finding,
                           problem - planner->plan.problems.at < MOST_WITH_CALLS);
    else
        edit_for_problem(planner, &step);
    add_once(planner, seen, first, step);
}

/* Whether each break that the setting answers is at, or below, a line that the edit takes out of
 * the compiled code. */
static bool takes_its_breaks(const struct planner *planner, const struct plan_step *edit,
                             const struct plan_step *setting)
{
    VEC_EACH (const struct problem, problem, planner->plan.problems)
        VEC_EACH (const struct graph_break *, entry, problem->breaks)
            if (step_for(planner, (struct member){.graph_break = *entry}) == setting &&
                !step_has_line(edit, problem->at))
                return false;
    return true;
}

/* Such a setting stays in the plan, for whoever does not make the edit. */
static void note_needless_settings(struct planner *planner, size_t settings)
{
    struct plan_step *steps = planner->plan.steps.at;
    for (size_t i = settings; i < planner->plan.steps.len; i++) {
        if (steps[i].edits.len == 0 ||
            !slice_among(slice_of(steps[i].name), "library_model appended_list"))
            continue;
        for (uint32_t j = 0; j < settings; j++)
            if (steps[j].kind == STEP_WITHHELD
                    ? steps[j].problem == steps[i].problem
                    : steps[j].kind == STEP_SETTING && steps[j].breaks > 0 &&
                          takes_its_breaks(planner, &steps[i], &steps[j]))
                steps[j].needless_after = steps[i].edits.at[0].at;
    }
}

void edits_plan(struct planner *planner)
{
    struct intern seen = {.arena = planner->arena};
    const size_t first = planner->plan.steps.len;
    VEC_EACH (const struct problem, problem, planner->plan.problems)
        if (!problem->finding)
            plan_problem(planner, &seen, first, problem);
    VEC_EACH (const struct problem, problem, planner->plan.problems)
        if (problem->finding)
            plan_problem(planner, &seen, first, problem);
    note_needless_settings(planner, first);
}
