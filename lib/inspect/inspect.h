/* What an input holds, for --inspect. */
#ifndef INSPECT_INSPECT_H
#define INSPECT_INSPECT_H
#include "report/rows.h"

#include <stdio.h>

void inspect_text(FILE *out, const struct doc *doc, const struct report_options *options);
void inspect_json(FILE *out, const struct doc *doc);
#endif
