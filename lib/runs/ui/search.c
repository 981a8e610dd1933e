#include "runs/ui/internal.h"

#include "base/core/utf8.h"
#include "read/guard/describe.h"
#include "runs/explain/why.h"

/* Searches the line as it was printed, and as it is shown. */
static bool guard_matches(struct pattern *pattern, const struct guard *guard, struct buf *scratch)
{
    if (pattern_finds(pattern, guard->text))
        return true;
    scratch->len = 0;
    describe_guard(scratch, guard);
    return pattern_finds(pattern, buf_slice(scratch));
}

static bool row_matches(struct browser *browser, const struct tree *tree, size_t row,
                        struct buf *scratch)
{
    struct pattern *pattern = browser->prompts.patterns[PROMPT_SEARCH];
    if (tree)
        return guard_matches(pattern, tree_guard(tree, row), scratch);
    const struct finding *finding = browser->list->rows.at[row].finding;
    if (!finding)
        return false;
    return pattern_finds(pattern, why_headline(scratch->arena, finding)) ||
           pattern_finds(pattern, finding->reason);
}

/* With no match in sight, the first hidden leaf that matches is brought in. */
static bool reveal_hidden(struct browser *browser, struct buf *scratch)
{
    struct tree *tree = browser_tree(browser);
    for (uint32_t i = 0; tree && i < tree->outline.set->len; i++) {
        const struct guard *guard = &tree->outline.set->at[i];
        if (guard->role != GUARD_LEAF ||
            !guard_matches(browser->prompts.patterns[PROMPT_SEARCH], guard, scratch))
            continue;
        tree->found = i;
        tree->filters_seen = 0;
        tree_reveal(tree, browser_tree(browser)->outline.row_of[i]);
        browser_say(browser, "This guard was hidden; a and r show more.");
        return true;
    }
    return false;
}

/* Goes to the next match from row `start` on, or back from it. */
static void search(struct browser *browser, size_t start, bool backwards)
{
    if (!browser->prompts.patterns[PROMPT_SEARCH])
        return;
    struct tree *tree = browser_rows(browser);
    const size_t count = tree ? tree->outline.rows.len : browser->list->rows.len;
    struct arena arena = {0};
    struct buf scratch = {.arena = &arena};
    size_t tried = 0, row = 0;
    for (; tried < count; tried++) {
        row = (start + count + (backwards ? count - tried : tried)) % count;
        if (row_matches(browser, tree, row, &scratch))
            break;
    }
    if (tried < count && tree)
        tree_reveal(tree, (uint32_t)row);
    if (tried < count && !tree) {
        browser_select(browser, row);
    } else if (tried < count || reveal_hidden(browser, &scratch)) {
        browser->focus = PANE_TREE;
        browser->detail_is_of_tree = true;
        browser->detail_top = 0;
    } else {
        browser_say(browser, tree ? "No match in this cache entry." : "No match.");
    }
    arena_free(&arena);
}

static size_t cursor_row(struct browser *browser)
{
    const struct tree *tree = browser_rows(browser);
    return tree ? tree->cursor : browser->list->cursor;
}

void browser_search_again(struct browser *browser, int direction)
{
    search(browser, cursor_row(browser) + (size_t)direction, direction < 0);
}

void browser_open_prompt(struct browser *browser, int prompt)
{
    browser->prompts.open = (enum prompt)prompt;
    browser->prompts.typed.len = 0;
    browser->prompts.search_start = cursor_row(browser);
}

/* False, with the old pattern kept, while what is typed does not compile. */
static bool compile_typed(struct browser *browser)
{
    const struct slice typed = buf_slice(&browser->prompts.typed);
    struct error err;
    struct pattern *pattern = NULL;
    if (typed.len > 0 && !pattern_compile_typed(&pattern, typed, &err)) {
        browser_say(browser, "%.200s", err.text + slice_find_last(slice_of(err.text), "': ") + 3);
        return false;
    }
    pattern_free(browser->prompts.patterns[browser->prompts.open]);
    browser->prompts.patterns[browser->prompts.open] = pattern;
    if (browser->prompts.open != PROMPT_SEARCH) {
        *(browser->prompts.open == PROMPT_KIND ? &browser->filter.kind : &browser->filter.source) =
            pattern;
        browser->filters_version++;
    }
    return true;
}

static void return_to_start(struct browser *browser)
{
    struct tree *tree = browser_rows(browser);
    if (tree && browser->prompts.search_start < tree->outline.rows.len)
        tree_reveal(tree, (uint32_t)browser->prompts.search_start);
}

void browser_prompt_key(struct browser *browser, uint32_t key)
{
    struct buf *typed = &browser->prompts.typed;
    const bool searches = browser->prompts.open == PROMPT_SEARCH;
    if (key == '\n' || key == '\r') {
        if (compile_typed(browser))
            browser->prompts.open = PROMPT_NONE;
        return;
    }
    if (key == PRESS_ESCAPE || (key == PRESS_BACKSPACE && typed->len == 0)) {
        browser->prompts.open = PROMPT_NONE;
        typed->len = 0;
    } else if (key == PRESS_BACKSPACE) {
        while (--typed->len > 0 && (typed->at[typed->len] & 0xc0) == 0x80)
            continue;
    } else if (key >= ' ' && key < PRESS_UP) {
        utf8_append(typed, key);
    }
    if (searches && typed->len == 0)
        return_to_start(browser);
    else if (searches && compile_typed(browser))
        search(browser, browser->prompts.search_start, false);
}
