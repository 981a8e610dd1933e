#include "compare/diff/testing.h"
#include "compare/rules/rules.h"

#define GRAPH(body) "def forward(self, x):\n" body "    return y\n"
#define CALL(expression) GRAPH("    y = " expression "\n")
#define TREE "TREE_GUARD_MANAGER:\n+- RootGuardManager\n"
#define MANAGER(source)                                                                            \
    "| +- GuardManager: source=" source ", accessed_by=GetAttrGuardAccessor(a)\n"

static void check(const char *yaml, const char *a, const char *b, bool equal)
{
    struct arena arena = {0};
    struct rules rules = {0};
    struct error err = {""};
    rules_parse(&rules, "rules", arena_printf(&arena, "version: 1\n%s\n", yaml), &err);
    assert_string_equal(err.text, "");
    struct trial trial = {0};
    const struct diff *diff =
        trial_run(&trial, slice_of(a), slice_of(b), (struct diff_options){.rules = &rules});
    assert_int_equal(diff_is_equal(diff), equal);
    /* No rule hides a change silently. */
    if (equal && diff->fired.len == 0)
        assert_verdict(a, b, (struct diff_options){0}, true);
    trial_free(&trial);
    rules_free(&rules);
    arena_free(&arena);
}

TEST(a_scrub_rewrites_both_inputs)
{
    check("scrub: [{pattern: '(tmp)\\d+', replace: '$1'}]", "tmp1\r\n", "tmp22\n", true);
    check("scrub: [{pattern: 'tmp\\d+'}]", "tmp1 a\n", "tmp2 b\n", false);
}

TEST(an_alias_keeps_the_overload)
{
    const char *rule = "aliases: {aten.divide: torch.ops.aten.div, .neg: torch.neg}";
    check(rule, CALL("torch.ops.aten.divide.Tensor(x)"), CALL("torch.ops.aten.div.Tensor(x)"),
          true);
    check(rule, CALL("torch.ops.aten.divide.Scalar(x)"), CALL("torch.ops.aten.div.Tensor(x)"),
          false);
    check(rule, CALL("torch.ops.aten.divide_.Tensor(x)"), CALL("torch.ops.aten.div_.Tensor(x)"),
          false);
    check(rule, CALL("torch.ops.mylib.f(x)"), CALL("mylib.f(x)"), false);
    check(rule, CALL("x.neg()"), CALL("torch.neg(x)"), true);
}

TEST(transparent_operators_are_looked_through)
{
    const char *rule = "transparent: [.detach, .clone, .add]";
    check(rule, GRAPH("    a = x.detach()\n    b = a.clone()\n    y = -b\n"), CALL("-x"), true);
    check(rule, GRAPH("    a = x.add(x)\n    y = -a\n"), CALL("-x"), false);
}

TEST(a_transparent_call_that_nothing_reads_is_dropped)
{
    const char *rule = "transparent: [self._guards_fn]";
    check(rule, GRAPH("    g = self._guards_fn(x, x);  g = None\n    y = -x\n"), CALL("-x"), true);
    check(rule, GRAPH("    g = self._guards_fn()\n    y = -x\n"), CALL("-x"), true);
    check(rule, GRAPH("    g = self._guards_fn(x, x)\n    y = -g\n"), CALL("-x"), false);
    check(rule, GRAPH("    g = self.other(x, x)\n    y = -x\n"), CALL("-x"), false);
}

TEST(every_rule_reaches_modules_and_attributes)
{
    check("transparent: [self.net.0]", GRAPH("    a = getattr(self.net, \"0\")(x)\n    y = -a\n"),
          CALL("-x"), true);
    check("aliases: {self.a: self.b}", CALL("self.a(x)"), CALL("self.b(x)"), true);
    check("aliases: {self.a: self.b}", CALL("self.a"), CALL("self.b"), true);
    check("aliases: {self.a: self.b}", CALL("self.a"), CALL("self.b()"), false);
    check("aliases: {self.a: torch.relu}", CALL("self.a(x)"), CALL("torch.relu(x)"), true);
    check("ignore: {keywords: [{operator: self.a, keyword: k}]}", CALL("self.a(x, k = 1)"),
          CALL("self.a(x)"), true);
    check("assert: [{operator: self.a, never: true}]", CALL("self.a(x)"), CALL("self.a(x)"), false);
}

TEST(a_rule_fires_on_any_spelling_of_its_operator)
{
    check("transparent: [my.lib.f]", GRAPH("    a = my_lib_f(x)\n    y = -a\n"), CALL("-x"), true);
    check("transparent: [builtins.abs]", GRAPH("    a = abs(x)\n    y = -a\n"), CALL("-x"), true);
    check("transparent: [_operator.pos]", GRAPH("    a = +x\n    y = -a\n"), CALL("-x"), true);
    check("transparent: [f]", GRAPH("    a = f(input = x)\n    y = -a\n"), CALL("-x"), true);
    check("aliases: {f: g}\ntransparent: [f]", GRAPH("    a = f(x)\n    y = -a\n"), CALL("-x"),
          true);
}

TEST(a_keyword_is_ignored_with_the_node_that_it_reads)
{
    const char *rule = "ignore: {keywords: [a, {operator: f, keyword: b}]}";
    check(rule, CALL("f(x, a = x, b = 1, c = x)"), CALL("f(x, c = x)"), true);
    check(rule, CALL("g(x, b = 1)"), CALL("g(x)"), false);
}

TEST(a_facet_is_ignored)
{
    check("ignore: {facets: [dtypes]}", GRAPH("    y: \"f32[2]\" = -x\n"),
          GRAPH("    y: \"f16[2]\" = -x\n"), true);
}

TEST(guards_are_ignored_by_kind_or_source)
{
    const char *one = TREE MANAGER("L['n']") "| | +- EQUALS_MATCH: L['n'] == 1\n";
    const char *two = TREE MANAGER("L['n']") "| | +- EQUALS_MATCH: L['n'] == 2\n";
    check("ignore: {guards: [{kind: EQUALS_MATCH}]}", one, two, true);
    check("ignore: {guards: [{kind: EQUALS_MATCH}]}", one, TREE, true);
    check("ignore: {guards: [{source: '^L..n'}]}", one, two, true);
    check("ignore: {guards: [{kind: ID_MATCH, source: n}, {source: m}]}", one, two, false);
}

TEST(an_assertion_fails_even_between_equal_graphs)
{
    const char *graph = GRAPH("    a = x.sin()\n    b = a.sin()\n    y = b.cos()\n");
    check("assert: [{operator: .sin, count: 2}, {operator: .tan, never: true}, {operator: .sin, "
          "before: .cos}]",
          graph, graph, true);
    check("assert: [{operator: .tan, never: true}]", CALL("x.tan() + 1"), CALL("x.tan() + 1"),
          false);
    check("assert: [{operator: .sin, at_most: 1}]", graph, graph, false);
    check("assert: [{operator: .cos, at_least: 2}]", graph, graph, false);
    check("assert: [{operator: .cos, before: .sin}]", graph, graph, false);
    check("assert: [{operator: .sin, before: .tan}]", graph, graph, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scrub_rewrites_both_inputs),
        cmocka_unit_test(an_alias_keeps_the_overload),
        cmocka_unit_test(transparent_operators_are_looked_through),
        cmocka_unit_test(a_transparent_call_that_nothing_reads_is_dropped),
        cmocka_unit_test(every_rule_reaches_modules_and_attributes),
        cmocka_unit_test(a_rule_fires_on_any_spelling_of_its_operator),
        cmocka_unit_test(a_keyword_is_ignored_with_the_node_that_it_reads),
        cmocka_unit_test(a_facet_is_ignored),
        cmocka_unit_test(guards_are_ignored_by_kind_or_source),
        cmocka_unit_test(an_assertion_fails_even_between_equal_graphs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
