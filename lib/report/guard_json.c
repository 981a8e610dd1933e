#include "report/guard_json.h"

#include "guard/advice.h"
#include "guard/diagnose.h"

static void write_set(struct json_writer *json, const struct history *history, uint32_t entry)
{
    const struct guard_set *set = history->entries.at[entry].set;
    json_begin_object(json, NULL);
    json_put_optional(json, "compile_id", set->origin.compile_id);
    json_put_index(json, "rank", set->origin.rank);
    json_put_line(json, "line", set->line);
    json_put_text(json, "file", set->file);
    json_put_optional(json, "function",
                      history->frames.at[history->entries.at[entry].frame].function.name);
    json_put_bool(json, "cut_off", set->cut_off);
    json_begin_array(json, "guards");
    for (uint32_t i = 0; i < set->len; i++) {
        if (set->at[i].role != GUARD_LEAF)
            continue;
        json_begin_object(json, NULL);
        json_put_line(json, "line", set->at[i].line);
        json_put_optional(json, "kind", set->at[i].kind);
        if (guard_owner(set, i).ptr)
            json_put_slice(json, "source", guard_owner(set, i));
        else
            json_put_null(json, "source");
        json_put_slice(json, "code", set->at[i].code);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

static void write_diagnosis(struct json_writer *json, const struct diagnosis *diagnosis)
{
    json_put_text(json, "cause", advice_for(diagnosis->reading.cause)->name);
    json_put_optional(json, "source", diagnosis->reading.subject);
    json_put_optional(json, "old_value", diagnosis->reading.old);
    json_put_optional(json, "new_value", diagnosis->reading.new);
    json_put_optional(json, "user_file", diagnosis->at.file);
    json_put_line(json, "user_line", diagnosis->at.line);
    json_put_slice(json, "summary", diagnosis->headline);
    json_put_slice(json, "remedy", diagnosis->remedy);
}

static uint32_t line_of(const struct history *history, uint32_t entry, uint32_t guard)
{
    return guard == NONE ? 0 : history->entries.at[entry].set->at[guard].line;
}

static void write_failure(struct json_writer *json, struct history *history, uint32_t index)
{
    const struct miss *miss = &history->misses.at[index];
    const struct recompile *recompile = &history->recompiles.at[miss->recompile];
    struct arena arena = {0};
    const struct diagnosis diagnosis = diagnose_miss(&arena, history, index);
    json_begin_object(json, NULL);
    json_put_line(json, "line", miss->failure->line);
    json_put_optional(json, "compile_id", recompile->report->origin.compile_id);
    json_put_optional(json, "failed_id", miss->failure->failed_id);
    json_put_index(json, "rank", recompile->origin.rank);
    json_put_slice(json, "reason", miss->failure->reason);
    json_put_line(json, "guard_line", line_of(history, miss->entry, miss->guard));
    json_put_line(json, "manager_line", line_of(history, miss->entry, miss->manager));
    json_put_text(json, "file", recompile->file);
    json_put_bool(json, "newest", recompile->lead == index);
    write_diagnosis(json, &diagnosis);
    json_end_object(json);
    arena_free(&arena);
}

static void write_recompile(struct json_writer *json, struct history *history, uint32_t index)
{
    const struct recompile *recompile = &history->recompiles.at[index];
    struct arena arena = {0};
    const struct diagnosis diagnosis = diagnose_recompile(&arena, history, index);
    json_begin_object(json, NULL);
    json_put_line(json, "line", recompile->line);
    json_put_optional(json, "compile_id", recompile->origin.compile_id);
    json_put_index(json, "rank", recompile->origin.rank);
    json_put_text(json, "file", recompile->file);
    json_put_optional(json, "function", history->frames.at[recompile->frame].function.name);
    json_put_bool(json, "hit_limit", recompile->limit);
    json_put_bool(json, "inferred", diagnosis.inferred);
    write_diagnosis(json, &diagnosis);
    json_end_object(json);
    arena_free(&arena);
}

void guard_json_fields(struct json_writer *json, struct run *run)
{
    struct history *history = &run->history;
    json_begin_array(json, "guard_sets");
    for (size_t i = 0; i < run->entries.len; i++)
        write_set(json, history, run->entries.at[i]);
    json_end_array(json);
    json_begin_array(json, "failures");
    for (size_t i = 0; i < run->recompiles.len; i++) {
        const struct recompile *recompile = &history->recompiles.at[run->recompiles.at[i]];
        for (uint32_t j = 0; j < recompile->miss_count; j++)
            write_failure(json, history, recompile->first_miss + j);
    }
    json_end_array(json);
    json_begin_array(json, "recompiles");
    for (size_t i = 0; i < run->recompiles.len; i++)
        write_recompile(json, history, run->recompiles.at[i]);
    json_end_array(json);
}
