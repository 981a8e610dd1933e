/* Finds the layers that were added or removed: connected nodes with parameters of their own, that
 * repeat other code of their graph. A node that repeats nothing is left out, to be an edit of its
 * own. */
#include "compare/digest/passes.h"

#include "base/syntax/dotted.h"

/* A stretch is connected nodes that only one side has. It is a block if it has enough nodes, and at
 * most one in so many is odd: unlike the other layers. If its parameters name a new layer, such as
 * layers.4, less evidence is needed. */
enum { FEWEST_NAMED = 4, FEWEST_UNNAMED = 20, ODD_IN_NAMED = 4, ODD_IN_UNNAMED = 12 };

struct stretch {
    uint32_t nodes, parameters, odd;
    bool named;
};

struct search {
    struct graph_changes *changes;
    enum side side;
    struct arena arena;
    bool *odd; /* by finding */
};

/* The next start of `path` that ends in an index and is longer than `*prefix`. */
static bool next_layer(struct slice path, struct slice *prefix)
{
    for (size_t start = prefix->len + (prefix->len > 0); start < path.len;
         start = prefix->len + 1) {
        const struct slice word = path_first(slice_from(path, start));
        uint32_t index = 0;
        *prefix = slice_upto(path, start + word.len);
        if (slice_to_u32(word, &index))
            return prefix->len < path.len;
    }
    return false;
}

static const struct intern *layers_of(struct graph_changes *changes, enum side side)
{
    if (changes->layers[side])
        return changes->layers[side];
    struct intern *layers = changes->layers[side] = ARENA_NEW(changes->arena, struct intern, 1);
    layers->arena = changes->arena;
    for (uint32_t element = 0; element < changes->flows[side].len; element++) {
        const struct slice path = member_at(changes, side, element);
        for (struct slice prefix = {0}; next_layer(path, &prefix);)
            intern_borrow(layers, prefix);
    }
    return layers;
}

/* The layer of a member, if the other side lacks it; else empty. */
static struct slice new_layer(struct graph_changes *changes, enum side side, uint32_t element)
{
    const struct slice path = member_at(changes, side, element);
    for (struct slice prefix = {0}; next_layer(path, &prefix);)
        if (intern_find(layers_of(changes, !side), prefix) == NONE)
            return prefix;
    return SLICE("");
}

/* Odd parameters are not in the block, so their readers name it too. */
slice_list block_names(struct graph_changes *changes, const struct instance *instance)
{
    struct intern names = {.arena = changes->arena};
    for (size_t i = 0; i < instance->changes.len; i++) {
        const struct node_finding *finding = finding_of_change(changes, instance->changes.at[i]);
        const enum side side = step_side(finding->step);
        const uint32_t element = finding->step->element[side],
                       arity = step_arity(changes, finding->step, side);
        const uint32_t *operands = flow_operands(&changes->flows[side], element);
        for (uint32_t k = 0; k <= arity && finding_is_one_sided(finding); k++) {
            const struct slice name = new_layer(changes, side, k < arity ? operands[k] : element);
            if (name.len > 0)
                intern_borrow(&names, name);
        }
    }
    return (slice_list){names.keys.at, names.keys.len};
}

static bool is_one_sided(const struct graph_changes *changes, uint32_t finding)
{
    return finding != NONE && finding_is_one_sided(&changes->at[finding]);
}

/* Whether only the side at hand has the node, and nothing explains that yet. */
static bool is_lone(const struct search *search, uint32_t finding)
{
    return is_one_sided(search->changes, finding) && search->changes->at[finding].cause == NONE &&
           step_side(search->changes->at[finding].step) == search->side;
}

/* Where a layer meets its neighbours, a node of one may be paired with its twin in the other. It
 * then reads new nodes in place of their old twins; any other rewiring is an edit of its own. */
static bool is_layer_border(struct graph_changes *changes, const struct node_finding *finding)
{
    const struct step *step = finding->step;
    const struct flow *flows = changes->flows;
    const uint32_t arity = step_arity(changes, step, ACTUAL);
    bool border = finding->arguments.len > 0 && finding->cause == NONE && !finding->in_block &&
                  arity == step_arity(changes, step, EXPECTED);
    for (size_t i = 0; border && i < finding->arguments.len; i++)
        border = finding->arguments.at[i].rewired;
    for (uint32_t k = 0; border && k < arity; k++) {
        const uint32_t older = flow_operands(&flows[EXPECTED], step->element[EXPECTED])[k],
                       newer = flow_operands(&flows[ACTUAL], step->element[ACTUAL])[k];
        const bool crosses = is_one_sided(changes, operand_finding(changes, step, EXPECTED, k)) ||
                             is_one_sided(changes, operand_finding(changes, step, ACTUAL, k));
        border = (crosses && reads_twins(changes, step->element, k)) ||
                 !check_is_rewired(flows, &changes->pair->match.pairing, older, newer);
    }
    return border;
}

static void join_stretches(struct search *search)
{
    struct graph_changes *changes = search->changes;
    struct intern names = {.arena = &search->arena};
    index_vec first_of_name = {0};
    for (uint32_t i = 0; i < changes->len; i++) {
        const struct step *step = changes->at[i].step;
        const bool lone = is_lone(search, i);
        if (!lone && !is_layer_border(changes, &changes->at[i]))
            continue;
        for (uint32_t k = 0; k < step_arity(changes, step, search->side); k++)
            if (is_lone(search, operand_finding(changes, step, search->side, k)))
                group_join(changes, i, operand_finding(changes, step, search->side, k));
        /* An assertion has no user, and may read what the layer before gave. */
        if (lone && i > 0 && is_lone(search, i - 1) && changes->at[i - 1].step + 1 == step &&
            !step_is_leaf(changes, step) && !step_is_output(changes, step) &&
            !step_is_leaf(changes, step - 1))
            group_join(changes, i - 1, i);
        const struct slice name =
            lone ? new_layer(changes, search->side, step->element[search->side]) : SLICE("");
        if (name.len == 0)
            continue;
        const uint32_t id = intern_borrow(&names, name);
        if (id == first_of_name.len)
            VEC_PUSH(&search->arena, first_of_name, i);
        group_join(changes, i, first_of_name.at[id]);
    }
}

/* An unchanged node that reads `element` in place of a node that is not its twin; or NONE. One that
 * is listed as rewired is an edit already. */
static uint32_t stray_user(struct graph_changes *changes, struct twins *twins, enum side side,
                           uint32_t element)
{
    const struct flow *flow = flow_with_users(changes, side);
    for (uint32_t i = 0; i < flow_user_count(flow, element); i++) {
        const uint32_t user = flow_users(flow, element)[i],
                       finding = changes->finding_of[side][user];
        uint32_t users[SIDES];
        users[side] = user;
        users[!side] = changes->partner[side][user];
        if ((finding == NONE || changes->at[finding].kind == CHANGE_ANNOTATION ||
             changes->at[finding].cause != NONE) &&
            users[!side] != NONE &&
            flow_arity(&changes->flows[!side], users[!side]) == flow_arity(flow, user) &&
            !reads_twins(changes, users, flow_user_slots(flow, element)[i]) &&
            !twins_share_edge(twins, user, flow_user_slots(flow, element)[i]))
            return user;
    }
    return NONE;
}

/* A node is odd if it is unlike its twins, or is read where they are not. */
static void mark_odd(struct search *search)
{
    struct graph_changes *changes = search->changes;
    struct twins *twins = twins_of(&search->arena, changes, search->side);
    for (uint32_t i = 0; i < changes->len; i++) {
        const uint32_t element = changes->at[i].step->element[search->side];
        if (!is_lone(search, i) || changes->flows[search->side].role[element] > ROLE_BODY)
            continue;
        struct edge *edge = &changes->unlike[search->side][i];
        search->odd[i] = !twins_agree(twins, element, &edge->operand);
        edge->user = element;
        if (search->odd[i])
            continue;
        *edge = (struct edge){stray_user(changes, twins, search->side, element), element};
        search->odd[i] = edge->user != NONE;
    }
}

static bool is_block(const struct stretch *stretch)
{
    if (stretch->named)
        return stretch->nodes >= FEWEST_NAMED && stretch->odd * ODD_IN_NAMED <= stretch->nodes;
    /* A layer's backward pass has no inputs of its own. */
    return stretch->nodes >= (stretch->parameters > 0 ? 1U : 2U) * FEWEST_UNNAMED &&
           stretch->odd * ODD_IN_UNNAMED <= stretch->nodes;
}

/* By leader. Fills `leaders`, which goes by finding. */
static struct stretch *measure_stretches(struct search *search, uint32_t *leaders)
{
    struct graph_changes *changes = search->changes;
    struct stretch *stretches = ARENA_NEW(&search->arena, struct stretch, changes->len);
    for (uint32_t i = 0; i < changes->len; i++) {
        const struct step *step = changes->at[i].step;
        struct stretch *stretch = &stretches[leaders[i] = group_leader(changes, i)];
        if (!is_lone(search, i) || step_is_output(changes, step))
            continue;
        stretch->parameters += step_is_leaf(changes, step);
        stretch->nodes += !step_is_leaf(changes, step);
        stretch->odd += search->odd[i] && !step_is_leaf(changes, step);
        stretch->named |= new_layer(changes, search->side, step->element[search->side]).len > 0;
    }
    return stretches;
}

static void keep_blocks(struct search *search)
{
    struct graph_changes *changes = search->changes;
    uint32_t *leaders = arena_nones(&search->arena, changes->len);
    const struct stretch *stretches = measure_stretches(search, leaders);
    uint32_t *first = arena_nones(&search->arena, changes->len);
    bool has_block = false;
    for (uint32_t i = 0; i < changes->len; i++) {
        struct node_finding *finding = &changes->at[i];
        if (finding->in_block || (!is_lone(search, i) && !is_layer_border(changes, finding)))
            continue;
        finding->in_block = is_block(&stretches[leaders[i]]) && !search->odd[i];
        has_block |= finding->in_block;
        if (finding->in_block && first[leaders[i]] == NONE)
            first[leaders[i]] = i;
        finding->leader = finding->in_block ? first[leaders[i]] : i;
    }
    /* In a joint graph, a node of the layer may be cut off from the rest by kept ones. */
    for (uint32_t i = 0; i < changes->len; i++) {
        const struct stretch *stretch = &stretches[leaders[i]];
        struct edge *edge = &changes->unlike[search->side][i];
        if (!has_block || !search->odd[i] ||
            !(is_block(stretch) || (stretch->nodes == 1 && edge->operand != NONE)))
            edge->user = NONE;
    }
}

static bool may_have_block(const struct search *search)
{
    size_t nodes = 0, members = 0;
    for (uint32_t i = 0; i < search->changes->len; i++) {
        if (is_lone(search, i)) {
            const struct form *form =
                step_form(search->changes, search->changes->at[i].step, search->side);
            members += form->op == OP_INPUT || op_names_member(form->op);
            nodes++;
        }
    }
    return members > 0 && nodes >= FEWEST_NAMED;
}

void blocks_find(struct graph_changes *changes)
{
    for (int side = 0; side < SIDES; side++) {
        struct search search = {changes, side};
        if (!may_have_block(&search))
            continue;
        search.odd = ARENA_NEW(&search.arena, bool, changes->len);
        changes->unlike[side] = ARENA_NEW(changes->arena, struct edge, changes->len);
        join_stretches(&search);
        mark_odd(&search);
        keep_blocks(&search);
        arena_free(&search.arena);
    }
}
