#include "graph/canonical.h"

#include "graph/dynamo.h"
#include "graph/keys.h"
#include "graph/label.h"
#include "graph/print.h"
#include "graph/target.h"
#include "syntax/scan.h"
#include "syntax/symbolic.h"

struct printer {
    struct buf *out;
    struct arena *arena;
    const struct program *program;
    struct form *forms;        /* restyled and sorted */
    struct slice *annotations; /* with their symbols renumbered, once they have been printed */
    struct symbol_numbering symbols;
    const struct graph *graph;
    struct slice *names; /* of that graph's nodes */
};

/* add for aten.add.Tensor, weight for fc.weight, relu for <function relu at 0x7f00>. */
static struct slice stem_of(const struct form *form)
{
    struct slice name = form->target, before;
    if (form->op == OP_INPUT)
        return SLICE("arg");
    if (slice_eat(&name, "<built-in ") || slice_eat(&name, "<"))
        slice_cut(name, " ", &before, &name);
    else if (form->op == OP_FUNCTION && slice_count_byte(target_short(name), '.') == 2 &&
             (slice_starts(name, "torch.ops.") || !slice_starts(name, "torch.")))
        slice_cut(target_short(name), ".", &before, &name);
    else
        name = slice_from(name, slice_find_last(name, ".") + 1);
    struct slice stem;
    return scan_name(&name, &stem) ? stem : SLICE("node");
}

static void name_nodes(struct printer *printer, const struct graph *graph)
{
    struct intern stems = {.arena = printer->arena};
    uint32_t *counts = ARENA_NEW(printer->arena, uint32_t, graph->nodes.len);
    printer->graph = graph;
    printer->names = ARENA_NEW(printer->arena, struct slice, graph->nodes.len);
    for (size_t i = 0; i < graph->nodes.len; i++) {
        const struct slice stem = stem_of(&printer->forms[graph->nodes.at[i].form]);
        if (graph->nodes.at[i].name.len > 0)
            printer->names[i] = arena_printf(printer->arena, "%.*s_%u", SLICE_ARGS(stem),
                                             counts[intern_borrow(&stems, stem)]++);
    }
    for (size_t i = 0; i < graph->inputs.len; i++) {
        const struct input *input = &graph->inputs.at[i];
        if ((graph == printer->program->root && dynamo_is_source_name(input->parameter)) ||
            keys_name_leaf(&printer->forms[graph->nodes.at[input->node].form]))
            printer->names[input->node] = input->parameter;
    }
}

/* A name for each hole of the node's form. The `graph` dialect marks those outside slices. */
static struct slice *operand_names(const struct printer *printer, const struct node *node)
{
    const struct form *form = &printer->forms[node->form];
    struct slice *names = ARENA_NEW(printer->arena, struct slice, form->holes);
    for (uint32_t i = 0; i < form->holes; i++)
        names[i] = printer->names[operands_of(printer->graph, node)[i]];
    for (size_t k = 0; form->is_bare && k < form->arguments.len; k++) {
        uint32_t hole = form->arguments.at[k].first_hole;
        for (struct slice rest = form->arguments.at[k].value, inside; rest.len > 0;) {
            if (slice_eat(&rest, "slice")) {
                hole += scan_group(&rest, &inside) ? (uint32_t)slice_count_byte(inside, HOLE) : 0;
                continue;
            }
            if (rest.ptr[0] == HOLE) {
                names[hole] = arena_printf(printer->arena, "%%%.*s", SLICE_ARGS(names[hole]));
                hole++;
            }
            rest = slice_from(rest, 1);
        }
    }
    return names;
}

static struct slice renumbered_annotation(struct printer *printer, uint32_t index)
{
    const struct annotation *annotation = &printer->program->annotations.at[index];
    if (!printer->annotations[index].ptr) {
        /* u8 is a dtype, though it looks like a symbol. */
        const size_t plain =
            annotation->dtype.len ? (size_t)(annotation->shape.ptr - annotation->text.ptr) : 0;
        struct buf text = {.arena = printer->arena};
        buf_add(&text, slice_upto(annotation->text, plain));
        symbols_renumber(&printer->symbols, slice_from(annotation->text, plain), &text);
        printer->annotations[index] = buf_slice(&text);
    }
    return printer->annotations[index];
}

static void print_annotation(struct printer *printer, const struct node *node,
                             const char *before_type)
{
    const struct annotation *annotation = &printer->program->annotations.at[node->annotation];
    if (annotation->type.len > 0)
        buf_printf(printer->out, "%s%.*s", before_type, SLICE_ARGS(annotation->text));
    else if (annotation->text.len > 0)
        buf_printf(printer->out, ": \"%.*s\"",
                   SLICE_ARGS(renumbered_annotation(printer, node->annotation)));
}

/* The value of the return at `index`, from the outputs above it. */
static void print_returned(struct printer *printer, size_t index)
{
    const struct node *nodes = printer->graph->nodes.at;
    const struct slice brackets = printer->forms[nodes[index].form].target;
    size_t first = index;
    while (first > 0 && printer->forms[nodes[first - 1].form].op == OP_OUTPUT)
        first--;
    buf_add(printer->out, slice_upto(brackets, brackets.len - 1));
    for (size_t i = first; i < index; i++) {
        buf_text(printer->out, i > first ? ", " : "");
        print_output(printer->out, &printer->forms[nodes[i].form],
                     operand_names(printer, &nodes[i]));
    }
    buf_text(printer->out, index - first == 1 && slice_is(brackets, "()") ? "," : "");
    buf_add(printer->out, slice_from(brackets, brackets.len - 1));
}

static struct slice input_key(const struct printer *printer, size_t input)
{
    const struct graph *graph = printer->graph;
    return keys_of_input(&printer->forms[graph->nodes.at[graph->inputs.at[input].node].form]);
}

/* The first leaf of a keyword argument lends it its name. */
static bool is_parameter(const struct printer *printer, size_t input)
{
    const struct slice key = input_key(printer, input);
    return input == 0 || key.len == 0 || !slice_equal(key, input_key(printer, input - 1));
}

/* Only this prologue can say which inputs have keys. */
static void print_flattening(struct printer *printer, int indent)
{
    const struct graph *graph = printer->graph;
    struct buf leaves = {.arena = printer->arena}, args = leaves, kwargs = leaves;
    for (size_t i = 0; i < graph->inputs.len; i++) {
        const struct node *node = &graph->nodes.at[graph->inputs.at[i].node];
        const struct slice name = printer->names[graph->inputs.at[i].node];
        const struct slice key = input_key(printer, i);
        if (printer->program->annotations.at[node->annotation].text.len > 0) {
            buf_printf(printer->out, "%*s%.*s", indent, "", SLICE_ARGS(name));
            print_annotation(printer, node, " : ");
            buf_byte(printer->out, '\n');
        }
        buf_printf(&leaves, "%.*s, ", SLICE_ARGS(name));
        struct buf *list = key.len > 0 ? &kwargs : &args;
        if (is_parameter(printer, i))
            buf_printf(list, "%s%.*s%s%.*s", list->len > 0 ? ", " : "", SLICE_ARGS(key),
                       key.len > 0 ? ":" : "", SLICE_ARGS(name));
    }
    buf_printf(printer->out,
               "%*s%.*s= fx_pytree.tree_flatten_spec(([%.*s], {%.*s}), self._in_spec)\n", indent,
               "", SLICE_ARGS(buf_slice(&leaves)), SLICE_ARGS(buf_slice(&args)),
               SLICE_ARGS(buf_slice(&kwargs)));
}

static void print_def(struct printer *printer, int indent)
{
    const struct graph *graph = printer->graph;
    const bool has_keys =
        graph->inputs.len > 0 && input_key(printer, graph->inputs.len - 1).len > 0;
    buf_printf(printer->out, "%*sdef forward(self", indent, "");
    for (size_t i = 0; i < graph->inputs.len; i++) {
        const struct node *node = &graph->nodes.at[graph->inputs.at[i].node];
        const struct form *form = &printer->forms[node->form];
        if (is_parameter(printer, i))
            buf_printf(printer->out, ", %.*s%.*s", SLICE_ARGS(form->target),
                       SLICE_ARGS(printer->names[graph->inputs.at[i].node]));
        if (has_keys)
            continue;
        print_annotation(printer, node, " : ");
        buf_text(printer->out, form->arguments.len > 0 ? " = " : "");
        print_arguments(printer->out, form, 0, NULL);
    }
    buf_byte(printer->out, ')');
    for (size_t i = 0; i < graph->nodes.len; i++)
        if (printer->forms[graph->nodes.at[i].form].op == OP_RETURN)
            print_annotation(printer, &graph->nodes.at[i], " -> ");
    buf_text(printer->out, ":\n");
    if (has_keys)
        print_flattening(printer, indent + 4);
}

static void print_statement(struct printer *printer, size_t index)
{
    const struct node *node = &printer->graph->nodes.at[index];
    const struct form *form = &printer->forms[node->form];
    const struct slice *names = operand_names(printer, node);
    if (form_is_in_place(form)) {
        print_expression(printer->out, form, names, false);
        buf_text(printer->out, ";  ");
    }
    buf_add(printer->out, printer->names[index]);
    print_annotation(printer, node, " : ");
    buf_text(printer->out, " = ");
    if (form_is_in_place(form))
        print_filled(printer->out, form->arguments.at[0].value, names, 0);
    else
        print_expression(printer->out, form, names, false);
}

static void print_code(struct printer *printer, const struct graph *graph, int indent)
{
    if (printer->program->dialect != DIALECT_CODE) {
        buf_printf(
            printer->out, "%*sclass %.*s(torch.nn.Module):\n", indent, "",
            SLICE_ARGS(graph == printer->program->root ? SLICE("GraphModule") : graph->name));
        indent += 4;
    }
    name_nodes(printer, graph);
    print_def(printer, indent);
    for (size_t i = 0; i < graph->nodes.len; i++) {
        const enum op op = printer->forms[graph->nodes.at[i].form].op;
        if (op == OP_INPUT || op == OP_OUTPUT || op > OP_RETURN)
            continue;
        buf_printf(printer->out, "%*s%s", indent + 4, "", op == OP_RETURN ? "return " : "");
        if (op == OP_RETURN)
            print_returned(printer, i);
        else
            print_statement(printer, i);
        buf_byte(printer->out, '\n');
    }
    for (size_t i = 0; i < graph->children.len; i++)
        print_code(printer, graph->children.at[i], indent);
}

/* Prints `before` and the field's value, if the entry has it. A node's name goes between `quote`.
 */
static void print_field(struct printer *printer, const struct node *node, const char *key,
                        const char *before, const char *quote)
{
    const struct form *form = &printer->forms[node->form];
    for (size_t i = 0; i < form->arguments.len; i++) {
        const struct argument *field = &form->arguments.at[i];
        if (!slice_is(field->key, key))
            continue;
        const bool is_node = field->value.ptr[0] == HOLE;
        struct slice value = field->value;
        if (!quote[0])
            value_string_inside(value, &value);
        buf_printf(printer->out, "%s%s", before, is_node ? quote : "");
        print_filled(printer->out, value, operand_names(printer, node), field->first_hole);
        buf_text(printer->out, is_node ? quote : "");
    }
}

/* From 2.8 a target stands between apostrophes, whatever it holds. */
static void print_raw_target(struct printer *printer, const struct node *node)
{
    const struct form *form = &printer->forms[node->form];
    for (size_t i = 0; i < form->arguments.len; i++) {
        const struct argument *field = &form->arguments.at[i];
        if (!slice_is(field->key, "target"))
            continue;
        struct buf raw = {.arena = printer->arena};
        value_print(&raw, field->value, (struct value_style){.bare = true});
        buf_text(printer->out, " target='");
        print_filled(printer->out, buf_slice(&raw), operand_names(printer, node),
                     field->first_hole);
        buf_byte(printer->out, '\'');
    }
}

/* As 2.5 prints it, since later releases leave out the values of constant arguments. */
static void print_spec(struct printer *printer, const struct node *node, size_t number)
{
    const size_t inputs = printer->graph->inputs.len;
    const char *side = number < inputs ? "Input" : "Output";
    buf_text(printer->out, number == inputs ? "], output_specs=[" : number > 0 ? ", " : "");
    buf_printf(printer->out, "%sSpec(kind=%sKind.%.*s", side, side,
               SLICE_ARGS(printer->forms[node->form].target));
    print_field(printer, node, "class", ", arg=", "");
    buf_byte(printer->out, '(');
    print_field(printer, node, "", "name=", "'");
    print_field(printer, node, "value",
                form_positional(&printer->forms[node->form]) ? ", value=" : "value=", "'");
    buf_byte(printer->out, ')');
}

static void print_signature(struct printer *printer)
{
    const bool one_line = printer->program->details & DETAIL_ARGUMENT_CLASSES;
    const struct graph *graph = printer->program->root;
    name_nodes(printer, graph);
    buf_text(printer->out, one_line ? "Graph signature: ExportGraphSignature(input_specs=["
                                    : "Graph signature:\n");
    for (size_t i = 0, number = 0; i < graph->nodes.len; i++) {
        const struct node *node = &graph->nodes.at[i];
        const struct form *form = &printer->forms[node->form];
        if (form->op == OP_RANGES)
            buf_printf(printer->out, "%s%sRange constraints: %.*s\n",
                       one_line && number <= graph->inputs.len ? "], output_specs=[" : "",
                       one_line ? "])\n" : "",
                       SLICE_ARGS(renumbered_annotation(printer, node->annotation)));
        if (form->op != OP_SIGNATURE)
            continue;
        if (one_line) {
            print_spec(printer, node, number++);
        } else {
            buf_text(printer->out, "    ");
            print_field(printer, node, "", "", "");
            buf_printf(printer->out, ": %.*s", SLICE_ARGS(form->target));
        }
        if (one_line)
            print_field(printer, node, "target", ", target=", "'");
        else
            print_raw_target(printer, node);
        print_field(printer, node, "persistent", one_line ? ", persistent=" : " persistent=", "");
        buf_text(printer->out, one_line ? ")" : "\n");
    }
}

/* (a, b) and {k: v}, with `between` between the two, as the graph and tabular dialects have them.
 */
static void print_cells(struct printer *printer, const struct node *node, const char *between)
{
    const struct form *form = &printer->forms[node->form];
    const struct slice *names = operand_names(printer, node);
    const size_t positional = form_positional(form);
    const char *quote = form->is_bare ? "" : "'";
    buf_byte(printer->out, '(');
    for (size_t i = 0; i <= form->arguments.len; i++) {
        if (i == positional)
            buf_printf(printer->out, "%s)%s{", positional == 1 ? "," : "", between);
        if (i == form->arguments.len)
            break;
        const struct argument *argument = &form->arguments.at[i];
        buf_text(printer->out, i > 0 && i != positional ? ", " : "");
        if (i >= positional)
            buf_printf(printer->out, "%s%.*s%s: ", quote, SLICE_ARGS(argument->key), quote);
        print_filled(printer->out, argument->value, names, argument->first_hole);
    }
    buf_byte(printer->out, '}');
}

static void print_ir_line(struct printer *printer, size_t index, struct slice target,
                          uint32_t users)
{
    const struct node *node = &printer->graph->nodes.at[index];
    const struct form *form = &printer->forms[node->form];
    const struct slice type = printer->program->annotations.at[node->annotation].text;
    buf_printf(printer->out, "    %%%.*s : %.*s%s[num_users=%u] = %s[target=%s%.*s]",
               SLICE_ARGS(printer->names[index]), SLICE_ARGS(type), type.len ? " " : "", users,
               op_name(form->op),
               form->op == OP_FUNCTION && !slice_contains(target, ".") && !slice_starts(target, "<")
                   ? "builtins."
                   : "",
               SLICE_ARGS(target));
    if (form->op == OP_INPUT && form->is_bare) {
        buf_printf(printer->out, "(default=%.*s)",
                   SLICE_ARGS(form_of(printer->program, node)->bare));
    } else if (form->op != OP_INPUT && form->op != OP_ATTRIBUTE) {
        buf_text(printer->out, "(args = ");
        print_cells(printer, node, ", kwargs = ");
        buf_byte(printer->out, ')');
    }
}

static uint32_t *count_users(const struct printer *printer)
{
    const struct graph *graph = printer->graph;
    uint32_t *users = ARENA_NEW(printer->arena, uint32_t, graph->nodes.len);
    uint32_t *last_user = arena_nones(printer->arena, graph->nodes.len);
    for (uint32_t i = 0; i < graph->nodes.len; i++) {
        const struct form *form = &printer->forms[graph->nodes.at[i].form];
        const uint32_t user = form->op == OP_OUTPUT ? (uint32_t)graph->nodes.len : i;
        for (uint32_t k = 0; k < form->holes; k++) {
            const uint32_t operand = operands_of(graph, &graph->nodes.at[i])[k];
            users[operand] += last_user[operand] != user;
            last_user[operand] = user;
        }
    }
    return users;
}

/* The graph and tabular dialects, with their inputs first. */
static void print_list(struct printer *printer, bool as_table)
{
    const struct graph *graph = printer->program->root;
    name_nodes(printer, graph);
    const uint32_t *users = count_users(printer);
    buf_text(printer->out,
             as_table ? "opcode  name  target  args  kwargs\n------  ----  ------  ----  ------\n"
                      : "graph():\n");
    for (size_t step = 0; step < 2 * graph->nodes.len; step++) {
        const size_t i = step % graph->nodes.len;
        const struct form *form = &printer->forms[graph->nodes.at[i].form];
        if ((form->op == OP_INPUT) != (step == i) || form->op == OP_OUTPUT)
            continue;
        const struct slice target =
            arena_printf(printer->arena, "%.*s%.*s", SLICE_ARGS(form->target),
                         SLICE_ARGS(form->op == OP_INPUT ? printer->names[i] : SLICE("")));
        if (form->op == OP_RETURN) {
            buf_text(printer->out, as_table ? "output  output  output  (" : "    return ");
            print_returned(printer, i);
            buf_text(printer->out, as_table ? ",)  {}" : "");
        } else if (as_table) {
            buf_printf(printer->out, "%s  %.*s  %.*s  ", op_name(form->op),
                       SLICE_ARGS(printer->names[i]), SLICE_ARGS(target));
            print_cells(printer, &graph->nodes.at[i], "  ");
        } else {
            print_ir_line(printer, i, target, users[i]);
        }
        buf_byte(printer->out, '\n');
    }
}

void canonical_print(struct buf *out, const struct program *program)
{
    struct arena arena = {0};
    struct printer printer = {
        out,
        &arena,
        program,
        ARENA_NEW(&arena, struct form, program->forms.len),
        ARENA_NEW(&arena, struct slice, program->annotations.len),
        .symbols = {.names = {.arena = &arena}, .letters = {.arena = &arena}}};
    for (size_t i = 0; i < program->forms.len; i++) {
        struct slice identity;
        printer.forms[i] =
            form_restyle(&arena, &program->forms.at[i], &(struct spelling){0}, &identity);
        form_sort_keywords(&printer.forms[i]);
    }
    const bool exported = program->dialect == DIALECT_EXPORTED;
    buf_text(out, exported ? "ExportedProgram:\n" : "");
    if (program->dialect > DIALECT_EXPORTED)
        print_list(&printer, program->dialect == DIALECT_TABULAR);
    else
        print_code(&printer, program->root, exported ? 4 : 0);
    if (exported)
        print_signature(&printer);
    arena_free(&arena);
}
