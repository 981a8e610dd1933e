#include "goldens/testlog/search.h"

#include <limits.h>
#include <stdlib.h>

static const char *real_path(struct arena *arena, const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? arena_copy(arena, slice_of(real)).ptr : NULL;
}

bool checkout_open(struct checkout *checkout, struct batch *batch, const char *root,
                   struct error *err)
{
    *checkout = (struct checkout){.batch = batch,
                                  .root = root,
                                  .keys = {.arena = &batch->arena},
                                  .folders = {.arena = &batch->arena}};
    const char *real = real_path(&batch->arena, root);
    if (!real)
        return error_from_errno(err, root, "use it as the root");
    checkout->real_root = path_join(&batch->arena, real, SLICE(""));
    return path_is_folder(real) || error_set(err, place_at(root, 0), "the root is not a folder");
}

static const struct local_file *recall(const struct checkout *checkout, struct slice key)
{
    const uint32_t id = intern_find(&checkout->keys, key);
    return id == NONE ? NULL : checkout->files.at[id];
}

static void remember(struct checkout *checkout, struct slice key, const struct local_file *file)
{
    if (intern_copy(&checkout->keys, key) == checkout->files.len)
        VEC_PUSH(&checkout->batch->arena, checkout->files, file);
}

static void index_sites(struct arena *arena, struct local_file *file)
{
    file->functions.arena = arena;
    for (uint32_t i = 0; i < file->python->sites.len; i++) {
        const struct site *site = &file->python->sites.at[i];
        const bool is_expect = slice_is(site->callee, "Expect");
        if (!is_expect && site->owner->path.len == 0)
            continue;
        const uint32_t id =
            intern_borrow(&file->functions, is_expect ? SLICE("") : site->owner->name);
        while (id >= file->sites_in.len)
            VEC_PUSH(arena, file->sites_in, (index_vec){0});
        VEC_PUSH(arena, file->sites_in.at[id], i);
    }
}

index_vec checkout_sites_in(const struct local_file *file, struct slice function)
{
    const uint32_t id = intern_find(&file->functions, function);
    return id == NONE ? (index_vec){0} : file->sites_in.at[id];
}

/* NULL if the root has no such file. */
static const struct local_file *load(struct checkout *checkout, struct slice relative)
{
    struct arena *arena = &checkout->batch->arena;
    const char *path = path_join(arena, checkout->root, relative);
    const char *real = path_is_file(path) ? real_path(arena, path) : NULL;
    if (!real)
        return NULL;
    const struct slice key = arena_printf(arena, "\n%s", real);
    if (recall(checkout, key))
        return recall(checkout, key);

    struct local_file *file = ARENA_NEW(arena, struct local_file, 1);
    remember(checkout, key, file);
    struct slice name = slice_of(real);
    file->outside = !slice_eat(&name, checkout->real_root);
    if (file->outside)
        return file;
    file->name = name.ptr;
    file->path = path_join(arena, checkout->root, name);
    struct error err;
    if (slice_ends(name, ".py") &&
        !batch_read_python(checkout->batch, file->path, file->name, &file->python, &err)) {
        file->python = NULL;
        file->problem = arena_copy(arena, slice_of(err.text)).ptr;
    }
    if (file->python)
        index_sites(arena, file);
    return file;
}

const struct local_file *checkout_find(struct checkout *checkout, struct slice logged)
{
    enum { LONGEST_PATH = 4096 };
    static const struct local_file absent;
    const struct local_file *file = logged.len < LONGEST_PATH ? recall(checkout, logged) : &absent;
    if (file)
        return file;
    char *path = (char *)arena_copy(&checkout->batch->arena, logged).ptr;
    for (char *at = path; (at = strchr(at, '\\'));)
        *at = '/';
    struct slice tail = slice_of(path), head;
    do {
        while (slice_eat(&tail, "/"))
            continue;
        file = load(checkout, tail);
    } while (!file && slice_cut(tail, "/", &head, &tail));
    remember(checkout, logged, file ? file : &absent);
    return file ? file : &absent;
}

static struct slice test_of(struct slice name)
{
    return slice_from(name, slice_find(name, ".test") + 1);
}

static int by_test(const void *a, const void *b)
{
    const struct slice *x = a, *y = b;
    const int order = slice_compare(test_of(*x), test_of(*y));
    return order ? order : slice_compare(*x, *y);
}

slice_list checkout_expect_files(struct checkout *checkout, struct slice folder, struct slice start)
{
    struct arena *arena = &checkout->batch->arena;
    const uint32_t id = intern_copy(&checkout->folders, folder);
    if (id == checkout->listings.len) {
        slice_list files = {0};
        struct error ignored;
        walk_files(arena, path_join(arena, checkout->root, folder), 1, &files, &ignored);
        VEC_SORT(files, by_test);
        VEC_PUSH(arena, checkout->listings, files);
    }
    const slice_list files = checkout->listings.at[id];
    size_t low = 0;
    BISECT(low, files.len, slice_compare(test_of(files.at[low]), start) < 0);
    size_t high = low;
    while (high < files.len && slice_starts_slice(test_of(files.at[high]), start))
        high++;
    return low == high ? (slice_list){0} : (slice_list){files.at + low, high - low};
}
