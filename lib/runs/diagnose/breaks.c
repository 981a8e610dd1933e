/* Whose a graph break is, and what to do about it. PyTorch's hint speaks to whoever wrote the line,
 * and says nothing of what it can break. */
#include "runs/diagnose/internal.h"

#include "runs/diagnose/problems.h"

struct break_evidence {
    const struct trouble *trouble;
    const struct frame_compile *compile; /* the first that met it, or NULL */
    enum owner owner;
    struct user_call call;
};

static bool calls_disabled(const struct break_evidence *evidence)
{
    return slice_contains(evidence->trouble->reason, ".disable");
}

static bool is_on_purpose(const struct break_evidence *evidence)
{
    return slice_contains(evidence->trouble->reason, "graph_break") || calls_disabled(evidence);
}

static bool is_pytorchs_own(const struct break_evidence *evidence)
{
    return (evidence->owner == OWNER_PYTORCH && is_on_purpose(evidence)) ||
           slice_contains(evidence->trouble->explanation, "/torch/optim/");
}

static bool is_users_own(const struct break_evidence *evidence)
{
    return evidence->owner == OWNER_USER && is_on_purpose(evidence);
}

static bool is_users_disabled_call(const struct break_evidence *evidence)
{
    return evidence->owner == OWNER_USER && calls_disabled(evidence);
}

/* Whether the hint names a setting that is not in force yet. */
static bool hints_at(const struct break_evidence *evidence, const char *setting)
{
    return slice_contains(evidence->trouble->hint, setting) &&
           !(evidence->compile && slice_is(compile_setting(evidence->compile, setting), "true"));
}

static bool hints_at_capture(const struct break_evidence *evidence)
{
    return hints_at(evidence, "capture_scalar_outputs") ||
           hints_at(evidence, "capture_dynamic_output_shape_ops");
}

static bool is_in_model(const struct break_evidence *evidence)
{
    return evidence->owner == OWNER_LIBRARY && evidence->call.kind == CALL_MODEL;
}

static bool is_in_helper(const struct break_evidence *evidence)
{
    return evidence->owner == OWNER_LIBRARY && evidence->call.kind == CALL_HELPER;
}

static bool is_in_named_helper(const struct break_evidence *evidence)
{
    return is_in_helper(evidence) && call_callee(evidence->call.at.code).len > 0;
}

static bool is_librarys(const struct break_evidence *evidence)
{
    return evidence->owner == OWNER_LIBRARY;
}

static bool is_in_force(const struct break_evidence *evidence)
{
    return slice_contains(evidence->trouble->hint, "config.capture_scalar_outputs") ||
           slice_contains(evidence->trouble->hint, "config.capture_dynamic_output_shape_ops");
}

static bool prints(const struct break_evidence *evidence)
{
    return slice_contains(evidence->trouble->hint, "reorderable_logging_functions") &&
           slice_starts(evidence->trouble->at.code, "print(");
}

static bool logs(const struct break_evidence *evidence)
{
    return slice_contains(evidence->trouble->reason, "Logger");
}

static bool checks_for_nan(const struct break_evidence *evidence)
{
    return rewrite_nan_test(evidence->trouble->at.code).len > 0;
}

static struct slice as_assertion(struct arena *arena, struct slice code)
{
    struct slice test = rewrite_nan_test(code);
    if (slice_eat(&test, "not "))
        return arena_printf(arena, "torch._assert_async(%.*s)", SLICE_ARGS(test));
    return arena_printf(arena, "torch._assert_async(torch.logical_not(%.*s))", SLICE_ARGS(test));
}

/* The first that applies. In a text, $t is what `part` makes of the user's line, or else the
 * function that it calls. */
static const struct break_cause {
    bool (*when)(const struct break_evidence *);
    const char *remedy; /* NULL where PyTorch's hint is the remedy */
    const char *risk;
    struct slice (*part)(struct arena *, struct slice code);
    bool is_needed, keeps_hint;
} rows[] = {
    {is_pytorchs_own,
     "Nothing to do: PyTorch breaks the graph here on purpose, and it is harmless.",
     .is_needed = true},
    {is_users_disabled_call,
     "Your code, or an earlier plan, disables this function. To lose the break too, leave this "
     "line outside the compiled code.",
     "What stays outside runs eagerly.", .is_needed = true},
    {is_users_own, "Nothing to do: your code asks for this break.", .is_needed = true},
    {is_in_model, COMPILE_PARTS, REST_IS_EAGER},
    {hints_at_capture, NULL,
     "Code that then branches on the value, or on a size that comes from it, breaks the graph or "
     "raises."},
    {is_in_named_helper, DISABLE_CALLEE, RUNS_EAGERLY},
    {is_in_helper, DISABLE_CALL, RUNS_EAGERLY},
    {is_librarys,
     "The line is the library's. Accept the break, compile only the submodules around it, or try "
     "a later release of the library.",
     .keeps_hint = true},
    {is_in_force, "The setting that PyTorch suggests is on already. Move this line out of the "
                  "compiled function, or accept the break."},
    {prints, NULL, "The lines are then printed after the graph has run."},
    {logs, "Move the call out of the compiled function, and return what it logs.",
     "Of PyTorch's settings, those that ignore a logger delete its lines, and reordering fails for "
     "an argument such as a torch.Size.",
     .keeps_hint = true},
    {checks_for_nan,
     "If the branch only raises, replace it and its body by $t. Otherwise return the tensor, and "
     "test it outside the compiled function.",
     "The error is then a RuntimeError, and on a GPU it ends the process's use of the device.",
     as_assertion},
    {NULL},
};

static struct break_evidence evidence_of(struct history *history, const struct graph_break *entry)
{
    const struct trouble *trouble = &entry->trouble;
    const uint32_t first = entry->compiles.len > 0 ? entry->compiles.at[0] : NONE;
    struct break_evidence evidence = {trouble, compile_at(history->compiles, first),
                                      owner_of_file(trouble->at.file)};
    if (trouble->caller.line > 0)
        evidence.call = call_of_line(history, trouble->caller);
    else if (evidence.compile && evidence.owner != OWNER_USER)
        evidence.call = call_of_compile(history, evidence.compile);
    return evidence;
}

void breaks_advise(struct arena *arena, struct history *history, struct problem *problem)
{
    const struct break_evidence evidence = evidence_of(history, problem->graph_break);
    const struct trouble *trouble = evidence.trouble;
    /* Where no break is allowed, none is harmless, and disabling a function raises as well. */
    const bool is_fatal = problem->result > RESULT_SKIPPED && !is_in_model(&evidence);
    const bool is_skipped = problem->result != RESULT_COMPILED;
    const struct break_cause *row = is_fatal ? &rows[COUNT_OF(rows) - 1] : rows;
    while (row->when && (!row->when(&evidence) || (is_skipped && row->is_needed)))
        row++;
    problem->at = evidence.call.at.line > 0 ? evidence.call.at : trouble->at;
    const struct reading parts = {.other = row->part ? row->part(arena, trouble->at.code)
                                                     : call_callee(problem->at.code)};
    problem->remedy =
        row->remedy ? rewrite_fill(arena, row->remedy, &parts, SLICE("")) : trouble->hint;
    problem->risk = rewrite_fill(arena, row->risk, &parts, SLICE(""));
    /* Any other break inside PyTorch comes of what the user's line asked it to do. */
    problem->owner = is_pytorchs_own(&evidence)        ? OWNER_PYTORCH
                     : evidence.owner == OWNER_LIBRARY ? OWNER_LIBRARY
                                                       : OWNER_USER;
    problem->is_needed = row->is_needed;
    problem->calls_disabled = row->when == is_users_disabled_call;
    problem->hint = !row->remedy || row->keeps_hint ? trouble->hint : SLICE("");
}
