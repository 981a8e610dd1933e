/* After a break inside a library, Dynamo compiles each function on the way there, and again
 * whenever the library's state changes. torch.compiler.disable on the first of them ends that. */
#include "runs/plan/internal.h"

#include "read/item/message.h"

static const unsigned char helper[] = {
#include "runs/plan/disable.py.inc"
};

/* A library function that compiled code of the user's calls, from any number of lines. */
struct library_call {
    const struct function *function;
    struct user_line site; /* the first */
    size_t compiles;       /* of library code below it */
    size_t operators;      /* in the largest graph of those */
    bool calls_back;       /* code of the user's runs below it */
    bool needs_more;       /* than a capture setting, to get past its breaks */
};

struct calls {
    struct planner *planner;
    VEC(struct library_call) all;
    struct index_map call_of_function; /* of libraries */
    uint32_t *call_of_compile;         /* or NONE */
    size_t other_operators;            /* in the largest graph that is below no call */
};

/* "lightning.core.module" for a file below site-packages; empty if it cannot be imported so. */
static struct slice module_of(struct arena *arena, struct slice file)
{
    const size_t start = slice_find_last(file, "-packages/");
    struct slice path = slice_from(file, start + strlen("-packages/"));
    struct buf name = {.arena = arena};
    if (start == NOT_FOUND || !slice_eat_suffix(&path, ".py"))
        return SLICE("");
    slice_eat_suffix(&path, "/__init__");
    for (size_t i = 0; i < path.len; i++) {
        if ((!is_word(path.ptr[i]) && path.ptr[i] != '/') || (path.ptr[i] & 0x80))
            return SLICE("");
        buf_byte(&name, path.ptr[i] == '/' ? '.' : path.ptr[i]);
    }
    return buf_slice(&name);
}

/* A decorator's closure has no name in its module, and a forward is the model itself. */
static bool can_be_disabled(struct arena *arena, const struct function *function)
{
    const struct slice module = module_of(arena, function->file), name = function->name;
    for (size_t i = 0; i < name.len; i++)
        if (!is_word(name.ptr[i]) || (name.ptr[i] & 0x80))
            return false;
    return module.len > 0 && !slice_starts(module, "torch.") && name.len > 0 &&
           !function_is_resume(name) && !slice_starts(name, "__") &&
           !slice_contains(name, "forward") && !slice_contains(name, "wrap") &&
           !slice_among(name, "inner decorated decorator");
}

/* A trace's stacks leave out the compiled frames, so the order of the compiles must tell: the first
 * library function is compiled right after its caller, and runs into the same break. */
static uint32_t open_call(struct calls *calls, const struct frame_compile *caller,
                          const struct frame_compile *compile)
{
    const struct compiles *compiles = &calls->planner->run->compiles;
    if (file_is_installed(caller->function.file) || caller->breaks.len == 0 ||
        compile->breaks.len == 0 || VEC_LAST(caller->breaks) != VEC_LAST(compile->breaks))
        return NONE;
    const struct graph_break *entry = &compiles->breaks.at[VEC_LAST(caller->breaks)];
    VEC_PUSH(calls->planner->arena, calls->all,
             (struct library_call){&compile->function, entry->trouble.caller});
    return (uint32_t)calls->all.len - 1;
}

/* `before` is the compile before it, and lies below the call `current`. */
static uint32_t call_above(struct calls *calls, const struct frame_compile *compile,
                           const struct frame_compile *before, uint32_t current)
{
    struct arena *arena = calls->planner->arena;
    const struct function *function = &compile->function;
    if (!file_is_installed(function->file)) {
        if (current != NONE && compile_failed(before) && !function_is_resume(function->name))
            calls->all.at[current].calls_back = true;
        return NONE;
    }
    const size_t known = calls->call_of_function.values.len;
    uint32_t *call =
        map_slot(&calls->call_of_function, line_key(arena, function_start(function)), current);
    if (calls->call_of_function.values.len > known && current == NONE && before)
        *call = open_call(calls, before, compile);
    return *call;
}

static void add_compile(struct calls *calls, struct library_call *call,
                        const struct frame_compile *compile)
{
    call->compiles++;
    call->operators = larger(call->operators, compile->operators);
    VEC_EACH (const uint32_t, id, compile->breaks) {
        const struct graph_break *entry = &calls->planner->run->compiles.breaks.at[*id];
        call->calls_back |= !file_is_installed(entry->trouble.at.file);
        call->needs_more |= !break_mentions(entry, "capture_");
    }
}

static void find_calls(struct calls *calls)
{
    const struct run *run = calls->planner->run;
    const struct frame_compile *before = NULL;
    uint32_t current = NONE;
    VEC_EACH (const uint32_t, index, run->selected_compiles) {
        const struct frame_compile *compile = &run->compiles.all.at[*index];
        current = calls->call_of_compile[*index] = call_above(calls, compile, before, current);
        if (current == NONE)
            calls->other_operators = larger(calls->other_operators, compile->operators);
        else
            add_compile(calls, &calls->all.at[current], compile);
        before = compile;
    }
}

/* A guard's comment ends in the place that the compile read the value: "# pkg/a.py:7 in f". */
static bool is_inlined_elsewhere(const struct calls *calls, const struct function *function)
{
    const struct history *history = &calls->planner->run->history;
    const char *ending =
        arena_printf(calls->planner->arena, " in %.*s", SLICE_ARGS(function->name)).ptr;
    VEC_EACH (const struct cache_entry, entry, history->entries) {
        if (file_is_installed(history->frames.at[entry->frame].function.file))
            continue;
        VEC_EACH (const struct guard, guard, *entry->set)
            if (slice_ends(guard->comment, ending) &&
                slice_equal(path_name(user_line_of(guard->comment).file),
                            path_name(function->file)))
                return true;
    }
    return false;
}

static const char *harm_of(const struct calls *calls, const struct library_call *call)
{
    enum { FEW_OPERATORS = 32 };
    if (call->calls_back)
        return "It calls code of yours, which would no longer be compiled.";
    if (call->operators > 3 * calls->other_operators ||
        (call->operators > FEW_OPERATORS && call->operators * 4 > calls->other_operators))
        return "It holds much of the model, which would no longer be compiled.";
    if (is_inlined_elsewhere(calls, call->function))
        return "Another call of it compiles without a break, and would get one.";
    return NULL;
}

struct choice {
    const struct calls *calls;
    uint32_t call;
};

static bool is_below(const struct planner *planner, struct member member)
{
    const struct choice *choice = member.context;
    const uint32_t *call_of_compile = choice->calls->call_of_compile;
    if (member.finding) {
        const struct frame_compile *compile = member.finding->compile;
        return compile && call_of_compile[compile - planner->run->compiles.all.at] == choice->call;
    }
    VEC_EACH (const uint32_t, index, member.graph_break->compiles)
        if (*index != NONE && call_of_compile[*index] == choice->call)
            return true;
    return false;
}

/* Each line that calls a disabled function still splits its caller in two. */
static struct plan_step step_for_callers(void)
{
    return (struct plan_step){
        STEP_EDIT, "library_call",
        SLICE("To lose the breaks that stay, compile only the tensor work: move it into a function "
              "of its own, and compile that in place of the function or the model that holds these "
              "lines. The lines stay outside, with any number that changes between calls."),
        SLICE("What stays outside runs eagerly.")};
}

static void add_caller(struct planner *planner, struct plan_step *step, struct user_line at)
{
    enum { MOST_LINES = 8 };
    if (at.line > 0 && step->edits.len < MOST_LINES && !step_has_line(step, at))
        VEC_PUSH(planner->arena, step->edits, (struct line_edit){at, .role = "the call"});
}

static void plan_callers(struct planner *planner, struct plan_step *disable, struct choice choice)
{
    struct plan_step step = step_for_callers();
    step.evidence = arena_printf(planner->arena, "each call of %.*s breaks the graph",
                                 SLICE_ARGS(choice.calls->all.at[choice.call].function->name));
    step.problem = disable->problem;
    VEC_EACH (const struct graph_break, entry, planner->run->compiles.breaks)
        if (is_below(planner, (struct member){.graph_break = entry, .context = &choice}))
            VEC_EACH (const struct call_site, site, entry->calls)
                add_caller(planner, &step, site->at);
    step.breaks = step.edits.len;
    if (!step.problem || step.breaks == 0)
        return;
    disable->needless_after = step.edits.at[0].at;
    plan_add(planner, step);
}

/* The same edit for functions that are disabled already, perhaps by the plan before this one. */
static void plan_callers_of_disabled(struct planner *planner)
{
    struct plan_step step = step_for_callers();
    VEC_EACH (const struct problem, problem, planner->plan.problems) {
        if (!problem->calls_disabled)
            continue;
        plan_claim_in(planner, &step, problem, (struct step_claim){.answers = true});
        add_caller(planner, &step, problem->at);
    }
    if (step.problem)
        plan_add(planner, step);
}

static void plan_call(const struct calls *calls, const struct library_call *call)
{
    struct planner *planner = calls->planner;
    const struct function *function = call->function;
    const struct slice module = module_of(planner->arena, function->file);
    const char *harm = harm_of(calls, call);
    struct plan_step step = {
        harm ? STEP_WITHHELD : STEP_SETTING, "disable",
        arena_printf(planner->arena,
                     "Keep Dynamo out of %.*s of %.*s, with torch.compiler.disable.",
                     SLICE_ARGS(function->name), SLICE_ARGS(module)),
        slice_of(harm ? harm
                      : "It then runs eagerly, with all that it calls. Each line that calls it "
                        "still breaks the graph once, or raises under fullgraph=True.")};
    step.evidence = arena_printf(planner->arena, "%s of library code after a break below %.*s:%u",
                                 counted(planner->arena, call->compiles, "compile"),
                                 SLICE_ARGS(path_name(call->site.file)), call->site.line);
    const struct choice choice = {calls, (uint32_t)(call - calls->all.at)};
    plan_claim(planner, &step, (struct step_claim){is_below, true, &choice});
    if (!harm) {
        step.code = arena_printf(planner->arena, "disable_on_import(\"%.*s\", \"%.*s\", line=%u)\n",
                                 SLICE_ARGS(module), SLICE_ARGS(function->name), function->line);
        planner->plan.helpers = slice_of((const char *)helper);
    }
    plan_add(planner, step);
    if (!harm)
        plan_callers(planner, &VEC_LAST(planner->plan.steps), choice);
}

void library_calls_plan(struct planner *planner)
{
    /* Each one is held against every guard and problem. */
    enum { MOST_CALLS = 16 };
    const struct run *run = planner->run;
    struct calls calls = {planner, .call_of_function.keys.arena = planner->arena,
                          .call_of_compile = arena_nones(planner->arena, run->compiles.all.len)};
    if (run->has_trace && run->selected_breaks.len > 0)
        find_calls(&calls);
    for (size_t i = 0, planned = 0; i < calls.all.len && planned < MOST_CALLS; i++) {
        const struct library_call *call = &calls.all.at[i];
        if (!call->needs_more || !can_be_disabled(planner->arena, call->function))
            continue;
        plan_call(&calls, call);
        planned++;
    }
    plan_callers_of_disabled(planner);
}
