#include "explain/html.h"

#include "explain/views.h"
#include "explain/why.h"
#include "render/page.h"

/* Past this many rows of trees, a page shows only the paths to failures, so that it stays small. */
enum { MOST_ROWS = 20000 };

static const unsigned char style[] = {
#include "explain/html.css.inc"
};

/* Writes the lines and empties the sheet. A label hangs in front of the text that wraps. */
static void write_sheet(FILE *out, struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->lines.len; i++) {
        const struct sheet_line *line = &sheet->lines.at[i];
        if (line->hang > 0)
            fprintf(out, "<div style=\"padding-left:%zuch;text-indent:-%zuch\">", line->hang,
                    line->hang);
        else
            fputs("<div>", out);
        for (size_t j = 0; j < line->pieces.len; j++) {
            const char classes[] = {'s', (char)('0' + line->pieces.at[j].style), '\0'};
            page_element(out, "span", classes, line->pieces.at[j].text);
        }
        fputs("</div>", out);
    }
    sheet->lines.len = 0;
}

static void write_groups(FILE *out, const struct findings *findings,
                         const struct guard_filter *filter)
{
    bool *listed = ARENA_NEW(&findings->run->arena, bool, findings->history->entries.len);
    for (size_t i = 0; i < findings->run->entries.len; i++)
        listed[findings->run->entries.at[i]] = true;
    for (size_t i = 0; i < findings->groups.len; i++) {
        const struct finding_group *group = &findings->groups.at[i];
        const struct diagnosis *diagnosis = &group->members.at[0]->diagnosis;
        if (!why_shows(findings, group, filter))
            continue;
        struct arena arena = {0};
        struct sheet sheet = {&arena, SIZE_MAX};
        why_group(&sheet, findings, group);
        fputs("<section class=\"card stop sheet why\">", out);
        write_sheet(out, &sheet);
        if (diagnosis->guard != NONE && listed[diagnosis->entry])
            fprintf(out, "<a href=\"#g%u-%u\">Show it in its cache entry</a>", diagnosis->entry,
                    diagnosis->guard);
        fputs("</section>\n", out);
        arena_free(&arena);
    }
}

static void write_tree(FILE *out, struct sheet *sheet, const struct outline *outline,
                       uint32_t entry)
{
    for (uint32_t i = 0; i < outline->rows.len; i++) {
        const struct outline_row *row = &outline->rows.at[i];
        const bool has_children = row->end > i + 1;
        if (has_children)
            fputs(row->holds_failure || row->depth == 0 ? "<details open>" : "<details>", out);
        fputs(has_children ? "<summary" : "<div", out);
        if (row->failed)
            fprintf(out, " class=\"failed\" id=\"g%u-%u\"", entry, row->guard);
        fputc('>', out);
        sheet_line(sheet);
        sheet_put(sheet, STYLE_BAD, row->failed ? SLICE("✗ ") : SLICE(""));
        const struct slice place = outline_put_row(sheet, outline, i);
        sheet_printf(sheet, STYLE_INFO, "%s%.*s", place.len ? "  " : "", SLICE_ARGS(place));
        write_sheet(out, sheet);
        fputs(has_children ? "</summary>\n" : "</div>\n", out);
        for (uint32_t up = row->parent; up != NONE && outline->rows.at[up].end == i + 1;
             up = outline->rows.at[up].parent)
            fputs("</details>", out);
    }
}

/* Returns the rows that it wrote. */
static size_t write_entry(FILE *out, const struct findings *findings, uint32_t entry,
                          const struct guard_filter *filter)
{
    struct arena arena = {0};
    struct sheet sheet = {&arena, SIZE_MAX};
    const struct outline outline = findings_outline(&arena, findings, entry, filter, NONE);
    struct buf title = {.arena = &arena};
    entry_title(&title, findings->history, entry);
    outline_hidden(&title, &outline);
    fputs("<details class=\"card\"><summary>", out);
    page_text(out, buf_slice(&title));
    if (findings->history->entries.at[entry].misses.len > 0 || findings->inferred_in[entry])
        page_element(out, "span", "badge bad", SLICE("failed"));
    fputs("</summary>", out);
    if (findings->history->entries.at[entry].previous != NONE && !filter->failing) {
        fputs("<div class=\"sheet\">", out);
        changes_view(&sheet, findings->history, entry, filter);
        write_sheet(out, &sheet);
        fputs("</div>", out);
    }
    fputs("<div class=\"sheet tree\">", out);
    write_tree(out, &sheet, &outline, entry);
    fputs("</div></details>\n", out);
    arena_free(&arena);
    return outline.rows.len;
}

static void write_entries(FILE *out, const struct findings *findings, struct guard_filter filter)
{
    fputs("<h2>Cache entries</h2>\n", out);
    size_t rows = 0;
    for (size_t i = 0; i < findings->run->entries.len; i++) {
        if (rows > MOST_ROWS && !filter.failing && !filter.expand) {
            filter.failing = true;
            page_element(out, "p", "note",
                         SLICE("From here on only failed guards are shown; --expand shows all."));
        }
        rows += write_entry(out, findings, findings->run->entries.at[i], &filter);
    }
}

void explain_html(FILE *out, const struct findings *findings, const struct guard_filter *filter)
{
    struct arena arena = {0};
    struct sheet sheet = {&arena, SIZE_MAX};
    struct buf title = {.arena = &arena};
    why_summary(&title, findings);
    page_begin(out, buf_slice(&title), (const char *)style);
    why_caveats(&sheet, findings);
    if (sheet.lines.len > 0) {
        fputs("<div class=\"note\">", out);
        write_sheet(out, &sheet);
        fputs("</div>\n", out);
    }
    fputs(findings->groups.len > 0 ? "<h2>Why it recompiled</h2>\n" : "", out);
    write_groups(out, findings, filter);
    if (findings->run->entries.len > 0) {
        write_entries(out, findings, *filter);
        stats_view(&sheet, findings, filter);
        fputs("<h2>Counts</h2>\n<details class=\"card\"><summary>Guards by kind, source and user "
              "line</summary><div class=\"sheet\">",
              out);
        write_sheet(out, &sheet);
        fputs("</div></details>\n", out);
    }
    page_end(out, NULL);
    arena_free(&arena);
}
