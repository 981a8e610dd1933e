/* The result of a comparison, in the one form that every report reads. Two inputs are equal when
 * no section holds a change, or under --equivalent, when all that do are proved. */
#ifndef RESULT_DIFF_H
#define RESULT_DIFF_H
#include "read/graph/facet.h"
#include "read/item/select.h"

enum side { EXPECTED, ACTUAL, SIDES };

enum step_kind { STEP_SAME, STEP_INSERT, STEP_DELETE, STEP_CHANGE, STEP_MOVE, STEP_KINDS };

/* One row of an alignment. An element is a node, an input, an output, a guard or a line. */
struct step {
    uint8_t kind;
    bool only_annotations;   /* of a STEP_CHANGE */
    bool other_metadata;     /* of a STEP_CHANGE, alone or beside another difference */
    uint32_t element[SIDES]; /* NONE on the side that lacks it */
};

struct section;

/* How a section shows its elements. Text is appended unescaped. The last five may be NULL. */
struct section_view {
    uint32_t (*line)(const struct section *, enum side, uint32_t element);
    /* One line, without noise. Each side's nodes go by its own names. */
    void (*text)(const struct section *, enum side, uint32_t element, struct buf *out);
    /* What a step changed, in words and without node names; it may add nothing. */
    void (*explain)(const struct section *, const struct step *, struct buf *out);
    /* The user's code behind an element: "model.py:11  x = x + 1". It may add nothing. */
    void (*source)(const struct section *, enum side, uint32_t element, struct buf *out);
    /* The elements of the same side that this one reads. */
    size_t (*operands)(const struct section *, enum side, uint32_t element, const uint32_t **out);
    /* The name by which `text` calls the element; empty if it has none. */
    struct slice (*name)(const struct section *, enum side, uint32_t element);
    /* The name of an expected element's partner; empty if it has none. */
    struct slice (*partner_name)(const struct section *, uint32_t element);
};

/* A pair of graphs, nested graphs, guard sets, failures or runs of text. */
struct section {
    const struct item_kind *kind;
    const struct item *item[SIDES]; /* NULL on one side for an item that only the other has */
    struct slice title;             /* "GraphModule.true_graph_0"; may be empty */
    uint32_t depth;                 /* above 0 for a nested graph, which follows its parent */
    VEC(struct step) steps;         /* every element, in reading order; may be empty if equal */
    bool is_finding;                /* its one line is a message, and stands in neither input */
    bool is_proved;                 /* under --equivalent: its changes are no differences */
    /* Of the item that it starts, so that the prover is asked nothing twice. */
    bool proof_failed, is_marked;
    struct proof_mark *marks; /* room for those of its changes, if they are to be kept; or NULL */
    const struct section_view *view;
    const void *data; /* the view's own */
};

/* What --ignore takes: facets, and then the waivers of a proof. */
#define IGNORE_CHOICES FACET_CHOICES "|detach|checks"

struct diff_options {
    bool unordered, exact, strict;
    bool equivalent; /* graphs that are proved to compute the same are equal */
    /* The graphs are stages of a compile. PyTorch prints descriptors at only some of those, so they
     * are a facet that is not compared where one side has none. */
    bool between_stages;
    uint32_t ignored;          /* facets */
    uint32_t waivers;          /* see proof_mark.h; only with `equivalent` */
    const struct rules *rules; /* or NULL */
    struct selection selection;
};

struct fired_rule {
    struct slice name;
    size_t times;
    size_t goldens; /* in which it fired; counted only for the totals of a batch */
};

typedef VEC(struct fired_rule) fired_rules;

/* Borrows from the two docs. */
struct diff {
    const char *name[SIDES];
    struct diff_options options;
    VEC(struct section *) sections;
    uint32_t not_compared;       /* facets that an item leaves out, or hides */
    uint32_t only_in[SIDES];     /* of those, the ones that just this side prints */
    size_t renamed;              /* nodes that differ in nothing else */
    size_t unparsed_lines;       /* compared as text inside an item */
    size_t skipped_lines;        /* of chatter in logs */
    size_t reordered_changes;    /* changes that --unordered would excuse */
    bool lines_end_in_cr[SIDES]; /* alone, so that the whole input is one line */
    size_t kernels[SIDES];       /* in the output code that was compared */
    fired_rules fired;
    struct arena arena;
};

/* Adds a set of IGNORE_CHOICES. */
void diff_options_ignore(struct diff_options *options, uint32_t choices);

/* Adds to the count of the rule of that name, and returns its entry. */
struct fired_rule *fired_rules_add(struct arena *arena, fired_rules *fired, struct slice name,
                                   size_t times);

/* Whether only one input has the section's item. */
static inline bool section_is_one_sided(const struct section *section)
{
    return !section->item[EXPECTED] != !section->item[ACTUAL];
}

/* The actual item, or else the expected one. NULL for bare lines. */
static inline const struct item *section_item(const struct section *section)
{
    return section->item[section->item[ACTUAL] ? ACTUAL : EXPECTED];
}

/* Appends an empty section. */
struct section *diff_add_section(struct diff *diff, const struct item *expected,
                                 const struct item *actual, const struct section_view *view,
                                 const void *data);
/* Fills a section from a pairing: `partner[e]` is the actual element of expected element `e`, or
 * NONE, and `kinds[e]` is a step_kind for that pair (all STEP_SAME if `kinds` is NULL). Pairs that
 * are out of order stand at their actual place. */
void section_align(struct diff *diff, struct section *section, const size_t count[SIDES],
                   const uint32_t *partner, const uint8_t *kinds);
/* The line of a step on one side, or 0. */
uint32_t section_line(const struct section *section, const struct step *step, enum side side);

/* The number of changes. */
size_t section_count(const struct section *section);
size_t diff_count(const struct diff *diff);
/* The verdict. Under --equivalent, a diff that is equal may still count changes. */
bool diff_is_equal(const struct diff *diff);
/* Whether the inputs differ, but would be equal under --unordered. */
bool diff_is_only_reordered(const struct diff *diff);
#endif
