#include "goldens/batch/traces.h"

#include "base/core/intern.h"
#include "base/input/prefix.h"
#include "compare/diff/items.h"
#include "compare/diff/scrubbed.h"
#include "compare/rules/apply_rules.h"

#include <limits.h>

static bool opens_with_record(struct slice text)
{
    struct slice line;
    struct prefix prefix;
    if (!slice_next_line(&text, &line))
        return false;
    prefix_peel(&line, &prefix);
    return prefix.origin.logged && slice_starts(line, "{\"");
}

/* A trace starts with the date and time of its first record. */
static int by_start(const void *a, const void *b)
{
    enum { STAMP = 64 };
    const struct source *x = a, *y = b;
    const int order = slice_compare(slice_upto(x->text, STAMP), slice_upto(y->text, STAMP));
    return order ? order : strcmp(x->name, y->name);
}

static bool open_run(struct traces *traces, enum side side)
{
    struct run_files *files = &traces->files[side];
    const char *folder = traces->folders[side];
    slice_list *names = &traces->names[side];
    struct error ignored;
    bool any = false;
    if (!walk_files(&files->arena, folder, UINT_MAX, names, &ignored))
        return false;
    for (size_t i = 0; i < names->len; i++) {
        if (!run_files_add(files, path_join(&files->arena, folder, names->at[i]), &ignored))
            return false;
        /* A process that compiled nothing leaves an empty file. */
        const struct slice text = VEC_LAST(files->sources).text;
        if (text.len > 0 && !opens_with_record(text))
            return false;
        any |= text.len > 0;
    }
    VEC_SORT(files->sources, by_start);
    return any;
}

bool traces_open(struct traces *traces, const char *const folders[SIDES])
{
    memcpy(traces->folders, folders, sizeof traces->folders);
    return open_run(traces, EXPECTED) && open_run(traces, ACTUAL);
}

bool traces_have_same_names(const struct traces *traces)
{
    struct arena arena = {0};
    struct intern names = {.arena = &arena};
    for (int side = 0; side < SIDES; side++)
        for (size_t i = 0; i < traces->names[side].len; i++)
            intern_borrow(&names, traces->names[side].at[i]);
    const size_t count = names.keys.len;
    arena_free(&arena);
    return count == traces->names[EXPECTED].len && count == traces->names[ACTUAL].len;
}

bool traces_compare(struct traces *traces, const struct diff_options *options, struct error *err)
{
    struct doc *runs = traces->runs;
    traces->diff.options = *options;
    for (int side = 0; side < SIDES; side++) {
        struct run_files *files = &traces->files[side];
        if (!parse_scrubbed(&traces->diff, files, err))
            return false;
        runs[side] = run_files_join(files, traces->folders[side]);
        traces->diff.name[side] = files->count == 1 ? files->docs[0].name : runs[side].name;
    }
    if (!doc_has_items(&runs[EXPECTED]) && !doc_has_items(&runs[ACTUAL]))
        return error_set(err, place_at(traces->folders[EXPECTED], 0),
                         "its traces hold no graph or guards, and neither do those of %s",
                         traces->folders[ACTUAL]);
    rules_check_assertions(&traces->diff, &runs[ACTUAL]);
    return diff_docs(&traces->diff, &runs[EXPECTED], &runs[ACTUAL], err);
}

void batch_add_traces(struct batch *batch, const struct traces *traces)
{
    struct golden golden = {.options = batch->options};
    for (int side = 0; side < SIDES; side++) {
        struct buf text = {.arena = &batch->arena};
        for (size_t i = 0; i < traces->files[side].sources.len; i++) {
            buf_text(&text, text.len > 0 && VEC_LAST(text) != '\n' ? "\n" : "");
            buf_add(&text, traces->files[side].sources.at[i].text);
        }
        golden.texts[side] =
            (struct text){TEXT_DECODED, traces->folders[side], buf_slice(&text), 1};
    }
    batch->title = traces->folders[EXPECTED];
    batch_add(batch, golden);
}

void traces_close(struct traces *traces)
{
    for (int side = 0; side < SIDES; side++)
        run_files_free(&traces->files[side]);
    arena_free(&traces->diff.arena);
}
