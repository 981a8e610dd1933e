/* The text of an argument as a struct arg. */
#include "compare/prove/parameters.h"

#include "base/syntax/scan.h"
#include "base/syntax/value.h"

static bool parse_integer(struct slice text, term_id *term)
{
    const int64_t sign = slice_eat(&text, "-") ? -1 : 1;
    int64_t value = 0;
    for (size_t i = 0; i < text.len; i++)
        if (!is_digit(text.ptr[i]) || __builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, sign * (text.ptr[i] - '0'), &value))
            return false;
    *term = value;
    return text.len > 0 && term_is_integer(value);
}

static bool is_token_byte(char c)
{
    return is_word_or_dot(c) || c == '-' || c == '+' || c == ':';
}

/* One dialect prints strings without quotes, so they are dropped wherever that is unambiguous. */
static bool is_plain_string(struct slice inside)
{
    return slice_all(inside, is_token_byte) && is_letter(inside.ptr[0]) &&
           !slice_contains(inside, ".") && !slice_among(inside, "None True False Ellipsis inf nan");
}

static bool parse_items(struct terms *terms, struct slice inside, const uint32_t **operands,
                        struct arg *arg)
{
    size_t count = 0;
    struct slice part;
    for (struct slice rest = inside; scan_next_part(&rest, ',', &part);)
        count++;
    struct arg *items = ARENA_NEW(terms->table.arena, struct arg, count);
    *arg = (struct arg){ARG_LIST, NO_TERM, NULL, items, count, NONE};
    while (scan_next_part(&inside, ',', &part))
        if (!literal_parse(terms, part, operands, items++))
            return false;
    return true;
}

/* device(type='cuda', index=0) is cuda:0. */
static bool parse_device(struct terms *terms, struct slice inside, struct arg *arg)
{
    struct slice type = inside, index = SLICE("");
    slice_cut(inside, ", index=", &type, &index);
    if (!slice_eat(&type, "type=") || !value_string_inside(type, &type))
        return false;
    const struct slice name = arena_printf(terms->table.arena, "%.*s%s%.*s", SLICE_ARGS(type),
                                           index.len ? ":" : "", SLICE_ARGS(index));
    *arg = arg_scalar(term_text(terms, name));
    return is_plain_string(name);
}

static bool parse_constructor(struct terms *terms, struct slice name, struct slice inside,
                              const uint32_t **operands, struct arg *arg)
{
    if (slice_among(name, "device torch.device"))
        return parse_device(terms, inside, arg);
    if (slice_is(name, "torch.Size"))
        return literal_parse(terms, inside, operands, arg);
    if (!slice_is(name, "slice") || !parse_items(terms, inside, operands, arg))
        return false;
    arg->kind = ARG_SLICE;
    return arg->count == 3;
}

bool literal_parse(struct terms *terms, struct slice text, const uint32_t **operands,
                   struct arg *arg)
{
    struct slice rest = text, name, inside;
    *arg = arg_scalar(NO_TERM);
    if (value_is_hole(text)) {
        *arg = (struct arg){ARG_TENSOR, NO_TERM, .operand = *(*operands)++};
        return true;
    }
    if (parse_integer(text, &arg->term))
        return true;
    if (slice_all(text, is_token_byte) ||
        (value_string_inside(text, &text) && is_plain_string(text))) {
        arg->term = term_text(terms, text);
        return true;
    }
    /* Any other string keeps its quotes, and so is no other literal. */
    if (value_string_inside(rest, &inside)) {
        arg->term = term_text(terms, rest);
        return true;
    }
    if (value_split_call(rest, &name, &inside))
        return parse_constructor(terms, name, inside, operands, arg);
    const bool is_list = slice_starts(rest, "["), is_round = slice_starts(rest, "(");
    if (!(is_list || is_round) || !scan_group(&rest, &inside) || rest.len > 0)
        return false;
    /* (1+2j) is no tuple. */
    return (is_list || inside.len == 0 || scan_until(inside, ",") < inside.len) &&
           parse_items(terms, inside, operands, arg);
}
