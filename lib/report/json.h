/* The report for programs. Fields may be added; none may be renamed. */
#ifndef REPORT_JSON_H
#define REPORT_JSON_H
#include "base/json.h"
#include "diff/diff.h"

/* Writes "equal", "changes" and the rest into an object that the caller has begun. */
void report_json_fields(struct json_writer *json, const struct diff *diff);
#endif
