/* The guard browser, without a terminal: keys change it, and it draws itself on a sheet.
 * Drawing, moving and folding take time for the rows on the screen only. */
#ifndef UI_BROWSER_H
#define UI_BROWSER_H
#include "runs/explain/views.h"
#include "runs/follow/follow.h"
#include "runs/plan/plan.h"
#include "runs/ui/tree.h"

/* Any other key is its character. */
enum key {
    PRESS_UP = 0x110000,
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_HOME,
    PRESS_END,
    PRESS_BACKSPACE,
    PRESS_BACK_TAB,
    PRESS_ESCAPE = 27,
};

/* The value of a turn of the wheel is its direction. */
enum mouse { MOUSE_WHEEL_UP = -1, MOUSE_CLICK, MOUSE_WHEEL_DOWN };
enum pane { PANE_LIST, PANE_TREE, PANE_DETAIL, PANES };

/* A failure, or a cache entry. */
struct list_row {
    const struct finding *finding; /* NULL for an entry */
    uint32_t entry;                /* or NONE */
    bool is_other;                 /* the reason of an entry that is not the nearest */
};

struct list {
    VEC(struct list_row) rows;
    size_t cursor, top;
};

enum { LIST_FAILURES, LIST_EVERY_REASON, LIST_ENTRIES, LISTS };

/* The list of problems: its cursor, and the first row in view of it and of the details below. */
struct overview {
    size_t cursor, top, details_top;
};

enum prompt { PROMPT_NONE, PROMPT_SEARCH, PROMPT_KIND, PROMPT_SOURCE, PROMPTS };

struct prompts {
    enum prompt open;
    struct buf typed; /* into the open one */
    struct pattern *patterns[PROMPTS];
    size_t search_start;
};

/* Must stay where it is. */
struct browser {
    const struct findings *findings;
    const struct follow *follow; /* or NULL */
    struct guard_filter filter;
    unsigned filters_version;
    size_t width, height;
    const struct screen *screen;
    const struct screen *home; /* the one that it opened on, and that q goes back to */
    struct plan plan;
    struct sheet lead; /* its first steps, above the home screen */
    struct overview overview;
    struct prompts prompts;

    enum pane focus;
    struct list lists[LISTS], *list;
    bool shows_others;
    uint32_t *place_of_entry; /* its row in the list of entries, or NONE */
    struct tree *trees;       /* by entry */
    uint32_t entry;           /* the one shown, or NONE */
    size_t detail_top;
    bool detail_is_of_tree;

    struct sheet text; /* what the screen's `write` made */
    struct arena text_arena;
    size_t text_top;

    struct slice inputs, caveat;
    struct slice guard_counts, run_counts; /* for the titles of the panes and of the overview */
    char message[256];
    struct user_line to_edit; /* a request, while its line is not 0; the file is a C string */
    bool done;
    struct arena arena;     /* of what is made from the findings */
    struct arena own_arena; /* of what outlasts them */
};

void browser_open(struct browser *browser, const struct findings *findings,
                  const struct guard_filter *filter);
void browser_close(struct browser *browser);
/* Shows other findings, from the start. A copy made before must be given to browser_unload. */
void browser_load(struct browser *browser, const struct findings *findings);
void browser_unload(struct browser *browser);
void browser_resize(struct browser *browser, size_t width, size_t height);
void browser_key(struct browser *browser, uint32_t key);
void browser_mouse(struct browser *browser, enum mouse event, size_t row);
/* Adds exactly `height` lines, none wider than `width`. */
void browser_draw(struct browser *browser, struct sheet *sheet);

/* update.c: keeps the browser in step with inputs that are followed. */

/* A browser, and the run that it shows. Must stay where it is. */
struct live_browser {
    struct browser browser;
    struct run runs[2]; /* the one shown and the next, in turns */
    struct findings findings[2];
    int shown;
    unsigned version; /* of the follow, when that run was made */
};

void live_browser_open(struct live_browser *live, const struct follow *follow,
                       const struct guard_filter *filter);
/* Shows what has arrived. Each cursor stays on what it was on. It takes time for the whole run. */
void live_browser_update(struct live_browser *live);
void live_browser_close(struct live_browser *live);
#endif
