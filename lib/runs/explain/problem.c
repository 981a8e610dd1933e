#include "runs/explain/problem.h"

problem_vec problems_shown(struct arena *arena, const struct findings *findings,
                           const struct guard_filter *filter)
{
    problem_vec problems = problems_of(arena, findings);
    size_t kept = 0;
    for (size_t i = 0; i < problems.len; i++)
        if (!problems.at[i].finding || why_shows(findings, problems.at[i].finding, filter))
            problems.at[kept++] = problems.at[i];
    problems.len = kept;
    return problems;
}

static struct slice break_title(struct arena *arena, const struct problem *problem)
{
    const struct user_line inner = problem->trouble->at;
    const size_t others = problem->breaks.len - 1;
    const char *more = others > 0 ? arena_printf(arena, " and %zu more)", others).ptr : ")";
    const char *effect = result_words[problem->result].of_break;
    if (problem->result != RESULT_COMPILED && others > 0)
        effect = ", so some of the library runs eagerly";
    else if (problem->is_needed)
        effect = problem->owner == OWNER_PYTORCH ? ", PyTorch's own and harmless" : ", on purpose";
    return arena_printf(
        arena, "graph break%s%s%s", place_text(arena, " at ", problem->at, ""),
        slice_equal(inner.file, problem->at.file) ? "" : place_text(arena, " (in ", inner, more),
        effect ? effect : "");
}

static struct slice failure_title(struct arena *arena, const struct problem *problem)
{
    const char *subject = compile_title(arena, problem->compile);
    if (problem->result == RESULT_RAISED)
        subject = problem->function->name.len > 0 ? arena_printf(arena, "compiling %s", subject).ptr
                                                  : "the compiler";
    return arena_printf(arena, "%s%s%s", subject, result_words[problem->result].of_function,
                        problem->function->line == 0 ? place_text(arena, " at ", problem->at, "")
                                                     : "");
}

static struct slice recompiles_title(struct arena *arena, const struct problem *problem)
{
    const struct finding *finding = problem->finding;
    const struct frame_compile named = {.function = *finding->function,
                                        .called_at = finding->called_at};
    const char *subject = named.function.name.len > 0 ? compile_title(arena, &named)
                                                      : frame_title(arena, finding->frame);
    if (finding->cause->grouping >= GROUP_BY_LINE && finding->at.line > 0)
        subject = place_text(arena, "the code at ", finding->at, "");
    return arena_printf(arena, "%s%srecompiled%s", subject, *subject ? " " : "",
                        problem->result == RESULT_LIMIT ? " until it hit the limit" : "");
}

struct slice problem_title(struct arena *arena, const struct problem *problem)
{
    return problem->graph_break  ? break_title(arena, problem)
           : problem->cuda_graph ? cuda_graph_title(arena, problem)
           : problem->compile    ? failure_title(arena, problem)
                                 : recompiles_title(arena, problem);
}

struct slice problem_reason(struct arena *arena, const struct problem *problem)
{
    if (problem->finding)
        return why_headline(arena, problem->finding);
    const struct slice reason =
        problem->compile ? compile_error(arena, problem->compile) : problem->trouble->reason;
    return reason.len > 0 ? reason : SLICE("the input does not say why");
}

enum style problem_style(const struct problem *problem)
{
    return problem->result == RESULT_COMPILED ? STYLE_BOLD : STYLE_BAD;
}

/* The place and its code; nothing without a line. */
static struct slice line_text(struct arena *arena, const char *before, struct user_line at)
{
    const struct slice place = slice_of(place_text(arena, before, at, ""));
    return at.line > 0 && at.code.len > 0
               ? arena_printf(arena, "%s  %.*s", place.ptr, SLICE_ARGS(at.code))
               : place;
}

static struct slice shape_text(struct arena *arena, const struct shape_note *note)
{
    const char *place = line_text(arena, " at ", note->at).ptr;
    const struct slice name = note->source.len > 0 ? note->source : note->symbol;
    return note->kind == SHAPE_GUARD
               ? arena_printf(arena, "the guard %.*s was added%s", SLICE_ARGS(note->text), place)
               : arena_printf(arena, "%.*s was fixed to %.*s%s", SLICE_ARGS(name),
                              SLICE_ARGS(note->text), place);
}

static void put_trouble(struct sheet *sheet, const struct problem *problem, size_t indent)
{
    static const char *const owners[] = {
        [OWNER_USER] = "yours", [OWNER_LIBRARY] = "a library's", [OWNER_PYTORCH] = "PyTorch's own"};
    struct arena *arena = sheet->arena;
    const struct trouble *trouble = problem->trouble;
    labelled_line(sheet, indent, problem->compile ? "error" : "reason",
                  problem_reason(arena, problem));
    labelled_line(sheet, indent, "at", line_text(arena, "", problem->at));
    if (problem->at.line != trouble->at.line || !slice_equal(problem->at.file, trouble->at.file))
        labelled_line(sheet, indent, "in", line_text(arena, "", trouble->at));
    labelled_line(sheet, indent, "why", trouble->explanation);
    labelled_line(sheet, indent, "hint", problem->hint);
    if (problem->graph_break)
        labelled_line(sheet, indent, "whose", slice_of(owners[problem->owner]));
    if (!slice_equal(problem->remedy, problem->hint))
        labelled_line(sheet, indent, "remedy", problem->remedy);
    labelled_line(sheet, indent, "risk", problem->risk);
    for (size_t i = 1; i < problem->breaks.len; i++) {
        const struct trouble *other = &problem->breaks.at[i]->trouble;
        labelled_line(sheet, indent, i == 1 ? "also" : "",
                      after_place(arena, other->at, "  ", other->reason));
    }
    for (size_t i = 0; problem->graph_break && i < problem->graph_break->other_reasons.len; i++)
        labelled_line(sheet, indent, "also", problem->graph_break->other_reasons.at[i]);
}

void problem_details(struct sheet *sheet, const struct findings *findings,
                     const struct problem *problem, size_t indent)
{
    if (problem->finding)
        why_group(sheet, findings, &problem->recompiles);
    else
        put_trouble(sheet, problem, indent);
    if (problem->shape)
        labelled_line(sheet, problem->finding ? LABEL_INDENT : indent, "shape",
                      shape_text(sheet->arena, problem->shape));
}

struct slice problem_advice(struct arena *arena, const struct problem *problem)
{
    if (problem->shape)
        return shape_text(arena, problem->shape);
    const struct slice why = problem->trouble ? problem->trouble->explanation : SLICE("");
    return (problem->compile && why.len > 0) || problem->remedy.len == 0 ? why : problem->remedy;
}

static void put_with_headline(struct sheet *sheet, const struct findings *findings,
                              const struct problem *problem)
{
    if (!problem->finding)
        counted_line(sheet, problem->times, problem_style(problem),
                     problem_title(sheet->arena, problem));
    problem_details(sheet, findings, problem, LABEL_INDENT);
}

void problem_card(struct sheet *sheet, const struct findings *findings,
                  const struct problem *problem)
{
    put_with_headline(sheet, findings, problem);
    labelled_line(sheet, LABEL_INDENT, "cost", seconds_text(sheet->arena, problem->seconds));
}

void troubles_view(struct sheet *sheet, const struct findings *findings)
{
    const problem_vec problems = problems_of(sheet->arena, findings);
    VEC_EACH (const struct problem, problem, problems) {
        if (problem->finding)
            continue;
        if (sheet->lines.len > 0)
            sheet_line(sheet);
        put_with_headline(sheet, findings, problem);
    }
}
