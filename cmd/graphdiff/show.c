#include "graphdiff/settings.h"

#include "goldens/batch/reports.h"

#include <unistd.h>

static void write_json(FILE *out, const struct diff *diff, const struct report_options *options)
{
    report_json(&(struct json_writer){out}, NULL, diff, options->module);
}

/* A format for programs has functions of its own. Any other is a document. */
static const struct format {
    const char *name;
    void (*write_diff)(FILE *, const struct diff *, const struct report_options *);
    void (*write_batch)(FILE *, const struct batch *);
} formats[] = {
    {"json", write_json, batch_report_json},
    {"dot", .write_diff = report_dot},
    {"junit", .write_batch = batch_report_junit},
    {"github", .write_batch = batch_report_github},
    {NULL},
};

static const struct format *format_of(const struct settings *settings)
{
    const struct format *format = formats;
    while (format->name && !format_is(settings, format->name))
        format++;
    return format;
}

bool writes_text(const struct settings *settings)
{
    return format_is(settings, "text") || format_is(settings, "side");
}

bool format_needs_batch(const struct settings *settings)
{
    return format_of(settings)->write_batch && !format_of(settings)->write_diff;
}

void settle_report_options(struct settings *settings)
{
    struct report_options *options = &settings->report;
    options->module = settings->query.module;
    options->colour = writes_text(settings) && program_wants_colour(settings->colour);
    options->side_by_side = format_is(settings, "side");
    if (options->width == 0 &&
        (options->side_by_side || (writes_text(settings) && isatty(STDOUT_FILENO))))
        options->width = program_terminal_width();
}

struct document new_document(const struct settings *settings)
{
    return (struct document){stdout, writer_named(settings->format), settings->report.colour,
                             settings->report.width};
}

void show_batch(const struct settings *settings, const struct batch *batch)
{
    if (format_of(settings)->write_batch) {
        format_of(settings)->write_batch(stdout, batch);
        return;
    }
    struct document document = new_document(settings);
    batch_report(&document, batch, &settings->report);
    document_mark(&document, BLOCK_END);
}

/* An equal verdict prints nothing, so what it left out is said here. */
static void mention_caveats(const struct diff *diff)
{
    struct arena arena = {0};
    struct buf facets = {.arena = &arena};
    for (int side = 0; side < SIDES; side++) {
        if (!diff->only_in[side])
            continue;
        buf_text(&facets, facets.len > 0 ? "; " : "");
        facets_list(diff->only_in[side], &facets);
        buf_printf(&facets, " (only in %s)", diff->name[side]);
    }
    if (facets.len > 0)
        program_say("not compared: %.*s", SLICE_ARGS(buf_slice(&facets)));
    if (diff->not_compared & FACET_BIT(FACET_KERNELS))
        program_say("not compared: the generated code; --only=kernels compares it");
    if (diff_count(diff) > 0)
        program_say("equivalent: %s proved harmless", counted(&arena, diff_count(diff), "change"));
    struct buf rules = {.arena = &arena};
    fired_rules_list(diff, &rules);
    if (rules.len > 0)
        program_say("equal under these rules: %.*s", SLICE_ARGS(buf_slice(&rules)));
    arena_free(&arena);
}

void show_diff(const struct settings *settings, const struct diff *diff)
{
    if (settings->quiet)
        return;
    if (format_of(settings)->write_diff) {
        format_of(settings)->write_diff(stdout, diff, &settings->report);
    } else {
        struct document document = new_document(settings);
        report_comparison(&document, diff, &settings->report);
        document_mark(&document, BLOCK_END);
    }
    if (diff_is_equal(diff) && !format_is(settings, "json"))
        mention_caveats(diff);
}
