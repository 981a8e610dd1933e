#include "runs/diagnose/findings.h"

/* What one log shows. The parts of a file that was rotated are one log. */
struct signs {
    bool has_guards;
    bool logs_guards, logs_recompiles, logs_breaks;
    bool logs_skips;  /* its release says so if a break makes Dynamo skip the function */
    bool hints_break; /* a resume function, a second attempt or a break that is not logged as one */
    struct intern frames; /* that have a guard set */
};

struct frame_key {
    uint32_t process, number;
};

static void add_frame(struct signs *signs, const struct origin *origin)
{
    struct frame_key key = {origin->process};
    if (slice_to_u32(compile_frame(origin->compile_id), &key.number))
        intern_copy(&signs->frames, BYTES_OF(key));
}

/* Frames are numbered in order, so a number without a guard set is a function that was skipped. */
static bool lacks_a_frame(const struct signs *signs)
{
    for (size_t i = 0; i < signs->frames.keys.len; i++) {
        struct frame_key key;
        memcpy(&key, signs->frames.keys.at[i].ptr, sizeof key);
        if (key.number-- > 0 && intern_find(&signs->frames, BYTES_OF(key)) == NONE)
            return true;
    }
    return false;
}

static void add_signs(struct signs *signs, const struct doc *doc)
{
    VEC_EACH (const struct item, item, doc->items) {
        const struct guard_set *set = item->guards;
        const struct failure_report *report = item->report;
        /* The warning at the limit and the errors appear without any setting. */
        signs->logs_recompiles |= report && report->form == REPORT_RECOMPILE && !report->raised &&
                                  !report_is_echo(doc, report);
        if (!set)
            continue;
        signs->has_guards = true;
        /* A set that the program printed says nothing of the compiles around it. */
        signs->logs_guards |= set->origin.logged || set->origin.compile_id.len > 0;
        add_frame(signs, &set->origin);
    }
    for (size_t i = 0; i < doc->events.len; i++) {
        const struct event *event = doc->events.at[i];
        signs->logs_breaks |= event->kind == EVENT_BREAK && !event->is_notice;
        signs->logs_skips |= event->kind == EVENT_BREAK && event->tells_skip;
        signs->hints_break |= event->kind == EVENT_BREAK || event->ends_graph || event->restarted ||
                              function_is_resume(event->function.name);
    }
}

#define NO_GUARDS "the input has no guards; run with TORCH_LOGS=guards or TORCH_TRACE=DIR"

static const char *missing_setting(const struct run *run, const struct signs *signs,
                                   enum topic topic)
{
    if (topic == TOPIC_CUDA_GRAPHS)
        return NULL;
    if (topic == TOPIC_GUARDS)
        return signs->has_guards ? NULL : NO_GUARDS;
    if (topic == TOPIC_RECOMPILES)
        return signs->logs_guards || signs->logs_recompiles
                   ? NULL
                   : "the input would not show a recompile; run with TORCH_LOGS=guards,recompiles "
                     "or TORCH_TRACE=DIR";
    /* A run without breaks logs nothing under TORCH_LOGS=graph_breaks, but its guard sets vouch
     * for it: a break leaves a resume function, a second attempt or a frame without a set. */
    if (signs->logs_guards && !signs->hints_break && !lacks_a_frame(signs))
        return NULL;
    if (topic == TOPIC_CALL_SITES && run->compiles.hides_calls)
        return "the log shows only the first call of a library function that breaks; run with "
               "TORCH_TRACE=DIR";
    if (topic != TOPIC_FAILURES)
        return signs->logs_breaks ? NULL
                                  : "the input would not show each graph break; run with "
                                    "TORCH_LOGS=guards,graph_breaks or TORCH_TRACE=DIR";
    return signs->logs_skips || (signs->logs_breaks && signs->logs_guards)
               ? NULL
               : "the input would not show a skipped function; run with "
                 "TORCH_LOGS=guards,graph_breaks or TORCH_TRACE=DIR";
}

static const char *damage_of(const struct doc *doc)
{
    /* A log may well end in a progress bar, which ends no line. */
    const uint32_t cut = doc_cut_off_at(doc);
    if (cut != NONE && (cut > 0 || doc->is_trace))
        return "the input is cut off";
    return doc->is_trace && doc->corrupt.count > 0 ? "the trace has corrupt records" : NULL;
}

/* The log of another rank need not show anything. */
static bool is_selected(const struct run *run, const struct doc *doc)
{
    const struct selection rank = {run->selection.rank};
    for (size_t i = 0; i < doc->ranks.len; i++)
        if (selection_holds(&rank, &(struct origin){doc->ranks.at[i]}))
            return true;
    return doc->ranks.len == 0;
}

/* Of the input whose parts are the docs from `first` to before `end`. */
static const char *gap_in(const struct run *run, size_t first, size_t end, enum topic topic)
{
    struct arena scratch = {0};
    struct signs signs = {.frames.arena = &scratch};
    const char *damage = NULL;
    bool must_show = false;
    for (size_t i = first; i < end; i++) {
        const struct doc *doc = &run->files.docs[i];
        if (!run->is_traced[i])
            add_signs(&signs, doc);
        must_show |= !run->is_traced[i] && is_selected(run, doc);
        damage = damage ? damage : damage_of(doc);
    }
    const char *missing = must_show ? missing_setting(run, &signs, topic) : NULL;
    arena_free(&scratch);
    return missing ? missing : damage;
}

const char *why_not_recorded(struct run *run, enum topic topic)
{
    const struct doc *docs = run->files.docs;
    if (topic == TOPIC_GUARDS && run->history.entries.len == 0)
        return NO_GUARDS;
    /* PyTorch warns of these without any setting, but only on stderr. */
    if (topic == TOPIC_CUDA_GRAPHS && !run->has_log)
        return "a trace does not show what happens to a CUDA graph after the compile; keep stderr "
               "(2> run.log), and name that file too";
    if (topic == TOPIC_CUDA_GRAPHS && !run->has_trace)
        return "PyTorch gives up some CUDA graphs without a warning; run with TORCH_TRACE=DIR, and "
               "name that folder too";
    for (size_t first = 0, end = 0; first < run->files.count; first = end) {
        while (end < run->files.count && docs[end].name == docs[first].name)
            end++;
        const char *why = gap_in(run, first, end, topic);
        if (why && end - first < run->files.count)
            return arena_printf(&run->arena, "%s: %s", docs[first].name, why).ptr;
        if (why)
            return why;
    }
    return NULL;
}
