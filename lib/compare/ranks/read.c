#include "compare/ranks/internal.h"

#include "base/core/intern.h"
#include "compare/diff/scrubbed.h"

static void note_rank(struct ranks *ranks, struct intern *seen, uint32_t rank, const char *file)
{
    if (rank == NONE)
        return;
    const uint32_t id = intern_copy(seen, BYTES_OF(rank));
    if (id == ranks->named.len)
        VEC_PUSH(seen->arena, ranks->named, (struct rank_files){rank});
    input_vec *files = &ranks->named.at[id].files;
    if (files->len == 0 || VEC_LAST(*files) != file)
        VEC_PUSH(seen->arena, *files, file);
}

/* Also notes which files name each rank. `untagged` gets the files that name none. */
static schedule_vec read_schedules(struct ranks *ranks, index_vec *untagged)
{
    struct arena *arena = &ranks->scrubs.arena;
    struct intern seen = {.arena = arena};
    schedule_vec schedules = {0};
    for (uint32_t file = 0; file < ranks->files.count; file++) {
        const struct doc *doc = &ranks->files.docs[file];
        const size_t first = schedules.len;
        bool tagged = doc->ranks.len > 0;
        schedules_read(arena, &ranks->files.sources.at[file], &schedules);
        for (size_t i = 0; i < doc->ranks.len; i++)
            note_rank(ranks, &seen, doc->ranks.at[i], doc->name);
        for (size_t i = first; i < schedules.len; i++) {
            note_rank(ranks, &seen, schedules.at[i].origin.rank, doc->name);
            tagged |= schedules.at[i].origin.rank != NONE;
        }
        if (!tagged)
            VEC_PUSH(arena, *untagged, file);
    }
    return schedules;
}

/* The order of execution belongs to no compile, so its entries are selected one by one. */
static void select_schedules(schedule_vec *schedules, const struct selection *selection)
{
    size_t kept = 0;
    for (size_t i = 0; i < schedules->len; i++) {
        struct schedule schedule = schedules->at[i];
        size_t entries = 0;
        for (size_t j = 0; j < schedule.entries.len; j++) {
            struct origin origin = schedule.origin;
            if (schedule.kind == SCHEDULE_EXECUTION)
                origin.compile_id = schedule.entries.at[j].text;
            if (!selection->only && selection_holds(selection, &origin))
                schedule.entries.at[entries++] = schedule.entries.at[j];
        }
        schedule.entries.len = entries;
        if (entries > 0 || (schedule.ended && selection_holds(selection, &schedule.origin)))
            schedules->at[kept++] = schedule;
    }
    schedules->len = kept;
}

static void add_ranks_with_items(struct ranks *ranks, const struct selection *selection)
{
    struct arena *arena = &ranks->scrubs.arena;
    const struct run_files *files = &ranks->files;
    for (size_t i = 0; i < files->count; i++)
        ranks->scrubs.not_compared |= selection_passes_over(selection, &files->docs[i]);
    item_groups groups = group_items(arena, files->docs, files->count, GROUP_PER_RANK, selection);
    if (groups.len == 1 && groups.at[0].rank == NONE)
        groups = group_items(arena, files->docs, files->count, GROUP_PER_PROCESS, selection);
    else if (groups.len > 0 && VEC_LAST(groups).rank == NONE)
        groups.len--; /* the launcher's, or those of a helper process */
    VEC_EACH (const struct item_group, group, groups) {
        const struct item *first = group->items.at[0];
        VEC_PUSH(
            arena, ranks->all,
            (struct rank){group->rank, first->lines.file, first->origin.process, group->items});
    }
}

/* Without a number, a rank is known by its file and process. NULL if there is no such rank. */
static struct rank *find_rank(const struct ranks *ranks, const struct rank *like)
{
    VEC_EACH (struct rank, rank, ranks->all)
        if (like->number != NONE ? rank->number == like->number
                                 : rank->file == like->file && rank->process == like->process)
            return rank;
    return NULL;
}

static struct rank *find_or_add_rank(struct ranks *ranks, struct rank like)
{
    if (!find_rank(ranks, &like))
        VEC_PUSH(&ranks->scrubs.arena, ranks->all, like);
    return find_rank(ranks, &like);
}

static void assign_schedule(struct ranks *ranks, struct schedule schedule)
{
    const struct rank like = {schedule.origin.rank, schedule.file, schedule.origin.process};
    /* That a launcher or a helper process used the cache does not make it a rank. */
    if (like.number == NONE && ranks->named.len > 0 && schedule.entries.len == 0 &&
        !find_rank(ranks, &like))
        return;
    struct rank *rank = find_or_add_rank(ranks, like);
    if (!rank->file)
        *rank = like;
    for (size_t i = rank->schedules.len; schedule.graph == 0 && i-- > 0;)
        if (is_graph_of(&rank->schedules.at[i], schedule.origin.compile_id))
            schedule.graph = rank->schedules.at[i].graph + 1;
    rank->hit_cache |= schedule.from_cache;
    VEC_PUSH(&ranks->scrubs.arena, rank->schedules, schedule);
}

static bool has_content(const struct ranks *ranks, schedule_vec schedules)
{
    bool any = false;
    for (size_t i = 0; i < schedules.len; i++)
        any |= schedules.at[i].entries.len > 0;
    for (size_t i = 0; i < ranks->all.len; i++)
        for (size_t j = 0; j < ranks->all.at[i].items.len; j++)
            any |= !kind_is_text(ranks->all.at[i].items.at[j]->kind);
    return any;
}

/* Without rank tags a file is a rank, also if it has nothing to compare. Only a folder may hold the
 * idle trace of a helper process. With tags, a file that names no rank is left out. */
static void account_for_file(struct ranks *ranks, const struct doc *doc, const char *const *paths,
                             size_t count)
{
    bool counts = doc_has_items(doc);
    for (size_t i = 0; i < count; i++)
        counts |= strcmp(paths[i], doc->name) == 0;
    for (size_t i = 0; i < ranks->all.len; i++)
        counts &= ranks->all.at[i].file != doc->name;
    if (counts && ranks->all.at[0].number != NONE)
        VEC_PUSH(&ranks->scrubs.arena, ranks->left_out, doc->name);
    else if (counts)
        VEC_PUSH(&ranks->scrubs.arena, ranks->all, (struct rank){NONE, doc->name});
}

static bool too_few(const char *what, const char *const *paths, size_t count, struct error *err)
{
    return error_set(err, place_at(count == 1 ? paths[0] : NULL, 0),
                     "%s; run every rank with TORCH_LOGS=graph_code,guards or TORCH_TRACE=DIR",
                     what);
}

bool ranks_read(struct ranks *ranks, const char *const *paths, size_t count,
                const struct diff_options *options, struct error *err)
{
    *ranks = (struct ranks){.scrubs = {.options = *options}};
    /* Each rank has a device of its own. */
    ranks->scrubs.options.ignored |= options->strict ? 0 : FACET_BIT(FACET_DEVICES);
    if (!run_files_open(&ranks->files, paths, count, err) ||
        !parse_scrubbed(&ranks->scrubs, &ranks->files, err))
        return false;
    index_vec untagged = {0};
    schedule_vec schedules = read_schedules(ranks, &untagged);
    select_schedules(&schedules, &options->selection);
    add_ranks_with_items(ranks, &options->selection);
    if (ranks->all.len == 0 && schedules.len == 0 && options->selection.compile_id)
        return selection_is_empty(&options->selection, err);
    if (!has_content(ranks, schedules))
        return too_few("no graphs and no guards", paths, count, err);
    /* A rank that wrote only chatter, or nothing that is selected, has diverged too. */
    for (size_t i = 0; i < ranks->named.len; i++)
        find_or_add_rank(ranks, (struct rank){ranks->named.at[i].rank});
    for (size_t i = 0; i < schedules.len; i++)
        assign_schedule(ranks, schedules.at[i]);
    for (size_t i = 0; i < untagged.len; i++)
        account_for_file(ranks, &ranks->files.docs[untagged.at[i]], paths, count);
    return ranks->all.len > 1 || too_few("only one rank has graphs or guards", paths, count, err);
}

const char *rank_name(struct arena *arena, const struct rank *rank, bool in_full)
{
    if (rank->number == NONE && (rank->process == 0 || !in_full))
        return rank->file;
    const char *name = rank->number != NONE ? arena_printf(arena, "rank %u", rank->number).ptr
                                            : arena_printf(arena, "process %u", rank->process).ptr;
    return rank->file && in_full ? arena_printf(arena, "%s (%s)", name, rank->file).ptr : name;
}

void ranks_free(struct ranks *ranks)
{
    run_files_free(&ranks->files);
    arena_free(&ranks->scrubs.arena);
}
