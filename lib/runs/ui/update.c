#include "runs/ui/internal.h"

static struct place place_of_entry(const struct browser *browser, uint32_t entry)
{
    const struct guard_set *set = entry_set(browser->findings->history, entry);
    return place_at(set->file, set->line);
}

static struct place place_of_row(const struct browser *browser, const struct list_row *row)
{
    return row->finding ? place_of_finding(row->finding) : place_of_entry(browser, row->entry);
}

/* False if the row under the cursor is gone. */
static bool keep_row(struct browser *browser, const struct browser *old, int which)
{
    const struct list *was = &old->lists[which];
    struct list *list = &browser->lists[which];
    if (was->rows.len == 0)
        return false;
    if (which == LIST_EVERY_REASON && browser->findings->len > 0)
        browser_list_every_reason(browser);
    size_t first = was->cursor; /* the reasons of one recompile have one place */
    while (was->rows.at[first].is_other)
        first--;
    const struct place place = place_of_row(old, &was->rows.at[first]);
    for (size_t i = 0; i + was->cursor - first < list->rows.len; i++) {
        if (is_same_place(place_of_row(browser, &list->rows.at[i]), place)) {
            list->cursor = i + was->cursor - first;
            list->top = top_for(list->cursor, was->cursor, was->top);
            return true;
        }
    }
    return false;
}

static uint32_t same_row(const struct tree *tree, const struct tree *old, uint32_t row)
{
    const uint32_t guard = old->outline.rows.at[row].guard;
    return guard < tree->outline.set->len ? tree->outline.row_of[guard] : NONE;
}

/* Of the tree that is shown: the folds, the cursor, and the row at the top. */
static void keep_tree(struct browser *browser, const struct tree *old)
{
    struct tree *tree = &browser->trees[browser->entry];
    if (old->outline.rows.len == 0)
        return;
    if (old->found < entry_set(browser->findings->history, browser->entry)->len) {
        tree->found = old->found;
        tree->filters_seen = 0;
    }
    if (!browser_rows(browser))
        return;
    for (uint32_t row = 0; row < old->outline.rows.len; row++)
        if (same_row(tree, old, row) != NONE)
            tree->open[same_row(tree, old, row)] = old->open[row];
    const uint32_t top = same_row(tree, old, old->top), cursor = same_row(tree, old, old->cursor);
    if (top != NONE)
        tree_reveal(tree, tree->top = top);
    tree_reveal(tree, cursor != NONE ? cursor : tree->cursor);
}

static void keep_places(struct browser *browser, const struct browser *old, int which)
{
    overview_keep_place(browser, old);
    for (int list = 0; list < LISTS; list++) {
        if (!keep_row(browser, old, list) || list != which)
            continue;
        browser->list = &browser->lists[list];
        browser->focus = old->focus;
        browser_select(browser, browser->list->cursor);
        if (browser->entry != NONE && old->entry != NONE &&
            is_same_place(place_of_entry(browser, browser->entry), place_of_entry(old, old->entry)))
            keep_tree(browser, &old->trees[old->entry]);
        browser->detail_top = old->detail_top;
        browser->detail_is_of_tree = old->detail_is_of_tree;
    }
    browser->shows_others &= browser->list != &browser->lists[LIST_FAILURES];
}

static const struct findings *take_run(struct live_browser *live, const struct follow *follow)
{
    live->version = follow->version;
    follow_run(follow, &live->runs[live->shown]);
    live->findings[live->shown] = findings_of(&live->runs[live->shown]);
    return &live->findings[live->shown];
}

void live_browser_open(struct live_browser *live, const struct follow *follow,
                       const struct guard_filter *filter)
{
    live->shown = 0;
    browser_open(&live->browser, take_run(live, follow), filter);
    live->browser.follow = follow;
}

void live_browser_update(struct live_browser *live)
{
    struct browser *browser = &live->browser, old = *browser;
    const int which = (int)(browser->list - browser->lists);
    live->shown = !live->shown;
    browser_load(browser, take_run(live, browser->follow));
    keep_places(browser, &old, which);
    /* A screen with nothing left to show gives way. */
    browser->screen = browser->home;
    screen_show(browser, browser->home);
    screen_show(browser, old.screen);
    browser->text_top = old.text_top;
    browser_unload(&old);
    run_free(&live->runs[!live->shown]);
}

void live_browser_close(struct live_browser *live)
{
    browser_close(&live->browser);
    run_free(&live->runs[live->shown]);
}
