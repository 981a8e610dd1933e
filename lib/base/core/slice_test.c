#include "base/core/slice.h"

#include "base/core/random.h"
#include "base/core/testing.h"

TEST(searches_stay_inside_the_slice)
{
    const struct slice text = slice_upto(SLICE("a, b, c, d"), 8);
    assert_int_equal(slice_find(text, ", "), 1);
    assert_int_equal(slice_find_last(text, ", "), 4);
    assert_true(slice_find(text, "d") == NOT_FOUND);
    assert_true(slice_find_last(text, "a, b, c, d") == NOT_FOUND);
    assert_true(slice_find_byte((struct slice){0}, 'a') == NOT_FOUND);
    assert_int_equal(slice_count_byte(text, ','), 3);
}

TEST(a_search_finds_the_first_match_after_any_number_of_false_starts)
{
    struct random random = {1};
    for (int round = 0; round < 5000; round++) {
        char bytes[40];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = "aab"[random_below(&random, 3)];
        const struct slice text = {bytes + 8, random_below(&random, 33)},
                           needle = {bytes, 1 + random_below(&random, 8)};
        size_t first = 0;
        while (first < text.len && !slice_starts_slice(slice_from(text, first), needle))
            first++;
        assert_true(slice_find_slice(text, needle) == (first < text.len ? first : NOT_FOUND));
    }
}

TEST(a_word_ends_at_the_same_byte_whatever_follows)
{
    for (int byte = 0; byte < 256; byte++) {
        for (size_t place = 0; place < 20; place++) {
            char bytes[20];
            memset(bytes, 'x', sizeof bytes);
            bytes[place] = (char)byte;
            struct slice plain = {bytes, sizeof bytes}, dotted = plain;
            assert_int_equal(slice_take_word(&plain, false).len,
                             is_word((char)byte) ? sizeof bytes : place);
            assert_int_equal(slice_take_word(&dotted, true).len,
                             is_word_or_dot((char)byte) ? sizeof bytes : place);
        }
    }
}

TEST(a_last_line_needs_no_newline)
{
    struct slice rest = SLICE("a\n\nb"), line;
    const char *const lines[] = {"a", "", "b"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        assert_true(slice_next_line(&rest, &line));
        assert_slice(line, lines[i]);
    }
    assert_false(slice_next_line(&rest, &line));
}

TEST(a_number_is_all_digits_and_fits)
{
    uint32_t value = 0;
    assert_true(slice_to_u32(SLICE("4294967295"), &value));
    assert_int_equal(value, UINT32_MAX);
    const char *const refused[] = {"", "-1", "1 ", "4294967296", "99999999999999999999999"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(slice_to_u32(slice_of(refused[i]), &value));
}

TEST(words_and_order_go_by_whole_slices)
{
    assert_true(slice_among(SLICE("add"), "add_ add"));
    assert_false(slice_among(SLICE("ad"), "add_ add"));
    assert_true(slice_compare(SLICE("add"), SLICE("add_")) < 0);
    assert_true(slice_compare(SLICE("\xff"), SLICE("add")) > 0);
}

TEST(a_path_is_its_folder_and_its_name)
{
    const char *const cases[][3] = {
        {"a/b/c.py", "a/b/", "c.py"}, {"c.py", "", "c.py"}, {"/c", "/", "c"}, {"a/", "a/", ""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(slice_is(path_folder(slice_of(cases[i][0])), cases[i][1]));
        assert_true(slice_is(path_name(slice_of(cases[i][0])), cases[i][2]));
    }
}

TEST(a_slice_can_be_a_prefix)
{
    struct slice text = SLICE("add_1");
    assert_false(slice_starts_slice(slice_upto(text, 2), SLICE("add")));
    assert_false(slice_eat_slice(&text, SLICE("add_10")));
    assert_true(slice_eat_slice(&text, SLICE("")) && slice_eat_slice(&text, SLICE("add")));
    assert_true(slice_is(text, "_1"));
}

TEST(the_end_of_a_slice_can_be_taken)
{
    struct slice text = SLICE("a:b.py:12");
    uint32_t line = 0;
    assert_true(slice_eat_line_number(&text, &line) && line == 12);
    assert_false(slice_eat_line_number(&text, &line));
    assert_true(slice_is(slice_take_last(&text, is_word), "py"));
    assert_true(slice_is(slice_trim_endings(text, ".b"), "a:"));
    assert_int_equal(slice_trim_endings(SLICE("a\0"), ".").len, 2);
}

TEST(a_printable_run_ends_at_the_same_bytes_wherever_they_stand)
{
    char text[40];
    for (size_t len = 1; len <= sizeof text; len++)
        for (size_t at = 0; at < len; at++)
            for (int byte = 0; byte < 256; byte++) {
                memset(text, 'a', sizeof text);
                text[at] = (char)byte;
                struct slice rest = {text, len};
                const bool stops = byte < ' ' || byte > '~' || byte == '<' || byte == '\\';
                assert_int_equal(slice_take_printable(&rest, "<\\").len, stops ? at : len);
                assert_int_equal(rest.len, stops ? len - at : 0);
            }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(searches_stay_inside_the_slice),
        cmocka_unit_test(a_search_finds_the_first_match_after_any_number_of_false_starts),
        cmocka_unit_test(a_word_ends_at_the_same_byte_whatever_follows),
        cmocka_unit_test(a_printable_run_ends_at_the_same_bytes_wherever_they_stand),
        cmocka_unit_test(a_last_line_needs_no_newline),
        cmocka_unit_test(a_number_is_all_digits_and_fits),
        cmocka_unit_test(words_and_order_go_by_whole_slices),
        cmocka_unit_test(a_path_is_its_folder_and_its_name),
        cmocka_unit_test(a_slice_can_be_a_prefix),
        cmocka_unit_test(the_end_of_a_slice_can_be_taken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
