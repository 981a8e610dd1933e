/* Reads the guard sets and not the reasons, which name only the first tensor that failed. */
#include "runs/plan/internal.h"

#include "read/guard/describe.h"
#include "read/guard/tensor.h"

/* What the entries of one frame expect of one size or int. */
struct values {
    struct slice first; /* the first constant, other than a size of 0 or 1 */
    bool has_second, has_small, has_symbol;
    bool opens_static; /* the earliest entry has a constant */
};

/* One source in one frame. */
struct usage {
    uint32_t variation, rank;
    struct values *dimensions;
    bool changes_rank, is_index;
};

struct survey {
    struct planner *planner;
    struct variations *variations;
    VEC(struct usage) usages; /* of the frame at hand */
    struct intern sources;    /* the same */
    struct intern fixed;      /* sizes and ints whose symbol the code fixed to one value */
    struct arena scratch;
    bool is_automatic; /* a second value makes Dynamo try a symbol */
    bool loses_stack;  /* a setting removes the break that the frame resumes from */
};

static struct usage *usage_of(struct survey *survey, struct slice source, size_t rank, bool is_int)
{
    struct variations *variations = survey->variations;
    const uint32_t id = intern_borrow(&survey->sources, source);
    if (id == survey->usages.len) {
        const uint32_t variation = intern_borrow(&variations->sources, source);
        if (variation == variations->all.len)
            VEC_PUSH(survey->planner->arena, variations->all, (struct variation){source});
        VEC_PUSH(&survey->scratch, survey->usages,
                 (struct usage){variation, (uint32_t)rank,
                                ARENA_NEW(&survey->scratch, struct values, rank)});
    }
    struct usage *usage = &survey->usages.at[id];
    variations->all.at[usage->variation].is_int |= is_int;
    usage->changes_rank |= usage->rank != rank;
    return usage;
}

static void add_value(struct values *values, struct slice value, bool is_size)
{
    const bool is_symbol = slice_is(value, "None");
    values->opens_static |= !is_symbol && !values->has_symbol;
    if (is_symbol)
        values->has_symbol = true;
    else if (is_size && value.len == 1 && value.ptr[0] <= '1')
        values->has_small = true;
    else if (values->first.len == 0)
        values->first = value;
    else
        values->has_second |= !slice_equal(value, values->first);
}

static void add_tensor(struct survey *survey, const struct tensor_guard *tensor)
{
    if (tensor->rank > MOST_DIMENSIONS)
        return;
    struct usage *usage = usage_of(survey, tensor->source, tensor->rank, false);
    struct variation *variation = &survey->variations->all.at[usage->variation];
    struct slice sizes = tensor->size;
    for (uint32_t i = 0; i < tensor->rank; i++) {
        const struct slice size = slice_take(&sizes, is_word);
        slice_eat(&sizes, ", ");
        variation->ones |= (uint32_t)slice_is(size, "1") << i;
        variation->is_dynamic |= slice_is(size, "None");
        if (!usage->changes_rank)
            add_value(&usage->dimensions[i], size, true);
    }
}

/* A list needs the exact value of its index, and each layer has its own. */
static bool is_index(struct slice source, struct slice comment)
{
    const struct slice name = slice_from(source, slice_find_last(source, ".") + 1);
    const struct slice code = user_line_of(comment).code;
    const size_t at = slice_find_slice(code, name);
    return slice_contains(name, "layer") ||
           (at != NOT_FOUND && slice_starts(slice_from(code, at + name.len), "]"));
}

/* L['n'] == 3 */
static void add_int(struct survey *survey, const struct guard *guard)
{
    struct slice source, value;
    if (!slice_cut(guard->code, " == ", &source, &value))
        return;
    struct slice digits = value;
    slice_eat(&digits, "-");
    if (slice_take(&digits, is_digit).len == 0 || digits.len > 0)
        return;
    struct usage *usage = usage_of(survey, source, 1, true);
    if (usage->changes_rank)
        return;
    usage->is_index |= usage->dimensions[0].first.len > 0 && is_index(source, guard->comment);
    add_value(&usage->dimensions[0], value, false);
}

static void add_entry(struct survey *survey, const struct guard_set *set)
{
    VEC_EACH (const struct guard, guard, *set) {
        struct tensor_guard tensor;
        if (slice_is(guard->kind, "EQUALS_MATCH"))
            add_int(survey, guard);
        else if (slice_is(guard->kind, "TENSOR_MATCH") &&
                 !slice_contains(guard->code, "], Parameter, ") &&
                 tensor_guard_parse(guard->code, &tensor))
            add_tensor(survey, &tensor);
    }
}

/* An int that became a symbol keeps only the guard on its type. */
static void add_symbols(struct survey *survey, const struct guard_set *set)
{
    for (uint32_t i = 0; i < set->len; i++) {
        if (!slice_is(set->at[i].kind, "TYPE_MATCH"))
            continue;
        const uint32_t id = intern_find(&survey->sources, guard_owner(set, i));
        struct usage *usage = id == NONE ? NULL : &survey->usages.at[id];
        if (usage && usage->rank == 1 && survey->variations->all.at[usage->variation].is_int)
            usage->dimensions[0].has_symbol = true;
    }
}

/* Dynamo never tries a symbol for what a module or a global holds, but dynamic_sources makes it. */
static bool is_kept_static(struct slice source)
{
    return slice_starts(source, "G[") || slice_starts(source, "L['self'].") ||
           slice_contains(source, "._modules[") || slice_contains(source, "._buffers[");
}

static bool is_fixed(struct survey *survey, const struct variation *variation, uint32_t dimension,
                     const struct values *values)
{
    /* A size may be fixed in one entry only because another that it must equal is still static. */
    if (values->has_symbol)
        return false;
    const struct slice name = variation->is_int
                                  ? variation->source
                                  : arena_printf(&survey->scratch, "%.*s.size()[%u]",
                                                 SLICE_ARGS(variation->source), dimension);
    return intern_find(&survey->fixed, name) != NONE ||
           (survey->is_automatic && values->has_second && !is_kept_static(variation->source));
}

static void judge(struct survey *survey, const struct usage *usage)
{
    struct variation *variation = &survey->variations->all.at[usage->variation];
    if (survey->loses_stack && slice_contains(variation->source, "___stack"))
        return;
    for (uint32_t i = 0; i < usage->rank && !usage->changes_rank && !usage->is_index; i++) {
        const struct values *values = &usage->dimensions[i];
        const int kinds =
            (values->first.len > 0) + values->has_second + values->has_small + values->has_symbol;
        if (kinds < 2 || is_fixed(survey, variation, i, values))
            continue;
        variation->varies |= UINT32_C(1) << i;
        variation->starts_late |= (uint32_t)values->opens_static << i;
    }
}

static void survey_frame(struct survey *survey, const struct frame *frame)
{
    const struct history *history = &survey->planner->run->history;
    const struct graph_break *resumed =
        break_before(history->compiles, &survey->scratch, &frame->function);
    const struct plan_step *step =
        step_for(survey->planner, (struct member){.graph_break = resumed});
    index_vec entries = {0};
    survey->loses_stack = step && step->kind != STEP_EDIT;
    survey->sources = (struct intern){.arena = &survey->scratch};
    memset(&survey->usages, 0, sizeof survey->usages);
    for (uint32_t at = frame->last_entry; at != NONE; at = history->entries.at[at].previous)
        if (selection_holds(&survey->planner->run->selection, &entry_set(history, at)->origin))
            VEC_PUSH(&survey->scratch, entries, at);
    while (entries.len > 0) {
        const struct guard_set *set = entry_set(history, entries.at[--entries.len]);
        add_symbols(survey, set);
        add_entry(survey, set);
    }
    VEC_EACH (const struct usage, usage, survey->usages)
        judge(survey, usage);
    arena_free(&survey->scratch);
}

static void read_compile(struct survey *survey, const struct frame_compile *compile)
{
    for (size_t i = 0; i < compile->shapes.len; i++)
        if (compile->shapes.at[i]->kind == SHAPE_SPECIALISED)
            intern_borrow(&survey->fixed, compile->shapes.at[i]->source);
    if (survey->is_automatic)
        survey->is_automatic =
            !slice_is(compile_setting(compile, "automatic_dynamic_shapes"), "false");
}

const struct variations *variations_of(struct planner *planner)
{
    if (planner->variations)
        return planner->variations;
    planner->variations = ARENA_NEW(planner->arena, struct variations, 1);
    planner->variations->sources.arena = planner->arena;
    struct survey survey = {planner, planner->variations, .fixed.arena = planner->arena,
                            .is_automatic = true};
    VEC_EACH (const struct frame_compile, compile, planner->run->compiles.all)
        read_compile(&survey, compile);
    VEC_EACH (const struct frame, frame, planner->run->history.frames)
        survey_frame(&survey, frame);
    return planner->variations;
}

const struct variation *variation_of_guard(const struct planner *planner, uint32_t entry,
                                           uint32_t guard)
{
    if (entry == NONE || guard == NONE)
        return NULL;
    const struct guard_set *set = planner->run->history.entries.at[entry].set;
    const uint32_t id = intern_find(&planner->variations->sources, guard_subject(set, guard));
    return id == NONE ? NULL : &planner->variations->all.at[id];
}

bool variation_starts_late(struct planner *planner, const struct finding *finding)
{
    variations_of(planner);
    const struct variation *variation = variation_of_guard(planner, finding->entry, finding->guard);
    return variation && variation->starts_late &&
           finding->reading.check == (variation->is_int ? CHECK_VALUE : CHECK_SIZE);
}
