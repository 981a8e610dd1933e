#include "compare/inspect/node_index.h"

#include "read/graph/dtype.h"

static void add_scope(struct node_index *index, const struct members *members, uint32_t caller,
                      struct slice name)
{
    const uint32_t first = index->count;
    const struct graph *graph = members->graph;
    VEC_PUSH(index->arena, index->scopes,
             (struct graph_scope){graph, members, first, caller, name});
    index->count += (uint32_t)graph->nodes.len;
    for (size_t i = 0; i < graph->children.len; i++) {
        const struct members *child = &members->children[i];
        add_scope(index, child, child->caller == NONE ? NONE : first + child->caller,
                  arena_printf(index->arena, "%.*s%s%.*s", SLICE_ARGS(name), name.len ? "." : "",
                               SLICE_ARGS(child->graph->name)));
    }
}

struct node_index node_index_of(struct arena *arena, const struct program *program)
{
    struct node_index index = {arena, program};
    struct members *members = ARENA_NEW(arena, struct members, 1);
    *members = members_of(arena, program);
    add_scope(&index, members, NONE, SLICE(""));
    index.refs = ARENA_NEW(arena, struct node_ref, index.count);
    for (uint32_t s = 0; s < index.scopes.len; s++) {
        const struct graph_scope *scope = &index.scopes.at[s];
        for (size_t i = 0; i < scope->graph->nodes.len; i++) {
            const struct node *node = &scope->graph->nodes.at[i];
            index.refs[scope->first + i] =
                (struct node_ref){node, form_head_of(program, node)->op, s};
        }
    }
    return index;
}

void index_find_modules(struct node_index *index)
{
    if (index->modules)
        return;
    index->modules = ARENA_NEW(index->arena, struct slice, index->count);
    VEC_EACH (const struct graph_scope, scope, index->scopes) {
        struct slice *modules = index->modules + scope->first;
        modules_of_range(index->program, scope->members, 0, scope->graph->nodes.len, modules);
        for (size_t i = 0; scope->caller != NONE && i < scope->graph->nodes.len; i++)
            if (modules[i].len == 0)
                modules[i] = index->modules[scope->caller];
    }
}

static bool is_member_under(const struct node_index *index, uint32_t id, struct slice module)
{
    return index_member(index, id).len > 0 && path_is_under(index_member(index, id), module);
}

bool index_reads_under(const struct node_index *index, uint32_t id, struct slice module)
{
    const struct node_ref *ref = &index->refs[id];
    if (ref->op == OP_MODULE && is_member_under(index, id, module))
        return true;
    const uint32_t holes = op_has_value(ref->op) ? index_form(index, id)->holes : 0;
    for (uint32_t k = 0; k < holes; k++) {
        const uint32_t operand = index_operand(index, id, k);
        if (op_is_leaf(index->refs[operand].op) && is_member_under(index, operand, module))
            return true;
    }
    return false;
}

/* A higher-order operator passes its last operands to the body, whose inputs come first. */
uint32_t index_passed_to(const struct node_index *index, uint32_t id)
{
    const struct graph_scope *scope = &index->scopes.at[index->refs[id].scope];
    const size_t place = id - scope->first, inputs = scope->graph->inputs.len;
    if (scope->caller == NONE || place >= inputs || scope->graph->inputs.at[place].node != place)
        return NONE;
    const uint32_t holes = index_form(index, scope->caller)->holes;
    if (inputs - place > holes)
        return NONE;
    return index_operand(index, scope->caller, (uint32_t)(holes - (inputs - place)));
}

struct dataflow *index_edges(struct node_index *index)
{
    if (index->edges.len > 0)
        return &index->edges;
    struct arena scratch = {0};
    /* The outputs of the bodies that a node runs, as a list that starts at that node. */
    uint32_t *next_output = arena_nones(&scratch, index->count);
    size_t most_edges = 0;
    for (uint32_t id = index->count; id-- > 0;) {
        const uint32_t caller = index->scopes.at[index->refs[id].scope].caller;
        most_edges += index_form(index, id)->holes + (index->refs[id].op == OP_INPUT);
        if (index->refs[id].op == OP_OUTPUT && caller != NONE) {
            next_output[id] = next_output[caller];
            next_output[caller] = id;
        }
    }
    index->edges = dataflow_new(index->arena, index->count, most_edges);
    index_vec read = {0};
    for (uint32_t id = 0; id < index->count; id++, read.len = 0) {
        const enum op op = index->refs[id].op;
        for (uint32_t user = id; op_has_value(op) && user != NONE; user = next_output[user])
            for (uint32_t k = 0; k < index_form(index, user)->holes; k++)
                VEC_PUSH(&scratch, read, index_operand(index, user, k));
        if (op == OP_INPUT && index_passed_to(index, id) != NONE)
            VEC_PUSH(&scratch, read, index_passed_to(index, id));
        uint32_t *operands = dataflow_add(&index->edges, (uint32_t)read.len);
        for (size_t k = 0; k < read.len; k++)
            operands[k] = read.at[k];
    }
    arena_free(&scratch);
    return &index->edges;
}

struct slice cast_from(const struct node_index *index, uint32_t id)
{
    const struct slice dtype = index_annotation(index, id)->dtype;
    for (uint32_t k = 0;
         dtype_is_floating(dtype_by_printed(dtype)) && k < index_form(index, id)->holes; k++) {
        const struct slice other = index_annotation(index, index_operand(index, id, k))->dtype;
        if (!slice_equal(other, dtype) && dtype_is_floating(dtype_by_printed(other)))
            return other;
    }
    return SLICE("");
}
