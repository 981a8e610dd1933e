/* The dataflow of a section in terms of its steps, so that one number names a value on both sides.
 * A section that is not a graph has none. */
#ifndef REPORT_FLOW_H
#define REPORT_FLOW_H
#include "diff/diff.h"

struct flow {
    const struct section *section;
    uint32_t *step_of[SIDES]; /* by element */
};

struct operands {
    const uint32_t *elements;
    size_t len;
};

struct flow flow_of(struct arena *arena, const struct section *section);
/* What a step reads on one side; nothing if it is not on that side. */
struct operands flow_operands(const struct flow *flow, uint32_t step, enum side side);
#endif
