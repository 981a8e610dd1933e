/* What --passes finds in one run or between two, and its reports. */
#ifndef STAGES_REPORTS_H
#define STAGES_REPORTS_H
#include "compare/inspect/graph_stats.h"
#include "compare/report/comparison.h"
#include "compare/stages/pipeline.h"

/* transition.c: what happened to a graph between one stage and the next. */

enum transition_kind {
    TRANSITION_NONE, /* no stage before it is printed */
    TRANSITION_UNCHANGED,
    TRANSITION_RESHAPED, /* views became reshapes, as Inductor has it, and nothing else changed */
    TRANSITION_CHANGED,
    TRANSITION_LOWERED,
    TRANSITION_GENERATED, /* the stage is the output code, and has no nodes */
};

struct transition {
    enum transition_kind kind;
    bool is_proved;   /* the graph changed or was lowered, and computes the same as before */
    size_t nodes;     /* of the stage itself */
    struct diff diff; /* where the two are comparable; its arena holds the rest too */
    /* Of a lowering, the largest change first. A forward graph counts with its backward graph. */
    struct named_counts operators;
};

/* Free `transition->diff.arena` afterwards. */
void transition_find(const struct pipeline *pipeline, const struct stage *stage,
                     struct transition *transition);

/* divergence.c: compares two runs stage by stage, to find where they first diverge. */

enum agreement {
    AGREEMENT_SAME,
    AGREEMENT_DIVERGES,  /* it differs, and no stage that it comes from does */
    AGREEMENT_FOLLOWS,   /* it differs, as does a stage that it comes from */
    AGREEMENT_ONE_SIDED, /* only one run prints it */
};

struct stage_pair {
    const struct stage *stage[SIDES]; /* one may be NULL */
    enum agreement agreement;
};

struct staged_pair {
    const struct compile *compile[SIDES]; /* one may be NULL; it then has no stages */
    VEC(struct stage_pair) stages;
};

struct divergence {
    const struct pipeline *runs; /* two */
    bool has_ranks;              /* one of them has several */
    VEC(struct staged_pair) compiles;
    size_t compared, one_sided; /* stages */
    /* The first difference, or NULL. It has no stage if only one run has the compile. */
    const struct staged_pair *first_compile;
    const struct stage_pair *first_stage;
    struct arena arena;
};

/* It fails if the runs have no stage in common. Free `divergence->arena` whatever this returns. */
bool divergence_find(struct divergence *divergence, const struct pipeline runs[SIDES],
                     struct error *err);

static inline const struct stage *either_stage(const struct stage_pair *pair)
{
    return pair->stage[pair->stage[ACTUAL] ? ACTUAL : EXPECTED];
}

static inline const struct compile *either_compile(const struct staged_pair *pair)
{
    return pair->compile[pair->compile[ACTUAL] ? ACTUAL : EXPECTED];
}

/* report.c and report_json.c: the reports on one run, and on two. */

void passes_report(struct document *document, const struct pipeline *pipeline,
                   const struct report_options *options);
void passes_json(FILE *out, const struct pipeline *pipeline);
void divergence_report(struct document *document, const struct divergence *divergence,
                       const struct report_options *options);
void divergence_json(FILE *out, const struct divergence *divergence);
#endif
