/* What the browser's keys and its drawing share. */
#ifndef UI_MODEL_H
#define UI_MODEL_H
#include "ui/browser.h"

/* The first screen row and the number of rows of each pane, without its heading. */
struct layout {
    size_t top[PANES], rows[PANES];
};

struct layout browser_layout(const struct browser *browser);
__attribute__((format(printf, 2, 3))) void browser_say(struct browser *browser, const char *format,
                                                       ...);

/* The shown entry's tree, built if need be; NULL if no entry is shown. */
struct tree *browser_tree(struct browser *browser);
/* The same, but also NULL if the filters leave no row. */
struct tree *browser_rows(struct browser *browser);
/* The next and the previous row that is not folded away, or NONE. */
uint32_t tree_next(const struct tree *tree, uint32_t row);
uint32_t tree_previous(const struct tree *tree, uint32_t row);
uint32_t tree_last(const struct tree *tree);
/* Unfolds the way to `row`, and puts the cursor there. */
void tree_reveal(struct tree *tree, uint32_t row);

/* Moves the list's cursor, and shows that row's entry, unfolded to its failure. */
void browser_select(struct browser *browser, size_t row);
void browser_show_list(struct browser *browser, int list);
void browser_show_overlay(struct browser *browser, enum overlay overlay);
/* The failure that the detail pane explains, or NULL. It may be made in `arena`. */
const struct finding *browser_finding(struct browser *browser, struct arena *arena);

/* Goes to the next match from row `start` on, or back from it. */
void browser_search(struct browser *browser, size_t start, bool backwards);
void browser_open_prompt(struct browser *browser, enum prompt prompt);
void browser_prompt_key(struct browser *browser, uint32_t key);
/* Asks for the editor at the source line of the guard or failure under the cursor. */
void browser_edit(struct browser *browser);
void browser_help(struct sheet *sheet);
#endif
