#include "base/input/peel.h"

#include "base/core/buf.h"

#define NO_BREAK "\xc2\xa0"

enum { MAX_MARKS = 8 };

/* Consumes blanks and one mark, and returns its code from 1 to 3; or returns 0. */
static margin take_mark(struct slice *text)
{
    const struct slice rest = slice_trim_left(*text);
    if (rest.len == 0)
        return 0;
    margin code = 0;
    if (rest.ptr[0] == '#')
        code = 1;
    else if (rest.ptr[0] == '>')
        code = 2;
    else if (rest.ptr[0] == 'E' && (rest.len == 1 || is_blank(rest.ptr[1])))
        code = 3;
    if (code)
        *text = slice_from(rest, 1);
    return code;
}

margin peel_any_margin(struct slice *text)
{
    margin marks = 0, code = 0;
    for (unsigned i = 0; i < MAX_MARKS && (code = take_mark(text)); i++)
        marks |= code << (2 * i);
    return marks;
}

margin peel_margin_before_comment(struct slice *text)
{
    struct slice rest = *text;
    margin marks = peel_any_margin(&rest);
    unsigned last = 0;
    while (marks >> last > 3)
        last += 2;
    if (marks >> last == 1)
        marks ^= 1U << last;
    peel_margin(text, marks);
    return marks;
}

bool peel_margin(struct slice *text, margin marks)
{
    if (!marks)
        return true;
    struct slice rest = *text;
    for (; marks && rest.len > 0; marks >>= 2)
        if (take_mark(&rest) != (marks & 3))
            return false;
    *text = rest;
    return true;
}

static bool is_colour_parameter(char c)
{
    return is_digit(c) || c == ';' || c == ':';
}

/* colour = ESC "[" { parameter } ( "m" | "K" ); grep follows each colour with the second. */
static bool take_colour(struct slice *text)
{
    struct slice rest = *text;
    if (!slice_eat(&rest, "\033["))
        return false;
    slice_take(&rest, is_colour_parameter);
    if (!slice_eat(&rest, "m") && !slice_eat(&rest, "K"))
        return false;
    *text = rest;
    return true;
}

struct slice peel_colour(struct arena *arena, struct slice text)
{
    if (!slice_has_byte(text, '\033'))
        return text;
    struct buf plain = {.arena = arena};
    VEC_RESERVE(arena, plain, text.len);
    while (text.len > 0) {
        if (text.ptr[0] == '\033' && take_colour(&text))
            continue;
        buf_byte(&plain, text.ptr[0]);
        text = slice_from(text, 1);
    }
    return buf_slice(&plain);
}

struct slice peel_no_break_spaces(struct arena *arena, struct slice text)
{
    if (!slice_has_byte(text, '\xa0'))
        return text;
    struct buf plain = {.arena = arena};
    for (struct slice before; slice_cut(text, NO_BREAK, &before, &text); buf_byte(&plain, ' '))
        buf_add(&plain, before);
    buf_add(&plain, text);
    return buf_slice(&plain);
}

bool has_lost_its_spaces(struct slice line)
{
    return !slice_has_byte(slice_trim_left(line), ' ') &&
           (slice_starts(line, NO_BREAK) || slice_contains(line, "," NO_BREAK) ||
            slice_contains(line, ":" NO_BREAK) || slice_contains(line, "=" NO_BREAK));
}

/* Takes blanks and no-break spaces, and returns how many. */
static size_t take_padding(struct slice *text)
{
    size_t count = 0;
    while (slice_eat(text, " ") || slice_eat(text, NO_BREAK))
        count++;
    return count;
}

/* A page keeps a run of spaces by making some of them no-break. Inside a string, and in the
 * arguments of the `graph` dialect, which have no quotes, such a run may be the program's own. */
struct slice peel_no_break_padding(struct arena *arena, struct slice text)
{
    if (!slice_has_byte(text, '\xa0'))
        return text;
    struct buf plain = {.arena = arena};
    bool in_values = false;
    char quote = 0;
    while (text.len > 0) {
        const char *start = text.ptr, c = text.ptr[0];
        const size_t run = take_padding(&text);
        const bool at_edge = plain.len == 0 || text.len == 0 || slice_is(text, "\r");
        if (run > 0 && (at_edge || (run > 1 && !quote && !in_values))) {
            buf_printf(&plain, "%*s", (int)run, "");
            continue;
        }
        in_values |= slice_starts(text, "](args = (") || slice_starts(text, "](default=");
        if (c == quote || (!quote && (c == '\'' || c == '"')))
            quote = (char)(quote ? 0 : c);
        text = slice_from(text, run > 0 ? 0 : 1 + (c == '\\'));
        buf_add(&plain, slice_between(start, text.ptr));
    }
    return buf_slice(&plain);
}

bool stops_mid_line(struct slice text)
{
    return text.len > 0 && !slice_ends(text, "\n") && !slice_ends(text, "\r");
}

static bool is_fence_mark(char c)
{
    return c == '`' || c == '~';
}

static bool is_language_name(char c)
{
    return is_word(c) || c == '-' || c == '+';
}

bool is_markdown_fence(struct slice text)
{
    text = slice_trim_left(text);
    if (slice_take(&text, is_fence_mark).len < 3)
        return false;
    text = slice_trim_left(text);
    slice_take(&text, is_language_name);
    return text.len == 0;
}
