#include "runs/ui/internal.h"

#include "base/core/utf8.h"

void screen_show(struct browser *browser, const struct screen *screen)
{
    if (screen->can_show && !screen->can_show(browser))
        return;
    arena_free(&browser->text_arena);
    browser->text = (struct sheet){&browser->text_arena, browser->width};
    if (screen != browser->screen)
        browser->text_top = 0;
    browser->screen = screen;
    if (screen->write)
        screen->write(browser, &browser->text);
}

void screen_turn_page(struct browser *browser, int direction)
{
    const size_t rows = browser->screen->page_rows(browser);
    browser->screen->move(browser, direction * (int)(rows > 1 ? rows - 1 : 1));
}

size_t screen_news_rows(const struct browser *browser)
{
    return !browser->follow || browser->height < 12 ? 0 : browser->height < 36 ? 3 : 6;
}

size_t screen_lead_rows(const struct browser *browser)
{
    return browser->screen == browser->home ? browser->lead.lines.len : 0;
}

size_t screen_rows(const struct browser *browser)
{
    return browser->height > 2
               ? browser->height - 2 - screen_news_rows(browser) - screen_lead_rows(browser)
               : 0;
}

void screen_keep_in_view(size_t *top, size_t cursor, size_t rows, size_t count)
{
    if (cursor >= *top + rows)
        *top = cursor + 1 - rows;
    if (*top + rows > count)
        *top = count - rows;
    if (cursor < *top)
        *top = cursor;
}

void screen_end_line(struct sheet *sheet, bool inverted)
{
    sheet_clip(sheet, sheet->width);
    if (inverted)
        sheet_pad(sheet, sheet->width);
    VEC_LAST(sheet->lines).inverted = inverted;
}

void screen_put_right(struct sheet *sheet, enum style style, struct slice text)
{
    const size_t width = utf8_width(text);
    if (width == 0 || width > sheet->width / 3)
        return;
    sheet_clip(sheet, sheet->width - width - 1);
    sheet_pad(sheet, sheet->width - width);
    sheet_put(sheet, style, text);
}

void screen_fill_to(struct sheet *sheet, size_t lines)
{
    while (sheet->lines.len < lines)
        sheet_line(sheet);
}

void screen_copy_lines(struct sheet *sheet, const struct sheet *from, size_t *top, size_t rows)
{
    if (*top + rows > from->lines.len)
        *top = from->lines.len > rows ? from->lines.len - rows : 0;
    for (size_t i = *top; i < from->lines.len && i < *top + rows; i++) {
        sheet_line(sheet);
        const struct sheet_line *line = &from->lines.at[i];
        for (size_t j = 0; j < line->pieces.len; j++)
            VEC_PUSH(sheet->arena, VEC_LAST(sheet->lines).pieces, line->pieces.at[j]);
        VEC_LAST(sheet->lines).width = line->width;
        screen_end_line(sheet, false);
    }
}
