#include "compare/check/flow.h"

#include "base/core/thread.h"
#include "read/graph/schema.h"

static enum role role_of(enum op op)
{
    static const uint8_t roles[] = {
        [OP_INPUT] = ROLE_INPUT,         [OP_OUTPUT] = ROLE_OUTPUT, [OP_RETURN] = ROLE_RETURN,
        [OP_SIGNATURE] = ROLE_SIGNATURE, [OP_RANGES] = ROLE_RANGES, [OP_CUT_OFF] = ROLE_CUT_OFF};
    return op_is_statement(op) ? ROLE_BODY : (enum role)roles[op];
}

static inline void add_element(struct flow *flow, uint32_t index, uint32_t *element_of)
{
    const struct node *node = &flow->graph->nodes.at[index];
    const struct form_table *table = flow->table;
    const uint32_t deferred = table->deferred[flow->side][node->form];
    const struct interned_form *entry =
        deferred == NONE ? &table->entries[flow->side][node->form] : NULL;
    const uint32_t *operands = operands_of(flow->graph, node);
    if (entry && entry->left_out)
        return;
    if (entry && entry->transparent) {
        element_of[index] = element_of[operands[0]];
        return;
    }
    const uint32_t element = element_of[index] = flow->len++;
    const uint32_t arity =
        entry ? entry->hole_count : form_head_of(flow_program(flow), node)->holes;
    uint32_t *read = dataflow_add(&flow->edges, arity);
    for (uint32_t i = 0; i < arity; i++) {
        read[i] = element_of[operands[entry ? entry->holes[i] : i]];
        flow->is_read[read[i]] = true;
    }
    flow->node[element] = index;
    flow->label[element] = entry ? entry->label : deferred;
    flow->annotation_id[element] = flow->annotations[node->annotation].annotation_id;
    flow->role[element] = (uint8_t)role_of(entry ? entry->form.op : OP_FUNCTION);
}

void flow_allocate(struct arena *arena, struct flow *flow, size_t elements, size_t edges)
{
    flow->len = 0;
    /* One allocation, which is then large enough for huge pages. */
    flow->node = ARENA_NEW(arena, uint32_t, 4 * elements + 1 + edges);
    flow->label = flow->node + elements;
    flow->annotation_id = flow->label + elements;
    flow->edges = dataflow_in(flow->annotation_id + elements, elements);
    flow->role = ARENA_NEW(arena, uint8_t, elements);
    flow->is_read = ARENA_NEW(arena, bool, elements);
}

/* It fills a copy, whose fields the compiler can keep in registers. */
__attribute__((flatten)) static void *fill_flow(void *argument)
{
    struct flow *out = argument, flow = *out;
    const struct graph *graph = flow.graph;
    if (!graph)
        return NULL;
    const size_t count = graph->nodes.len;
    struct arena scratch = {0};
    uint32_t *element_of = arena_nones(&scratch, count);
    for (size_t i = 0; i < graph->inputs.len; i++)
        add_element(&flow, graph->inputs.at[i].node, element_of);
    flow.inputs = flow.len;
    for (uint32_t i = 0; i < count; i++)
        if (element_of[i] == NONE)
            add_element(&flow, i, element_of);
    arena_free(&scratch);
    *out = flow;
    return NULL;
}

void flows_build(struct arena *arena, const struct annotations *annotations,
                 const struct graph *const graphs[SIDES], struct flow flows[SIDES])
{
    for (int side = 0; side < SIDES; side++) {
        const struct graph *graph = graphs[side];
        flows[side] = (struct flow){graph, annotations->table, side, annotations->of[side]};
        flow_allocate(arena, &flows[side], graph ? graph->nodes.len : 0,
                      graph ? graph->operands.len : 0);
    }
    run_on_both(fill_flow, &flows[EXPECTED], &flows[ACTUAL],
                graphs[EXPECTED] && graphs[EXPECTED]->nodes.len >= LARGE_GRAPH);
}

bool flow_is_pure(const struct flow *flow, uint32_t element)
{
    struct interned_form *entry =
        form_table_entry(flow->table, flow->side, flow_node(flow, element)->form);
    return entry_is_pure(entry) && (flow->is_read[element] || !form_acts_if_unused(entry->printed));
}

bool flow_checks_next(const struct flow *flow, uint32_t element)
{
    return !flow->is_read[element] && flow->role[element] == ROLE_BODY &&
           flow_arity(flow, element) > 0 && flow_arity(flow, element + 1) > 0 &&
           flow_operands(flow, element)[0] == flow_operands(flow, element + 1)[0];
}

struct pairing pairing_new(struct arena *arena, const struct flow flows[SIDES])
{
    return (struct pairing){
        {arena_nones(arena, flows[EXPECTED].len), arena_nones(arena, flows[ACTUAL].len)}};
}

struct waiting waiting_new(struct arena *arena, size_t count)
{
    return (struct waiting){{.arena = arena},
                            arena_nones(arena, count),
                            arena_nones(arena, count),
                            arena_nones(arena, count)};
}

void waiting_add(struct waiting *waiting, struct slice key, uint32_t number)
{
    const uint32_t id = intern_copy(&waiting->keys, key);
    *(waiting->first[id] == NONE ? &waiting->first[id] : &waiting->next[waiting->last[id]]) =
        number;
    waiting->last[id] = number;
}

uint32_t waiting_take(struct waiting *waiting, struct slice key)
{
    const uint32_t id = intern_find(&waiting->keys, key);
    const uint32_t number = id == NONE ? NONE : waiting->first[id];
    if (number != NONE)
        waiting->first[id] = waiting->next[number];
    return number;
}
