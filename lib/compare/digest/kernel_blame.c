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

/* The step of that section that is the value's line, or NULL. */
static const struct step *step_at(const struct kernel_sorter *sorter, enum side side,
                                  struct origin_in_code origin)
{
    const uint32_t body = body_at(sorter->wrapper, side, origin);
    if (body == NONE)
        return NULL;
    const struct section *section = sorter->digest->diff->sections.at[body];
    VEC_EACH (const struct step, step, section->steps)
        if (step->element[side] != NONE &&
            section->view->line(section, side, step->element[side]) == origin.line &&
            step_action(section, step, side) != ACTION_INPUT)
            return step;
    return NULL;
}

/* The change that a line is, or NONE. */
static uint32_t change_at(const struct kernel_sorter *sorter, enum side side,
                          struct origin_in_code origin)
{
    const struct digest *digest = sorter->digest;
    const uint32_t body = body_at(sorter->wrapper, side, origin);
    const struct step *step = step_at(sorter, side, origin);
    for (uint32_t i = step ? digest->first_change[body] : 0;
         step && i < digest->first_change[body + 1]; i++)
        if (change_step(digest, i) == step)
            return i;
    return NONE;
}

/* Whether the kernel's changes only follow from a split, a fusion or the like. */
static bool is_folded(const struct kernel_sorter *sorter, uint32_t body)
{
    const struct kernel *const *kernels = kernels_of(sorter->digest->diff->sections.at[body]);
    return sorter->cause[body] != NONE || !kernels[EXPECTED] || !kernels[ACTUAL] ||
           kernel_loop_nests(kernels[EXPECTED]) != kernel_loop_nests(kernels[ACTUAL]);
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
static struct slice like_of(const struct kernel_sorter *sorter, const struct departure *departure)
{
    const enum side other = !departure->side;
    if (departure->kind != DEPARTURE_REWORDED || departure->like.launch == NONE)
        return SLICE("");
    const struct step *step = step_at(sorter, other, departure->like);
    const uint32_t body = body_at(sorter->wrapper, other, departure->like);
    return step ? step_pattern(sorter->digest->arena, sorter->digest->diff->sections.at[body], step,
                               other)
                : SLICE("");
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
    for (int side = 0; side < SIDES; side++)
        sides[side] = computation_of(arena, sorter->wrapper->data, side,
                                     find_kept(arena, sorter->digest, sorter->wrapper, side));
    const departure_vec found = departures_between(arena, sides);
    departure_vec suspects = {0};
    VEC_EACH (const struct departure, departure, found) {
        const uint32_t change = departure->kind == DEPARTURE_SUSPECT
                                    ? NONE
                                    : change_at(sorter, departure->side, departure->origin);
        if (is_told(sorter, departure, change, folds))
            continue;
        if (change == NONE)
            VEC_PUSH(arena, suspects, *departure);
        else if (news[change].departure.kind == DEPARTURE_NONE)
            news[change] = (struct kernel_news){false, *departure, like_of(sorter, departure)};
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
