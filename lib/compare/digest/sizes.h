/* Which arguments are sizes, and how two annotations differ. */
#ifndef DIGEST_SIZES_H
#define DIGEST_SIZES_H
#include "compare/digest/graph_changes.h"

enum sizing {
    SIZING_NONE,
    SIZING_RESHAPES, /* the number of elements stays */
    SIZING_FILLS,    /* the argument spells out the shape of the result, or of an operand */
    SIZING_CUTS,     /* a bound or a length along one axis */
};

enum sizing sizing_of(const struct form *form, size_t position);
/* Removes the next size from `[2, 7]`, `(2, 7)` or `2`. False at the end. */
bool sizes_next(struct slice *rest, struct slice *size);

/* One difference between two annotations: a whole part, or one size of a shape. */
struct annotation_delta {
    enum annotation_part part;
    uint32_t axis; /* NONE for a whole part */
    struct slice value[SIDES];
};

typedef VEC(struct annotation_delta) delta_vec;

/* Adds the sizes in which two shapes differ. False if their ranks differ, or no size does. */
bool add_size_deltas(struct arena *arena, const struct slice shapes[SIDES], delta_vec *out);
/* Refills `out` from the step_parts. Strides are left out where the shape differs. */
void step_deltas(const struct graph_changes *changes, const struct step *step, unsigned parts,
                 delta_vec *out);
#endif
