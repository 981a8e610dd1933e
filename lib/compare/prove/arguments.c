/* The arguments of a call, as its law wants them. */
#include "compare/prove/walk.h"

#include "compare/prove/formula.h"

static bool holds_nodes(const struct arg *arg)
{
    for (size_t i = 0; i < arg->count; i++)
        if (holds_nodes(&arg->items[i]))
            return true;
    return arg->operand != NONE;
}

static struct arg *copy_items(struct walk *walk, struct arg *list)
{
    struct arg *items = ARENA_NEW(walk->terms->table.arena, struct arg, list->count);
    memcpy(items, list->items, list->count * sizeof *items);
    list->items = items;
    return items;
}

static void fill_operands(struct walk *walk, struct arg *arg)
{
    if (arg->operand != NONE) {
        const struct memory_read *reading = &walk->readings.at[arg->operand];
        if (reading->object->kind == OBJECT_SCALAR)
            *arg = (struct arg){ARG_SCALAR, reading->value.base, .operand = arg->operand};
        else
            arg->tensor = &reading->value;
    } else if (holds_nodes(arg)) {
        struct arg *items = copy_items(walk, arg);
        for (size_t i = 0; i < arg->count; i++)
            fill_operands(walk, &items[i]);
    }
}

static void count_from_start(struct arg *arg, int rank)
{
    int dim;
    if (arg_dim(arg, rank, &dim))
        arg->term = dim;
}

static int compare_args(const void *a, const void *b)
{
    return ORDER(((const struct arg *)a)->term, ((const struct arg *)b)->term);
}

static void normalise_dims(struct walk *walk, struct arg *dims, int rank)
{
    if (term_is_integer(dims->term))
        *dims = arg_list(walk->terms, &dims->term, 1);
    if (dims->kind != ARG_LIST)
        return;
    struct arg *items = copy_items(walk, dims);
    for (size_t i = 0; i < dims->count; i++)
        count_from_start(&items[i], rank);
    sort_array(items, dims->count, sizeof *items, compare_args);
}

/* For an operator that reads strides, which the history settles. No rewrite can look into that. */
static void use_history(const struct node_site *site, struct call *call, struct arg *arg)
{
    const term_id history = site->walk->readings.at[arg->operand].history;
    arg->tensor =
        formula_keep(call, tensor_unshaped(TERM(call->terms, TERM_HISTORY, history))).tensor;
    site_note_reading_strides(site);
}

static bool is_whole(const struct terms *terms, const struct arg *arg)
{
    return arg->tensor ? arg->tensor->dtype && arg->tensor->dtype->kind <= DTYPE_INTEGER
                       : size_is_valid(terms, whole_number(terms, arg->term));
}

/* Whether the argument counts with its strides, and its value does not say what they are. */
static bool needs_history(const struct walk *walk, const struct call *call, const struct arg *arg)
{
    const struct tensor *tensor = arg->tensor;
    if (!tensor || (call->flags & LAW_REMAINDER && is_whole(walk->terms, &call->args[1])))
        return false;
    if (call->flags & LAW_SKIPS_EXPANDED)
        return walk->readings.at[arg->operand].object->may_repeat;
    return !walk->readings.at[arg->operand].object->has_real_strides ||
           (call->flags & LAW_READS_LAST_STRIDE && tensor->rank > 0 &&
            tensor->axes[tensor->rank - 1].size <= 1);
}

/* Strides choose the inner loop, but every axis is walked upwards. So they order the writes of
 * several values only for an index with several axes. A mask gives one axis. */
static bool strides_order_writes(const struct arg *indexes, const struct tensor *values)
{
    bool has_axes = indexes->kind != ARG_LIST;
    for (size_t i = 0; i < indexes->count; i++) {
        const struct tensor *index = indexes->items[i].tensor;
        has_axes |= index && (index->rank > 1 || index->rank == UNKNOWN_RANK) &&
                    !(index->dtype && index->dtype->kind == DTYPE_BOOL);
    }
    return has_axes && values && values->rank != 0;
}

/* The device of the first operand that has dimensions. Only indexes, which never come first, and
 * tensors without dimensions may be on another one. */
static term_id operands_device(const struct walk *walk)
{
    term_id device = NO_TERM;
    bool differ = false;
    for (size_t i = 0; i < walk->readings.len; i++) {
        const struct memory_read *reading = &walk->readings.at[i];
        if (reading->object->kind == OBJECT_SCALAR)
            continue;
        if (reading->object->kind != OBJECT_TENSOR)
            return NO_TERM;
        if (reading->value.rank > 0)
            return reading->value.device;
        if (reading->value.rank == UNKNOWN_RANK && walk->readings.len > 1)
            return NO_TERM;
        differ |= device != NO_TERM && device != reading->value.device;
        device = reading->value.device;
    }
    return differ ? NO_TERM : device;
}

/* Python turns 2 * x into x * 2. Of the tensors with dimensions, only wide integers can overflow in
 * a product that stays float16. Whether one is just one number is up to its own shape, which no
 * rewrite may broadcast, and to its strides if it may be expanded. */
static void keep_scalar_in_place(const struct node_site *site, const struct binding *binding,
                                 struct call *call)
{
    struct arg *args = call->args;
    if (binding->is_operator && call->flags & LAW_COMMUTES && !args[0].tensor) {
        const struct arg number = args[0];
        args[0] = args[1];
        args[1] = number;
    }
    call->flags &= ~(unsigned)LAW_COMMUTES;
    const struct tensor *second = args[1].tensor;
    if (!may_be_float16(args[0].tensor) || !second || second->rank == 0 ||
        (second->dtype && (second->dtype->kind != DTYPE_INTEGER || second->dtype->bytes == 1)))
        return;
    site->outcome->obstacle = second->dtype ? OBSTACLE_NONE : OBSTACLE_NO_SHAPES;
    if (site_operand(site, args[1].operand)->may_repeat)
        use_history(site, call, &args[1]);
    else
        args[1].tensor =
            formula_keep(call, tensor_unshaped(tensor_term(call->terms, second))).tensor;
}

void call_prepare(const struct node_site *site, const struct binding *binding, struct call *call)
{
    struct walk *walk = site->walk;
    call->terms = walk->terms;
    call->devices = &walk->devices;
    call->name = binding->name;
    call->flags = binding->law->flags;
    call->count = binding->count;
    call->printed = site_type(site);
    call->result = binding->law->result;
    memset(&call->items, 0, sizeof call->items);
    call->device = binding->takes_graphs ? NO_TERM : operands_device(walk);
    for (size_t i = 0; i < binding->count; i++) {
        struct arg *arg = &call->args[i];
        *arg = binding->args[i];
        fill_operands(walk, arg);
        const int rank = call->args[0].tensor ? call->args[0].tensor->rank : UNKNOWN_RANK;
        if (binding->types[i] == TYPE_DIM)
            count_from_start(arg, rank);
        else if (binding->types[i] == TYPE_DIMS)
            normalise_dims(walk, arg, rank);
        else if (binding->types[i] == TYPE_DEVICE && arg->term != TERM_NONE)
            call->device = device_is_named(walk->terms, arg->term) ? arg->term : NO_TERM;
    }
    for (size_t i = 0; i < binding->count; i++)
        if (binding->types[i] == TYPE_STRIDED && needs_history(walk, call, &call->args[i]))
            use_history(site, call, &call->args[i]);
    if (call->flags & LAW_LAST_WRITE_WINS &&
        strides_order_writes(&call->args[1], call->args[2].tensor)) {
        call->name = site_history(site);
        site_note_reading_strides(site);
    }
    if (call->flags & LAW_SPARES_SCALAR && may_mix_float16(call->args))
        keep_scalar_in_place(site, binding, call);
    /* Python computes 2 / x as x.reciprocal() * 2, which overflows sooner than div, and 2 * x as
     * x * 2. An operand without a type may be such a number. */
    if (binding->is_operator &&
        (call->flags & (LAW_SPARES_SCALAR | LAW_COMMUTES)) == LAW_SPARES_SCALAR &&
        call->args[1].tensor &&
        (!call->args[0].tensor || site_operand(site, call->args[0].operand)->kind != OBJECT_TENSOR))
        call->name = site_label(site);
    call->out = tensor_unshaped(NO_TERM);
}

term_id call_plain_term(const struct node_site *site, const struct binding *binding,
                        const struct call *call)
{
    struct walk *walk = site->walk;
    if (binding->law->parameters)
        return call_term(walk->terms, call->name, call->args, call->count, call->flags);
    const size_t begun = term_begin(walk->terms, TERM_LABELED);
    term_add(walk->terms, site_label(site));
    for (size_t i = 0; i < walk->readings.len; i++)
        term_add(walk->terms, tensor_term(walk->terms, &walk->readings.at[i].value));
    return term_end(walk->terms, begun);
}

static bool lacks_shapes(const struct walk *walk)
{
    for (size_t i = 0; i < walk->readings.len; i++)
        if (walk->readings.at[i].object->kind != OBJECT_SCALAR &&
            !tensor_has_shape(&walk->readings.at[i].value))
            return true;
    return false;
}

void call_compute(const struct node_site *site, const struct binding *binding, struct call *call)
{
    const struct law *law = binding->law;
    const bool is_narrow = law->flags & LAW_WIDE_FORMULA && !formula_has_wide_floats(call);
    if (law->rewrite && (is_narrow ? law_pointwise(call) : law->rewrite(call)) &&
        (call->items.len > 0 ? !site->outcome->is_read_whole
                             : type_agrees(call->printed, &call->out))) {
        call->out.device = call->device;
        return;
    }
    if (law->rewrite && !site->outcome->obstacle && lacks_shapes(site->walk))
        site->outcome->obstacle = OBSTACLE_NO_SHAPES;
    call->out = tensor_unshaped(call_plain_term(site, binding, call));
    /* Nothing else tells the shape of an item that an unknown call gave. */
    if (binding->is_getitem)
        call->out.base = TERM(call->terms, TERM_ITEM, call->out.base, call->printed->term);
    call->out.device = call->device;
    call->items.len = 0;
    call->result = law->result;
}
