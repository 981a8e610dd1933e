/* The operators that have a law and yet read strides. */
#include "compare/prove/testing.h"

#define X "x: f32[4, 4]"
#define XZ "x: f32[4, 4], z: f32[4, 4]"
#define ATTENTION(rest) "y = F.scaled_dot_product_attention(q, x, x" rest ")"
#define PRODUCT "p: f32[4, 4] = x @ x; "

TEST(attention_reads_strides)
{
    apart(X, "q = x.contiguous(); " ATTENTION(""), "q = x.clone(); " ATTENTION(""));
    same(X ", q: f32[4, 4]", ATTENTION(""), ATTENTION(", None, 0.0, False"));
    apart(XZ, "q = x.contiguous(); " ATTENTION(", z"), "q = x.clone(); " ATTENTION(", z"));
    apart(X ", z", "q = x.contiguous(); " ATTENTION(", z"), "q = x.clone(); " ATTENTION(", z"));
    apart(XZ ", q", "m = z.contiguous(); " ATTENTION(", m"), "m = z.clone(); " ATTENTION(", m"));
    same(XZ ", q", ATTENTION(", z"), ATTENTION(", attn_mask = z, dropout_p = 0.0"));
    same(X, PRODUCT "q = p.t(); " ATTENTION(""),
         "p: f32[4, 4] = x.mm(x); v = p.reshape(4, 4); q = v.permute(1, 0); " ATTENTION(""));
    apart(X, PRODUCT "q = p.t(); " ATTENTION(""),
          PRODUCT "t = p.t(); q = t.contiguous(); " ATTENTION(""));
    apart(X, PRODUCT "q = p.view(16, 1); " ATTENTION(""),
          PRODUCT "t = p.view(1, 16); q = t.t(); " ATTENTION(""));
    apart("w: f32[3, 1], x: f32[2, 1, 1]", "q = w @ x; " ATTENTION(""),
          "e = w.expand(2, 3, 1); q = e @ x; " ATTENTION(""));
    apart("w: f32[3, 4], x: f32[2, 4, s0]", "q = w @ x; " ATTENTION(""),
          "e = w.expand(2, 3, 4); q = e @ x; " ATTENTION(""));
}

#define MEAN "m: f32[2, 4, 1] = x.mean(2, True); "
#define STRIDED(arguments) "y = m.as_strided(" arguments ")"

TEST(as_strided_does_nothing_only_with_the_real_strides)
{
    same("x: f32[2, 4, 3]", MEAN STRIDED("[2, 4, 1], [4, 1, 4]"), MEAN "y = m.clone()");
    apart("x: f32[2, 4, 3]", MEAN STRIDED("[2, 4, 1], [1, 2, 4]"), MEAN "y = m.clone()");
    apart("x: f32[2, 4, 3]", MEAN STRIDED("[2, 2, 1], [4, 1, 4]"), MEAN "y = m.clone()");
    apart(X, PRODUCT "m = p[1]; " STRIDED("[4], [1], 0"), PRODUCT "y = p[1]");
    static const char *const unknown[] = {
        "m: f32[4, 4] = x.cos(); ",
        PRODUCT "t = p.t(); c = t.contiguous(); m = c.t(); ",
        PRODUCT "t = p.t(); c = aten.view_copy.default(t, [4, 4]); m = c.t(); ",
        PRODUCT "t = p.t(); m: f32[4, 4] = t.add_(1); ",
        PRODUCT "m = p.t(); w = p.add_(1); ",
    };
    for (size_t i = 0; i < COUNT_OF(unknown); i++) {
        struct arena arena = {0};
        apart(X, arena_printf(&arena, "%s" STRIDED("[4, 4], [4, 1]"), unknown[i]).ptr,
              arena_printf(&arena, "%sy = m.clone()", unknown[i]).ptr);
        arena_free(&arena);
    }
}

#define WINDOWS "u = x.unfold(0, 2, 1); "

TEST(a_scatter_keeps_the_overlap_of_windows)
{
    same("x, z", "y = x.slice_scatter(z)", "c = x.clone(); y = c.slice_scatter(z)");
    apart("x, z", WINDOWS "y = u.slice_scatter(z)",
          WINDOWS "c = u.clone(); y = c.slice_scatter(z)");
    apart("x, z", "u = aten._reshape_alias.default(x, [2, 3], [1, 1]); y = u.slice_scatter(z)",
          "u = aten._reshape_alias.default(x, [2, 3], [1, 1]); c = u.clone(); "
          "y = c.slice_scatter(z)");
    apart("x, z", "u = x.as_strided([2, 2], [1, 1]); y = aten.copy.default(u, z)",
          "u = x.as_strided([2, 2], [1, 1]); c = u.clone(); y = aten.copy.default(c, z)");
}

#define ON_COPIES(call) "c = x.contiguous(); y = " call, "c = x.clone(); y = " call

TEST(nearest_pixels_are_certain_only_at_powers_of_two)
{
    same("x", ON_COPIES("aten.upsample_nearest2d.vec(c, None, [2.0, 4.0])"));
    apart("x", ON_COPIES("aten.upsample_nearest2d.vec(c, None, [2.0, 2.02])"));
    apart("x", ON_COPIES("aten.upsample_nearest2d.vec(c, None, [41.0, 2.0])"));
    apart("x", ON_COPIES("aten.upsample_nearest2d.vec(c, [130, 82], None)"));
    apart("x", ON_COPIES("aten.upsample_nearest2d.default(c, [130, 82])"));
    same("x", ON_COPIES("F.interpolate(c, scale_factor = 2)"));
    apart("x, n", ON_COPIES("F.interpolate(c, scale_factor = n)"));
    apart("x", ON_COPIES("F.interpolate(c, (130, 82))"));
}

TEST(the_exact_gelu_reads_strides)
{
    apart(X, ON_COPIES("F.gelu(c)"));
    apart(X, ON_COPIES("aten.gelu_backward.default(c, c)"));
    same(X, ON_COPIES("F.gelu(c, approximate = 'tanh')"));
    apart(X, PRODUCT "y = F.gelu(p, approximate = 'tanh')", PRODUCT "y = F.gelu(p)");
    same(X, PRODUCT "v = p.view(16); y = F.gelu(v)", PRODUCT "g = F.gelu(p); y = g.view(16)");
}

#define IMAGES(batch) "x: f32[" batch ", 4, 4, 4], w: f32[4, 4, 3, 3]"
#define CONV2D "c = aten.conv2d.default(i, w); y = F.gelu(c)"
#define CORE_CONV                                                                                  \
    "c = aten.convolution.default(i, w, None, [1, 1], [0, 0], [1, 1], False, [0, 0], 1); y = "     \
    "F.gelu(c)"
#define CHANNELS_FIRST(batch) "i: f32[" batch ", 4, 4, 4] = n.permute(0, 3, 1, 2); "
#define NORM(batch)                                                                                \
    "n: f32[" batch ", 4, 4, 4] = aten.layer_norm.default(x, [4]); " CHANNELS_FIRST(batch)
#define CORE_NORM(batch)                                                                           \
    "t = aten.native_layer_norm.default(x, [4], None, None, 1e-05); n: f32[" batch                 \
    ", 4, 4, 4] = t[0]; " CHANNELS_FIRST(batch)

TEST(a_convolution_gets_its_strides_from_its_operands_in_any_spelling)
{
    same(IMAGES("2"), "i = x.sin(); " CONV2D, "i = x.sin(); " CORE_CONV);
    apart(IMAGES("2"), "i = x.contiguous(); " CONV2D, "i = x.clone(); " CORE_CONV);
    same(IMAGES("2"), NORM("2") CONV2D, CORE_NORM("2") CORE_CONV);
    apart(IMAGES("2"), "i = x.contiguous(); g = F.gelu(i); y = torch.rand_like(g)",
          "i = x.clone(); g = aten.gelu.default(i); y = torch.rand_like(g)");
    same(IMAGES("1"), NORM("1") CONV2D, CORE_NORM("1") CORE_CONV);
    apart(IMAGES("2"), NORM("2") CONV2D,
          NORM("2") "j = i.contiguous(); c = aten.conv2d.default(j, w); y = F.gelu(c)");
}

#define COMMUTED "y = torch.mul(x, z)", "y = torch.mul(z, x)"

TEST(float16_spares_only_a_second_operand_of_one_number)
{
    same("x: f16[4], z: f16[]", COMMUTED);
    same("x: bf16[4], z: f32[]", COMMUTED);
    apart("x: f16[4], z: f32[]", COMMUTED);
    apart("x, z", COMMUTED);
    same("x: f16[4]", "y = 100000.0 * x", "y = torch.mul(x, 100000.0)");
    apart("x: f16[4]", "y = 100000.0 * x", "y = torch.mul(100000.0, x)");
    apart("x: f16[4]", "y = 2 // x", "y = x // 2");
    apart("x: i64[4], z: f16[4]", ON_COPIES("z / c"));
    same("x: u8[4], z: f16[4]", ON_COPIES("z * c"));
    same("x: i64[4], z: f32[4]", ON_COPIES("z * c"));
    apart("x: f16[4], z: i64[1]", "y = x.outer(z)", "c = x.unsqueeze(1); y = z * c");
}

#define SUM "s: i64[1] = x.sum(0, True); "

TEST(float16_tells_one_integer_from_many)
{
    apart("x: i64[4], z: f16[4]", SUM "y = z * s", SUM "e: i64[4] = s.expand(4); y = z * e");
    apart("x: i64[1], z: f16[4]", "s = x + 1; y = z * s", "s = x + 1; e = s.expand(4); y = z * e");
    apart("x: i64[1], z: f16[4]", "h = z.sin(); y = h * x",
          "h = z.sin(); e = x.expand(4); y = h * e");
    apart("x, z", "e = x.expand(4); y = torch.mul(z, e)",
          "e = x.expand(4); c = e.clone(); y = torch.mul(z, c)");
    apart("x, z", ON_COPIES("torch.div(z, c)"));
    same("x, z", "s = x.abs(); y = torch.mul(z, s)", "s = torch.abs(x); y = z.mul(s)");
    same("x, z: f32[4]", ON_COPIES("z * c"));
}

TEST(a_remainder_reads_strides_where_its_quotient_may_overflow)
{
    apart(X, ON_COPIES("c % 0.5"));
    apart(XZ, ON_COPIES("torch.fmod(z, c)"));
    same(X, ON_COPIES("c % 2.0"));
    same(X ", n: Sym(s0)", ON_COPIES("c % n"));
    same(X ", z: i64[4]", ON_COPIES("torch.fmod(c, z)"));
}

TEST(an_operand_without_a_type_may_be_a_number)
{
    apart("n, x: f16[4]", "y = n * x", "y = torch.mul(n, x)");
    apart("n, x: f32[4]", "y = n / x", "y = torch.div(n, x)");
    same("n: f16[], x: f32[4]", "y = n * x", "y = torch.mul(n, x)");
    same("n, x: f16[4]", "y = x / n", "y = torch.div(x, n)");
}

#define HIDDEN_EXPAND "t = x.t(); a = t.clone(); e = a.expand(20, 4, 4); v = e.view(20, 16); "

TEST(a_sort_skips_an_expanded_axis)
{
    apart(X, ON_COPIES("c.argsort()"));
    apart(X, PRODUCT "e = p.expand(20, 4, 4); y = e.argsort(0)",
          PRODUCT "e = p.expand(20, 4, 4); c = e.clone(); y = c.argsort(0)");
    apart(X, HIDDEN_EXPAND "y = v.sort(0)", HIDDEN_EXPAND "c = v.clone(); y = c.sort(0)");
    same(X, PRODUCT "c = p.flatten(); y = c.argsort()", PRODUCT "c = p.view(16); y = c.argsort()");
}

TEST(strides_order_the_writes_of_an_index_with_several_axes)
{
    apart(X ", i: i64[4, 4], z: f32[2]", ON_COPIES("z.index_put([i], c)"));
    apart(X ", i: i64[4, 4], z: f32[2]", ON_COPIES("z.index_put_([i], c)"));
    apart("x, i, z", ON_COPIES("z.index_put([i], c)"));
    apart(XZ ", i", ON_COPIES("z.index_put(i, c)"));
    same("x, i, z", ON_COPIES("z.index_put([i], c, True)"));
    same(XZ ", i: i64[4]", ON_COPIES("aten.index_put.default(z, [None, i], c)"));
    same("x: f32[4], z: f32[4, 4], i: b8[4, 4]", ON_COPIES("z.index_put([i], c)"));
    same("x: f32[], z, i", ON_COPIES("z.index_put([i], c)"));
}

TEST(printed_strides_may_show_an_overlap)
{
    apart("x: f32[2, 3][1, 1]cpu, z", ON_COPIES("c.select_scatter(z, 0, 0)"));
    apart("x: f32[s0, 3][2, 1]cpu, z", ON_COPIES("c.select_scatter(z, 0, 0)"));
    apart("x: f32[s0, s1][1, 1]cpu, z", ON_COPIES("c.select_scatter(z, 0, 0)"));
    same("x: f32[s0, 3][3, 1]cpu, z", ON_COPIES("c.select_scatter(z, 0, 0)"));
    same("x: f32[s0, s1][s1, 1]cpu, z", ON_COPIES("c.select_scatter(z, 0, 0)"));
    same("x: f32[2, 1, 3, 4][1, 1, 2, 0]cpu, z", ON_COPIES("c.select_scatter(z, 0, 0)"));
}

TEST(strides_order_a_write_to_overlapping_elements)
{
    apart("x, z", WINDOWS "s = z.sin(); y = u.copy_(s)",
          WINDOWS "s = z.sin(); c = s.contiguous(); y = u.copy_(c)");
    same("x, z", "s = z.sin(); y = x.copy_(s)", "s = z.sin(); c = s.contiguous(); y = x.copy_(c)");
    apart("x, z", "w = x.set_(z, 0, [2, 3], [1, 1]); y = x.slice_scatter(z)",
          "w = x.set_(z, 0, [2, 3], [1, 1]); c = x.clone(); y = c.slice_scatter(z)");
}

#define NORM_BACKWARD(arguments)                                                                   \
    "aten.native_layer_norm_backward.default(" arguments ", None, None, [True, False, False])"

TEST(the_gradient_of_a_layer_norm_takes_its_statistics_for_contiguous)
{
    apart("x, z", ON_COPIES(NORM_BACKWARD("z, z, [4], c, z")));
    apart("x, z", ON_COPIES(NORM_BACKWARD("z, z, [4], z, c")));
    same("x, z", ON_COPIES(NORM_BACKWARD("c, c, [4], z, z")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(attention_reads_strides),
        cmocka_unit_test(the_exact_gelu_reads_strides),
        cmocka_unit_test(a_convolution_gets_its_strides_from_its_operands_in_any_spelling),
        cmocka_unit_test(nearest_pixels_are_certain_only_at_powers_of_two),
        cmocka_unit_test(float16_spares_only_a_second_operand_of_one_number),
        cmocka_unit_test(float16_tells_one_integer_from_many),
        cmocka_unit_test(a_remainder_reads_strides_where_its_quotient_may_overflow),
        cmocka_unit_test(as_strided_does_nothing_only_with_the_real_strides),
        cmocka_unit_test(a_scatter_keeps_the_overlap_of_windows),
        cmocka_unit_test(an_operand_without_a_type_may_be_a_number),
        cmocka_unit_test(a_sort_skips_an_expanded_axis),
        cmocka_unit_test(strides_order_the_writes_of_an_index_with_several_axes),
        cmocka_unit_test(printed_strides_may_show_an_overlap),
        cmocka_unit_test(strides_order_a_write_to_overlapping_elements),
        cmocka_unit_test(the_gradient_of_a_layer_norm_takes_its_statistics_for_contiguous),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
