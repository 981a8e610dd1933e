#include "read/dialect/builder.h"

#include "read/dialect/parsers.h"

void builder_begin(struct builder *builder, struct arena *arena, struct program *program,
                   struct lines lines)
{
    program->lines = lines;
    VEC_PUSH(arena, program->annotations, (struct annotation){0});
    VEC_PUSH(arena, program->annotations, (struct annotation){.hides_type = true});
    *builder = (struct builder){.program = program,
                                .arena = arena,
                                .patterns = {.arena = &builder->scratch},
                                .annotations = {.arena = &builder->scratch},
                                .pattern = {.arena = &builder->scratch},
                                .line = lines.at[0].number,
                                .closes_before = lines.len};
}

struct scope *builder_open(struct builder *builder, struct slice name, size_t expected_nodes)
{
    struct scope *scope = ARENA_NEW(&builder->scratch, struct scope, 1);
    scope->names.arena = &builder->scratch;
    scope->graph = ARENA_NEW(builder->arena, struct graph, 1);
    scope->graph->name = name;
    scope->graph->line = builder->line;
    intern_reserve(&scope->names, expected_nodes);
    /* Inputs and outputs share their lines, and one node too many would have all copied. */
    const size_t room = expected_nodes + expected_nodes / 4;
    /* ARENA_NEW asks for all its pages at once, where VEC_RESERVE would fault in each. */
    scope->bindings.at = ARENA_NEW(&builder->scratch, struct name_binding, room);
    scope->bindings.cap = room;
    VEC_RESERVE(builder->arena, scope->graph->nodes, room);
    builder_end_comment(builder);
    builder->used_names.len = 0;
    return builder->scope = scope;
}

/* Gives a name that has just been numbered its binding. */
static inline uint32_t with_binding(struct builder *builder, uint32_t id)
{
    if (id == builder->scope->bindings.len)
        VEC_PUSH(&builder->scratch, builder->scope->bindings, (struct name_binding){.node = NONE});
    return id;
}

static inline uint32_t name_id(struct builder *builder, struct slice name)
{
    return with_binding(builder, intern_borrow(&builder->scope->names, name));
}

/* An operand is mostly one of the newest names, or the parameter after the last one that was read.
 * Either saves a look-up, which in a large graph is a cache miss. */
static inline uint32_t operand_id(struct builder *builder, struct slice name)
{
    struct scope *scope = builder->scope;
    const size_t count = scope->names.keys.len;
    for (size_t back = 1; back <= 3 && back <= count; back++)
        if (slice_equal(scope->names.keys.at[count - back], name))
            return (uint32_t)(count - back);
    const uint32_t next = scope->next_parameter;
    const uint32_t id = next < count && slice_equal(scope->names.keys.at[next], name)
                            ? next
                            : name_id(builder, name);
    if (id < scope->graph->inputs.len)
        scope->next_parameter = id + 1;
    return id;
}

static struct name_binding *binding_of(struct builder *builder, struct slice name)
{
    const uint32_t id = name_id(builder, name);
    return &builder->scope->bindings.at[id];
}

uint32_t builder_lookup(const struct builder *builder, struct slice name)
{
    const uint32_t id = intern_find(&builder->scope->names, name);
    return id == NONE ? NONE : builder->scope->bindings.at[id].node;
}

bool builder_is_spelled(struct builder *builder, struct slice name)
{
    return binding_of(builder, name)->spelled;
}

void builder_bind(struct builder *builder, struct slice name, uint32_t node)
{
    *binding_of(builder, name) = (struct name_binding){.node = node};
}

void builder_free_name(struct builder *builder, struct slice name)
{
    binding_of(builder, name)->freed = true;
}

bool builder_free_used(struct builder *builder, struct slice *text)
{
    const struct scope *scope = builder->scope;
    struct slice rest = *text;
    VEC_EACH (const uint32_t, id, builder->used_names) {
        struct slice after = rest;
        if (slice_eat_slice(&after, scope->names.keys.at[*id]) && slice_eat(&after, " = ")) {
            scope->bindings.at[*id].freed = true;
            rest = after;
        }
    }
    const bool any = rest.len < text->len;
    *text = slice_trim_left(rest);
    return any;
}

void builder_expect_name(struct builder *builder, struct slice name)
{
    builder->expected_name = name;
    builder->expected_hash = intern_prefetch(&builder->scope->names, name);
}

void builder_start(struct builder *builder, char kind)
{
    struct graph *graph = builder->scope->graph;
    const struct node *last = graph->nodes.len ? &VEC_LAST(graph->nodes) : NULL;
    builder->first_operand =
        last ? last->first_operand + form_head_of(builder->program, last)->holes : 0;
    graph->operands.len = builder->first_operand;
    builder->used_names.len = 0;
    builder->pattern.len = 0;
    buf_byte(&builder->pattern, kind);
}

void builder_use_node(struct builder *builder, uint32_t node)
{
    VEC_PUSH(builder->arena, builder->scope->graph->operands, node);
    buf_byte(&builder->pattern, HOLE);
}

/* `before` is appended first, but only if the name becomes a hole or needs a remark. */
static bool use_name(struct builder *builder, struct slice before, struct slice name, bool global)
{
    const uint32_t id = operand_id(builder, name);
    struct name_binding *binding = &builder->scope->bindings.at[id];
    binding->spelled |= binding->node == NONE && !global;
    if (binding->node == NONE && !binding->freed)
        return false;
    buf_add(&builder->pattern, before);
    if (binding->freed)
        buf_text(&builder->pattern, "<freed ");
    if (binding->node == NONE)
        buf_add(&builder->pattern, name);
    else
        builder_use_node(builder, binding->node);
    if (binding->freed)
        buf_byte(&builder->pattern, '>');
    VEC_PUSH(&builder->scratch, builder->used_names, id);
    return true;
}

bool builder_use(struct builder *builder, struct slice name)
{
    return use_name(builder, SLICE(""), name, false);
}

/* Not the b of b'x', a keyword argument, or the slice of slice(...). */
static bool may_name_node(struct slice word, struct slice after, size_t depth)
{
    if (after.len == 0 || after.ptr[0] == ',' || after.ptr[0] == ')')
        return true;
    if (after.ptr[0] == '(')
        return !value_is_constructor(word);
    if (is_quote(after.ptr[0]))
        return false;
    after = slice_trim_left(after);
    return depth == 0 || !slice_starts(after, "=") || slice_starts(after, "==");
}

/* The commonest of the bytes that builder_cut need not look at. */
static bool is_plain(char c)
{
    static const bool plain[256] = {[' '] = 1, [','] = 1, ['-'] = 1, ['='] = 1, ['0'] = 1, 1, 1,
                                    1,         1,         1,         1,         1,         1, 1};
    return plain[(unsigned char)c];
}

/* The last byte before `at` that is not blank; text starts as if after a bracket. */
static char byte_before(const char *start, const char *at)
{
    while (at > start && is_blank(at[-1]))
        at--;
    return (char)(at > start ? at[-1] : '(');
}

/* The length of the string or repr that starts `text`, else 1; 0 for a string that never closes. */
static size_t quoted_length(const char *start, struct slice text)
{
    struct slice token;
    if (is_quote(text.ptr[0]))
        return scan_string(&text, &token) ? token.len : 0;
    return strchr("([{,=:+-*/%&|^@", byte_before(start, text.ptr)) && scan_angled(&text, &token)
               ? token.len
               : 1;
}

/* Takes the word that starts `text`, and the attributes after it. `*pending` is the start of what
 * is not yet in the pattern. */
static inline size_t cut_word(struct builder *builder, const char *start, struct slice text,
                              size_t depth, const char **pending)
{
    /* FX never gives a node the name torch, and most lines start with it. */
    if (slice_starts(text, "torch.ops."))
        return slice_take_word(&text, true).len;
    const struct slice word = slice_take_word(&text, false);
    const bool global = slice_starts(text, ".") || slice_starts(text, "(");
    const bool in_number = word.ptr > start && is_digit(word.ptr[-1]);
    if (!in_number && byte_before(start, word.ptr) != '.' && may_name_node(word, text, depth) &&
        use_name(builder, slice_between(*pending, word.ptr), word, global))
        *pending = text.ptr;
    return word.len + (global ? slice_take_word(&text, true).len : 0);
}

struct cut builder_cut(struct builder *builder, struct slice text)
{
    const char *at = text.ptr, *pending = at, *const end = slice_end(text);
    size_t depth = 0;
    bool balanced = true;
    while (at < end) {
        const char c = *at;
        if (is_plain(c)) {
            at++;
        } else if (is_word(c)) {
            at += cut_word(builder, text.ptr, slice_between(at, end), depth, &pending);
        } else if (is_opening(c)) {
            if (++depth > MAX_NESTING && !builder->too_deep_at)
                builder->too_deep_at = builder->line;
            at++;
        } else if (is_closing(c)) {
            balanced &= depth > 0;
            depth -= depth > 0;
            at++;
        } else if (depth == 0 &&
                   (c == ';' || (c == '#' && scan_is_comment(text, (size_t)(at - text.ptr))))) {
            break;
        } else {
            const size_t len =
                is_quote(c) || c == '<' ? quoted_length(text.ptr, slice_between(at, end)) : 1;
            balanced &= len > 0;
            at = len > 0 ? at + len : end;
        }
    }
    buf_add(&builder->pattern, slice_trim_right(slice_between(pending, at)));
    return (struct cut){slice_between(at, end), balanced && depth == 0};
}

/* The form of the pattern. A new one that `parse` does not understand is the target of an `op`. */
static uint32_t form_of_pattern(struct builder *builder, form_parser *parse, enum op op)
{
    const uint32_t id = intern_borrow(&builder->patterns, buf_slice(&builder->pattern));
    if (id < builder->pattern_forms.len)
        return builder->pattern_forms.at[id];
    /* The text stays with the program; the table goes with the builder. */
    struct slice *key = &builder->patterns.keys.at[id];
    *key = arena_copy(builder->arena, *key);
    const struct slice pattern = slice_from(*key, 1);
    const uint32_t holes = (uint32_t)slice_count_byte(pattern, HOLE);
    struct form form = {0};
    /* Values are printed by recursion, and holes must stay in step with the operands. */
    if (builder->too_deep_at || !parse || !parse(builder->arena, pattern, &form) ||
        form.holes != holes)
        form = (struct form){op, pattern, .holes = holes};
    VEC_PUSH(&builder->scratch, builder->pattern_forms, (uint32_t)builder->program->forms.len);
    VEC_PUSH(builder->arena, builder->program->forms, form);
    return builder->pattern_forms.at[id];
}

uint32_t builder_form(struct builder *builder, form_parser *parse)
{
    return form_of_pattern(builder, parse, OP_OPAQUE);
}

uint32_t builder_plain_form(struct builder *builder, enum op op, struct slice target)
{
    builder_start(builder, (char)op);
    buf_add(&builder->pattern, target);
    return form_of_pattern(builder, NULL, op);
}

void builder_check_depth(struct builder *builder, struct slice text)
{
    if (scan_bracket_depth(text) > MAX_NESTING)
        builder->too_deep_at = builder->line;
}

uint32_t builder_annotation(struct builder *builder, struct slice text)
{
    struct program *program = builder->program;
    if (text.len == 0)
        return NO_ANNOTATION;
    /* A node mostly has the annotation of the one before it, which saves a look-up. */
    if (slice_equal(text, builder->last_annotation))
        return builder->last_annotation_id;
    const uint32_t id = ANNOTATION_HIDDEN_TYPE + 1 + intern_borrow(&builder->annotations, text);
    builder->last_annotation = text;
    builder->last_annotation_id = id;
    if (id == program->annotations.len) {
        builder_check_depth(builder, slice_from(text, is_quote(text.ptr[0])));
        VEC_PUSH(builder->arena, program->annotations, annotation_parse(builder->arena, text));
        program->facets |= annotation_facets(&VEC_LAST(program->annotations));
    }
    return id;
}

uint32_t builder_add(struct builder *builder, struct slice name, uint32_t form, uint32_t annotation)
{
    struct graph *graph = builder->scope->graph;
    const uint32_t node = (uint32_t)graph->nodes.len;
    builder->program->unparsed_lines += builder->program->forms.at[form].op == OP_OPAQUE;
    if (name.ptr != builder->expected_name.ptr || name.len != builder->expected_name.len)
        builder_expect_name(builder, name);
    bool spelled = false;
    if (name.len > 0) {
        struct scope *scope = builder->scope;
        const uint32_t id = with_binding(
            builder, intern_borrow_hashed(&scope->names, name, builder->expected_hash));
        spelled = scope->bindings.at[id].spelled;
        scope->bindings.at[id] = (struct name_binding){.node = node, .spelled = spelled};
    }
    builder->program->forms.at[form].uses++;
    builder->node_count++;
    VEC_PUSH(builder->arena, graph->nodes,
             (struct node){name, builder->expected_hash, form, annotation, builder->first_operand,
                           builder->line, builder->comment});
    if (spelled)
        program_pin_name(builder->arena, builder->program, &VEC_LAST(graph->nodes));
    if (builder->metadata != NO_METADATA || builder->block_metadata != NO_METADATA)
        builder_attach_metadata(builder, builder->program->forms.at[form].op);
    return node;
}

static bool is_star(char c)
{
    return c == '*';
}

/* input = stars [ default ] */
static bool parse_input(struct arena *arena, struct slice pattern, struct form *form)
{
    *form = (struct form){OP_INPUT, slice_take(&pattern, is_star)};
    if (slice_eat(&pattern, "="))
        form_add(arena, form, SLICE(""), pattern);
    return true;
}

uint32_t builder_input_form(struct builder *builder, struct slice parameter, struct slice fallback)
{
    builder_start(builder, 'p');
    buf_add(&builder->pattern, slice_take(&parameter, is_star));
    buf_text(&builder->pattern, fallback.len > 0 ? "=" : "");
    buf_add(&builder->pattern, fallback);
    builder_check_depth(builder, fallback);
    return builder_form(builder, parse_input);
}

void builder_add_input(struct builder *builder, struct slice name, struct slice parameter,
                       uint32_t form, uint32_t annotation)
{
    slice_take(&parameter, is_star);
    const uint32_t node = builder_add(builder, name.len ? name : parameter, form, annotation);
    if (builder->program->forms.at[form].op == OP_INPUT)
        VEC_PUSH(builder->arena, builder->scope->graph->inputs,
                 (struct input){parameter, .node = node});
}

void builder_add_text(struct builder *builder, struct slice name, struct slice text, bool assigns)
{
    builder_start(builder, 't');
    buf_add(&builder->pattern, text);
    buf_byte(&builder->pattern, '\r'); /* a report shows nothing past this */
    for (struct slice rest = text, word; rest.len > 0;) {
        if (!scan_name(&rest, &word)) {
            rest = slice_from(rest, 1);
            continue;
        }
        struct name_binding *binding = binding_of(builder, word);
        buf_byte(&builder->pattern, binding->freed ? '!' : ' ');
        if (binding->node != NONE)
            builder_use_node(builder, binding->node);
        if (binding->node == NONE || assigns)
            *binding = (struct name_binding){.node = NONE, .spelled = true};
    }
    builder_add(builder, name, builder_form(builder, NULL), NO_ANNOTATION);
}
