#include "runs/explain/report.h"

#include "runs/explain/costs_view.h"
#include "runs/explain/summary.h"
#include "runs/explain/views.h"

struct printer {
    struct document *document;
    const struct run_views *views;
    const struct findings *findings;
    struct arena arena;
    struct sheet sheet;
};

/* A sheet is written and freed often, so that memory does not follow the output. */
static void flush(struct printer *printer)
{
    document_sheet(printer->document, &printer->sheet);
    arena_free(&printer->arena);
    printer->sheet = document_new_sheet(printer->document, &printer->arena);
}

static struct sheet *next_paragraph(struct printer *printer)
{
    flush(printer);
    document_mark(printer->document, BLOCK_GAP);
    return &printer->sheet;
}

/* Starts a paragraph that is folded under `title` where the format can fold. */
static struct sheet *begin_fold(struct printer *printer, struct slice title)
{
    next_paragraph(printer);
    document_text(printer->document, BLOCK_FOLD, STYLE_PLAIN, title);
    return &printer->sheet;
}

static void end_fold(struct printer *printer)
{
    flush(printer);
    document_mark(printer->document, BLOCK_FOLD_END);
}

static void print_tree(struct printer *printer, uint32_t entry)
{
    enum { ROWS_AT_A_TIME = 256 };
    const struct guard_filter *filter = printer->views->filter;
    struct arena arena = {0};
    const struct outline outline = findings_outline(&arena, printer->findings, entry, filter, NONE);
    const struct slice title = outline_title(&arena, printer->findings->history, entry, &outline);
    if (outline.rows.len == 0 && filter->failing) {
        arena_free(&arena);
        return;
    }
    begin_fold(printer, title);
    if (!document_folds(printer->document))
        sheet_paragraph(&printer->sheet, STYLE_BOLD, title);
    for (uint32_t row = 0; row < outline.rows.len; row++) {
        tree_row_view(&printer->sheet, &outline, row, true);
        if (row % ROWS_AT_A_TIME == 0)
            flush(printer);
    }
    end_fold(printer);
    arena_free(&arena);
}

static void print_changes(struct printer *printer)
{
    const struct findings *findings = printer->findings;
    size_t printed = 0;
    begin_fold(printer, SLICE("Each cache entry against the one before it"));
    VEC_EACH (const uint32_t, entry, findings->run->entries) {
        if (findings->history->entries.at[*entry].previous == NONE)
            continue;
        if (printed++ > 0)
            sheet_line(&printer->sheet);
        changes_view(&printer->sheet, findings->history, *entry, printer->views->filter);
        flush(printer);
    }
    if (printed == 0)
        sheet_paragraph(&printer->sheet, STYLE_PLAIN,
                        SLICE("No frame has two cache entries to compare."));
    end_fold(printer);
}

/* One line of a gate's verdict. */
static void print_outcome(struct printer *printer, enum style style, const char *label,
                          struct place place, struct slice text)
{
    const bool folds = document_folds(printer->document);
    const struct piece pieces[] = {
        {style, folds ? SLICE("") : arena_printf(&printer->arena, "%s: ", label)},
        {place.file ? STYLE_INFO : STYLE_PLAIN,
         place.file ? arena_printf(&printer->arena, "%s:%u: ", place.file, place.line) : SLICE("")},
        {STYLE_PLAIN, text}};
    document_put(
        printer->document,
        (struct block){BLOCK_PARAGRAPH, PIECES(pieces), {label, style}, .is_verdict = true});
}

/* What no gate was asked about must not pass unseen. */
static void mention_ungated(struct printer *printer)
{
    const struct limits *limits = printer->views->limits;
    struct run *run = printer->findings->run;
    const size_t breaks = limits->breaks != NONE ? 0 : run->selected_breaks.len;
    const size_t failed = limits->no_failures ? 0 : run->totals.failed;
    struct arena *arena = &printer->arena;
    slice_list parts = {0};
    if (breaks > 0)
        VEC_PUSH(
            arena, parts,
            arena_printf(arena, "%s (--max-graph-breaks)", counted(arena, breaks, "graph break")));
    if (failed > 0)
        VEC_PUSH(
            arena, parts,
            arena_printf(arena, "%s (--no-failures)", counted(arena, failed, "failed compile")));
    if (!limits->no_cuda_graph_problems && cuda_graph_problems(arena, run).len > 0)
        VEC_PUSH(arena, parts, SLICE("CUDA graphs (--no-cudagraph-problems)"));
    if (limits->recompiles_implied && why_not_recorded(run, TOPIC_RECOMPILES))
        VEC_PUSH(arena, parts, SLICE("recompiles (TORCH_LOGS=guards,recompiles)"));
    struct buf text = {.arena = arena};
    buf_join(&text, parts, ", ");
    if (text.len > 0)
        print_outcome(printer, STYLE_WARN, "not checked", (struct place){0}, buf_slice(&text));
}

static void print_limits(struct printer *printer, breach_vec limits, const char *verb)
{
    VEC_EACH (const struct breach, each, limits)
        print_outcome(printer, STYLE_BAD,
                      arena_printf(&printer->arena, "--%s %s", limit_name(each->limit), verb).ptr,
                      each->place, each->message);
}

static void print_verdict(struct printer *printer, const struct gate_verdict *verdict)
{
    next_paragraph(printer);
    if (!printer->views->limits->has_baseline)
        mention_ungated(printer);
    print_limits(printer, verdict->breaches, "failed");
    /* On a terminal these are read on stderr, which a pull request does not show. */
    if (document_folds(printer->document))
        print_limits(printer, verdict->doubts, "cannot be checked");
    if (verdict_passes(verdict))
        print_outcome(printer, STYLE_GOOD, "passed", (struct place){0},
                      why_summary(&printer->arena, printer->findings));
}

/* Without being asked for, the recompiles or the troubles are shown to explain a broken limit. */
static void print_problems(struct printer *printer, bool asked, breach_vec breaches)
{
    const struct findings *findings = printer->findings;
    const struct run_views *views = printer->views;
    const bool troubles = asked || limit_is_broken(breaches, LIMIT_BREAKS) ||
                          limit_is_broken(breaches, LIMIT_FAILURES) ||
                          limit_is_broken(breaches, LIMIT_CUDA_GRAPHS);
    if (views->summary) {
        summary_view(&printer->sheet, findings, views->filter->expand ? SIZE_MAX : SCREEN_ROWS);
        if (!asked)
            return;
    }
    struct sheet *sheet = next_paragraph(printer);
    if (asked || limit_is_broken(breaches, LIMIT_RECOMPILES))
        why_view(sheet, findings, views->filter);
    else if (limit_is_broken(breaches, LIMIT_FAILURES))
        input_caveats_view(sheet, findings->run); /* the verdict names any crash */
    else
        caveats_view(sheet, findings->run);
    if (troubles && !asks_for_guards(views->filter))
        troubles_view(sheet, findings);
    if (asked && !asks_for_guards(views->filter))
        misses_view(sheet, findings->run);
}

/* In place of print_problems where the format can fold: a row for each, and then its card. */
static void print_problem_table(struct printer *printer)
{
    static const struct column columns[] = {
        {"cost", .is_number = true}, {"times", .is_number = true}, {"problem"}, {"cause"}};
    const struct findings *findings = printer->findings;
    struct arena arena = {0};
    const problem_vec problems = problems_shown(&arena, findings, printer->views->filter);
    const bool timed = findings->run->totals.timed > 0;
    struct table table = {columns + !timed, COUNT_OF(columns) - !timed};
    VEC_EACH (const struct problem, problem, problems) {
        if (timed)
            table_add(&arena, &table, STYLE_WARN, seconds_text(&arena, problem->seconds));
        table_add(&arena, &table, STYLE_WARN, arena_printf(&arena, "%zu×", problem->times));
        table_add(&arena, &table, STYLE_BOLD, problem_title(&arena, problem));
        table_add(&arena, &table, STYLE_PLAIN,
                  short_reason(&arena, problem_reason(&arena, problem)));
    }
    document_put(printer->document, (struct block){BLOCK_TABLE, .table = &table});
    VEC_EACH (const struct problem, problem, problems) {
        problem_card(begin_fold(printer, problem_title(&arena, problem)), findings, problem);
        end_fold(printer);
    }
    arena_free(&arena);
}

static void print_overview(struct printer *printer)
{
    const struct run *run = printer->findings->run;
    document_text(printer->document, BLOCK_TITLE, STYLE_PLAIN,
                  summary_title(&printer->arena, printer->findings));
    summary_opening(printer->document, printer->findings, printer->views->filter);
    print_problem_table(printer);
    if (printer->views->summary &&
        (run->totals.timed > 0 || run_costs_of(&printer->arena, run).passes_overlap)) {
        costs_view(begin_fold(printer, SLICE("Where the time went")), run, true);
        slowest_view(&printer->sheet, run, printer->views->filter->expand, true);
        end_fold(printer);
    }
}

void run_report(struct document *document, const struct findings *findings,
                const struct run_views *views)
{
    struct printer printer = {document, views, findings};
    printer.sheet = document_new_sheet(document, &printer.arena);
    const bool has_view =
        views->summary || views->why || views->stats || views->diff || views->verdict;
    if (document_folds(document))
        print_overview(&printer);
    else
        print_problems(&printer, !has_view || views->why,
                       views->verdict ? views->verdict->breaches : (breach_vec){0});
    for (size_t i = 0; !has_view && i < findings->run->entries.len; i++)
        print_tree(&printer, findings->run->entries.at[i]);
    if (views->diff)
        print_changes(&printer);
    if (views->stats) {
        stats_view(begin_fold(&printer, SLICE("Guards by kind, source and user line")), findings,
                   views->filter);
        end_fold(&printer);
    }
    if (views->verdict)
        print_verdict(&printer, views->verdict);
    flush(&printer);
}
