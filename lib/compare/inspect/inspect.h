/* What an input holds, for --inspect and --normalize. */
#ifndef INSPECT_INSPECT_H
#define INSPECT_INSPECT_H
#include "compare/inspect/query.h"
#include "compare/report/comparison.h"

void inspect_report(struct document *document, const struct inspect_input *input, bool expand);
/* `answers` is NULL without a selector. */
void inspect_json(FILE *out, const struct inspect_input *input, const struct answers *answers);

/* What the selectors found. */
void answers_report(struct document *document, const struct answers *answers);
/* A picture of the selected nodes, or without a selector of all. */
void answers_dot(FILE *out, const struct answers *answers, const struct report_options *options);
/* A page of every node, which opens on the selected ones if there is a selector. */
void answers_html(FILE *out, const struct answers *answers);

/* normalize.c: the canonical text of an input, for --normalize. */

/* Appends a text that has been checked to equal `source`, and that a second pass leaves alone. */
bool normalize_source(const struct source *source, struct buf *out, struct error *err);
#endif
