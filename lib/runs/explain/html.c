#include "runs/explain/report.h"

#include "runs/explain/costs_view.h"
#include "runs/explain/html_parts.h"

enum { PROBLEMS_SHOWN = 10, CARDS_SHOWN = 50, MOST_COMPILE_LINKS = 8 };

static const unsigned char style[] = {
#include "runs/explain/html.css.inc"
};
static const unsigned char script[] = {
#include "runs/explain/html.js.inc"
};

static const char *problem_colour(const struct problem *problem)
{
    return problem->result != RESULT_COMPILED ? " is-bad"
           : problem->finding                 ? " is-warn"
                                              : " is-info";
}

static void write_problem(struct run_page *page, const struct problem *problem, size_t index)
{
    FILE *out = page->out;
    struct arena *arena = &page->scratch;
    html_list_item(page, "div", "row", problem_colour(problem));
    fprintf(
        out,
        "><span class=\"cost\">%s</span> <span class=\"times\">%zu×</span> <div><a href=\"#p%zu\">",
        seconds_text(arena, problem->seconds).ptr, problem->times, index);
    page_text(out, problem_title(arena, problem));
    fputs("</a> ", out);
    page_element(out, "div", NULL, short_reason(arena, problem_reason(arena, problem)));
    fputs("</div></div>\n", out);
}

/* The selected compiles in which a problem showed, as far as they are known. */
static index_vec compiles_of(struct arena *arena, const struct run *run,
                             const struct problem *problem)
{
    index_vec found = {0};
    if (problem->compile)
        VEC_PUSH(arena, found, (uint32_t)(problem->compile - run->compiles.all.at));
    for (size_t i = 0; problem->graph_break && i < problem->graph_break->compiles.len; i++) {
        const uint32_t index = problem->graph_break->compiles.at[i];
        if (index != NONE && selection_holds(&run->selection, &run->compiles.all.at[index].origin))
            VEC_PUSH(arena, found, index);
    }
    VEC_EACH (const struct finding *, member, problem->recompiles) {
        const struct frame_compile *compile = (*member)->compile;
        if (compile && selection_holds(&run->selection, &compile->origin))
            VEC_PUSH(arena, found, (uint32_t)(compile - run->compiles.all.at));
    }
    return found;
}

static void link_compiles(struct run_page *page, struct arena *arena, problem_vec problems)
{
    const struct run *run = page->run;
    page->links = ARENA_NEW(arena, struct compile_links, run->compiles.all.len);
    page->problem_of_break = arena_nones(arena, run->compiles.breaks.len);
    for (size_t i = 0; i < run->compiles.all.len; i++)
        page->links[i] = (struct compile_links){NONE, NONE, NONE};
    for (uint32_t i = 0; i < problems.len; i++) {
        const struct problem *problem = &problems.at[i];
        const index_vec compiles = compiles_of(&page->scratch, run, problem);
        if (problem->graph_break)
            page->problem_of_break[problem->graph_break - run->compiles.breaks.at] = i;
        else
            VEC_EACH (const uint32_t, index, compiles)
                *(problem->finding ? &page->links[*index].cause : &page->links[*index].failure) = i;
    }
    VEC_EACH (const uint32_t, entry, run->entries) {
        const struct guard_set *set = run->history.entries.at[*entry].set;
        const struct frame_compile *compile =
            compiles_find(&run->compiles, set->file, set->line, &set->origin);
        if (compile)
            page->links[compile - run->compiles.all.at].entry = *entry;
    }
}

static void write_compile_links(FILE *out, const struct run *run, index_vec compiles)
{
    for (size_t i = 0; i < compiles.len && i < MOST_COMPILE_LINKS; i++) {
        const struct origin *origin = &run->compiles.all.at[compiles.at[i]].origin;
        fprintf(out, "<a href=\"#c%u\">compile ", compiles.at[i]);
        page_text(out, origin->compile_id);
        if (origin->rank != NONE)
            fprintf(out, " on rank %u", origin->rank);
        fputs("</a> ", out);
    }
    if (compiles.len > MOST_COMPILE_LINKS)
        fprintf(out, "and %zu more", compiles.len - MOST_COMPILE_LINKS);
}

/* `listed` tells by cache entry whether the page has it. */
static void write_card(struct run_page *page, const struct problem *problem, size_t index,
                       const bool *listed)
{
    FILE *out = page->out;
    html_list_item(page, "article", "card stop sheet why", problem_colour(problem));
    fprintf(out, " id=\"p%zu\">", index);
    struct sheet sheet = {&page->scratch, SIZE_MAX};
    problem_card(&sheet, page->findings, problem);
    page_sheet(out, &sheet);
    fputs("<p>", out);
    const struct finding *finding = problem->finding;
    if (finding && finding->guard != NONE && listed[finding->entry])
        fprintf(out, "<a href=\"#g%u-%u\">Show the guard in its cache entry</a> ", finding->entry,
                finding->guard);
    write_compile_links(out, page->run, compiles_of(&page->scratch, page->run, problem));
    fputs("</p></article>\n", out);
}

static void write_sections(struct run_page *page, struct arena *arena, problem_vec problems)
{
    bool *listed = ARENA_NEW(arena, bool, page->run->history.entries.len);
    VEC_EACH (const uint32_t, entry, page->run->entries)
        listed[*entry] = true;
    if (problems.len > 0) {
        html_list_begin(page, "problems", "Problems, the costliest first", "problem",
                        PROBLEMS_SHOWN);
        for (size_t i = 0; i < problems.len; i++)
            write_problem(page, &problems.at[i], i);
        html_list_end(page);
    }
    html_timeline(page);
    if (problems.len > 0) {
        html_list_begin(page, "cards", "Causes and remedies", "", CARDS_SHOWN);
        for (size_t i = 0; i < problems.len; i++)
            write_card(page, &problems.at[i], i, listed);
        html_list_end(page);
    }
    html_compiles(page);
    struct sheet costs = {arena, SIZE_MAX};
    costs_view(&costs, page->run, true);
    html_folded(page, "costs", "Where the time went",
                "The slowest passes, and why the cache missed", &costs);
}

void explain_html(FILE *out, const struct findings *findings, const struct guard_filter *filter)
{
    struct arena arena = {0};
    struct run_page page = {out, findings, findings->run};
    const problem_vec problems = problems_shown(&arena, findings, filter);
    link_compiles(&page, &arena, problems);
    page_begin(out, summary_title(&arena, findings), (const char *)style);
    fputs("<div id=\"finder\" hidden><input type=\"search\" aria-label=\"Search\" "
          "placeholder=\"/  Search problems, compiles and guards\"><span role=\"status\"></span>"
          "</div>\n",
          out);
    struct document opening = {out, &html_writer};
    summary_opening(&opening, findings, filter);
    document_stream(&opening);
    fputs(findings->run->totals.timed > 0 ? "<div>" : "<div class=\"no-times\">", out);
    write_sections(&page, &arena, problems);
    html_entries(&page, filter);
    fputs("</div>\n", out);
    page_end(out, (const char *)script);
    arena_free(&page.scratch);
    arena_free(&arena);
}
