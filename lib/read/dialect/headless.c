#include "read/dialect/extent.h"

#include "base/syntax/scan.h"

enum state { NODES, CALLED_TORCH, RETURNING, RETURNED };
/* A node is looked for only so far into a line, which keeps the cost linear. */
enum { LONGEST_LABEL = 512 };

/* row = opcode name target "(" args ")" "{" kwargs "}" */
static bool is_row(struct slice text)
{
    return op_named(slice_take(&text, is_word)) != OP_OPAQUE && slice_eat(&text, " ") &&
           slice_contains(text, " (") && slice_ends(text, "}");
}

static bool is_node_comment(struct slice text)
{
    static const char *const starts[] = {"# File: ",       "# Annotation: ",  "# recompute: ",
                                         "# ac_graph_id:", "# No stacktrace", "# Backward of "};
    return STARTS_WITH_ANY(text, starts);
}

/* ": " ( '"f32[2]"' | "f32[2]" | "Sym(s0)" ), but not what follows the colon of a label */
static bool take_shape(struct slice *text)
{
    struct slice rest = *text, inside;
    if (!slice_eat(&rest, ": "))
        return false;
    const bool quoted = slice_eat(&rest, "\"");
    const struct slice dtype = slice_take(&rest, is_word);
    const bool is_dtype = dtype.len > 1 && strchr("bcfiu", dtype.ptr[0]) &&
                          (is_digit(dtype.ptr[1]) || slice_is(dtype, "bf16"));
    if (!(is_dtype || slice_is(dtype, "Sym") || (quoted && dtype.len > 0)) ||
        !scan_group(&rest, &inside) || (quoted && !slice_cut(rest, "\"", &inside, &rest)))
        return false;
    *text = rest;
    return true;
}

/* " : " type, where the type is one that no variable would be named after */
static bool take_type(struct slice *text)
{
    struct slice rest = *text, inside;
    if (!slice_eat(&rest, " : "))
        return false;
    const struct slice type = slice_take(&rest, is_word_or_dot);
    if (!scan_group(&rest, &inside) && !slice_contains(type, ".") &&
        !slice_among(type, "int float bool str"))
        return false;
    *text = rest;
    return true;
}

static bool is_operator_byte(char c)
{
    return c != '\0' && strchr("+-*/%&|^@<>", c);
}

/* statement = name ( shape | type | "[" index "]" | { ", " name } [ "," ] ) " " [ operator ] "= "
 */
static bool is_statement(struct slice text)
{
    struct slice part;
    if (!scan_name(&text, &part))
        return false;
    if (!take_shape(&text) && !take_type(&text) &&
        !(slice_starts(text, "[") && scan_group(&text, &part)))
        while (slice_eat(&text, ",") && slice_starts(text, " ") && !slice_starts(text, " =")) {
            text = slice_trim_left(text);
            slice_take(&text, is_word);
        }
    if (!slice_eat(&text, " "))
        return false;
    slice_take(&text, is_operator_byte);
    return slice_starts(text, "= ");
}

bool headless_is_printed_by_fx(struct slice statement)
{
    struct slice rest = statement;
    slice_take(&rest, is_word);
    return graph_has_frees(statement, true) || take_shape(&rest) ||
           slice_starts(rest, " = torch.ops.aten.");
}

static size_t find(struct slice text, bool (*is_start)(struct slice))
{
    for (size_t at = 0; at < text.len && at < LONGEST_LABEL; at++)
        if ((at == 0 || !is_word(text.ptr[at]) || !is_word_or_dot(text.ptr[at - 1])) &&
            is_start(slice_from(text, at)))
            return at;
    return NOT_FOUND;
}

static bool is_code(struct slice text)
{
    return text.ptr[0] == '#' ? is_node_comment(text) : is_statement(text);
}

/* The first test of each dialect is a quick one, which most chatter fails. */
size_t headless_find(struct slice text, enum dialect *dialect)
{
    size_t at = NOT_FOUND;
    if (slice_has_byte(text, '%') && slice_contains(text, "[target=") &&
        (at = find(text, graph_is_ir_node)) != NOT_FOUND)
        *dialect = DIALECT_GRAPH;
    else if (slice_ends(text, "}") && (at = find(text, is_row)) != NOT_FOUND)
        *dialect = DIALECT_TABULAR;
    else if ((slice_contains(text, "= ") || slice_has_byte(text, '#')) &&
             (at = find(text, is_code)) != NOT_FOUND)
        *dialect = DIALECT_CODE;
    return at;
}

void headless_open(struct extent *extent, struct slice text, enum dialect dialect)
{
    *extent = (struct extent){.form = (uint8_t)dialect, .confirmed = dialect != DIALECT_CODE};
    headless_continues(extent, text, false);
}

static bool take_return(struct extent *extent, struct slice text)
{
    extent->depth += scan_bracket_balance(text);
    extent->state = extent->depth > 0 && extent->form == DIALECT_CODE ? RETURNING : RETURNED;
    return true;
}

bool headless_continues(struct extent *extent, struct slice text, bool after_chatter)
{
    const size_t indent = slice_indent(text);
    const bool in_line = !after_chatter || indent == extent->indent;
    text = slice_from(text, indent);
    if (extent->in_string) {
        extent->in_string = !slice_ends(text, "})");
        return true;
    }
    if (extent->state >= RETURNING)
        return extent->state == RETURNING && take_return(extent, text);
    if (extent->form == DIALECT_TABULAR) {
        extent->state = is_row(text) && slice_starts(text, "output ") ? RETURNED : NODES;
        return is_row(text);
    }
    if (slice_starts(text, "return ")) {
        /* FX frees nothing that it returns, so a short graph may have no frees. */
        extent->confirmed |= extent->state == CALLED_TORCH && indent == extent->indent;
        return extent->confirmed && in_line && take_return(extent, text);
    }
    if (extent->form == DIALECT_GRAPH) {
        if (!graph_is_ir_node(text))
            return false;
        extent->in_string = graph_ir_node_is_open(text);
    } else if (is_node_comment(text) || slice_is(text, "#")) {
        return true;
    } else if (is_statement(text) && (in_line || headless_is_printed_by_fx(text))) {
        extent->confirmed |= headless_is_printed_by_fx(text);
        extent->state = slice_contains(text, " = torch.") ? CALLED_TORCH : extent->state;
    } else {
        return false;
    }
    extent->indent = indent;
    return true;
}
