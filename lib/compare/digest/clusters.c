/* Joins the changes that make up one instance. clusters_join, at the end, lists the passes. */
#include "compare/digest/passes.h"

#include "read/graph/operator_name.h"
#include "read/graph/source_line.h"

enum {
    NEAR = 12,            /* the most unchanged nodes between two changes of one instance */
    NEAR_COUNTERPART = 3, /* and between the old and the new code of one source line */
    HUB_USERS = 3,        /* a node with so many far users, such as a mask, serves all layers */
    LOOK_THROUGH = 8,     /* the longest chain of new nodes that is followed */
};

struct joiner {
    struct graph_changes *changes;
    uint32_t *source[SIDES]; /* by finding: the id of its source line, or NONE */
    uint32_t *kept_before;   /* by finding: how many earlier steps have both sides */
    uint32_t *far_users;     /* by finding: the changes that read it and are not near */
    bool *attached;          /* by finding: a parameter whose first reader has been seen */
};

/* No earlier pass has claimed it. */
static bool is_free(const struct graph_changes *changes, uint32_t finding)
{
    return finding != NONE && changes->at[finding].cause == NONE && !changes->at[finding].in_block;
}

/* An operator that came, went or was replaced. */
static bool is_structural(const struct graph_changes *changes, uint32_t finding)
{
    if (!is_free(changes, finding))
        return false;
    const struct node_finding *at = &changes->at[finding];
    const enum op op = step_head(changes, at->step, step_side(at->step))->op;
    return at->kind == CHANGE_REPLACED || (finding_is_one_sided(at) && op_computes(op));
}

static uint32_t distance(const struct joiner *joiner, uint32_t a, uint32_t b)
{
    const uint32_t x = joiner->kept_before[a], y = joiner->kept_before[b];
    return x > y ? x - y : y - x;
}

static unsigned sides_of(struct graph_changes *changes, uint32_t finding)
{
    return changes->at[group_leader(changes, finding)].sides;
}

/* Numbers the source lines by file and code, since an edit to the model shifts the line numbers. */
struct source_ids {
    struct intern ids, comments;
    index_vec of_comment; /* layers repeat their comments, so each is read once */
};

static uint32_t source_id(struct source_ids *sources, const struct program *program,
                          const struct node *node)
{
    if (node->comment == NONE)
        return NONE;
    const uint32_t comment =
        intern_borrow(&sources->comments, program->lines.at[node->comment].text);
    if (comment == sources->of_comment.len) {
        struct arena *arena = sources->ids.arena;
        struct source_line line;
        const bool is_known = source_line_of(program, node, &line);
        const struct slice key = arena_join(arena, path_name(line.file), "",
                                            line.code.len > 0 ? line.code : line.function);
        VEC_PUSH(arena, sources->of_comment, is_known ? intern_borrow(&sources->ids, key) : NONE);
    }
    return sources->of_comment.at[comment];
}

static struct joiner new_joiner(struct arena *arena, struct graph_changes *changes)
{
    const size_t len = changes->len;
    struct joiner joiner = {changes,
                            {arena_nones(arena, len), arena_nones(arena, len)},
                            arena_nones(arena, len),
                            ARENA_NEW(arena, uint32_t, len),
                            ARENA_NEW(arena, bool, len)};
    struct source_ids sources = {{.arena = arena}, {.arena = arena}};
    for (uint32_t i = 0, one_sided = 0; i < len; i++) {
        const struct step *step = changes->at[i].step;
        joiner.kept_before[i] = (uint32_t)(step - changes->section->steps.at) - one_sided;
        one_sided += step->kind == STEP_INSERT || step->kind == STEP_DELETE;
        for (int side = 0; side < SIDES; side++) {
            if (step->element[side] == NONE || !is_structural(changes, i))
                continue;
            changes->at[i].sides |= (uint8_t)(1U << side);
            joiner.source[side][i] =
                source_id(&sources, changes->pair->programs[side],
                          flow_node(&changes->flows[side], step->element[side]));
        }
    }
    return joiner;
}

typedef void edge_visitor(struct joiner *joiner, enum side side, uint32_t operand, uint32_t user);

/* Visits each edge between two changes that are still free. */
static void visit_edges(struct joiner *joiner, edge_visitor *visit)
{
    const struct graph_changes *changes = joiner->changes;
    for (uint32_t user = 0; user < changes->len; user++) {
        const struct step *step = changes->at[user].step;
        for (int side = 0; side < SIDES && is_free(changes, user); side++)
            for (uint32_t k = 0; k < step_arity(changes, step, side); k++)
                if (is_free(changes, operand_finding(changes, step, side, k)))
                    visit(joiner, side, operand_finding(changes, step, side, k), user);
    }
}

static void count_far_user(struct joiner *joiner, enum side side, uint32_t operand, uint32_t user)
{
    const struct graph_changes *changes = joiner->changes;
    joiner->far_users[operand] += side == step_side(changes->at[operand].step) &&
                                  !step_is_output(changes, changes->at[user].step) &&
                                  distance(joiner, operand, user) > NEAR;
}

/* Joining along a far edge, or through a hub, would make all the layers one instance, and so hide
 * that they repeat each other. */
static bool are_close(const struct joiner *joiner, uint32_t operand, uint32_t user)
{
    return joiner->far_users[operand] < HUB_USERS && distance(joiner, operand, user) <= NEAR;
}

/* A decomposition keeps the source line of its operator, so connected changes of one line are one
 * instance. So are connected nodes that moved. A replaced node already gives the value that the old
 * one gave, so it ends the instance, unless its user is new and is known to be of the same line. */
static void join_by_source(struct joiner *joiner, enum side side, uint32_t operand, uint32_t user)
{
    struct graph_changes *changes = joiner->changes;
    const struct node_finding *from = &changes->at[operand], *to = &changes->at[user];
    const uint32_t source = joiner->source[side][operand];
    const bool ends =
        from->kind == CHANGE_REPLACED && (source == NONE || to->kind == CHANGE_REPLACED);
    const bool one_line = is_structural(changes, operand) && is_structural(changes, user) &&
                          source == joiner->source[side][user] && !ends;
    const bool both_moved = from->kind == CHANGE_MOVED && to->kind == CHANGE_MOVED;
    if ((one_line || both_moved) && are_close(joiner, operand, user))
        group_join(changes, operand, user);
}

/* Export puts _assert_tensor_metadata(x) before x.to(...). Nothing reads the check, so no edge
 * would join it to the cast that it came or went with. */
static void join_checks(struct graph_changes *changes)
{
    for (uint32_t i = 0; i + 1 < changes->len; i++) {
        const struct node_finding *check = &changes->at[i], *next = check + 1;
        const enum side side = step_side(check->step);
        const struct flow *flow = &changes->flows[side];
        const uint32_t element = check->step->element[side];
        if (finding_is_one_sided(check) && next->kind == check->kind &&
            next->step->element[side] == element + 1 && is_structural(changes, i) &&
            is_structural(changes, i + 1) && flow_checks_next(flow, element) &&
            operator_family(form_stem(flow_head(flow, element))) == FAMILY_ASSERTION)
            group_join(changes, i, i + 1);
    }
}

/* One release of PyTorch unpacks all the results of a call, and another only those that it reads.
 * The unread getitems of one call have no edge between them, but are one instance. */
static void join_spare_results(struct graph_changes *changes)
{
    for (uint32_t i = 0, last = NONE, last_call = NONE; i < changes->len; i++) {
        const enum side side = step_side(changes->at[i].step);
        const struct flow *flow = &changes->flows[side];
        const uint32_t element = changes->at[i].step->element[side];
        if (!finding_is_one_sided(&changes->at[i]) || !is_free(changes, i) ||
            flow->is_read[element] || item_index(flow, element) == NONE)
            continue;
        const uint32_t call = flow_operands(flow, element)[0];
        if (call == last_call && changes->at[last].kind == changes->at[i].kind)
            group_join(changes, last, i);
        last = i;
        last_call = call;
    }
}

/* No edge leads from removed code to added code. Where both are of one source line and at one
 * place, the one replaced the other: "linear → view, addmm" is one edit and not two. */
static void join_counterparts_by_source(struct joiner *joiner, struct arena *scratch)
{
    struct graph_changes *changes = joiner->changes;
    index_vec leaders[SIDES] = {{0}};
    for (uint32_t i = 0; i < changes->len; i++) {
        const enum side side = step_side(changes->at[i].step);
        if (changes->at[i].leader == i && changes->at[i].sides == 1U << side &&
            joiner->source[side][i] != NONE)
            VEC_PUSH(scratch, leaders[side], i);
    }
    const index_vec added = leaders[ACTUAL];
    for (size_t e = 0, from = 0; e < leaders[EXPECTED].len; e++) {
        const uint32_t older = leaders[EXPECTED].at[e];
        while (from < added.len &&
               joiner->kept_before[added.at[from]] + NEAR_COUNTERPART < joiner->kept_before[older])
            from++;
        for (size_t a = from; a < added.len && a < from + NEAR; a++) {
            if (joiner->source[ACTUAL][added.at[a]] == joiner->source[EXPECTED][older] &&
                distance(joiner, older, added.at[a]) <= NEAR_COUNTERPART) {
                group_join(changes, older, added.at[a]);
                from = a + 1;
                break;
            }
        }
    }
}

/* Connected new code that replaces nothing, such as an adapter, is one instance, however many
 * source lines it has. So is code that is gone. This comes after the replacements are known, so
 * that it does not chain two of those together. */
static void join_one_sided(struct joiner *joiner, enum side side, uint32_t operand, uint32_t user)
{
    struct graph_changes *changes = joiner->changes;
    if (sides_of(changes, operand) == 1U << side && sides_of(changes, user) == 1U << side &&
        are_close(joiner, operand, user))
        group_join(changes, operand, user);
}

/* Whether `finding` only stands between the group of `other` and its users. It then is an edit of
 * its own, such as a cast that was put behind a replaced call. */
static bool passes_on(struct graph_changes *changes, enum side side, uint32_t finding,
                      uint32_t other)
{
    for (int i = 0; i < LOOK_THROUGH && finding != NONE; i++) {
        const struct step *step = changes->at[finding].step;
        if (group_leader(changes, finding) == group_leader(changes, other))
            return true;
        if (!finding_is_one_sided(&changes->at[finding]) || step_arity(changes, step, side) == 0)
            break;
        finding = operand_finding(changes, step, side, 0);
    }
    return false;
}

/* Where a kept node read removed code and now reads added code, the one replaced the other. This
 * finds the replacements in graphs that print no source lines. */
static void join_counterparts_by_users(struct graph_changes *changes, struct arena *scratch)
{
    const struct flow *flow = flow_with_users(changes, ACTUAL);
    index_vec users = {0};
    for (uint32_t i = 0; i < changes->len; i++) {
        const uint32_t element = changes->at[i].step->element[ACTUAL];
        for (uint32_t u = 0;
             element != NONE && is_structural(changes, i) && u < flow_user_count(flow, element);
             u++)
            VEC_PUSH(scratch, users, flow_users(flow, element)[u]);
    }
    VEC_SORT(users, compare_numbers);
    VEC_EACH (const uint32_t, user, users) {
        const struct step step = {.element = {changes->partner[ACTUAL][*user], *user}};
        const uint32_t arity = step_arity(changes, &step, EXPECTED);
        if ((user > users.at && user[-1] == *user) || arity != flow_arity(flow, *user))
            continue;
        for (uint32_t k = 0; k < arity; k++) {
            const uint32_t older = operand_finding(changes, &step, EXPECTED, k),
                           newer = operand_finding(changes, &step, ACTUAL, k);
            if (is_structural(changes, older) && is_structural(changes, newer) &&
                (sides_of(changes, older) & sides_of(changes, newer)) != BOTH_SIDES &&
                !passes_on(changes, EXPECTED, older, newer) &&
                !passes_on(changes, ACTUAL, newer, older))
                group_join(changes, older, newer);
        }
    }
}

/* Some changes mean nothing alone. A new parameter goes with its first reader, an output with its
 * value, and a new argument with the code that computes it. This is the last pass, so that a shared
 * parameter does not join its readers to each other. */
static void attach(struct joiner *joiner, enum side side, uint32_t operand, uint32_t user)
{
    struct graph_changes *changes = joiner->changes;
    const struct node_finding *from = &changes->at[operand], *to = &changes->at[user];
    if (!finding_is_one_sided(from) || side != step_side(from->step))
        return;
    const bool reads = is_structural(changes, user) || finding_reads_other_nodes(to);
    if (step_is_output(changes, to->step)) {
        if (finding_is_one_sided(to))
            group_join(changes, operand, user);
    } else if (step_is_leaf(changes, from->step)) {
        if (reads && !joiner->attached[operand] && joiner->far_users[operand] < HUB_USERS)
            group_join(changes, operand, user);
        joiner->attached[operand] |= reads;
    } else if (reads && to->kind == CHANGE_ARGUMENTS && are_close(joiner, operand, user)) {
        group_join(changes, operand, user);
    }
}

/* Whether code came and went, and some of it has no counterpart yet. */
static bool has_unmatched_code(struct graph_changes *changes)
{
    unsigned sides = 0, one_sided = 0;
    for (uint32_t i = 0; i < changes->len; i++) {
        sides |= changes->at[i].sides;
        one_sided |= sides_of(changes, i) == BOTH_SIDES ? 0 : sides_of(changes, i);
    }
    return sides == BOTH_SIDES && one_sided;
}

static bool only_arguments_changed(const struct graph_changes *changes)
{
    for (uint32_t i = 0; i < changes->len; i++)
        if (!keeps_operator(&changes->at[i]))
            return false;
    return true;
}

static uint8_t own_sides(const struct node_finding *finding)
{
    return (uint8_t)(finding_is_one_sided(finding) ? 1U << step_side(finding->step) : BOTH_SIDES);
}

/* A wrong argument would get lost in the decomposition of its source line. An instance is split
 * only if each half replaces something. */
static void split_proved(struct graph_changes *changes, const struct proof_mark *marks,
                         struct arena *scratch)
{
    struct halves {
        uint8_t sides[2]; /* by whether it is proved */
        bool must_stay;
        uint32_t first[2];
    } *groups = arena_sparse(scratch, changes->len, sizeof *groups);
    for (uint32_t i = 0; i < changes->len; i++) {
        struct halves *group = &groups[changes->at[i].leader = group_leader(changes, i)];
        const bool is_proved = marks[i].word != NOT_PROVED;
        group->must_stay |= !is_free(changes, i) || changes->at[i].kind == CHANGE_WRAPPER ||
                            changes->at[i].kind == CHANGE_MOVED;
        group->first[is_proved] = group->sides[is_proved] ? group->first[is_proved] : i;
        group->sides[is_proved] |= own_sides(&changes->at[i]);
    }
    for (uint32_t i = 0; i < changes->len; i++) {
        struct node_finding *finding = &changes->at[i];
        const struct halves *group = &groups[finding->leader];
        if (group->must_stay || (group->sides[false] & group->sides[true]) != BOTH_SIDES)
            continue;
        finding->leader = group->first[marks[i].word != NOT_PROVED];
        finding->sides = is_structural(changes, i) ? own_sides(finding) : 0;
        changes->at[finding->leader].sides |= finding->sides;
    }
}

/* The surest evidence goes first, since the later passes ask which sides a group has so far. */
void clusters_join(struct graph_changes *changes, const struct proof_mark *marks)
{
    if (only_arguments_changed(changes))
        return;
    struct arena scratch = {0};
    struct joiner joiner = new_joiner(&scratch, changes);
    visit_edges(&joiner, count_far_user);
    visit_edges(&joiner, join_by_source);
    join_checks(changes);
    join_spare_results(changes);
    join_counterparts_by_source(&joiner, &scratch);
    visit_edges(&joiner, join_one_sided);
    if (has_unmatched_code(changes))
        join_counterparts_by_users(changes, &scratch);
    visit_edges(&joiner, attach);
    split_proved(changes, marks, &scratch);
    arena_free(&scratch);
}
