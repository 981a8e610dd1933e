/* The first line of many errors says little. What the user needs comes further down. */
#include "read/item/message_reading.h"

#include "base/core/buf.h"

enum { MOST_FIXES = 8 };

/* Passes over blank lines, and trims. PyTorch's trailer ends the error's own text. */
static bool next_line(struct slice *rest, struct slice *line)
{
    while (slice_next_line(rest, line)) {
        *line = slice_trim(*line);
        if (line->len > 0)
            return !message_is_trailer(*line);
    }
    return false;
}

/* The first error of GCC, Clang, MSVC, NVCC or a linker, without the generated file's name. */
static struct slice compiler_error(struct slice rest)
{
    static const char *const marks[] = {
        "fatal error", "internal compiler error", "error: ",        "error C",
        "error LNK",   "undefined reference to",  "cannot find -l", "nvcc fatal",
        "ptxas fatal"};
    struct slice command;
    slice_cut(rest, "Output:", &command, &rest);
    for (struct slice line; next_line(&rest, &line);)
        for (size_t i = 0; i < COUNT_OF(marks); i++)
            if (slice_contains(line, marks[i]))
                return slice_from(line, slice_find(line, marks[i]));
    return (struct slice){0};
}

/* An exception that is more than a wrapper around another. */
static bool is_own_error(struct slice line, struct exception *exception)
{
    return exception_cut(line, exception) && exception->text.len > 0 &&
           (slice_ends(exception->type, "Error") || slice_ends(exception->type, "Exception") ||
            slice_is(exception->type, "OutOfResources")) &&
           !slice_among(exception->type, "CompilationError InductorError SubprocException");
}

static struct slice first_own_error(struct slice text)
{
    struct exception exception;
    for (struct slice line; next_line(&text, &line);)
        if (is_own_error(line, &exception))
            return slice_between(exception.type.ptr, slice_end(line));
    return (struct slice){0};
}

/* Triton quotes the kernel, points a caret at the place, and then gives its reason, if it has one.
 * Python's own carets stand in frames, which come before the place "at 8:11:". */
static struct slice triton_error(struct slice rest, struct slice *code)
{
    struct exception exception;
    struct slice line = {0}, before = {0};
    while (next_line(&rest, &line) && !slice_is(line, "^"))
        before = line;
    if (!slice_is(line, "^"))
        return (struct slice){0};
    *code = before;
    const bool is_reason = next_line(&rest, &line) && !message_chains(line) &&
                           message_opens(line) == MESSAGE_NONE &&
                           !exception_find(line, &exception) && is_word(line.ptr[0]);
    return is_reason ? line : (struct slice){0};
}

static struct slice cause_of(struct arena *arena, struct trouble *trouble, struct slice message,
                             struct slice rest)
{
    const struct slice reason = trouble->reason;
    const bool is_workers = slice_contains(reason, "exception occurred in a subprocess");
    struct slice before, code = {0};
    if (slice_contains(reason, "C++ compile error"))
        return compiler_error(rest);
    const bool is_tritons =
        slice_is(trouble->type, "CompilationError") ||
        slice_contains(reason, "CompilationError: at ") ||
        (is_workers && slice_cut(rest, "CompilationError: at ", &before, &rest));
    if (!is_tritons)
        return is_workers ? first_own_error(rest) : (struct slice){0};
    struct slice cause = triton_error(rest, &code);
    if (cause.len == 0)
        cause = first_own_error(message);
    if (code.len > 0)
        trouble->explanation = arena_printf(arena, "Triton stopped at: %.*s", SLICE_ARGS(code));
    return cause;
}

/* "rows = Dim('rows', max=32)", or "1. torch._check(n >= 0)". */
static bool is_fix(struct slice line)
{
    struct slice rest = line;
    if (slice_take(&rest, is_digit).len > 0)
        return slice_starts(rest, ". ");
    return slice_contains(line, " = ");
}

static struct slice listed_fixes(struct arena *arena, struct slice heading, struct slice rest)
{
    struct buf hint = {.arena = arena};
    buf_add(&hint, heading);
    size_t count = 0;
    for (struct slice line; next_line(&rest, &line) && is_fix(line) && count <= MOST_FIXES; count++)
        buf_printf(&hint, "%s %.*s", count > 0 ? ";" : "",
                   SLICE_ARGS((count < MOST_FIXES ? line : SLICE("and more"))));
    return count > 0 ? buf_slice(&hint) : (struct slice){0};
}

static void add_advice(struct arena *arena, struct trouble *trouble, struct slice rest)
{
    for (struct slice line; next_line(&rest, &line);) {
        if (slice_is(line, "Suggested fixes:") || slice_starts(line, "To fix the error, insert"))
            trouble->hint = listed_fixes(arena, line, rest);
        else if (trouble->hint.len == 0 && slice_starts(line, "consider using data-dependent"))
            trouble->hint = slice_upto(line, slice_find(line, "Caused by: "));
        else if (trouble->explanation.len == 0 && slice_eat(&line, "target: "))
            trouble->explanation =
                arena_printf(arena, "Inductor could not lower %.*s", SLICE_ARGS(line));
    }
}

void root_cause_add(struct arena *arena, struct trouble *trouble, struct slice message,
                    struct slice rest)
{
    const struct slice cause = cause_of(arena, trouble, message, rest);
    slice_eat_suffix(&trouble->reason, cause.len > 0 ? ":" : "");
    if (cause.len > 0)
        trouble->reason =
            arena_printf(arena, "%.*s: %.*s", SLICE_ARGS(trouble->reason), SLICE_ARGS(cause));
    add_advice(arena, trouble, rest);
}
