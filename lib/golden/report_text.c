#include "golden/reports.h"

#include "golden/summary.h"
#include "render/style.h"
#include "report/side.h"
#include "report/text.h"

enum { LABEL_WIDTH = 14, LISTED_ALIKE = 10 };

static void print_lines(FILE *out, const struct report_options *options, int indent,
                        struct slice text)
{
    for (struct slice line; slice_next_line(&text, &line); fputc('\n', out)) {
        fprintf(out, "%*s", line.len ? indent : 0, "");
        style_write(out, options->colour, STYLE_PLAIN, line);
    }
}

void golden_report_line(FILE *out, const struct golden *golden,
                        const struct report_options *options)
{
    static const enum style styles[] = {[TONE_GOOD] = STYLE_GOOD,
                                        [TONE_INFO] = STYLE_INFO,
                                        [TONE_WARN] = STYLE_WARN,
                                        [TONE_BAD] = STYLE_REMOVED};
    struct arena arena = {0};
    struct buf text = {.arena = &arena};
    const struct badge label = golden_badge(golden);
    style_write(out, options->colour, styles[label.tone],
                arena_printf(&arena, "%-*s", LABEL_WIDTH, label.words));
    fputs("  ", out);
    golden_heading(golden, &text);
    style_write(out, options->colour, golden_has_diff(golden) ? STYLE_BOLD : STYLE_PLAIN,
                buf_slice(&text));
    fputc('\n', out);
    text.len = 0;
    golden_notes(golden, &text);
    print_lines(out, options, LABEL_WIDTH + 2, buf_slice(&text));
    arena_free(&arena);
}

void golden_report_diff(FILE *out, const struct golden *golden,
                        const struct report_options *options)
{
    struct opened opened;
    struct error err;
    const struct diff *diff = &opened.comparison.diff;
    if (!golden_open(golden, &opened, &err)) {
        print_lines(out, options, 0, slice_of(err.text));
    } else if (options->width) {
        fputc('\n', out);
        report_side(out, diff, options);
    } else {
        report_text_changes(out, diff, options);
        fputc('\n', out);
        report_text_summary(out, diff, options);
    }
    opened_close(&opened);
}

static void print_alike(FILE *out, const struct golden *first, const struct report_options *options)
{
    const size_t count = golden_count_alike(first);
    size_t listed = 1;
    for (const struct golden *golden = first->next_alike; golden; golden = golden->next_alike) {
        if (listed >= LISTED_ALIKE && golden->outcome != OUTCOME_REFUSED)
            continue;
        golden_report_line(out, golden, options);
        listed++;
    }
    if (listed < count)
        fprintf(out, "%*s  … and %zu more (--expand lists them)\n", LABEL_WIDTH, "",
                count - listed);
    if (count > 1)
        fprintf(out, "The same edit in %zu goldens, shown for the first:\n", count);
}

void batch_report_summary(FILE *out, const struct batch *batch,
                          const struct report_options *options)
{
    struct arena arena = {0};
    struct buf text = {.arena = &arena};
    batch_summary(batch, &text);
    style_write(out, options->colour, STYLE_BOLD, buf_slice(&text));
    fputc('\n', out);
    text.len = 0;
    batch_caveats(batch, &text);
    print_lines(out, options, 0, buf_slice(&text));
    arena_free(&arena);
}

/* A review opens with its summary; a test run ends with it, where a log is read first. */
void batch_report_text(FILE *out, const struct batch *batch, const struct report_options *options)
{
    const bool summary_first = batch->kind == BATCH_REWRITE;
    bool printed = summary_first, listed = false, has_caveat = false;
    if (summary_first)
        batch_report_summary(out, batch, options);
    for (size_t i = 0; i < batch->goldens.len; i++) {
        const struct golden *golden = &batch->goldens.at[i];
        has_caveat |= golden->fired.len > 0 || golden->not_compared;
        if (!batch_lists(batch, golden, options->expand))
            continue;
        fputs(printed && !listed ? "\n" : "", out);
        golden_report_line(out, golden, options);
        printed = listed = true;
    }
    for (size_t i = 0; i < batch->goldens.len; i++) {
        const struct golden *golden = &batch->goldens.at[i];
        if (!batch_shows_diff(batch, golden, options->expand))
            continue;
        fputs(printed ? "\n" : "", out);
        golden_report_line(out, golden, options);
        if (!options->expand)
            print_alike(out, golden, options);
        golden_report_diff(out, golden, options);
        printed = true;
    }
    if (summary_first || (batch->kind == BATCH_FOLDERS && !printed && !has_caveat))
        return;
    fputs(printed ? "\n" : "", out);
    batch_report_summary(out, batch, options);
}
