/* Carries the pairing of a comparison over to the graphs that a proof walks. They are not always
 * the same graphs, since the matcher inlines a wrapper that only one side has. */
#include "compare/prove/suspects.h"

#include "read/graph/operator_name.h"

/* The bodies of one program, by the address of their graphs. */
struct body_index {
    struct intern graphs;
    VEC(const struct body *) bodies;
};

static const struct body *body_of(const struct body_index *index, const struct graph *graph)
{
    const uint32_t id = intern_find(&index->graphs, BYTES_OF(graph));
    return id == NONE ? NULL : index->bodies.at[id];
}

/* Whether an element counts even if nothing reads it. */
static bool may_act(struct side_state *side, const struct body *body, uint32_t element)
{
    if (body->flow.role[element] != ROLE_BODY)
        return true;
    const struct binding *binding = side_binding(side, body, element);
    if (!binding->law || binding->takes_graphs)
        return !binding_is_pure(binding);
    if (binding->law->result == RESULT_CHECK)
        return !(side->attempt->waivers & WAIVE_CHECKS);
    return binding->writes_first || binding->law->result == RESULT_RANDOM ||
           binding->law->result == RESULT_GRAD_MODE;
}

static void add_body(struct inquiry *inquiry, enum side side, const struct body *body,
                     struct body_index *index)
{
    const struct flow *flow = &body->flow;
    struct record *records = inquiry->records[side] + body->first;
    intern_copy(&index->graphs, BYTES_OF(flow->graph));
    VEC_PUSH(&inquiry->attempt.arena, index->bodies, body);
    for (uint32_t i = flow->len; i-- > 0;) {
        records[i].partner = records[i].writer = NONE;
        records[i].is_edit = true;
        records[i].is_live = records[i].is_live || may_act(&inquiry->sides[side], body, i);
        for (uint32_t k = 0; records[i].is_live && k < flow_arity(flow, i); k++)
            records[flow_operands(flow, i)[k]].is_live = true;
    }
    for (size_t i = 0; body->children && i < flow->graph->children.len; i++)
        add_body(inquiry, side, &body->children[i], index);
}

/* The wrapper whose body a node of an inlined graph comes from, or NONE. */
static uint32_t wrapper_around(const struct inlined *inlined, uint32_t node)
{
    uint32_t id = inlined->wrapper_of.at[node];
    while (id != NONE &&
           (node < inlined->wrappers.at[id].first || node >= inlined->wrappers.at[id].end))
        id = inlined->wrappers.at[id].parent;
    return id;
}

/* Even where wrappers are inlined, the elements of each graph keep their order. */
static uint32_t *find_records(struct arena *arena, const struct graph_pair *pair, enum side side,
                              const struct body_index *index, const struct graph *graph)
{
    const struct flow *flow = &pair->flows[side];
    const struct inlined *inlined = pair->inlined[side];
    const size_t wrappers = inlined ? inlined->wrappers.len : 0;
    uint32_t *records = arena_nones(arena, flow->len);
    uint32_t *taken = ARENA_NEW(arena, uint32_t, wrappers + 1);
    const struct body *outer = body_of(index, graph);
    for (uint32_t i = 0; i < flow->len; i++) {
        const uint32_t wrapper = inlined ? wrapper_around(inlined, flow->node[i]) : NONE;
        const struct body *body =
            wrapper == NONE ? outer : body_of(index, inlined->wrappers.at[wrapper].body);
        const uint32_t element = taken[wrapper == NONE ? wrappers : wrapper]++;
        if (body && element < body->flow.len &&
            flow_node(&body->flow, element)->line == flow_node(flow, i)->line)
            records[i] = body->first + element;
    }
    return records;
}

/* A copy of a graph with its wrappers inlined keeps the line of its class. */
static const struct graph *original_graph(const struct graph_pair *pair, enum side side,
                                          const struct body_index *index)
{
    const struct graph *graph = pair->flows[side].graph;
    for (size_t i = 0; pair->inlined[side] && i < index->bodies.len; i++)
        if (index->bodies.at[i]->flow.graph->line == graph->line)
            return index->bodies.at[i]->flow.graph;
    return graph;
}

static void join_partners(struct inquiry *inquiry, const struct graph_pair *pair,
                          uint32_t *const record_of[SIDES])
{
    for (uint32_t e = 0; e < pair->flows[EXPECTED].len; e++) {
        const uint32_t a = pair->match.pairing.of[EXPECTED][e];
        if (a == NONE || record_of[EXPECTED][e] == NONE || record_of[ACTUAL][a] == NONE)
            continue;
        const uint32_t ids[SIDES] = {record_of[EXPECTED][e], record_of[ACTUAL][a]};
        for (int side = 0; side < SIDES; side++) {
            struct record *record = &inquiry->records[side][ids[side]];
            record->partner = ids[!side];
            record->is_edit = pair->match.kinds[e] != STEP_SAME;
            record->only_annotations = pair->reasons[e] == REASON_ANNOTATIONS;
            record->is_moved = pair->match.kinds[e] == STEP_MOVE;
        }
    }
}

/* The region that an element runs, or NULL. */
static const struct body *region_called(const struct body *body, uint32_t element)
{
    const struct flow *flow = &body->flow;
    return flow_arity(flow, element) > 0 &&
                   slice_starts(form_stem(&flow_form(flow, element)->form), "wrap_with_")
               ? body_child(body, flow_operands(flow, element)[0])
               : NULL;
}

/* A difference in such a region is left to show at its call, where a search finds the cause. */
static void find_dependent_regions(struct arena *arena, struct record *records,
                                   const struct body *body, bool depends)
{
    const size_t children = body->children ? body->flow.graph->children.len : 0;
    bool *is_called = ARENA_NEW(arena, bool, children);
    bool *child_depends = ARENA_NEW(arena, bool, children);
    for (uint32_t i = 0; i < body->flow.len; i++) {
        struct record *record = &records[body->first + i];
        const struct body *region = children > 0 ? region_called(body, i) : NULL;
        record->depends_on_call = depends;
        if (!region)
            continue;
        const ptrdiff_t child = region - body->children;
        child_depends[child] =
            depends || is_called[child] || (record->is_edit && record->partner != NONE);
        is_called[child] = true;
    }
    for (size_t i = 0; i < children; i++)
        find_dependent_regions(arena, records, &body->children[i], child_depends[i]);
}

void records_open(struct inquiry *inquiry)
{
    struct arena *arena = &inquiry->attempt.arena;
    const graph_pairs *pairs = &inquiry->attempt.claim->pairs;
    inquiry->record_of = arena_array(arena, pairs->len, sizeof *inquiry->record_of);
    for (int side = 0; side < SIDES; side++) {
        struct body_index index = {.graphs = {.arena = arena}};
        inquiry->records[side] = ARENA_NEW(arena, struct record, inquiry->sides[side].outcomes.len);
        add_body(inquiry, side, &inquiry->sides[side].root, &index);
        for (size_t i = 0; i < pairs->len; i++)
            inquiry->record_of[i][side] = find_records(arena, pairs->at[i], side, &index,
                                                       original_graph(pairs->at[i], side, &index));
    }
    for (size_t i = 0; i < pairs->len; i++)
        join_partners(inquiry, pairs->at[i], inquiry->record_of[i]);
    for (int side = 0; side < SIDES; side++)
        find_dependent_regions(arena, inquiry->records[side], &inquiry->sides[side].root, false);
}
