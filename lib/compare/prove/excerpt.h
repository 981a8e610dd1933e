/* The parts of two large graphs around their edits, as two small programs, so that marks cost in
 * step with the edits.
 *
 * A region is connected changes, the views of their results, and the nodes that read those. It
 * comes with a few nodes upstream, and whatever else it reads becomes an input. Its new tensors
 * that did not change become outputs. Regions that repeat each other are taken once. */
#ifndef PROVE_EXCERPT_H
#define PROVE_EXCERPT_H
#include "compare/prove/binding.h"
#include "compare/prove/prove.h"

/* One step of the whole pair, in one region. */
struct part {
    uint32_t element[SIDES];
    enum part_role { PART_INPUT, PART_STATEMENT, PART_RESULT, PART_END } role;
    uint8_t kind;   /* a step_kind */
    uint32_t first; /* the first part of its region */
};

struct excerpt {
    const struct graph_pair *whole;
    VEC(struct step) edited; /* its changes */
    VEC(struct part) parts;
    index_vec operands[SIDES]; /* the parts that each part reads, one part after another */
    size_t changes;            /* parts that are no STEP_SAME */
    /* By change of the whole: which of those stands for it; NONE where the inputs differ. */
    index_vec stand_ins;
    struct claim claim; /* its one section has a step for each part */

    /* What is known of the forms. */
    struct terms terms;
    struct binder binder;
    uint8_t *natures[SIDES]; /* by form */
};

/* False if the graphs are too small for it to pay, or the edits too many, or not all in their
 * statements. `excerpt` must not move. */
bool excerpt_take(struct arena *arena, const struct claim *claim, struct excerpt *excerpt);
/* Whether the marks that it gave to the changes hold for the whole. They need not where a node
 * elsewhere can write, or can tell how a tensor was made. */
bool excerpt_tells_all(struct excerpt *excerpt, const struct proof_mark *marks);

/* excerpt_claim.c: makes the programs of the parts, and sets `claim`. */
void excerpt_make_claim(struct arena *arena, const struct claim *whole, struct excerpt *excerpt);
#endif
