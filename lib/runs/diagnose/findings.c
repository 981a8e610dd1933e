#include "runs/diagnose/findings.h"

static void group_key(struct buf *key, const struct finding *finding)
{
    const struct function *function = finding->function;
    key->len = 0;
    const enum grouping grouping = finding->cause->grouping;
    if (grouping == GROUP_BY_LINE)
        buf_printf(key, "%.*s\n%u\n", SLICE_ARGS(path_name(finding->at.file)), finding->at.line);
    else if (grouping != GROUP_BY_CALLEE)
        buf_printf(key, "%.*s\n%.*s\n%u\n",
                   SLICE_ARGS(function->name.len ? function->name : finding->frame->id),
                   SLICE_ARGS(function->file), function->line);
    buf_printf(key, "%s\n", finding->cause->name);
    buf_add(key, grouping == GROUP_BY_SUBJECT ? finding->reading.subject : finding->headline);
    /* Here the new value lists the keys that changed. */
    if (finding->reading.check == CHECK_GLOBAL_STATE)
        buf_add(key, finding->reading.newer);
}

static int compare_groups(const void *left, const void *right)
{
    const finding_group *a = left, *b = right;
    return a->len != b->len ? ORDER(b->len, a->len) : ORDER(a->at[0], b->at[0]);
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
        *finding = diagnose_recompile(arena, history, run->recompiles.at[i]);
        if (finding->inferred && finding->guard != NONE)
            findings.inferred_in[finding->entry] = finding;
        group_key(&key, finding);
        const uint32_t id = intern_copy(&keys, buf_slice(&key));
        if (id == findings.groups.len)
            VEC_PUSH(arena, findings.groups, (finding_group){0});
        VEC_PUSH(arena, findings.groups.at[id], finding);
    }
    VEC_SORT(findings.groups, compare_groups);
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
