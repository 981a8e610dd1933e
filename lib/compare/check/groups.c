#include "compare/check/groups.h"

#include "base/core/intern.h"
#include "read/item/kinds.h"

/* The rank of each item. A process has no rank tag until it has joined its group. */
static uint32_t *ranks_of(struct arena *arena, const struct doc *doc)
{
    struct intern processes = {.arena = arena};
    uint32_t *ranks = arena_nones(arena, doc->items.len);
    uint32_t *later = arena_nones(arena, doc->items.len);
    for (size_t i = doc->items.len; i-- > 0;) {
        const struct origin *origin = &doc->items.at[i].origin;
        const uint32_t process = intern_copy(&processes, BYTES_OF(origin->process));
        if (origin->rank != NONE || origin->process == 0)
            later[process] = origin->rank;
        ranks[i] = later[process];
    }
    return ranks;
}

/* Of a selection, the parts that the doc can answer. */
static struct selection narrowing(const struct doc *doc, const struct selection *selection)
{
    struct selection applied = {0};
    for (size_t i = 0; i < doc->items.len; i++) {
        if (doc->items.at[i].origin.rank != NONE)
            applied.rank = selection->rank;
        if (doc->items.at[i].origin.compile_id.len > 0)
            applied.compile_id = selection->compile_id;
    }
    return applied;
}

static int compare_groups(const void *left, const void *right)
{
    const struct item_group *a = left, *b = right;
    return a->rank != b->rank ? ORDER(a->rank, b->rank) : ORDER(a->order, b->order);
}

item_groups group_items(struct arena *arena, const struct doc *docs, size_t count,
                        enum item_grouping grouping, const struct selection *selection)
{
    struct intern keys = {.arena = arena};
    item_groups groups = {0};
    for (uint32_t d = 0; d < count; d++) {
        const uint32_t *ranks = ranks_of(arena, &docs[d]);
        const struct selection applied = narrowing(&docs[d], selection);
        const uint32_t passed_over = selection_passes_over(selection, &docs[d]);
        for (size_t i = 0; i < docs[d].items.len; i++) {
            const struct item *item = &docs[d].items.at[i];
            struct origin origin = item->origin;
            origin.rank = ranks[i];
            if ((item->report && item->report->repeats) || !selection_holds(&applied, &origin) ||
                !selection_has_kind(selection, item->kind) ||
                passed_over & FACET_BIT(item->kind->facet_in_log))
                continue;
            const bool by_process = grouping == GROUP_PER_PROCESS;
            const uint32_t key[] = {grouping == ONE_GROUP ? NONE : origin.rank,
                                    by_process ? origin.process : 0, by_process ? d : 0};
            const uint32_t id = intern_copy(&keys, BYTES_OF(key));
            if (id == groups.len)
                VEC_PUSH(arena, groups, (struct item_group){key[0], .order = id});
            VEC_PUSH(arena, groups.at[id].items, item);
        }
    }
    VEC_SORT(groups, compare_groups);
    return groups;
}

static size_t count_ranks(item_groups groups)
{
    return groups.len - (groups.len > 0 && VEC_LAST(groups).rank == NONE);
}

static bool same_ranks(const item_groups groups[SIDES])
{
    bool same = groups[EXPECTED].len == groups[ACTUAL].len;
    for (size_t i = 0; same && i < groups[EXPECTED].len; i++)
        same = groups[EXPECTED].at[i].rank == groups[ACTUAL].at[i].rank;
    return same;
}

static void sort_into(struct arena *arena, const struct doc *const docs[SIDES],
                      enum item_grouping grouping, const struct selection *selection,
                      item_groups groups[SIDES])
{
    for (int side = 0; side < SIDES; side++)
        groups[side] = group_items(arena, docs[side], 1, grouping, selection);
}

/* Process ids differ from run to run, so they sort items only where the two sides agree. */
void group_both_sides(struct arena *arena, const struct doc *const docs[SIDES],
                      const struct selection *selection, item_groups groups[SIDES])
{
    if (docs[EXPECTED]->is_log && docs[ACTUAL]->is_log) {
        sort_into(arena, docs, GROUP_PER_PROCESS, selection, groups);
        if (same_ranks(groups))
            return;
    }
    sort_into(arena, docs, GROUP_PER_RANK, selection, groups);
    if (larger(count_ranks(groups[EXPECTED]), count_ranks(groups[ACTUAL])) == 1)
        sort_into(arena, docs, ONE_GROUP, selection, groups);
}
