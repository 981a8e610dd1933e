/* The parts of a run as JSON; see guardtree-json(7). Each writes members of an open object. */
#ifndef EXPLAIN_JSON_H
#define EXPLAIN_JSON_H
#include "base/core/json.h"
#include "runs/costs/misses.h"
#include "runs/diagnose/findings.h"

/* json_compiles.c: the compiles, graph breaks, problems, costs and plan. */
void json_put_run(struct json_writer *json, const struct findings *findings);
/* "user_file" and "user_line". */
void json_put_user_line(struct json_writer *json, const struct user_line *at);

/* json_costs.c: the release, the passes and what the cache saved.  */
void json_put_times(struct json_writer *json, const struct run_costs *costs);
void json_put_misses(struct json_writer *json, cache_miss_vec misses);
void json_put_changes(struct json_writer *json, const char *key, value_change_vec changes);
/* Enough to find it in its input; null for NULL. */
void json_put_compile(struct json_writer *json, const char *key,
                      const struct frame_compile *compile);
/* "compile_id" and "rank". */
void json_put_origin(struct json_writer *json, const struct origin *origin);
/* An object with the seconds of each phase; empty for NULL. */
void json_put_phases(struct json_writer *json, const double *phases);
#endif
