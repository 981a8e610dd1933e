/* Loss functions, each spelled as in its core ATen form. */
#include "compare/prove/formula.h"

enum reduction { REDUCTION_NONE, REDUCTION_MEAN, REDUCTION_SUM };
enum { INPUT, TARGET, REDUCTION, IGNORED_CLASS };

static bool give_reduced(struct call *call, struct arg losses)
{
    const term_id reduction = call->args[REDUCTION].term;
    if (reduction == REDUCTION_NONE)
        return formula_give(call, losses);
    return (reduction == REDUCTION_MEAN || reduction == REDUCTION_SUM) &&
           formula_give(call, formula_reduce(call, reduction == REDUCTION_MEAN ? "mean" : "sum",
                                             losses, 0, false));
}

static bool has_like_target(const struct call *call)
{
    const struct tensor *input = call->args[INPUT].tensor, *target = call->args[TARGET].tensor;
    return tensor_has_wide_floats(input) && target && tensor_same_type(input, target);
}

/* The square of the difference, or its size. */
bool law_distance(struct call *call)
{
    if (!has_like_target(call))
        return false;
    const struct arg difference = formula_subtract(call, call->args[INPUT], call->args[TARGET]);
    return give_reduced(call, call->name == call_word(call, "mse_loss")
                                  ? STEP(call, "pow", difference, arg_scalar(2))
                                  : STEP(call, "abs", difference));
}

/* A tensor of that dtype, without dimensions. */
static struct arg zero(struct call *call, const struct tensor *like, term_id device)
{
    return formula_keep(call, pointwise_fill(call, 0, like->dtype, device));
}

/* minimum(0, x) - log1p(exp(-abs(x))) */
static struct arg log_sigmoid(struct call *call, struct arg x)
{
    const struct arg ramp =
        STEP(call, "minimum", zero(call, x.tensor, formula_device(call, x.tensor)), x);
    const struct arg small = STEP(call, "exp", STEP(call, "neg", STEP(call, "abs", x)));
    return formula_subtract(call, ramp, STEP(call, "log1p", small));
}

bool law_log_sigmoid(struct call *call)
{
    return formula_give(call, log_sigmoid(call, call->args[INPUT]));
}

/* (1 - target) * x - log_sigmoid(x) */
bool law_binary_cross_entropy(struct call *call)
{
    if (!has_like_target(call))
        return false;
    const struct arg x = call->args[INPUT];
    const struct arg missed = formula_subtract(call, arg_scalar(1), call->args[TARGET]);
    return give_reduced(call,
                        formula_subtract(call, STEP(call, "mul", missed, x), log_sigmoid(call, x)));
}

/* Rows of scores, and a class for each. */
static bool has_classes(const struct call *call)
{
    const struct tensor *input = call->args[INPUT].tensor, *target = call->args[TARGET].tensor;
    return tensor_has_wide_floats(input) && input->rank == 2 && target && target->rank == 1 &&
           target->dtype == dtype_by_name(SLICE("int64")) &&
           term_is_integer(call->args[IGNORED_CLASS].term);
}

/* How many are true, as a float like `like`. */
static struct arg count_true(struct call *call, struct arg flags, const struct tensor *like)
{
    struct tensor count = *formula_reduce(call, "sum", flags, 0, false).tensor;
    count.dtype = dtype_by_name(SLICE("int64"));
    count.device = call->args[TARGET].tensor->device;
    pointwise_cast(call, &count, like->dtype);
    pointwise_move(call, &count, formula_device(call, like));
    return formula_keep(call, count);
}

/* The negated score of each row's class. A row of the ignored class gives 0, and does not count in
 * a mean. */
static bool give_likelihood(struct call *call, struct arg scores)
{
    const struct arg target = call->args[TARGET];
    const struct arg counts = STEP(call, "ne", target, call->args[IGNORED_CLASS]);
    const struct arg classes =
        STEP(call, "where", counts, target, zero(call, target.tensor, TERM_NONE));
    const struct shape rows = tensor_shape(classes.tensor);
    const struct arg column = formula_unsqueeze(call, classes, 1);
    const struct arg picked = formula_whole_step(
        call, "gather", ARGS(scores, arg_scalar(1), column, arg_scalar(TERM_FALSE)), &rows);
    const struct arg losses = STEP(call, "where", counts, STEP(call, "neg", picked),
                                   zero(call, scores.tensor, TERM_NONE));
    if (call->args[REDUCTION].term != REDUCTION_MEAN)
        return give_reduced(call, losses);
    return formula_give(call, formula_divide(call, formula_reduce(call, "sum", losses, 0, false),
                                             count_true(call, counts, scores.tensor)));
}

bool law_nll_loss(struct call *call)
{
    return has_classes(call) && give_likelihood(call, call->args[INPUT]);
}

bool law_cross_entropy(struct call *call)
{
    if (!has_classes(call))
        return false;
    const struct shape shape = tensor_shape(call->args[INPUT].tensor);
    const struct arg scores = formula_whole_step(
        call, "log_softmax", ARGS(call->args[INPUT], arg_scalar(1), arg_scalar(TERM_NONE)), &shape);
    return give_likelihood(call, scores);
}
