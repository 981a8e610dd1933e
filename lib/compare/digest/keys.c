#include "compare/digest/keys.h"

#include "compare/digest/passes.h"

static void key_literals(struct instance_key *key, const struct node_term *term)
{
    VEC_EACH (const struct term_literal, literal, term->literals) {
        if (literal->role == LITERAL_CARRIED && literal->origin == NONE)
            continue;
        const bool by_keyword =
            literal->position != NONE && term->form->arguments.at[literal->position].key.len > 0;
        buf_byte(&key->rest, (char)literal->role);
        key_text(&key->rest, by_keyword ? literal->name : SLICE(""));
        key_number(&key->rest, by_keyword ? literal->origin : literal->position);
        if (literal->role == LITERAL_CARRIED)
            key_number(&key->rest, literal->origin);
        else
            key_text(literal->role == LITERAL_COUNTS ? &key->rest : &key->sizes, literal->value);
    }
    buf_byte(&key->rest, ';');
}

static void key_term(struct graph_changes *changes, enum side side, const struct node_term *term,
                     uint32_t leader, struct instance_key *key)
{
    const uint32_t element = term->step->element[side];
    buf_byte(&key->family, (char)(side * 32 + term->form->op));
    key_text(&key->family, term->name);
    if (!op_is_statement(term->form->op))
        key_text(&key->rest, term->form->target);
    key_literals(key, term);
    key_number(&key->rest, step_arity(changes, term->step, side));
    for (uint32_t k = 0; k < step_arity(changes, term->step, side); k++) {
        const uint32_t operand = flow_operands(&changes->flows[side], element)[k];
        const uint32_t finding = changes->finding_of[side][operand];
        if (finding == NONE || group_leader(changes, finding) != leader ||
            step_arity(changes, changes->at[finding].step, side) == 0)
            key_text(&key->shapes,
                     flow_annotation(&changes->flows[side], operand)->text[PART_SHAPE]);
    }
    if (side == EXPECTED)
        key_text(&key->shapes, flow_annotation(&changes->flows[side], element)->text[PART_SHAPE]);
}

/* Which argument differs goes into the family, and how it does into the rest. */
static void key_difference(const struct difference *difference, struct instance_key *key)
{
    const struct argument_change *argument = &difference->argument;
    if (difference->kind == DIFFERS_METADATA)
        return; /* metadata_key leaves out what is each node's own */
    if (difference->kind == DIFFERS_INPUT_PATH) {
        buf_byte(&key->family, (char)difference->kind);
    } else if (difference->kind == DIFFERS_ARGUMENT || argument->rewired) {
        key_text(&key->family, argument->name);
        key_number(&key->family, argument->name.len > 0 ? NONE : argument->position);
    }
    buf_byte(&key->rest, (char)difference->kind);
    buf_byte(&key->rest, (char)difference->part);
    buf_byte(&key->rest, (char)argument->reshuffled);
    key_number(&key->rest, (uint32_t)difference->distance);
    for (int side = 0; side < SIDES; side++) {
        buf_byte(&key->rest, (char)difference->op[side]);
        key_text(&key->rest, difference->value[side]);
    }
    if (argument->rewired)
        key_text(&key->rest, argument->value[ACTUAL]);
}

static void key_kept_node(struct graph_changes *changes, const struct node_finding *finding,
                          struct instance_key *key)
{
    const struct form *form = step_head(changes, finding->step, ACTUAL);
    struct kept_node node = {.differences = key->differences};
    kept_node_read(key->rest.arena, changes, finding, true, &node);
    key->differences = node.differences;
    /* Parameters are inputs in one graph and attributes in another. */
    const bool is_input = finding->kind == CHANGE_ANNOTATION && op_is_leaf(form->op);
    key_text(&key->family, is_input                   ? SLICE("input")
                           : form->op == OP_ATTRIBUTE ? operator_of(key->rest.arena, form)
                                                      : node.name);
    for (size_t i = 0; i < node.differences.len; i++)
        key_difference(&node.differences.at[i], key);
    /* Where the arguments could only be guessed, their text says what differs. */
    for (int side = 0; node.is_unusual && side < SIDES; side++)
        key_text(&key->rest, step_head(changes, finding->step, side)->bare);
}

static void key_nodes(struct graph_changes *changes, const struct instance *instance,
                      struct instance_key *key)
{
    const struct instance_terms terms = terms_of(&key->scratch, changes, instance);
    for (int side = 0; side < SIDES; side++)
        VEC_EACH (const struct node_term, term, terms.of[side])
            key_term(changes, side, term, instance->changes.at[0] - changes->first, key);
    VEC_EACH (const uint32_t, change, instance->changes)
        if (keeps_operator(finding_of_change(changes, *change)))
            key_kept_node(changes, finding_of_change(changes, *change), key);
}

void instance_key_of(const struct digest *digest, const struct instance *instance,
                     struct instance_key *key)
{
    struct graph_changes *changes = digest->graphs[instance->section];
    key->family.len = key->rest.len = key->sizes.len = key->shapes.len = 0;
    buf_byte(&key->family, (char)instance->kind);
    if (instance->kind == EDIT_KERNELS)
        kernels_key(digest, instance, key);
    else if (!changes)
        lines_key(digest, instance, key);
    else if (instance->kind == EDIT_WRAPPER)
        wrapping_key(changes, instance, &key->family);
    else if (instance->kind != EDIT_METADATA)
        key_nodes(changes, instance, key);
    metadata_key(changes, instance, key);
    notes_key(digest, instance, key);
    buf_byte(&key->family, (char)0xff);
    arena_free(&key->scratch);
}

uint32_t cohorts_join(struct cohorts *cohorts, struct slice key, struct slice shapes,
                      struct slice sizes)
{
    cohorts->key.len = 0;
    buf_add(&cohorts->key, key);
    buf_add(&cohorts->key, shapes);
    const uint32_t id = intern_copy(&cohorts->ids, buf_slice(&cohorts->key));
    if (id == cohorts->all.len)
        VEC_PUSH(cohorts->ids.arena, cohorts->all, (struct cohort){sizes});
    cohorts->all.at[id].disagrees |= !slice_equal(cohorts->all.at[id].sizes, sizes);
    return id;
}
