#include "graph/effects.h"

#include "graph/operators.h"

/* Names that are pure as ATen and prims operators, as torch functions and as tensor methods. Left
 * out on purpose: the batch and instance norms, which update running statistics without saying so;
 * dropout, rrelu and attention, which draw random numbers; item and the like, which assert. */
static const char *const pure_names[] = {
    /* elementwise */
    "abs absolute acos acosh add addcdiv addcmul angle asin asinh atan atan2 atanh bitwise_and "
    "bitwise_left_shift bitwise_not bitwise_or bitwise_right_shift bitwise_xor ceil clamp "
    "clamp_max "
    "clamp_min clip conj copysign cos cosh digamma div divide eq erf erfc erfinv exp exp2 expm1 "
    "floor floor_divide fmax fmin fmod frac ge greater gt hypot imag isclose isfinite isinf isnan "
    "le lerp less lgamma log log10 log1p log2 logaddexp logical_and logical_not logical_or "
    "logical_xor logit lt masked_fill maximum minimum mul multiply nan_to_num ne neg negative pow "
    "real reciprocal remainder round rsqrt rsub sgn sigmoid sign signbit sin sinc sinh sqrt square "
    "sub subtract tan tanh true_divide trunc where xlogy",
    /* activations and their gradients */
    "celu elu gelu glu hardshrink hardsigmoid hardswish hardtanh leaky_relu log_sigmoid "
    "log_softmax "
    "_log_softmax logsigmoid mish prelu relu relu6 selu silu softmax _softmax _safe_softmax "
    "softplus "
    "softshrink threshold elu_backward gelu_backward hardtanh_backward leaky_relu_backward "
    "_log_softmax_backward_data sigmoid_backward silu_backward _softmax_backward_data "
    "tanh_backward "
    "threshold_backward",
    /* reductions and products */
    "all amax amin any argmax argmin argsort count_nonzero cumprod cumsum logsumexp max mean min "
    "nansum norm linalg_vector_norm prod std sum topk var var_mean addbmm addmm addmv baddbmm bmm "
    "cross dot einsum linear matmul mm mv outer tensordot",
    /* layers and losses */
    "adaptive_avg_pool2d _adaptive_avg_pool2d avg_pool1d avg_pool2d avg_pool3d conv1d conv2d "
    "conv3d "
    "convolution convolution_backward embedding embedding_dense_backward group_norm layer_norm "
    "max_pool1d max_pool2d max_pool2d_with_indices max_pool3d native_group_norm native_layer_norm "
    "native_layer_norm_backward _native_batch_norm_legit_no_training rms_norm cross_entropy "
    "l1_loss mse_loss mse_loss_backward nll_loss nll_loss_backward nll_loss_forward",
    /* views and copies */
    "alias as_strided broadcast_in_dim broadcast_to cat chunk clone concat constant_pad_nd "
    "contiguous "
    "convert_element_type detach diagonal expand expand_as flatten flip gather index index_select "
    "lift_fresh_copy movedim narrow pad permute repeat reshape reshape_as roll scatter scatter_add "
    "select select_backward select_scatter slice slice_backward slice_scatter split "
    "split_with_sizes squeeze stack t tile to _to_copy transpose tril triu type_as unbind "
    "unflatten "
    "unfold _unsafe_view unsqueeze view view_as view_as_complex view_as_real",
    /* constants, sizes and casts */
    "arange eye full full_like iota new_full new_ones new_zeros ones ones_like scalar_tensor zeros "
    "zeros_like dim numel size stride sym_float sym_max sym_min sym_numel sym_size sym_stride "
    "sym_storage_offset bfloat16 bool double float half int long",
};

static bool is_pure_name(struct slice name)
{
    for (size_t i = 0; i < COUNT_OF(pure_names); i++)
        if (slice_among(name, pure_names[i]))
            return true;
    return false;
}

/* The out variant of an operator takes its buffers as keywords of many names. */
static bool keywords_are_harmless(const struct form *form, bool is_operator)
{
    for (size_t i = form_positional(form); i < form->arguments.len; i++) {
        const struct argument *keyword = &form->arguments.at[i];
        const bool takes_node = slice_find_byte(keyword->value, HOLE) != NOT_FOUND;
        if (slice_among(keyword->key, "out inplace **") &&
            !slice_among(keyword->value, "None False"))
            return false;
        if (is_operator && takes_node && !slice_among(keyword->key, "alpha beta value"))
            return false;
    }
    return true;
}

/* F.relu(x, True) is in place, and F.embedding renormalises its weight under max_norm. */
static bool functional_is_pure(const struct form *form, struct slice name)
{
    if (!slice_among(name,
                     "celu elu hardsigmoid hardswish hardtanh leaky_relu mish relu relu6 selu "
                     "silu threshold"))
        return !slice_is(name, "embedding");
    const size_t flag = slice_among(name, "hardtanh threshold")    ? 3
                        : slice_among(name, "celu elu leaky_relu") ? 2
                                                                   : 1;
    return form_positional(form) <= flag || slice_is(form->arguments.at[flag].value, "False");
}

/* A table does not print the module, so a name there must be pure wherever it is from. */
static bool repr_is_pure(const struct form *form, struct slice repr)
{
    if (slice_eat(&repr, "<built-in method ")) {
        const struct slice name = slice_take(&repr, is_word);
        return slice_starts(repr, " of type object") && is_pure_name(name);
    }
    if (slice_eat(&repr, "<built-in function ")) {
        const struct slice name = slice_take(&repr, is_word);
        return is_pure_name(name) || slice_among(name, "getitem getattr len truediv floordiv mod "
                                                       "lshift rshift and_ or_ xor pos invert");
    }
    if (!slice_eat(&repr, "<function "))
        return false;
    /* Any module may define these, but in a traced graph they are those of torch.nn.functional. */
    const struct slice name = slice_take(&repr, is_word);
    return slice_starts(repr, " at ") && functional_is_pure(form, name) &&
           slice_among(name, "einsum elu group_norm hardtanh layer_norm leaky_relu log_softmax "
                             "relu sigmoid silu softmax tanh");
}

static bool function_is_pure(const struct form *form)
{
    struct slice name = form->target;
    const struct python_operator *symbol = operator_by_target(name);
    if (symbol)
        return symbol->fixity != FIXITY_IN_PLACE;
    if (slice_among(name, "operator.getitem operator.abs getattr len"))
        return true;
    if (slice_starts(name, "<"))
        return repr_is_pure(form, name);
    slice_eat(&name, "torch.ops.");
    if (slice_eat(&name, "aten.") || slice_eat(&name, "prims.")) {
        const struct slice packet = slice_take(&name, is_word);
        return is_pure_name(packet) && !slice_contains(name, "out") &&
               keywords_are_harmless(form, true);
    }
    name = form->target;
    if (slice_eat(&name, "torch.nn.functional."))
        return is_pure_name(name) && functional_is_pure(form, name);
    return (slice_eat(&name, "torch._C._nn.") || slice_eat(&name, "torch.functional.") ||
            slice_eat(&name, "torch.Tensor.") || slice_eat(&name, "torch_Tensor_") ||
            slice_eat(&name, "torch.")) &&
           is_pure_name(name);
}

bool form_is_pure(const struct form *form)
{
    for (size_t i = 0; i < form->arguments.len; i++)
        if (!value_is_inert(form->arguments.at[i].value))
            return false;
    if (form->op == OP_ATTRIBUTE)
        return true;
    if (!keywords_are_harmless(form, false))
        return false;
    return form->op == OP_METHOD ? is_pure_name(form->target)
                                 : form->op == OP_FUNCTION && function_is_pure(form);
}
