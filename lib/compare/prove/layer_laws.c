/* Matrix products, and the layers of torch.nn that decompose into one core operator. */
#include "compare/prove/formula.h"

/* Broadcasts a stack of matrices to `batch`, and merges those axes into one. */
static bool merge_batch(struct terms *terms, struct tensor *tensor, struct shape batch)
{
    const term_id rows = tensor->axes[tensor->rank - 2].size;
    const term_id columns = tensor->axes[tensor->rank - 1].size;
    batch.sizes[batch.rank++] = rows;
    batch.sizes[batch.rank++] = columns;
    if (!tensor_expand(terms, tensor, &batch))
        return false;
    const struct shape merged = {3,
                                 {tensor_count(terms, tensor, 0, batch.rank - 2), rows, columns}};
    return tensor_reshape(terms, tensor, &merged);
}

/* The elements of bmm(a, b). Where b is one matrix throughout, that is a single mm. */
static term_id batched_product(struct terms *terms, const struct tensor *a, struct tensor b)
{
    term_id batches = a->axes[0].size, rows = a->axes[1].size;
    if (b.axes[0].stride == 0) {
        tensor_narrow(terms, &b, 0, 0, 1, 1);
        rows = size_times(terms, batches, rows);
        batches = 1;
    }
    return TERM(terms, TERM_MATMUL, batches, rows, b.axes[1].size, b.axes[2].size,
                dtype_term(a->dtype), tensor_elements(terms, a), dtype_term(b.dtype),
                tensor_elements(terms, &b));
}

/* A vector is taken as a matrix, and the axis that it gained is dropped again. */
bool matmul_apply(struct terms *terms, const struct tensor *left, const struct tensor *right,
                  struct tensor *out)
{
    if (!left || !right || left->rank < 1 || right->rank < 1)
        return false;
    struct tensor a = *left, b = *right;
    if (a.rank == 1)
        tensor_unsqueeze(terms, &a, 0);
    if (b.rank == 1)
        tensor_unsqueeze(terms, &b, 1);
    struct shape shape = tensor_shape(&a), other = tensor_shape(&b);
    shape.rank -= 2;
    other.rank -= 2;
    if (!shape_broadcast(&shape, &other) || !merge_batch(terms, &a, shape) ||
        !merge_batch(terms, &b, shape) || a.axes[2].size != b.axes[1].size)
        return false;
    if (left->rank > 1)
        shape.sizes[shape.rank++] = a.axes[1].size;
    if (right->rank > 1)
        shape.sizes[shape.rank++] = b.axes[2].size;
    tensor_lay_out(terms, out, batched_product(terms, &a, b), &shape);
    return true;
}

bool law_matmul(struct call *call)
{
    return matmul_apply(call->terms, call->args[0].tensor, call->args[1].tensor, &call->out);
}

/* Under autocast a fused bias is cast along with the matrices, and one added later is not. */
static bool add_bias(struct call *call, const struct arg *bias)
{
    struct tensor product = call->out;
    product.dtype = call->printed->dtype;
    return bias->tensor && product.dtype && bias->tensor->dtype == product.dtype &&
           pointwise_apply(call->terms, call_word(call, "add"), ARGS(arg_tensor(&product), *bias),
                           LAW_COMMUTES, &call->out);
}

/* input @ weight.t() + bias */
bool law_linear(struct call *call)
{
    if (!call->args[1].tensor || call->args[1].tensor->rank != 2)
        return false;
    struct tensor weight = *call->args[1].tensor;
    tensor_transpose(call->terms, &weight, 0, 1);
    return matmul_apply(call->terms, call->args[0].tensor, &weight, &call->out) &&
           (call->args[2].term == TERM_NONE || add_bias(call, &call->args[2]));
}

/* Its device goes by that of the first matrix, as in linear. */
bool law_addmm(struct call *call)
{
    if (call->args[1].tensor)
        call->device = call->args[1].tensor->device;
    return matmul_apply(call->terms, call->args[1].tensor, call->args[2].tensor, &call->out) &&
           add_bias(call, &call->args[0]);
}

static bool become_first_of(struct call *call, const char *name, const struct arg *args,
                            size_t count)
{
    call_become(call, call_word(call, name), args, count);
    call->out.base = TERM(call->terms, TERM_ITEM, call->out.base, 0);
    return true;
}

static bool is_left_out(const struct arg *arg)
{
    return arg->term == TERM_NONE || (arg->kind == ARG_LIST && arg->count == 0);
}

/* A reduction over no dimensions is one over all. */
bool law_sum(struct call *call)
{
    if (is_left_out(&call->args[1]))
        call->args[1] = arg_scalar(TERM_NONE);
    return call_become(call, call->name, call->args, call->count);
}

/* A dtype casts the input first. */
bool law_softmax(struct call *call)
{
    const struct dtype *dtype = arg_dtype(call->terms, &call->args[2]);
    if (!call->args[0].tensor || !dtype)
        return false;
    struct tensor input = *call->args[0].tensor;
    pointwise_cast(call, &input, dtype);
    return call_become(call, call->name,
                       ARGS(arg_tensor(&input), call->args[1], arg_scalar(TERM_NONE)));
}

/* 2 and [2] both stand for a 2 in each of `count` dimensions. */
static void spread(struct call *call, struct arg *arg, int count)
{
    const term_id each = arg->kind == ARG_LIST && arg->count == 1 ? arg->items[0].term : arg->term;
    term_id all[MOST_AXES];
    if (!term_is_integer(each))
        return;
    for (int i = 0; i < count; i++)
        all[i] = each;
    *arg = arg_list(call->terms, all, (size_t)count);
}

/* What padding='same' adds on each side. False if one side gets more than the other. */
static bool pad_to_same(struct call *call, const struct tensor *weight, const struct arg *dilation,
                        struct arg *padding)
{
    term_id margins[MOST_AXES];
    if (dilation->count != (size_t)weight->rank - 2)
        return false;
    for (size_t i = 0; i < dilation->count; i++) {
        if (dilation->items[i].term < 1)
            return false;
        const term_id both = size_times(call->terms, dilation->items[i].term,
                                        size_minus(call->terms, weight->axes[i + 2].size, 1));
        if (both < 0 || both % 2 != 0)
            return false;
        margins[i] = both / 2;
    }
    *padding = arg_list(call->terms, margins, dilation->count);
    return true;
}

bool law_convolution(struct call *call)
{
    enum { WEIGHT = 1, STRIDE = 3, PADDING, DILATION, TRANSPOSED, OUTPUT_PADDING };
    const struct tensor *weight = call->args[WEIGHT].tensor;
    if (!weight || weight->rank <= 2)
        return false;
    if (call->args[PADDING].term == call_word(call, "valid"))
        call->args[PADDING] = arg_scalar(0);
    for (int i = STRIDE; i <= OUTPUT_PADDING; i++)
        if (i != TRANSPOSED)
            spread(call, &call->args[i], weight->rank - 2);
    if (call->args[PADDING].term == call_word(call, "same") &&
        !pad_to_same(call, weight, &call->args[DILATION], &call->args[PADDING]))
        return false;
    return call_become(call, call->name, call->args, call->count);
}

/* The 2 of max_pool2d. */
static int pooled_dimensions(const struct call *call)
{
    return slice_contains(term_spelling(call->terms, call->name), "3d") ? 3 : 2;
}

/* The stride is the kernel's size unless it is given. */
bool law_pool(struct call *call)
{
    enum { KERNEL = 1, STRIDE, PADDING, DILATION };
    if (is_left_out(&call->args[STRIDE]))
        call->args[STRIDE] = call->args[KERNEL];
    const bool dilates = slice_starts(term_spelling(call->terms, call->name), "max");
    for (int i = KERNEL; i <= (dilates ? DILATION : PADDING); i++)
        spread(call, &call->args[i], pooled_dimensions(call));
    return call_become(call, call->name, call->args, call->count);
}

bool law_max_pool(struct call *call)
{
    const char *core =
        pooled_dimensions(call) == 3 ? "max_pool3d_with_indices" : "max_pool2d_with_indices";
    return law_pool(call) && become_first_of(call, core, call->args, call->count);
}

/* Pooling down to one element is a mean. */
bool law_adaptive_avg_pool(struct call *call)
{
    const int count = pooled_dimensions(call);
    const struct tensor *input = call->args[0].tensor;
    struct arg *size = &call->args[1];
    spread(call, size, count);
    if (!input || input->rank <= count || size->count != (size_t)count)
        return false;
    for (int i = 0; i < count; i++)
        if (size->items[i].term != 1)
            return false;
    const unsigned last_dims = ((1U << count) - 1) << (input->rank - count);
    call->out.base = formula_reduce(call, "mean", call->args[0], last_dims, true).tensor->base;
    return true;
}

/* Pooling a row is pooling an image of height 1 with the operator `name`. The two give the same
 * elements in other shapes, so the row's must be printed. The `count` arguments that follow the
 * input are widths, and each gets its height. */
static bool pool_as_image(struct call *call, const char *name, rewrite *law, size_t count)
{
    static const term_id heights[] = {1, 1, 0, 1}; /* kernel, stride, padding and dilation */
    struct call image = *call;
    const struct tensor *row = call->args[0].tensor;
    const struct shape *shape = &call->printed->shape;
    if (!row || row->rank < 1 || row->rank == MOST_AXES || shape->rank < 1)
        return false;
    for (int i = 0; i < shape->rank; i++)
        if (shape->sizes[i] == NO_TERM)
            return false;
    for (size_t i = 0; i < count; i++) {
        struct arg *width = &image.args[1 + i];
        if (is_left_out(width))
            continue;
        spread(call, width, 1);
        if (width->count != 1 || !term_is_integer(width->items[0].term))
            return false;
        *width = arg_list(call->terms, (term_id[]){heights[i], width->items[0].term}, 2);
    }
    image.name = call_word(call, name);
    image.args[0] = formula_unsqueeze(call, call->args[0], row->rank - 1);
    if (!law(&image))
        return false;
    tensor_lay_out(call->terms, &call->out, image.out.base, shape);
    return true;
}

bool law_max_pool1d(struct call *call)
{
    return pool_as_image(call, "max_pool2d", law_max_pool, 4);
}

bool law_avg_pool1d(struct call *call)
{
    return pool_as_image(call, "avg_pool2d", law_pool, 3);
}

bool law_adaptive_avg_pool1d(struct call *call)
{
    return pool_as_image(call, "adaptive_avg_pool2d", law_adaptive_avg_pool, 1);
}

bool law_layer_norm(struct call *call)
{
    return become_first_of(call, "native_layer_norm", call->args, call->count);
}

bool law_batch_norm(struct call *call)
{
    return become_first_of(call, "_native_batch_norm_legit_no_training", call->args, call->count);
}

bool law_training_batch_norm(struct call *call)
{
    return become_first_of(call, "_native_batch_norm_legit", call->args, call->count);
}

/* A batch norm of one sample, which has the channels of all. Their weights are repeated. */
bool law_instance_norm(struct call *call)
{
    enum { INPUT, WEIGHT, BIAS, EPS };
    const struct tensor *input = call->args[INPUT].tensor;
    if (!input || input->rank < 2)
        return false;
    const struct shape shape = tensor_shape(input);
    struct shape merged = shape;
    merged.sizes[0] = 1;
    merged.sizes[1] = tensor_count(call->terms, input, 0, 2);
    struct tensor sample = *input;
    tensor_reshape(call->terms, &sample, &merged);
    struct arg args[] = {arg_tensor(&sample), call->args[WEIGHT], call->args[BIAS],
                         call->args[EPS]};
    for (int i = WEIGHT; i <= BIAS; i++) {
        if (args[i].term == TERM_NONE)
            continue;
        if (!args[i].tensor || args[i].tensor->rank != 1)
            return false;
        args[i] =
            formula_whole_step(call, "repeat", ARGS(args[i], arg_list(call->terms, shape.sizes, 1)),
                               &(struct shape){1, {merged.sizes[1]}});
    }
    become_first_of(call, "_native_batch_norm_legit", args, COUNT_OF(args));
    tensor_lay_out(call->terms, &call->out, call->out.base, &shape);
    return true;
}

bool law_group_norm(struct call *call)
{
    enum { INPUT, GROUPS, WEIGHT, BIAS, EPS };
    const struct arg *given = call->args;
    const struct tensor *input = given[INPUT].tensor;
    if (!input || input->rank < 2)
        return false;
    const struct arg batch = arg_scalar(input->axes[0].size),
                     channels = arg_scalar(input->axes[1].size);
    const struct arg area = arg_scalar(tensor_count(call->terms, input, 2, input->rank));
    return become_first_of(call, "native_group_norm",
                           ARGS(given[INPUT], given[WEIGHT], given[BIAS], batch, channels, area,
                                given[GROUPS], given[EPS]));
}
