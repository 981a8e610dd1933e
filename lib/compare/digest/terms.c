#include "compare/digest/passes.h"

#include "read/graph/schema.h"

#include <stdio.h>

/* Past this many nodes on a side, an instance is no rewrite of an operator, and all its literals
 * count. */
enum { LONGEST_REWRITE = 64, MOST_AXES = 8 };

bool literal_is_float(struct slice value)
{
    slice_eat(&value, "-");
    if (slice_among(value, "inf nan"))
        return true;
    return slice_take(&value, is_digit).len > 0 && value.len > 0 &&
           (value.ptr[0] == '.' || value.ptr[0] == 'e');
}

static void add_annotation(struct arena *arena, const struct graph_changes *changes, enum side side,
                           struct node_term *term)
{
    const struct slice *parts = step_annotation(changes, term->step, side);
    const struct slice text =
        arena_printf(arena, "%.*s%.*s%.*s", SLICE_ARGS(parts[PART_DTYPE]),
                     SLICE_ARGS(parts[PART_SHAPE]), SLICE_ARGS(parts[PART_TYPE]));
    if (text.len > 0)
        VEC_PUSH(arena, term->literals, (struct term_literal){.value = text, NONE, .origin = NONE});
}

static struct node_term read_term(struct arena *arena, const struct graph_changes *changes,
                                  const struct step *step, enum side side)
{
    const struct interned_form *entry = flow_form(&changes->flows[side], step->element[side]);
    const struct form *form = &entry->form;
    struct node_term term = {step, form, operator_of(arena, form), entry_schema_target(entry)};
    const size_t positional = form_positional(form);
    for (uint32_t i = 0; i < form->arguments.len; i++) {
        const struct argument *argument = &form->arguments.at[i];
        struct parameter parameter = {argument->key};
        if ((value_is_hole(argument->value) && i < positional) ||
            (form->op == OP_SIGNATURE && form->holes > 0 && !slice_is(argument->key, "persistent")))
            continue;
        if (i < positional && term.schema.len > 0 &&
            !schema_positional(term.schema, i, positional, &parameter))
            parameter.name = SLICE("");
        VEC_PUSH(arena, term.literals,
                 (struct term_literal){parameter.name, argument->value, i, .origin = NONE,
                                       .sizing = sizing_of(form, i)});
    }
    return term;
}

/* Layers repeat, so the schema is asked once for each form. */
static struct node_term term_of(struct arena *arena, struct graph_changes *changes,
                                const struct step *step, enum side side)
{
    if (!changes->terms[side])
        changes->terms[side] =
            ARENA_NEW(changes->arena, struct node_term *, changes->pair->programs[side]->forms.len);
    struct node_term **known =
        &changes->terms[side][flow_node(&changes->flows[side], step->element[side])->form];
    if (!*known) {
        *known = ARENA_NEW(changes->arena, struct node_term, 1);
        **known = read_term(changes->arena, changes, step, side);
    }
    struct node_term term = {step, (*known)->form, (*known)->name, (*known)->schema};
    for (size_t i = 0; i < (*known)->literals.len; i++)
        VEC_PUSH(arena, term.literals, (*known)->literals.at[i]);
    if (op_is_leaf(term.form->op) && step->kind == STEP_INSERT)
        add_annotation(arena, changes, side, &term);
    return term;
}

/* Each size of a shape, and each product of neighbouring ones. */
static void add_sizes(struct intern *sizes, struct slice shape)
{
    uint64_t products[MOST_AXES];
    size_t count = 0;
    for (struct slice size; sizes_next(&shape, &size);) {
        uint32_t number = 0;
        intern_borrow(sizes, size);
        if (!slice_to_u32(size, &number) || count == MOST_AXES) {
            count = 0;
            continue;
        }
        for (size_t i = 0; i < count; i++) {
            char digits[24];
            snprintf(digits, sizeof digits, "%llu", (unsigned long long)(products[i] *= number));
            intern_copy(sizes, slice_of(digits));
        }
        products[count++] = number;
    }
}

static void add_operand_sizes(struct intern *sizes, const struct graph_changes *changes,
                              const struct step *step, enum side side)
{
    const uint32_t *operands = flow_operands(&changes->flows[side], step->element[side]);
    for (uint32_t k = 0; k < step_arity(changes, step, side); k++)
        add_sizes(sizes, flow_annotation(&changes->flows[side], operands[k])->text[PART_SHAPE]);
}

static bool are_among(const struct intern *sizes, struct slice value)
{
    for (struct slice size; sizes_next(&value, &size);)
        if (!slice_among(size, "1 -1") && !value_is_hole(size) && intern_find(sizes, size) == NONE)
            return false;
    return sizes->keys.len > 0;
}

static bool has_sizes(const struct instance_terms *terms)
{
    for (int side = 0; side < SIDES; side++)
        for (size_t i = 0; i < terms->of[side].len; i++)
            for (size_t k = 0; k < terms->of[side].at[i].literals.len; k++)
                if (terms->of[side].at[i].literals.at[k].sizing != SIZING_NONE)
                    return true;
    return false;
}

/* A node's sizes may come from what it or an earlier node of the instance reads, and from what the
 * old nodes gave. */
static void mark_derived(struct arena *arena, const struct graph_changes *changes,
                         struct instance_terms *terms)
{
    struct intern sizes = {.arena = arena};
    for (int side = 0; side < SIDES; side++) {
        size_t added = 0;
        for (size_t i = 0; i < terms->of[side].len; i++) {
            struct node_term *term = &terms->of[side].at[i];
            if (side == EXPECTED && terms->of[ACTUAL].len > 0)
                add_sizes(&sizes, step_annotation(changes, term->step, side)[PART_SHAPE]);
            VEC_EACH (struct term_literal, literal, term->literals) {
                if (literal->sizing != SIZING_RESHAPES && literal->sizing != SIZING_FILLS)
                    continue;
                for (; added <= i; added++)
                    add_operand_sizes(&sizes, changes, terms->of[side].at[added].step, side);
                if (are_among(&sizes, literal->value))
                    literal->role = LITERAL_DERIVED;
            }
        }
    }
}

/* The one old literal that has the new one's name, or else its value if that is a float. */
static struct term_literal *origin_of(const term_vec *older, const struct term_literal *newer,
                                      bool by_name, uint32_t *number)
{
    struct term_literal *found = NULL;
    for (uint32_t i = 0, counted = 0; i < older->len; i++) {
        for (size_t k = 0; k < older->at[i].literals.len; k++, counted++) {
            struct term_literal *literal = &older->at[i].literals.at[k];
            if (!(by_name ? slice_equal(literal->name, newer->name)
                          : slice_equal(literal->value, newer->value)))
                continue;
            if (found)
                return NULL;
            found = literal;
            *number = counted;
        }
    }
    return found;
}

/* conv2d leaves out the padding that convolution has to spell. Empty if it had no such default. */
static struct slice old_default(const term_vec *older, const struct term_literal *newer)
{
    struct parameter parameter;
    if (older->len != 1 || newer->name.len == 0)
        return SLICE("");
    for (size_t k = 0; k < older->at[0].literals.len; k++)
        if (slice_equal(older->at[0].literals.at[k].name, newer->name))
            return SLICE("");
    return schema_keyword(older->at[0].schema, newer->name, form_positional(older->at[0].form),
                          &parameter)
               ? parameter.default_value
               : SLICE("");
}

/* Where one call replaced one, the size in its position: view's `size` is reshape's `shape`. */
static struct term_literal *size_in_place(const struct instance_terms *terms,
                                          const struct term_literal *newer)
{
    if (terms->of[EXPECTED].len != 1 || terms->of[ACTUAL].len != 1 || newer->sizing == SIZING_NONE)
        return NULL;
    const struct node_term *older = &terms->of[EXPECTED].at[0];
    VEC_EACH (struct term_literal, literal, older->literals)
        if (literal->position == newer->position && literal->sizing == newer->sizing)
            return literal;
    return NULL;
}

/* The start that arange.start_step takes and arange did not. */
static bool is_number_of_overload(const struct instance_terms *terms,
                                  const struct term_literal *newer)
{
    struct slice value = newer->value;
    slice_eat(&value, "-");
    return terms->of[EXPECTED].len == 1 && terms->of[ACTUAL].len == 1 && newer->name.len > 0 &&
           slice_take(&value, is_digit).len > 0 &&
           slice_equal(form_stem(terms->of[EXPECTED].at[0].form),
                       form_stem(terms->of[ACTUAL].at[0].form));
}

/* A literal that only passes from the old operator to the new one, such as `eps`, stays out of the
 * key: the rewrite is the same in a layer that has another value. */
static void mark_carried(const struct instance_terms *terms, struct term_literal *newer)
{
    const term_vec *older = &terms->of[EXPECTED];
    uint32_t number = NONE;
    struct term_literal *namesake =
        newer->name.len > 0 ? origin_of(older, newer, true, &number) : NULL;
    struct term_literal *origin =
        namesake && slice_equal(namesake->value, newer->value) ? namesake : NULL;
    if (!origin && literal_is_float(newer->value) &&
        (origin = origin_of(older, newer, false, &number)))
        newer->origin = number;
    struct term_literal *size = origin ? NULL : size_in_place(terms, newer);
    if (size && slice_equal(size->value, newer->value))
        origin = size;
    if (origin)
        origin->role = LITERAL_CARRIED;
    const struct slice was = old_default(older, newer);
    if (origin || (!literal_is_float(newer->value) && slice_equal(was, newer->value)))
        newer->role = LITERAL_CARRIED;
    else if (namesake)
        namesake->changed = newer->changed = true;
    else if (was.len == 0)
        newer->changed = is_number_of_overload(terms, newer);
    else
        newer->changed = !slice_is(was, "None") && !slice_equal(was, newer->value);
}

struct instance_terms terms_of(struct arena *arena, struct graph_changes *changes,
                               const struct instance *instance)
{
    struct instance_terms terms = {0};
    for (size_t i = 0; i < instance->changes.len; i++) {
        const struct node_finding *finding = finding_of_change(changes, instance->changes.at[i]);
        for (int side = finding->kind == CHANGE_MOVED; side < SIDES; side++)
            if (!keeps_operator(finding) && finding->step->element[side] != NONE)
                VEC_PUSH(arena, terms.of[side], term_of(arena, changes, finding->step, side));
    }
    for (int side = 0; side < SIDES; side++)
        for (size_t i = 0; i < terms.of[side].len; i++)
            terms.operators[side] += term_computes(&terms.of[side].at[i]);
    if (terms.of[EXPECTED].len > LONGEST_REWRITE || terms.of[ACTUAL].len > LONGEST_REWRITE)
        return terms;
    if (has_sizes(&terms))
        mark_derived(arena, changes, &terms);
    for (size_t i = 0; terms.of[EXPECTED].len > 0 && i < terms.of[ACTUAL].len; i++)
        for (size_t k = 0; k < terms.of[ACTUAL].at[i].literals.len; k++)
            mark_carried(&terms, &terms.of[ACTUAL].at[i].literals.at[k]);
    return terms;
}
