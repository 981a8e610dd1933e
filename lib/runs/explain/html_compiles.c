#include "runs/explain/html_parts.h"

#include "runs/explain/costs_view.h"

enum { COMPILES_SHOWN = 20 };

static void write_phases(struct run_page *page, const double *phases)
{
    for (enum time_phase phase = 0; phase < TIME_PHASES; phase++)
        if (phases[phase] >= LEAST_SECONDS)
            fprintf(page->out, "<span class=\"key %s\">%s %s</span> ", time_phase_name(phase),
                    time_phase_name(phase), seconds_text(&page->scratch, phases[phase]).ptr);
}

static void write_caches(FILE *out, const uint32_t counts[CACHES][CACHE_RESULTS])
{
    static const char *const results[CACHE_RESULTS] = {"hit", "miss", "bypass"};
    for (int cache = 0; cache < CACHES; cache++) {
        for (int result = 0; result < CACHE_RESULTS; result++) {
            if (counts[cache][result] == 0)
                continue;
            fprintf(out, "<span class=\"badge %s\">%s cache %s",
                    result == CACHE_HIT ? "good" : "plain", cache_name(cache), results[result]);
            if (counts[cache][result] > 1)
                fprintf(out, " ×%u", counts[cache][result]);
            fputs("</span> ", out);
        }
    }
}

void html_totals(struct run_page *page)
{

    fputs("<p class=\"totals\">", page->out);
    write_phases(page, page->run->totals.phases);
    write_caches(page->out, page->run->totals.caches);
    fputs("</p>\n", page->out);
}

/* It links to the card of `problem`, unless that is NONE. */
static void write_badge(FILE *out, const char *colour, uint32_t problem, struct slice text)
{
    fprintf(out, "<a class=\"badge %s\"", colour);
    if (problem != NONE)
        fprintf(out, " href=\"#p%u\"", problem);
    fputc('>', out);
    page_text(out, text);
    fputs("</a> ", out);
}

static void write_badges(struct run_page *page, const struct frame_compile *compile,
                         const struct compile_links *own)
{
    FILE *out = page->out;
    if (compile_failed(compile))
        write_badge(out, "bad", own->failure, slice_of(result_words[compile->result].badge));
    if (own->cause != NONE)
        write_badge(out, "warn", own->cause, SLICE("recompile"));
    VEC_EACH (const uint32_t, id, compile->breaks) {
        const struct user_line *at = trouble_place(&page->run->compiles.breaks.at[*id].trouble);
        write_badge(out, "info", page->problem_of_break[*id],
                    arena_printf(&page->scratch, "graph break%s",
                                 place_text(&page->scratch, " at ", *at, "")));
    }
    write_caches(out, compile->caches);
    if (own->entry != NONE)
        fprintf(out, "<a href=\"#e%u\">guards</a> ", own->entry);
}

static void write_compile(struct run_page *page, uint32_t index)
{
    FILE *out = page->out;
    const struct history *history = &page->run->history;
    const struct frame_compile *compile = &page->run->compiles.all.at[index];
    const struct compile_links *links = &page->links[index];
    struct buf title = {.arena = &page->scratch};
    html_list_item(page, "div", "row", "");
    fprintf(out, " id=\"c%u\"><span class=\"cost\">%s</span> ", index,
            seconds_text(&page->scratch, recorded_seconds(compile)).ptr);
    page_element(out, "span", "id", compile->origin.compile_id);
    fputs(" <div>", out);
    /* A log names a function only when it recompiles. */
    struct frame_compile named = *compile;
    if (named.function.name.len == 0 && links->entry != NONE)
        named.function = entry_frame(history, links->entry)->function;
    buf_text(&title, compile_title(title.arena, &named));
    if (compile->origin.rank != NONE)
        buf_printf(&title, ", rank %u", compile->origin.rank);
    page_element(out, "b", NULL, buf_slice(&title));
    fputc(' ', out);
    write_badges(page, compile, links);
    if (compile_failed(compile))
        page_element(out, "div", NULL, compile_error(&page->scratch, compile));
    fputs("\n<div class=\"dim\">", out);
    write_phases(page, compile->timing.phases);
    fputs("</div></div></div>\n", out);
}

void html_compiles(struct run_page *page)
{
    if (page->run->selected_compiles.len == 0)
        return;
    html_list_begin(page, "compiles", "Compiles", "compile", COMPILES_SHOWN);
    VEC_EACH (const uint32_t, index, page->run->selected_compiles)
        write_compile(page, *index);
    html_list_end(page);
}
