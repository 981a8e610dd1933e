#include "run/run.h"

/* In a log, a reason without prefix or heading is the program printing what was logged. */
static bool is_echo(const struct doc *doc, const struct failure_report *report)
{
    return doc->is_log && !report->origin.logged && report->form == REPORT_RECOMPILE &&
           report->function.name.len == 0;
}

static void run_link(struct run *run, const struct selection *selection)
{
    struct history *history = &run->history;
    history_begin(history);
    for (const struct doc *doc = run->docs; doc < run->docs + run->doc_count; doc++) {
        history_next_input(history);
        for (size_t i = 0; i < doc->items.len; i++) {
            if (doc->items.at[i].guards)
                history_add_set(history, doc->items.at[i].guards);
            if (doc->items.at[i].report && !is_echo(doc, doc->items.at[i].report))
                history_add_report(history, doc->items.at[i].report);
        }
        for (size_t i = 0; i < doc->functions.len; i++)
            history_name_frame(history, &doc->functions.at[i].origin,
                               &doc->functions.at[i].function);
    }
    history_finish(history);
    for (uint32_t i = 0; i < history->entries.len; i++)
        if (selection_holds(selection, &history->entries.at[i].set->origin))
            VEC_PUSH(&run->arena, run->entries, i);
    for (uint32_t i = 0; i < history->recompiles.len; i++)
        if (selection_holds(selection, &history->recompiles.at[i].origin))
            VEC_PUSH(&run->arena, run->recompiles, i);
}

bool run_read(struct run *run, const char *const *paths, size_t count,
              const struct selection *selection, struct error *err)
{
    *run = (struct run){0};
    input_vec files = {0};
    for (size_t i = 0; i < count; i++)
        if (!inputs_add(&run->arena, &files, paths[i], err))
            return false;
    run->docs = ARENA_NEW(&run->arena, struct doc, files.len);
    size_t items = 0;
    for (size_t i = 0; i < files.len; i++) {
        if (!doc_read_guards(&run->docs[run->doc_count++], files.at[i], err))
            return false;
        items += run->docs[i].items.len;
    }
    if (items == 0)
        return error_set(err, place_at(count == 1 ? paths[0] : NULL, 0),
                         "no guards and no guard failures%s; to print them, run with "
                         "TORCH_LOGS=guards,recompiles and keep stderr (2>&1)",
                         files.len > 0 && run->docs[0].ends_mid_line ? " before it is cut off"
                                                                     : "");
    run_link(run, selection);
    return run->entries.len + run->recompiles.len > 0 ||
           (!selection->rank && !selection->compile_id) || selection_is_empty(selection, err);
}

void run_free(struct run *run)
{
    history_free(&run->history);
    for (size_t i = 0; i < run->doc_count; i++)
        doc_free(&run->docs[i]);
    arena_free(&run->arena);
}
