#include "read/item/select.h"

#include "base/core/testing.h"
#include "read/item/kinds.h"

TEST(a_frame_selects_its_compiles_and_no_longer_number)
{
    const struct origin origin = {.rank = 2, .compile_id = SLICE("10/1")};
    assert_true(selection_holds(&(struct selection){.compile_id = "10"}, &origin));
    assert_true(selection_holds(&(struct selection){"2", "[10/1_1]"}, &origin));
    assert_false(selection_holds(&(struct selection){.compile_id = "1"}, &origin));
    assert_false(selection_holds(&(struct selection){.rank = "0"}, &origin));
}

TEST(failures_count_as_guards)
{
    const struct selection graphs = {.only = 1}, guards = {.only = 2};
    assert_false(selection_has_kind(&graphs, &text_kind));
    assert_false(selection_has_kind(&guards, &text_kind));
    for (size_t row = 0; item_kinds[row]; row++) {
        const struct item_kind *kind = item_kinds[row];
        assert_int_equal(selection_has_kind(&graphs, kind), kind == &graph_kind);
        assert_int_equal(selection_has_kind(&guards, kind),
                         kind == &guards_kind || kind == &failure_kind);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_selects_its_compiles_and_no_longer_number),
        cmocka_unit_test(failures_count_as_guards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
