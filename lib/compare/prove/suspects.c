#include "compare/prove/suspects.h"

/* The node that changed an operand in place after that was named, or NONE. */
static uint32_t hidden_writer(const struct inquiry *inquiry, const struct node_site *site)
{
    for (uint32_t i = 0; i < site_arity(site); i++) {
        const uint32_t writer = site_operand(site, i)->writer;
        if (writer != NONE && writer != site_id(site) &&
            writer != operand_of(inquiry, site->walk->side->side, site_id(site), i))
            return writer;
    }
    return NONE;
}

static void take_record(const struct inquiry *inquiry, const struct node_site *site,
                        struct record *record)
{
    struct terms *terms = site->walk->terms;
    const struct object *object = site->outcome->object;
    record->body = site->body;
    record->moment = site->walk->memory.now;
    record->writer = hidden_writer(inquiry, site);
    record->writes = object && object->writer == site_id(site);
    record->hides_write = record->writes && object->readers > site->outcome->uses;
    record->hands_on = site->outcome->traits & TRAIT_IDENTITY && !record->writes &&
                       !side_binding(site->walk->side, site->body, site->element)->is_getitem;
    record->value = record->history = site->outcome->end;
    /* These have no term of their own, so a search goes on through them. */
    if (!object ? !(site->outcome->traits & TRAIT_END)
                : object->kind == OBJECT_TUPLE || object->kind == OBJECT_GRAPH) {
        record->value = record->history =
            TERM(terms, TERM_OUTPUT, site->walk->side->side, site_id(site));
    } else if (object) {
        record->kind = object->kind;
        record->computes = object->kind == OBJECT_TENSOR && object->links.len == 0 &&
                           !object->is_given && !(site->outcome->traits & TRAIT_IDENTITY);
        record->tensor = object->value;
        record->history = object->history;
        record->value = TERM(terms, TERM_MODE, object->mode, object->metadata,
                             tensor_term(terms, &object->value));
    }
}

static bool has_new_value(const struct inquiry *inquiry, const struct record *record,
                          const struct record *partner)
{
    return record->is_live && partner->is_live && !record->depends_on_call &&
           !partner->depends_on_call && record->kind == partner->kind &&
           record->kind != OBJECT_SCALAR && !term_is_integer(record->tensor.base) &&
           !term_is_integer(partner->tensor.base) &&
           term_index(record->tensor.base) >= inquiry->old_terms &&
           tensor_same_type(&record->tensor, &partner->tensor);
}

static bool is_output(const struct inquiry *inquiry, enum side side, uint32_t id)
{
    const struct body *body = inquiry->records[side][id].body;
    return body->flow.role[id - body->first] == ROLE_OUTPUT && arity_of(inquiry, side, id) > 0;
}

/* Whether two outputs differ though what they return has the same values. */
static bool differ_in_aliasing(const struct inquiry *inquiry, uint32_t e, uint32_t a)
{
    return is_output(inquiry, EXPECTED, e) && arity_of(inquiry, EXPECTED, e) == 1 &&
           is_output(inquiry, ACTUAL, a) && arity_of(inquiry, ACTUAL, a) == 1 &&
           operand_value(inquiry, EXPECTED, e, 0) == operand_value(inquiry, ACTUAL, a, 0);
}

static void compare_ends(struct inquiry *inquiry, const struct node_site *site, uint32_t e,
                         uint32_t a)
{
    const term_id expected = outcome_of(inquiry, EXPECTED, e)->end;
    if (site->outcome->end == expected)
        return;
    const bool in_aliasing = differ_in_aliasing(inquiry, e, a);
    inquiry->aliasing_differs |= in_aliasing;
    cones_suspect(inquiry, e, a,
                  site->outcome->object ? OBSTACLE_INPUTS
                  : in_aliasing         ? OBSTACLE_ALIASING
                                        : OBSTACLE_NONE);
    site->outcome->end = expected;
}

static void compare_effects(struct inquiry *inquiry, const struct node_site *site, uint32_t e,
                            uint32_t a)
{
    const unsigned traits = site->outcome->traits & outcome_of(inquiry, EXPECTED, e)->traits;
    const bool is_return =
        traits & TRAIT_END && site->body->flow.role[site->element] == ROLE_RETURN;
    const struct moment expected = inquiry->records[EXPECTED][e].moment;
    if (!(traits & TRAIT_EFFECT || is_return) || site->walk->memory.now.effects == expected.effects)
        return;
    cones_suspect(inquiry, e, a, OBSTACLE_NONE);
    inquiry->effects_differ = true;
    site->walk->memory.now = expected;
}

static void compare_values(struct inquiry *inquiry, struct object *object, uint32_t e, uint32_t a)
{
    struct record *record = &inquiry->records[ACTUAL][a];
    const struct record *partner = &inquiry->records[EXPECTED][e];
    if (!object || !has_new_value(inquiry, record, partner))
        return;
    cones_suspect(inquiry, e, a, OBSTACLE_NONE);
    object->value = record->tensor = partner->tensor;
    object->history = record->history = partner->history;
    record->value = partner->value;
    record->depth = partner->depth;
}

static void note_actions(struct record *records, const struct node_site *site)
{
    struct record *record = &records[site_id(site)];
    const struct object *first = site_arity(site) > 0 ? site_operand(site, 0) : NULL;
    record->runs_actions =
        first && first->kind == OBJECT_GRAPH && records[first->graph->first].graph_acts;
    records[site->body->first].graph_acts |=
        record->writes || record->runs_actions || site->outcome->traits & TRAIT_EFFECT;
}

static void watch(void *data, const struct node_site *site)
{
    struct inquiry *inquiry = data;
    const enum side side = site->walk->side->side;
    const uint32_t id = site_id(site);
    take_record(inquiry, site, &inquiry->records[side][id]);
    note_actions(inquiry->records[side], site);
    if (inquiry->records[side][id].computes && inquiry->records[side][id].is_live)
        intern_copy(&inquiry->bases[side], term_key(&inquiry->records[side][id].tensor.base));
    targets_note(inquiry, site);
    if (side == EXPECTED)
        return;
    const uint32_t partner = inquiry->records[ACTUAL][id].partner;
    if (partner != NONE && inquiry->records[EXPECTED][partner].body) {
        if (site->outcome->traits & TRAIT_END)
            compare_ends(inquiry, site, partner, id);
        compare_effects(inquiry, site, partner, id);
    }
    const uint32_t target = targets_choose(inquiry, id);
    if (target != NONE)
        compare_values(inquiry, site->outcome->object, target, id);
    targets_meet(inquiry, id);
}

/* Those of the top-level graph, where a lifted input may have moved too far to keep its partner. */
static struct intern list_ends(struct inquiry *inquiry, enum side side)
{
    struct intern ends = {.arena = &inquiry->attempt.arena};
    for (uint32_t id = 0; id < inquiry->sides[side].root.flow.len; id++)
        if (outcome_of(inquiry, side, id)->traits & TRAIT_END)
            intern_copy(&ends, term_key(&outcome_of(inquiry, side, id)->end));
    return ends;
}

/* Such a write reaches its readers by no edge that a search could follow. */
static bool is_doubtful_write(const struct inquiry *inquiry, enum side side,
                              const struct record *record)
{
    return record->hides_write && record->is_edit &&
           (record->partner == NONE || record->is_moved ||
            inquiry->records[!side][record->partner].value != record->value ||
            !inquiry->records[!side][record->partner].writes);
}

static void suspect_with_partner(struct inquiry *inquiry, enum side side, uint32_t id,
                                 enum obstacle_kind kind)
{
    uint32_t ids[SIDES];
    ids[side] = id;
    ids[!side] = inquiry->records[side][id].partner;
    cones_suspect(inquiry, ids[EXPECTED], ids[ACTUAL], kind);
}

/* A copy that only one side has keeps the value, but decides what a write to it reaches. */
static bool writes_lone_copy(const struct inquiry *inquiry, enum side side, uint32_t id)
{
    const struct record *record = &inquiry->records[side][id];
    if (!record->writes || record->partner == NONE ||
        !inquiry->records[!side][record->partner].writes)
        return false;
    const struct record *target = &inquiry->records[side][operand_of(inquiry, side, id, 0)];
    return target->partner == NONE && target->hands_on;
}

/* Whether it is an effect that may be out of place, or calls a graph with one. */
static bool is_doubtful_effect(const struct inquiry *inquiry, enum side side, uint32_t id)
{
    const struct record *record = &inquiry->records[side][id];
    if (!(outcome_of(inquiry, side, id)->traits & TRAIT_EFFECT))
        return record->runs_actions && record->is_edit;
    /* Without a copy before it, the same write reaches an input. */
    return (record->is_edit && inquiry->effects_differ) ||
           (record->partner != NONE &&
            !(outcome_of(inquiry, !side, record->partner)->traits & TRAIT_EFFECT));
}

/* Of several outputs that alias, it is the last that shows a difference. */
static bool is_doubtful_output(const struct inquiry *inquiry, enum side side, uint32_t id)
{
    if (!inquiry->aliasing_differs || !(outcome_of(inquiry, side, id)->traits & TRAIT_END) ||
        !is_output(inquiry, side, id))
        return false;
    return memory_leader(outcome_of(inquiry, side, operand_of(inquiry, side, id, 0))->object)
               ->outputs > 1;
}

/* Reading one of two equal tensors for the other changes no term, so no search comes to it. */
static bool is_doubtful_sharing(const struct inquiry *inquiry, enum side side,
                                const struct record *record)
{
    return (inquiry->aliasing_differs || inquiry->effects_differ) && record->is_edit &&
           record->is_live && !record->is_moved && !record->only_annotations &&
           record->partner != NONE &&
           record->history == inquiry->records[!side][record->partner].history;
}

/* What has no partner was never compared, and neither was the place of an effect. */
static void suspect_the_rest(struct inquiry *inquiry, enum side side)
{
    const struct intern other_ends = list_ends(inquiry, !side);
    for (uint32_t id = 0; id < inquiry->sides[side].outcomes.len; id++) {
        const struct record *record = &inquiry->records[side][id];
        const struct node_outcome *outcome = outcome_of(inquiry, side, id);
        const bool is_lone_end =
            outcome->traits & TRAIT_END &&
            (record->body->path || intern_find(&other_ends, term_key(&outcome->end)) == NONE) &&
            (record->partner == NONE ||
             !(outcome_of(inquiry, !side, record->partner)->traits & TRAIT_END));
        if (is_lone_end || is_doubtful_write(inquiry, side, record) ||
            is_doubtful_effect(inquiry, side, id))
            suspect_with_partner(inquiry, side, id,
                                 is_lone_end && outcome->object ? OBSTACLE_INPUTS : OBSTACLE_NONE);
        if (is_doubtful_sharing(inquiry, side, record))
            inquiry->records[side][id].is_suspect = true;
        if (is_doubtful_output(inquiry, side, id))
            suspect_with_partner(inquiry, side, id, OBSTACLE_ALIASING);
        if (writes_lone_copy(inquiry, side, id))
            suspect_with_partner(inquiry, side, operand_of(inquiry, side, id, 0), OBSTACLE_NONE);
    }
}

void suspects_find(struct inquiry *inquiry, const struct claim *claim, unsigned waivers)
{
    struct side_state *sides = inquiry->sides;
    const struct intern empty = {.arena = &inquiry->attempt.arena};
    *inquiry = (struct inquiry){
        .attempt = {claim, .waivers = waivers, .watch = watch, .watch_data = inquiry},
        .read_values = empty,
        .weights = empty,
        .bases = {empty, empty}};
    if (!attempt_open(&inquiry->attempt, sides))
        return;
    inquiry->has_diverged = inquiry->inputs_differ = !inputs_pair(sides);
    records_open(inquiry);
    walk_body(&sides[EXPECTED], &sides[EXPECTED].root);
    inquiry->old_terms = inquiry->attempt.terms.table.keys.len;
    inquiry->steps_for_actual = inquiry->attempt.steps_left;
    walk_body(&sides[ACTUAL], &sides[ACTUAL].root);
    inquiry->has_diverged |= sides[EXPECTED].root.meaning != sides[ACTUAL].root.meaning;
    for (int side = 0; side < SIDES && inquiry->has_diverged && !inquiry->attempt.obstacle.kind;
         side++)
        suspect_the_rest(inquiry, side);
}

bool suspects_are_innocent(struct inquiry *inquiry)
{
    if (inquiry->inputs_differ)
        return false;
    struct attempt *attempt = &inquiry->attempt;
    struct side_state again;
    attempt->watch = NULL;
    side_reopen(&again, &inquiry->sides[ACTUAL]);
    attempt->steps_left = inquiry->steps_for_actual;
    walk_body(&again, &again.root);
    const bool is_blocked = attempt->obstacle.kind != OBSTACLE_NONE;
    attempt->obstacle.kind = OBSTACLE_NONE;
    return !is_blocked && again.root.meaning == inquiry->sides[EXPECTED].root.meaning;
}
