#include "golden/pattern.h"

#include "base/buf.h"

#include <fnmatch.h>
#include <limits.h>

bool pattern_of_glob(struct arena *arena, struct slice glob, struct pattern *pattern)
{
    const size_t first = slice_find_byte(glob, '*');
    if (first == NOT_FOUND)
        return false;
    const size_t end = slice_find_last(glob, "*") + 1;
    *pattern = (struct pattern){slice_upto(glob, first), slice_from(glob, end),
                                arena_copy(arena, slice_from(slice_upto(glob, end), first)).ptr};
    return true;
}

static bool crosses_folders(const struct pattern *pattern)
{
    return strstr(pattern->middle, "**") != NULL;
}

bool pattern_match(const struct pattern *pattern, struct slice path, struct slice *name)
{
    const size_t fixed = pattern->prefix.len + pattern->suffix.len;
    char text[PATH_MAX];
    if (path.len <= fixed || path.len >= sizeof text ||
        !slice_equal(slice_upto(path, pattern->prefix.len), pattern->prefix) ||
        !slice_equal(slice_from(path, path.len - pattern->suffix.len), pattern->suffix))
        return false;
    *name = slice_upto(slice_from(path, pattern->prefix.len), path.len - fixed);
    memcpy(text, name->ptr, name->len);
    text[name->len] = '\0';
    /* Any number of folders includes none. */
    struct slice middle = slice_of(pattern->middle);
    return fnmatch(middle.ptr, text, crosses_folders(pattern) ? 0 : FNM_PATHNAME) == 0 ||
           (slice_eat(&middle, "**/") && fnmatch(middle.ptr, text, FNM_PATHNAME) == 0);
}

static struct slice concatenate(struct arena *arena, struct slice first, struct slice second,
                                struct slice third)
{
    struct buf text = {.arena = arena};
    VEC_RESERVE(arena, text, first.len + second.len + third.len + 1);
    buf_add(&text, first);
    buf_add(&text, second);
    buf_add(&text, third);
    buf_byte(&text, '\0');
    return (struct slice){text.at, text.len - 1};
}

struct slice pattern_path(struct arena *arena, const struct pattern *pattern, struct slice name)
{
    return concatenate(arena, pattern->prefix, name, pattern->suffix);
}

bool pattern_find(struct arena *arena, const struct pattern *pattern, const char *folder,
                  path_vec *names, struct error *err)
{
    const struct slice base =
        slice_upto(pattern->prefix, slice_find_last(pattern->prefix, "/") + 1);
    struct pattern below = *pattern;
    below.prefix = slice_from(pattern->prefix, base.len);
    const size_t depth = crosses_folders(pattern)
                             ? UINT_MAX
                             : 1 + slice_count_byte(slice_of(pattern->middle), '/') +
                                   slice_count_byte(pattern->suffix, '/');
    path_vec files = {0};
    if (!walk_files(arena, path_join(arena, folder, base), (unsigned)depth, &files, err))
        return false;
    for (size_t i = 0; i < files.len; i++) {
        struct slice name;
        if (pattern_match(&below, files.at[i], &name))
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
    const struct slice file = slice_from(path, slice_find_last(path, "/") + 1);
    const size_t dot = slice_find_last(file, ".");
    return dot == 0 ? file : slice_upto(file, dot);
}

struct slice variant_path(struct arena *arena, struct slice shared, const char *variant)
{
    const char *extension = slice_end(path_stem(shared));
    return concatenate(arena, slice_between(shared.ptr, extension),
                       arena_printf(arena, ".%s", variant),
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
    return concatenate(arena, head, extension, SLICE(""));
}
