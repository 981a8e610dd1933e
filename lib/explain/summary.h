/* The views of a whole run: its problems, its time and its caches. */
#ifndef EXPLAIN_SUMMARY_H
#define EXPLAIN_SUMMARY_H
#include "render/sheet.h"
#include "run/problems.h"

/* These four add unescaped text. */
/* "9 compiles in 4.2 s, 3 recompiles, 2 graph breaks, 1 failed". */
void summary_counts(struct buf *out, const struct findings *findings);
/* "0.04 s", "12.3 s", "4 min 10 s". */
void summary_seconds(struct buf *out, double seconds);
/* "graph break at a.py:7", "step (a.py:4) recompiled", "step (a.py:4) failed to compile". */
void problem_title(struct buf *out, const struct findings *findings, const struct problem *problem);
/* Its cause, in one line. */
void problem_reason(struct buf *out, const struct problem *problem);

/* The labelled lines that explain a failure or a break; why_card has them for recompiles. */
void problem_card(struct sheet *sheet, const struct problem *problem, size_t indent);
/* A headline and a card for each failure and break, to follow why_view. */
void troubles_view(struct sheet *sheet, const struct findings *findings);
/* A line for each input with records that were passed over. */
void summary_caveats(struct sheet *sheet, const struct run *run);
/* The whole run in at most `rows` lines, or with SIZE_MAX every problem and compile, unclipped. */
void summary_view(struct sheet *sheet, const struct findings *findings, size_t rows);
#endif
