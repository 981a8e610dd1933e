#include "graphdiff/settings.h"

#include "report/inspect.h"

enum status run_inspect(const struct settings *settings)
{
    if (settings->operands.len != 1)
        return program_usage("--inspect takes one file");
    struct source source = {0};
    struct doc doc = {0};
    struct error err;
    enum status status = STATUS_OK;
    if (!source_open(&source, settings->operands.at[0], &err) || !doc_read(&doc, &source, &err))
        status = program_trouble(&err);
    else if (settings->format == FORMAT_JSON)
        inspect_json(stdout, &doc);
    else
        inspect_text(stdout, &doc, &settings->report);
    doc_free(&doc);
    source_close(&source);
    return status;
}
