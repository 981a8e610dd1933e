#include "digest/modules.h"

#include "graph/modules.h"

static const struct members *find_members(const struct members *members, const struct graph *graph)
{
    const struct members *found = members->graph == graph ? members : NULL;
    for (size_t i = 0; !found && i < members->graph->children.len; i++)
        found = find_members(&members->children[i], graph);
    return found;
}

/* The nested graphs of a program share one tree of members. */
static const struct members *members_on(struct survey *survey, enum side side)
{
    const struct program *program = survey->pair->programs[side];
    struct members *root = &survey->roots[side];
    if (!survey->members[side]) {
        if (root->graph != program->root)
            *root = members_of(survey->arena, program);
        struct members *own = ARENA_NEW(survey->arena, struct members, 1);
        *own = *find_members(root, survey->pair->flows[side].graph);
        survey->members[side] = own;
    }
    return survey->members[side];
}

struct slice member_at(struct survey *survey, enum side side, uint32_t element)
{
    return members_on(survey, side)->paths[survey->pair->flows[side].node[element]];
}

struct slice module_of_step(struct survey *survey, const struct step *step)
{
    const enum side side = step_side(step);
    const struct flow *flow = &survey->pair->flows[side];
    uint32_t element = step->element[side];
    if (survey_is_trailer(survey, step) && flow_arity(flow, element) > 0)
        element = flow_operands(flow, element)[0];
    if (!survey->modules[side])
        survey->modules[side] =
            modules_of(survey->arena, survey->pair->programs[side], members_on(survey, side));
    return survey->modules[side][flow->node[element]];
}
