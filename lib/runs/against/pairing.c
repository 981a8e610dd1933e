/* Pairs the compiles of two runs by their functions and graphs. */
#include "runs/against/against.h"

/* The surest first. The last finds a function that was renamed or moved to another file. */
static const unsigned rounds[] = {
    TRAIT_FUNCTION | TRAIT_GRAPH | TRAIT_SIZES,
    TRAIT_FUNCTION | TRAIT_GRAPH,
    TRAIT_FUNCTION | TRAIT_LINE,
    TRAIT_FUNCTION,
    TRAIT_GRAPH | TRAIT_SIZES,
};

static uint64_t hash_of(const struct compared_run *run, uint32_t index, unsigned chosen)
{
    struct traits traits = traits_of_compile(compared_compile(run, index));
    const struct cost *graph = run->costs.compiles[index].graphs[STAGE_DYNAMO];
    if (graph) {
        traits.graph = graph->graph.names_hash;
        traits.sizes = graph->graph.sizes_hash;
    }
    return traits_hash(&traits, chosen);
}

static void drop_paired(index_vec *compiles)
{
    size_t kept = 0;
    VEC_EACH (const uint32_t, index, *compiles)
        if (*index != NONE)
            compiles->at[kept++] = *index;
    compiles->len = kept;
}

/* Compiles with the same traits pair in their order. */
static void pair_by(struct run_comparison *comparison, unsigned chosen)
{
    struct compared_run *older = &comparison->runs[OLD_RUN], *newer = &comparison->runs[NEW_RUN];
    struct arena scratch = {0};
    struct index_map firsts = {.keys.arena = &scratch};
    uint32_t *next = arena_nones(&scratch, older->unpaired.len);
    for (uint32_t i = (uint32_t)older->unpaired.len; i-- > 0;) {
        const uint64_t hash = hash_of(older, older->unpaired.at[i], chosen);
        uint32_t *first = map_slot(&firsts, BYTES_OF(hash), NONE);
        next[i] = *first;
        *first = i;
    }
    VEC_EACH (uint32_t, index, newer->unpaired) {
        const uint64_t hash = hash_of(newer, *index, chosen);
        uint32_t *first = map_slot(&firsts, BYTES_OF(hash), NONE);
        if (!hash || *first == NONE)
            continue;
        uint32_t *partner = &older->unpaired.at[*first];
        VEC_PUSH(comparison->arena, comparison->pairs, (struct compile_pair){{*partner, *index}});
        *partner = *index = NONE;
        *first = next[*first];
    }
    drop_paired(&older->unpaired);
    drop_paired(&newer->unpaired);
    arena_free(&scratch);
}

void pair_compiles(struct run_comparison *comparison)
{
    struct compared_run *runs = comparison->runs;
    /* A log names few of its compiles. */
    if (!runs[OLD_RUN].findings->run->has_trace || !runs[NEW_RUN].findings->run->has_trace)
        return;
    for (int side = 0; side < RUNS; side++)
        VEC_EACH (const uint32_t, index, runs[side].findings->run->selected_compiles)
            VEC_PUSH(comparison->arena, runs[side].unpaired, *index);
    for (size_t i = 0; i < COUNT_OF(rounds); i++) {
        pair_by(comparison, rounds[i] | TRAIT_RANK);
        pair_by(comparison, rounds[i]);
    }
}
