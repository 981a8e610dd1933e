/* The settings that a plan may hold. Each is given only on its evidence, and withheld on its sign
 * of harm: switched on all at once, they gain little and make some programs raise. */
#include "runs/plan/internal.h"

#include "base/syntax/scan.h"
#include "read/guard/describe.h"

struct setting {
    const char *module, *name;
    const char *change; /* the statement, after MODULE.NAME */
    const char *value;  /* as a trace records it once it is in force; NULL if none does */
    uint32_t since;     /* the first release that has it: 8 for 2.8 */
    member_test *evidence;
    /* The sign of harm that the run shows, in words; or NULL. */
    const char *(*harm)(struct planner *);
    void (*complete)(struct planner *, struct plan_step *,
                     struct buf *code); /* appends to `change` */
    bool is_of_sizes;
    bool (*is_needed)(struct planner *); /* by another step, without a gain of its own */
    const char *purpose, *risk;
};

/* Graph breaks. */

/* `graph_break` may be NULL. */
static bool is_captured_by(const struct graph_break *graph_break, const char *setting)
{
    return graph_break && break_mentions(graph_break, setting) &&
           !rewrite_needs_number(graph_break->trouble.at.code);
}

/* What Dynamo kept across a break is a local of the resume function, and goes with the break. */
static bool names_setting(const struct planner *planner, struct member member)
{
    const struct setting *setting = member.context;
    if (member.finding && slice_contains(member.finding->reason, "___stack"))
        member.graph_break =
            break_before(&planner->run->compiles, planner->arena, member.finding->function);
    return is_captured_by(member.graph_break, setting->name);
}

static bool takes_int_into_layers(const struct guard_set *set)
{
    bool has_int = false, has_layer = false;
    VEC_EACH (const struct guard, guard, *set) {
        struct slice source, value;
        uint32_t number = 0;
        has_int |= slice_starts(guard->code, "L['___stack") &&
                   slice_cut(guard->code, "'] == ", &source, &value) &&
                   slice_to_u32(value, &number);
        has_layer |= slice_contains(guard->comment, "attention") ||
                     slice_contains(guard->comment, "/conv.py") ||
                     slice_contains(guard->comment, "/rnn.py");
    }
    return has_int && has_layer;
}

static const char *makes_tested_size(struct planner *planner)
{
    const struct history *history = &planner->run->history;
    VEC_EACH (const struct cache_entry, entry, history->entries)
        if (is_captured_by(break_before(history->compiles, planner->arena,
                                        &history->frames.at[entry->frame].function),
                           "capture_scalar_outputs") &&
            takes_int_into_layers(entry->set))
            return "The number is an int, and layers that test their sizes follow. If it is one of "
                   "those sizes, they would run eagerly.";
    return NULL;
}

static bool is_print(const struct graph_break *graph_break)
{
    return break_mentions(graph_break, "`print`") ||
           break_mentions(graph_break, "BuiltinVariable(print)") ||
           break_mentions(graph_break, "builtin: print ");
}

/* "builtin operator `print` with argument types ['str', 'Tensor']". Only these can wait. */
static bool breaks_at_print(const struct planner *planner, struct member member)
{
    (void)planner;
    struct slice before, types = {0}, type;
    if (member.finding || !is_print(member.graph_break))
        return false;
    slice_cut(member.graph_break->trouble.explanation, "argument types [", &before, &types);
    for (types = slice_upto(types, slice_find_byte(types, ']'));
         scan_next_part(&types, ',', &type);)
        if (!slice_among(type, "'str' 'Tensor' 'int' 'float' 'bool' 'NoneType'"))
            return false;
    return true;
}

static const char *prints_with_keywords(struct planner *planner)
{
    VEC_EACH (const struct graph_break, entry, planner->run->compiles.breaks)
        if (is_print(entry) && break_mentions(entry, "has_kwargs True"))
            return "A call of print has a keyword, such as file= or end=, which Dynamo would drop.";
    return NULL;
}

/* Sizes and ints. */

/* Any entry that the call missed may be the one that would have fitted. */
static bool any_miss(const struct planner *planner, const struct finding *finding,
                     bool (*test)(const struct planner *, const struct miss *))
{
    const struct misses misses =
        finding ? misses_of(&planner->run->history, finding->recompile) : (struct misses){0};
    VEC_EACH (const struct miss, miss, misses)
        if (test(planner, miss))
            return true;
    return false;
}

static bool misses_a_constant(const struct planner *planner, const struct miss *miss)
{
    const struct variation *variation = variation_of_guard(planner, miss->entry, miss->guard);
    const struct reading reading = reason_read(miss->failure->reason);
    return variation && reading.check == (variation->is_int ? CHECK_VALUE : CHECK_SIZE) &&
           (variation->starts_late & (variation->is_int ? 1 : dimension_bit(reading.detail))) &&
           !involves_size_one(&reading);
}

static bool misses_batch_of_one(const struct planner *planner, const struct miss *miss)
{
    const struct variation *variation = variation_of_guard(planner, miss->entry, miss->guard);
    const struct reading reading = reason_read(miss->failure->reason);
    return involves_size_one(&reading) && slice_is(reading.detail, "0") &&
           !slice_is(reading.older, "0") && !slice_is(reading.newer, "0") &&
           (variation ? variation->varies & variation->ones & 1 : reading.check == CHECK_ZERO_ONE);
}

static bool misses_duck_size(const struct planner *planner, const struct miss *miss)
{
    (void)planner;
    return slice_contains(miss->failure->comment, "duck sizing added");
}

static bool has_batch_of_one(const struct planner *planner, struct member member)
{
    return any_miss(planner, member.finding, misses_batch_of_one);
}

static bool has_late_symbol(const struct planner *planner, struct member member)
{
    /* A call with size 1 misses the other entries too, but would miss a dynamic one as well. */
    return member.finding && !involves_size_one(&member.finding->reading) &&
           any_miss(planner, member.finding, misses_a_constant);
}

/* The call missed a static entry, but may have missed the nearest one for another cause. */
static bool is_cured_by_symbol(const struct planner *planner, struct member member)
{
    if (!has_late_symbol(planner, member))
        return false;
    const enum check check = member.finding->reading.check;
    const uint32_t lead = member.finding->recompile->lead;
    if (check == CHECK_LIBRARY_CALL || check == CHECK_LIBRARY_MODEL || lead == NONE)
        return true;
    return (check == CHECK_SIZE || check == CHECK_VALUE) &&
           misses_a_constant(planner, &planner->run->history.misses.at[lead]);
}

static bool has_duck_size(const struct planner *planner, struct member member)
{
    return any_miss(planner, member.finding, misses_duck_size);
}

static const char *has_other_ones(struct planner *planner)
{
    const struct variations *variations = variations_of(planner);
    if (variations->all.len == 0)
        return "Without guard sets, the input does not show which other sizes are 1.";
    VEC_EACH (const struct variation, variation, variations->all)
        if ((variation->varies || variation->is_dynamic) && variation->ones > 1)
            return "A tensor that varies has size 1 in another dimension, where this setting has "
                   "added compiles or raised.";
    return NULL;
}

static void add_entry(struct buf *code, struct slice source, uint32_t dimension)
{
    buf_text(code, "        r\"");
    rewrite_as_regex(code, source);
    if (dimension != NONE)
        buf_printf(code, ":%u", dimension);
    buf_text(code, "\",\n");
}

/* The setting goes by name, so an edit that moves code into a new function must keep the names. */
static void keep_names_in_edits(struct planner *planner, struct slice names)
{
    VEC_EACH (struct plan_step, step, planner->plan.steps)
        if (step->kind == STEP_EDIT && strcmp(step->name, "library_call") == 0)
            step->action = arena_printf(planner->arena,
                                        "%.*s Name its parameters so that it still reads %.*s, as "
                                        "dynamic_sources goes by name.",
                                        SLICE_ARGS(step->action), SLICE_ARGS(names));
}

/* From 2.14 on an entry can name one dimension, so that the others stay static. */
static void list_sources(struct planner *planner, struct plan_step *step, struct buf *code)
{
    enum { MOST_NAMED = 4, NAMES_DIMENSIONS = 14 };
    struct buf names = {.arena = planner->arena};
    size_t count = 0;
    VEC_EACH (const struct variation, variation, variations_of(planner)->all) {
        if (!variation->starts_late)
            continue;
        const bool is_whole = variation->is_int || planner->release < NAMES_DIMENSIONS;
        if (is_whole)
            add_entry(code, variation->source, NONE);
        for (uint32_t i = 0; !is_whole && i < MOST_DIMENSIONS; i++)
            if (variation->varies >> i & 1)
                add_entry(code, variation->source, i);
        if (count++ >= MOST_NAMED)
            continue;
        buf_text(&names, count > 1 ? ", " : "");
        describe_plain(&names, variation->source);
    }
    buf_text(code, "    ])");
    if (count > MOST_NAMED)
        buf_printf(&names, " and %zu more", count - MOST_NAMED);
    keep_names_in_edits(planner, buf_slice(&names));
    buf_printf(&names, " %s between the compiles of one function",
               count == 1 ? "differs" : "differ");
    step->evidence = buf_slice(&names);
}

/* Size 1 can share a graph only in a dimension that is dynamic from the first call on. */
static bool serves_batch_of_one(struct planner *planner)
{
    if (!plan_has_setting(planner, "backed_size_oblivious"))
        return false;
    VEC_EACH (const struct variation, variation, variations_of(planner)->all)
        if (variation->starts_late & variation->ones & 1)
            return true;
    return false;
}

/* The setting saves nothing alone where a size is one of two causes of a recompile. */
static bool needs_sources(struct planner *planner)
{
    struct plan_step trial = {0};
    plan_claim(planner, &trial, (struct step_claim){has_late_symbol});
    VEC_EACH (const struct second_cause, second, planner->second_causes) {
        const struct finding *finding = &second->finding;
        if (!step_for(planner, (struct member){second->lead}) &&
            !involves_size_one(&finding->reading) && variation_starts_late(planner, finding))
            return true;
    }
    return trial.problem || serves_batch_of_one(planner);
}

#define DYNAMO "torch._dynamo.config"
#define SHAPES "torch.fx.experimental._config"
#define DATA_RISK                                                                                  \
    "Code that tests such a value or size still breaks the graph, or raises under fullgraph=True."

/* A row may depend on those above it. */
static const struct setting settings[] = {
    {DYNAMO, "capture_scalar_outputs", " = True", "true", 1, names_setting, makes_tested_size,
     .purpose = "keep .item() in the graph", .risk = DATA_RISK},
    {DYNAMO, "capture_dynamic_output_shape_ops", " = True", "true", 1, names_setting,
     .purpose = "keep operators whose output size depends on data in the graph", .risk = DATA_RISK},
    {DYNAMO, "reorderable_logging_functions", ".add(print)", NULL, 3, breaks_at_print,
     prints_with_keywords, .purpose = "print after the graph has run",
     .risk = "A tensor that is changed in place later is printed with its later value."},
    {SHAPES, "backed_size_oblivious", " = True", NULL, 8, has_batch_of_one, has_other_ones,
     .is_of_sizes = true, .purpose = "let a batch of 1 share the graph of the others",
     .risk = "It is experimental. Code that treats size 1 apart, as broadcasting does, compiles "
             "again or raises."},
    {"torch.compiler.config", "dynamic_sources", " += \",\" + \",\".join([\n", NULL, 8,
     is_cured_by_symbol, NULL, list_sources, true, needs_sources,
     "make what varies dynamic from the first call",
     "Kernels for dynamic sizes can be slower. It overrides dynamic=False, and holds for these "
     "names in every compiled function."},
    {SHAPES, "use_duck_shape", " = False", NULL, 5, has_duck_size,
     .purpose = "give sizes that are equal by chance a symbol each",
     .risk = "More symbols can make a compile slower."},
};

static bool is_in_force(const struct planner *planner, const struct setting *setting)
{
    const struct run *run = planner->run;
    bool is_recorded = false;
    for (size_t i = 0; setting->value && i < run->selected_compiles.len; i++) {
        const struct slice value =
            compile_setting(&run->compiles.all.at[run->selected_compiles.at[i]], setting->name);
        if (value.len > 0 && !slice_is(value, setting->value))
            return false;
        is_recorded |= value.len > 0;
    }
    return is_recorded;
}

/* A release that lacks the setting raises one of the two errors. */
static struct slice code_of(struct planner *planner, const struct setting *setting,
                            struct plan_step *step)
{
    struct buf code = {.arena = planner->arena};
    buf_printf(&code, "with suppress(ImportError, AttributeError):\n    import %s\n    %s.%s%s",
               setting->module, setting->module, setting->name, setting->change);
    if (setting->complete)
        setting->complete(planner, step, &code);
    buf_byte(&code, '\n');
    return buf_slice(&code);
}

static bool has_evidence(struct planner *planner, const struct setting *setting)
{
    if (planner->release < setting->since || (setting->is_of_sizes && planner->findings->len == 0))
        return false;
    if (setting->is_of_sizes)
        variations_of(planner);
    struct plan_step trial = {0};
    plan_claim(planner, &trial, (struct step_claim){setting->evidence, false, setting});
    return (trial.problem || (setting->is_needed && setting->is_needed(planner))) &&
           !is_in_force(planner, setting);
}

/* What a waiting setting would cure gets no edit meanwhile. A model that compiles in many pieces
 * keeps its edit, which gains most, and at once. */
static bool can_wait(const struct planner *planner, struct member member)
{
    const struct setting *setting = member.context;
    return member.finding && member.finding->reading.check != CHECK_LIBRARY_MODEL &&
           setting->evidence(planner, member);
}

static void plan_setting(struct planner *planner, const struct setting *setting)
{
    const bool waits = setting->is_of_sizes &&
                       plan_has_setting(planner, "capture_scalar_outputs") &&
                       plan_has_setting(planner, "capture_dynamic_output_shape_ops");
    const char *harm = waits ? "Together with both capture settings it has made compiles raise. "
                               "Run with those first, and make a new plan."
                       : setting->harm ? setting->harm(planner)
                                       : NULL;
    struct plan_step step = {
        harm ? STEP_WITHHELD : STEP_SETTING, setting->name,
        arena_printf(planner->arena, "Set %s, to %s.", setting->name, setting->purpose),
        slice_of(harm ? harm : setting->risk)};
    plan_claim(planner, &step, (struct step_claim){setting->evidence, !harm, setting});
    if (waits)
        plan_claim(planner, &(struct plan_step){0}, (struct step_claim){can_wait, true, setting});
    if (!harm)
        step.code = code_of(planner, setting, &step);
    plan_add(planner, step);
}

void settings_plan(struct planner *planner)
{
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (has_evidence(planner, &settings[i]))
            plan_setting(planner, &settings[i]);
}
