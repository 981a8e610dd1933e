/* The screens of the browser, and what they share. */
#ifndef UI_INTERNAL_H
#define UI_INTERNAL_H
#include "runs/ui/browser.h"

/* model.c: the lists, the selection, and the message. */

/* The first screen row and the number of rows of each pane, without its heading. */
struct layout {
    size_t top[PANES], rows[PANES];
};

struct layout browser_layout(const struct browser *browser);
__attribute__((format(printf, 2, 3))) void browser_say(struct browser *browser, const char *format,
                                                       ...);

/* A position after a move, which stops at 0. */
static inline size_t moved(size_t at, int by)
{
    return by < 0 && (size_t) - (long)by > at ? 0 : at + (size_t)by;
}

/* Indexes change from one run to the next, so a thing is known by its place in the input. */
static inline bool is_same_place(struct place a, struct place b)
{
    return a.file == b.file && a.line == b.line;
}

static inline struct place place_of_finding(const struct finding *finding)
{
    return place_at(finding->recompile->file, finding->recompile->line);
}

/* The first row on the screen, such that the cursor stays on the same row of the screen. */
static inline size_t top_for(size_t cursor, size_t old_cursor, size_t old_top)
{
    const size_t offset = old_cursor > old_top ? old_cursor - old_top : 0;
    return cursor > offset ? cursor - offset : 0;
}

/* The shown entry's tree, built if need be; NULL if no entry is shown. */
struct tree *browser_tree(struct browser *browser);
/* The same, but also NULL if the filters leave no row. */
struct tree *browser_rows(struct browser *browser);

/* Fills the lists, and selects the most frequent failure, or else the first entry. */
void browser_make_lists(struct browser *browser);
/* Moves the list's cursor, and shows that row's entry, unfolded to its failure. */
void browser_select(struct browser *browser, size_t row);
void browser_list_every_reason(struct browser *browser);
void browser_show_list(struct browser *browser, int list);
/* The failure under the list's cursor, or NULL. */
const struct finding *browser_listed(const struct browser *browser);
/* The failure that the detail pane explains, or NULL. It may be made in `arena`. */
const struct finding *browser_finding(struct browser *browser, struct arena *arena);

/* screen.c: a screen is one table of operations. It fills the rows between the title and the status
 * line, and a row of the bindings in keys.c leads to it. */

/* What a key changes. */
enum effect {
    EFFECT_PANES = 0,  /* something that only the panes show */
    EFFECT_SCREEN = 1, /* nothing but the screen that is shown */
    EFFECT_FILTERS = 2,
    EFFECT_SELECTION = 4, /* the failure or the cache entry */
};

struct screen {
    /* Adds lines under the title. Those past screen_rows are dropped. */
    void (*draw)(struct browser *browser, struct sheet *sheet);
    /* Adds the keys that are worth knowing to the status line. */
    void (*hint)(const struct browser *browser, struct sheet *sheet);
    /* By rows; back if negative. */
    void (*move)(struct browser *browser, int by);
    size_t (*page_rows)(const struct browser *browser);
    /* `row` counts from the top of the terminal. */
    void (*mouse)(struct browser *browser, enum mouse event, size_t row);

    /* The rest may be left out. */

    /* False, with a message, if there is nothing to show. */
    bool (*can_show)(struct browser *browser);
    /* Fills the browser's `text`: when the screen is shown, and when the width changes. */
    void (*write)(struct browser *browser, struct sheet *text);
    /* True if it takes the key, ahead of the bindings. */
    bool (*key)(struct browser *browser, uint32_t key);
    /* "failure 2 of 5", for the title. */
    struct slice (*position)(const struct browser *browser, struct arena *arena);
    /* The effects after which it is shown anew. The other keys go back to the panes. */
    unsigned follows;
};

enum { WHEEL_ROWS = 3, FAR = INT32_MAX };

/* For the screen that is shown already, this writes it anew and keeps its place. */
void screen_show(struct browser *browser, const struct screen *screen);
void screen_turn_page(struct browser *browser, int direction);
/* The rows between the title and the status line, less those of the latest news. */
size_t screen_rows(const struct browser *browser);
size_t screen_news_rows(const struct browser *browser);
size_t screen_lead_rows(const struct browser *browser);

/* Moves `*top` as little as it takes to have the cursor among `rows` of a list's `count`. */
void screen_keep_in_view(size_t *top, size_t cursor, size_t rows, size_t count);

/* Clips the last line to the sheet. An inverted one is filled to the edge. */
void screen_end_line(struct sheet *sheet, bool inverted);
/* Puts `text` at the right edge, unless that would leave the rest of the line too little. */
void screen_put_right(struct sheet *sheet, enum style style, struct slice text);
void screen_fill_to(struct sheet *sheet, size_t lines);
/* Adds up to `rows` lines of `from`, starting at `*top`, which is moved back if they run out. */
void screen_copy_lines(struct sheet *sheet, const struct sheet *from, size_t *top, size_t rows);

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
