#include "compare/ranks/internal.h"

#include "base/input/trace.h"
#include "read/graph/spelling.h"

#include <jansson.h>

const char *const schedule_records[] = {"inductor_collective_schedule", "graph_execution"};
_Static_assert(COUNT_OF(schedule_records) == SCHEDULE_KINDS, "one name per kind");

struct reader {
    struct arena *arena;
    struct slice rest;
    uint32_t next_line;
    const char *file;
    schedule_vec *schedules;
};

static bool next_line(struct reader *reader, struct line *line)
{
    if (!slice_next_line(&reader->rest, &line->text))
        return false;
    line->number = reader->next_line++;
    return true;
}

/* The lines up to the next record, without their wrappers. */
static void read_payload(struct reader *reader, margin marks, struct schedule *schedule)
{
    struct line line;
    for (struct reader ahead = *reader; next_line(&ahead, &line); *reader = ahead) {
        struct prefix prefix = {0};
        line.text = peel_line_end(line.text);
        if (line.text.len > 0 && line.text.ptr[0] != '\t')
            prefix_peel(&line.text, &prefix);
        if (prefix.origin.logged)
            return;
        peel_margin(&line.text, marks);
        line.text = slice_trim(line.text);
        if (line.text.len > 0)
            VEC_PUSH(reader->arena, schedule->entries, line);
    }
}

/* ["torch.ops...", null], or {"graph_execution_order": [{"compile_id": "0/0"}]} */
static struct slice entry_text(struct arena *arena, const json_t *entry)
{
    const json_t *value =
        json_object_size(entry) == 1 ? json_object_get(entry, "compile_id") : NULL;
    value = value ? value : entry;
    if (json_is_string(value))
        return arena_copy(arena, target_short(slice_of(json_string_value(value))));
    const size_t len = json_dumpb(value, NULL, 0, JSON_ENCODE_ANY);
    char *text = ARENA_NEW(arena, char, len);
    return (struct slice){text, json_dumpb(value, text, len, JSON_ENCODE_ANY)};
}

/* PyTorch prints an entry to a line, between lines that hold only brackets or a key. */
static bool holds_entry(struct slice line)
{
    return !slice_among(line, "[ ] { } },") && !slice_ends(line, "[");
}

/* Replaces the lines by the entries that they spell, unless they are no such JSON. */
static void decode_payload(struct arena *arena, struct schedule *schedule)
{
    struct arena scratch = {0};
    struct buf text = {.arena = &scratch};
    index_vec numbers = {0};
    for (size_t i = 0; i < schedule->entries.len; i++) {
        buf_add(&text, schedule->entries.at[i].text);
        if (i == 0 || holds_entry(schedule->entries.at[i].text))
            VEC_PUSH(&scratch, numbers, schedule->entries.at[i].number);
    }
    json_t *payload = json_loadb(buf_slice(&text).ptr, text.len, JSON_DISABLE_EOF_CHECK, NULL);
    const json_t *list =
        json_is_object(payload) ? json_object_get(payload, "graph_execution_order") : payload;
    if (json_is_array(list)) {
        const size_t count = json_array_size(list);
        schedule->entries.len = 0;
        for (size_t i = 0; i < count; i++)
            VEC_PUSH(arena, schedule->entries,
                     (struct line){entry_text(arena, json_array_get(list, i)),
                                   numbers.at[numbers.len == count + 1 ? i + 1 : 0]});
    }
    json_decref(payload);
    arena_free(&scratch);
}

/* PyTorch records no schedule for a graph without collectives, nor for one from the cache. The
 * cache's record follows every graph, so it holds the place of those among the others. */
static void end_graph(struct reader *reader, const struct origin *origin, bool from_cache)
{
    schedule_vec *schedules = reader->schedules;
    struct schedule *last = NULL;
    for (size_t i = schedules->len; !last && i-- > 0 && schedules->at[i].file == reader->file;)
        if (schedules->at[i].origin.rank == origin->rank)
            last = &schedules->at[i];
    if (!from_cache && last && !last->ended && is_graph_of(last, origin->compile_id))
        last->ended = true;
    else
        VEC_PUSH(reader->arena, *schedules,
                 (struct schedule){SCHEDULE_COLLECTIVES, *origin, reader->file,
                                   .from_cache = from_cache, .ended = true});
}

static void read_record(struct reader *reader, struct trace_record *record, margin marks)
{
    struct schedule schedule = {.file = reader->file};
    while (schedule.kind < SCHEDULE_KINDS &&
           !slice_is(record->type, schedule_records[schedule.kind]))
        schedule.kind++;
    const bool hit = slice_among(record->type, "fx_graph_cache_hit fx_graph_bundled_cache_hit");
    const bool compiled = slice_among(record->type, "fx_graph_cache_miss fx_graph_cache_bypass");
    if (schedule.kind == SCHEDULE_KINDS && !hit && !compiled)
        return;
    struct slice body;
    trace_record_place(reader->arena, record, &body);
    if (hit || compiled) {
        end_graph(reader, &record->origin, hit);
        return;
    }
    schedule.origin = record->origin;
    read_payload(reader, marks, &schedule);
    decode_payload(reader->arena, &schedule);
    VEC_PUSH(reader->arena, *reader->schedules, schedule);
}

/* Inductor's cache logs a hit, a miss or a bypass for each graph. */
static void read_logged(struct reader *reader, struct slice text, const struct origin *origin)
{
    static const char *const compiled[] = {"fx graph cache miss for key ",
                                           "Bypassing FX Graph Cache because "};
    const bool hit = slice_starts(text, "fx graph cache hit for key ");
    if (hit || STARTS_WITH_ANY(text, compiled))
        end_graph(reader, origin, hit);
}

void schedules_read(struct arena *arena, const struct source *source, schedule_vec *schedules)
{
    struct reader reader = {arena, source->text, source->first_line, source->name, schedules};
    for (struct line line; next_line(&reader, &line);) {
        if (slice_starts(line.text, "\t") || !(slice_contains(line.text, TRACE_MARK "artifact") ||
                                               slice_contains(line.text, "graph cache ") ||
                                               slice_contains(line.text, "Graph Cache ")))
            continue;
        struct prefix prefix;
        struct trace_record record;
        struct slice text = peel_line_end(line.text);
        prefix_peel(&text, &prefix);
        if (prefix.origin.logged && trace_record_read(&record, text, &prefix))
            read_record(&reader, &record, prefix.outer);
        else if (prefix.origin.logged)
            read_logged(&reader, slice_trim_left(text), &prefix.origin);
    }
}
