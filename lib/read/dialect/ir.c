/* The `graph` dialect, which str(graph) prints. Its strings have no quotes, so arguments are
 * compared as text with the nodes cut out. */
#include "read/dialect/parsers.h"

#include "read/dialect/heading.h"
#include "read/graph/spelling.h"

static const char args_anchor[] = "](args = (", kwargs_anchor[] = "), kwargs = {";

/* call = opcode "[target=" target "](args = (" args "), kwargs = {" kwargs "})"
 * attribute = "get_attr[target=" target "]" | "self." target */
static bool parse_node(struct arena *arena, struct slice pattern, struct form *form)
{
    if (slice_eat(&pattern, "self.")) {
        *form = (struct form){OP_ATTRIBUTE, pattern};
        return true;
    }
    *form = (struct form){op_named(slice_take(&pattern, is_word))};
    if (!slice_eat(&pattern, "[target="))
        return false;
    if (form->op == OP_ATTRIBUTE) {
        form->target = pattern;
        return slice_eat_suffix(&form->target, "]");
    }
    if (!op_is_call(form->op) || !slice_cut(pattern, args_anchor, &form->target, &pattern) ||
        !slice_eat_suffix(&pattern, "})"))
        return false;
    const size_t end = slice_find_last(pattern, kwargs_anchor);
    if (end == NOT_FOUND)
        return false;
    if (form->op == OP_FUNCTION)
        slice_eat(&form->target, "builtins.");
    bare_split_arguments(arena, slice_upto(pattern, end),
                         slice_from(pattern, end + strlen(kwargs_anchor)), form);
    return true;
}

static bool starts_value(const char *at)
{
    return at[-1] == '(' || at[-1] == '[' || at[-1] == ',' ||
           (at[-1] == ' ' && (at[-2] == ',' || at[-2] == ':'));
}

/* A slice prints as its repr, where nodes have no percent sign. */
static bool cut_slice(struct builder *builder, struct slice *rest)
{
    enum { LONGEST_SLICE = 4096 };
    struct slice after = slice_upto(*rest, LONGEST_SLICE), inside;
    if (!slice_eat(&after, "slice") || !slice_starts(after, "(") || !scan_group(&after, &inside))
        return false;
    const struct slice whole = slice_between(rest->ptr, after.ptr);
    buf_add(&builder->pattern, builder_cut(builder, whole).rest);
    *rest = slice_from(*rest, whole.len);
    return true;
}

static bool cut_node(struct builder *builder, struct slice *rest)
{
    struct slice after = slice_from(*rest, 1);
    const struct slice name = slice_take(&after, is_word);
    if (name.len == 0 || after.len == 0 || !(after.ptr[0] == ',' || is_closing(after.ptr[0])) ||
        !builder_use(builder, name))
        return false;
    *rest = after;
    return true;
}

/* `rest` follows the anchor, so the bytes before it can be read. */
static void cut_arguments(struct builder *builder, struct slice rest)
{
    size_t depth = 0;
    for (size_t i = 0; i < rest.len;) {
        const char c = rest.ptr[i];
        depth += is_opening(c);
        depth -= depth > 0 && is_closing(c);
        if (depth > MAX_NESTING)
            builder->too_deep_at = builder->line;
        if ((c != '%' && c != 's') || !starts_value(rest.ptr + i)) {
            i++;
            continue;
        }
        buf_add(&builder->pattern, slice_upto(rest, i));
        rest = slice_from(rest, i);
        i = !(c == '%' ? cut_node(builder, &rest) : cut_slice(builder, &rest));
    }
    buf_add(&builder->pattern, rest);
}

static bool parse_default(struct arena *arena, struct slice pattern, struct form *form)
{
    *form = (struct form){OP_INPUT, .is_bare = true, .bare = pattern};
    form_add(arena, form, SLICE(""), pattern);
    return true;
}

/* "placeholder[target=" parameter "]" [ "(default=" value ")" ] */
static bool take_placeholder(struct builder *builder, struct slice name, struct slice rest,
                             uint32_t annotation)
{
    struct slice parameter;
    if (!slice_eat(&rest, "placeholder[target=") || !slice_cut(rest, "]", &parameter, &rest))
        return false;
    uint32_t form = builder_input_form(builder, parameter, SLICE(""));
    if (rest.len > 0) {
        if (!slice_eat(&rest, "(default=") || !slice_eat_suffix(&rest, ")") ||
            slice_starts(parameter, "*"))
            return false;
        builder_start(builder, 'd');
        buf_add(&builder->pattern, rest);
        form = builder_form(builder, parse_default);
    }
    builder_add_input(builder, name, parameter, form, annotation);
    return true;
}

/* head = "%" name " : " [ type " " ] ( "[num_users=" | "[#users=" ) digits "] = " */
static bool take_head(struct slice *text, struct slice *name, struct slice *type)
{
    struct slice rest = *text;
    if (!slice_eat(&rest, "%") || (*name = slice_take(&rest, is_word)).len == 0 ||
        !slice_eat(&rest, " : ") ||
        !(slice_cut(rest, "[num_users=", type, &rest) || slice_cut(rest, "[#users=", type, &rest)))
        return false;
    slice_take(&rest, is_digit);
    *type = slice_trim(*type);
    *text = rest;
    return slice_eat(text, "] = ");
}

/* A fragment's annotation is `Tensor "f32[2][1]cpu"`. */
static uint32_t annotation_of(struct builder *builder, struct slice type)
{
    if (slice_starts(type, "Tensor \""))
        slice_eat(&type, "Tensor ");
    return builder_annotation(builder, type);
}

/* What a fragment reads: "%" name " : " type " = PlaceHolder[target=" name "]" */
static bool take_fragment_input(struct builder *builder, struct slice text)
{
    struct slice name, type;
    if (!slice_eat(&text, "%") || !scan_name(&text, &name) || !slice_eat(&text, " : ") ||
        !slice_cut(text, " = PlaceHolder[target=", &type, &text) || !slice_eat_suffix(&text, "]") ||
        !slice_equal(text, name) || builder_lookup(builder, name) != NONE)
        return false;
    builder_add_input(builder, name, name, builder_input_form(builder, name, SLICE("")),
                      annotation_of(builder, slice_trim(type)));
    return true;
}

/* FX defines no name twice. Where text does, a later use may mean either node. */
static void parse_line(struct builder *builder, struct slice text)
{
    struct slice rest = text, name, type;
    if (!take_head(&rest, &name, &type) || builder_lookup(builder, name) != NONE) {
        if (!take_fragment_input(builder, text))
            builder_add_text(builder, SLICE(""), text, slice_starts(text, "%"));
        return;
    }
    struct graph *graph = builder->scope->graph;
    if (slice_ends(slice_between(text.ptr, rest.ptr), "=0] = "))
        VEC_PUSH(builder->arena, graph->unused, (uint32_t)graph->nodes.len);
    builder_expect_name(builder, name);
    const uint32_t annotation = annotation_of(builder, type);
    if (take_placeholder(builder, name, rest, annotation))
        return;
    const size_t anchor = slice_find(rest, args_anchor);
    const size_t split = anchor == NOT_FOUND ? rest.len : anchor + strlen(args_anchor);
    builder_start(builder, 'g');
    buf_add(&builder->pattern, slice_upto(rest, split));
    cut_arguments(builder, slice_from(rest, split));
    const uint32_t form = builder_form(builder, parse_node);
    if (builder->program->forms.at[form].op == OP_OPAQUE)
        builder_add_text(builder, name,
                         slice_between(type.len ? type.ptr : rest.ptr, slice_end(rest)), false);
    else
        builder_add(builder, name, form, annotation);
}

/* The blanks that end a line are the string's own, but for `padding` of them. */
static void add_string_line(struct buf *joined, const struct line *line, size_t margin_width,
                            size_t padding)
{
    const size_t own = line->trailing > padding ? line->trailing - padding : 0;
    const struct slice text = {line->text.ptr, line->text.len + own};
    buf_add(joined, slice_from(text, smaller(slice_indent(text), margin_width)));
}

/* A string with a newline carries its node onto the next lines, which the printer did not indent.
 * The node's last line shows how many blanks a wrapper has added to each. */
static struct slice join_node(struct builder *builder, size_t *index, size_t margin_width)
{
    const struct lines lines = builder->program->lines;
    size_t last = *index;
    while (last + 1 < lines.len && !slice_ends(lines.at[last].text, "})"))
        last++;
    struct buf joined = {.arena = builder->arena};
    add_string_line(&joined, &lines.at[*index], SIZE_MAX, lines.at[last].trailing);
    while (*index < last) {
        const struct line *line = &lines.at[++*index];
        /* The string's empty lines are gone, but the numbers show them. */
        for (uint32_t empty = line[-1].number + 1; empty < line->number; empty++)
            buf_byte(&joined, '\n');
        buf_byte(&joined, '\n');
        add_string_line(&joined, line, margin_width, lines.at[last].trailing);
    }
    return buf_slice(&joined);
}

static bool take_return(struct builder *builder, size_t *index, struct slice text)
{
    if (!slice_starts(text, "return ") || builder->scope->graph->returns)
        return false;
    size_t last = *index;
    const struct statement statement = statement_join(builder, &last);
    /* A bare string that is returned may hold a # of its own. */
    if ((last == *index && statement.text.len < text.len) ||
        !outputs_parse(builder, &statement,
                       slice_trim(slice_from(statement.text, strlen("return"))),
                       ANNOTATION_HIDDEN_TYPE))
        return false;
    *index = last;
    return true;
}

/* A fragment ends in `return %a,%b`, with what its kernel writes. */
static bool take_fragment_return(struct builder *builder, struct slice text)
{
    if (!slice_eat(&text, "return %") || builder->scope->graph->returns)
        return false;
    struct buf outputs = {.arena = &builder->scratch};
    buf_byte(&outputs, '(');
    for (struct slice name; slice_cut(text, ",%", &name, &text); buf_byte(&outputs, ','))
        buf_add(&outputs, name);
    buf_printf(&outputs, "%.*s,)", SLICE_ARGS(text));
    const struct statement statement = {buf_slice(&outputs), .line = builder->line};
    return outputs_parse(builder, &statement, statement.text, ANNOTATION_HIDDEN_TYPE);
}

/* Up to 1.8 the inputs stand in the heading. */
static void add_parameters(struct builder *builder, struct slice heading)
{
    struct slice before, parameters;
    if (!slice_cut(heading, "(", &before, &parameters))
        return;
    slice_eat_suffix(&parameters, "):");
    for (struct slice name; scan_next_part(&parameters, ',', &name);)
        builder_add_input(builder, SLICE(""), name, builder_input_form(builder, name, SLICE("")),
                          ANNOTATION_HIDDEN_TYPE);
}

/* A delegate's body follows the attribute that holds it, and that one's backend_id. */
static void open_delegate(struct builder *builder, struct slice heading)
{
    struct graph *parent = builder->scope->graph;
    struct slice name = SLICE("GraphModule");
    for (size_t back = 1; back <= 2 && back <= parent->nodes.len; back++) {
        const struct form *form =
            form_of(builder->program, &parent->nodes.at[parent->nodes.len - back]);
        if (form->op == OP_ATTRIBUTE)
            name = form->target;
    }
    struct graph *body = builder_open(builder, name, 0)->graph;
    VEC_PUSH(builder->arena, parent->children, body);
    add_parameters(builder, heading);
}

bool ir_parse(struct builder *builder, size_t first, struct error *err)
{
    struct program *program = builder->program;
    const bool has_heading = !graph_is_ir_node(slice_trim_left(program->lines.at[first].text));
    const struct slice heading = has_heading ? program->lines.at[first].text : SLICE("");
    const bool is_fragment = graph_is_fragment_heading(slice_trim_left(heading));
    VEC(struct scope *) outer = {0};
    program->root = builder_open(builder, SLICE("graph"), program->lines.len)->graph;
    add_parameters(builder, heading);

    for (size_t i = first + has_heading; i < program->lines.len; i++) {
        struct slice text = slice_trim_left(program->lines.at[i].text);
        builder->line = program->lines.at[i].number;
        if (graph_ir_node_is_open(text))
            text = join_node(builder, &i, slice_indent(heading));
        /* After a line that is not understood, a # may be inside a string. */
        if (text.ptr[0] == '#' && program->unparsed_lines == 0)
            continue;
        if (graph_is_delegate_heading(text)) {
            if (outer.len == MAX_NESTING)
                return error_too_deep(err, place_at(program->lines.file, builder->line), "graphs");
            VEC_PUSH(&builder->scratch, outer, builder->scope);
            open_delegate(builder, text);
        } else if (!(is_fragment && take_fragment_return(builder, text)) &&
                   !take_return(builder, &i, text)) {
            parse_line(builder, text);
        } else if (outer.len > 0) {
            builder->scope = outer.at[--outer.len];
        }
    }
    if (outer.len > 0)
        builder->scope = outer.at[0];
    /* Up to 2.8 a fragment has no return. */
    program->root->returns |= is_fragment;
    return true;
}
