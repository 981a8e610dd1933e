#include "runs/explain/costs_view.h"

#include "base/core/utf8.h"

enum { MOST_FUNCTIONS = 3, FEW_PASSES = 3, MANY_PASSES = 12, FEW_MISSES = 2, FEW_COMPILES = 3 };
enum { FEW_CHANGES = 4, MANY_CHANGES = 40 };

void name_functions(struct buf *out, compile_vec compiles)
{
    struct intern names = {.arena = out->arena};
    for (size_t i = 0; i < compiles.len; i++) {
        const struct slice name = function_resumed(compiles.at[i]->function.name);
        intern_borrow(&names, name.len > 0 ? name : compiles.at[i]->origin.compile_id);
    }
    for (size_t i = 0; i < names.keys.len && i < MOST_FUNCTIONS; i++)
        buf_printf(out, "%s%.*s", i > 0 ? ", " : "", SLICE_ARGS(names.keys.at[i]));
    if (names.keys.len > MOST_FUNCTIONS)
        buf_printf(out, " and %zu more", names.keys.len - MOST_FUNCTIONS);
}

struct slice miss_headline(struct arena *arena, const struct cache_miss *miss, bool whole)
{
    struct buf text = {.arena = arena};
    const uint32_t rank = miss->compiles.at[0]->origin.rank;
    name_functions(&text, miss->compiles);
    if (miss->earlier && miss->kind != MISS_BYPASS && rank != NONE &&
        miss->earlier->origin.rank != NONE && miss->earlier->origin.rank != rank)
        buf_printf(&text, " (rank %u against rank %u)", rank, miss->earlier->origin.rank);
    buf_text(&text, ": ");
    if (miss->changes.len > 0)
        value_changes_describe(&text, miss->changes, whole ? MANY_CHANGES : FEW_CHANGES);
    else
        buf_add(&text, short_reason(arena, miss->why));
    return buf_slice(&text);
}

const char *cache_name(int cache)
{
    return cache == CACHE_FX_GRAPH ? "FX graph" : "AOTAutograd";
}

struct slice caches_text(struct arena *arena, const struct run_costs *costs)
{
    static const char *const results[CACHE_RESULTS] = {"hit", "missed", "bypassed"};
    const struct run_totals *totals = &costs->run->totals;
    struct buf text = {.arena = arena};
    for (int cache = 0; cache < CACHES; cache++) {
        const size_t start = text.len;
        for (int result = 0; result < CACHE_RESULTS; result++) {
            if (totals->caches[cache][result] == 0)
                continue;
            if (text.len == start)
                buf_printf(&text, "%s%s ", start > 0 ? "; " : "", cache_name(cache));
            else
                buf_text(&text, ", ");
            buf_printf(&text, "%u %s", totals->caches[cache][result], results[result]);
        }
    }
    if (costs->seconds_saved > 0)
        buf_printf(&text, "; saved %s", seconds_text(arena, costs->seconds_saved).ptr);
    return buf_slice(&text);
}

/* "inductor 3.10 s, dynamo 0.42 s": the first `most` of those that took any time. */
static struct slice list_times(struct arena *arena, pass_vec times, size_t most)
{
    struct buf text = {.arena = arena};
    for (size_t i = 0; i < times.len && i < most && times.at[i].seconds >= LEAST_SECONDS; i++)
        buf_printf(&text, "%s%.*s %s", i > 0 ? ", " : "", SLICE_ARGS(times.at[i].name),
                   seconds_text(arena, times.at[i].seconds).ptr);
    return buf_slice(&text);
}

/* The longest first, since the end of a line may be clipped. */
static struct slice list_phases(struct arena *arena, const double *phases)
{
    pass_vec times = {0};
    for (enum time_phase phase = 0; phase < TIME_PHASES; phase++)
        VEC_PUSH(arena, times, (struct pass_time){slice_of(time_phase_name(phase)), phases[phase]});
    VEC_SORT(times, compare_passes);
    return list_times(arena, times, TIME_PHASES);
}

/* Unless it `wraps`, a list loses the items that do not fit, as a name needs its time. */
static void put_list(struct sheet *sheet, struct slice list, bool wraps)
{
    while (!wraps && utf8_width(list) > room_left(sheet, 0) && slice_contains(list, " s, "))
        list.len = slice_find_last(list, " s, ") + strlen(" s");
    put_fitted(sheet, STYLE_PLAIN, list, wraps);
}

static void put_times(struct sheet *sheet, const char *label, struct slice list, bool wraps)
{
    if (list.len == 0)
        return;
    label_line(sheet, 0, label);
    put_list(sheet, list, wraps);
}

/* In one run, a first compile is bound to miss. */
static cache_miss_vec explained_misses(struct arena *arena, const struct run_costs *costs)
{
    cache_miss_vec misses = cache_misses(arena, NULL, costs);
    while (misses.len > 0 && VEC_LAST(misses).kind == MISS_FIRST)
        misses.len--;
    return misses;
}

void costs_view(struct sheet *sheet, const struct run *run, bool whole)
{
    const struct run_costs costs = run_costs_of(sheet->arena, run);

    const cache_miss_vec misses = explained_misses(sheet->arena, &costs);
    put_times(sheet, "time", list_phases(sheet->arena, run->totals.phases), whole);
    if (costs.table_seconds >= 0 && run->totals.timed == 0)
        put_times(sheet, "time",
                  arena_printf(sheet->arena,
                               "%s by PyTorch's table, whose passes include each other",
                               seconds_text(sheet->arena, costs.table_seconds).ptr),
                  whole);
    put_times(sheet, "passes",
              list_times(sheet->arena, costs.passes, whole ? MANY_PASSES : FEW_PASSES), whole);
    struct slice caches = caches_text(sheet->arena, &costs);
    if (misses.len == 0 && run->totals.caches[CACHE_FX_GRAPH][CACHE_MISS] > 0)
        caches = arena_join(sheet->arena, caches, "; ", SLICE("--against says why"));
    labelled_line(sheet, 0, "caches", caches);
    for (size_t i = 0; i < misses.len && (whole || i < FEW_MISSES); i++) {
        const struct slice headline = miss_headline(sheet->arena, &misses.at[i], whole);
        label_line(sheet, 0, "missed");
        put_fitted(sheet, STYLE_PLAIN,
                   arena_printf(sheet->arena, "%zu× %.*s", misses.at[i].compiles.len,
                                SLICE_ARGS(headline)),
                   whole);
        if (whole) {
            labelled_code(sheet, 0, "see", misses.at[i].command);
            labelled_line(sheet, 0, "remedy", misses.at[i].remedy);
        }
    }
}

void misses_view(struct sheet *sheet, const struct run *run)
{
    const struct run_costs costs = run_costs_of(sheet->arena, run);
    const cache_miss_vec misses = explained_misses(sheet->arena, &costs);
    VEC_EACH (const struct cache_miss, miss, misses) {
        if (sheet->lines.len > 0)
            sheet_line(sheet);
        counted_line(sheet, miss->compiles.len, STYLE_BOLD,
                     arena_join(sheet->arena, SLICE("cache miss"), " in ",
                                miss_headline(sheet->arena, miss, true)));
        if (miss->earlier && miss->kind != MISS_BYPASS)
            labelled_line(sheet, LABEL_INDENT, "against",
                          arena_printf(sheet->arena, "compile %.*s of %s",
                                       SLICE_ARGS(miss->earlier->origin.compile_id),
                                       input_name(miss->earlier->file)));
        labelled_code(sheet, LABEL_INDENT, "see", miss->command);
        labelled_line(sheet, LABEL_INDENT, "remedy", miss->remedy);
    }
}

void put_cost(struct sheet *sheet, double seconds)
{
    sheet_printf(sheet, STYLE_WARN, "%*s ", COST_WIDTH - 1,
                 seconds_text(sheet->arena, seconds).ptr);
}

static int compare_times(const void *left, const void *right)
{
    const struct frame_compile *a = *(const struct frame_compile *const *)left,
                               *b = *(const struct frame_compile *const *)right;
    const int order = ORDER(compile_seconds(b), compile_seconds(a));
    return order ? order : ORDER(a, b);
}

void slowest_view(struct sheet *sheet, const struct run *run, bool all, bool wraps)
{
    compile_vec timed = {0};
    VEC_EACH (const uint32_t, index, run->selected_compiles)
        if (run->compiles.all.at[*index].timing.seconds >= 0)
            VEC_PUSH(sheet->arena, timed, &run->compiles.all.at[*index]);
    if (timed.len < 2)
        return;
    sort_array((void *)timed.at, timed.len, sizeof(const struct frame_compile *), compare_times);
    sheet_heading(sheet, SLICE("The slowest compiles"));
    for (size_t i = 0; i < timed.len && (all || i < FEW_COMPILES); i++) {
        const struct frame_compile *compile = timed.at[i];
        const struct slice phases = list_phases(sheet->arena, compile->timing.phases);
        struct buf text = {.arena = sheet->arena};
        buf_printf(&text, "[%.*s] ", SLICE_ARGS(compile->origin.compile_id));
        if (compile->origin.rank != NONE)
            buf_printf(&text, "rank %u ", compile->origin.rank);
        buf_text(&text, compile_title(sheet->arena, compile));
        if (compile_seconds(compile) >= 0.02)
            buf_printf(&text, ": %.*s", SLICE_ARGS(phases));
        sheet_line(sheet);
        put_cost(sheet, compile_seconds(compile));
        put_list(sheet, buf_slice(&text), wraps);
    }
}
