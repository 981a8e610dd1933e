/* How each kind of item is compared. item/kinds.h says how it is read. */
#ifndef DIFF_KINDS_H
#define DIFF_KINDS_H
#include "compare/result/diff.h"

struct comparer {
    /* Adds the sections of a pair. One item may be NULL: the other is then inserted or deleted. */
    void (*compare)(struct diff *, const struct item *expected, const struct item *actual);
    /* Equal for equal items. It only proposes pairs. */
    uint64_t (*fingerprint)(const struct diff *, const struct item *);
    /* NULL, or a step before `compare` that may replace an item by a copy. */
    bool (*apply_rules)(struct diff *, const struct item **, struct error *);
};

/* For two items of one kind, of which one may be NULL. A kind without a row is compared as graphs
 * are if it has a program, and else byte for byte. Text is compared between the other items. */
const struct comparer *comparer_of(const struct item *expected, const struct item *actual);

/* graphs.c: graphs, which get a section for each nested one too. */
void diff_graphs(struct diff *diff, const struct item *expected, const struct item *actual);
uint64_t diff_graph_fingerprint(const struct diff *diff, const struct item *item);

/* guards.c: the rows of guard sets and of failures. */
void diff_guard_sets(struct diff *diff, const struct item *expected, const struct item *actual);
void diff_failures(struct diff *diff, const struct item *expected, const struct item *actual);
uint64_t diff_guards_fingerprint(const struct diff *diff, const struct item *item);
#endif
