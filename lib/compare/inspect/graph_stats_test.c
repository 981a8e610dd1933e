#include "compare/inspect/graph_stats.h"

#include "read/dialect/testing.h"

TEST(operators_are_counted_with_the_most_frequent_first)
{
    const struct graph_stats stats =
        graph_stats_of(&test_arena, parsed(DEF "    a = self.fc(x)\n"
                                               "    b = torch.ops.aten.add.Tensor(a, 1)\n"
                                               "    c = torch.ops.aten.add.Tensor(b, y)\n"
                                               "    d = c.sum()\n"
                                               "    return (d, c)\n"));
    assert_int_equal(stats.nodes, 7);
    assert_int_equal(stats.operators.list.len, 3);
    assert_slice(stats.operators.list.at[0].name, "aten.add.Tensor");
    assert_int_equal(stats.operators.list.at[0].count[ACTUAL], 2);
    assert_slice(stats.operators.list.at[1].name, ".sum");
    assert_slice(stats.operators.list.at[2].name, "self.fc");
}

TEST(a_node_is_dead_unless_an_output_or_an_effect_needs_it)
{
    const struct graph_stats stats =
        graph_stats_of(&test_arena, parsed(DEF "    a = torch.ops.aten.sin.default(x)\n"
                                               "    b = torch.ops.aten.cos.default(a)\n"
                                               "    c = torch.ops.aten.neg.default(x)\n"
                                               "    d = torch.ops.aten.copy_.default(y, c)\n"
                                               "    return (x,)\n"));
    assert_int_equal(stats.lists[DEAD].len, 2);
    assert_slice(stats.lists[DEAD].at[0].node->name, "a");
    assert_slice(stats.lists[DEAD].at[1].node->name, "b");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_are_counted_with_the_most_frequent_first),
        cmocka_unit_test(a_node_is_dead_unless_an_output_or_an_effect_needs_it),
    };
    return cmocka_run_group_tests(tests, NULL, free_test_arena);
}
