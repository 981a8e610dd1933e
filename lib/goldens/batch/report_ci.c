#include "goldens/batch/reports.h"

#include "base/core/escape.h"
#include "base/render/clip.h"

/* GitHub cuts a message at 4,096 characters, which never outnumber its bytes. */
enum { MAX_ANNOTATION_BYTES = 4096 };
#define CUT_MARK "\n… cut here; --format=text shows the rest"

/* Its notes and its diff, as plain text. */
static struct slice details_of(struct arena *arena, const struct golden *golden)
{
    struct buf details = {.arena = arena};
    golden_notes(golden, &details);
    if (golden_has_diff(golden) && golden_fails(golden)) {
        buf_text(&details, details.len > 0 ? "\n" : "");
        buf_add(&details, golden->printed_diff);
    }
    return buf_slice(&details);
}

static void write_attribute(FILE *out, const char *name, struct slice value)
{
    fputc(' ', out);
    fputs(name, out);
    fputs("=\"", out);
    escape_write(out, value, ESCAPE_MARKUP);
    fputc('"', out);
}

enum result { RESULT_PASSED, RESULT_FAILURE, RESULT_ERROR, RESULT_SKIPPED, RESULTS };

static enum result result_of(const struct golden *golden)
{
    if (!golden_fails(golden))
        return golden->xfail ? RESULT_SKIPPED : RESULT_PASSED;
    return golden->verdict == VERDICT_UNKNOWN || golden->outcome == OUTCOME_REFUSED
               ? RESULT_ERROR
               : RESULT_FAILURE;
}

static void write_testcase(FILE *out, const struct batch *batch, const struct golden *golden)
{
    static const char *const tags[] = {"system-out", "failure", "error", "skipped"};
    _Static_assert(COUNT_OF(tags) == RESULTS, "one tag per result");
    struct arena arena = {0};
    struct buf name = {.arena = &arena};
    if (golden->name && !golden->line)
        buf_text(&name, golden->name);
    else
        golden_place(golden, &name);
    if (golden->name && *golden->name && golden->line)
        buf_printf(&name, " %s", golden->name);
    fputs("    <testcase", out);
    write_attribute(out, "classname", slice_of(batch->title));
    write_attribute(out, "name", buf_slice(&name));
    write_attribute(out, "file", slice_of(golden->texts[EXPECTED].name));
    if (golden->line)
        fprintf(out, " line=\"%u\"", golden->line);
    const enum result result = result_of(golden);
    const struct slice details = details_of(&arena, golden);
    if (result == RESULT_PASSED && details.len == 0) {
        fputs("/>\n", out);
    } else {
        fprintf(out, ">\n      <%s", tags[result]);
        if (result != RESULT_PASSED)
            write_attribute(out, "message", slice_of(golden_badge(golden).words));
        fputc('>', out);
        escape_write(out, details, ESCAPE_MARKUP);
        fprintf(out, "</%s>\n    </testcase>\n", tags[result]);
    }
    arena_free(&arena);
}

void batch_report_junit(FILE *out, const struct batch *batch)
{
    size_t counts[RESULTS] = {0};
    for (size_t i = 0; i < batch->goldens.len; i++)
        counts[result_of(&batch->goldens.at[i])]++;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite", out);
    write_attribute(out, "name", slice_of(batch->title));
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
            batch->goldens.len, counts[RESULT_FAILURE], counts[RESULT_ERROR],
            counts[RESULT_SKIPPED]);
    for (size_t i = 0; i < batch->goldens.len; i++)
        write_testcase(out, batch, &batch->goldens.at[i]);
    fputs("  </testsuite>\n</testsuites>\n", out);
}

static void shorten(struct buf *text)
{
    if (text->len <= MAX_ANNOTATION_BYTES)
        return;
    text->len = clip_lines(buf_slice(text), MAX_ANNOTATION_BYTES - strlen(CUT_MARK)).len;
    buf_text(text, CUT_MARK);
}

/* A workflow command is one line; the bytes of `reserved` are written as %XX. */
static void write_command_text(FILE *out, struct slice text, const char *reserved)
{
    struct arena arena = {0};
    struct buf escaped = {.arena = &arena};
    struct slice line;
    while (escaped.len <= MAX_ANNOTATION_BYTES && slice_next_line(&text, &line)) {
        escape_append(&escaped, line, ESCAPE_TERMINAL);
        buf_text(&escaped, text.len ? "\n" : "");
    }
    shorten(&escaped);
    for (size_t i = 0; i < escaped.len; i++) {
        if (strchr(reserved, escaped.at[i]))
            fprintf(out, "%%%02X", escaped.at[i]);
        else
            fputc(escaped.at[i], out);
    }
    arena_free(&arena);
}

/* A pull request shows the new version of a file, so a review points into that. */
static struct place annotated_place(const struct batch *batch, const struct golden *golden)
{
    const struct text *newer = &golden->texts[ACTUAL];
    if (batch->kind == BATCH_VERSIONS && newer->name)
        return place_at(newer->name, newer->first_line);
    uint32_t line = golden->line;
    struct opened opened = {0};
    struct error ignored;
    if (!line && golden_has_diff(golden) && golden_open(golden, &opened, &ignored))
        line = first_changed_line(&opened.comparison.diff);
    opened_close(&opened);
    return place_at(golden->texts[EXPECTED].name, line);
}

static void write_annotation(FILE *out, const struct batch *batch, const struct golden *golden)
{
    struct arena arena = {0};
    const struct place place = annotated_place(batch, golden);
    const char *label = golden_badge(golden).words;
    const bool named = golden->name && *golden->name;
    fputs("::error file=", out);
    write_command_text(out, slice_of(place.file), "%\n:,");
    fprintf(out, ",line=%u,title=", place.line ? place.line : 1);
    write_command_text(out, arena_printf(&arena, "%s %s", named ? golden->name : "golden", label),
                       "%\n:,");
    fputs("::", out);
    write_command_text(out, details_of(&arena, golden), "%\n");
    fputc('\n', out);
    arena_free(&arena);
}

void batch_report_github(FILE *out, const struct batch *batch)
{
    for (size_t i = 0; i < batch->goldens.len; i++)
        if (golden_fails(&batch->goldens.at[i]))
            write_annotation(out, batch, &batch->goldens.at[i]);
    struct arena arena = {0};
    struct buf text = {.arena = &arena};
    batch_caveats(batch, &text);
    if (text.len > 0) {
        fputs("::notice title=graphdiff::", out);
        write_command_text(out, buf_slice(&text), "%\n");
        fputc('\n', out);
    }
    text.len = 0;
    batch_summary(batch, &text);
    fprintf(out, "%.*s\n", SLICE_ARGS(buf_slice(&text)));
    arena_free(&arena);
}
