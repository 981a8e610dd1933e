/* The report for a terminal. */
#ifndef REPORT_TEXT_H
#define REPORT_TEXT_H
#include "report/rows.h"

#include <stdio.h>

#define COLOUR_RESET "\033[0m"
#define COLOUR_BOLD "\033[1m"
#define COLOUR_DIM "\033[2m"
#define COLOUR_REVERSE "\033[7m"
#define COLOUR_RED "\033[31m"
#define COLOUR_GREEN "\033[32m"
#define COLOUR_YELLOW "\033[33m"
#define COLOUR_BLUE "\033[34m"
#define COLOUR_CYAN "\033[36m"

/* The names of the inputs, the changes and the summary. Nothing if the inputs are equal. */
void report_text(FILE *out, const struct diff *diff, const struct report_options *options);
/* Its parts, for modes and formats that frame them differently. */
void report_text_changes(FILE *out, const struct diff *diff, const struct report_options *options);
void report_text_summary(FILE *out, const struct diff *diff, const struct report_options *options);
/* Escapes `text` and writes it in `colour`, which may be NULL, if colour is on. */
void report_paint(FILE *out, const struct report_options *options, const char *colour,
                  struct slice text);
#endif
