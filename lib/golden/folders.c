#include "golden/folders.h"

#include "base/replace.h"
#include "base/walk.h"

#include <limits.h>

/* A link goes into the shard of the golden that it leads to, so that an accept sees both.
 * `top` is the real path of the folder, with "/." after it. */
static struct slice shard_name(struct arena *arena, const char *top, const char *path,
                               struct slice name)
{
    const char *target = replace_target(arena, path);
    const size_t len = strlen(top) - 1;
    return len > 0 && strncmp(target, top, len) == 0 ? slice_of(target + len) : name;
}

bool batch_add_folders(struct batch *batch, const char *goldens, const char *actuals,
                       struct error *err)
{
    struct arena *arena = &batch->arena;
    path_vec names = {0};
    if (!walk_files(arena, goldens, UINT_MAX, &names, err) ||
        !walk_files(arena, actuals, UINT_MAX, &names, err))
        return false;
    if (names.len == 0)
        return error_set(err, place_at(goldens, 0), "holds no file, and neither does %s", actuals);
    paths_sort(&names);
    batch->title = goldens;
    const char *top = replace_target(arena, path_join(arena, goldens, SLICE(".")));
    for (size_t i = 0; i < names.len; i++) {
        const char *path = path_join(arena, goldens, names.at[i]);
        if (batch->shard.count > 0 &&
            !batch_takes(batch, shard_name(arena, top, path, names.at[i])))
            continue;
        batch_add(batch, golden_in_file(path, &batch->options))->texts[ACTUAL].name =
            path_join(arena, actuals, names.at[i]);
    }
    return true;
}
