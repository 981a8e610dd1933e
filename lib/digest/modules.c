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
static const struct members *members_on(struct ledger *ledger, enum side side)
{
    const struct program *program = ledger->pair->programs[side];
    struct members *root = &ledger->roots[side];
    if (!ledger->members[side]) {
        if (root->graph != program->root)
            *root = members_of(ledger->arena, program);
        struct members *own = ARENA_NEW(ledger->arena, struct members, 1);
        *own = *find_members(root, ledger->pair->flows[side].graph);
        ledger->members[side] = own;
    }
    return ledger->members[side];
}

struct slice member_at(struct ledger *ledger, enum side side, uint32_t element)
{
    return members_on(ledger, side)->paths[ledger->pair->flows[side].node[element]];
}

struct slice module_of_step(struct ledger *ledger, const struct step *step)
{
    const enum side side = step_side(step);
    const struct flow *flow = &ledger->pair->flows[side];
    uint32_t element = step->element[side];
    if (ledger_is_trailer(ledger, step) && flow_arity(flow, element) > 0)
        element = flow_operands(flow, element)[0];
    if (!ledger->modules[side])
        ledger->modules[side] =
            modules_of(ledger->arena, ledger->pair->programs[side], members_on(ledger, side));
    return ledger->modules[side][flow->node[element]];
}
