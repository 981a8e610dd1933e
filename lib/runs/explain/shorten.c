#include "runs/explain/words.h"

#include "base/core/utf8.h"
#include "base/syntax/scan.h"

/* To drop fewer bytes saves too little for what it hides. */
enum { SHORTEST_DROPPED = 12 };

static bool fits(struct slice text, size_t columns)
{
    return utf8_fit(text, columns).len == text.len;
}

/* Replaces `start` wherever a source begins with it and goes on. */
static struct slice without(struct arena *arena, struct slice text, struct slice start)
{
    struct buf out = {.arena = arena};
    for (size_t at = 0; (at = slice_find_slice(text, start)) != NOT_FOUND;) {
        const struct slice before = slice_advance(&text, at);
        slice_advance(&text, start.len);
        const bool begins = at == 0 || !is_word_or_dot(before.ptr[at - 1]);
        buf_add(&out, before);
        buf_add(&out, begins && (slice_starts(text, ".") || slice_starts(text, "[")) ? SLICE("…")
                                                                                     : start);
    }
    buf_add(&out, text);
    return buf_slice(&out);
}

/* The length of a source up to the end of the name or subscript at `from`; else `from`. */
static size_t next_step(struct slice source, size_t from)
{
    struct slice rest = slice_from(source, from), part;
    if (slice_starts(rest, "["))
        return scan_group(&rest, &part) ? source.len - rest.len : from;
    return (from == 0 || slice_eat(&rest, ".")) && scan_name(&rest, &part) ? source.len - rest.len
                                                                           : from;
}

static bool goes_on_in(struct slice text, struct slice start)
{
    const size_t at = slice_find_slice(text, start);
    const struct slice rest = at == NOT_FOUND ? SLICE("") : slice_from(text, at + start.len);
    return slice_starts(rest, ".") || slice_starts(rest, "[");
}

struct slice shorten_common(struct arena *arena, struct slice text, struct slice above,
                            size_t columns)
{
    enum { MOST_STEPS = 32 };
    size_t ends[MOST_STEPS + 1] = {0}, steps = 0;
    while (steps < MOST_STEPS && !fits(text, columns) &&
           (ends[steps + 1] = next_step(above, ends[steps])) > ends[steps] &&
           goes_on_in(text, slice_upto(above, ends[steps + 1])))
        steps++;
    struct slice shown = text;
    for (size_t i = 1; i <= steps && !fits(shown, columns); i++)
        if (ends[i] >= SHORTEST_DROPPED)
            shown = without(arena, text, slice_upto(above, ends[i]));
    return shown;
}

struct slice shorten_source(struct arena *arena, struct slice text, struct slice source,
                            size_t columns)
{
    struct slice shown = text;
    for (size_t end = next_step(source, 0), next = 0;
         (next = next_step(source, end)) > end && !fits(shown, columns); end = next)
        shown = without(arena, text, slice_upto(source, end));
    return shown;
}

void shorten_put(struct sheet *sheet, struct slice text, struct slice above, uint32_t repeats)
{
    const struct slice count =
        repeats > 1 ? arena_printf(sheet->arena, "  ×%u", repeats) : SLICE("");
    sheet_flow(sheet, STYLE_PLAIN,
               shorten_common(sheet->arena, text, above, room_left(sheet, count.len)));
    sheet_flow(sheet, STYLE_INFO, count);
}
