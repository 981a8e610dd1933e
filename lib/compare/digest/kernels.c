/* Sorts the changes of output code into instances.
 *
 * A line with other numbers is an instance of its own, in the wrapper and in a kernel. Where calls
 * and launches came or went, all else in their stretch of the wrapper is one instance, and the
 * changes in those kernels follow from it. The other changes of one kernel are one instance, which
 * counts once for each launch, and so are those of each chore of the wrapper. A line that departs
 * from what the other side computes, or that nothing accounts for, is taken out of either. */
#include "compare/digest/kernels.h"

#include "base/syntax/scan.h"

static bool has_other_loops(const struct digest *digest, const struct section *section,
                            const struct step *step)
{
    const struct kernel *older = step_kernel(section, step, EXPECTED),
                        *newer = step_kernel(section, step, ACTUAL);
    return older && newer && changes_in(digest, step_body(section, step, ACTUAL)) &&
           older->loop_nests != newer->loop_nests;
}

/* Whether a step is a call or a launch that one side lacks, or that does other work there. */
static bool step_changes_work(const struct digest *digest, const struct section *section,
                              const struct step *step)
{
    const bool older = action_computes(step_action(section, step, EXPECTED)),
               newer = action_computes(step_action(section, step, ACTUAL));
    if (!older || !newer)
        return older || newer;
    if (has_other_loops(digest, section, step))
        return true;
    /* A kernel may have another name and the same body. */
    return !slice_equal(step_code_line(section, step, EXPECTED)->callee,
                        step_line(section, step)->callee) &&
           (step->kind == STEP_CHANGE || changes_in(digest, step_body(section, step, ACTUAL)));
}

/* Whether it is more than a kernel with other operators: it came or went, or its loops did. */
static bool step_regroups(const struct digest *digest, const struct section *section,
                          const struct step *step)
{
    return step_kernel(section, step, EXPECTED) && step_kernel(section, step, ACTUAL)
               ? has_other_loops(digest, section, step)
               : step_changes_work(digest, section, step);
}

static bool keeps_work(const struct digest *digest, const struct section *section, uint32_t index)
{
    const struct step *step = &section->steps.at[index];
    return action_computes(step_action(section, step, ACTUAL)) &&
           !step_changes_work(digest, section, step);
}

struct stretch stretch_around(const struct digest *digest, uint32_t change)
{
    const struct section *section = change_section(digest, change);
    struct stretch stretch = {digest->changes.at[change].step};
    while (stretch.first > 0 && !keeps_work(digest, section, stretch.first - 1))
        stretch.first--;
    for (stretch.end = stretch.first;
         stretch.end < section->steps.len && !keeps_work(digest, section, stretch.end);
         stretch.end++)
        stretch.regroups |= step_regroups(digest, section, &section->steps.at[stretch.end]);
    return stretch;
}

static bool is_import(const struct section *section, const struct step *step)
{
    const struct slice text = step_line(section, step)->text;
    return slice_starts(text, "import ") || slice_starts(text, "from ");
}

/* That a listing is cut off explains the rest, so it is always an edit of its own. */
static bool is_cut_off(const struct section *section, const struct step *step)
{
    for (int side = 0; side < SIDES; side++)
        if (step->element[side] != NONE &&
            flow_form(&graphs_of(section)->flows[side], step->element[side])->form.op == OP_CUT_OFF)
            return true;
    return false;
}

/* A line of plain Python that only leads up to a launch: it picks a result, a view, a stream or a
 * size. */
static bool prepares_work(const struct code_line *line)
{
    struct slice value = line->text, target = slice_take_word(&value, false), index;
    if (slice_among(target, "return with") ||
        slice_among(line->callee,
                    "reinterpret_tensor get_raw_stream torch.cuda.set_device copy_if_misaligned"))
        return true;
    if (!slice_eat(&value, " = "))
        return false;
    if (slice_ends(target, "numel") || slice_starts(target, "ps"))
        return true;
    slice_take_word(&value, false);
    return value.len == 0 || (value.ptr[0] == '[' && scan_group(&value, &index) && value.len == 0);
}

/* Whether a change is a part of the regrouping in its stretch. */
static bool is_bookkeeping(const struct kernel_sorter *sorter, const struct step *step)
{
    const struct section *section = sorter->wrapper;
    if (step_changes_work(sorter->digest, section, step))
        return true;
    for (int side = 0; side < SIDES; side++) {
        const struct code_line *line = step_code_line(section, step, side);
        if (line && chore_of(line) == CHORE_NONE && !prepares_work(line))
            return false;
    }
    return !step_changes_numbers(section, step);
}

/* `change` is the first in its stretch. Returns the first after it. */
static uint32_t join_stretch(struct kernel_sorter *sorter, uint32_t change)
{
    const struct digest *digest = sorter->digest;
    const struct stretch stretch = stretch_around(digest, change);
    uint32_t leader = NONE;
    for (; change < sorter->end && digest->changes.at[change].step < stretch.end; change++) {
        if (!stretch.regroups || !is_bookkeeping(sorter, change_step(digest, change)))
            continue;
        leader = leader == NONE ? change : leader;
        sorter->leader[change] = leader;
        digest->news[leader].regroups = true;
    }
    for (uint32_t i = stretch.first; leader != NONE && i < stretch.end; i++) {
        for (int side = 0; side < SIDES; side++) {
            const uint32_t body = step_body(sorter->wrapper, &sorter->wrapper->steps.at[i], side);
            if (body != NONE && sorter->cause[body] == NONE)
                sorter->cause[body] = leader;
        }
    }
    return change;
}

/* Gives each buffer that a regrouping makes, passes or frees the first change of that. */
static void mark_buffers(const struct flow *flow, uint32_t element, uint32_t leader,
                         uint32_t *regrouped)
{
    if (element == NONE)
        return;
    regrouped[element] = leader;
    for (uint32_t k = 0; k < flow_arity(flow, element); k++)
        regrouped[flow_operands(flow, element)[k]] = leader;
}

/* For a list of names that only gained or lost some: what those follow from, or NONE. */
static uint32_t cause_of_length(const struct graph_pair *graphs, const struct step *step,
                                uint32_t *const regrouped[SIDES])
{
    uint32_t cause = NONE, at[SIDES] = {0}, next[SIDES];
    do {
        for (int side = 0; side < SIDES; side++) {
            const struct flow *flow = &graphs->flows[side];
            for (next[side] = NONE;
                 next[side] == NONE && at[side] < flow_arity(flow, step->element[side]);) {
                const uint32_t operand = flow_operands(flow, step->element[side])[at[side]++];
                if (graphs->match.pairing.of[side][operand] != NONE)
                    next[side] = operand;
                else if ((cause = regrouped[side][operand]) == NONE)
                    return NONE;
            }
        }
    } while (next[EXPECTED] != NONE &&
             graphs->match.pairing.of[EXPECTED][next[EXPECTED]] == next[ACTUAL]);
    return next[EXPECTED] == NONE && next[ACTUAL] == NONE ? cause : NONE;
}

/* A line that only reads the result of a new kernel in place of its operand follows from it, and so
 * do a new input that it reads, and the `del` or the check of such a buffer. NONE for any other. */
static uint32_t regrouping_behind(const struct section *section, const struct step *step,
                                  uint32_t *const regrouped[SIDES])
{
    const struct graph_pair *graphs = graphs_of(section);
    const struct flow *flows = graphs->flows;
    const enum side side = step_side(step);
    const enum action action = step_code_line(section, step, side)->action;
    const uint32_t e = step->element[EXPECTED], a = step->element[ACTUAL];
    if (action == ACTION_INPUT && step->kind != STEP_CHANGE)
        return regrouped[side][step->element[side]];
    if (step->kind == STEP_CHANGE && step_chore(section, step) == CHORE_ARGUMENTS)
        return cause_of_length(graphs, step, regrouped);
    if (action == ACTION_FREE || (action == ACTION_CHECK && step->kind != STEP_CHANGE))
        return flow_arity(&flows[side], step->element[side]) == 0
                   ? NONE
                   : regrouped[side][flow_operands(&flows[side], step->element[side])[0]];
    if (step->kind != STEP_CHANGE || flows[EXPECTED].label[e] != flows[ACTUAL].label[a])
        return NONE;
    uint32_t cause = NONE;
    for (uint32_t k = 0; k < flow_arity(&flows[ACTUAL], a); k++) {
        const uint32_t older = flow_operands(&flows[EXPECTED], e)[k],
                       newer = flow_operands(&flows[ACTUAL], a)[k];
        const uint32_t forward = graphs->match.pairing.of[EXPECTED][older];
        if (forward == newer)
            continue;
        cause = regrouped[ACTUAL][newer] != NONE && graphs->match.pairing.of[ACTUAL][newer] == NONE
                    ? regrouped[ACTUAL][newer]
                : forward == NONE ? regrouped[EXPECTED][older]
                                  : NONE;
        if (cause == NONE)
            return NONE;
    }
    return cause;
}

/* Plain Python that came or went in one piece, such as a class around the wrapper, is one edit. */
static bool goes_on_with_plain_lines(const struct kernel_sorter *sorter,
                                     const struct section *section, uint32_t change)
{
    const struct step *step = change_step(sorter->digest, change),
                      *before = change_step(sorter->digest, change - 1);
    return sorter->leader[change - 1] != NONE &&
           !sorter->digest->news[sorter->leader[change - 1]].regroups && before + 1 == step &&
           before->kind == step->kind && step->kind != STEP_CHANGE && !is_cut_off(section, step) &&
           step_chore(section, before) == CHORE_NONE &&
           step_line(section, before)->action == ACTION_OTHER &&
           step_line(section, step)->action == ACTION_OTHER;
}

/* The changes outside every regrouping either follow from one, or stand alone. */
static void sort_remaining(struct kernel_sorter *sorter)
{
    struct digest *digest = sorter->digest;
    uint32_t *const regrouped[SIDES] = {arena_nones(digest->arena, sorter->wrapper->steps.len),
                                        arena_nones(digest->arena, sorter->wrapper->steps.len)};
    uint32_t any = NONE;
    for (uint32_t change = sorter->end; change-- > sorter->first;) {
        if (sorter->leader[change] == NONE)
            continue;
        any = sorter->leader[change];
        for (int side = 0; side < SIDES; side++)
            mark_buffers(&graphs_of(sorter->wrapper)->flows[side],
                         change_step(digest, change)->element[side], any, regrouped[side]);
    }
    uint32_t *chores = arena_nones(digest->arena, CHORES); /* their leaders */
    for (uint32_t change = sorter->first; change < sorter->end; change++) {
        const struct step *step = change_step(digest, change);
        if (sorter->leader[change] != NONE)
            continue;
        const uint32_t cause = is_import(sorter->wrapper, step) && step->kind != STEP_CHANGE
                                   ? any
                                   : regrouping_behind(sorter->wrapper, step, regrouped);
        digest->changes.at[change].cause = cause;
        if (cause != NONE)
            continue;
        const enum chore chore = step_chore(sorter->wrapper, step);
        if (chore == CHORE_NONE) {
            const bool goes_on =
                change > sorter->first && goes_on_with_plain_lines(sorter, sorter->wrapper, change);
            sorter->leader[change] = goes_on ? sorter->leader[change - 1] : change;
            continue;
        }
        sorter->leader[change] = chores[chore] = chores[chore] == NONE ? change : chores[chore];
        if (step->kind == STEP_INSERT || step->kind == STEP_DELETE)
            regrouped[step_side(step)][step->element[step_side(step)]] = chores[chore];
    }
}

static void sort_wrapper(struct kernel_sorter *sorter)
{
    for (uint32_t change = sorter->first; change < sorter->end;)
        change =
            keeps_work(sorter->digest, sorter->wrapper, sorter->digest->changes.at[change].step)
                ? change + 1
                : join_stretch(sorter, change);
    sort_remaining(sorter);
}

/* Where a kernel was split, the loops that stayed are paired by chance, and their bounds are no
 * edit; a constant in a value is. */
static bool stands_alone(const struct section *section, const struct step *step, bool regrouped)
{
    return step_changes_numbers(section, step) &&
           (!regrouped ||
            (step_makes_value(section, step, ACTUAL) &&
             flow_arity(&graphs_of(section)->flows[ACTUAL], step->element[ACTUAL]) == 0));
}

static void sort_body(struct kernel_sorter *sorter, uint32_t index)
{
    struct digest *digest = sorter->digest;
    const struct section *section = digest->diff->sections.at[index];
    const bool regrouped = body_is_regrouped(section);
    struct arena scratch = {0};
    struct intern keys = {.arena = &scratch};
    index_vec firsts = {0}; /* by key */
    uint32_t *lead = &sorter->lead[index];
    for (uint32_t i = digest->first_change[index]; i < digest->first_change[index + 1]; i++) {
        const bool is_edit = stands_alone(section, change_step(digest, i), regrouped);
        struct departure *departure = &digest->news[i].departure;
        departure->kind = is_edit ? DEPARTURE_NONE : departure->kind;
        if (is_edit || departure->kind != DEPARTURE_NONE) {
            struct buf key = {.arena = &scratch};
            buf_byte(&key, (char)departure->kind);
            if (is_edit)
                step_key(&scratch, section, change_step(digest, i), &key);
            else if (departure->kind != DEPARTURE_UNEXPLAINED)
                buf_printf(&key, "%d %u", (int)departure->side, departure->id);
            const uint32_t id = intern_borrow(&keys, buf_slice(&key));
            if (id == firsts.len)
                VEC_PUSH(&scratch, firsts, i);
            sorter->leader[i] = firsts.at[id];
        } else if (sorter->cause[index] != NONE) {
            digest->changes.at[i].cause = sorter->cause[index];
        } else {
            sorter->leader[i] = *lead = *lead == NONE ? i : *lead;
        }
    }
    arena_free(&scratch);
}

/* The section that compares the two kernels that a step launches, or NONE. */
static uint32_t shared_body(const struct digest *digest, const struct section *section,
                            const struct step *step)
{
    for (int side = 0; side < SIDES; side++) {
        const uint32_t body = step_body(section, step, side);
        if (body != NONE &&
            kernels_of(digest->diff->sections.at[body])[!side] == step_kernel(section, step, !side))
            return body;
    }
    return NONE;
}

/* What in its kernel explains a changed launch, or NONE. A variant explains the name, and a
 * rewritten body more or fewer arguments, but nothing explains other arguments or another place. */
static uint32_t cause_in_body(const struct kernel_sorter *sorter, const struct section *section,
                              const struct step *step)
{
    const uint32_t body = shared_body(sorter->digest, section, step);
    if (step->kind != STEP_CHANGE || !changes_in(sorter->digest, body) ||
        step_reads_other_values(section, step) || graph_also_moves(graphs_of(section), step))
        return NONE;
    const struct flow *flows = graphs_of(section)->flows;
    const uint32_t e = step->element[EXPECTED], a = step->element[ACTUAL];
    if (flows[EXPECTED].label[e] == flows[ACTUAL].label[a])
        return sorter->lead[body] != NONE ? sorter->lead[body]
                                          : sorter->leader[sorter->digest->first_change[body]];
    return flow_arity(&flows[EXPECTED], e) != flow_arity(&flows[ACTUAL], a) ? sorter->lead[body]
                                                                            : NONE;
}

/* Inductor prints the kernel of eight like layers once, so it is the launches that repeat. */
static void join_launches(struct kernel_sorter *sorter)
{
    struct digest *digest = sorter->digest;
    const struct graph_pair *graphs = graphs_of(sorter->wrapper);
    /* A wrapper without changes has no steps. */
    for (uint32_t e = 0; e < graphs->flows[EXPECTED].len; e++) {
        const struct step step = {.element = {e, graphs->match.pairing.of[EXPECTED][e]}};
        if (shared_body(digest, sorter->wrapper, &step) != NONE)
            digest->launches[shared_body(digest, sorter->wrapper, &step)]++;
    }
    for (uint32_t i = sorter->first; i < sorter->end; i++) {
        const uint32_t cause = sorter->leader[i] == i && !digest->news[i].regroups
                                   ? cause_in_body(sorter, sorter->wrapper, change_step(digest, i))
                                   : NONE;
        if (cause != NONE) {
            sorter->leader[i] = NONE;
            digest->changes.at[i].cause = cause;
        }
    }
}

/* The sections of a listing's kernels follow that of its wrapper. */
static void sort_listing(struct kernel_sorter *sorter, uint32_t index)
{
    const struct digest *digest = sorter->digest;
    struct section *const *sections = digest->diff->sections.at;
    struct arena scratch = {0};
    sorter->wrapper = sections[index];
    sorter->first = digest->first_change[index];
    sorter->end = digest->first_change[index + 1];
    if (changes_in(digest, index))
        sort_wrapper(sorter);
    sorter->bodies = sorter->bodies_end = index + 1;
    while (sorter->bodies_end < digest->diff->sections.len &&
           sections[sorter->bodies_end]->depth > 0)
        sorter->bodies_end++;
    const departure_vec suspects = blame_changes(sorter, &scratch);
    for (uint32_t i = sorter->bodies; i < sorter->bodies_end; i++)
        if (changes_in(digest, i))
            sort_body(sorter, i);
    join_launches(sorter);
    blame_edits(sorter, &scratch, suspects);
    arena_free(&scratch);
}

const uint32_t *kernels_sort(struct digest *digest)
{
    struct kernel_sorter sorter = {digest};
    const size_t sections = digest->diff->sections.len;
    for (uint32_t i = 0; i < sections; i++) {
        const struct section *section = digest->diff->sections.at[i];
        const struct item *item = section_item(section);
        if (!item || !item->code || section->depth > 0 || section_is_one_sided(section))
            continue;
        if (!sorter.leader) {
            sorter.leader = arena_nones(digest->arena, digest->changes.len);
            digest->news = ARENA_NEW(digest->arena, struct kernel_news, digest->changes.len);
            sorter.cause = arena_nones(digest->arena, sections);
            sorter.lead = arena_nones(digest->arena, sections);
            digest->launches = ARENA_NEW(digest->arena, uint32_t, sections);
        }
        sort_listing(&sorter, i);
    }
    return sorter.leader;
}
