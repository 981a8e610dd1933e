/* The problems that came, went or grew. They pair as a baseline's entries do. */
#include "runs/against/against.h"

#include "runs/explain/why.h"

static const char *const kind_names[] = {[KNOWN_CAUSE] = "recompile",
                                         [KNOWN_BREAK] = "graph_break",
                                         [KNOWN_FAILURE] = "failure",
                                         [KNOWN_CUDA_GRAPH] = "cuda_graph"};
_Static_assert(COUNT_OF(kind_names) == KNOWN_KINDS, "a name for each kind");

static void add(struct run_comparison *comparison, enum known_kind kind, const struct known *known,
                const double times[RUNS], bool is_judged)
{
    const enum trend trend = times[NEW_RUN] > times[OLD_RUN] ? TREND_WORSE : TREND_BETTER;
    struct slice subject = known->subject;
    if (known->finding)
        subject = arena_join(comparison->arena, subject, ": ",
                             why_headline(comparison->arena, known->finding));
    VEC_PUSH(comparison->arena, comparison->differences,
             (struct run_difference){is_judged ? trend : TREND_NEUTRAL, kind_names[kind], subject,
                                     .values = {times[OLD_RUN], times[NEW_RUN]}});
}

static void add_only_in(struct run_comparison *comparison, int side, enum known_kind kind,
                        const struct known *known, bool is_judged)
{
    double times[RUNS];
    times[side] = (double)larger(known->times, 1);
    times[!side] = is_judged ? 0 : -1;
    add(comparison, kind, known, times, is_judged);
}

/* What one trace showed of CUDA graphs, another would have shown too. */
static bool would_show(const struct baseline *run, const struct baseline *other,
                       enum known_kind kind, const struct known *known)
{
    return !baseline_cannot_show(run, kind, known) ||
           (kind == KNOWN_CUDA_GRAPH && run->traces_cuda_graphs && other->traces_cuda_graphs &&
            other->unrecorded[kind]);
}

static void add_one_sided(struct run_comparison *comparison, enum known_kind kind, int side)
{
    const struct baseline *own = &comparison->runs[side].problems,
                          *other = &comparison->runs[!side].problems;
    const known_vec only = baseline_beyond(comparison->arena, kind, own, other);
    /* A run that stops may not have come that far. */
    VEC_EACH (const struct known, known, only)
        add_only_in(comparison, side, kind, known,
                    would_show(other, own, kind, known) && !other->stops_early);
}

/* Both lists are sorted, and have each cause once. */
static void add_common_causes(struct run_comparison *comparison)
{
    const struct compared_run *runs = comparison->runs;
    const known_vec older = runs[OLD_RUN].problems.lists[KNOWN_CAUSE],
                    newer = runs[NEW_RUN].problems.lists[KNOWN_CAUSE];
    for (size_t i = 0, j = 0; i < older.len && j < newer.len;) {
        const int order = compare_known(&older.at[i], &newer.at[j]);
        const double times[RUNS] = {(double)older.at[i].times, (double)newer.at[j].times};
        const int fewer = times[NEW_RUN] < times[OLD_RUN] ? NEW_RUN : OLD_RUN;
        if (order == 0 && older.at[i].times != newer.at[j].times)
            add(comparison, KNOWN_CAUSE, &newer.at[j], times,
                comparison->judges_sums && !runs[fewer].problems.unrecorded[KNOWN_CAUSE]);
        i += order <= 0;
        j += order >= 0;
    }
}

/* A trace ends at a crash without a word. */
static bool would_show_crash(const struct compared_run *compared)
{
    const struct run *run = compared->findings->run;
    return (run->job_failure || run->has_log) && !compared->problems.stops_early;
}

static void add_crash(struct run_comparison *comparison)
{
    const struct compared_run *runs = comparison->runs;
    const struct slice failures[RUNS] = {
        run_failure(comparison->arena, runs[OLD_RUN].findings->run),
        run_failure(comparison->arena, runs[NEW_RUN].findings->run)};
    const int side = failures[NEW_RUN].len > 0 ? NEW_RUN : OLD_RUN;
    if (failures[side].len > 0 && failures[!side].len == 0)
        add_only_in(comparison, side, KNOWN_FAILURE, &(struct known){.subject = failures[side]},
                    would_show_crash(&runs[!side]));
}

static double size_of(const struct run_difference *difference)
{
    const double step = difference->values[NEW_RUN] - difference->values[OLD_RUN];
    return step < 0 ? -step : step;
}

static int compare_differences(const void *left, const void *right)
{
    const struct run_difference *a = left, *b = right;
    const int order = ORDER(size_of(b), size_of(a));
    return order ? order : slice_compare(a->subject, b->subject);
}

void compare_run_problems(struct run_comparison *comparison)
{
    static const enum known_kind gravest_first[KNOWN_KINDS] = {KNOWN_FAILURE, KNOWN_CUDA_GRAPH,
                                                               KNOWN_CAUSE, KNOWN_BREAK};
    add_crash(comparison);
    for (size_t i = 0; i < KNOWN_KINDS; i++) {
        const size_t start = comparison->differences.len;
        add_one_sided(comparison, gravest_first[i], NEW_RUN);
        add_one_sided(comparison, gravest_first[i], OLD_RUN);
        if (gravest_first[i] == KNOWN_CAUSE)
            add_common_causes(comparison);
        if (comparison->differences.len > start)
            sort_array(comparison->differences.at + start, comparison->differences.len - start,
                       sizeof(struct run_difference), compare_differences);
    }
}
