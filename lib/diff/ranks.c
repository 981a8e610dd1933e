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
            !ruling_scrub(&ranks->scrubs, &ranks->sources[i], &scrubbed, err) ||
            !doc_read(&ranks->docs[i], scrubbed, err))
            return false;
    }
    return true;
}

static bool has_items(const struct lane *lane)
{
    for (size_t i = 0; i < lane->items.len; i++)
        if (lane->items.at[i]->kind != ITEM_TEXT)
            return true;
    return false;
}

/* A rank that wrote only chatter, or nothing that is selected, has diverged too. */
static void add_silent_ranks(struct ranks *ranks)
{
    struct arena *arena = &ranks->scrubs.arena;
    struct intern seen = {.arena = arena};
    for (size_t i = 0; i < ranks->lanes.len; i++)
        intern_copy(&seen,
                    (struct slice){(const char *)&ranks->lanes.at[i].rank, sizeof(uint32_t)});
    for (const struct doc *doc = ranks->docs; doc < ranks->docs + ranks->input_count; doc++) {
        for (size_t i = 0; i < doc->ranks.len; i++) {
            const size_t known = seen.keys.len;
            if (intern_copy(&seen, (struct slice){(const char *)&doc->ranks.at[i],
                                                  sizeof(uint32_t)}) == known)
                VEC_PUSH(arena, ranks->lanes, (struct lane){doc->ranks.at[i]});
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
    lane_vec *lanes = &ranks->lanes;
    *lanes = lanes_of(arena, ranks->docs, files.len, LANE_PER_RANK, &options->selection);
    if (lanes->len == 0 && options->selection.compile_id)
        return selection_is_empty(&options->selection, err);
    if (lanes->len == 1 && lanes->at[0].rank == NONE)
        *lanes = lanes_of(arena, ranks->docs, files.len, LANE_PER_PROCESS, &options->selection);
    else if (lanes->len > 0 && VEC_LAST(*lanes).rank == NONE)
        lanes->len--; /* the launcher's, or those of a helper process */
    bool any = false;
    for (size_t i = 0; i < lanes->len; i++)
        any |= has_items(&lanes->at[i]);
    if (any)
        add_silent_ranks(ranks);
    if (!any || lanes->len < 2)
        return error_set(err, place_at(count == 1 ? paths[0] : NULL, 0),
                         "%s; run every rank with TORCH_LOGS=graph_code,guards or TORCH_TRACE=DIR",
                         any ? "only one rank has graphs or guards" : "no graphs and no guards");
    return true;
}

static const char *lane_name(struct arena *arena, const struct lane *lane)
{
    if (lane->items.len == 0)
        return arena_printf(arena, "rank %u", lane->rank).ptr;
    const struct item *first = lane->items.at[0];
    if (lane->rank != NONE)
        return arena_printf(arena, "rank %u (%s)", lane->rank, first->lines.file).ptr;
    if (first->origin.process != 0)
        return arena_printf(arena, "process %u (%s)", first->origin.process, first->lines.file).ptr;
    return first->lines.file;
}

bool ranks_compare(struct ranks *ranks, size_t expected, size_t actual, struct diff *diff,
                   struct error *err)
{
    const struct lane *lanes[SIDES] = {&ranks->lanes.at[expected], &ranks->lanes.at[actual]};
    *diff = (struct diff){.options = ranks->scrubs.options};
    for (size_t i = 0; i < ranks->scrubs.fired.len; i++)
        VEC_PUSH(&diff->arena, diff->fired, ranks->scrubs.fired.at[i]);
    for (int side = 0; side < SIDES; side++)
        diff->name[side] = lane_name(&diff->arena, lanes[side]);
    return diff_item_lists(diff, (struct item_list[]){lanes[EXPECTED]->items, lanes[ACTUAL]->items},
                           false, err);
}

void ranks_free(struct ranks *ranks)
{
    for (size_t i = 0; i < ranks->input_count; i++) {
        doc_free(&ranks->docs[i]);
        source_close(&ranks->sources[i]);
    }
    arena_free(&ranks->scrubs.arena);
}
