#include "goldens/testlog/search.h"

#include "goldens/python/pyhelper.h"

/* What a string has to do with the check that failed. An equal text does not make it the golden. */
enum role {
    ROLE_NONE,
    ROLE_DOUBTFUL, /* its call leads there, but another argument is as likely the golden */
    ROLE_LIKELY,   /* it stands where a golden would, in a call that cannot be followed */
    ROLE_GOLDEN,
};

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
void search_try(struct search *search, struct golden golden, struct slice text, bool may_fit,
                bool is_golden, struct matches *matches)
{
    const unsigned sets = golden.site && search->mismatch->form != MISMATCH_UNIFIED ? 4 : 1;
    struct arena arena = {0};
    for (unsigned other = 0; other < sets; other++) {
        struct golden tried = golden;
        tried.filters ^= other;
        const struct slice seen = filter_lines(&arena, text, tried.filters);
        const bool fits = may_fit && patch_apply(search->mismatch, seen, &search->actual);
        /* Any other string with the actual's text may be just that: the actual. */
        if (!fits && !(is_golden && patch_is_applied(search->mismatch, seen)))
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
           (frame->function.len == 0 || site->owner->path.len == 0 ||
            slice_equal(site->owner->name, frame->function));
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

/* Whether a call in this frame may be the one that failed. Our module's message has no frames
 * below the call. */
static bool may_be_running(const struct mismatch *mismatch, size_t frame, const struct site *site)
{
    return site->wrapped || mismatch->form == MISMATCH_PACKED ||
           is_called(mismatch, frame, site->callee);
}

static enum role role_of(const struct search *search, size_t frame, const struct site *site,
                         const struct matches *matches)
{
    const bool has_check = matches->check.site != NULL;
    if (site->known)
        return !has_check || site->problem || is_called(search->mismatch, frame, site->callee)
                   ? ROLE_GOLDEN
                   : ROLE_NONE;
    if (matches->parameter && slice_equal(matches->parameter->function->name, site->callee)) {
        if (!parameter_takes(matches->parameter, site->keyword, site->position, site->call->dotted))
            return ROLE_NONE;
        /* With skip=, the helper itself says that its caller has the literal. */
        return matches->parameter_is_altered && !site->wrapped ? ROLE_DOUBTFUL : ROLE_GOLDEN;
    }
    if (site->ruled_out || !may_be_running(search->mismatch, frame, site))
        return ROLE_NONE;
    if (site->passed)
        return ROLE_GOLDEN;
    if (has_check || !site->well_placed)
        return ROLE_DOUBTFUL;
    return site->keyword.len > 0 && !site->call->nested ? ROLE_GOLDEN : ROLE_LIKELY;
}

/* A helper from another file may take its golden under any keyword. */
static bool has_unknown_role(const struct site *site)
{
    return site->keyword.len > 0 && !slice_starts(site->keyword, "expect") && !site->call->nested &&
           !site->ruled_out;
}

/* A log names only a line, which may have moved, so a string of the test with the same text may be
 * the golden instead. */
static bool has_equal_string(const struct local_file *file, const struct site *site, enum role role)
{
    const index_vec sites = checkout_sites_in(file, site->owner->name);
    const bool at_top = site->owner->path.len == 0;
    for (size_t i = 0; i < (at_top ? file->python->sites.len : sites.len); i++) {
        const struct site *other = &file->python->sites.at[at_top ? i : sites.at[i]];
        if (other == site || other->problem || other->owner != site->owner ||
            !slice_equal(other->value, site->value))
            continue;
        if (other->call == site->call       ? role != ROLE_GOLDEN
            : other->known || other->passed ? !site->known && !site->passed && !site->wrapped
                                            : has_unknown_role(other))
            return true;
    }
    return false;
}

static struct golden golden_at(struct search *search, const struct local_file *file,
                               const struct site *site)
{
    struct golden golden = golden_inline(file->path, file->python, site, &search->batch->options);
    golden.name = arena_copy(&search->batch->arena, site->owner->path).ptr;
    return golden;
}

static void try_site(struct search *search, size_t frame, const struct local_file *file,
                     const struct site *site, enum role role, struct matches *matches)
{
    if (site->problem || search->mismatch->problem)
        return;
    const size_t before = matches->fitting_count;
    search_try(search, golden_at(search, file, site), site->value,
               listing_agrees(search, &search->mismatch->frames.at[frame], site),
               role == ROLE_GOLDEN, matches);
    if (matches->fitting_count == before)
        return;
    /* An input may well be "" or a word, but it is hardly the very graph that was expected. */
    const bool is_sure = role == ROLE_GOLDEN || (role == ROLE_LIKELY && site_holds_item(site));
    matches->fitting.in_doubt =
        !is_sure || site->ruled_out || site->crowded || has_equal_string(file, site, role);
}

static void set_parameter(struct matches *matches, const struct pyscope *scope,
                          struct slice expression)
{
    matches->parameter = parameter_named_in(scope, expression);
    matches->parameter_is_altered |=
        matches->parameter && !slice_equal(matches->parameter->name, expression);
}

static void set_check(struct search *search, const struct local_file *file, const struct site *site,
                      struct matches *matches)
{
    matches->check = golden_at(search, file, site);
    matches->parameter_is_altered = false;
    set_parameter(matches, site->owner, site->source);
}

/* If this line calls the helper that has the parameter, goes on with the caller's argument. */
static void follow_parameter(const struct pyfile *file, uint32_t line, struct matches *matches)
{
    const struct pyparameter *parameter = matches->parameter;
    const pycall_vec calls = pyfile_calls_at(file, line);
    for (size_t i = 0; parameter && i < calls.len; i++) {
        const struct pycall *call = &calls.at[i];
        if (!slice_equal(call->callee, parameter->function->name))
            continue;
        matches->parameter = NULL;
        for (const struct pyargument *argument = call->arguments;
             argument < call->arguments + call->count; argument++)
            if (parameter_takes(parameter, argument->keyword, argument->position, call->dotted))
                set_parameter(matches, call->scope, argument->source);
    }
}

/* Tries the strings at the frame's line that are doubtful, or the others. Returns whether a golden
 * stands among them. */
static bool try_line(struct search *search, size_t index, const struct local_file *file,
                     bool doubtful, struct matches *matches)
{
    const struct test_frame *frame = &search->mismatch->frames.at[index];
    const struct pyfile *python = file->python;
    bool stands = false, computed = false;
    for (size_t i = pyfile_first_from(python, frame->line);
         i < python->sites.len && python->sites.at[i].first_line <= frame->line; i++) {
        const struct site *site = &python->sites.at[i];
        const enum role role = role_of(search, index, site, matches);
        if (role == ROLE_NONE || (role == ROLE_DOUBTFUL) != doubtful || !is_at(site, frame) ||
            (site->call->nested && !site_may_be_golden(site)))
            continue;
        const bool likely = !doubtful && site_may_be_golden(site);
        stands |= likely;
        computed |= site->passed && site->problem;
        if (likely && (!matches->nearest.site || matches->nearest.site->problem))
            matches->nearest = golden_at(search, file, site);
        if (site->known && site->problem && !path_is_library(frame->path))
            set_check(search, file, site, matches);
        try_site(search, index, file, site, role, matches);
    }
    matches->fitting.in_doubt |= computed && matches->fitting_count > 0;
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
        const enum role role = role_of(search, index, site, matches);
        if (role < ROLE_LIKELY || !site_may_be_golden(site) ||
            (site->known && !innermost && !slice_equal(site->callee, next)))
            continue;
        computed = site->problem ? site : computed;
        try_site(search, index, file, site, role, matches);
    }
    matches->fitting_count += computed && matches->fitting_count > 0;
    if (computed && computed->known)
        set_check(search, file, computed, matches);
    if (computed && sites.len == 1 && !matches->nearest.site)
        matches->nearest = golden_at(search, file, computed);
}

/* An Expect stands away from where it is checked. */
static void try_expect_objects(struct search *search, size_t index, const struct local_file *file,
                               struct matches *matches)
{
    const index_vec sites = checkout_sites_in(file, SLICE(""));
    for (size_t i = 0; i < sites.len && search->mismatch->form != MISMATCH_NDIFF; i++)
        try_site(search, index, file, &file->python->sites.at[sites.at[i]], ROLE_GOLDEN, matches);
}

static bool search_is_over(const struct matches *matches)
{
    /* A golden that stands at the line and does not fit has changed; no neighbour replaces it. */
    return matches->fitting_count + matches->accepted_count > 0 ||
           (matches->nearest.site && !matches->nearest.site->problem);
}

/* Whether a call at the frame's line may be the one that failed, with its golden in a variable. */
static bool holds_running_call(const struct mismatch *mismatch, size_t index,
                               const struct pyfile *file)
{
    const struct test_frame *frame = &mismatch->frames.at[index];
    const pycall_vec calls = pyfile_calls_at(file, frame->line);
    VEC_EACH (const struct pycall, call, calls)
        if (slice_equal(call->scope->name, frame->function) &&
            (mismatch->form == MISMATCH_PACKED ? call_may_check(call)
                                               : is_called(mismatch, index, call->callee)))
            return true;
    return false;
}

static void try_elsewhere(struct search *search, size_t index, const struct local_file *file,
                          bool innermost, struct matches *matches)
{
    if (!holds_running_call(search->mismatch, index, file->python)) {
        try_function(search, index, file, innermost, matches);
    } else if (search->mismatch->form == MISMATCH_PACKED) {
        /* This message does not name the callee, so the line may have moved after all. */
        try_function(search, index, file, innermost, matches);
        matches->fitting.in_doubt = true;
        matches->accepted_count = 0;
    }
    if (!matches->check.site)
        try_expect_objects(search, index, file, matches);
    /* One golden has the old text and another the new: either may be the one that failed. */
    matches->fitting_count += matches->fitting_count > 0 && matches->accepted_count > 0;
}

static void try_frame(struct search *search, size_t index, const struct local_file *file,
                      bool innermost, struct matches *matches)
{
    const struct test_frame *frame = &search->mismatch->frames.at[index];
    const struct site *check = matches->check.site;
    const bool stands = try_line(search, index, file, false, matches);
    if (matches->fitting_count + matches->accepted_count == 0)
        try_line(search, index, file, true, matches);
    if (!stands && !search_is_over(matches) && !path_is_library(frame->path))
        try_elsewhere(search, index, file, innermost, matches);
    if (check == matches->check.site)
        follow_parameter(file->python, frame->line, matches);
}

void search_inline(struct search *search, struct matches *matches)
{
    const struct test_frame *frames = search->mismatch->frames.at;
    bool innermost = true;
    for (size_t i = search->mismatch->frames.len; i-- > 0 && !search_is_over(matches);) {
        const struct local_file *file = checkout_find(&search->checkout, frames[i].path);
        if (file->python)
            try_frame(search, i, file, innermost, matches);
        innermost &= path_is_library(frames[i].path);
    }
}
