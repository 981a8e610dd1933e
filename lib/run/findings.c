#include "run/findings.h"

#include "run/advice.h"

static void group_key(struct buf *key, const struct history *history, const struct finding *finding)
{
    const struct frame *frame = &history->frames.at[finding->recompile->frame];
    const struct function *function = &frame->function;
    const struct diagnosis *diagnosis = &finding->diagnosis;
    key->len = 0;
    buf_printf(key, "%.*s\n%.*s\n%u\n%s\n%.*s",
               SLICE_ARGS(function->name.len ? function->name : frame->id),
               SLICE_ARGS(function->file), function->line,
               advice_for(diagnosis->reading.cause)->name, SLICE_ARGS(diagnosis->headline));
    /* Here the new value lists the keys that changed. */
    if (diagnosis->reading.cause == CAUSE_GLOBAL_STATE)
        buf_add(key, diagnosis->reading.newer);
}

static int compare_groups(const void *left, const void *right)
{
    const struct finding_group *a = left, *b = right;
    if (a->members.len != b->members.len)
        return a->members.len > b->members.len ? -1 : 1;
    return (a->members.at[0] > b->members.at[0]) - (a->members.at[0] < b->members.at[0]);
}

struct findings findings_of(struct run *run)
{
    struct history *history = &run->history;
    struct arena *arena = &run->arena, scratch = {0};
    struct findings findings = {
        run, history, ARENA_NEW(arena, struct finding, run->recompiles.len), run->recompiles.len,
        .inferred_in = ARENA_NEW(arena, const struct finding *, history->entries.len)};
    struct intern keys = {.arena = &scratch};
    struct buf key = {.arena = &scratch};
    for (size_t i = 0; i < run->recompiles.len; i++) {
        struct finding *finding = &findings.at[i];
        finding->recompile = &history->recompiles.at[run->recompiles.at[i]];
        finding->diagnosis = diagnose_recompile(arena, history, run->recompiles.at[i]);
        if (finding->diagnosis.inferred && finding->diagnosis.guard != NONE)
            findings.inferred_in[finding->diagnosis.entry] = finding;
        group_key(&key, history, finding);
        const uint32_t id = intern_copy(&keys, buf_slice(&key));
        if (id == findings.groups.len)
            VEC_PUSH(arena, findings.groups, (struct finding_group){0});
        VEC_PUSH(arena, findings.groups.at[id].members, finding);
    }
    sort_array(findings.groups.at, findings.groups.len, sizeof *findings.groups.at, compare_groups);
    arena_free(&scratch);
    return findings;
}

struct guard_stats findings_stats(struct arena *arena, const struct findings *findings,
                                  const struct guard_filter *filter)
{
    struct guard_stats stats = {.arena = arena};
    for (size_t i = 0; i < findings->run->entries.len; i++)
        stats_add(&stats, findings->history->entries.at[findings->run->entries.at[i]].set, filter);
    stats_finish(&stats);
    return stats;
}

/* The warning at the limit may be all that a log holds of the recompiles before it. */
static void check_recompiles(const struct findings *findings, uint32_t limit, breach_vec *breaches)
{
    struct arena *arena = &findings->run->arena;
    struct intern ranks = {.arena = arena};
    VEC(uint64_t) by_rank = {0};
    uint32_t *by_frame = ARENA_NEW(arena, uint32_t, findings->history->frames.len);
    for (size_t i = 0; i < findings->len; i++) {
        const struct recompile *recompile = findings->at[i].recompile;
        const uint32_t *rank = &recompile->origin.rank, before = by_frame[recompile->frame];
        const uint32_t id = intern_copy(&ranks, (struct slice){(const char *)rank, sizeof *rank});
        if (id == by_rank.len)
            VEC_PUSH(arena, by_rank, 0);
        const uint32_t implied = recompile->limit ? recompile->limit->limit : 0;
        by_frame[recompile->frame] = implied > before ? implied : before + 1;
        by_rank.at[id] += by_frame[recompile->frame] - before;
    }
    for (size_t id = 0; id < by_rank.len; id++) {
        uint32_t rank = 0;
        memcpy(&rank, ranks.keys.at[id].ptr, sizeof rank);
        struct buf message = {.arena = arena};
        buf_count(&message, by_rank.at[id], "recompile");
        if (rank != NONE)
            buf_printf(&message, " on rank %u", rank);
        buf_printf(&message, ", and the limit is %u", limit);
        if (by_rank.at[id] > limit)
            VEC_PUSH(arena, *breaches, (struct breach){"max-recompiles", {0}, buf_slice(&message)});
    }
}

breach_vec findings_check(const struct findings *findings, const struct limits *limits,
                          const struct guard_filter *filter)
{
    struct arena *arena = &findings->run->arena;
    breach_vec breaches = {0};
    check_recompiles(findings, limits->recompiles, &breaches);
    for (size_t i = 0; i < findings->run->entries.len; i++) {
        const struct guard_set *set =
            findings->history->entries.at[findings->run->entries.at[i]].set;
        struct arena scratch = {0};
        struct guard_stats stats = {.arena = &scratch};
        if (limits->guards != NONE || limits->no_duplicates)
            stats_add(&stats, set, filter);
        if (stats.guards > limits->guards)
            VEC_PUSH(arena, breaches,
                     (struct breach){"max-guards", place_at(set->file, set->line),
                                     arena_printf(arena, "%zu guards, and the limit is %u",
                                                  stats.guards, limits->guards)});
        for (size_t j = 0; limits->no_duplicates && j < stats.duplicates.len; j++) {
            const struct guard *again = &set->at[stats.duplicates.at[j].again];
            VEC_PUSH(arena, breaches,
                     (struct breach){"no-duplicates", place_at(set->file, again->line),
                                     arena_printf(arena, "repeats the guard of line %u: %.*s",
                                                  set->at[stats.duplicates.at[j].first].line,
                                                  SLICE_ARGS(again->code))});
        }
        arena_free(&scratch);
    }
    return breaches;
}
