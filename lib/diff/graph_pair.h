/* Two graphs that are compared with each other, and how a report shows them. */
#ifndef DIFF_GRAPH_PAIR_H
#define DIFF_GRAPH_PAIR_H
#include "diff/match.h"

struct graph_pair {
    const struct annotations *annotations;
    struct flow flows[SIDES];
    struct match match;
    uint32_t *body[SIDES]; /* by element: the nested graph that it names, or NONE; may be NULL */
    bool *misnamed;        /* by expected element, as mentions_find_broken gives it; may be NULL */
    bool skips_input_annotations; /* one side does not annotate the inputs of this nested graph */
    struct intern deleted_names;
    struct slice *shown_names; /* for each of those */
    struct section *section;
};

extern const struct section_view graph_view;

/* Primes the names of deleted nodes that the actual side gives to others. */
void graph_name_deleted(struct arena *arena, struct graph_pair *pair);
/* Whether the element is an input with a key, which the other side has no way to print. */
bool graph_hides_key(const struct graph_pair *pair, enum side side, uint32_t element);
/* What a step changed, in words. */
void graph_explain(const struct section *section, const struct step *step, struct buf *out);
/* Gives each change of annotations the step that it follows from. `earlier` holds the kinds of
 * change in the graphs above, and gains this one's. */
void graph_find_causes(const struct graph_pair *pair, struct intern *earlier);
#endif
