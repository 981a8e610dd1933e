/* Finds files. Names that start with a dot are passed over. */
#ifndef CORE_WALK_H
#define CORE_WALK_H
#include "base/core/arena.h"
#include "base/core/error.h"

/* Appends what lies at most `depth` levels under `folder`, relative to it. Symbolic links are
 * followed. Pipes and devices are passed over, and a folder that does not exist is empty. Each
 * path is also a C string. */
bool walk_files(struct arena *arena, const char *folder, unsigned depth, slice_list *paths,
                struct error *err);
/* `path` as seen from `folder`: itself if it is absolute, or if `folder` is "." or empty. */
const char *path_join(struct arena *arena, const char *folder, struct slice path);
bool path_is_file(const char *path);
bool path_is_folder(const char *path);
#endif
