#include "guardtree/settings.h"

#include "explain/html.h"
#include "explain/json.h"
#include "explain/views.h"
#include "explain/why.h"

struct printer {
    const struct settings *settings;
    const struct findings *findings;
    struct arena arena;
    struct sheet sheet;
    bool colour, has_printed;
};

/* A sheet is written and freed often, so that memory does not follow the output. */
static void flush(struct printer *printer)
{
    printer->has_printed |= printer->sheet.lines.len > 0;
    sheet_print(&printer->sheet, stdout, printer->colour);
    arena_free(&printer->arena);
    printer->sheet = (struct sheet){&printer->arena, printer->sheet.width};
}

static struct sheet *next_paragraph(struct printer *printer)
{
    flush(printer);
    if (printer->has_printed)
        sheet_line(&printer->sheet);
    return &printer->sheet;
}

static void print_tree(struct printer *printer, uint32_t entry)
{
    enum { ROWS_AT_A_TIME = 256 };
    const struct guard_filter *filter = &printer->settings->filter;
    struct arena arena = {0};
    const struct outline outline = findings_outline(&arena, printer->findings, entry, filter, NONE);
    struct buf title = {.arena = &arena};
    entry_title(&title, printer->findings->history, entry);
    outline_hidden(&title, &outline);
    if (outline.rows.len > 0 || !filter->failing) {
        sheet_line(next_paragraph(printer));
        sheet_flow(&printer->sheet, STYLE_BOLD, buf_slice(&title));
    }
    for (uint32_t row = 0; row < outline.rows.len; row++) {
        tree_row_view(&printer->sheet, &outline, row);
        if (row % ROWS_AT_A_TIME == 0)
            flush(printer);
    }
    arena_free(&arena);
}

static void print_changes(struct printer *printer)
{
    const struct findings *findings = printer->findings;
    size_t printed = 0;
    for (size_t i = 0; i < findings->run->entries.len; i++) {
        const uint32_t entry = findings->run->entries.at[i];
        if (findings->history->entries.at[entry].previous == NONE)
            continue;
        changes_view(next_paragraph(printer), findings->history, entry, &printer->settings->filter);
        printed++;
    }
    if (printed == 0) {
        sheet_line(next_paragraph(printer));
        sheet_put(&printer->sheet, STYLE_PLAIN,
                  SLICE("No frame has two cache entries to compare."));
    }
}

static void print_verdict(struct printer *printer, breach_vec breaches)
{
    struct sheet *sheet = next_paragraph(printer);
    for (size_t i = 0; i < breaches.len; i++) {
        const struct breach *breach = &breaches.at[i];
        sheet_line(sheet);
        sheet_printf(sheet, STYLE_BAD, "--%s failed: ", limit_name(breach->limit));
        if (breach->place.file)
            sheet_printf(sheet, STYLE_INFO, "%s:%u: ", breach->place.file, breach->place.line);
        sheet_put(sheet, STYLE_PLAIN, breach->message);
    }
    if (breaches.len > 0)
        return;
    struct buf summary = {.arena = sheet->arena};
    why_summary(&summary, printer->findings);
    sheet_line(sheet);
    sheet_put(sheet, STYLE_GOOD, SLICE("passed: "));
    sheet_put(sheet, STYLE_PLAIN, buf_slice(&summary));
}

static void print_text(const struct settings *settings, const struct findings *findings,
                       breach_vec breaches)
{
    struct printer printer = {settings, findings, .colour = program_wants_colour(settings->colour)};
    printer.sheet = (struct sheet){&printer.arena, settings->width};
    const bool has_view = settings->why || settings->stats || settings->diff || settings->check;
    if (!has_view || settings->why || limit_is_broken(breaches, LIMIT_RECOMPILES))
        why_view(&printer.sheet, findings, &settings->filter);
    else
        why_caveats(&printer.sheet, findings);
    for (size_t i = 0; !has_view && i < findings->run->entries.len; i++)
        print_tree(&printer, findings->run->entries.at[i]);
    if (settings->diff)
        print_changes(&printer);
    if (settings->stats)
        stats_view(next_paragraph(&printer), findings, &settings->filter);
    if (settings->check)
        print_verdict(&printer, breaches);
    flush(&printer);
}

enum status print_views(const struct settings *settings, const struct findings *findings)
{
    const breach_vec breaches = settings->check
                                    ? limits_check(findings, &settings->limits, &settings->filter)
                                    : (breach_vec){0};
    if (settings->format == FORMAT_JSON) {
        struct json_writer json = {.out = stdout};
        json_begin_object(&json, NULL);
        explain_json_fields(&json, findings, &settings->filter);
        if (settings->stats)
            explain_json_stats(&json, findings, &settings->filter);
        if (settings->check)
            explain_json_check(&json, breaches);
        json_end_object(&json);
    } else if (settings->format == FORMAT_HTML) {
        explain_html(stdout, findings, &settings->filter);
        for (size_t i = 0; i < breaches.len; i++)
            program_say("--%s failed: %.*s", limit_name(breaches.at[i].limit),
                        SLICE_ARGS(breaches.at[i].message));
    } else {
        print_text(settings, findings, breaches);
    }
    return breaches.len > 0 ? STATUS_DIFFERENT : STATUS_OK;
}
