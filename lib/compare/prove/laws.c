/* The table of all that the prover knows about operators.
 *
 * A row promises that the operator's result depends on nothing but the values of its arguments:
 * not on hidden state, and not on their strides unless it says so. It has no effect but the one
 * that its `result` names. An operator that has no row, or a call that fits none, is equal only to
 * the same call on operands that were made in exactly the same way.
 *
 * Names. `relu` is aten.relu with any overload on tensors, torch.relu, torch._C._nn.relu and the
 * method. `F.relu`, `Tensor.where`, `operator.add`, `self._guards_fn`, `prims.` and `higher_order.`
 * are only those. For a row of new tensors or of copies, `relu_` is its form in place. The first
 * row that fits counts, and synonyms come first.
 *
 * Parameters are as in Python, `/`, `*` and `*size` included, and hold the side conditions on
 * literals:
 *
 *     train is False     the row applies only then
 *     ~memory_format     has no bearing on the value
 *     size|shape         two keywords for one parameter; `self` is also `input`
 *     other:node         is a node, and no literal
 *     self:single        is no list or tuple, which Python's operators join, repeat and cut
 *     query:strided      counts with its strides, and not by its value alone
 *     dim:dim, dim:dims  counts in the first argument's dimensions; a set of those
 *     :dtype, :device    is one of those, or its default
 *     :index             is an index without lists
 *     :power_of_2        is one, or a list of those
 *
 * Without parameters, the literals are compared as printed, and the call must be pure by
 * PyTorch's schemas. Side conditions on shapes and dtypes are in the rewrites.
 *
 * To add a law, add a row here and a test like those of laws_test.c, with one for each side
 * condition, and an example to scripts/proofs/catalog.py. `make check-proofs` runs that under
 * PyTorch. */
#include "compare/prove/law.h"

#define IN_PLACE "inplace=False is False"
#define STRIDED "layout=None is None torch.strided, pin_memory=None is None False"
#define FACTORY "dtype:dtype=None, device:device=None, requires_grad=False is False, " STRIDED
#define LIKE FACTORY ", ~memory_format=None"
#define CAST "non_blocking=False is False, copy=False is False, ~memory_format=None"
#define CONVOLUTION "self, weight, bias=None, stride=1, padding=0, "
#define MAX_POOL "self, kernel_size, stride=None, padding=0, dilation=1, ceil_mode=False"
#define AVG_POOL                                                                                   \
    "self, kernel_size, stride=None, padding=0, ceil_mode=False, count_include_pad=True, "         \
    "divisor_override=None"
#define LAYER_NORM "self, normalized_shape, weight=None, bias=None, eps=1e-05"
#define SORT "self:strided, dim:dim=-1, descending=False, *, stable=False"
#define UNWEIGHTED "self, target, weight=None is None, "
#define STATISTICS "self, weight, bias, running_mean, running_var, "
#define WIDE_FORMULA (LAW_COMPOSITE | LAW_WIDE_FORMULA)

/* clang-format off */
const struct law laws[] = {
    /* Copies and views that keep every element in its place. */
    {"clone lift_fresh_copy alias_copy", "self, *, ~memory_format=None", RESULT_NEW, law_same},
    {"alias", "self", RESULT_VIEW, law_same},
    {"contiguous", "self, *, ~memory_format=None", RESULT_MAYBE_VIEW, law_same},
    {"dropout feature_dropout alpha_dropout feature_alpha_dropout", "self, ~p, train is False",
     RESULT_MAYBE_VIEW, law_same},
    {"dropout", "self, p is 0.0 0, ~train", RESULT_MAYBE_VIEW, law_same},
    {"detach", "self", RESULT_DETACHED, law_detach},

    /* Views that give the elements another shape or order. */
    {"view _unsafe_view", "self, *size", RESULT_VIEW, law_reshape},
    {"reshape", "self, *shape", RESULT_MAYBE_VIEW, law_reshape},
    {"view_as", "self, other", RESULT_VIEW, law_reshape_as},
    {"reshape_as", "self, other", RESULT_MAYBE_VIEW, law_reshape_as},
    {"flatten", "self, start_dim=0, end_dim=-1", RESULT_MAYBE_VIEW, law_flatten},
    {"unflatten", "self, dim, sizes", RESULT_VIEW, law_unflatten},
    {"squeeze", "self, dim:dims=None", RESULT_VIEW, law_squeeze},
    {"unsqueeze", "self, dim", RESULT_VIEW, law_unsqueeze},
    {"expand broadcast_to", "self, *size, ~implicit=False", RESULT_VIEW, law_expand},
    {"expand_as", "self, other", RESULT_VIEW, law_expand_as},
    {"broadcast_tensors", "*tensors", RESULT_VIEWS, law_broadcast_tensors, LAW_COMPOSITE},
    {"permute", "self, *dims", RESULT_VIEW, law_permute},
    {"t", "self", RESULT_VIEW, law_t},
    {"numpy_T", "self", RESULT_VIEW, law_reverse_axes},
    {"transpose swapaxes swapdims", "self, dim0|axis0, dim1|axis1", RESULT_VIEW, law_transpose},
    {"movedim moveaxis", "self, source, destination", RESULT_VIEW, law_movedim},
    {"as_strided", "self:strided, size, stride, storage_offset=None", RESULT_MAYBE_ANY,
     law_as_strided},

    /* Parts of a tensor, and tensors made of parts. */
    {"slice", "self, dim:dim=0, start=None, end=None, step=1", RESULT_VIEW, law_slice},
    {"slice_backward", "grad_output, input_sizes, dim, start, end, step", RESULT_NEW,
     law_slice_backward},
    {"select_backward", "grad_output, input_sizes, dim, index", RESULT_NEW},
    {"narrow", "self, dim:dim, start, length", RESULT_VIEW, law_narrow},
    {"select", "self, dim:dim, index", RESULT_VIEW, law_select},
    {"operator.getitem", "self:single, index:index", RESULT_MAYBE_VIEW, law_getitem},
    {"operator.getitem", NULL, RESULT_MAYBE_VIEW},
    {"split split_with_sizes", "self, split_size|split_sizes|split_size_or_sections, dim:dim=0",
     RESULT_VIEWS, law_split},
    {"chunk", "self, chunks, dim:dim=0", RESULT_VIEWS, law_chunk, LAW_COMPOSITE},
    {"unbind", "self, dim:dim=0", RESULT_VIEWS, law_unbind, LAW_COMPOSITE},
    {"cat", "tensors, dim|axis=0", RESULT_NEW, law_cat},
    {"stack", "tensors, dim=0", RESULT_NEW, law_stack, LAW_COMPOSITE},
    {"diff", "self, n=1 is 1, dim=-1, prepend=None, append=None", RESULT_NEW, law_diff,
     LAW_COMPOSITE},

    /* Copies of those views. */
    {"view_copy", "self, *size", RESULT_NEW, law_reshape},
    {"squeeze_copy", "self, dim:dims=None", RESULT_NEW, law_squeeze},
    {"unsqueeze_copy", "self, dim", RESULT_NEW, law_unsqueeze},
    {"expand_copy", "self, size, *, ~implicit=False", RESULT_NEW, law_expand},
    {"permute_copy", "self, *dims", RESULT_NEW, law_permute},
    {"t_copy", "self", RESULT_NEW, law_t},
    {"transpose_copy", "self, dim0, dim1", RESULT_NEW, law_transpose},
    {"slice_copy", "self, dim:dim=0, start=None, end=None, step=1", RESULT_NEW, law_slice},
    {"narrow_copy", "self, dim:dim, start, length", RESULT_NEW, law_narrow},
    {"select_copy", "self, dim:dim, index", RESULT_NEW, law_select},
    {"repeat_interleave", "self, repeats, dim:dim", RESULT_NEW, law_repeat_interleave,
     LAW_COMPOSITE},
    {"pixel_shuffle", "self, upscale_factor", RESULT_NEW, law_pixel_shuffle, LAW_COMPOSITE},
    {"pixel_unshuffle", "self, downscale_factor", RESULT_NEW, law_pixel_unshuffle, LAW_COMPOSITE},

    /* Pointwise operators. */
    {"abs acos acosh asin asinh atan atanh bitwise_not ceil cos cosh digamma erf erfc erfinv exp "
     "exp2 expm1 floor frac isfinite isinf isnan lgamma log log10 log1p log2 logical_not neg "
     "reciprocal relu round rsqrt sgn sigmoid sign signbit sin sinc sinh sqrt tan tanh trunc",
     "self", RESULT_NEW, law_pointwise},
    {"add", "self, other, alpha=1 is 1", RESULT_NEW, law_pointwise, LAW_COMMUTES},
    {"mul", "self, other", RESULT_NEW, law_pointwise, LAW_COMMUTES | LAW_SPARES_SCALAR},
    {"eq ne bitwise_and bitwise_or bitwise_xor logical_and logical_or logical_xor",
     "self, other", RESULT_NEW, law_pointwise, LAW_COMMUTES},
    {"add sub", "self, other, alpha=1", RESULT_NEW, law_pointwise},
    {"lt le fmax fmin atan2 hypot copysign xlogy logaddexp bitwise_left_shift bitwise_right_shift",
     "self, other", RESULT_NEW, law_pointwise},
    /* On the CPU, 3e38 % 0.5 is NaN in contiguous memory, and 0 in any other. */
    {"remainder fmod", "self:strided, other:strided", RESULT_NEW, law_pointwise, LAW_REMAINDER},
    {"maximum minimum", "self, other:node", RESULT_NEW, law_pointwise},
    {"div", "self, other, *, rounding_mode=None", RESULT_NEW, law_pointwise, LAW_SPARES_SCALAR},
    {"pow", "self, exponent", RESULT_NEW, law_pointwise},
    {"clamp", "self, min=None, max=None", RESULT_NEW, law_pointwise},
    {"hardtanh", "self, min_val=-1.0, max_val=1.0", RESULT_NEW, law_hardtanh},
    /* On the CPU, the exact gelu of inf is NaN in contiguous memory, and inf in any other. */
    {"gelu", "self, *, approximate is 'tanh'", RESULT_NEW, law_pointwise},
    {"gelu", "self:strided, *, approximate='none'", RESULT_NEW, law_pointwise, LAW_ONE_KERNEL},
    {"leaky_relu", "self, negative_slope=0.01", RESULT_NEW, law_pointwise},
    {"elu", "self, alpha=1.0, scale=1, input_scale=1", RESULT_NEW, law_pointwise},
    {"nan_to_num", "self, nan=None, posinf=None, neginf=None", RESULT_NEW, law_pointwise},
    {"lerp", "self, end, weight", RESULT_NEW, law_pointwise},
    {"where", "condition, self, other", RESULT_NEW, law_where},
    {"masked_fill", "self, mask, value", RESULT_NEW, law_masked_fill, LAW_COMPOSITE},

    /* Formulas of those. */
    {"silu", "self", RESULT_NEW, law_silu, LAW_COMPOSITE},
    {"hardsigmoid", "self", RESULT_NEW, law_hardsigmoid, WIDE_FORMULA},
    {"hardswish", "self", RESULT_NEW, law_hardswish, WIDE_FORMULA},
    {"softplus", "self, beta=1, threshold=20", RESULT_NEW, law_softplus, WIDE_FORMULA},
    {"mish", "self", RESULT_NEW, law_mish, WIDE_FORMULA},
    {"prelu", "self, weight", RESULT_NEW, law_prelu, LAW_COMPOSITE},
    {"glu", "self, dim:dim=-1", RESULT_NEW, law_glu, LAW_COMPOSITE},
    {"addcmul addcdiv", "self, tensor1, tensor2, *, value=1", RESULT_NEW, law_addcmul,
     WIDE_FORMULA},
    {"_weight_norm", "v, g, dim=0", RESULT_NEW, law_weight_norm, LAW_COMPOSITE},
    {"roll", "self, shifts, dims", RESULT_NEW, law_roll, LAW_COMPOSITE},
    {"outer", "self, vec2", RESULT_NEW, law_outer, LAW_COMPOSITE},
    {"tril triu", "self, diagonal=0", RESULT_NEW, law_triangle, LAW_COMPOSITE},
    {"linalg_vector_norm", "self, ord=2, dim:dims=None, keepdim=False, *, dtype=None is None",
     RESULT_NEW, law_vector_norm, LAW_COMPOSITE},

    /* Losses. A reduction of 1 is the mean. */
    {"mse_loss l1_loss", "self, target, reduction=1", RESULT_NEW, law_distance, LAW_COMPOSITE},
    {"log_sigmoid", "self", RESULT_NEW, law_log_sigmoid, WIDE_FORMULA},
    {"binary_cross_entropy_with_logits", UNWEIGHTED "pos_weight=None is None, reduction=1",
     RESULT_NEW, law_binary_cross_entropy, LAW_COMPOSITE},
    {"nll_loss nll_loss_nd", UNWEIGHTED "reduction=1, ignore_index=-100", RESULT_NEW, law_nll_loss,
     LAW_COMPOSITE},
    {"cross_entropy_loss", UNWEIGHTED "reduction=1, ignore_index=-100, "
     "label_smoothing=0.0 is 0.0 0", RESULT_NEW, law_cross_entropy, LAW_COMPOSITE},

    /* Casts. */
    {"to", "self, *, dtype:dtype=None, device:device=None, " STRIDED ", " CAST, RESULT_MAYBE_VIEW,
     law_cast},
    {"_to_copy", "self, *, dtype:dtype=None, device:device=None, " STRIDED ", " CAST, RESULT_NEW,
     law_cast},
    {"type_as", "self, other", RESULT_MAYBE_VIEW, law_cast_like},

    /* Factories. */
    {"full", "size, fill_value, *, " FACTORY, RESULT_NEW, law_full},
    {"scalar_tensor", "s, *, " FACTORY, RESULT_NEW, law_scalar_tensor},
    {"full_like", "self, fill_value, *, " LIKE, RESULT_NEW, law_full_like},
    {"new_full", "self, size, fill_value, *, " FACTORY, RESULT_NEW, law_new_full},
    {"arange", "start, end, step=1, *, " FACTORY, RESULT_NEW, law_arange},

    /* Products. */
    {"mm bmm", "self, mat2", RESULT_NEW, law_matmul, LAW_CONTIGUOUS},
    {"matmul", "self, other", RESULT_NEW, law_matmul, LAW_COMPOSITE | LAW_CONTIGUOUS},
    {"linear", "self, weight, bias=None", RESULT_NEW, law_linear, LAW_COMPOSITE | LAW_CONTIGUOUS},
    {"addmm baddbmm", "self, mat1|batch1, mat2|batch2, *, beta=1 is 1 1.0, alpha=1 is 1",
     RESULT_NEW, law_addmm, LAW_COMPOSITE | LAW_CONTIGUOUS},
    {"baddbmm", "self, batch1, batch2, *, beta=1, alpha=1", RESULT_NEW, law_scaled_addmm,
     LAW_COMPOSITE},
    {"einsum", "equation, *tensors", RESULT_MAYBE_ANY, law_einsum, LAW_COMPOSITE},

    /* Attention is never lowered: its decomposition differs on NaN and inf. So do its kernels,
     * and the strides choose among those. */
    {"scaled_dot_product_attention", "query:strided, key:strided, value:strided, "
     "attn_mask:strided=None, dropout_p=0.0 is 0.0 0, is_causal=False, scale=None, "
     "enable_gqa=False", RESULT_NEW, NULL, LAW_READS_LAST_STRIDE},

    /* Layers. */
    {"softmax log_softmax", "self, dim:dim, dtype:dtype=None", RESULT_NEW, law_softmax,
     LAW_COMPOSITE},
    /* It looks for rows of -inf before its cast, which may make more of those. */
    {"_safe_softmax", "self, dim:dim, dtype:dtype=None", RESULT_NEW, NULL, LAW_COMPOSITE},
    {"convolution", CONVOLUTION "dilation=1, transposed=False, output_padding=0, groups=1",
     RESULT_NEW, law_convolution, LAW_COMPOSITE | LAW_ONE_KERNEL},
    {"max_pool2d max_pool3d", MAX_POOL, RESULT_NEW, law_max_pool, LAW_COMPOSITE},
    {"max_pool2d_with_indices max_pool3d_with_indices", MAX_POOL, RESULT_NEW_PAIR, law_pool},
    {"avg_pool2d avg_pool3d", AVG_POOL, RESULT_NEW, law_pool},
    {"max_pool1d", MAX_POOL, RESULT_NEW, law_max_pool1d, LAW_COMPOSITE},
    {"avg_pool1d", AVG_POOL, RESULT_NEW, law_avg_pool1d, LAW_COMPOSITE},
    {"adaptive_avg_pool1d", "self, output_size", RESULT_NEW, law_adaptive_avg_pool1d,
     LAW_COMPOSITE},
    {"adaptive_avg_pool2d adaptive_avg_pool3d", "self, output_size", RESULT_NEW,
     law_adaptive_avg_pool, LAW_COMPOSITE},
    {"layer_norm", LAYER_NORM ", ~cudnn_enable=True", RESULT_NEW, law_layer_norm,
     LAW_COMPOSITE | LAW_FIXED_STRIDES},
    {"native_layer_norm", LAYER_NORM, RESULT_NEW_TRIPLE, NULL, LAW_FIXED_STRIDES},
    {"batch_norm", STATISTICS "training is False, ~momentum, eps, ~cudnn_enabled=True", RESULT_NEW,
     law_batch_norm, LAW_COMPOSITE},
    {"_native_batch_norm_legit_no_training", STATISTICS "~momentum, eps", RESULT_NEW_TRIPLE},
    {"batch_norm", "self, weight, bias, running_mean is None, running_var is None, "
     "training is True, ~momentum, eps, ~cudnn_enabled=True", RESULT_NEW, law_training_batch_norm,
     LAW_COMPOSITE},
    {"_native_batch_norm_legit", "self, weight, bias, training is True, ~momentum, eps",
     RESULT_NEW_TRIPLE},
    {"instance_norm", "self, weight, bias, running_mean is None, running_var is None, "
     "use_input_stats is True, ~momentum, eps, ~cudnn_enabled=True", RESULT_NEW, law_instance_norm,
     LAW_COMPOSITE},
    {"group_norm", "self, num_groups, weight=None, bias=None, eps=1e-05, ~cudnn_enabled=True",
     RESULT_NEW, law_group_norm, LAW_COMPOSITE},
    {"native_group_norm", "self, weight, bias, N, C, HxW, group, eps", RESULT_NEW_TRIPLE},
    {"rms_norm", "self, normalized_shape, weight=None, eps=None", RESULT_NEW, law_rms_norm,
     LAW_COMPOSITE},
    {"embedding", "weight, indices, padding_idx=-1, scale_grad_by_freq=False, sparse=False",
     RESULT_NEW},
    {"F.embedding", "self, weight, padding_idx=None, max_norm=None is None, ~norm_type=2.0, "
     "scale_grad_by_freq=False, sparse=False", RESULT_NEW},
    {"constant_pad_nd", "self, pad, value=0", RESULT_NEW, law_constant_pad},
    {"pad F.pad", "self, pad, mode='constant' is 'constant', value=None", RESULT_NEW,
     law_constant_pad, LAW_COMPOSITE},
    {"pad F.pad", "self, pad, mode, value=None is None", RESULT_MAYBE_ANY, law_pad, LAW_COMPOSITE},
    /* At other scales, the kernels for two memory formats round an index to different pixels. */
    {"upsample_nearest1d upsample_nearest2d upsample_nearest3d",
     "self, output_size is None, scale_factors:power_of_2", RESULT_NEW},
    {"F.interpolate", "self, size=None is None, scale_factor:power_of_2, mode='nearest', "
     "align_corners=None, recompute_scale_factor=None, antialias=False", RESULT_MAYBE_ANY},

    /* Reductions, and other operators whose arguments are all that is normalised. */
    {"sum mean nansum", "self, dim|axis:dims=None, keepdim|keepdims=False, *, dtype:dtype=None",
     RESULT_NEW, law_sum, LAW_CONTIGUOUS},
    {"amax amin logsumexp", "self, dim:dims=[], keepdim=False", RESULT_NEW},
    {"any all", "self, dim:dims=None, keepdim=False", RESULT_NEW},
    {"argmax argmin", "self, dim:dim=None, keepdim=False", RESULT_NEW},
    {"max min", "self", RESULT_NEW},
    {"max min", "self, dim:dim, keepdim=False", RESULT_NEW_PAIR},
    {"topk", "self, k, dim:dim=-1, largest=True, sorted=True", RESULT_NEW_PAIR},
    {"cumsum cumprod", "self, dim:dim, *, dtype:dtype=None", RESULT_NEW},
    {"flip", "self, dims:dims", RESULT_NEW},
    {"repeat", "self, *repeats", RESULT_NEW},
    {"gather", "self, dim:dim, index, *, sparse_grad=False", RESULT_NEW},
    {"index_select", "self, dim:dim, index", RESULT_NEW},
    {"index", "self, indices", RESULT_NEW},
    {"index_put", "self, indices, values, accumulate is True", RESULT_NEW},
    {"index_put", "self, indices, values, accumulate=False", RESULT_NEW, NULL, LAW_LAST_WRITE_WINS},
    {"sort", SORT, RESULT_NEW_PAIR, NULL, LAW_SKIPS_EXPANDED},
    {"argsort", SORT, RESULT_NEW, NULL, LAW_SKIPS_EXPANDED},
    /* On the CPU, it takes the statistics for contiguous without looking. */
    {"native_layer_norm_backward", "grad_out, input, normalized_shape, mean:strided, rstd:strided, "
     "weight, bias, output_mask", RESULT_NEW_TRIPLE},
    {"copy", "self, src, non_blocking=False is False", RESULT_NEW, NULL, LAW_COPIES_STRIDES},
    {"select_scatter slice_scatter", NULL, RESULT_NEW, NULL, LAW_COPIES_STRIDES},

    /* Operators of which nothing is known but that strides do not matter. */
    {"_log_softmax_backward_data _softmax_backward_data addmm addmv bucketize celu col2im "
     "convolution_backward cross_entropy_loss dot embedding_dense_backward grid_sampler_2d im2col "
     "index_add index_copy linalg_vector_norm logit masked_scatter mv native_batch_norm_backward "
     "nll_loss_forward nonzero one_hot prod reflection_pad1d reflection_pad2d repeat_interleave "
     "replication_pad2d roll scatter scatter_add scatter_reduce searchsorted sigmoid_backward std "
     "tanh_backward threshold_backward upsample_bicubic2d upsample_bilinear2d var var_mean "
     "F.cross_entropy F.mse_loss F.normalize", NULL, RESULT_NEW},
    {"diagonal einsum pad tensor_split unfold F.pad", NULL, RESULT_MAYBE_ANY},
    /* These hold only while their graphs have no effects and read no strides. */
    {"higher_order.cond higher_order.while_loop", NULL, RESULT_MAYBE_ANY, NULL, LAW_TWO_GRAPHS},
    {"higher_order.map_impl higher_order.scan "
     "higher_order.associative_scan higher_order.wrap higher_order.tag_activation_checkpoint "
     "higher_order.invoke_subgraph higher_order.wrap_with_autocast "
     "higher_order.wrap_with_set_grad_enabled", NULL, RESULT_MAYBE_ANY},

    /* Scalars. */
    {"sym_size size", "self, dim", RESULT_SCALAR, law_size},
    {"sym_numel numel", "self", RESULT_SCALAR, law_numel},
    {"dim", "self", RESULT_SCALAR, law_rank},
    {"item", "self", RESULT_SCALAR},

    /* Effects that write nothing. */
    {"_assert_tensor_metadata", "a, size=None, stride=None is None, dtype:dtype=None, *, "
     "device:device=None, layout=None", RESULT_CHECK, law_assert_metadata},
    {"_assert _assert_async _assert_scalar _assert_tensor_metadata _check _check_is_size "
     "sym_constrain_range sym_constrain_range_for_size self._guards_fn _log_api_usage_once", NULL,
     RESULT_CHECK},
    {"bernoulli dropout multinomial native_dropout normal poisson rand rand_like randint "
     "randint_like randn randn_like randperm gru lstm rnn_relu rnn_tanh "
     "scaled_dot_product_attention _scaled_dot_product_flash_attention_for_cpu", NULL,
     RESULT_RANDOM},
    {"F.dropout", "self, p=0.5, training=True, " IN_PLACE, RESULT_RANDOM},
    {"_set_grad_enabled", "mode", RESULT_GRAD_MODE},
    {NULL},
};

/* Arguments reach the law's parameters by name. Without parameters, a synonym has the law's. The
 * two must agree for all shapes and dtypes, since they are one call even where no rewrite works.
 * Where a synonym swaps two names, those must not be keywords. */
const struct synonym synonyms[] = {
    {"operator.add", "self:single, other:single", "add"},
    {"operator.sub subtract", NULL, "sub"},
    {"rsub", "other, self, /, alpha=1", "sub"},
    {"operator.mul multiply", "self:single, other:single", "mul"},
    {"operator.truediv true_divide divide", NULL, "div"},
    {"operator.floordiv floor_divide", "self, other, *, rounding_mode='floor'", "div"},
    {"operator.mod", NULL, "remainder"},
    {"operator.pow", NULL, "pow"},
    {"square", "self, *, exponent=2", "pow"},
    {"operator.matmul", NULL, "matmul"},
    {"operator.neg negative", NULL, "neg"},
    {"operator.abs absolute", NULL, "abs"},
    {"operator.invert", NULL, "bitwise_not"},
    {"operator.and_ __and__", NULL, "bitwise_and"},
    {"operator.or_ __or__", NULL, "bitwise_or"},
    {"operator.xor __xor__", NULL, "bitwise_xor"},
    {"operator.lshift __lshift__", NULL, "bitwise_left_shift"},
    {"operator.rshift __rshift__", NULL, "bitwise_right_shift"},
    {"operator.eq", NULL, "eq"},
    {"operator.ne not_equal", NULL, "ne"},
    {"operator.lt less", NULL, "lt"},
    {"operator.le less_equal", NULL, "le"},
    {"operator.gt gt greater", "other, self, /", "lt"},
    {"operator.ge ge greater_equal", "other, self, /", "le"},
    {"max", "self, other:node", "maximum"},
    {"min", "self, other:node", "minimum"},
    {"clip", NULL, "clamp"},
    {"clamp_min", "self, min", "clamp"},
    {"clamp_max", "self, max", "clamp"},
    {"Tensor.where", "self, condition, other", "where"},
    {"concat concatenate", NULL, "cat"},
    {"_local_scalar_dense", NULL, "item"},

    {"getattr", "self, name is 'T'", "numpy_T"},
    {"getattr", "self, name is 'mT', *, dim0=-2, dim1=-1", "transpose"},
    {"mT", "self, *, dim0=-2, dim1=-1", "transpose"},
    {"Tensor.size", "self, dim=None", "size"}, /* aten.size gives a list instead */
    {"getattr", "self, name is 'shape', *, dim=None", "size"},
    {"getattr", "self, name is 'ndim'", "dim"},
    {"ravel", "self", "flatten"},

    {"to Tensor.type", "self, dtype:dtype, " CAST, "to"},
    {"to", "self, device:device, dtype:dtype=None, " CAST, "to"},
    {"prims.convert_element_type", "self, dtype:dtype", "to"},
    {"Tensor.float", "self, *, dtype=torch.float32", "to"},
    {"Tensor.double", "self, *, dtype=torch.float64", "to"},
    {"Tensor.half", "self, *, dtype=torch.float16", "to"},
    {"Tensor.bfloat16", "self, *, dtype=torch.bfloat16", "to"},
    {"Tensor.long", "self, *, dtype=torch.int64", "to"},
    {"Tensor.int", "self, *, dtype=torch.int32", "to"},
    {"Tensor.bool", "self, *, dtype=torch.bool", "to"},
    {"Tensor.cpu", "self, *, device='cpu'", "to"},

    {"zeros", "*size, fill_value=0.0, " FACTORY, "full"},
    {"ones", "*size, fill_value=1.0, " FACTORY, "full"},
    {"zeros_like", "self, *, fill_value=0, " LIKE, "full_like"},
    {"zero", "self, *, fill_value=0", "full_like"},
    {"fill", "self, fill_value|value", "full_like"},
    {"ones_like", "self, *, fill_value=1, " LIKE, "full_like"},
    {"new_zeros", "self, *size, fill_value=0, " FACTORY, "new_full"},
    {"new_ones", "self, *size, fill_value=1, " FACTORY, "new_full"},
    {"arange", "end, *, start=0 is 0, " FACTORY, "arange"},
    {"prims.iota", "end, *, start is 0, step is 1, " FACTORY, "arange"},

    {"_softmax", "self, dim, half_to_float is False", "softmax"},
    {"_log_softmax", "self, dim, half_to_float is False", "log_softmax"},
    {"conv1d conv2d conv3d", CONVOLUTION "dilation=1, groups=1", "convolution"},
    {"conv_transpose1d conv_transpose2d conv_transpose3d",
     CONVOLUTION "output_padding=0, groups=1, dilation=1, *, transposed=True", "convolution"},
    {"_adaptive_avg_pool2d F.adaptive_avg_pool2d", NULL, "adaptive_avg_pool2d"},
    {"_adaptive_avg_pool3d F.adaptive_avg_pool3d", NULL, "adaptive_avg_pool3d"},

    {"F.relu", "self, " IN_PLACE, "relu"},
    {"F.silu", "self, " IN_PLACE, "silu"},
    {"F.mish", "self, " IN_PLACE, "mish"},
    {"F.selu selu", "self, " IN_PLACE ", *, alpha=1.6732632423543772, scale=1.0507009873554805",
     "elu"},
    {"F.hardswish", "self, " IN_PLACE, "hardswish"},
    {"F.hardsigmoid", "self, " IN_PLACE, "hardsigmoid"},
    {"F.elu", "self, alpha=1.0, " IN_PLACE, "elu"},
    {"F.leaky_relu", "self, negative_slope=0.01, " IN_PLACE, "leaky_relu"},
    {"F.hardtanh", "self, min_val=-1.0, max_val=1.0, " IN_PLACE, "hardtanh"},
    {"F.relu6 relu6", "self, " IN_PLACE ", *, min_val=0.0, max_val=6.0", "hardtanh"},
    {"F.sigmoid", NULL, "sigmoid"},
    {"F.tanh", NULL, "tanh"},
    {"F.glu", NULL, "glu"},
    {"F.gelu", NULL, "gelu"},
    {"F.linear", NULL, "linear"},
    {"F.scaled_dot_product_attention", NULL, "scaled_dot_product_attention"},
    {"F.softmax", "self, dim, ~_stacklevel=3, dtype:dtype=None", "softmax"},
    {"F.log_softmax", "self, dim, ~_stacklevel=3, dtype:dtype=None", "log_softmax"},
    {"F.dropout F.dropout1d F.dropout2d F.dropout3d", "self, p=0.5, train|training=True, " IN_PLACE,
     "dropout"},
    {"F.layer_norm", NULL, "layer_norm"},
    {"F.group_norm", NULL, "group_norm"},
    {"F.rms_norm", NULL, "rms_norm"},
    {"F.batch_norm", "self, running_mean, running_var, weight=None, bias=None, training=False, "
     "momentum=0.1, eps=1e-05", "batch_norm"},
    {"F.instance_norm", "self, running_mean=None, running_var=None, weight=None, bias=None, "
     "use_input_stats=True, momentum=0.1, eps=1e-05", "instance_norm"},
    {"F.max_pool1d", MAX_POOL ", return_indices=False is False", "max_pool1d"},
    {"F.max_pool2d", MAX_POOL ", return_indices=False is False", "max_pool2d"},
    {"F.max_pool3d", MAX_POOL ", return_indices=False is False", "max_pool3d"},
    {"F.embedding", "indices|input, weight, no_padding|padding_idx=None is None, "
     "max_norm=None is None, ~norm_type=2.0, scale_grad_by_freq=False, sparse=False", "embedding"},
    {NULL},
};
/* clang-format on */

const char reshaping_in_place[] =
    "_resize_output_ as_strided_ resize_ resize_as_ set_ set_data setattr squeeze_ swapaxes_ "
    "swapdims_ t_ transpose_ unsqueeze_";
