/* The objects that nodes give. */
#include "compare/prove/walk.h"

/* The caller adds the operands, and ends the term. */
static size_t begin_history(const struct node_site *site, term_id call)
{
    struct walk *walk = site->walk;
    const uint32_t *printed = flow_annotation(&site->body->flow, site->element)->ids;
    const size_t begun = term_begin(walk->terms, TERM_HISTORY);
    term_add(walk->terms, call);
    term_add(walk->terms, walk->side->attempt->differentiates ? walk->calls : 0);
    term_add(walk->terms, site_type(site)->term);
    term_add(walk->terms, printed[PART_DTYPE]);
    term_add(walk->terms, printed[PART_DEVICE]);
    term_add(walk->terms, printed[PART_WRAPPER]);
    return begun;
}

term_id site_history(const struct node_site *site)
{
    struct walk *walk = site->walk;
    const size_t begun = begin_history(site, site_label(site));
    for (size_t i = 0; i < walk->readings.len; i++)
        term_add(walk->terms, walk->readings.at[i].history);
    return term_end(walk->terms, begun);
}

struct object *result_object(const struct node_site *site, struct tensor value, term_id history,
                             enum object_kind kind)
{
    struct object *object = memory_new(&site->walk->memory, kind, value, history, site->metadata);
    type_apply(site->walk->terms, site_type(site), object);
    if (object->kind == OBJECT_SCALAR) {
        object->history = object->value.base;
        object->value = tensor_unshaped(object->history);
    }
    return object;
}

struct object *result_given(const struct node_site *site, term_id name)
{
    struct object *object = result_object(site, tensor_unshaped(name), name, OBJECT_UNKNOWN);
    object->name = name;
    object->is_given = object->is_shared = object->is_exposed = object->may_repeat = true;
    object->is_alone = false;
    return object;
}

struct object *result_scalar(const struct node_site *site, term_id term)
{
    return result_object(site, tensor_unshaped(term), term, OBJECT_SCALAR);
}

struct object *result_link_to_operands(const struct node_site *site, struct object *object)
{
    struct walk *walk = site->walk;
    for (size_t i = 0; i < walk->readings.len; i++)
        memory_link(&walk->memory, object, walk->readings.at[i].object, false);
    object->is_alone = false;
    object->may_repeat = true;
    return object;
}

static bool keeps_value(const struct walk *walk, const struct tensor *value)
{
    const struct tensor *first = walk->readings.len > 0 ? &walk->readings.at[0].value : NULL;
    return first && first->base == value->base &&
           tensor_term(walk->terms, first) == tensor_term(walk->terms, value);
}

/* The operand that a view is of. NULL if that is a literal. */
static struct object *source_of(const struct node_site *site, const struct call *call)
{
    const uint32_t operand = call->count > 0 ? call->args[0].operand : NONE;
    return operand == NONE ? NULL : site->walk->readings.at[operand].object;
}

bool call_has_node_of_kind(const struct walk *walk, const struct binding *binding,
                           enum object_kind kind)
{
    for (size_t i = 0; i < binding->count; i++)
        if (binding->types[i] == TYPE_NODE &&
            walk->readings.at[binding->args[i].operand].object->kind == kind)
            return true;
    return false;
}

/* Some rows without parameters give tuples, and so does torch.max(x, y) if `y` is an int. */
static bool gives_tensor(const struct node_site *site, const struct binding *binding,
                         const struct call *call)
{
    const struct object *source = source_of(site, call);
    if (call_has_node_of_kind(site->walk, binding, OBJECT_UNKNOWN) || !binding->law->parameters)
        return false;
    if (call->result == RESULT_VIEW || call->result == RESULT_MAYBE_VIEW ||
        call->result == RESULT_DETACHED)
        return source && source->kind == OBJECT_TENSOR;
    return call->result == RESULT_NEW;
}

/* Whether PyTorch gives a result the strides of `value`. It makes a view wherever a reshape keeps
 * the base. */
static bool has_real_strides(const struct node_site *site, const struct law *law,
                             const struct call *call, const struct tensor *value)
{
    if (!tensor_has_shape(value))
        return false;
    if (law->flags & LAW_CONTIGUOUS)
        return true;
    if (!source_of(site, call) || !(call->result == RESULT_VIEW || call->result == RESULT_VIEWS ||
                                    law->rewrite == law_reshape))
        return false;
    const struct memory_read *source = &site->walk->readings.at[call->args[0].operand];
    return call->result != RESULT_NEW && source->object->has_real_strides &&
           value->base == source->value.base;
}

/* An expand without a rewrite repeats elements though its value does not show it, so that it could
 * pass for its own copy. Its views count as its own, and not as those of its source. */
static bool hides_repeats(const struct law *law, const struct call *call)
{
    return (law->rewrite == law_expand || law->rewrite == law_expand_as) &&
           !tensor_has_shape(&call->out);
}

/* It leaves out what has no bearing on the strides: the spelling, or all but the value. A gradient
 * may tell equal operands apart. */
static term_id call_history(const struct node_site *site, const struct binding *binding,
                            const struct call *call)
{
    struct walk *walk = site->walk;
    if (binding->law->flags & LAW_FIXED_STRIDES && !walk->side->attempt->differentiates)
        return call->out.base;
    if (!(binding->law->flags & LAW_ONE_KERNEL))
        return site_history(site);
    const size_t begun = begin_history(site, tensor_term(walk->terms, &call->out));
    for (size_t i = 0; i < binding->count; i++)
        if (binding->args[i].operand != NONE)
            term_add(walk->terms, walk->readings.at[binding->args[i].operand].history);
    return term_end(walk->terms, begun);
}

static struct object *make_result(const struct node_site *site, const struct binding *binding,
                                  const struct call *call)
{
    struct walk *walk = site->walk;
    if (call->result == RESULT_SCALAR)
        return result_scalar(site,
                             number_in_mode(walk->terms, call->out.base, walk->memory.now.mode));
    struct object *source = source_of(site, call);
    struct object *object =
        result_object(site, call->out, call_history(site, binding, call),
                      gives_tensor(site, binding, call) ? OBJECT_TENSOR : OBJECT_UNKNOWN);
    object->has_real_strides = has_real_strides(site, binding->law, call, &object->value);
    if (walk->side->attempt->watch && keeps_value(walk, &object->value))
        site->outcome->traits |= TRAIT_IDENTITY;
    if (call->result <= RESULT_NEW_TRIPLE)
        return object;
    if (call->result == RESULT_MAYBE_ANY || !source)
        return result_link_to_operands(site, object);
    object->may_repeat = hides_repeats(binding->law, call);
    memory_link(&walk->memory, object, source,
                call->result != RESULT_MAYBE_VIEW && !object->may_repeat);
    return object;
}

static struct object *make_tuple(const struct node_site *site, const struct binding *binding,
                                 const struct call *call)
{
    struct walk *walk = site->walk;
    const term_id history = call_history(site, binding, call);
    struct object *tuple =
        memory_new(&walk->memory, OBJECT_TUPLE, call->out, history, site->metadata);
    const bool is_scalar = call->result == RESULT_SCALAR;
    attempt_spend(walk->side->attempt, call->items.len);
    for (size_t i = 0; i < call->items.len; i++) {
        const struct tensor value = call->items.at[i];
        struct object *item =
            memory_new(&walk->memory, is_scalar ? OBJECT_SCALAR : OBJECT_TENSOR, value,
                       is_scalar ? value.base : TERM(walk->terms, TERM_ITEM, history, (term_id)i),
                       site->metadata);
        item->has_real_strides = has_real_strides(site, binding->law, call, &value);
        item->readers = 1; /* the tuple, which may give it out again */
        if (call->result == RESULT_VIEWS) {
            /* Each tensor of a list gets a view, and a lone one gets them all. */
            const struct arg *source =
                call->args[0].kind == ARG_LIST ? &call->args[0].items[i] : &call->args[0];
            memory_link(&walk->memory, item, walk->readings.at[source->operand].object, true);
            item->is_alone = false;
        }
        VEC_PUSH(walk->terms->table.arena, tuple->links, item);
    }
    return tuple;
}

struct object *result_of_call(const struct node_site *site, const struct binding *binding,
                              struct call *call)
{
    const term_id count = call->result == RESULT_NEW_PAIR     ? 2
                          : call->result == RESULT_NEW_TRIPLE ? 3
                                                              : 0;
    for (term_id i = 0; i < count && !site->outcome->is_read_whole; i++) {
        struct tensor item = call->out;
        item.base = TERM(call->terms, TERM_ITEM, call->out.base, i);
        VEC_PUSH(call->terms->table.arena, call->items, item);
    }
    return call->items.len > 0 ? make_tuple(site, binding, call) : make_result(site, binding, call);
}

/* An item that is not there raises, which no rewrite should hide. */
struct object *result_item(const struct node_site *site, const struct object *tuple, term_id index)
{
    const term_id count = (term_id)tuple->links.len;
    if (index < -count || index >= count) {
        attempt_block(site->walk->side->attempt, OBSTACLE_INCOMPLETE);
        return result_scalar(site, TERM_NONE);
    }
    struct object *item = tuple->links.at[index < 0 ? index + count : index];
    if (!type_agrees(site_type(site), &item->value))
        attempt_block(site->walk->side->attempt, OBSTACLE_INCOMPLETE);
    type_apply(site->walk->terms, site_type(site), item);
    site->outcome->traits |= tuple->graph ? TRAIT_IDENTITY : 0;
    return item;
}
