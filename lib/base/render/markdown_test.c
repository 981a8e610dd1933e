#include "base/render/markdown.h"

#include "base/core/random.h"
#include "base/render/testing.h"

enum { GITHUB_LIMIT = 65536 };

static void assert_words(const char *text, enum markdown_place place, const char *expected)
{
    struct arena arena = {0};
    struct buf out = {.arena = &arena};
    markdown_words(&out, slice_of(text), place);
    assert_slice(buf_slice(&out), expected);
    arena_free(&arena);
}

TEST(what_is_not_plain_english_is_code)
{
    assert_words("2 edits (PyTorch's own): 0.5 → 3×.", IN_PROSE,
                 "2 edits (PyTorch's own): 0.5 → 3×.");
    assert_words("ask @octocat #12, or GH-3.", IN_PROSE, "ask `@octocat #12`, or `GH-3`.");
    assert_words("see www. or deadbeef or :x:", IN_PROSE, "see `www`. or `deadbeef` or `:x`:");
    assert_words("f (a.py:4) in g(x), (after b.py:5).", IN_PROSE,
                 "f (`a.py:4`) in `g(x)`, (after `b.py:5`).");
    assert_words(
        "in fused(add, relu): a (of f(b, c)) or g(x or", IN_HTML,
        "in <code>fused(add, relu)</code>: a (of <code>f(b, c)</code>) or <code>g(x</code> or");
    assert_words("-1 by -4.3 s, +2 or -x", IN_PROSE, "`-1` by -4.3 s, +2 or `-x`");
    assert_words("1. of 2.", IN_PROSE, "`1`. of 2.");
    assert_words("`a` | b", IN_TABLE, "`` `a` \\| `` b");
    assert_words("a </summary>", IN_HTML, "a <code>&lt;/summary&gt;</code>");
}

static bool is_backtick(char c)
{
    return c == '`';
}

/* Skips a code span as CommonMark reads it. Only the pipes that would end a cell are kept. */
static void skip_span(struct slice *line, bool in_table, struct buf *out)
{
    const size_t opening = slice_take(line, is_backtick).len;
    for (char before = '`';;) {
        assert_true(line->len > 0);
        const size_t run = slice_take(line, is_backtick).len;
        if (run == opening)
            return;
        const char c = (char)(run > 0 ? '`' : slice_advance(line, 1).ptr[0]);
        buf_text(out, in_table && c == '|' && before != '\\' ? "|" : "");
        before = c;
    }
}

/* What is left without the code, which is all that GitHub looks at. */
static struct slice outside_code(struct arena *arena, struct slice text)
{
    struct buf out = {.arena = arena};
    bool fenced = false;
    for (struct slice line, inside; slice_next_line(&text, &line); buf_byte(&out, '\n')) {
        const bool is_html = slice_starts(line, "<"), in_table = slice_starts(line, "|");
        if (fenced ? slice_indent(line) < 4 && slice_starts(slice_trim_left(line), "```")
                   : slice_among(line, "```text ```diff")) {
            fenced = !fenced;
            buf_text(&out, "~");
            continue;
        }
        while (!fenced && line.len > 0) {
            if (is_html && slice_eat(&line, "<code>")) {
                assert_true(slice_cut(line, "</code>", &inside, &line));
                assert_false(slice_contains(inside, "<"));
                buf_text(&out, " ");
            } else if (!is_html && line.ptr[0] == '`') {
                skip_span(&line, in_table, &out);
                buf_text(&out, " ");
            } else if (slice_eat(&line, "<br>")) {
                buf_text(&out, " ");
            } else {
                buf_add(&out, slice_advance(&line, 1));
            }
        }
    }
    return buf_slice(&out);
}

/* The characters that may mean something. A stop or a colon can only before a letter. */
static struct slice syntax_of(struct arena *arena, struct slice text)
{
    struct buf out = {.arena = arena};
    for (size_t i = 0; i < text.len; i++) {
        const char c = text.ptr[i], next = (char)(i + 1 < text.len ? text.ptr[i + 1] : ' ');
        const bool joins = (c == '.' || c == ':') && (is_lower(next) || is_upper(next));
        if (joins || c == '_' || !(is_word(c) || strchr(" .,;:()'-", c)))
            buf_byte(&out, c);
    }
    return buf_slice(&out);
}

static struct slice syntax_around(struct arena *arena, struct slice text)
{
    struct draft draft;
    draft_begin(&draft, "markdown");
    draft_fill(&draft, text);
    const struct slice syntax = syntax_of(arena, outside_code(arena, draft_end(&draft)));
    arena_free(&draft.arena);
    return syntax;
}

TEST(no_text_adds_any_syntax)
{
    static const char *const bits[] = {
        "`",      "``",      "```", "~~~",     "|",          "\\",    "@user",      "#123",
        "[a](b)", "![",      "<b>", "</code>", "</details>", "&amp;", "http://a.b", "www.a.b",
        "a@b.co", ":smile:", ":",   "*",       "_",          "$",     "1.",         "-",
        "#",      ">",       "=",   " ",       " ",          "    ",  "\n",         "\r",
        "\t",     "word",    "7",   "(",       ")",          "."};
    struct random random = {5};
    for (int round = 0; round < 3000; round++) {
        struct arena arena = {0};
        struct buf text = {.arena = &arena};
        for (uint32_t count = 1 + random_below(&random, 8); count > 0; count--)
            buf_text(&text, bits[random_below(&random, COUNT_OF(bits))]);
        if (!slice_equal(syntax_around(&arena, buf_slice(&text)),
                         syntax_around(&arena, SLICE("x"))))
            fail_msg("%.*s", SLICE_ARGS(buf_slice(&text)));
        arena_free(&arena);
    }
}

static size_t count_of(struct slice text, const char *needle)
{
    size_t count = 0;
    for (struct slice before; slice_cut(text, needle, &before, &text);)
        count++;
    return count;
}

static size_t number_before(struct slice text, const char *noun)
{
    struct slice before = {0}, after;
    uint32_t number = 0;
    if (slice_cut(text, noun, &before, &after))
        assert_true(slice_to_u32(slice_from(before, slice_find_last(before, " ") + 1), &number));
    return number;
}

TEST(a_long_document_keeps_its_verdict_then_its_rows_and_counts_what_it_cut)
{
    static const struct column columns[] = {{"edit", .is_code = true}};
    struct random random = {6};
    for (int round = 0; round < 40; round++) {
        struct draft draft;
        struct document *document = draft_begin(&draft, "markdown");
        const size_t edits = 1 + random_below(&random, 1500), lines = 1 + random_below(&random, 9);
        const int width = (int)random_below(&random, 120);
        for (size_t i = 0; i < edits; i++) {
            struct table table = {columns, 1};
            table_add(&draft.arena, &table, STYLE_PLAIN,
                      arena_printf(&draft.arena, "R%*zu", width, i));
            document_put(document, (struct block){BLOCK_TABLE, .table = &table});
            document_text(document, BLOCK_FOLD, STYLE_PLAIN, SLICE("instance"));
            for (size_t k = 0; k < lines; k++)
                document_text(document, BLOCK_CODE, STYLE_PLAIN, SLICE("- old"));
            document_mark(document, BLOCK_FOLD_END);
        }
        document_put(document, (struct block){BLOCK_PARAGRAPH, STYLED(STYLE_BOLD, SLICE("Failed.")),
                                              .is_verdict = true});
        const struct slice text = draft_end(&draft);
        const size_t rows = count_of(text, "| `R"), folds = count_of(text, "<details>");
        assert_true(text.len < GITHUB_LIMIT && slice_starts(text, "Failed.\n"));
        assert_true(rows == edits || folds == 0);
        assert_int_equal(rows + number_before(text, " table row"), edits);
        assert_int_equal(folds + number_before(text, " fold"), edits);
        assert_int_equal(count_of(text, "- old") + number_before(text, " code line"),
                         edits * lines);
        assert_int_equal(count_of(text, "</details>"), folds);
        assert_int_equal(count_of(text, "```\n"), count_of(text, "```diff"));
        arena_free(&draft.arena);
    }
}

TEST(an_overlong_line_loses_its_end_and_that_is_said)
{
    struct draft draft;
    draft_begin(&draft, "markdown");
    draft_fill(&draft, arena_printf(&draft.arena, "%0100000d", 1));
    const struct slice text = draft_end(&draft);
    assert_true(text.len < GITHUB_LIMIT);
    assert_int_equal(number_before(text, " overlong"), count_of(text, "…"));
    assert_true(slice_contains(text, "</details>"));
    arena_free(&draft.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_not_plain_english_is_code),
        cmocka_unit_test(no_text_adds_any_syntax),
        cmocka_unit_test(a_long_document_keeps_its_verdict_then_its_rows_and_counts_what_it_cut),
        cmocka_unit_test(an_overlong_line_loses_its_end_and_that_is_said),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
