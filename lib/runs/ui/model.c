#include "runs/ui/internal.h"

#include <stdarg.h>

/* A tree with no more rows than this starts unfolded. */
enum { SMALL_TREE = 40 };

void browser_say(struct browser *browser, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(browser->message, sizeof browser->message, format, args);
    va_end(args);
}

/* A title, the list, a heading, the tree, a heading, the detail, and the status line. */
struct layout browser_layout(const struct browser *browser)
{
    enum { HEADINGS = 2, MOST_DETAIL = 14 };
    const size_t room = screen_rows(browser) > HEADINGS ? screen_rows(browser) - HEADINGS : 0;
    const bool has_trees = browser->findings->history->entries.len > 0;
    const bool has_failures = browser->findings->len > 0;
    struct layout layout = {0};
    layout.rows[PANE_LIST] =
        smaller(browser->list->rows.len, has_trees ? (room + 4) / 5 : room / 2);
    layout.rows[PANE_DETAIL] = smaller(has_failures ? room * 9 / 20 : room / 3, MOST_DETAIL);
    if (!has_trees)
        layout.rows[PANE_DETAIL] = room + 1 - layout.rows[PANE_LIST];
    else
        layout.rows[PANE_TREE] = room - layout.rows[PANE_LIST] - layout.rows[PANE_DETAIL];
    layout.top[PANE_LIST] = 1;
    layout.top[PANE_TREE] = 1 + layout.rows[PANE_LIST] + has_trees;
    layout.top[PANE_DETAIL] = layout.top[PANE_TREE] + layout.rows[PANE_TREE] + 1;
    return layout;
}

/* The cursor stays on its guard, or goes to the nearest one before it. */
static void rebuild(struct browser *browser, struct tree *tree)
{
    const bool had_rows = tree->outline.rows.len > 0;
    uint32_t guard = had_rows ? tree->outline.rows.at[tree->cursor].guard : 0;
    arena_free(&tree->arena);
    tree->outline = findings_outline(&tree->arena, browser->findings, browser->entry,
                                     &browser->filter, tree->found);
    const size_t count = tree->outline.rows.len;
    tree->open = ARENA_NEW(&tree->arena, bool, count);
    for (size_t i = 0; i < count; i++) {
        const struct outline_row *row = &tree->outline.rows.at[i];
        tree->open[i] = count <= SMALL_TREE || row->holds_failure ||
                        tree->outline.set->at[row->guard].role == GUARD_ROOT;
    }
    tree->cursor = tree->top = 0;
    tree->filters_seen = browser->filters_version;
    while (guard > 0 && tree->outline.row_of[guard] == NONE)
        guard--;
    if (guard > 0)
        tree_reveal(tree, tree->outline.row_of[guard]);
}

struct tree *browser_tree(struct browser *browser)
{
    if (browser->entry == NONE)
        return NULL;
    struct tree *tree = &browser->trees[browser->entry];
    if (tree->filters_seen != browser->filters_version)
        rebuild(browser, tree);
    return tree;
}

struct tree *browser_rows(struct browser *browser)
{
    struct tree *tree = browser_tree(browser);
    return tree && tree->outline.rows.len > 0 ? tree : NULL;
}

void browser_select(struct browser *browser, size_t row)
{
    if (browser->list->rows.len == 0)
        return;
    browser->list->cursor = smaller(row, browser->list->rows.len - 1);
    const struct list_row *chosen = &browser->list->rows.at[browser->list->cursor];
    browser->entry = chosen->entry;
    browser->detail_top = 0;
    browser->detail_is_of_tree = !chosen->finding;
    struct tree *tree = browser_rows(browser);
    const uint32_t guard = chosen->finding ? chosen->finding->guard : NONE;
    if (tree && guard != NONE && tree->outline.row_of[guard] != NONE)
        tree_reveal(tree, tree->outline.row_of[guard]);
    if (!tree && browser->focus == PANE_TREE)
        browser->focus = PANE_LIST;
}

static const struct finding *finding_of_miss(const struct browser *browser, struct arena *arena,
                                             uint32_t miss)
{
    struct finding *finding = ARENA_NEW(arena, struct finding, 1);
    *finding = diagnose_miss(arena, browser->findings->history, miss);
    return finding;
}

void browser_list_every_reason(struct browser *browser)
{
    struct list *list = &browser->lists[LIST_EVERY_REASON];
    VEC_EACH (const struct finding, lead, *browser->findings) {
        const struct recompile *recompile = lead->recompile;
        VEC_PUSH(&browser->arena, list->rows, (struct list_row){lead, lead->entry});
        for (uint32_t i = recompile->first_miss; i - recompile->first_miss < recompile->miss_count;
             i++) {
            if (i == recompile->lead)
                continue;
            const struct finding *other = finding_of_miss(browser, &browser->arena, i);
            VEC_PUSH(&browser->arena, list->rows, (struct list_row){other, other->entry, true});
        }
    }
}

/* The cursor goes to the same recompile or entry in the other list. */
void browser_show_list(struct browser *browser, int list)
{
    const struct list *old = browser->list;
    const struct finding *finding = browser_listed(browser);
    if (list == LIST_EVERY_REASON && browser->lists[list].rows.len == 0)
        browser_list_every_reason(browser);
    browser->list = &browser->lists[list];
    size_t row = browser->list->cursor;
    if (list == LIST_ENTRIES && browser->entry != NONE &&
        browser->place_of_entry[browser->entry] != NONE)
        row = browser->place_of_entry[browser->entry];
    else if (list != LIST_ENTRIES && finding && old != browser->list)
        for (row = 0; browser->list->rows.at[row].finding->recompile != finding->recompile;)
            row++;
    browser_select(browser, row);
}

/* Frames in order of their first entry, each with its entries together. */
static void list_entries(struct browser *browser)
{
    const struct history *history = browser->findings->history;
    const index_vec *entries = &browser->findings->run->entries;
    size_t *next = ARENA_NEW(&browser->arena, size_t, history->frames.len + 1);
    for (size_t i = 0; i < entries->len; i++)
        next[history->entries.at[entries->at[i]].frame + 1]++;
    for (size_t frame = 0; frame < history->frames.len; frame++)
        next[frame + 1] += next[frame];
    struct list *list = &browser->lists[LIST_ENTRIES];
    VEC_RESERVE(&browser->arena, list->rows, entries->len);
    list->rows.len = entries->len;
    for (size_t i = 0; i < entries->len; i++) {
        const size_t row = next[history->entries.at[entries->at[i]].frame]++;
        list->rows.at[row] = (struct list_row){.entry = entries->at[i]};
        browser->place_of_entry[entries->at[i]] = (uint32_t)row;
    }
}

void browser_make_lists(struct browser *browser)
{
    const struct findings *findings = browser->findings;
    browser->place_of_entry = arena_nones(&browser->arena, findings->history->entries.len);
    list_entries(browser);
    VEC_EACH (const struct finding, finding, *findings)
        VEC_PUSH(&browser->arena, browser->lists[LIST_FAILURES].rows,
                 (struct list_row){finding, finding->entry});
    const bool has_failures = findings->len > 0;
    browser->list = &browser->lists[has_failures ? LIST_FAILURES : LIST_ENTRIES];
    browser->focus = has_failures ? PANE_LIST : PANE_TREE;
    browser_select(browser,
                   has_failures ? (size_t)(findings->groups.at[0].at[0] - findings->at) : 0);
    browser->list->top = browser->list->cursor;
}

const struct finding *browser_listed(const struct browser *browser)
{
    const struct list *list = browser->list;
    return list->rows.len > 0 ? list->rows.at[list->cursor].finding : NULL;
}

const struct finding *browser_finding(struct browser *browser, struct arena *arena)
{
    const struct finding *chosen = browser_listed(browser);
    const struct tree *tree = browser_rows(browser);
    if (!browser->detail_is_of_tree || !tree)
        return chosen;
    const struct outline_row *row = &tree->outline.rows.at[tree->cursor];
    if (chosen && chosen->guard == row->guard)
        return chosen;
    if (row->miss == NONE)
        return row->failed ? browser->findings->inferred_in[browser->entry] : NULL;
    return finding_of_miss(browser, arena, row->miss);
}
