/* What a plain log says of costs: warnings about CUDA graphs, output code, and the table of
 * compile_times(). */
#include "read/item/listen.h"

#include "base/input/fields.h"
#include "read/item/message.h"

/* These two are errors of CUDA's, raised while a graph is recorded. The second follows any error
 * there, when torch.cuda.graph() ends the capture. */
#define FORBIDDEN_CALL "CUDA error: operation not permitted when stream is capturing"
#define FAILED_CAPTURE "CUDA error: operation failed due to a previous error during capture"

static const struct {
    const char *text;
    bool is_reason; /* it stays as the start of the reason */
} openings[] = {
    {"skipping cudagraphs due to "},
    {"skipping cudagraph due to "},
    {"disabling cudagraphs due to "},
    {"disabling cudagraphs for backward due to "},
    {"skipping cudagraphs for "},
    {"cudagraph partition due to ", true},
    {"input storage mutation (", true},
    {"CUDAGraph supports dynamic shapes by recording", true},
    {"Unable to hit fast path of CUDAGraphs", true},
    {FORBIDDEN_CALL, true},
    {FAILED_CAPTURE, true},
};

/* Removes all up to the reason. An opening may be doubled, and may follow a logger's label or a
 * progress bar. After a quote it is source code. */
static bool find_reason(struct slice *text)
{
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        const size_t at = slice_find(*text, openings[i].text);
        if (at == NOT_FOUND || (at > 0 && (text->ptr[at - 1] == '"' || text->ptr[at - 1] == '\'')))
            continue;
        *text = slice_from(*text, at);
        for (size_t j = 0; j < COUNT_OF(openings);)
            j = !openings[j].is_reason && slice_eat(text, openings[j].text) ? 0 : j + 1;
        return true;
    }
    return false;
}

/* File "a.py", line 3, in f */
static void take_frame(struct listener *listener, struct writer_state *writer, struct slice text)
{
    struct user_line *at = &writer->open->cuda_graph.at, frame;
    text = slice_from(text, slice_find(text, "File \""));
    writer->wants_code =
        user_line_take_frame(&text, &frame) && frame.line > 0 &&
        (at->line == 0 || file_is_installed(at->file) || !file_is_installed(frame.file));
    if (writer->wants_code)
        *at = (struct user_line){keep_once(&listener->texts, frame.file), .line = frame.line};
}

/* The limit on recordings names each input that moved, with its stack. The first is enough. */
static bool take_stack_line(struct listener *listener, struct writer_state *writer,
                            struct line line, const struct origin *origin)
{
    const struct slice text = slice_trim(line.text);
    struct user_line *at = &writer->open->cuda_graph.at;
    const bool wants_code = writer->wants_code, is_indented = slice_indent(line.text) > 0;
    (void)origin;
    writer->wants_code = false;
    if (slice_starts(text, "File \"") || (at->line == 0 && slice_starts(text, "input name: ")))
        take_frame(listener, writer, text);
    else if (!is_indented)
        return false;
    else if (wants_code)
        at->code = keep_once(&listener->texts, text);
    return true;
}

/* Returns whether a stack follows. */
static bool start_warning(struct listener *listener, struct writer_state *writer, struct cost cost,
                          struct slice reason)
{
    struct slice stack = {0};
    const bool has_stack = slice_cut(reason, " Found from", &reason, &stack);
    reason = slice_trim(reason);
    slice_eat_suffix(&reason, ".");
    writer->open =
        cost_add(listener, (struct cost){COST_CUDA_GRAPH, cost.line, cost.origin,
                                         .cuda_graph = {keep_once(&listener->texts, reason)}});
    take_frame(listener, writer, stack);
    return has_stack || slice_ends(reason, "data pointer changed");
}

void cuda_graph_take_warning(struct listener *listener, struct slice text)
{
    struct writer_state writer = {0};
    struct slice line;
    if (!slice_next_line(&text, &line))
        return;
    find_reason(&line);
    start_warning(listener, &writer, listener->record, line);
    while (slice_next_line(&text, &line))
        take_stack_line(listener, &writer, (struct line){line}, NULL);
}

static bool take_code_line(struct listener *listener, struct writer_state *writer, struct line line,
                           const struct origin *origin)
{
    (void)listener;
    return (!origin->logged || slice_is(origin->artifact, "output_code")) &&
           !slice_starts(line.text, "Output code") &&
           code_tally_add(&writer->open->code, line.text);
}

static bool is_in_cell(char c)
{
    return c != ',' && !is_blank(c);
}

static bool is_between_cells(char c)
{
    return !is_in_cell(c);
}

/* "name, 0.4112", or with blanks if tabulate is installed. It may have a time for each call. */
static bool take_row(struct listener *listener, struct writer_state *writer, struct line line,
                     const struct origin *origin)
{
    (void)writer;
    struct slice rest = slice_trim(line.text);
    if (slice_starts(rest, "---"))
        return true;
    struct pass_time row = {slice_take(&rest, is_in_cell)};
    if (rest.len == 0)
        return false;
    while (slice_take(&rest, is_between_cells).len > 0) {
        const struct slice cell = slice_take(&rest, is_word_or_dot);
        if (field_amount(cell) < 0)
            return false;
        row.seconds += field_amount(cell);
    }
    if (rest.len > 0)
        return false;
    row.name = keep_once(&listener->texts, row.name);
    cost_add(listener, (struct cost){COST_TABLE_ROW, line.number, *origin, .pass = row});
    return true;
}

static void end_message(struct listener *listener, struct writer_state *writer)
{
    listener->open_costs -= writer->take_line != NULL;
    writer->take_line = NULL;
}

static bool continue_message(struct listener *listener, struct line line,
                             const struct origin *origin)
{
    /* Under a plain logging handler only the first line of a record has a prefix. */
    struct writer_state *writer = origin->logged || origin->rank != NONE
                                      ? listener_writer(listener, origin)
                                      : listener->writer;
    if (writer->take_line && writer->take_line(listener, writer, line, origin))
        return true;
    end_message(listener, writer);
    return false;
}

static bool is_capture_error(struct slice text)
{
    return slice_ends(text, FORBIDDEN_CALL) || slice_ends(text, FAILED_CAPTURE);
}

/* The stack of an error stands above it. Inductor's generated code is not the user's to edit. */
static void take_capture_error(struct listener *listener, struct writer_state *writer,
                               struct cost cost, struct slice error)
{
    const bool follows_cause = writer->open && writer->open->kind == COST_CUDA_GRAPH &&
                               slice_is(writer->open->cuda_graph.reason, FORBIDDEN_CALL);
    if (follows_cause && slice_is(error, FAILED_CAPTURE))
        return;
    start_warning(listener, writer, cost, error);
    struct slice stack =
        writer->message.form == MESSAGE_NONE ? SLICE("") : buf_slice(&writer->message.text);
    for (struct slice line; slice_next_line(&stack, &line);)
        if (!slice_contains(line, "torchinductor_"))
            take_stack_line(listener, writer, (struct line){line}, NULL);
}

static bool opens_warning(struct slice *text, struct slice artifact)
{
    if (artifact.len > 0)
        return slice_among(artifact, "cudagraphs perf_hints") && find_reason(text);
    return (slice_contains(*text, "cudagraph") || slice_contains(*text, "CUDAGraph") ||
            is_capture_error(*text)) &&
           find_reason(text);
}

bool cost_hear(struct listener *listener, struct line line, const struct origin *origin)
{
    struct slice text = slice_trim(line.text);
    /* A warning has no prefix in some releases, and may stand right behind any message. */
    const bool is_warning = opens_warning(&text, origin->artifact);
    if (!is_warning && listener->open_costs > 0 && continue_message(listener, line, origin))
        return true;
    const bool is_code =
        slice_is(origin->artifact, "output_code") && slice_is(text, "Output code:");
    if (!is_warning && !is_code &&
        !(slice_starts(text, "Function") && slice_ends(text, " Runtimes (s)")))
        return false;
    struct writer_state *writer = listener->writer = listener_writer(listener, origin);
    const struct cost cost = {COST_CODE, line.number, *origin};
    end_message(listener, writer);
    if (is_warning && is_capture_error(text)) {
        take_capture_error(listener, writer, cost, text);
        return true;
    }
    if (is_code)
        writer->open = cost_add(listener, cost);
    if (is_warning && !start_warning(listener, writer, cost, text))
        return true;
    writer->take_line = is_warning ? take_stack_line : is_code ? take_code_line : take_row;
    listener->open_costs++;
    return true;
}
