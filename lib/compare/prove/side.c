#include "compare/prove/side.h"

#include "read/graph/nesting.h"

bool attempt_waives(struct attempt *attempt, enum waiver waiver)
{
    attempt->used_waivers |= attempt->waivers & waiver;
    return attempt->waivers & waiver;
}

void attempt_block(struct attempt *attempt, enum obstacle_kind kind)
{
    if (kind > attempt->obstacle.kind)
        attempt->obstacle.kind = kind;
}

void attempt_spend(struct attempt *attempt, size_t steps)
{
    if (steps > attempt->steps_left)
        attempt_block(attempt, OBSTACLE_BUDGET);
    else
        attempt->steps_left -= steps;
}

const struct binding *side_binding(struct side_state *side, const struct body *body,
                                   uint32_t element)
{
    const uint32_t form = flow_node(&body->flow, element)->form;
    const struct binding **known = &side->bindings[form];
    if (!*known) {
        struct binding *binding = ARENA_NEW(&side->attempt->arena, struct binding, 1);
        *binding = binding_of(&side->attempt->binder,
                              form_table_entry(body->flow.table, side->side, form));
        *known = binding;
    }
    return *known;
}

/* A mark here is an address or a counter, which the comparison renames. An expected one goes by its
 * partner, and one that neither side has paired stands for itself. */
static term_id mark_term(const struct side_state *side, uint32_t mark)
{
    uint32_t *const *partner = side->attempt->claim->renamed.mark_partner;
    if (side->side == ACTUAL)
        return mark;
    if (partner[EXPECTED][mark] != NONE)
        return partner[EXPECTED][mark];
    return partner[ACTUAL][mark] == NONE ? (term_id)mark : -1 - (term_id)mark;
}

term_id side_label(struct side_state *side, const struct body *body, uint32_t element)
{
    term_id *known = &side->labels[flow_node(&body->flow, element)->form];
    if (*known)
        return *known;
    struct terms *terms = &side->attempt->terms;
    const struct interned_form *entry = flow_form(&body->flow, element);
    const size_t begun = term_begin(terms, TERM_LIST);
    term_add(terms, entry->label);
    for (uint32_t i = 0; i < entry->mark_count; i++)
        term_add(terms, mark_term(side, entry->marks[i]));
    return *known = term_end(terms, begun);
}

static term_id metadata_term(struct side_state *side, index_vec by_node, uint32_t node)
{
    struct terms *terms = &side->attempt->terms;
    const uint32_t index = metadata_at(by_node, node);
    term_id *term = &side->metadata[index];
    if (index == NO_METADATA || *term)
        return *term;
    VEC_EACH (const struct compared_entry, entry,
              side->attempt->claim->renamed.metadata->of[side->side][index]) {
        if (metadata_records_tracing(entry->printed))
            continue;
        *term = TERM(terms, TERM_LIST, *term, entry->value);
        for (uint32_t k = 0; k < entry->mark_count; k++)
            *term = TERM(terms, TERM_ITEM, *term, mark_term(side, entry->marks[k]));
    }
    return *term;
}

term_id side_metadata(struct side_state *side, const struct body *body, uint32_t element)
{
    const struct compared_metadata *compared = side->attempt->claim->renamed.metadata;
    if (!compared)
        return 0;
    const struct graph *graph = body->flow.graph;
    const uint32_t node = body->flow.node[element];
    const term_id comment = compared->in_comments ? metadata_term(side, graph->metadata, node) : 0;
    const term_id block =
        compared->in_blocks ? metadata_term(side, graph->block_metadata, node) : 0;
    return block ? TERM(&side->attempt->terms, TERM_MODE, comment, block) : comment;
}

struct body *body_child(const struct body *body, uint32_t element)
{
    if (body->names.keys.len == 0)
        return NULL;
    const struct form *form = &flow_form(&body->flow, element)->form;
    const uint32_t child =
        op_names_member(form->op) ? intern_find(&body->names, form->target) : NONE;
    return child == NONE ? NULL : &body->children[child];
}

/* self.net.weight reaches into the graph `net` without naming it as a whole. */
static bool reaches_into_children(const struct body *body)
{
    for (uint32_t i = 0; i < body->flow.len; i++) {
        const struct form *form = &flow_form(&body->flow, i)->form;
        struct slice head, rest;
        if (op_names_member(form->op) && slice_cut(form->target, ".", &head, &rest) &&
            intern_find(&body->names, head) != NONE)
            return true;
    }
    return false;
}

static void count_uses(struct side_state *side, const struct body *body)
{
    const struct flow *flow = &body->flow;
    for (uint32_t i = 0; i < flow->len; i++)
        VEC_PUSH(&side->attempt->arena, side->outcomes, (struct node_outcome){.origin = NONE});
    for (uint32_t i = 0; i < flow->len; i++) {
        for (uint32_t k = 0; k < flow_arity(flow, i); k++) {
            const uint32_t operand = flow_operands(flow, i)[k];
            struct node_outcome *read = side_outcome(side, body, operand);
            read->uses++;
            read->is_read_whole =
                read->is_read_whole || !side_binding(side, body, i)->is_getitem ||
                side_metadata(side, body, i) != side_metadata(side, body, operand);
        }
    }
}

static void open_body(struct side_state *side, struct body *body, const struct graph *graph,
                      bool is_reached_into);

static void open_children(struct side_state *side, struct body *body, bool is_reached_into)
{
    struct attempt *attempt = side->attempt;
    const struct graph *graph = body->flow.graph;
    is_reached_into = is_reached_into || !nesting_index(side->program, graph, &body->names) ||
                      reaches_into_children(body);
    if (is_reached_into)
        body->names = (struct intern){0};
    body->children = ARENA_NEW(&attempt->arena, struct body, graph->children.len);
    for (size_t i = 0; i < graph->children.len; i++) {
        body->children[i].path = TERM(&attempt->terms, TERM_ATTRIBUTE, body->path,
                                      term_text(&attempt->terms, graph->children.at[i]->name));
        open_body(side, &body->children[i], graph->children.at[i], is_reached_into);
    }
    for (uint32_t i = 0; i < body->flow.len; i++)
        if (body_child(body, i))
            body_child(body, i)->is_named = true;
}

static void open_body(struct side_state *side, struct body *body, const struct graph *graph,
                      bool is_reached_into)
{
    struct attempt *attempt = side->attempt;
    const struct annotations *annotations = attempt->claim->annotations;
    const struct graph *graphs[SIDES] = {NULL};
    struct flow flows[SIDES];
    graphs[side->side] = graph;
    flows_build(&attempt->arena, annotations, graphs, flows);
    body->flow = flows[side->side];
    body->first = (uint32_t)side->outcomes.len;
    body->names.arena = &attempt->arena;
    body->meaning = NO_TERM;
    attempt->steps_left += STEPS_PER_NODE * graph->nodes.len;
    /* Without its return, every node of a graph would seem dead. */
    if (!graph->returns)
        attempt_block(attempt, OBSTACLE_INCOMPLETE);
    count_uses(side, body);
    if (graph->children.len > 0 && annotations->table->facets & FACET_BIT(FACET_NESTED_BODIES))
        open_children(side, body, is_reached_into);
}

void side_open(struct side_state *side, struct attempt *attempt, enum side which)
{
    struct arena *arena = &attempt->arena;
    const struct program *program = attempt->claim->annotations->table->programs[which];
    *side = (struct side_state){
        .attempt = attempt,
        .side = which,
        .program = program,
        .bindings = ARENA_NEW(arena, const struct binding *, program->forms.len),
        .labels = ARENA_NEW(arena, term_id, program->forms.len),
        .metadata = ARENA_NEW(arena, term_id, program->metadata.len + 1),
        .types = ARENA_NEW(arena, const struct type *, program->annotations.len)};
    side_reopen(side, side);
}

void side_reopen(struct side_state *again, const struct side_state *side)
{
    *again = *side;
    again->root = (struct body){0};
    memset(&again->outcomes, 0, sizeof again->outcomes);
    VEC_RESERVE(&side->attempt->arena, again->outcomes, side->program->root->nodes.len);
    open_body(again, &again->root, side->program->root, false);
}
