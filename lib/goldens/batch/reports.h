/* The reports on many goldens. Each compares again the goldens whose diff it shows. */
#ifndef BATCH_REPORTS_H
#define BATCH_REPORTS_H
#include "compare/report/comparison.h"
#include "goldens/batch/edit_groups.h"

/* For people: all of a document but its end. On a terminal, folders whose files are all equal give
 * nothing. */
void batch_report(struct document *document, const struct batch *batch,
                  const struct report_options *options);
/* Its parts: the summary, a golden's line with its notes, and its diff. */
void batch_report_summary(struct document *document, const struct batch *batch);
void golden_report_line(struct document *document, const struct golden *golden);
void golden_report_diff(struct document *document, const struct golden *golden,
                        const struct report_options *options);
/* A group's goldens, and its edits as its example has them. */
void edit_group_report(struct document *document, const struct batch *batch,
                       const struct edit_groups *groups, const struct edit_group *group,
                       const struct report_options *options);

/* Fields may be added; none may be renamed. */
void batch_report_json(FILE *out, const struct batch *batch);
/* These two show the diffs that were printed while judging; see `print_diffs` in golden.h. */
void batch_report_junit(FILE *out, const struct batch *batch);
/* Workflow commands, which GitHub Actions shows as annotations. */
void batch_report_github(FILE *out, const struct batch *batch);

/* summary.c: the words and counts that all reports on many goldens share. Text is appended
 * unescaped. */

struct badge golden_badge(const struct golden *golden);
/* Its place, its test, and what --accept did with it. */
void golden_heading(const struct golden *golden, struct buf *out);
/* Why it has its verdict or was refused, and the rules that fired: any number of lines. */
void golden_notes(const struct golden *golden, struct buf *out);
/* Whether a report for people shows its edits, unless it is expanded and so shows every diff. */
bool batch_has_group_for(const struct batch *batch, const struct golden *golden);
/* Whether such a report gives it a line without a diff. */
bool batch_lists(const struct batch *batch, const struct golden *golden, bool expand);
/* "41 rewritten: 35 only renamed, 3 reordered, 3 changed." */
void batch_summary(const struct batch *batch, struct buf *out);
/* A line for the rules that fired and one for the facets not compared, where there are any. */
void batch_caveats(const struct batch *batch, struct buf *out);
size_t batch_count_failures(const struct batch *batch);

/* verdict_file.c: the file of --verdict. With it, the Python module gets from one process both the
 * report and the facts that it decides by. Its form is private to the two. */

/* Appends, so that a mistyped path loses no file. `golden` is the expected side of `diff`. */
bool verdict_file_write(const char *path, const struct diff *diff, const struct source *golden,
                        struct error *err);
#endif
