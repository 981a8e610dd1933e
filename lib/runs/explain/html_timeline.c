#include "runs/explain/html_parts.h"

#include "base/render/clip.h"

/* A pause is drawn no wider than the mean compile, or than this share of all of them. */
enum { PAUSE_SHARE = 20 };
/* In percent of the width. */
static const double tick_spacing = 11, last_tick = 92;
/* A few compiles without times do not stretch over the whole width. */
enum { FEWEST_SLOTS = 12 };
/* The names of a job's files differ at their ends. */
enum { NAME_TAIL = 16 };

struct bar {
    uint32_t compile;
    double start, seconds;
    double left;  /* in seconds from the first start, with the long pauses cut short */
    double pause; /* the length of one that was cut short just before it, or 0 */
};

struct lane {
    const char *file;
    uint32_t rank;
    bool timed;
    VEC(struct bar) bars;
};

struct timeline {
    const struct run *run;
    const struct compile_links *links;
    VEC(struct lane) lanes;
    VEC(struct bar *) by_start; /* of the timed lanes */
    double span, pause_width;   /* in the unit of `left` */
    size_t slots;               /* across a lane without times */
    bool has_untimed, has_cuts, shares_rank;
};

static int compare_lanes(const void *left, const void *right)
{
    const struct lane *a = left, *b = right;
    return a->rank != b->rank ? ORDER(a->rank, b->rank) : strcmp(a->file, b->file);
}

static void fill_lanes(struct timeline *timeline, struct arena *arena)
{
    const struct run *run = timeline->run;
    struct intern keys = {.arena = arena};
    VEC_EACH (const uint32_t, selected, run->selected_compiles) {
        const struct frame_compile *compile = &run->compiles.all.at[*selected];
        const size_t index =
            intern_borrow(&keys, arena_printf(arena, "%u %s", compile->origin.rank, compile->file));
        if (index == timeline->lanes.len)
            VEC_PUSH(arena, timeline->lanes, (struct lane){compile->file, compile->origin.rank});
        struct lane *lane = &timeline->lanes.at[index];
        const double seconds = compile->timing.seconds;
        lane->timed |= seconds > 0;
        VEC_PUSH(arena, lane->bars,
                 (struct bar){*selected, compile->timing.started, seconds > 0 ? seconds : 0});
    }
    VEC_SORT(timeline->lanes, compare_lanes);
    for (size_t i = 1; i < timeline->lanes.len; i++)
        timeline->shares_rank |= timeline->lanes.at[i].rank == timeline->lanes.at[i - 1].rank;
}

/* A compile whose start is not recorded follows the one before it. */
static void fill_starts(struct lane *lane)
{
    double end = 0;
    for (size_t i = 0; i < lane->bars.len && end <= 0; i++)
        end = lane->bars.at[i].start;
    VEC_EACH (struct bar, bar, lane->bars) {
        bar->start = bar->start > 0 ? bar->start : end;
        end = bar->start + bar->seconds;
    }
}

static int compare_starts(const void *left, const void *right)
{
    const struct bar *a = *(struct bar *const *)left, *b = *(struct bar *const *)right;
    const int order = ORDER(a->start, b->start);
    return order ? order : ORDER(a->compile, b->compile);
}

/* Cuts each pause on all ranks down to `widest`, or hours of training would hide the compiles.
 * Returns the width of the whole. */
static double place_bars(struct timeline *timeline, double widest)
{
    double end = timeline->by_start.at[0]->start, shift = end;
    timeline->has_cuts = false;
    for (size_t i = 0; i < timeline->by_start.len; i++) {
        struct bar *bar = timeline->by_start.at[i];
        bar->pause = bar->start - end > 2 * widest ? bar->start - end : 0;
        shift += bar->pause > 0 ? bar->pause - widest : 0;
        timeline->has_cuts |= bar->pause > 0;
        bar->left = bar->start - shift;
        end = bar->start + bar->seconds > end ? bar->start + bar->seconds : end;
    }
    return end - shift;
}

static void lay_out(struct timeline *timeline, struct arena *arena)
{
    size_t longest = PAUSE_SHARE;
    VEC_EACH (struct lane, lane, timeline->lanes) {
        longest = larger(longest, lane->bars.len);
        timeline->has_untimed |= !lane->timed;
        timeline->slots = larger(timeline->slots, lane->timed ? 0 : lane->bars.len);
        fill_starts(lane);
        for (size_t j = 0; lane->timed && j < lane->bars.len; j++)
            VEC_PUSH(arena, timeline->by_start, &lane->bars.at[j]);
    }
    if (timeline->by_start.len == 0)
        return;
    sort_array((void *)timeline->by_start.at, timeline->by_start.len, sizeof(struct bar *),
               compare_starts);
    timeline->pause_width = place_bars(timeline, 0) / (double)longest;
    timeline->span = place_bars(timeline, timeline->pause_width);
}

static double percent(double part, double whole)
{
    return whole > 0 ? 100 * part / whole : 0;
}

static void write_bar(FILE *out, const struct timeline *timeline, const struct bar *bar,
                      double left, double width)
{
    const struct frame_compile *compile = &timeline->run->compiles.all.at[bar->compile];
    const bool hit = compile->caches[CACHE_AOT_AUTOGRAD][CACHE_HIT] +
                         compile->caches[CACHE_FX_GRAPH][CACHE_HIT] >
                     0;
    fprintf(out, "<a href=\"#c%u\" class=\"bar%s%s%s%s\" style=\"left:%.4f%%;width:%.4f%%",
            bar->compile, bar->seconds > 0 ? " timed" : "", compile_failed(compile) ? " lost" : "",
            timeline->links[bar->compile].cause != NONE ? " again" : "", hit ? " hit" : "", left,
            width);
    double end = 0;
    for (enum time_phase phase = 0; bar->seconds > 0 && phase < TIME_CODEGEN; phase++) {
        end += compile->timing.phases[phase];
        fprintf(out, ";--%d:%.0f%%", (int)phase, percent(end, bar->seconds));
    }
    fputs("\">", out);
    page_element(out, "span", NULL, compile->origin.compile_id);
    fputs("</a>", out);
}

static void write_lane(FILE *out, const struct timeline *timeline, const struct lane *lane)
{
    fputs("<div class=\"lane\">", out);
    for (size_t i = 0; i < lane->bars.len; i++) {
        const struct bar *bar = &lane->bars.at[i];
        const double whole = lane->timed ? timeline->span : (double)timeline->slots;
        write_bar(out, timeline, bar, percent(lane->timed ? bar->left : (double)i, whole),
                  percent(lane->timed ? bar->seconds : 1, whole));
    }
    fputs("</div>\n", out);
}

static void write_names(FILE *out, struct arena *arena, const struct timeline *timeline)
{
    fprintf(out, "<div class=\"names%s\">", timeline->by_start.len > 0 ? " under-axis" : "");
    VEC_EACH (const struct lane, lane, timeline->lanes) {
        fputs("<div title=\"", out);
        page_text(out, slice_of(input_name(lane->file)));
        fputs("\">", out);
        if (lane->rank != NONE)
            fprintf(out, "rank %u ", lane->rank);
        if (timeline->shares_rank || (lane->rank == NONE && timeline->lanes.len > 1))
            page_text(out, clip_middle(arena, slice_of(input_name(lane->file)), 0, NAME_TAIL));
        fputs(!lane->timed && timeline->by_start.len > 0 ? " (no times)" : "", out);
        fputs("</div>", out);
    }
    fputs("</div>", out);
}

/* The ticks stand at the starts of compiles, since the scale between them is not even. */
static void write_axis(FILE *out, struct arena *arena, const struct timeline *timeline)
{
    double next_tick = 0;
    fputs("<div class=\"axis\">", out);
    for (size_t i = 0; i < timeline->by_start.len; i++) {
        const struct bar *bar = timeline->by_start.at[i];
        const double left = percent(bar->left, timeline->span),
                     width = percent(timeline->pause_width, timeline->span);
        if (bar->pause > 0)
            fprintf(out,
                    "<i style=\"left:%.4f%%;width:%.4f%%\" title=\"%s without a compile\"></i>",
                    left - width, width, seconds_text(arena, bar->pause).ptr);
        if (left < next_tick || left > last_tick)
            continue;
        fprintf(out, "<span style=\"left:%.4f%%\">%s</span>", left,
                seconds_text(arena, bar->start - timeline->by_start.at[0]->start).ptr);
        next_tick = left + tick_spacing;
    }
    fputs("</div>", out);
}

static void write_legend(FILE *out, const struct timeline *timeline)
{
    fputs("<p class=\"legend dim\"><span class=\"key again\">recompile</span> "
          "<span class=\"key lost\">failed or skipped</span> ",
          out);
    if (timeline->run->has_trace)
        fputs("<span class=\"key hit\">cache hit</span> ", out);
    if (timeline->has_cuts)
        fputs("<span class=\"key cut\">a pause, cut short</span> ", out);
    if (timeline->has_untimed)
        fputs(timeline->by_start.len > 0 ? "A lane without times is in order of appearance."
                                         : "In order of appearance: the input has no times.",
              out);
    fputs("<span class=\"zoom\" hidden><button data-zoom=\"0.5\">− zoom out</button>"
          "<button data-zoom=\"2\">+ zoom in</button></span></p>",
          out);
}

void html_timeline(struct run_page *page)
{
    if (page->run->selected_compiles.len == 0)
        return;
    FILE *out = page->out;
    struct timeline timeline = {page->run, page->links, .slots = FEWEST_SLOTS};
    fill_lanes(&timeline, &page->scratch);
    lay_out(&timeline, &page->scratch);
    fputs("<section id=\"timeline\"><h2>Timeline</h2>\n<div class=\"card\">", out);
    html_totals(page);
    fputs("<div class=\"chart\">", out);
    write_names(out, &page->scratch, &timeline);
    fputs("<div class=\"window\"><div class=\"lanes\">\n", out);
    if (timeline.by_start.len > 0)
        write_axis(out, &page->scratch, &timeline);
    for (size_t i = 0; i < timeline.lanes.len; i++)
        write_lane(out, &timeline, &timeline.lanes.at[i]);
    fputs("</div></div></div>\n", out);
    write_legend(out, &timeline);
    fputs("</div></section>\n", out);
}
