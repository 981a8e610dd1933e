/* A chromium_event has one member on each line: "name" and "ts" first, and "ph" after its "args".
 * "B" begins a pass and "E" ends it. Instants repeat other records, and count for nothing. */
#include "read/item/cost_reader.h"

/* All of one name in one compile share a cost, so that memory follows the compiles. */
static void add_time(struct cost_reader *reader, double seconds)
{
    const struct origin *origin = &reader->writer->outermost;
    const uint32_t id = intern_copy(&reader->pass_names, buf_slice(&reader->text));
    if (id == reader->latest_passes.len)
        VEC_PUSH(reader->scratch, reader->latest_passes, NULL);
    struct cost **latest = &reader->latest_passes.at[id];
    if (!*latest || !is_same_compile(&(*latest)->origin, origin))
        *latest = cost_add(
            reader, (struct cost){COST_PASS, reader->record.line, *origin,
                                  .pass = {keep_once(&reader->texts, buf_slice(&reader->text))}});
    (*latest)->pass.seconds += seconds;
}

static void begin_pass(struct cost_reader *reader)
{
    if (reader->writer->passes.len < MAX_NESTING)
        VEC_PUSH(reader->scratch, reader->writer->passes,
                 (struct open_pass){hash_bytes(buf_slice(&reader->text)), reader->timestamp});
}

/* An exception may have left passes inside it without an end. */
static void end_pass(struct cost_reader *reader)
{
    struct cost_writer *writer = reader->writer;
    const uint64_t name_hash = hash_bytes(buf_slice(&reader->text));
    size_t depth = writer->passes.len;
    double inside = 0;
    do {
        if (depth-- == 0)
            return;
        inside += writer->passes.at[depth].inside;
    } while (writer->passes.at[depth].name_hash != name_hash);
    const double whole = reader->timestamp - writer->passes.at[depth].start;
    writer->passes.len = depth;
    if (depth > 0 && whole > 0)
        VEC_LAST(writer->passes).inside += whole;
    if (whole > inside)
        add_time(reader, (whole - inside) / 1e6);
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

static void take_name(struct cost_reader *reader, struct slice name)
{
    buf_add(&reader->text, name);
    reader->step_of = (struct slice){0};
    reader->step = slice_is(name, "cudagraphify.get_container") ? RECORDING_SET_UP
                   : slice_is(name, "CUDAGraphNode.record")     ? RECORDING_MADE
                                                                : RECORDING_STEPS;
}

/* It comes long after its compile, which only its arguments name. */
static void add_step(struct cost_reader *reader)
{
    struct cost cost = {COST_RECORDING, reader->record.line, reader->writer->outermost,
                        .recording = reader->step};
    cost.origin.compile_id = reader->step_of;
    cost_add(reader, cost);
    reader->may_record = true;
}

void pass_take_payload(struct cost_reader *reader, struct slice line)
{
    line = slice_trim_left(line);
    if (reader->text.len == 0) {
        if (slice_eat(&line, "\"name\": \""))
            take_name(reader, slice_upto(line, slice_find_byte(line, '"')));
    } else if (reader->timestamp < 0) {
        if (slice_eat(&line, "\"ts\": "))
            reader->timestamp = whole_number(line);
    } else if (slice_eat(&line, "\"ph\": \"")) {
        reader->take_payload = NULL;
        if (slice_starts(line, "B"))
            begin_pass(reader);
        else if (slice_starts(line, "E"))
            end_pass(reader);
        if (slice_starts(line, "B") && reader->step != RECORDING_STEPS)
            add_step(reader);
    } else if (reader->step != RECORDING_STEPS && slice_eat(&line, "\"compile_id\": \"")) {
        reader->step_of = keep_once(&reader->texts, slice_take(&line, is_id_byte));
    }
}
