/* What an edit says: its action, its risk, and the lines as they are and as they should be. */
#include "runs/plan/internal.h"

#include "base/syntax/dotted.h"

struct user_line with_whole_path(struct user_line at, struct slice whole)
{
    if (path_is_end_of(at.file, whole))
        at.file = whole;
    return at;
}

static void add_line(struct planner *planner, struct plan_step *step, struct user_line at,
                     struct slice should_be, const char *role)
{
    if (user_line_in_library(at.file) && should_be.len == 0)
        role = "in a library: the cause, and not the line to edit";
    if (at.line > 0)
        VEC_PUSH(planner->arena, step->edits, (struct line_edit){at, should_be, role});
}

/* A hint of PyTorch's says nothing of its risk, and one that names a setting has had its turn. */
static bool has_own_remedy(const struct problem *problem)
{
    return problem->remedy.len > 0 && !slice_equal(problem->remedy, problem->hint);
}

static bool reads_list(struct user_line line, struct user_line append, struct slice list)
{
    const size_t at = slice_find_slice(line.code, list);
    if (at == NOT_FOUND || line.line <= append.line ||
        !slice_equal(path_name(line.file), path_name(append.file)))
        return false;
    struct slice rest = slice_from(line.code, at + list.len);
    return (at == 0 || !is_word(line.code.ptr[at - 1])) && slice_take(&rest, is_word).len == 0;
}

/* A line below the append that uses the list, as far as breaks and guards show the lines. */
static struct user_line later_use(const struct planner *planner, const struct plan_step *step,
                                  struct user_line append, struct slice list)
{
    VEC_EACH (const struct graph_break, entry, planner->run->compiles.breaks)
        if (reads_list(entry->trouble.at, append, list))
            return entry->trouble.at;
    VEC_EACH (const struct guard, guard,
              *entry_set(&planner->run->history, step->finding->recompile->entry))
        if (reads_list(user_line_of(guard->comment), append, list))
            return with_whole_path(user_line_of(guard->comment), append.file);
    return (struct user_line){0};
}

/* The line may be in a loop or under an `if`, so what it gives is collected in a local list. */
static bool edit_append(struct planner *planner, struct plan_step *step, struct user_line at)
{
    struct slice item = rewrite_sole_argument(at.code, ".append");
    if (item.len == 0)
        return false;
    const struct slice list = path_parent(slice_upto(at.code, slice_find_byte(at.code, '(')));
    const bool is_number = slice_eat_suffix(&item, ".item()");
    const struct user_line use = later_use(planner, step, at, list);
    step->action = arena_printf(
        planner->arena,
        "Append outside the compiled function: start it with `appended = []`, return that beside "
        "its result, and after each call run %.*s.extend(%s). %s %.*s behind that too, with the "
        "`if` that it is under.",
        SLICE_ARGS(list), is_number ? "t.item() for t in appended" : "appended",
        use.line > 0 ? "You must move every later line that reads"
                     : "Move any later line that reads",
        SLICE_ARGS(list));
    step->risk = SLICE("Every caller gets one more result. A line that stays inside no longer sees "
                       "the new element, and so raises or reads an old one.");
    add_line(planner, step, at,
             arena_printf(planner->arena, "appended.append(%.*s%s)", SLICE_ARGS(item),
                          is_number ? ".detach()" : ""),
             "the list grows");
    add_line(planner, step, use, SLICE(""), "reads the list: move it to the caller");
    return true;
}

/* The line does not show which of its values are tensors, so there is no code to give. */
static bool advise_on_message(struct plan_step *step)
{
    if (!break_mentions(step->problem->graph_break, "Logger") &&
        !slice_starts(step->problem->at.code, "print("))
        return false;
    step->action = SLICE("Move this line behind each call of the compiled function, with any `if` "
                         "that it is under. Return only the "
                         "tensors that it shows. Take its strings and numbers from the caller, as "
                         "returning one compiles again for each value.");
    step->risk = SLICE("The message comes later, and every caller gets those tensors too.");
    return true;
}

static bool advise_on_branch(struct arena *arena, struct plan_step *step)
{
    const struct user_line at = step->problem->at;
    const struct graph_break *entry = step->problem->graph_break;
    /* A test for NaN has a better remedy of its own. */
    if (has_own_remedy(step->problem) && rewrite_nan_test(at.code).len > 0)
        return false;
    if (!break_mentions(entry, "ata-dependent branching") &&
        !break_mentions(entry, "ata-dependent jump") && !break_mentions(entry, "generic_jump") &&
        !(rewrite_condition(at.code).len > 0 && break_mentions(entry, "capture_scalar_outputs")))
        return false;
    step->action = arena_printf(
        arena, "%s If they do different work, %s.",
        "If both sides only compute tensors of one shape, compute both and choose with "
        "torch.where(condition, a, b), without .item().",
        step->result > RESULT_SKIPPED ? "use torch.cond, or drop fullgraph=True"
        : step->result == RESULT_SKIPPED
            ? "move the work around the branch into functions of its own, which are then compiled"
            : "the job needs this break: leave it");
    step->risk = SLICE("Both sides then run, and a NaN on the unused side reaches the gradient.");
    return true;
}

/* Where no setting lets size 1 share a graph, its one compile costs less than the other cures. */
static bool is_needed(const struct plan_step *step)
{
    return step->problem->is_needed ||
           (step->result == RESULT_COMPILED && strcmp(step->name, "size_zero_one") == 0);
}

static bool is_changed_by_caller(const struct finding *finding)
{
    const enum check check = finding->reading.check;
    return (check_is_of_tensor(check) && !finding->shape) || check_is_of_mode(check) ||
           finding->advice->code || finding->advice->copies;
}

static const char *role_of_use(const struct finding *finding)
{
    if (user_line_same(finding->at, finding->called_at))
        return "the call";
    return is_changed_by_caller(finding) ? "the use; make the change in the caller" : "the use";
}

/* A tensor or a mode is changed where the function is called. Where two lines call in different
 * ways, as a warm-up and the loop do, either may be the one to change. */
static void add_calls(struct planner *planner, struct plan_step *step,
                      const struct finding *finding)
{
    const struct user_line earlier = finding->earlier_call, later = finding->called_at;
    const bool are_two = earlier.line > 0 && !user_line_same(earlier, later);
    if (are_two && !step_has_line(step, earlier))
        add_line(planner, step, earlier, SLICE(""), "the earlier call");
    if (!step_has_line(step, later))
        add_line(planner, step, later, SLICE(""),
                 are_two ? "the call that recompiled" : "the call");
}

void edit_for_recompile(struct planner *planner, struct plan_step *step,
                        const struct finding *finding, bool edits_calls)
{

    const struct user_line at = with_whole_path(finding->at, finding->function->file);
    step->name = finding->cause->name;
    step->finding = finding;
    if (is_needed(step)) {
        step->kind = STEP_FINE;
        step->action = finding->explanation;
        /* Only the user knows whether the job needs both of these. */
        if (slice_among(slice_of(step->name), "grad_mode prefill_decode")) {
            step->action = arena_join(planner->arena, step->action, " ", finding->remedy);
            step->risk = finding->risk;
        }
        return;
    }
    if (strcmp(step->name, "appended_list") == 0 && !user_line_in_library(at.file) &&
        edit_append(planner, step, at))
        return;
    step->action = finding->remedy;
    step->risk = finding->risk;
    if (edits_calls)
        arguments_edit(planner, step, finding);
    if (step->edits.len == 0 && finding->should_call.len > 0)
        add_line(planner, step, finding->called_at, finding->should_call, "the call");
    const struct shape_note *shape = finding->shape;
    if (shape && shape->at.line > 0)
        add_line(planner, step, shape->at, SLICE(""),
                 finding->reading.check == CHECK_VALUE ? "the number is needed"
                                                       : "the size is tested or fixed");
    else if (step->edits.len == 0)
        add_line(planner, step, at, SLICE(""), role_of_use(finding));
    /* A library's line shows the cause, but the change is made where the user calls it. */
    if (step->edits.len == 1 && user_line_in_library(step->edits.at[0].at.file) &&
        step->edits.at[0].should_be.len == 0 &&
        !user_line_same(step->edits.at[0].at, finding->called_at))
        add_line(planner, step, finding->called_at, SLICE(""), "the call");
    if (is_changed_by_caller(finding))
        add_calls(planner, step, finding);
}

/* For a break or a failure without a remedy of its own. */
static void advise_in_general(struct arena *arena, struct plan_step *step)
{
    if (step->problem->graph_break) {
        step->action = SLICE(
            "Move what this line does before or behind the compiled call, and pass its result as "
            "an argument: a number that varies as a tensor, if the code only computes with it.");
        step->risk = SLICE(
            "What is moved runs eagerly, and must not depend on its place among the other lines.");
    } else if (step->problem->hint.len > 0) {
        step->action =
            arena_printf(arena, "PyTorch suggests: %.*s", SLICE_ARGS(step->problem->hint));
        step->risk = SLICE("The suggestion is PyTorch's own, and untried here.");
    } else {
        step->action =
            SLICE("Mend what the error names, or move that code out of the compiled function.");
        step->risk = SLICE("What is moved runs eagerly.");
    }
}

void edit_for_problem(struct planner *planner, struct plan_step *step)
{
    static const struct {
        const char *name, *role;
    } kinds[] = {[PROBLEM_FAILURE] = {"failure", "the error"},
                 [PROBLEM_BREAK] = {"graph_break", "the break"},
                 [PROBLEM_CUDA_GRAPH] = {"cuda_graph", "the CUDA graph is given up"}};
    const struct problem *problem = step->problem;
    step->name = kinds[problem->kind].name;
    step->action = problem->remedy;
    step->risk = problem->risk;
    if (problem->is_needed) {
        step->kind = STEP_FINE;
        return;
    }
    const bool is_users = problem->owner == OWNER_USER;
    const bool is_known = problem->graph_break && is_users &&
                          user_line_same(problem->at, problem->trouble->at) &&
                          (advise_on_message(step) || advise_on_branch(planner->arena, step));
    if (!is_known && !has_own_remedy(problem))
        advise_in_general(planner->arena, step);
    add_line(planner, step, problem->at, SLICE(""),
             is_users ? kinds[problem->kind].role : "the call");
}
