#include "diff/ranks.h"

#include "base/intern.h"
#include "diff/apply_rules.h"

static bool read_inputs(struct ranks *ranks, input_vec files, struct error *err)
{
    ranks->sources = ARENA_NEW(&ranks->scrubs.arena, struct source, files.len);
    ranks->docs = ARENA_NEW(&ranks->scrubs.arena, struct doc, files.len);
    for (size_t i = 0; i < files.len; i++) {
        const struct source *scrubbed = NULL;
        ranks->input_count++;
        if (!source_open(&ranks->sources[i], files.at[i], err) ||
            !rules_scrub(&ranks->scrubs, &ranks->sources[i], &scrubbed, err) ||
            !doc_read(&ranks->docs[i], scrubbed, err))
            return false;
    }
    return true;
}

static bool has_items(const struct writer *writer)
{
    for (size_t i = 0; i < writer->items.len; i++)
        if (writer->items.at[i]->kind != ITEM_TEXT)
            return true;
    return false;
}

/* A rank that wrote only chatter, or nothing that is selected, has diverged too. */
static void add_silent_ranks(struct ranks *ranks)
{
    struct arena *arena = &ranks->scrubs.arena;
    struct intern seen = {.arena = arena};
    for (size_t i = 0; i < ranks->writers.len; i++)
        intern_copy(&seen,
                    (struct slice){(const char *)&ranks->writers.at[i].rank, sizeof(uint32_t)});
    for (const struct doc *doc = ranks->docs; doc < ranks->docs + ranks->input_count; doc++) {
        for (size_t i = 0; i < doc->ranks.len; i++) {
            const size_t known = seen.keys.len;
            if (intern_copy(&seen, (struct slice){(const char *)&doc->ranks.at[i],
                                                  sizeof(uint32_t)}) == known)
                VEC_PUSH(arena, ranks->writers, (struct writer){doc->ranks.at[i]});
        }
    }
}

bool ranks_read(struct ranks *ranks, const char *const *paths, size_t count,
                const struct diff_options *options, struct error *err)
{
    *ranks = (struct ranks){.scrubs = {.options = *options}};
    struct arena *arena = &ranks->scrubs.arena;
    /* Each rank has a device of its own. */
    ranks->scrubs.options.ignored |= options->strict ? 0 : FACET_BIT(FACET_DEVICES);
    input_vec files = {0};
    for (size_t i = 0; i < count; i++)
        if (!inputs_add(arena, &files, paths[i], err))
            return false;
    if (!read_inputs(ranks, files, err))
        return false;
    writer_vec *writers = &ranks->writers;
    *writers = writers_of(arena, ranks->docs, files.len, WRITER_PER_RANK, &options->selection);
    if (writers->len == 0 && options->selection.compile_id)
        return selection_is_empty(&options->selection, err);
    if (writers->len == 1 && writers->at[0].rank == NONE)
        *writers =
            writers_of(arena, ranks->docs, files.len, WRITER_PER_PROCESS, &options->selection);
    else if (writers->len > 0 && VEC_LAST(*writers).rank == NONE)
        writers->len--; /* the launcher's, or those of a helper process */
    bool any = false;
    for (size_t i = 0; i < writers->len; i++)
        any |= has_items(&writers->at[i]);
    if (any)
        add_silent_ranks(ranks);
    if (!any || writers->len < 2)
        return error_set(err, place_at(count == 1 ? paths[0] : NULL, 0),
                         "%s; run every rank with TORCH_LOGS=graph_code,guards or TORCH_TRACE=DIR",
                         any ? "only one rank has graphs or guards" : "no graphs and no guards");
    return true;
}

static const char *writer_name(struct arena *arena, const struct writer *writer)
{
    if (writer->items.len == 0)
        return arena_printf(arena, "rank %u", writer->rank).ptr;
    const struct item *first = writer->items.at[0];
    if (writer->rank != NONE)
        return arena_printf(arena, "rank %u (%s)", writer->rank, first->lines.file).ptr;
    if (first->origin.process != 0)
        return arena_printf(arena, "process %u (%s)", first->origin.process, first->lines.file).ptr;
    return first->lines.file;
}

bool ranks_compare(struct ranks *ranks, size_t expected, size_t actual, struct diff *diff,
                   struct error *err)
{
    const struct writer *writers[SIDES] = {&ranks->writers.at[expected],
                                           &ranks->writers.at[actual]};
    *diff = (struct diff){.options = ranks->scrubs.options};
    for (size_t i = 0; i < ranks->scrubs.fired.len; i++)
        VEC_PUSH(&diff->arena, diff->fired, ranks->scrubs.fired.at[i]);
    for (int side = 0; side < SIDES; side++)
        diff->name[side] = writer_name(&diff->arena, writers[side]);
    return diff_item_lists(
        diff, (struct item_list[]){writers[EXPECTED]->items, writers[ACTUAL]->items}, false, err);
}

void ranks_free(struct ranks *ranks)
{
    for (size_t i = 0; i < ranks->input_count; i++) {
        doc_free(&ranks->docs[i]);
        source_close(&ranks->sources[i]);
    }
    arena_free(&ranks->scrubs.arena);
}
