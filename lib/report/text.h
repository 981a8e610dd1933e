/* The report for a terminal. */
#ifndef REPORT_TEXT_H
#define REPORT_TEXT_H
#include "report/rows.h"

#include <stdio.h>

/* The names of the inputs, the changes and the summary. Nothing if the inputs are equal. */
void report_text(FILE *out, const struct diff *diff, const struct report_options *options);
/* Its parts, for modes and formats that frame them differently. */
void report_text_changes(FILE *out, const struct diff *diff, const struct report_options *options);
void report_text_summary(FILE *out, const struct diff *diff, const struct report_options *options);
#endif
