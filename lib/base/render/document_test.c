#include "base/render/testing.h"

TEST(a_terminal_shows_all_but_the_title_and_the_folds)
{
    struct draft draft;
    assert_false(document_folds(draft_begin(&draft, "text")));
    draft_fill(&draft, SLICE("a\033"));
    assert_slice(draft_end(&draft), "a\\x1b\na\\x1b\na\\x1b\n"
                                    " 1  a\\x1b  a\\x1b\n"
                                    " 1  a\\x1b  a\\x1b\n"
                                    "\n"
                                    "changed         a\\x1b\n"
                                    "                a\\x1b\n"
                                    "a\\x1b\na\\x1b\n");
    arena_free(&draft.arena);
}

TEST(a_gap_is_never_first_and_never_doubled)
{
    struct draft draft;
    struct document *document = draft_begin(&draft, "text");
    for (int i = 0; i < 2; i++) {
        document_mark(document, BLOCK_GAP);
        document_mark(document, BLOCK_SECTION);
        document_text(document, BLOCK_PARAGRAPH, STYLE_PLAIN, SLICE("a"));
    }
    assert_slice(draft_end(&draft), "a\n\na\n");
    arena_free(&draft.arena);
}

TEST(a_wide_cell_moves_only_its_own_row_and_a_last_cell_without_room_goes_below)
{
    static const struct column columns[] = {
        {"n", .is_number = true, .most = 9}, {"place", .most = 6}, {"edit"}};
    static const char *const cells[] = {
        "1", "a", "x", "20", "far too wide", "y", "3", "", "twenty columns, this"};
    struct draft draft;
    struct document *document = draft_begin(&draft, "text");
    document->width = 28;
    struct table table = {columns, COUNT_OF(columns), .shows_titles = true, .wraps = true};
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        table_add(&draft.arena, &table, STYLE_PLAIN, slice_of(cells[i]));
    document_put(document, (struct block){BLOCK_TABLE, .table = &table});
    assert_int_equal(document->table_lines, 5);
    assert_slice(draft_end(&draft), " n  place  edit\n"
                                    " 1  a      x\n"
                                    "20  far too wide  y\n"
                                    " 3\n"
                                    "      twenty columns, this\n");
    arena_free(&draft.arena);
}

TEST(a_page_joins_runs_of_rows_and_of_code_and_its_text_stays_text)
{
    struct draft draft;
    assert_true(document_folds(draft_begin(&draft, "html")));
    draft_fill(&draft, SLICE("<blink>"));
    const struct slice page = draft_end(&draft);
    assert_false(slice_contains(page, "<blink"));
    assert_true(slice_contains(page, "&lt;blink&gt;</tr>\n<tr>"));
    assert_true(slice_contains(page, "</tr>\n</table></div>\n<hr>"));
    assert_true(slice_contains(page, "</span></div><div><span"));
    assert_true(slice_contains(page, "</span></div></div>\n</details>\n</main>"));
    arena_free(&draft.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_terminal_shows_all_but_the_title_and_the_folds),
        cmocka_unit_test(a_gap_is_never_first_and_never_doubled),
        cmocka_unit_test(
            a_wide_cell_moves_only_its_own_row_and_a_last_cell_without_room_goes_below),
        cmocka_unit_test(a_page_joins_runs_of_rows_and_of_code_and_its_text_stays_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
