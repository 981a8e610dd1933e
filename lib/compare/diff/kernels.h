/* Compares two listings of Inductor's output code, and shows their lines. */
#ifndef DIFF_KERNELS_H
#define DIFF_KERNELS_H
#include "compare/check/kernels.h"

/* One item may be NULL. */
void diff_kernels(struct diff *diff, const struct item *expected, const struct item *actual);
uint64_t diff_kernels_fingerprint(const struct diff *diff, const struct item *item);

static inline const struct graph_pair *graphs_of(const struct section *section)
{
    return ((const struct code_pair *)section->data)->graphs;
}

/* NULL on a side that the step lacks. */
const struct code_line *step_code_line(const struct section *section, const struct step *step,
                                       enum side side);
/* The kernel that the step launches on that side, or NULL. */
const struct kernel *step_kernel(const struct section *section, const struct step *step,
                                 enum side side);
/* Whether a changed line has a name in the place of another, whatever else changed. */
bool step_reads_other_values(const struct section *section, const struct step *step);
#endif
