#include "compare/digest/graph_changes.h"

#include "compare/diff/wrappers.h"

const struct flow *flow_with_users(struct graph_changes *changes, enum side side)
{
    dataflow_index_users(changes->arena, &changes->flows[side].edges);
    return &changes->flows[side];
}

uint32_t group_leader(struct graph_changes *changes, uint32_t finding)
{
    struct node_finding *at = changes->at;
    while (at[finding].leader != finding)
        finding = at[finding].leader = at[at[finding].leader].leader;
    return finding;
}

void group_join(struct graph_changes *changes, uint32_t a, uint32_t b)
{
    a = group_leader(changes, a);
    b = group_leader(changes, b);
    struct node_finding *first = &changes->at[a < b ? a : b], *second = &changes->at[a < b ? b : a];
    second->leader = first->leader;
    first->sides |= second->sides;
}

bool finding_reads_other_nodes(const struct node_finding *finding)
{
    for (size_t i = 0; i < finding->arguments.len; i++)
        if (finding->arguments.at[i].has_other_nodes)
            return true;
    return false;
}

static enum change_kind change_kind_of(const struct graph_changes *changes, const struct step *step)
{
    if (graph_keeps_node(changes->pair, step))
        return CHANGE_ANNOTATION;
    const struct wrapper_step wrapped = wrapper_step_of(changes->pair, step);
    if (wrapped.wrapper)
        return CHANGE_WRAPPER;
    if (step->kind != STEP_CHANGE)
        return step->kind == STEP_MOVE     ? CHANGE_MOVED
               : step->kind == STEP_INSERT ? CHANGE_ADDED
                                           : CHANGE_REMOVED;
    const struct form *older = step_head(changes, step, EXPECTED),
                      *newer = step_head(changes, step, ACTUAL);
    const bool computes = op_is_call(newer->op) || newer->op == OP_VALUE;
    return computes && forms_differ_in_target(older, newer) ? CHANGE_REPLACED : CHANGE_ARGUMENTS;
}

struct graph_changes *graph_changes_of(const struct digest *digest, uint32_t index)
{
    struct arena *arena = digest->arena;
    const struct section *section = digest->diff->sections.at[index];
    const struct graph_pair *pair = section->data;
    struct graph_changes *changes = ARENA_NEW(arena, struct graph_changes, 1);
    *changes = (struct graph_changes){arena, section, pair, .first = digest->first_change[index]};
    changes->len = digest->first_change[index + 1] - changes->first;
    changes->at = ARENA_NEW(arena, struct node_finding, changes->len);
    for (int side = 0; side < SIDES; side++) {
        changes->flows[side] = pair->flows[side];
        changes->partner[side] = pair->match.pairing.of[side];
        changes->finding_of[side] = arena_nones(arena, pair->flows[side].len);
    }
    struct argument_matcher matcher = {pair, {.arena = arena}};
    for (uint32_t i = 0; i < changes->len; i++) {
        const struct step *step = change_step(digest, changes->first + i);
        struct node_finding *finding = &changes->at[i];
        *finding = (struct node_finding){step, .kind = (uint8_t)change_kind_of(changes, step),
                                         .cause = NONE, .leader = i};
        if (finding->kind == CHANGE_ARGUMENTS) {
            const argument_changes arguments = arguments_changed(&matcher, step);
            finding->arguments.at = arguments.at;
            finding->arguments.len = arguments.len;
        }
        for (int side = 0; side < SIDES; side++)
            if (step->element[side] != NONE)
                changes->finding_of[side][step->element[side]] = i;
    }
    return changes;
}
