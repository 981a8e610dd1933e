/* The canonical form of an export signature. */
#include "read/graph/reprint.h"

#include "read/graph/print.h"

/* Prints `before` and the field's value, if the entry has it. A node's name goes between `quote`.
 */
static void print_field(struct reprinter *printer, const struct node *node, const char *key,
                        const char *before, const char *quote)
{
    const struct argument *field = form_argument(&printer->forms[node->form], slice_of(key));
    if (!field)
        return;
    const bool is_node = field->value.ptr[0] == HOLE;
    struct slice value = field->value;
    if (!quote[0])
        value_string_inside(value, &value);
    buf_printf(printer->out, "%s%s", before, is_node ? quote : "");
    print_filled(printer->out, value, reprint_operands(printer, node), field->first_hole);
    buf_text(printer->out, is_node ? quote : "");
}

/* From 2.8 a target stands between apostrophes, whatever it holds. */
static void print_raw_target(struct reprinter *printer, const struct node *node)
{
    const struct argument *field = form_argument(&printer->forms[node->form], SLICE("target"));
    if (!field)
        return;
    struct buf raw = {.arena = printer->arena};
    value_print(&raw, field->value, (struct value_style){.bare = true});
    buf_text(printer->out, " target='");
    print_filled(printer->out, buf_slice(&raw), reprint_operands(printer, node), field->first_hole);
    buf_byte(printer->out, '\'');
}

/* As 2.5 prints it, since later releases leave out the values of constant arguments. */
static void print_spec(struct reprinter *printer, const struct node *node, size_t number)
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
    print_field(printer, node, "target", ", target=", "'");
    print_field(printer, node, "persistent", ", persistent=", "");
    buf_byte(printer->out, ')');
}

static void print_entry(struct reprinter *printer, const struct node *node, size_t number)
{
    /* Without the code, only this comment says where the inputs end. */
    if (printer->program->lacks_code && number == printer->graph->inputs.len)
        buf_text(printer->out, "    # outputs\n");
    buf_text(printer->out, "    ");
    print_field(printer, node, "", "", "");
    buf_printf(printer->out, ": %.*s", SLICE_ARGS(printer->forms[node->form].target));
    print_raw_target(printer, node);
    print_field(printer, node, "persistent", " persistent=", "");
    buf_byte(printer->out, '\n');
}

void reprint_signature(struct reprinter *printer)
{
    const bool one_line = printer->program->details & DETAIL_ARGUMENT_CLASSES;
    const struct graph *graph = printer->program->root;
    reprint_name_nodes(printer, graph);
    buf_text(printer->out, one_line ? "Graph signature: ExportGraphSignature(input_specs=["
                                    : "Graph signature:\n");
    const struct node *ranges = NULL;
    size_t number = 0;
    VEC_EACH (const struct node, node, graph->nodes) {
        if (printer->forms[node->form].op == OP_RANGES)
            ranges = node;
        else if (printer->forms[node->form].op == OP_SIGNATURE)
            (one_line ? print_spec : print_entry)(printer, node, number++);
    }
    if (one_line)
        buf_text(printer->out, number <= graph->inputs.len ? "], output_specs=[])\n" : "])\n");
    if (ranges)
        buf_printf(printer->out, "Range constraints: %.*s\n",
                   SLICE_ARGS(reprint_annotation(printer, ranges->annotation)));
}
