/* Builds forms and programs without a parser. */
#ifndef GRAPH_TESTING_H
#define GRAPH_TESTING_H
#include "base/syntax/scan.h"
#include "base/syntax/testing.h"
#include "read/graph/graph.h"

/* `arguments` are as in a call, with $ for a hole. */
static inline struct form make_form(enum op op, const char *target, const char *arguments)
{
    struct form form = {op, slice_of(target)};
    for (struct slice rest = with_holes(arguments), value; scan_next_part(&rest, ',', &value);) {
        struct slice key = SLICE("");
        value_split_keyword(value, &key, &value);
        form_add(&test_arena, &form, key, value);
    }
    return form;
}

static inline struct program make_program(enum dialect dialect)
{
    struct program program = {dialect, .root = ARENA_NEW(&test_arena, struct graph, 1)};
    VEC_PUSH(&test_arena, program.annotations, (struct annotation){0});
    return program;
}

/* Adds a node to the root. Each digit of `operands` is the node that fills a hole. */
static inline void add_node(struct program *program, struct form form, const char *operands)
{
    struct graph *graph = program->root;
    if (form.op == OP_INPUT)
        VEC_PUSH(&test_arena, graph->inputs,
                 (struct input){SLICE("x"), .node = (uint32_t)graph->nodes.len});
    VEC_PUSH(&test_arena, graph->nodes,
             (struct node){SLICE("old"), .form = (uint32_t)program->forms.len,
                           .first_operand = (uint32_t)graph->operands.len});
    VEC_PUSH(&test_arena, program->forms, form);
    for (; *operands; operands++)
        VEC_PUSH(&test_arena, graph->operands, (uint32_t)(*operands - '0'));
}
#endif
