/* Operators that PyTorch decomposes into a formula of others. Each is spelled as in its core ATen
 * form, step for step, since no law knows any algebra. */
#include "compare/prove/formula.h"

bool law_silu(struct call *call)
{
    const struct arg x = call->args[0];
    return formula_give(call, STEP(call, "mul", x, STEP(call, "sigmoid", x)));
}

static struct arg ramp(struct call *call, struct arg x)
{
    const struct arg shifted = STEP(call, "add", x, arg_scalar(3));
    return STEP(call, "clamp", STEP(call, "clamp", shifted, arg_scalar(0), arg_scalar(TERM_NONE)),
                arg_scalar(TERM_NONE), arg_scalar(6));
}

bool law_hardsigmoid(struct call *call)
{
    return formula_give(call, formula_divide(call, ramp(call, call->args[0]), arg_scalar(6)));
}

bool law_hardswish(struct call *call)
{
    const struct arg x = call->args[0], product = STEP(call, "mul", x, ramp(call, x));
    return formula_give(call, formula_divide(call, product, arg_scalar(6)));
}

/* PyTorch leaves out a beta of 1, but not one of 1.0. */
static struct arg softplus(struct call *call, struct arg x, struct arg beta, struct arg threshold)
{
    const struct arg scaled = beta.term == 1 ? x : STEP(call, "mul", x, beta);
    const struct arg soft = STEP(call, "log1p", STEP(call, "exp", scaled));
    return STEP(call, "where", STEP(call, "lt", threshold, scaled), x,
                beta.term == 1 ? soft : formula_divide(call, soft, beta));
}

bool law_softplus(struct call *call)
{
    return formula_give(call, softplus(call, call->args[0], call->args[1], call->args[2]));
}

bool law_mish(struct call *call)
{
    const struct arg x = call->args[0], soft = softplus(call, x, arg_scalar(1), arg_scalar(20));
    return formula_give(call, STEP(call, "mul", x, STEP(call, "tanh", soft)));
}

/* The weights go with the channels, which are dimension 1. */
bool law_prelu(struct call *call)
{
    struct arg x = call->args[0], slopes = call->args[1];
    if (!formula_has_wide_floats(call) || x.tensor->rank < 2 || !slopes.tensor ||
        slopes.tensor->rank != 1)
        return false;
    while (slopes.tensor->rank < x.tensor->rank - 1)
        slopes = formula_unsqueeze(call, slopes, 1);
    return formula_give(call, STEP(call, "where", STEP(call, "lt", arg_scalar(0), x), x,
                                   STEP(call, "mul", slopes, x)));
}

/* The second half is the gate of the first. */
bool law_glu(struct call *call)
{
    const struct arg x = call->args[0];
    int dim;
    if (!formula_has_wide_floats(call) || !arg_dim(&call->args[1], x.tensor->rank, &dim))
        return false;
    const term_id half = size_floor_divide(call->terms, x.tensor->axes[dim].size, 2);
    const struct arg gate = STEP(call, "sigmoid", formula_narrow(call, x, dim, half, half));
    return formula_give(call, STEP(call, "mul", formula_narrow(call, x, dim, 0, half), gate));
}

/* self + tensor1 * value * tensor2, and the same with a division. */
bool law_addcmul(struct call *call)
{
    enum { SELF, FIRST, SECOND, VALUE };
    const struct arg *given = call->args;
    const struct arg scaled = STEP(call, "mul", given[FIRST], given[VALUE]);
    return formula_give(call, STEP(call, "add", given[SELF],
                                   call->name == call_word(call, "addcmul")
                                       ? STEP(call, "mul", scaled, given[SECOND])
                                       : formula_divide(call, scaled, given[SECOND])));
}

/* sum(x ** 2) ** 0.5. Of a single element the kernel takes abs, which cannot overflow. */
bool law_vector_norm(struct call *call)
{
    enum { INPUT, ORDER, DIMS, KEEPS };
    const struct arg *given = call->args, x = given[INPUT];
    unsigned dims = 0;
    bool has_several = false;
    if (!formula_has_wide_floats(call) || whole_number(call->terms, given[ORDER].term) != 2 ||
        (given[KEEPS].term != TERM_TRUE && given[KEEPS].term != TERM_FALSE))
        return false;
    for (size_t i = 0; i < given[DIMS].count; i++) {
        int dim;
        if (!arg_dim(&given[DIMS].items[i], x.tensor->rank, &dim))
            return false;
        dims |= 1U << dim;
        has_several |= x.tensor->axes[dim].size > 1;
    }
    const struct arg sum = formula_reduce(call, "sum", STEP(call, "pow", x, given[ORDER]), dims,
                                          given[KEEPS].term == TERM_TRUE);
    return has_several &&
           formula_give(call, STEP(call, "pow", sum, arg_scalar(call_word(call, "0.5"))));
}

/* v * (g / norm), where the norm is over all dimensions but one. A dim of -1 means all, and the
 * kernel does not broadcast g. */
bool law_weight_norm(struct call *call)
{
    const struct arg v = call->args[0], g = call->args[1];
    const term_id dim = call->args[2].term;
    if (!formula_has_wide_floats(call) || !g.tensor || v.tensor->rank < 2 || dim < 0 ||
        dim >= v.tensor->rank)
        return false;
    const struct arg sum =
        formula_reduce(call, "sum", STEP(call, "pow", v, arg_scalar(2)), ~(1U << dim), true);
    const struct arg norm = STEP(call, "pow", sum, arg_scalar(call_word(call, "0.5")));
    return tensor_same_type(g.tensor, norm.tensor) &&
           formula_give(call, STEP(call, "mul", v, formula_divide(call, g, norm)));
}

/* x * rsqrt(mean(x ** 2) + eps) * weight, over the last dimension. */
bool law_rms_norm(struct call *call)
{
    enum { INPUT, SHAPE, WEIGHT, EPS };
    const struct arg *given = call->args, x = given[INPUT];
    if (!formula_has_wide_floats(call) || x.tensor->rank < 1 || given[SHAPE].count != 1)
        return false;
    const char *epsilon =
        x.tensor->dtype->bytes == 4 ? "1.1920928955078125e-07" : "2.220446049250313e-16";
    const struct arg eps =
        given[EPS].term == TERM_NONE ? arg_scalar(call_word(call, epsilon)) : given[EPS];
    const struct arg squares = STEP(call, "pow", x, arg_scalar(2));
    const struct arg mean = formula_reduce(call, "mean", squares, 1U << (x.tensor->rank - 1), true);
    const struct arg normal =
        STEP(call, "mul", x, STEP(call, "rsqrt", STEP(call, "add", mean, eps)));
    return formula_give(
        call, given[WEIGHT].term == TERM_NONE ? normal : STEP(call, "mul", normal, given[WEIGHT]));
}

/* A float that no dtype rounds to 0. */
static bool is_plain_factor(struct slice digits)
{
    slice_eat(&digits, "-");
    return slice_contains(digits, ".") && !slice_is(digits, "0.0") && !slice_contains(digits, "e");
}

/* self + (a @ b) * alpha. What has a factor of 0 is skipped, even if it holds a NaN. */
bool law_scaled_addmm(struct call *call)
{
    enum { SELF, LEFT, RIGHT, BETA, ALPHA };
    const struct arg *given = call->args;
    struct tensor product = {0};
    if (!formula_has_wide_floats(call) ||
        !matmul_apply(call->terms, given[LEFT].tensor, given[RIGHT].tensor, &product))
        return false;
    product.dtype = given[SELF].tensor->dtype;
    struct arg scaled = arg_tensor(&product);
    if (is_plain_factor(term_spelling(call->terms, given[ALPHA].term)))
        scaled = STEP(call, "mul", scaled, given[ALPHA]);
    else if (given[ALPHA].term != 1)
        return false;
    const term_id beta = whole_number(call->terms, given[BETA].term);
    if (beta != 0)
        return beta == 1 && formula_give(call, STEP(call, "add", given[SELF], scaled));
    call->device = given[LEFT].tensor->device;
    return formula_give(call, scaled);
}

bool law_outer(struct call *call)
{
    const struct arg x = call->args[0];
    return x.tensor && x.tensor->rank == 1 && !may_mix_float16(call->args) &&
           pointwise_apply(call->terms, call_word(call, "mul"),
                           ARGS(formula_unsqueeze(call, x, 1), call->args[1]), LAW_COMMUTES,
                           &call->out);
}

/* For each dimension in turn, index_select with (arange(size) + start) % size. */
bool law_roll(struct call *call)
{
    const struct arg *shifts = &call->args[1], *dims = &call->args[2];
    struct arg x = call->args[0];
    if (!tensor_has_shape(x.tensor) || dims->count == 0 || shifts->count != dims->count)
        return false;
    const struct shape shape = tensor_shape(x.tensor);
    for (size_t i = 0; i < dims->count; i++) {
        const term_id shift = shifts->items[i].term;
        int dim;
        if (!arg_dim(&dims->items[i], shape.rank, &dim) || shape.sizes[dim] <= 0 ||
            !term_is_integer(shift))
            return false;
        const term_id size = shape.sizes[dim], start = (size - shift % size) % size;
        const struct arg moved =
            STEP(call, "add", formula_arange(call, 0, size, x.tensor), arg_scalar(start));
        const struct arg places = STEP(call, "fmod", moved, arg_scalar(size));
        x = formula_whole_step(call, "index_select", ARGS(x, arg_scalar(dim), places), &shape);
    }
    return formula_give(call, x);
}

/* where(column - row <= diagonal, self, 0), and >= for the upper triangle. The dtype must be
 * printed, since a bare 0 would make integers of booleans. */
bool law_triangle(struct call *call)
{
    const struct arg x = call->args[0], diagonal = call->args[1];
    if (!x.tensor || x.tensor->rank < 2 || !call->printed->dtype)
        return false;
    const struct axis *axes = x.tensor->axes + x.tensor->rank - 2;
    const struct arg rows = formula_arange(call, 0, axes[0].size, x.tensor);
    const struct arg above = formula_subtract(call, formula_arange(call, 0, axes[1].size, x.tensor),
                                              formula_unsqueeze(call, rows, 1));
    const struct arg keeps = call->name == call_word(call, "tril")
                                 ? STEP(call, "le", above, diagonal)
                                 : STEP(call, "le", diagonal, above);
    return pointwise_choose(call, keeps, x, arg_scalar(0));
}

/* The places that a padded axis of `size` elements reads. */
static struct arg padded_places(struct call *call, bool reflects, term_id size,
                                const struct arg *margins)
{
    const struct arg last = arg_scalar(size_minus(call->terms, size, 1));
    const struct arg places =
        formula_arange(call, -margins[0].term, size_plus(call->terms, size, margins[1].term),
                       call->args[0].tensor);
    if (!reflects)
        return STEP(call, "clamp", places, arg_scalar(0), last);
    const struct arg beyond = formula_subtract(call, last, STEP(call, "abs", places));
    return formula_subtract(call, last, STEP(call, "abs", beyond));
}

/* Each padded axis in turn is indexed. The margins start with those of the last one. */
bool law_pad(struct call *call)
{
    const bool reflects = call->args[2].term == call_word(call, "reflect");
    const struct arg *margins = &call->args[1];
    struct arg x = call->args[0];
    if ((!reflects && call->args[2].term != call_word(call, "replicate")) ||
        !tensor_has_shape(x.tensor) || margins->count == 0 || margins->count % 2 != 0 ||
        margins->count / 2 > (size_t)x.tensor->rank)
        return false;
    call->result = RESULT_NEW;
    struct shape shape = tensor_shape(x.tensor);
    for (size_t left = margins->count / 2; left > 0; left--) {
        const struct arg *pair = &margins->items[2 * (left - 1)];
        const size_t dim = (size_t)shape.rank - left;
        if (pair[0].term < 0 || pair[1].term < 0)
            return false;
        struct arg indexes[MOST_AXES];
        for (int i = 0; i < shape.rank; i++)
            indexes[i] = arg_scalar(TERM_NONE);
        indexes[dim] = padded_places(call, reflects, shape.sizes[dim], pair);
        shape.sizes[dim] = indexes[dim].tensor->axes[0].size;
        const struct arg list = {ARG_LIST, NO_TERM, NULL, indexes, (size_t)shape.rank, NONE};
        x = formula_whole_step(call, "index", ARGS(x, list), &shape);
    }
    return formula_give(call, x);
}
