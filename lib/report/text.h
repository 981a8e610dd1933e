/* The report for a terminal. */
#ifndef REPORT_TEXT_H
#define REPORT_TEXT_H
#include "render/colour.h"
#include "report/rows.h"

#include <stdio.h>

/* The names of the inputs, the changes and the summary. Nothing if the inputs are equal. */
void report_text(FILE *out, const struct diff *diff, const struct report_options *options);
/* Its parts, for modes and formats that frame them differently. */
void report_text_changes(FILE *out, const struct diff *diff, const struct report_options *options);
void report_text_summary(FILE *out, const struct diff *diff, const struct report_options *options);
/* Escapes `text` and writes it in `colour`, which may be NULL, if colour is on. */
void report_paint(FILE *out, const struct report_options *options, const char *colour,
                  struct slice text);
#endif
