/* A recompile is saved only once all its causes are gone, and its reason names just one. */
#include "runs/plan/internal.h"

/* Comparing two guard sets takes a pass over both. */
enum { MOST_OF_A_PROBLEM = 3, MOST_COMPARED = 24 };

/* Where the named cause is a root cause, or another module or object, the rest changes with it. */
static bool explains_the_rest(const struct finding *lead)
{
    return lead->reading.check >= CHECK_LIBRARY_CALL || lead->cause->is_needed ||
           slice_contains(lead->reason, "___stack") || lead->cause->is_per_layer ||
           slice_among(slice_of(lead->cause->name),
                       "parameter_size follows_parameter other_module identity type growing_cache "
                       "size_zero_one");
}

static bool is_lead(const struct planner *planner, struct member member)
{
    (void)planner;
    return member.finding == member.context;
}

/* A switch between train() and eval() takes this compile, whatever else is mended. */
static bool set_aside(struct planner *planner, const struct problem *problem,
                      const struct finding *lead, finding_vec others)
{
    VEC_EACH (const struct finding, other, others) {
        if (strcmp(other->cause->name, "training") != 0 || problem->result != RESULT_COMPILED)
            continue;
        struct plan_step step = {STEP_FINE, other->cause->name, other->explanation,
                                 .evidence = other->headline};
        if (plan_claim_in(planner, &step, problem, (struct step_claim){is_lead, true, lead}))
            plan_add(planner, step);
        return true;
    }
    return false;
}

void second_causes_find(struct planner *planner)
{
    size_t compared = 0;
    VEC_EACH (const struct problem, problem, planner->plan.problems) {
        const size_t len = smaller(problem->recompiles.len, MOST_OF_A_PROBLEM);
        for (size_t i = 0; i < len && compared < MOST_COMPARED; i++) {
            const struct finding *lead = problem->recompiles.at[i];
            if (explains_the_rest(lead))
                continue;
            compared++;
            const finding_vec others =
                diagnose_second_causes(planner->arena, &planner->run->history, lead);
            if (set_aside(planner, problem, lead, others))
                continue;
            VEC_EACH (const struct finding, other, others) {
                VEC_PUSH(planner->arena, planner->second_causes,
                         (struct second_cause){*other, lead, problem});
            }
        }
    }
}

/* One value has the same edit in a function and in what resumes it. */
static bool is_told(const struct planner *planner, const struct reading *reading)
{
    VEC_EACH (const struct plan_step, step, planner->plan.steps)
        if (step->finding && step->finding->reading.check == reading->check &&
            slice_equal(step->finding->reading.subject, reading->subject))
            return true;
    return false;
}

static bool needs_edit(struct planner *planner, const struct second_cause *second)
{
    const struct finding *finding = &second->finding;
    /* The remedy for one size speaks of all that change with it. */
    if (finding->reading.check == CHECK_SIZE && second->lead->reading.check == CHECK_SIZE)
        return false;
    return !finding->cause->is_needed && !is_told(planner, &finding->reading) &&
           !(plan_has_setting(planner, "dynamic_sources") &&
             variation_starts_late(planner, finding));
}

/* A tensor that is to be made anew for its dtype can get its layout there too, without a copy. */
static bool joins_remaking(struct planner *planner, const struct finding *layout)
{
    VEC_EACH (struct plan_step, step, planner->plan.steps) {
        const struct finding *made = step->finding;
        if (layout->reading.check != CHECK_STRIDE || step->kind != STEP_EDIT || !made ||
            made->recompile != layout->recompile || made->reading.check != CHECK_DTYPE ||
            made->advice->copies || !slice_equal(made->reading.subject, layout->reading.subject))
            continue;
        step->action = arena_printf(planner->arena, "%.*s %s", SLICE_ARGS(made->remedy),
                                    "Its memory layout differs too: give it one where it is made.");
        return true;
    }
    return false;
}

void second_causes_plan(struct planner *planner)
{
    VEC_EACH (const struct second_cause, second, planner->second_causes) {
        struct plan_step *leader = step_for(planner, (struct member){second->lead});
        if (!leader || leader->kind > STEP_EDIT || !needs_edit(planner, second) ||
            joins_remaking(planner, &second->finding))
            continue;
        struct plan_step step = {STEP_EDIT, .problem = second->problem, .is_second_cause = true,
                                 .leader = leader->order};
        edit_for_recompile(planner, &step, &second->finding, true);
        if (step.kind != STEP_EDIT)
            continue;
        leader->followers++;
        plan_add(planner, step);
    }
}
