/* A cache entry in the browser: its rows, which of them are folded, and the cursor. */
#ifndef UI_TREE_H
#define UI_TREE_H
#include "runs/history/outline.h"

/* Kept while the filters stay as they are. */
struct tree {
    struct outline outline;
    bool *open; /* by row */
    uint32_t cursor, top;
    uint32_t found; /* the hidden guard that a search brought in, or NONE */
    unsigned filters_seen;
    struct arena arena;
};

const struct guard *tree_guard(const struct tree *tree, size_t row);
/* The next and the previous row that is not folded away, or NONE. */
uint32_t tree_next(const struct tree *tree, uint32_t row);
uint32_t tree_previous(const struct tree *tree, uint32_t row);
uint32_t tree_last(const struct tree *tree);
/* Unfolds the way to `row`, and puts the cursor there. */
void tree_reveal(struct tree *tree, uint32_t row);
/* Sets `top` so that the cursor is among `rows` rows; after a jump, in their middle. */
void tree_scroll(struct tree *tree, size_t rows);
#endif
