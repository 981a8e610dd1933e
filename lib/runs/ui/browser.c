#include "runs/ui/internal.h"

#include "base/core/utf8.h"
#include "base/render/clip.h"
#include "runs/explain/steps.h"
#include "runs/explain/summary.h"

static void summarise(struct browser *browser)
{
    const struct run *run = browser->findings->run;
    enum { NAME_HEAD = 8, NAME_TAIL = 12 };
    struct arena *arena = &browser->arena;
    browser->inputs = clip_middle(arena, why_inputs(arena, run, false), NAME_HEAD, NAME_TAIL);
    browser->guard_counts = why_counts(arena, browser->findings);
    browser->run_counts = summary_counts(arena, browser->findings);
    if (run_failure(arena, run).len > 0)
        browser->caveat = SLICE("  stopped early");
    for (size_t i = 0; i < run->files.count; i++) {
        const uint32_t line = doc_cut_off_at(&run->files.docs[i]);
        if (line != NONE)
            browser->caveat = line > 0 ? SLICE("  cut off") : SLICE("  cut off?");
    }
}

/* Under --follow the news have these rows, and a plan would change with each. */
static void write_lead(struct browser *browser)
{
    enum { LEAST_HEIGHT = 24 };
    browser->lead = (struct sheet){&browser->arena, browser->width};
    if (browser->height >= LEAST_HEIGHT && !browser->follow && browser->plan.actions > 0)
        steps_lead(&browser->lead, &browser->plan, browser->height / 4, "P shows it in full");
}

void browser_load(struct browser *browser, const struct findings *findings)
{
    browser->findings = findings;
    browser->arena = (struct arena){0};
    browser->plan = plan_of(&browser->arena, findings);
    write_lead(browser);
    browser->overview = (struct overview){0};
    memset(browser->lists, 0, sizeof browser->lists);
    browser->entry = NONE;
    browser->caveat = SLICE("");
    const size_t entries = findings->history->entries.len;
    browser->trees = ARENA_NEW(&browser->arena, struct tree, entries);
    for (size_t i = 0; i < entries; i++)
        browser->trees[i].found = NONE;
    summarise(browser);
    browser_make_lists(browser);
}

void browser_unload(struct browser *browser)
{
    for (size_t i = 0; i < browser->findings->history->entries.len; i++)
        arena_free(&browser->trees[i].arena);
    arena_free(&browser->arena);
}

void browser_open(struct browser *browser, const struct findings *findings,
                  const struct guard_filter *filter)
{
    *browser = (struct browser){.filter = *filter, .filters_version = 1};
    browser->prompts.typed.arena = &browser->own_arena;
    browser_load(browser, findings);
    const bool has_guards_only =
        browser->plan.problems.len == 0 && findings->history->entries.len > 0;
    browser->home = findings->len > 0 || has_guards_only ? &panes_screen : &overview_screen;
    browser->screen = browser->home;
}

void browser_close(struct browser *browser)
{
    browser_unload(browser);
    for (int prompt = 0; prompt < PROMPTS; prompt++)
        pattern_free(browser->prompts.patterns[prompt]);
    arena_free(&browser->text_arena);
    arena_free(&browser->own_arena);
}

void browser_resize(struct browser *browser, size_t width, size_t height)
{
    const bool rewraps = width != browser->width;
    if (!rewraps && height == browser->height)
        return;
    browser->width = width;
    browser->height = height;
    write_lead(browser);
    if (rewraps)
        screen_show(browser, browser->screen);
}

void browser_mouse(struct browser *browser, enum mouse event, size_t row)
{
    /* Over the plan, the wheel moves the pane below it. */
    const size_t lead = screen_lead_rows(browser);
    if (browser->prompts.open == PROMPT_NONE)
        browser->screen->mouse(browser, event, row > lead ? row - lead : event != MOUSE_CLICK);
}

/* The name of the input is the first to give way. */
static void draw_title(const struct browser *browser, struct sheet *sheet)
{
    sheet_line(sheet);
    const bool is_overview = browser->screen == &overview_screen;
    const struct slice title = is_overview ? browser->run_counts : browser->guard_counts;
    const struct slice position =
        browser->screen->position ? browser->screen->position(browser, sheet->arena) : SLICE("");
    const struct slice named = arena_join(sheet->arena, browser->inputs, ": ", title);
    const size_t beside = 1 + browser->caveat.len + (position.len > 0 ? position.len + 1 : 0);
    const bool has_name = !is_overview && utf8_width(named) + beside <= sheet->width;
    sheet_printf(sheet, STYLE_BOLD, " %.*s", SLICE_ARGS((has_name ? named : title)));
    sheet_put(sheet, STYLE_BAD, browser->caveat);
    screen_put_right(sheet, STYLE_PLAIN, position);
    screen_end_line(sheet, true);
}

static void draw_status(const struct browser *browser, struct sheet *sheet)
{
    static const char *const prompts[PROMPTS] = {"", "/", "kind: ", "source: "};
    sheet_line(sheet);
    if (browser->prompts.open != PROMPT_NONE)
        sheet_printf(sheet, STYLE_BOLD, "%s%.*s_  ", prompts[browser->prompts.open],
                     SLICE_ARGS(buf_slice(&browser->prompts.typed)));
    else if (browser->message[0] == '\0')
        browser->screen->hint(browser, sheet);
    sheet_printf(sheet, STYLE_BAD, "%s%s", browser->message[0] ? " " : "", browser->message);
    screen_end_line(sheet, false);
}

/* Under --follow, every screen has the latest events below it. */
static void draw_news(const struct follow *follow, struct sheet *sheet, size_t rows)
{
    const size_t count = follow->news_list.all.len, end = sheet->lines.len + rows;
    draw_heading(sheet, follow->ended ? SLICE("the input has ended") : SLICE("following"), false,
                 count > 0 ? SLICE(" L all events ") : SLICE(""));
    for (size_t i = count - smaller(count, rows - 1); i < count; i++) {
        news_put_row(sheet, &follow->news_list.all.at[i]);
        screen_end_line(sheet, false);
    }
    screen_fill_to(sheet, end);
}

void browser_draw(struct browser *browser, struct sheet *sheet)
{
    const size_t last = browser->height > 0 ? browser->height - 1 : 0;
    sheet->width = browser->width;
    draw_title(browser, sheet);
    screen_copy_lines(sheet, &browser->lead, &(size_t){0}, screen_lead_rows(browser));
    browser->screen->draw(browser, sheet);
    screen_fill_to(sheet, last);
    sheet->lines.len = last - screen_news_rows(browser);
    if (screen_news_rows(browser) > 0)
        draw_news(browser->follow, sheet, screen_news_rows(browser));
    if (browser->height > 0)
        draw_status(browser, sheet);
}
