/* The views of guard sets: the tree, the difference between entries, and the counts. */
#ifndef EXPLAIN_VIEWS_H
#define EXPLAIN_VIEWS_H
#include "runs/explain/words.h"
#include "runs/history/outline.h"

/* "entry 0/1 of step (model.py:4), rank 3: 14 guards". */
struct slice entry_title(struct arena *arena, const struct history *history, uint32_t entry);
/* The same, and how many guards the outline hides. */
struct slice outline_title(struct arena *arena, const struct history *history, uint32_t entry,
                           const struct outline *outline);
/* Whether one of its guards rejected a later call. */
bool entry_has_failed(const struct findings *findings, uint32_t entry);
/* `found` is a guard to show whatever the filter says, or NONE. */
struct outline findings_outline(struct arena *arena, const struct findings *findings,
                                uint32_t entry, const struct guard_filter *filter, uint32_t found);
/* What a leaf checks, in plain words. */
struct slice guard_text(struct arena *arena, const struct guard *guard);
/* Adds a row's text to the last line, and returns where the program uses it, or nothing. */
struct slice outline_put_row(struct sheet *sheet, const struct outline *outline, uint32_t row);

/* One line of a tree. A page indents its rows by nesting them. */
void tree_row_view(struct sheet *sheet, const struct outline *outline, uint32_t row, bool indents);
void changes_view(struct sheet *sheet, struct history *history, uint32_t entry,
                  const struct guard_filter *filter);
void stats_view(struct sheet *sheet, const struct findings *findings,
                const struct guard_filter *filter);
#endif
