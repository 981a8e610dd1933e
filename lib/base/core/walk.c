#include "base/core/walk.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

struct walk {
    struct arena *arena;
    const char *top;
    slice_list *paths;
    struct error *err;
};

/* The folders that are being read, innermost first. */
struct ancestor {
    struct stat status;
    const struct ancestor *parent;
};

const char *path_join(struct arena *arena, const char *folder, struct slice path)
{
    struct slice head = slice_of(folder);
    if (head.len == 0 || slice_is(head, ".") || slice_starts(path, "/"))
        return slice_is(path, "-") ? "./-" : arena_copy(arena, path).ptr;
    slice_eat_suffix(&head, "/");
    return arena_printf(arena, "%.*s/%.*s", SLICE_ARGS(head), SLICE_ARGS(path)).ptr;
}

bool path_is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool path_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* A link that leads nowhere counts as a file, so that it is reported. */
static unsigned char type_of(DIR *folder, const struct dirent *entry)
{
    struct stat status;
    if (entry->d_type != DT_LNK && entry->d_type != DT_UNKNOWN)
        return entry->d_type;
    if (fstatat(dirfd(folder), entry->d_name, &status, 0) != 0 || S_ISREG(status.st_mode))
        return DT_REG;
    return S_ISDIR(status.st_mode) ? DT_DIR : DT_UNKNOWN;
}

static bool is_its_own_ancestor(const struct ancestor *folder)
{
    for (const struct ancestor *up = folder->parent; up; up = up->parent)
        if (up->status.st_dev == folder->status.st_dev &&
            up->status.st_ino == folder->status.st_ino)
            return true;
    return false;
}

static bool walk_folder(const struct walk *walk, const char *relative, unsigned depth,
                        const struct ancestor *parent)
{
    const char *path =
        *relative ? path_join(walk->arena, walk->top, slice_of(relative)) : walk->top;
    DIR *folder = opendir(path);
    if (!folder)
        return errno == ENOENT || error_from_errno(walk->err, path, "list");
    struct ancestor self = {.parent = parent};
    bool listed = fstat(dirfd(folder), &self.status) == 0;
    const bool loops = listed && is_its_own_ancestor(&self);
    for (const struct dirent *entry = NULL; listed && !loops;) {
        errno = 0;
        if (!(entry = readdir(folder))) {
            listed = errno == 0 || error_from_errno(walk->err, path, "list");
            break;
        }
        if (entry->d_name[0] == '.')
            continue;
        const char *name = path_join(walk->arena, relative, slice_of(entry->d_name));
        const unsigned char type = type_of(folder, entry);
        if (type == DT_REG)
            VEC_PUSH(walk->arena, *walk->paths, slice_of(name));
        else if (type == DT_DIR && depth > 1)
            listed = walk_folder(walk, name, depth - 1, &self);
    }
    closedir(folder);
    return listed;
}

bool walk_files(struct arena *arena, const char *folder, unsigned depth, slice_list *paths,
                struct error *err)
{
    const struct walk walk = {arena, *folder ? folder : ".", paths, err};
    return walk_folder(&walk, "", depth, NULL);
}
