/* Carries a remedy such as "Pass x.view_as(x)" to all the lines that make the call. */
#include "runs/plan/internal.h"

enum { MOST_CALLS = 4 };

/* A stack leaves out compiled frames, so a function that one of them calls after a break seems to
 * be called by the line that called that one. */
static bool follows_break_at(const struct compiles *compiles, const struct frame_compile *compile)
{
    for (const struct frame_compile *other = compiles->all.at; other < compile; other++)
        if (other->breaks.len > 0 && other->called_at.line == compile->called_at.line &&
            !slice_equal(function_resumed(other->function.name), compile->function.name))
            return true;
    return false;
}

static bool is_namesake(const struct function *other, const struct function *function)
{
    return slice_equal(other->name, function_resumed(function->name)) &&
           slice_equal(other->file, function->file);
}

/* A file may have many a forward. A resume function starts below the one that it continues. */
static uint32_t line_of_def(const struct compiles *compiles, const struct function *function)
{
    uint32_t line = 0;
    VEC_EACH (const struct frame_compile, compile, compiles->all)
        if (compile->function.line > line && compile->function.line <= function->line &&
            is_namesake(&compile->function, function))
            line = compile->function.line;
    return line;
}

void arguments_edit(struct planner *planner, struct plan_step *step, const struct finding *finding)
{
    const struct function *function = finding->function;
    const struct conversion conversion = finding->conversion;
    if (!conversion.form)
        return;
    const uint32_t line = line_of_def(&planner->run->compiles, function);
    VEC_EACH (const struct frame_compile, compile, planner->run->compiles.all) {
        const struct user_line at = compile->called_at;
        if (at.line == 0 || !compile->is_called_directly || compile->result == RESULT_UNFINISHED ||
            compile->function.line != line || !is_namesake(&compile->function, function) ||
            step->edits.len == MOST_CALLS || step_has_line(step, at))
            continue;
        if (follows_break_at(&planner->run->compiles, compile))
            return;
        const struct slice should_be =
            rewrite_argument(planner->arena, at.code, &conversion.parameter, conversion.form);
        VEC_PUSH(planner->arena, step->edits, (struct line_edit){at, should_be, "the call"});
    }
}
