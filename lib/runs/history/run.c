#include "runs/history/run.h"

#include "read/item/cost.h"
#include "runs/history/internal.h"

static void run_link(struct run *run)
{
    const struct selection *selection = &run->selection;
    struct history *history = &run->history;
    history_begin(history, &run->compiles);
    for (const struct doc *doc = run->files.docs; doc < run->files.docs + run->files.count; doc++) {
        /* The parts of a file that was rotated share its name. */
        history->input += doc == run->files.docs || doc->name != doc[-1].name;
        replay_doc(history, doc);
    }
    history_finish(history);
    for (uint32_t i = 0; i < history->entries.len; i++)
        if (selection_holds(selection, &entry_set(history, i)->origin))
            VEC_PUSH(&run->arena, run->entries, i);
    for (uint32_t i = 0; i < history->recompiles.len; i++)
        if (selection_holds(selection, &history->recompiles.at[i].origin))
            VEC_PUSH(&run->arena, run->recompiles, i);
}

static void add_compiles(struct compiles *compiles, const struct doc *doc)
{
    const struct item *item = doc->items.at;
    size_t items = doc->items.len;
    for (size_t i = 0; i <= doc->events.len; i++) {
        const uint32_t line = i < doc->events.len ? doc->events.at[i]->line : NONE;
        for (; items > 0 && item->lines.at[0].number < line; items--)
            compiles_add_item(compiles, doc, item++);
        if (i < doc->events.len)
            compiles_add_event(compiles, doc->name, doc->events.at[i]);
    }
    compiles_end_input(compiles, doc->name);
}

/* Python's warning of a C function names no line. Where breaks are recorded, it repeats one. */
static bool is_repeated_warning(const struct run *run, const struct graph_break *entry)
{
    if (!entry->is_notice || entry->trouble.at.line > 0)
        return false;
    const struct compiles *compiles = &run->compiles;
    for (size_t i = 0; i < compiles->breaks.len; i++)
        if (!compiles->breaks.at[i].is_notice)
            return true;
    return false;
}

/* A break counts for each selected compile that met it. An old trace records none, so one in a
 * log's compile that gave way to the trace's still counts, once. */
static void select_breaks(struct run *run)
{
    const struct compiles *compiles = &run->compiles;
    bool *is_kept = ARENA_NEW(&run->arena, bool, compiles->all.len);
    for (size_t i = 0; i < run->selected_compiles.len; i++)
        is_kept[run->selected_compiles.at[i]] = true;
    for (uint32_t i = 0; i < compiles->breaks.len; i++) {
        const index_vec *met = &compiles->breaks.at[i].compiles;
        size_t times = 0;
        bool is_selected = false;
        for (size_t j = 0; j < met->len; j++) {
            const uint32_t index = met->at[j];
            if (!selection_holds(&run->selection, index == NONE ? &(struct origin){.rank = NONE}
                                                                : &compiles->all.at[index].origin))
                continue;
            is_selected = true;
            times += index == NONE || is_kept[index];
        }
        if (is_selected && !is_repeated_warning(run, &compiles->breaks.at[i]))
            VEC_PUSH(&run->arena, run->selected_breaks,
                     (struct selected_break){i, times > 0 ? times : 1});
    }
}

static struct run_totals totals_of(const struct run *run)
{
    struct run_totals totals = {run->selected_compiles.len};
    VEC_EACH (const uint32_t, index, run->selected_compiles) {
        const struct frame_compile *compile = &run->compiles.all.at[*index];
        totals.failed += compile_failed(compile);
        totals.timed += compile->timing.seconds >= 0;
        for (int phase = 0; phase < TIME_PHASES; phase++) {
            totals.phases[phase] += compile->timing.phases[phase];
            totals.seconds += compile->timing.phases[phase];
        }
        for (int cache = 0; cache < CACHES; cache++)
            for (int result = 0; result < CACHE_RESULTS; result++)
                totals.caches[cache][result] += compile->caches[cache][result];
    }
    return totals;
}

void run_assemble(struct run *run)
{
    compiles_begin(&run->compiles, &run->arena);
    for (size_t i = 0; i < run->files.count; i++) {
        run->has_trace |= run->files.docs[i].is_trace;
        run->has_log |= !run->files.docs[i].is_trace;
        add_compiles(&run->compiles, &run->files.docs[i]);
    }
    run_link(run);
    for (uint32_t i = 0; i < run->compiles.all.len; i++)
        if (selection_holds(&run->selection, &run->compiles.all.at[i].origin))
            VEC_PUSH(&run->arena, run->selected_compiles, i);
    overlap_remove(run);
    select_breaks(run);
    run->totals = totals_of(run);
}

const struct input_event *run_first_resume(const struct run *run)
{
    for (size_t i = 0; i < run->compiles.resumes.len; i++)
        if (selection_holds(&run->selection, &run->compiles.resumes.at[i].event->origin))
            return &run->compiles.resumes.at[i];
    return NULL;
}

size_t run_guards(const struct run *run)
{
    size_t guards = 0;
    VEC_EACH (const uint32_t, entry, run->entries)
        guards += run->history.entries.at[*entry].set->leaves;
    return guards;
}

struct slice crash_words(struct arena *arena, const struct input_event *crash)
{
    return arena_join(arena, SLICE("the program crashed"), ": ",
                      trouble_error(arena, &crash->event->trouble));
}

struct slice run_failure(struct arena *arena, const struct run *run)
{
    if (run->job_failure && *run->job_failure)
        return slice_of(run->job_failure);
    VEC_EACH (const struct input_event, crash, run->compiles.crashes)
        if (selection_holds(&run->selection, &crash->event->origin))
            return crash_words(arena, crash);
    return SLICE("");
}

bool run_has_content(const struct run *run, struct error *err)
{
    const struct selection *selection = &run->selection;
    const struct compiles *compiles = &run->compiles;
    size_t items = run->history.recompiles.len + compiles->all.len + compiles->breaks.len +
                   compiles->resumes.len;
    bool has_cache_miss = false;
    for (size_t i = 0; i < run->files.count; i++) {
        const struct doc *doc = &run->files.docs[i];
        has_cache_miss |= doc->has_cache_miss;
        items += doc->items.len;
        for (size_t j = 0; j < doc->costs.len; j++)
            items += doc->costs.at[j]->kind != COST_CODE;
    }
    if (items == 0 && !run->has_trace && has_cache_miss)
        return error_set(err, place_at(run->name, 0),
                         "only a trace shows why the compile cache missed; run the job twice, each "
                         "time with its own TORCH_TRACE=DIR, and then guardtree --against OLD NEW");
    if (items == 0 && !run->has_trace)
        return error_set(
            err, place_at(run->name, 0),
            "no guards, recompiles, graph breaks or failed compiles%s; to print them, "
            "run with TORCH_LOGS=guards,recompiles,graph_breaks and keep stderr (2>&1)",
            run->files.count > 0 && run->files.docs[0].ends_mid_line ? " before it is cut off"
                                                                     : "");
    return run->entries.len + run->recompiles.len + run->selected_compiles.len > 0 ||
           (!selection->rank && !selection->compile_id) || selection_is_empty(selection, err);
}

bool run_read(struct run *run, const char *const *paths, size_t count,
              const struct selection *selection, struct error *err)
{
    *run = (struct run){.selection = *selection};
    run->name = count == 1 ? arena_copy(&run->arena, slice_of(paths[0])).ptr : NULL;
    if (!run_files_read_guards(&run->files, paths, count, err))
        return false;
    run->left_out = keep_latest_runs(&run->files, paths, count);
    run_assemble(run);
    return run_has_content(run, err);
}

void run_free(struct run *run)
{
    history_free(&run->history);
    run_files_free(&run->files);
    arena_free(&run->arena);
}
