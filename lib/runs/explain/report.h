/* The report for people on a run: the views that were asked for, and the verdict of a gate. */
#ifndef EXPLAIN_REPORT_H
#define EXPLAIN_REPORT_H
#include "base/render/document.h"
#include "runs/gate/limits.h"

/* Without any view or gate, it shows the recompiles and then each cache entry's guards. */
struct run_views {
    bool summary, why, stats, diff;
    const struct guard_filter *filter;
    const struct limits *limits;
    const struct gate_verdict *verdict; /* NULL without a gate */
};

/* All of a document but its end. */
void run_report(struct document *document, const struct findings *findings,
                const struct run_views *views);
/* json.c: the same as one object, of which the views choose only `stats`. */
void explain_json(FILE *out, const struct findings *findings, const struct run_views *views);
/* html.c: the whole run as one interactive page, with its problems, compiles and guards. */
void explain_html(FILE *out, const struct findings *findings, const struct guard_filter *filter);
#endif
