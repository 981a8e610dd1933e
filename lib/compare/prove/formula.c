#include "compare/prove/formula.h"

struct arg formula_keep(struct call *call, struct tensor tensor)
{
    struct tensor *copy = ARENA_NEW(call->terms->table.arena, struct tensor, 1);
    *copy = tensor;
    return arg_tensor(copy);
}

struct arg formula_step(struct call *call, const char *name, const struct arg *args, size_t count)
{
    const struct slice word = slice_of(name);
    struct tensor out = tensor_unshaped(NO_TERM);
    pointwise_apply(call->terms, call_word(call, name), args, count,
                    slice_among(word, "add mul ne") ? LAW_COMMUTES : 0, &out);
    for (size_t i = 0; i < count; i++)
        if (args[i].tensor)
            out.dtype = args[i].tensor->dtype;
    if (slice_among(word, "lt le ne"))
        out.dtype = dtype_by_name(SLICE("bool"));
    return formula_keep(call, out);
}

struct arg formula_subtract(struct call *call, struct arg a, struct arg b)
{
    return STEP(call, "sub", a, b, arg_scalar(1));
}

struct arg formula_divide(struct call *call, struct arg a, struct arg b)
{
    return STEP(call, "div", a, b, arg_scalar(TERM_NONE));
}

struct arg formula_unsqueeze(struct call *call, struct arg x, int dim)
{
    struct tensor view = *x.tensor;
    tensor_unsqueeze(call->terms, &view, dim);
    return formula_keep(call, view);
}

struct arg formula_narrow(struct call *call, struct arg x, int dim, term_id start, term_id count)
{
    struct tensor view = *x.tensor;
    tensor_narrow(call->terms, &view, dim, start, count, 1);
    return formula_keep(call, view);
}

struct arg formula_whole_step(struct call *call, const char *name, const struct arg *args,
                              size_t count, const struct shape *shape)
{
    struct tensor out = *args[0].tensor;
    tensor_lay_out(call->terms, &out, call_term(call->terms, call_word(call, name), args, count, 0),
                   shape);
    return formula_keep(call, out);
}

struct arg formula_reduce(struct call *call, const char *name, struct arg x, unsigned dims,
                          bool keeps_dims)
{
    struct shape shape = {0};
    term_id listed[MOST_AXES];
    size_t count = 0;
    for (int i = 0; i < x.tensor->rank; i++) {
        const bool is_listed = dims & 1U << i;
        if (is_listed)
            listed[count++] = i;
        if (dims != 0 && !is_listed)
            shape.sizes[shape.rank++] = x.tensor->axes[i].size;
        else if (keeps_dims)
            shape.sizes[shape.rank++] = 1;
    }
    const struct arg list = dims ? arg_list(call->terms, listed, count) : arg_scalar(TERM_NONE);
    const struct arg keeps = arg_scalar(keeps_dims ? TERM_TRUE : TERM_FALSE);
    return formula_whole_step(call, name, ARGS(x, list, keeps, arg_scalar(TERM_NONE)), &shape);
}

term_id formula_device(struct call *call, const struct tensor *like)
{
    const term_id device = device_resolve(call->devices, like->device);
    return device_is_named(call->terms, device) ? device : call_word(call, "cpu");
}

struct arg formula_arange(struct call *call, term_id start, term_id end, const struct tensor *like)
{
    struct tensor indexes = {.dtype = dtype_by_name(SLICE("int64"))};
    const term_id base = TERM(call->terms, TERM_CALL, call_word(call, "arange"), start, end, 1,
                              dtype_term(indexes.dtype), formula_device(call, like));
    tensor_lay_out(call->terms, &indexes, base,
                   &(struct shape){1, {size_minus(call->terms, end, start)}});
    return formula_keep(call, indexes);
}

bool formula_has_wide_floats(const struct call *call)
{
    const struct tensor *self = call->args[0].tensor;
    if (!tensor_has_wide_floats(self))
        return false;
    for (size_t i = 1; i < call->count; i++)
        if (call->args[i].tensor && call->args[i].tensor->dtype != self->dtype)
            return false;
    return true;
}

bool formula_give(struct call *call, struct arg result)
{
    call->out = *result.tensor;
    return tensor_has_shape(&call->out);
}
