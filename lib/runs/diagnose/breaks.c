/* Whose a graph break is, and what to do about it. PyTorch's hint speaks to whoever wrote the line,
 * and says nothing of what it can break. */
#include "runs/diagnose/internal.h"

#include "runs/diagnose/problems.h"

struct break_evidence {
    const struct trouble *trouble;
    const struct frame_compile *compile; /* the first that met it, or NULL */
    enum owner owner;
    struct user_call call;
    bool calls_disabled, is_on_purpose, is_pytorchs_own;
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
    evidence.calls_disabled = slice_contains(trouble->reason, ".disable");
    evidence.is_on_purpose =
        evidence.calls_disabled || slice_contains(trouble->reason, "graph_break");
    evidence.is_pytorchs_own = (evidence.owner == OWNER_PYTORCH && evidence.is_on_purpose) ||
                               slice_contains(trouble->explanation, "/torch/optim/");
    return evidence;
}

/* Whether the hint names a setting that is not in force yet. */
static bool hints_at(const struct break_evidence *evidence, const char *setting)
{
    return slice_contains(evidence->trouble->hint, setting) &&
           !(evidence->compile && slice_is(compile_setting(evidence->compile, setting), "true"));
}

static struct slice as_assertion(struct arena *arena, struct slice code)
{
    struct slice test = rewrite_nan_test(code);
    if (slice_eat(&test, "not "))
        return arena_printf(arena, "torch._assert_async(%.*s)", SLICE_ARGS(test));
    return arena_printf(arena, "torch._assert_async(torch.logical_not(%.*s))", SLICE_ARGS(test));
}

/* In a text, $t is what `part` makes of the user's line, or else the function that it calls. */
struct break_cause {
    bool applies;
    const char *remedy; /* NULL where PyTorch's hint is the remedy */
    const char *risk;
    struct slice (*part)(struct arena *, struct slice code);
    bool is_needed, keeps_hint;
};

/* The first that applies. Where no break is allowed, none is harmless, and disabling a function
 * raises as well. */
static struct break_cause cause_of(const struct break_evidence *evidence,
                                   enum compile_result result)
{
    const struct slice hint = evidence->trouble->hint, code = evidence->trouble->at.code;
    const bool is_users = evidence->owner == OWNER_USER,
               is_librarys = evidence->owner == OWNER_LIBRARY;
    const bool is_in_model = is_librarys && evidence->call.kind == CALL_MODEL;
    const bool is_in_helper = is_librarys && evidence->call.kind == CALL_HELPER;
    const struct break_cause rows[] = {
        {.applies = result > RESULT_SKIPPED && !is_in_model},
        {evidence->is_pytorchs_own,
         "Nothing to do: PyTorch breaks the graph here on purpose, and it is harmless.",
         .is_needed = true},
        {is_users && evidence->calls_disabled,
         "Your code, or an earlier plan, disables this function. To lose the break too, leave this "
         "line outside the compiled code.",
         "What stays outside runs eagerly.", .is_needed = true},
        {is_users && evidence->is_on_purpose, "Nothing to do: your code asks for this break.",
         .is_needed = true},
        {is_in_model, COMPILE_PARTS, REST_IS_EAGER},
        {hints_at(evidence, "capture_scalar_outputs") ||
             hints_at(evidence, "capture_dynamic_output_shape_ops"),
         NULL,
         "Code that then branches on the value, or on a size that comes from it, breaks the graph "
         "or raises."},
        {is_in_helper && call_callee(evidence->call.at.code).len > 0, DISABLE_CALLEE, RUNS_EAGERLY},
        {is_in_helper, DISABLE_CALL, RUNS_EAGERLY},
        {is_librarys,
         "The line is the library's. Accept the break, compile only the submodules around it, or "
         "try a later release of the library.",
         .keeps_hint = true},
        {slice_contains(hint, "config.capture_scalar_outputs") ||
             slice_contains(hint, "config.capture_dynamic_output_shape_ops"),
         "The setting that PyTorch suggests is on already. Move this line out of the compiled "
         "function, or accept the break."},
        {slice_contains(hint, "reorderable_logging_functions") && slice_starts(code, "print("),
         NULL, "The lines are then printed after the graph has run."},
        {slice_contains(evidence->trouble->reason, "Logger"),
         "Move the call out of the compiled function, and return what it logs.",
         "Of PyTorch's settings, those that ignore a logger delete its lines, and reordering fails "
         "for an argument such as a torch.Size.",
         .keeps_hint = true},
        {rewrite_nan_test(code).len > 0,
         "If the branch only raises, replace it and its body by $t. Otherwise return the tensor, "
         "and test it outside the compiled function.",
         "The error is then a RuntimeError, and on a GPU it ends the process's use of the device.",
         as_assertion},
        {.applies = true},
    };
    const struct break_cause *row = rows;
    while (!row->applies || (row->is_needed && result != RESULT_COMPILED))
        row++;
    return *row;
}

void breaks_advise(struct arena *arena, struct history *history, struct problem *problem)
{
    const struct break_evidence evidence = evidence_of(history, problem->graph_break);
    const struct trouble *trouble = evidence.trouble;
    const struct break_cause row = cause_of(&evidence, problem->result);
    problem->at = evidence.call.at.line > 0 ? evidence.call.at : trouble->at;
    const struct reading parts = {.other = row.part ? row.part(arena, trouble->at.code)
                                                    : call_callee(problem->at.code)};
    problem->remedy =
        row.remedy ? rewrite_fill(arena, row.remedy, &parts, SLICE("")) : trouble->hint;
    problem->risk = rewrite_fill(arena, row.risk, &parts, SLICE(""));
    /* Any other break inside PyTorch comes of what the user's line asked it to do. */
    problem->owner = evidence.is_pytorchs_own          ? OWNER_PYTORCH
                     : evidence.owner == OWNER_LIBRARY ? OWNER_LIBRARY
                                                       : OWNER_USER;
    problem->is_needed = row.is_needed;
    problem->calls_disabled = row.is_needed && evidence.calls_disabled && !evidence.is_pytorchs_own;
    problem->hint = !row.remedy || row.keeps_hint ? trouble->hint : SLICE("");
}
