/* Two runs as JSON. guardtree-json(7) lists the fields. */
#include "runs/against/against.h"

#include "runs/explain/json.h"

static void write_run(struct json_writer *json, const char *key, const struct compared_run *run)
{
    json_begin_object(json, key);
    json_put_text(json, "input", run->findings->run->name);
    json_put_number(json, "ranks", run->ranks);
    json_put_amount(json, "seconds",
                    run->totals->timed > 0 ? run->totals->seconds : run->costs.table_seconds);
    json_put_phases(json, run->totals->timed > 0 ? run->totals->phases : NULL);
    json_put_times(json, &run->costs);
    json_put_index(json, "kernels",
                   run->costs.code.listings > 0 ? (uint32_t)run->costs.code.kernels : NONE);
    json_put_index(json, "fallbacks",
                   run->costs.code.listings > 0 ? (uint32_t)run->costs.code.fallbacks : NONE);
    json_begin_array(json, "unpaired");
    VEC_EACH (const uint32_t, index, run->unpaired)
        json_put_compile(json, NULL, compared_compile(run, *index));
    json_end_array(json);
    json_end_object(json);
}

static void write_differences(struct json_writer *json, const struct run_comparison *comparison,
                              enum trend trend)
{
    static const char *const keys[TRENDS] = {"worse", "better", "not_judged"};
    json_begin_array(json, keys[trend]);
    VEC_EACH (const struct run_difference, each, comparison->differences) {
        if (each->trend != trend)
            continue;
        json_begin_object(json, NULL);
        json_put_text(json, "kind", each->kind);
        json_put_slice(json, "subject", each->subject);
        json_put_optional(json, "detail", each->detail);
        for (int side = 0; side < RUNS; side++) {
            const char *key = run_label(side);
            if (each->unit == UNIT_COUNT && each->values[side] >= 0)
                json_put_number(json, key, (uint64_t)each->values[side]);
            else
                json_put_amount(json, key, each->values[side]);
        }
        json_end_object(json);
    }
    json_end_array(json);
}

void comparison_json(struct json_writer *json, const struct run_comparison *comparison)
{
    const struct compared_run *runs = comparison->runs;
    json_begin_object(json, NULL);
    write_run(json, "old", &runs[OLD_RUN]);
    write_run(json, "new", &runs[NEW_RUN]);
    for (enum trend trend = 0; trend < TRENDS; trend++)
        write_differences(json, comparison, trend);
    json_put_misses(json, comparison->misses);
    json_put_changes(json, "settings", comparison->settings);
    json_put_optional(json, "kernels_command", comparison->kernels_command);
    json_begin_array(json, "pairs");
    VEC_EACH (const struct compile_pair, pair, comparison->pairs) {
        json_begin_object(json, NULL);
        json_put_compile(json, "old", compared_compile(&runs[OLD_RUN], pair->at[OLD_RUN]));
        json_put_compile(json, "new", compared_compile(&runs[NEW_RUN], pair->at[NEW_RUN]));
        json_end_object(json);
    }
    json_end_array(json);
    json_put_slices(json, "notes", comparison->notes);
    json_end_object(json);
}
