/* Which PyTorch printed a recompile, as far as its way of printing tells. */
#include "runs/diagnose/internal.h"

/* Each stands for the releases up to the next one. The latest is taken where nothing tells. */
enum release { RELEASE_2_1, RELEASE_2_5, RELEASE_2_7 };

/* The first manager reads a local, which 2.5 and 2.6 keep in a dict. */
static enum release release_of_set(const struct guard_set *set)
{
    if (set->flat)
        return RELEASE_2_1;
    for (size_t i = 0; i < set->len; i++)
        if (set->at[i].role == GUARD_MANAGER && slice_starts(set->at[i].code, "L['"))
            return slice_contains(set->at[i].text, "=DictGetItemGuardAccessor(") ? RELEASE_2_5
                                                                                 : RELEASE_2_7;
    return RELEASE_2_7;
}

/* 2.5 gave reasons the id of their entry. 2.7 took L['...'] out of them, and renamed the limit. */
static enum release release_of(const struct history *history, const struct recompile *recompile)
{
    const struct failure_report *report = recompile->report;
    if (!report || report->form == REPORT_DEBUG_INFO || report->failures.len == 0)
        return recompile->entry == NONE ? RELEASE_2_7
                                        : release_of_set(entry_set(history, recompile->entry));
    const struct failure *failure = &report->failures.at[0];
    const struct slice limit = recompile->limit ? recompile->limit->limit_name : SLICE("");
    if (slice_contains(limit, "recompile_limit"))
        return RELEASE_2_7;
    const bool has_old_names =
        slice_contains(failure->reason, "L['") && !slice_contains(failure->reason, "deallocated");
    if (!has_old_names && limit.len == 0 && (failure->reason.len > 0 || failure->failed_id.len > 0))
        return RELEASE_2_7;
    return failure->failed_id.len > 0 ? RELEASE_2_5 : RELEASE_2_1;
}

bool is_since_2_5(const struct evidence *evidence)
{
    return release_of(evidence->history, evidence->recompile) >= RELEASE_2_5;
}

bool is_since_2_7(const struct evidence *evidence)
{
    return release_of(evidence->history, evidence->recompile) >= RELEASE_2_7;
}
