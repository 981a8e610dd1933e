#include "run/diagnose.h"

#include "guard/describe.h"
#include "run/advice.h"
#include "run/changes.h"
#include "run/refine.h"
#include "syntax/scan.h"

static struct slice plain(struct arena *arena, struct slice source)
{
    struct buf text = {.arena = arena};
    describe_plain(&text, source);
    return buf_slice(&text);
}

static struct slice filled(struct arena *arena, const char *text, const struct reading *reading)
{
    struct buf out = {.arena = arena};
    advice_fill(&out, text, reading);
    return buf_slice(&out);
}

static void put_into_words(struct arena *arena, struct diagnosis *diagnosis)
{
    struct reading *reading = &diagnosis->reading;
    const bool names_two =
        reading->cause == CAUSE_EQUAL_SIZES || reading->cause == CAUSE_SIZE_RANGE;
    reading->subject = plain(arena, reading->subject);
    reading->detail = plain(arena, reading->detail);
    reading->older = names_two ? plain(arena, reading->older) : reading->older;
    const struct advice *advice = advice_for(reading->cause);
    diagnosis->headline = filled(arena, advice->headline, reading);
    diagnosis->cause = filled(arena, advice->cause, reading);
    diagnosis->remedy = filled(arena, advice->remedy, reading);
    if (names_two)
        reading->older = SLICE("");
    if (reading->cause == CAUSE_SIZE_BRANCH || reading->cause == CAUSE_CONDITION ||
        reading->cause == CAUSE_UNKNOWN)
        diagnosis->headline =
            arena_printf(arena, "%.*s %s", SLICE_ARGS(plain(arena, diagnosis->reason)),
                         reading->cause == CAUSE_UNKNOWN ? "failed" : "no longer holds");
    if (slice_starts(reading->subject, "___stack") && reading->cause != CAUSE_GRAPH_BREAK)
        diagnosis->cause =
            arena_printf(arena, "%.*s is a value that was computed before a graph break. %.*s",
                         SLICE_ARGS(reading->subject), SLICE_ARGS(diagnosis->cause));
}

/* Two tensor guards differ in several ways at once. PyTorch would have named the first of these. */
static struct reading read_tensors(struct arena *arena, const struct tensor_guard *older,
                                   const struct tensor_guard *newer)
{
    const struct reading wholes[] = {
        {CAUSE_TENSOR_TYPE, older->source, older->class_name, newer->class_name},
        {CAUSE_DISPATCH_KEYS, older->source, older->keys, newer->keys},
        {CAUSE_DTYPE, older->source, older->dtype, newer->dtype},
        {CAUSE_DEVICE, older->source, older->device, newer->device},
        {CAUSE_REQUIRES_GRAD, older->source, older->requires_grad, newer->requires_grad},
        {CAUSE_RANK, older->source, arena_printf(arena, "%zu", older->rank),
         arena_printf(arena, "%zu", newer->rank)},
        {CAUSE_SIZE, older->source, older->size, newer->size},
        {CAUSE_STRIDE, older->source, older->stride, newer->stride},
    };
    size_t i = 0;
    while (i + 1 < COUNT_OF(wholes) && slice_equal(wholes[i].older, wholes[i].newer))
        i++;
    struct reading reading = wholes[i];
    reading.on_parameter = slice_is(older->class_name, "Parameter");
    if (reading.cause != CAUSE_SIZE && reading.cause != CAUSE_STRIDE)
        return reading;
    struct slice old_list = reading.older, new_list = reading.newer;
    size_t dimension = 0;
    while (scan_next_part(&old_list, ',', &reading.older) &&
           scan_next_part(&new_list, ',', &reading.newer) &&
           slice_equal(reading.older, reading.newer))
        dimension++;
    reading.detail = arena_printf(arena, "%zu", dimension);
    reading.older = slice_is(reading.older, "None") ? SLICE("") : reading.older;
    reading.newer = slice_is(reading.newer, "None") ? SLICE("") : reading.newer;
    return reading;
}

/* A guard of the previous entry that the new one has changed or dropped must have failed, or at
 * least would have. With none, only what no guard shows is left: the backend, or hidden state. */
static void infer(struct evidence *evidence, struct diagnosis *diagnosis)
{
    const uint32_t entry = evidence->recompile->entry;
    const struct entry_changes *changes =
        entry == NONE ? NULL : entry_changes(evidence->history, entry);
    for (size_t i = 0; changes && i < changes->list.len; i++) {
        const struct guard_change *change = &changes->list.at[i];
        if (change->older == NONE || change->internal)
            continue;
        evidence->older = &changes->older->at[change->older];
        diagnosis->entry = evidence->history->entries.at[entry].previous;
        diagnosis->guard = change->older;
        evidence->older_tensor = entry_tensor(evidence->history, diagnosis->entry, change->older);
        const struct tensor_guard *newer = entry_tensor(evidence->history, entry, change->newer);
        const struct slice code = evidence->older->code;
        diagnosis->reason =
            slice_starts(code, "___check_global_state()") ? SLICE("___check_global_state()") : code;
        diagnosis->inferred = true;
        diagnosis->reading = evidence->older_tensor && newer
                                 ? read_tensors(evidence->arena, evidence->older_tensor, newer)
                                 : reason_read(code);
        return;
    }
    if (changes) {
        diagnosis->inferred = evidence->recompile->miss_count > 0;
        diagnosis->reading.cause = diagnosis->inferred ? CAUSE_BACKEND : CAUSE_HIDDEN_STATE;
    }
}

/* PyTorch's own lines are no help; the user stack, where there is one, knows the caller. */
static struct user_line best_line(struct slice comment, const struct failure *failure)
{
    const struct user_line at = user_line_of(comment);
    if (failure && failure->caller.line > 0)
        return failure->caller;
    return slice_starts(at.file, "_dynamo/") ? (struct user_line){0} : at;
}

static struct diagnosis diagnose(struct arena *arena, struct history *history,
                                 const struct recompile *recompile, const struct miss *miss)
{
    struct diagnosis diagnosis = {.entry = NONE, .guard = NONE};
    struct evidence evidence = {arena, history, recompile, .reading = &diagnosis.reading};
    if (miss) {
        diagnosis.reason = miss->failure->reason;
        diagnosis.entry = miss->entry;
        diagnosis.guard = miss->guard != NONE ? miss->guard : miss->manager;
        evidence.comment = miss->failure->comment;
        evidence.older_tensor = entry_tensor(history, miss->entry, miss->guard);
        if (miss->guard != NONE)
            evidence.older = &history->entries.at[miss->entry].set->at[miss->guard];
    }
    diagnosis.reading = reason_read(diagnosis.reason);
    if (diagnosis.reason.len == 0)
        infer(&evidence, &diagnosis);
    if (evidence.comment.len == 0 && evidence.older)
        evidence.comment = evidence.older->comment;
    /* Where a manager failed, its first guard shows where the program reads the value. */
    if (evidence.comment.len == 0 && !evidence.older && diagnosis.guard != NONE) {
        const struct guard_set *set = history->entries.at[diagnosis.entry].set;
        if (diagnosis.guard + 1 < set->at[diagnosis.guard].end)
            evidence.comment = set->at[diagnosis.guard + 1].comment;
    }
    refine(&evidence);
    diagnosis.at = best_line(evidence.comment, miss ? miss->failure : NULL);
    put_into_words(arena, &diagnosis);
    return diagnosis;
}

struct diagnosis diagnose_miss(struct arena *arena, struct history *history, uint32_t index)
{
    const struct miss *miss = &history->misses.at[index];
    return diagnose(arena, history, &history->recompiles.at[miss->recompile], miss);
}

struct diagnosis diagnose_recompile(struct arena *arena, struct history *history, uint32_t index)
{
    const struct recompile *recompile = &history->recompiles.at[index];
    return diagnose(arena, history, recompile,
                    recompile->lead == NONE ? NULL : &history->misses.at[recompile->lead]);
}
