#include "read/item/listen.h"

#include "base/input/fields.h"

/* A record while it is read. */
struct note {
    struct listener *listener;
    struct arena arena;
    struct slice type, body; /* its first key, and the value of that */
    struct event event;
    bool corrupt;
};

/* Starts the record's cost, which its payload may add to. */
static struct cost *start_cost(struct note *note, enum cost_kind kind)
{
    struct cost *cost = &note->listener->record;
    *cost = (struct cost){kind, note->event.line, note->event.origin};
    cost->origin.compile_id = keep_once(&note->listener->texts, cost->origin.compile_id);
    return cost;
}

/* ["/a.py", 3] */
static bool read_file_name(struct note *note)
{
    struct listener *listener = note->listener;
    struct slice rest = note->body, name, number;
    if (!field_next_element(&rest, &name) || !field_next_element(&rest, &number))
        return false;
    /* This record has no rank, even where those that use the number have one. */
    const uint32_t key[] = {note->event.origin.process, field_index(number)};
    const uint32_t id = intern_copy(&listener->file_keys, BYTES_OF(key));
    if (id == listener->files.len)
        VEC_PUSH(listener->scratch, listener->files, (struct slice){0});
    const struct slice text = field_text(&note->arena, name);
    listener->doc->is_worker |=
        slice_ends(text, "/multiprocessing/process.py") || slice_contains(text, "/execnet/");
    if (!slice_equal(text, listener->files.at[id]))
        listener->files.at[id] = arena_copy(listener->scratch, text);
    return false;
}

static struct user_line frame_line(struct note *note, struct slice frame)
{
    static const char *const keys[] = {"filename", "loc", "line"};
    struct slice values[COUNT_OF(keys)];
    fields_pick(frame, keys, COUNT_OF(keys), values);
    const struct listener *listener = note->listener;
    const uint32_t key[] = {note->event.origin.process, field_index(values[0])};
    const uint32_t id = intern_find(&listener->file_keys, BYTES_OF(key));
    return (struct user_line){id == NONE ? field_text(&note->arena, values[0])
                                         : listener->files.at[id],
                              field_text(&note->arena, values[1]), leading_number(values[2])};
}

/* The innermost frame outside a library, or else the innermost. */
static struct user_line user_frame(struct note *note, struct slice stack)
{
    struct user_line found = {0};
    bool is_own = false;
    for (struct slice frame; field_next_element(&stack, &frame);) {
        const struct user_line at = frame_line(note, frame);
        const bool installed = file_is_installed(at.file);
        if (!installed || !is_own)
            found = at;
        is_own |= !installed;
    }
    return found;
}

/* Removes the innermost frame from the text of a stack, which is too deep to be read whole. */
static struct slice pop_frame(struct slice *stack)
{
    const size_t start = slice_find_last(*stack, "{\"line\": ");
    struct slice frame = slice_from(*stack, start);
    *stack = slice_upto(*stack, start == NOT_FOUND ? 0 : start);
    if (!slice_eat_suffix(&frame, ", "))
        slice_eat_suffix(&frame, "]}");
    return frame;
}

/* Finds the user's innermost frame, and whether only PyTorch's follow it. From 2.9 on a stack lacks
 * its last two frames; neither was the user's if it still ends in PyTorch's wrapper of the call. */
static void read_caller(struct note *note, struct slice callers)
{
    struct slice outer = callers;
    note->event.may_lack_caller =
        !slice_among(field_text(&note->arena, field_of(pop_frame(&outer), "name")),
                     "_wrapped_call_impl compile_wrapper");
    bool is_direct = true;
    for (struct slice frame; (frame = pop_frame(&callers)).len > 0;) {
        const struct user_line at = frame_line(note, frame);
        if (!file_is_installed(at.file)) {
            note->event.called_at = at;
            note->event.is_called_directly = is_direct;
            return;
        }
        is_direct &= path_in_pytorch(at.file);
    }
}

/* The last frame of the stack is the function that is compiled. */
static bool read_start(struct note *note)
{
    struct slice callers = note->body;
    const struct slice last = pop_frame(&callers);
    read_caller(note, callers);
    const struct user_line at = frame_line(note, last);
    note->event.function =
        (struct function){field_text(&note->arena, field_of(last, "name")), at.file, at.line};
    return note->event.origin.compile_id.len > 0;
}

enum metric {
    METRIC_NAME,
    METRIC_FILE,
    METRIC_LINE,
    METRIC_FAIL_TYPE,
    METRIC_FAIL_REASON,
    METRIC_FAIL_FILE,
    METRIC_FAIL_LINE,
    METRIC_RESTARTS,
    METRIC_GUARDS,
    METRIC_RELEASE,
    METRIC_START,
    METRIC_TOTAL,
    METRIC_BACKEND,
    METRIC_INDUCTOR,
    METRIC_CODEGEN,
    METRIC_BACKWARD_US,
    METRIC_DURATION_US,
    METRIC_DYNAMO_US,
    METRIC_OPERATORS,
    METRIC_CUDA_GRAPH,
    METRIC_SETTINGS,
    METRICS = METRIC_SETTINGS + CONFIGS
};

static const char *const metric_keys[METRICS] = {
    "co_name",
    "co_filename",
    "co_firstlineno",
    "fail_type",
    "fail_reason",
    "fail_user_frame_filename",
    "fail_user_frame_lineno",
    "restart_reasons",
    "guard_count",
    "pytorch_version",
    "start_time",
    "entire_frame_compile_time_s",
    "backend_compile_time_s",
    "inductor_compile_time_s",
    "code_gen_time_s",
    "backward_cumulative_compile_time_us",
    "duration_us",
    "dynamo_cumulative_compile_time_us",
    "graph_op_count",
    "cudagraph_skip_reason",
    "dynamo_config",
    "inductor_config",
    "functorch_config",
    "compiler_config",
};

/* PyTorch's times nest: each includes the next. */
static struct timing timing_of(const struct slice *values)
{
    struct timing timing = {.seconds = field_amount(values[METRIC_TOTAL])};
    if (field_amount(values[METRIC_START]) > 0)
        timing.started = field_amount(values[METRIC_START]);
    double inner = 0;
    for (int phase = TIME_CODEGEN; phase >= TIME_DYNAMO && timing.seconds >= 0; phase--) {
        double outer = field_amount(values[METRIC_TOTAL + phase]);
        outer = outer < inner ? inner : outer > timing.seconds ? timing.seconds : outer;
        timing.phases[phase] = outer - inner;
        inner = outer;
    }
    return timing;
}

static void read_failure(struct note *note, const struct slice *values)
{
    struct arena *arena = &note->arena;
    struct trouble *trouble = &note->event.trouble;
    message_read_failure(arena, field_text(arena, values[METRIC_FAIL_TYPE]),
                         field_text(arena, values[METRIC_FAIL_REASON]), &note->event);
    if (leading_number(values[METRIC_FAIL_LINE]) > 0)
        trouble->at = (struct user_line){field_text(arena, values[METRIC_FAIL_FILE]),
                                         .line = leading_number(values[METRIC_FAIL_LINE])};
}

/* Dynamo gives up on a frame without an error, both where it cannot trace it and where it has found
 * no operator in it. Only in the second case has it counted the frame's instructions. */
static void read_missing_graph(struct note *note)
{
    struct event *event = &note->event;
    event->no_graph =
        event->function.name.len > 0 && slice_contains(note->body, "\"guard_count\": null");
    if (event->no_graph && slice_contains(note->body, "\"ir_count\": null"))
        event->result = RESULT_SKIPPED;
}

/* A graph is kept as text, since few are ever parsed. Past this, memory would follow the trace. */
enum { MOST_GRAPH_BYTES = 32 << 20 };

static void take_graph_line(struct listener *listener, struct slice line)
{
    listener->graph.total += line.len + 1;
    buf_add(&listener->graph.text, line);
    buf_byte(&listener->graph.text, '\n');
    if (listener->graph.total > MOST_GRAPH_BYTES) {
        listener->graph.text.len = 0;
        listener->take_payload = NULL;
    }
}

/* {"sizes": {"l_x_": [8, 16], "matmul": [8, 32]}} */
static bool read_graph(struct note *note)
{
    struct listener *listener = note->listener;
    struct cost *cost = cost_add(listener, *start_cost(note, COST_GRAPH));
    cost->graph = (struct graph_record){STAGE_DYNAMO, .sizes_hash = hash_bytes(note->body)};
    struct slice sizes = field_of(note->body, "sizes");
    for (struct slice name, size; field_next_member(&sizes, &name, &size);)
        cost->graph.names_hash = hash_mix(cost->graph.names_hash, hash_bytes(name));
    listener->graph.origin = cost->origin;
    listener->graph.text.len = 0;
    listener->take_payload = take_graph_line;
    return false;
}

/* Any record of metrics may say why a CUDA graph was skipped. False if it is corrupt. */
static bool pick_metrics(struct note *note, struct slice values[METRICS])
{
    struct doc *doc = note->listener->doc;
    if (!fields_pick(note->body, metric_keys, METRICS, values))
        return false;
    if (!doc->traces_cuda_graphs)
        doc->traces_cuda_graphs = slice_contains(note->body, metric_keys[METRIC_CUDA_GRAPH]);
    start_cost(note, COST_CUDA_GRAPH);
    cuda_graph_take_warning(note->listener, field_text(&note->arena, values[METRIC_CUDA_GRAPH]));
    return true;
}

static bool read_metrics(struct note *note)
{
    struct listener *listener = note->listener;
    struct event *event = &note->event;
    struct slice values[METRICS], restart;
    note->corrupt = !pick_metrics(note, values);
    if (note->corrupt)
        return false;
    event->function = (struct function){field_text(&note->arena, values[METRIC_NAME]),
                                        field_text(&note->arena, values[METRIC_FILE]),
                                        leading_number(values[METRIC_LINE])};
    event->release = field_text(&note->arena, values[METRIC_RELEASE]);
    if (listener->doc->release.len == 0)
        listener->doc->release = keep_once(&listener->texts, event->release);
    memcpy(event->settings, values + METRIC_SETTINGS, sizeof event->settings);
    event->operators = leading_number(values[METRIC_OPERATORS]);
    event->timing = timing_of(values);
    if (is_same_compile(&event->origin, &listener->graph.origin)) {
        event->graph = buf_slice(&listener->graph.text);
        listener->graph.text.len = 0;
    }
    if (listener->may_record)
        cost_add(listener, *start_cost(note, COST_END));
    event->is_old = values[METRIC_DURATION_US].len + values[METRIC_DYNAMO_US].len == 0;
    if (values[METRIC_FAIL_TYPE].len > 0) {
        read_failure(note, values);
    } else if (field_next_element(&values[METRIC_RESTARTS], &restart)) {
        /* All that a trace before 2.6 says of a graph break. */
        restart = field_text(&note->arena, restart);
        slice_next_line(&restart, &event->trouble.reason);
    }
    if (values[METRIC_FAIL_TYPE].len + values[METRIC_GUARDS].len == 0)
        read_missing_graph(note);
    return event->origin.compile_id.len > 0 || event->function.name.len > 0 ||
           event->result != RESULT_COMPILED;
}

static bool read_backward(struct note *note)
{
    struct slice values[METRICS];
    pick_metrics(note, values);
    const double micros = field_amount(values[METRIC_BACKWARD_US]);
    const double seconds = micros >= 0 ? micros / 1e6 : field_amount(values[METRIC_INDUCTOR]);
    note->event.timing.phases[TIME_BACKWARD] = seconds > 0 ? seconds : 0;
    if (values[METRIC_FAIL_TYPE].len > 0) {
        read_failure(note, values);
        message_name_backward(&note->arena, &note->event.trouble);
    }
    return true;
}

/* The metrics of a later step, such as the recording of a CUDA graph. */
static bool read_runtime(struct note *note)
{
    struct slice values[METRICS];
    pick_metrics(note, values);
    return false;
}

static bool read_lookup(struct note *note)
{
    struct event *event = &note->event;
    event->cache = slice_starts(note->type, "fx") ? CACHE_FX_GRAPH : CACHE_AOT_AUTOGRAD;
    event->cache_result = slice_ends(note->type, "hit")    ? CACHE_HIT
                          : slice_ends(note->type, "miss") ? CACHE_MISS
                                                           : CACHE_BYPASS;
    start_cost(note, COST_LOOKUP)->lookup =
        (struct cache_lookup){event->cache, event->cache_result};
    note->listener->take_payload = lookup_take_payload;
    return true;
}

/* Of graphs of one stage with no lookup between them, only the last is ever asked for. */
static bool read_aten_graph(struct note *note)
{
    struct listener *listener = note->listener;
    struct cost *cost = start_cost(note, COST_GRAPH), *last = listener->aten_graph;
    cost->graph.stage = slice_is(note->type, "aot_backward_graph") ? STAGE_BACKWARD : STAGE_FORWARD;
    if (last && last == VEC_LAST(listener->doc->costs) && last->graph.stage == cost->graph.stage &&
        is_same_compile(&last->origin, &cost->origin))
        last->line = cost->line;
    else
        listener->aten_graph = cost_add(listener, *cost);
    return false;
}

static void take_runnable_line(struct listener *listener, struct slice line)
{
    if (!slice_eat(&line, "# torch version: "))
        return;
    listener->doc->release = keep_once(&listener->texts, slice_trim(line));
    listener->has_release = true;
    listener->take_payload = NULL;
}

/* Before the metrics named the release, only the script that reproduces a graph did. */
static bool read_runnable(struct note *note)
{
    note->listener->take_payload = note->listener->has_release ? NULL : take_runnable_line;
    return false;
}

static void take_code_line(struct listener *listener, struct slice line)
{
    if (!code_tally_add(listener->code, slice_trim_right(line)))
        listener->take_payload = NULL;
}

static bool read_code(struct note *note)
{
    note->listener->code = &cost_add(note->listener, *start_cost(note, COST_CODE))->code;
    note->listener->take_payload = take_code_line;
    return false;
}

static bool read_shape(struct note *note)
{
    enum { SYMBOL, SOURCE, SOURCES, VAL, VALUE, EXPR, STACK, KEYS };
    static const char *const keys[KEYS] = {"symbol", "source", "sources",   "val",
                                           "value",  "expr",   "user_stack"};
    struct slice values[KEYS];
    /* PyTorch's own stack is long, so it is left unread where it comes last. */
    const size_t own = slice_find(note->body, "], \"stack\": [");
    const bool is_last =
        own != NOT_FOUND && slice_contains(slice_upto(note->body, own), "\"user_stack\"");
    fields_pick(is_last ? slice_upto(note->body, own + 1) : note->body, keys, KEYS, values);
    struct shape_note *shape = &note->event.shape;
    const int text = values[EXPR].len ? EXPR : values[VALUE].len ? VALUE : VAL;
    shape->kind = text == EXPR ? SHAPE_GUARD : text == VALUE ? SHAPE_SPECIALISED : SHAPE_SYMBOL;
    field_next_element(&values[SOURCES], &values[SOURCE]);
    shape->symbol = field_text(&note->arena, values[SYMBOL]);
    shape->source = field_text(&note->arena, values[SOURCE]);
    shape->text = field_text(&note->arena, values[text]);
    shape->at = user_frame(note, values[STACK]);
    return note->event.origin.compile_id.len > 0;
}

/* What draft_export found and went past. The real export would have raised it. */
static bool read_export_failure(struct note *note)
{
    struct arena *arena = &note->arena;
    struct trouble *trouble = &note->event.trouble;
    const struct slice expr = field_text(arena, field_of(note->body, "expr"));
    const struct slice op = field_text(arena, field_of(note->body, "op"));
    trouble->explanation = field_text(arena, field_of(note->body, "reason"));
    trouble->reason =
        expr.len > 0
            ? arena_printf(arena, "export cannot decide %.*s without data", SLICE_ARGS(expr))
            : arena_printf(arena, "export has no correct fake kernel for %.*s", SLICE_ARGS(op));
    trouble->at = user_frame(note, field_of(note->body, "user_stack"));
    note->event.result = RESULT_FAILED;
    return note->event.origin.compile_id.len == 0;
}

/* Inside a compile, the metrics have the error. */
static bool read_partial_graph(struct note *note)
{
    note->event.trouble.reason = SLICE("export or make_fx raised; the error is on stderr only");
    note->event.result = RESULT_FAILED;
    return note->event.origin.compile_id.len == 0;
}

static const struct note_type {
    const char *name;
    enum event_kind kind;
    bool (*read)(struct note *); /* says whether there is an event */
} note_types[] = {
    {"str", .read = read_file_name},
    {"dynamo_output_graph", .read = read_graph},
    {"aot_inference_graph", .read = read_aten_graph},
    {"aot_forward_graph", .read = read_aten_graph},
    {"aot_backward_graph", .read = read_aten_graph},
    {"fx_graph_runnable", .read = read_runnable},
    {"inductor_output_code", .read = read_code},
    {"compilation_metrics_runtime", .read = read_runtime},
    {"bwd_compilation_metrics_runtime", .read = read_runtime},
    {"dynamo_start", EVENT_START, read_start},
    {"compilation_metrics", EVENT_END, read_metrics},
    {"bwd_compilation_metrics", EVENT_BACKWARD, read_backward},
    {"dynamo_graph_break_reason", EVENT_BREAK},
    {"eager_compile_backwards_failure", EVENT_ERROR},
    {"dynamo_error", EVENT_RAISE},
    {"dynamo_side_effects", EVENT_MUTATION},
    {"propagate_real_tensors_provenance", EVENT_ERROR, read_export_failure},
    {"missing_fake_kernel", EVENT_ERROR, read_export_failure},
    {"mismatched_fake_kernel", EVENT_ERROR, read_export_failure},
    {"make_fx_fail_partial", EVENT_ERROR, read_partial_graph},
    {"create_symbol", EVENT_SHAPE, read_shape},
    {"guard_added_fast", EVENT_SHAPE, read_shape},
    {"guard_added", EVENT_SHAPE, read_shape},
    {"symbolic_shape_specialization", EVENT_SHAPE, read_shape},
    {"aotautograd_cache_hit", EVENT_CACHE, read_lookup},
    {"aotautograd_cache_miss", EVENT_CACHE, read_lookup},
    {"aotautograd_cache_bypass", EVENT_CACHE, read_lookup},
    {"fx_graph_cache_hit", EVENT_CACHE, read_lookup},
    {"fx_graph_cache_miss", EVENT_CACHE, read_lookup},
    {"fx_graph_cache_bypass", EVENT_CACHE, read_lookup},
};

/* The records that say nothing of use here. Artifacts are named freely, so none is unknown. */
static bool is_idle(const struct trace_record *record)
{
    return slice_starts(record->type, "describe_") || slice_starts(record->json, "{\"artifact\"") ||
           slice_ends(record->type, "_graph") ||
           slice_among(record->type,
                       "guard_on_data_dependent_error export expression_created "
                       "create_unbacked_symbol propagate_real_tensors exported_program link "
                       "dump_file graph_dump optimize_ddp_split_child stack "
                       "aot_autograd_backward_compilation_metrics");
}

static const struct note_type *type_of(struct slice name)
{
    for (size_t i = 0; name.len > 0 && i < COUNT_OF(note_types); i++)
        if (note_types[i].name[0] == name.ptr[0] && slice_is(name, note_types[i].name))
            return &note_types[i];
    return NULL;
}

bool trace_event_take(struct listener *listener, struct trace_record *record, uint32_t line,
                      struct event *pending)
{
    struct doc *doc = listener->doc;
    const bool is_pass = slice_is(record->type, "chromium_event");
    const struct note_type *type = is_pass ? NULL : type_of(record->type);
    if (is_pass)
        pass_take_record(listener, *record, line);
    if (!type) {
        if (!slice_ends(record->json, "}"))
            tally_record(&doc->corrupt, line);
        else if (is_pass || is_idle(record))
            doc->is_trace = true;
        else
            tally_record(&doc->unknown, line);
        return false;
    }
    struct note note = {listener, .type = record->type,
                        .event = {type->kind, line, record->origin, record->time}};
    const bool whole = trace_record_place(&note.arena, record, &note.body);
    note.event.origin = record->origin;
    record->origin.compile_id = (struct slice){0};
    doc->is_trace |= whole;
    const bool has_message =
        !type->read && (type->kind == EVENT_BREAK || type->kind == EVENT_ERROR);
    if (whole && has_message) {
        *pending = note.event;
        pending->origin.compile_id = arena_copy(listener->scratch, note.event.origin.compile_id);
    } else if (whole && (!type->read || type->read(&note))) {
        listener_emit(listener, &note.event);
    }
    if (!whole || note.corrupt)
        tally_record(&doc->corrupt, line);
    arena_free(&note.arena);
    return whole && has_message;
}

void trace_event_take_message(struct listener *listener, struct slice payload,
                              struct event *pending)
{
    struct arena arena = {0};
    const enum message_form form = pending->kind == EVENT_ERROR ? MESSAGE_BACKWARD : MESSAGE_NONE;
    if (message_read(&arena, form, payload, pending) && pending->result != RESULT_RAISED &&
        pending->kind != EVENT_CRASH)
        listener_emit(listener, pending);
    else
        tally_record(&listener->doc->unknown, pending->line);
    arena_free(&arena);
}
