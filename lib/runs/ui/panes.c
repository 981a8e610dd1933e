#include "runs/ui/internal.h"

static void move_in_tree(struct browser *browser, int by)
{
    struct tree *tree = browser_rows(browser);
    if (!tree)
        return;
    if (by == FAR || by == -FAR)
        tree->cursor = by < 0 ? 0 : tree_last(tree);
    for (; by != 0; by += by < 0 ? 1 : -1) {
        const uint32_t next = (by < 0 ? tree_previous : tree_next)(tree, tree->cursor);
        if (next == NONE)
            break;
        tree->cursor = next;
    }
    browser->detail_top = 0;
    browser->detail_is_of_tree = true;
}

void panes_scroll_detail(struct browser *browser, int by)
{
    browser->detail_top = moved(browser->detail_top, by);
}

static void set_focus(struct browser *browser, enum pane pane)
{
    browser->focus = pane;
    if (pane == PANE_TREE)
        move_in_tree(browser, 0);
    else if (pane == PANE_LIST)
        browser->detail_is_of_tree = browser->list == &browser->lists[LIST_ENTRIES];
}

void panes_next(struct browser *browser, int direction)
{
    int pane = ((int)browser->focus + direction + PANES) % PANES;
    if (pane == PANE_TREE && !browser_rows(browser))
        pane += direction;
    set_focus(browser, (enum pane)pane);
}

void panes_fold(struct browser *browser, int direction)
{
    struct tree *tree = browser_rows(browser);
    if (!tree || browser->focus != PANE_TREE) {
        if (tree && direction >= 0)
            set_focus(browser, PANE_TREE);
        return;
    }
    const struct outline_row *row = &tree->outline.rows.at[tree->cursor];
    bool *open = &tree->open[tree->cursor];
    const bool has_children = row->end > tree->cursor + 1;
    if (has_children && (direction == 0 || *open == (direction < 0)))
        *open = !*open;
    else if (has_children && direction > 0)
        tree->cursor++;
    else if (direction < 0 && row->parent != NONE)
        tree->cursor = row->parent;
    move_in_tree(browser, 0);
}

void panes_fold_all(struct browser *browser, int open)
{
    struct tree *tree = browser_rows(browser);
    if (!tree)
        return;
    memset(tree->open, open, tree->outline.rows.len);
    while (!open && tree->outline.rows.at[tree->cursor].parent != NONE)
        tree->cursor = tree->outline.rows.at[tree->cursor].parent;
}

static void click(struct browser *browser, size_t offset)
{
    struct tree *tree = browser_rows(browser);
    if (browser->focus == PANE_LIST)
        browser_select(browser, browser->list->top + offset);
    if (browser->focus != PANE_TREE)
        return;
    const uint32_t before = tree->cursor;
    tree->cursor = tree->top;
    move_in_tree(browser, (int)offset);
    if (tree->cursor == before)
        panes_fold(browser, 0);
}

static void move(struct browser *browser, int by)
{
    if (browser->focus == PANE_LIST)
        browser_select(browser, moved(browser->list->cursor, by));
    else if (browser->focus == PANE_TREE)
        move_in_tree(browser, by);
    else
        panes_scroll_detail(browser, by);
}

static size_t page_rows(const struct browser *browser)
{
    return browser_layout(browser).rows[browser->focus];
}

static void mouse(struct browser *browser, enum mouse event, size_t row)
{
    const struct layout layout = browser_layout(browser);
    int pane = 0;
    while (pane < PANES && row - layout.top[pane] >= layout.rows[pane])
        pane++;
    if (pane == PANES || (pane == PANE_TREE && !browser_rows(browser)))
        return;
    set_focus(browser, (enum pane)pane);
    if (event == MOUSE_CLICK)
        click(browser, row - layout.top[pane]);
    else
        move(browser, event * (pane == PANE_LIST ? 1 : WHEEL_ROWS));
}

static void hint(const struct browser *browser, struct sheet *sheet)
{
    const struct guard_filter *filter = &browser->filter;
    sheet_printf(sheet, STYLE_INFO, "%s%s%s%s%s", filter->failing ? " [failing]" : "",
                 filter->kind ? " [kind]" : "", filter->source ? " [source]" : "",
                 filter->internal ? " [all]" : "", filter->expand ? " [expanded]" : "");
    const size_t others = browser->plan.problems.len - browser->findings->groups.len;
    if (others > 0)
        sheet_printf(sheet, STYLE_WARN, " b %zu more problem%s ", others, others > 1 ? "s" : "");
    static const char *const keys[] = {" ? help",  "  q quit", "  Tab pane", "  f next failure",
                                       "  d diff", "  w why",  "  e edit",   "  / search"};
    for (size_t i = 0;
         i < COUNT_OF(keys) && VEC_LAST(sheet->lines).width + strlen(keys[i]) <= sheet->width; i++)
        sheet_put(sheet, STYLE_DIM, slice_of(keys[i]));
}

static struct slice position(const struct browser *browser, struct arena *arena)
{
    const struct list *list = browser->list;
    if (list->rows.len == 0)
        return SLICE("");
    return arena_printf(arena, "%s %zu of %zu ",
                        list == &browser->lists[LIST_ENTRIES] ? "entry" : "failure",
                        list->cursor + 1, list->rows.len);
}

const struct screen panes_screen = {
    .draw = draw_panes,
    .hint = hint,
    .move = move,
    .page_rows = page_rows,
    .mouse = mouse,
    .position = position,
};
