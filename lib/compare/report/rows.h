/* Which steps of a section a report shows: the changes, their context, and what is folded. */
#ifndef REPORT_ROWS_H
#define REPORT_ROWS_H
#include "base/render/wrap.h"
#include "compare/digest/digest.h"

struct report_options {
    uint32_t context; /* unchanged rows around a change */
    bool expand;      /* fold and shorten nothing */
    bool colour;
    uint32_t width;     /* of the terminal, in columns */
    const char *module; /* if set, only the edits under this path are shown */
    bool side_by_side;
};

struct row {
    bool is_gap;         /* stands for `count` hidden steps */
    bool is_change;      /* otherwise context, which includes folded annotations */
    uint32_t step;       /* the first one, for a gap */
    uint32_t count;      /* for a change: the changes that follow from it, folded under it */
    uint32_t follower;   /* the step of the first of those */
    bool folds_literals; /* some of those are more than annotations */
    struct slice mark;   /* of its edit, where no list of edits says it */
};

struct rows {
    struct row *at;
    size_t len, cap;
    size_t left_out; /* changes of an example that was cut */
};

/* Covers every step of section `index` in order. Empty if the section has no change to show. */
struct rows rows_plan(struct arena *arena, const struct digest *digest, uint32_t index,
                      const struct report_options *options);
/* marks.c: the text of a step on each side, with the tokens that differ marked. Unless `whole`,
 * long unmarked stretches of a long line are shortened around an ellipsis. */
void step_spans(struct arena *arena, const struct section *section, const struct step *step,
                bool whole, span_vec spans[SIDES]);
/* For a layout with one column: the row's step, of which context has just one side. */
struct step row_step_once(const struct section *section, const struct row *row);
/* The words for a change, with what is folded under it, one remark to a line. Unescaped. */
void row_remarks(const struct section *section, const struct row *row, struct buf *out);
/* "120 unchanged nodes" */
void gap_label(const struct section *section, const struct row *gap, struct buf *out);
/* Puts the user's line behind a step into `last`. False if it has none, or that was there. */
bool step_names_new_source(const struct section *section, const struct step *step,
                           struct buf *last);

/* "input shape: [2] → [3] (282 more follow)", and then its mark in brackets. Unescaped. */
struct slice edit_words(const struct digest *digest, const struct edit *edit);
/* "harmless: order", or "only gradients" if it needs more than these waivers. */
struct slice proved_mark_words(struct arena *arena, struct proof_mark mark, unsigned waivers);
/* How many changes --equivalent excuses. */
size_t excused_changes(const struct digest *digest);
/* "9 edits, 8 of them proved harmless" */
void edits_count(const struct digest *digest, struct buf *out);
/* "GraphModule.true_graph_0, compile 0/1, rank 3"; may add nothing. Unescaped. */
void section_heading(const struct section *section, struct buf *out);
/* "3 changes: 1 changed, 2 inserted. 412 renamed nodes ignored." on one line. Unescaped. */
void diff_summary(const struct digest *digest, struct buf *out);
#define ONLY_REORDERED "Only the order of independent nodes changed; --unordered accepts that."
/* "alias a = b (2), transparent c (1)"; nothing if no rule fired. */
void fired_rules_list(const struct diff *diff, struct buf *out);
/* "shapes, strides" */
void facets_list(uint32_t facets, struct buf *out);
#endif
