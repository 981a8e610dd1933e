#include "runs/diagnose/calls.h"

#include "base/syntax/scan.h"
#include "read/item/message.h"

/* With fewer, each break and recompile of a model is worth its own remedy. */
enum { MANY_BREAKS = 3 };

struct calling_line {
    uint32_t breaks, last_break; /* in a library below it */
    bool is_compiled;            /* the line itself was being traced */
    bool runs_model;
};

struct breaking_call {
    const struct call_site *site;
    struct slice package; /* of the break */
};

struct call_index {
    struct intern keys;
    VEC(struct calling_line) lines; /* by key */
    struct breaking_call *latest;   /* by compile: the last one before it */
};

enum owner owner_of_file(struct slice file)
{
    if (!path_in_library(file))
        return OWNER_USER;
    return path_in_pytorch(file) ? OWNER_PYTORCH : OWNER_LIBRARY;
}

struct slice package_of_file(struct slice file)
{
    struct slice before, rest = {0};
    slice_cut(file, "-packages/", &before, &rest);
    return slice_take(&rest, is_word);
}

/* A resume function starts at the line of its break. */
const struct graph_break *break_before(const struct compiles *compiles, struct arena *scratch,
                                       const struct function *function)
{
    return function_is_resume(function->name)
               ? break_at(compiles, scratch, function_start(function))
               : NULL;
}

bool path_is_end_of(struct slice file, struct slice whole)
{
    return whole.len >= file.len && slice_equal(slice_from(whole, whole.len - file.len), file);
}

/* Valid until the next call. */
static struct calling_line *line_of(struct call_index *calls, struct user_line at)
{
    const uint32_t id = intern_borrow(&calls->keys, line_key(calls->keys.arena, at));
    if (id == calls->lines.len)
        VEC_PUSH(calls->keys.arena, calls->lines, (struct calling_line){.last_break = NONE});
    return &calls->lines.at[id];
}

/* A log has no stack for a compile, and that of a trace may lack the user's compiled function. */
static struct user_line caller_of(const struct call_index *calls, const struct compiles *compiles,
                                  const struct frame_compile *compile)
{
    struct origin origin = compile->origin;
    origin.compile_id =
        arena_printf(calls->keys.arena, "%.*s/0", SLICE_ARGS(compile_frame(origin.compile_id)));
    const struct frame_compile *first =
        compiles_find_started(compiles, compile->file, compile->line, &origin);
    const struct breaking_call *latest = first ? &calls->latest[first - compiles->all.at] : NULL;
    if (!latest || !latest->site ||
        !slice_equal(latest->package, package_of_file(compile->function.file)))
        return compile->called_at;
    const struct user_line outer = compiles->all.at[latest->site->compile].called_at;
    return user_line_same(outer, first->called_at) ? latest->site->at : compile->called_at;
}

static bool is_of_library(const struct graph_break *entry)
{
    return owner_of_file(entry->trouble.at.file) == OWNER_LIBRARY;
}

static void find_latest(struct call_index *calls, const struct compiles *compiles)
{
    VEC_EACH (const struct graph_break, entry, compiles->breaks)
        VEC_EACH (const struct call_site, call, entry->calls)
            if (is_of_library(entry) && call->compile != NONE)
                calls->latest[call->compile + 1] =
                    (struct breaking_call){call, package_of_file(entry->trouble.at.file)};
    for (size_t i = 1; i < compiles->all.len; i++)
        if (!calls->latest[i].site && compiles->all.at[i].file == compiles->all.at[i - 1].file)
            calls->latest[i] = calls->latest[i - 1];
}

static void count_break(struct calling_line *line, uint32_t id)
{
    line->breaks += line->last_break != id;
    line->last_break = id;
}

static void add_break(struct call_index *calls, const struct compiles *compiles, uint32_t id)
{
    const struct graph_break *entry = &compiles->breaks.at[id];
    VEC_EACH (const struct call_site, call, entry->calls) {
        struct calling_line *line = line_of(calls, call->at);
        line->is_compiled = true;
        count_break(line, id);
    }
    VEC_EACH (const uint32_t, index, entry->compiles) {
        const struct frame_compile *compile = compile_at(compiles, *index);
        if (compile && owner_of_file(compile->function.file) != OWNER_USER)
            count_break(line_of(calls, caller_of(calls, compiles, compile)), id);
    }
}

static struct call_index *calls_of(struct history *history)
{
    if (history->calls)
        return history->calls;
    const struct compiles *compiles = history->compiles;
    struct arena *arena = &history->arena;
    struct call_index *calls = history->calls = ARENA_NEW(arena, struct call_index, 1);
    calls->keys.arena = arena;
    calls->latest = ARENA_NEW(arena, struct breaking_call, compiles->all.len + 1);
    find_latest(calls, compiles);
    for (uint32_t i = 0; i < compiles->breaks.len; i++)
        if (is_of_library(&compiles->breaks.at[i]))
            add_break(calls, compiles, i);
    VEC_EACH (const struct frame_compile, compile, compiles->all)
        if (slice_is(function_resumed(compile->function.name), "forward") &&
            owner_of_file(compile->function.file) == OWNER_LIBRARY)
            line_of(calls, caller_of(calls, compiles, compile))->runs_model = true;
    return calls;
}

struct user_call call_of_line(struct history *history, struct user_line at)
{
    const struct calling_line *line = line_of(calls_of(history), at);
    if (line->is_compiled && !line->runs_model)
        return (struct user_call){CALL_HELPER, at};
    const bool is_broken_up = at.line > 0 && line->runs_model && line->breaks >= MANY_BREAKS;
    return (struct user_call){is_broken_up ? CALL_MODEL : CALL_PLAIN, at};
}

struct user_call call_of_compile(struct history *history, const struct frame_compile *compile)
{
    return call_of_line(history, caller_of(calls_of(history), history->compiles, compile));
}

struct slice call_callee(struct slice code)
{
    struct slice inside;
    const size_t assigns = scan_until(code, "=");
    if (!slice_eat(&code, "return ") && slice_starts(slice_from(code, assigns), "= "))
        code = slice_from(code, assigns + strlen("= "));
    const struct slice callee = slice_take(&code, is_word_or_dot);
    /* A call whose bracket stays open goes on in the next line. */
    const bool is_whole = slice_starts(code, "(") &&
                          (!scan_group(&code, &inside) || scan_without_comment(code).len == 0);
    return is_whole ? callee : SLICE("");
}
