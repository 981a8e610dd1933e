#include "read/kernel/cutter.h"

#include "base/syntax/scan.h"

/* As a closer: it is not known where the string ends, so all that follows is kept as it is. */
#define NEVER MARK

void cutter_begin(struct cutter *cutter, struct arena *arena, struct code *code, struct lines lines)
{
    struct arena *scratch = &cutter->builder.scratch;
    *cutter = (struct cutter){.code = code,
                              .names = {.arena = scratch},
                              .pattern = {.arena = scratch},
                              .indent = slice_indent(lines.at[0].text)};
    builder_begin(&cutter->builder, arena, &code->program, lines);
    code->program.lacks_reprs = true;
    code->program.root = builder_open(&cutter->builder, SLICE(""), 0)->graph;
    VEC_PUSH(scratch, cutter->closed, false);
    VEC_PUSH(scratch, cutter->blocks, (struct open_block){0});
}

void cutter_end_scope(struct cutter *cutter)
{
    cutter->closed.at[VEC_LAST(cutter->blocks).block] = true;
    VEC_LAST(cutter->blocks).block = (uint32_t)cutter->closed.len;
    VEC_PUSH(&cutter->builder.scratch, cutter->closed, false);
}

static void put_space(struct cutter *cutter)
{
    if (cutter->pattern.len > 0 && VEC_LAST(cutter->pattern) != ' ')
        buf_byte(&cutter->pattern, ' ');
}

static bool has_long_quote(struct slice text)
{
    return slice_contains(text, "\"\"\"") || slice_contains(text, "'''") ||
           slice_contains(text, "\\'\\'\\'") || slice_contains(text, "/*");
}

/* A body stands in a Python string, so after a backslash it is unclear what its compiler reads. */
static void keep_rest(struct cutter *cutter, struct slice *rest)
{
    const bool has_quote = slice_contains(*rest, "'") || slice_contains(*rest, "\"");
    if (has_long_quote(*rest) || (has_quote && slice_ends(*rest, "\\")))
        cutter->closer = NEVER;
    cutter->in_doubt = true;
    buf_text(&cutter->pattern, MARK "?" MARK);
    names_keep_text(cutter, slice_advance(rest, rest->len));
}

static void keep_until_closer(struct cutter *cutter, struct slice *rest)
{
    const bool is_comment = strcmp(cutter->closer, "*/") == 0;
    const size_t at = slice_find(*rest, cutter->closer);
    const size_t len = at == NOT_FOUND ? rest->len : at + strlen(cutter->closer);
    if (at != NOT_FOUND)
        cutter->closer = slice_ends(slice_upto(*rest, at), "\\") ? NEVER : NULL;
    const struct slice text = slice_advance(rest, len);
    if (!is_comment || slice_contains(text, "\\"))
        names_keep_text(cutter, text);
}

/* A string or a comment that may span lines. */
static bool open_long_text(struct cutter *cutter, struct slice *rest)
{
    static const struct {
        bool in_cpp;
        const char *opener, *closer;
    } kinds[] = {{false, "\"\"\"", "\"\"\""},
                 {false, "'''", "'''"},
                 {false, "\\'\\'\\'", "\\'\\'\\'"},
                 {true, "/*", "*/"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (rest->ptr[0] == kinds[i].opener[0] &&
            kinds[i].in_cpp == (cutter->language == LANGUAGE_CPP) &&
            slice_eat(rest, kinds[i].opener)) {
            if (kinds[i].in_cpp)
                put_space(cutter);
            else
                buf_text(&cutter->pattern, kinds[i].opener);
            cutter->closer = kinds[i].closer;
            return true;
        }
    }
    return false;
}

static void cut_string(struct cutter *cutter, struct slice *rest)
{
    struct slice after = *rest, string;
    if (cutter->language == LANGUAGE_CPP && rest->ptr > cutter->line.ptr && rest->ptr[-1] == 'R') {
        cutter->closer = NEVER; /* a raw string */
    } else if (!scan_string(&after, &string) ||
               (cutter->language != LANGUAGE_WRAPPER && slice_contains(string, "\\"))) {
        keep_rest(cutter, rest);
    } else {
        names_cut_string(cutter, string);
        *rest = after;
    }
}

static void cut_punctuation(struct cutter *cutter, char c)
{
    struct arena *scratch = &cutter->builder.scratch;
    buf_byte(&cutter->pattern, c);
    if (cutter->language == LANGUAGE_CPP && c == '{') {
        VEC_PUSH(scratch, cutter->blocks,
                 (struct open_block){(uint32_t)cutter->closed.len, cutter->brackets});
        VEC_PUSH(scratch, cutter->closed, false);
        cutter->brackets = 0;
    } else if (cutter->language == LANGUAGE_CPP && c == '}' && cutter->blocks.len > 1) {
        cutter->closed.at[VEC_LAST(cutter->blocks).block] = true;
        cutter->brackets = cutter->blocks.at[--cutter->blocks.len].brackets;
    } else {
        cutter->brackets += is_opening(c);
        cutter->brackets -= cutter->brackets > 0 && is_closing(c);
    }
}

/* The # of [#users=1] is in doubt, since a graph may have been printed into the listing. */
static bool starts_comment(const struct cutter *cutter, struct slice text)
{
    if (cutter->language != LANGUAGE_CPP && slice_starts(text, "#users=") &&
        text.ptr > cutter->line.ptr && text.ptr[-1] == '[')
        return false;
    return (cutter->language == LANGUAGE_CPP ? slice_starts(text, "//")
                                             : slice_starts(text, "#")) &&
           (cutter->language == LANGUAGE_WRAPPER || !slice_contains(text, "\\"));
}

/* A string or one byte. What would start a comment, but for a backslash, comes here too. */
static void cut_other(struct cutter *cutter, struct slice *rest)
{
    const char c = rest->ptr[0];
    if (is_quote(c))
        cut_string(cutter, rest);
    else if ((c == '#' || c == '/' || c == '\\') && slice_contains(*rest, "\\"))
        keep_rest(cutter, rest);
    else
        cut_punctuation(cutter, *slice_advance(rest, 1).ptr);
}

/* Returns the comment, which may be empty. */
static struct slice cut_tokens(struct cutter *cutter, struct slice rest)
{
    while (rest.len > 0) {
        const char c = rest.ptr[0];
        if (cutter->closer) {
            keep_until_closer(cutter, &rest);
        } else if (is_word(c)) {
            names_cut_word(cutter, slice_take_word(&rest, false));
        } else if (is_blank(c)) {
            rest = slice_trim_left(rest);
            put_space(cutter);
        } else if (starts_comment(cutter, rest)) {
            break;
        } else if (!open_long_text(cutter, &rest)) {
            cut_other(cutter, &rest);
        }
    }
    return rest;
}

static bool is_target_byte(char c)
{
    return is_word(c) || c == ',' || c == ' ' || c == ')';
}

/* targets = [ "(" ] names [ ")" ] "=" */
static const char *end_of_targets(struct slice text)
{
    slice_eat(&text, "(");
    slice_take(&text, is_target_byte);
    return slice_starts(text, "= ") ? text.ptr : NULL;
}

static bool is_base32(char c)
{
    return is_lower(c) || (c >= '2' && c <= '7');
}

/* #include "/tmp/torchinductor_me/pi/cpicxudq....h", up to 2.7. */
static bool includes_from_cache(struct slice text)
{
    enum { HASH_LENGTH = 52 };
    struct slice name = path_name(text);
    return slice_starts(text, "#include \"") && slice_take(&name, is_base32).len == HASH_LENGTH &&
           slice_is(name, ".h\"");
}

static struct slice cut_line(struct cutter *cutter, struct slice text)
{
    const bool is_directive = cutter->language == LANGUAGE_CPP && !cutter->closer &&
                              slice_starts(text, "#") && !slice_starts(text, "#pragma");
    if (is_directive && includes_from_cache(text))
        buf_text(&cutter->pattern, "#include " MARK MARK);
    else if (is_directive || cutter->language == LANGUAGE_OTHER)
        keep_rest(cutter, &text);
    else
        return cut_tokens(cutter, text);
    return slice_from(text, text.len);
}

/* Indentation is given as how it departs from the line before, so that a new `with` around a
 * hundred lines does not change them all. */
static void start_line(struct cutter *cutter, struct line line)
{
    const size_t indent = slice_indent(line.text);
    const struct slice text = slice_trim_left(line.text);
    cutter->builder.line = line.number;
    cutter->line = text;
    cutter->pattern.len = cutter->operands.len = cutter->last_string.len = 0;
    cutter->declared = cutter->kernel = NONE;
    cutter->in_doubt = false;
    cutter->targets_end = NULL;
    if (cutter->language != LANGUAGE_CPP && indent != cutter->indent)
        buf_printf(&cutter->pattern, MARK "%+ld" MARK, (long)indent - (long)cutter->indent);
    cutter->in_decorator &= cutter->language == LANGUAGE_TRITON;
    if (cutter->language == LANGUAGE_CPP || cutter->brackets > 0 || cutter->closer)
        return;
    cutter->targets_end = end_of_targets(text);
    cutter->in_def = slice_starts(text, "def ");
    cutter->in_decorator =
        cutter->language == LANGUAGE_TRITON &&
        (slice_starts(text, "@") || line.text.ptr == cutter->code->program.lines.at[0].text.ptr);
}

static void add_node(struct cutter *cutter)
{
    struct builder *builder = &cutter->builder;
    builder_start(builder, 'k');
    buf_add(&builder->pattern, buf_slice(&cutter->pattern));
    for (size_t i = 0; i < cutter->operands.len; i++)
        VEC_PUSH(builder->arena, builder->scope->graph->operands, cutter->operands.at[i]);
    const bool declares = cutter->declared != NONE;
    const uint32_t node =
        builder_add(builder, declares ? cutter->names.keys.at[cutter->declared] : SLICE(""),
                    builder_form(builder, NULL), NO_ANNOTATION);
    if (declares)
        cutter->words.at[cutter->declared].node = node;
}

struct code_line *cutter_add(struct cutter *cutter, struct line line)
{
    start_line(cutter, line);
    const struct slice comment = cut_line(cutter, cutter->line);
    const struct slice text =
        slice_trim_right(slice_upto(cutter->line, cutter->line.len - comment.len));
    cutter->pattern.len = slice_trim_right(buf_slice(&cutter->pattern)).len;
    if (text.len == 0 || cutter->pattern.len == 0)
        return NULL;
    cutter->indent = slice_indent(line.text) + (slice_ends(text, ":") ? 4 : 0);
    add_node(cutter);
    VEC_PUSH(cutter->builder.arena, cutter->code->lines,
             (struct code_line){ACTION_OTHER, text, .kernel = cutter->kernel});
    return &VEC_LAST(cutter->code->lines);
}

void cutter_end(struct cutter *cutter, const char *cut_off)
{
    struct builder *builder = &cutter->builder;
    struct program *program = builder->program;
    for (size_t i = 0; i < program->root->nodes.len; i++) {
        struct node *node = &program->root->nodes.at[i];
        if (node->name.len > 0 && cutter_word(cutter, node->name)->pinned)
            program_pin_name(builder->arena, program, node);
    }
    /* To the builder every line is text; here none is less understood than another. */
    program->unparsed_lines = 0;
    program->cut_off = cut_off;
    if (cut_off) {
        builder_add(builder, SLICE(""), builder_plain_form(builder, OP_CUT_OFF, slice_of(cut_off)),
                    NO_ANNOTATION);
        VEC_PUSH(builder->arena, cutter->code->lines,
                 (struct code_line){ACTION_OTHER,
                                    arena_printf(builder->arena, "(cut off: %s)", cut_off),
                                    .kernel = NONE});
    }
    arena_free(&builder->scratch);
}

void code_print_pattern(struct buf *out, const struct code *code, uint32_t node)
{
    const struct form *form = form_head_of(&code->program, &code->program.root->nodes.at[node]);
    struct slice rest = form->op == OP_CUT_OFF ? code->lines.at[node].text : form->target, mark;
    buf_text(out, form->op == OP_INPUT ? "input " : "");
    while (rest.len > 0) {
        const char c = *slice_advance(&rest, 1).ptr;
        if (c == MARK[0] && slice_cut(rest, MARK, &mark, &rest))
            buf_text(out, slice_starts(mark, "=") ? "_" : slice_is(mark, "@") ? "kernel" : "");
        else
            buf_byte(out, (char)(c == HOLE ? '_' : c));
    }
}
