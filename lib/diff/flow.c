#include "diff/flow.h"

#include "base/both.h"
#include "graph/dynamo.h"
#include "graph/effects.h"

static enum role role_of(enum op op)
{
    if (op >= OP_OUTPUT)
        return (enum role)(ROLE_OUTPUT + op - OP_OUTPUT);
    return op == OP_INPUT ? ROLE_INPUT : ROLE_BODY;
}
_Static_assert(ROLE_CUT_OFF - ROLE_OUTPUT == OP_CUT_OFF - OP_OUTPUT, "these ops are the roles");

static void add_element(struct flow *flow, uint32_t index, uint32_t *element_of)
{
    const struct node *node = &flow->graph->nodes.at[index];
    const struct word *word = &flow->words[node->form];
    const uint32_t *operands = operands_of(flow->graph, node);
    if (word->left_out)
        return;
    if (word->transparent) {
        element_of[index] = element_of[operands[0]];
        return;
    }
    const uint32_t element = element_of[index] = flow->len++;
    uint32_t at = flow->first_operand[element];
    for (uint32_t i = 0; i < word->hole_count; i++)
        flow->operands[at++] = element_of[operands[word->holes[i]]];
    flow->first_operand[element + 1] = at;
    flow->node[element] = index;
    flow->label[element] = word->label;
    flow->look[element] = flow->notes[node->note].look;
    flow->role[element] = (uint8_t)role_of(word->form.op);
}

static void allocate_flow(struct arena *arena, const struct notes *notes, enum side side,
                          const struct graph *graph, struct flow *flow)
{
    const size_t count = graph ? graph->nodes.len : 0;
    const size_t edges = graph ? graph->operands.len : 0;
    /* One allocation, which is then large enough for huge pages. */
    uint32_t *room = ARENA_NEW(arena, uint32_t, 4 * count + 1 + edges);
    *flow = (struct flow){.graph = graph,
                          .words = notes->lexicon->words[side],
                          .notes = notes->of[side],
                          .node = room,
                          .label = room + count,
                          .look = room + 2 * count,
                          .role = ARENA_NEW(arena, uint8_t, count),
                          .first_operand = room + 3 * count,
                          .operands = room + 4 * count + 1};
}

static void *fill_flow(void *argument)
{
    struct flow *flow = argument;
    const struct graph *graph = flow->graph;
    if (!graph)
        return NULL;
    const size_t count = graph->nodes.len;
    struct arena scratch = {0};
    uint32_t *element_of = arena_nones(&scratch, count);
    for (size_t i = 0; i < graph->inputs.len; i++)
        add_element(flow, graph->inputs.at[i].node, element_of);
    flow->inputs = flow->len;
    for (uint32_t i = 0; i < count; i++)
        if (element_of[i] == NONE)
            add_element(flow, i, element_of);
    arena_free(&scratch);
    return NULL;
}

void flows_build(struct arena *arena, const struct notes *notes,
                 const struct graph *const graphs[SIDES], struct flow flows[SIDES])
{
    for (int side = 0; side < SIDES; side++)
        allocate_flow(arena, notes, side, graphs[side], &flows[side]);
    run_on_both(fill_flow, &flows[EXPECTED], &flows[ACTUAL],
                graphs[EXPECTED] && graphs[EXPECTED]->nodes.len >= LARGE_GRAPH);
}

/* 0 if no input has one of Dynamo's names, 1 if they are all nodes' names, 2 if parameters'. */
static int source_naming(const struct graph *graph)
{
    int naming = 0;
    for (size_t i = 0; graph && naming < 2 && i < graph->inputs.len; i++)
        if (dynamo_is_source_name(graph->inputs.at[i].parameter))
            naming = is_upper(graph->inputs.at[i].parameter.ptr[0]) ? 2 : 1;
    return naming;
}

void flows_read_source_names(struct arena *arena, struct flow flows[SIDES])
{
    const int old_naming = source_naming(flows[EXPECTED].graph);
    const int new_naming = source_naming(flows[ACTUAL].graph);
    if (old_naming == 0 || new_naming == 0)
        return;
    struct arena scratch = {0};
    struct intern texts = {.arena = &scratch};
    uint32_t *name_of[SIDES], *input_named[SIDES];
    for (int side = 0; side < SIDES; side++) {
        const struct flow *flow = &flows[side];
        flows[side].sources = ARENA_NEW(arena, struct source_name, flow->inputs);
        name_of[side] = arena_nones(&scratch, flow->inputs);
        input_named[side] = arena_nones(&scratch, 2 * ((size_t)flows[0].inputs + flows[1].inputs));
        for (uint32_t i = 0; i < flow->inputs; i++) {
            struct slice name = flow->graph->inputs.at[i].parameter;
            flow->sources[i] = (struct source_name){NONE, NONE};
            if (!dynamo_is_source_name(name))
                continue;
            if (old_naming != new_naming || is_lower(name.ptr[0]))
                name = dynamo_node_name(&scratch, name);
            name_of[side][i] = intern_borrow(&texts, name);
            input_named[side][name_of[side][i]] = i;
            flow->sources[i].path = intern_borrow(&texts, dynamo_attribute_path(name));
        }
    }
    for (int side = 0; side < SIDES; side++) {
        for (uint32_t i = 0; i < flows[side].inputs; i++) {
            const uint32_t name = name_of[side][i];
            const bool in_place = i < flows[!side].inputs && name_of[!side][i] == name;
            if (name != NONE)
                flows[side].sources[i].namesake = in_place ? i : input_named[!side][name];
        }
    }
    arena_free(&scratch);
}

bool flow_is_pure(const struct flow *flow, uint32_t element)
{
    struct word *word = &flow->words[flow_node(flow, element)->form];
    if (word->purity == PURITY_UNKNOWN)
        word->purity = form_is_pure(word->printed) ? PURE : IMPURE;
    return word->purity == PURE;
}

void flow_index_users(struct arena *arena, struct flow *flow)
{
    if (flow->first_user)
        return;
    const uint32_t edges = flow->first_operand[flow->len];
    uint32_t *first = flow->first_user = ARENA_NEW(arena, uint32_t, flow->len + 2);
    flow->users = ARENA_NEW(arena, uint32_t, edges);
    flow->user_slots = ARENA_NEW(arena, uint32_t, edges);
    for (uint32_t i = 0; i < edges; i++)
        first[flow->operands[i] + 2]++;
    for (uint32_t i = 0; i < flow->len; i++)
        first[i + 2] += first[i + 1];
    for (uint32_t user = 0; user < flow->len; user++)
        for (uint32_t slot = 0; slot < flow_arity(flow, user); slot++) {
            const uint32_t at = first[flow_operands(flow, user)[slot] + 1]++;
            flow->users[at] = user;
            flow->user_slots[at] = slot;
        }
}

/* Dataflow may be 100,000 deep, so this keeps its own stack: pairs of element and next operand. */
void flow_walk(struct arena *arena, const struct flow *flow, uint32_t root, bool *seen,
               index_vec *order)
{
    if (seen[root])
        return;
    /* The stack grows down from the end of `order`'s room, which the two can never overfill. */
    VEC_RESERVE(arena, *order, 2 * (size_t)flow->len);
    uint32_t *const bottom = order->at + 2 * (size_t)flow->len, *top = bottom - 2;
    seen[root] = true;
    top[0] = root;
    top[1] = 0;
    while (top < bottom) {
        if (top[1] == flow_arity(flow, top[0])) {
            order->at[order->len++] = top[0];
            top += 2;
            continue;
        }
        const uint32_t operand = flow_operands(flow, top[0])[top[1]++];
        if (!seen[operand]) {
            seen[operand] = true;
            top -= 2;
            top[0] = operand;
            top[1] = 0;
        }
    }
}

struct pairing pairing_new(struct arena *arena, const struct flow flows[SIDES])
{
    return (struct pairing){
        {arena_nones(arena, flows[EXPECTED].len), arena_nones(arena, flows[ACTUAL].len)}};
}
