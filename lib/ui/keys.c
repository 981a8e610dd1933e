#include "ui/model.h"

#define CONTROL(letter) ((letter)&0x1f)

enum { WHEEL_ROWS = 3, FAR = INT32_MAX };

static size_t moved(size_t at, int by)
{
    return by < 0 && (size_t) - (long)by > at ? 0 : at + (size_t)by;
}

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

static void scroll_detail(struct browser *browser, int by)
{
    browser->detail_top = moved(browser->detail_top, by);
}

static void move(struct browser *browser, int by)
{
    if (browser->overlay != OVERLAY_NONE)
        browser->overlay_top = moved(browser->overlay_top, by);
    else if (browser->focus == PANE_LIST)
        browser_select(browser, moved(browser->list->cursor, by));
    else if (browser->focus == PANE_TREE)
        move_in_tree(browser, by);
    else
        scroll_detail(browser, by);
}

static void turn_page(struct browser *browser, int direction)
{
    const size_t rows = browser->overlay != OVERLAY_NONE
                            ? moved(browser->height, -2)
                            : browser_layout(browser).rows[browser->focus];
    move(browser, direction * (int)(rows > 1 ? rows - 1 : 1));
}

static void set_focus(struct browser *browser, enum pane pane)
{
    browser->focus = pane;
    if (pane == PANE_TREE)
        move_in_tree(browser, 0);
    else if (pane == PANE_LIST)
        browser->detail_is_of_tree = browser->list == &browser->lists[LIST_ENTRIES];
}

static void next_pane(struct browser *browser, int direction)
{
    int pane = ((int)browser->focus + direction + PANES) % PANES;
    if (pane == PANE_TREE && !browser_rows(browser))
        pane += direction;
    set_focus(browser, (enum pane)pane);
}

/* -1 folds or goes up, 1 unfolds or goes down, and 0 toggles. From the list, it enters the tree. */
static void fold(struct browser *browser, int direction)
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

static void fold_all(struct browser *browser, int open)
{
    struct tree *tree = browser_rows(browser);
    if (!tree)
        return;
    memset(tree->open, open, tree->outline.rows.len);
    while (!open && tree->outline.rows.at[tree->cursor].parent != NONE)
        tree->cursor = tree->outline.rows.at[tree->cursor].parent;
}

static int failure_list(const struct browser *browser)
{
    return browser->shows_older ? LIST_EVERY_REASON : LIST_FAILURES;
}

static bool has_failures(struct browser *browser)
{
    if (browser->findings->len == 0)
        browser_say(browser, "Nothing failed in this input.");
    return browser->findings->len > 0;
}

static bool has_entries(struct browser *browser)
{
    if (browser->lists[LIST_ENTRIES].rows.len == 0)
        browser_say(browser, "No guard sets; TORCH_LOGS=guards,recompiles prints them.");
    return browser->lists[LIST_ENTRIES].rows.len > 0;
}

static void step_around(struct browser *browser, int direction)
{
    const size_t count = browser->list->rows.len;
    browser_select(browser, (browser->list->cursor + count + (size_t)direction) % count);
}

static void step_failure(struct browser *browser, int direction)
{
    if (!has_failures(browser))
        return;
    if (browser->list == &browser->lists[LIST_ENTRIES])
        browser_show_list(browser, failure_list(browser));
    else
        step_around(browser, direction);
}

static void step_entry(struct browser *browser, int direction)
{
    if (!has_entries(browser))
        return;
    browser_show_list(browser, LIST_ENTRIES);
    step_around(browser, direction);
}

static void switch_list(struct browser *browser, int unused)
{
    (void)unused;
    const bool to_entries = browser->list != &browser->lists[LIST_ENTRIES];
    if (to_entries ? has_entries(browser) : has_failures(browser)) {
        browser_show_list(browser, to_entries ? LIST_ENTRIES : failure_list(browser));
        browser->focus = PANE_LIST;
    }
}

static void toggle_older(struct browser *browser, int unused)
{
    (void)unused;
    if (!has_failures(browser))
        return;
    browser->shows_older = !browser->shows_older;
    browser_show_list(browser, failure_list(browser));
}

static void toggle_filter(struct browser *browser, int offset)
{
    bool *flag = (bool *)((char *)&browser->filter + offset);
    *flag = !*flag;
    browser->filters_version++;
}

static void open_prompt(struct browser *browser, int prompt)
{
    browser_open_prompt(browser, (enum prompt)prompt);
}

static void search_again(struct browser *browser, int direction)
{
    const struct tree *tree = browser_rows(browser);
    const size_t at = tree ? tree->cursor : browser->list->cursor;
    browser_search(browser, at + (size_t)direction, direction < 0);
}

static void toggle_overlay(struct browser *browser, int overlay)
{
    browser_show_overlay(browser,
                         (int)browser->overlay == overlay ? OVERLAY_NONE : (enum overlay)overlay);
}

static void edit(struct browser *browser, int unused)
{
    (void)unused;
    browser_edit(browser);
}

static void leave(struct browser *browser, int quits)
{
    browser->done = quits && browser->overlay == OVERLAY_NONE;
    browser->overlay = OVERLAY_NONE;
}

#define FILTER(flag) offsetof(struct guard_filter, flag)

/* A row without help is explained by the one above it. */
static const struct binding {
    uint32_t keys[4];
    void (*act)(struct browser *, int);
    int argument;
    const char *names, *help;
} bindings[] = {
    {{'j', PRESS_DOWN}, move, 1, "j k ↓ ↑", "move; the mouse wheel and a click work too"},
    {{'k', PRESS_UP}, move, -1},
    {{PRESS_PAGE_DOWN, CONTROL('f'), CONTROL('d')},
     turn_page,
     1,
     "PgDn PgUp g G",
     "a page down or up, the top, the bottom"},
    {{PRESS_PAGE_UP, CONTROL('b'), CONTROL('u')}, turn_page, -1},
    {{'g', PRESS_HOME}, move, -FAR},
    {{'G', PRESS_END}, move, FAR},
    {{'\t'}, next_pane, 1, "Tab", "the next pane: list, tree, detail"},
    {{PRESS_BACK_TAB}, next_pane, -1},
    {{'J'}, scroll_detail, 1, "J K", "scroll the detail pane"},
    {{'K'}, scroll_detail, -1},
    {{'l', PRESS_RIGHT}, fold, 1, "l h → ← Enter", "unfold, fold, toggle"},
    {{'h', PRESS_LEFT}, fold, -1},
    {{'\n', '\r', ' '}, fold, 0},
    {{'+', '='}, fold_all, true, "+ -", "unfold or fold everything"},
    {{'-'}, fold_all, false},
    {{'f'}, step_failure, 1, "f F", "the next or previous failure"},
    {{'F'}, step_failure, -1},
    {{']'}, step_entry, 1, "] [", "the next or previous cache entry"},
    {{'['}, step_entry, -1},
    {{'c'}, switch_list, 0, "c", "list frames and cache entries, or failures"},
    {{'o'}, toggle_older, 0, "o", "also list the reasons of older entries"},
    {{'/'}, open_prompt, PROMPT_SEARCH, "/ n N", "search by regular expression; next, previous"},
    {{'n'}, search_again, 1},
    {{'N'}, search_again, -1},
    {{'t'}, open_prompt, PROMPT_KIND, "t v", "filter by kind, or by source; empty for all"},
    {{'v'}, open_prompt, PROMPT_SOURCE},
    {{'p'}, toggle_filter, FILTER(failing), "p", "failing paths only"},
    {{'a'}, toggle_filter, FILTER(internal), "a", "show PyTorch's own guards too"},
    {{'r'}, toggle_filter, FILTER(expand), "r", "show each repeated layer"},
    {{'d'}, toggle_overlay, OVERLAY_CHANGES, "d", "the difference from the previous cache entry"},
    {{'w'}, toggle_overlay, OVERLAY_WHY, "w", "why: all recompiles, grouped by cause"},
    {{'s'}, toggle_overlay, OVERLAY_STATS, "s", "guards by kind, source and line"},
    {{'e'}, edit, 0, "e", "open $EDITOR at the source line"},
    {{'?'}, toggle_overlay, OVERLAY_HELP, "?", "this help"},
    {{'q'}, leave, true, "q Esc", "go back; q also quits"},
    {{PRESS_ESCAPE}, leave, false},
};

void browser_help(struct sheet *sheet)
{
    enum { HELP_COLUMN = 17 };
    for (size_t i = 0; i < COUNT_OF(bindings); i++) {
        if (!bindings[i].help)
            continue;
        sheet_line(sheet);
        sheet_printf(sheet, STYLE_INFO, " %s", bindings[i].names);
        sheet_pad(sheet, HELP_COLUMN);
        sheet_hang(sheet);
        sheet_flow(sheet, STYLE_PLAIN, slice_of(bindings[i].help));
    }
}

static const struct binding *binding_of(uint32_t key)
{
    for (size_t i = 0; key != 0 && i < COUNT_OF(bindings); i++)
        for (size_t j = 0; j < COUNT_OF(bindings[i].keys); j++)
            if (bindings[i].keys[j] == key)
                return &bindings[i];
    return NULL;
}

void browser_key(struct browser *browser, uint32_t key)
{
    browser->message[0] = '\0';
    if (browser->prompt != PROMPT_NONE) {
        browser_prompt_key(browser, key);
        return;
    }
    const struct binding *binding =
        binding_of(browser->overlay && key == ' ' ? PRESS_PAGE_DOWN : key);
    if (!binding)
        return;
    /* An overlay follows the keys that change what it shows, and gives way to the others. */
    const enum overlay overlay = browser->overlay;
    void (*const act)(struct browser *, int) = binding->act;
    const bool refreshes = act == toggle_filter || (overlay == OVERLAY_CHANGES &&
                                                    (act == step_entry || act == step_failure));
    if (act != move && act != turn_page && act != toggle_overlay && act != leave)
        browser->overlay = OVERLAY_NONE;
    act(browser, binding->argument);
    if (refreshes && overlay != OVERLAY_NONE)
        browser_show_overlay(browser, overlay);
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
        fold(browser, 0);
}

void browser_mouse(struct browser *browser, enum mouse event, size_t row)
{
    const struct layout layout = browser_layout(browser);
    int pane = 0;
    while (pane < PANES && row - layout.top[pane] >= layout.rows[pane])
        pane++;
    const bool in_pane = pane < PANES && (pane != PANE_TREE || browser_rows(browser));
    if (browser->prompt != PROMPT_NONE || (browser->overlay == OVERLAY_NONE && !in_pane))
        return;
    if (browser->overlay == OVERLAY_NONE)
        set_focus(browser, (enum pane)pane);
    const int rows = browser->overlay == OVERLAY_NONE && pane == PANE_LIST ? 1 : WHEEL_ROWS;
    if (event != MOUSE_CLICK)
        move(browser, event == MOUSE_WHEEL_UP ? -rows : rows);
    else if (browser->overlay == OVERLAY_NONE)
        click(browser, row - layout.top[pane]);
}
