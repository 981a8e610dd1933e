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
#endif
