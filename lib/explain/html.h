/* A run's recompiles and guard sets as one page. */
#ifndef EXPLAIN_HTML_H
#define EXPLAIN_HTML_H
#include "run/findings.h"

#include <stdio.h>

void guard_html(FILE *out, const struct survey *survey, const struct guard_filter *filter);
#endif
