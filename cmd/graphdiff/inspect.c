#include "graphdiff/settings.h"

#include "diff/graphs.h"
#include "inspect/inspect.h"
#include "report/dot.h"

static enum status draw_graphs(const struct settings *settings, const struct doc *doc)
{
    struct diff diff = {.name = {doc->name, doc->name}};
    struct error err;
    for (size_t i = 0; i < doc->items.len; i++)
        if (doc->items.at[i].kind == ITEM_GRAPH)
            diff_graphs(&diff, NULL, &doc->items.at[i]);
    const bool done =
        diff.sections.len > 0 || error_set(&err, place_at(doc->name, 0), "holds no graph to draw");
    if (done)
        report_dot_graphs(stdout, &diff, &settings->report);
    arena_free(&diff.arena);
    return done ? STATUS_OK : program_trouble(&err);
}

enum status run_inspect(const struct settings *settings)
{
    if (settings->operands.len != 1)
        return program_usage("--inspect takes one file");
    if (settings->format != FORMAT_TEXT && settings->format != FORMAT_JSON &&
        settings->format != FORMAT_DOT)
        return program_usage("--inspect writes text, json or dot");
    struct source source = {0};
    struct doc doc = {0};
    struct error err;
    enum status status = STATUS_OK;
    if (!source_open(&source, settings->operands.at[0], &err) || !doc_read(&doc, &source, &err) ||
        !doc_select(&doc, &settings->compare.selection, &err))
        status = program_trouble(&err);
    else if (settings->format == FORMAT_DOT)
        status = draw_graphs(settings, &doc);
    else if (settings->format == FORMAT_JSON)
        inspect_json(stdout, &doc);
    else
        inspect_text(stdout, &doc, &settings->report);
    doc_free(&doc);
    source_close(&source);
    return status;
}
