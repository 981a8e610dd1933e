/* Finds the changes that only follow from another: the annotations downstream of a new shape, dtype
 * or device, and the literals that spell them out. A delta is one such difference, as 2 → 3 or
 * f32 → bf16. An input of a top-level graph follows from nothing. */
#include "compare/digest/passes.h"

#include "read/graph/dtype.h"
#include "read/graph/source_line.h"

enum { ALL_PARTS = (1U << PARTS) - 1, LAYOUT = 1U << PART_SHAPE | 1U << PART_STRIDE };
enum { MOST_RATIOS = 8, TUPLE_DEPTH = 3 };

struct cause_search {
    struct graph_changes *changes;
    struct known_causes *causes;
    struct buf key;
    struct intern kept; /* the calls that kept their arguments; without an arena until asked for */
    bool *missed_edit;  /* by finding, or NULL: see mark_missed_edits */
    /* Of the finding at hand: */
    const struct node_finding *finding;
    delta_vec deltas;   /* of its annotation */
    delta_vec sizes;    /* of one of its arguments */
    uint32_t inherited; /* the operand's finding that can explain them, or NONE */
    struct known_cause found;
};

static struct slice key_of(struct cause_search *search, const struct annotation_delta *delta)
{
    search->key.len = 0;
    buf_byte(&search->key, (char)delta->part);
    buf_add(&search->key, delta->value[EXPECTED]);
    buf_byte(&search->key, '\n');
    buf_add(&search->key, delta->value[ACTUAL]);
    return buf_slice(&search->key);
}

static const struct known_cause *known_cause_of(struct cause_search *search,
                                                const struct annotation_delta *delta)
{
    const uint32_t id = intern_find(&search->causes->deltas, key_of(search, delta));
    return id == NONE ? NULL : &search->causes->at.at[id];
}

static bool as_ratio(const struct annotation_delta *delta, struct ratio *ratio)
{
    return delta->part == PART_SHAPE &&
           slice_to_u32(delta->value[EXPECTED], &ratio->size[EXPECTED]) &&
           slice_to_u32(delta->value[ACTUAL], &ratio->size[ACTUAL]);
}

/* Remembers what caused the deltas at hand. One that was first seen on an input stays attributed to
 * that input. For any other, the latest cause is the likeliest. */
static void record(struct cause_search *search, struct known_cause known, bool is_input)
{
    struct known_causes *all = search->causes;
    for (size_t i = 0; i < search->deltas.len; i++) {
        const uint32_t id = intern_copy(&all->deltas, key_of(search, &search->deltas.at[i]));
        struct ratio ratio = {.cause = known.cause};
        if (id < all->at.len) {
            all->at.at[id] = all->at.at[id].from_input ? all->at.at[id] : known;
            continue;
        }
        VEC_PUSH(all->deltas.arena, all->at, known);
        if (is_input && all->ratios.len < MOST_RATIOS && as_ratio(&search->deltas.at[i], &ratio))
            VEC_PUSH(all->deltas.arena, all->ratios, ratio);
    }
}

/* The finding of an operand that can have changed these parts of the annotation, or NONE. A call
 * that returns a tuple has no annotation, so the search goes on through its operands. */
static uint32_t carrier(const struct graph_changes *changes, enum side side, uint32_t element,
                        unsigned parts, int depth)
{
    const struct flow *flow = &changes->flows[side];
    uint32_t best = NONE;
    for (uint32_t k = 0; k < flow_arity(flow, element); k++) {
        const uint32_t operand = flow_operands(flow, element)[k];
        uint32_t found = changes->finding_of[side][operand];
        if ((found == NONE || changes->at[found].kind == CHANGE_MOVED) && depth > 0 &&
            flow_node(flow, operand)->annotation <= ANNOTATION_HIDDEN_TYPE &&
            (depth == TUPLE_DEPTH || k == 0))
            found = carrier(changes, side, operand, parts, depth - 1);
        if (found == NONE || !(changes->at[found].parts & parts))
            continue;
        if (changes->at[found].parts != ALL_PARTS)
            return found;
        best = best == NONE ? found : best;
    }
    return best;
}

static uint32_t inherited_finding(const struct graph_changes *changes, const struct step *step,
                                  unsigned parts)
{
    const uint32_t found = carrier(changes, ACTUAL, step->element[ACTUAL], parts, TUPLE_DEPTH);
    return found != NONE ? found
                         : carrier(changes, EXPECTED, step->element[EXPECTED], parts, TUPLE_DEPTH);
}

static struct known_cause inherited_cause(const struct cause_search *search, uint32_t finding)
{
    const struct graph_changes *changes = search->changes;
    const uint32_t cause =
        changes->at[finding].cause == NONE ? changes->first + finding : changes->at[finding].cause;
    return (struct known_cause){
        cause, cause >= changes->first &&
                   step_is_leaf(changes, finding_of_change(changes, cause)->step) &&
                   finding_of_change(changes, cause)->kind == CHANGE_ANNOTATION};
}

/* A delta of an input explains the same delta anywhere. One that began in the middle of the graph
 * explains it only in a node that reads a changed node, or that reads nothing. */
static bool has_known_cause(struct cause_search *search, const struct annotation_delta *delta)
{
    const struct known_cause *known = known_cause_of(search, delta);
    if (!known || (!known->from_input && search->inherited == NONE &&
                   step_arity(search->changes, search->finding->step, ACTUAL) > 0))
        return false;
    search->found = *known;
    return true;
}

static size_t count_unexplained(struct cause_search *search, unsigned parts)
{
    size_t count = 0;
    VEC_EACH (const struct annotation_delta, delta, search->deltas)
        count += (parts & 1U << delta->part) && !has_known_cause(search, delta);
    return count;
}

/* 14 → 21, where an input went from 2 to 3. */
static bool is_in_proportion(struct cause_search *search, const struct annotation_delta *delta)
{
    struct ratio own;
    for (size_t i = 0; as_ratio(delta, &own) && i < search->causes->ratios.len; i++) {
        const struct ratio *input = &search->causes->ratios.at[i];
        if ((uint64_t)own.size[EXPECTED] * input->size[ACTUAL] ==
            (uint64_t)own.size[ACTUAL] * input->size[EXPECTED]) {
            search->found = (struct known_cause){input->cause, true};
            return true;
        }
    }
    return false;
}

/* Whether a literal argument gives this size. A symbolic size is a node, and may be any. */
static bool spells(struct slice literal, struct slice size)
{
    return slice_equal(literal, size) || value_is_hole(literal);
}

/* Whether a changed size in an argument, as in view(x, [2 → 3, 7]), repeats a known delta. */
static bool size_follows(struct cause_search *search, enum sizing sizing,
                         const struct annotation_delta *literal)
{
    const struct step *step = search->finding->step;
    if (step_annotation(search->changes, step, ACTUAL)[PART_SHAPE].len == 0)
        return search->inherited != NONE && has_known_cause(search, literal);
    const struct annotation_delta *own = NULL;
    VEC_EACH (const struct annotation_delta, delta, search->deltas) {
        if (delta->axis == NONE || !spells(literal->value[EXPECTED], delta->value[EXPECTED]) ||
            !spells(literal->value[ACTUAL], delta->value[ACTUAL]))
            continue;
        /* A bound that moves just as the batch does is a coincidence. */
        if (sizing == SIZING_CUTS && own && own->axis == 0)
            return false;
        own = delta;
    }
    if (!own || has_known_cause(search, own))
        return own != NULL;
    if (sizing == SIZING_FILLS)
        return is_in_proportion(search, own);
    /* The one size that is left has to make up the operand's number of elements. */
    if (sizing != SIZING_RESHAPES || search->inherited == NONE ||
        count_unexplained(search, LAYOUT) > 1)
        return false;
    search->found = inherited_cause(search, search->inherited);
    return true;
}

static bool sizes_follow(struct cause_search *search, enum sizing sizing,
                         const struct argument_change *argument)
{
    search->sizes.len = 0;
    bool follow = add_size_deltas(search->changes->arena, argument->value, &search->sizes);
    for (size_t i = 0; follow && i < search->sizes.len; i++)
        follow = size_follows(search, sizing, &search->sizes.at[i]);
    return follow;
}

/* As an annotation prints it: bf16 for torch.bfloat16, cuda:0 for device(type='cuda', index=0).
 * PARTS if the literal is neither a dtype nor a device. */
static enum annotation_part as_annotated(struct arena *arena, struct slice *literal)
{
    struct slice rest = *literal, type;
    if (slice_eat(&rest, "device(type='") && slice_cut(rest, "'", &type, &rest)) {
        const bool indexed = slice_eat(&rest, ", index=");
        const struct slice index = slice_take(&rest, is_digit);
        *literal = arena_printf(arena, "%.*s%s%.*s", SLICE_ARGS(type), indexed ? ":" : "",
                                SLICE_ARGS(index));
        return PART_DEVICE;
    }
    const struct dtype *dtype = slice_starts(*literal, "torch.") ? dtype_by_name(*literal) : NULL;
    if (!dtype || !dtype->printed)
        return PARTS;
    *literal = slice_of(dtype->printed);
    return PART_DTYPE;
}

/* The old call, its source line, and the dtype that it reads now. */
static struct slice call_key(struct cause_search *search, const struct step *step)
{
    const struct graph_changes *changes = search->changes;
    const struct flow *flows = changes->flows;
    const uint32_t operand = flow_operands(&flows[ACTUAL], step->element[ACTUAL])[0];
    struct source_line line;
    search->key.len = 0;
    key_number(&search->key, flows[EXPECTED].label[step->element[EXPECTED]]);
    key_number(&search->key, flow_annotation(&changes->flows[ACTUAL], operand)->ids[PART_DTYPE]);
    if (source_line_of(changes->pair->programs[EXPECTED],
                       flow_node(&flows[EXPECTED], step->element[EXPECTED]), &line))
        key_number(&search->key, line.line);
    return buf_slice(&search->key);
}

static void list_kept(struct cause_search *search)
{
    const struct graph_changes *changes = search->changes;
    const struct flow *flows = changes->flows;
    search->kept.arena = changes->arena;
    VEC_EACH (const struct step, step, changes->section->steps)
        if (step->element[EXPECTED] != NONE && step_arity(changes, step, ACTUAL) > 0 &&
            flows[EXPECTED].label[step->element[EXPECTED]] ==
                flows[ACTUAL].label[step->element[ACTUAL]])
            intern_copy(&search->kept, call_key(search, step));
}

/* Whether another layer makes this call with the old arguments, on the same new dtype. If the
 * others still upcast, the new dtype does not explain why this one stopped. */
static bool same_call_is_unchanged(struct cause_search *search)
{
    const struct graph_changes *changes = search->changes;
    if (!search->kept.arena)
        list_kept(search);
    return step_arity(changes, search->finding->step, ACTUAL) > 0 &&
           intern_find(&search->kept, call_key(search, search->finding->step)) != NONE;
}

/* Whether a changed dtype or device argument repeats a known delta. If the operand is as it was,
 * the cast is an edit of its own, unless an input changed in the same way. */
static bool type_follows(struct cause_search *search, const struct argument_change *argument)
{
    struct annotation_delta literal = {
        .value = {argument->value[EXPECTED], argument->value[ACTUAL]}};
    literal.part = as_annotated(search->changes->arena, &literal.value[EXPECTED]);
    if (literal.part == PARTS ||
        as_annotated(search->changes->arena, &literal.value[ACTUAL]) != literal.part)
        return false;
    const struct step *step = search->finding->step;
    const unsigned part = 1U << literal.part;
    const uint32_t operand = inherited_finding(search->changes, step, part);
    const struct known_cause *known = known_cause_of(search, &literal);
    if (!known ||
        (operand == NONE &&
         !(known->from_input && step_parts(search->changes->pair, step) & part)) ||
        same_call_is_unchanged(search))
        return false;
    search->found = *known;
    return true;
}

static bool argument_follows(struct cause_search *search, const struct argument_change *argument)
{
    const bool has_evidence = search->deltas.len > 0 || search->causes->at.len > 0;
    if (!has_evidence || argument->rewired || argument->value[EXPECTED].len == 0 ||
        argument->value[ACTUAL].len == 0)
        return false;
    const enum sizing sizing =
        sizing_of(step_form(search->changes, search->finding->step, ACTUAL), argument->position);
    return sizing == SIZING_NONE ? type_follows(search, argument)
                                 : sizes_follow(search, sizing, argument);
}

/* A symbolic size is a node. An argument that reads another one than before follows from nothing.
 */
static bool keeps_operands(const struct graph_pair *pair, const struct step *step,
                           const struct argument_change *argument)
{
    return !slice_has_byte(argument->value[ACTUAL], HOLE) ||
           !check_reads_other_nodes(pair->flows, &pair->match.pairing, step->element[EXPECTED],
                                    step->element[ACTUAL]);
}

static bool arguments_follow(struct cause_search *search, struct node_finding *finding)
{
    const size_t count = finding->arguments.len;
    finding->arguments.len = 0;
    for (size_t i = 0; i < count; i++)
        if (!keeps_operands(search->changes->pair, finding->step, &finding->arguments.at[i]) ||
            !argument_follows(search, &finding->arguments.at[i]))
            finding->arguments.at[finding->arguments.len++] = finding->arguments.at[i];
    return count > 0 && finding->arguments.len == 0;
}

/* Autocast changes what its body computes, though not what the body says. */
static bool follows_from_wrapper(struct cause_search *search)
{
    const struct graph_changes *changes = search->changes;
    const uint32_t call = wrapped_by(changes, search->finding->step);
    search->found = (struct known_cause){changes->first + call};
    return call != NONE;
}

/* Whether a part changed that changed in no operand: a new shape explains no new dtype. */
static bool has_stray_part(struct cause_search *search)
{
    static const unsigned parts[] = {1U << PART_DTYPE, 1U << PART_SHAPE, 1U << PART_DEVICE};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (count_unexplained(search, parts[i]) > 0 &&
            inherited_finding(search->changes, search->finding->step, parts[i]) == NONE)
            return true;
    return false;
}

static bool annotation_follows(struct cause_search *search)
{
    const bool all_known = search->deltas.len > 0 && count_unexplained(search, ALL_PARTS) == 0;
    if (all_known && (search->found.from_input || search->inherited == NONE))
        return true;
    if (search->inherited == NONE || has_stray_part(search))
        return follows_from_wrapper(search);
    search->found = inherited_cause(search, search->inherited);
    return true;
}

/* The old call, with its old annotation and the code that made it. */
static struct slice site_key(struct cause_search *search, const struct step *step)
{
    const struct graph_pair *pair = search->changes->pair;
    const struct flow *flow = &pair->flows[EXPECTED];
    const uint32_t element = step->element[EXPECTED], comment = flow_node(flow, element)->comment;
    search->key.len = 0;
    key_number(&search->key, flow->label[element]);
    key_number(&search->key, flow->annotation_id[element]);
    if (comment != NONE)
        buf_add(&search->key, pair->programs[EXPECTED]->lines.at[comment].text);
    return buf_slice(&search->key);
}

/* Where a source line got new arguments in most layers, a layer that kept the old ones, and only
 * shows a new annotation, is the odd one out. It is marked, so that it stays an edit of its own. */
static void mark_missed_edits(struct cause_search *search)
{
    const struct graph_changes *changes = search->changes;
    struct intern sites = {.arena = changes->arena};
    VEC(int64_t) lead = {0}; /* by site: the layers with new arguments, less those without */
    for (uint32_t i = 0; i < changes->len; i++) {
        const struct step *step = changes->at[i].step;
        if (changes->at[i].arguments.len == 0 || finding_reads_other_nodes(&changes->at[i]) ||
            flow_node(&changes->flows[EXPECTED], step->element[EXPECTED])->comment == NONE ||
            !step_parts(changes->pair, step))
            continue;
        const uint32_t site = intern_copy(&sites, site_key(search, step));
        if (site == lead.len)
            VEC_PUSH(changes->arena, lead, 0);
        lead.at[site]++;
    }
    if (lead.len == 0)
        return;
    uint32_t *site_of = arena_nones(changes->arena, changes->len);
    for (uint32_t i = 0; i < changes->len; i++)
        if (changes->at[i].kind == CHANGE_ANNOTATION &&
            (site_of[i] = intern_find(&sites, site_key(search, changes->at[i].step))) != NONE)
            lead.at[site_of[i]]--;
    search->missed_edit = ARENA_NEW(changes->arena, bool, changes->len);
    for (uint32_t i = 0; i < changes->len; i++)
        search->missed_edit[i] = site_of[i] != NONE && lead.at[site_of[i]] >= 0;
}

/* An inserted node that gives the shape and dtype of the old operand explains no new argument. */
static bool operands_look_the_same(const struct graph_changes *changes, const struct step *step)
{
    const struct flow *flows = changes->flows;
    const uint32_t arity = step_arity(changes, step, ACTUAL);
    if (arity != step_arity(changes, step, EXPECTED))
        return false;
    for (uint32_t k = 0; k < arity; k++) {
        const uint32_t old = flow_operands(&flows[EXPECTED], step->element[EXPECTED])[k],
                       new = flow_operands(&flows[ACTUAL], step->element[ACTUAL])[k];
        if (flows[EXPECTED].annotation_id[old] != flows[ACTUAL].annotation_id[new] ||
            flow_annotation(&changes->flows[ACTUAL], new)->text[PART_DTYPE].len == 0)
            return false;
    }
    return true;
}

static void find_cause(struct cause_search *search, uint32_t index)
{
    struct graph_changes *changes = search->changes;
    struct node_finding *finding = &changes->at[index];
    const struct step *step = finding->step;
    const bool annotated = finding->kind == CHANGE_ANNOTATION;
    unsigned parts = step_parts(changes->pair, step);
    step_deltas(changes, step, parts, &search->deltas);
    parts |= parts & LAYOUT ? LAYOUT : 0;
    search->finding = finding;
    search->inherited = !annotated && operands_look_the_same(changes, step)
                            ? NONE
                            : inherited_finding(changes, step, parts ? parts : ALL_PARTS);
    search->found = (struct known_cause){NONE};

    const bool is_input = annotated && step_is_leaf(changes, step) &&
                          changes->section->depth == 0 && !is_wrapper_input(changes, step);
    const bool is_missed = search->missed_edit && search->missed_edit[index];
    const bool follows = annotated ? !is_input && !is_missed && annotation_follows(search)
                                   : arguments_follow(search, finding);
    if (follows)
        finding->cause = search->found.cause;
    if ((follows || annotated) && parts)
        finding->parts = (uint8_t)parts;
    /* A tensor that looks as it did, such as a norm with another epsilon, passes nothing on. */
    if (!parts && step_annotation(changes, step, ACTUAL)[PART_DTYPE].len)
        finding->parts = 0;
    record(search, follows ? search->found : (struct known_cause){changes->first + index, is_input},
           is_input);
}

void causes_find(struct graph_changes *changes, struct known_causes *causes)
{
    struct cause_search search = {changes, causes, {.arena = changes->arena}};
    mark_missed_edits(&search);
    for (uint32_t i = 0; i < changes->len; i++) {
        struct node_finding *finding = &changes->at[i];
        finding->parts = finding->kind == CHANGE_MOVED ? 0 : ALL_PARTS;
        if (metadata_is_edit(changes, finding))
            finding->parts = 0;
        else if (keeps_operator(finding))
            find_cause(&search, i);
    }
}
