/* The screens of the browser, and what they share. */
#ifndef UI_INTERNAL_H
#define UI_INTERNAL_H
#include "runs/ui/model.h"
#include "runs/ui/screen.h"

/* panes.c: the first screen, with a list of failures or cache entries, the tree of one, and the
 * detail. */
extern const struct screen panes_screen;

void panes_next(struct browser *browser, int direction);
void panes_scroll_detail(struct browser *browser, int by);
/* -1 folds or goes up, 1 unfolds or goes down, and 0 toggles. From the list, it enters the tree. */
void panes_fold(struct browser *browser, int direction);
void panes_fold_all(struct browser *browser, int open);

/* draw.c: draws these three panes. */
/* A rule across the screen, with a note at its right end. */
void draw_heading(struct sheet *sheet, struct slice title, bool focused, struct slice note);
/* The same above `rows` lines of `text` from `*top` on, with a note if there are more. */
void draw_scrolled(struct sheet *sheet, struct slice title, bool focused, const struct sheet *text,
                   size_t *top, size_t rows);
void draw_panes(struct browser *browser, struct sheet *sheet);
/* Fills the line with what changed, and at its right edge the function and `suffix`. With NULL for
 * that, the line is dim and has no function. */
void draw_finding(struct sheet *sheet, const struct finding *finding, const char *suffix);

/* overview.c: the list of --summary, and the details of the problem under the cursor. */
extern const struct screen overview_screen;
/* Puts the cursor on the problem that it was on before the findings changed. */
void overview_keep_place(struct browser *browser, const struct browser *before);

/* reports.c: what --why, --plan, --stats, --diff and --follow print. */
extern const struct screen why_screen, plan_screen, stats_screen, changes_screen, events_screen;

/* pager.c: screens that scroll through the text that their `write` makes. */
/* Start the table of such a screen with these. */
#define PAGER_OPERATIONS                                                                           \
    .draw = pager_draw, .hint = pager_hint, .move = pager_move, .page_rows = screen_rows,          \
    .mouse = pager_mouse, .key = pager_key

void pager_draw(struct browser *browser, struct sheet *sheet);
void pager_hint(const struct browser *browser, struct sheet *sheet);
void pager_move(struct browser *browser, int by);
void pager_mouse(struct browser *browser, enum mouse event, size_t row);
bool pager_key(struct browser *browser, uint32_t key);

/* search.c: the prompts for a search and for the filters, and the search itself. */
/* Goes to the next match for 1, and to the previous for -1. */
void browser_search_again(struct browser *browser, int direction);
void browser_open_prompt(struct browser *browser, int prompt);
void browser_prompt_key(struct browser *browser, uint32_t key);

/* editor.c: finds the source file of what is under the cursor. */
/* Asks for the editor at the source line of the guard or failure under the cursor. */
void browser_edit(struct browser *browser, int unused);
/* The same at a line; without one, at the start of the function. */
void browser_edit_at(struct browser *browser, struct user_line at, const struct function *function);
#endif
