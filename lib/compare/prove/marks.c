#include "compare/prove/marks.h"

#include "compare/prove/excerpt.h"
#include "compare/prove/suspects.h"
#include "read/graph/operator_name.h"

const char *harmless_name(enum harmless word)
{
    static const char *const names[] = {"order",    "dead",     "sharing",
                                        "identity", "spelling", "decomposition",
                                        "checks",   "detach",   NULL};
    _Static_assert(COUNT_OF(names) == NOT_PROVED + 1, "one name for each word");
    return names[word];
}

struct proof_mark mark_join(struct proof_mark a, struct proof_mark b)
{
    return (struct proof_mark){a.word > b.word ? a.word : b.word, a.waivers | b.waivers,
                               a.obstacle.kind >= b.obstacle.kind ? a.obstacle : b.obstacle};
}

/* How far the suspects of an inquiry can be believed. */
enum finding { ALL_HARMLESS, SUSPECTS_ONLY, NONE_HARMLESS };

/* What is needed to choose the words. */
struct wording {
    struct inquiry *inquiry;
    enum finding finding;
    uint8_t *copies[SIDES]; /* by term: how many elements have that history, up to 2 */
};

static void count_copies(struct wording *wording, enum side side)
{
    struct inquiry *inquiry = wording->inquiry;
    uint8_t *copies = wording->copies[side] =
        ARENA_NEW(&inquiry->attempt.arena, uint8_t, inquiry->attempt.terms.table.keys.len);
    for (size_t i = 0; i < inquiry->sides[side].outcomes.len; i++) {
        const term_id history = inquiry->records[side][i].history;
        if (!term_is_integer(history) && copies[term_index(history)] < 2)
            copies[term_index(history)]++;
    }
}

/* NULL for a node that has no law. */
static const struct law *law_of(struct inquiry *inquiry, enum side side, uint32_t id)
{
    const struct body *body = id == NONE ? NULL : inquiry->records[side][id].body;
    return body ? side_binding(&inquiry->sides[side], body, id - body->first)->law : NULL;
}

static struct slice stem_of(const struct inquiry *inquiry, enum side side, uint32_t id)
{
    const struct body *body = id == NONE ? NULL : inquiry->records[side][id].body;
    return body ? form_stem(&flow_form(&body->flow, id - body->first)->form) : SLICE("");
}

/* The two only read other nodes, or print other strides. */
static enum harmless word_for_same_form(const struct record *record, const struct record *partner)
{
    if (record->only_annotations)
        return HARMLESS_IDENTITY;
    return record->history == partner->history ? HARMLESS_SHARING : HARMLESS_SPELLING;
}

/* Why an element that is no suspect does no harm. */
static enum harmless word_for(const struct wording *wording, enum side side, uint32_t id)
{
    struct inquiry *inquiry = wording->inquiry;
    const struct record *record = &inquiry->records[side][id];
    const unsigned traits = inquiry->sides[side].outcomes.at[id].traits;
    const struct law *law = law_of(inquiry, side, id);
    const uint32_t partner = record->partner;
    if (record->is_moved || (traits & TRAIT_END && partner == NONE))
        return HARMLESS_ORDER;
    if (!record->body || (!record->is_live && !(law && law->result == RESULT_CHECK)))
        return HARMLESS_DEAD;
    if (traits & TRAIT_IDENTITY && partner == NONE)
        return HARMLESS_IDENTITY;
    if (partner != NONE && label_of(inquiry, side, id) == label_of(inquiry, !side, partner))
        return traits & TRAIT_END ? HARMLESS_ORDER
                                  : word_for_same_form(record, &inquiry->records[!side][partner]);
    if (partner == NONE && !term_is_integer(record->history) &&
        wording->copies[side][term_index(record->history)] > 1)
        return HARMLESS_SHARING;
    return law && law->flags & LAW_COMPOSITE &&
                   !slice_equal(stem_of(inquiry, side, id), stem_of(inquiry, !side, partner))
               ? HARMLESS_DECOMPOSITION
               : HARMLESS_SPELLING;
}

static bool suspects_an_edit(const struct inquiry *inquiry)
{
    for (int side = 0; side < SIDES; side++)
        for (size_t i = 0; i < inquiry->sides[side].outcomes.len; i++)
            if (inquiry->records[side][i].is_suspect && inquiry->records[side][i].is_edit)
                return true;
    return false;
}

static enum finding weigh(struct inquiry *inquiry, bool proved)
{
    const struct attempt *attempt = &inquiry->attempt;
    if (proved)
        return ALL_HARMLESS;
    if (attempt->obstacle.kind)
        return NONE_HARMLESS;
    const unsigned given = attempt->claim->renamed.diff->options.waivers;
    const bool fails_again = attempt->claim->has_failed && !(attempt->used_waivers & ~given);
    if (!inquiry->has_diverged || (!fails_again && suspects_are_innocent(inquiry)))
        return ALL_HARMLESS;
    return suspects_an_edit(inquiry) ? SUSPECTS_ONLY : NONE_HARMLESS;
}

static struct proof_mark mark_element(const struct wording *wording, enum side side, uint32_t id)
{
    const struct inquiry *inquiry = wording->inquiry;
    const struct record *record = id == NONE ? NULL : &inquiry->records[side][id];
    if (wording->finding == ALL_HARMLESS ||
        (wording->finding == SUSPECTS_ONLY && record && !record->is_suspect))
        return (struct proof_mark){record ? word_for(wording, side, id) : HARMLESS_SPELLING};
    return (struct proof_mark){NOT_PROVED, 0,
                               record ? record->obstacle : inquiry->attempt.obstacle};
}

static struct proof_mark mark_step(const struct wording *wording, size_t pair,
                                   const struct step *step)
{
    const struct inquiry *inquiry = wording->inquiry;
    struct proof_mark mark = {0};
    for (int side = 0; side < SIDES; side++) {
        if (step->element[side] == NONE)
            continue;
        const uint32_t id = inquiry->attempt.obstacle.kind
                                ? NONE
                                : inquiry->record_of[pair][side][step->element[side]];
        mark = mark_join(mark, mark_element(wording, side, id));
    }
    return mark;
}

/* What was harmless with every waiver, and is not without some, needs those. Where either would do,
 * it needs the ones that the user gave, or else just one. */
static struct proof_mark after_withholding(struct proof_mark with, struct proof_mark without,
                                           unsigned withheld, unsigned given)
{
    if (with.word == NOT_PROVED || without.word != NOT_PROVED ||
        (withheld == WAIVE_ALL && with.waivers))
        return with;
    const unsigned needed = withheld != WAIVE_ALL ? withheld : given ? given : WAIVE_CHECKS;
    return mark_join(with, (struct proof_mark){
                               needed & WAIVE_DETACH ? HARMLESS_DETACH : HARMLESS_CHECKS, needed});
}

/* `withheld` are the waivers that it does without, none in the first pass. Returns those it used.
 */
static unsigned run_pass(const struct claim *claim, bool proved, unsigned withheld,
                         struct proof_mark *marks)
{
    const unsigned given = claim->renamed.diff->options.waivers;
    struct inquiry inquiry;
    suspects_find(&inquiry, claim, WAIVE_ALL & ~withheld);
    struct wording wording = {&inquiry, weigh(&inquiry, proved && !(given & withheld))};
    /* A waiver can also spoil a proof, and then the verdict is that of a later pass. */
    const bool settles =
        wording.finding == ALL_HARMLESS && !(inquiry.attempt.used_waivers & ~given);
    for (int side = 0; side < SIDES && !inquiry.attempt.obstacle.kind; side++)
        count_copies(&wording, side);
    for (size_t pair = 0; pair < claim->pairs.len; pair++) {
        const struct section *section = claim->pairs.at[pair]->section;
        for (size_t i = 0; i < section->steps.len; i++) {
            if (section->steps.at[i].kind == STEP_SAME)
                continue;
            const struct proof_mark mark = mark_step(&wording, pair, &section->steps.at[i]);
            *marks = !withheld || (settles && !mark_is_harmless(*marks, given))
                         ? mark
                         : after_withholding(*marks, mark, withheld, given);
            marks++;
        }
    }
    arena_free(&inquiry.attempt.arena);
    return inquiry.attempt.used_waivers;
}

static void mark_by_walking(const struct claim *claim, bool proved, struct proof_mark *marks)
{
    for (unsigned withheld = 0, used = 0; withheld <= WAIVE_ALL; withheld++)
        if ((used & withheld) == withheld)
            used |= run_pass(claim, proved, withheld, marks);
}

/* False if only a walk of the whole programs can tell. */
static bool mark_by_excerpt(const struct claim *claim, struct proof_mark *marks)
{
    struct arena arena = {0};
    struct excerpt excerpt;
    bool is_settled = excerpt_take(&arena, claim, &excerpt);
    if (is_settled) {
        struct proof_mark *found = ARENA_NEW(&arena, struct proof_mark, excerpt.changes);
        bool any_harmless = false;
        if (excerpt.changes > 0)
            mark_by_walking(&excerpt.claim, false, found);
        for (size_t i = 0; i < excerpt.stand_ins.len; i++) {
            const uint32_t stand_in = excerpt.stand_ins.at[i];
            marks[i] = stand_in != NONE ? found[stand_in]
                                        : (struct proof_mark){NOT_PROVED, 0, {OBSTACLE_INPUTS}};
            any_harmless |= marks[i].word != NOT_PROVED;
        }
        is_settled = !any_harmless || excerpt_tells_all(&excerpt, marks);
    }
    arena_free(&arena);
    return is_settled;
}

static void note_call(struct intern *labels, const struct flow *flow, uint32_t element)
{
    if (labels->keys.len <= MOST_MARKED_CALLS && flow_arity(flow, element) > 0)
        intern_borrow(labels, BYTES_OF(flow->label[element]));
}

/* Each distinct call costs a proof kilobytes. Layers repeat, so a model has hundreds of them. A
 * change is judged with its operands, which matters where it reads a long list. */
static bool changes_too_many_calls(const struct claim *claim)
{
    struct arena arena = {0};
    struct intern labels = {.arena = &arena};
    for (size_t i = 0; i < claim->pairs.len; i++) {
        const struct graph_pair *pair = claim->pairs.at[i];
        VEC_EACH (const struct step, step, pair->section->steps) {
            if (step->kind == STEP_SAME)
                continue;
            const enum side side = step->element[ACTUAL] != NONE ? ACTUAL : EXPECTED;
            const struct flow *flow = &pair->flows[side];
            const uint32_t arity = flow_arity(flow, step->element[side]);
            note_call(&labels, flow, step->element[side]);
            for (uint32_t k = 0; arity > MOST_MARKED_CALLS && k < arity; k++)
                note_call(&labels, flow, flow_operands(flow, step->element[side])[k]);
        }
    }
    arena_free(&arena);
    return labels.keys.len > MOST_MARKED_CALLS;
}

void marks_find(const struct claim *claim, bool proved, struct proof_mark *marks)
{
    if (!claim->renamed.diff->options.equivalent && changes_too_many_calls(claim)) {
        for (size_t i = 0; i < claim->pairs.len; i++)
            for (size_t left = section_count(claim->pairs.at[i]->section); left > 0; left--)
                *marks++ = (struct proof_mark){NOT_PROVED, 0, {OBSTACLE_BUDGET}};
    } else if (proved || !mark_by_excerpt(claim, marks)) {
        mark_by_walking(claim, proved, marks);
    }
}

void harmless_list(unsigned kinds, struct buf *out)
{
    const size_t start = out->len;
    for (enum harmless word = 0; word < NOT_PROVED; word++)
        if (kinds & 1U << word)
            buf_printf(out, "%s%s", out->len > start ? ", " : "", harmless_name(word));
}
