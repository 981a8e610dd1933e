/* Reads annotations. Only the parts that the comparison covers are used. */
#include "compare/prove/side.h"

#include "base/syntax/scan.h"

/* An expected symbol goes by its partner's number, and without one by a number of its own. */
static term_id symbol_number(const struct side_state *side, uint32_t symbol)
{
    const uint32_t *renaming = side->attempt->claim->annotations->renaming;
    if (side->side == ACTUAL)
        return symbol;
    return renaming[symbol] != NONE ? (term_id)renaming[symbol] : -1 - (term_id)symbol;
}

/* A size is never negative, but an input that is an int may be. */
static void settle_symbols(struct side_state *side, const struct term *term, bool is_size)
{
    if (term->symbol != NONE && (is_size || side->symbols[term->symbol] == NO_TERM))
        side->symbols[term->symbol] =
            TERM(&side->attempt->terms, TERM_SYMBOL, is_size, symbol_number(side, term->symbol));
    for (size_t i = 0; i < term->children.len; i++)
        settle_symbols(side, term->children.at[i], slice_is(term->token, "[]"));
}

static term_id integer_of(struct slice text)
{
    uint32_t value;
    return slice_to_u32(text, &value) ? (term_id)value : NO_TERM;
}

static term_id combine(struct terms *terms, struct slice operation, term_id a, term_id b)
{
    enum { HIGHEST_POWER = 8 };
    if (a == NO_TERM || b == NO_TERM)
        return NO_TERM;
    if (slice_is(operation, "+"))
        return size_plus(terms, a, b);
    if (slice_is(operation, "*"))
        return size_times(terms, a, b);
    if (slice_is(operation, "//"))
        return size_floor_divide(terms, a, b);
    if (!slice_is(operation, "**") || b < 0 || b > HIGHEST_POWER)
        return NO_TERM;
    term_id power = 1;
    for (term_id i = 0; i < b; i++)
        power = size_times(terms, power, a);
    return power;
}

/* NO_TERM unless it is arithmetic on the symbols of the inputs. */
static term_id size_of(struct side_state *side, const struct term *term)
{
    struct terms *terms = &side->attempt->terms;
    if (term->children.len == 0)
        return term->symbol != NONE ? side->symbols[term->symbol] : integer_of(term->token);
    term_id size = size_of(side, term->children.at[0]);
    if (term->children.len == 1)
        return slice_is(term->token, "-") ? combine(terms, SLICE("*"), -1, size) : NO_TERM;
    for (size_t i = 1; i < term->children.len; i++)
        size = combine(terms, term->token, size, size_of(side, term->children.at[i]));
    return size;
}

/* Without the parsed `list`, only integers are read. */
static struct shape sizes_of(struct side_state *side, struct slice text, const struct term *list)
{
    const struct shape unknown = {UNKNOWN_RANK};
    struct slice inside, part;
    struct shape shape = {0};
    if (!slice_starts(text, "[") || !scan_group(&text, &inside) ||
        (list && !slice_is(list->token, "[]")))
        return unknown;
    for (; scan_next_part(&inside, ',', &part); shape.rank++) {
        if (shape.rank == MOST_AXES || (list && (size_t)shape.rank == list->children.len))
            return unknown;
        shape.sizes[shape.rank] =
            list ? size_of(side, list->children.at[shape.rank]) : integer_of(part);
    }
    return shape;
}

/* Whether the steps of one axis may fall within those of another. */
static bool shows_overlap(struct side_state *side, const struct annotation *printed)
{
    const struct shape steps = sizes_of(side, printed->stride, NULL);
    const struct shape shape = steps.rank > 1 ? sizes_of(side, printed->shape, NULL) : steps;
    for (int i = 0; i < steps.rank && shape.rank == steps.rank; i++) {
        for (int k = 0; k < steps.rank; k++) {
            const term_id inner = steps.sizes[i], outer = steps.sizes[k];
            if (i != k && inner > 0 && outer >= inner && shape.sizes[k] != 1 &&
                (shape.sizes[i] == NO_TERM || outer / inner < shape.sizes[i]))
                return true;
        }
    }
    return false;
}

/* Any other symbol, such as u0, stands for data. That it has a partner does not make it equal. */
void types_open(struct side_state *side)
{
    const size_t count = side->attempt->claim->annotations->symbols[side->side].keys.len;
    side->symbols = ARENA_NEW(&side->attempt->arena, term_id, count);
    for (size_t i = 0; i < count; i++)
        side->symbols[i] = NO_TERM;
    for (uint32_t i = 0; i < side->root.flow.inputs; i++)
        if (flow_annotation(&side->root.flow, i)->terms[PART_SHAPE])
            settle_symbols(side, flow_annotation(&side->root.flow, i)->terms[PART_SHAPE], false);
    VEC_EACH (const struct annotation, printed, side->program->annotations)
        side->attempt->may_overlap |= shows_overlap(side, printed);
}

/* Sym(s0) is an int, where Sym(zf0) is a float. */
static term_id lone_size(struct side_state *side, const struct term *sym)
{
    const struct term *inside = sym && sym->children.len == 1 ? sym->children.at[0] : NULL;
    return inside && inside->symbol != NONE && slice_is(symbol_letters(inside->token), "s")
               ? side->symbols[inside->symbol]
               : NO_TERM;
}

static term_id type_term(struct terms *terms, const struct type *type)
{
    const size_t begun = term_begin(terms, TERM_LIST);
    term_add(terms, dtype_term(type->dtype));
    for (int i = 0; i < type->shape.rank; i++)
        term_add(terms, type->shape.sizes[i]);
    return term_end(terms, begun);
}

static struct type read_type(struct side_state *side, uint32_t index)
{
    const struct compared_annotation *compared =
        &side->attempt->claim->annotations->of[side->side][index];
    const struct annotation *printed = &side->program->annotations.at[index];
    struct type type = {OBJECT_UNKNOWN, {UNKNOWN_RANK}, NULL, NO_TERM, NO_TERM};
    if (printed->wrapper.len > 0) {
        type.kind = OBJECT_SUBCLASS;
    } else if (slice_starts(compared->text[PART_SHAPE], "Sym(")) {
        type.kind = OBJECT_SCALAR;
        type.size = lone_size(side, compared->terms[PART_SHAPE]);
    } else if (printed->dtype.len > 0 &&
               compared->text[PART_DTYPE].len + compared->text[PART_SHAPE].len > 0) {
        type.kind = OBJECT_TENSOR;
        type.dtype = dtype_by_printed(compared->text[PART_DTYPE]);
        if (side->attempt->trusts_shapes)
            type.shape = sizes_of(side, compared->text[PART_SHAPE], compared->terms[PART_SHAPE]);
        if (compared->text[PART_DEVICE].len > 0)
            type.device = term_text(&side->attempt->terms, compared->text[PART_DEVICE]);
    }
    type.term = type_term(&side->attempt->terms, &type);
    return type;
}

const struct type *side_type(struct side_state *side, const struct body *body, uint32_t element)
{
    const uint32_t index = flow_node(&body->flow, element)->annotation;
    if (!side->types[index]) {
        struct type *type = ARENA_NEW(&side->attempt->arena, struct type, 1);
        *type = read_type(side, index);
        side->types[index] = type;
    }
    return side->types[index];
}

/* Whether a range, such as [u0, 0, int_oo], is of a symbol that stands for data. */
static bool bounds_only_data(const struct side_state *side, const struct term *term)
{
    if (term->symbol != NONE)
        return side->symbols[term->symbol] == NO_TERM &&
               slice_starts(symbol_letters(term->token), "u");
    return slice_is(term->token, "[]") && term->children.len > 0 &&
           bounds_only_data(side, term->children.at[0]);
}

term_id side_ranges(struct side_state *side, const struct body *body, uint32_t element)
{
    struct attempt *attempt = side->attempt;
    const struct compared_annotation *annotation = flow_annotation(&body->flow, element);
    const struct term *set = annotation->terms[PART_SHAPE];
    if (!set || !slice_is(set->token, "Set("))
        return annotation->ids[PART_SHAPE];

    struct term kept = {set->token, NONE, set->commutative};
    for (size_t i = 0; i < set->children.len; i++)
        if (!bounds_only_data(side, set->children.at[i]) || !attempt_waives(attempt, WAIVE_CHECKS))
            VEC_PUSH(&attempt->arena, kept.children, set->children.at[i]);
    const size_t count = attempt->claim->annotations->symbols[side->side].keys.len;
    uint32_t *meaning = arena_nones(&attempt->arena, count);
    for (uint32_t i = 0; i < count; i++)
        meaning[i] = symbol_number(side, i) >= 0 ? (uint32_t)symbol_number(side, i) : NONE - 1;
    return TERM(&attempt->terms, TERM_LIST, symbolic_identity(&attempt->ranges, &kept, meaning));
}

bool type_agrees(const struct type *type, const struct tensor *value)
{
    if (type->dtype && value->dtype && type->dtype != value->dtype)
        return false;
    if (type->shape.rank == UNKNOWN_RANK || !tensor_has_shape(value))
        return true;
    for (int i = 0; i < value->rank && i < type->shape.rank; i++)
        if (type->shape.sizes[i] != NO_TERM && type->shape.sizes[i] != value->axes[i].size)
            return false;
    return type->shape.rank == value->rank;
}

term_id number_in_mode(struct terms *terms, term_id number, term_id mode)
{
    return mode && !size_is_valid(terms, number) ? TERM(terms, TERM_MODE, mode, number) : number;
}

void type_apply(struct terms *terms, const struct type *type, struct object *object)
{
    struct tensor *value = &object->value;
    if (type->kind == OBJECT_SCALAR && object->kind != OBJECT_SCALAR && object->mode)
        object->history = value->base = number_in_mode(terms, value->base, object->mode);
    if (type->kind != OBJECT_UNKNOWN && object->kind != OBJECT_SCALAR)
        object->kind = type->kind;
    if (object->kind == OBJECT_SCALAR)
        return;
    if (type->dtype)
        value->dtype = type->dtype;
    if (type->device != NO_TERM && type->device != value->device) {
        /* The operands do not explain it, so it is a part of the value. */
        value->base = TERM(terms, TERM_MOVED, value->base, type->device);
        value->device = type->device;
    }
    if (value->device == NO_TERM)
        value->device = TERM(terms, TERM_DEVICE_OF, value->base, object->mode);
    if (tensor_has_shape(value) || type->shape.rank == UNKNOWN_RANK)
        return;
    struct shape shape = type->shape;
    for (int i = 0; i < shape.rank; i++)
        if (shape.sizes[i] == NO_TERM)
            shape.sizes[i] = TERM(terms, TERM_SIZE_OF, true, value->base, i, object->mode);
    tensor_lay_out(terms, value, value->base, &shape);
}
