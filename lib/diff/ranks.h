/* Compares every rank of a run with the first. */
#ifndef DIFF_RANKS_H
#define DIFF_RANKS_H
#include "diff/ranks_schedules.h"
#include "diff/writers.h"

struct shared_rank {
    uint32_t rank;
    input_vec files; /* at least two */
};

/* Must stay where it is. */
struct ranks {
    struct source *sources;
    struct doc *docs;
    size_t input_count;
    writer_vec writers;             /* at least two */
    schedule_vec *schedules;        /* of each writer */
    VEC(struct shared_rank) shared; /* also set if too few ranks are found */
    input_vec left_out;             /* operands that name no rank, where others do */
    struct diff scrubs;             /* holds the options, and the rules that fired on the inputs */
};

/* Reads files and folders. Without rank tags, each process counts as a rank. Call ranks_free
 * whatever this returns. */
bool ranks_read(struct ranks *ranks, const char *const *paths, size_t count,
                const struct diff_options *options, struct error *err);
/* Compares two writers. Free `diff->arena`, which holds the mismatches too, whatever this returns.
 */
bool ranks_compare(struct ranks *ranks, size_t expected, size_t actual, struct diff *diff,
                   schedule_mismatches *mismatches, struct error *err);
void ranks_free(struct ranks *ranks);
#endif
