#include "runs/ui/internal.h"

void pager_draw(struct browser *browser, struct sheet *sheet)
{
    screen_copy_lines(sheet, &browser->text, &browser->text_top, screen_rows(browser));
}

void pager_hint(const struct browser *browser, struct sheet *sheet)
{
    (void)browser;
    sheet_put(sheet, STYLE_DIM, SLICE(" q back  j k scroll"));
}

void pager_move(struct browser *browser, int by)
{
    browser->text_top = moved(browser->text_top, by);
}

void pager_mouse(struct browser *browser, enum mouse event, size_t row)
{
    (void)row;
    pager_move(browser, event * WHEEL_ROWS);
}

bool pager_key(struct browser *browser, uint32_t key)
{
    if (key == ' ')
        screen_turn_page(browser, 1);
    return key == ' ';
}
