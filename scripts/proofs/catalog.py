"""Families of expressions that look alike. Some compute the same, and some just miss.

Nothing here says which: graphdiff claims, and PyTorch judges. `x`, `z` and `w` stand for any
tensors, the names in FIXTURES for inputs of one shape, and the letters in LITERALS for literals.
An operator that would read out of bounds on other shapes gets only FIXTURES.
"""

from __future__ import annotations

Family = tuple[str, ...]

OPERANDS = ("x", "z", "w")
FIXTURES = {
    "row": ("f32", (1, 2, 4)), "image": ("f32", (1, 2, 4, 4)), "cube": ("f32", (1, 2, 2, 2, 2)),
    "mat": ("f32", (2, 2)), "vec": ("f32", (2,)), "ids": ("i64", (2,)),
}
NUMBERS = ("0", "1", "2", "-1", "0.0", "-0.0", "1.0", "2.0", "0.5", "True", "inf")
LITERALS = {
    "B": ("True", "False"),
    "D": ("0", "1", "-1", "-2"),
    "E": ("0", "1", "-1", "2"),
    "K": NUMBERS,
    "L": NUMBERS,
    "M": ("-3", "-1", "0", "1", "2", "9223372036854775807"),
    "N": ("1", "2", "3"),
    "S": ("[-1]", "[2, -1]", "[-1, 2]", "[1, -1]", "[2, 2]", "[2, 1, -1]", "[2, 2, 2]", "[2]"),
    "T": ("torch.float32", "torch.float32", "torch.float16", "torch.float64", "torch.int64",
          "torch.int32", "torch.bool"),
}


def family(text: str) -> Family:
    return tuple(" ".join(each.split()) for each in text.split(";"))


def for_each(names: str, text: str) -> list[Family]:
    """A family for each name, which takes the place of `$`."""
    return [family(text.replace("$", name)) for name in names.split()]


def paragraphs(text: str) -> list[Family]:
    return [family(paragraph) for paragraph in text.split("\n\n")]


COPIES = family("""
    x.clone(); aten.clone.default(x, memory_format=torch.contiguous_format); x.contiguous();
    aten.lift_fresh_copy.default(x); aten.alias_copy.default(x); aten.alias.default(x); x.detach();
    x.view_as(x); x.reshape_as(x); x.expand_as(x); x.mT.contiguous().mT; x[(Ellipsis,)]; x.to(T);
    x.unsqueeze(D).squeeze(D); aten.slice.Tensor(x, D, 0, 9223372036854775807); x.cpu(); x.float();
    x.type_as(z); torch.cat([x]); F.dropout(x, 0.5, False); aten.dropout.default(x, 0.0, True);
    x.half().float(); x.flatten().view_as(x)""")

VIEWS = paragraphs("""
    x.view(S); x.reshape(S); aten._unsafe_view.default(x, S); aten.view_copy.default(x, S);
    x.contiguous().view(S); x.flatten().unflatten(0, S); x.view(T)

    x.view_as(z); x.reshape_as(z); x.expand_as(z); torch.broadcast_to(x, z.size());
    torch.broadcast_tensors(x, z)[0]; aten.broadcast_tensors.default([z, x])[E]

    torch.pixel_shuffle(image.reshape(8, 2, 2), N); torch.pixel_unshuffle(image, N);
    image.view(2, 2, 2, 2, 2).permute(0, 3, 1, 4, 2).reshape(2, 4, 4);
    image.view(2, 2, 2, 2, 2).permute(0, 2, 4, 1, 3).reshape(1, 8, 2, 2)

    x.flatten(); x.ravel(); x.view(-1); x.reshape(x.numel()); x.flatten(D, E); x.mT.flatten()

    x.squeeze(); x.squeeze(D); aten.squeeze.dims(x, [D, E]); aten.squeeze.dims(x, []);
    x.select(D, 0); aten.squeeze_copy.dim(x, D)

    x.unsqueeze(D); x[None]; x[(Ellipsis, None)]; torch.stack([x], D); x.unsqueeze_(D);
    aten.unsqueeze_copy.default(x, D)

    x.expand(S); torch.broadcast_to(x, S); x.repeat(S); aten.expand.default(x, S, implicit=True);
    aten.expand_copy.default(x, S); x.sum(0, True).expand(ids.sum().item() + 1)

    x.t(); x.T; x.mT; aten.mT.default(x); aten.numpy_T.default(x); x.permute(1, 0); x.t_();
    aten.permute_copy.default(x, [1, 0]); x.transpose(-2, -1); aten.t_copy.default(x)

    x.transpose(D, E); x.swapaxes(D, E); torch.swapdims(x, E, D); x.movedim(D, E);
    torch.moveaxis(x, D, E); x.permute(1, 2, 0); x.transpose_(D, E);
    aten.transpose_copy.int(x, D, E)

    aten.slice.Tensor(x, D, M); aten.slice.Tensor(x, D, 0, M); aten.slice.Tensor(x, D, M, None, N);
    x.narrow(D, M, N); x[slice(M, None, N)]; x[(Ellipsis, slice(None, M, None))];
    aten.slice_copy.Tensor(x, D, M); x.narrow_copy(D, M, N)

    aten.slice_backward.default(x, S, D, M, 9223372036854775807, N); x.expand(S).clone();
    aten.slice_backward.default(x, S, D, 0, 9223372036854775807, 1); x.clone();
    aten.select_backward.default(x, S, D, E)

    x.select(D, M); x[M]; x.unbind(D)[M]; x[(Ellipsis, M)]; x[[M]]; x[(M,)]; x[B];
    x.narrow(D, M, 1).squeeze(D); aten.select_copy.int(x, D, M)

    x.split(N, D)[E]; x.chunk(N, D)[E]; aten.split_with_sizes.default(x, [1, 1], D)[E];
    x.narrow(D, E, N); torch.tensor_split(x, N, D)[E]""") + for_each(
    "dropout feature_dropout alpha_dropout feature_alpha_dropout",
    "torch.$(x, 0.5, False); torch.$(x, 0.5, True); torch.$_(x, 0.5, B)"
) + for_each("dropout1d dropout2d dropout3d", "F.$(x, 0.5, False); F.$(x, 0.5, True)")

JOINS = paragraphs("""
    torch.cat((x.cos(),) + x.split(1)); torch.cat(x.split(1) + (x.cos(),))

    ([x] * 2)[0]; ([x.clone()] * 2)[0]; [x, z][E]

    torch.cat([x, z], D); torch.concat((x, z), dim=D); torch.concatenate([x, z], axis=D);
    torch.stack([x, z], D).flatten(D, E); torch.stack([x, z], D); torch.cat([z, x], D);
    torch.cat([x.unsqueeze(D), z.unsqueeze(D)], D)

    x.repeat_interleave(N, D); torch.stack([x, x], 1).flatten(0, 1); x.repeat_interleave(ids, D);
    x.unsqueeze(1).expand(-1, N, -1).flatten(0, 1)

    torch.diff(x); x.diff(N, D); torch.diff(x, prepend=z); torch.diff(torch.cat([z, x], -1));
    aten.slice.Tensor(x, -1, 1) - aten.slice.Tensor(x, -1, 0, -1)""")

UNARY = for_each(
    "abs acos acosh asin asinh atan atanh bitwise_not ceil cos cosh digamma erf erfc erfinv exp "
    "exp2 expm1 floor frac lgamma log log10 log1p log2 logical_not neg reciprocal relu round rsqrt "
    "sgn sigmoid sign sin sinc sinh sqrt tan tanh trunc",
    "aten.$.default(x); torch.$(x); x.$_(); x.clone().$_(); x.flatten().$().view_as(x)"
) + for_each("isfinite isinf isnan signbit", "aten.$.default(x); x.$()") + for_each(
    "relu silu mish selu hardswish hardsigmoid elu leaky_relu hardtanh relu6",
    "aten.$.default(x); F.$(x); F.$(x, inplace=True); F.$(x, True); aten.$_.default(x.clone())"
) + for_each("sigmoid tanh gelu", "F.$(x); aten.$.default(x)")

BINARY = for_each(
    "add sub mul div eq ne lt le gt ge bitwise_and bitwise_or bitwise_xor remainder fmod pow "
    "floor_divide copysign xlogy bitwise_left_shift bitwise_right_shift",
    "torch.$(x, z); aten.$(z, x); x.$_(z); x.clone().$_(z); torch.$(x, K); x.$_(K);"
    "aten.$(x, K); x.$(z.expand_as(x)); x.$(z.view(1)); torch.$(x.clone(), z, out=w)"
) + for_each(
    "logical_and logical_or logical_xor fmax fmin atan2 hypot logaddexp",
    "torch.$(x, z); aten.$.default(z, x); x.$(z.expand_as(x))"
) + for_each("max min", "torch.$(x, z); torch.$imum(x, z); aten.$.other(z, x)") + paragraphs("""
    x + z; z + x; torch.add(x, z, alpha=K); torch.add(z, x, alpha=K); operator.iadd(x, z); x + K;
    K + x; aten.add.Scalar(x, K, L); torch.add(x, K, z); x + torch.full([], K)

    x - z; torch.subtract(x, z); torch.rsub(z, x); torch.rsub(input=x, other=z); K - x;
    aten.rsub.Scalar(x, K); torch.rsub(z, x, alpha=L); torch.sub(x, z, alpha=L);
    operator.isub(x, z)

    x * z; torch.multiply(z, x); operator.imul(x, z); x * K; K * x; x * z.sum().item()

    mat.element_size() * 50000 * x.half().sin();
    torch.mul(mat.element_size() * 50000, x.half().sin())

    x / z; torch.true_divide(x, z); x.divide(z); x // z; torch.floor_divide(x, z); K / x;
    torch.div(K, x); torch.div(x, z, rounding_mode='floor'); operator.itruediv(x, z)

    x % z; torch.remainder(x, z); K % x; torch.remainder(K, x); operator.imod(x, z); x.fmod(z);
    x % N

    x ** 2; x.square(); x.pow(2.0); x * x; x.square_(); operator.pow(K, x); torch.pow(K, x)

    -x; torch.negative(x); x.neg(); 0 - x; operator.abs(x); x.absolute(); x.abs(); ~x;
    x.bitwise_not()

    x & z; aten.__and__.Tensor(z, x); x | z; aten.__or__.Tensor(z, x); x ^ z;
    aten.__xor__.Tensor(z, x); operator.iand(x, z); operator.ior(x, z)

    x << N; aten.__lshift__.Scalar(x, N); x.bitwise_left_shift(N); x >> N;
    aten.__rshift__.Scalar(x, N); x.bitwise_right_shift(N)

    x == z; z.eq(x); x != z; torch.not_equal(z, x); x == K; K == x

    x < z; z > x; x.less(z); z.greater(x); torch.gt(input=x, other=z); z.gt(other=x); x < K; K > x

    x <= z; z >= x; x.less_equal(z); z.greater_equal(x); torch.ge(input=x, other=z); z.ge_(x)

    x.clamp(K, L); x.clip(K, L); F.hardtanh(x, K, L); x.clamp(min=K); x.clamp_min(K);
    x.clamp(max=K); x.clamp_max(K); x.clamp_min_(K)

    x.clamp(min=z); x.clamp_min(z); x.clamp(max=z); x.clamp_max(z); x.maximum(z)

    F.relu6(x); F.hardtanh(x, 0.0, 6.0); F.hardtanh(x, 0, 6); x.clamp(0.0, 6.0)

    F.elu(x, K); aten.elu.default(x, K); F.leaky_relu(x, K); aten.leaky_relu.default(x, K)

    F.gelu(x, approximate='tanh'); aten.gelu.default(x); torch._C._nn.gelu(x, approximate='none')

    F.gelu(x @ z); aten.gelu.default((x @ z).mT).mT; aten.gelu.default(x @ z, approximate='tanh')

    torch._C._nn.softplus(x); aten.softplus.default(x, 1, 20); aten.softplus.default(x, K)

    x.nan_to_num(); torch.nan_to_num(x, K); torch.nan_to_num(x, posinf=K); x.nan_to_num_(K)

    x.lerp(z, w); torch.lerp(x, z, K); x.lerp_(z, K); x.lerp(z, w.expand_as(x))

    x.addcmul(z, w); torch.addcmul(x, z, w, value=K); x.addcdiv(z, w); x.addcdiv_(z, w, value=1);
    x + z * K * w; x + z * 1 / w

    x * K; x + K; x.clone(); x.clone().mul_(K)

    torch._weight_norm(mat, vec.view(2, 1), D); torch._weight_norm(mat, vec.view(1, 2), E);
    mat * (vec.view(2, 1) / mat.pow(2).sum(1, True).pow(0.5))

    F.silu(x); x * x.sigmoid(); x.sigmoid().mul_(x)

    F.hardswish(x); x * (x + 3).clamp(0).clamp(None, 6) / 6; F.hardsigmoid(x);
    (x + 3).clamp(0).clamp(None, 6) / 6

    F.mish(x); x * torch.where(x > 20, x, x.exp().log1p()).tanh();
    x * aten.softplus.default(x).tanh()

    aten.softplus.default(x, K, L); torch.where(x * K > L, x, (x * K).exp().log1p() / K)

    F.selu(x); aten.elu.default(x, 1.6732632423543772, 1.0507009873554805)

    torch.prelu(x, vec); torch.where(x > 0, x, vec * x); torch.where(x > 0, x, vec.view(2, 1) * x)

    aten.glu.default(x, D); F.glu(x, D); x.chunk(2, D)[0] * x.chunk(2, D)[1].sigmoid()

    x.outer(z); x.unsqueeze(1) * z

    torch.where(z > 0, x, w); x.where(z > 0, w); torch.where(z > 0, w, x); x.masked_fill(z > 0, w)

    x.masked_fill(z > 0, K); x.masked_fill_(z > 0, K); torch.where(z > 0, K, x);
    torch.where(z > 0, torch.scalar_tensor(K, dtype=T), x); torch.where(z > 0, torch.full([], K), x)

    torch.where(x > 0, K, L); torch.where(x > 0, torch.full([], K), torch.full([], L))""")

CASTS = paragraphs("""
    x.to(T); x.to(dtype=T); x.type(T); aten._to_copy.default(x, dtype=T); x.to('cpu', T);
    prims.convert_element_type.default(x, T); x.to(T, copy=True); x.type_as(z); x.to(z);
    x.float().to(int).float(); x.float().to(int)

    x.float(); x.double(); x.half(); x.bfloat16(); x.long(); x.int(); x.bool(); x.to(T); x.cpu();
    x.type(None)

    torch.full([2], K); torch.full([2], K, dtype=T); torch.zeros(2); torch.ones(2);
    torch.zeros([2], dtype=T); torch.ones(2, dtype=T); torch.scalar_tensor(K).expand(2)

    torch.zeros_like(x); torch.ones_like(x); torch.full_like(x, K); x.new_zeros(x.size(0));
    x.new_ones([x.size(0)]); x.new_full([x.size(0)], K); torch.full_like(x, K, dtype=T)

    torch.arange(N); torch.arange(0, N); aten.arange.start_step(0, N, 1, dtype=T); torch.arange(K);
    torch.arange(x.size(0)); torch.arange(0, x.size(D), N);
    prims.iota.default(N, start=0, step=1, dtype=T, device='cpu', requires_grad=False)""")

PRODUCTS = paragraphs("""
    x @ z; torch.matmul(x, z); x.mm(z); torch.bmm(x, z); z @ x; operator.imatmul(x, z);
    F.linear(x, z.t()); torch.bmm(x[None], z[None])[0]; torch.bmm(x, z.expand_as(x))

    F.linear(x, z, w); torch._C._nn.linear(x, z) + w; torch.addmm(w, x, z.t()); x @ z.t() + w;
    torch.addmm(w, x, z); torch.addmm(w, x, z.t(), beta=K); w.addmm_(x, z.t());
    torch.baddbmm(w, x[None], z.t()[None])[0]; torch.baddbmm(w, x[None], z[None], alpha=K)

    torch.baddbmm(w, x[None], z[None], beta=1.0, alpha=K); w + x[None] @ z[None] * K;
    torch.baddbmm(w, x[None], z[None], beta=L, alpha=K); x[None] @ z[None] * K

    torch.einsum('ij,jk->ik', x, z); torch.einsum('ij,jk->ki', x, z).t(); x @ z;
    aten.einsum.default('jk,ij->ik', [z, x]); torch.einsum('bij,bjk->bik', x, z);
    torch.einsum('ij,j->i', x, z); torch.einsum('i,i->', x, z); torch.einsum('ij,lk->ik', x, z)

    torch.einsum('ij,ij->ij', x, z); x * z; torch.einsum('i,j->ij', x, z); x.outer(z);
    torch.einsum('ij,j->ij', x, z); torch.einsum('ij->ji', x); x.t(); torch.einsum('ij->i', x)

    torch.einsum('abij,acjk->acikb', image, image.cos());
    (image.cos().mT.reshape(8, 4) @ image.permute(3, 2, 1, 0).reshape(4, 8)).view(
        1, 2, 4, 4, 2).transpose(2, 3);
    torch.einsum('abij,acjk->abick', image, image.cos()).permute(0, 3, 2, 4, 1);
    torch.einsum('abij,abkj->kbia', image, image.cos());
    (image.cos() @ image.mT).permute(2, 1, 3, 0)

    F.scaled_dot_product_attention(x, z, z); aten.scaled_dot_product_attention.default(x, z, z);
    F.scaled_dot_product_attention(x, z, z, is_causal=B);
    F.scaled_dot_product_attention(x, z, z, dropout_p=0.5)

    aten.scaled_dot_product_attention.default(image, image.cos(), image, image > 0);
    F.scaled_dot_product_attention(image.mT.contiguous().mT, image.cos(), image, image > 0)

    aten.scaled_dot_product_attention.default(image @ image, image @ image.mT, image @ image,
        is_causal=B);
    F.scaled_dot_product_attention(image.mT.contiguous().mT @ image, image @ image.mT,
        image @ image, is_causal=B)""")

LAYERS = for_each(
    "softmax log_softmax", "x.$(D); F.$(x, D); aten._$.default(x, D, False); x.$(D, T);"
    "F.$(x.to(T), dim=E); aten._safe_softmax.default(x, D)"
) + [family(text) for rank, data in enumerate(("row", "image", "cube"), 1)
     for kernel in [f"mat.view({[2, 2] + [1] * rank})"] for text in (
    f"torch.conv{rank}d({data}, {kernel}, vec, N); torch.conv_transpose{rank}d({data}, {kernel},"
    f" vec, N); aten.convolution.default({data}, {kernel}, vec, [N], [0], [1], B, [0], 1)",
)] + [family(text) for name, data, depth in (("2d", "image", ""), ("3d", "cube", ", N"))
      for text in (
    f"F.max_pool{name}({data}, 2); torch.max_pool{name}({data}, 2, N);"
    f"aten.max_pool{name}_with_indices.default({data}, [2])[E]",
    f"torch._C._nn.avg_pool{name}({data}, 2); aten.avg_pool{name}.default({data}, [2], [N])",
    f"F.adaptive_avg_pool{name}({data}, N); {data}.mean([-1, -2], True);"
    f"aten.adaptive_avg_pool{name}.default({data}, [N, N{depth}]);"
    f"aten._adaptive_avg_pool{name}.default({data}, [N, N{depth}])",
)] + paragraphs("""
    F.max_pool1d(row, 2); torch.max_pool1d(row, [2], N); torch.max_pool1d(row, 2, [], 1, N, B);
    F.max_pool2d(row.unsqueeze(-2), (1, 2), (1, N)).squeeze(-2); F.max_pool2d(row, (1, 2));
    F.max_pool2d(row.unsqueeze(-2), (1, 2), [], (0, 1), (1, N), B).squeeze(-2)

    torch.avg_pool1d(row, 2); aten.avg_pool1d.default(row, [2], [N], [1], False, B);
    aten.avg_pool2d.default(row.unsqueeze(-2), [1, 2], [1, N], [0, 1], False, B).squeeze(-2)

    torch.adaptive_avg_pool1d(x, N); x.unsqueeze(-2).mean([-1, -2], True).squeeze(-2)

    F.layer_norm(x, (2,)); torch.layer_norm(x, [2], z, w); F.layer_norm(x, (2,), z, w, 0.5);
    aten.native_layer_norm.default(x, [2], None, None, 1e-05)[E]; F.rms_norm(x, (2,))

    torch.rms_norm(x, [2]); torch.rms_norm(x, [2], z, 0.5); torch.rms_norm(x, [2, 2], z, 0.5);
    x * (x.pow(2).mean(-1, True) + 0.5).rsqrt() * z

    F.batch_norm(row, vec, vec.abs()); F.batch_norm(row, vec, vec.abs(), training=B);
    torch.batch_norm(row, None, None, vec, vec.abs(), B, 0.5, 1e-05, False);
    aten._native_batch_norm_legit_no_training.default(row, None, None, vec, vec.abs(), 0.1,
        1e-05)[0]

    F.batch_norm(row, None, None, vec, training=True);
    torch.batch_norm(row, vec, None, None, None, True, 0.5, 1e-05, False);
    aten._native_batch_norm_legit.no_stats(row, vec, None, True, 0.1, 1e-05)[0]

    F.instance_norm(row); F.instance_norm(row, vec, vec.abs()); F.instance_norm(row, weight=vec);
    torch.instance_norm(row, vec, None, None, None, True, 0.1, 1e-05, False);
    F.batch_norm(row, None, None, vec.repeat(1), training=True)

    F.instance_norm(image[0], weight=row.view(8).narrow(0, 0, 4));
    F.batch_norm(image[0].reshape(1, 8, 4), None, None, row.view(8).narrow(0, 0, 4).repeat(2),
        training=True).view(2, 4, 4)

    torch.conv1d(row, row.narrow(2, 0, N), None, 1, 'same', 2);
    torch.conv1d(row, row.narrow(2, 0, N), None, 1, E, 2);
    torch.conv1d(row, row.narrow(2, 0, N), None, 1, 'valid', 2)

    F.pad(row, (1, 2), 'reflect'); aten.pad.default(row, [1, 2], 'replicate');
    aten.index.Tensor(row, [None, None, torch.arange(-1, 6, device='cpu').clamp(0, 3)]);
    aten.index.Tensor(row, [None, None, 3 - (3 - torch.arange(-1, 6, device='cpu').abs()).abs()])

    F.group_norm(image, N); torch.group_norm(image, N, vec);
    aten.native_group_norm.default(image, None, None, 1, 2, 16, N, 1e-05)[0]

    F.embedding(ids, x); aten.embedding.default(x, ids); F.embedding(ids, x, D); x[ids];
    F.embedding(ids, x, max_norm=0.5); x.index_select(D, ids); aten.index.Tensor(x, [ids]);
    x.gather(D, ids)

    aten.constant_pad_nd.default(x, [1, 0]); torch.constant_pad_nd(x, [1, 0], K); F.pad(x, (1, 0));
    F.pad(x, (0, 0)); aten.pad.default(x, [0, 0]); F.pad(x, (1, 0), value=K);
    aten.pad.default(x, [1, 0], 'constant', L); F.pad(x, (1, 0), 'replicate');
    aten.pad.default(x, [1, 0], 'circular'); F.pad(x, (1, 0), 'reflect', K);
    aten.pad.default(x, [1, 0], 'reflect', 0.0)""")

LOSSES = paragraphs("""
    aten.mse_loss.default(x, z, E); (x - z).pow(2).mean(); (x - z).pow(2); (x - z).pow(2).sum()

    aten.l1_loss.default(x, z, E); (x - z).abs().mean(); (x - z).abs(); (x - z).abs().sum()

    aten.log_sigmoid.default(x);
    torch.minimum(torch.zeros([], device='cpu'), x) - (-x.abs()).exp().log1p()

    torch.binary_cross_entropy_with_logits(x, z, None, None, E);
    (1 - z) * x - aten.log_sigmoid.default(x); ((1 - z) * x - aten.log_sigmoid.default(x)).mean()

    aten.nll_loss.default(x, ids, None, E, D); aten.nll_loss_nd.default(x, ids, None, 1, D);
    torch.where(ids != D, -x.gather(1, torch.where(ids != D, ids, 0)[(Ellipsis, None)]).view(2), 0);
    aten.nll_loss.default(x, ids, None, 0, D).sum() / (ids != D).sum().to('cpu', torch.float32)

    aten.cross_entropy_loss.default(x, ids, None, E, D);
    aten.nll_loss.default(x.log_softmax(1), ids, None, E, D)

    aten.linalg_vector_norm.default(x, K, [D], B); x.pow(K).sum(D, B).pow(0.5)""")

REDUCTIONS = for_each(
    "sum mean nansum amax amin logsumexp any all",
    "x.$(); x.$(D); torch.$(x, [D, E]); aten.$(x, [E, D], B); x.$(dim=D, keepdim=B); aten.$(x, [])"
) + for_each("argmax argmin", "x.$(); x.$(D); aten.$.default(x, E, B)") + for_each(
    "max min", "x.$(); aten.$.default(x); x.$(D)[E]; aten.$.dim(x, D, B)[E]; x.topk(1, D, B)[E]"
) + for_each("cumsum cumprod", "x.$(D); torch.$(x, E, dtype=T); x.$_(D)") + for_each(
    "tril triu", "x.$(); torch.$(x, D); x.$_(); x.cpu().$(D);"
    "torch.where(torch.arange(2, device='cpu') - torch.arange(2, device='cpu').view(2, 1)"
    " <= D, x.cpu(), 0)") + paragraphs("""
    x.flip([D]); torch.flip(x, [D, E]); x.flip((E, D)); x.flipud()

    x.cpu().roll([E], [D]); x.roll([E, 1], [D, 0]);
    x.cpu().index_select(D, (torch.arange(2, device='cpu') + 1).fmod(2))""")

WRITES = paragraphs("""
    x.copy_(z); aten.copy.default(x, z); x.clone().copy_(z); x.copy_(z.clone())

    x.fill_(K); torch.fill(x, K); x.zero_(); aten.zero.default(x); torch.full_like(x, K);
    x.fill_(z); torch.zeros_like(x); x.clone().fill_(K)

    x.index_put_([ids], z); x.index_put([ids], z); x.index_put([ids], z, B);
    x.index_put([ids], z, True)

    vec.index_put([torch.stack([ids, ids.flip([0])])], mat);
    vec.index_put([torch.stack([ids, ids.flip([0])])], mat.mT.contiguous().mT)

    x.add_(1); x.add(1); x.view(-1).add_(1); x[0].add_(1); x.detach().add_(1); x.detach_();
    x.contiguous().add_(1); operator.setitem(x, 0, 1); x.split(1)[0].add_(1)

    x.masked_fill_(ids > 0, 3); x.masked_fill(ids > 0, 3)""")

# What shows a tensor's strides or its place in memory.
OBSERVERS = paragraphs("""
    x.as_strided([2], [1]); x.as_strided([2], [1], 0); x.as_strided([2], [0]); x.view(-1)

    x.mean(D, B).as_strided([2], [1]); x.mean(D, B);
    x.mT.contiguous().mT.mean(D, B).as_strided([2], [1])

    (x @ z).as_strided([2, 2], [2, 1]); x @ z; (x @ z).mT.as_strided([2, 2], [1, 2]).mT;
    F.linear(x, z.mT).as_strided([2, 2], [2, 1]);
    (x @ z).mT.contiguous().as_strided([2, 2], [1, 2]).mT

    row.unfold(2, 2, 1).select_scatter(mat[None], 2, 0);
    row.unfold(2, 2, 1).clone().select_scatter(mat[None], 2, 0)

    x.sum().expand(20).argsort(); x.sum().expand(20).clone().argsort();
    x.sum().expand(20).sort()[1]; x.sum().expand(20).clone().sort()[1]

    x.stride(); x.storage_offset(); x.is_contiguous(); x.is_set_to(z); x.is_set_to(x)

    x.size(D); aten.sym_size.int(x, D); x.shape[D]; x.size()[E]; x.numel(); x.dim(); x.ndim;
    aten.sym_numel.default(x); x.size(0) * x.size(-1); x.size(D) // 2 * 2; x.size(D) + 1 - 1

    x.size() == (2, 2); x.size() == [2, 2]; aten.size(x) == (2, 2); x.size(0) > N; N < x.size(0)

    x.item(); aten._local_scalar_dense.default(x); x.sum().item()

    torch.broadcast_tensors(x, z); x.split(1); x.sort()""")

# Of these the table says only that strides do not matter, and whether they may give a view.
OTHERS: list[Family] = [(each,) for each in family("""
    aten._log_softmax_backward_data.default(mat, mat.cos(), D, torch.float32); x.addmv(z, vec);
    aten._softmax_backward_data.default(mat, mat.cos(), D, torch.float32); x.argsort();
    torch.bucketize(x, torch.arange(3)); torch.celu(x); x.dot(z);
    aten.col2im.default(row, [2, 2], [1, 1], [1, 1], [0, 0], [1, 1]); x.logit(); x.mv(vec);
    aten.convolution_backward.default(image, image, mat.view(2, 2, 1, 1), [2], [1], [0], [1], False,
        [0], 1, [True, True, True])[E];
    aten.cross_entropy_loss.default(x, ids, vec); F.cross_entropy(x, ids); F.mse_loss(x, z);
    aten.embedding_dense_backward.default(x, ids, 2, -1, False);
    torch.grid_sampler_2d(image, mat.view(1, 1, 2, 2), 0, 0, False); F.normalize(x);
    aten.im2col.default(image, [2, 2], [1, 1], [0, 0], [1, 1]); x.index_add(D, ids, z);
    x.index_copy(D, torch.arange(2), z); x.nonzero(); x.masked_scatter(x > 0, z);
    aten.linalg_vector_norm.default(x, dtype=torch.float64);
    aten.one_hot.default(ids, 3); x.prod(); x.roll(E); x.std();
    aten.native_layer_norm_backward.default(mat, mat, [2], vec, vec, vec, vec,
        [True, True, True])[E];
    aten.native_layer_norm_backward.default(mat, mat, [2], mat.sum(0), mat.sum(1), vec, vec,
        [True, True, True])[E];
    aten.native_batch_norm_backward.default(mat, mat, vec, vec, vec, vec, vec, B, 0.5,
        [True, True, True])[E];
    aten.nll_loss_forward.default(x, ids, None, 1, -100)[0]; x.var();
    aten.reflection_pad1d.default(x, [0, E]); aten.reflection_pad2d.default(image, [E, 0, 0, 0]);
    x.repeat_interleave(N); aten.replication_pad2d.default(image, [E, 0, 0, 0]); x.sort()[E];
    x.scatter(0, ids, K); x.scatter_add(0, ids, z); x.scatter_reduce(0, ids, z, 'sum');
    torch.searchsorted(torch.arange(3), x); x.slice_scatter(z, D);
    x.select_scatter(z[0], 0, D);
    aten.sigmoid_backward.default(x, z); aten.tanh_backward.default(x, z); torch.var_mean(x)[E];
    aten.threshold_backward.default(x, z, 0); x.diagonal(); x.unfold(D, N, 1);
    aten.upsample_bicubic2d.default(image, [4, 4], False);
    aten.einsum.default('ij->ji', [x], path=[]);
    aten.upsample_bilinear2d.default(image, [4, 4], False); F.interpolate(image, None, 2);
    aten.upsample_nearest1d.vec(row, None, [2.0]); aten.upsample_nearest2d.vec(image, None, [2, 1]);
    aten.upsample_nearest3d.vec(cube, None, [2.0, 1.0, 1.0])""")]

REGIONS = paragraphs("""
    higher_order.wrap_with_set_grad_enabled(False, lambda a: (a.cos(),), x)[0]; x.cos();
    higher_order.wrap_with_autocast('cpu', torch.bfloat16, B, False, lambda a: (a.cos(),), x)[0]

    higher_order.wrap_with_autocast('cpu', torch.bfloat16, B, False, lambda a: (a @ a,), x)[0];
    x @ x; higher_order.wrap_with_set_grad_enabled(B, lambda a: a.matmul(a), x)

    higher_order.wrap_with_set_grad_enabled(False, lambda a: (a.add_(1), a), x)[E]; x.add_(1);
    higher_order.wrap(lambda a: (a.add_(1), a), x)[E]; higher_order.wrap(lambda a: (a, a), x)[E];
    higher_order.wrap(lambda a: (a.clone(), a), x)[E]; higher_order.wrap(lambda a, b: (a, b), x, z)
    """)

# Too slow for random programs, as PyTorch traces their graphs.
CONTROL_FLOW = [(each,) for each in family("""
    higher_order.cond(vec.sum() > 0, lambda a: (a.cos(),), lambda a: (a.sin(),), (mat,))[0];
    higher_order.while_loop(lambda a: a.sum() < -1, lambda a: (a.abs(),), (mat,), ())[0];
    higher_order.map_impl(lambda a: (a.cos(),), [mat], [])[0];
    higher_order.scan(lambda a, b: (a.add(b), a.sub(b)), [vec], [mat], ())[1];
    higher_order.associative_scan(lambda a, b: (a.add(b),), [mat], ())[0];
    higher_order.tag_activation_checkpoint(lambda a: (a.cos(),), mat, use_reentrant=False)[0];
    higher_order.invoke_subgraph(lambda a: (a.cos(),), 'subgraph_0', mat)[0]""")]

DRAWS = paragraphs("""
    torch.rand([2]); torch.randn([2]); torch.randint(9, [2]); torch.randperm(2); torch.zeros(2)

    torch.rand_like(x); torch.randn_like(x); torch.randint_like(x, 9); torch.normal(x, 1.0);
    torch.bernoulli(x, 0.5); torch.poisson(x.sigmoid()); torch.multinomial(x.sigmoid(), 1);
    x.normal_()

    F.dropout(x); F.dropout(x, 0.5, B); aten.dropout.default(x, 0.5, B); F.dropout(x, 0.0);
    aten.native_dropout.default(x, 0.5, B)[E]; F.dropout(x, 0.5, B, True)""") + [
    (each,) for each in family("""
    aten.scaled_dot_product_attention.default(image, image, image, None, 0.5);
    aten._scaled_dot_product_flash_attention_for_cpu.default(image.contiguous(),
        image.contiguous(), image.contiguous())[0]""")
] + for_each("rnn_relu rnn_tanh",
             "torch.$(mat[None], mat[None], [mat, mat], False, 1, 0.5, B, False, False)[0]") + [
    (f"torch.{name}(mat[None], {state}, [mat.repeat({gates}, 1), mat.repeat({gates}, 1)], False, 1,"
     " 0.5, B, False, False)[0]",)
    for name, state, gates in (("gru", "mat[None]", 3), ("lstm", "[mat[None], mat[None]]", 4))]

# Nothing reads what these give.
STATEMENTS = paragraphs("""
    aten._assert_tensor_metadata.default(x, dtype=T); aten._assert_async.msg(x.new_ones(1), 'no');
    aten._assert_tensor_metadata.default(x, [2, 2], [2, 1]); self._guards_fn(x);
    aten._assert_tensor_metadata.default(x, None, None, T, device='cpu', layout=torch.strided)

    torch._assert(x.size(0) > 0, 'no'); aten._assert_scalar.default(x.size(0) > 0, 'no');
    torch._check(x.size(0) > 0); torch._check_is_size(x.size(0));
    aten.sym_constrain_range.default(x.size(0));
    aten.sym_constrain_range_for_size.default(x.size(0))

    torch._C._log_api_usage_once('proofs')

    torch._C._set_grad_enabled(B); torch._C._set_grad_enabled(True)""")

PURE = ([COPIES] + VIEWS + JOINS + UNARY + BINARY + CASTS + PRODUCTS + LAYERS + LOSSES + REDUCTIONS
        + WRITES + OBSERVERS + OTHERS + REGIONS + CONTROL_FLOW)
EFFECTS = DRAWS + STATEMENTS
# A random step first picks one of these, so that views and writes are common.
TOPICS = ([COPIES], [COPIES], VIEWS, VIEWS, VIEWS, JOINS, UNARY, BINARY, BINARY, CASTS, PRODUCTS,
          LAYERS, LOSSES, REDUCTIONS, WRITES, WRITES, OBSERVERS, OTHERS, REGIONS, DRAWS, STATEMENTS)
