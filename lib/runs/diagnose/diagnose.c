#include "runs/diagnose/internal.h"

#include "base/syntax/scan.h"
#include "runs/diagnose/changes.h"

/* Two tensor guards can differ in several ways at once. This reads the first in PyTorch's order,
 * or the first after `told`, unless that is CHECK_UNKNOWN. */
static struct reading read_tensors(struct arena *arena, const struct tensor_guard *older,
                                   const struct tensor_guard *newer, enum check told)
{
    const struct reading wholes[] = {
        {CHECK_TENSOR_TYPE, older->source, older->class_name, newer->class_name},
        {CHECK_DISPATCH_KEYS, older->source, older->keys, newer->keys},
        {CHECK_DTYPE, older->source, older->dtype, newer->dtype},
        {CHECK_DEVICE, older->source, older->device, newer->device},
        {CHECK_REQUIRES_GRAD, older->source, older->requires_grad, newer->requires_grad},
        {CHECK_RANK, older->source, arena_printf(arena, "%zu", older->rank),
         arena_printf(arena, "%zu", newer->rank)},
        {CHECK_SIZE, older->source, older->size, newer->size},
        {CHECK_STRIDE, older->source, older->stride, newer->stride},
    };
    size_t i = 0;
    for (size_t j = 0; j + 1 < COUNT_OF(wholes); j++)
        i = wholes[j].check == told ? j + 1 : i;
    while (i + 1 < COUNT_OF(wholes) && slice_equal(wholes[i].older, wholes[i].newer))
        i++;
    struct reading reading = wholes[i];
    reading.on_parameter = slice_is(older->class_name, "Parameter");
    if (reading.check != CHECK_SIZE && reading.check != CHECK_STRIDE)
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

/* Lets a guard that the new entry has changed or dropped stand in for the reason. */
static void read_change(struct evidence *evidence, struct finding *finding,
                        const struct guard_change *change, enum check told)
{
    struct history *history = evidence->history;
    evidence->older = &entry_set(history, evidence->failed)->at[change->older];
    evidence->older_tensor = entry_tensor(history, evidence->failed, change->older);
    evidence->reason_is_empty = false;
    const struct tensor_guard *newer =
        entry_tensor(history, evidence->recompile->entry, change->newer);
    const struct slice code = evidence->older->code;
    finding->entry = evidence->failed;
    finding->guard = change->older;
    finding->reason =
        slice_starts(code, "___check_global_state()") ? SLICE("___check_global_state()") : code;
    finding->inferred = true;
    finding->reading = evidence->older_tensor && newer
                           ? read_tensors(evidence->arena, evidence->older_tensor, newer, told)
                           : reason_read(code);
}

/* A guard of the previous entry that the new one has changed or dropped must have failed, or at
 * least would have. With none, only what no guard shows is left: the backend, or hidden state. */
static void infer(struct evidence *evidence, struct finding *finding)
{
    const uint32_t entry = evidence->recompile->entry;
    const struct entry_changes *changes =
        entry == NONE ? NULL : entry_changes(evidence->history, entry);
    for (size_t i = 0; changes && i < changes->list.len; i++) {
        const struct guard_change *change = &changes->list.at[i];
        if (change->older == NONE || change->internal)
            continue;
        evidence->failed = evidence->history->entries.at[entry].previous;
        read_change(evidence, finding, change, CHECK_UNKNOWN);
        return;
    }
    evidence->sets_are_equal = changes != NULL;
    finding->inferred = changes && evidence->recompile->miss_count > 0;
}

/* A reason that names no line borrows that of another entry's reason about the same value. */
static const struct failure *with_a_line(const struct history *history, const struct miss *miss)
{
    enum { MOST_LOOKED_AT = 16 };
    const struct misses others = misses_of(history, &history->recompiles.at[miss->recompile]);
    const struct reading reading = reason_read(miss->failure->reason);
    const struct slice subject = reading.subject;
    const bool leaf_has_line =
        miss->guard != NONE &&
        user_line_of(entry_set(history, miss->entry)->at[miss->guard].comment).line > 0;
    if (subject.len == 0 || reading.check == CHECK_EQUAL_SIZES || leaf_has_line ||
        user_line_of(miss->failure->comment).line > 0)
        return miss->failure;
    for (size_t i = 0; i < others.len && i < MOST_LOOKED_AT; i++) {
        const struct failure *other = others.at[i].failure;
        if (user_line_of(other->comment).line > 0 &&
            slice_equal(reason_read(other->reason).subject, subject))
            return other;
    }
    return miss->failure;
}

/* From the reading of a failure to its cause, its remedy and its line. `placed` may be NULL. */
static void judge(struct evidence *evidence, const struct failure *placed, struct finding *finding)
{
    const struct slice guarded = finding->reading.subject, comment = evidence->comment;
    const bool names_nothing = finding->reading.check == CHECK_UNKNOWN;
    evidence->reason = finding->reason;
    finding->recompile = evidence->recompile;
    finding->frame = &evidence->history->frames.at[evidence->recompile->frame];
    finding->function = evidence->function = &finding->frame->function;
    finding->compile = evidence->compile = evidence->recompile->compile;

    const bool has_root = roots_find(evidence);
    finding->shape = evidence->shape = has_root ? NULL : sizes_note(evidence);
    if (finding->reading.check == CHECK_SIZE)
        finding->reading.varying = sizes_varying(evidence);
    finding->cause = cause_choose(evidence, has_root ? SLICE("") : finding->reason);
    cause_advise(evidence, finding);
    finding->guarded = has_root || names_nothing ? guarded : finding->reading.subject;
    blame(evidence, slice_equal(comment, evidence->comment) ? placed : NULL, finding);
}

static struct finding examine(struct arena *arena, struct history *history,
                              const struct recompile *recompile, const struct miss *miss)
{
    struct finding finding = {.entry = NONE, .guard = NONE};
    struct evidence evidence = {arena, history, recompile, NONE, .reading = &finding.reading};
    const struct failure *placed = miss ? with_a_line(history, miss) : NULL;
    if (miss) {
        finding.reason = miss->failure->reason;
        finding.entry = evidence.failed = miss->entry;
        finding.guard = miss->guard != NONE ? miss->guard : miss->manager;
        evidence.comment = placed->comment;
        evidence.older_tensor = entry_tensor(history, miss->entry, miss->guard);
        if (miss->guard != NONE)
            evidence.older = &entry_set(history, miss->entry)->at[miss->guard];
    }
    finding.reading = reason_read(finding.reason);
    evidence.reason_is_empty = finding.reason.len == 0 && miss && miss->failure->failed_id.len > 0;
    if (finding.reason.len == 0)
        infer(&evidence, &finding);
    if (evidence.comment.len == 0 && evidence.older)
        evidence.comment = evidence.older->comment;
    /* Where a manager failed, its first guard shows where the program reads the value. */
    if (evidence.comment.len == 0 && !evidence.older && finding.guard != NONE) {
        const struct guard_set *set = entry_set(history, finding.entry);
        if (finding.guard + 1 < set->at[finding.guard].end)
            evidence.comment = set->at[finding.guard + 1].comment;
    }
    judge(&evidence, placed, &finding);
    return finding;
}

static const struct miss *lead_of(const struct history *history, const struct recompile *recompile)
{
    return recompile->lead == NONE ? NULL : &history->misses.at[recompile->lead];
}

/* The recompile at the limit leaves no entry to learn from. If its reason goes on from the one
 * before it, so does its cause. */
static void inherit(struct arena *arena, struct history *history, struct finding *finding)
{
    if (!finding->recompile->hit_limit || finding->recompile->previous == NONE)
        return;
    const struct recompile *before = &history->recompiles.at[finding->recompile->previous];
    const struct finding earlier = examine(arena, history, before, lead_of(history, before));
    const struct reading was = reason_read(earlier.reason), is = reason_read(finding->reason);
    if (was.check == is.check && slice_equal(was.subject, is.subject) &&
        slice_equal(was.detail, is.detail) && slice_equal(earlier.reading.newer, is.older) &&
        earlier.cause->lasts_to_limit) {
        finding->cause = earlier.cause;
        finding->advice = earlier.advice;

        finding->reading.other = earlier.reading.other;
    }
}

static struct finding diagnose(struct arena *arena, struct history *history,
                               const struct recompile *recompile, const struct miss *miss)
{
    struct finding finding = examine(arena, history, recompile, miss);
    inherit(arena, history, &finding);
    words_write(arena, history, &finding);
    return finding;
}

/* A guard also goes when the code no longer reads the value, so the new entry must still guard it.
 * What comes from before a graph break changes with the code that made it. */
static bool is_second_cause(const struct evidence *evidence, const struct finding *lead)
{
    const struct reading *reading = evidence->reading;
    if (slice_contains(reading->subject, "___stack") || !slice_contains(reading->subject, "['"))
        return false;
    if (reading->check == CHECK_LENGTH)
        return slice_contains(evidence->older->comment, ".append(");
    if (reading->check == CHECK_VALUE)
        return evidence_new_reading(evidence, CHECK_VALUE).check ||
               evidence_new_reading(evidence, CHECK_TYPE).check || evidence_new_tensor(evidence);
    /* A mode, such as autocast, changes the tensors that are computed under it. */
    const bool is_of_mode = check_is_of_mode(lead->reading.check);
    return evidence->older_tensor && !reading->on_parameter &&
           !slice_equal(reading->older, reading->newer) &&
           (reading->check == CHECK_SIZE || reading->check == CHECK_STRIDE ||
            (!is_of_mode &&
             (reading->check == CHECK_DTYPE || reading->check == CHECK_REQUIRES_GRAD)));
}

/* Sizes and strides can change along with these two, and do not follow from them. */
static bool hides_more(enum check check)
{
    return check == CHECK_DTYPE || check == CHECK_REQUIRES_GRAD;
}

/* Adds each way in which one guard changed, after `told`. */
static void add_second_causes(const struct evidence *common, const struct finding *lead,
                              const struct guard_change *change, enum check told,
                              finding_vec *found)
{

    do {
        struct finding other = {0};
        struct evidence evidence = *common;
        evidence.reading = &other.reading;
        read_change(&evidence, &other, change, told);
        told = entry_tensor(common->history, common->recompile->entry, change->newer) &&
                       evidence.older_tensor
                   ? other.reading.check
                   : CHECK_UNKNOWN;
        if (!is_second_cause(&evidence, lead))
            return;
        evidence.comment = evidence.older->comment;
        judge(&evidence, NULL, &other);
        words_write(common->arena, common->history, &other);
        VEC_PUSH(common->arena, *found, other);
    } while (hides_more(told));
}

finding_vec diagnose_second_causes(struct arena *arena, struct history *history,
                                   const struct finding *lead)
{
    const struct recompile *recompile = lead->recompile;
    enum { MOST_LOOKED_AT = 64, MOST_FOUND = 4 };
    finding_vec found = {0};
    const struct entry_changes *changes =
        entry_changes_since(history, lead->entry, recompile->entry);
    const struct evidence evidence = {arena, history, recompile, lead->entry};
    for (size_t i = 0, looked_at = 0;
         changes && i < changes->list.len && looked_at < MOST_LOOKED_AT && found.len < MOST_FOUND;
         i++) {
        const struct guard_change *change = &changes->list.at[i];
        const bool is_lead = change->older == lead->guard;
        if (change->older == NONE || change->internal || change->repeats == 0 ||
            (is_lead && !hides_more(lead->reading.check)))
            continue;
        looked_at++;
        add_second_causes(&evidence, lead, change, is_lead ? lead->reading.check : CHECK_UNKNOWN,
                          &found);
    }
    return found;
}

struct finding diagnose_miss(struct arena *arena, struct history *history, uint32_t index)
{
    const struct miss *miss = &history->misses.at[index];
    return diagnose(arena, history, &history->recompiles.at[miss->recompile], miss);
}

struct finding diagnose_recompile(struct arena *arena, struct history *history, uint32_t index)
{
    const struct recompile *recompile = &history->recompiles.at[index];
    return diagnose(arena, history, recompile, lead_of(history, recompile));
}
