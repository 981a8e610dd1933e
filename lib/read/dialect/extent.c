#include "read/dialect/extent.h"

#include "base/input/peel.h"
#include "base/syntax/scan.h"

/* The lines of a heading come in this order, and each is optional up to PARAMETERS. */
enum state {
    START,
    TRACED,
    BANNER,
    EXPORTED,
    CLASS,
    WRAP,
    PARAMETERS,
    FIRST_STATEMENT,
    BODY,
    RETURNING,
    RETURNED,
    NESTED_CLASS,
    SIGNATURE,
    LONE_SIGNATURE,
    RANGES,
    IR_BODY,
    IR_RETURNED,
    TABLE_BODY,
    TABLE_END,
};
enum { HAS_CLASS = 1, LABELLED = 2, OTHER_NAME = 4 };

static enum state heading_state(struct slice text)
{
    struct slice name;
    if (graph_is_def_heading(text))
        return PARAMETERS;
    if (graph_class_heading(text, &name))
        return CLASS;
    if (graph_is_ir_heading(text))
        return IR_BODY;
    if (graph_is_table_heading(text))
        return TABLE_BODY;
    if (graph_is_wrap_line(text))
        return WRAP;
    if (slice_is(text, "ExportedProgram:"))
        return EXPORTED;
    return slice_is(text, "TRACED GRAPH") ? TRACED : START;
}

/* Even a graph that was cut off ends where something else clearly starts. */
static bool starts_something_else(struct slice text)
{
    return heading_state(text) != START || is_markdown_fence(text) ||
           slice_is(text, "TREE_GUARD_MANAGER:") || slice_is(text, "GUARDS:") ||
           slice_starts(text, "Recompiling function ");
}

/* Stays in `open` while the statement's brackets do. */
static bool follow_brackets(struct extent *extent, struct slice text, enum state open,
                            enum state closed)
{
    extent->depth += graph_is_whole_def(text) ? 0 : scan_bracket_balance(text);
    extent->state = (uint8_t)(extent->depth > 0 ? open : closed);
    if (extent->depth < 0)
        extent->depth = 0;
    return true;
}

static bool continues_heading(struct extent *extent, struct slice text, size_t indent)
{
    const enum state now = extent->state;
    const bool banner = now == TRACED && slice_starts(text, "=====") && slice_ends(text, "=====");
    const enum state next = banner ? BANNER : heading_state(text);
    if (next < now || (next == now && now != WRAP) || (next > PARAMETERS && now >= EXPORTED))
        return false;
    extent->state = (uint8_t)next;
    extent->indent = indent;
    extent->form |= next == CLASS ? HAS_CLASS : 0;
    extent->confirmed = next >= PARAMETERS;
    return next != PARAMETERS || follow_brackets(extent, text, PARAMETERS, FIRST_STATEMENT);
}

/* In a log, a node that no heading has announced would be lost as chatter. */
static bool opens_without_heading(struct extent *extent, struct slice text)
{
    if (!graph_is_ir_node(slice_trim_left(text)))
        return false;
    extent->state = IR_BODY;
    extent->in_string = graph_ir_node_is_open(slice_trim_left(text));
    extent->indent = slice_indent(text);
    extent->confirmed = true;
    return true;
}

bool graph_may_be_in(const struct origin *origin)
{
    return !slice_starts(origin->artifact, "trace_") &&
           !slice_starts(origin->artifact, "recompiles") &&
           !slice_is(origin->artifact, "graph_breaks");
}

bool graph_opens(struct extent *extent, struct slice text, const struct origin *origin)
{
    return (continues_heading(extent, slice_trim_left(text), slice_indent(text)) ||
            (origin->logged && opens_without_heading(extent, text))) &&
           graph_may_be_in(origin);
}

bool graph_function_opens(struct extent *extent, struct slice text, const struct origin *origin)
{
    struct slice name;
    if (!graph_function_heading(slice_trim_left(text), &name) || !graph_may_be_in(origin))
        return false;
    extent->form = OTHER_NAME;
    extent->indent = slice_indent(text);
    return follow_brackets(extent, text, PARAMETERS, FIRST_STATEMENT);
}

struct slice graph_function_name(struct slice text)
{
    struct slice name = {0};
    graph_function_heading(slice_trim_left(text), &name);
    return slice_is(name, "forward") ? SLICE("") : name;
}

bool graph_signature_opens(struct extent *extent, struct slice text, const struct origin *origin)
{
    if (!graph_starts_signature(slice_trim_left(text)) || !graph_may_be_in(origin))
        return false;
    extent->state = LONE_SIGNATURE;
    extent->confirmed = slice_contains(text, "ExportGraphSignature(") && slice_ends(text, ")");
    return true;
}

size_t graph_label_length(struct slice text)
{
    static const char *const keywords[] = {"graph(", "class ", "ExportedProgram:", "def forward(",
                                           "opcode "};
    if (!slice_ends(text, ":") && !slice_ends(text, "kwargs") && !slice_ends(text, "def forward("))
        return 0;
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        const size_t at = slice_find_last(text, keywords[i]);
        if (at != NOT_FOUND && at > 0 && !is_word_or_dot(text.ptr[at - 1]) &&
            !is_quote(text.ptr[at - 1]) && heading_state(slice_from(text, at)) != START)
            return at;
    }
    return 0;
}

size_t graph_heading_offset(struct slice text)
{
    static const char *const starts[] = {"def ", "Graph signature:", "ExportGraphSignature("};
    if (slice_ends(text, "# inputs"))
        return text.len - strlen("# inputs");
    if (text.len == 0 || !(strchr(":()", slice_end(text)[-1]) || slice_ends(text, "kwargs")))
        return NOT_FOUND;
    const size_t label = graph_label_length(text);
    if (label > 0 || heading_state(slice_trim_left(text)) != START)
        return label;
    size_t at = NOT_FOUND;
    for (size_t i = 0; i < COUNT_OF(starts) && at == NOT_FOUND; i++)
        at = slice_find(text, starts[i]);
    return at;
}

bool graph_opens_after_label(struct extent *extent, struct slice text, const struct origin *origin)
{
    if (!graph_opens(extent, text, origin))
        return false;
    extent->form |= extent->confirmed ? LABELLED : 0;
    extent->confirmed = false;
    return true;
}

/* Any sentence may end in "graph():", so the next line must look the part too. */
static bool confirms_label(enum state state, struct slice text, size_t indent)
{
    if (state == IR_BODY)
        return text.ptr[0] == '%' || slice_starts(text, "return ");
    if (state == TABLE_BODY)
        return slice_starts(text, "---");
    if (indent == 0)
        return false;
    struct slice rest = text, name;
    return slice_contains(text, " = ") || slice_starts(text, "return ") ||
           (scan_name(&rest, &name) && rest.len > 0 && strchr(".,:([", rest.ptr[0]));
}

/* Any Python function opens. Until frees show that FX printed it, each line must look like FX's,
 * so that it takes no line that could start another item. */
static bool fits_function(struct extent *extent, struct slice text, size_t indent)
{
    struct slice unmarked = text, rest = text, name;
    peel_any_margin(&unmarked);
    if (extent->state >= RETURNING || starts_something_else(slice_trim_left(unmarked)) ||
        graph_label_length(text) > 0 || graph_function_heading(text, &name))
        return false;
    if (extent->state == PARAMETERS || text.ptr[0] == '#')
        return true;
    if (extent->state == BODY && !extent->collapsed && indent <= extent->indent)
        return false;
    extent->confirmed = graph_has_frees(text, indent <= extent->indent + 1);
    return scan_name(&rest, &name) && (slice_contains(rest, "= ") || slice_starts(rest, ": "));
}

static bool continues_lone_signature(struct extent *extent, struct slice text)
{
    if (graph_is_signature_entry(text, extent->confirmed))
        return extent->confirmed = true;
    if (extent->confirmed && graph_is_ranges_line(text)) {
        extent->state = RANGES;
        return true;
    }
    return slice_is(text, "# outputs") || (slice_is(text, "# inputs") && !extent->confirmed);
}

static bool continues_after_return(struct extent *extent, struct slice text, size_t indent,
                                   struct lines taken)
{
    struct slice name;
    if (extent->form & HAS_CLASS && graph_class_heading(text, &name) &&
        (extent->collapsed ? awaited_is_nested(extent, taken, name) : indent >= extent->indent)) {
        extent->state = NESTED_CLASS;
        return true;
    }
    return graph_is_profiler_marker(text, &name) ||
           (indent > extent->indent && !extent->collapsed && !is_markdown_fence(text));
}

static bool continues_code(struct extent *extent, struct slice text, size_t indent,
                           struct lines taken)
{
    if (text.ptr[0] == '#')
        return extent->state != RETURNED || indent > extent->indent;
    if (extent->form & HAS_CLASS && graph_is_signature_heading(text)) {
        extent->state = SIGNATURE;
        return true;
    }
    if (extent->state == RETURNED)
        return continues_after_return(extent, text, indent, taken);
    if (extent->state == NESTED_CLASS && graph_is_def_heading(text))
        return follow_brackets(extent, text, PARAMETERS, BODY);
    if (extent->state == NESTED_CLASS && graph_is_wrap_line(text))
        return true;
    if (indent <= extent->indent && starts_something_else(text))
        return continues_after_return(extent, text, indent, taken);
    if (extent->state == PARAMETERS)
        return follow_brackets(extent, text, PARAMETERS, FIRST_STATEMENT);
    if (extent->state == FIRST_STATEMENT)
        extent->collapsed = indent <= extent->indent;
    struct slice rest = text;
    if (extent->state == RETURNING ||
        (slice_eat(&rest, "return") && !slice_take(&rest, is_word).len))
        return follow_brackets(extent, text, RETURNING, RETURNED);
    extent->state = BODY;
    return true;
}

bool graph_continues(struct extent *extent, struct slice text, struct lines taken)
{
    const size_t indent = slice_indent(text);
    text = slice_from(text, indent);
    if (extent->form & OTHER_NAME && !extent->confirmed)
        return fits_function(extent, text, indent) && continues_code(extent, text, indent, taken);
    /* Most lines: a statement in the middle of a body. */
    if (extent->state == BODY && indent > extent->indent && text.ptr[0] != 'r' &&
        text.ptr[0] != 'G')
        return true;
    if (extent->form & LABELLED && !extent->confirmed) {
        if (text.ptr[0] == '#' && indent > 0)
            return true;
        extent->confirmed = confirms_label(extent->state, text, indent);
        if (!extent->confirmed)
            return false;
    }
    switch ((enum state)extent->state) {
    case SIGNATURE:
        if (graph_is_ranges_line(text))
            extent->state = RANGES;
        return !starts_something_else(text);
    case LONE_SIGNATURE:
        return continues_lone_signature(extent, text);
    case RANGES:
        return slice_starts(text, "Equality constraints:");
    case IR_BODY:
        if (extent->in_string) {
            extent->in_string = !slice_ends(text, "})");
            return true;
        }
        if (graph_ir_node_is_open(text))
            extent->in_string = true;
        else if (graph_is_delegate_heading(text))
            extent->depth++;
        else if (slice_starts(text, "return ") && extent->depth-- == 0)
            extent->state = IR_RETURNED;
        return text.ptr[0] == '%' || !starts_something_else(text);
    case IR_RETURNED:
        return (indent > extent->indent || text.ptr[0] == '%') && !starts_something_else(text);
    case TABLE_BODY:
        if (slice_starts(text, "output "))
            extent->state = TABLE_END;
        return !starts_something_else(text);
    case TABLE_END:
        return slice_starts(text, "call_") || slice_starts(text, "get_attr ");
    default:
        return extent->confirmed ? continues_code(extent, text, indent, taken)
                                 : continues_heading(extent, text, indent);
    }
}
