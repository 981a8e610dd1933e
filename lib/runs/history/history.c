#include "runs/history/history.h"

#include "runs/history/internal.h"
#include "runs/history/link.h"

/* What a key stands for. All but the first are kept for each process. */
enum table { WRITER, FRAME_BY_ID, FRAME_BY_FUNCTION, ENTRY_BY_ID, LATEST_ENTRY, PENDING };

void history_begin(struct history *history, const struct compiles *compiles)
{
    *history = (struct history){.compiles = compiles, .latest_dump = NONE};
    history->slots.keys.arena = &history->arena;
}

void history_free(struct history *history)
{
    arena_free(&history->arena);
}

/* NONE at first. Valid until the next call. */
static uint32_t *slot_at(struct history *history, const uint32_t numbers[4], struct slice name)
{
    enum { NUMBERS = 4 * sizeof *numbers, LONGEST_NAME = 1024 };
    char key[NUMBERS + LONGEST_NAME];
    name = slice_upto(name, LONGEST_NAME);
    memcpy(key, numbers, NUMBERS);
    memcpy(key + NUMBERS, name.len ? name.ptr : "", name.len);
    return map_slot(&history->slots, (struct slice){key, NUMBERS + name.len}, NONE);
}

static uint32_t *slot(struct history *history, enum table table, uint32_t writer, struct slice name)
{
    return slot_at(history, (uint32_t[4]){table, writer}, name);
}

/* A process has no rank tag until it has joined its group, and keeps its cache entries then. */
static uint32_t writer_of(struct history *history, const struct origin *origin)
{
    const uint32_t input = origin->logged ? history->input : NONE;
    const uint32_t own[4] = {WRITER, input, origin->rank, origin->process},
                   untagged[4] = {WRITER, input, NONE, origin->process};
    uint32_t writer = *slot_at(history, own, SLICE(""));
    if (writer != NONE)
        return writer;
    writer = origin->process != 0 ? *slot_at(history, untagged, SLICE("")) : NONE;
    return *slot_at(history, own, SLICE("")) = writer != NONE ? writer : history->writers++;
}

static uint32_t add_frame(struct history *history, const struct origin *origin)
{
    VEC_PUSH(&history->arena, history->frames,
             (struct frame){compile_frame(origin->compile_id), origin->rank, .last_entry = NONE,
                            .last_recompile = NONE});
    return (uint32_t)history->frames.len - 1;
}

/* Compile ids start again after torch._dynamo.reset(), and in a log of several runs. */
static uint32_t frame_of(struct history *history, uint32_t writer, const struct origin *origin)
{
    uint32_t *frame = slot(history, FRAME_BY_ID, writer, compile_frame(origin->compile_id));
    const uint32_t last = *frame == NONE ? NONE : history->frames.at[*frame].last_entry;
    const bool restarted = last != NONE && origin->compile_id.len > 0 &&
                           compile_number(origin->compile_id) <=
                               compile_number(history->entries.at[last].set->origin.compile_id);
    if (*frame == NONE || restarted)
        *frame = add_frame(history, origin);
    return *frame;
}

static struct recompile *add_recompile(struct history *history, uint32_t writer,
                                       const struct origin *origin, struct place place)
{
    const uint32_t latest = *slot(history, LATEST_ENTRY, writer, SLICE(""));
    VEC_PUSH(&history->arena, history->recompiles,
             (struct recompile){.origin = *origin,
                                .file = place.file,
                                .line = place.line,
                                .frame = NONE,
                                .first_miss = (uint32_t)history->misses.len,
                                .lead = NONE,
                                .newest = NONE,
                                .previous = NONE,
                                .next = NONE,
                                .entry = NONE,
                                .latest_entry = latest,
                                .writer = writer});
    return &VEC_LAST(history->recompiles);
}

static uint32_t *frame_by_function(struct history *history, const struct recompile *recompile)
{
    const struct function *function = &recompile->report->function;
    const uint32_t numbers[4] = {FRAME_BY_FUNCTION, recompile->writer, function->line,
                                 (uint32_t)hash_bytes(function->file)};
    return slot_at(history, numbers, function->name);
}

static void join_frame(struct history *history, struct recompile *recompile, uint32_t frame)
{
    recompile->frame = frame;
    if (!recompile->report || recompile->report->function.name.len == 0)
        return;
    history->frames.at[frame].function = recompile->report->function;
    *frame_by_function(history, recompile) = frame;
}

/* Up to 2.3 a recompile message has no compile id, but its process prints the new set next. */
static bool led_to(const struct history *history, const struct recompile *recompile,
                   const struct cache_entry *entry)
{
    if (recompile->limit)
        return false;
    if (recompile->origin.compile_id.len > 0)
        return slice_equal(recompile->origin.compile_id, entry->set->origin.compile_id);
    const struct slice name = history->frames.at[entry->frame].function.name;
    return name.len == 0 || slice_equal(name, recompile->report->function.name);
}

static void explain_entry(struct history *history, uint32_t writer, uint32_t index)
{
    const struct cache_entry *entry = &history->entries.at[index];
    const uint32_t pending = *slot(history, PENDING, writer, SLICE(""));
    *slot(history, PENDING, writer, SLICE("")) = NONE;
    if (!is_recompile_id(entry->set->origin.compile_id))
        return;
    struct recompile *recompile =
        pending != NONE && led_to(history, &history->recompiles.at[pending], entry)
            ? &history->recompiles.at[pending]
            : add_recompile(history, writer, &entry->set->origin,
                            place_at(entry->set->file, entry->set->line));
    recompile->entry = index;
    recompile->origin.compile_id = entry->set->origin.compile_id;
    join_frame(history, recompile, entry->frame);
}

void history_add_set(struct history *history, const struct guard_set *set)
{
    const uint32_t writer = writer_of(history, &set->origin);
    const uint32_t index = (uint32_t)history->entries.len;
    const uint32_t frame = frame_of(history, writer, &set->origin);
    const uint32_t latest = *slot(history, LATEST_ENTRY, writer, SLICE(""));
    VEC_PUSH(&history->arena, history->entries,
             (struct cache_entry){set, frame, history->frames.at[frame].last_entry, latest});
    history->frames.at[frame].last_entry = index;
    history->frames.at[frame].entries++;
    explain_entry(history, writer, index);
    *slot(history, LATEST_ENTRY, writer, SLICE("")) = index;
    if (set->origin.compile_id.len > 0)
        *slot(history, ENTRY_BY_ID, writer, set->origin.compile_id) = index;
    else
        history->latest_dump = index;
}

/* A dump has no id. It is taken for the failed set only by a report that has a single set. */
static uint32_t failed_entry(struct history *history, const struct recompile *recompile,
                             const struct failure *failure)
{
    const struct failure_report *report = recompile->report;
    const uint32_t by_id = failure->failed_id.len > 0
                               ? *slot(history, ENTRY_BY_ID, recompile->writer, failure->failed_id)
                               : NONE;
    if (by_id != NONE)
        return recompile->frame == NONE || history->entries.at[by_id].frame == recompile->frame
                   ? by_id
                   : NONE;
    if (report->form == REPORT_DEBUG_INFO && recompile->latest_entry != NONE)
        return recompile->latest_entry;
    const uint32_t dump = history->latest_dump;
    const bool is_only_dump = dump != NONE && history->entries.len == 1;
    return is_only_dump && report->failures.at[0].line == VEC_LAST(report->failures).line ? dump
                                                                                          : NONE;
}

/* An exception has no prefix to name its process, so it is matched with its rank's last message. */
static bool was_just_logged(const struct history *history, const struct failure_report *report)
{
    enum { MOST_BETWEEN = 64 };
    for (size_t i = history->recompiles.len, tried = 0; i-- > 0 && tried < MOST_BETWEEN; tried++) {
        const struct recompile *earlier = &history->recompiles.at[i];
        if (earlier->origin.rank == report->origin.rank)
            return earlier->report && earlier->file == report->file && earlier->entry == NONE &&
                   failure_report_repeats(report, earlier->report);
    }
    return false;
}

/* A paste may lack the heading that names the function, but the compile id is the same. */
static bool is_limit_of(const struct failure_report *report, const struct recompile *recompile)
{
    return report->form == REPORT_LIMIT &&
           (report->repeats ||
            (!recompile->limit && recompile->report && recompile->report->function.name.len == 0 &&
             report->origin.compile_id.len > 0 &&
             slice_equal(report->origin.compile_id, recompile->origin.compile_id)));
}

void history_add_report(struct history *history, const struct failure_report *report)
{
    const uint32_t writer = writer_of(history, &report->origin);
    const uint32_t pending = *slot(history, PENDING, writer, SLICE(""));
    if (pending != NONE && is_limit_of(report, &history->recompiles.at[pending])) {
        history->recompiles.at[pending].limit = report;
        history_name_frame(history, &report->origin, &report->function);
        return;
    }
    if (report->repeats || (report->raised && was_just_logged(history, report)) ||
        (report->form == REPORT_DEBUG_INFO && report->failures.len == 0))
        return;
    const uint32_t index = (uint32_t)history->recompiles.len;
    struct recompile *recompile =
        add_recompile(history, writer, &report->origin, place_at(report->file, report->line));
    history->has_messages |= report->form == REPORT_RECOMPILE;
    recompile->report = report;
    recompile->limit = report->form == REPORT_LIMIT ? report : NULL;
    recompile->miss_count = (uint32_t)report->failures.len;
    if (report->origin.compile_id.len > 0)
        join_frame(history, recompile, frame_of(history, writer, &report->origin));
    for (size_t i = 0; i < report->failures.len; i++) {
        const struct failure *failure = &report->failures.at[i];
        const uint32_t entry = failed_entry(history, recompile, failure);
        VEC_PUSH(&history->arena, history->misses,
                 (struct miss){failure, index, entry, NONE, NONE});
    }
    if (report->form != REPORT_DEBUG_INFO)
        *slot(history, PENDING, writer, SLICE("")) = index;
}

void history_add_bare(struct history *history, const struct origin *origin, struct place place,
                      bool is_capture)
{
    const uint32_t writer = writer_of(history, origin);
    const struct origin all_captures = {origin->rank, .compile_id = SLICE("!/0")};
    const uint32_t frame = frame_of(history, writer, is_capture ? &all_captures : origin);
    if (is_capture)
        history->frames.at[frame].function.name = SLICE("backward");
    join_frame(history, add_recompile(history, writer, origin, place), frame);
}

void history_name_frame(struct history *history, const struct origin *origin,
                        const struct function *function)
{
    const uint32_t writer = writer_of(history, origin);
    const uint32_t frame = *slot(history, FRAME_BY_ID, writer, compile_frame(origin->compile_id));
    if (frame != NONE)
        history->frames.at[frame].function = *function;
}

static void find_frame(struct history *history, struct recompile *recompile)
{
    const uint32_t entry =
        recompile->miss_count > 0 ? history->misses.at[recompile->first_miss].entry : NONE;
    uint32_t frame =
        entry != NONE ? history->entries.at[entry].frame : *frame_by_function(history, recompile);
    if (frame == NONE)
        frame = *frame_by_function(history, recompile) = add_frame(history, &recompile->origin);
    join_frame(history, recompile, frame);
}

static void chain(struct history *history, uint32_t index)
{
    struct recompile *recompile = &history->recompiles.at[index];
    uint32_t *last = &history->frames.at[recompile->frame].last_recompile;
    recompile->previous = *last;
    if (*last != NONE)
        history->recompiles.at[*last].next = index;
    *last = index;
}

void history_finish(struct history *history)
{
    for (size_t i = 0; i < history->recompiles.len; i++)
        if (history->recompiles.at[i].frame == NONE)
            find_frame(history, &history->recompiles.at[i]);
    for (uint32_t i = 0; i < history->misses.len; i++) {
        struct miss *miss = &history->misses.at[i];
        link_miss(history, miss);
        if (miss->entry != NONE)
            VEC_PUSH(&history->arena, history->entries.at[miss->entry].misses, i);
    }
    for (uint32_t i = 0; i < history->recompiles.len; i++) {
        struct recompile *recompile = &history->recompiles.at[i];
        chain(history, i);
        nearest_choose(history, recompile);
        recompile->compile =
            compiles_find(history->compiles, recompile->file, recompile->line, &recompile->origin);
        recompile->hit_limit =
            recompile->limit || (recompile->entry == NONE && recompile->compile &&
                                 recompile->compile->result == RESULT_LIMIT);
    }
}
