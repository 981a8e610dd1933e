#include "runs/explain/json.h"

#include "runs/explain/report.h"

static void write_set(struct json_writer *json, const struct history *history, uint32_t entry,
                      const struct guard_filter *filter)
{
    struct arena arena = {0};
    struct buf scratch = {.arena = &arena};
    const struct guard_set *set = entry_set(history, entry);
    json_begin_object(json, NULL);
    json_put_origin(json, &set->origin);
    json_put_line(json, "line", set->line);
    json_put_text(json, "file", set->file);
    json_put_optional(json, "function", entry_frame(history, entry)->function.name);
    json_put_bool(json, "cut_off", set->cut_off);
    json_put_amount(json, "latency_us", set->latency > 0 ? set->latency : -1);
    json_begin_array(json, "guards");
    for (uint32_t i = 0; i < set->len; i++) {
        if (set->at[i].role != GUARD_LEAF || !filter_accepts(filter, set, i, &scratch))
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
    arena_free(&arena);
}

static void write_diagnosis(struct json_writer *json, const struct finding *finding)
{
    json_put_text(json, "cause", finding->cause->name);
    json_put_optional(json, "source", finding->reading.subject);
    json_put_optional(json, "old_value", finding->reading.older);
    json_put_optional(json, "new_value", finding->reading.newer);
    json_put_user_line(json, &finding->at);
    json_put_slice(json, "summary", finding->headline);
    json_put_slice(json, "remedy", finding->remedy);
    json_put_optional(json, "risk", finding->risk);
}

static uint32_t line_of(const struct history *history, uint32_t entry, uint32_t guard)
{
    return guard == NONE ? 0 : entry_set(history, entry)->at[guard].line;
}

static void write_failure(struct json_writer *json, struct history *history, uint32_t index)
{
    const struct miss *miss = &history->misses.at[index];

    struct arena arena = {0};
    const struct finding finding = diagnose_miss(&arena, history, index);
    const struct recompile *recompile = finding.recompile;
    json_begin_object(json, NULL);
    json_put_line(json, "line", miss->failure->line);
    json_put_optional(json, "compile_id", recompile->report->origin.compile_id);
    json_put_optional(json, "failed_id", miss->failure->failed_id);
    json_put_index(json, "rank", recompile->origin.rank);
    json_put_slice(json, "reason", miss->failure->reason);
    json_put_line(json, "guard_line", line_of(history, miss->entry, miss->guard));
    json_put_line(json, "manager_line", line_of(history, miss->entry, miss->manager));
    json_put_text(json, "file", recompile->file);
    json_put_bool(json, "newest", recompile->newest == index);
    json_put_bool(json, "leads", recompile->lead == index);
    write_diagnosis(json, &finding);
    json_end_object(json);
    arena_free(&arena);
}

static void write_recompile(struct json_writer *json, const struct finding *finding)
{
    const struct recompile *recompile = finding->recompile;
    json_begin_object(json, NULL);
    json_put_line(json, "line", recompile->line);
    json_put_origin(json, &recompile->origin);
    json_put_text(json, "file", recompile->file);
    json_put_optional(json, "function", finding->function->name);
    json_put_bool(json, "hit_limit", finding->recompile->hit_limit);
    json_put_bool(json, "inferred", finding->inferred);
    write_diagnosis(json, finding);
    json_end_object(json);
}

/* In order of line, although the messages of two ranks can interleave. */
static void write_failures(struct json_writer *json, const struct findings *findings)
{
    struct arena arena = {0};
    VEC(struct sort_entry) misses = {0};
    uint64_t input = 0;
    for (size_t i = 0; i < findings->len; i++) {
        const struct recompile *recompile = findings->at[i].recompile;
        input += i > 0 && recompile->file != findings->at[i - 1].recompile->file;
        for (uint32_t j = recompile->first_miss; j - recompile->first_miss < recompile->miss_count;
             j++)
            VEC_PUSH(&arena, misses,
                     (struct sort_entry){
                         input << 32 | findings->history->misses.at[j].failure->line, j});
    }
    VEC_SORT(misses, compare_sort_entries);
    for (size_t i = 0; i < misses.len; i++)
        write_failure(json, findings->history, misses.at[i].index);
    arena_free(&arena);
}

static void write_stats(struct json_writer *json, const struct findings *findings,
                        const struct guard_filter *filter)
{
    static const char *const keys[TALLY_KINDS] = {"by_kind", "by_source", "by_user_line"};
    struct arena arena = {0};
    const struct guard_stats stats = findings_stats(&arena, findings, filter);
    json_begin_object(json, "stats");
    json_put_number(json, "guards", stats.guards);
    json_put_number(json, "internal", stats.internal);
    for (int kind = 0; kind < TALLY_KINDS; kind++) {
        json_begin_array(json, keys[kind]);
        for (size_t i = 0; i < stats.tallies[kind].len; i++) {
            json_begin_object(json, NULL);
            json_put_slice(json, "name", stats.tallies[kind].at[i].name);
            json_put_number(json, "guards", stats.tallies[kind].at[i].count);
            json_put_number(json, "internal", stats.tallies[kind].at[i].internal);
            json_end_object(json);
        }
        json_end_array(json);
    }
    json_begin_array(json, "duplicates");
    VEC_EACH (const struct duplicate, duplicate, stats.duplicates) {
        json_begin_object(json, NULL);
        json_put_text(json, "file", duplicate->set->file);
        json_put_line(json, "line", duplicate->set->at[duplicate->again].line);
        json_put_line(json, "first_line", duplicate->set->at[duplicate->first].line);
        json_put_slice(json, "code", duplicate->set->at[duplicate->again].code);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
    arena_free(&arena);
}

static void write_limits(struct json_writer *json, const char *name, breach_vec breaches)
{
    json_begin_array(json, name);
    for (size_t i = 0; i < breaches.len; i++) {
        json_begin_object(json, NULL);
        json_put_text(json, "limit", limit_name(breaches.at[i].limit));
        json_put_text(json, "file", breaches.at[i].place.file);
        json_put_line(json, "line", breaches.at[i].place.line);
        json_put_slice(json, "message", breaches.at[i].message);
        json_end_object(json);
    }
    json_end_array(json);
}

void explain_json(FILE *out, const struct findings *findings, const struct run_views *views)
{
    struct json_writer *json = &(struct json_writer){.out = out};
    const struct run *run = findings->run;
    bool cut_off = false;
    for (size_t i = 0; i < run->files.count; i++)
        cut_off |= doc_cut_off_at(&run->files.docs[i]) != NONE;
    json_begin_object(json, NULL);
    json_put_bool(json, "cut_off", cut_off);
    json_put_optional(json, "crash", run_failure(&findings->run->arena, run));
    json_begin_array(json, "guard_sets");
    for (size_t i = 0; i < run->entries.len; i++)
        write_set(json, findings->history, run->entries.at[i], views->filter);
    json_end_array(json);
    json_begin_array(json, "failures");
    write_failures(json, findings);
    json_end_array(json);
    json_begin_array(json, "recompiles");
    for (size_t i = 0; i < findings->len; i++)
        write_recompile(json, &findings->at[i]);
    json_end_array(json);
    json_put_run(json, findings);
    if (views->stats)
        write_stats(json, findings, views->filter);
    if (views->verdict) {
        json_put_bool(json, "passed", verdict_passes(views->verdict));
        write_limits(json, "broken_limits", views->verdict->breaches);
        write_limits(json, "unchecked_limits", views->verdict->doubts);
    }
    json_end_object(json);
}
