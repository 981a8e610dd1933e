/* A run's guard sets, failures and recompiles as JSON. */
#ifndef REPORT_GUARD_JSON_H
#define REPORT_GUARD_JSON_H
#include "base/json.h"
#include "doc/run.h"

/* Writes the members of an object that is open. */
void guard_json_fields(struct json_writer *json, struct run *run);
#endif
