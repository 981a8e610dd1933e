#include "read/graph/members.h"

#include "read/graph/dynamo.h"
#include "read/graph/nesting.h"

/* Export, and Dynamo up to 2.4, join a path with underscores. Empty for any other name. */
static struct slice joined_path(struct slice name)
{
    static const char *const leads[] = {"p_", "b_", "L__self___", "l__self___"};
    for (size_t i = 0; i < COUNT_OF(leads); i++)
        if (slice_eat(&name, leads[i]))
            return i > 1 || slice_has_byte(name, '_') || slice_among(name, "weight bias")
                       ? name
                       : SLICE("");
    return SLICE("");
}

/* Names whose dots became underscores. Where the dots were shows only when all are compared. */
struct joined_names {
    struct arena arena;
    VEC(struct slice) names;
    VEC(struct slice *) members;
};

static void read_name(struct arena *arena, struct joined_names *pending, struct slice name,
                      enum op op, struct slice *member)
{
    const struct slice joined = joined_path(name);
    if (member->len == 0) {
        *member = dynamo_member_path(arena, name);
        slice_eat(member, "self.");
    }
    if (joined.len > 0) {
        VEC_PUSH(&pending->arena, pending->names, joined);
        VEC_PUSH(&pending->arena, pending->members, member);
    } else if (member->len == 0 && name.len > 0 && op != OP_INPUT && name.ptr[0] != '_' &&
               (op == OP_MODULE || slice_contains(name, ".") || !graph_is_body_name(name))) {
        *member = name;
    }
}

/* An input's name keeps its capitals in the parameter. */
static void read_names(struct arena *arena, const struct program *program,
                       const struct graph *graph, struct slice *members)
{
    struct joined_names pending = {0};
    VEC_RESERVE(&pending.arena, pending.names, graph->inputs.len);
    VEC_RESERVE(&pending.arena, pending.members, graph->inputs.len);
    VEC_EACH (const struct input, input, graph->inputs)
        read_name(arena, &pending, input->parameter, OP_INPUT, &members[input->node]);
    for (size_t i = 0; i < graph->nodes.len; i++) {
        const struct form *form = form_head_of(program, &graph->nodes.at[i]);
        if (op_names_member(form->op))
            read_name(arena, &pending, form->target, form->op, &members[i]);
    }
    struct slice *paths = ARENA_NEW(&pending.arena, struct slice, pending.names.len);
    joined_split(arena, pending.names.at, pending.names.len, paths);
    for (size_t i = 0; i < pending.names.len; i++)
        if (pending.members.at[i]->len == 0)
            *pending.members.at[i] = paths[i];
    arena_free(&pending.arena);
}

/* p_fc_weight: PARAMETER target='fc.weight' */
static void read_signature(const struct program *program, const struct graph *graph,
                           struct slice *members)
{
    for (size_t i = 0; program->dialect == DIALECT_EXPORTED && i < graph->nodes.len; i++) {
        const struct node *node = &graph->nodes.at[i];
        const struct form *form = form_head_of(program, node);
        if (form->op != OP_SIGNATURE || form->holes == 0 ||
            !slice_among(form->target, "PARAMETER BUFFER"))
            continue;
        const struct argument *target = form_argument(form, SLICE("target"));
        if (target)
            value_string_inside(target->value, &members[operands_of(graph, node)[0]]);
    }
}

/* A higher-order operator passes its last operands to the body. */
static void inherit_paths(const struct program *program, const struct graph *graph,
                          const struct graph *parent, const struct slice *outer, uint32_t caller,
                          struct slice *members)
{
    const struct node *call = &parent->nodes.at[caller];
    const uint32_t holes = form_head_of(program, call)->holes;
    for (size_t back = 1; back <= graph->inputs.len && back <= holes; back++)
        members[graph->inputs.at[graph->inputs.len - back].node] =
            outer[operands_of(parent, call)[holes - back]];
}

/* By child: the first node that calls it or passes it to an operator; or NONE. */
static uint32_t *callers_of(struct arena *arena, const struct program *program,
                            const struct graph *graph)
{
    uint32_t *callers = arena_nones(arena, graph->children.len);
    struct intern names = {.arena = arena};
    if (graph->children.len == 0 || !nesting_index(program, graph, &names))
        return callers;
    for (uint32_t i = (uint32_t)graph->nodes.len; i-- > 0;) {
        const struct node *node = &graph->nodes.at[i];
        const struct form *form = form_head_of(program, node);
        if (form->op == OP_MODULE && intern_find(&names, form->target) != NONE)
            callers[intern_find(&names, form->target)] = i;
        for (uint32_t k = 0; form->op == OP_FUNCTION && k < form->holes; k++) {
            const struct form *used =
                form_head_of(program, &graph->nodes.at[operands_of(graph, node)[k]]);
            if (used->op == OP_ATTRIBUTE && intern_find(&names, used->target) != NONE)
                callers[intern_find(&names, used->target)] = i;
        }
    }
    return callers;
}

static void find_paths(struct arena *arena, const struct program *program, struct members *members)
{
    const struct graph *graph = members->graph;
    read_signature(program, graph, members->paths);
    read_names(arena, program, graph, members->paths);
    members->children = ARENA_NEW(arena, struct members, graph->children.len);
    const uint32_t *callers = callers_of(arena, program, graph);
    for (size_t i = 0; i < graph->children.len; i++) {
        const struct graph *body = graph->children.at[i];
        struct members *child = &members->children[i];
        *child =
            (struct members){body, ARENA_NEW(arena, struct slice, body->nodes.len), callers[i]};
        if (callers[i] != NONE)
            inherit_paths(program, body, graph, members->paths, callers[i], child->paths);
        find_paths(arena, program, child);
    }
}

struct members members_of(struct arena *arena, const struct program *program)
{
    const struct graph *root = program->root;
    struct members members = {root, arena_sparse(arena, root->nodes.len, sizeof(struct slice)),
                              NONE};
    find_paths(arena, program, &members);
    return members;
}
