#include "read/dialect/testing.h"

TEST(each_statement_becomes_its_node)
{
    static const char *const rows[][2] = {
        {"a = torch.add(y, x, alpha = 2);  y = x = None", "function torch.add($; $; alpha=2) 1 0"},
        {"a = x.view(-1, 'y')  # y", "method view($; -1; 'y') 0"},
        {"a = getattr(self.fc, \"0\").weight", "attribute fc.0.weight"},
        {"a = self.fc(y)", "module fc($) 1"},
        {"a = -2 ** x", "function operator.pow(-2; $) 0"},
        {"a = x.shape", "function getattr($; 'shape') 0"},
        {"x += y;  a = x", "function operator.iadd($; $) 0 1"},
        {"x[0] = y;  a = x", "function operator.setitem($; 0; $) 0 1"},
        {"b = [y, x];  y = None\n    a = run(b);  b = None", "function run([$, $]) 1 0"},
        {"l_y_ = y\n    a = f(l_y_)", "function f($) 1"},
        {"y = None\n    a = f(y)", "function f(<freed $>) 1"},
        {"\"\"\"\n    val: 'v'\n    \"\"\"\n    a = f()", "function f"},
        {"a = [v for v in x]", "text"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_equal(
            nodes_of(arena_printf(&test_arena, DEF "    %s\n", rows[i][0]).ptr, 2),
            arena_printf(&test_arena, "%s | cut the return is missing", rows[i][1]).ptr);
}

TEST(frees_count_in_any_order_and_spacing)
{
    static const char *const rows[][2] = {
        {"x = y = None", "<freed $>; <freed $>"},
        {"y = x = None", "<freed $>; <freed $>"},
        {"x =y=  None", "<freed $>; <freed $>"},
        {"x =   None  # y = None", "<freed $>; $"},
        {"y = None", "$; <freed $>"},
        {"xy = x_1 = None", "$; $"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_equal(
            nodes_of(
                arena_printf(&test_arena, DEF "    a = f(x, y);  %s\n    b = g(x, y)\n", rows[i][0])
                    .ptr,
                3),
            arena_printf(&test_arena, "function g(%s) 0 1 | cut the return is missing", rows[i][1])
                .ptr);
}

TEST(each_output_is_a_node_on_its_own_line)
{
    assert_string_equal(nodes_of(DEF "    return {'k': y}\n", 2), "output :('k'; $) 1 | return {}");
    assert_string_equal(nodes_of(DEF "    return Box(v=x)\n", 2), "output(v=$) 0 | return Box()");
    const struct graph *graph =
        parsed(DEF "    return (\n        y,  # first\n        x,\n    )\n")->root;
    assert_int_equal(graph->nodes.at[2].line, 3);
    assert_int_equal(graph->nodes.at[3].line, 4);
}

TEST(the_inputs_are_the_leaves_of_the_parameters)
{
    assert_string_equal(nodes_of("def forward(self, x = 1, *rest):\n    return rest\n", 0),
                        "input(1) | input * | output($) 1 | return");
    assert_string_equal(
        nodes_of(DEF "    a, b, c, = fx_pytree.tree_flatten_spec(([x], {'k':y}), self._in_spec)\n"
                     "    return pytree.tree_unflatten((c,), self._out_spec)\n",
                 0),
        "input | input | input(passed as='k') | output($) 2 | return ()");
}

TEST(a_class_finds_its_parent_with_or_without_indentation)
{
#define CLASS(pad, step, name, value)                                                              \
    pad "class " name "(torch.nn.Module):\n" pad step DEF pad step step "a = " value               \
        "\n" pad step step "return a\n"
    const char *const texts[] = {
        CLASS("", " ", "M", "self.outer") CLASS(" ", " ", "outer", "self.inner")
            CLASS("  ", " ", "inner", "-y"),
        CLASS("", "", "M", "self.outer") CLASS("", "", "outer", "self.inner")
            CLASS("", "", "inner", "-y")};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const struct program *program = parsed(texts[i]);
        assert_int_equal(program->dialect, DIALECT_READABLE);
        assert_int_equal(program->root->children.len, 1);
        const struct graph *outer = program->root->children.at[0];
        assert_int_equal(outer->children.len, 1);
        assert_string_equal(described(program, outer->children.at[0], 2),
                            "function operator.neg($) 1 | output($) 2 | return");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_statement_becomes_its_node),
        cmocka_unit_test(frees_count_in_any_order_and_spacing),
        cmocka_unit_test(each_output_is_a_node_on_its_own_line),
        cmocka_unit_test(the_inputs_are_the_leaves_of_the_parameters),
        cmocka_unit_test(a_class_finds_its_parent_with_or_without_indentation),
    };
    return cmocka_run_group_tests(tests, NULL, free_test_arena);
}
