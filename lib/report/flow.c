#include "report/flow.h"

struct flow flow_of(struct arena *arena, const struct section *section)
{
    struct flow flow = {.section = section};
    for (int side = 0; section->view->operands && side < SIDES; side++) {
        size_t count = 0;
        for (size_t i = 0; i < section->steps.len; i++) {
            const uint32_t element = section->steps.at[i].element[side];
            count = element != NONE && element >= count ? element + 1 : count;
        }
        flow.step_of[side] = arena_nones(arena, count);
        for (uint32_t i = 0; i < section->steps.len; i++)
            if (section->steps.at[i].element[side] != NONE)
                flow.step_of[side][section->steps.at[i].element[side]] = i;
    }
    return flow;
}

struct operands flow_operands(const struct flow *flow, uint32_t step, enum side side)
{
    const struct section *section = flow->section;
    const uint32_t element = section->steps.at[step].element[side];
    struct operands operands = {0};
    if (element != NONE && section->view->operands)
        operands.len = section->view->operands(section, side, element, &operands.elements);
    return operands;
}
