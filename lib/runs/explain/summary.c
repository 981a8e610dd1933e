#include "runs/explain/summary.h"

#include "runs/explain/costs_view.h"
#include "runs/explain/steps.h"

enum { COUNT_WIDTH = 5 };

struct slice summary_counts(struct arena *arena, const struct findings *findings)
{
    const struct run *run = findings->run;

    const size_t breaks = run->selected_breaks.len,
                 cuda_graphs = cuda_graph_problems(arena, run).len;
    struct buf text = {.arena = arena};
    if (run->has_trace)
        buf_printf(&text, "%s%s%s, ", counted(arena, run->totals.compiles, "compile"),
                   run->totals.timed > 0 ? " in " : "",
                   run->totals.timed > 0 ? seconds_text(arena, run->totals.seconds).ptr : "");
    buf_printf(&text, "%s, %s, %s", counted(arena, findings->len, "recompile"),
               breaks == 0 && run_first_resume(run) ? "at least 1 graph break"
                                                    : counted(arena, breaks, "graph break"),
               counted(arena, run->totals.failed, "failure"));
    if (cuda_graphs > 0)
        buf_printf(&text, ", %s", counted(arena, cuda_graphs, "CUDA graph problem"));
    return buf_slice(&text);
}

/* Guard sets that were printed outside a log tell nothing of a run. */
struct slice summary_title(struct arena *arena, const struct findings *findings)
{
    const struct run *run = findings->run;
    if (run->selected_compiles.len == 0 && run->selected_breaks.len == 0)
        return why_summary(arena, findings);
    return arena_join(arena, why_inputs(arena, run, false), ": ", summary_counts(arena, findings));
}

enum detail { DETAIL_REASON, DETAIL_ADVICE, DETAIL_WHOLE };

static void put_problem(struct sheet *sheet, const struct problem *problem, bool timed,
                        enum detail detail)
{
    const size_t indent = (timed ? COST_WIDTH : 0) + COUNT_WIDTH;
    const struct slice reason = problem_reason(sheet->arena, problem);
    sheet_line(sheet);
    if (timed)
        put_cost(sheet, problem->seconds);
    sheet_printf(sheet, STYLE_WARN, "%*zu× ", COUNT_WIDTH - 2, problem->times);
    put_fitted(sheet, problem_style(problem), problem_title(sheet->arena, problem), true);
    sheet_line(sheet);
    sheet_pad(sheet, indent);
    put_fitted(sheet, STYLE_PLAIN,
               detail == DETAIL_WHOLE ? reason : short_reason(sheet->arena, reason), true);
    const struct slice advice = problem_advice(sheet->arena, problem);
    const bool is_remedy = slice_equal(advice, problem->remedy);
    /* The plan above has the remedies, and half of one would mislead. */
    if (detail == DETAIL_REASON || advice.len == 0 || (is_remedy && detail != DETAIL_WHOLE))
        return;
    sheet_line(sheet);
    sheet_pad(sheet, indent);
    put_fitted(sheet, STYLE_DIM, advice, detail == DETAIL_WHOLE);
    labelled_line(sheet, indent, "risk", is_remedy ? problem->risk : SLICE(""));
}

/* Returns how many fit above line `end`, which the first always does. If some are left out, a line
 * stays free to say so. */
static size_t put_problems(struct sheet *sheet, problem_vec problems, bool timed,
                           enum detail detail, size_t end)
{
    for (size_t i = 0; i < problems.len; i++) {
        const size_t before = sheet->lines.len;
        put_problem(sheet, &problems.at[i], timed, detail);
        if (i > 0 && sheet->lines.len + (i + 1 < problems.len) > end) {
            sheet->lines.len = before;
            return i;
        }
    }
    return problems.len;
}

static struct slice what_a_log_lacks(struct arena *arena, const struct run *run)
{
    if (run->compiles.logs_breaks && run_costs_of(arena, run).passes_overlap)
        return SLICE("TORCH_TRACE=DIR records the time of each compile.");
    return run->compiles.logs_breaks
               ? SLICE("A log has no times; TORCH_TRACE=DIR records them.")
               : SLICE("TORCH_LOGS=graph_breaks would show breaks, and TORCH_TRACE=DIR times.");
}

struct piece without_problems(const struct run *run)
{
    if (run_first_resume(run))
        return (struct piece){STYLE_WARN, SLICE("A resume function shows that the graph breaks.")};
    return (struct piece){STYLE_GOOD, SLICE("No recompile, graph break or failure is recorded.")};
}

void summary_opening(struct document *document, const struct findings *findings,
                     const struct guard_filter *filter)
{
    const struct run *run = findings->run;
    struct arena arena = {0};
    struct sheet sheet = {&arena, SIZE_MAX};
    caveats_view(&sheet, run);
    for (size_t i = 0; i < sheet.lines.len; i++)
        document_verdict(document, BLOCK_NOTE, STYLE_WARN, sheet.lines.at[i].pieces.at[0].text);
    if (findings->len == 0 && run->selected_breaks.len == 0 && run->totals.failed == 0 &&
        cuda_graph_problems(&arena, run).len == 0)
        document_text(document, BLOCK_PARAGRAPH, without_problems(run).style,
                      without_problems(run).text);
    if (!run->has_trace)
        document_text(document, BLOCK_PARAGRAPH, STYLE_DIM, what_a_log_lacks(&arena, run));
    if (!asks_for_guards(filter))
        steps_document(document, findings);
    arena_free(&arena);
}

void summary_view(struct sheet *sheet, const struct findings *findings, size_t rows)
{
    const struct run *run = findings->run;
    const struct plan plan = plan_of(sheet->arena, findings);
    const problem_vec problems = plan.problems;
    const bool whole = rows == SIZE_MAX;
    const struct slice counts = summary_counts(sheet->arena, findings),
                       named = arena_join(sheet->arena, why_inputs(sheet->arena, run, false), ": ",
                                          counts);
    /* The name of a trace's file is long, and tells nothing. */
    sheet_paragraph(sheet, STYLE_BOLD, named.len > sheet->width ? counts : named);
    costs_view(sheet, run, whole);
    caveats_view(sheet, run);
    if (plan.steps.len > 0)
        sheet_line(sheet);
    steps_lead(sheet, &plan, whole ? rows : rows / 3 + 1, STEPS_IN_FULL);
    sheet_line(sheet);
    if (problems.len == 0)
        sheet_paragraph(sheet, without_problems(run).style, without_problems(run).text);
    struct sheet ending = {sheet->arena, sheet->width};
    slowest_view(&ending, run, whole, whole);
    if (!run->has_trace) {
        sheet_line(&ending);
        sheet_paragraph(&ending, STYLE_DIM, what_a_log_lacks(sheet->arena, run));
    }
    const size_t start = sheet->lines.len,
                 end = rows > ending.lines.len ? rows - ending.lines.len : 0;
    const bool timed = run->totals.timed > 0;
    size_t shown = put_problems(sheet, problems, timed, whole ? DETAIL_WHOLE : DETAIL_ADVICE, end);
    if (shown < problems.len) {
        sheet->lines.len = start;
        shown = put_problems(sheet, problems, timed, DETAIL_REASON, end);
    }
    if (shown < problems.len)
        sheet_paragraph(sheet, STYLE_DIM,
                        arena_printf(sheet->arena,
                                     "and %zu more; --expand shows all, and --why explains them",
                                     problems.len - shown));
    sheet_append(sheet, &ending);
}
