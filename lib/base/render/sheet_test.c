#include "base/render/sheet.h"

#include "base/core/testing.h"

static void expect(struct sheet *sheet, bool colour, const char *expected)
{
    char text[256] = "";
    FILE *out = fmemopen(text, sizeof text, "w");
    sheet_print(sheet, out, colour);
    fclose(out);
    assert_string_equal(text, expected);
    assert_int_equal(sheet->lines.len, 0);
    arena_free(sheet->arena);
    *sheet = (struct sheet){sheet->arena, sheet->width};
}

TEST(padding_counts_the_columns_of_escaped_text)
{
    struct sheet sheet = {&(struct arena){0}, SIZE_MAX};
    sheet_line(&sheet);
    sheet_put(&sheet, STYLE_PLAIN, SLICE("形\t"));
    sheet_pad(&sheet, 6);
    sheet_pad(&sheet, 2);
    sheet_printf(&sheet, STYLE_BOLD, "%d", 7);
    expect(&sheet, true, "形\\t  \033[1m7\033[0m\n");
}

TEST(prose_wraps_between_words_to_its_hanging_column)
{
    struct sheet sheet = {&(struct arena){0}, 14};
    sheet_line(&sheet);
    sheet_put(&sheet, STYLE_PLAIN, SLICE("why "));
    sheet_hang(&sheet);
    sheet_flow(&sheet, STYLE_PLAIN, SLICE("one two three a_very_long_word"));
    expect(&sheet, false, "why one two\n    three\n    a_very_lon\n    g_word\n");
}

TEST(a_number_stays_with_its_unit)
{
    struct sheet sheet = {&(struct arena){0}, 14};
    sheet_paragraph(&sheet, STYLE_PLAIN, SLICE("inductor 0.15 s, all 12 steps"));
    expect(&sheet, false, "inductor\n0.15 s, all 12\nsteps\n");
}

TEST(prose_keeps_some_room_on_any_width)
{
    struct sheet sheet = {&(struct arena){0}, 0};
    sheet_line(&sheet);
    sheet_flow(&sheet, STYLE_PLAIN, SLICE("0123456789"));
    expect(&sheet, false, "01234567\n89\n");
}

TEST(a_clipped_line_fits_with_its_ellipsis)
{
    static const char *const by_columns[] = {"\n",    "…\n",     "a…\n",    "ab…\n",
                                             "ab…\n", "ab形…\n", "ab形cd\n"};
    struct sheet sheet = {&(struct arena){0}, SIZE_MAX};
    for (size_t columns = 0; columns < COUNT_OF(by_columns); columns++) {
        sheet_line(&sheet);
        sheet_put(&sheet, STYLE_BOLD, SLICE("ab"));
        sheet_put(&sheet, STYLE_PLAIN, SLICE("形cd"));
        sheet_clip(&sheet, columns);
        assert_true(sheet.lines.at[0].width <= columns);
        expect(&sheet, false, by_columns[columns]);
    }
}

TEST(formatted_text_is_never_cut)
{
    struct arena arena = {0};
    struct sheet sheet = {&arena, SIZE_MAX};
    sheet_line(&sheet);
    sheet_printf(&sheet, STYLE_PLAIN, "%*d", 5000, 1);
    assert_int_equal(VEC_LAST(sheet.lines).width, 5000);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formatted_text_is_never_cut),
        cmocka_unit_test(padding_counts_the_columns_of_escaped_text),
        cmocka_unit_test(prose_wraps_between_words_to_its_hanging_column),
        cmocka_unit_test(a_number_stays_with_its_unit),
        cmocka_unit_test(prose_keeps_some_room_on_any_width),
        cmocka_unit_test(a_clipped_line_fits_with_its_ellipsis),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
