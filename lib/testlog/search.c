#include "testlog/search.h"

#include "python/handover.h"
#include "testlog/patch.h"

void search_set_actual(struct search *search, struct golden *golden, struct slice text)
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
        const bool fits = may_fit && patch_apply(search->mismatch, seen, &search->actual);
        if (!fits && !patch_is_applied(search->mismatch, seen))
            continue;
        search_set_actual(search, &tried, fits ? buf_slice(&search->actual) : text);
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

bool path_is_library(struct slice path)
{
    return slice_contains(path, "site-packages") || slice_contains(path, "dist-packages") ||
           slice_contains(path, "/lib/python") || slice_contains(path, "/torch/testing/") ||
           slice_contains(path, "expecttest");
}

static bool is_called(const struct mismatch *mismatch, size_t frame, struct slice function)
{
    while (++frame < mismatch->frames.len)
        if (slice_equal(mismatch->frames.at[frame].function, function))
            return true;
    return false;
}

/* An equal text does not make a string the golden: its call must lead to the check that failed. */
static bool leads_to_check(const struct search *search, size_t frame, const struct local_file *file,
                           const struct site *site, const struct matches *matches)
{
    const struct golden *check = &matches->check;
    if (site->known)
        return !check->site || site->problem || is_called(search->mismatch, frame, site->callee);
    if (check->site && site_is_in(check->site, site->callee))
        return is_handed_over(file->python, site, check->file, check->site);
    /* Our module's message names the call itself. */
    return (site->wrapped || is_called(search->mismatch, frame, site->callee) ||
            search->mismatch->form == MISMATCH_PACKED) &&
           (site->is_last || slice_starts(site->keyword, "expect"));
}

static struct golden golden_at(struct search *search, const struct local_file *file,
                               const struct site *site)
{
    struct golden golden = golden_inline(file->path, file->python, site, &search->batch->options);
    golden.name = arena_copy(&search->batch->arena, site->scope).ptr;
    return golden;
}

static void try_site(struct search *search, size_t frame, const struct local_file *file,
                     const struct site *site, struct matches *matches)
{
    if (!site->problem && !search->mismatch->problem)
        try_golden(search, golden_at(search, file, site), site->value,
                   listing_agrees(search, &search->mismatch->frames.at[frame], site), matches);
}

/* Returns whether a golden stands at the frame's line. */
static bool try_line(struct search *search, size_t index, struct matches *matches)
{
    const struct test_frame *frame = &search->mismatch->frames.at[index];
    const struct local_file *file = checkout_find(&search->checkout, frame->path);
    const size_t count = file->python ? file->python->sites.len : 0;
    bool stands = false;
    for (size_t i = count ? pyfile_first_from(file->python, frame->line) : 0;
         i < count && file->python->sites.at[i].first_line <= frame->line; i++) {
        const struct site *site = &file->python->sites.at[i];
        const bool likely = site_may_be_golden(site);
        if (!is_at(site, frame) || (site->nested && !likely) ||
            !leads_to_check(search, index, file, site, matches))
            continue;
        stands |= likely;
        if (likely && (!matches->nearest.site || matches->nearest.site->problem))
            matches->nearest = golden_at(search, file, site);
        if (site->known && site->problem && !path_is_library(frame->path))
            matches->check = golden_at(search, file, site);
        try_site(search, index, file, site, matches);
    }
    return stands;
}

/* pytest's summary names a test as PyTorch's parameters have extended it: test_add_cpu. */
static index_vec sites_of_test(const struct local_file *file, const struct test_frame *frame)
{
    index_vec sites = {0};
    for (struct slice name = frame->function; name.len > 0 && sites.len == 0;) {
        sites = checkout_sites_in(file, name);
        const size_t last_part = slice_find_last(name, "_");
        name.len = frame->line == 0 && last_part != NOT_FOUND ? last_part : 0;
    }
    return sites;
}

/* Lines move when the file is edited, so every golden of the function is tried. One that is no
 * literal may have had the same text, which leaves the place in doubt. */
static void try_function(struct search *search, size_t index, const struct local_file *file,
                         bool innermost, struct matches *matches)
{
    const index_vec sites = sites_of_test(file, &search->mismatch->frames.at[index]);
    const struct site *computed = NULL;
    /* Further out, a check counts only if the next frame is a project's own version of it. */
    const struct slice next =
        innermost ? SLICE("") : search->mismatch->frames.at[index + 1].function;
    for (size_t i = 0; i < sites.len; i++) {
        const struct site *site = &file->python->sites.at[sites.at[i]];
        if (!site_may_be_golden(site) ||
            (site->known && !innermost && !slice_equal(site->callee, next)) ||
            !leads_to_check(search, index, file, site, matches))
            continue;
        computed = site->problem ? site : computed;
        try_site(search, index, file, site, matches);
    }
    matches->fitting_count += computed && matches->fitting_count > 0;
    if (computed && computed->known)
        matches->check = golden_at(search, file, computed);
    if (computed && sites.len == 1 && !matches->nearest.site)
        matches->nearest = golden_at(search, file, computed);
}

/* An Expect stands away from where it is checked. */
static void try_expect_objects(struct search *search, size_t index, const struct local_file *file,
                               struct matches *matches)
{
    const index_vec sites = checkout_sites_in(file, SLICE(""));
    for (size_t i = 0; i < sites.len && search->mismatch->form != MISMATCH_NDIFF; i++)
        try_site(search, index, file, &file->python->sites.at[sites.at[i]], matches);
}

static bool is_settled(const struct matches *matches)
{
    /* A golden that stands at the line and does not fit has changed; no neighbour replaces it. */
    return matches->fitting_count + matches->accepted_count > 0 ||
           (matches->nearest.site && !matches->nearest.site->problem);
}

static void find_inline(struct search *search, struct matches *matches)
{
    const struct test_frame *frames = search->mismatch->frames.at;
    bool innermost = true;
    for (size_t i = search->mismatch->frames.len; i-- > 0 && !is_settled(matches);) {
        const bool stands = try_line(search, i, matches);
        if (path_is_library(frames[i].path))
            continue;
        const struct local_file *file = checkout_find(&search->checkout, frames[i].path);
        if (file->python && !stands && !is_settled(matches)) {
            try_function(search, i, file, innermost, matches);
            if (!matches->check.site)
                try_expect_objects(search, i, file, matches);
            matches->fitting_count = matches->accepted_count > 0 ? 0 : matches->fitting_count;
        }
        innermost = false;
    }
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

/* Another class may have a test of the same name, and with the same golden. */
static bool is_of_class(const struct mismatch *mismatch, struct slice file_name)
{
    return !slice_contains(mismatch->title, ".") ||
           text_has_word(mismatch->title, slice_take(&file_name, is_word));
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
    /* Device and dtype tests add to the name; such a file counts only if no other has the name. */
    for (const char *next = ".-_"; *next && (*next != '_' || !matches->nearest.path); next++) {
        const path_vec files = checkout_expect_files(
            &search->checkout, folder,
            arena_printf(arena, "%.*s%c", SLICE_ARGS(frame->function), *next));
        for (size_t i = 0; i < files.len; i++)
            if (is_of_class(search->mismatch, files.at[i]))
                try_file(search, slice_of(path_join(arena, folder.ptr, files.at[i])), matches);
    }
}

void search_matches(struct search *search, struct matches *matches)
{
    const struct mismatch *mismatch = search->mismatch;
    if (!mismatch->in_file)
        find_inline(search, matches);
    for (size_t i = 0; mismatch->in_file && i < mismatch->frames.len && !matches->nearest.path;
         i++) {
        try_file(search, mismatch->frames.at[i].path, matches);
        try_expect_folder(search, &mismatch->frames.at[i], matches);
    }
}
