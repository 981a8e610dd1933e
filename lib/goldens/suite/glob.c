#include "goldens/suite/suite.h"

#include "base/core/buf.h"

#include <fnmatch.h>
#include <limits.h>

bool glob_parse(struct arena *arena, struct slice text, struct glob *glob)
{
    const size_t first = slice_find_byte(text, '*');
    if (first == NOT_FOUND)
        return false;
    const size_t end = slice_find_last(text, "*") + 1;
    *glob = (struct glob){slice_upto(text, first), slice_from(text, end),
                          arena_copy(arena, slice_from(slice_upto(text, end), first)).ptr};
    return true;
}

static bool crosses_folders(const struct glob *glob)
{
    return strstr(glob->middle, "**") != NULL;
}

bool glob_match(const struct glob *glob, struct slice path, struct slice *name)
{
    const size_t fixed = glob->prefix.len + glob->suffix.len;
    char text[PATH_MAX];
    if (path.len <= fixed || path.len >= sizeof text || !slice_starts_slice(path, glob->prefix) ||
        !slice_equal(slice_from(path, path.len - glob->suffix.len), glob->suffix))
        return false;
    *name = slice_upto(slice_from(path, glob->prefix.len), path.len - fixed);
    memcpy(text, name->ptr, name->len);
    text[name->len] = '\0';
    /* Any number of folders includes none. */
    struct slice middle = slice_of(glob->middle);
    return fnmatch(middle.ptr, text, crosses_folders(glob) ? 0 : FNM_PATHNAME) == 0 ||
           (slice_eat(&middle, "**/") && fnmatch(middle.ptr, text, FNM_PATHNAME) == 0);
}

struct slice glob_path(struct arena *arena, const struct glob *glob, struct slice name)
{
    struct buf path = {.arena = arena};
    VEC_RESERVE(arena, path, glob->prefix.len + name.len + glob->suffix.len);
    buf_add(&path, glob->prefix);
    buf_add(&path, name);
    buf_add(&path, glob->suffix);
    return buf_slice(&path);
}

bool glob_find(struct arena *arena, const struct glob *glob, const char *folder, slice_list *names,
               struct error *err)
{
    const struct slice base = path_folder(glob->prefix);
    struct glob below = *glob;
    below.prefix = slice_from(glob->prefix, base.len);
    const size_t depth = crosses_folders(glob) ? UINT_MAX
                                               : 1 + slice_count_byte(slice_of(glob->middle), '/') +
                                                     slice_count_byte(glob->suffix, '/');
    slice_list files = {0};
    if (!walk_files(arena, path_join(arena, folder, base), (unsigned)depth, &files, err))
        return false;
    for (size_t i = 0; i < files.len; i++) {
        struct slice name;
        if (glob_match(&below, files.at[i], &name))
            VEC_PUSH(arena, *names, name);
    }
    return true;
}

struct slice fill_in(struct arena *arena, struct slice text, const char *placeholder,
                     struct slice value)
{
    struct slice before;
    if (!slice_contains(text, placeholder))
        return text;
    struct buf filled = {.arena = arena};
    VEC_RESERVE(arena, filled, text.len + value.len);
    while (slice_cut(text, placeholder, &before, &text)) {
        buf_add(&filled, before);
        buf_add(&filled, value);
    }
    buf_add(&filled, text);
    return buf_slice(&filled);
}

struct slice path_stem(struct slice path)
{
    const struct slice file = path_name(path);
    const size_t dot = slice_find_last(file, ".");
    return dot == 0 ? file : slice_upto(file, dot);
}

struct slice variant_path(struct arena *arena, struct slice shared, const char *variant)
{
    const char *extension = slice_end(path_stem(shared));
    return arena_join(arena, slice_between(shared.ptr, extension),
                      arena_printf(arena, ".%s", variant).ptr,
                      slice_between(extension, slice_end(shared)));
}

struct slice shared_path(struct arena *arena, struct slice path, const char *variant)
{
    struct slice head = slice_between(path.ptr, slice_end(path_stem(path)));
    const struct slice extension = slice_from(path, head.len);
    if (extension.len > 0 && slice_is(slice_from(extension, 1), variant))
        return head;
    if (!slice_eat_suffix(&head, variant) || !slice_eat_suffix(&head, "."))
        return path;
    return arena_join(arena, head, "", extension);
}
