/* Which problems each step answers, and what it gains by that. */
#include "runs/plan/internal.h"

bool break_mentions(const struct graph_break *graph_break, const char *text)
{
    const struct trouble *trouble = &graph_break->trouble;
    return slice_contains(trouble->reason, text) || slice_contains(trouble->explanation, text) ||
           slice_contains(trouble->hint, text);
}

static void add_gain(struct plan_step *step, const struct problem *problem, size_t members)
{
    step->problem = step->problem ? step->problem : problem;
    step->result = problem->result > step->result ? problem->result : step->result;
    if (problem->seconds > 0)
        step->seconds += problem->seconds / (double)members;
}

static uint32_t *answer_to(const struct planner *planner, struct member member)
{
    return member.finding
               ? &planner->step_of_finding[member.finding - planner->findings->at]
               : &planner->step_of_break[member.graph_break - planner->run->compiles.breaks.at];
}

struct plan_step *step_for(const struct planner *planner, struct member member)
{
    const uint32_t index =
        member.finding || member.graph_break ? *answer_to(planner, member) : NONE;
    return index < planner->plan.steps.len ? &planner->plan.steps.at[index] : NULL;
}

static bool take(const struct planner *planner, const struct step_claim *claim,
                 struct member member)
{
    uint32_t *step = answer_to(planner, member);
    member.context = claim->context;
    if (*step != NONE || (claim->test && !claim->test(planner, member)))
        return false;
    *step = claim->answers ? (uint32_t)planner->plan.steps.len : NONE;
    return true;
}

const struct finding *plan_claim_in(struct planner *planner, struct plan_step *step,
                                    const struct problem *problem, struct step_claim claim)
{
    const struct finding *first = NULL;
    VEC_EACH (const struct finding *, finding, problem->recompiles) {
        if (!take(planner, &claim, (struct member){*finding}))
            continue;
        first = first ? first : *finding;
        /* At the limit, Dynamo refused the compile. */
        step->recompiles += !(*finding)->recompile->hit_limit;
        add_gain(step, problem, problem->recompiles.len);
    }
    VEC_EACH (const struct graph_break *, entry, problem->breaks) {
        if (!take(planner, &claim, (struct member){.graph_break = *entry}))
            continue;
        step->graph_break = step->breaks++ == 0 ? *entry : step->graph_break;
        add_gain(step, problem, problem->breaks.len);
    }
    if ((problem->compile || problem->cuda_graph) && !claim.test)
        add_gain(step, problem, 1);
    return first;
}

void plan_claim(struct planner *planner, struct plan_step *step, struct step_claim claim)
{
    VEC_EACH (const struct problem, problem, planner->plan.problems)
        plan_claim_in(planner, step, problem, claim);
}

void plan_add(struct planner *planner, struct plan_step step)
{
    step.order = (uint32_t)planner->plan.steps.len;
    planner->plan.actions += step.kind <= STEP_EDIT;
    VEC_PUSH(planner->arena, planner->plan.steps, step);
}

void plan_merge(struct planner *planner, const struct plan_step *step, struct plan_step *same)
{
    same->recompiles += step->recompiles;
    same->breaks += step->breaks;
    same->seconds += step->seconds;
    same->result = step->result > same->result ? step->result : same->result;
    VEC_EACH (const struct finding *, finding, step->problem->recompiles) {
        uint32_t *answer = answer_to(planner, (struct member){*finding});
        *answer = *answer == planner->plan.steps.len ? same->order : *answer;
    }
    if (step->graph_break)
        *answer_to(planner, (struct member){.graph_break = step->graph_break}) = same->order;
}

bool step_has_line(const struct plan_step *step, struct user_line at)
{
    VEC_EACH (const struct line_edit, edit, step->edits)
        if (user_line_same(edit->at, at))
            return true;
    return false;
}

bool plan_has_setting(const struct planner *planner, const char *name)
{
    VEC_EACH (const struct plan_step, step, planner->plan.steps)
        if (step->kind == STEP_SETTING && strcmp(step->name, name) == 0)
            return true;
    return false;
}
