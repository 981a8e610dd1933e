/* The limits that a run is held to, and where it breaks them. */
#ifndef RUN_LIMITS_H
#define RUN_LIMITS_H
#include "run/findings.h"

enum limit {
    LIMIT_RECOMPILES,
    LIMIT_GUARDS,
    LIMIT_DUPLICATES,
    LIMIT_BREAKS,
    LIMIT_FAILURES,
    LIMIT_BASELINE,
    LIMIT_KINDS
};

struct limits {
    uint32_t recompiles; /* on one rank */
    uint32_t guards;     /* in one set, or NONE */
    bool no_duplicates;
    bool limits_breaks, no_failures;
    uint32_t breaks; /* lines at which the graph breaks, if `limits_breaks` */
};

struct breach {
    enum limit limit;
    struct place place;
    struct slice message;
};

typedef VEC(struct breach) breach_vec;

/* The result lives in the run's arena. */
breach_vec limits_check(const struct findings *findings, const struct limits *limits,
                        const struct guard_filter *filter);
/* Why the run cannot show whether a limit that is set holds; NULL if it can. */
const char *limit_doubt(const struct run *run, const struct limits *limits, enum limit limit);
/* On one rank, as --max-recompiles counts them. */
uint32_t most_recompiles(const struct findings *findings);
bool limit_is_broken(breach_vec breaches, enum limit limit);
/* The option that sets it, without dashes; also its name in JSON. */
const char *limit_name(enum limit limit);
#endif
