/* Lays each value that one side lacks to a change, or else to an edit. */
#include "compare/digest/kernels.h"

/* By element of a wrapper: whether it is work that both sides have, with the same body. */
static const bool *find_kept(struct arena *arena, const struct digest *digest,
                             const struct section *section, enum side side)
{
    const struct graph_pair *graphs = graphs_of(section);
    bool *kept = ARENA_NEW(arena, bool, graphs->flows[side].len);
    for (uint32_t i = 0; i < graphs->flows[side].len; i++) {
        struct step step = {.kind = STEP_CHANGE};
        step.element[side] = i;
        step.element[!side] = graphs->match.pairing.of[side][i];
        const struct code_line *partner = step_code_line(section, &step, !side);
        const uint32_t body = step_body(section, &step, side);
        kept[i] = partner && action_computes(partner->action) &&
                  (body == NONE
                       ? slice_equal(partner->callee, step_code_line(section, &step, side)->callee)
                       : !changes_in(digest, body)) &&
                  !changes_in(digest, step_body(section, &step, !side));
    }
    return kept;
}

/* The section of the kernel that a value comes from, or NONE. */
static uint32_t body_at(const struct section *wrapper, enum side side, struct origin_in_code origin)
{
    return step_body(wrapper, &(struct step){.element = {origin.launch, origin.launch}}, side);
}

/* A line of a changed kernel. */
struct body_line {
    const struct step *step; /* or NULL */
    uint32_t change;         /* that the step is, or NONE */
};

struct body_lines {
    struct intern keys; /* a section, a side and a line number */
    VEC(struct body_line) of;
};

static void index_body(struct body_lines *lines, const struct digest *digest, uint32_t body)
{
    const struct section *section = digest->diff->sections.at[body];
    uint32_t next = digest->first_change[body];
    VEC_EACH (const struct step, step, section->steps) {
        const bool is_change =
            next < digest->first_change[body + 1] && change_step(digest, next) == step;
        const struct body_line line = {step, is_change ? next++ : NONE};
        for (int side = 0; side < SIDES; side++) {
            if (step->element[side] == NONE || step_action(section, step, side) == ACTION_INPUT)
                continue;
            const uint32_t key[] = {body, side,
                                    section->view->line(section, side, step->element[side])};
            if (intern_copy(&lines->keys, BYTES_OF(key)) == lines->of.len)
                VEC_PUSH(lines->keys.arena, lines->of, line);
        }
    }
}

/* The line that a value comes from. */
static struct body_line line_at(const struct kernel_sorter *sorter, const struct body_lines *lines,
                                enum side side, struct origin_in_code origin)
{
    const uint32_t key[] = {body_at(sorter->wrapper, side, origin), side, origin.line};
    const uint32_t id = intern_find(&lines->keys, BYTES_OF(key));
    return id == NONE ? (struct body_line){NULL, NONE} : lines->of.at[id];
}

/* Whether the kernel's changes only follow from a split, a fusion or the like. */
static bool is_folded(const struct kernel_sorter *sorter, uint32_t body)
{
    const struct kernel *const *kernels = kernels_of(sorter->digest->diff->sections.at[body]);
    return sorter->cause[body] != NONE || !kernels[EXPECTED] || !kernels[ACTUAL] ||
           kernels[EXPECTED]->loop_nests != kernels[ACTUAL]->loop_nests;
}

/* A kernel is also named after operators that only move elements, and have no operations. */
static bool has_own_operator(const struct section *body, enum side side)
{
    struct arena arena = {0};
    const slice_list own = missing_from(&arena, kernel_operators(&arena, kernels_of(body)[side]),
                                        kernel_operators(&arena, kernels_of(body)[!side]));
    bool has = false;
    VEC_EACH (const struct slice, name, own)
        has |= !slice_among(*name, "_unsafe_view alias clone copy expand permute realize "
                                   "reshape select slice split squeeze t transpose unsqueeze view");
    arena_free(&arena);
    return has;
}

/* The changes of any other kernel are listed as one edit. That is about a departure if there are
 * few of them, or if it is about operators and the departure may be a part of one.
 * `folds` says that the listing has a folded kernel. */
static bool is_told(const struct kernel_sorter *sorter, const struct departure *departure,
                    uint32_t change, bool folds)
{
    enum { FEW = 3 };
    const struct digest *digest = sorter->digest;
    const uint32_t body = body_at(sorter->wrapper, departure->side, departure->origin);
    if (body == NONE || is_folded(sorter, body) || departure->kind >= DEPARTURE_REWIRED)
        return false;
    if (change == NONE && (folds || departure->kind == DEPARTURE_SUSPECT))
        return !folds;
    if (departure->like.launch != NONE &&
        body_at(sorter->wrapper, !departure->side, departure->like) != body)
        return false;
    const struct section *section = digest->diff->sections.at[body];
    if (changes_in(digest, body) <= (body_is_regrouped(section) ? 1 : FEW))
        return true;
    return departure->kind != DEPARTURE_INDEXED && !departure->is_frame &&
           has_own_operator(section, departure->side) &&
           (departure->like.launch == NONE || has_own_operator(section, !departure->side));
}

/* The line of a departure's like, if it is worded as that line changed. */
static struct slice like_of(const struct kernel_sorter *sorter, const struct body_lines *lines,
                            const struct departure *departure)
{
    const enum side other = !departure->side;
    if (departure->kind != DEPARTURE_REWORDED || departure->like.launch == NONE)
        return SLICE("");
    const struct step *step = line_at(sorter, lines, other, departure->like).step;
    const uint32_t body = body_at(sorter->wrapper, other, departure->like);
    return step ? step_pattern(sorter->digest->arena, sorter->digest->diff->sections.at[body], step,
                               other)
                : SLICE("");
}

/* A changed kernel is followed anew at each launch, so the work can be the square of the text. */
static bool is_too_long_to_follow(const struct section *wrapper, enum side side, const bool *kept)
{
    enum { FREE_LINES = 200000, TIMES_THE_LISTING = 32 };
    size_t lines = 0;
    for (uint32_t i = 0; i < graphs_of(wrapper)->flows[side].len; i++) {
        const struct kernel *kernel = step_kernel(wrapper, &(struct step){.element = {i, i}}, side);
        lines += kernel && !kept[i] ? kernel->lines.len : 0;
    }
    return lines > FREE_LINES + TIMES_THE_LISTING * wrapper->item[side]->lines.len;
}

/* Without values, only a kernel's lone change speaks for itself. */
static void explain_nothing(const struct kernel_sorter *sorter)
{
    const struct digest *digest = sorter->digest;
    for (uint32_t body = sorter->bodies; body < sorter->bodies_end; body++) {
        if (changes_in(digest, body) <= 1 && !is_folded(sorter, body))
            continue;
        for (uint32_t i = digest->first_change[body]; i < digest->first_change[body + 1]; i++)
            digest->news[i].departure =
                (struct departure){DEPARTURE_UNEXPLAINED, step_side(change_step(digest, i))};
    }
}

departure_vec blame_changes(const struct kernel_sorter *sorter, struct arena *arena)
{
    bool changed[SIDES] = {false}, folds = false;
    for (uint32_t i = sorter->bodies; i < sorter->bodies_end; i++) {
        for (int side = 0; changes_in(sorter->digest, i) && side < SIDES; side++)
            changed[side] |= kernels_of(sorter->digest->diff->sections.at[i])[side] != NULL;
        folds |= changes_in(sorter->digest, i) && is_folded(sorter, i);
    }
    if (!changed[EXPECTED] || !changed[ACTUAL])
        return (departure_vec){0};
    struct kernel_news *news = sorter->digest->news;
    computation sides[SIDES];
    for (int side = 0; side < SIDES; side++) {
        const bool *kept = find_kept(arena, sorter->digest, sorter->wrapper, side);
        if (is_too_long_to_follow(sorter->wrapper, side, kept)) {
            explain_nothing(sorter);
            return (departure_vec){0};
        }
        sides[side] = computation_of(arena, sorter->wrapper->data, side, kept);
    }
    struct body_lines lines = {{.arena = arena}};
    for (uint32_t i = sorter->bodies; i < sorter->bodies_end; i++)
        index_body(&lines, sorter->digest, i);
    const departure_vec found = departures_between(arena, sides);
    departure_vec suspects = {0};
    VEC_EACH (const struct departure, departure, found) {
        const uint32_t change =
            departure->kind == DEPARTURE_SUSPECT
                ? NONE
                : line_at(sorter, &lines, departure->side, departure->origin).change;
        if (is_told(sorter, departure, change, folds))
            continue;
        if (change == NONE)
            VEC_PUSH(arena, suspects, *departure);
        else if (news[change].departure.kind == DEPARTURE_NONE)
            news[change] =
                (struct kernel_news){false, *departure, like_of(sorter, &lines, departure)};
    }
    return suspects;
}

/* The change that leads a kernel's other changes, or NONE. */
static uint32_t fold_of(const struct kernel_sorter *sorter, uint32_t body)
{
    return sorter->cause[body] != NONE ? sorter->cause[body] : sorter->lead[body];
}

/* A suspect that is in no edit goes to the first that folds a kernel. */
void blame_edits(const struct kernel_sorter *sorter, struct arena *arena, departure_vec suspects)
{
    const struct digest *digest = sorter->digest;
    const struct flow *flows = graphs_of(sorter->wrapper)->flows;
    uint32_t *const leaders[SIDES] = {arena_nones(arena, flows[EXPECTED].len),
                                      arena_nones(arena, flows[ACTUAL].len)};
    for (uint32_t i = sorter->first; i < sorter->end; i++)
        for (int side = 0; side < SIDES; side++)
            if (change_step(digest, i)->element[side] != NONE)
                leaders[side][change_step(digest, i)->element[side]] = sorter->leader[i];
    uint32_t first_fold = NONE;
    for (uint32_t i = sorter->bodies; first_fold == NONE && i < sorter->bodies_end; i++)
        first_fold = changes_in(digest, i) && is_folded(sorter, i) ? fold_of(sorter, i) : NONE;
    VEC_EACH (const struct departure, departure, suspects) {
        const uint32_t body = body_at(sorter->wrapper, departure->side, departure->origin);
        uint32_t leader = leaders[departure->side][departure->origin.launch];
        if (body != NONE && (leader == NONE || !digest->news[leader].regroups))
            leader = fold_of(sorter, body);
        leader = leader != NONE ? leader : first_fold;
        if (leader != NONE)
            VEC_PUSH(digest->arena, digest->news[leader].suspects, *departure);
    }
}
