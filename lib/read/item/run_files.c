#include "read/item/run_files.h"

#include "base/core/walk.h"

bool inputs_find(struct arena *arena, input_vec *paths, const char *path, struct error *err)
{
    if (strcmp(path, "-") == 0 || !path_is_folder(path)) {
        VEC_PUSH(arena, *paths, path);
        return true;
    }
    slice_list names = {0};
    if (!walk_files(arena, path, 1, &names, err))
        return false;
    slices_sort_unique(&names, compare_slices);
    const char *separator = slice_ends(slice_of(path), "/") ? "" : "/";
    for (size_t i = 0; i < names.len; i++)
        if (slice_ends(names.at[i], ".log") || slice_ends(names.at[i], ".log.gz"))
            VEC_PUSH(arena, *paths,
                     arena_printf(arena, "%s%s%s", path, separator, names.at[i].ptr).ptr);
    return true;
}

static bool expand_folders(struct arena *arena, const char *const *operands, size_t count,
                           input_vec *paths, struct error *err)
{
    for (size_t i = 0; i < count; i++) {
        const size_t before = paths->len;
        if (!inputs_find(arena, paths, operands[i], err))
            return false;
        if (paths->len == before)
            return error_set(err, place_at(operands[i], 0),
                             "the folder holds no .log file, as TORCH_TRACE would write");
    }
    return true;
}

bool run_files_add(struct run_files *files, const char *path, struct error *err)
{
    VEC_PUSH(&files->arena, files->sources, (struct source){0});
    return source_open(&VEC_LAST(files->sources), path, err);
}

bool run_files_open(struct run_files *files, const char *const *operands, size_t count,
                    struct error *err)
{
    input_vec paths = {0};
    bool opened = expand_folders(&files->arena, operands, count, &paths, err);
    for (size_t i = 0; opened && i < paths.len; i++)
        opened = run_files_add(files, paths.at[i], err);
    return opened;
}

bool run_files_parse(struct run_files *files, struct error *err)
{
    files->docs = ARENA_NEW(&files->arena, struct doc, files->sources.len);
    bool read = true;
    for (size_t i = 0; read && i < files->sources.len; i++)
        read = doc_read(&files->docs[files->count++], &files->sources.at[i], err);
    return read;
}

bool run_files_read_guards(struct run_files *files, const char *const *operands, size_t count,
                           struct error *err)
{
    input_vec paths = {0};
    bool read = expand_folders(&files->arena, operands, count, &paths, err);
    files->docs = ARENA_NEW(&files->arena, struct doc, paths.len);
    for (size_t i = 0; read && i < paths.len; i++)
        read = doc_read_guards(&files->docs[files->count++], paths.at[i], err);
    return read;
}

struct doc run_files_join(struct run_files *files, const char *name)
{
    struct doc whole = {.name = name};
    for (const struct doc *doc = files->docs; doc < files->docs + files->count; doc++) {
        whole.is_log |= doc->is_log;
        whole.skipped_lines += doc->skipped_lines;
        for (size_t i = 0; i < doc->items.len; i++)
            VEC_PUSH(&files->arena, whole.items, doc->items.at[i]);
    }
    return whole;
}

void run_files_free(struct run_files *files)
{
    for (size_t i = 0; i < files->count; i++)
        doc_free(&files->docs[i]);
    for (size_t i = 0; i < files->sources.len; i++)
        source_close(&files->sources.at[i]);
    arena_free(&files->arena);
}
