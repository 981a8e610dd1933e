#include "golden/reports.h"

#include "golden/summary.h"
#include "render/page.h"
#include "report/html.h"

/* So that the page of a suite in which everything broke still opens. */
enum { MAX_DIFFS = 200 };

static const char style[] =
    ".golden { margin: 6px 0; }\n"
    ".golden > .badge { display: inline-block; min-width: 116px; text-align: center; }\n"
    ".golden > pre { margin: 2px 0 8px 121px; }\n"
    "section { margin-top: 28px; padding-top: 12px; border-top: 1px solid var(--line); }\n";

static void write_line(FILE *out, const struct golden *golden, bool is_stop)
{
    static const char *const badges[] = {[TONE_GOOD] = "badge good",
                                         [TONE_INFO] = "badge info",
                                         [TONE_WARN] = "badge warn",
                                         [TONE_BAD] = "badge bad"};
    struct arena arena = {0};
    struct buf text = {.arena = &arena};
    const struct badge label = golden_badge(golden);
    fputs(is_stop ? "<div class=\"golden stop\">" : "<div class=golden>", out);
    page_element(out, "span", badges[label.tone], slice_of(label.words));
    fputc(' ', out);
    golden_heading(golden, &text);
    page_element(out, "code", NULL, buf_slice(&text));
    text.len = 0;
    golden_notes(golden, &text);
    if (text.len > 0)
        page_element(out, "pre", "dim", buf_slice(&text));
    fputs("</div>\n", out);
    arena_free(&arena);
}

static void write_diff(FILE *out, const struct golden *golden, const struct report_options *options)
{
    struct opened opened;
    struct error err;
    if (golden_open(golden, &opened, &err))
        report_html_changes(out, &opened.comparison.diff, options);
    else
        page_element(out, "p", "note", slice_of(err.text));
    opened_close(&opened);
}

static void write_edit(FILE *out, const struct golden *first, const struct report_options *options,
                       bool with_diff)
{
    fputs("<section>\n", out);
    write_line(out, first, !with_diff);
    if (first->next_alike && !options->expand) {
        fprintf(out, "<details><summary>The same edit in %zu goldens</summary>\n",
                golden_count_alike(first));
        for (const struct golden *golden = first->next_alike; golden; golden = golden->next_alike)
            write_line(out, golden, false);
        fputs("</details>\n", out);
    }
    if (with_diff)
        write_diff(out, first, options);
    else
        fputs("<p class=dim>--expand shows this diff too.</p>\n", out);
    fputs("</section>\n", out);
}

static void write_summary(FILE *out, const struct batch *batch)
{
    struct arena arena = {0};
    struct buf text = {.arena = &arena};
    fputs(batch_count_failures(batch)
              ? "<p class=summary><span class=\"badge bad\">failed</span> "
              : "<p class=summary><span class=\"badge good\">passed</span> ",
          out);
    batch_summary(batch, &text);
    page_text(out, buf_slice(&text));
    fputs("</p>\n", out);
    text.len = 0;
    batch_caveats(batch, &text);
    for (struct slice rest = buf_slice(&text), line; slice_next_line(&rest, &line);)
        page_element(out, "p", "note", line);
    arena_free(&arena);
}

void batch_report_html(FILE *out, const struct batch *batch, const struct report_options *options)
{
    page_begin(out, slice_of(batch->title), style);
    write_summary(out, batch);
    const struct golden *goldens = batch->goldens.at;
    size_t diffs = 0, quiet = 0;
    for (size_t i = 0; i < batch->goldens.len; i++) {
        if (batch_lists(batch, &goldens[i], options->expand))
            write_line(out, &goldens[i], golden_fails(&goldens[i]));
        else
            quiet += golden_is_equal(&goldens[i]);
    }
    for (size_t i = 0; i < batch->goldens.len; i++)
        if (batch_shows_diff(batch, &goldens[i], options->expand))
            write_edit(out, &goldens[i], options, options->expand || diffs++ < MAX_DIFFS);
    if (quiet > 0) {
        fprintf(out, "<section><details><summary>%zu with the same program</summary>\n", quiet);
        for (size_t i = 0; i < batch->goldens.len; i++)
            if (golden_is_equal(&goldens[i]) && !batch_lists(batch, &goldens[i], options->expand))
                write_line(out, &goldens[i], false);
        fputs("</details></section>\n", out);
    }
    page_end(out, NULL);
}
