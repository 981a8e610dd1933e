/* Two inputs through the whole program: the comparison, and then every report.
 *
 * The data is two texts with a NUL between them. Without a NUL, the second text is the first with
 * a line dropped or two lines swapped, since near misses reach the most code. The length picks the
 * options. */
#include "base/core/utf8.h"
#include "compare/diff/compare.h"
#include "compare/report/comparison.h"

#include <assert.h>
#include <jansson.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The formats of a document come after these. */
enum { SIDE_BY_SIDE, DOT, JSON, FIRST_WRITER };

static void write_report(FILE *out, unsigned format, const struct diff *diff,
                         struct report_options options)
{
    options.side_by_side = format == SIDE_BY_SIDE;
    if (format == JSON) {
        report_json(&(struct json_writer){out}, NULL, diff, NULL);
    } else if (format == DOT) {
        report_dot(out, diff, &options);
    } else {
        struct document document = {
            out, options.side_by_side ? &text_writer : writers[format - FIRST_WRITER],
            .width = options.width};
        report_comparison(&document, diff, &options);
        document_mark(&document, BLOCK_END);
    }
}

static void check_printable(struct slice text)
{
    while (text.len > 0) {
        uint32_t code = 0;
        const size_t len = utf8_decode(text, &code);
        assert(len > 0 && "a report is valid UTF-8");
        assert((code >= ' ' || code == '\n' || code == '\t') && !(code >= 0x7f && code < 0xa0));
        text = slice_from(text, len);
    }
}

static void check_json(struct slice text, const struct diff *diff)
{
    json_t *report = json_loadb(text.ptr, text.len, JSON_ALLOW_NUL, NULL);
    assert(report && "the JSON is valid");
    assert(json_is_true(json_object_get(report, "equal")) == diff_is_equal(diff));
    assert((json_array_size(json_object_get(report, "changes")) == 0) == diff_is_equal(diff));
    json_decref(report);
}

static void check_reports(const struct diff *diff, const struct report_options *options)
{
    for (unsigned format = 0; format < FIRST_WRITER || writers[format - FIRST_WRITER]; format++) {
        char *text = NULL;
        size_t len = 0;
        FILE *out = open_memstream(&text, &len);
        write_report(out, format, diff, *options);
        fclose(out);
        assert(len > 0 || diff_is_equal(diff));
        check_printable((struct slice){text, len});
        if (format == JSON)
            check_json((struct slice){text, len}, diff);
        free(text);
    }
}

enum verdict { EQUAL, DIFFERENT, REFUSED };

/* Also writes the reports, unless `report` is NULL. */
static enum verdict compare(const struct source *expected, const struct source *actual,
                            const struct diff_options *options, const struct report_options *report)
{
    struct comparison comparison;
    struct error err;
    enum verdict verdict = REFUSED;
    if (compare_sources(&comparison, expected, actual, options, &err))
        verdict = diff_is_equal(&comparison.diff) ? EQUAL : DIFFERENT;
    if (verdict != REFUSED && report)
        check_reports(&comparison.diff, report);
    comparison_free(&comparison);
    return verdict;
}

static struct slice near_miss(struct arena *arena, struct slice text)
{
    const size_t newline = slice_find_last(slice_upto(text, text.len * (text.len % 7) / 7), "\n");
    const struct slice head = slice_upto(text, newline == NOT_FOUND ? 0 : newline + 1);
    struct slice rest = slice_from(text, head.len), first = {0}, second = {0};
    slice_next_line(&rest, &first);
    slice_next_line(&rest, &second);
    return arena_printf(arena, "%.*s%.*s\n%.*s\n%.*s", SLICE_ARGS(head), SLICE_ARGS(second),
                        SLICE_ARGS(text.len % 3 ? first : SLICE("")), SLICE_ARGS(rest));
}

static void check_pair(const struct source *a, const struct source *b, uint32_t choice)
{
    const struct diff_options options = {.unordered = choice & 1,
                                         .strict = choice % 5 == 0,
                                         .exact = choice % 31 == 0,
                                         .ignored = choice % 11 == 0 ? choice / 11 % 128 : 0};
    const struct report_options report = {
        .context = choice % 3, .expand = choice & 2, .width = choice % 200};
    const enum verdict verdict = compare(a, b, &options, &report);
    assert(compare(b, a, &options, NULL) == verdict && "the verdict is symmetric");

    /* A blank line more, so that identical bytes are no short cut. It counts only in plain text. */
    struct doc doc;
    struct error err;
    const bool padded = doc_read(&doc, a, &err) && doc_has_items(&doc) && !options.exact;
    struct source copy = *a;
    copy.text = arena_printf(&doc.arena, "%s%.*s", padded ? "\n" : "", SLICE_ARGS(a->text));
    assert(compare(a, &copy, &options, NULL) != DIFFERENT && "an input equals itself");
    doc_free(&doc);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    const struct slice all = {(const char *)data, size};
    const struct slice first = slice_upto(all, slice_find_byte(all, '\0'));
    const struct slice second =
        first.len < all.len ? slice_from(all, first.len + 1) : near_miss(&arena, first);
    struct source a = {0}, b = {0};
    struct error err;
    if (source_from_bytes(&a, "a", first, &err) && source_from_bytes(&b, "b", second, &err))
        check_pair(&a, &b, (uint32_t)size);
    source_close(&a);
    source_close(&b);
    arena_free(&arena);
    return 0;
}
