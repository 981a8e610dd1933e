/* The forms of two programs as integers from one table, so that comparing nodes is comparing
 * integers. */
#ifndef DIFF_LEXICON_H
#define DIFF_LEXICON_H
#include "diff/diff.h"
#include "graph/label.h"

/* A form, as this comparison sees it. */
struct word {
    struct form form; /* restyled, with its keywords sorted */
    uint32_t label;
    uint32_t body_label; /* the label where the target is a nested graph whose name is free */
    uint32_t target;
    uint32_t *holes; /* which of a node's operands count, in the label's order */
    uint32_t hole_count;
    uint32_t *marks; /* addresses and the like, which correspond one to one */
    uint32_t mark_count;
    const struct form *printed;                   /* as it was read */
    enum { PURITY_UNKNOWN, PURE, IMPURE } purity; /* found on demand, by flow_is_pure */
    bool left_out;                                /* it belongs to a facet that is not compared */
    bool transparent;                             /* its users read its first operand instead */
};

struct lexicon {
    const struct program *programs[SIDES];
    struct word *words[SIDES]; /* by form */
    bool restyled;             /* the dialects spell things differently */
    uint32_t facets;           /* that are compared */
    struct intern labels, marks;
};

/* Also records in `diff` which facets are not compared. The programs may be the same. */
struct lexicon *lexicon_build(struct diff *diff, const struct program *const programs[SIDES]);
#endif
