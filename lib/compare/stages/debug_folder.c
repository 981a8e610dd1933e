#include "compare/stages/pipeline.h"

#include "base/core/intern.h"
#include "base/core/walk.h"

/* From the folder that holds torch_compile_debug down to a file. */
enum { DEPTH = 5 };

static enum phase phase_of_file(struct slice path)
{
    if (slice_ends(path, "/fx_graph_readable.py"))
        return PHASE_INDUCTOR_INPUT;
    if (slice_ends(path, "/output_code.py"))
        return PHASE_CODE;
    return slice_ends(path, "/fx_graph_transformed.py") ? PHASE_AFTER_POST_GRAD : PHASE_OTHER;
}

/* model__10 comes after model__9, and a backward graph after its forward graph. */
static int in_written_order(const void *left, const void *right)
{
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    size_t same = 0;
    while (a[same] && a[same] == b[same])
        same++;
    if (slice_starts(slice_of(a + same), "backward") !=
        slice_starts(slice_of(b + same), "backward"))
        return a[same] == 'b' ? 1 : -1;
    const size_t digits[] = {strspn(a + same, "0123456789"), strspn(b + same, "0123456789")};
    if (digits[0] != digits[1])
        return digits[0] < digits[1] ? -1 : 1;
    return strcmp(a, b);
}

bool debug_folder_list(struct arena *arena, const char *folder, input_vec *files, struct error *err)
{
    slice_list names = {0};
    if (!walk_files(arena, folder, DEPTH, &names, err))
        return false;
    for (size_t i = 0; i < names.len; i++)
        if (slice_starts(names.at[i], "dedicated_log_torch_trace"))
            return true;
    const char *separator = slice_ends(slice_of(folder), "/") ? "" : "/";
    for (size_t i = 0; i < names.len; i++) {
        const struct slice path = arena_printf(arena, "%s%s%s", folder, separator, names.at[i].ptr);
        if (phase_of_file(path) != PHASE_OTHER)
            VEC_PUSH(arena, *files, path.ptr);
    }
    VEC_SORT(*files, in_written_order);
    return true;
}

/* The two halves of one compile share what stands before "_forward_" and "_backward_". */
static struct slice compile_of_file(struct slice path)
{
    static const char *const kinds[] = {"_forward_", "_backward_", "_inference_"};
    const struct slice folder = slice_upto(path, slice_find_last(path, "/"));
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const size_t at = slice_find_last(folder, kinds[i]);
        if (at != NOT_FOUND && !slice_contains(slice_from(folder, at), "/"))
            return slice_upto(folder, at);
    }
    return folder;
}

static const struct item *first_graph(const struct doc *doc)
{
    for (size_t i = 0; i < doc->items.len; i++)
        if (doc->items.at[i].program || doc->items.at[i].code)
            return &doc->items.at[i];
    return NULL;
}

bool debug_folder_add(struct arena *arena, staged_compiles *compiles, const struct run_files *files,
                      struct error *err)
{
    struct intern folders = {.arena = arena};
    for (const struct doc *doc = files->docs; doc < files->docs + files->count; doc++) {
        const struct slice path = slice_of(doc->name), folder = compile_of_file(path);
        const struct item *graph = first_graph(doc);
        /* A C++ wrapper is no item. */
        if (phase_of_file(path) == PHASE_CODE && !(graph && graph->code))
            continue;
        if (!graph || (graph->code && phase_of_file(path) != PHASE_CODE))
            return error_set(err, place_at(doc->name, 0), "the file holds no graph");
        const size_t index = intern_borrow(&folders, folder);
        if (index == compiles->len) {
            VEC_PUSH(arena, *compiles, ARENA_NEW(arena, struct compile, 1));
            *VEC_LAST(*compiles) = (struct compile){{.rank = NONE}, folder};
        }
        lineage_add(arena, compiles->at[index], graph, phase_of_file(path));
    }
    return true;
}
