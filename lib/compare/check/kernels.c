#include "compare/check/kernels.h"

struct job {
    struct diff *diff;
    const struct item *items[SIDES];
    const struct proposer *proposer;
    const struct section_view *view;
    struct code_pair *wrappers;
    uint32_t *partner[SIDES]; /* by kernel */
    bool *same_text;          /* by expected kernel: as its partner */
    /* By kernel without a partner: the kernel that its launch ran on the other side, or NONE. */
    uint32_t *stand_in[SIDES];
};

static const struct kernel *kernel_at(const struct job *job, enum side side, uint32_t index)
{
    return index == NONE ? NULL : &job->items[side]->code->kernels.at[index];
}

/* One of the codes may be NULL. */
static struct code_pair *check_codes(const struct job *job, const struct code *const codes[SIDES])
{
    struct item items[SIDES] = {0};
    for (int side = 0; side < SIDES; side++)
        items[side].program = codes[side] ? &codes[side]->program : NULL;
    struct code_pair *pair = ARENA_NEW(&job->diff->arena, struct code_pair, 1);
    pair->graphs = check_graphs(job->diff, codes[EXPECTED] ? &items[EXPECTED] : NULL,
                                codes[ACTUAL] ? &items[ACTUAL] : NULL, job->proposer)
                       .at[0];
    struct section *section = pair->graphs->section;
    for (int side = 0; side < SIDES; side++) {
        section->item[side] = codes[side] ? job->items[side] : NULL;
        pair->whole[side] = job->items[side] ? job->items[side]->code : NULL;
    }
    section->kind = &kernels_kind;
    section->view = job->view;
    section->data = pair;
    return pair;
}

static void check_bodies(const struct job *job, uint32_t older, uint32_t newer)
{
    const uint32_t index[SIDES] = {older, newer};
    const struct code *codes[SIDES] = {0};
    for (int side = 0; side < SIDES; side++) {
        if (index[side] == NONE)
            continue;
        codes[side] = kernel_parse(&job->diff->arena, kernel_at(job, side, index[side]));
        if (job->partner[side][index[side]] == index[!side] ||
            job->partner[side][index[side]] == NONE)
            job->wrappers->section_of[side][index[side]] = (uint32_t)job->diff->sections.len;
    }
    struct code_pair *pair = check_codes(job, codes);
    for (int side = 0; side < SIDES; side++)
        pair->kernel[side] = kernel_at(job, side, index[side]);
    pair->graphs->section->depth = 1;
    pair->graphs->section->title = pair->kernel[newer == NONE ? EXPECTED : ACTUAL]->name;
}

/* False unless element `e` of the expected wrapper and its partner are both launches. */
static bool launched(const struct job *job, uint32_t e, uint32_t kernels[SIDES])
{
    const struct graph_pair *graphs = job->wrappers->graphs;
    const uint32_t a = graphs->match.pairing.of[EXPECTED][e];
    kernels[EXPECTED] = code_pair_line(graphs, EXPECTED, e)->kernel;
    kernels[ACTUAL] = a == NONE ? NONE : code_pair_line(graphs, ACTUAL, a)->kernel;
    return kernels[EXPECTED] != NONE && kernels[ACTUAL] != NONE;
}

/* Where one of several launches of a kernel now runs a variant, the unchanged ones go first. */
static void join_same_texts(struct job *job)
{
    for (uint32_t e = 0, k[SIDES]; e < job->wrappers->graphs->flows[EXPECTED].len; e++)
        if (launched(job, e, k) && job->partner[EXPECTED][k[EXPECTED]] == NONE &&
            job->partner[ACTUAL][k[ACTUAL]] == NONE &&
            kernels_have_one_text(kernel_at(job, EXPECTED, k[EXPECTED]),
                                  kernel_at(job, ACTUAL, k[ACTUAL])))
            job->same_text[k[EXPECTED]] = partners_bind(job->partner, k[EXPECTED], k[ACTUAL]);
}

/* Partner launches must run partner kernels. One that does not has changed. */
static void join_launched(struct job *job)
{
    const struct graph_pair *graphs = job->wrappers->graphs;
    bool any_changed = false;
    for (uint32_t e = 0, k[SIDES]; e < graphs->flows[EXPECTED].len; e++) {
        if (!launched(job, e, k) || partners_bind(job->partner, k[EXPECTED], k[ACTUAL]))
            continue;
        graphs->match.kinds[e] = STEP_CHANGE;
        any_changed = true;
        for (int side = 0; side < SIDES; side++)
            job->stand_in[side][k[side]] = k[!side];
    }
    if (!any_changed)
        return;
    const size_t count[SIDES] = {graphs->flows[EXPECTED].len, graphs->flows[ACTUAL].len};
    graphs->section->steps.len = 0;
    section_align(job->diff, graphs->section, count, graphs->match.pairing.of[EXPECTED],
                  graphs->match.kinds);
}

static struct slice stem_if_launched(const struct kernel *kernel)
{
    return kernel->launches ? kernel_stem(kernel) : SLICE("");
}

static bool is_spare(const struct job *job, enum side side, uint32_t kernel)
{
    return job->partner[side][kernel] == NONE && job->stand_in[side][kernel] == NONE;
}

/* Pairs the kernels that are left, in order among those of one key. */
static void join_spare(struct job *job, struct slice (*key_of)(const struct kernel *))
{
    struct arena scratch = {0};
    struct waiting spare = waiting_new(&scratch, job->items[ACTUAL]->code->kernels.len);
    for (uint32_t a = 0; a < job->items[ACTUAL]->code->kernels.len; a++)
        if (is_spare(job, ACTUAL, a))
            waiting_add(&spare, key_of(kernel_at(job, ACTUAL, a)), a);
    for (uint32_t e = 0, a; e < job->items[EXPECTED]->code->kernels.len; e++)
        if (is_spare(job, EXPECTED, e) &&
            (a = waiting_take(&spare, key_of(kernel_at(job, EXPECTED, e)))) != NONE)
            partners_bind(job->partner, e, a);
    arena_free(&scratch);
}

static void check_kernels(struct job *job)
{
    struct arena *arena = &job->diff->arena;
    size_t count[SIDES];
    for (int side = 0; side < SIDES; side++) {
        count[side] = job->items[side]->code->kernels.len;
        job->partner[side] = arena_nones(arena, count[side]);
        job->stand_in[side] = arena_nones(arena, count[side]);
        job->wrappers->section_of[side] = arena_nones(arena, count[side]);
    }
    job->same_text = ARENA_NEW(arena, bool, count[EXPECTED]);
    join_same_texts(job);
    join_launched(job);
    join_spare(job, stem_if_launched);
    /* A listing that is cut off has kernels whose launches are missing. */
    join_spare(job, kernel_stem);
    for (uint32_t e = 0; e < count[EXPECTED]; e++)
        if (job->partner[EXPECTED][e] == NONE)
            check_bodies(job, e, job->stand_in[EXPECTED][e]);
    for (uint32_t a = 0; a < count[ACTUAL]; a++) {
        const uint32_t e = job->partner[ACTUAL][a];
        if (e == NONE || !job->same_text[e])
            check_bodies(job, e == NONE ? job->stand_in[ACTUAL][a] : e, a);
    }
}

void check_output_code(struct diff *diff, const struct item *expected, const struct item *actual,
                       const struct proposer *proposer, const struct section_view *view)
{
    struct job job = {diff, {expected, actual}, proposer, view};
    const struct code *wrappers[SIDES] = {0};
    for (int side = 0; side < SIDES; side++) {
        wrappers[side] = job.items[side] ? &job.items[side]->code->wrapper : NULL;
        diff->kernels[side] += job.items[side] ? job.items[side]->code->kernels.len : 0;
    }
    /* Launches write to their arguments, so no line may pass another. */
    const bool unordered = diff->options.unordered;
    diff->options.unordered = false;
    job.wrappers = check_codes(&job, wrappers);
    if (expected && actual)
        check_kernels(&job);
    diff->options.unordered = unordered;
}
