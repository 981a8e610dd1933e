/* The normal form of any input equals it, and is its own normal form. Any input can be inspected.
 */
#include "compare/diff/compare.h"
#include "compare/inspect/inspect.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void ask(FILE *out, const struct inspect_input *input, const struct query *query)
{
    struct arena arena = {0};
    struct answers answers;
    struct error err;
    if (query_run(&arena, query, input, &answers, &err)) {
        answers_report(&(struct document){out}, &answers);
        answers_dot(out, &answers, &(struct report_options){0});
        answers_html(out, &answers);
        inspect_json(out, input, &answers);
    }
    arena_free(&arena);
}

static void inspect(const struct doc *doc)
{
    struct arena arena = {0};
    const struct inspect_input *input =
        &(struct inspect_input){*doc, *doc, landings_of(&arena, doc)};
    char *text = NULL;
    size_t len = 0;
    FILE *out = open_memstream(&text, &len);
    if (!out)
        abort();
    inspect_report(&(struct document){out}, input, false);
    inspect_json(out, input, NULL);
    ask(out, input, &(struct query){.largest = "3", .up = "all", .down = "1"});
    ask(out, input, &(struct query){.casts = true});
    ask(out, input, &(struct query){.saved = true});
    ask(out, input, &(struct query){.module = "fc", .op = "."});
    ask(out, input, &(struct query){.node = "x", .down = "all"});
    fclose(out);
    free(text);
    arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct buf once = {.arena = &arena}, twice = {.arena = &arena};
    struct source input, normal = {0};
    struct comparison comparison = {0};
    struct error err;
    if (source_from_bytes(&input, "input", (struct slice){(const char *)data, size}, &err) &&
        normalize_source(&input, &once, &err)) {
        if (!source_from_bytes(&normal, "normal", buf_slice(&once), &err) ||
            !compare_sources(&comparison, &input, &normal, &(struct diff_options){0}, &err) ||
            !diff_is_equal(&comparison.diff) || !normalize_source(&normal, &twice, &err) ||
            !slice_equal(buf_slice(&once), buf_slice(&twice)))
            abort();
        inspect(&comparison.docs[EXPECTED]);
    }
    comparison_free(&comparison);
    source_close(&input);
    source_close(&normal);
    arena_free(&arena);
    return 0;
}
