/* The table that print_tabular() prints. Cells are found by their syntax, not by their columns,
 * which a log shifts and a web page collapses. */
#include "read/dialect/parsers.h"

struct row {
    enum op op;
    struct slice name, target;
    struct slice args, kwargs; /* without their brackets */
};

/* target-and-cells = ( repr | text ) blanks "(" args ")" "{" kwargs "}" */
static bool split_target(struct slice rest, struct row *row)
{
    const char *start = rest.ptr;
    scan_angled(&rest, &row->target);
    rest = slice_from(rest, slice_find(rest, " ("));
    row->target = slice_trim(slice_between(start, rest.ptr));
    return slice_eat(&rest, " ") && scan_group(&rest, &row->args) &&
           is_group(slice_trim_left(rest), "{", &row->kwargs);
}

/* row = opcode name target-and-cells */
static bool split_row(struct slice rest, struct row *row)
{
    row->op = op_named(slice_take(&rest, is_not_blank));
    rest = slice_trim_left(rest);
    row->name = slice_take(&rest, is_not_blank);
    return row->op != OP_OPAQUE && split_target(slice_trim_left(rest), row);
}

/* The pattern is a row without its name and padding. */
static bool parse_node(struct arena *arena, struct slice pattern, struct form *form)
{
    struct row row;
    *form = (struct form){op_named(slice_take(&pattern, is_not_blank))};
    if (!split_target(slice_trim_left(pattern), &row))
        return false;
    form->target = row.target;
    struct slice value, key;
    while (scan_next_part(&row.args, ',', &value))
        form_add(arena, form, SLICE(""), value);
    while (scan_next_part(&row.kwargs, ',', &value)) {
        if (!scan_string(&value, &key) || !value_string_inside(key, &key) || key.len == 0 ||
            !slice_eat(&value, ":"))
            return false;
        form_add(arena, form, key, slice_trim_left(value));
    }
    return true;
}

static bool take_call(struct builder *builder, const struct row *row)
{
    builder_start(builder, 'r');
    buf_text(&builder->pattern, op_name(row->op));
    buf_byte(&builder->pattern, ' ');
    buf_add(&builder->pattern, row->target);
    const struct slice cells[] = {row->args, row->kwargs};
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        buf_byte(&builder->pattern, ' ');
        if (builder_cut(builder, (struct slice){cells[i].ptr - 1, cells[i].len + 2}).rest.len > 0)
            return false;
    }
    const uint32_t form = builder_form(builder, parse_node);
    if (builder->program->forms.at[form].op == OP_OPAQUE)
        return false;
    builder_add(builder, row->name, form, NO_ANNOTATION);
    return true;
}

static bool take_row(struct builder *builder, struct slice text)
{
    struct row row;
    if (!split_row(text, &row))
        return false;
    if (row.op != OP_INPUT && row.op != OP_RETURN)
        return take_call(builder, &row);

    /* The default of an input, or the returned value, is the only argument. */
    struct slice only = SLICE("");
    scan_next_part(&row.args, ',', &only);
    if (slice_trim(row.args).len > 0 || row.kwargs.len > 0)
        return false;
    if (row.op == OP_RETURN)
        return !builder->scope->graph->returns && only.len > 0 &&
               outputs_parse(builder, &(struct statement){text, .line = builder->line}, only,
                             ANNOTATION_HIDDEN_TYPE);
    builder_add_input(builder, row.name, row.target, builder_input_form(builder, row.target, only),
                      NO_ANNOTATION);
    return true;
}

void tabular_parse(struct builder *builder, size_t first)
{
    struct program *program = builder->program;
    program->root = builder_open(builder, SLICE("graph"), program->lines.len)->graph;
    for (size_t i = first + !program->lacks_heading; i < program->lines.len; i++) {
        const struct slice text = slice_trim_left(program->lines.at[i].text);
        builder->line = program->lines.at[i].number;
        if ((i == first + 1 && slice_trim_endings(text, "- ").len == 0) || take_row(builder, text))
            continue;
        struct buf unpadded = {.arena = &builder->scratch};
        value_print_tokens(&unpadded, text);
        builder_check_depth(builder, text);
        builder_add_text(builder, SLICE(""), buf_slice(&unpadded), true);
    }
}
