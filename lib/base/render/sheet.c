#include "base/render/sheet.h"

#include "base/core/escape.h"
#include "base/core/utf8.h"
#include "base/render/clip.h"

void sheet_line(struct sheet *sheet)
{
    VEC_PUSH(sheet->arena, sheet->lines, (struct sheet_line){0});
}

void sheet_put_escaped(struct sheet *sheet, enum style style, struct slice text)
{
    struct sheet_line *line = &VEC_LAST(sheet->lines);
    if (text.len > 0)
        VEC_PUSH(sheet->arena, line->pieces, (struct piece){style, text});
    line->width += utf8_width(text);
}

void sheet_put(struct sheet *sheet, enum style style, struct slice text)
{
    sheet_put_escaped(sheet, style, escape_copy(sheet->arena, text, ESCAPE_CELLS));
}

void sheet_printf(struct sheet *sheet, enum style style, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    sheet_put(sheet, style, arena_vprintf(sheet->arena, format, args));
    va_end(args);
}

void sheet_pad(struct sheet *sheet, size_t column)
{
    const size_t width = VEC_LAST(sheet->lines).width;
    if (width >= column)
        return;
    char *blanks = memset(ARENA_NEW(sheet->arena, char, column - width), ' ', column - width);
    sheet_put_escaped(sheet, STYLE_PLAIN, (struct slice){blanks, column - width});
}

void sheet_hang(struct sheet *sheet)
{
    VEC_LAST(sheet->lines).hang = VEC_LAST(sheet->lines).width;
}

/* The last blank in the first `bytes`, other than that of "0.25 s". */
static size_t last_break(struct slice text, size_t bytes)
{
    const size_t blank = slice_find_last(slice_upto(text, bytes), " ");
    if (blank == NOT_FOUND || blank == 0 || !is_digit(text.ptr[blank - 1]))
        return blank;
    struct slice after = slice_from(text, blank + 1);
    return slice_among(slice_take(&after, is_word), "s us min")
               ? slice_find_last(slice_upto(text, blank), " ")
               : blank;
}

void sheet_flow(struct sheet *sheet, enum style style, struct slice text)
{
    for (text = escape_copy(sheet->arena, text, ESCAPE_CELLS);;) {
        const struct sheet_line *line = &VEC_LAST(sheet->lines);
        const size_t hang = line->hang, edge = larger(sheet->width, hang + MIN_WRAP_COLUMNS);
        struct slice part = utf8_fit(text, edge > line->width ? edge - line->width : 0);
        if (part.len == text.len) {
            sheet_put_escaped(sheet, style, text);
            return;
        }
        /* A word that is longer than a whole line breaks where it must. */
        const size_t blank = last_break(text, part.len + 1);
        if (blank != NOT_FOUND || line->width > hang)
            part = slice_trim_right(slice_upto(text, blank == NOT_FOUND ? 0 : blank));
        sheet_put_escaped(sheet, style, part);
        text = slice_trim_left(slice_from(text, part.len));
        if (text.len == 0)
            return;
        sheet_line(sheet);
        sheet_pad(sheet, hang);
        sheet_hang(sheet);
    }
}

void sheet_paragraph(struct sheet *sheet, enum style style, struct slice text)
{
    sheet_line(sheet);
    sheet_flow(sheet, style, text);
}

void sheet_heading(struct sheet *sheet, struct slice text)
{
    sheet_line(sheet);
    sheet_paragraph(sheet, STYLE_BOLD, text);
}

void sheet_append(struct sheet *sheet, const struct sheet *from)
{
    VEC_EACH (const struct sheet_line, line, from->lines)
        VEC_PUSH(sheet->arena, sheet->lines, *line);
}

void sheet_clip(struct sheet *sheet, size_t columns)
{
    struct sheet_line *line = &VEC_LAST(sheet->lines);
    if (line->width <= columns)
        return;
    const size_t room = columns > 0 ? columns - 1 : 0;
    size_t kept = 0;
    line->width = 0;
    for (bool whole = true; whole && kept < line->pieces.len; kept++) {
        struct slice *text = &line->pieces.at[kept].text;
        const struct slice part = utf8_fit(*text, room - line->width);
        whole = part.len == text->len;
        *text = part;
        line->width += utf8_width(part);
    }
    line->pieces.len = kept;
    sheet_put_escaped(sheet, STYLE_DIM, columns > 0 ? SLICE(ELLIPSIS) : SLICE(""));
}

void sheet_print(struct sheet *sheet, FILE *out, bool colour)
{
    VEC_EACH (const struct sheet_line, line, sheet->lines) {
        for (size_t j = 0; j < line->pieces.len; j++)
            style_write_piece(out, colour, line->pieces.at[j]);
        fputc('\n', out);
    }
    sheet->lines.len = 0;
}
