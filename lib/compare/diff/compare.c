#include "compare/diff/compare.h"

#include "base/core/thread.h"
#include "compare/diff/items.h"
#include "compare/diff/text.h"
#include "compare/rules/apply_rules.h"

enum { WORTH_A_THREAD = 128 * 1024 };

struct reading {
    struct doc *doc;
    const struct source *source;
    bool done;
    struct error err;
};

static void *read_doc(void *argument)
{
    struct reading *reading = argument;
    reading->done = doc_read(reading->doc, reading->source, &reading->err);
    return NULL;
}

static bool read_both(struct doc docs[SIDES], const struct source *const sources[SIDES],
                      struct error *err)
{
    struct reading older = {.doc = &docs[EXPECTED], .source = sources[EXPECTED]};
    struct reading newer = {.doc = &docs[ACTUAL], .source = sources[ACTUAL]};
    run_on_both(read_doc, &older, &newer, older.source->text.len >= WORTH_A_THREAD);
    if (!older.done || !newer.done)
        *err = older.done ? newer.err : older.err;
    return older.done && newer.done;
}

/* A lone CR may be a program's own text, so it ends no line; but the report says so. */
static bool lines_end_in_cr(struct slice text)
{
    text = slice_trim_endings(text, "\r\n");
    return !slice_has_byte(text, '\n') && slice_has_byte(text, '\r');
}

bool compare_sources(struct comparison *comparison, const struct source *expected,
                     const struct source *actual, const struct diff_options *options,
                     struct error *err)
{
    *comparison =
        (struct comparison){.diff = {.name = {expected->name, actual->name}, .options = *options}};
    struct diff *diff = &comparison->diff;
    struct doc *docs = comparison->docs;
    struct source older = *expected, newer = *actual;
    const struct source *const sources[SIDES] = {&older, &newer};
    if (!rules_scrub(diff, &older, err) || !rules_scrub(diff, &newer, err) ||
        (!options->exact && !read_both(docs, sources, err)))
        return false;
    rules_check_assertions(diff, &docs[ACTUAL]);
    if (!doc_has_items(&docs[EXPECTED]) && !doc_has_items(&docs[ACTUAL]) &&
        !options->selection.only)
        return diff_plain(diff, sources, err);
    for (int side = 0; side < SIDES; side++)
        diff->lines_end_in_cr[side] = lines_end_in_cr(sources[side]->text);
    return diff_docs(diff, &docs[EXPECTED], &docs[ACTUAL], err);
}

void comparison_free(struct comparison *comparison)
{
    arena_free(&comparison->diff.arena);
    for (int side = 0; side < SIDES; side++)
        doc_free(&comparison->docs[side]);
}
