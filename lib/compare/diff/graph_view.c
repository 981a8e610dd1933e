/* The nodes of a graph section as lines of code, whatever dialect they were read from. */
#include "compare/check/graph_pair.h"
#include "compare/check/inputs.h"
#include "compare/diff/wording.h"

#include "read/graph/dynamo.h"
#include "read/graph/keys.h"
#include "read/graph/members.h"
#include "read/graph/print.h"
#include "read/graph/source_line.h"

static uint32_t node_line(const struct section *section, enum side side, uint32_t element)
{
    const struct graph_pair *pair = section->data;
    return flow_node(&pair->flows[side], element)->line;
}

static struct slice node_name(const struct section *section, enum side side, uint32_t element)
{
    const struct graph_pair *pair = section->data;
    const struct flow *flow = &pair->flows[side];
    if (flow->role[element] == ROLE_INPUT && element < pair->member_names[side].len &&
        pair->member_names[side].at[element].len > 0)
        return pair->member_names[side].at[element];
    return flow_node(flow, element)->name;
}

static struct slice partner_name(const struct section *section, uint32_t element)
{
    const struct graph_pair *pair = section->data;
    const uint32_t partner = pair->match.pairing.of[EXPECTED][element];
    return partner == NONE ? SLICE("") : node_name(section, ACTUAL, partner);
}

static void spell_members(struct arena *arena, struct graph_pair *pair, enum side side)
{
    const struct flow *flow = &pair->flows[side];
    const uint32_t count = pair->inlined[side] ? flow->len : flow->inputs;
    for (uint32_t i = 0; i < count; i++) {
        /* The parameter keeps the capitals that the node's name has lost. */
        const struct slice name = i < flow->inputs && flow->inputs == flow->graph->inputs.len
                                      ? flow->graph->inputs.at[i].parameter
                                      : flow_node(flow, i)->name;
        const struct slice path =
            flow->role[i] == ROLE_INPUT ? dynamo_member_path(arena, name) : SLICE("");
        while (path.len > 0 && pair->member_names[side].len <= i)
            VEC_PUSH(arena, pair->member_names[side],
                     pair->member_names[side].len < i ? SLICE("") : path);
    }
}

void graph_name_members(struct arena *arena, struct graph_pair *pair)
{
    for (int side = 0; side < SIDES; side++)
        spell_members(arena, pair, side);
    /* A parameter that became a buffer keeps its path, so only the full names show the change. */
    for (uint32_t e = 0;
         e < smaller(pair->flows[EXPECTED].inputs, pair->member_names[EXPECTED].len); e++) {
        const uint32_t a = pair->match.pairing.of[EXPECTED][e];
        if (a >= smaller(pair->flows[ACTUAL].inputs, pair->member_names[ACTUAL].len) ||
            check_source_names(pair->flows, e, a))
            continue;
        struct slice *older = &pair->member_names[EXPECTED].at[e],
                     *newer = &pair->member_names[ACTUAL].at[a];
        if (slice_equal(*older, *newer))
            *older = *newer = SLICE("");
    }
}

static size_t node_operands(const struct section *section, enum side side, uint32_t element,
                            const uint32_t **out)
{
    const struct graph_pair *pair = section->data;
    *out = flow_operands(&pair->flows[side], element);
    return flow_arity(&pair->flows[side], element);
}

/* Dialects that differ are shown as they were compared, so that only real differences stand out. */
static const struct form *shown_form(const struct graph_pair *pair, enum side side,
                                     uint32_t element)
{
    const struct form_table *table = pair->annotations->table;
    return table->restyled ? &flow_form(&pair->flows[side], element)->form
                           : form_of(table->programs[side], flow_node(&pair->flows[side], element));
}

/* A name for each hole of the element's form. */
static const struct slice *operand_names(struct arena *arena, const struct section *section,
                                         enum side side, uint32_t element)
{
    const struct graph_pair *pair = section->data;
    const struct flow *flow = &pair->flows[side];
    const struct node *node = flow_node(flow, element);
    const uint32_t holes = form_of(flow_program(flow), node)->holes;
    struct slice *names = ARENA_NEW(arena, struct slice, holes);
    for (uint32_t i = 0; i < holes; i++)
        names[i] = flow->graph->nodes.at[operands_of(flow->graph, node)[i]].name;
    for (uint32_t k = 0; k < flow_arity(flow, element); k++)
        names[flow_form(flow, element)->holes[k]] =
            node_name(section, side, flow_operands(flow, element)[k]);
    return names;
}

/* Only the parts that are compared. */
static void print_annotation(const struct graph_pair *pair, enum side side, uint32_t element,
                             const char *before, struct buf *out)
{
    const struct slice *parts = flow_annotation(&pair->flows[side], element)->text;
    const struct annotation *annotation = flow_printed_annotation(&pair->flows[side], element);
    if (parts[PART_TYPE].len > 0)
        buf_printf(out, "%s%.*s", before, SLICE_ARGS(annotation->text));
    if (parts[PART_DTYPE].len + parts[PART_SHAPE].len + parts[PART_STRIDE].len +
            parts[PART_DEVICE].len ==
        0)
        return;
    buf_printf(out, "%s\"%.*s", before, SLICE_ARGS(parts[PART_DTYPE]));
    renaming_print(pair->annotations, side, parts[PART_SHAPE], out);
    renaming_print(pair->annotations, side, parts[PART_STRIDE], out);
    buf_printf(out, "%.*s%s%.*s\"", SLICE_ARGS(parts[PART_DEVICE]),
               parts[PART_WRAPPER].len ? " in " : "", SLICE_ARGS(parts[PART_WRAPPER]));
}

static void print_return(struct arena *arena, const struct section *section, enum side side,
                         uint32_t element, struct buf *out)
{
    const struct graph_pair *pair = section->data;
    const struct slice brackets = shown_form(pair, side, element)->target;
    uint32_t first = element;
    while (first > 0 && pair->flows[side].role[first - 1] == ROLE_OUTPUT)
        first--;
    buf_text(out, "return ");
    buf_add(out, slice_upto(brackets, brackets.len - 1));
    for (uint32_t i = first; i < element; i++) {
        buf_text(out, i > first ? ", " : "");
        print_output(out, shown_form(pair, side, i), operand_names(arena, section, side, i));
    }
    buf_text(out, element - first == 1 && slice_is(brackets, "()") ? "," : "");
    buf_add(out, slice_from(brackets, brackets.len - 1));
    print_annotation(pair, side, element, " -> ", out);
}

static void print_input(const struct section *section, enum side side, uint32_t element,
                        struct buf *out)
{
    const struct graph_pair *pair = section->data;
    const struct form *form = shown_form(pair, side, element);
    const struct slice key = keys_of_input(form), name = node_name(section, side, element);
    buf_printf(out, "input %.*s%.*s", SLICE_ARGS(form->target), SLICE_ARGS(name));
    print_annotation(pair, side, element, ": ", out);
    if (key.len > 0) {
        buf_printf(out, " (keyword %.*s)", SLICE_ARGS(key));
        return;
    }
    buf_text(out, form->arguments.len > 0 ? " = " : "");
    print_arguments(out, form, 0, NULL);
}

/* Metadata that both sides have alike would only be noise. */
static void print_metadata(const struct graph_pair *pair, enum side side, uint32_t element,
                           struct buf *out)
{
    const uint32_t partner = pair->match.pairing.of[side][element];
    if (pair->metadata &&
        (partner == NONE || pair->other_metadata[side == EXPECTED ? element : partner]))
        graph_print_metadata(out, "  # ", pair->programs[side], pair->flows[side].graph,
                             flow_node(&pair->flows[side], element));
}

static void node_text(const struct section *section, enum side side, uint32_t element,
                      struct buf *out)
{
    const struct graph_pair *pair = section->data;
    const struct form *form = shown_form(pair, side, element);
    const struct slice name = node_name(section, side, element);
    struct arena arena = {0};
    const struct slice *names = operand_names(&arena, section, side, element);
    switch ((enum role)pair->flows[side].role[element]) {
    case ROLE_INPUT:
        print_input(section, side, element, out);
        break;
    case ROLE_BODY:
        buf_add(out, name);
        print_annotation(pair, side, element, ": ", out);
        buf_text(out, name.len == 0 ? "" : form_is_in_place(form) ? " = (" : " = ");
        print_expression(out, form, names, true);
        buf_text(out, name.len > 0 && form_is_in_place(form) ? ")" : "");
        break;
    case ROLE_OUTPUT:
        buf_text(out, "output ");
        print_output(out, form, names);
        break;
    case ROLE_RETURN:
        print_return(&arena, section, side, element, out);
        break;
    case ROLE_SIGNATURE:
        buf_printf(out, "signature %.*s(", SLICE_ARGS(form->target));
        print_arguments(out, &flow_form(&pair->flows[side], element)->form, 0, names);
        buf_byte(out, ')');
        break;
    case ROLE_RANGES:
        buf_text(out, "ranges ");
        renaming_print(pair->annotations, side,
                       flow_printed_annotation(&pair->flows[side], element)->text, out);
        break;
    case ROLE_CUT_OFF:
        buf_printf(out, "(cut off: %.*s)", SLICE_ARGS(form->target));
        break;
    }
    print_metadata(pair, side, element, out);
    arena_free(&arena);
}

static void node_source(const struct section *section, enum side side, uint32_t element,
                        struct buf *out)
{
    const struct graph_pair *pair = section->data;
    source_line_print(out, pair->programs[side], flow_node(&pair->flows[side], element), true);
}

static void node_change(const struct section *section, const struct step *step, struct buf *out)
{
    struct arena arena = {0};
    differences_describe(differences_of(&arena, section->data, step), AS_NOTE, out);
    arena_free(&arena);
}

const struct section_view graph_view = {node_line,     node_text, node_change, node_source,
                                        node_operands, node_name, partner_name};
