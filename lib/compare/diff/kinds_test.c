#include "compare/diff/kinds.h"

#include "base/core/testing.h"
#include "compare/diff/items.h"
#include "read/item/kinds.h"

TEST(every_kind_has_its_names_and_can_be_read)
{
    for (size_t row = 0; item_kinds[row]; row++) {
        const struct item_kind *kind = item_kinds[row];
        assert_true(kind->name && kind->noun && kind->element);
        assert_true(kind->readers[0].opens && kind->continues);
    }
}

static const struct item_kind new_kind = {"new", "new item", "line"};

/* Of one item on each side, or of none for NULL. */
static size_t count_changes(const struct item *expected, const struct item *actual)
{
    const struct item_list lists[SIDES] = {{&expected, expected != NULL},
                                           {&actual, actual != NULL}};
    struct diff diff = {0};
    struct error err;
    assert_true(diff_item_lists(&diff, lists, false, &err));
    assert_ptr_equal(diff.sections.at[0]->kind, &new_kind);
    const size_t count = diff_count(&diff);
    assert_int_equal(diff_is_equal(&diff), count == 0);
    arena_free(&diff.arena);
    return count;
}

TEST(a_kind_without_a_row_is_compared_byte_for_byte)
{
    struct line a = {SLICE("size 1"), 1}, b = {SLICE("size  1"), 1};
    const struct item item = {&new_kind, .lines = {"a", &a, 1}};
    const struct item edited = {&new_kind, .lines = {"b", &b, 1}};
    const struct item noted = {&new_kind, .lines = item.lines, .notes = edited.lines};
    const struct item parsed = {&new_kind, .lines = edited.lines, .program = &(struct program){0}};
    assert_int_equal(count_changes(&item, &item), 0);
    assert_true(count_changes(&item, &edited) > 0);
    assert_true(count_changes(&item, &parsed) > 0);
    assert_int_equal(count_changes(&item, &noted), 1);
    assert_int_equal(count_changes(&item, NULL), 1);
    assert_int_equal(count_changes(NULL, &item), 1);
    assert_true(comparer_of(&parsed, &parsed)->compare == diff_graphs);
}

TEST(an_empty_selection_names_the_kinds_that_it_asked_for)
{
    struct error err;
    selection_is_empty(&(struct selection){.only = 3}, &err);
    assert_string_equal(err.text, "there is no graph or guard");
    selection_is_empty(&(struct selection){"3", "0/1"}, &err);
    assert_string_equal(err.text, "no item has rank 3 and compile id 0/1");
    selection_is_empty(&(struct selection){.compile_id = "2", .only = 2}, &err);
    assert_string_equal(err.text, "no guard has compile id 2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_has_its_names_and_can_be_read),
        cmocka_unit_test(a_kind_without_a_row_is_compared_byte_for_byte),
        cmocka_unit_test(an_empty_selection_names_the_kinds_that_it_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
