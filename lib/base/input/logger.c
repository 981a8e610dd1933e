#include "base/input/prefix.h"

/* A word or one other byte. Blanks only part them, since a logger pads its columns. */
static struct slice take_token(struct slice *text)
{
    *text = slice_trim_left(*text);
    const struct slice word = slice_take(text, is_word);
    return word.len > 0 || text->len == 0 ? word : slice_advance(text, 1);
}

bool logger_peel(struct slice *text, struct slice label)
{
    struct slice rest = *text;
    while (label.len > 0) {
        const struct slice known = take_token(&label), token = take_token(&rest);
        if (token.len == 0 ||
            !(is_word(known.ptr[0]) ? is_word(token.ptr[0]) : slice_equal(known, token)))
            return false;
    }
    *text = rest;
    return true;
}

struct slice logger_shared_label(struct slice label, struct slice text)
{
    size_t shared = 0;
    for (struct slice rest = label; rest.len > 0; shared = label.len - rest.len) {
        const struct slice known = take_token(&rest), token = take_token(&text);
        if (!slice_equal(known, token) && !(has_digit(known) && has_digit(token)))
            break;
    }
    return slice_upto(label, shared);
}
