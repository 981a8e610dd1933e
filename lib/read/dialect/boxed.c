/* An argument that the callee may empty is printed on a line of its own:
 *
 *     region_boxed_arg_1 = [sin, b];  sin = b = None
 *     region = inductor_compiled_code(0, region_boxed_arg_1);  region_boxed_arg_1 = None
 *
 * It is no node, and the other dialects print it inside the call. */
#include "read/dialect/parsers.h"

enum { MOST_BOXES = 16 };

struct box {
    struct slice name, value, frees;
};

/* frees = { ";" name " = " { name " = " } "None" } */
static bool are_frees(struct slice text)
{
    while (slice_eat(&text, ";")) {
        struct slice name = SLICE("");
        size_t names = 0;
        text = slice_trim_left(text);
        while (scan_name(&text, &name) && slice_eat(&text, " = "))
            names++;
        if (names == 0 || !slice_is(name, "None"))
            return false;
    }
    return text.len == 0;
}

/* box = name " = " ( list | tuple ) frees. Its elements are to be evaluated later, so they must
 * run no code. */
static bool parse_box(struct slice text, struct box *box)
{
    struct slice inside;
    if (!scan_name(&text, &box->name) || !slice_eat(&text, " = ") ||
        !(slice_starts(text, "[") || slice_starts(text, "(")))
        return false;
    box->frees = text;
    if (!scan_group(&box->frees, &inside))
        return false;
    box->value = slice_between(text.ptr, box->frees.ptr);
    return are_frees(box->frees) && value_is_inert(box->value);
}

/* The offset of the next whole word `name` at `from` or later, or NOT_FOUND. */
static size_t find_word(struct slice text, size_t from, struct slice name)
{
    for (size_t skip = 0; (skip = slice_find_slice(slice_from(text, from), name)) != NOT_FOUND;) {
        const size_t at = from + skip;
        from = at + name.len;
        if ((at == 0 || !is_word(text.ptr[at - 1])) &&
            (from == text.len || !is_word(text.ptr[from])))
            return at;
    }
    return NOT_FOUND;
}

/* The offset of `name` as a whole argument of the call that ends `statement`, or NOT_FOUND. */
static size_t find_argument(struct slice statement, struct slice name)
{
    struct slice before, rest, arguments, argument;
    if (!slice_cut(statement, " = ", &before, &rest))
        return NOT_FOUND;
    slice_take_word(&rest, true);
    if (!is_group(rest, "(", &arguments))
        return NOT_FOUND;
    while (scan_next_part(&arguments, ',', &argument))
        if (slice_equal(argument, name))
            return (size_t)(argument.ptr - statement.ptr);
    return NOT_FOUND;
}

/* Moving the frees behind the call must not bring a name back to life. */
static bool uses_any(struct arena *arena, struct slice statement, struct slice frees)
{
    struct intern freed = {.arena = arena};
    for (struct slice name; frees.len > 0; frees = slice_from(frees, 1))
        if (scan_name(&frees, &name) && !slice_is(name, "None"))
            intern_borrow(&freed, name);
    for (struct slice name; statement.len > 0; statement = slice_from(statement, 1))
        if (scan_name(&statement, &name) && intern_find(&freed, name) != NONE)
            return true;
    return false;
}

/* Only a box that the call takes once, and then frees, can have no other reader. */
static bool put_in_call(struct builder *builder, const struct box *box, struct slice *call)
{
    const struct slice statement = slice_upto(*call, scan_until(*call, ";"));
    const struct slice tail = scan_without_comment(slice_from(*call, statement.len));
    const size_t at = find_argument(statement, box->name);
    if (at == NOT_FOUND || find_word(statement, 0, box->name) != at ||
        find_word(statement, at + 1, box->name) != NOT_FOUND ||
        find_word(tail, 0, box->name) == NOT_FOUND || !are_frees(tail) ||
        uses_any(&builder->scratch, statement, box->frees))
        return false;
    *call =
        arena_printf(builder->arena, "%.*s%.*s%.*s%.*s%.*s", SLICE_ARGS(slice_upto(statement, at)),
                     SLICE_ARGS(box->value), SLICE_ARGS(slice_from(statement, at + box->name.len)),
                     SLICE_ARGS(box->frees), SLICE_ARGS(tail));
    return true;
}

bool boxed_inline(struct builder *builder, size_t *index, struct slice *text)
{
    const struct lines lines = builder->program->lines;
    struct box boxes[MOST_BOXES];
    struct slice call = *text;
    size_t count = 0;
    while (count < MOST_BOXES && parse_box(call, &boxes[count])) {
        const size_t next = *index + ++count;
        if (next == lines.len ||
            slice_indent(lines.at[next].text) != slice_indent(lines.at[*index].text))
            return false;
        call = slice_trim_left(lines.at[next].text);
    }
    for (size_t i = count; i-- > 0;)
        if (!put_in_call(builder, &boxes[i], &call))
            return false;
    *index += count;
    *text = call;
    builder->line = lines.at[*index].number;
    return count > 0;
}
