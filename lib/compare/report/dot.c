#include "compare/report/comparison.h"

#include "base/core/escape.h"
#include "base/render/wrap.h"
#include "compare/report/layouts.h"

/* Past a few hundred nodes a picture is of no use, and Graphviz is slow. --expand lifts these. */
enum { MAX_CHANGES = 150, MAX_LINES_IN_BOX = 40 };
enum { LABEL_COLUMNS = 56, BOX_COLUMNS = 100 };

#define GREY "#626c79"
#define RED "#b3202c"
#define GREEN "#17692f"
#define AMBER "#7d5400"
#define BLUE "#0b5cb5"

static const struct look {
    const char *border, *fill;
} looks[] = {
    [STEP_SAME] = {"#aab2bd", "#ffffff"}, [STEP_INSERT] = {GREEN, "#e4f8e9"},
    [STEP_DELETE] = {RED, "#fdecec"},     [STEP_CHANGE] = {AMBER, "#fff6d9"},
    [STEP_MOVE] = {BLUE, "#e6f1fd"},
};
_Static_assert(COUNT_OF(looks) == STEP_KINDS, "one look per kind");

struct picture {
    FILE *out;
    const struct report_options *options;
    size_t changes_left;
    const struct digest *digest;
    uint32_t section_index;
    size_t columns;
    const struct section *section;
    struct buf source; /* the last one shown */
    struct arena arena;
};

void dot_begin(FILE *out, const char *text_colour)
{
    fprintf(out,
            "digraph graphdiff {\n"
            "graph [fontname=\"Helvetica\", fontsize=12, labelloc=t, labeljust=l, ranksep=0.3, "
            "pad=0.2, color=\"#d9dde3\", style=rounded]\n"
            "node [fontname=\"Courier\", fontsize=10, fontcolor=\"%s\", shape=box, height=0.3, "
            "margin=\"0.12,0.07\", style=\"rounded,filled\", color=\"#aab2bd\", fillcolor=white]\n"
            "edge [color=\"#8892a0\", arrowsize=0.7]\n",
            text_colour);
}

void dot_open_cluster(FILE *out, const char *id, struct slice label)
{
    fprintf(out, "subgraph cluster_%s {\nlabel=\"", id);
    escape_write(out, label, ESCAPE_DOT);
    fputs("\"\n", out);
}

void dot_write_wrapped(FILE *out, struct arena *arena, struct slice text, size_t columns)
{
    const struct sheet sheet = wrap_text(arena, text, columns);
    VEC_EACH (const struct sheet_line, line, sheet.lines) {
        VEC_EACH (const struct piece, piece, line->pieces)
            escape_write(out, piece->text, ESCAPE_DOT);
        fputs("\\l", out);
    }
}

/* Graphviz reads \N and its like even in an HTML label, and rejects a lone ] between two tags. */
static void write_label_text(FILE *out, struct slice text)
{
    fputs(slice_eat(&text, "]") ? "&#93;" : "", out);
    for (; text.len > 0; text = slice_from(text, 1)) {
        const struct slice run = slice_upto(text, slice_find_byte(text, '\\'));
        escape_write(out, run, ESCAPE_MARKUP);
        text = slice_from(text, run.len);
        fputs(text.len > 0 ? "\\\\" : "", out);
    }
}

static void write_lines(struct picture *picture, const char *sign, const char *colour,
                        struct sheet sheet)
{
    for (size_t i = 0; i < sheet.lines.len; i++) {
        fprintf(picture->out, "<font color=\"%s\">%s", colour, i == 0 || !*sign ? sign : "  ");
        for (size_t j = 0; j < sheet.lines.at[i].pieces.len; j++) {
            const struct piece *piece = &sheet.lines.at[i].pieces.at[j];
            fputs(piece->marked ? "<b><u>" : "", picture->out);
            write_label_text(picture->out, piece->text);
            fputs(piece->marked ? "</u></b>" : "", picture->out);
        }
        fputs("</font><br align=\"left\"/>", picture->out);
    }
}

static void write_words(struct picture *picture, const char *sign, const char *colour,
                        struct slice text)
{
    write_lines(picture, sign, colour, wrap_text(&picture->arena, text, picture->columns));
}

static void write_step(struct picture *picture, const struct row *row)
{
    const struct step step = row_step_once(picture->section, row);
    span_vec spans[SIDES];
    step_spans(&picture->arena, picture->section, &step, picture->options->expand, spans);
    const struct sheet older = wrap_spans(&picture->arena, spans[EXPECTED], picture->columns);
    const struct sheet newer = wrap_spans(&picture->arena, spans[ACTUAL], picture->columns);
    if (row->is_change && step_names_new_source(picture->section, &step, &picture->source))
        write_words(picture, "@ ", BLUE, buf_slice(&picture->source));
    if (!row->is_change) {
        write_lines(picture, "", GREY, newer.lines.len > 0 ? newer : older);
        return;
    }
    if (step.kind == STEP_MOVE) {
        write_lines(picture, "&gt; ", BLUE, newer);
    } else {
        write_lines(picture, "- ", RED, older);
        write_lines(picture, "+ ", GREEN, newer);
    }
    struct buf remarks = {.arena = &picture->arena};
    row_remarks(picture->section, row, &remarks);
    for (struct slice rest = buf_slice(&remarks), line; slice_next_line(&rest, &line);)
        write_words(picture, "└ ", AMBER, line);
}

/* Graphviz refuses an empty HTML label, so each ends in a blank of no size. */
static void end_label(FILE *out)
{
    fputs("<font point-size=\"1\"> </font>>", out);
}

static void write_stretch(const struct picture *picture, const struct sketch_shape *shape)
{
    fprintf(picture->out, "shape=box3d, style=filled, fillcolor=\"#f0f2f5\", label=\"%u ",
            shape->row.count);
    if (section_is_one_sided(picture->section))
        fputs("more nodes\"", picture->out);
    else if (shape->hidden_changes > 0)
        fprintf(picture->out, "nodes, %u with changes\"", shape->hidden_changes);
    else
        fputs("unchanged nodes\"", picture->out);
}

static void write_node(struct picture *picture, const struct row *row)
{
    const struct step *step = &picture->section->steps.at[row->step];
    const struct look *look = &looks[row->is_change ? step->kind : STEP_SAME];
    fprintf(picture->out, "color=\"%s\", fillcolor=\"%s\", %stooltip=\"line %u\", label=<",
            look->border, look->fill, row->is_change ? "penwidth=2, " : "",
            section_line(picture->section, step, step_side(step)));
    write_step(picture, row);
    end_label(picture->out);
}

static void write_graph(struct picture *picture)
{
    const size_t id = picture->section_index;
    const struct sketch sketch =
        sketch_section(&picture->arena, picture->digest, picture->section_index, picture->options,
                       &picture->changes_left);
    picture->columns = LABEL_COLUMNS;
    for (size_t i = 0; i < sketch.shapes.len; i++) {
        const struct sketch_shape *shape = &sketch.shapes.at[i];
        fprintf(picture->out, "n%zu_%u [", id, shape->row.step);
        if (!shape->row.is_change)
            picture->source.len = 0;
        if (shape->row.is_gap)
            write_stretch(picture, shape);
        else
            write_node(picture, &shape->row);
        fputs("]\n", picture->out);
    }
    for (size_t i = 0; i < sketch.edges.len; i++) {
        const struct sketch_edge *edge = &sketch.edges.at[i];
        fprintf(picture->out, "n%zu_%u -> n%zu_%u", id, edge->from, id, edge->to);
        if (!edge->on[ACTUAL])
            fputs(" [color=\"" RED "\", style=dashed]", picture->out);
        if (!edge->on[EXPECTED])
            fputs(" [color=\"" GREEN "\", penwidth=2]", picture->out);
        fputc('\n', picture->out);
    }
}

/* Guards and text have no dataflow: their changes are listed in one box. */
static void write_box(struct picture *picture)
{
    const struct rows rows =
        rows_plan(&picture->arena, picture->digest, picture->section_index, picture->options);
    size_t listed = 0, unlisted = 0;
    picture->columns = BOX_COLUMNS;
    fprintf(picture->out, "n%u [label=<", picture->section_index);
    for (size_t i = 0; i < rows.len; i++) {
        if (!rows.at[i].is_change)
            continue;
        if (picture->changes_left > 0 &&
            (picture->options->expand || listed++ < MAX_LINES_IN_BOX)) {
            write_step(picture, &rows.at[i]);
            picture->changes_left--;
        } else {
            unlisted++;
        }
    }
    if (unlisted > 0)
        write_words(picture, "", GREY, arena_printf(&picture->arena, "… and %zu more", unlisted));
    end_label(picture->out);
    fputs("]\n", picture->out);
}

/* A section is drawn if it, or a graph nested in it, has a change. */
static bool *sections_to_draw(struct arena *arena, const struct diff *diff)
{
    bool *drawn = ARENA_NEW(arena, bool, diff->sections.len);
    uint32_t parents_above = 0;
    for (size_t i = diff->sections.len; i-- > 0;) {
        const struct section *section = diff->sections.at[i];
        drawn[i] = section->depth < parents_above || section_count(section) > 0;
        parents_above = drawn[i] ? section->depth : parents_above;
    }
    return drawn;
}

static void write_sections(struct picture *picture, const struct diff *diff)
{
    struct arena arena = {0};
    const bool *drawn = sections_to_draw(&arena, diff);
    uint32_t open = 0;
    size_t left_out = 0;
    for (uint32_t i = 0; i < diff->sections.len; i++) {
        left_out += drawn[i] && picture->changes_left == 0;
        if (!drawn[i] || picture->changes_left == 0)
            continue;
        picture->section = diff->sections.at[i];
        picture->section_index = i;
        picture->source = (struct buf){.arena = &picture->arena};
        for (; open > picture->section->depth; open--)
            fputs("}\n", picture->out);
        struct buf heading = {.arena = &picture->arena};
        section_heading(picture->section, &heading);
        dot_open_cluster(picture->out, arena_printf(&picture->arena, "%u", i).ptr,
                         buf_slice(&heading));
        open++;
        if (picture->section->view->operands)
            write_graph(picture);
        else
            write_box(picture);
        arena_free(&picture->arena);
    }
    for (; open > 0; open--)
        fputs("}\n", picture->out);
    if (left_out > 0)
        fprintf(picture->out, "more [label=\"… and %zu more items (--expand draws them)\"]\n",
                left_out);
    arena_free(&arena);
}

void report_dot(FILE *out, const struct diff *diff, const struct report_options *options)
{
    struct arena arena = {0};
    struct buf caption = {.arena = &arena};
    const struct digest digest = digest_of(&arena, diff, options->module);
    buf_printf(&caption, "%s → %s\n%s", diff->name[EXPECTED], diff->name[ACTUAL],
               !diff_is_equal(diff)     ? ""
               : digest.changes.len > 0 ? "Equivalent. "
                                        : "Equal. ");
    for (size_t i = 0; !options->expand && i < digest.edits.len; i++) {
        const struct edit *edit = &digest.edits.at[i];
        const struct slice place = edit_place(&digest, edit), words = edit_words(&digest, edit);
        buf_printf(&caption, "%u×  %.*s  %.*s\n", edit->times, SLICE_ARGS(place),
                   SLICE_ARGS(words));
    }
    diff_summary(&digest, &caption);
    buf_text(&caption, diff_is_only_reordered(diff) ? "\n" ONLY_REORDERED : "");
    struct picture picture = {out, options, options->expand ? SIZE_MAX : MAX_CHANGES, &digest};
    dot_begin(out, GREY);
    write_sections(&picture, diff);
    fputs("label=\"", out);
    for (struct slice rest = buf_slice(&caption), line; slice_next_line(&rest, &line);)
        dot_write_wrapped(out, &arena, line, BOX_COLUMNS);
    fputs("\"\n}\n", out);
    arena_free(&arena);
}
