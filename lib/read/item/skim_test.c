#include "read/item/split.h"

#include "base/core/testing.h"

#define LOG "V1225 11:22:49.117000 6916 a.py:5] "

enum { CHATTER_LINES = 5000 };

/* A first line of each form. Each holds only one of the marks. */
static const struct opening {
    const struct item_kind *kind;
    size_t reader;
    const char *text;
} openings[] = {
    {&failure_kind, 0, "Recompiling function f in a.py:1"},
    {&failure_kind, 0, LOG "torch._dynamo hit config.cache_size_limit (8)"},
    {&failure_kind, 0, "GuardDebugInfo("},
    {&failure_kind, 1, LOG "[0/1] [__recompiles] - 0/0: n == 1"},
    {&failure_kind, 1, "triggered by the following guard failure(s):"},
    {&guards_kind, 0, "TREE_GUARD_MANAGER:"},
    {&guards_kind, 0, "+- RootGuardManager"},
    {&guards_kind, 0, "GUARDS:\nL['n'] == 1"},
    {&guards_kind, 2, LOG "[0/0] [__guards] | +- EQUALS_MATCH: L['n'] == 1"},
};

/* The doc of `text` after that many lines of chatter and one of `shift` bytes. */
static void skim(struct doc *doc, size_t shift, const char *text)
{
    *doc = (struct doc){.name = "a.log"};
    struct buf log = {.arena = &doc->arena};
    for (size_t i = 0; i < CHATTER_LINES; i++)
        buf_text(&log, "step 1: loss 0.25\n");
    buf_printf(&log, "%*s\n%s\n", (int)shift, "", text);
    for (size_t i = 0; i < 20; i++)
        buf_text(&log, "step 2: loss 0.25\n");
    struct splitter splitter;
    struct error err;
    split_begin(&splitter, doc, 1, SPLIT_GUARDS);
    assert_true(skim_feed(&splitter, buf_slice(&log), &err));
    split_end(&splitter);
}

TEST(each_opening_is_found_after_chatter_at_any_offset)
{
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        for (size_t shift = 0; shift < MARK_BLOCK; shift++) {
            struct doc doc;
            skim(&doc, shift, openings[i].text);
            if (doc.items.len != 1)
                fail_msg("lost after %zu bytes: %s", shift, openings[i].text);
            assert_ptr_equal(doc.items.at[0].kind, openings[i].kind);
            assert_int_equal(doc.items.at[0].lines.at[0].number, CHATTER_LINES + 2);
            assert_true(doc.skipped_lines < CHATTER_LINES / 2);
            doc_free(&doc);
        }
    }
}

static bool has_opening(const struct item_kind *kind, size_t reader)
{
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        struct slice rest = slice_of(openings[i].text), line = {0};
        struct prefix prefix;
        slice_next_line(&rest, &line);
        prefix_peel(&line, &prefix);
        if (openings[i].kind == kind && openings[i].reader == reader &&
            kind->readers[reader].opens(&(struct extent){0}, line, &prefix.origin))
            return true;
    }
    return false;
}

TEST(each_reader_that_skims_has_an_opening_above)
{
    for (size_t row = 0; item_kinds[row]; row++) {
        const struct item_kind *kind = item_kinds[row];
        for (size_t i = 0; i < MOST_READERS; i++)
            if (kind->readers[i].modes & SPLIT_GUARDS && !has_opening(kind, i))
                fail_msg("no opening for reader %zu of %s", i, kind->name);
    }
}

TEST(a_record_of_a_trace_is_found_after_chatter)
{
    struct doc doc;
    skim(&doc, 0, LOG "{\"compilation_metrics\": {\"co_name\": \"f\", \"co_firstlineno\": 3}}");
    assert_int_equal(doc.events.len, 1);
    assert_slice(doc.events.at[0]->function.name, "f");
    assert_int_equal(doc.events.at[0]->function.line, 3);
    doc_free(&doc);
}

TEST(the_lines_of_a_payload_are_counted_at_any_length)
{
    enum { LINES = 40 };
    for (int width = 1; width < 140; width++) {
        struct arena arena = {0};
        struct buf trace = {.arena = &arena};
        buf_text(&trace, LOG "{\"graph_dump\": {}, \"has_payload\": \"0\"}\n");
        for (int i = 0; i < LINES; i++)
            buf_printf(&trace, "\t%0*d\n", width, 0);
        buf_text(&trace, LOG "{\"compilation_metrics\": {\"co_name\": \"f\"}}");
        struct doc doc;
        skim(&doc, 0, arena_copy(&arena, buf_slice(&trace)).ptr);
        assert_int_equal(doc.events.len, 1);
        assert_int_equal(doc.events.at[0]->line, CHATTER_LINES + LINES + 3);
        doc_free(&doc);
        arena_free(&arena);
    }
}

TEST(a_return_inside_a_payload_starts_no_record)
{
    struct doc doc;
    skim(&doc, 0,
         LOG "{\"dynamo_cpp_guards_str\": {}, \"has_payload\": \"0\"}\n"
             "\tx\r" LOG "{\"compilation_metrics\": {\"co_name\": \"f\"}}");
    assert_int_equal(doc.events.len, 0);
    doc_free(&doc);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_opening_is_found_after_chatter_at_any_offset),
        cmocka_unit_test(each_reader_that_skims_has_an_opening_above),
        cmocka_unit_test(a_record_of_a_trace_is_found_after_chatter),
        cmocka_unit_test(the_lines_of_a_payload_are_counted_at_any_length),
        cmocka_unit_test(a_return_inside_a_payload_starts_no_record),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
