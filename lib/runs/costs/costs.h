/* The costs that a run's inputs record, sorted by compile and added up. */
#ifndef COSTS_COSTS_H
#define COSTS_COSTS_H
#include "read/item/cost.h"
#include "runs/history/run.h"

struct compile_costs {
    const struct cost *graphs[GRAPH_STAGES]; /* each may be NULL */
    bool misses_fx_graph;                    /* or bypasses it */
    double seconds_saved[CACHES];
};

struct run_lookup {
    const struct cache_lookup *lookup;
    const struct frame_compile *compile;
    const struct compile_costs *costs; /* of that compile */
    struct slice release;              /* of its input; may be empty */
    const struct cost *graph; /* the ATen graph before it, as a compile may have several; or NULL */
};

typedef VEC(struct pass_time) pass_vec;
typedef VEC(const struct frame_compile *) compile_vec;

/* Inductor's output code, added up. */
struct generated_code {
    size_t listings, kernels, fallbacks;
    const char *file; /* that holds it all; "" if several do */
};

/* Of the selected compiles. It borrows from the run. */
struct run_costs {
    const struct run *run;
    struct compile_costs *compiles; /* by compile of the run */
    VEC(struct run_lookup) lookups; /* input after input */
    struct slice release;           /* the first that is named */
    double seconds_saved;           /* by cache hits */
    /* The slowest first. Those of a trace do not overlap; those of a log's table do. */
    pass_vec passes;
    bool passes_overlap;
    double table_seconds; /* the whole compile time in that table; negative without one */
    struct generated_code code;
};

struct run_costs run_costs_of(struct arena *arena, const struct run *run);
/* Sorts a pass_vec, the slowest first. */
int compare_passes(const void *left, const void *right);

/* What two compiles or two lookups may have in common. Compile ids shift between runs, so they are
 * not among these. */
enum trait {
    TRAIT_KIND = 1, /* which cache, and forward or backward */
    TRAIT_RANK = 2,
    TRAIT_FUNCTION = 4, /* its name and that of its file */
    TRAIT_LINE = 8,
    TRAIT_GRAPH = 16,
    TRAIT_SIZES = 32,
    TRAIT_TURN = 64, /* how many of its function came before it */
    TRAIT_KEY = 128,
};

/* Hashes, which only propose a pair. 0 stands for one that is not known. */
struct traits {
    uint64_t kind, rank, function, line, graph, sizes, turn, key;
};

/* The rank, the function and its line. */
struct traits traits_of_compile(const struct frame_compile *compile);
/* A hash of those in `chosen`, and of the choice; 0 if one of them is not known. */
uint64_t traits_hash(const struct traits *traits, unsigned chosen);
#endif
