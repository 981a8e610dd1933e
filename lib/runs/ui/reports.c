#include "runs/ui/internal.h"

#include "runs/explain/problem.h"
#include "runs/explain/steps.h"

static void write_why(struct browser *browser, struct sheet *text)
{
    why_view(text, browser->findings, &browser->filter);
    if (!asks_for_guards(&browser->filter))
        troubles_view(text, browser->findings);
}

const struct screen why_screen = {PAGER_OPERATIONS, .write = write_why, .follows = EFFECT_FILTERS};

static void write_plan(struct browser *browser, struct sheet *text)
{
    for (size_t i = 0; i < browser->plan.steps.len; i++) {
        step_view(text, &browser->plan, i);
        sheet_line(text);
    }
    sheet_paragraph(text, STYLE_DIM,
                    browser->plan.actions > 0
                        ? SLICE("guardtree --plan writes this as a Python file.")
                        : SLICE("There is nothing to change."));
}

const struct screen plan_screen = {PAGER_OPERATIONS, .write = write_plan};

static void write_stats(struct browser *browser, struct sheet *text)
{
    stats_view(text, browser->findings, &browser->filter);
}

const struct screen stats_screen = {PAGER_OPERATIONS, .write = write_stats,
                                    .follows = EFFECT_FILTERS};

/* For a failure, the entry to compare is the one that it led to. */
static uint32_t entry_to_compare(const struct browser *browser)
{
    const struct finding *finding = browser_listed(browser);
    return finding && finding->recompile->entry != NONE ? finding->recompile->entry
                                                        : browser->entry;
}

static bool can_compare(struct browser *browser)
{
    if (entry_to_compare(browser) != NONE)
        return true;
    browser_say(browser, "No guards to compare; TORCH_LOGS=guards,recompiles prints them.");
    return false;
}

static void write_changes(struct browser *browser, struct sheet *text)
{
    changes_view(text, browser->findings->history, entry_to_compare(browser), &browser->filter);
}

const struct screen changes_screen = {PAGER_OPERATIONS, .can_show = can_compare,
                                      .write = write_changes,
                                      .follows = EFFECT_FILTERS | EFFECT_SELECTION};

static bool is_following(struct browser *browser)
{
    if (!browser->follow)
        browser_say(browser, "Events are listed under --follow.");
    return browser->follow != NULL;
}

static void write_events(struct browser *browser, struct sheet *text)
{
    VEC_EACH (const struct news, news, browser->follow->news_list.all)
        news_put(text, news, true);
}

const struct screen events_screen = {PAGER_OPERATIONS, .can_show = is_following,
                                     .write = write_events, .follows = EFFECT_FILTERS};
