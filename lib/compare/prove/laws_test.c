/* Each law, and for each side condition a pair that only it keeps apart. */
#include "compare/prove/testing.h"

#include "compare/prove/parameters.h"

#define X "x: f32[4, 4]"
#define XZ "x: f32[4, 4], z: f32[4, 4]"
#define CUBE "x: f32[2, 3, 4]"
#define SYMBOLIC "x: f32[s0, s1]"
#define LINEAR "x: f32[2, 3, 4], w: f32[4, 4], b: f32[4]"
#define IMAGE "x: f32[1, 2, 4, 4], w: f32[2, 2, 1, 1], m: f32[2], v: f32[2]"
#define MASKED "x: f32[4], c: b8[4]"
#define COPY "y = aten.clone.default(x)"

static void assert_well_formed(const char *text)
{
    struct arena arena = {0};
    struct terms terms;
    struct arg literal;
    size_t counted = 0;
    terms_init(&terms, &arena);
    const law_parameters parameters = parameters_parse(&arena, text ? text : "");
    for (size_t i = 0; i < parameters.len; i++) {
        const struct slice fallback = parameters.at[i].fallback;
        counted += parameter_counts(&parameters.at[i]);
        if (fallback.len > 0 && !literal_parse(&terms, fallback, NULL, &literal))
            fail_msg("a default is not understood: %s", text);
    }
    assert_true(counted <= MOST_PARAMETERS);
    arena_free(&arena);
}

static bool has_law(const char *name)
{
    for (const struct law *law = laws; law->names; law++)
        if (law->parameters && slice_among(slice_of(name), law->names))
            return true;
    return false;
}

TEST(the_table_is_well_formed)
{
    for (const struct law *law = laws; law->names; law++)
        assert_well_formed(law->parameters);
    for (const struct synonym *synonym = synonyms; synonym->names; synonym++) {
        assert_well_formed(synonym->parameters);
        assert_true(has_law(synonym->means));
    }
}

TEST(copies_do_nothing)
{
    same(X, "y = x.contiguous()", COPY);
    same("x", "y = aten.alias.default(x)", "y = aten.lift_fresh_copy.default(x)");
    same(X, "y = x.clone(memory_format = torch.channels_last)", COPY);
}

TEST(dropout_does_nothing_only_when_it_does_not_train)
{
    same(X, "y = aten.dropout.default(x, 0.5, False)", COPY);
    same(X, "y = F.dropout(x, 0.5, False, False)", COPY);
    same(X, "y = F.dropout(x, p = 0.0)", COPY);
    same(X, "y = aten.dropout_.default(x, 0.5, False)", COPY);
    same(X, "y = F.dropout(x, 0.5, False, True); return (y,)", "return (x,)");
    apart(X, "y = F.dropout(x, 0.5, True, True)", COPY);
    apart(X, "y = aten.dropout.default(x, 0.5, True)", COPY);
    apart(X, "y = F.dropout(x, 0.5)", COPY);
    apart(X, "y = F.dropout2d(x, 0.5, True)", COPY);
}

TEST(chains_of_reshapes_are_one)
{
    same(CUBE, "a = x.view(6, 4); b = a.unsqueeze(0); y = b.reshape([2, 12])",
         "y = torch.flatten(x, 1)");
    same(CUBE, "y: f32[6, 4] = x.view(-1, 4)", "y = x.flatten(0, -2)");
    same(CUBE, "y = x.unflatten(2, (2, 2))", "y = aten._unsafe_view.default(x, [2, 3, 2, 2])");
    same("x: f32[4, 4], z: f32[16]", "y = x.view_as(z)", "y = x.ravel()");
    same(CUBE, "a = x.unsqueeze(-1); y = a.squeeze()", COPY);
    same(CUBE, "a = x.unsqueeze(1); y = aten.squeeze.dims(a, [0, 1])", COPY);
    apart(CUBE, "y = x.view(3, 2, 4)", "y = x.transpose(0, 1)");
    apart(CUBE, "y = x.view(6, 4)", "y = x.view(4, 6)");
    apart(CUBE, "y: i32[2, 3, 4] = x.view(torch.int32)", "y: i32[2, 3, 4] = x.to(torch.int32)");
}

TEST(a_reshape_keeps_the_order_of_a_transpose)
{
    same(X, "a = x.t(); y = a.reshape(16)", "a = x.t(); b = a.contiguous(); y = b.view(16)");
    apart(X, "a = x.t(); y = a.reshape(16)", "y = x.reshape(16)");
}

TEST(a_symbolic_size_may_be_one)
{
    apart(SYMBOLIC, "y = x.squeeze(0)", COPY);
    apart(SYMBOLIC, "y = x.squeeze()", COPY);
}

TEST(transposes_are_permutations)
{
    same(X, "y = x.t()", "y = aten.permute.default(x, [1, 0])");
    same(CUBE, "y = x.transpose(-1, 1)", "y = x.permute(0, 2, 1)");
    same(CUBE, "y = x.mT", "y = torch.swapaxes(x, 1, 2)");
    same(CUBE, "y = x.T", "y = x.permute(2, 1, 0)");
    same(CUBE, "y = x.movedim(0, 2)", "y = x.permute(1, 2, 0)");
    apart("x: f32[2, 2, 2]", "y = x.movedim(0, 2)", "y = x.transpose(0, 2)");
    apart(X, "y = x.t()", COPY);
    apart("x", "y = x.transpose(0, 1)", "y = x.transpose(-2, -1)");
}

TEST(expand_is_broadcasting)
{
    same("x: f32[1, 4], z: f32[4, 4]", "a = x.expand(4, -1); y = a * z", "y = x * z");
    same("x: f32[4], z: f32[4, 4]", "y = x.expand_as(z)", "y = torch.broadcast_to(x, (4, 4))");
    apart("x: f32[4], z: f32[4, 4]", "a = x.unsqueeze(1); y = a * z", "y = x * z");
    apart("x: f32[s0], z: f32[s1]", "y = x * z", "a = z.expand_as(x); y = x * a");
}

TEST(only_a_full_slice_does_nothing)
{
    apart(SYMBOLIC, "y = aten.slice.Tensor(x, 0, 0, 4); n = y.size(0); return (n,)",
          "n = 2 + 2; return (n,)");
    same("x", "y = aten.slice.Tensor(x, 0, 0, 9223372036854775807)", COPY);
    same(X, "y = aten.slice.Tensor(x, 1, -9, 4)", COPY);
    same(SYMBOLIC, "n = x.size(0); y = aten.slice.Tensor(x, 0, 0, n)", COPY);
    apart(SYMBOLIC, "n = x.size(1); y = aten.slice.Tensor(x, 0, 0, n)", COPY);
    apart(SYMBOLIC, "y = aten.slice.Tensor(x, 0, 0, 4)", COPY);
    apart("x", "y = aten.slice.Tensor(x, 0, 0, 9223372036854775807, 2)", COPY);
    apart("x", "y = aten.slice.Tensor(x, 0, 1)", COPY);
    apart(X, "y = aten.slice.Tensor(x, 0, 0, -1)", COPY);
}

TEST(the_gradient_of_a_full_slice_is_a_copy)
{
    same(X, "y = aten.slice_backward.default(x, [4, 4], 1, 0, 9223372036854775807, 1)", COPY);
    apart(X, "y = aten.slice_backward.default(x, [2, 4, 4], 1, 0, 9223372036854775807, 1)", COPY);
    apart("x", "y = aten.slice_backward.default(x, [4, 4], 1, 0, 9223372036854775807, 1)", COPY);
    apart("x: f32[1]", "y = aten.slice_backward.default(x, [4], 0, 1, 9223372036854775807, 1)",
          "a = x.expand(4); y = a.clone()");
}

TEST(slices_narrow_and_select_agree)
{
    same(X, "y = aten.slice.Tensor(x, 1, -3, -1)", "y = x.narrow(-1, 1, 2)");
    same(X, "y = x.select(0, -1)", "a = x.narrow(0, 3, 1); y = a.squeeze(0)");
    same(CUBE, "y = x[(Ellipsis, slice(1, None, 2))]", "y = aten.slice.Tensor(x, 2, 1, 4, 2)");
    same(CUBE, "y = x[(None, 1)]", "y = x.narrow(0, 1, 1)");
    apart(X, "y = x.narrow(0, 1, 2)", "y = x.narrow(0, 2, 2)");
    apart(X, "y = x[[0, 1]]", "y = x[(0, 1)]");
    apart(X, "y = x[True]", "y = x[1]");
}

TEST(a_size_that_may_be_negative_is_no_place)
{
    apart("x: f32[4], n: Sym(s0)", "y = x.narrow(0, n, 1)",
          "a = x.narrow(0, 0, 3); y = a.narrow(0, n, 1)");
    apart("x: f32[4], n: Sym(s0)", "y = x.narrow(0, n, 1)",
          "a = x.narrow(0, 1, 3); m = n - 1; y = a.narrow(0, m, 1)");
}

TEST(pieces_are_slices)
{
    same(X, "s = x.chunk(2, -1); y = s[1]", "y = x.narrow(1, 2, 2)");
    same(X, "s = torch.functional.split(x, 3); y = s[-1]",
         "s = aten.split_with_sizes.default(x, [3, 1]); y = s[1]");
    same(X, "s = x.unbind(1); y = s[2]", "y = x.select(1, 2)");
    same(X, "s = x.chunk(3); y = s[1]", "y = x.narrow(0, 2, 2)");
    apart(X, "s = x.chunk(2); y = s[0]", "s = x.chunk(2); y = s[1]");
}

TEST(cat_and_stack_interleave)
{
    apart(X, "a: f16[4, 4] = x @ x; y = torch.cat([x, a])",
          "a: bf16[4, 4] = x @ x; y = torch.cat([x, a])");
    same(XZ, "y = torch.cat((x, z), dim = -1)", "y = aten.cat.default([x, z], 1)");
    same(XZ, "y = torch.stack([x, z], 1)", "a = torch.cat([x, z], 1); y = a.view(4, 2, 4)");
    same(X, "y = torch.cat([x])", COPY);
    apart(XZ, "y = torch.cat([x, z])", "y = torch.cat([z, x])");
    apart(XZ, "y = torch.cat([x, z], 1)", "a = torch.cat([x, z], 0); y = a.view(4, 8)");
    apart("e: f32[0], x: f32[4, 4]", "y = torch.cat([e, x, x], -1)", "y = torch.cat([e, x, x], 0)");
}

TEST(diff_subtracts_neighbours)
{
    same("x: f32[4]", "y = torch.diff(x)",
         "a = x.narrow(0, 1, 3); b = x.narrow(0, 0, 3); y: f32[3] = a - b");
    apart("x: f32[4]", "y = torch.diff(x, 2)", "y = torch.diff(x)");
    apart("x: b8[4]", "y = torch.diff(x)",
          "a = x.narrow(0, 1, 3); b = x.narrow(0, 0, 3); y: b8[3] = a - b");
}

TEST(spellings_of_one_operator_agree)
{
    same(X, "y = F.relu(x, inplace = False)", "y = aten.relu.default(x)");
    same("x", "y = x.relu()", "y = torch.relu(input = x)");
    same(XZ, "y = x / z", "y = aten.div.Tensor(x, z)");
    same(XZ, "y = x // z", "y = aten.div.Tensor_mode(x, z, rounding_mode = 'floor')");
    same(X, "y = 1 - x", "y = aten.rsub.Scalar(x, 1)");
    same(XZ, "y = x > z", "y = aten.lt.Tensor(z, x)");
    same(XZ, "y = aten.min.other(x, z)", "y = aten.minimum.default(x, z)");
    same("x: b8[4], z: b8[4]", "y = aten.__and__.Tensor(x, z)",
         "y = aten.bitwise_and.Tensor(z, x)");
    same(X, "y = x.square()", "y = x ** 2");
    same(X, "y = x.clamp_min(0)", "y = torch.clamp(x, min = 0)");
    same(X, "y = torch._C._nn.gelu(x, approximate = 'none')", "y = aten.gelu.default(x)");
    apart(X, "y = torch._C._nn.gelu(x, approximate = 'tanh')", "y = aten.gelu.default(x)");
    apart(X, "y = torch.ops.mylib.relu.default(x)", "y = aten.relu.default(x)");
    apart(XZ, "y = x > z", "y = x < z");
    apart("x: f32[4, 4], n: Sym(s0)", "y = x.max(n)", "y = torch.maximum(x, n)");
}

TEST(an_overload_may_be_another_operator)
{
    apart("x: f32[4]", "y = aten.view.dtype(x, 4)", "y = x.view(4)");
    apart("n", "y = aten.mul.int(n, 2); return (y,)", "y = torch.mul(n, 2); return (y,)");
    apart("x, z", "y = aten.eq.Tensor_list(x, z); return (y,)", "y = x.eq(z); return (y,)");
}

TEST(swapped_operands_keep_their_keywords)
{
    apart(XZ, "y = torch.gt(input = x, other = z)", "y = x < z");
    apart(XZ, "y = aten.ge.Tensor(self = x, other = z)", "y = x <= z");
    apart(XZ, "y = torch.rsub(input = x, other = z)", "y = x - z");
    same(XZ, "y = torch.rsub(x, z, alpha = 2)", "y = torch.sub(z, x, alpha = 2)");
}

TEST(literals_stay_apart)
{
    apart("x", "s = x.size(); y = s == (2, 3); return (y,)",
          "s = x.size(); y = s == [2, 3]; return (y,)");
    apart("x", "y = torch.add(x, 1)", "y = torch.add(x, 1.0)");
    apart(X, "y = x * 0.0", "y = x * -0.0");
    apart(X, "y = x + 1", "y = x + True");
}

TEST(only_some_operands_commute)
{
    apart("x, z", "s = x.size(); t = z.size(); y = s + t; return (y,)",
          "s = x.size(); t = z.size(); y = t + s; return (y,)");
    same(XZ, "y = x + z", "y = torch.add(z, x, alpha = 1)");
    same("x, z", "y = torch.add(x, z)", "y = torch.add(z, x)");
    apart(XZ, "y = torch.add(x, z, alpha = 2)", "y = torch.add(z, x, alpha = 2)");
    apart(XZ, "y = x - z", "y = z - x");
    apart(XZ, "y = torch.maximum(x, z)", "y = torch.maximum(z, x)");
    apart("x, z", "y = x + z; return (y,)", "y = z + x; return (y,)");
}

TEST(reshapes_pass_through_pointwise_operators)
{
    same(X, "a = x.view(16); y = a.exp()", "a = x.exp(); y = a.view(16)");
    apart("x: f16[4], z: f32[]", "y: b8[4] = x < z", "a = z.view(1); y: b8[4] = x < a");
}

TEST(a_printed_dtype_or_device_is_a_part_of_the_value)
{
    apart(XZ, "y: f32[4, 4] = torch.mm(x, z)", "y: bf16[4, 4] = torch.mm(x, z)");
    apart("x: f32[4][1]cpu", "y: f32[4][1]cpu = x.cos()", "y: f32[4][1]cuda:0 = x.cos()");
    apart(X, "a: f32[4, 4] = x.flipud(); y = a.flipud()",
          "a: f16[4, 4] = x.flipud(); y = a.flipud()");
    apart(X, "y: f32[4, 4] = x.clone()", "y: f16[4, 4] = x.clone()");
}

TEST(repeats_and_outer_products_are_broadcasts)
{
    same("x: f32[2], z: f32[3]", "y = torch.outer(x, z)", "a = x.view(2, 1); y = a * z");
    same(X, "y = x.repeat_interleave(2, 0)",
         "a = x.unsqueeze(1); b = a.expand(4, 2, 4); y = b.reshape(8, 4)");
    apart(X, "y = x.repeat_interleave(2, 0)", "b = x.expand(2, 4, 4); y = b.reshape(8, 4)");
    apart(X ", i: i64[4], k: i64[4]", "y = x.repeat_interleave(i, 0)",
          "y = x.repeat_interleave(k, 0)");
}

#define TRIANGLE(test)                                                                             \
    "c: i64[4][1]cpu = torch.arange(4); r = c.unsqueeze(1); d: i64[4, 4] = c - r; "                \
    "k: b8[4, 4] = d " test "; y: f32[4, 4] = torch.where(k, x, 0)"

TEST(a_triangle_compares_rows_and_columns)
{
    const char *inputs = "x: f32[4, 4][4, 1]cpu";
    same(inputs, "y: f32[4, 4] = x.tril()", TRIANGLE("<= 0"));
    same(inputs, "y: f32[4, 4] = x.triu(1)", TRIANGLE(">= 1"));
    apart(inputs, "y: f32[4, 4] = x.triu()", TRIANGLE("<= 0"));
    apart(inputs, "y: f32[4, 4] = x.tril(1)", TRIANGLE("<= 0"));
}

TEST(numbers_in_where_are_tensors)
{
    same(MASKED, "y: f32[4] = torch.where(c, x, 2.0)",
         "s: f32[] = aten.scalar_tensor.default(2); y: f32[4] = x.where(c, s)");
    same(MASKED, "y: f32[4] = x.masked_fill(c, -inf)", "y: f32[4] = torch.where(c, -inf, x)");
    apart(MASKED, "y: f32[4] = x.masked_fill(c, 0)", "y: f32[4] = torch.where(c, x, 0)");
    apart(MASKED, "y: f32[4] = torch.where(c, x, 0.1)",
          "s: f16[] = aten.scalar_tensor.default(0.1); y: f32[4] = x.where(c, s)");
    apart("x: i64[4], c: b8[4]", "y = x.masked_fill(c, 0.5)", "y = torch.where(c, 0.5, x)");
}

TEST(a_cast_does_nothing_only_to_the_same_dtype)
{
    same(X, "y = x.float()", COPY);
    same(X, "y = x.to(torch.float16)", "y = aten._to_copy.default(x, dtype = torch.float16)");
    same("x: f32[4][1]cpu, z: f16[4][1]cpu", "y = x.type_as(z)", "y = x.to('cpu', torch.float16)");
    apart("x", "y = x.float()", COPY);
    apart(X, "a = x.cos(); y = a.type(None); return (y,)", "y = x.cos(); return (y,)");
    apart(X, "a = x.bfloat16(); y = a.float()", COPY);
    apart(X, "a = x.half(); y = a.double()", "y = x.double()");
}

TEST(a_move_needs_a_known_device)
{
    same("x: f32[4][1]cuda:0", "y = x.to(device(type='cuda', index=0))", COPY);
    apart("x: f32[4][1]cuda:0", "y = x.to('cuda')", COPY);
    apart(X, "y = x.cpu()", COPY);
    apart(XZ, "y = x.type_as(z)", COPY);
    apart("x: f32[], z: f32[4]", "a = x.expand_as(z); y = a.type_as(z)", "y = x.expand_as(z)");
    apart("x, d, e", "y = x.to(d)", "y = x.to(e)");
}

TEST(fills_are_one)
{
    same(X, "y: f32[2] = torch.ones(2)", "y = aten.full.default([2], 1.0, dtype = torch.float32)");
    same(X, "y = torch.zeros_like(x)", "y = x.new_full((4, 4), False)");
    same(X, "y = x.new_ones(4, 4)", "y = torch.full_like(x, 1)");
    same(X, "y = aten.fill.Scalar(x, 0)", "y = aten.zero.default(x)");
    same(X, "a: f32[4, 4] = x.cos(); y: f32[4, 4] = a.zero_()",
         "a: f32[4, 4] = x.cos(); y = torch.zeros_like(a)");
    apart(X, "y = torch.zeros_like(x)", "y = torch.full_like(x, -0.0)");
    apart(X, "y = torch.ones(2)", "y = torch.full([2], 1)");
    apart(X, "y = torch.scalar_tensor(1)", "y = torch.full([], 1)");
    apart(X, "y = torch.zeros_like(x)", "y: f32[4, 4] = torch.zeros(4, 4)");
    apart(X, "y: f32[2] = torch.ones(2, requires_grad = True)", "y: f32[2] = torch.ones(2)");
    apart(X, "y: f32[2] = torch.ones(2, device = 'cuda')", "y: f32[2] = torch.ones(2)");
    apart(X, "y: f32[2] = torch.zeros(2, layout = torch.sparse_coo)", "y: f32[2] = torch.zeros(2)");
}

TEST(arange_has_defaults)
{
    same(X, "y: i64[4] = torch.arange(4)",
         "y: i64[4] = aten.arange.start_step(0, 4, 1, dtype = torch.int64)");
    apart(X, "y: i64[4] = torch.arange(4)", "y: i64[4] = torch.arange(1, 5)");
    apart(X, "y = torch.arange(4)", "y = torch.arange(4, dtype = torch.float32)");
}

TEST(products_become_one_matmul)
{
    apart("x: f32[2, 4, 4]", "y = torch.bmm(x, x)", "a = x[0]; y = x @ a");
    same(LINEAR, "y: f32[2, 3, 4] = torch._C._nn.linear(x, w, b)",
         "a = x.view(6, 4); t = w.t(); m: f32[6, 4] = torch.addmm(b, a, t); y = m.view(2, 3, 4)");
    same(LINEAR, "y = x @ w", "e = w.expand(2, 4, 4); y = torch.bmm(x, e)");
    same(LINEAR, "y = x @ b", "e = b.view(4, 1); m = x @ e; y = m.squeeze(-1)");
    apart(LINEAR, "y = F.linear(x, w)", "y = x @ w");
    apart(XZ, "y = x @ z", "y = z @ x");
    apart(XZ, "y: f32[4, 4] = torch.addmm(x, x, z, beta = 2)",
          "y: f32[4, 4] = torch.addmm(x, x, z)");
    apart(XZ, "y: f32[4, 4] = torch.addmm(x, x, z, alpha = 2)",
          "y: f32[4, 4] = torch.addmm(x, x, z)");
    apart(XZ, "y: bf16[4, 4] = torch.addmm(x, x, z)",
          "m: bf16[4, 4] = x @ z; y: bf16[4, 4] = m + x");
}

TEST(dimensions_count_from_either_end_given_a_rank)
{
    same(X, "y = F.softmax(x, dim = -1)", "y = aten._softmax.default(x, 1, False)");
    same(X, "y = x.sum((-1, 0))", "y = aten.sum.dim_IntList(x, [0, 1], keepdim = False)");
    same(X, "y = x.sum()", "y = aten.sum.dim_IntList(x, [])");
    same(X, "m = x.max(-1); y = m[0]", "m = aten.max.dim(x, 1); y = m[0]");
    apart("x", "y = x.softmax(-1)", "y = x.softmax(1)");
    apart(X, "y = x.softmax(0)", "y = x.softmax(1)");
    apart(X, "m = x.max(1); y = m[0]", "m = x.max(1); y = m[1]");
}

TEST(softmax_casts_first)
{
    same("x: f16[4]", "y = x.softmax(0, torch.float32)", "a = x.float(); y = a.softmax(0)");
    apart("x: f16[4]", "y = x.softmax(0, torch.float32)", "y = x.softmax(0)");
    apart("x: f16[4]", "y = aten._softmax.default(x, 0, True)", "y = x.softmax(0)");
    apart(X, "y = aten._safe_softmax.default(x, 0, torch.float16)",
          "a = x.half(); y = aten._safe_softmax.default(a, 0)");
}

TEST(layers_are_their_core_forms)
{
    same(IMAGE, "y = torch.conv2d(x, w, m, 2)",
         "y = aten.convolution.default(x, w, m, [2, 2], [0, 0], [1, 1], False, [0, 0], 1)");
    same(IMAGE, "y = F.max_pool2d(x, 2)",
         "p = aten.max_pool2d_with_indices.default(x, [2, 2], [2, 2]); y = p[0]");
    same(IMAGE, "y = torch._C._nn.avg_pool2d(x, 2)", "y = aten.avg_pool2d.default(x, [2, 2], [])");
    same(IMAGE, "y = F.adaptive_avg_pool2d(x, 1)", "y = aten.mean.dim(x, [-1, -2], True)");
    same(IMAGE, "y = F.layer_norm(x, (4,))",
         "n = aten.native_layer_norm.default(x, [4], None, None, 1e-05); y = n[0]");
    same(IMAGE, "y = F.batch_norm(x, m, v)",
         "n = aten._native_batch_norm_legit_no_training.default(x, None, None, m, v, 0.1, 1e-05); "
         "y = n[0]");
    same(IMAGE, "y = F.group_norm(x, 2)",
         "n = aten.native_group_norm.default(x, None, None, 1, 2, 16, 2, 1e-05); y = n[0]");
    same("x: i64[4], w: f32[4, 4]", "y = F.embedding(x, w)", "y = aten.embedding.default(w, x)");
    apart(IMAGE, "y = torch.conv2d(x, w)", "y = torch.conv_transpose2d(x, w)");
    apart(IMAGE, "y = F.max_pool2d(x, 2)", "y = F.max_pool2d(x, 2, 1)");
    apart(IMAGE, "y = F.adaptive_avg_pool2d(x, 2)", "y = aten.mean.dim(x, [-1, -2], True)");
    apart(IMAGE, "y = F.layer_norm(x, (4,))",
          "n = aten.native_layer_norm.default(x, [4], None, None, 1e-05); y = n[1]");
    apart(IMAGE, "y = F.batch_norm(x, m, v)", "y = F.batch_norm(x, v, m)");
    apart(IMAGE, "y = F.batch_norm(x, m, v, training = True)", "y = F.batch_norm(x, m, v)");
    apart("x: i64[4], w: f32[4, 4]", "y = F.embedding(x, w, -1)",
          "y = aten.embedding.default(w, x, -1)");
    apart("x: i64[4], w: f32[4, 4]", "y = F.embedding(x, w, max_norm = 1.0)",
          "y = F.embedding(x, w)");
}

TEST(a_row_is_pooled_as_an_image)
{
    same(CUBE, "y: f32[2, 3, 2] = F.max_pool1d(x, 2)",
         "a = x.unsqueeze(-2); p: f32[2, 3, 1, 2] = F.max_pool2d(a, (1, 2)); y = p.squeeze(-2)");
    same(CUBE, "y: f32[2, 3, 3] = torch.avg_pool1d(x, [2], [2], [1])",
         "a = x.unsqueeze(-2); p: f32[2, 3, 1, 3] = aten.avg_pool2d.default(a, [1, 2], [1, 2], "
         "[0, 1]); y = p.squeeze(-2)");
    same(CUBE, "y: f32[2, 3, 1] = torch.adaptive_avg_pool1d(x, 1)",
         "a = x.unsqueeze(-2); p: f32[2, 3, 1, 1] = a.mean([-1, -2], True); y = p.squeeze(-2)");
    apart(CUBE, "y = F.max_pool1d(x, 2)", "a = x.unsqueeze(-2); y = F.max_pool2d(a, (1, 2))");
    apart(CUBE, "y: f32[2, 3, 1] = F.max_pool1d(x, 3)", "y: f32[2, 3, 1] = F.max_pool1d(x, 4)");
}

TEST(only_constant_padding_is_a_fill)
{
    same(X, "y = F.pad(x, (1, 0))", "y = aten.constant_pad_nd.default(x, [1, 0], 0.0)");
    apart("x: i64[4]", "y = F.pad(x, (1, 0), value = 9007199254740993)",
          "y = aten.constant_pad_nd.default(x, [1, 0], 9007199254740993)");
    apart(X, "y = F.pad(x, (1, 0), 'reflect')", "y = aten.constant_pad_nd.default(x, [1, 0])");
    apart(X, "y = F.pad(x, (1, 0), value = -0.0)", "y = aten.constant_pad_nd.default(x, [1, 0])");
}

TEST(a_copy_of_a_view_has_its_values_but_not_its_memory)
{
    same(X, "y = aten.select_copy.int(x, 0, 1)", "y = x[1]");
    apart(X, "y = aten.select_copy.int(x, 0, 1); return (y,)", "y = x[1]; return (y,)");
}

TEST(attention_with_dropout_is_random)
{
    same(X, "a = F.scaled_dot_product_attention(x, x, x); y = x.clone()", COPY);
    apart(X, "a = F.scaled_dot_product_attention(x, x, x, dropout_p = 0.1); y = x.clone()", COPY);
}

TEST(sizes_are_polynomials)
{
    same(SYMBOLIC, "a = x.size(0); b = x.size(1); n = a * b; y = x.view(n)", "y = x.flatten()");
    same(SYMBOLIC, "s = x.size(); a = s[0]; b = a + 1; c = b * 2; d = c // 2; return (d,)",
         "a = aten.sym_size.int(x, 0); b = 1 + a; return (b,)");
    same(SYMBOLIC, "n = x.numel(); r = x.dim(); return (n, r)",
         "a = x.size(0); b = x.size(1); n = b * a; r = 1 + 1; return (n, r)");
    apart(SYMBOLIC, "a = x.size(0); b = a // 2; c = b * 2; return (c,)",
          "a = x.size(0); return (a,)");
    apart(SYMBOLIC, "a = x.size(0); b: Sym(s0 + 1) = a + 2; return (b,)",
          "a = x.size(0); b: Sym(s0 + 1) = a + 1; return (b,)");
    apart(SYMBOLIC, "a = x.size(0); b = a / 2; return (b,)",
          "a = x.size(0); b = a // 2; return (b,)");
    apart("x: Sym(zf0)", "a = 0 * x; return (a,)", "a = 0 * 1; return (a,)");
    apart("x: Sym(zf0)", "a = x * 0; return (a,)", "a = 0 * 1; return (a,)");
    apart("x: Sym(zf0)", "a = x * 0; return (a,)", "a = x - x; return (a,)");
}

TEST(a_symbol_for_data_proves_nothing)
{
    apart(XZ, "a: i64[u0, 2] = x.nonzero(); n = a.size(0); return (n,)",
          "a: i64[u0, 2] = z.nonzero(); n = a.size(0); return (n,)");
}

TEST(an_assertion_goes_only_if_it_is_met)
{
    assert_code("l: f32[2]",
                "p = torch.ops.my.pair(l); a = p[0]; b = p[1]; c = "
                "aten._assert_tensor_metadata.default(a, device = 'cpu'); y = b.cpu()",
                "p = torch.ops.my.pair(l); b = p[1]; y = b.clone()", WAIVE_CHECKS, false);
    same(X,
         "c = aten._assert_tensor_metadata.default(x, [4, 4], None, torch.float32); y = x.clone()",
         COPY);
    apart(X, "c = aten._assert_tensor_metadata.default(x, [4, 5]); y = x.clone()", COPY);
    apart(X, "c = aten._assert_tensor_metadata.default(x, None, [4, 1]); y = x.clone()", COPY);
    apart(X, "c = aten._assert_tensor_metadata.default(x, dtype = torch.int64); y = x.clone()",
          COPY);
    apart(X, "c = aten._assert_tensor_metadata.default(x, device = 'cpu'); y = x.clone()", COPY);
    apart(X, "c = aten._assert_tensor_metadata.default(x, layout = torch.strided); y = x.clone()",
          COPY);
    assert_code(X, "c = aten._assert_tensor_metadata.default(x, device = 'cpu'); y = x.cpu()", COPY,
                WAIVE_CHECKS, true);
    assert_code(XZ, "c = aten._assert_tensor_metadata.default(z, device = 'cpu'); y = x.cpu()",
                COPY, WAIVE_CHECKS, false);
}

TEST(a_part_of_a_tensor_is_not_the_whole)
{
    apart("x: f32[4]", "a = x.narrow(0, 0, 2); y = torch.cat([a, x])",
          "a = x.narrow(0, 0, 2); y = torch.cat([x, a])");
    apart("x: f32[2]", "a = x.narrow(0, 0, 1); y = a.expand(2)", COPY);
    apart("x: f32[2]", "a = x.expand(2, 2); y = a.reshape(4)",
          "a = x.expand(2, 2); b = a.t(); y = b.reshape(4)");
    apart("x: f32[2]", "a = x.expand(2, 2); b = a.t(); y = b.sum(0)",
          "a = x.view(2, 1); y = a.sum(0)");
    apart("x: f32[2]", "a = x.view(2, 1); b = a.expand(2, 3); y = torch.cat([b, a], 1)",
          "a = x.view(2, 1); b = a.expand(2, 3); y = torch.cat([a, b], 1)");
}

TEST(a_symbolic_size_may_be_zero_or_broadcast)
{
    apart("x: f32[s0], z: f32[s1]", "a = x * z; y = a.size(0); return (y,)",
          "y = x.size(0); return (y,)");
    apart("x: f32[s0]", "a = aten.slice.Tensor(x, 0, 1); y = a.size(0); return (y,)",
          "n = x.size(0); y = n - 1; return (y,)");
    apart("x: f32[s0]", "a = aten.slice.Tensor(x, 0, -2); y = a.size(0); return (y,)",
          "y = 1 + 1; return (y,)");
    apart("x: f32[s0]", "a = torch.diff(x); y = a.size(0); return (y,)",
          "n = x.size(0); y = n - 1; return (y,)");
    apart("x: f32[4]", "a = aten.slice.Tensor(x, 0, 3, 1); y = a.size(0); return (y,)",
          "y = 1 - 3; return (y,)");
    apart("x: f32[s0, 2, 2], z: f32[s1, 2, 2]", "a = x @ z; y = a.size(0); return (y,)",
          "y = x.size(0); return (y,)");
    apart("x: f32[4], n: Sym(s0)", "m = n * 2; k = m + 2; y = x[k]",
          "a = x.narrow(0, 2, 2); m = n * 2; y = a[m]");
    apart("x: f32[4], n: Sym(s0)", "m = n + 1; y = x[m]", "a = x.narrow(0, 1, 3); y = a[n]");
    apart("x: f32[4], n: Sym(s0)", "a = x.view(n, 2); y = a.size(0); return (y,)", "return (n,)");
    apart("x: f32[4], n: Sym(s0)", "a = x.expand(n); y = a.size(0); return (y,)", "return (n,)");
    apart("x: f32[1], n: Sym(s0)", "a = x.expand(n); y = a.size(0); return (y,)", "return (n,)");
}

TEST(only_a_lone_fill_is_a_number)
{
    apart(MASKED, "s: f32[2, 4] = torch.ones(2, 4); y: f32[u0, 4] = torch.where(c, x, s)",
          "y: f32[4] = torch.where(c, x, 1)");
    apart("x: f32[4], c: b8[4], z: f32[]", "s: f32[] = z.cos(); y: f32[4] = torch.where(c, x, s)",
          "s: f32[] = z.exp(); y: f32[4] = torch.where(c, x, s)");
    apart("x, z: f32[]", "a = x.sum(); b: f32[4] = z.expand(4); y = a * b",
          "a = x.sum(); y = a * z");
}

TEST(a_computed_number_is_no_fill)
{
    apart(MASKED ", z: f32[]", "s: f32[] = z + 1; y: f32[4] = torch.where(c, x, s)",
          "s: f32[] = z + 2; y: f32[4] = torch.where(c, x, s)");
    apart("c: b8[], x: f32[]", "s: f32[2] = torch.ones(2); y: f32[u0] = torch.where(c, x, s)",
          "s: f32[3] = torch.ones(3); y: f32[u0] = torch.where(c, x, s)");
}

TEST(batches_and_biases_may_broadcast_either_way)
{
    apart("x: f32[s0, 2, 2], z: f32[s1, 2, 2]", "a = x @ z; y = a.size(0); return (y,)",
          "y = z.size(0); return (y,)");
    apart("x: f32[s0, 2], w: f32[2, 2], b: f32[s1, 2]", "y: f32[s0, 2] = torch.addmm(b, x, w)",
          "y: f32[s0, 2] = x @ w");
    apart("x, b: f32[2], u, v", "y: f32[2] = torch.addmm(b, x, u)",
          "y: f32[2] = torch.addmm(b, x, v)");
    apart("x: f32[2], z: f32[2, 2]", "y = torch.prelu(x, x)",
          "g: b8[2] = x > 0; m: f32[2] = x * x; y = x.where(g, m)");
}

TEST(a_row_is_pooled_only_by_known_widths)
{
    const char *inputs = "x: f32[2, 3, 4], n: Sym(s0), m: Sym(s1)";
    apart(inputs, "y: f32[2, 3, 2] = F.max_pool1d(x, n)", "y: f32[2, 3, 2] = F.max_pool1d(x, m)");
    apart(inputs, "y: f32[2, 3, 2] = F.max_pool1d(x, [2, 1])",
          "y: f32[2, 3, 2] = F.max_pool1d(x, 2)");
    apart("x: f32[2, 4], z: f32[2, 4]", "y: f32[2, 2] = torch.adaptive_avg_pool1d(x, 2)",
          "y: f32[2, 2] = torch.adaptive_avg_pool1d(z, 2)");
}

TEST(a_bias_is_never_lost)
{
    apart(LINEAR, "y = F.linear(x, w, b)", "y = F.linear(x, w)");
    apart(XZ, "y = torch.addmm(x, x, z)", "y = x @ z");
    apart("x: f32[4, 4], w: f32[4, 4, 4]", "y = F.linear(x, w)",
          "t = w.transpose(0, 1); y = x @ t");
}

TEST(a_device_comes_from_the_operand_that_decides_it)
{
    const char *inputs = "x: f32[][]cpu, z: f32[][]cuda:0, u";
    apart(inputs, "a = z + x; y = a.cpu()", "y = z + x");
    apart(inputs, "a = u.cos(); b = a + x; y = b.cpu()", "a = u.cos(); y = a + x");
    apart(inputs, "a = x.to('cuda'); y = a.to('cuda')", "y = x.to('cuda')");
    apart(inputs, "a = x.to(z); y = a.cpu()", "y = x.to(z)");
    apart(inputs, "c = aten._assert_tensor_metadata.default(x, device = 'cuda:0'); y = x.clone()",
          COPY);
    apart(inputs,
          "c = aten._assert_tensor_metadata.default(x, layout = torch.sparse_coo); y = x.clone()",
          COPY);
    apart(X, "c = aten._assert_tensor_metadata.default(x, [4]); y = x.clone()", COPY);
    apart("x", "c = aten._assert_tensor_metadata.default(x, [4]); y = x.clone()", COPY);
}

TEST(a_literal_is_read_exactly_or_not_at_all)
{
    apart(X, "y = x + 18446744073709551617", "y = x + 1");
    apart(X, "y = x + -9223372036854775807", "y = x + None");
    apart(X, "y = x.clamp('None', 1)", "y = x.clamp(None, 1)");
    apart(X, "y = x.to('torch.float32')", COPY);
    apart(X, "y = x.repeat([complex(1, 2)])", "y = x.repeat([complex(1, 3)])");
    apart(X, "y = x[range(0, 4, 1)]; return (y,)", "y = x[slice(0, 4, 1)]; return (y,)");
    apart(X, "y = x.repeat({1, 2})", "y = x.repeat([1, 2])");
    apart(X, "y = x.repeat([1] * 2)", "y = x.repeat([1] * 3)");
    apart(X, "y = x.view([16], 1)", "y = x.view([16], 2)");
    apart(X, "a = 4611686018427387904 * 4; return (a,)", "a = 0 * 4; return (a,)");
    apart(X, "a = 9223372036854775807 + 9223372036854775807; return (a,)",
          "a = -1 + -1; return (a,)");
}

TEST(a_copy_or_a_transfer_that_is_asked_for_is_kept)
{
    apart(X, "y = x.to(torch.float32, copy = True); return (y,)",
          "y = x.to(torch.float32); return (y,)");
    apart("x: f32[4][1]cpu", "y = x.to('cpu', copy = True); return (y,)",
          "y = x.to('cpu'); return (y,)");
    apart(X, "y = x.to('cpu', non_blocking = True)", "y = x.to('cpu')");
    apart(XZ, "y = aten.copy.default(x, z, True)", "y = aten.copy.default(x, z)");
    apart(X, "y: f32[2] = torch.ones(2, pin_memory = True)", "y: f32[2] = torch.ones(2)");
    apart("x", "y = x.float(); return (y,)", "a = x.float(); y = a.clone(); return (y,)");
    apart(X, "y = x.float(); return (y,)", "y = x.clone(); return (y,)");
    apart(CUBE, "y = F.max_pool1d(x, 2, return_indices = True); return (y,)",
          "y = F.max_pool1d(x, 2); return (y,)");
}

TEST(a_python_type_is_no_device)
{
    apart("x", "a = x.float(); b = a.to(int); y = b.float()", "a = x.float(); y = a.to(int)");
    same("x", "y = x.to('cuda:1')", "y = x.to(device = device(type='cuda', index=1))");
}

TEST(a_number_over_a_tensor_is_no_div)
{
    apart("x: f16[4]", "y = 0.001 / x", "y = torch.div(0.001, x)");
    apart("x: f16[4], n: Sym(zf0)", "y = n / x", "y = torch.div(n, x)");
    same("x: f16[4]", "y = 0.001 / x", "a = x.clone(); y = 0.001 / a");
}

#define MAXIMA "a = torch.max(x, n); b = torch.max(z, n); "

TEST(a_maximum_may_be_a_pair)
{
    apart("x, z, n", MAXIMA "y = a + b", MAXIMA "y = b + a");
    same(XZ ", n: f32[4]", MAXIMA "y = a + b", MAXIMA "y = b + a");
}

TEST(one_and_zero_are_neutral_only_in_some_dtypes)
{
    same(X, "y = x * 1.0", COPY);
    same("x: i64[4]", "y = 1 * x", COPY);
    same("x: i64[4]", "y = x + 0", COPY);
    apart(X, "y = x + 0", COPY);
    apart(X, "y = x * 0", COPY);
    apart("x: i64[4]", "y = x * 1.0", COPY);
    apart("x: i64[4]", "y = x + 0.0", COPY);
    apart("x: i64[4]", "y = x + 1", COPY);
    apart("x: i64[4]", "y = x & 0", COPY);
    apart("x: b8[4]", "y = x * 1", COPY);
    apart("x: c64[4]", "y = x * 1", COPY);
    apart(X, "y = x * 1; return (y,)", "return (x,)");
}

TEST(iota_is_arange_from_zero)
{
    same(X, "y = torch.ops.prims.iota.default(4, start = 0, step = 1, dtype = torch.int64)",
         "y = torch.arange(4, dtype = torch.int64)");
    apart(X, "y = torch.ops.prims.iota.default(4, start = 1, step = 1, dtype = torch.int64)",
          "y = torch.arange(1, 4, dtype = torch.int64)");
    apart(X, "y = torch.ops.prims.iota.default(4, start = 0, step = 2, dtype = torch.int64)",
          "y = torch.arange(0, 4, 2, dtype = torch.int64)");
}

#define BATCH_NORM(statistics)                                                                     \
    IMAGE, "y = F.batch_norm(x, " statistics ", training = True)",                                 \
        "t = aten._native_batch_norm_legit.no_stats(x, None, None, True, 0.0, 1e-05); y = t[0]"

TEST(a_training_batch_norm_is_pure_only_without_statistics)
{
    same(BATCH_NORM("None, None"));
    apart(BATCH_NORM("m, None"));
    apart(BATCH_NORM("None, v"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_table_is_well_formed),
        cmocka_unit_test(copies_do_nothing),
        cmocka_unit_test(dropout_does_nothing_only_when_it_does_not_train),
        cmocka_unit_test(chains_of_reshapes_are_one),
        cmocka_unit_test(a_reshape_keeps_the_order_of_a_transpose),
        cmocka_unit_test(a_symbolic_size_may_be_one),
        cmocka_unit_test(transposes_are_permutations),
        cmocka_unit_test(expand_is_broadcasting),
        cmocka_unit_test(only_a_full_slice_does_nothing),
        cmocka_unit_test(the_gradient_of_a_full_slice_is_a_copy),
        cmocka_unit_test(slices_narrow_and_select_agree),
        cmocka_unit_test(a_size_that_may_be_negative_is_no_place),
        cmocka_unit_test(pieces_are_slices),
        cmocka_unit_test(cat_and_stack_interleave),
        cmocka_unit_test(diff_subtracts_neighbours),
        cmocka_unit_test(spellings_of_one_operator_agree),
        cmocka_unit_test(an_overload_may_be_another_operator),
        cmocka_unit_test(swapped_operands_keep_their_keywords),
        cmocka_unit_test(literals_stay_apart),
        cmocka_unit_test(only_some_operands_commute),
        cmocka_unit_test(reshapes_pass_through_pointwise_operators),
        cmocka_unit_test(a_printed_dtype_or_device_is_a_part_of_the_value),
        cmocka_unit_test(repeats_and_outer_products_are_broadcasts),
        cmocka_unit_test(a_triangle_compares_rows_and_columns),
        cmocka_unit_test(numbers_in_where_are_tensors),
        cmocka_unit_test(a_cast_does_nothing_only_to_the_same_dtype),
        cmocka_unit_test(a_move_needs_a_known_device),
        cmocka_unit_test(fills_are_one),
        cmocka_unit_test(arange_has_defaults),
        cmocka_unit_test(products_become_one_matmul),
        cmocka_unit_test(dimensions_count_from_either_end_given_a_rank),
        cmocka_unit_test(softmax_casts_first),
        cmocka_unit_test(layers_are_their_core_forms),
        cmocka_unit_test(a_row_is_pooled_as_an_image),
        cmocka_unit_test(only_constant_padding_is_a_fill),
        cmocka_unit_test(a_copy_of_a_view_has_its_values_but_not_its_memory),
        cmocka_unit_test(attention_with_dropout_is_random),
        cmocka_unit_test(sizes_are_polynomials),
        cmocka_unit_test(a_symbol_for_data_proves_nothing),
        cmocka_unit_test(an_assertion_goes_only_if_it_is_met),
        cmocka_unit_test(a_part_of_a_tensor_is_not_the_whole),
        cmocka_unit_test(a_symbolic_size_may_be_zero_or_broadcast),
        cmocka_unit_test(only_a_lone_fill_is_a_number),
        cmocka_unit_test(a_computed_number_is_no_fill),
        cmocka_unit_test(batches_and_biases_may_broadcast_either_way),
        cmocka_unit_test(a_row_is_pooled_only_by_known_widths),
        cmocka_unit_test(a_bias_is_never_lost),
        cmocka_unit_test(a_device_comes_from_the_operand_that_decides_it),
        cmocka_unit_test(a_literal_is_read_exactly_or_not_at_all),
        cmocka_unit_test(a_copy_or_a_transfer_that_is_asked_for_is_kept),
        cmocka_unit_test(a_python_type_is_no_device),
        cmocka_unit_test(a_number_over_a_tensor_is_no_div),
        cmocka_unit_test(a_maximum_may_be_a_pair),
        cmocka_unit_test(one_and_zero_are_neutral_only_in_some_dtypes),
        cmocka_unit_test(iota_is_arange_from_zero),
        cmocka_unit_test(a_training_batch_norm_is_pure_only_without_statistics),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
