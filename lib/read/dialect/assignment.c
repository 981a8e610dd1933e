/* The statements of code that give a node its name, or free names. */
#include "read/dialect/parsers.h"

/* These run for each line. Inlined, their slices stay in registers, which is much faster. */
#define ALWAYS_INLINE __attribute__((always_inline)) static inline

ALWAYS_INLINE bool take_equals(struct slice *text)
{
    struct slice rest = *text;
    if (!slice_eat(&rest, " =")) {
        rest = slice_trim_left(rest);
        if (!slice_eat(&rest, "="))
            return false;
    }
    *text = slice_trim_left(rest);
    return !slice_starts(rest, "=");
}

/* frees = name "=" { name "=" } "None" */
ALWAYS_INLINE bool take_frees(struct builder *builder, struct slice *text)
{
    struct slice name, rest = *text;
    for (bool any = builder_free_used(builder, &rest); scan_name(&rest, &name); any = true) {
        if (any && slice_is(name, "None")) {
            *text = slice_trim_left(rest);
            return true;
        }
        if (!take_equals(&rest))
            break;
        builder_free_name(builder, name);
    }
    return false;
}

/* tail = { ";" frees } [ comment ]. Any other statement in it is compared as text. */
static void parse_tail(struct builder *builder, struct slice tail)
{
    while (slice_eat(&tail, ";")) {
        tail = slice_trim_left(tail);
        const struct slice statement = tail;
        if (tail.len == 0 || tail.ptr[0] == '#')
            return;
        if (!take_frees(builder, &tail) ||
            (tail.len > 0 && tail.ptr[0] != ';' && tail.ptr[0] != '#')) {
            builder_add_text(builder, SLICE(""), scan_without_comment(statement), true);
            return;
        }
    }
}

/* target = name [ ":" annotation ] "=" */
ALWAYS_INLINE bool take_target(struct slice *text, struct slice *name, struct slice *annotation)
{
    struct slice rest = *text;
    *annotation = SLICE("");
    if (!scan_name(&rest, name))
        return false;
    rest = slice_trim_left(rest);
    if (slice_eat(&rest, ":")) {
        rest = slice_trim_left(rest);
        const size_t end = slice_starts(rest, "\"") ? slice_find_byte(slice_from(rest, 1), '"') + 2
                                                    : scan_until(rest, "=;#");
        *annotation = slice_trim_right(slice_upto(rest, end));
        rest = slice_from(rest, end);
        if (!slice_starts(*annotation, "\"") && slice_among(*name, "else try except finally"))
            return false;
    }
    if (!take_equals(&rest))
        return false;
    *text = rest;
    return true;
}

/* l_x_ = L_x_ gives a parameter its node's name. */
static bool take_rebinding(struct builder *builder, struct slice name, uint32_t annotation)
{
    struct graph *graph = builder->scope->graph;
    if (!value_is_hole(slice_from(buf_slice(&builder->pattern), 1)))
        return false;
    const uint32_t index = VEC_LAST(graph->operands);
    struct node *input = &graph->nodes.at[index];
    if (form_of(builder->program, input)->op != OP_INPUT || builder_is_spelled(builder, name) ||
        (annotation != NO_ANNOTATION && annotation != input->annotation))
        return false;
    builder->block_metadata = NO_METADATA; /* the block above was the input's */
    input->name = name;
    input->name_hash = builder->expected_hash;
    builder_bind(builder, name, index);
    return true;
}

/* statement = target expression frees */
bool assignment_take(struct builder *builder, struct slice text)
{
    struct slice name, annotation_text;
    if (!take_target(&text, &name, &annotation_text))
        return false;
    if (slice_starts(text, "None") && builder_lookup(builder, name) != NONE)
        return false;
    builder_expect_name(builder, name);
    builder_start(builder, 'e');
    const struct cut cut = builder_cut(builder, text);
    if (!cut.balanced)
        return false;
    const uint32_t annotation = builder_annotation(builder, annotation_text);
    if (!take_rebinding(builder, name, annotation)) {
        const uint32_t id = expression_form(builder);
        const struct form *form = &builder->program->forms.at[id];
        if (form->op == OP_OPAQUE && (expression_has_own_names(form->target) ||
                                      scan_until(form->target, "=") < form->target.len))
            return false;
        builder_add(builder, name, id, annotation);
    }
    parse_tail(builder, cut.rest);
    return true;
}

/* x += y;  iadd = x is one node, named by the second statement. */
bool assignment_take_in_place(struct builder *builder, struct slice text)
{
    builder_start(builder, 'i');
    const struct cut cut = builder_cut(builder, text);
    struct slice rest = slice_trim_left(slice_from(cut.rest, 1)), name, annotation;
    if (!cut.balanced || !slice_starts(cut.rest, ";") || !take_target(&rest, &name, &annotation))
        return false;
    const size_t end = scan_until(rest, ";#");
    const struct slice changed = slice_trim_right(slice_upto(rest, end));
    const struct slice after = slice_from(text, changed.len);
    const uint32_t form = builder_form(builder, expression_parse_in_place);
    if (!slice_starts_slice(text, changed) ||
        !(slice_starts(after, " ") || slice_starts(after, "[")) ||
        builder->program->forms.at[form].op == OP_OPAQUE)
        return false;
    builder_add(builder, name, form, builder_annotation(builder, annotation));
    parse_tail(builder, slice_from(rest, end));
    return true;
}

/* a = b = None on a line of its own */
bool assignment_take_frees(struct builder *builder, struct slice text)
{
    struct slice rest = text, name = SLICE("");
    while (scan_name(&rest, &name) && rest.len > 0)
        if (builder_lookup(builder, name) == NONE || !take_equals(&rest))
            return false;
    return rest.len == 0 && slice_is(name, "None") && take_frees(builder, &text);
}
