#include "runs/ui/internal.h"

#include "runs/explain/summary.h"

static const struct problem *chosen_problem(const struct browser *browser)
{
    return browser->plan.problems.len > 0 ? &browser->plan.problems.at[browser->overview.cursor]
                                          : NULL;
}

static size_t list_rows(const struct browser *browser)
{
    return smaller(browser->plan.problems.len, screen_rows(browser) * 2 / 5);
}

static void put_row(const struct browser *browser, const struct problem *problem,
                    struct sheet *sheet)
{
    static const char *const kinds[] = {[PROBLEM_FAILURE] = "failure",
                                        [PROBLEM_BREAK] = "graph break",
                                        [PROBLEM_CUDA_GRAPH] = "CUDA graph"};
    if (browser->findings->run->has_trace)
        sheet_printf(sheet, STYLE_WARN, "%7s", seconds_text(sheet->arena, problem->seconds).ptr);
    sheet_printf(sheet, STYLE_WARN, "%3zu× ", problem->times);
    if (problem->finding) {
        sheet_put(sheet, STYLE_BAD, problem->result == RESULT_LIMIT ? SLICE("limit: ") : SLICE(""));
        draw_finding(sheet, problem->finding, "");
        return;
    }
    struct slice title = problem_title(sheet->arena, problem),
                 reason = problem_reason(sheet->arena, problem);
    /* The heading below has the title of the row under the cursor, so the cause goes first. */
    if (VEC_LAST(sheet->lines).width + title.len + strlen(": ") + reason.len > sheet->width) {
        const struct slice gist = trouble_gist(problem->trouble);
        title = slice_of(kinds[problem->kind]);
        reason = gist.len > 0 ? gist : reason;
    }
    sheet_put(sheet, problem_style(problem), title);
    sheet_printf(sheet, STYLE_PLAIN, ": %.*s", SLICE_ARGS(reason));
}

static void draw_details(struct browser *browser, const struct problem *problem,
                         struct sheet *sheet)
{
    const size_t used = list_rows(browser) + 1,
                 rows = screen_rows(browser) > used ? screen_rows(browser) - used : 0;
    struct sheet details = {sheet->arena, sheet->width};
    problem_details(&details, browser->findings, problem, 1);
    draw_scrolled(sheet, problem_title(sheet->arena, problem), false, &details,
                  &browser->overview.details_top, rows);
}

static void draw(struct browser *browser, struct sheet *sheet)
{
    struct overview *overview = &browser->overview;
    const size_t rows = list_rows(browser);
    screen_keep_in_view(&overview->top, overview->cursor, rows, browser->plan.problems.len);
    for (size_t i = overview->top; i < overview->top + rows; i++) {
        sheet_line(sheet);
        sheet_put(sheet, STYLE_BOLD, i == overview->cursor ? SLICE("▶") : SLICE(" "));
        put_row(browser, &browser->plan.problems.at[i], sheet);
        screen_end_line(sheet, i == overview->cursor);
    }
    if (chosen_problem(browser)) {
        draw_details(browser, chosen_problem(browser), sheet);
        return;
    }
    sheet_line(sheet);
    const bool waits = browser->follow && !browser->follow->ended;
    struct piece words = without_problems(browser->findings->run);
    if (waits && words.style == STYLE_GOOD)
        words.text = SLICE("No recompile, graph break or failure so far.");
    sheet_printf(sheet, words.style, " %.*s", SLICE_ARGS(words.text));
    screen_end_line(sheet, false);
}

static void choose(struct browser *browser, size_t row)
{
    struct overview *overview = &browser->overview;
    if (browser->plan.problems.len > 0)
        overview->cursor = smaller(row, browser->plan.problems.len - 1);
    overview->details_top = 0;
}

static void move(struct browser *browser, int by)
{
    choose(browser, moved(browser->overview.cursor, by));
}

static void mouse(struct browser *browser, enum mouse event, size_t row)
{
    struct overview *overview = &browser->overview;
    const bool in_list = row - 1 < list_rows(browser);
    if (in_list && event == MOUSE_CLICK)
        choose(browser, overview->top + row - 1);
    else if (in_list)
        move(browser, event);
    else
        overview->details_top = moved(overview->details_top, event * WHEEL_ROWS);
}

static void show_failed_guard(struct browser *browser, const struct finding *finding)
{
    browser->shows_others = false;
    browser->list = &browser->lists[LIST_FAILURES];
    browser->focus = PANE_LIST;
    browser_select(browser, (size_t)(finding - browser->findings->at));
    screen_show(browser, &panes_screen);
}

static bool take_key(struct browser *browser, uint32_t key)
{
    const struct problem *problem = chosen_problem(browser);
    const bool enters =
        key == '\n' || key == '\r' || key == ' ' || key == 'l' || key == PRESS_RIGHT;
    if (key == 'J' || key == 'K')
        browser->overview.details_top = moved(browser->overview.details_top, key == 'J' ? 1 : -1);
    else if (key == 'e' && problem)
        browser_edit_at(browser, problem->trouble ? *trouble_place(problem->trouble) : problem->at,
                        problem->function);
    else if (enters && problem && problem->finding)
        show_failed_guard(browser, problem->finding);
    else if (enters)
        browser_say(browser, "Only a recompile has a guard to show.");
    else
        return key == 'e' || key == 'h' || key == PRESS_LEFT;
    return true;
}

static void hint(const struct browser *browser, struct sheet *sheet)
{
    const struct problem *problem = chosen_problem(browser);
    sheet_printf(sheet, STYLE_DIM, " ? help  q %s  j k move  e edit%s%s",
                 browser->home == &overview_screen ? "quit" : "back",
                 problem && problem->finding ? "  Enter failed guard" : "",
                 browser->findings->run->entries.len > 0 ? "  b guards" : "");
}

static struct slice position(const struct browser *browser, struct arena *arena)
{
    if (browser->plan.problems.len == 0)
        return SLICE("");
    return arena_printf(arena, "%zu of %zu ", browser->overview.cursor + 1,
                        browser->plan.problems.len);
}

/* A group of recompiles may have gained an earlier one. */
static bool is_same_problem(const struct problem *problem, const struct problem *was)
{
    VEC_EACH (const struct finding *, member, problem->recompiles)
        if (was->finding && is_same_place(place_of_finding(*member), was->place))
            return true;
    return problem->kind == was->kind && is_same_place(problem->place, was->place);
}

void overview_keep_place(struct browser *browser, const struct browser *before)
{
    const struct overview *old = &before->overview;
    for (size_t i = 0; before->plan.problems.len > 0 && i < browser->plan.problems.len; i++) {
        if (is_same_problem(&browser->plan.problems.at[i],
                            &before->plan.problems.at[old->cursor])) {
            browser->overview =
                (struct overview){i, top_for(i, old->cursor, old->top), old->details_top};
            return;
        }
    }
}

const struct screen overview_screen = {
    .draw = draw,
    .hint = hint,
    .move = move,
    .page_rows = list_rows,
    .mouse = mouse,
    .key = take_key,
    .position = position,
};
