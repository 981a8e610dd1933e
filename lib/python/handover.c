#include "python/handover.h"

#include "python/pytoken.h"

/* The tokens from the last `opening` before `end`, with the bracket closed if `end` is inside. */
static pytoken_vec tokens_since(struct arena *arena, const struct pyfile *file,
                                struct slice opening, const char *end)
{
    const struct slice before = slice_between(file->text.ptr, end);
    const size_t start = slice_find_last(before, opening.ptr);
    const struct slice text = arena_printf(arena, "%.*s)", SLICE_ARGS(slice_from(before, start)));
    pytoken_vec tokens = {0};
    struct error ignored;
    return pytokens_read(arena, "", text, &tokens, &ignored) ? tokens : (pytoken_vec){0};
}

/* How many arguments stand before this one; NONE if that is not certain. */
static uint32_t position_of(struct arena *arena, const struct pyfile *file, const struct site *site)
{
    const struct slice opening = arena_printf(arena, "%.*s(", SLICE_ARGS(site->callee));
    const pytoken_vec tokens = tokens_since(arena, file, opening, site->source.ptr);
    if (tokens.len < 3 || tokens.at[1].partner + 1 != tokens.len)
        return NONE;
    uint32_t position = 0, lambdas = 0;
    for (size_t at = 2; at < tokens.len; at++) {
        const struct slice text = tokens.at[at].text;
        if (slice_is(text, "*") && slice_among(tokens.at[at - 1].text, "( ,"))
            return NONE;
        lambdas += slice_is(text, "lambda");
        lambdas -= lambdas > 0 && slice_is(text, ":");
        position += lambdas == 0 && slice_is(text, ",");
        at = tokens.at[at].kind == PYTOKEN_OPEN ? tokens.at[at].partner : at;
    }
    return position;
}

/* The name of a positional parameter, not counting self; or nothing. */
static struct slice parameter_at(struct arena *arena, const struct pyfile *file,
                                 const struct site *check, struct slice function, uint32_t position)
{
    const struct slice opening = arena_printf(arena, "def %.*s(", SLICE_ARGS(function));
    const pytoken_vec tokens = tokens_since(arena, file, opening, check->source.ptr);
    const size_t close = tokens.len > 3 && position != NONE ? tokens.at[2].partner : 0;
    position += close > 0 && slice_among(tokens.at[3].text, "self cls");
    for (size_t at = 3; at < close; at++) {
        if (position == 0 || slice_is(tokens.at[at].text, "*"))
            return tokens.at[at].text;
        position -= slice_is(tokens.at[at].text, ",");
        at = tokens.at[at].kind == PYTOKEN_OPEN ? tokens.at[at].partner : at;
    }
    return SLICE("");
}

bool text_has_word(struct slice text, struct slice word)
{
    for (; text.len > 0; text = slice_from(text, 1))
        if (slice_equal(slice_take(&text, is_word), word))
            return word.len > 0;
    return false;
}

bool is_handed_over(const struct pyfile *caller, const struct site *argument,
                    const struct pyfile *helper, const struct site *check)
{
    struct arena arena = {0};
    const struct slice parameter = argument->keyword.len > 0
                                       ? argument->keyword
                                       : parameter_at(&arena, helper, check, argument->callee,
                                                      position_of(&arena, caller, argument));
    const bool handed = text_has_word(check->source, parameter);
    arena_free(&arena);
    return handed;
}
