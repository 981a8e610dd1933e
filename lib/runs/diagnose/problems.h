/* What is wrong with a run, as one list for every view. */
#ifndef DIAGNOSE_PROBLEMS_H
#define DIAGNOSE_PROBLEMS_H
#include "runs/diagnose/calls.h"
#include "runs/diagnose/cuda_graphs.h"
#include "runs/diagnose/findings.h"

enum problem_kind { PROBLEM_FAILURE, PROBLEM_RECOMPILES, PROBLEM_BREAK, PROBLEM_CUDA_GRAPH };

struct problem {
    enum problem_kind kind;
    size_t times;
    /* Spent on the failed compiles, on the recompiles, or on compiling the code after the break.
     * Negative if no time was recorded. */
    double seconds;
    enum compile_result result; /* the worst that it led to */
    /* One of these four is set. A failure that is a break or the limit is listed as that. */
    const struct frame_compile *compile; /* the first that failed so */
    const struct finding_group *group;
    const struct graph_break *graph_break;
    const struct cuda_graph_problem *cuda_graph;
    const struct shape_note *shape; /* where the shape guard that failed came from, or NULL */
    uint32_t order;                 /* among its kind */
    VEC(const struct graph_break *) other_breaks; /* in a library, below the same line */

    struct user_line at;       /* the user's own line, if the input has one */
    struct slice remedy, risk; /* each may be empty */
    enum owner owner;          /* of the code that breaks or recompiles */
    bool is_needed;            /* the job needs these compiles, or the break is meant */
    bool calls_disabled;       /* it is meant, and yet goes if its line is not compiled */
    struct slice hint;         /* PyTorch's own, unless it is of no use here */
    size_t compiles;           /* that it costs */
};

typedef VEC(struct problem) problem_vec;

/* Of the selected compiles. */
struct run_totals {
    size_t compiles, failed, timed;
    double seconds; /* with the backward graphs */
    double phases[TIME_PHASES];
    size_t caches[CACHES][CACHE_RESULTS];
};

/* The costliest first: what stopped the program or left a function uncompiled, then by seconds,
 * then by count. The list lives in `arena`. */
problem_vec problems_of(struct arena *arena, const struct findings *findings);
struct run_totals run_totals_of(const struct run *run);
/* The compile that a recompile led to, or NULL. */
const struct frame_compile *compile_of_recompile(const struct run *run,
                                                 const struct recompile *recompile);
#endif
