#include "runs/history/compiles.h"

#include "read/item/message.h"
#include "runs/history/internal.h"

#include <stdio.h>

enum { LONGEST_KEY = 96, MOST_REASONS = 8, MOST_RANKS_BETWEEN = 1024 };
#define PLACE_KEY "%u %.*s"

struct slice compile_frame(struct slice compile_id)
{
    return slice_upto(compile_id, slice_find_last(compile_id, "/"));
}

uint32_t compile_number(struct slice compile_id)
{
    const size_t slash = slice_find_last(compile_id, "/");
    uint32_t number = 0;
    return slash != NOT_FOUND && slice_to_u32(slice_from(compile_id, slash + 1), &number) ? number
                                                                                          : NONE;
}

bool is_recompile_id(struct slice compile_id)
{
    const uint32_t number = compile_number(compile_id);
    return number != 0 && number != NONE;
}

void compiles_begin(struct compiles *compiles, struct arena *arena)
{
    *compiles = (struct compiles){
        .arena = arena, .latest.keys.arena = arena, .places.arena = arena, .key.arena = arena};
}

/* Every event looks one up, and printf would take longer than all else that it needs. */
static struct slice id_key(char *key, const char *file, const struct origin *origin)
{
    const uintptr_t writer[] = {(uintptr_t)file, origin->rank, origin->process};
    const struct slice id = slice_upto(origin->compile_id, LONGEST_KEY - sizeof writer);
    memcpy(key, writer, sizeof writer);
    memcpy(key + sizeof writer, id.len ? id.ptr : "", id.len);
    return (struct slice){key, sizeof writer + id.len};
}

static uint32_t latest_of(const struct compiles *compiles, const char *file,
                          const struct origin *origin)
{
    char key[LONGEST_KEY];
    return origin->compile_id.len == 0 ? NONE
                                       : map_find(&compiles->latest, id_key(key, file, origin));
}

const struct frame_compile *compiles_find(const struct compiles *compiles, const char *file,
                                          uint32_t line, const struct origin *origin)
{
    const struct frame_compile *compile = compile_at(compiles, latest_of(compiles, file, origin));
    while (compile && compile->last_line >= line && compile->earlier != NONE &&
           compiles->all.at[compile->earlier].last_line >= line)
        compile = &compiles->all.at[compile->earlier];
    return compile;
}

const struct frame_compile *compiles_find_started(const struct compiles *compiles, const char *file,
                                                  uint32_t line, const struct origin *origin)
{
    const struct frame_compile *compile = compiles_find(compiles, file, line, origin);
    return compile && compile->line > line ? compile_at(compiles, compile->earlier) : compile;
}

/* A compile that stops at the limit does not name its function, but the frame's first did. */
static struct function function_of_frame(const struct compiles *compiles, const char *file,
                                         struct origin origin)
{
    char first[LONGEST_KEY];
    snprintf(first, sizeof first, "%.*s/0", SLICE_ARGS(compile_frame(origin.compile_id)));
    origin.compile_id = slice_of(first);
    const uint32_t index = latest_of(compiles, file, &origin);
    return index == NONE ? (struct function){0} : compiles->all.at[index].function;
}

static uint32_t add_compile(struct compiles *compiles, const char *file, const struct event *event)
{
    char key[LONGEST_KEY];
    const uint32_t index = (uint32_t)compiles->all.len;
    struct frame_compile compile = {
        event->origin,        file,
        event->line,          event->time,
        .timing.seconds = -1, .earlier = latest_of(compiles, file, &event->origin)};
    if (compile_number(event->origin.compile_id) > 0)
        compile.function = function_of_frame(compiles, file, event->origin);
    VEC_PUSH(compiles->arena, compiles->all, compile);
    return *map_slot(&compiles->latest, id_key(key, file, &event->origin), index) = index;
}

/* In a growing input, a traceback is known to have ended only after later lines have been read. */
static bool came_late(const struct compiles *compiles, const struct frame_compile *compile)
{
    return compile != compiles->all.at && compile[-1].file == compile->file &&
           compile[-1].line >= compile->line;
}

/* A report often quotes an error's text beside its traceback. */
static bool quotes_error(const struct frame_compile *compile, const struct event *error)
{
    const struct slice a = compile->trouble.reason, b = error->trouble.reason;
    return (compile->is_fragment || error->is_fragment) && a.len > 0 && b.len > 0 &&
           (slice_find_slice(a, b) != NOT_FOUND || slice_find_slice(b, a) != NOT_FOUND);
}

/* An error has no id. It may repeat the limit or the skip that its rank has just logged. */
static uint32_t compile_behind(const struct compiles *compiles, const char *file,
                               const struct event *error)
{
    for (size_t back = 1; back <= compiles->all.len && back <= MOST_RANKS_BETWEEN; back++) {
        const struct frame_compile *compile = &compiles->all.at[compiles->all.len - back];
        if (compile->file != file || compile->origin.rank != error->origin.rank ||
            came_late(compiles, compile))
            continue;
        const bool repeats = error->at_limit
                                 ? compile->result == RESULT_LIMIT
                                 : compile->result == RESULT_SKIPPED &&
                                       error->result == RESULT_SUPPRESSED && error->ends_graph &&
                                       compile->trouble.at.line == error->trouble.at.line;
        return repeats || quotes_error(compile, error) ? (uint32_t)(compiles->all.len - back)
                                                       : NONE;
    }
    return NONE;
}

/* Ids start again after a reset, so a second start or end is another compile. */
static uint32_t compile_of(struct compiles *compiles, const char *file, const struct event *event)
{
    const uint32_t index = event->kind == EVENT_ERROR && event->origin.compile_id.len == 0
                               ? compile_behind(compiles, file, event)
                               : latest_of(compiles, file, &event->origin);
    if (index == NONE)
        return event->origin.compile_id.len > 0 || event->kind == EVENT_END ||
                       event->kind == EVENT_ERROR
                   ? add_compile(compiles, file, event)
                   : NONE;
    const bool starts = event->kind == EVENT_START, ends = event->kind == EVENT_END;
    const struct frame_compile *compile = &compiles->all.at[index];
    return (starts || ends) && (compile->has_end || (starts && compile->has_start))
               ? add_compile(compiles, file, event)
               : index;
}

static void add_reason(struct compiles *compiles, struct graph_break *entry,
                       const struct event *event)
{
    const struct slice reason = event->trouble.reason;
    if (reason.len == 0 || event->is_notice || slice_equal(reason, entry->trouble.reason))
        return;
    if (entry->is_notice || entry->trouble.reason.len == 0) {
        const struct trouble before = entry->trouble;
        entry->trouble = event->trouble;
        if (entry->trouble.caller.line == 0)
            entry->trouble.caller = before.caller;
        entry->is_notice = false;
        return;
    }
    for (size_t i = 0; i < entry->other_reasons.len; i++)
        if (slice_equal(entry->other_reasons.at[i], reason))
            return;
    if (entry->other_reasons.len < MOST_REASONS)
        VEC_PUSH(compiles->arena, entry->other_reasons, reason);
}

/* Dynamo traces a frame again after a break, and may report the break once for each attempt. */
static void count_break(struct compiles *compiles, uint32_t id, uint32_t index)
{
    struct graph_break *entry = &compiles->breaks.at[id];
    if (index != NONE) {
        struct frame_compile *compile = &compiles->all.at[index];
        for (size_t i = 0; i < compile->breaks.len; i++)
            if (compile->breaks.at[i] == id)
                return;
        VEC_PUSH(compiles->arena, compile->breaks, id);
        if (entry->function.name.len == 0)
            entry->function = compile->function;
    }
    VEC_PUSH(compiles->arena, entry->compiles, index);
}

static struct graph_break *add_break(struct compiles *compiles, const char *file,
                                     const struct event *event, uint32_t index)
{
    const struct user_line *at = &event->trouble.at;
    compiles->key.len = 0;
    buf_printf(&compiles->key, PLACE_KEY, at->line,
               SLICE_ARGS((at->line > 0 ? at->file : event->trouble.reason)));
    const uint32_t id = intern_copy(&compiles->places, buf_slice(&compiles->key));
    if (id == compiles->breaks.len)
        VEC_PUSH(compiles->arena, compiles->breaks,
                 (struct graph_break){event->trouble, .file = file, .line = event->line,
                                      .is_notice = event->is_notice});
    add_reason(compiles, &compiles->breaks.at[id], event);
    count_break(compiles, id, index);
    return &compiles->breaks.at[id];
}

struct slice line_key(struct arena *arena, struct user_line at)
{
    return arena_printf(arena, PLACE_KEY, at.line, SLICE_ARGS(at.file));
}

const struct graph_break *break_at(const struct compiles *compiles, struct arena *scratch,
                                   struct user_line at)
{
    const uint32_t id = intern_find(&compiles->places, line_key(scratch, at));
    return id == NONE ? NULL : &compiles->breaks.at[id];
}

static bool same_frame(const struct compiles *compiles, uint32_t a, uint32_t b)
{
    return a != NONE && b != NONE &&
           slice_equal(compile_frame(compiles->all.at[a].origin.compile_id),
                       compile_frame(compiles->all.at[b].origin.compile_id));
}

/* A log prints the stack of a break once. Another frame may have come by another line. */
static void add_call(struct compiles *compiles, struct graph_break *entry,
                     const struct trouble *trouble, uint32_t index)
{
    if (trouble->caller.line > 0)
        VEC_PUSH(compiles->arena, entry->calls, (struct call_site){trouble->caller, index});
    else if (trouble->at.code.len == 0 && entry->calls.len > 0)
        compiles->hides_calls |= !same_frame(compiles, entry->calls.at[0].compile, index);
}

static void take_break(struct compiles *compiles, const char *file, const struct event *event,
                       uint32_t index)
{
    struct graph_break *entry = add_break(compiles, file, event, index);
    compiles->logs_breaks |= !event->is_notice;
    compiles->input_shows.breaks |= !event->is_notice;
    compiles->input_shows.skips |= event->tells_skip;
    if (file_is_installed(event->trouble.at.file))
        add_call(compiles, entry, &event->trouble, index);
    if (event->result != RESULT_SKIPPED)
        return;
    entry->skips_frame = true;
    entry->is_fatal = false;
    if (index == NONE)
        return;
    compiles->all.at[index].result = RESULT_SKIPPED;
    compiles->all.at[index].trouble = event->trouble;
}

static void take_result(struct compiles *compiles, const char *file, const struct event *event,
                        uint32_t index)
{
    struct frame_compile *compile = &compiles->all.at[index];
    /* An error of the backend skips the function only where the trace's end records no error. */
    const bool has_raised =
        event->kind == EVENT_END && event->result == RESULT_FAILED && compile->breaks.len == 0;
    if (compile->result == RESULT_SKIPPED && !has_raised) {
        if (event->trouble.type.len > 0)
            compile->trouble.type = event->trouble.type;
        /* A trace's own verdict stands. */
        compile->result = event->result == RESULT_COMPILED ? event->result : RESULT_SKIPPED;
        return;
    }
    /* The forward graph ends well after its backward has failed. A quote adds nothing. */
    if ((compile->result == RESULT_FAILED && event->result == RESULT_COMPILED) ||
        (event->is_fragment && compile->trouble.reason.len >= event->trouble.reason.len &&
         quotes_error(compile, event)))
        return;
    compile->result = event->result;
    compile->trouble = event->trouble;
    compile->is_fragment = event->is_fragment;
    if (event->ends_graph && event->trouble.at.line > 0 && compile->breaks.len == 0)
        add_break(compiles, file, event, index)->is_fatal = true;
}

/* A trace before 2.6 records no breaks. One shows when a function's compile is followed by that of
 * its own continuation, which starts at the line of the break. */
static void infer_break(struct compiles *compiles, const char *file, uint32_t index)
{
    const struct frame_compile *resume = &compiles->all.at[index];
    const struct slice name = function_resumed(resume->function.name);
    if (index == 0 || name.len == resume->function.name.len)
        return;
    const struct frame_compile *broken = resume - 1;
    if (broken->file != file || broken->origin.rank != resume->origin.rank ||
        compile_frame(broken->origin.compile_id).len == 0 ||
        slice_equal(broken->function.name, resume->function.name) ||
        !slice_equal(function_resumed(broken->function.name), name))
        return;
    const struct user_line at = {resume->function.file, .line = resume->function.line};
    const struct event event = {.line = resume->line,
                                .trouble = {.reason = broken->trouble.reason, .at = at}};
    add_break(compiles, file, &event, index - 1);
}

/* PyTorch records metrics only for the outermost compile, so those that started inside it end with
 * it. */
static void end_nested(struct compiles *compiles, uint32_t index)
{
    const struct frame_compile *outer = &compiles->all.at[index];
    for (size_t i = index + 1; i < compiles->all.len && i - index <= MOST_RANKS_BETWEEN; i++) {
        struct frame_compile *inner = &compiles->all.at[i];
        if (inner->result != RESULT_UNFINISHED || inner->file != outer->file ||
            inner->origin.rank != outer->origin.rank ||
            inner->origin.process != outer->origin.process)
            continue;
        inner->result = inner->has_raised ? RESULT_FAILED : RESULT_COMPILED;
        if (inner->has_raised)
            inner->trouble.reason = SLICE("it raised inside another compile");
        else
            skips_infer(compiles, inner);
    }
}

static void take_end(struct compiles *compiles, const char *file, const struct event *event,
                     uint32_t index)
{
    struct frame_compile *compile = &compiles->all.at[index];
    const double backward = compile->timing.phases[TIME_BACKWARD];
    compile->has_end = true;
    compile->is_old = event->is_old;
    compile->timing = event->timing;
    compile->timing.phases[TIME_BACKWARD] = backward;
    compile->release = event->release;
    /* The releases that name themselves are those that drop the caller. */
    compile->is_called_directly &= !compile->may_lack_caller || event->release.len == 0;
    memcpy(compile->settings, event->settings, sizeof compile->settings);
    compile->graph = event->graph;
    compile->operators = event->operators;
    take_result(compiles, file, event, index);
    if (compile->has_start)
        end_nested(compiles, index);
    if (event->no_graph)
        skips_take_missing_graph(compiles, event, compile);
    if (event->is_old && !compiles->input_shows.breaks)
        infer_break(compiles, file, index);
}

uint32_t compiles_add_event(struct compiles *compiles, const char *file, const struct event *event)
{
    if (event->kind == EVENT_CRASH)
        VEC_PUSH(compiles->arena, compiles->crashes, (struct input_event){file, event});
    else if (function_is_resume(event->function.name))
        VEC_PUSH(compiles->arena, compiles->resumes, (struct input_event){file, event});
    if (event->kind == EVENT_CRASH || event->kind == EVENT_MENTION)
        return NONE;
    const uint32_t index = compile_of(compiles, file, event);
    if (event->kind == EVENT_BREAK)
        take_break(compiles, file, event, index);
    if (index == NONE)
        return NONE;
    struct frame_compile *compile = &compiles->all.at[index];
    compile->last_line = event->line;
    if (event->function.name.len > 0)
        compile->function = event->function;
    switch (event->kind) {
    case EVENT_START:
        compile->has_start = true;
        compile->called_at = event->called_at;
        compile->is_called_directly = event->is_called_directly;
        compile->may_lack_caller = event->may_lack_caller;
        compile->result = RESULT_UNFINISHED;
        break;
    case EVENT_END:
        take_end(compiles, file, event, index);
        break;
    case EVENT_BACKWARD:
        compile->timing.phases[TIME_BACKWARD] += event->timing.phases[TIME_BACKWARD];
        if (event->result != RESULT_COMPILED)
            take_result(compiles, file, event, index);
        break;
    case EVENT_CACHE:
        compile->caches[event->cache][event->cache_result]++;
        break;
    case EVENT_SHAPE:
        VEC_PUSH(compiles->arena, compile->shapes, &event->shape);
        break;
    case EVENT_ERROR:
        take_result(compiles, file, event, index);
        break;
    case EVENT_MUTATION:
        compile->mutates = true;
        break;
    case EVENT_RAISE:
        compile->has_raised = true;
        break;
    case EVENT_BREAK:
    case EVENT_CRASH:
    case EVENT_MENTION:
        break;
    }
    return index;
}

uint32_t compiles_add_item(struct compiles *compiles, const struct doc *doc,
                           const struct item *item)
{
    const char *file = doc->name;
    const struct failure_report *report = item->report;
    const bool is_limit = report && report->form == REPORT_LIMIT;
    if (item->origin.compile_id.len == 0 && !is_limit)
        return NONE;
    uint32_t index = latest_of(compiles, file, &item->origin);
    /* A trace announces each of its compiles, while a log only mentions them. */
    if (index == NONE && doc->is_trace)
        return NONE;
    if (index == NONE)
        index = add_compile(compiles, file,
                            &(struct event){.line = item->lines.at[0].number,
                                            .origin = item->origin,
                                            .time = item->time});
    struct frame_compile *compile = &compiles->all.at[index];
    compile->has_guards |= item->guards != NULL;
    compiles->input_shows.guards |= item->guards != NULL;
    if (doc->is_trace)
        return NONE;
    if (report && report->function.name.len > 0)
        compile->function = report->function;
    if (is_limit) {
        compile->has_warning = true;
        compile->result = RESULT_LIMIT;
        compile->trouble.reason = report->limit_name.len == 0
                                      ? SLICE("hit the recompile limit")
                                      : arena_printf(compiles->arena, "hit %.*s (%u)",
                                                     SLICE_ARGS(report->limit_name), report->limit);
    }
    return index;
}

/* An old trace has no continuation of a break at the end of a function, only the reason why Dynamo
 * started again. The same reason follows from a break in a callee, so it proves no more than one.
 */
static void infer_last_break(struct compiles *compiles, const char *file, uint32_t first)
{
    for (uint32_t i = first; compiles->breaks.len == 0 && i < compiles->all.len; i++) {
        const struct frame_compile *compile = &compiles->all.at[i];
        const struct event event = {
            .line = compile->line,
            .trouble = {.reason = compile->trouble.reason, .at.file = compile->function.file}};
        if (compile->is_old && !compile_failed(compile) && compile->trouble.reason.len > 0)
            add_break(compiles, file, &event, i);
    }
}

void compiles_end_input(struct compiles *compiles, const char *file)
{
    uint32_t first = (uint32_t)compiles->all.len;
    while (first > 0 && compiles->all.at[first - 1].file == file)
        first--;
    infer_last_break(compiles, file, first);
    skips_infer_from_log(compiles, first);
    memset(&compiles->input_shows, 0, sizeof compiles->input_shows);
}

const struct shape_note *compile_shape(const struct frame_compile *compile, enum shape_kind kind,
                                       struct slice symbol, uint32_t line)
{
    for (size_t i = 0; i < compile->shapes.len; i++) {
        const struct shape_note *note = compile->shapes.at[i];
        if (note->kind == kind && (line == 0 || note->at.line == line) &&
            has_word(kind == SHAPE_GUARD ? note->text : note->symbol, symbol))
            return note;
    }
    return NULL;
}

struct slice compile_setting(const struct frame_compile *compile, const char *name)
{
    char key[LONGEST_KEY];
    struct slice before, value = {0};
    snprintf(key, sizeof key, "\\\"%s\\\": ", name);
    slice_cut(compile->settings[CONFIG_DYNAMO], key, &before, &value);
    return slice_take(&value, is_word);
}

const char *compile_limit_name(const struct frame_compile *compile)
{
    static const char *const names[] = {"recompile_limit", "cache_size_limit"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (compile_setting(compile, names[i]).len > 0)
            return names[i];
    return NULL;
}

struct slice function_resumed(struct slice name)
{
    while (slice_eat(&name, "torch_dynamo_resume_in_") || slice_eat(&name, "resume_in_"))
        name = slice_upto(name, slice_find_last(name, "_at_"));
    return name;
}

bool function_is_resume(struct slice name)
{
    return function_resumed(name).len < name.len || slice_starts(name, "<resume in ");
}

const struct user_line *trouble_place(const struct trouble *trouble)
{
    return trouble->caller.line > 0 ? &trouble->caller : &trouble->at;
}

struct slice compile_error(struct arena *arena, const struct frame_compile *compile)
{
    if (compile->result == RESULT_UNFINISHED)
        return SLICE("the trace records no end: it failed, was stopped or is still running");
    return compile_failed(compile) ? trouble_error(arena, &compile->trouble) : SLICE("");
}

struct slice trouble_error(struct arena *arena, const struct trouble *trouble)
{
    const struct slice type = trouble->type, reason = trouble->reason;
    if (type.len + reason.len == 0)
        return SLICE("the input does not say why");
    return arena_join(arena, type, type.len > 0 && reason.len > 0 ? ": " : "", reason);
}

struct slice trouble_gist(const struct trouble *trouble)
{
    static const char *const wrappers[] = {
        "' raised: ", "in a subprocess: ", "C++ compile error: "};
    struct slice gist = trouble->reason, before, place;
    for (size_t i = 0; i < COUNT_OF(wrappers); i++)
        slice_cut(gist, wrappers[i], &before, &gist);
    if (slice_cut(gist, "CompilationError: at ", &before, &place))
        slice_cut(place, ": ", &before, &gist);
    return gist.len > 0 ? gist : trouble->type;
}

const char *compile_result_name(enum compile_result result)
{
    static const char *const names[COMPILE_RESULTS] = {
        "compiled", "limit", "skipped", "unfinished", "failed", "suppressed", "raised"};
    return names[result];
}

const char *time_phase_name(enum time_phase phase)
{
    static const char *const names[TIME_PHASES] = {"dynamo", "backend", "inductor", "codegen",
                                                   "backward"};
    return names[phase];
}
