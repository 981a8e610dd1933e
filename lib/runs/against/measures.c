/* The numbers by which two runs are compared. For each of them, less is better. */
#include "runs/against/against.h"

#include "runs/explain/costs_view.h"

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
    const bool are_timed = older->totals->timed > 0 && newer->totals->timed > 0;
    const bool is_slower = are_timed ? newer->totals->seconds > older->totals->seconds
                                     : newer->costs.table_seconds > older->costs.table_seconds;
    const double direction = is_slower ? 1 : -1;
    if (are_timed)
        name_mover(
            out, "function",
            (pass_vec[]){function_times(out->arena, older), function_times(out->arena, newer)},
            direction);
    name_mover(out, "pass", (pass_vec[]){older->costs.passes, newer->costs.passes}, direction);
}

struct measure {
    const char *kind, *subject;
    double value; /* negative if it is not recorded */
    void (*detail)(struct buf *, const struct run_comparison *);
    enum unit unit;
    double factor, least; /* a difference counts only past both */
    const char *sums;     /* the kind of the differences that may already account for it */
    bool has_witness;     /* it is judged only if this moves with it */
    size_t witness;
};

enum { MEASURES = 10 };

/* Times are noisy. One guard latency was seen to range from 17 to 69 us, and on a busy machine to
 * 4 ms. */
static void take_measures(const struct compared_run *compared, struct measure *measures)
{
    struct run *run = compared->findings->run;
    const struct run_costs *costs = &compared->costs;
    const uint32_t *graphs = run->totals.caches[CACHE_FX_GRAPH];
    const double bypasses = costs->lookups.len > 0 ? (double)graphs[CACHE_BYPASS] : -1;
    const bool has_code = costs->code.listings > 0;
    double most_guards = -1, latency = 0;
    VEC_EACH (const uint32_t, entry, run->entries) {
        const struct guard_set *set = entry_set(&run->history, *entry);
        most_guards = (double)set->leaves > most_guards ? (double)set->leaves : most_guards;
        latency += set->latency;
    }
    const struct measure rows[] = {
        {"compile_time", "compile time", run->totals.timed > 0 ? run->totals.seconds : -1,
         name_movers, UNIT_SECONDS, 1.25, 0.5},
        {"logged_time", "logged compile time", costs->table_seconds, name_movers, UNIT_SECONDS,
         1.25, 0.5},
        {"compiles", "compiles", run->has_trace ? (double)run->totals.compiles : -1, name_unpaired},
        {"recompiles", "recompiles",
         why_not_recorded(run, TOPIC_RECOMPILES) ? -1 : (double)run->recompiles.len,
         .sums = "recompile"},
        {"uncached_graphs", "graphs that missed the cache", bypasses + graphs[CACHE_MISS],
         count_hits},
        {"cache_bypasses", "graphs that bypassed the cache", bypasses},
        {"kernels", "generated kernels", has_code ? (double)costs->code.kernels : -1},
        {"fallbacks", "calls that fall back to ATen",
         has_code ? (double)costs->code.fallbacks : -1},
        {"guards", "guards in the largest cache entry", most_guards, .factor = 1.25, .least = 20},
        {"guard_time", "guard time (one sample of each entry)", latency > 0 ? latency : -1, NULL,
         UNIT_MICROSECONDS, 5, 100, .has_witness = true, run_guards(run)},
    };
    _Static_assert(COUNT_OF(rows) == MEASURES, "room for each measure");
    memcpy(measures, rows, sizeof rows);
}

static bool is_accounted_for(const struct run_comparison *comparison, const char *kind, double step)
{
    VEC_EACH (const struct run_difference, each, comparison->differences)
        if (strcmp(each->kind, kind) == 0)
            step -= each->values[NEW_RUN] - each->values[OLD_RUN];
    return step > -1 && step < 1;
}

static void add_difference(struct run_comparison *comparison, const struct measure *older,
                           const struct measure *newer)
{
    const bool is_worse = newer->value > older->value;
    const struct measure *more = is_worse ? newer : older, *less = is_worse ? older : newer;
    if (more->value <= less->value + more->least || more->value <= less->value * more->factor ||
        (more->sums && is_accounted_for(comparison, more->sums, newer->value - older->value)))
        return;
    const bool is_judged =
        comparison->judges_sums && (!more->has_witness || more->witness > less->witness);
    const enum trend trend = is_worse ? TREND_WORSE : TREND_BETTER;
    struct buf detail = {.arena = comparison->arena};
    if (more->detail)
        more->detail(&detail, comparison);
    VEC_PUSH(comparison->arena, comparison->differences,
             (struct run_difference){is_judged ? trend : TREND_NEUTRAL,
                                     more->kind,
                                     slice_of(more->subject),
                                     buf_slice(&detail),
                                     more->unit,
                                     {older->value, newer->value}});
}

void compare_measures(struct run_comparison *comparison)
{
    struct arena *arena = comparison->arena;
    struct buf only[RUNS] = {{arena}, {arena}};
    struct measure olds[MEASURES], news[MEASURES];
    take_measures(&comparison->runs[OLD_RUN], olds);
    take_measures(&comparison->runs[NEW_RUN], news);
    for (size_t i = 0; i < MEASURES; i++) {
        struct buf *list = &only[olds[i].value < 0 ? NEW_RUN : OLD_RUN];
        if (olds[i].value >= 0 && news[i].value >= 0)
            add_difference(comparison, &olds[i], &news[i]);
        else if (olds[i].value >= 0 || news[i].value >= 0)
            buf_printf(list, "%s%s", list->len > 0 ? ", " : "", olds[i].subject);
    }
    for (int side = 0; side < RUNS; side++)
        if (only[side].len > 0)
            VEC_PUSH(arena, comparison->notes,
                     arena_printf(arena, "Not judged, as only the %s run records them: %.*s.",
                                  run_label(side), SLICE_ARGS(buf_slice(&only[side]))));
}
