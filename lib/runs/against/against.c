#include "runs/against/against.h"

static size_t count_ranks(struct arena *arena, const struct run *run)
{
    struct intern ranks = {.arena = arena};
    VEC_EACH (const uint32_t, index, run->selected_compiles)
        if (run->compiles.all.at[*index].origin.rank != NONE)
            intern_copy(&ranks, BYTES_OF(run->compiles.all.at[*index].origin.rank));
    return larger(ranks.keys.len, 1);
}

static const struct frame_compile *first_settings(const struct compared_run *run)
{
    VEC_EACH (const uint32_t, index, run->findings->run->selected_compiles)
        if (compared_compile(run, *index)->has_end)
            return compared_compile(run, *index);
    return NULL;
}

/* `seen` has each pair of texts and each change once, since most compiles share their settings. */
static void add_settings(struct run_comparison *comparison, struct intern *seen,
                         const struct frame_compile *older, const struct frame_compile *newer)
{
    for (enum config_module module = 0; older && newer && module < CONFIGS; module++) {
        const struct slice json[RUNS] = {older->settings[module], newer->settings[module]};
        size_t known = seen->keys.len;
        if (json[OLD_RUN].len == 0 || json[NEW_RUN].len == 0 ||
            intern_copy(seen, BYTES_OF(json)) < known)
            continue;
        value_change_vec changes = {0};
        setting_changes(comparison->arena, module, json, &changes);
        VEC_EACH (const struct value_change, change, changes) {
            known = seen->keys.len;
            if (intern_borrow(seen, change->name) == known)
                VEC_PUSH(comparison->arena, comparison->settings, *change);
        }
    }
}

/* A compile may have options of its own, so settings are compared pair by pair. */
static void compare_settings(struct run_comparison *comparison)
{
    const struct compared_run *older = &comparison->runs[OLD_RUN],
                              *newer = &comparison->runs[NEW_RUN];
    struct intern seen = {.arena = comparison->arena};
    if (older->costs.release.len > 0 && newer->costs.release.len > 0 &&
        !slice_equal(older->costs.release, newer->costs.release))
        VEC_PUSH(comparison->arena, comparison->settings,
                 release_change(older->costs.release, newer->costs.release));
    VEC_EACH (const struct compile_pair, pair, comparison->pairs)
        add_settings(comparison, &seen, compared_compile(older, pair->at[OLD_RUN]),
                     compared_compile(newer, pair->at[NEW_RUN]));
    if (comparison->pairs.len == 0)
        add_settings(comparison, &seen, first_settings(older), first_settings(newer));
}

/* A run that stopped early has less of everything. */
static bool stops_early(const struct compared_run *run)
{
    const struct run_files *files = &run->findings->run->files;
    bool stops = run->problems.stops_early;
    for (size_t i = 0; i < files->count; i++)
        stops |= files->docs[i].is_trace && doc_cut_off_at(&files->docs[i]) != NONE;
    return stops;
}

static void check_sums(struct run_comparison *comparison)
{
    struct arena *arena = comparison->arena;
    const struct compared_run *runs = comparison->runs;
    const size_t notes = comparison->notes.len;
    if (runs[OLD_RUN].ranks != runs[NEW_RUN].ranks)
        VEC_PUSH(arena, comparison->notes,
                 arena_printf(arena,
                              "The runs have %zu and %zu ranks, so their sums are not judged; "
                              "--rank compares one.",
                              runs[OLD_RUN].ranks, runs[NEW_RUN].ranks));
    for (int side = 0; side < RUNS; side++)
        if (stops_early(&runs[side]))
            VEC_PUSH(arena, comparison->notes,
                     arena_printf(arena, "The %s run stops early, so the sums are not judged.",
                                  run_label(side)));
    comparison->judges_sums = comparison->notes.len == notes;
}

static void add_names(struct intern *names, const struct compared_run *run)
{
    VEC_EACH (const struct frame, frame, run->findings->history->frames)
        if (frame->function.name.len > 0)
            intern_borrow(names, function_resumed(frame->function.name));
    VEC_EACH (const struct frame_compile, compile, run->findings->run->compiles.all)
        if (compile->function.name.len > 0)
            intern_borrow(names, function_resumed(compile->function.name));
}

/* A log names only the functions that recompile or fail, so this is a weak sign. */
static bool share_no_function(const struct run_comparison *comparison)
{
    struct intern older = {.arena = comparison->arena}, newer = older;
    add_names(&older, &comparison->runs[OLD_RUN]);
    add_names(&newer, &comparison->runs[NEW_RUN]);
    VEC_EACH (const struct slice, name, newer.keys)
        if (intern_find(&older, *name) != NONE)
            return false;
    return older.keys.len > 0 && newer.keys.len > 0;
}

static void add_notes(struct run_comparison *comparison)
{
    struct arena *arena = comparison->arena;
    const struct compared_run *older = &comparison->runs[OLD_RUN],
                              *newer = &comparison->runs[NEW_RUN];
    const size_t pairs = comparison->pairs.len;
    if (older->unpaired.len > pairs && newer->unpaired.len > pairs)
        VEC_PUSH(arena, comparison->notes,
                 arena_printf(arena,
                              "Little pairs: %zu of %zu and %zu compiles. These may be runs of "
                              "different programs.",
                              pairs, pairs + older->unpaired.len, pairs + newer->unpaired.len));
    else if (pairs == 0 && share_no_function(comparison))
        VEC_PUSH(arena, comparison->notes,
                 SLICE("Little pairs: no function is named in both. These may be runs of different "
                       "programs."));
    if (!first_settings(older) != !first_settings(newer))
        VEC_PUSH(arena, comparison->notes,
                 arena_printf(arena, "Only the %s run records its settings.",
                              first_settings(older) ? "old" : "new"));
}

static struct slice kernels_command(const struct run_comparison *comparison)
{
    const struct compared_run *runs = comparison->runs;
    const struct selection *selection = &runs[NEW_RUN].findings->run->selection;
    if (runs[OLD_RUN].costs.code.listings == 0 || runs[NEW_RUN].costs.code.listings == 0 ||
        strcmp(runs[OLD_RUN].findings->run->name, "-") == 0 ||
        strcmp(runs[NEW_RUN].findings->run->name, "-") == 0)
        return SLICE("");
    struct buf command = {.arena = comparison->arena};
    buf_text(&command, "graphdiff --only=kernels");
    if (selection->rank)
        buf_printf(&command, " --rank=%s", selection->rank);
    if (selection->compile_id) {
        buf_text(&command, " --compile-id");
        add_shell_word(&command, selection->compile_id);
    }
    /* graphdiff takes two files or two folders. */
    const bool are_files = *runs[OLD_RUN].costs.code.file && *runs[NEW_RUN].costs.code.file;
    for (int side = 0; side < RUNS; side++)
        add_shell_word(&command,
                       are_files ? runs[side].costs.code.file : runs[side].findings->run->name);
    return buf_slice(&command);
}

struct run_comparison runs_compare(struct arena *arena, const struct findings findings[RUNS])
{
    struct run_comparison comparison = {arena};
    for (int side = 0; side < RUNS; side++) {
        const struct run *run = findings[side].run;
        comparison.runs[side] =
            (struct compared_run){&findings[side], &run->totals, run_costs_of(arena, run),
                                  baseline_of(&findings[side]), count_ranks(arena, run)};
    }
    pair_compiles(&comparison);
    check_sums(&comparison);
    add_notes(&comparison);
    compare_run_problems(&comparison);
    compare_measures(&comparison);
    compare_settings(&comparison);
    comparison.kernels_command = kernels_command(&comparison);
    comparison.misses =
        cache_misses(arena, &comparison.runs[OLD_RUN].costs, &comparison.runs[NEW_RUN].costs);
    return comparison;
}
