#include "runs/explain/steps.h"

#include "runs/explain/problem.h"

enum { FIRST_STEPS = 3 };

struct slice step_evidence(struct arena *arena, const struct plan_step *step)
{
    if (step->evidence.len > 0 || !step->problem)
        return step->evidence;
    const struct trouble *trouble = step->graph_break ? &step->graph_break->trouble : NULL;
    if (trouble && trouble->at.line > 0 && step->graph_break != step->problem->graph_break)
        return arena_join(arena, SLICE("graph break"), place_text(arena, " at ", trouble->at, ": "),
                          trouble->reason);
    const bool has_own_reason = step->finding && step->finding != step->problem->finding;
    return arena_join(arena, problem_title(arena, step->problem), ": ",
                      has_own_reason ? why_headline(arena, step->finding)
                                     : short_reason(arena, problem_reason(arena, step->problem)));
}

static struct slice gain_of(struct arena *arena, const struct plan_step *step)
{
    struct buf text = {.arena = arena};
    if (step->recompiles > 0)
        buf_count(&text, step->recompiles, "recompile");
    buf_text(&text, step->recompiles > 0 && step->breaks > 0 ? " and " : "");
    if (step->breaks > 0)
        buf_count(&text, step->breaks, "graph break");
    if (text.len > 0 && step->seconds >= LEAST_SECONDS)
        buf_printf(&text, ", which took %s", seconds_text(arena, step->seconds).ptr);
    if (text.len > 0 && step->followers == 1)
        buf_text(&text, ", together with the next step");
    else if (text.len > 0 && step->followers > 1)
        buf_printf(&text, ", together with the next %zu steps", step->followers);
    if (step->is_second_cause)
        buf_text(&text, "nothing alone: a recompile of the step above has this cause too");
    buf_text(&text, place_text(arena, "; not needed after the edit at ", step->needless_after, ""));
    return buf_slice(&text);
}

static void put_edit(struct sheet *sheet, const struct line_edit *edit)
{
    label_line(sheet, LABEL_INDENT, "at");
    sheet_put(sheet, STYLE_PLAIN, edit->at.file);
    sheet_printf(sheet, STYLE_PLAIN, ":%u (%s)", edit->at.line, edit->role);
    labelled_code(sheet, LABEL_INDENT, "is", edit->at.code);
    const char *label = "make";
    for (struct slice rest = edit->should_be, line; slice_next_line(&rest, &line); label = "") {
        label_line(sheet, LABEL_INDENT, label);
        sheet_put(sheet, STYLE_INFO, line);
    }
}

static void put_action(struct sheet *sheet, size_t number, struct slice text)
{
    sheet_line(sheet);
    if (number > 0)
        sheet_printf(sheet, STYLE_BOLD, "%zu. ", number);
    put_fitted(sheet, STYLE_PLAIN, text, true);
}

void step_view(struct sheet *sheet, const struct plan *plan, size_t index)
{
    static const char *const starts[PLAN_STEP_KINDS] = {"",
                                                        "Edit: ", "Fine as it is: ", "Not now: "};
    const struct plan_step *step = &plan->steps.at[index];
    const bool acts = index < plan->actions;
    put_action(sheet, acts ? index + 1 : 0,
               arena_printf(sheet->arena, "%s%.*s", starts[step->kind], SLICE_ARGS(step->action)));
    labelled_line(sheet, LABEL_INDENT, "for", step_evidence(sheet->arena, step));
    labelled_line(sheet, LABEL_INDENT, acts ? "saves" : "cost", gain_of(sheet->arena, step));
    VEC_EACH (const struct line_edit, edit, step->edits)
        put_edit(sheet, edit);
    labelled_line(sheet, LABEL_INDENT, step->kind == STEP_WITHHELD ? "why not" : "risk",
                  step->risk);
}

/* A step without a line says what it is for, as its "it" or "the error" would mean nothing. */
static void put_brief_step(struct sheet *sheet, const struct plan_step *step, size_t index)
{
    struct slice text = step->action;
    if (step->edits.len > 0)
        text = after_place(sheet->arena, step->edits.at[0].at, ": ", text);
    else if (step->kind == STEP_EDIT)
        text = arena_join(sheet->arena, problem_title(sheet->arena, step->problem), ": ", text);
    put_action(sheet, index + 1, text);
    labelled_line(sheet, LABEL_INDENT, "risk", step->risk);
}

static struct slice heading_of(struct arena *arena, const struct plan *plan, size_t shown,
                               const char *more)
{
    const char *steps =
        plan->actions > 0 ? counted(arena, plan->actions, "step") : "nothing to change";
    return shown > 0 && shown < plan->actions
               ? arena_printf(arena, "The plan: %zu of %s; %s", shown, steps, more)
               : arena_printf(arena, "The plan: %s; %s", steps, more);
}

/* Returns how many fit into `rows` lines. */
static size_t put_first_steps(struct sheet *sheet, const struct plan *plan, size_t rows)
{
    size_t count = 0;
    for (; count < plan->actions && count < FIRST_STEPS; count++) {
        const size_t before = sheet->lines.len;
        if (rows == SIZE_MAX)
            step_view(sheet, plan, count);
        else
            put_brief_step(sheet, &plan->steps.at[count], count);
        if (sheet->lines.len > rows) {
            sheet->lines.len = before;
            break;
        }
    }
    return count;
}

void steps_lead(struct sheet *sheet, const struct plan *plan, size_t rows, const char *more)
{
    if (plan->steps.len == 0 || rows == 0)
        return;
    struct sheet steps = {sheet->arena, sheet->width};
    const size_t shown = put_first_steps(&steps, plan, rows - (rows != SIZE_MAX));
    sheet_line(sheet);
    put_fitted(sheet, STYLE_BOLD, heading_of(sheet->arena, plan, shown, more), false);
    sheet_append(sheet, &steps);
}

void steps_document(struct document *document, const struct findings *findings)
{
    enum { WIDTH = 96 };
    struct arena arena = {0};
    const struct plan plan = plan_of(&arena, findings);
    struct sheet sheet = {&arena, WIDTH};
    const size_t shown = put_first_steps(&sheet, &plan, SIZE_MAX);
    if (shown > 0)
        document_text(document, BLOCK_HEADING, STYLE_BOLD,
                      heading_of(&arena, &plan, shown, STEPS_IN_FULL));
    document_sheet(document, &sheet);
    arena_free(&arena);
}
