#include "goldens/testlog/testlog.h"

#include "goldens/testlog/search.h"

#define CHANGED "the golden has changed since the log, or its diff was altered in the log"

/* For a golden that was not found: the test's frame as the log has it, and what is wrong. */
static struct golden lost_golden(struct search *search)
{
    struct arena *arena = &search->batch->arena;
    const struct mismatch *mismatch = search->mismatch;
    struct golden golden = {.line = mismatch->log_line,
                            .texts = {{.name = search->log}},
                            .reason = "the log has no traceback for this failure"};
    for (size_t i = 0; i < mismatch->frames.len; i++) {
        const struct test_frame *frame = &mismatch->frames.at[i];
        if (path_is_library(frame->path) && i + 1 < mismatch->frames.len)
            continue;
        const struct local_file *file = checkout_find(&search->checkout, frame->path);
        golden.texts[EXPECTED].name = file->name ? file->name : arena_copy(arena, frame->path).ptr;
        golden.name = arena_copy(arena, frame->function).ptr;
        golden.line = frame->line;
        if (file->outside)
            golden.reason = "the path leads outside the root";
        else if (!file->path)
            golden.reason = "no such file under the root; name the checkout with --root";
        else if (file->problem)
            golden.reason = file->problem;
        else if (mismatch->form == MISMATCH_PACKED && mismatch->in_file)
            golden.reason = "of whole files, only those named *.expect are found from a log";
        else
            golden.reason = "no golden of this test fits the log; it has changed since, or is "
                            "not a plain literal";
        if (slice_starts(frame->function, "test") || !path_is_library(frame->path))
            break;
    }
    /* The log's memory ends before the batch's. */
    if (mismatch->problem)
        golden.reason = arena_copy(arena, slice_of(mismatch->problem)).ptr;
    return golden;
}

/* Such a golden has a verdict, but no place to be written. */
static void judge_by_log_alone(struct search *search, struct golden *golden)
{
    struct arena *arena = &search->batch->arena;
    struct slice older, newer;
    if (!texts_from_message(arena, search->mismatch, &older, &newer))
        return;
    *golden =
        (struct golden){.name = golden->name,
                        .line = golden->line,
                        .texts = {{TEXT_DECODED, golden->texts[EXPECTED].name, older, 1}},
                        .options = search->batch->options,
                        .reason = arena_printf(arena, "by the log alone: %s", golden->reason).ptr};
    search_set_actual(search, golden, newer);
}

static struct golden choose(struct search *search, const struct matches *matches)
{
    if (matches->fitting_count == 1)
        return matches->fitting;
    if (matches->fitting_count == 0 && matches->accepted_count > 0)
        return matches->accepted;
    struct golden golden = matches->nearest.path ? matches->nearest : lost_golden(search);
    struct error err;
    if (matches->fitting_count > 1) {
        golden.reason = "several goldens of this test fit the log";
    } else if (golden.site && golden.site->problem) {
        site_refuse(golden.site, NULL, &err);
        golden_give_up(&golden, &search->batch->arena, &err);
    } else if (!golden.reason) {
        const char *problem = search->mismatch->problem ? search->mismatch->problem : CHANGED;
        golden.reason = arena_copy(&search->batch->arena, slice_of(problem)).ptr;
        golden.verdict = VERDICT_UNKNOWN;
        return golden;
    }
    golden.verdict = VERDICT_UNKNOWN;
    judge_by_log_alone(search, &golden);
    return golden;
}

/* subTest, ranks and reruns report one golden many times. They must agree. */
static void add_once(struct search *search, struct golden golden)
{
    struct batch *batch = search->batch;
    struct buf place = {.arena = &batch->arena};
    buf_printf(&place, "%s:%u:%p", golden.texts[EXPECTED].name, golden.line,
               (const void *)golden.site);
    /* Without a place, only the test and the texts tell two failures apart. */
    if (!golden.path)
        buf_printf(&place, "%s %.*s\1%.*s", golden.name ? golden.name : "",
                   SLICE_ARGS(golden.texts[EXPECTED].bytes),
                   SLICE_ARGS(golden.texts[ACTUAL].bytes));
    const uint32_t id = intern_borrow(&search->places, buf_slice(&place));
    if (id == batch->goldens.len) {
        batch_add(batch, golden);
        return;
    }
    struct golden *first = &batch->goldens.at[id];
    if (first->verdict == VERDICT_UNKNOWN)
        return;
    first->in_doubt |= golden.in_doubt;
    if (golden.verdict == VERDICT_UNKNOWN) {
        *first = golden;
    } else if (!slice_equal(first->texts[ACTUAL].bytes, golden.texts[ACTUAL].bytes)) {
        struct error err;
        error_set(&err, place_at(NULL, 0), "two different actuals for one golden: %s and %s",
                  first->texts[ACTUAL].name, golden.texts[ACTUAL].name);
        golden_give_up(first, &batch->arena, &err);
    }
}

static int by_place(const void *a, const void *b)
{
    const struct golden *x = a, *y = b;
    const int order = strcmp(x->texts[EXPECTED].name, y->texts[EXPECTED].name);
    return order ? order : ORDER(x->line, y->line);
}

bool batch_add_log(struct batch *batch, const char *log, const char *root, struct error *err)
{
    struct search search = {.batch = batch,
                            .log = log,
                            .actual = {.arena = &batch->arena},
                            .places = {.arena = &batch->arena}};
    struct source source;
    mismatch_vec mismatches = {0};
    bool opened = source_open(&source, log, err) &&
                  (source.text.len > 0 || error_set(err, place_at(log, 0), "the log is empty")) &&
                  checkout_open(&search.checkout, batch, root, err);
    if (opened && is_junit(source.text))
        opened = junit_read(&source, &mismatches, err);
    else if (opened)
        mismatches = testlog_read(&source.arena, source.text);
    for (size_t i = 0; i < mismatches.len; i++) {
        struct matches matches = {0};
        search.mismatch = &mismatches.at[i];
        (search.mismatch->in_file ? search_expect_files : search_inline)(&search, &matches);
        add_once(&search, choose(&search, &matches));
    }
    source_close(&source);
    VEC_SORT(batch->goldens, by_place);
    batch->title = log;
    return opened;
}
