/* Order, sharing, writes, aliasing and modes. */
#include "compare/prove/testing.h"

#include "compare/prove/memory.h"

#define X "x: f32[4, 4]"
#define XZ "x: f32[4, 4], z: f32[4, 4]"
#define AUTOCAST "m = torch.amp._enter_autocast('cuda'); "

TEST(order_dead_nodes_and_sharing_need_no_law)
{
    same("x, z", "a = x - z; b = z - x; y = a * b", "b = z - x; d = -b; a = x - z; y = a * b");
    same("x", "a = x.flipud(); b = x.flipud(); y = a * b", "a = x.flipud(); y = a * a");
}

TEST(an_unread_method_may_be_no_tensors)
{
    same(XZ, "a = x.add(z); y = x.cos()", "y = x.cos()");
    apart("x, z", "a = x.add(z); y = z.cos()", "y = z.cos()");
}

TEST(random_draws_keep_their_number_and_order)
{
    same(X, "a = torch.rand(4); b = x.cos(); y = a + b",
         "b = x.cos(); a = torch.rand(4); y = b + a");
    apart(X, "a = torch.rand(4); y = x.cos()", "y = x.cos()");
    apart(X, "a = torch.rand(4); b = torch.rand(4); y = a - b", "a = torch.rand(4); y = a - a");
    apart(X, "a = torch.rand(4); b = torch.randn(4); y = a - b",
          "b = torch.randn(4); a = torch.rand(4); y = a - b");
}

TEST(what_has_no_law_may_read_strides)
{
    apart(X, "a = x.contiguous(); y = a.as_strided((2,), (1,))", "y = x.as_strided((2,), (1,))");
    apart(X, "a = x.contiguous(); y = torch.rand_like(a)", "y = torch.rand_like(x)");
    apart(XZ, "a = x + z; y = a.stride()", "a = z + x; y = a.stride()");
}

TEST(a_private_tensor_takes_what_is_written)
{
    same(X, "a: f32[4, 4] = x.cos(); b: f32[4, 4] = a.add_(1); y = a.exp()",
         "a: f32[4, 4] = x.cos(); b: f32[4, 4] = a + 1; y = b.exp()");
    same(X, "a: f32[4, 4] = x.cos(); y: f32[4, 4] = F.relu(a, inplace = True)",
         "a: f32[4, 4] = x.cos(); y: f32[4, 4] = a.relu()");
    same(X, "a: f32[4, 4] = x.cos(); y: f32[4, 4] = F.hardswish(a, True)",
         "a: f32[4, 4] = x.cos(); y: f32[4, 4] = F.hardswish(a)");
    same(X, "a: f32[4, 4] = x.cos(); v = a.view(16); y: f32[16] = v.mul_(2)",
         "a: f32[4, 4] = x.cos(); b: f32[4, 4] = a * 2; y = b.view(16)");
    apart(X, "y: f32[4, 4] = x.cos(); b: f32[4, 4] = y.add_(1)", "y: f32[4, 4] = x.cos()");
    apart("x, z", "a = x.cos(); y = a.add_(z)", "a = x.cos(); y = a.add(z)");
}

TEST(a_write_reaches_every_view)
{
    apart(XZ, "a = z.cos(); p = x.to(a); y = p.cos(); w = z.add_(1)",
          "a = z.cos(); p = x.to(a); w = z.add_(1); y = p.cos()");
    apart("x: f32[4], c: b8[4]",
          "a = x.cos(); e: f32[4] = a.as_strided((4,), (0,)); y: f32[4] = e.masked_fill_(c, 0)",
          "a = x.cos(); e: f32[4] = a.as_strided((4,), (0,)); y: f32[4] = e.masked_fill(c, 0)");
    apart(X, "y: f32[4, 4] = x.cos(); v: f32[4, 4] = y.t(); b: f32[4, 4] = v.add_(1)",
          "y: f32[4, 4] = x.cos()");
    apart(X, "a: f32[4, 4] = x.cos(); y = a.t(); b: f32[4, 4] = a.add_(1)",
          "a: f32[4, 4] = x.cos(); y = a.t()");
    apart(X, "a: f32[4, 4] = x.cos(); y = a.flipud(); b: f32[4, 4] = a.add_(1)",
          "a: f32[4, 4] = x.cos(); y = a.flipud()");
    apart(X,
          "m = x.max(0); a: f32[4] = m[0]; v = a.view(4); w: f32[4] = v.add_(1); y: f32[4] = m[0]",
          "m = x.max(0); y: f32[4] = m[0]");
    apart("x: f32[1], c: b8[4]",
          "a: f32[1] = x.cos(); e = a.expand(4); y: f32[4] = e.masked_fill_(c, 0)",
          "a: f32[1] = x.cos(); e = a.expand(4); y: f32[4] = e.masked_fill(c, 0)");
}

TEST(a_view_without_a_rewrite_may_repeat_elements)
{
    apart("x: f32[1], c: b8[s0], n: Sym(s1)",
          "a: f32[1] = x.cos(); e: f32[s0] = a.expand(n); y: f32[s0] = e.masked_fill_(c, 0)",
          "a: f32[1] = x.cos(); e: f32[s0] = a.expand(n); y: f32[s0] = e.masked_fill(c, 0)");
}

TEST(a_piece_of_a_split_is_not_alone)
{
    apart("x: f32[4]",
          "a: f32[4] = x.cos(); s = a.split(2); p: f32[2] = s[0]; q: f32[2] = s[1]; "
          "w: f32[2] = p.add_(1); y = q.as_strided((4,), (1,), 0)",
          "a: f32[4] = x.cos(); s = a.split(2); q: f32[2] = s[1]; y = q.as_strided((4,), (1,), 0)");
}

TEST(an_object_is_overwritten_only_in_its_own_mode_and_metadata)
{
    struct arena arena = {0};
    struct terms terms;
    terms_init(&terms, &arena);
    struct memory memory = {&terms};
    const struct object *object = memory_new(&memory, OBJECT_TENSOR, tensor_unshaped(1), 1, 0);
    assert_true(memory_can_overwrite(&memory, object, 0));
    assert_false(memory_can_overwrite(&memory, object, term_text(&terms, SLICE("stream"))));
    memory_add_effect(&memory, term_text(&terms, SLICE("autocast")), 0, REACH_MODE);
    assert_false(memory_can_overwrite(&memory, object, 0));
    arena_free(&arena);
}

TEST(a_tensor_has_no_matmul_in_place)
{
    apart(XZ, "y: f32[4, 4] = x.cos(); b: f32[4, 4] = operator.imatmul(y, z)",
          "a: f32[4, 4] = x.cos(); y: f32[4, 4] = a @ z");
}

TEST(only_a_pointwise_operator_may_read_what_it_writes)
{
    same(X, "a: f32[4, 4] = x.cos(); y: f32[4, 4] = a.mul_(a)",
         "a: f32[4, 4] = x.cos(); y: f32[4, 4] = a * a");
    apart(X, "a: f32[4, 4] = x.cos(); y: f32[4, 4] = a.addmm_(a, x)",
          "a: f32[4, 4] = x.cos(); y: f32[4, 4] = a.addmm(a, x)");
}

TEST(a_write_spares_the_inputs_unless_they_may_alias_its_target)
{
    same(XZ, "a = x.cos(); v = a[0]; w = v.zero_(); b = z.exp(); y = a * b",
         "b = z.exp(); a = x.cos(); v = a[0]; w = v.zero_(); y = a * b");
    apart(XZ, "a = x.contiguous(); w = a.zero_(); y = z.exp()",
          "y = z.exp(); a = x.contiguous(); w = a.zero_()");
    apart(XZ, "a = x.cos(); v = torch.einsum('ij,ij', x, a); w = v.zero_(); y = z.exp()",
          "y = z.exp(); a = x.cos(); v = torch.einsum('ij,ij', x, a); w = v.zero_()");
    apart(XZ, "a = x.cos(); k = torch.ops.my.keep(a); w = a.zero_(); y = z.exp()",
          "a = x.cos(); k = torch.ops.my.keep(a); y = z.exp(); w = a.zero_()");
}

TEST(under_autocast_a_law_needs_a_printed_dtype)
{
    apart("x", AUTOCAST "y = x.softmax(0); return (y,)",
          AUTOCAST "y = aten._softmax.default(x, 0, False); return (y,)");
    same("x: f32[4]", AUTOCAST "y: f32[4] = x.softmax(0); return (y,)",
         AUTOCAST "y: f32[4] = aten._softmax.default(x, 0, False); return (y,)");
}

TEST(equal_tensors_need_not_be_one)
{
    apart(X, "a = x.cos(); b = x.cos(); y = a.is_set_to(b); return (y,)",
          "a = x.cos(); y = a.is_set_to(a); return (y,)");
    apart(X, "a = x.cos(); b = x.cos(); y = torch.broadcast_tensors(a, b); return y",
          "a = x.cos(); y = torch.broadcast_tensors(a, a); return y");
}

TEST(equal_tensors_differ_to_a_write)
{
    apart(X, "a = x.cos(); b = x.cos(); u = a.t(); y = torch.ops.my.op(a, b, u)",
          "a = x.cos(); b = x.cos(); u = b.t(); y = torch.ops.my.op(a, b, u)");
    apart(X, "a = x.cos(); b = x.cos(); c = torch.ops.my.keep(a, b); d = a.add_(1); y = a.exp()",
          "a = x.cos(); b = x.cos(); c = torch.ops.my.keep(a, b); d = a.add_(1); y = b.exp()");
    apart(X, "a = x.cos(); b = x.cos(); y = torch.ops.my.op(a, b)",
          "a = x.cos(); y = torch.ops.my.op(a, a)");
    apart(X, "a = x.cos(); b = x.cos(); u = a.t(); v = b.t(); y = torch.ops.my.op(u, v)",
          "a = x.cos(); u = a.t(); v = a.t(); y = torch.ops.my.op(u, v)");
}

TEST(inputs_may_share_memory)
{
    apart(XZ, "y = z.cos(); a = x.add_(1)", "a = x.add_(1); y = z.cos()");
    apart(X, "y = x.cos(); a = x.zero_()", "y = x.cos()");
    apart(X, "a = x.clone(); y: f32[4, 4] = a.add_(1)", "y: f32[4, 4] = x.add_(1)");
    apart(X, "y = x.contiguous(); a = x.add_(1)", "y = x.clone(); a = x.add_(1)");
    apart(XZ, "a = z.clone(); y = x.add_(a)", "y = x.add_(z)");
    apart(XZ, "y = x.add_(z)", "y = z.add_(x)");
    same(XZ, "a = z.cos(); b = a.clone(); y = x.copy_(b)", "a = z.cos(); y = x.copy_(a)");
}

TEST(an_attribute_may_be_an_input)
{
    same(X, "w = self.w; v = self.v; y = w - v", "v = self.v; w = self.w; y = w - v");
    apart(X, "w = self.w; y = w.cos(); a = x.add_(1)", "a = x.add_(1); w = self.w; y = w.cos()");
    apart(X, "w = self.w; y = w.cos()", "w = self.v; y = w.cos()");
}

TEST(writes_hide_in_arguments)
{
    apart(XZ, "a = torch.cos(x, out = z); y = x.cos()", "y = x.cos()");
    apart(X, "a = F.relu(x, inplace = True); y = x.cos()", "y = x.cos()");
    apart(X, "a = F.relu(x, True); y = x.cos()", "y = x.cos()");
    apart(XZ, "a = torch.rand([4, 4], out = z); y = z.cos()",
          "y = z.cos(); a = torch.rand([4, 4], out = z)");
}

TEST(shapes_are_not_trusted_beside_a_change_of_shape)
{
    apart("x: f32[1, 4]", "a = x.squeeze(0); y = a.cos(); u = x.unsqueeze_(0)",
          "a = x.view(4); y = a.cos(); u = x.unsqueeze_(0)");
    apart(X, "u = torch.ops.my.grow(x); y = aten.slice.Tensor(x, 0, 0, 4)",
          "u = torch.ops.my.grow(x); y = x.clone()");
}

#define SORTED_INTO_E                                                                              \
    "e = torch.zeros([2], dtype = torch.float32); v = e.contiguous(); s = aten.sort.values(x, "    \
    "values = v, indices = i); "

TEST(a_change_of_shape_reaches_a_tensor_under_another_name)
{
    apart("x, i", SORTED_INTO_E "y = e.t()", SORTED_INTO_E "y = e.clone()");
    apart(X, "a = x.new_ones(2, 3); b = a.contiguous(); t = b.t_(); y = a.reshape(2, 3)",
          "a = x.new_ones(2, 3); b = a.contiguous(); t = b.t_(); y = a.clone()");
}

TEST(outputs_alias_alike)
{
    apart(X, "y = x.contiguous(); return (y,)", "y = x.reshape(4, 4); return (y,)");
    same(X, "y = x.t(); return (y,)", "y = x.permute(1, 0); return (y,)");
    same(X, "a = x.cos(); y = a.clone(); return (y,)", "a = x.cos(); return (a,)");
    same(X, "a = x.cos(); b = a.t(); return (a, b)",
         "c = x.clone(); a = c.cos(); b = a.transpose(0, 1); return (a, b)");
    apart(X, "y = x.clone(); return (y,)", "return (x,)");
    apart(X, "y = x.contiguous(); return (y,)", "return (x,)");
    apart(X, "a = x.cos(); b = x.cos(); return (a, b)", "a = x.cos(); return (a, a)");
    apart(X, "a = x.cos(); b = x.cos(); return (a, b, a, b)",
          "a = x.cos(); b = x.cos(); return (a, b, b, a)");
    apart(X, "a = torch.zeros_like(x); b = a[0]; c = a[1]; return (b, c)",
          "a = torch.zeros_like(x); b = a[0]; c = a[0]; return (b, c)");
    apart(XZ, "return (x, z)", "return (z, x)");
    apart(XZ, "return (x, z)", "return [x, z]");
}

#define TWO_DEVICES                                                                                \
    "a = torch.zeros(2, dtype = torch.float32); m = torch.set_default_device('meta'); b = "        \
    "torch.zeros(2, dtype = torch.float32); "

TEST(an_unknown_effect_may_change_the_mode)
{
    apart(X, TWO_DEVICES "y = a.type_as(b)", TWO_DEVICES "y = a.clone()");
    apart(X, "a = x.cos(); m = torch.amp._enter_autocast('cpu'); y = a @ a",
          "a = x.cos(); y = a @ a; m = torch.amp._enter_autocast('cpu')");
    apart(X, "y = torch.ones(2); m = torch.set_default_dtype(torch.float16)",
          "m = torch.set_default_dtype(torch.float16); y = torch.ones(2)");
    apart(
        X,
        "a: f32[4, 4] = x.cos(); m = torch._C._set_grad_enabled(False); y: f32[4, 4] = a.add_(1)",
        "a: f32[4, 4] = x.cos(); m = torch._C._set_grad_enabled(False); y: f32[4, 4] = a.clone()");
}

TEST(a_subclass_has_no_laws)
{
    apart("x: TwoTensor(f32[4])", "y = x.clone()", "y = x.contiguous()");
}

TEST(detach_needs_its_waiver_and_still_aliases)
{
    apart(X, "y = x.detach()", "y = x.clone()");
    same(X, "a = x.detach(); y = a.detach()", "y = x.detach()");
    assert_code(X, "y = x.detach()", "y = x.clone()", WAIVE_DETACH, true);
    assert_code(
        X,
        "m = torch._C._set_grad_enabled(False); y = x.cos(); n = torch._C._set_grad_enabled(True)",
        "y = x.cos()", WAIVE_DETACH, true);
    assert_code(X, "y = x.detach()", "y = x.clone()", WAIVE_CHECKS, false);
    assert_code(X, "y: f32[4, 4] = x.cos(); d: f32[4, 4] = y.detach(); w: f32[4, 4] = d.add_(1)",
                "y: f32[4, 4] = x.cos()", WAIVE_DETACH, false);
}

TEST(a_check_needs_its_waiver)
{
    apart(X, "a = x.all(); c = aten._assert_async.msg(a, 'no'); y = x.cos()", "y = x.cos()");
    assert_code(X, "a = x.all(); c = aten._assert_async.msg(a, 'no'); y = x.cos()", "y = x.cos()",
                WAIVE_CHECKS, true);
    assert_code(X, "g = self._guards_fn(x); y = x.cos()", "y = x.cos()", WAIVE_CHECKS, true);
    assert_code(X, "g = self.guard(x); y = x.cos()", "y = x.cos()", WAIVE_CHECKS, false);
}

TEST(metadata_counts)
{
    apart(X, "# Annotation: {'stream': 1}; y = x.cos()",
          "# Annotation: {'stream': 2}; y = x.cos()");
    apart(X, "# Annotation: {'stream': 1}; y = x.cos()", "y = x.cos()");
    same(X, "# Annotation: {'stream': 1}; y = x.cos()",
         "# Annotation: {'stream': 1}; y = torch.cos(x)");
    same(X, "# Annotation: {'_torchdynamo_disable': True}; y = x.cos()", "y = x.cos()");
}

TEST(a_write_in_another_spelling_is_still_one)
{
    apart(X, "a = x.bernoulli_(); y = x.cos()", "y = x.cos(); a = x.bernoulli_()");
    apart("x: f32[4], f", "a = F.relu(x, inplace = f); y = x.cos()", "a = x.relu_(); y = x.cos()");
    apart(XZ, "a = torch.rand(4, **z); y = x.cos()", "y = x.cos(); a = torch.rand(4, **z)");
    apart(X, "a = torch.rand(x.add_(1)); y = x.cos()", "y = x.cos(); a = torch.rand(x.add_(1))");
    apart(XZ, "a = torch.dropout(x, 0.5, True, inplace = True); y = x.cos()",
          "y = x.cos(); a = torch.dropout(x, 0.5, True, inplace = True)");
    apart(X, "a = x.view(4, 4); w = a.diagonal_(); y = x.cos()", "y = x.cos()");
    apart(XZ, "a = torch.rand(*z); y = x.cos()", "y = x.cos(); a = torch.rand(*z)");
    apart("x, z", "a = x.tolist(); y = operator.imul(a, z)", "a = x.tolist(); y = a.mul_(z)");
}

TEST(a_write_keeps_the_dtype_and_the_place_of_its_target)
{
    apart("x: f16[4], z: f32[4]", "a: f16[4] = x.cos(); y: f32[4] = a.add_(z)",
          "a: f16[4] = x.cos(); y: f32[4] = a + z");
    apart(X, "a = x.cos(); b = x.cos(); w = a.add_(1); return (a, b)",
          "a = x.cos(); b = x.cos(); w = b.add_(1); return (a, b)");
    apart(X, "a = x.t(); y: f32[4, 4] = a.add_(1)", "a = x.t(); y: f32[4, 4] = a + 1");
}

TEST(a_tuple_that_is_read_whole_keeps_its_value)
{
    apart(X, "s = x.chunk(2); y = torch.cat(s)", "s = x.chunk(2, 1); y = torch.cat(s)");
    apart("x: f32[4], n: Sym(s0), m: Sym(s1)", "s = x.chunk(2); y = s[n]",
          "s = x.chunk(2); y = s[m]");
    apart(X, "s = x.max(0); a = s[0]; y = torch.ops.my.op(s)",
          "s = x.min(0); a = s[0]; y = torch.ops.my.op(s)");
    apart(X, "s = x.chunk(2); # Annotation: {'stream': 1}; y = s[0]", "s = x.chunk(2); y = s[0]");
}

TEST(an_operator_that_gives_a_subclass_has_no_law)
{
    apart("x", "y: TwoTensor(f32[4]) = x.clone()", "y: TwoTensor(f32[4]) = x.contiguous()");
}

#define TWINS "a = x.exp(); b = x.exp(); "
#define BY_B "; m = p * b; y = torch.autograd.grad(m, b)"

TEST(a_gradient_tells_equal_nodes_apart)
{
    apart(X, TWINS "p = F.layer_norm(a, [4])" BY_B, TWINS "p = F.layer_norm(b, [4])" BY_B);
    apart(X, TWINS "p = x.sin(); v = p.t(); w = v.add_(a)" BY_B,
          TWINS "p = x.sin(); v = p.t(); w = v.add_(b)" BY_B);
    apart(X, "a = x.exp(); b = x.exp(); s = a + b; y = torch.autograd.grad(s, a)",
          "a = x.exp(); s = a + a; y = torch.autograd.grad(s, a)");
    apart(X, TWINS "s = a + b; y = aten._backward.default(s, [a])",
          TWINS "s = a + a; y = aten._backward.default(s, [a])");
}

#define GRADIENT(function) "p = a * x; y = torch." function "(p, x)"
#define IN_GRAD_MODE(on)                                                                           \
    "m = torch._C._set_grad_enabled(" on "); a = x.exp(); n = torch._C._set_grad_enabled(True); "

TEST(detach_is_not_waived_where_a_gradient_is_taken)
{
    assert_code(X, "a = x.exp(); d = a.detach_(); " GRADIENT("autograd.grad"),
                "a = x.exp(); d = a.clone(); " GRADIENT("autograd.grad"), WAIVE_DETACH, false);
    assert_code(X, IN_GRAD_MODE("False") GRADIENT("_functorch.eager_transforms._autograd_grad"),
                IN_GRAD_MODE("True") GRADIENT("_functorch.eager_transforms._autograd_grad"),
                WAIVE_DETACH, false);
}

#define EXPANDED "c: f32[1] = x.cos(); e: f32[2] = c.expand(n); "
#define ITEMS_OF(name) "a = " name "[0]; b = " name "[1]; return (a, b)"

TEST(outputs_share_the_places_that_an_unknown_expand_repeats)
{
    apart("x: f32[1], n", EXPANDED ITEMS_OF("e"), EXPANDED "d = e.clone(); " ITEMS_OF("d"));
}

TEST(what_comes_from_outside_keeps_its_printed_shape)
{
    apart(X, "w: f32[8] = self.table; y = w[0]", "w: f32[9] = self.table; y = w[0]");
    apart(X, "w: f32[8] = self.fc(x); y = w[0]", "w: f32[9] = self.fc(x); y = w[0]");
    apart(X, "t = self.rnn(x); w: f32[8] = t[0]; y = w[0]",
          "t = self.rnn(x); w: f32[9] = t[0]; y = w[0]");
}

TEST(an_operator_on_a_list_gives_a_list)
{
    apart(X ", l", "t = (x,) + l; y = torch.cat(t)", "t = l + (x,); y = torch.cat(t)");
    apart(X, "a = x.cos(); l = [a] * 2; v = l[0]; w = a.add_(1); y = v.exp()",
          "a = x.cos(); l = [a] * 2; v = l[0]; y = v.exp(); w = a.add_(1)");
    apart(X, "n = x.dim(); l = [2] * n; w = l.append(7); k = l[-1]; y = x * k",
          "n = x.dim(); l = [2] * n; k = l[-1]; w = l.append(7); y = x * k");
    apart(X, "n = x.dim(); l = {2: [1]}[n]; w = l.append(7); k = l[-1]; y = x * k",
          "n = x.dim(); l = {2: [1]}[n]; k = l[-1]; w = l.append(7); y = x * k");
    apart(X, "s = aten.size(x); e = s == (4, 4); y = x * e",
          "s = x.size(); e = s == (4, 4); y = x * e");
    same(X, "s = x.size(); h = s[slice(None, -1, None)]; n = h + (2, 2); y = x.view(n)",
         "s = x.size(); h = s[slice(None, -1, None)]; n = h + (2, 2); y = aten.view.default(x, n)");
}

#define WIDEN "m = torch.set_default_dtype(torch.float64); "

TEST(a_number_belongs_to_the_mode_that_made_it)
{
    apart("x", "f = torch.full([], 1e-300); n = f.item(); " WIDEN "y = x * n",
          WIDEN "f = torch.full([], 1e-300); n = f.item(); y = x * n");
    same(X, "n = x.size(0); " WIDEN "y = x * n", WIDEN "n = x.size(0); y = x * n");
    apart("x", "f = torch.full([], 1e-300); n = f.item(); k = n + 1; " WIDEN "y = x * k",
          WIDEN "f = torch.full([], 1e-300); n = f.item(); k = n + 1; y = x * k");
#define COUNT "f = torch.full([4], 1e-300); z: i64[u0, 1] = aten.nonzero.default(f); "
    apart(X, COUNT "n = z.size(0); " WIDEN "y = x * n", WIDEN COUNT "n = z.size(0); y = x * n");
    apart(X, COUNT WIDEN "n = z.size(0); y = x * n", WIDEN COUNT "n = z.size(0); y = x * n");
#define PROMOTED "n: Sym(u0) = aten.result_type.Scalar_Scalar(1.0, 2.0); "
    apart(X, PROMOTED WIDEN "y = x * n", WIDEN PROMOTED "y = x * n");
    same("x", "s = x.size(); n = s[0]; " WIDEN "y = x.view(n)",
         "s = x.size(); " WIDEN "n = s[0]; y = x.view(n)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(order_dead_nodes_and_sharing_need_no_law),
        cmocka_unit_test(an_unread_method_may_be_no_tensors),
        cmocka_unit_test(random_draws_keep_their_number_and_order),
        cmocka_unit_test(what_has_no_law_may_read_strides),
        cmocka_unit_test(a_private_tensor_takes_what_is_written),
        cmocka_unit_test(a_write_reaches_every_view),
        cmocka_unit_test(a_view_without_a_rewrite_may_repeat_elements),
        cmocka_unit_test(a_piece_of_a_split_is_not_alone),
        cmocka_unit_test(an_object_is_overwritten_only_in_its_own_mode_and_metadata),
        cmocka_unit_test(a_tensor_has_no_matmul_in_place),
        cmocka_unit_test(only_a_pointwise_operator_may_read_what_it_writes),
        cmocka_unit_test(a_write_spares_the_inputs_unless_they_may_alias_its_target),
        cmocka_unit_test(under_autocast_a_law_needs_a_printed_dtype),
        cmocka_unit_test(equal_tensors_need_not_be_one),
        cmocka_unit_test(equal_tensors_differ_to_a_write),
        cmocka_unit_test(inputs_may_share_memory),
        cmocka_unit_test(an_attribute_may_be_an_input),
        cmocka_unit_test(writes_hide_in_arguments),
        cmocka_unit_test(shapes_are_not_trusted_beside_a_change_of_shape),
        cmocka_unit_test(a_change_of_shape_reaches_a_tensor_under_another_name),
        cmocka_unit_test(outputs_alias_alike),
        cmocka_unit_test(an_unknown_effect_may_change_the_mode),
        cmocka_unit_test(a_subclass_has_no_laws),
        cmocka_unit_test(detach_needs_its_waiver_and_still_aliases),
        cmocka_unit_test(a_check_needs_its_waiver),
        cmocka_unit_test(metadata_counts),
        cmocka_unit_test(a_write_in_another_spelling_is_still_one),
        cmocka_unit_test(a_write_keeps_the_dtype_and_the_place_of_its_target),
        cmocka_unit_test(a_tuple_that_is_read_whole_keeps_its_value),
        cmocka_unit_test(an_operator_that_gives_a_subclass_has_no_law),
        cmocka_unit_test(a_gradient_tells_equal_nodes_apart),
        cmocka_unit_test(outputs_share_the_places_that_an_unknown_expand_repeats),
        cmocka_unit_test(detach_is_not_waived_where_a_gradient_is_taken),
        cmocka_unit_test(what_comes_from_outside_keeps_its_printed_shape),
        cmocka_unit_test(an_operator_on_a_list_gives_a_list),
        cmocka_unit_test(a_number_belongs_to_the_mode_that_made_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
