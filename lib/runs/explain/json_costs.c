#include "runs/explain/json.h"

void json_put_compile(struct json_writer *json, const char *key,
                      const struct frame_compile *compile)
{
    if (!compile) {
        json_put_null(json, key);
        return;
    }
    json_begin_object(json, key);
    json_put_origin(json, &compile->origin);
    json_put_optional(json, "function", compile->function.name);
    json_put_text(json, "file", compile->file);
    json_put_amount(json, "seconds", compile->timing.seconds);
    json_end_object(json);
}

void json_put_changes(struct json_writer *json, const char *key, value_change_vec changes)
{
    static const char *const subjects[] = {"release", "input", "graph", "setting"};
    json_begin_array(json, key);
    VEC_EACH (const struct value_change, change, changes) {
        json_begin_object(json, NULL);
        json_put_text(json, "kind", subjects[change->subject]);
        json_put_slice(json, "name", change->name);
        json_put_optional(json, "old", change->older);
        json_put_optional(json, "new", change->newer);
        json_end_object(json);
    }
    json_end_array(json);
}

void json_put_misses(struct json_writer *json, cache_miss_vec misses)
{
    json_begin_array(json, "cache_misses");
    VEC_EACH (const struct cache_miss, miss, misses) {
        json_begin_object(json, NULL);
        json_put_text(json, "kind", miss->name);
        json_put_slice(json, "why", miss->why);
        json_put_optional(json, "remedy", miss->remedy);
        json_put_optional(json, "command", miss->command);
        json_put_changes(json, "changes", miss->changes);
        json_put_compile(json, "earlier", miss->earlier);
        json_begin_array(json, "compiles");
        for (size_t i = 0; i < miss->compiles.len; i++)
            json_put_compile(json, NULL, miss->compiles.at[i]);
        json_end_array(json);
        json_end_object(json);
    }
    json_end_array(json);
}

void json_put_times(struct json_writer *json, const struct run_costs *costs)
{
    json_put_optional(json, "release", costs->release);
    json_put_amount(json, "seconds_saved", costs->seconds_saved);
    json_put_amount(json, "logged_seconds", costs->table_seconds);
    json_put_bool(json, "passes_overlap", costs->passes_overlap);
    json_begin_array(json, "passes");
    VEC_EACH (const struct pass_time, pass, costs->passes) {
        json_begin_object(json, NULL);
        json_put_slice(json, "name", pass->name);
        json_put_amount(json, "seconds", pass->seconds);
        json_end_object(json);
    }
    json_end_array(json);
}

void json_put_origin(struct json_writer *json, const struct origin *origin)
{
    json_put_optional(json, "compile_id", origin->compile_id);
    json_put_index(json, "rank", origin->rank);
}

void json_put_phases(struct json_writer *json, const double *phases)
{
    json_begin_object(json, "phases");
    for (enum time_phase phase = 0; phases && phase < TIME_PHASES; phase++)
        json_put_amount(json, time_phase_name(phase), phases[phase]);
    json_end_object(json);
}
