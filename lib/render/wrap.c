#include "render/wrap.h"

#include "base/escape.h"
#include "base/utf8.h"

#define INDENT "  "

static struct slice next_line(struct slice text, size_t columns)
{
    const struct slice fits = utf8_fit(text, columns);
    for (size_t len = fits.len; fits.len < text.len && len > fits.len / 2; len--)
        if (text.ptr[len - 1] == ' ' || text.ptr[len - 1] == '(')
            return slice_upto(text, len);
    return fits;
}

wrapped_lines wrap_spans(struct arena *arena, span_vec spans, size_t columns)
{
    struct buf text = {.arena = arena};
    size_t *ends = ARENA_NEW(arena, size_t, spans.len);
    for (size_t i = 0; i < spans.len; i++) {
        escape_append(&text, spans.at[i].text, ESCAPE_CELLS);
        ends[i] = text.len;
    }

    wrapped_lines lines = {0};
    for (size_t at = 0, span = 0; at < text.len;) {
        struct wrapped_line line = {0};
        if (lines.len > 0) {
            VEC_PUSH(arena, line.spans, (struct span){SLICE(INDENT), false});
            line.width = strlen(INDENT);
        }
        const struct slice taken =
            next_line(slice_from(buf_slice(&text), at), columns - line.width);
        line.width += utf8_width(taken);
        for (const size_t line_end = at + taken.len; at < line_end;) {
            while (ends[span] <= at)
                span++;
            const size_t end = ends[span] < line_end ? ends[span] : line_end;
            VEC_PUSH(arena, line.spans,
                     (struct span){{text.at + at, end - at}, spans.at[span].marked});
            at = end;
        }
        struct span *last = &VEC_LAST(line.spans);
        if (at < text.len && !last->marked && slice_eat_suffix(&last->text, " "))
            line.width--;
        VEC_PUSH(arena, lines, line);
    }
    return lines;
}

wrapped_lines wrap_text(struct arena *arena, struct slice text, size_t columns)
{
    struct span span = {text, false};
    return wrap_spans(arena, (span_vec){&span, 1, 1}, columns);
}

wrapped_lines cut_spans(struct arena *arena, span_vec spans, size_t columns)
{
    struct buf text = {.arena = arena};
    for (size_t i = 0; i < spans.len; i++)
        escape_append(&text, spans.at[i].text, ESCAPE_CELLS);
    if (utf8_fit(buf_slice(&text), columns).len < text.len) {
        text.len = utf8_fit(buf_slice(&text), columns - 1).len;
        buf_text(&text, "…");
    }
    return wrap_text(arena, buf_slice(&text), columns);
}
