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

static void break_title(struct buf *out, const struct problem *problem)
{
    static const char *const effects[COMPILE_RESULTS] = {
        [RESULT_SKIPPED] = ", so its function runs eagerly",
        [RESULT_FAILED] = " failed the compile",
        [RESULT_SUPPRESSED] = " failed the compile",
        [RESULT_RAISED] = " raised, as no break was allowed",
    };
    const struct user_line *at = &problem->at;
    buf_text(out, "graph break");
    buf_place(out, " at ", at->file, at->line, "");
    const struct user_line *inner = &problem->graph_break->trouble.at;
    if (inner->line > 0 && !slice_equal(inner->file, at->file)) {
        buf_place(out, " (in ", inner->file, inner->line, "");
        if (problem->breaks.len > 1)
            buf_printf(out, " and %zu more", problem->breaks.len - 1);
        buf_text(out, ")");
    }
    if (problem->result != RESULT_COMPILED && problem->breaks.len > 1)
        buf_text(out, ", so some of the library runs eagerly");
    else if (problem->is_needed)
        buf_text(out,
                 problem->owner == OWNER_PYTORCH ? ", PyTorch's own and harmless" : ", on purpose");
    else if (effects[problem->result])
        buf_text(out, effects[problem->result]);
}

static void failure_title(struct buf *out, const struct frame_compile *compile)
{
    static const char *const verbs[COMPILE_RESULTS] = {
        [RESULT_LIMIT] = " hit the recompile limit and runs eagerly",
        [RESULT_SKIPPED] = " was skipped and runs eagerly",
        [RESULT_UNFINISHED] = " never finished compiling",
        [RESULT_FAILED] = " failed to compile",
        [RESULT_SUPPRESSED] = " failed to compile and runs eagerly",
        [RESULT_RAISED] = " raised",
    };
    const struct user_line *at = trouble_place(&compile->trouble);
    if (compile->result == RESULT_RAISED)
        buf_text(out, compile->function.name.len > 0 ? "compiling " : "the compiler");
    if (compile->result != RESULT_RAISED || compile->function.name.len > 0)
        compile_title(out, compile);
    buf_text(out, verbs[compile->result]);
    if (compile->function.line == 0)
        buf_place(out, " at ", at->file, at->line, "");
}

static void recompiles_title(struct buf *out, const struct history *history,
                             const struct problem *problem)
{
    const struct finding *finding = problem->finding;
    const struct frame *frame = &history->frames.at[finding->recompile->frame];
    if (finding->cause->grouping >= GROUP_BY_LINE && finding->at.line > 0)
        buf_place(out, "the code at ", finding->at.file, finding->at.line, "");
    else if (frame->function.name.len > 0)
        compile_title(out, &(struct frame_compile){.function = frame->function,
                                                   .called_at = finding->called_at});
    else
        frame_title(out, frame);
    buf_text(out, out->len > 0 ? " recompiled" : "recompiled");
    buf_text(out, problem->result == RESULT_LIMIT ? " until it hit the limit" : "");
}

struct slice problem_title(struct arena *arena, const struct findings *findings,
                           const struct problem *problem)
{
    struct buf title = {.arena = arena};
    if (problem->kind == PROBLEM_BREAK)
        break_title(&title, problem);
    else if (problem->kind == PROBLEM_CUDA_GRAPH)
        cuda_graph_title(&title, problem);
    else if (problem->kind == PROBLEM_FAILURE)
        failure_title(&title, problem->compile);
    else
        recompiles_title(&title, findings->history, problem);
    return buf_slice(&title);
}

struct slice problem_reason(struct arena *arena, const struct problem *problem)
{
    struct buf reason = {.arena = arena};
    if (problem->kind == PROBLEM_RECOMPILES)
        return why_headline(arena, problem->finding);
    if (problem->kind == PROBLEM_FAILURE)
        compile_error(&reason, problem->compile);
    else
        buf_add(&reason, problem->trouble->reason);
    return reason.len > 0 ? buf_slice(&reason) : SLICE("the input does not say why");
}

enum style problem_style(const struct problem *problem)
{
    return problem->result == RESULT_COMPILED ? STYLE_BOLD : STYLE_BAD;
}

static struct slice line_text(struct arena *arena, const struct user_line *at)
{
    struct buf text = {.arena = arena};
    buf_place(&text, "", at->file, at->line, "");
    if (at->line > 0 && at->code.len > 0)
        buf_printf(&text, "  %.*s", SLICE_ARGS(at->code));
    return buf_slice(&text);
}

static struct slice shape_text(struct arena *arena, const struct shape_note *note)
{
    struct buf text = {.arena = arena};
    if (note->kind == SHAPE_GUARD)
        buf_printf(&text, "the guard %.*s was added", SLICE_ARGS(note->text));
    else
        buf_printf(&text, "%.*s was fixed to %.*s",
                   SLICE_ARGS((note->source.len > 0 ? note->source : note->symbol)),
                   SLICE_ARGS(note->text));
    if (note->at.line > 0)
        buf_printf(&text, " at %.*s", SLICE_ARGS(line_text(arena, &note->at)));
    return buf_slice(&text);
}

static void put_break_advice(struct sheet *sheet, const struct problem *problem, size_t indent)
{
    static const char *const owners[] = {
        [OWNER_USER] = "yours", [OWNER_LIBRARY] = "a library's", [OWNER_PYTORCH] = "PyTorch's own"};
    labelled_line(sheet, indent, "whose", slice_of(owners[problem->owner]));
    if (!slice_equal(problem->remedy, problem->hint))
        labelled_line(sheet, indent, "remedy", problem->remedy);
    labelled_line(sheet, indent, "risk", problem->risk);
    for (size_t i = 1; i < problem->breaks.len; i++) {
        const struct trouble *other = &problem->breaks.at[i]->trouble;
        struct buf text = {.arena = sheet->arena};
        buf_place(&text, "", other->at.file, other->at.line, "  ");
        buf_add(&text, other->reason);
        labelled_line(sheet, indent, i == 1 ? "also" : "", buf_slice(&text));
    }
    VEC_EACH (const struct slice, reason, problem->graph_break->other_reasons)
        labelled_line(sheet, indent, "also", *reason);
}

void problem_details(struct sheet *sheet, const struct findings *findings,
                     const struct problem *problem, size_t indent)
{
    const struct trouble *trouble = problem->trouble;
    if (!trouble) {
        why_group(sheet, findings, &problem->recompiles);
        indent = LABEL_INDENT;
    } else {
        labelled_line(sheet, indent, problem->compile ? "error" : "reason",
                      problem_reason(sheet->arena, problem));
        const struct user_line *own = &problem->at;
        labelled_line(sheet, indent, "at", line_text(sheet->arena, own));
        if (own->line != trouble->at.line || !slice_equal(own->file, trouble->at.file))
            labelled_line(sheet, indent, "in", line_text(sheet->arena, &trouble->at));
        labelled_line(sheet, indent, "why", trouble->explanation);
        labelled_line(sheet, indent, "hint", problem->hint);
    }
    if (problem->graph_break) {
        put_break_advice(sheet, problem, indent);
    } else if (trouble && !slice_equal(problem->remedy, problem->hint)) {
        labelled_line(sheet, indent, "remedy", problem->remedy);
        labelled_line(sheet, indent, "risk", problem->risk);
    }
    if (problem->shape)
        labelled_line(sheet, indent, "shape", shape_text(sheet->arena, problem->shape));
}

struct slice problem_advice(struct arena *arena, const struct problem *problem)
{
    const struct trouble *trouble = problem->trouble;
    if (problem->shape)
        return shape_text(arena, problem->shape);
    if (!trouble)
        return problem->finding->remedy;
    return (problem->compile && trouble->explanation.len > 0) || problem->remedy.len == 0
               ? trouble->explanation
               : problem->remedy;
}

static void put_with_headline(struct sheet *sheet, const struct findings *findings,
                              const struct problem *problem)
{
    if (!problem->finding)
        counted_line(sheet, problem->times, problem_style(problem),
                     problem_title(sheet->arena, findings, problem));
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
