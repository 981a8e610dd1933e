/* The wrappers that terminals, web pages and reviews put around a line. */
#ifndef INPUT_PEEL_H
#define INPUT_PEEL_H
#include "base/core/arena.h"
#include "base/input/line.h"

/* The marks in front of a line (`#`, `>`, pytest's `E`), two bits each. 0 for none. */
typedef uint32_t margin;

/* Removes every mark that starts `text`. The blanks after the last one stay, as indentation. */
margin peel_any_margin(struct slice *text);
/* The same, but it leaves the last mark if that is a `#`. */
margin peel_margin_before_comment(struct slice *text);
/* Removes just these marks. False, with `text` untouched, if it does not start with them. */
bool peel_margin(struct slice *text, margin marks);

/* `text` without ANSI colour; it is copied into `arena` only if it had some. */
struct slice peel_colour(struct arena *arena, struct slice text);
/* The same for the no-break spaces of a web page, which become spaces. */
struct slice peel_no_break_spaces(struct arena *arena, struct slice text);
/* The same for only those that indent or pad, and so cannot be part of a value. */
struct slice peel_no_break_padding(struct arena *arena, struct slice text);
/* Whether every space after a line's indentation is a no-break one, also where code is printed with
 * a plain one. */
bool has_lost_its_spaces(struct slice line);

/* `text` without trailing blanks and carriage returns. */
static inline struct slice peel_line_end(struct slice text)
{
    while (text.len > 0 && (is_blank(text.ptr[text.len - 1]) || text.ptr[text.len - 1] == '\r'))
        text.len--;
    return text;
}

/* The same as a line, which remembers its trailing blanks. */
static inline struct line peel_line(struct slice text, uint32_t number)
{
    const struct slice kept = peel_line_end(text);
    struct slice end = slice_from(text, kept.len);
    return (struct line){kept, number, (uint32_t)slice_take(&end, is_blank).len};
}

/* Whether there is text, and its last line has no end. */
bool stops_mid_line(struct slice text);
bool is_markdown_fence(struct slice text);
#endif
