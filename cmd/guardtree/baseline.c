/* --baseline, and --accept with it. */
#include "guardtree/settings.h"

#include "base/core/replace.h"
#include "runs/costs/costs.h"
#include "runs/gate/baseline.h"

/* A baseline is only as good as what the input records. */
static void say_doubts(struct run *run)
{
    struct gate_verdict verdict = {0};
    limits_doubt(run, &(struct limits){NONE, NONE, NONE, .has_baseline = true}, &verdict);
    VEC_EACH (const struct breach, doubt, verdict.doubts)
        program_say("no run like this one will pass it: %.*s", SLICE_ARGS(doubt->message));
}

enum status accept_baseline(const struct settings *settings, const struct findings *findings)
{
    if (settings->job && settings->job->failure[0]) {
        program_say("%s: not written, since the command failed", settings->baseline);
        return STATUS_TROUBLE;
    }
    const struct baseline baseline = baseline_of(findings);
    const bool splits = replace_splits_links(settings->baseline);
    bool written = false;
    struct error err;
    if (!baseline_write(settings->baseline, &baseline, &written, &err))
        return program_trouble(&err);
    struct arena *arena = &findings->run->arena;
    const size_t cuda_graphs = baseline.lists[KNOWN_CUDA_GRAPH].len;
    program_say("%s: %s: %s, %s, %s%s%s%s", settings->baseline, written ? "accepted" : "unchanged",
                counted(arena, baseline.recompiles, "recompile"),
                counted(arena, baseline.lists[KNOWN_BREAK].len, "graph break"),
                counted(arena, baseline.lists[KNOWN_FAILURE].len, "failure"),
                cuda_graphs > 0 ? ", " : "",
                cuda_graphs > 0 ? counted(arena, cuda_graphs, "CUDA graph problem") : "",
                written && splits ? "; its other hard links keep the old text" : "");
    say_doubts(findings->run);
    return STATUS_OK;
}

static bool wants_cuda_graphs(struct run *run)
{
    const struct run_costs costs = run_costs_of(&run->arena, run);
    VEC_EACH (const struct run_lookup, each, costs.lookups)
        if (each->lookup->wants_cuda_graph)
            return true;
    return false;
}

bool check_baseline(const struct settings *settings, const struct findings *findings,
                    struct gate_verdict *verdict, struct error *err)
{
    struct arena *arena = &findings->run->arena;
    struct baseline allowed;
    if (!baseline_read(arena, settings->baseline, &allowed, err))
        return false;
    const struct baseline run = baseline_of(findings);
    baseline_check(arena, &allowed, &run, verdict);
    if (allowed.omits_cuda_graphs && run.lists[KNOWN_CUDA_GRAPH].len > 0)
        program_say("%s: CUDA graphs are not checked, as it has no cuda_graphs; --accept adds them",
                    settings->baseline);
    else if (!allowed.omits_cuda_graphs && verdict_passes(verdict) &&
             run.unrecorded[KNOWN_CUDA_GRAPH] && wants_cuda_graphs(findings->run))
        program_say("%s: CUDA graphs are checked only in part: %s", settings->baseline,
                    run.unrecorded[KNOWN_CUDA_GRAPH]);
    if (baseline_is_within(&run, &allowed) && !baseline_is_within(&allowed, &run) &&
        !baseline_unrecorded_loss(&allowed, &run))
        program_say("%s: the run shows less than this allows; --accept tightens it",
                    settings->baseline);
    return true;
}
