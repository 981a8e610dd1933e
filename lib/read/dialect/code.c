/* The dialects that are Python: code, readable and exported. */
#include "read/dialect/parsers.h"

#include "read/dialect/heading.h"
#include "read/graph/nesting.h"

struct open_class {
    struct scope *scope;
    size_t indent;
    struct child_slots slots; /* found when a class follows it without indentation */
};

struct parser {
    struct builder *builder;
    size_t index; /* of the current line */
    VEC(struct open_class) classes;
    index_vec wraps; /* the lines that graph_is_wrap_line knows */
    bool collapsed;  /* indentation says nothing */

    /* Of the current function: */
    bool has_def;
    size_t def_indent, body_indent;
    struct prologue prologue;
    bool in_long_string;
    bool bracket_is_open; /* in text that is not understood, so a # may be no comment */
};

static bool may_assign(struct slice text)
{
    struct slice rest = text;
    const struct slice first = slice_take(&rest, is_word);
    if (slice_among(first, "for with del def class import from global nonlocal except case") ||
        expression_has_own_names(text) || scan_until(text, ";") < text.len)
        return true;
    for (size_t at = 0; (at = scan_until(text, "=")) < text.len; text = slice_from(text, at + 2)) {
        const struct slice before = slice_upto(text, at);
        if (!slice_starts(slice_from(text, at), "==") &&
            !(at > 0 && strchr("<>!", text.ptr[at - 1]) && !slice_ends(before, "<<") &&
              !slice_ends(before, ">>")))
            return true;
    }
    return false;
}

static bool has_odd_long_quotes(struct slice text)
{
    bool odd = false;
    if (!slice_has_byte(text, '"') && !slice_has_byte(text, '\''))
        return false;
    while (text.len > 0) {
        if (slice_eat(&text, "\"\"\"") || slice_eat(&text, "'''"))
            odd = !odd;
        else
            text = slice_from(text, 1);
    }
    return odd;
}

/* Indentation decides what a hand-written block covers, so it is part of the text. */
static void add_unparsed(struct parser *parser, struct slice text, size_t indent)
{
    struct builder *builder = parser->builder;
    const bool verbatim = parser->in_long_string || has_odd_long_quotes(text);
    parser->in_long_string ^= has_odd_long_quotes(text);
    parser->bracket_is_open |= scan_bracket_balance(text) > 0;
    const bool regular = indent == parser->body_indent && !verbatim;
    if (regular && !may_assign(text)) {
        builder_start(builder, 't');
        if (builder_cut(builder, text).balanced) {
            builder_add(builder, SLICE(""), builder_form(builder, NULL), NO_ANNOTATION);
            return;
        }
    }
    struct buf line = {.arena = &builder->scratch};
    for (size_t i = parser->body_indent; i < indent; i++)
        buf_byte(&line, ' ');
    buf_text(&line, indent < parser->body_indent ? "<dedented> " : "");
    if (verbatim)
        buf_add(&line, text);
    else
        value_print_tokens(&line, text);
    builder_check_depth(builder, text);
    builder_add_text(builder, SLICE(""), buf_slice(&line), may_assign(text));
}

/* Whether the comment beside a statement that is not understood may be metadata. It may on a return
 * of several lines, on an input that is declared without an annotation, and on the last line of a
 * value of `additional_meta`, which the rest of the node's comment follows. */
static bool may_be_described(const struct statement *statement)
{
    struct slice rest = statement->text;
    slice_take(&rest, is_word);
    return statement->pieces.len > 0 || rest.len == 0 || slice_has_byte(statement->comment, ':');
}

/* `name: "f32[4]" = ...` or `name = torch.ops...`, as nearly every statement is. Then boxed.c and
 * remark.c need not look at it. */
static bool is_ordinary_assignment(struct slice text)
{
    if (slice_take_word(&text, false).len == 0)
        return false;
    return slice_starts(text, ": ") || slice_starts(text, " = torch.ops.");
}

static void parse_statement(struct parser *parser, struct slice text, size_t indent)
{
    struct builder *builder = parser->builder;
    const bool regular =
        indent == parser->body_indent && !builder->scope->graph->returns && !parser->in_long_string;
    if (parser->bracket_is_open && slice_contains(text, "#")) {
        builder_add_text(builder, SLICE(""), text, true);
        return;
    }
    const bool ordinary = is_ordinary_assignment(text);
    if (!ordinary && indent == parser->body_indent && !parser->in_long_string &&
        remark_skip(builder, &parser->index, text))
        return;
    if (!ordinary && regular && boxed_inline(builder, &parser->index, &text)) {
        prologue_close(builder, &parser->prologue);
        if (!assignment_take(builder, text))
            add_unparsed(parser, text, indent);
        return;
    }
    if (regular && !parser->prologue.open && assignment_take(builder, text))
        return;

    struct statement statement = {text, .line = builder->line};
    if (!parser->in_long_string && !has_odd_long_quotes(text))
        statement = statement_join(builder, &parser->index);
    if (regular && parser->prologue.open && prologue_take(builder, &parser->prologue, &statement))
        return;
    prologue_close(builder, &parser->prologue);
    if (regular && (slice_is(statement.text, "pass") ||
                    epilogue_take(builder, &parser->prologue, &statement) ||
                    assignment_take_frees(builder, statement.text) ||
                    assignment_take(builder, statement.text) ||
                    assignment_take_in_place(builder, statement.text)))
        return;
    add_unparsed(parser, statement.text, indent);
    if (may_be_described(&statement))
        builder_describe(builder, statement_comment(builder, &statement, statement.text));
}

static void parse_def(struct parser *parser, size_t indent)
{
    const struct statement def = statement_join(parser->builder, &parser->index);
    parser->has_def = true;
    parser->def_indent = indent;
    prologue_parse_def(parser->builder, &parser->prologue, &def);
}

/* Indentation gives the parent. Without it, the innermost graph that lacks such a child is. */
static struct graph *find_parent(struct parser *parser, struct slice name, size_t indent)
{
    for (; parser->classes.len > 1; parser->classes.len--) {
        struct open_class *open = &VEC_LAST(parser->classes);
        if (parser->collapsed ? nesting_take_slot(&open->slots, parser->builder->program,
                                                  open->scope->graph, name)
                              : open->indent < indent)
            break;
    }
    return VEC_LAST(parser->classes).scope->graph;
}

static void open_class(struct parser *parser, struct slice name, size_t indent)
{
    struct builder *builder = parser->builder;
    const bool is_root = parser->classes.len == 0;
    if (!is_root)
        prologue_close(builder, &parser->prologue);
    struct graph *parent = is_root ? NULL : find_parent(parser, name, indent);
    struct scope *scope = builder_open(builder, name, is_root ? builder->program->lines.len : 0);
    if (parent)
        VEC_PUSH(builder->arena, parent->children, scope->graph);
    else
        builder->program->root = scope->graph;
    VEC_PUSH(&builder->scratch, parser->classes,
             (struct open_class){scope, indent, {.members = {.arena = &builder->scratch}}});
    parser->has_def = parser->in_long_string = parser->bracket_is_open = false;
    parser->body_indent = SIZE_MAX;
    parser->prologue.return_annotation = NO_ANNOTATION;
}

/* Headings stand left of the statements, unless the indentation is gone. */
static bool take_heading(struct parser *parser, struct slice text, size_t indent)
{
    struct slice name;
    if (parser->has_def && indent >= parser->body_indent && !parser->collapsed)
        return false;
    if (graph_class_heading(text, &name))
        open_class(parser, name, indent);
    else if (!parser->has_def && graph_function_heading(text, &name))
        parse_def(parser, indent);
    else if (!parser->has_def && graph_is_wrap_line(text))
        VEC_PUSH(&parser->builder->scratch, parser->wraps, (uint32_t)parser->index);
    else
        return false;
    return true;
}

/* Returns whether a whole signature follows the code. */
static bool finish(struct parser *parser)
{
    struct builder *builder = parser->builder;
    prologue_close(builder, &parser->prologue);
    builder->scope = parser->classes.at[0].scope;
    builder_end_comment(builder);
    wraps_add_unexplained(builder, parser->wraps);
    if (parser->index == builder->program->lines.len)
        return false;
    builder->program->dialect = DIALECT_EXPORTED;
    return signature_parse(builder, parser->index);
}

bool code_parse(struct builder *builder, size_t first, struct error *err)
{
    struct program *program = builder->program;
    struct parser parser = {builder, first};
    if (program->dialect == DIALECT_CODE)
        open_class(&parser, SLICE("forward"), 0);
    for (; parser.index < program->lines.len; parser.index++) {
        const struct line *line = &program->lines.at[parser.index];
        const size_t indent = slice_indent(line->text);
        const struct slice text = slice_from(line->text, indent);
        builder->line = line->number;
        if (text.ptr[0] == '#' && !parser.in_long_string && !parser.bracket_is_open) {
            builder_read_comment(builder, parser.index, text);
            continue;
        }
        if (text.ptr[0] == 'G' && graph_is_signature_heading(text))
            break;
        if (take_heading(&parser, text, indent)) {
            if (parser.classes.len > MAX_NESTING + 1)
                return error_too_deep(err, place_at(program->lines.file, line->number), "graphs");
            continue;
        }
        if (parser.body_indent == SIZE_MAX) {
            parser.body_indent = indent;
            parser.collapsed |= parser.has_def && indent <= parser.def_indent;
        }
        parse_statement(&parser, text, indent);
    }
    if (!finish(&parser) && program->dialect == DIALECT_EXPORTED)
        program->cut_off = "the export signature is missing";
    return true;
}
