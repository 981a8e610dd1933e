#include "compare/digest/kernel_formulas.h"

#include "base/core/testing.h"

/* `flat` counts 120 steps, `row` and `column` 6 and 20, and `s` and `n` are sizes. */
static bool agree(const char *a, const char *b)
{
    struct arena arena = {0};
    struct code_scope scope = {.names.arena = &arena};
    const struct formula flat = formula_position(formula_literal(120)),
                         row = formula_position(formula_literal(6));
    code_scope_define(&scope, SLICE("flat"), (struct scope_entry){NULL, flat});
    code_scope_define(&scope, SLICE("row"), (struct scope_entry){NULL, row});
    code_scope_define(&scope, SLICE("column"),
                      (struct scope_entry){NULL, code_scope_formula(&scope, SLICE("flat % 20"))});
    code_scope_define(&scope, SLICE("s"), (struct scope_entry){NULL, formula_symbol(1)});
    code_scope_define(&scope, SLICE("n"), (struct scope_entry){NULL, formula_symbol(2)});
    const bool same = formulas_agree(code_scope_formula(&scope, slice_of(a)),
                                     code_scope_formula(&scope, slice_of(b)));
    arena_free(&arena);
    return same;
}

TEST(an_index_is_the_same_however_its_loops_are_cut)
{
    assert_true(agree("static_cast<int64_t>(column + 20L*row)", "flat"));
    assert_true(agree("(flat // 20) % 6", "row"));
    assert_true(agree("(row + 6*column) // 6", "column"));
    assert_true(agree("(19 + (-1)*column + 20*row) % 20", "19 - column"));
    assert_true(agree("column % 5", "flat % 5"));
}

TEST(an_index_that_differs_at_one_step_is_another)
{
    assert_false(agree("(flat + 1) // 20", "row"));
    assert_false(agree("flat // 119", "0"));
    assert_false(agree("(flat // 20) % 5", "row"));
    assert_false(agree("(row + 5*column) // 5", "column"));
}

TEST(formulas_of_sizes_agree_only_for_all_sizes)
{
    assert_true(agree("s*(3 + n)", "3*s + n*s"));
    assert_true(agree("c10::div_floor_integer(2*s, 8)", "(s // 2) // 2"));
    assert_true(agree("(16*s) % 8", "0"));
    assert_false(agree("(3 + s) // 8", "(4 + s) // 8"));
    assert_false(agree("(s + row) // 64", "(s + 1 + row) // 64"));
    assert_false(agree("s // 2 * 2", "s"));
}

TEST(other_text_agrees_with_nothing)
{
    static const char *const texts[] = {"", "tmp0", "max(s, 1)", "s / 2", "s // 0", "(s", "1.0"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_false(agree(texts[i], texts[i]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_index_is_the_same_however_its_loops_are_cut),
        cmocka_unit_test(an_index_that_differs_at_one_step_is_another),
        cmocka_unit_test(formulas_of_sizes_agree_only_for_all_sizes),
        cmocka_unit_test(other_text_agrees_with_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
