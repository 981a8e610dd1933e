/* Chooses the parts of an excerpt. */
#include "compare/prove/excerpt.h"

#include "compare/prove/marks.h"

enum {
    VIEWS_UPSTREAM = 6, /* in a row, that a region takes along */
    VIEWS_DOWNSTREAM = 64,
};

/* What a form does, as far as a region cares. */
enum nature {
    NATURE_UNASKED,
    NATURE_NEW,     /* from its operands' values alone, it makes a tensor of its own */
    NATURE_PASSING, /* it is as pure, but gives a view, a tuple, a number or an attribute */
    NATURE_EITHER,  /* of those two, as a cast or an item of a tuple is */
    NATURE_CHECK,
    NATURE_LAWLESS, /* it writes nothing, but may read strides */
    NATURE_OTHER,
};

static enum nature find_nature(struct excerpt *excerpt, struct interned_form *entry)
{
    if (entry->form.op == OP_ATTRIBUTE)
        return NATURE_PASSING;
    const struct binding binding = binding_of(&excerpt->binder, entry);
    const bool is_method = entry->form.op == OP_METHOD;
    if (!binding.law && binding_is_pure(&binding) && !is_method && !binding.takes_graphs)
        return NATURE_LAWLESS;
    /* Only an annotation says that a method's receiver is a tensor. */
    if (!binding.law || binding.writes_first || binding.takes_graphs ||
        (is_method && !(excerpt->whole->annotations->table->facets & FACET_BIT(FACET_SHAPES))))
        return NATURE_OTHER;
    for (size_t i = 0; i < binding.count; i++)
        if (binding.types[i] == TYPE_STRIDED)
            return NATURE_LAWLESS;
    if (binding.law->flags & (LAW_COPIES_STRIDES | LAW_LAST_WRITE_WINS))
        return NATURE_LAWLESS;
    switch (binding.law->result) {
    case RESULT_NEW:
        return NATURE_NEW;
    case RESULT_MAYBE_VIEW:
    case RESULT_MAYBE_ANY:
        return NATURE_EITHER;
    case RESULT_CHECK:
        return NATURE_CHECK;
    case RESULT_RANDOM:
    case RESULT_GRAD_MODE:
        return NATURE_OTHER;
    default:
        return NATURE_PASSING;
    }
}

static enum nature nature_of_form(struct excerpt *excerpt, enum side side, uint32_t form)
{
    uint8_t *known = &excerpt->natures[side][form];
    if (*known == NATURE_UNASKED)
        *known = (uint8_t)find_nature(
            excerpt, form_table_entry(excerpt->whole->annotations->table, side, form));
    return *known;
}

static enum nature nature_of(struct excerpt *excerpt, enum side side, uint32_t element)
{
    const struct flow *flow = &excerpt->whole->flows[side];
    return flow->role[element] == ROLE_BODY
               ? nature_of_form(excerpt, side, flow_node(flow, element)->form)
               : NATURE_OTHER;
}

/* A step that belongs to a region. The changes come first, in order. */
struct member {
    struct step step;
    uint32_t reach;        /* how many users in a row can still belong to the region */
    uint32_t leader, next; /* of its region: a union-find, and then a list */
};

struct chooser {
    struct arena *arena;
    struct excerpt *excerpt;
    const struct flow *flows;
    VEC(struct member) members;
    /* By element, and counting from 1. A part may be a stale one, of an earlier region. */
    uint32_t *member_of[SIDES], *part_of[SIDES];
    uint32_t first;         /* part of the current region */
    struct intern keys;     /* of the regions */
    index_vec key;          /* of the current one */
    index_vec first_change; /* by key: among the changes of the excerpt */
};

static struct member *member_at(const struct chooser *chooser, enum side side, uint32_t element)
{
    const uint32_t number = chooser->member_of[side][element];
    return number ? &chooser->members.at[number - 1] : NULL;
}

static void add_member(struct chooser *chooser, struct step step, uint32_t reach)
{
    const struct member member = {step, reach, (uint32_t)chooser->members.len, NONE};
    VEC_PUSH(chooser->arena, chooser->members, member);
    for (int side = 0; side < SIDES; side++)
        if (step.element[side] != NONE)
            chooser->member_of[side][step.element[side]] = (uint32_t)chooser->members.len;
}

static struct step unchanged_step(const struct chooser *chooser, enum side side, uint32_t element)
{
    struct step step = {STEP_SAME};
    step.element[side] = element;
    step.element[!side] = chooser->excerpt->whole->match.pairing.of[side][element];
    return step;
}

static void add_users(struct chooser *chooser, enum side side)
{
    const struct flow *flow = &chooser->flows[side];
    const uint32_t *member_of = chooser->member_of[side];
    const uint32_t *first = flow->edges.first_operand, *operands = flow->edges.operands;
    for (uint32_t edge = 0, user = 0, end = dataflow_edge_count(&flow->edges); edge < end; edge++) {
        const uint32_t reach =
            member_of[operands[edge]] ? member_at(chooser, side, operands[edge])->reach : 0;
        if (reach == 0)
            continue;
        while (first[user + 1] <= edge)
            user++;
        if (member_of[user])
            continue;
        const enum nature nature = nature_of(chooser->excerpt, side, user);
        add_member(chooser, unchanged_step(chooser, side, user),
                   nature == NATURE_PASSING || nature == NATURE_EITHER ? reach - 1 : 0);
    }
}

static uint32_t leader_of(struct chooser *chooser, uint32_t index)
{
    struct member *members = chooser->members.at;
    while (members[index].leader != index)
        index = members[index].leader = members[members[index].leader].leader;
    return index;
}

static void join_operands(struct chooser *chooser, uint32_t index, enum side side)
{
    const struct flow *flow = &chooser->flows[side];
    const uint32_t element = chooser->members.at[index].step.element[side];
    for (uint32_t k = 0; element != NONE && k < flow_arity(flow, element); k++) {
        const struct member *operand = member_at(chooser, side, flow_operands(flow, element)[k]);
        if (!operand || operand->reach == 0)
            continue;
        const uint32_t a = leader_of(chooser, index), b = leader_of(chooser, operand->leader);
        chooser->members.at[a > b ? a : b].leader = a > b ? b : a;
    }
}

/* A region's leader is its first member, and its list is in order. */
static void link_regions(struct chooser *chooser)
{
    struct member *members = chooser->members.at;
    for (uint32_t i = 0; i < chooser->members.len; i++)
        for (int side = 0; side < SIDES; side++)
            join_operands(chooser, i, side);
    for (uint32_t i = (uint32_t)chooser->members.len; i-- > 0;) {
        const uint32_t leader = leader_of(chooser, i);
        if (leader == i)
            continue;
        members[i].next = members[leader].next;
        members[leader].next = i;
    }
}

static enum side side_of(const uint32_t element[SIDES])
{
    return element[ACTUAL] != NONE ? ACTUAL : EXPECTED;
}

/* Whether an element that is no input of the region may be read outside it. */
static bool is_result(const struct chooser *chooser, enum side side, uint32_t element)
{
    const struct member *member = member_at(chooser, side, element);
    const enum nature nature = nature_of(chooser->excerpt, side, element);
    return member ? member->reach == 0 && nature != NATURE_CHECK
                  : nature == NATURE_NEW || nature == NATURE_EITHER;
}

static uint32_t add_part(struct chooser *chooser, struct step step, bool is_input)
{
    struct excerpt *excerpt = chooser->excerpt;
    const enum side side = side_of(step.element);
    const uint32_t element = step.element[side];
    struct part part = {
        {step.element[EXPECTED], step.element[ACTUAL]}, PART_STATEMENT, step.kind, chooser->first};
    if (is_input)
        part.role = PART_INPUT;
    else if (chooser->flows[side].role[element] != ROLE_BODY)
        part.role = PART_END;
    else if (is_result(chooser, side, element))
        part.role = PART_RESULT;
    VEC_PUSH(chooser->arena, excerpt->parts, part);
    for (int each = 0; each < SIDES; each++)
        if (step.element[each] != NONE)
            chooser->part_of[each][step.element[each]] = (uint32_t)excerpt->parts.len;
    return (uint32_t)excerpt->parts.len - 1;
}

static bool has_part(const struct chooser *chooser, enum side side, uint32_t element)
{
    const uint32_t number = chooser->part_of[side][element];
    return number > chooser->first && number <= chooser->excerpt->parts.len &&
           chooser->excerpt->parts.at[number - 1].element[side] == element;
}

/* Takes what an element reads. What has no part yet is unchanged, or it would be a member. */
static void add_upstream(struct chooser *chooser, enum side side, uint32_t element, int depth)
{
    const struct flow *flow = &chooser->flows[side];
    for (uint32_t k = 0; k < flow_arity(flow, element); k++) {
        const uint32_t operand = flow_operands(flow, element)[k];
        if (has_part(chooser, side, operand))
            continue;
        const enum nature nature = depth == 0 || member_at(chooser, side, operand)
                                       ? NATURE_OTHER
                                       : nature_of(chooser->excerpt, side, operand);
        const struct step step = unchanged_step(chooser, side, operand);
        const bool is_input = nature > NATURE_EITHER;
        add_part(chooser, step, is_input);
        for (int each = 0; each < SIDES && !is_input; each++)
            add_upstream(chooser, each, step.element[each], nature == NATURE_NEW ? 0 : depth - 1);
    }
}

/* Adds all that the prover can read of a part to the key, and lists its operands. */
static void describe_part(struct chooser *chooser, const struct part *part, enum side side)
{
    const struct flow *flow = &chooser->flows[side];
    const uint32_t element = part->element[side], node = flow->node[element];
    const bool is_input = part->role == PART_INPUT;
    const uint32_t facts[] = {
        (uint32_t)side << 16 | (uint32_t)part->role << 8 | part->kind,
        is_input ? NONE : flow_node(flow, element)->form, flow_node(flow, element)->annotation,
        metadata_at(flow->graph->metadata, node), metadata_at(flow->graph->block_metadata, node)};
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        VEC_PUSH(chooser->arena, chooser->key, facts[i]);
    for (uint32_t k = 0; !is_input && k < flow_arity(flow, element); k++) {
        const uint32_t operand = chooser->part_of[side][flow_operands(flow, element)[k]] - 1;
        VEC_PUSH(chooser->arena, chooser->excerpt->operands[side], operand);
        VEC_PUSH(chooser->arena, chooser->key, operand - chooser->first);
    }
}

/* Drops the current region if an earlier one is just like it. Returns the first change of the one
 * that stays, among those of the excerpt. */
static uint32_t keep_if_new(struct chooser *chooser)
{
    struct excerpt *excerpt = chooser->excerpt;
    const size_t operands[SIDES] = {excerpt->operands[EXPECTED].len, excerpt->operands[ACTUAL].len};
    size_t changes = 0;
    chooser->key.len = 0;
    for (size_t i = chooser->first; i < excerpt->parts.len; i++) {
        changes += excerpt->parts.at[i].kind != STEP_SAME;
        for (int side = 0; side < SIDES; side++)
            if (excerpt->parts.at[i].element[side] != NONE)
                describe_part(chooser, &excerpt->parts.at[i], side);
    }
    const uint32_t id = intern_copy(&chooser->keys, VEC_BYTES(chooser->key));
    if (id == chooser->first_change.len) {
        VEC_PUSH(chooser->arena, chooser->first_change, (uint32_t)excerpt->changes);
        excerpt->changes += changes;
    } else {
        excerpt->parts.len = chooser->first;
        for (int side = 0; side < SIDES; side++)
            excerpt->operands[side].len = operands[side];
    }
    return chooser->first_change.at[id];
}

static bool changes_border(const struct chooser *chooser, const struct step *step)
{
    const enum side side = side_of(step->element);
    return step->kind != STEP_SAME && chooser->flows[side].role[step->element[side]] != ROLE_BODY;
}

/* Then no proof can pair the inputs. */
static bool changes_inputs(const struct chooser *chooser, const struct step *step)
{
    const struct flow *flows = chooser->flows;
    const enum side side = side_of(step->element);
    return step->element[side] < flows[side].inputs && step->kind != STEP_MOVE &&
           (step->only_annotations || flows[EXPECTED].inputs != flows[ACTUAL].inputs);
}

/* False if only the whole graphs can tell what the region does. */
static bool take_region(struct chooser *chooser, uint32_t leader)
{
    struct excerpt *excerpt = chooser->excerpt;
    const struct member *members = chooser->members.at;
    bool at_border = false;
    for (uint32_t i = leader; i != NONE; i = members[i].next) {
        if (changes_inputs(chooser, &members[i].step))
            return true;
        at_border |= changes_border(chooser, &members[i].step);
    }
    if (at_border)
        return false;
    chooser->first = (uint32_t)excerpt->parts.len;
    for (uint32_t i = leader; i != NONE; i = members[i].next)
        add_part(chooser, members[i].step, false);
    for (uint32_t i = leader; i != NONE; i = members[i].next)
        for (int side = 0; side < SIDES; side++)
            if (members[i].step.element[side] != NONE)
                add_upstream(chooser, side, members[i].step.element[side], VIEWS_UPSTREAM);
    uint32_t change = keep_if_new(chooser);
    for (uint32_t i = leader; i < excerpt->stand_ins.len; i = members[i].next)
        excerpt->stand_ins.at[i] = change++;
    return true;
}

static void find_members(struct chooser *chooser)
{
    struct excerpt *excerpt = chooser->excerpt;
    const struct section *section = excerpt->whole->section;
    for (int side = 0; side < SIDES; side++) {
        const size_t len = chooser->flows[side].len;
        chooser->member_of[side] = ARENA_NEW(chooser->arena, uint32_t, len);
        chooser->part_of[side] = arena_sparse(chooser->arena, len, sizeof(uint32_t));
    }
    for (size_t i = 0; i < section->steps.len; i++) {
        if (section->steps.at[i].kind == STEP_SAME)
            continue;
        add_member(chooser, section->steps.at[i], VIEWS_DOWNSTREAM);
        VEC_PUSH(chooser->arena, excerpt->edited, section->steps.at[i]);
        VEC_PUSH(chooser->arena, excerpt->stand_ins, NONE);
    }
    for (int side = 0; side < SIDES; side++)
        add_users(chooser, side);
    link_regions(chooser);
}

bool excerpt_take(struct arena *arena, const struct claim *claim, struct excerpt *excerpt)
{
    const struct graph_pair *whole = claim->pairs.at[0];
    const size_t len = whole->flows[ACTUAL].len;
    if (claim->pairs.len > 1 || whole->inlined[EXPECTED] || len < SMALL_GRAPH)
        return false;
    *excerpt = (struct excerpt){whole, .binder = {&excerpt->terms, arena}};
    terms_init(&excerpt->terms, arena);
    for (int side = 0; side < SIDES; side++)
        excerpt->natures[side] = arena_sparse(arena, whole->programs[side]->forms.len, 1);
    struct chooser chooser = {arena, excerpt, whole->flows, .keys = {.arena = arena}};
    find_members(&chooser);
    for (uint32_t i = 0; i < excerpt->stand_ins.len; i++)
        if (chooser.members.at[i].leader == i &&
            (!take_region(&chooser, i) || excerpt->parts.len > len / 2))
            return false;
    excerpt_make_claim(arena, claim, excerpt);
    return true;
}

/* A pure node without a law may be an edit that is not proved, and take the blame for any strides.
 */
static bool has_only_plain_forms(struct excerpt *excerpt, enum side side,
                                 const struct proof_mark *marks)
{
    const struct program *program = excerpt->whole->programs[side];
    size_t lawless = 0;
    for (uint32_t i = 0; i < program->forms.len; i++) {
        if (!op_is_statement(program->forms.at[i].op))
            continue;
        const enum nature nature = nature_of_form(excerpt, side, i);
        if (nature == NATURE_OTHER)
            return false;
        lawless += nature == NATURE_LAWLESS ? program->forms.at[i].uses : 0;
    }
    VEC_EACH (const struct step, step, excerpt->edited)
        lawless -= marks++->word == NOT_PROVED && step->element[side] != NONE &&
                   nature_of(excerpt, side, step->element[side]) == NATURE_LAWLESS;
    /* A subclass may give any operator another meaning. */
    for (size_t i = 0; i < program->annotations.len; i++)
        if (program->annotations.at[i].wrapper.len > 0)
            return false;
    return lawless == 0;
}

/* Checks count in their order at the return, and an excerpt has neither all of them nor that. */
static bool has_checks(struct excerpt *excerpt, enum side side)
{
    VEC_EACH (const struct part, part, excerpt->parts)
        if (part->element[side] != NONE &&
            nature_of(excerpt, side, part->element[side]) == NATURE_CHECK)
            return true;
    return false;
}

bool excerpt_tells_all(struct excerpt *excerpt, const struct proof_mark *marks)
{
    return has_only_plain_forms(excerpt, EXPECTED, marks) &&
           has_only_plain_forms(excerpt, ACTUAL, marks) && !has_checks(excerpt, EXPECTED) &&
           !has_checks(excerpt, ACTUAL);
}
