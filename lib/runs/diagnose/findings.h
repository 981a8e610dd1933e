/* The selected recompiles of a run, diagnosed and grouped. */
#ifndef DIAGNOSE_FINDINGS_H
#define DIAGNOSE_FINDINGS_H
#include "runs/diagnose/diagnose.h"
#include "runs/history/run.h"
#include "runs/history/stats.h"

/* Recompiles with one root, on any rank. The cause says what they must share. */
typedef VEC(const struct finding *) finding_group;

/* Lives in the run's arena. */
struct findings {
    struct run *run;
    struct history *history;
    struct finding *at; /* one for each selected recompile */
    size_t len;
    VEC(finding_group) groups;          /* the largest first */
    const struct finding **inferred_in; /* by entry: the one that blames it unreported, or NULL */
};

struct findings findings_of(struct run *run);
struct guard_stats findings_stats(struct arena *arena, const struct findings *findings,
                                  const struct guard_filter *filter);

/* recorded.c: what the inputs of a run cannot show, because PyTorch was not asked to print it. Each
 * input answers for itself, but a trace also answers for a log of the same processes. */

enum topic {
    TOPIC_RECOMPILES,
    TOPIC_GUARDS,
    TOPIC_BREAKS,
    TOPIC_CALL_SITES, /* the breaks, and each of the user's lines that reaches one in a library */
    TOPIC_FAILURES,
    TOPIC_CUDA_GRAPHS, /* also those that are skipped or recorded again after the compile */
};

/* Why the run may have more of these than its inputs show, with the setting that would show them;
 * or NULL. It names the input if there are several, and lives as long as the run. */
const char *why_not_recorded(struct run *run, enum topic topic);
#endif
