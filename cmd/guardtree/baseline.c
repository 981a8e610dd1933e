/* --baseline, and --accept with it. */
#include "guardtree/settings.h"

#include "base/replace.h"
#include "run/baseline_file.h"

/* A baseline is only as good as what the input records. */
static void say_doubts(const struct run *run)
{
    static const enum limit needed[] = {LIMIT_RECOMPILES, LIMIT_BREAKS};
    const struct limits all = {.guards = NONE, .limits_breaks = true};
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        if (limit_doubt(run, &all, needed[i]))
            program_say("--baseline may miss some: %s", limit_doubt(run, &all, needed[i]));
}

enum status accept_baseline(const struct settings *settings, const struct findings *findings)
{
    const struct baseline baseline = baseline_of(findings);
    const bool splits = replace_splits_links(settings->baseline);
    bool written = false;
    struct error err;
    say_doubts(findings->run);
    if (!baseline_write(settings->baseline, &baseline, &written, &err))
        return program_trouble(&err);
    struct buf counts = {.arena = &findings->run->arena};
    buf_count(&counts, baseline.recompiles, "recompile");
    buf_text(&counts, ", ");
    buf_count(&counts, baseline.lists[KNOWN_BREAK].len, "graph break");
    buf_text(&counts, ", ");
    buf_count(&counts, baseline.lists[KNOWN_FAILURE].len, "failure");
    program_say("%s: %s: %.*s%s", settings->baseline, written ? "accepted" : "unchanged",
                SLICE_ARGS(buf_slice(&counts)),
                written && splits ? "; its other hard links keep the old text" : "");
    return STATUS_OK;
}

bool check_baseline(const struct settings *settings, const struct findings *findings,
                    breach_vec *breaches, struct error *err)
{
    struct arena *arena = &findings->run->arena;
    struct baseline allowed;
    if (!baseline_read(arena, settings->baseline, &allowed, err))
        return false;
    const struct baseline run = baseline_of(findings);
    say_doubts(findings->run);
    baseline_check(arena, &allowed, &run, breaches);
    if (baseline_is_within(&run, &allowed) && !baseline_is_within(&allowed, &run))
        program_say("%s: the run shows less than this allows; --accept tightens it",
                    settings->baseline);
    return true;
}
