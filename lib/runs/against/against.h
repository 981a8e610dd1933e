/* Two runs of a program: what got worse, what got better, and why the cache missed. */
#ifndef AGAINST_AGAINST_H
#define AGAINST_AGAINST_H
#include "base/core/json.h"
#include "base/render/document.h"
#include "runs/costs/misses.h"
#include "runs/diagnose/problems.h"
#include "runs/gate/baseline.h"

enum { OLD_RUN, NEW_RUN, RUNS };

struct compared_run {
    const struct findings *findings;
    const struct run_totals *totals;
    struct run_costs costs;
    struct baseline problems;
    size_t ranks;
    index_vec unpaired; /* its compiles that the other run lacks */
};

struct compile_pair {
    uint32_t at[RUNS];
};

/* Neutral: the two runs cannot be held to the same measure. */
enum trend { TREND_WORSE, TREND_BETTER, TREND_NEUTRAL, TRENDS };
enum unit { UNIT_COUNT, UNIT_SECONDS, UNIT_MICROSECONDS };

/* Its texts are unescaped. */
struct run_difference {
    enum trend trend;
    const char *kind; /* in JSON */
    struct slice subject, detail;
    enum unit unit;
    double values[RUNS]; /* negative where it was not recorded */
};

/* It lives in `arena`, and borrows from both runs. */
struct run_comparison {
    struct arena *arena;
    struct compared_run runs[RUNS];
    VEC(struct compile_pair) pairs;
    VEC(struct run_difference) differences; /* the problems, and then the measures */
    bool judges_sums;                       /* both runs are whole, and have as many ranks */
    cache_miss_vec misses;                  /* of the new run */
    value_change_vec settings;              /* the release first */
    struct slice kernels_command;           /* empty unless both record their code in files */
    slice_list notes;                       /* on how far the two can be compared */
};

/* Each run has a name. */
struct run_comparison runs_compare(struct arena *arena, const struct findings findings[RUNS]);
/* Its steps, each in its file. */
void pair_compiles(struct run_comparison *comparison);
void compare_run_problems(struct run_comparison *comparison);
void compare_measures(struct run_comparison *comparison);

/* On a terminal it keeps to one screen, unless `whole`. */
void comparison_report(struct document *document, const struct run_comparison *comparison,
                       bool whole);
void comparison_json(struct json_writer *json, const struct run_comparison *comparison);

static inline const char *run_label(int side)
{
    return side == NEW_RUN ? "new" : "old";
}

static inline const struct frame_compile *compared_compile(const struct compared_run *run,
                                                           uint32_t index)
{
    return &run->findings->run->compiles.all.at[index];
}
#endif
