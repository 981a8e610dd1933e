/* --inspect and --normalize: one input on its own. */
#include "graphdiff/settings.h"

#include "compare/inspect/inspect.h"
#include "read/item/address.h"

/* `answers` is NULL where nothing was asked about nodes. */
static void show(const struct settings *settings, const struct inspect_input *input,
                 const struct answers *answers)
{
    if (format_is(settings, "html")) {
        answers_html(stdout, answers);
    } else if (format_is(settings, "dot")) {
        answers_dot(stdout, answers, &settings->report);
    } else if (format_is(settings, "json")) {
        inspect_json(stdout, input, answers);
    } else {
        struct document document = new_document(settings);
        document_text(&document, BLOCK_TITLE, STYLE_PLAIN, slice_of(input->doc.name));
        if (answers)
            answers_report(&document, answers);
        else
            inspect_report(&document, input, settings->report.expand);
        document_mark(&document, BLOCK_END);
    }
}

static bool answer(const struct settings *settings, struct inspect_input *input,
                   struct answers *answers, struct error *err)
{
    /* An answer may be megabytes long, and a pipe's default buffer is one page. */
    static char buffer[64 * 1024];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    const bool answered = query_run(&input->files.arena, &settings->query, input, answers, err);
    if (format_is(settings, "dot") && !query_selects(&settings->query) && answers->graphs.len == 0)
        return error_set(err, place_at(input->doc.name, 0), "holds no graph to draw");
    return answered;
}

enum status run_inspect(const struct settings *settings)
{
    struct error err;
    if (!query_is_valid(&settings->query, &err))
        return program_usage("%s", err.text);
    const bool asks = query_selects(&settings->query) || format_is(settings, "html") ||
                      format_is(settings, "dot");
    struct inspect_input input;
    struct answers answers;
    const bool done =
        inspect_input_open(&input, settings->operands.at[0], &settings->compare.selection, &err) &&
        (!asks || answer(settings, &input, &answers, &err));
    if (done)
        show(settings, &input, asks ? &answers : NULL);
    run_files_free(&input.files);
    return done ? STATUS_OK : program_trouble(&err);
}

/* Spelling a control character out would change the text, and none may reach stdout raw. */
static bool is_printable(struct slice text, const char *name, struct error *err)
{
    for (size_t i = 0; i < text.len; i++) {
        const unsigned char c = (unsigned char)text.ptr[i];
        if (c >= ' ' && c <= '~')
            continue;
        const bool is_c1 = c == 0xc2 && i + 1 < text.len && (text.ptr[i + 1] & 0xe0) == 0x80;
        if ((c < ' ' && c != '\n' && c != '\t') || c == 0x7f || is_c1)
            return error_set(err, place_at(name, 0),
                             "cannot be normalized: it holds a control character (0x%02x)",
                             is_c1 ? (unsigned char)text.ptr[i + 1] : c);
    }
    return true;
}

enum status run_normalize(const struct settings *settings)
{
    struct source source;
    struct buf text = {.arena = &source.arena};
    struct error err;
    const bool done = address_open(&source, settings->operands.at[0], &err) &&
                      normalize_source(&source, &text, &err) &&
                      is_printable(buf_slice(&text), source.name, &err);
    if (done)
        fwrite(buf_slice(&text).ptr, 1, text.len, stdout);
    source_close(&source);
    return done ? STATUS_OK : program_trouble(&err);
}
