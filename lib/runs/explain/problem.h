/* The words for one problem of a run: a failed compile, a group of recompiles, a graph break or a
 * CUDA graph that was skipped. */
#ifndef EXPLAIN_PROBLEM_H
#define EXPLAIN_PROBLEM_H
#include "runs/diagnose/problems.h"
#include "runs/explain/why.h"

/* Those that the filter's kind and source fit, the costliest first. */
problem_vec problems_shown(struct arena *arena, const struct findings *findings,
                           const struct guard_filter *filter);
/* Of its title: red if it left code uncompiled. */
enum style problem_style(const struct problem *problem);

/* "graph break at a.py:7", "step (a.py:4) recompiled", "step (a.py:4) failed to compile". */
struct slice problem_title(struct arena *arena, const struct problem *problem);
/* Its cause, in one line. */
struct slice problem_reason(struct arena *arena, const struct problem *problem);
/* The one line that helps most after the reason; it may be empty. */
struct slice problem_advice(struct arena *arena, const struct problem *problem);

/* All that is known of it. Recompiles have a headline; the others leave that to the caller. */
void problem_details(struct sheet *sheet, const struct findings *findings,
                     const struct problem *problem, size_t indent);
/* A headline, the details and the cost. */
void problem_card(struct sheet *sheet, const struct findings *findings,
                  const struct problem *problem);
/* A headline and the details of each problem that is no recompile, to follow why_view. */
void troubles_view(struct sheet *sheet, const struct findings *findings);
#endif
