/* A rank that takes a graph from the cache runs no passes on it, so it prints fewer stages than a
 * rank that compiles the same graph. Those stages are no difference. */
#include "compare/ranks/internal.h"

#include "base/core/intern.h"

/* How the names begin that PyTorch gives to graphs after Dynamo's, which a cache never spares. */
static const char *const later_stages[] = {"before_",   "after_",    "aot_",      "inductor_",
                                           "fx_graph_", "pre_grad_", "post_grad_"};

/* One stage of one compile, on each rank. */
struct stage_count {
    const struct origin *origin;
    size_t printed[SIDES];
    index_vec compiled[SIDES]; /* the graphs of the compile that were no hit */
    bool has_hit[SIDES];
    size_t passed[SIDES]; /* of the printed ones */
};

bool took_from_cache(const struct rank *rank, struct slice compile_id, uint32_t graph)
{
    for (size_t i = 0; i < rank->schedules.len; i++)
        if (rank->schedules.at[i].graph == graph && is_graph_of(&rank->schedules.at[i], compile_id))
            return rank->schedules.at[i].from_cache;
    return false;
}

/* Under TORCH_LOGS=+inductor, the nodes that it lowers are logged without an artifact's name. */
static bool is_later_stage(const struct item *item)
{
    const struct origin *origin = &item->origin;
    return item->program &&
           (origin->artifact.len > 0 ? STARTS_WITH_ANY(origin->artifact, later_stages)
                                     : origin->compile_id.len > 0);
}

static struct stage_count stage_begin(struct arena *arena, const struct rank *const ranks[SIDES],
                                      const struct origin *origin)
{
    struct stage_count stage = {origin};
    for (int side = 0; side < SIDES; side++) {
        VEC_EACH (const struct schedule, schedule, ranks[side]->schedules) {
            if (!is_graph_of(schedule, origin->compile_id))
                continue;
            stage.has_hit[side] |= schedule->from_cache;
            if (!schedule->from_cache)
                VEC_PUSH(arena, stage.compiled[side], schedule->graph);
        }
    }
    return stage;
}

/* Whether each rank printed the stage once for each graph that it compiled. Equal counts may be
 * chance, except at a stage that is known to be printed so. */
static bool is_once_per_graph(const struct stage_count *stage)
{
    return stage->printed[EXPECTED] == stage->compiled[EXPECTED].len &&
           stage->printed[ACTUAL] == stage->compiled[ACTUAL].len &&
           (stage->printed[EXPECTED] != stage->printed[ACTUAL] ||
            slice_contains(stage->origin->artifact, "post_grad"));
}

/* Whether a hit spared `other` the next graph that `side` prints of this stage. One rank may hit on
 * the forward graph and compile the backward graph, which must then be compared. */
static bool next_is_spared(struct stage_count *stage, enum side side, const struct rank *other)
{
    const size_t nth = stage->passed[side]++;
    if (is_once_per_graph(stage))
        return took_from_cache(other, stage->origin->compile_id, stage->compiled[side].at[nth]);
    return stage->has_hit[!side] && stage->printed[!side] == 0;
}

void drop_cached_stages(struct arena *arena, const struct rank *const ranks[SIDES],
                        struct item_list items[SIDES])
{
    struct intern keys = {.arena = arena};
    VEC(struct stage_count) stages = {0};
    uint32_t *stage_of[SIDES];
    for (int side = 0; side < SIDES; side++) {
        stage_of[side] = arena_nones(arena, ranks[side]->items.len);
        for (size_t i = 0; i < ranks[side]->items.len; i++) {
            const struct origin *origin = &ranks[side]->items.at[i]->origin;
            if (!is_later_stage(ranks[side]->items.at[i]))
                continue;
            const uint32_t id = stage_of[side][i] = intern_borrow(
                &keys, arena_printf(arena, "%.*s %.*s", SLICE_ARGS(origin->compile_id),
                                    SLICE_ARGS(origin->artifact)));
            if (id == stages.len)
                VEC_PUSH(arena, stages, stage_begin(arena, ranks, origin));
            stages.at[id].printed[side]++;
        }
    }
    for (int side = 0; side < SIDES; side++) {
        const struct item_list all = ranks[side]->items;
        items[side] = (struct item_list){ARENA_NEW(arena, const struct item *, all.len), 0};
        for (size_t i = 0; i < all.len; i++)
            if (stage_of[side][i] == NONE ||
                !next_is_spared(&stages.at[stage_of[side][i]], side, ranks[!side]))
                items[side].at[items[side].len++] = all.at[i];
    }
}
