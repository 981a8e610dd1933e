/* The forms of two programs as integers from one table, so that comparing nodes is comparing
 * integers. */
#ifndef LABELS_FORM_TABLE_H
#define LABELS_FORM_TABLE_H
#include "compare/result/diff.h"
#include "read/graph/spelling.h"

/* A form, as this comparison sees it. */
struct interned_form {
    struct form form; /* restyled, with its keywords sorted */
    uint32_t label;
    uint32_t body_label; /* the label where the target is a nested graph whose name is free */
    uint32_t target;
    uint32_t *holes; /* which of a node's operands count, in the label's order */
    uint32_t hole_count;
    uint32_t *marks; /* addresses and UUIDs, which may be renamed one to one */
    uint32_t mark_count;
    const struct form *printed;                   /* as it was read */
    enum { PURITY_UNKNOWN, PURE, IMPURE } purity; /* found on demand, by entry_is_pure */
    bool left_out;                                /* it belongs to a facet that is not compared */
    bool transparent;                             /* its users read its first operand instead */
};

struct form_table {
    const struct program *programs[SIDES];
    struct interned_form *entries[SIDES]; /* by form; read them through form_table_entry */
    /* By form: the label of a plain call whose entry is still blank, or NONE. Such a call reads all
     * its operands in order and has no marks, so most passes need no more. */
    uint32_t *deferred[SIDES];
    bool restyled;        /* the dialects spell things differently */
    uint32_t facets;      /* that are compared */
    bool compares_blocks; /* of FX_GRAPH_SHOW_META=1 */
    uint32_t label_count;
    struct intern targets, marks;
};

/* Also records in `diff` which facets are not compared. The programs may be the same. */
struct form_table *form_table_build(struct diff *diff, const struct program *const programs[SIDES]);

/* form_is_pure, asked once. */
bool entry_is_pure(struct interned_form *entry);
/* Use form_table_entry. */
void form_table_fill(struct form_table *table, enum side side, uint32_t index);

/* The target under which it may have a schema; else empty. */
static inline struct slice entry_schema_target(const struct interned_form *entry)
{
    return entry->form.op == OP_FUNCTION ? entry->printed->target : SLICE("");
}

static inline struct interned_form *form_table_entry(struct form_table *table, enum side side,
                                                     uint32_t form)
{
    if (table->deferred[side][form] != NONE)
        form_table_fill(table, side, form);
    return &table->entries[side][form];
}

static inline uint32_t form_table_label(const struct form_table *table, enum side side,
                                        uint32_t form)
{
    const uint32_t label = table->deferred[side][form];
    return label != NONE ? label : table->entries[side][form].label;
}

/* rewrite.c: applies the rules that change what a node is compared by. */

/* Applies aliases, transparency and ignored keywords to a restyled form that `uses` nodes have.
 * `in_table` says that targets are spelled as the tabular dialect does. */
void rules_rewrite(struct diff *diff, struct interned_form *entry, size_t uses, bool in_table);
/* Leaves out the transparent calls that pass nothing on, since nothing reads them. */
void rules_drop_unread(struct diff *diff, struct form_table *table);
#endif
