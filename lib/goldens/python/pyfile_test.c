#include "goldens/python/pyfile.h"

#include "base/core/testing.h"

/* Each site as "scope callee line: value", or with its problem in brackets. */
static void assert_sites(const char *text, const char *expected)
{
    struct arena arena = {0};
    struct buf out = {.arena = &arena};
    struct pyfile file;
    struct error err;
    if (!pyfile_read(&file, &arena, &(struct source){.name = "f", .text = slice_of(text)}, &err))
        buf_text(&out, err.text);
    for (size_t i = 0; i < file.sites.len; i++) {
        const struct site *site = &file.sites.at[i];
        buf_printf(&out, "%.*s %.*s %u: ", SLICE_ARGS(site->owner->path), SLICE_ARGS(site->callee),
                   site->line);
        if (site->problem)
            buf_printf(&out, "[%s];", site->problem);
        else
            buf_printf(&out, "%.*s;", SLICE_ARGS(site->value));
    }
    assert_slice(buf_slice(&out), expected);
    arena_free(&arena);
}

TEST(an_f_string_may_nest_its_own_quotes)
{
    assert_sites("assert_expected_inline(f\"{d[\")\"]!r:#>{w}} {{ \\N{DASH}\\{x}\", 'a')",
                 " assert_expected_inline 1: a;");
    assert_sites("assert_expected_inline(f'''{x # }'''\n}''', 'a')",
                 " assert_expected_inline 1: a;");
}

TEST(commas_of_a_lambda_or_a_comparison_do_not_shift_the_arguments)
{
    assert_sites("t.assertExpectedRaisesInline(E, lambda a, b=1: a, 'x', 'y')",
                 " assertExpectedRaisesInline 1: x;");
    assert_sites("assert_expected_inline(expect == 1, 'x')", " assert_expected_inline 1: x;");
}

TEST(scopes_follow_the_indentation_of_logical_lines)
{
    assert_sites("class A:\n  async def f(a='no'):\n    x = [\n1]; \\\ng('a')\n# c\n    g('b')\n"
                 "  g('c')\rg('d')",
                 "A.f g 5: a;A.f g 7: b;A g 8: c; g 9: d;");
}

TEST(only_adjacent_plain_strings_have_a_value)
{
    assert_sites("Expect(('a' # b\n 'c'))", " Expect 1: ac;");
    assert_sites("Expect('a' f'b')", " Expect 1: [an f-string];");
    assert_sites("Expect('a'.strip())", " Expect 1: [an expression];");
    assert_sites("Expect('\\x4')", " Expect 1: [a string with a malformed escape];");
    assert_sites("# coding: latin-1\nExpect('\xe9')",
                 " Expect 2: [text outside ASCII in a file that is not UTF-8];");
}

TEST(broken_source_is_refused_at_its_line)
{
    assert_sites("\nf('a\n')", "f:2: not valid Python: a string is not closed");
    assert_sites("\nf(g()\n", "f:2: not valid Python: a bracket is not closed");
    assert_sites("\n]", "f:2: not valid Python: ']' closes no bracket");
    assert_sites("f'{x", "f:1: not valid Python: a field of an f-string is not closed");
}

TEST(filters_drop_whole_lines_as_pytorch_does)
{
    struct arena arena = {0};
    const struct slice text = SLICE("a  # stays\n \n  # goes\nb\n");
    assert_slice(filter_lines(&arena, text, IGNORE_COMMENTS), "a  # stays\n \nb\n");
    assert_slice(filter_lines(&arena, text, IGNORE_EMPTY_LINES), "a  # stays\n  # goes\nb");
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_f_string_may_nest_its_own_quotes),
        cmocka_unit_test(commas_of_a_lambda_or_a_comparison_do_not_shift_the_arguments),
        cmocka_unit_test(scopes_follow_the_indentation_of_logical_lines),
        cmocka_unit_test(only_adjacent_plain_strings_have_a_value),
        cmocka_unit_test(broken_source_is_refused_at_its_line),
        cmocka_unit_test(filters_drop_whole_lines_as_pytorch_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
