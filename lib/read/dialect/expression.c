/* The statements of the `code` dialect, once their node names are holes. */
#include "read/dialect/parsers.h"

#include "read/graph/operator_name.h"

static const struct slice positional = {"", 0};

static bool brings_names(struct slice word)
{
    return slice_is(word, "lambda") || slice_is(word, "for") || slice_is(word, "eval") ||
           slice_is(word, "exec") || slice_is(word, "locals");
}

bool expression_has_own_names(struct slice text)
{
    while (text.len > 0) {
        struct slice token;
        if (is_word(text.ptr[0])) {
            token = slice_take_word(&text, false);
            if (text.len > 0 && is_quote(text.ptr[0])
                    ? token.len <= 6 && !slice_among(token, "b r u rb br")
                    : brings_names(token))
                return true;
        } else if (slice_starts(text, ":=")) {
            return true;
        } else if (!is_quote(text.ptr[0]) || !scan_string(&text, &token)) {
            slice_advance(&text, scan_stride(text));
        }
    }
    return false;
}

/* arguments = { value "," } { name "=" value "," } */
static bool parse_arguments(struct arena *arena, struct slice inside, struct form *form)
{
    bool keywords = false;
    for (struct slice value; scan_next_part(&inside, ',', &value);) {
        struct slice key = positional;
        if (value_split_keyword(value, &key, &value))
            keywords = true;
        else if (keywords)
            return false;
        if (value.len == 0)
            return false;
        form_add(arena, form, key, value);
    }
    return true;
}

static bool parse_call(struct arena *arena, struct slice rest, struct form *form)
{
    struct slice inside;
    return is_group(rest, "(", &inside) && parse_arguments(arena, inside, form);
}

static bool take_hole(struct slice *rest)
{
    const bool found = rest->len > 0 && rest->ptr[0] == HOLE;
    *rest = slice_from(*rest, found);
    return found;
}

/* path = ( root | "getattr(" path ", " '"' part '"' ")" ) { "." name }
 * The root is self or a hole. Code spells a part that is no identifier in double quotes. */
static bool take_path(struct slice *rest, bool from_self, struct buf *path)
{
    size_t wrappers = 0;
    while (slice_eat(rest, "getattr("))
        wrappers++;
    if (from_self ? !slice_is(slice_take(rest, is_word), "self") : !take_hole(rest))
        return false;
    for (struct slice part;;) {
        if (slice_eat(rest, ".")) {
            if (!scan_name(rest, &part))
                return false;
        } else if (wrappers > 0) {
            wrappers--;
            if (!slice_eat(rest, ", ") || !slice_starts(*rest, "\"") || !scan_string(rest, &part) ||
                !slice_eat(rest, ")") || !value_string_inside(part, &part) ||
                slice_contains(part, "."))
                return false;
        } else {
            return path->len > 0;
        }
        buf_text(path, path->len > 0 ? "." : "");
        buf_add(path, part);
    }
}

/* member = path-from-self [ "(" arguments ")" ] */
static bool parse_member(struct arena *arena, struct slice rest, struct form *form)
{
    struct buf path = {.arena = arena};
    if (!take_path(&rest, true, &path))
        return false;
    *form = (struct form){rest.len == 0 ? OP_ATTRIBUTE : OP_MODULE, buf_slice(&path)};
    return rest.len == 0 || parse_call(arena, rest, form);
}

/* method = hole "." name [ "(" arguments ")" ] */
static bool parse_method(struct arena *arena, struct slice rest, struct form *form)
{
    struct buf path = {.arena = arena};
    if (!take_path(&rest, false, &path) || slice_contains(buf_slice(&path), "."))
        return false;
    *form = (struct form){OP_METHOD, buf_slice(&path)};
    form_add(arena, form, positional, (struct slice){"", 1});
    if (rest.len > 0)
        return parse_call(arena, rest, form);
    form->op = OP_FUNCTION;
    form->target = SLICE("getattr");
    form_add(arena, form, positional, arena_printf(arena, "'%.*s'", SLICE_ARGS(buf_slice(&path))));
    return true;
}

static bool parse_function(struct arena *arena, struct slice pattern, struct form *form)
{
    struct slice name, inside;
    if (!value_split_call(pattern, &name, &inside) ||
        !(is_word(name.ptr[0]) && !is_digit(name.ptr[0])))
        return false;
    if (slice_eat(&name, "_operator_"))
        name = arena_printf(arena, "operator.%.*s", SLICE_ARGS(name));
    *form = (struct form){OP_FUNCTION, name};
    return parse_arguments(arena, inside, form);
}

/* subscript = atom "[" value "]" */
static bool split_subscript(struct slice text, struct slice *base, struct slice *index)
{
    if (!slice_ends(text, "]") || text.len < 2)
        return false;
    struct slice rest = text;
    if (!scan_group(&rest, index) && !scan_angled(&rest, index) && !scan_string(&rest, index))
        rest = slice_from(text, slice_find_byte(text, '['));
    *base = slice_between(text.ptr, rest.ptr);
    return value_is_atom(*base) && is_group(rest, "[", index) && slice_trim(*index).len > 0;
}

static bool make_operation(struct arena *arena, struct form *form, const char *target,
                           const struct slice *operands, size_t count)
{
    *form = (struct form){OP_FUNCTION, slice_of(target)};
    for (size_t i = 0; i < count; i++) {
        if (!value_is_atom(slice_trim(operands[i])))
            return false;
        form_add(arena, form, positional, slice_trim(operands[i]));
    }
    return true;
}

/* atom " " symbol " " atom. FX adds no brackets, so -2 ** x has the operands -2 and x. */
static struct slice split_infix(struct slice text, struct slice operands[2])
{
    struct slice rest = text;
    if (!scan_angled(&rest, &operands[0]))
        rest = slice_from(text, scan_until(text, " "));
    operands[0] = slice_between(text.ptr, rest.ptr);
    rest = slice_trim_left(rest);
    const struct slice symbol = slice_take(&rest, is_not_blank);
    operands[1] = rest;
    return symbol;
}

static bool parse_operation(struct arena *arena, struct slice pattern, struct form *form)
{
    struct slice operands[2];
    const struct python_operator *found =
        operator_by_symbol(FIXITY_INFIX, split_infix(pattern, operands));
    if (found)
        return make_operation(arena, form, found->target, operands, 2);
    if (split_subscript(pattern, &operands[0], &operands[1]))
        return make_operation(arena, form, "operator.getitem", operands, 2);
    found = operator_by_symbol(FIXITY_PREFIX, slice_upto(pattern, 1));
    operands[0] = slice_from(pattern, 1);
    return found && make_operation(arena, form, found->target, operands, 1);
}

bool expression_parse(struct arena *arena, struct slice pattern, struct form *form)
{
    if (pattern.len == 0 || expression_has_own_names(pattern))
        return false;
    if (parse_member(arena, pattern, form) || parse_method(arena, pattern, form) ||
        parse_function(arena, pattern, form) || parse_operation(arena, pattern, form))
        return true;
    *form = (struct form){OP_VALUE};
    form_add(arena, form, positional, pattern);
    return value_is_atom(pattern);
}

bool expression_parse_in_place(struct arena *arena, struct slice pattern, struct form *form)
{
    struct slice operands[3];
    const struct slice symbol = split_infix(pattern, operands);
    const struct python_operator *found = operator_by_symbol(FIXITY_IN_PLACE, symbol);
    if (expression_has_own_names(pattern))
        return false;
    if (found)
        return make_operation(arena, form, found->target, operands, 2);
    operands[2] = operands[1];
    return slice_is(symbol, "=") && split_subscript(operands[0], &operands[0], &operands[1]) &&
           make_operation(arena, form, "operator.setitem", operands, 3);
}
