/* What is wrong with a run, as one list for every view. */
#ifndef DIAGNOSE_PROBLEMS_H
#define DIAGNOSE_PROBLEMS_H
#include "runs/diagnose/calls.h"

#include "runs/diagnose/findings.h"

enum problem_kind { PROBLEM_FAILURE, PROBLEM_RECOMPILES, PROBLEM_BREAK, PROBLEM_CUDA_GRAPH };

struct cuda_graph_cause {
    const char *name; /* in JSON and in baselines; never changes */
    const char *sign; /* in PyTorch's reason */
    const char *explanation, *remedy;
    const char *risk; /* what the remedy can break, or NULL */
    const char *fate; /* of the CUDA graph; NULL if it is skipped */
    bool needs_log;   /* a trace may lack it, as it lacks all that follows the compile */
};

struct problem {
    enum problem_kind kind;
    size_t times;
    /* Spent on the failed compiles, on the recompiles, or on compiling the code after the break.
     * Negative if no time was recorded. */
    double seconds;
    enum compile_result result; /* the worst that it led to */
    /* One of these four is set, to the first. A failure that is a break or the limit is listed as
     * that. */
    const struct frame_compile *compile;
    const struct finding *finding;
    const struct graph_break *graph_break;
    const struct cuda_graph_cause *cuda_graph;
    finding_group recompiles;
    VEC(const struct graph_break *) breaks; /* several are in a library, below the same line */
    const struct trouble *trouble;          /* PyTorch's account of it; NULL for recompiles */
    const struct function *function;        /* as far as that is known */
    struct place place;                     /* in the input */
    const struct shape_note *shape; /* where the shape guard that failed came from, or NULL */
    uint32_t order;                 /* among its kind */

    struct user_line at;       /* the user's own line, if the input has one */
    struct slice remedy, risk; /* each may be empty */
    enum owner owner;          /* of the code that breaks */
    bool is_needed;            /* the job needs these compiles, or the break is meant */
    bool calls_disabled;       /* it is meant, and yet goes if its line is not compiled */
    struct slice hint;         /* PyTorch's own, unless it is of no use here */
};

typedef VEC(struct problem) problem_vec;

/* The costliest first: what stopped the program or left a function uncompiled, then by seconds,
 * then by count. The list lives in `arena`. */
problem_vec problems_of(struct arena *arena, const struct findings *findings);
/* As compile_seconds, but negative if no time was recorded. */
double recorded_seconds(const struct frame_compile *compile);

/* cuda_graphs.c: those that were skipped, or recorded again and again. */

/* One problem for the warnings with one cause at one line, in order of first mention. */
problem_vec cuda_graph_problems(struct arena *arena, const struct run *run);
/* "CUDA graph skipped at a.py:7". Unescaped. */
struct slice cuda_graph_title(struct arena *arena, const struct problem *problem);
/* The title and the reason. */
struct slice cuda_graph_headline(struct arena *arena, const struct problem *problem);
/* The cause of that name, or else the one for any other reason. */
const struct cuda_graph_cause *cuda_graph_cause_named(struct slice name);
#endif
