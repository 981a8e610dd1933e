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
    for (uint32_t i = 0; i < word->hole_count; i++) {
        flow->operands[at] = element_of[operands[word->holes[i]]];
        flow->is_read[flow->operands[at++]] = true;
    }
    flow->first_operand[element + 1] = at;
    flow->node[element] = index;
    flow->label[element] = word->label;
    flow->look[element] = flow->annotations[node->annotation].look;
    flow->role[element] = (uint8_t)role_of(word->form.op);
}

static void allocate_flow(struct arena *arena, const struct annotations *annotations,
                          enum side side, const struct graph *graph, struct flow *flow)
{
    const size_t count = graph ? graph->nodes.len : 0;
    const size_t edges = graph ? graph->operands.len : 0;
    /* One allocation, which is then large enough for huge pages. */
    uint32_t *room = ARENA_NEW(arena, uint32_t, 4 * count + 1 + edges);
    *flow = (struct flow){.graph = graph,
                          .words = annotations->lexicon->words[side],
                          .annotations = annotations->of[side],
                          .node = room,
                          .label = room + count,
                          .look = room + 2 * count,
                          .role = ARENA_NEW(arena, uint8_t, count),
                          .is_read = ARENA_NEW(arena, bool, count),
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

void flows_build(struct arena *arena, const struct annotations *annotations,
                 const struct graph *const graphs[SIDES], struct flow flows[SIDES])
{
    for (int side = 0; side < SIDES; side++)
        allocate_flow(arena, annotations, side, graphs[side], &flows[side]);
    run_on_both(fill_flow, &flows[EXPECTED], &flows[ACTUAL],
                graphs[EXPECTED] && graphs[EXPECTED]->nodes.len >= LARGE_GRAPH);
}

/* 0 if no input has one of Dynamo's names, 1 if they are all nodes' names, 2 if parameters'. */
static int source_naming(const struct graph *graph)
{
    int naming = 0;
    for (size_t i = 0; graph && naming < 2 && i < graph->inputs.len; i++)
        if (dynamo_is_source_name(graph->inputs.at[i].parameter))
            naming = dynamo_is_parameter_name(graph->inputs.at[i].parameter) ? 2 : 1;
    return naming;
}

/* Gives each input that has no namesake yet the other side's input with its key, if there is one.
 * An empty key is nobody's. */
static void find_namesakes(struct flow flows[SIDES], struct slice *const keys[SIDES])
{
    for (int side = 0; side < SIDES; side++) {
        struct arena scratch = {0};
        struct intern others = {.arena = &scratch};
        const uint32_t count = flows[!side].inputs;
        uint32_t *input_of = arena_nones(&scratch, count);
        for (uint32_t i = 0; i < count; i++)
            input_of[intern_borrow(&others, keys[!side][i])] = i;
        for (uint32_t i = 0; i < flows[side].inputs; i++) {
            const struct slice key = keys[side][i];
            uint32_t *namesake = &flows[side].sources[i].namesake;
            if (key.len == 0 || *namesake != NONE)
                continue;
            const bool in_place = i < count && slice_equal(key, keys[!side][i]);
            const uint32_t id = in_place ? NONE : intern_find(&others, key);
            *namesake = in_place ? i : id == NONE ? NONE : input_of[id];
        }
        arena_free(&scratch);
    }
}

static struct source_name number_source(struct intern *texts, struct slice source)
{
    if (source.len == 0)
        return (struct source_name){NONE, NONE, NONE, NONE, NONE};
    const struct dynamo_parts parts = dynamo_split(source);
    struct source_name name = {.namesake = NONE};
    name.word = intern_borrow(texts, parts.word);
    name.rest = intern_borrow(texts, parts.rest);
    name.path = intern_borrow(texts, parts.path);
    name.index = parts.index.len > 0 ? intern_borrow(texts, parts.index) : NONE;
    return name;
}

void flows_read_source_names(struct arena *arena, struct flow flows[SIDES])
{
    const int old_naming = source_naming(flows[EXPECTED].graph);
    const int new_naming = source_naming(flows[ACTUAL].graph);
    if (old_naming == 0 || new_naming == 0)
        return;
    struct arena scratch = {0};
    struct intern texts = {.arena = &scratch};
    struct slice *names[SIDES], *sources[SIDES];
    for (int side = 0; side < SIDES; side++) {
        struct flow *flow = &flows[side];
        flow->sources = ARENA_NEW(arena, struct source_name, flow->inputs);
        names[side] = ARENA_NEW(&scratch, struct slice, flow->inputs);
        sources[side] = ARENA_NEW(&scratch, struct slice, flow->inputs);
        for (uint32_t i = 0; i < flow->inputs; i++) {
            const struct slice name = flow->graph->inputs.at[i].parameter;
            if (dynamo_is_source_name(name)) {
                const bool as_node = old_naming != new_naming || !dynamo_is_parameter_name(name);
                names[side][i] = as_node ? dynamo_node_name(&scratch, name) : name;
                sources[side][i] = dynamo_source(&scratch, names[side][i]);
            }
            flow->sources[i] = number_source(&texts, sources[side][i]);
        }
    }
    /* Two inputs of one graph may differ only in a counter or an id, so whole names go first. */
    find_namesakes(flows, names);
    find_namesakes(flows, sources);
    arena_free(&scratch);
}

bool flow_is_pure(const struct flow *flow, uint32_t element)
{
    struct word *word = &flow->words[flow_node(flow, element)->form];
    if (word->purity == PURITY_UNKNOWN)
        word->purity = form_is_pure(word->printed) ? PURE : IMPURE;
    return word->purity == PURE && (flow->is_read[element] || !form_acts_if_unused(word->printed));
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
