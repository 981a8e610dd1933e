#include "runs/gate/limits.h"

#include "runs/diagnose/problems.h"

const char *limit_name(enum limit limit)
{
    static const char *const names[] = {
        [LIMIT_RECOMPILES] = "max-recompiles",
        [LIMIT_GUARDS] = "max-guards",
        [LIMIT_DUPLICATES] = "no-duplicates",
        [LIMIT_BREAKS] = "max-graph-breaks",
        [LIMIT_FAILURES] = "no-failures",
        [LIMIT_BASELINE] = "baseline",
        [LIMIT_CUDA_GRAPHS] = "no-cudagraph-problems",
    };
    _Static_assert(COUNT_OF(names) == LIMIT_KINDS, "a name for each limit");
    return names[limit];
}

bool limit_is_broken(breach_vec breaches, enum limit limit)
{
    for (size_t i = 0; i < breaches.len; i++)
        if (breaches.at[i].limit == limit)
            return true;
    return false;
}

struct rank_count {
    uint32_t rank;
    uint64_t recompiles;
};

typedef VEC(struct rank_count) rank_count_vec;

/* How many recompiles its frame has had at least. The compile id or the warning at the limit may
 * be all that a log holds of the earlier ones. */
static uint32_t implied_by(const struct run *run, const struct recompile *recompile)
{
    const uint32_t number = compile_number(recompile->origin.compile_id);
    const uint32_t limit = recompile->limit ? recompile->limit->limit : 0;
    return number != NONE && number > limit && !run->selection.compile_id ? number : limit;
}

static rank_count_vec count_recompiles(struct arena *arena, const struct findings *findings)
{
    struct intern ranks = {.arena = arena};
    rank_count_vec counts = {0};
    uint32_t *by_frame = ARENA_NEW(arena, uint32_t, findings->history->frames.len);
    for (size_t i = 0; i < findings->len; i++) {
        const struct recompile *recompile = findings->at[i].recompile;
        const uint32_t rank = recompile->origin.rank, before = by_frame[recompile->frame];
        const uint32_t id = intern_copy(&ranks, BYTES_OF(rank));
        if (id == counts.len)
            VEC_PUSH(arena, counts, (struct rank_count){rank});
        const uint32_t implied = implied_by(findings->run, recompile);
        by_frame[recompile->frame] = implied > before ? implied : before + 1;
        counts.at[id].recompiles += by_frame[recompile->frame] - before;
    }
    return counts;
}

uint32_t most_recompiles(const struct findings *findings)
{
    const rank_count_vec counts = count_recompiles(&findings->run->arena, findings);
    uint64_t most = 0;
    for (size_t i = 0; i < counts.len; i++)
        most = counts.at[i].recompiles > most ? counts.at[i].recompiles : most;
    return most < NONE ? (uint32_t)most : NONE - 1;
}

static void check_recompiles(struct arena *arena, const struct findings *findings, uint32_t limit,
                             breach_vec *breaches)
{
    const rank_count_vec counts = count_recompiles(arena, findings);
    VEC_EACH (const struct rank_count, count, counts) {
        const char *rank =
            count->rank == NONE ? "" : arena_printf(arena, " on rank %u", count->rank).ptr;
        if (count->recompiles > limit)
            VEC_PUSH(arena, *breaches,
                     (struct breach){
                         LIMIT_RECOMPILES,
                         .message = arena_printf(arena, "%s%s, and the limit is %u",
                                                 counted(arena, count->recompiles, "recompile"),
                                                 rank, limit)});
    }
}

static void check_set(struct arena *arena, const struct guard_set *set, const struct limits *limits,
                      const struct guard_filter *filter, breach_vec *breaches)
{
    struct arena scratch = {0};
    struct guard_stats stats = {.arena = &scratch};
    stats_add(&stats, set, filter);
    if (stats.guards > limits->guards)
        VEC_PUSH(arena, *breaches,
                 (struct breach){LIMIT_GUARDS, place_at(set->file, set->line),
                                 arena_printf(arena, "%zu guards, and the limit is %u",
                                              stats.guards, limits->guards)});
    for (size_t i = 0; limits->no_duplicates && i < stats.duplicates.len; i++) {
        const struct guard *again = &set->at[stats.duplicates.at[i].again];
        VEC_PUSH(arena, *breaches,
                 (struct breach){LIMIT_DUPLICATES, place_at(set->file, again->line),
                                 arena_printf(arena, "repeats the guard of line %u: %.*s",
                                              set->at[stats.duplicates.at[i].first].line,
                                              SLICE_ARGS(again->code))});
    }
    arena_free(&scratch);
}

struct breach resume_breach(struct arena *arena, enum limit limit, const struct input_event *resume)
{
    return (struct breach){limit, place_at(resume->file, resume->event->line),
                           arena_printf(arena,
                                        "%.*s resumes after a graph break, and none is allowed; "
                                        "TORCH_LOGS=graph_breaks says why",
                                        SLICE_ARGS(resume->event->function.name))};
}

static void check_breaks(struct run *run, uint32_t limit, breach_vec *breaches)
{
    const struct input_event *resume = run_first_resume(run);
    if (limit == 0 && run->selected_breaks.len == 0 && resume)
        VEC_PUSH(&run->arena, *breaches, resume_breach(&run->arena, LIMIT_BREAKS, resume));
    if (run->selected_breaks.len > limit)
        VEC_PUSH(&run->arena, *breaches,
                 (struct breach){LIMIT_BREAKS,
                                 .message = arena_printf(
                                     &run->arena, "%s, and the limit is %u",
                                     counted(&run->arena, run->selected_breaks.len, "graph break"),
                                     limit)});
}

static void check_failures(struct run *run, breach_vec *breaches)
{
    VEC_EACH (const uint32_t, index, run->selected_compiles) {
        const struct frame_compile *compile = &run->compiles.all.at[*index];
        if (!compile_failed(compile))
            continue;
        struct buf message = {.arena = &run->arena};
        if (compile->function.name.len > 0)
            buf_printf(&message, "%.*s: ", SLICE_ARGS(function_resumed(compile->function.name)));
        buf_text(&message, compile->result == RESULT_SKIPPED ? "runs eagerly: " : "");
        buf_add(&message, compile_error(&run->arena, compile));
        VEC_PUSH(&run->arena, *breaches,
                 (struct breach){LIMIT_FAILURES, place_at(compile->file, compile->line),
                                 buf_slice(&message)});
    }
    VEC_EACH (const struct input_event, crash, run->compiles.crashes)
        if (selection_holds(&run->selection, &crash->event->origin))
            VEC_PUSH(&run->arena, *breaches,
                     (struct breach){LIMIT_FAILURES, place_at(crash->file, crash->event->line),
                                     crash_words(&run->arena, crash)});
}

static void check_cuda_graphs(struct run *run, breach_vec *breaches)
{
    const problem_vec problems = cuda_graph_problems(&run->arena, run);
    VEC_EACH (const struct problem, problem, problems)
        VEC_PUSH(&run->arena, *breaches,
                 (struct breach){LIMIT_CUDA_GRAPHS, problem->place,
                                 cuda_graph_headline(&run->arena, problem)});
}

void limits_doubt(struct run *run, const struct limits *limits, struct gate_verdict *verdict)
{
    /* A baseline needs no more for failures: a function is skipped at a break, which it lists. */
    const struct {
        enum limit limit;
        enum topic topic;
        bool is_set;
    } needs[] = {
        {LIMIT_RECOMPILES, TOPIC_RECOMPILES,
         limits->recompiles != NONE && !limits->recompiles_implied},
        {LIMIT_GUARDS, TOPIC_GUARDS, limits->guards != NONE},
        {LIMIT_DUPLICATES, TOPIC_GUARDS, limits->no_duplicates},
        {LIMIT_BREAKS, TOPIC_BREAKS, limits->breaks != NONE},
        {LIMIT_FAILURES, TOPIC_FAILURES, limits->no_failures},
        {LIMIT_CUDA_GRAPHS, TOPIC_CUDA_GRAPHS, limits->no_cuda_graph_problems},
        {LIMIT_BASELINE, TOPIC_RECOMPILES, limits->has_baseline},
        {LIMIT_BASELINE, TOPIC_CALL_SITES, limits->has_baseline},
    };
    for (size_t i = 0; i < COUNT_OF(needs); i++) {
        const enum limit limit = needs[i].limit;
        if (!needs[i].is_set || limit_is_broken(verdict->breaches, limit))
            continue;
        const char *why = why_not_recorded(run, needs[i].topic);
        if (why && (!limit_is_broken(verdict->doubts, limit) ||
                    !slice_is(VEC_LAST(verdict->doubts).message, why)))
            VEC_PUSH(&run->arena, verdict->doubts, (struct breach){limit, {0}, slice_of(why)});
    }
}

breach_vec limits_check(const struct findings *findings, const struct limits *limits,
                        const struct guard_filter *filter)
{
    struct run *run = findings->run;
    breach_vec breaches = {0};
    check_recompiles(&run->arena, findings, limits->recompiles, &breaches);
    if (limits->breaks != NONE)
        check_breaks(run, limits->breaks, &breaches);
    if (limits->no_failures)
        check_failures(run, &breaches);
    if (limits->no_cuda_graph_problems)
        check_cuda_graphs(run, &breaches);
    if (limits->guards != NONE || limits->no_duplicates)
        VEC_EACH (const uint32_t, entry, run->entries)
            check_set(&run->arena, entry_set(&run->history, *entry), limits, filter, &breaches);
    return breaches;
}
