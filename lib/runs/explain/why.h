/* The views of recompiles: what changed, where, why it matters and what to do. */
#ifndef EXPLAIN_WHY_H
#define EXPLAIN_WHY_H
#include "runs/explain/words.h"

/* "train.log", "trace (4 files)", or "4 files". */
struct slice why_inputs(struct arena *arena, const struct run *run, bool with_folders);
/* "3 recompiles, 5 cache entries, 61 guards". */
struct slice why_counts(struct arena *arena, const struct findings *findings);
/* The inputs and the counts. */
struct slice why_summary(struct arena *arena, const struct findings *findings);
/* "x changed size in dimension 0: 2 → 3". */
struct slice why_headline(struct arena *arena, const struct finding *finding);

/* Whether the filter's kind and source fit it. */
bool why_shows(const struct findings *findings, const struct finding *finding,
               const struct guard_filter *filter);
/* A headline and its details. */
void why_group(struct sheet *sheet, const struct findings *findings, const finding_group *group);
/* A line for each input that is cut off, or has records that were passed over. */
void input_caveats_view(struct sheet *sheet, const struct run *run);
/* The same, and one if the program crashed or failed. */
void caveats_view(struct sheet *sheet, const struct run *run);
/* The summary, the caveats and every group. */
void why_view(struct sheet *sheet, const struct findings *findings,
              const struct guard_filter *filter);

/* details.c: the labelled lines that explain one recompile. They also say whether `last`, which
 * is it or another with its cause, hit the recompile limit. */
void why_details(struct sheet *sheet, const struct findings *findings,
                 const struct finding *finding, const struct finding *last, size_t indent);
#endif
