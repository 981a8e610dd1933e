#include "digest/survey.h"

#include "diff/wrappers.h"

uint32_t survey_leader(struct survey *survey, uint32_t finding)
{
    struct finding *at = survey->at;
    while (at[finding].leader != finding)
        finding = at[finding].leader = at[at[finding].leader].leader;
    return finding;
}

void survey_join(struct survey *survey, uint32_t a, uint32_t b)
{
    a = survey_leader(survey, a);
    b = survey_leader(survey, b);
    struct finding *first = &survey->at[a < b ? a : b], *second = &survey->at[a < b ? b : a];
    second->leader = first->leader;
    first->sides |= second->sides;
}

uint32_t survey_arity(const struct survey *survey, const struct step *step, enum side side)
{
    const uint32_t element = step->element[side];
    return element == NONE ? 0 : flow_arity(&survey->pair->flows[side], element);
}

uint32_t survey_operand(const struct survey *survey, const struct step *step, enum side side,
                        uint32_t k)
{
    const uint32_t *operands = flow_operands(&survey->pair->flows[side], step->element[side]);
    return survey->finding_of[side][operands[k]];
}

const struct form *survey_form(const struct survey *survey, const struct step *step, enum side side)
{
    return &flow_word(&survey->pair->flows[side], step->element[side])->form;
}

const struct compared_annotation *survey_annotation(const struct survey *survey, enum side side,
                                                    uint32_t element)
{
    const uint32_t index = flow_node(&survey->pair->flows[side], element)->annotation;
    return &survey->pair->annotations->of[side][index];
}

bool survey_is_leaf(const struct survey *survey, const struct step *step)
{
    return survey_form(survey, step, step_side(step))->op <= OP_ATTRIBUTE;
}

bool survey_is_trailer(const struct survey *survey, const struct step *step)
{
    const enum op op = survey_form(survey, step, step_side(step))->op;
    return op == OP_OUTPUT || op == OP_SIGNATURE;
}

static enum nature nature_of(const struct survey *survey, const struct step *step)
{
    if (step->only_annotations)
        return NATURE_ANNOTATED;
    const struct wrapper_step wrapped = wrapper_step_of(survey->pair, step);
    if (wrapped.wrapper)
        return NATURE_WRAPPER;
    if (step->kind != STEP_CHANGE)
        return step->kind == STEP_MOVE     ? NATURE_MOVED
               : step->kind == STEP_INSERT ? NATURE_ADDED
                                           : NATURE_REMOVED;
    const struct form *older = survey_form(survey, step, EXPECTED),
                      *newer = survey_form(survey, step, ACTUAL);
    const bool computes = newer->op >= OP_FUNCTION && newer->op <= OP_VALUE;
    return computes && (older->op != newer->op || !slice_equal(older->target, newer->target))
               ? NATURE_REPLACED
               : NATURE_TWEAKED;
}

struct survey *survey_of(const struct digest *digest, uint32_t section)
{
    struct arena *arena = digest->arena;
    struct survey *survey = ARENA_NEW(arena, struct survey, 1);
    *survey =
        (struct survey){arena, digest->diff->sections.at[section],
                        digest->diff->sections.at[section]->data, digest->first_change[section],
                        digest->first_change[section + 1] - digest->first_change[section]};
    survey->at = ARENA_NEW(arena, struct finding, survey->len);
    for (int side = 0; side < SIDES; side++)
        survey->finding_of[side] = arena_nones(arena, survey->pair->flows[side].len);
    for (uint32_t i = 0, one_sided = 0; i < survey->len; i++) {
        const struct step *step = change_step(digest, survey->first + i);
        struct finding *finding = &survey->at[i];
        *finding = (struct finding){step, nature_of(survey, step), .cause = NONE, .leader = i};
        finding->kept_before = digest->changes.at[survey->first + i].step - one_sided;
        one_sided += step->kind == STEP_INSERT || step->kind == STEP_DELETE;
        if (finding->nature == NATURE_TWEAKED)
            finding->arguments = graph_changed_arguments(arena, survey->pair, step);
        for (int side = 0; side < SIDES; side++)
            if (step->element[side] != NONE)
                survey->finding_of[side][step->element[side]] = i;
    }
    return survey;
}
