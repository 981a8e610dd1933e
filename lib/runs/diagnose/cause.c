#include "runs/diagnose/internal.h"

#include <assert.h>

const struct cause *cause_at(size_t index)
{
    static const struct cause_table *const tables[] = {&causes_of_roots,   &causes_of_values,
                                                       &causes_of_objects, &causes_of_sizes,
                                                       &causes_of_tensors, &causes_of_state};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (index < tables[i]->len)
            return &tables[i]->at[index];
        index -= tables[i]->len;
    }
    return NULL;
}

static bool conditions_hold(const struct cause *cause, const struct evidence *evidence)
{
    const struct conditions *when = &cause->when;
    const struct reading *reading = evidence->reading;
    return (!when->subject_has || slice_contains(reading->subject, when->subject_has)) &&
           (!when->subject_ends || slice_ends(reading->subject, when->subject_ends)) &&
           (!when->older || slice_among(reading->older, when->older)) &&
           (!when->newer || slice_among(reading->newer, when->newer)) &&
           (!when->first || when->first(evidence)) && (!when->second || when->second(evidence)) &&
           (!when->third || when->third(evidence));
}

static bool take_by_pattern(const struct cause *cause, const struct evidence *evidence,
                            struct slice reason)
{
    struct reading reading = {0};
    struct evidence reread = *evidence;
    reread.reading = &reading;
    if (!reason_fits(cause->patterns, reason, &reading) || !conditions_hold(cause, &reread))
        return false;
    *evidence->reading = reading;
    return true;
}

const struct cause *cause_choose(const struct evidence *evidence, struct slice reason)
{
    const struct cause *cause;
    for (size_t i = 0; (cause = cause_at(i)); i++)
        if (cause->patterns && take_by_pattern(cause, evidence, reason))
            return cause;
    refine(evidence);
    for (size_t i = 0; (cause = cause_at(i)); i++)
        if ((cause->checks >> evidence->reading->check & 1) && conditions_hold(cause, evidence))
            break;
    assert(cause);
    return cause;
}

#define MAKE_IT_ALIKE "Make it the same way for every call, where it is created, " OR_ACCEPT

void cause_advise(const struct evidence *evidence, struct finding *finding)
{
    static const struct remedy without_copy[] = {
        [USE_KEPT] = {MAKE_IT_ALIKE, "Do not pass a copy: the code may return or store it, and a "
                                     "later write would then reach only one of the two."},
        [USE_WRITTEN] = {MAKE_IT_ALIKE, NO_COPY}};
    const struct remedy *remedy = finding->cause->remedies;
    while (remedy->when && !remedy->when(evidence))
        remedy++;
    const enum tensor_use use = remedy->copies ? evidence_use(evidence) : USE_UNKNOWN;
    finding->advice = use == USE_UNKNOWN ? remedy : &without_copy[use];
}
