/* A chromium_event has one member on each line: "name" and "ts" first, and "ph" after its "args".
 * "B" begins a pass and "E" ends it. Instants repeat other records, and count for nothing. */
#include "read/item/listen.h"

/* All of one name in one compile share a cost, so that memory follows the compiles. */
static void add_time(struct listener *listener, double seconds)
{
    const struct origin *origin = &listener->writer->outermost;
    const uint32_t id = intern_copy(&listener->pass_names, buf_slice(&listener->text));
    if (id == listener->latest_passes.len)
        VEC_PUSH(listener->scratch, listener->latest_passes, NULL);
    struct cost **latest = &listener->latest_passes.at[id];
    if (!*latest || !is_same_compile(&(*latest)->origin, origin))
        *latest = cost_add(
            listener,
            (struct cost){COST_PASS, listener->record.line, *origin,
                          .pass = {keep_once(&listener->texts, buf_slice(&listener->text))}});
    (*latest)->pass.seconds += seconds;
}

static void begin_pass(struct listener *listener)
{
    if (listener->writer->passes.len < MAX_NESTING)
        VEC_PUSH(listener->scratch, listener->writer->passes,
                 (struct open_pass){hash_bytes(buf_slice(&listener->text)), listener->timestamp});
}

/* An exception may have left passes inside it without an end. */
static void end_pass(struct listener *listener)
{
    struct writer_state *writer = listener->writer;
    const uint64_t name_hash = hash_bytes(buf_slice(&listener->text));
    size_t depth = writer->passes.len;
    double inside = 0;
    do {
        if (depth-- == 0)
            return;
        inside += writer->passes.at[depth].inside;
    } while (writer->passes.at[depth].name_hash != name_hash);
    const double whole = listener->timestamp - writer->passes.at[depth].start;
    writer->passes.len = depth;
    if (depth > 0 && whole > 0)
        VEC_LAST(writer->passes).inside += whole;
    if (whole > inside)
        add_time(listener, (whole - inside) / 1e6);
}

/* Without the fraction. strtod would take longer than all the rest. */
static double whole_number(struct slice text)
{
    enum { MOST_DIGITS = 18 };
    const struct slice digits = slice_upto(slice_take(&text, is_digit), MOST_DIGITS);
    uint64_t number = 0;
    for (size_t i = 0; i < digits.len; i++)
        number = number * 10 + (uint64_t)(digits.ptr[i] - '0');
    return (double)number;
}

static void take_name(struct listener *listener, struct slice name)
{
    buf_add(&listener->text, name);
    listener->step_of = (struct slice){0};
    listener->step = slice_is(name, "cudagraphify.get_container") ? RECORDING_SET_UP
                     : slice_is(name, "CUDAGraphNode.record")     ? RECORDING_MADE
                                                                  : RECORDING_STEPS;
}

/* It comes long after its compile, which only its arguments name. */
static void add_step(struct listener *listener)
{
    struct cost cost = {COST_RECORDING, listener->record.line, listener->writer->outermost,
                        .recording = listener->step};
    cost.origin.compile_id = listener->step_of;
    cost_add(listener, cost);
    listener->may_record = true;
}

static void take_line(struct listener *listener, struct slice line)
{
    line = slice_trim_left(line);
    if (listener->text.len == 0) {
        if (slice_eat(&line, "\"name\": \""))
            take_name(listener, slice_upto(line, slice_find_byte(line, '"')));
    } else if (listener->timestamp < 0) {
        if (slice_eat(&line, "\"ts\": "))
            listener->timestamp = whole_number(line);
    } else if (slice_eat(&line, "\"ph\": \"")) {
        listener->take_payload = NULL;
        if (slice_starts(line, "B"))
            begin_pass(listener);
        else if (slice_starts(line, "E"))
            end_pass(listener);
        if (slice_starts(line, "B") && listener->step != RECORDING_STEPS)
            add_step(listener);
    } else if (listener->step != RECORDING_STEPS && slice_eat(&line, "\"compile_id\": \"")) {
        listener->step_of = keep_once(&listener->texts, slice_take(&line, is_id_byte));
    }
}

/* These are most of a trace's records, so the compile id is read only for the outermost pass. */
void pass_take_record(struct listener *listener, struct trace_record record, uint32_t line)
{
    struct writer_state *writer = listener->writer = listener_writer(listener, &record.origin);
    if (writer->passes.len == 0) {
        struct arena arena = {0};
        trace_record_place(&arena, &record, &(struct slice){0});
        writer->outermost = record.origin;
        writer->outermost.compile_id = keep_once(&listener->texts, record.origin.compile_id);
        arena_free(&arena);
    }
    listener->record.line = line;
    listener->text.len = 0;
    listener->timestamp = -1;
    listener->take_payload = take_line;
}
