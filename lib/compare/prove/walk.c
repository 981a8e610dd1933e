#include "compare/prove/walk.h"

#include "read/graph/operator_name.h"

static struct node_site site_at(struct walk *walk, struct body *body, uint32_t element)
{
    return (struct node_site){walk, body, element, side_outcome(walk->side, body, element),
                              side_metadata(walk->side, body, element)};
}

static bool is_blocked(const struct walk *walk)
{
    return walk->side->attempt->obstacle.kind != OBSTACLE_NONE;
}

static void read_operands(const struct node_site *site)
{
    struct walk *walk = site->walk;
    walk->readings.len = 0;
    memset(walk->operands, 0, sizeof walk->operands);
    for (uint32_t i = 0; i < site_arity(site); i++) {
        struct object *object = site_operand(site, i);
        walk->operands[object->kind]++;
        if (object->kind == OBJECT_GRAPH) {
            walk_body(walk->side, object->graph);
            object->value.base = object->graph->meaning;
            object->history = object->graph->exact_meaning;
        }
        struct memory_read reading = memory_read(&walk->memory, object, site->metadata);
        if (reading.is_stale) {
            site->outcome->traits |= TRAIT_READS_WRITE;
            site->outcome->stale_operand = i;
        }
        /* x.contiguous().t_() may transpose x itself. */
        if (reading.is_stale && !walk->side->attempt->trusts_shapes)
            tensor_forget_type(&reading.value);
        VEC_PUSH(&walk->side->attempt->arena, walk->readings, reading);
    }
}

/* Ends the work on an element, which gave `object` or NULL. */
static void finish(const struct node_site *site, struct object *object)
{
    struct attempt *attempt = site->walk->side->attempt;
    site->outcome->object = object;
    if (object)
        object->readers += site->outcome->uses;
    /* An output stays in use. */
    for (uint32_t i = 0; object && i < site_arity(site); i++)
        site_operand(site, i)->readers--;
    attempt_spend(attempt, 1);
    if (attempt->watch)
        attempt->watch(attempt->watch_data, site);
}

/* An attribute may have been written before it is first named, and an unknown effect may bind the
 * name to another object. Attributes of one name and two shapes are two tensors. */
static struct object *take_attribute(const struct node_site *site)
{
    struct walk *walk = site->walk;
    struct body *child = body_child(site->body, site->element);
    if (child) {
        struct object *graph =
            memory_new(&walk->memory, OBJECT_GRAPH, tensor_unshaped(0), 0, site->metadata);
        graph->graph = child;
        return graph;
    }
    struct object *object =
        result_given(site, TERM(walk->terms, TERM_ATTRIBUTE, site->body->path, site_label(site),
                                site_type(site)->term, walk->memory.now.mode));
    object->version = 0;
    walk->is_functional = false;
    return object;
}

static void walk_statements(struct walk *walk, struct body *body);

static bool is_plain_border(const struct node_site *call, const struct form *form)
{
    if (form->op == OP_OUTPUT)
        return form->arguments.len == 1 && form->arguments.at[0].key.len == 0 &&
               value_is_hole(form->arguments.at[0].value);
    if (form->op == OP_RETURN && slice_among(form->target, "() []"))
        return !call->outcome->is_read_whole;
    return (form->op == OP_INPUT || form->op == OP_RETURN) && form->target.len == 0;
}

/* A body can take the place of its call if it passes plain values in and out, and none of its
 * inputs and outputs, which are its border, has metadata that would be lost. */
static bool has_plain_border(const struct node_site *call, const struct body *body)
{
    const struct flow *flow = &body->flow;
    attempt_spend(call->walk->side->attempt, flow->len);
    for (uint32_t i = 0; i < flow->len; i++) {
        if (flow->role[i] != ROLE_BODY && (!is_plain_border(call, &flow_form(flow, i)->form) ||
                                           side_metadata(call->walk->side, body, i)))
            return false;
    }
    for (size_t i = 0; body->children && i < flow->graph->children.len; i++)
        if (!body->children[i].is_named)
            return false;
    return true;
}

/* The body of `wrapper(literal, ..., body, input, ...)` with that many literals, or NULL. */
static struct body *region_of(const struct node_site *site, const struct form *form,
                              size_t literals)
{
    if (site_arity(site) == 0 || form->arguments.len != literals + site_arity(site))
        return NULL;
    for (size_t i = 0; i < form->arguments.len; i++)
        if (form->arguments.at[i].key.len > 0 ||
            value_is_hole(form->arguments.at[i].value) != (i >= literals))
            return NULL;
    const struct object *graph = site_operand(site, 0);
    return graph->kind == OBJECT_GRAPH && !graph->metadata && !site->metadata &&
                   graph->graph->flow.inputs == site_arity(site) - 1 &&
                   has_plain_border(site, graph->graph)
               ? graph->graph
               : NULL;
}

static struct object *inline_body(const struct node_site *call, struct body *body)
{
    struct walk *walk = call->walk;
    const struct flow *flow = &body->flow;
    for (uint32_t i = 0; i < flow->inputs; i++) {
        const struct node_site input = site_at(walk, body, i);
        input.outcome->origin =
            call->body->first + flow_operands(&call->body->flow, call->element)[i + 1];
        input.outcome->traits |= TRAIT_IDENTITY;
        finish(&input, site_operand(call, i + 1));
    }
    walk_statements(walk, body);

    struct object *tuple = memory_new(&walk->memory, OBJECT_TUPLE, tensor_unshaped(0), 0, 0);
    tuple->graph = body;
    for (uint32_t i = flow->inputs; i < flow->len && !is_blocked(walk); i++) {
        const struct node_site site = site_at(walk, body, i);
        if (flow->role[i] == ROLE_OUTPUT) {
            call->outcome->origin = body->first + i;
            if (tuple->links.len > 0)
                site.outcome->origin = body->first + i - 1;
            VEC_PUSH(&walk->side->attempt->arena, tuple->links, site_operand(&site, 0));
        }
        if (flow->role[i] != ROLE_BODY) {
            site.outcome->traits |= TRAIT_IDENTITY;
            finish(&site, NULL);
        }
        if (flow->role[i] == ROLE_RETURN && flow_form(flow, i)->form.target.len == 0)
            return tuple->links.at[0];
    }
    return tuple;
}

/* After an unknown effect inside a region, it is not known what its end restores. */
static struct object *inline_in_mode(const struct node_site *site, struct body *body, term_id inner)
{
    term_id *mode = &site->walk->memory.now.mode;
    const term_id outer = *mode;
    *mode = inner;
    struct object *result = inline_body(site, body);
    *mode = *mode == inner ? outer : TERM(site->walk->terms, TERM_MODE, *mode);
    return result;
}

/* NULL unless the call is such a region. Turning autocast off does nothing where it is not on, and
 * a top-level graph is taken to be called with it off. */
static struct object *inline_region(const struct node_site *site)
{
    enum { AUTOCAST_ENABLED = 2, AUTOCAST_LITERALS = 4 };
    const struct form *form = site_form(site);
    struct walk *walk = site->walk;
    const term_id mode = walk->memory.now.mode;
    struct body *body;
    if (slice_is(form_stem(form), "wrap_with_set_grad_enabled") &&
        (body = region_of(site, form, 1))) {
        if (attempt_waives(walk->side->attempt, WAIVE_DETACH))
            return inline_body(site, body);
        const term_id enabled = term_text(walk->terms, form->arguments.at[0].value);
        return inline_in_mode(site, body, TERM(walk->terms, TERM_MODE, mode, enabled));
    }
    if (slice_is(form_stem(form), "wrap_with_autocast") && !walk->may_autocast &&
        (body = region_of(site, form, AUTOCAST_LITERALS)) &&
        slice_is(form->arguments.at[AUTOCAST_ENABLED].value, "False"))
        return inline_in_mode(site, body, mode);
    return NULL;
}

static struct object *take_call(const struct node_site *site)
{
    struct body *module = body_child(site->body, site->element);
    if (module)
        walk_body(site->walk->side, module);
    read_operands(site);
    site->walk->calls++;
    return walk_call(site);
}

static void walk_statements(struct walk *walk, struct body *body)
{
    const struct flow *flow = &body->flow;
    for (uint32_t i = flow->inputs; i < flow->len && !is_blocked(walk); i++) {
        if (flow->role[i] != ROLE_BODY)
            continue;
        const struct node_site site = site_at(walk, body, i);
        struct object *object = NULL;
        if (form_head_of(walk->side->program, flow_node(flow, i))->op == OP_ATTRIBUTE)
            object = take_attribute(&site);
        else if (side_binding(walk->side, body, i)->takes_graphs)
            object = inline_region(&site);
        finish(&site, object ? object : take_call(&site));
    }
}

/* An output's place, values and aliasing, and its device and subclass where those are printed. */
static void add_output(const struct node_site *site, uint32_t place)
{
    struct walk *walk = site->walk;
    const struct flow *flow = &site->body->flow;
    term_add(walk->terms, place);
    for (uint32_t i = 0; i < site_arity(site); i++) {
        const uint32_t *printed = flow_annotation(flow, flow_operands(flow, site->element)[i])->ids;
        term_add(walk->terms, memory_output_aliasing(&walk->memory, site_operand(site, i)));
        term_add(walk->terms, printed[PART_DEVICE]);
        term_add(walk->terms, printed[PART_WRAPPER]);
    }
}

/* The term of an element that follows the statements. `place` counts those. */
static term_id end_term(const struct node_site *site, uint32_t place)
{
    struct walk *walk = site->walk;
    const struct flow *flow = &site->body->flow;
    read_operands(site);
    const size_t begun = term_begin(walk->terms, TERM_OUTPUT);
    term_add(walk->terms, site_label(site));
    term_add(walk->terms, site->metadata);
    for (size_t i = 0; i < walk->readings.len; i++)
        term_add(walk->terms, tensor_term(walk->terms, &walk->readings.at[i].value));
    if (flow->role[site->element] == ROLE_OUTPUT)
        add_output(site, place);
    else if (flow->role[site->element] == ROLE_RANGES)
        term_add(walk->terms, side_ranges(walk->side, site->body, site->element));
    else if (flow->role[site->element] == ROLE_RETURN)
        term_add(walk->terms, walk->memory.now.effects);
    return term_end(walk->terms, begun);
}

typedef VEC(struct object *) objects;

static objects outputs_of(struct walk *walk, struct body *body)
{
    objects outputs = {0};
    for (uint32_t i = 0; i < body->flow.len; i++) {
        if (body->flow.role[i] != ROLE_OUTPUT)
            continue;
        const struct node_site site = site_at(walk, body, i);
        for (uint32_t k = 0; k < site_arity(&site); k++)
            VEC_PUSH(&walk->side->attempt->arena, outputs, site_operand(&site, k));
    }
    return outputs;
}

static void add_ends(struct walk *walk, struct body *body)
{
    const bool *skipped = body->path ? NULL : walk->side->describes_input;
    uint32_t place = 0;
    for (uint32_t i = body->flow.inputs; i < body->flow.len; i++) {
        if (body->flow.role[i] == ROLE_BODY)
            continue;
        const struct node_site site = site_at(walk, body, i);
        const bool counts = !skipped || !skipped[i];
        site.outcome->traits |= TRAIT_END;
        site.outcome->end = counts ? end_term(&site, place++)
                                   : walk->side->inputs[flow_operands(&body->flow, i)[0]];
        finish(&site, NULL);
        if (counts)
            term_add(walk->terms, site.outcome->end);
    }
}

/* A graph that no node names may be reached in some other way, so it must stay as it is. */
static void add_unnamed_children(struct walk *walk, struct body *body)
{
    for (size_t i = 0; body->children && i < body->flow.graph->children.len; i++) {
        if (body->children[i].is_named)
            continue;
        walk_body(walk->side, &body->children[i]);
        term_add(walk->terms, body->children[i].path);
        term_add(walk->terms, body->children[i].exact_meaning);
    }
}

/* Those of a nested graph go by position, and their forms are a part of its meaning. */
static void add_inputs(struct walk *walk, struct body *body)
{
    for (uint32_t i = 0; i < body->flow.inputs; i++) {
        const struct node_site site = site_at(walk, body, i);
        struct object *object = result_given(&site, body->path ? TERM(walk->terms, TERM_INPUT, i)
                                                               : walk->side->inputs[i]);
        if (site_type(&site)->size != NO_TERM)
            object->value.base = object->history = site_type(&site)->size;
        site.outcome->traits |= TRAIT_END;
        site.outcome->end =
            TERM(walk->terms, TERM_LIST, side_label(walk->side, body, i), site.metadata,
                 object->name, tensor_term(walk->terms, &object->value));
        finish(&site, object);
        if (body->path)
            term_add(walk->terms, site.outcome->end);
    }
}

void walk_body(struct side_state *side, struct body *body)
{
    if (body->meaning != NO_TERM)
        return;
    struct terms *terms = &side->attempt->terms;
    struct walk walk = {side,
                        terms,
                        {terms},
                        {.unknown = {.arena = &side->attempt->arena}},
                        .is_functional = true,
                        .may_autocast = body->path != 0};
    const size_t begun = term_begin(terms, TERM_GRAPH);
    add_inputs(&walk, body);
    walk_statements(&walk, body);
    body->is_functional = walk.is_functional && walk.memory.now.effects == 0;
    if (!is_blocked(&walk)) {
        const objects outputs = outputs_of(&walk, body);
        for (size_t i = 0; i < outputs.len; i++)
            memory_leader(outputs.at[i])->outputs++;
        add_ends(&walk, body);
        add_unnamed_children(&walk, body);
        /* Whoever calls a nested graph may read the strides of what it returns. */
        for (size_t i = 0; body->path && i < outputs.len; i++)
            memory_add_effect(&walk.memory, memory_share(&walk.memory, outputs.at[i]), 0,
                              REACH_NOTHING);
    }
    body->meaning = term_end(terms, begun);
    body->exact_meaning = TERM(terms, TERM_GRAPH, body->meaning, walk.memory.now.effects);
}
