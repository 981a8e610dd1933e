#include "input/trace.h"

#include <jansson.h>

static const struct record_type {
    const char *name;
    enum trace_payload payload;
} types[] = {
    {"fx_graph_runnable", PAYLOAD_TEXT},   {"dynamo_cpp_guards_str", PAYLOAD_TEXT},
    {"dynamo_guards", PAYLOAD_GUARD_LIST}, {"recompile_reasons", PAYLOAD_REASONS},
    {"compilation_metrics", PAYLOAD_NONE},
};

/* The type is the first key, or an artifact's name. Most records are never parsed beyond it. */
static struct slice type_name(struct slice text)
{
    if (!slice_eat(&text, "{\"artifact\": {\"name\": \""))
        slice_eat(&text, "{\"");
    return slice_upto(text, slice_find_byte(text, '"'));
}

static const struct record_type *type_of(struct slice text)
{
    const struct slice name = type_name(text);
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (slice_is(name, types[i].name))
            return &types[i];
    return NULL;
}

static json_t *parse(struct slice text)
{
    return json_loadb(text.ptr, text.len, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
}

static uint32_t number_in(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    const double number = json_number_value(value);
    return json_is_number(value) && number >= 0 && number < NONE ? (uint32_t)number : NONE;
}

static struct slice copy_string(struct arena *arena, const json_t *value)
{
    return json_is_string(value) ? arena_copy(arena, slice_of(json_string_value(value)))
                                 : (struct slice){0};
}

static void read_origin(struct arena *arena, const json_t *object, struct origin *origin)
{
    const uint32_t frame = number_in(object, "frame_id");
    const uint32_t compile = number_in(object, "frame_compile_id");
    const uint32_t autograd = number_in(object, "compiled_autograd_id");
    if (number_in(object, "rank") != NONE)
        origin->rank = number_in(object, "rank");
    if (frame != NONE && compile != NONE)
        origin->compile_id = autograd == NONE
                                 ? arena_printf(arena, "%u/%u", frame, compile)
                                 : arena_printf(arena, "!%u/%u/%u", autograd, frame, compile);
}

struct trace_record trace_read_record(struct arena *arena, struct slice text,
                                      const struct origin *origin)
{
    struct trace_record record = {.origin = *origin, .json = text};
    if (!slice_starts(text, "{\"") || origin->artifact.len > 0 || origin->compile_id.len > 0)
        return record;
    const struct record_type *type = type_of(text);
    if (slice_find_last(text, "\"has_payload\": ") != NOT_FOUND)
        record.payload = type ? type->payload : PAYLOAD_UNKNOWN;
    if (record.payload == PAYLOAD_UNKNOWN && slice_ends(type_name(text), "_graph"))
        trace_take_as_text(arena, &record);
    if (!type)
        return record;

    json_t *object = parse(text);
    read_origin(arena, object, &record.origin);
    record.origin.artifact = slice_of(type->name);
    const json_t *metrics = json_object_get(object, "compilation_metrics");
    const uint32_t line = number_in(metrics, "co_firstlineno");
    record.function = (struct function){copy_string(arena, json_object_get(metrics, "co_name")),
                                        copy_string(arena, json_object_get(metrics, "co_filename")),
                                        line == NONE ? 0 : line};
    json_decref(object);
    return record;
}

void trace_take_as_text(struct arena *arena, struct trace_record *record)
{
    json_t *object = parse(record->json);
    read_origin(arena, object, &record->origin);
    json_decref(object);
    record->origin.artifact = arena_copy(arena, type_name(record->json));
    record->payload = PAYLOAD_TEXT;
}

/* A line that is not the JSON it should be is kept as it is. */
struct slice trace_payload_line(struct arena *arena, enum trace_payload payload, struct slice text)
{
    struct slice element = slice_trim(text);
    if (payload == PAYLOAD_TEXT)
        return text;
    if (slice_is(element, "[") && payload == PAYLOAD_GUARD_LIST)
        return SLICE("GUARDS:");
    if (slice_is(element, "[") || slice_is(element, "]") || slice_is(element, "[]"))
        return SLICE("");
    slice_eat_suffix(&element, ",");
    json_t *value = parse(element);
    const json_t *string = json_is_object(value) ? json_object_get(value, "code") : value;
    if (json_is_string(string))
        text = copy_string(arena, string);
    json_decref(value);
    return text;
}
