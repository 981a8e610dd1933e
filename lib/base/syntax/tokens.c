#include "base/syntax/scan.h"

/* number = digit { word | "." } [ sign digits ], the last only after an exponent's "e" */
static struct slice take_number(struct slice *rest)
{
    struct slice number = slice_take(rest, is_word_or_dot), exponent = *rest;
    if (slice_ends(number, "e") && (slice_eat(&exponent, "-") || slice_eat(&exponent, "+")) &&
        slice_take(&exponent, is_digit).len > 0) {
        number = slice_between(number.ptr, exponent.ptr);
        *rest = exponent;
    }
    return number;
}

/* token = word | number | blanks | any byte */
static struct slice take_token(struct slice *rest)
{
    const char first = rest->ptr[0];
    return is_blank(first)   ? slice_take(rest, is_blank)
           : is_digit(first) ? take_number(rest)
           : is_word(first)  ? slice_take(rest, is_word)
                             : slice_advance(rest, 1);
}

struct tokens tokens_of(struct intern *table, struct slice line)
{
    struct tokens tokens = {0};
    while (line.len > 0) {
        const struct slice token = take_token(&line);
        const bool is_sign = token.len == 1 && !is_word(token.ptr[0]);
        VEC_PUSH(table->arena, tokens.texts, token);
        VEC_PUSH(table->arena, tokens.ids,
                 is_sign ? NONE - (uint32_t)token.ptr[0] - 1 : intern_borrow(table, token));
    }
    return tokens;
}
