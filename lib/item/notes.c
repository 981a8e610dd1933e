#include "item/notes.h"

#include "input/fields.h"

/* A record while it is read. */
struct note {
    struct listener *listener;
    struct arena arena;
    struct slice body; /* the value of its first key */
    struct event event;
};

static struct slice file_key(const struct note *note, uint32_t number, uint32_t key[3])
{
    key[0] = note->event.origin.process;
    key[1] = note->event.origin.rank;
    key[2] = number;
    return (struct slice){(const char *)key, 3 * sizeof *key};
}

/* ["/a.py", 3] */
static bool read_file_name(struct note *note)
{
    struct listener *listener = note->listener;
    struct slice rest = note->body, name, number;
    uint32_t key[3];
    if (!field_next_element(&rest, &name) || !field_next_element(&rest, &number))
        return false;
    const uint32_t id = intern_copy(&listener->file_keys, file_key(note, field_index(number), key));
    if (id == listener->files.len)
        VEC_PUSH(listener->scratch, listener->files, (struct slice){0});
    const struct slice text = field_text(&note->arena, name);
    if (!slice_equal(text, listener->files.at[id]))
        listener->files.at[id] = arena_copy(listener->scratch, text);
    return false;
}

static uint32_t line_number(struct slice value)
{
    return field_index(value) == NONE ? 0 : field_index(value);
}

static struct user_line frame_line(struct note *note, struct slice frame)
{
    static const char *const keys[] = {"filename", "loc", "line"};
    struct slice values[COUNT_OF(keys)];
    uint32_t key[3];
    fields_pick(frame, keys, COUNT_OF(keys), values);
    const struct listener *listener = note->listener;
    const uint32_t id =
        intern_find(&listener->file_keys, file_key(note, field_index(values[0]), key));
    return (struct user_line){id == NONE ? field_text(&note->arena, values[0])
                                         : listener->files.at[id],
                              field_text(&note->arena, values[1]), line_number(values[2])};
}

/* The last frame of the stack is the function that is compiled. */
static bool read_start(struct note *note)
{
    struct slice rest = field_of(note->body, "stack"), last = {0};
    for (struct slice frame; field_next_element(&rest, &frame);)
        last = frame;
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
    METRIC_RELEASE,
    METRIC_START,
    METRIC_TOTAL,
    METRIC_BACKEND,
    METRIC_INDUCTOR,
    METRIC_CODEGEN,
    METRIC_BACKWARD_US,
    METRIC_DURATION_US,
    METRIC_DYNAMO_US,
    METRICS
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
    "pytorch_version",
    "start_time",
    "entire_frame_compile_time_s",
    "backend_compile_time_s",
    "inductor_compile_time_s",
    "code_gen_time_s",
    "backward_cumulative_compile_time_us",
    "duration_us",
    "dynamo_cumulative_compile_time_us",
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
    if (line_number(values[METRIC_FAIL_LINE]) > 0)
        trouble->at = (struct user_line){field_text(arena, values[METRIC_FAIL_FILE]),
                                         .line = line_number(values[METRIC_FAIL_LINE])};
}

static bool read_metrics(struct note *note)
{
    struct event *event = &note->event;
    struct slice values[METRICS], restart;
    fields_pick(note->body, metric_keys, METRICS, values);
    event->function = (struct function){field_text(&note->arena, values[METRIC_NAME]),
                                        field_text(&note->arena, values[METRIC_FILE]),
                                        line_number(values[METRIC_LINE])};
    event->release = field_text(&note->arena, values[METRIC_RELEASE]);
    event->timing = timing_of(values);
    event->is_old = values[METRIC_DURATION_US].len + values[METRIC_DYNAMO_US].len == 0;
    if (values[METRIC_FAIL_TYPE].len > 0) {
        read_failure(note, values);
    } else if (field_next_element(&values[METRIC_RESTARTS], &restart)) {
        /* All that a trace before 2.6 says of a graph break. */
        restart = field_text(&note->arena, restart);
        slice_next_line(&restart, &event->trouble.reason);
    }
    return event->origin.compile_id.len > 0 || event->function.name.len > 0 ||
           event->fate != FATE_COMPILED;
}

static bool read_backward(struct note *note)
{
    struct slice values[METRICS];
    fields_pick(note->body, metric_keys, METRICS, values);
    const double micros = field_amount(values[METRIC_BACKWARD_US]);
    const double seconds = micros >= 0 ? micros / 1e6 : field_amount(values[METRIC_INDUCTOR]);
    note->event.timing.phases[TIME_BACKWARD] = seconds > 0 ? seconds : 0;
    if (values[METRIC_FAIL_TYPE].len > 0)
        read_failure(note, values);
    return true;
}

static bool read_shape(struct note *note)
{
    enum { SYMBOL, SOURCE, SOURCES, VAL, VALUE, EXPR, STACK, KEYS };
    static const char *const keys[KEYS] = {"symbol", "source", "sources",   "val",
                                           "value",  "expr",   "user_stack"};
    struct slice values[KEYS];
    fields_pick(note->body, keys, KEYS, values);
    struct shape_note *shape = &note->event.shape;
    const int text = values[EXPR].len ? EXPR : values[VALUE].len ? VALUE : VAL;
    shape->kind = text == EXPR ? SHAPE_GUARD : text == VALUE ? SHAPE_SPECIALISED : SHAPE_SYMBOL;
    field_next_element(&values[SOURCES], &values[SOURCE]);
    shape->symbol = field_text(&note->arena, values[SYMBOL]);
    shape->source = field_text(&note->arena, values[SOURCE]);
    shape->text = field_text(&note->arena, values[text]);
    for (struct slice frame; field_next_element(&values[STACK], &frame);) {
        const struct user_line at = frame_line(note, frame);
        if (shape->at.line == 0 || !file_is_installed(at.file) || file_is_installed(shape->at.file))
            shape->at = at;
    }
    return note->event.origin.compile_id.len > 0;
}

static const struct note_type {
    const char *name;
    enum event_kind kind;
    bool (*read)(struct note *); /* says whether there is an event */
    enum cache cache;
    enum cache_result result;
} note_types[] = {
    {"str", .read = read_file_name},
    {"dynamo_start", EVENT_START, read_start},
    {"compilation_metrics", EVENT_END, read_metrics},
    {"bwd_compilation_metrics", EVENT_BACKWARD, read_backward},
    {"dynamo_graph_break_reason", EVENT_BREAK},
    {"create_symbol", EVENT_SHAPE, read_shape},
    {"guard_added_fast", EVENT_SHAPE, read_shape},
    {"guard_added", EVENT_SHAPE, read_shape},
    {"symbolic_shape_specialization", EVENT_SHAPE, read_shape},
    {"aotautograd_cache_hit", EVENT_CACHE, NULL, CACHE_AOT_AUTOGRAD, CACHE_HIT},
    {"aotautograd_cache_miss", EVENT_CACHE, NULL, CACHE_AOT_AUTOGRAD, CACHE_MISS},
    {"aotautograd_cache_bypass", EVENT_CACHE, NULL, CACHE_AOT_AUTOGRAD, CACHE_BYPASS},
    {"fx_graph_cache_hit", EVENT_CACHE, NULL, CACHE_FX_GRAPH, CACHE_HIT},
    {"fx_graph_cache_miss", EVENT_CACHE, NULL, CACHE_FX_GRAPH, CACHE_MISS},
    {"fx_graph_cache_bypass", EVENT_CACHE, NULL, CACHE_FX_GRAPH, CACHE_BYPASS},
};

/* The records that say nothing of use here. Artifacts are named freely, so none is unknown. */
static bool is_idle(const struct trace_record *record)
{
    return slice_is(record->type, "chromium_event") || slice_starts(record->type, "describe_") ||
           slice_starts(record->json, "{\"artifact\"") || slice_ends(record->type, "_graph") ||
           slice_among(
               record->type,
               "inductor_output_code compilation_metrics_runtime expression_created "
               "create_unbacked_symbol propagate_real_tensors propagate_real_tensors_provenance "
               "exported_program link dump_file graph_dump optimize_ddp_split_child stack "
               "aot_autograd_backward_compilation_metrics bwd_compilation_metrics_runtime "
               "missing_fake_kernel mismatched_fake_kernel");
}

static bool read_envelope(struct note *note, const struct note_type *type, struct slice json)
{
    enum { BODY, RANK, FRAME, COMPILE, AUTOGRAD, KEYS };
    const char *const keys[KEYS] = {type->name, "rank", "frame_id", "frame_compile_id",
                                    "compiled_autograd_id"};
    struct slice values[KEYS];
    if (!fields_pick(json, keys, KEYS, values))
        return false;
    note->body = values[BODY];
    trace_set_origin(&note->arena, &note->event.origin,
                     (struct trace_ids){field_index(values[RANK]), field_index(values[FRAME]),
                                        field_index(values[COMPILE]),
                                        field_index(values[AUTOGRAD])});
    return true;
}

static const struct note_type *type_of(struct slice name)
{
    for (size_t i = 0; name.len > 0 && i < COUNT_OF(note_types); i++)
        if (note_types[i].name[0] == name.ptr[0] && slice_is(name, note_types[i].name))
            return &note_types[i];
    return NULL;
}

bool notes_take(struct listener *listener, const struct trace_record *record, uint32_t line,
                struct event *pending)
{
    struct doc *doc = listener->doc;
    const struct note_type *type = type_of(record->type);
    if (!type) {
        if (!slice_ends(record->json, "}"))
            tally_record(&doc->corrupt, line);
        else if (is_idle(record))
            doc->is_trace = true;
        else
            tally_record(&doc->unknown, line);
        return false;
    }
    struct note note = {listener, .event = {type->kind, line, record->origin, record->time,
                                            .cache = type->cache, .result = type->result}};
    const bool whole = read_envelope(&note, type, record->json);
    doc->is_trace |= whole;
    if (!whole) {
        tally_record(&doc->corrupt, line);
    } else if (type->kind == EVENT_BREAK) {
        *pending = note.event;
        pending->origin.compile_id = arena_copy(listener->scratch, note.event.origin.compile_id);
    } else if (!type->read || type->read(&note)) {
        listener_emit(listener, &note.event);
    }
    arena_free(&note.arena);
    return whole && type->kind == EVENT_BREAK;
}

void notes_take_message(struct listener *listener, struct slice payload, struct event *pending)
{
    struct arena arena = {0};
    if (message_read(&arena, payload, pending) && pending->kind == EVENT_BREAK)
        listener_emit(listener, pending);
    else
        tally_record(&listener->doc->unknown, pending->line);
    arena_free(&arena);
}
