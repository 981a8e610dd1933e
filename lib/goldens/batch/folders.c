/* Goldens from two folders. */
#include "goldens/batch/batch.h"

#include "base/core/replace.h"
#include "base/core/walk.h"

#include <limits.h>
#include <sys/stat.h>

/* A link goes into the shard of the golden that it leads to, so that an accept sees both.
 * `top` is the real path of the folder, with "/." after it. */
static struct slice shard_name(struct arena *arena, const char *top, const char *path,
                               struct slice name)
{
    const char *target = replace_target(arena, path);
    const size_t len = strlen(top) - 1;
    return len > 0 && strncmp(target, top, len) == 0 ? slice_of(target + len) : name;
}

/* The walk passes over a pipe, but the other folder may have a file of its name. */
static void refuse_pipes(struct arena *arena, struct golden *golden)
{
    for (int side = 0; side < SIDES; side++) {
        struct stat status;
        struct error err;
        if (stat(golden->texts[side].name, &status) != 0 || !S_ISFIFO(status.st_mode))
            continue;
        error_set(&err, place_at(golden->texts[side].name, 0), "is a pipe, not a file");
        golden_give_up(golden, arena, &err);
    }
}

bool batch_add_folders(struct batch *batch, const char *goldens, const char *actuals,
                       struct error *err)
{
    struct arena *arena = &batch->arena;
    slice_list names = {0};
    if (!walk_files(arena, goldens, UINT_MAX, &names, err) ||
        !walk_files(arena, actuals, UINT_MAX, &names, err))
        return false;
    if (names.len == 0)
        return error_set(err, place_at(goldens, 0), "holds no file, and neither does %s", actuals);
    slices_sort_unique(&names, compare_slices);
    batch->title = goldens;
    const char *top = replace_target(arena, path_join(arena, goldens, SLICE(".")));
    for (size_t i = 0; i < names.len; i++) {
        const char *path = path_join(arena, goldens, names.at[i]);
        if (batch->shard.count > 0 &&
            !batch_takes(batch, shard_name(arena, top, path, names.at[i])))
            continue;
        struct golden *golden = batch_add(batch, golden_in_file(path, &batch->options));
        golden->texts[ACTUAL].name = path_join(arena, actuals, names.at[i]);
        refuse_pipes(arena, golden);
    }
    return true;
}
