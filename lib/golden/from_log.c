#include "golden/from_log.h"

#include "golden/checkout.h"
#include "golden/rebuild.h"
#include "golden/walk.h"

#define CHANGED "the golden has changed since the log, or its diff was altered in the log"

struct search {
    struct batch *batch;
    struct checkout checkout;
    const char *log;
    const struct mismatch *mismatch;
    struct buf actual;
    struct intern places; /* of the batch's goldens, in order */
};

/* The candidates for one mismatch. */
struct matches {
    struct golden fitting, accepted, nearest; /* the last is the one to blame if none fits */
    size_t fitting_count, accepted_count;
};

static void set_actual(struct search *search, struct golden *golden, struct slice text)
{
    struct arena *arena = &search->batch->arena;
    const char *name =
        arena_printf(arena, "the actual at %s:%u", search->log, search->mismatch->log_line).ptr;
    golden->texts[ACTUAL] = (struct text){TEXT_DECODED, name, arena_copy(arena, text), 1};
}

/* A unified diff leaves lines out, but pytest's listing of the test shows the whole literal. */
static bool listing_agrees(const struct search *search, const struct test_frame *frame,
                           const struct site *site)
{
    if (search->mismatch->form != MISMATCH_UNIFIED || frame->listing.len == 0 ||
        slice_is(site->callee, "Expect"))
        return true;
    struct arena arena = {0};
    struct buf literal = {.arena = &arena};
    listing_append(&literal, site->source);
    const struct slice wanted = slice_upto(buf_slice(&literal), literal.len - 1);
    const bool agrees = slice_find_slice(frame->listing, wanted) != NOT_FOUND;
    arena_free(&arena);
    return agrees;
}

/* A wrapper may have asked for filters that the call does not show, so each set is tried. */
static void try_golden(struct search *search, struct golden golden, struct slice text, bool may_fit,
                       struct matches *matches)
{
    const unsigned sets = golden.site && search->mismatch->form != MISMATCH_UNIFIED ? 4 : 1;
    struct arena arena = {0};
    for (unsigned other = 0; other < sets; other++) {
        struct golden tried = golden;
        tried.filters ^= other;
        const struct slice seen = filter_lines(&arena, text, tried.filters);
        const bool fits = may_fit && rebuild_actual(search->mismatch, seen, &search->actual);
        if (!fits && !rebuild_finds_accepted(search->mismatch, seen))
            continue;
        set_actual(search, &tried, fits ? buf_slice(&search->actual) : text);
        *(fits ? &matches->fitting : &matches->accepted) = tried;
        ++*(fits ? &matches->fitting_count : &matches->accepted_count);
        break;
    }
    arena_free(&arena);
}

static bool is_at(const struct site *site, const struct test_frame *frame)
{
    return (site->line == frame->line || site->first_line == frame->line) &&
           (frame->function.len == 0 || site->scope.len == 0 || site_is_in(site, frame->function));
}

/* Lines move when the file is edited, and an Expect stands away from where it is checked. */
static bool is_near(const struct site *site, const struct test_frame *frame)
{
    /* pytest's summary names a test as PyTorch's parameters have extended it: test_add_cpu. */
    for (struct slice name = frame->function; name.len > 0;) {
        if (site_is_in(site, name))
            return true;
        const size_t last_part = slice_find_last(name, "_");
        name.len = frame->line == 0 && last_part != NOT_FOUND ? last_part : 0;
    }
    return slice_is(site->callee, "Expect");
}

static void try_frame(struct search *search, const struct test_frame *frame, bool exact,
                      struct matches *matches)
{
    const struct local_file *file = checkout_find(&search->checkout, frame->path);
    if (!file->python)
        return;
    for (size_t i = exact ? pyfile_first_from(file->python, frame->line) : 0;
         i < file->python->sites.len; i++) {
        const struct site *site = &file->python->sites.at[i];
        if (exact && site->first_line > frame->line)
            break;
        const bool likely = site_may_be_golden(site);
        if (exact ? !is_at(site, frame) || (site->nested && !likely)
                  : !is_near(site, frame) || !likely || site->problem)
            continue;
        struct golden golden =
            golden_inline(file->path, file->python, site, &search->batch->options);
        golden.name = arena_copy(&search->batch->arena, site->scope).ptr;
        if (exact && likely && (!matches->nearest.site || matches->nearest.site->problem))
            matches->nearest = golden;
        if (!site->problem && !search->mismatch->problem)
            try_golden(search, golden, site->value, listing_agrees(search, frame, site), matches);
    }
}

static bool is_library(struct slice path)
{
    return slice_contains(path, "site-packages") || slice_contains(path, "dist-packages") ||
           slice_contains(path, "/lib/python") || slice_contains(path, "/torch/testing/") ||
           slice_contains(path, "expecttest");
}

static void find_inline(struct search *search, struct matches *matches)
{
    const struct test_frame *frames = search->mismatch->frames.at;
    const size_t count = search->mismatch->frames.len;
    for (size_t i = count; i-- > 0 && matches->fitting_count + matches->accepted_count == 0;)
        try_frame(search, &frames[i], true, matches);
    /* A golden that stands at the line and does not fit has changed; no neighbour replaces it. */
    if (matches->nearest.site && !matches->nearest.site->problem)
        return;
    for (size_t i = count; i-- > 0 && matches->fitting_count + matches->accepted_count == 0;)
        if (!is_library(frames[i].path))
            try_frame(search, &frames[i], false, matches);
    if (matches->accepted_count > 0)
        matches->fitting_count = 0;
}

static void try_file(struct search *search, struct slice logged, struct matches *matches)
{
    const struct local_file *file = checkout_find(&search->checkout, logged);
    if (!file->path || !slice_ends(slice_of(file->name), ".expect"))
        return;
    struct source source;
    struct error ignored;
    if (source_open(&source, file->path, &ignored)) {
        struct golden golden = golden_in_file(file->path, &search->batch->options);
        golden.texts[EXPECTED] =
            (struct text){TEXT_STORED, file->name, arena_copy(&search->batch->arena, source.bytes)};
        matches->nearest = golden;
        if (!search->mismatch->problem)
            try_golden(search, golden, source.text, true, matches);
    }
    source_close(&source);
}

/* assertExpected reads expect/Class.test[-subname].expect beside the test file. */
static void try_expect_folder(struct search *search, const struct test_frame *frame,
                              struct matches *matches)
{
    struct arena *arena = &search->batch->arena;
    const struct local_file *test = checkout_find(&search->checkout, frame->path);
    if (!test->name || !slice_starts(frame->function, "test"))
        return;
    const struct slice name = slice_of(test->name);
    const struct slice folder = arena_printf(
        arena, "%.*sexpect", SLICE_ARGS(slice_upto(name, slice_find_last(name, "/") + 1)));
    const char *infix = arena_printf(arena, ".%.*s", SLICE_ARGS(frame->function)).ptr;
    struct arena scratch = {0};
    path_vec files = {0};
    struct error ignored;
    walk_files(&scratch, path_join(arena, search->checkout.root, folder), 1, &files, &ignored);
    paths_sort(&files);
    /* Device and dtype tests add to the name; such a file counts only if no other has the name. */
    for (int exact = 1; exact >= 0 && !matches->nearest.path; exact--) {
        for (size_t i = 0; i < files.len; i++) {
            struct slice before, after;
            if (slice_cut(files.at[i], infix, &before, &after) && after.len > 0 &&
                strchr(exact ? ".-" : "_", after.ptr[0]))
                try_file(search, slice_of(path_join(arena, folder.ptr, files.at[i])), matches);
        }
    }
    arena_free(&scratch);
}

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
        if (is_library(frame->path) && i + 1 < mismatch->frames.len)
            continue;
        const struct local_file *file = checkout_find(&search->checkout, frame->path);
        golden.texts[EXPECTED].name = file->name ? file->name : arena_copy(arena, frame->path).ptr;
        golden.name = arena_copy(arena, frame->function).ptr;
        golden.line = frame->line;
        if (file->outside)
            golden.reason = "the path leads outside the root";
        else if (!file->path)
            golden.reason = "no such file under the root; name the checkout with --root";
        else if (file->problem || mismatch->problem)
            golden.reason = file->problem ? file->problem : mismatch->problem;
        else
            golden.reason = "no golden of this test fits the log; it has changed since, or is "
                            "not a plain literal";
        if (slice_starts(frame->function, "test") || !is_library(frame->path))
            break;
    }
    return golden;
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
        golden.reason = search->mismatch->problem ? search->mismatch->problem : CHANGED;
    }
    golden.verdict = VERDICT_UNKNOWN;
    return golden;
}

/* subTest, ranks and reruns report one golden many times. They must agree. */
static void add_once(struct search *search, struct golden golden)
{
    struct batch *batch = search->batch;
    const struct slice place = arena_printf(&batch->arena, "%s:%u:%p", golden.texts[EXPECTED].name,
                                            golden.line, (const void *)golden.site);
    const uint32_t id = intern_borrow(&search->places, place);
    if (id == batch->goldens.len) {
        batch_add(batch, golden);
        return;
    }
    struct golden *first = &batch->goldens.at[id];
    if (first->verdict == VERDICT_UNKNOWN)
        return;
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
    return order ? order : (x->line > y->line) - (x->line < y->line);
}

static void add_mismatch(struct search *search, const struct mismatch *mismatch)
{
    struct matches matches = {0};
    search->mismatch = mismatch;
    if (!mismatch->in_file)
        find_inline(search, &matches);
    for (size_t i = 0; mismatch->in_file && i < mismatch->frames.len && !matches.nearest.path;
         i++) {
        try_file(search, mismatch->frames.at[i].path, &matches);
        try_expect_folder(search, &mismatch->frames.at[i], &matches);
    }
    add_once(search, choose(search, &matches));
}

bool batch_add_log(struct batch *batch, const char *log, const char *root, struct error *err)
{
    struct search search = {.batch = batch,
                            .log = log,
                            .actual = {.arena = &batch->arena},
                            .places = {.arena = &batch->arena}};
    struct source source;
    const bool opened =
        source_open(&source, log, err) &&
        (source.text.len > 0 || error_set(err, place_at(log, 0), "the log is empty")) &&
        checkout_open(&search.checkout, batch, root, err);
    const mismatch_vec mismatches = testlog_read(&source.arena, opened ? source.text : SLICE(""));
    for (size_t i = 0; i < mismatches.len; i++)
        add_mismatch(&search, &mismatches.at[i]);
    source_close(&source);
    sort_array(batch->goldens.at, batch->goldens.len, sizeof *batch->goldens.at, by_place);
    batch->title = log;
    return opened;
}
