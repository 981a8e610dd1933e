#include "read/dialect/parsers.h"

/* output = value | key ":" value | field "=" value. The key is compared as a part of the value. */
static bool parse_output(struct arena *arena, struct slice pattern, struct form *form)
{
    *form = (struct form){OP_OUTPUT};
    struct slice key = SLICE("");
    const size_t colon = slice_starts(pattern, "<") ? pattern.len : scan_until(pattern, ":");
    if (colon < pattern.len) {
        form->target = SLICE(":");
        form_add(arena, form, key, slice_trim(slice_upto(pattern, colon)));
        pattern = slice_trim(slice_from(pattern, colon + 1));
    } else {
        value_split_keyword(pattern, &key, &pattern);
    }
    form_add(arena, form, key, pattern);
    return true;
}

static void add_output(struct builder *builder, struct slice element)
{
    struct slice key = SLICE(""), value = element;
    builder_start(builder, 'o');
    if (value_split_keyword(element, &key, &value))
        buf_printf(&builder->pattern, "%.*s=", SLICE_ARGS(key));
    builder_cut(builder, value);
    builder_add(builder, SLICE(""), builder_form(builder, parse_output), NO_ANNOTATION);
}

/* The brackets around the elements of `value`, such as "()" or "Point()"; empty if it has none. */
static struct slice split_container(struct builder *builder, struct slice value,
                                    struct slice *inside)
{
    struct slice name;
    if (value_split_call(value, &name, inside) && builder_lookup(builder, name) == NONE &&
        value_class_name(name).len > 0)
        return arena_printf(&builder->scratch, "%.*s()", SLICE_ARGS(name));
    if (is_group(value, "", inside)) {
        const bool bare = slice_trim(*inside).len > 0 && scan_until(*inside, ",") == inside->len;
        if (value.ptr[0] != '(')
            return value.ptr[0] == '[' ? SLICE("[]") : SLICE("{}");
        if (!bare)
            return SLICE("()");
        if (value_is_atom(slice_trim(*inside)))
            return split_container(builder, slice_trim(*inside), inside);
    }
    *inside = value;
    return value_is_atom(value) || scan_until(value, ",") == value.len ? SLICE("") : SLICE("()");
}

bool outputs_parse(struct builder *builder, const struct statement *statement, struct slice value,
                   uint32_t annotation)
{
    builder_start(builder, 'o');
    const struct cut cut = builder_cut(builder, value);
    if (!cut.balanced || cut.rest.len > 0 || builder->too_deep_at ||
        expression_has_own_names(value))
        return false;

    struct slice inside;
    const struct slice brackets = split_container(builder, value, &inside);
    builder_end_comment(builder);
    if (brackets.len == 0) {
        add_output(builder, inside.len > 0 ? inside : SLICE("None"));
        builder_describe(builder, statement_comment(builder, statement, value));
    }
    for (struct slice element; brackets.len > 0 && scan_next_part(&inside, ',', &element);) {
        builder->line = statement_line(statement, element);
        add_output(builder, element);
        builder_describe(builder, statement_comment(builder, statement, element));
    }
    builder->line = statement->line;
    builder_add(builder, SLICE(""), builder_plain_form(builder, OP_RETURN, brackets), annotation);
    builder->scope->graph->returns = true;
    return true;
}
