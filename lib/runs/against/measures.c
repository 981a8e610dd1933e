/* The numbers by which two runs are compared. For each of them, less is better. */
#include "runs/against/against.h"

#include "runs/explain/costs_view.h"

static double compiles(const struct compared_run *run)
{
    return run->findings->run->has_trace ? (double)run->totals->compiles : -1;
}

static double recompiles(const struct compared_run *run)
{
    return why_not_recorded(run->findings->run, TOPIC_RECOMPILES) ? -1 : (double)run->findings->len;
}

static double cache_bypasses(const struct compared_run *run)
{
    return run->costs.lookups.len > 0 ? (double)run->totals->caches[CACHE_FX_GRAPH][CACHE_BYPASS]
                                      : -1;
}

static double uncached_graphs(const struct compared_run *run)
{
    return cache_bypasses(run) + (double)run->totals->caches[CACHE_FX_GRAPH][CACHE_MISS];
}

static double compile_time(const struct compared_run *run)
{
    return run->totals->timed > 0 ? run->totals->seconds : -1;
}

static double logged_time(const struct compared_run *run)
{
    return run->costs.table_seconds;
}

static double most_guards(const struct compared_run *run)
{
    double most = -1;
    VEC_EACH (const uint32_t, entry, run->findings->run->entries) {
        const double guards = (double)entry_set(run->findings->history, *entry)->leaves;
        most = guards > most ? guards : most;
    }
    return most;
}

static double all_guards(const struct compared_run *run)
{
    return (double)run_guards(run->findings->run);
}

static double guard_time(const struct compared_run *run)
{
    double sum = 0;
    VEC_EACH (const uint32_t, entry, run->findings->run->entries)
        sum += entry_set(run->findings->history, *entry)->latency;
    return sum > 0 ? sum : -1;
}

static double kernels(const struct compared_run *run)
{
    return run->costs.code.listings > 0 ? (double)run->costs.code.kernels : -1;
}

static double fallbacks(const struct compared_run *run)
{
    return run->costs.code.listings > 0 ? (double)run->costs.code.fallbacks : -1;
}

static void name_unpaired(struct buf *out, const struct run_comparison *comparison)
{
    for (int side = NEW_RUN; side >= OLD_RUN; side--) {
        const struct compared_run *run = &comparison->runs[side];
        compile_vec list = {0};
        VEC_EACH (const uint32_t, index, run->unpaired)
            VEC_PUSH(out->arena, list, compared_compile(run, *index));
        if (list.len == 0)
            continue;
        buf_printf(out, "%s%s: ", out->len > 0 ? "; " : "", side == NEW_RUN ? "new" : "gone");
        name_functions(out, list);
    }
}

static void count_hits(struct buf *out, const struct run_comparison *comparison)
{
    const size_t older = comparison->runs[OLD_RUN].totals->caches[CACHE_FX_GRAPH][CACHE_HIT],
                 newer = comparison->runs[NEW_RUN].totals->caches[CACHE_FX_GRAPH][CACHE_HIT];
    if (older + newer > 0)
        buf_printf(out, "hits %zu → %zu", older, newer);
}

static pass_vec function_times(struct arena *arena, const struct compared_run *run)
{
    pass_vec times = {0};
    VEC_EACH (const uint32_t, index, run->findings->run->selected_compiles) {
        const struct frame_compile *compile = compared_compile(run, *index);
        if (compile->function.name.len > 0)
            VEC_PUSH(arena, times,
                     (struct pass_time){function_resumed(compile->function.name),
                                        compile_seconds(compile)});
    }
    return times;
}

/* Adds the name whose time moved most in `direction`, which is 1 or -1. */
static void name_mover(struct buf *out, const char *noun, const pass_vec times[RUNS],
                       double direction)
{
    struct intern names = {.arena = out->arena};
    double *steps = ARENA_NEW(out->arena, double, times[OLD_RUN].len + times[NEW_RUN].len);
    for (int side = 0; side < RUNS; side++)
        VEC_EACH (const struct pass_time, time, times[side])
            steps[intern_borrow(&names, time->name)] +=
                (side == NEW_RUN ? direction : -direction) * time->seconds;
    size_t most = 0;
    for (size_t i = 1; i < names.keys.len; i++)
        most = steps[i] > steps[most] ? i : most;
    if (times[OLD_RUN].len == 0 || times[NEW_RUN].len == 0 || steps[most] <= 0)
        return;
    buf_printf(out, "%s%s %.*s %s%s", out->len > 0 ? ", " : "", noun,
               SLICE_ARGS(names.keys.at[most]), direction > 0 ? "+" : "-",
               seconds_text(out->arena, steps[most]).ptr);
}

static void name_movers(struct buf *out, const struct run_comparison *comparison)
{
    const struct compared_run *older = &comparison->runs[OLD_RUN],
                              *newer = &comparison->runs[NEW_RUN];
    double (*time)(const struct compared_run *) =
        compile_time(older) >= 0 && compile_time(newer) >= 0 ? compile_time : logged_time;
    const double direction = time(newer) > time(older) ? 1 : -1;
    if (time == compile_time)
        name_mover(
            out, "function",
            (pass_vec[]){function_times(out->arena, older), function_times(out->arena, newer)},
            direction);
    name_mover(out, "pass", (pass_vec[]){older->costs.passes, newer->costs.passes}, direction);
}

/* Times are noisy, so a difference counts only past both `factor` and `least`. One guard latency
 * was seen to range from 17 to 69 us, and on a busy machine to 4 ms. */
static const struct measure {
    const char *kind, *subject;
    double (*of)(const struct compared_run *); /* negative if it is not recorded */
    void (*detail)(struct buf *, const struct run_comparison *);
    enum unit unit;
    double factor, least;
    const char *sums; /* the kind of the differences that may already account for it */
    double (*witness)(const struct compared_run *); /* it is judged only if this moves with it */
} measures[] = {
    {"compile_time", "compile time", compile_time, name_movers, UNIT_SECONDS, 1.25, 0.5},
    {"logged_time", "logged compile time", logged_time, name_movers, UNIT_SECONDS, 1.25, 0.5},
    {"compiles", "compiles", compiles, name_unpaired},
    {"recompiles", "recompiles", recompiles, .sums = "recompile"},
    {"uncached_graphs", "graphs that missed the cache", uncached_graphs, count_hits},
    {"cache_bypasses", "graphs that bypassed the cache", cache_bypasses},
    {"kernels", "generated kernels", kernels},
    {"fallbacks", "calls that fall back to ATen", fallbacks},
    {"guards", "guards in the largest cache entry", most_guards, .factor = 1.25, .least = 20},
    {"guard_time", "guard time (one sample of each entry)", guard_time, NULL, UNIT_MICROSECONDS, 5,
     100, .witness = all_guards},
};

static bool exceeds(const struct measure *measure, double a, double b)
{
    return a > b + measure->least && a > b * measure->factor;
}

static bool is_accounted_for(const struct run_comparison *comparison, const char *kind, double step)
{
    VEC_EACH (const struct run_difference, each, comparison->differences)
        if (strcmp(each->kind, kind) == 0)
            step -= each->values[NEW_RUN] - each->values[OLD_RUN];
    return step > -1 && step < 1;
}

static void add_difference(struct run_comparison *comparison, const struct measure *measure,
                           const double values[RUNS])
{
    const bool is_worse = exceeds(measure, values[NEW_RUN], values[OLD_RUN]);
    if (!is_worse && !exceeds(measure, values[OLD_RUN], values[NEW_RUN]))
        return;
    if (measure->sums &&
        is_accounted_for(comparison, measure->sums, values[NEW_RUN] - values[OLD_RUN]))
        return;
    const bool is_judged = comparison->judges_sums &&
                           (!measure->witness ||
                            measure->witness(&comparison->runs[is_worse ? NEW_RUN : OLD_RUN]) >
                                measure->witness(&comparison->runs[is_worse ? OLD_RUN : NEW_RUN]));
    struct buf detail = {.arena = comparison->arena};
    if (measure->detail)
        measure->detail(&detail, comparison);
    VEC_PUSH(comparison->arena, comparison->differences,
             (struct run_difference){!is_judged ? TREND_NEUTRAL
                                     : is_worse ? TREND_WORSE
                                                : TREND_BETTER,
                                     measure->kind,
                                     slice_of(measure->subject),
                                     buf_slice(&detail),
                                     measure->unit,
                                     {values[OLD_RUN], values[NEW_RUN]}});
}

void compare_measures(struct run_comparison *comparison)
{
    struct arena *arena = comparison->arena;
    struct buf only[RUNS] = {{arena}, {arena}};
    for (const struct measure *measure = measures; measure < measures + COUNT_OF(measures);
         measure++) {
        const double values[RUNS] = {measure->of(&comparison->runs[OLD_RUN]),
                                     measure->of(&comparison->runs[NEW_RUN])};
        struct buf *list = &only[values[OLD_RUN] < 0 ? NEW_RUN : OLD_RUN];
        if (values[OLD_RUN] >= 0 && values[NEW_RUN] >= 0)
            add_difference(comparison, measure, values);
        else if (values[OLD_RUN] >= 0 || values[NEW_RUN] >= 0)
            buf_printf(list, "%s%s", list->len > 0 ? ", " : "", measure->subject);
    }
    for (int side = 0; side < RUNS; side++)
        if (only[side].len > 0)
            VEC_PUSH(arena, comparison->notes,
                     arena_printf(arena, "Not judged, as only the %s run records them: %.*s.",
                                  run_label(side), SLICE_ARGS(buf_slice(&only[side]))));
}
