#include "compare/stages/reports.h"

#include "base/core/intern.h"

/* Pairs the nth of a key on one side with the nth of that key on the other. */
struct pairer {
    struct intern keys, numbered;
    index_vec seen[SIDES]; /* by key */
};

/* Numbers the pairs from 0, in order of first appearance. */
static uint32_t pair_number(struct pairer *pairer, enum side side, struct slice key)
{
    const uint32_t id = intern_copy(&pairer->keys, key);
    while (pairer->seen[side].len <= id)
        VEC_PUSH(pairer->keys.arena, pairer->seen[side], 0);
    const uint32_t numbered[] = {id, pairer->seen[side].at[id]++};
    return intern_copy(&pairer->numbered, BYTES_OF(numbered));
}

static void pair_compiles(struct divergence *divergence)
{
    struct arena *arena = &divergence->arena;
    struct pairer pairer = {{.arena = arena}, {.arena = arena}};
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < divergence->runs[side].compiles.len; i++) {
            const struct compile *compile = divergence->runs[side].compiles.at[i];
            const struct slice name = path_name(compile->folder);
            const uint32_t number =
                pair_number(&pairer, side,
                            arena_printf(arena, "%u %.*s %.*s",
                                         divergence->has_ranks ? compile->origin.rank : NONE,
                                         SLICE_ARGS(compile->origin.compile_id), SLICE_ARGS(name)));
            if (number == divergence->compiles.len)
                VEC_PUSH(arena, divergence->compiles, (struct staged_pair){0});
            divergence->compiles.at[number].compile[side] = compile;
        }
    }
}

static void pair_stages(struct arena *arena, struct staged_pair *pair)
{
    struct pairer pairer = {{.arena = arena}, {.arena = arena}};
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < pair->compile[side]->stages.len; i++) {
            const struct stage *stage = pair->compile[side]->stages.at[i];
            const struct slice artifact =
                stage->phase == PHASE_OTHER ? stage->item->origin.artifact : SLICE("");
            const uint32_t number =
                pair_number(&pairer, side,
                            arena_printf(arena, "%s %d %u %.*s", phases[stage->phase].key,
                                         stage->is_backward, stage->part, SLICE_ARGS(artifact)));
            if (number == pair->stages.len)
                VEC_PUSH(arena, pair->stages,
                         (struct stage_pair){.agreement = AGREEMENT_ONE_SIDED});
            pair->stages.at[number].stage[side] = stage;
        }
    }
}

/* A backward graph comes from what its forward graph comes from. */
static const struct stage *source_of(const struct compile *compile, const struct stage *stage)
{
    for (size_t i = 0; stage->phase == PHASE_BACKWARD && i < compile->stages.len; i++)
        if (compile->stages.at[i]->backward == stage)
            return compile->stages.at[i]->from;
    return stage->from;
}

/* Whether the nearest compared stage that this one comes from differs. */
static bool diverged_before(const struct staged_pair *pair, size_t index)
{
    const struct compile *compile = pair->compile[EXPECTED];
    const struct stage *from = source_of(compile, pair->stages.at[index].stage[EXPECTED]);
    while (from && index-- > 0) {
        const struct stage_pair *earlier = &pair->stages.at[index];
        if (earlier->stage[EXPECTED] != from)
            continue;
        if (earlier->stage[ACTUAL])
            return earlier->agreement != AGREEMENT_SAME;
        from = source_of(compile, from);
    }
    return false;
}

static void keep_if_first(struct divergence *divergence, const struct staged_pair *compile,
                          const struct stage_pair *stage)
{
    if (divergence->first_compile)
        return;
    divergence->first_compile = compile;
    divergence->first_stage = stage;
}

static size_t count_alike(const struct compile *compile, const struct stage *stage)
{
    size_t count = 0;
    for (size_t i = 0; i < compile->stages.len; i++)
        count += compile->stages.at[i]->phase == stage->phase &&
                 compile->stages.at[i]->is_backward == stage->is_backward;
    return count;
}

/* A run may lack a stage because it was not logged; but not if it prints that stage for another
 * part of the compile. Then it has fewer graphs. */
static bool is_extra_graph(const struct staged_pair *compile, const struct stage_pair *pair)
{
    const enum side side = pair->stage[EXPECTED] ? EXPECTED : ACTUAL;
    const struct stage *stage = pair->stage[side];
    const size_t others = count_alike(compile->compile[!side], stage);
    return stage->phase != PHASE_OTHER && others > 0 &&
           others < count_alike(compile->compile[side], stage);
}

static void compare_stages(struct divergence *divergence, struct staged_pair *compile)
{
    for (size_t i = 0; i < compile->stages.len; i++) {
        struct stage_pair *pair = &compile->stages.at[i];
        if (!pair->stage[EXPECTED] || !pair->stage[ACTUAL]) {
            divergence->one_sided++;
            if (divergence->runs->scrubs.options.strict || is_extra_graph(compile, pair))
                keep_if_first(divergence, compile, pair);
            continue;
        }
        struct diff diff;
        pipeline_compare(&divergence->runs[ACTUAL], pair->stage[EXPECTED], pair->stage[ACTUAL],
                         &diff);
        divergence->compared++;
        pair->agreement = diff_is_equal(&diff)          ? AGREEMENT_SAME
                          : diverged_before(compile, i) ? AGREEMENT_FOLLOWS
                                                        : AGREEMENT_DIVERGES;
        arena_free(&diff.arena);
        if (pair->agreement != AGREEMENT_SAME)
            keep_if_first(divergence, compile, pair);
    }
}

bool divergence_find(struct divergence *divergence, const struct pipeline runs[SIDES],
                     struct error *err)
{
    *divergence = (struct divergence){runs, runs[EXPECTED].has_ranks || runs[ACTUAL].has_ranks};
    pair_compiles(divergence);
    VEC_EACH (struct staged_pair, pair, divergence->compiles) {
        if (pair->compile[EXPECTED] && pair->compile[ACTUAL]) {
            pair_stages(&divergence->arena, pair);
            compare_stages(divergence, pair);
        } else {
            keep_if_first(divergence, pair, NULL);
        }
    }
    return divergence->compared > 0 ||
           error_set(err, (struct place){0},
                     "%s and %s have no stage in common; record both runs in the same way",
                     runs[EXPECTED].name, runs[ACTUAL].name);
}
