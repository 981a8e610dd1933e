/* Reads the lines of a message between its stacks: exceptions, reasons and remarks. */
#include "read/item/message_reading.h"

/* Hints that PyTorch adds to whole classes of breaks. One is shown only for lack of another. */
static const char *const general_hints[] = {
    "This graph break is fundamental",          "It may be possible to write Dynamo tracing rules",
    "This is likely to be a Dynamo bug",        "This graph break may be difficult to debug",
    "This graph break may have been caused by",
};

/* The function that the errors of fail_on_recompile and error_on_recompile name. */
static void read_named_function(struct function *function, struct slice *reason)
{
    struct slice text = *reason, name, rest;
    if (slice_eat(&text, "Recompiling function ") && slice_cut(text, " in ", &name, &rest)) {
        *function = (struct function){name, stack_place(rest).file, stack_place(rest).line};
        *reason = SLICE("Recompiled while error_on_recompile is set");
    } else if (slice_cut(text, ". filename: '", reason, &rest)) {
        failure_read_stance(function, rest);
    }
}

static void set_reason(struct reading_state *state, struct slice text)
{
    static const char *const asides[] = {" For more information",
                                         " Excessive recompilations",
                                         ", reason: GuardDebugInfo(",
                                         " (Size-like symbols",
                                         " This is step ",
                                         " Set TORCHDYNAMO_VERBOSE=1",
                                         " Please feel free to request"};
    struct event *event = state->event;
    struct slice rest;
    if (slice_starts(text, "Failed to handle graph break gracefully"))
        event->result = RESULT_SKIPPED;
    for (size_t i = 0; i < COUNT_OF(asides); i++)
        slice_cut(text, asides[i], &text, &rest);
    text = slice_trim_right(text);
    read_named_function(&event->function, &text);
    event->trouble.reason = text;
    state->after_reason = state->rest;
    state->in_worker = slice_ends(text, "in a subprocess:");
    /* Code or a traceback follows these, and root_cause_add knows where the reason is. */
    const bool quotes = state->in_worker || slice_contains(text, "CompilationError: at ") ||
                        slice_is(event->trouble.type, "CompilationError");
    state->wants_reason = text.len == 0 || (slice_ends(text, ":") && !quotes);
}

/* "backend='x' raised:" stays in front of the error. A break's introduction says nothing. */
static void continue_reason(struct reading_state *state, struct slice line)
{
    const struct slice start = state->event->trouble.reason;
    const bool keeps = start.len > 0 && !slice_contains(start, "graph break");
    set_reason(state,
               keeps ? arena_printf(state->arena, "%.*s %.*s", SLICE_ARGS(start), SLICE_ARGS(line))
                     : line);
    state->wants_reason &= !keeps;
}

void reading_take_exception(struct reading_state *state, struct exception exception)
{
    struct trouble *trouble = &state->event->trouble;
    state->stack = STACK_OTHER;
    if (state->event->kind == EVENT_BREAK && trouble->reason.len > 0)
        return;
    trouble->type = exception.type;
    /* At the limit, only the error that this one follows from names the setting. */
    if (!slice_starts(exception.type, "FailOn"))
        trouble->explanation = trouble->hint = (struct slice){0};
    set_reason(state, exception.text);
}

bool reading_has_error(const struct reading_state *state)
{
    return state->event->trouble.type.len + state->event->trouble.reason.len > 0;
}

/* A notebook prints a class without its module, and a dialog prints no class. The ONNX exporter
 * ends with a summary of its causes, the first cause first. */
static bool read_loose_exception(struct reading_state *state, struct slice line)
{
    struct exception exception;
    if (state->event->kind != EVENT_ERROR)
        return false;
    const bool is_onnx =
        slice_among(state->event->trouble.type, "TorchExportError ConversionError") ||
        slice_starts(state->event->trouble.reason, "Failed to export the model");
    const bool may_follow =
        !reading_has_error(state) || (state->stack == STACK_PYTHON && !state->in_worker);
    if (!(is_onnx && slice_starts(line, "<class '") && exception_cut(line, &exception)) &&
        !(may_follow && exception_find(line, &exception)))
        return false;
    reading_take_exception(state, exception);
    return true;
}

/* Dynamo's assertions, export and the compiler of a backward graph raise errors of any class. One
 * from elsewhere is a crash if nothing caught it, or if it came out of a compiled function. */
static bool read_foreign_exception(struct reading_state *state, struct slice line)
{
    struct exception exception;
    if (state->event->kind != EVENT_ERROR || state->stack != STACK_PYTHON || state->in_worker)
        return false;
    /* Right after the frames, a class of any name may stand without a message. */
    const bool has_colon = exception_cut(line, &exception);
    const struct slice type = exception.type, text = exception.text;
    /* Frames without a heading may be a stack that was only printed. */
    const bool is_error =
        state->event->is_fragment && !reading_has_error(state)
            ? has_colon && (slice_ends(type, "Error") || slice_is(type, "Unsupported"))
            : has_colon ||
                  (state->has_frames && type.len > 0 && slice_end(type) == slice_end(line));
    if (!is_error || slice_among(type, "KeyboardInterrupt SystemExit"))
        return false;
    const bool is_dynamos = state->in_compiler && slice_among(type, "Unsupported UserError");
    if (!state->is_compiling && !state->is_backward && !is_dynamos) {
        if (state->has_frames)
            state->foreign = (struct trouble){type, text};
        if (state->has_frames && (state->from_top || state->in_compiler))
            state->crash = (struct trouble){type, text, .caller = state->call};
        state->has_frames = false;
        return false;
    }
    reading_take_exception(state, exception);
    state->wants_reason &= text.len > 0;
    return true;
}

/* A setting that cures is worth most, unless it cures by dropping the log lines. */
static int hint_worth(struct slice hint)
{
    if (hint.len == 0)
        return 0;
    if (STARTS_WITH_ANY(hint, general_hints))
        return 1;
    if (slice_starts(hint, "Avoid calling ") || slice_starts(hint, "Please ") ||
        slice_contains(hint, "dont_skip_tracing") || slice_contains(hint, "please file an issue"))
        return 2;
    return slice_contains(hint, "torch._dynamo.config.") && !slice_contains(hint, ".ignore_log")
               ? 4
               : 3;
}

/* "Caused by: (a.py:7 in f)", or with the code: "Caused by: if n:  # a.py:7 in f (...)". */
static void read_caused_by(struct reading_state *state, struct slice text)
{
    slice_eat(&text, "(");
    const struct user_line at = user_line_of(text);
    if (state->model.at.line == 0 && !slice_starts(at.file, "_") && !user_line_in_library(at.file))
        state->model.at = state->model.caller = at;
}

static void read_remark(struct reading_state *state, struct slice line)
{
    struct trouble *trouble = &state->event->trouble;
    state->has_link |= slice_starts(line, "For more details about this graph break");
    if (slice_eat(&line, "Caused by: ")) {
        read_caused_by(state, line);
    } else if (slice_is(trouble->reason, "Observed exception") &&
               slice_eat(&line, "Developer debug context: raised exception ")) {
        trouble->explanation =
            arena_printf(state->arena, "The traced code raised %.*s", SLICE_ARGS(line));
    } else if (slice_eat(&line, "Hint: ")) {
        if (hint_worth(line) > hint_worth(trouble->hint))
            trouble->hint = line;
    } else if (trouble->explanation.len == 0 &&
               (slice_eat(&line, "Explanation: ") || slice_eat(&line, "- ") ||
                slice_starts(line, "Not all values of ") ||
                slice_eat(&line, "verbose_code_parts="))) {
        slice_eat_suffix(&line, ",");
        if (slice_eat(&line, "[\"") || slice_eat(&line, "['"))
            line.len -= line.len >= 2 ? 2 : 0;
        trouble->explanation = line;
    }
}

static void read_line(struct reading_state *state, struct slice whole)
{
    struct slice line = slice_trim(whole);
    struct exception exception;
    if (state->has_frame && reading_continue_frame(state, whole))
        return;
    /* PyTorch's trailer shows that an error of any class is the compiler's. */
    if (!reading_has_error(state) && state->foreign.type.len > 0 && message_is_trailer(line))
        reading_take_exception(state,
                               (struct exception){state->foreign.type, state->foreign.reason});
    state->in_worker &= !message_is_trailer(line);
    if (line.len == 0 || reading_take_frame(state, line) || reading_take_stack_heading(state, line))
        return;
    if (exception_cut_compilers(line, &exception))
        reading_take_exception(state, exception);
    else if (slice_eat(&line, "Graph Break Reason:") || slice_eat(&line, "Reason:"))
        set_reason(state, (slice_eat(&line, " Unsupported:"), slice_trim(line)));
    else if (state->wants_reason)
        continue_reason(state, line);
    else if (!read_loose_exception(state, line) && !read_foreign_exception(state, line))
        read_remark(state, line);
}

void reading_take_lines(struct reading_state *state, struct slice text)
{
    state->rest = text;
    for (struct slice line; slice_next_line(&state->rest, &line);) {
        read_line(state, line);
        state->gap_before = slice_trim(line).len == 0;
    }
    if (state->has_frame) {
        state->frame.code = CODE_NONE;
        reading_continue_frame(state, SLICE(""));
    }
    struct trouble *trouble = &state->event->trouble;
    if (state->event->kind != EVENT_BREAK)
        root_cause_add(state->arena, trouble, text, state->after_reason);
    /* This heading says nothing, and its explanation names the error. */
    if (slice_is(trouble->reason, BACKEND_WARNING) && trouble->explanation.len > 0) {
        trouble->reason = trouble->explanation;
        slice_eat_suffix(&trouble->reason, ". Adding a graph break.");
        trouble->explanation = (struct slice){0};
    }
}
