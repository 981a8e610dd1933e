#include "golden/folders.h"

#include "golden/walk.h"

#include <limits.h>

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
    for (size_t i = 0; i < names.len; i++) {
        if (!batch_takes(batch, names.at[i]))
            continue;
        const char *path = path_join(arena, goldens, names.at[i]);
        batch_add(batch, golden_in_file(path, &batch->options))->texts[ACTUAL].name =
            path_join(arena, actuals, names.at[i]);
    }
    return true;
}
