#include "read/graph/graph.h"

static const char *const op_names[] = {
    [OP_INPUT] = "placeholder",  [OP_ATTRIBUTE] = "get_attr", [OP_FUNCTION] = "call_function",
    [OP_METHOD] = "call_method", [OP_MODULE] = "call_module", [OP_RETURN] = "output",
};

const char *dialect_name(enum dialect dialect)
{
    static const char *const names[] = {"code", "readable", "exported", "graph", "tabular"};
    return names[dialect];
}

const char *op_name(enum op op)
{
    return (size_t)op < COUNT_OF(op_names) ? op_names[op] : NULL;
}

enum op op_named(struct slice name)
{
    for (size_t op = 0; op < COUNT_OF(op_names); op++)
        if (op_names[op] && slice_is(name, op_names[op]))
            return (enum op)op;
    return OP_OPAQUE;
}

void form_add(struct arena *arena, struct form *form, struct slice key, struct slice value)
{
    VEC_PUSH(arena, form->arguments, (struct argument){key, value, form->holes});
    form->holes += (uint32_t)slice_count_byte(value, HOLE);
}

size_t form_positional(const struct form *form)
{
    size_t count = 0;
    while (count < form->arguments.len && form->arguments.at[count].key.len == 0)
        count++;
    return count;
}

const struct argument *form_argument(const struct form *form, struct slice key)
{
    VEC_EACH (const struct argument, argument, form->arguments)
        if (slice_equal(argument->key, key))
            return argument;
    return NULL;
}

void program_pin_name(struct arena *arena, struct program *program, struct node *node)
{
    struct form pinned = *form_of(program, node);
    pinned.pinned_name = node->name;
    pinned.plain_length = 0;
    pinned.uses = 1;
    program->forms.at[node->form].uses--;
    node->form = (uint32_t)program->forms.len;
    VEC_PUSH(arena, program->forms, pinned);
}

void graph_set_metadata(struct arena *arena, const struct graph *graph, index_vec *by_node,
                        uint32_t metadata)
{
    if (metadata == NO_METADATA)
        return;
    while (by_node->len < graph->nodes.len)
        VEC_PUSH(arena, *by_node, NO_METADATA);
    VEC_LAST(*by_node) = metadata;
}

void graph_print_metadata(struct buf *out, const char *before, const struct program *program,
                          const struct graph *graph, const struct node *node)
{
    const uint32_t index = graph_metadata(graph, node);
    if (index == NO_METADATA)
        return;
    buf_text(out, before);
    metadata_print(out, &program->metadata.at[index], NULL);
    /* No source line follows here, so nothing needs to mark the end of `additional_meta`. */
    if (VEC_LAST(program->metadata.at[index].entries).kind == METADATA_ADDITIONAL)
        out->len -= strlen(" #");
}
