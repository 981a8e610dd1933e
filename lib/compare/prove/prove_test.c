/* Whole programs: inputs, signatures, nested graphs, dialects and what blocks a proof. */
#include "compare/prove/testing.h"

#define X "x: f32[4]"
#define NO_GRAD                                                                                    \
    "g = self.body; w = higher_order.wrap_with_set_grad_enabled(False, g, x); y: f32[4] = w[0]"
#define AUTOCAST(on)                                                                               \
    "g = self.body; w = higher_order.wrap_with_autocast('cpu', torch.bfloat16, " on                \
    ", False, g, x); y: f32[4] = w[0]"
#define CHECKPOINT "g = self.body; w = higher_order.tag_activation_checkpoint(g, x); y = w[0]"
#define UNREAD_COND(other)                                                                         \
    "g = self.body; w = higher_order.cond(x, g, " other ", (x,)); y = x.cos()"
#define COSINE "y: f32[4] = x.cos(); return (y,)"
#define RESPELLED "a = x.clone(); y: f32[4] = torch.cos(a); return (y,)"
#define LIFTED "u: PARAMETER target='u'\nv: PARAMETER target='v'"
#define HEADING "graph():\n    %x : [num_users=1] = placeholder[target=x]\n"
#define TABLE                                                                                      \
    "opcode         name    target            args       kwargs\n"                                 \
    "-------------  ------  ----------------  ---------  --------\n"                               \
    "placeholder    x       x                 ()         {}\n"
#define WIDE_TABLE(target)                                                                         \
    "opcode         name    target                                           args    kwargs\n"     \
    "-------------  ------  -----------------------------------------------  ------  --------\n"   \
    "placeholder    x       x                                                ()      {}\n"         \
    "call_function  y       " target "  (x,)    {}\n"                                              \
    "output         output  output                                           (y,)    {}\n"

static struct arena arena;

static const char *flat(const char *inputs, const char *code)
{
    return program_text(&arena, inputs, code);
}

static const char *nested(const char *code, const char *body)
{
    struct buf text = {.arena = &arena};
    put_class(&text, 0, "GraphModule", X, code);
    buf_byte(&text, '\n');
    put_class(&text, 4, "body", X, body);
    return arena_copy(&arena, buf_slice(&text)).ptr;
}

static const char *exported(const char *inputs, const char *code, const char *entries,
                            const char *output, const char *ranges)
{
    struct buf text = {.arena = &arena};
    put_class(&text, 4, "GraphModule", inputs, code);
    return arena_printf(&arena,
                        "ExportedProgram:\n%.*s\nGraph signature:\n# inputs\n%s\n# outputs\nr: "
                        "%s\n\nRange constraints: {%s}\n",
                        SLICE_ARGS(buf_slice(&text)), entries, output, ranges)
        .ptr;
}

static const char *ranged(const char *input, const char *ranges)
{
    return exported(input, "y = x.cos()", "x: USER_INPUT", "USER_OUTPUT", ranges);
}

static void assert_blocked(const char *text, enum obstacle_kind kind)
{
    const struct proof proof = prove_texts(text, text, WAIVE_ALL);
    assert_false(proof.holds);
    assert_int_equal(proof.obstacle.kind, kind);
}

/* Each level runs the next one twice. */
static const char *doubling_regions(int levels)
{
    struct buf text = {.arena = &arena};
    for (int level = 0; level <= levels; level++) {
        put_class(&text, 4 * level, level ? "body" : "GraphModule", X,
                  level == levels ? COSINE
                                  : NO_GRAD "; v = higher_order.wrap_with_set_grad_enabled(False, "
                                            "g, y); z = v[0]; return (z,)");
        buf_byte(&text, '\n');
    }
    return arena_copy(&arena, buf_slice(&text)).ptr;
}

static const char *long_chain_of_views(int count)
{
    struct buf code = {.arena = &arena};
    buf_text(&code, "v0 = x.cos()");
    for (int i = 0; i < count; i++)
        buf_printf(&code, "; v%d = v%d.view(4)", i + 1, i);
    buf_printf(&code, "; y = torch.ops.my.op(v%d)", count);
    return flat(X, arena_copy(&arena, buf_slice(&code)).ptr);
}

TEST(inputs_pair_by_position_and_must_be_alike)
{
    assert_proof(flat("a, b", "y = a - b"), flat("p, q", "y = p - q"), 0, true);
    assert_proof(flat("a, b", "y = a - b"), flat("b, a", "y = a - b"), 0, false);
    assert_proof(flat("a, b", "y = -a"), flat("a", "y = -a"), 0, false);
    assert_proof(flat("a, b = 1", "y = a - b"), flat("a, b = 2", "y = a - b"), 0, false);
    assert_proof(flat("x: f32[4][1]cpu", "y = -x"), flat("x: f32[4][2]cpu", "y = -x"), 0, false);
}

TEST(dynamos_inputs_pair_by_name)
{
    const char *first = flat("L_x_, L_z_", "y = L_x_ - L_z_");
    assert_proof(first, flat("L_z_, L_x_", "y = L_x_ - L_z_"), 0, true);
    assert_proof(first, flat("L_z_, L_x_", "y = L_z_ - L_x_"), 0, false);
    /* The caller of an exported program passes them by position, whatever they are called. */
    assert_proof(exported("l_x_, l_z_", "y = l_x_ - l_z_", "l_x_: USER_INPUT\nl_z_: USER_INPUT",
                          "USER_OUTPUT", ""),
                 exported("l_z_, l_x_", "y = l_x_ - l_z_", "l_z_: USER_INPUT\nl_x_: USER_INPUT",
                          "USER_OUTPUT", ""),
                 0, false);
}

TEST(lifted_inputs_pair_by_target)
{
    const char *first = exported("u, v", "y = u - v", LIFTED, "USER_OUTPUT", "");
    const char *swapped = "u: PARAMETER target='v'\nv: PARAMETER target='u'";
    assert_proof(first, exported("u, v", "y = v - u", swapped, "USER_OUTPUT", ""), 0, true);
    assert_proof(first, exported("u, v", "y = u - v", swapped, "USER_OUTPUT", ""), 0, false);
    assert_proof(first,
                 exported("u, v", "y = u - v", "u: BUFFER target='u'\nv: PARAMETER target='v'",
                          "USER_OUTPUT", ""),
                 0, false);
    assert_proof(first, exported("u, v", "y = u - v", LIFTED, "BUFFER_MUTATION target='u'", ""), 0,
                 false);
}

TEST(symbols_are_renamed_one_to_one)
{
    assert_proof(flat("x: f32[s0, s1]", "y = x.t()"), flat("x: f32[s7, s3]", "y = x.permute(1, 0)"),
                 0, true);
    assert_proof(flat("x: f32[s0, s1]", "y = x.t()"), flat("x: f32[s7, s7]", "y = x.t()"), 0,
                 false);
}

TEST(only_the_ranges_of_data_can_be_waived)
{
    const char *first = ranged("x: f32[s0]", "s0: VR[2, 9]");
    assert_proof(first, ranged("x: f32[s5]", "s5: VR[2, 9]"), 0, true);
    assert_proof(first, ranged("x: f32[s0]", "s0: VR[2, 8]"), WAIVE_ALL, false);
    assert_proof(first, ranged("x: f32[s0]", "s0: VR[2, 9], u0: VR[0, 1]"), 0, false);
    assert_proof(first, ranged("x: f32[s0]", "s0: VR[2, 9], u0: VR[0, 1]"), WAIVE_CHECKS, true);
}

TEST(each_waiver_excuses_only_its_own_kind)
{
    const char *first = flat(X, "g = self._guards_fn(x); y = x.detach()");
    assert_proof(first, flat(X, "y = x.detach()"), WAIVE_CHECKS, true);
    assert_proof(first, flat(X, "y = x.detach()"), WAIVE_DETACH, false);
    assert_proof(first, flat(X, "y = x.clone()"), WAIVE_ALL, true);
    assert_proof(first, flat(X, "y = x.clone()"), WAIVE_CHECKS, false);
}

TEST(a_region_without_gradients_is_a_detach)
{
    assert_proof(nested(NO_GRAD, COSINE), nested(NO_GRAD, RESPELLED), 0, true);
    assert_proof(nested(NO_GRAD, COSINE), flat(X, "y: f32[4] = x.cos()"), 0, false);
    assert_proof(nested(NO_GRAD, COSINE), flat(X, "y: f32[4] = x.cos()"), WAIVE_DETACH, true);
    assert_proof(nested(NO_GRAD, "y = x.clone(); return (y,)"), flat(X, "y = x.clone()"), 0, false);
}

TEST(autocast_is_inlined_only_where_it_stays_off)
{
    assert_proof(nested(AUTOCAST("False"), COSINE), flat(X, "y: f32[4] = x.cos()"), 0, true);
    assert_proof(nested(AUTOCAST("True"), COSINE), flat(X, "y: f32[4] = x.cos()"), 0, false);
    assert_proof(nested("m = torch.amp._enter_autocast('cpu'); " AUTOCAST("False"), COSINE),
                 flat(X, "m = torch.amp._enter_autocast('cpu'); y: f32[4] = x.cos()"), 0, false);
}

TEST(a_region_restores_what_its_body_switches)
{
    assert_proof(nested(AUTOCAST("False") "; z = y @ y; return (z,)",
                        "m = torch.set_autocast_enabled('cpu', True); " COSINE),
                 flat(X, "m = torch.set_autocast_enabled('cpu', True); y: f32[4] = x.cos(); "
                         "z = y @ y; return (z,)"),
                 0, false);
}

TEST(a_mutation_names_its_input)
{
    const char *mutation = "USER_INPUT_MUTATION target='u'";
    assert_proof(exported("u, v", "y = u - v", "u: USER_INPUT\nv: USER_INPUT", mutation, ""),
                 exported("w, u", "y = w - u", "w: USER_INPUT\nu: USER_INPUT", mutation, ""), 0,
                 false);
}

TEST(laws_apply_in_a_nested_graph_unless_its_strides_may_be_read)
{
    assert_proof(nested(CHECKPOINT, COSINE), nested(CHECKPOINT, RESPELLED), 0, true);
    assert_proof(nested(CHECKPOINT, COSINE), nested(CHECKPOINT, "y: f32[4] = x.exp(); return (y,)"),
                 0, false);
    const char *reads = CHECKPOINT "; s = y.stride(); return (s,)";
    assert_proof(nested(reads, COSINE), nested(reads, RESPELLED), 0, false);
}

TEST(a_nested_graph_may_have_effects)
{
    const char *writes = "y = x.add_(1); return (y,)",
               *reads = "w = self.w; y = w.cos(); return (y,)";
    assert_proof(nested(CHECKPOINT "; return (x,)", COSINE),
                 nested("g = self.body; return (x,)", COSINE), 0, true);
    assert_proof(nested(CHECKPOINT "; return (x,)", writes),
                 nested("g = self.body; return (x,)", writes), 0, false);
    assert_proof(
        nested("c = x.cos(); g = self.body; w = higher_order.wrap(g, c); a = x.add_(1); y = w[0]",
               reads),
        nested("c = x.cos(); a = x.add_(1); g = self.body; w = higher_order.wrap(g, c); y = w[0]",
               reads),
        0, false);
}

TEST(a_nested_graph_counts_however_it_is_reached)
{
    const char *other = "y: f32[4] = x.exp(); return (y,)";
    assert_proof(nested("y = self.body(x)", COSINE), nested("y = self.body(x)", other), 0, false);
    const char *by_path = "g = self.body; y = self.body.forward(x)";
    assert_proof(nested(by_path, COSINE), nested(by_path, other), 0, false);
    const char *reached = NO_GRAD "; f = self.body.forward(y); return (f,)";
    assert_proof(nested(reached, COSINE), nested(reached, RESPELLED), 0, false);
}

TEST(lists_of_nodes_are_proved_too)
{
    const char *code = flat("x", "y = torch.relu(x); return y");
    assert_proof(HEADING "    %y : [num_users=1] = call_method[target=relu](args = (%x,), kwargs = "
                         "{})\n    return y\n",
                 code, 0, true);
    assert_proof(TABLE "call_function  y       aten.relu.default  (x,)       {}\n"
                       "output         output  output            (y,)       {}\n",
                 code, 0, true);
}

TEST(what_is_not_understood_is_not_proved)
{
    assert_blocked(flat(X, "with something as y: pass; y = x.cos()"), OBSTACLE_UNPARSED);
    assert_blocked(flat(X, "y = torch.add(x, self.w)"), OBSTACLE_UNPARSED);
    assert_blocked("def forward(self, x):\n    y = torch.relu(x)\n", OBSTACLE_INCOMPLETE);
    assert_blocked(flat(X, "s = x.chunk(2); y = s[2]"), OBSTACLE_INCOMPLETE);
}

TEST(a_proof_keeps_to_its_budget_and_its_stack)
{
    assert_blocked(doubling_regions(24), OBSTACLE_BUDGET);
    const char *chain = long_chain_of_views(100000);
    assert_true(prove_texts(chain, chain, 0).holds);
}

TEST(a_region_is_inlined_only_across_a_plain_border)
{
    const char *inlined = flat(X, "y: f32[4] = x.cos()");
    static const char *const calls[] = {"wrap_with_set_grad_enabled(False, g, k = x)",
                                        "wrap_with_set_grad_enabled(False, g, [x])",
                                        "wrap('cpu', None, False, False, g, x)"};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        const struct slice code =
            arena_printf(&arena, "g = self.body; w = higher_order.%s; y: f32[4] = w[0]", calls[i]);
        assert_proof(nested(code.ptr, COSINE), inlined, WAIVE_ALL, false);
    }
    assert_proof(nested(NO_GRAD, "y: f32[4] = x.cos(); return ((y, x),)"), inlined, WAIVE_ALL,
                 false);
    assert_proof(nested(NO_GRAD, "y: f32[4] = x.cos(); return {'a': y}"), inlined, WAIVE_ALL,
                 false);
    assert_proof(
        nested("g = self.body; y = higher_order.wrap_with_set_grad_enabled(False, g, x)", COSINE),
        nested("g = self.body; y = higher_order.wrap_with_set_grad_enabled(False, g, x)",
               "y: f32[4] = x.exp(); return (y,)"),
        WAIVE_ALL, false);
    assert_proof(nested("g = self.body; w = higher_order.wrap_with_set_grad_enabled(False, g, x, "
                        "k = 1); y: f32[4] = w[0]",
                        COSINE),
                 inlined, WAIVE_ALL, false);
    assert_proof(
        nested("g = self.body; w = higher_order.wrap(False, g, x); y: f32[4] = w[0]", COSINE),
        inlined, WAIVE_ALL, false);
}

TEST(a_number_from_a_region_keeps_the_mode_that_made_it)
{
#define ITEM_SIZE                                                                                  \
    "g = self.body; w = higher_order.wrap_with_set_grad_enabled(False, g, x); n: Sym(u0) = w[0]; "
#define WIDEN "m = torch.set_default_dtype(torch.float64); "
    const char *body = "f = torch.full([], 1.0); b = f.element_size(); return (b,)";
    assert_proof(nested(ITEM_SIZE WIDEN "y = x * n", body),
                 nested(WIDEN ITEM_SIZE "y = x * n", body), WAIVE_ALL, false);
}

TEST(a_graph_that_is_not_printed_may_have_effects)
{
    assert_proof(flat("x, g", "w = higher_order.wrap(g, x); y = x.cos()"),
                 flat("x, g", "y = x.cos()"), 0, false);
    const char *plain = nested("g = self.body; y = x.cos()", COSINE);
    assert_proof(nested(UNREAD_COND("g"), COSINE), plain, 0, true);
    assert_proof(nested(UNREAD_COND("x"), COSINE), plain, 0, false);
}

TEST(an_item_must_be_there_as_it_is_printed)
{
    assert_blocked(flat(X, "s = x.chunk(2); y = s[-3]"), OBSTACLE_INCOMPLETE);
    assert_blocked(flat(X, "s = x.chunk(2); y: f32[3] = s[0]"), OBSTACLE_INCOMPLETE);
}

TEST(only_arithmetic_in_a_shape_is_read)
{
    const char *inputs = "x: f32[s0], z: f32[Max(s0, 2)], w: f32[s0**9], v: f32[s0 + u0//s1]";
    const char *squared = flat(inputs, "n = x.size(0); m = n * n; return (m,)");
    assert_proof(flat(inputs, "m = z.size(0); return (m,)"), squared, 0, false);
    assert_proof(flat(inputs, "m = w.size(0); return (m,)"), squared, 0, false);
    assert_proof(flat("x: f32[s0]", "a: f32[u0 + 1] = x.unique(); m = a.size(0); return (m,)"),
                 flat("x: f32[s0]", "a: f32[u0 + 1] = x.nonzero(); m = a.size(0); return (m,)"), 0,
                 false);
    assert_proof(ranged("x: f32[u0]", "u0: VR[0, 9]"), ranged("x: f32[u0]", "u0: VR[0, 8]"),
                 WAIVE_ALL, false);
    assert_proof(ranged("x: f32[4]", "s0: VR[0, 9]"), ranged("x: f32[4]", "s0: VR[0, 8]"),
                 WAIVE_ALL, false);
}

TEST(a_table_names_only_some_functions_for_certain)
{
    const char *code = flat("x", "y = torch.relu(x); return y");
    assert_proof(WIDE_TABLE("<built-in method relu of type object at 0x7f00>"), code, 0, true);
    assert_proof(WIDE_TABLE("<built-in method relu of list object at 0x7f00>"), code, 0, false);
    assert_proof(WIDE_TABLE("<built-in function relu>                       "), code, 0, false);
}

TEST(under_no_grad_only_a_copy_is_sure_to_lose_its_gradients)
{
    const char *copy = nested(NO_GRAD, "y: f32[4] = x.clone(); return (y,)");
    const char *maybe = nested(NO_GRAD, "a = x.contiguous(); y: f32[4] = a.float(); return (y,)");
    assert_proof(copy, maybe, 0, false);
    assert_proof(copy, maybe, WAIVE_DETACH, true);
}

TEST(an_overload_on_plain_numbers_is_not_its_operator)
{
    apart("x", "y = aten.add.default(2, 3)", "y = aten.add.Tensor(2, 3)");
    apart("x", "y = aten.div.default(2, 3)", "y = aten.div(2, 3)");
    apart("x", "y = aten.exp.Scalar(2)", "y = aten.exp.default(2)");
    apart("x: i64[2], d: i64[]", "y = aten.max.dim(x, d); return (y,)",
          "y = aten.maximum.default(x, d); return (y,)");
}

#define GRADIENT_TABLE(function, second)                                                           \
    "opcode         name    target                    args    kwargs\n"                            \
    "-------------  ------  ------------------------  ------  --------\n"                          \
    "placeholder    x       x                         ()      {}\n"                                \
    "call_function  a       aten.exp.default          (x,)    {}\n"                                \
    "call_function  b       aten.exp.default          (x,)    {}\n"                                \
    "call_function  s       aten.add.Tensor           (a, " second ")  {}\n"                       \
    "call_function  y       <function " function " at 0x10>   (s, a)  {}\n"                        \
    "output         output  output                    (y,)    {}\n"

TEST(a_table_takes_gradients_too)
{
    assert_proof(GRADIENT_TABLE("tanh", "a"), GRADIENT_TABLE("tanh", "b"), 0, true);
    assert_proof(GRADIENT_TABLE("grad", "a"), GRADIENT_TABLE("grad", "b"), 0, false);
}

#define WRAP_C "g = self.body; w = higher_order.wrap(g, c); y = w[0]"

static const char *wrapping_a_product(const char *code)
{
    struct buf text = {.arena = &arena};
    put_class(&text, 0, "GraphModule", "x: i64[4]", code);
    buf_byte(&text, '\n');
    put_class(&text, 4, "body", "x: i64[4]",
              "s = x.sin(); h = s.half(); y = torch.mul(h, x); return (y,)");
    return arena_copy(&arena, buf_slice(&text)).ptr;
}

TEST(a_nested_float16_product_may_read_strides)
{
    assert_proof(wrapping_a_product("c = x.contiguous(); " WRAP_C),
                 wrapping_a_product("c = x.clone(); " WRAP_C), 0, false);
}

TEST(a_view_as_another_dtype_reads_the_bits_of_a_nan)
{
    apart(X, "a: f32[4] = F.silu(x); y = a.view(torch.int32)",
          "s: f32[4] = x.sigmoid(); a: f32[4] = x * s; y = a.view(torch.int32)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_overload_on_plain_numbers_is_not_its_operator),
        cmocka_unit_test(a_table_takes_gradients_too),
        cmocka_unit_test(inputs_pair_by_position_and_must_be_alike),
        cmocka_unit_test(dynamos_inputs_pair_by_name),
        cmocka_unit_test(lifted_inputs_pair_by_target),
        cmocka_unit_test(symbols_are_renamed_one_to_one),
        cmocka_unit_test(only_the_ranges_of_data_can_be_waived),
        cmocka_unit_test(each_waiver_excuses_only_its_own_kind),
        cmocka_unit_test(a_region_without_gradients_is_a_detach),
        cmocka_unit_test(autocast_is_inlined_only_where_it_stays_off),
        cmocka_unit_test(a_region_restores_what_its_body_switches),
        cmocka_unit_test(a_mutation_names_its_input),
        cmocka_unit_test(laws_apply_in_a_nested_graph_unless_its_strides_may_be_read),
        cmocka_unit_test(a_nested_graph_may_have_effects),
        cmocka_unit_test(a_nested_graph_counts_however_it_is_reached),
        cmocka_unit_test(lists_of_nodes_are_proved_too),
        cmocka_unit_test(what_is_not_understood_is_not_proved),
        cmocka_unit_test(a_proof_keeps_to_its_budget_and_its_stack),
        cmocka_unit_test(a_region_is_inlined_only_across_a_plain_border),
        cmocka_unit_test(a_number_from_a_region_keeps_the_mode_that_made_it),
        cmocka_unit_test(a_graph_that_is_not_printed_may_have_effects),
        cmocka_unit_test(an_item_must_be_there_as_it_is_printed),
        cmocka_unit_test(only_arithmetic_in_a_shape_is_read),
        cmocka_unit_test(a_table_names_only_some_functions_for_certain),
        cmocka_unit_test(under_no_grad_only_a_copy_is_sure_to_lose_its_gradients),
        cmocka_unit_test(a_nested_float16_product_may_read_strides),
        cmocka_unit_test(a_view_as_another_dtype_reads_the_bits_of_a_nan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
