/* Operators that compute each element alone, casts and fills among them. They work on flat
 * sequences of elements, so a reshape before one equals a reshape after it. */
#include "compare/prove/law.h"

bool may_be_float16(const struct tensor *tensor)
{
    return tensor && (!tensor->dtype || strcmp(tensor->dtype->name, "float16") == 0);
}

bool may_mix_float16(const struct arg *args)
{
    const struct tensor *a = args[0].tensor, *b = args[1].tensor;
    return (may_be_float16(a) || may_be_float16(b)) &&
           !(a && b && a->dtype && a->dtype == b->dtype);
}

/* An operand, broadcast and flattened. */
struct lane {
    term_id elements, dtype;
    /* In type promotion, a tensor without dimensions yields to one with, and a number to both. */
    enum { PRIORITY_NUMBER, PRIORITY_NO_DIMENSIONS, PRIORITY_FULL } priority;
};

static bool may_promote(const struct arg *args, size_t count, const struct dtype *dtype)
{
    for (size_t i = 0; i < count; i++)
        if (args[i].tensor && (!dtype || args[i].tensor->dtype != dtype))
            return true;
    return false;
}

static struct lane lane_of(struct terms *terms, const struct arg *args, size_t count, size_t index,
                           const struct shape *shape)
{
    if (!args[index].tensor)
        return (struct lane){args[index].term, 0, PRIORITY_NUMBER};
    struct tensor tensor = *args[index].tensor;
    const bool yields = tensor.rank == 0 && may_promote(args, count, tensor.dtype);
    tensor_expand(terms, &tensor, shape);
    return (struct lane){tensor_elements(terms, &tensor), dtype_term(tensor.dtype),
                         yields ? PRIORITY_NO_DIMENSIONS : PRIORITY_FULL};
}

/* x * 1 and x + 0 are x, if they keep its dtype. But -0.0 + 0 is 0.0, and a complex inf times 1
 * holds a NaN. */
static bool is_neutral(struct terms *terms, term_id name, const struct arg *x, term_id number)
{
    const struct dtype *dtype = x->tensor ? x->tensor->dtype : NULL;
    if (!dtype || (dtype->kind != DTYPE_INTEGER && dtype->kind != DTYPE_FLOAT))
        return false;
    if (slice_is(term_spelling(terms, name), "mul"))
        return (dtype->kind == DTYPE_FLOAT ? whole_number(terms, number) : number) == 1;
    return slice_is(term_spelling(terms, name), "add") && dtype->kind == DTYPE_INTEGER &&
           number == 0;
}

bool pointwise_apply(struct terms *terms, term_id name, const struct arg *args, size_t count,
                     unsigned flags, struct tensor *out)
{
    struct shape shape;
    struct lane lanes[MOST_PARAMETERS] = {{0}};
    if (!args_broadcast(args, count, &shape))
        return false;
    for (size_t i = 0; count == 2 && i < count; i++) {
        if (is_neutral(terms, name, &args[i], args[1 - i].term)) {
            *out = *args[i].tensor;
            return true;
        }
    }
    for (size_t i = 0; i < count; i++)
        lanes[i] = lane_of(terms, args, count, i, &shape);
    const bool swaps = flags & LAW_COMMUTES && lanes[0].elements > lanes[1].elements;

    const size_t begun = term_begin(terms, TERM_POINTWISE);
    term_add(terms, name);
    for (size_t i = 0; i < count; i++) {
        const struct lane *lane = &lanes[swaps && i < 2 ? 1 - i : i];
        term_add(terms, lane->elements);
        term_add(terms, lane->dtype);
        term_add(terms, lane->priority);
    }
    tensor_lay_out(terms, out, term_end(terms, begun), &shape);
    return true;
}

bool law_pointwise(struct call *call)
{
    return pointwise_apply(call->terms, call->name, call->args, call->count, call->flags,
                           &call->out);
}

/* The bounds take the dtype of the input. */
bool law_hardtanh(struct call *call)
{
    for (size_t i = 1; i < call->count; i++)
        call->args[i].term = whole_number(call->terms, call->args[i].term);
    return law_pointwise(call);
}

struct tensor pointwise_fill(struct call *call, term_id value, const struct dtype *dtype,
                             term_id device)
{
    struct terms *terms = call->terms;
    struct tensor tensor = {.dtype = dtype, .device = device};
    const term_id base = TERM(terms, TERM_FILL, whole_number(terms, value), dtype_term(dtype),
                              device_resolve(call->devices, device));
    tensor_lay_out(terms, &tensor, base, &(struct shape){0});
    return tensor;
}

/* A number among the choices is a tensor of the result's dtype. Where that one is kept does not
 * matter: a tensor without dimensions may be used on any device. */
bool pointwise_choose(struct call *call, struct arg condition, struct arg yes, struct arg no)
{
    struct arg args[] = {condition, yes, no};
    struct tensor numbers[COUNT_OF(args)];
    const struct dtype *dtype = call->printed->dtype;
    for (size_t i = 1; i < COUNT_OF(args) && dtype; i++) {
        const struct tensor *given = args[i].tensor;
        term_id number = args[i].kind == ARG_SCALAR ? args[i].term : NO_TERM;
        if (given && given->rank == 0 && given->dtype == dtype &&
            term_kind(call->terms, given->base) == TERM_FILL)
            number = term_part(call->terms, given->base, 0);
        if (number == NO_TERM)
            continue;
        numbers[i] = pointwise_fill(call, number, dtype, TERM_NONE);
        args[i] = arg_tensor(&numbers[i]);
    }
    return pointwise_apply(call->terms, call_word(call, "where"), args, 3, 0, &call->out);
}

bool law_where(struct call *call)
{
    return pointwise_choose(call, call->args[0], call->args[1], call->args[2]);
}

/* where(mask, value, self), except that masked_fill keeps the dtype of self. */
bool law_masked_fill(struct call *call)
{
    const struct tensor *self = call->args[0].tensor;
    return self && self->dtype && self->dtype == call->printed->dtype &&
           pointwise_choose(call, call->args[1], call->args[2], call->args[0]);
}

/* Never merged with another cast, since each may round. */
static void convert(struct call *call, struct tensor *tensor, term_id to)
{
    const struct tensor from = *tensor;
    const struct arg args[] = {arg_tensor(&from), arg_scalar(to)};
    if (!pointwise_apply(call->terms, call_word(call, "to"), args, 2, 0, tensor))
        tensor->base = call_term(call->terms, call_word(call, "to"), args, 2, 0);
}

void pointwise_cast(struct call *call, struct tensor *tensor, const struct dtype *dtype)
{
    if (dtype != tensor->dtype)
        convert(call, tensor, dtype_term(dtype));
    tensor->dtype = dtype;
}

void pointwise_move(struct call *call, struct tensor *tensor, term_id device)
{
    if (device != device_resolve(call->devices, tensor->device))
        convert(call, tensor, TERM(call->terms, TERM_DEVICE_OF, device));
}

/* A NULL dtype and a device of None ask for no change. */
static bool cast(struct call *call, const struct dtype *dtype, term_id device)
{
    if (!law_same(call))
        return false;
    if (dtype && call->out.dtype && dtype != call->out.dtype)
        call->result = RESULT_NEW;
    if (dtype)
        pointwise_cast(call, &call->out, dtype);
    if (device != TERM_NONE)
        pointwise_move(call, &call->out, device);
    return true;
}

/* The table lets only a dtype or None come here. */
bool law_cast(struct call *call)
{
    return cast(call, arg_dtype(call->terms, &call->args[1]), call->args[2].term);
}

/* type_as also moves its result to the device of the other tensor. */
bool law_cast_like(struct call *call)
{
    const struct tensor *other = call->args[1].tensor;
    call->device = other ? other->device : NO_TERM;
    return other && other->dtype &&
           cast(call, other->dtype, device_resolve(call->devices, other->device));
}

/* A factory's arguments end in its dtype and its device, and `like` gives the defaults, if any. It
 * does not take the device of a size or a value that is a tensor. This sets the result's dtype and
 * device, and returns the device as a term should name it. */
static term_id start_factory(struct call *call, const struct tensor *like)
{
    const struct arg *dtype = &call->args[call->count - 2];
    const term_id device = call->args[call->count - 1].term;
    call->out.dtype = dtype->term != TERM_NONE ? arg_dtype(call->terms, dtype)
                      : like                   ? like->dtype
                                               : call->printed->dtype;
    if (call->printed->device != NO_TERM)
        return call->device = call->printed->device;
    if (device == TERM_NONE)
        call->device = like ? like->device : NO_TERM;
    return device == TERM_NONE && like ? like->device : device;
}

/* The value comes before the dtype. `shape` is NULL if it is not known. */
static bool fill(struct call *call, const struct tensor *like, const struct shape *shape)
{
    const struct arg *value = &call->args[call->count - 3];
    const term_id device = start_factory(call, like);
    if (!shape || !call->out.dtype || value->kind != ARG_SCALAR)
        return false;
    call->out = pointwise_fill(call, value->term, call->out.dtype, device);
    return tensor_expand(call->terms, &call->out, shape);
}

bool law_full(struct call *call)
{
    struct shape shape;
    return fill(call, NULL, arg_shape(call->terms, &call->args[0], &shape) ? &shape : NULL);
}

/* No synonym of full, whose default dtype follows the value. */
bool law_scalar_tensor(struct call *call)
{
    return fill(call, NULL, &(struct shape){0});
}

bool law_full_like(struct call *call)
{
    const struct tensor *like = call->args[0].tensor;
    const struct shape shape = like ? tensor_shape(like) : (struct shape){0};
    return fill(call, like, tensor_has_shape(like) ? &shape : NULL);
}

bool law_new_full(struct call *call)
{
    const struct tensor *like = call->args[0].tensor;
    struct shape shape;
    return fill(call, like, like && arg_shape(call->terms, &call->args[1], &shape) ? &shape : NULL);
}

/* The default dtype is the printed one. */
bool law_arange(struct call *call)
{
    const term_id device = start_factory(call, NULL);
    return call->out.dtype &&
           call_become(call, call->name,
                       ARGS(call->args[0], call->args[1], call->args[2],
                            arg_scalar(dtype_term(call->out.dtype)), arg_scalar(device)));
}

/* The value takes the dtype of the input. pad first makes it a double, which rounds a large
 * integer. */
bool law_constant_pad(struct call *call)
{
    const term_id given = call->args[2].term;
    const term_id value = given == TERM_NONE ? 0 : whole_number(call->terms, given);
    const struct slice text = term_spelling(call->terms, value);
    return ((value >= INT32_MIN && value <= INT32_MAX) || slice_contains(text, ".") ||
            slice_ends(text, "inf")) &&
           call_become(call, call_word(call, "constant_pad_nd"),
                       ARGS(call->args[0], call->args[1], arg_scalar(value)));
}
