/* What one call gives, and what it does: by its law, or else as something unknown. */
#include "compare/prove/walk.h"

static term_id add_effect(const struct node_site *site, term_id what, enum reach reach,
                          enum obstacle_kind obstacle)
{
    site->outcome->traits |= TRAIT_EFFECT;
    site->outcome->obstacle = (uint8_t)obstacle;
    return memory_add_effect(&site->walk->memory, what, site->metadata, reach);
}

/* Calls without a law. */

/* It may read its operands' strides, and give a view of any of them. */
static struct object *call_pure(const struct node_site *site, term_id history)
{
    site_note_reading_strides(site);
    return result_link_to_operands(
        site, result_object(site, tensor_unshaped(history), history, OBJECT_UNKNOWN));
}

/* It may write, keep or even resize any operand, and change the mode. */
static struct object *call_unknown(const struct node_site *site)
{
    struct walk *walk = site->walk;
    const struct body *module = body_child(site->body, site->element);
    const size_t begun = term_begin(walk->terms, TERM_CALL);
    term_add(walk->terms, site_history(site));
    term_add(walk->terms, module ? module->exact_meaning : 0);
    term_add(walk->terms, site_form(site)->op == OP_MODULE ? site->body->path : 0);
    for (size_t i = 0; i < walk->readings.len; i++) {
        struct object *operand = walk->readings.at[i].object;
        term_add(walk->terms, memory_share(&walk->memory, operand));
        memory_leader(operand)->is_exposed = true;
        if (operand->kind != OBJECT_SCALAR)
            tensor_forget_type(&operand->value);
    }
    site->outcome->traits |= TRAIT_READS_LAYOUT;
    walk->may_autocast = true;
    return result_given(
        site, add_effect(site, term_end(walk->terms, begun), REACH_MODE, OBSTACLE_UNKNOWN));
}

/* Whether a law applies. */

/* An unread `seen.add(x)` may be a set's method, called for its effect. */
static bool may_be_other_method(const struct node_site *site)
{
    return site->outcome->uses == 0 && site_form(site)->op == OP_METHOD &&
           (site_arity(site) == 0 || site_operand(site, 0)->kind != OBJECT_TENSOR);
}

/* One that is not printed may have effects. */
static bool graphs_are_functional(const struct walk *walk, const struct binding *binding)
{
    for (size_t i = 0; i < walk->readings.len; i++) {
        const struct object *operand = walk->readings.at[i].object;
        if (operand->kind == OBJECT_GRAPH && !operand->graph->is_functional)
            return false;
    }
    return walk->operands[OBJECT_GRAPH] ==
           (binding->law->flags & LAW_TWO_GRAPHS ? 2 : binding->takes_graphs);
}

static bool is_arithmetic(const struct walk *walk, const struct binding *binding)
{
    return binding->is_operator && binding->law->parameters &&
           walk->operands[OBJECT_SCALAR] == walk->readings.len;
}

/* Autocast goes by an operator's name: it may cast for softmax, and not for _softmax. */
static bool may_be_cast_unseen(const struct node_site *site, const struct binding *binding)
{
    const struct law *law = binding->law;
    return site->walk->side->attempt->names_autocast && site->walk->may_autocast &&
           (law->result == RESULT_NEW || (law->result == RESULT_MAYBE_ANY && law->rewrite)) &&
           !site_type(site)->dtype;
}

static bool law_applies(const struct node_site *site, const struct binding *binding)
{
    const struct walk *walk = site->walk;
    if (!binding->law || walk->operands[OBJECT_SUBCLASS] > 0 ||
        site_type(site)->kind == OBJECT_SUBCLASS || may_be_other_method(site) ||
        !graphs_are_functional(walk, binding) || may_be_cast_unseen(site, binding) ||
        call_has_node_of_kind(walk, binding, OBJECT_SCALAR))
        return false;
    if (binding->law->flags & LAW_COPIES_STRIDES && !binding->writes_first &&
        walk->side->attempt->may_overlap)
        return false;
    if (is_arithmetic(walk, binding))
        return !binding->writes_first;
    if (binding->writes_first) {
        const enum object_kind kind = walk->readings.at[0].object->kind;
        return kind == OBJECT_TENSOR || (kind == OBJECT_UNKNOWN && !binding->is_operator);
    }
    /* Two operands without a type may be lists. */
    return !binding->is_operator || binding->law->result == RESULT_MAYBE_VIEW ||
           walk->operands[OBJECT_TENSOR] > 0;
}

/* Effects. */

/* a.addmm_(a, b) reads elements that it has already written. */
static bool reads_its_target(const struct walk *walk, const struct binding *binding)
{
    for (size_t i = 1; i < walk->readings.len; i++)
        if (walk->readings.at[i].object == walk->readings.at[0].object)
            return binding->law->rewrite != law_pointwise;
    return false;
}

/* A tensor that nothing else can reach just takes the value that the operator would give, if that
 * has its dtype. */
static struct object *call_in_place(const struct node_site *site, const struct binding *binding,
                                    struct call *call)
{
    struct walk *walk = site->walk;
    struct object *target = walk->readings.at[0].object;
    const struct dtype *dtype = target->value.dtype;
    if (memory_can_overwrite(&walk->memory, target, site->metadata) && dtype &&
        dtype == call->printed->dtype && !reads_its_target(walk, binding)) {
        call_compute(site, binding, call);
        site->outcome->obstacle = OBSTACLE_WRITE;
        call->out.device = target->value.device;
        memory_overwrite(target, call->out, site_history(site), site_id(site));
        type_apply(walk->terms, call->printed, target);
        return target;
    }
    /* Else it is an effect. An operand that may overlap the target counts by name as well as by
     * value, since the write may change it halfway. So does one that a gradient may reach, or
     * whose strides order the writes to a target that overlaps itself. */
    const struct attempt *attempt = walk->side->attempt;
    const bool names_all = attempt->differentiates || (attempt->may_overlap && target->may_repeat);
    call->flags &= ~(unsigned)LAW_COMMUTES;
    const size_t begun = term_begin(walk->terms, TERM_CALL);
    term_add(walk->terms, call_plain_term(site, binding, call));
    for (size_t i = 0; i < walk->readings.len; i++) {
        struct object *operand = walk->readings.at[i].object;
        const bool is_named = i == 0 || names_all || memory_leader(operand)->is_shared;
        term_add(walk->terms, is_named ? memory_share(&walk->memory, operand) : TERM_NONE);
    }
    site->outcome->traits |= TRAIT_READS_LAYOUT;
    const enum reach reach = memory_leader(target)->is_exposed ? REACH_MEMORY : REACH_LOCAL;
    add_effect(site, term_end(walk->terms, begun), reach, OBSTACLE_WRITE);
    return target;
}

static struct object *call_check(const struct node_site *site, const struct binding *binding,
                                 struct call *call)
{
    if (binding->law->rewrite && binding->law->rewrite(call))
        site->outcome->traits |= TRAIT_IDENTITY;
    else if (!attempt_waives(site->walk->side->attempt, WAIVE_CHECKS))
        add_effect(site, call_plain_term(site, binding, call), REACH_NOTHING, OBSTACLE_CHECK);
    return result_scalar(site, TERM_NONE);
}

static struct object *call_law(const struct node_site *site, const struct binding *binding)
{
    struct call call;
    call_prepare(site, binding, &call);
    if (is_arithmetic(site->walk, binding))
        return result_scalar(site, law_arithmetic(&call) ? call.out.base : site_history(site));
    switch (call.result) {
    case RESULT_CHECK:
        return site->outcome->uses ? call_unknown(site) : call_check(site, binding, &call);
    case RESULT_GRAD_MODE:
        return attempt_waives(site->walk->side->attempt, WAIVE_DETACH)
                   ? result_scalar(site, TERM_NONE)
                   : call_unknown(site);
    case RESULT_RANDOM:
        return call_pure(site,
                         add_effect(site, site_history(site), REACH_NOTHING, OBSTACLE_RANDOM));
    case RESULT_DETACHED:
        if (!attempt_waives(site->walk->side->attempt, WAIVE_DETACH) || !law_same(&call))
            break;
        /* A waived detach still gives a view. */
        return binding->writes_first ? site->walk->readings.at[0].object
                                     : result_of_call(site, binding, &call);
    default:
        break;
    }
    if (binding->writes_first && binding->law->rewrite == law_same) {
        site->outcome->traits |= TRAIT_IDENTITY;
        return site->walk->readings.at[0].object;
    }
    if (binding->writes_first)
        return call_in_place(site, binding, &call);
    call_compute(site, binding, &call);
    return result_of_call(site, binding, &call);
}

struct object *walk_call(const struct node_site *site)
{
    const struct binding *binding = side_binding(site->walk->side, site->body, site->element);
    if (binding->is_getitem && site_operand(site, 0)->kind == OBJECT_TUPLE)
        return result_item(site, site_operand(site, 0), binding->args[1].term);
    if (law_applies(site, binding))
        return call_law(site, binding);
    if (binding_is_pure(binding) && !may_be_other_method(site))
        return call_pure(site, site_history(site));
    return call_unknown(site);
}
