#include "base/core/testing.h"

#include "base/core/buf.h"
#include "base/input/config.h"

/* `expected` is NULL where it must refuse. */
static void assert_carried(const char *before, const char *after, const char *expected)
{
    struct arena arena = {0};
    struct slice text = slice_of(after);
    assert_int_equal(comments_carry(&arena, slice_of(before), &text), expected != NULL);
    if (expected)
        assert_slice(text, expected);
    arena_free(&arena);
}

TEST(a_comment_follows_its_entry_however_that_was_written)
{
    assert_carried(
        "# top\r\nlist: # all\r\n  # why\r\n  - b: 2 # two\r\n    a: 1\r\nversion: 1\r\n# end",
        "version: 1\nlist:\n- {a: \"0\"}\n- {a: \"1\", b: \"2\"}\n",
        "# top\nversion: 1\nlist:  # all\n- {a: \"0\"}\n# why\n- {a: \"1\", b: \"2\"}  # two\n# "
        "end\n");
}

TEST(the_comments_of_an_entry_that_is_gone_move_to_the_end)
{
    assert_carried("version: 1\nlist:\n- x # first\n# above\n- x # second\n",
                   "version: 1\nlist:\n- x\n",
                   "version: 1\nlist:\n- x  # first\n# above\n# second\n");
}

TEST(a_hash_in_a_value_is_no_comment)
{
    assert_carried("version: 1\nlist:\n- \"a \\\" # b\" # 1\n- 'it''s # c' # 2\n- it's#d # 3\n",
                   "version: 1\n", "version: 1\n# 1\n# 2\n# 3\n");
}

TEST(what_cannot_be_told_apart_is_refused)
{
    assert_carried("version: 1\ncode: |\n  x = 1 # one\n", "version: 1\n", NULL);
    assert_carried("version: 1\ncode: f(a, 'b # lost\n", "version: 1\n", NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_comment_follows_its_entry_however_that_was_written),
        cmocka_unit_test(the_comments_of_an_entry_that_is_gone_move_to_the_end),
        cmocka_unit_test(a_hash_in_a_value_is_no_comment),
        cmocka_unit_test(what_cannot_be_told_apart_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
