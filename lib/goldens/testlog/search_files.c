/* The part of search.h that looks for goldens in .expect files. */
#include "goldens/testlog/search.h"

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
            search_try(search, golden, source.text, true, true, matches);
    }
    source_close(&source);
}

/* Another class may have a test of the same name, and with the same golden. */
static bool is_of_class(const struct mismatch *mismatch, struct slice file_name)
{
    return !slice_contains(mismatch->title, ".") ||
           has_word(mismatch->title, slice_take(&file_name, is_word));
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
    const struct slice folder = arena_printf(arena, "%.*sexpect", SLICE_ARGS(path_folder(name)));
    /* Device and dtype tests add to the name; such a file counts only if no other has the name. */
    for (const char *next = ".-_"; *next && (*next != '_' || !matches->nearest.path); next++) {
        const slice_list files = checkout_expect_files(
            &search->checkout, folder,
            arena_printf(arena, "%.*s%c", SLICE_ARGS(frame->function), *next));
        for (size_t i = 0; i < files.len; i++)
            if (is_of_class(search->mismatch, files.at[i]))
                try_file(search, slice_of(path_join(arena, folder.ptr, files.at[i])), matches);
    }
}

void search_expect_files(struct search *search, struct matches *matches)
{
    const struct mismatch *mismatch = search->mismatch;
    for (size_t i = 0; i < mismatch->frames.len && !matches->nearest.path; i++) {
        try_file(search, mismatch->frames.at[i].path, matches);
        try_expect_folder(search, &mismatch->frames.at[i], matches);
    }
}
