#include "compare/stages/pipeline.h"

#include "base/core/walk.h"
#include "compare/check/groups.h"
#include "compare/diff/kernels.h"
#include "compare/diff/kinds.h"
#include "compare/diff/scrubbed.h"

static void add_logs(struct pipeline *pipeline)
{
    struct arena *arena = &pipeline->scrubs.arena;
    const item_groups groups =
        group_items(arena, pipeline->files.docs, pipeline->files.count, GROUP_PER_PROCESS,
                    &(struct selection){.only = EVERY_KIND});
    VEC_EACH (const struct item_group, group, groups) {
        struct item_list graphs = {group->items.at, 0};
        for (size_t i = 0; i < group->items.len; i++)
            if (group->items.at[i]->program || group->items.at[i]->code)
                graphs.at[graphs.len++] = group->items.at[i];
        lineage_add_process(arena, &pipeline->compiles, group->rank, graphs);
    }
}

static bool select_compiles(struct pipeline *pipeline, struct error *err)
{
    const struct selection *selection = &pipeline->scrubs.options.selection;
    staged_compiles *compiles = &pipeline->compiles;
    size_t kept = 0;
    for (size_t i = 0; i < compiles->len; i++) {
        if (!selection_holds(selection, &compiles->at[i]->origin))
            continue;
        compiles->at[kept++] = compiles->at[i];
        pipeline->has_ranks |= compiles->at[i]->origin.rank != compiles->at[0]->origin.rank;
    }
    compiles->len = kept;
    return kept > 0 || selection_is_empty(selection, err);
}

static bool lacks_stages(const struct pipeline *pipeline, const char *what, struct error *err)
{
    return error_set(err, place_at(pipeline->name, 0),
                     "%s; run with TORCH_TRACE=DIR or TORCH_LOGS=graph_code,aot_graphs,"
                     "post_grad_graphs, and with TORCHINDUCTOR_FORCE_DISABLE_CACHES=1",
                     what);
}

bool pipeline_read(struct pipeline *pipeline, const char *path, const struct diff_options *options,
                   struct error *err)
{
    *pipeline = (struct pipeline){path, .scrubs = {.options = *options}};
    struct arena *arena = &pipeline->scrubs.arena;
    struct run_files *files = &pipeline->files;
    input_vec paths = {0};
    if (strcmp(path, "-") != 0 && path_is_folder(path) &&
        !debug_folder_list(arena, path, &paths, err))
        return false;
    const bool is_debug_folder = paths.len > 0;
    if (!is_debug_folder && (!inputs_find(arena, &paths, path, err) || paths.len == 0))
        return lacks_stages(pipeline, "the folder holds no trace and no fx_graph_readable.py", err);
    if (!run_files_open(files, paths.at, paths.len, err) ||
        !parse_scrubbed(&pipeline->scrubs, files, err))
        return false;
    if (!is_debug_folder)
        add_logs(pipeline);
    else if (!debug_folder_add(arena, &pipeline->compiles, files, err))
        return false;
    if (pipeline->compiles.len == 0)
        return lacks_stages(pipeline, "there is no graph", err);
    return select_compiles(pipeline, err);
}

bool pipeline_has_steps(const struct pipeline *pipeline, struct error *err)
{
    for (size_t i = 0; i < pipeline->compiles.len; i++)
        for (size_t j = 0; j < pipeline->compiles.at[i]->stages.len; j++)
            if (pipeline->compiles.at[i]->stages.at[j]->from)
                return true;
    return lacks_stages(pipeline, "no graph is printed at two stages", err);
}

void pipeline_compare(const struct pipeline *pipeline, const struct stage *expected,
                      const struct stage *actual, struct diff *diff)
{
    diff_begin_scrubbed(diff, &pipeline->scrubs);
    diff->options.between_stages = true;
    diff->name[EXPECTED] = stage_place(&diff->arena, expected).ptr;
    diff->name[ACTUAL] = stage_place(&diff->arena, actual).ptr;
    (actual->item->code ? diff_kernels : diff_graphs)(diff, expected->item, actual->item);
}

void compile_name(const struct compile *compile, bool with_rank, struct buf *out)
{
    if (compile->folder.len > 0)
        buf_add(out, compile->folder);
    else if (compile->origin.compile_id.len > 0)
        buf_printf(out, "compile %.*s", SLICE_ARGS(compile->origin.compile_id));
    else
        buf_text(out, "compile without an id");
    buf_text(out, compile->again ? " again" : "");
    if (with_rank && compile->origin.rank != NONE)
        buf_printf(out, ", rank %u", compile->origin.rank);
}

void pipeline_free(struct pipeline *pipeline)
{
    run_files_free(&pipeline->files);
    arena_free(&pipeline->scrubs.arena);
}
