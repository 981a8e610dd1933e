/* The limits that a run is held to, and where it breaks them. */
#ifndef GATE_LIMITS_H
#define GATE_LIMITS_H
#include "runs/diagnose/findings.h"

enum limit {
    LIMIT_RECOMPILES,
    LIMIT_GUARDS,
    LIMIT_DUPLICATES,
    LIMIT_BREAKS,
    LIMIT_FAILURES,
    LIMIT_CUDA_GRAPHS,
    LIMIT_BASELINE,
    LIMIT_KINDS
};

struct limits {
    uint32_t recompiles; /* on one rank, or NONE */
    uint32_t guards;     /* in one set, or NONE */
    uint32_t breaks;     /* lines at which the graph breaks, or NONE */
    bool no_duplicates, no_failures, no_cuda_graph_problems;
    bool recompiles_implied; /* by another limit, so it holds only as far as the input shows */
    bool has_baseline;
};

struct breach {
    enum limit limit;
    struct place place;
    struct slice message;
};

typedef VEC(struct breach) breach_vec;

/* What a gate found. A breach outranks a doubt, and it passes only without either. */
struct gate_verdict {
    breach_vec breaches;
    breach_vec doubts; /* limits that the input cannot answer, and why */
};

static inline bool verdict_passes(const struct gate_verdict *verdict)
{
    return verdict->breaches.len + verdict->doubts.len == 0;
}

/* The result lives in the run's arena. */
breach_vec limits_check(const struct findings *findings, const struct limits *limits,
                        const struct guard_filter *filter);
/* Fills in the doubts, for the limits that are not among the breaches. */
void limits_doubt(struct run *run, const struct limits *limits, struct gate_verdict *verdict);
/* The breach of a gate that allows no graph break, where a resume function is all that shows one.
 */
struct breach resume_breach(struct arena *arena, enum limit limit,
                            const struct input_event *resume);
/* On one rank, as --max-recompiles counts them. */
uint32_t most_recompiles(const struct findings *findings);
bool limit_is_broken(breach_vec breaches, enum limit limit);
/* The option that sets it, without dashes; also its name in JSON. */
const char *limit_name(enum limit limit);
#endif
