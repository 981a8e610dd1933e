#include "report/side.h"

#include "base/utf8.h"
#include "render/wrap.h"
#include "report/marks.h"
#include "report/text.h"

#define DIVIDER " │"
enum { DIVIDER_WIDTH = 3, MAX_WIDTH = 2000 };

struct printer {
    FILE *out;
    const struct report_options *options;
    int digits;     /* of the largest line number */
    size_t columns; /* for the text of one side */
    struct arena row_arena;
};

/* One side of a row. */
struct cell {
    char sign;
    uint32_t number;
    const char *colour;
    wrapped_lines lines;
};

/* The sign, the number, and a blank after each. */
static size_t gutter_width(const struct printer *printer)
{
    return (size_t)printer->digits + 3;
}

static void pad(const struct printer *printer, size_t columns)
{
    fprintf(printer->out, "%*s", (int)columns, "");
}

static void paint(const struct printer *printer, const char *colour, struct slice text)
{
    report_paint(printer->out, printer->options, colour, text);
}

static bool has_line(const struct cell *cell, size_t index)
{
    return index < cell->lines.len || (index == 0 && cell->number > 0);
}

/* Returns the columns used. */
static size_t print_cell_line(struct printer *printer, const struct cell *cell, size_t index)
{
    if (!has_line(cell, index))
        return 0;
    paint(printer, cell->colour ? cell->colour : COLOUR_DIM,
          arena_printf(&printer->row_arena, "%c %*.0u", index == 0 ? cell->sign : ' ',
                       printer->digits, index == 0 ? cell->number : 0));
    if (index >= cell->lines.len)
        return gutter_width(printer) - 1;
    const struct wrapped_line *line = &cell->lines.at[index];
    pad(printer, 1);
    for (size_t i = 0; i < line->spans.len; i++) {
        const bool reversed = line->spans.at[i].marked && printer->options->colour;
        fputs(reversed ? COLOUR_REVERSE : "", printer->out);
        paint(printer, cell->colour, line->spans.at[i].text);
    }
    return gutter_width(printer) + line->width;
}

/* Without colour, a line of carets stands under a line with marks. */
static struct cell carets_under(struct printer *printer, const struct cell *cell, size_t index)
{
    struct buf carets = {.arena = &printer->row_arena};
    size_t marked_until = 0;
    const span_vec spans = index < cell->lines.len ? cell->lines.at[index].spans : (span_vec){0};
    for (size_t i = 0; i < spans.len && !printer->options->colour; i++) {
        for (size_t width = utf8_width(spans.at[i].text); width > 0; width--)
            buf_byte(&carets, spans.at[i].marked ? '^' : ' ');
        marked_until = spans.at[i].marked ? carets.len : marked_until;
    }
    return (struct cell){.sign = ' ',
                         .lines =
                             wrap_text(carets.arena, slice_upto(buf_slice(&carets), marked_until),
                                       printer->columns)};
}

static void print_line(struct printer *printer, const struct cell cells[SIDES], size_t index)
{
    const size_t used = print_cell_line(printer, &cells[EXPECTED], index);
    pad(printer, gutter_width(printer) + printer->columns - used);
    paint(printer, COLOUR_DIM, SLICE(DIVIDER));
    pad(printer, has_line(&cells[ACTUAL], index));
    print_cell_line(printer, &cells[ACTUAL], index);
    fputc('\n', printer->out);
}

static void print_cells(struct printer *printer, const struct cell cells[SIDES])
{
    for (size_t i = 0; has_line(&cells[EXPECTED], i) || has_line(&cells[ACTUAL], i); i++) {
        print_line(printer, cells, i);
        const struct cell carets[SIDES] = {carets_under(printer, &cells[EXPECTED], i),
                                           carets_under(printer, &cells[ACTUAL], i)};
        if (carets[EXPECTED].lines.len > 0 || carets[ACTUAL].lines.len > 0)
            print_line(printer, carets, 0);
    }
}

static struct cell text_cell(struct printer *printer, const char *colour, struct slice text)
{
    return (struct cell){.sign = ' ',
                         .colour = colour,
                         .lines = wrap_text(&printer->row_arena, text, printer->columns)};
}

/* On the right side, unless only the left one has the step. */
static void print_aside(struct printer *printer, const struct step *step, const char *colour,
                        const char *sign, struct slice text)
{
    struct cell cells[SIDES] = {0};
    cells[step->element[ACTUAL] == NONE ? EXPECTED : ACTUAL] = text_cell(
        printer, colour, arena_printf(&printer->row_arena, "%s %.*s", sign, SLICE_ARGS(text)));
    print_cells(printer, cells);
}

/* "── 120 unchanged nodes ──────┼──────", which parts one hunk from the next. */
static void print_rule(struct printer *printer, struct slice label)
{
    const size_t half = gutter_width(printer) + printer->columns + 1;
    struct buf rule = {.arena = &printer->row_arena};
    buf_printf(&rule, "── %.*s ", SLICE_ARGS(label));
    for (size_t column = utf8_width(buf_slice(&rule)); column <= 2 * half; column++)
        buf_text(&rule, column == half ? "┼" : "─");
    paint(printer, COLOUR_DIM, buf_slice(&rule));
    fputc('\n', printer->out);
}

static struct cell step_cell(const struct row *row, const struct step *step, enum side side)
{
    if (!row->is_change)
        return (struct cell){.sign = step->only_annotations ? '~' : ' '};
    if (step->kind == STEP_MOVE)
        return (struct cell){.sign = '>', .colour = COLOUR_CYAN};
    return side == EXPECTED ? (struct cell){.sign = '-', .colour = COLOUR_RED}
                            : (struct cell){.sign = '+', .colour = COLOUR_GREEN};
}

/* A change is wrapped, so that all of it shows. Context is cut to one line. */
static void print_step(struct printer *printer, const struct section *section,
                       const struct row *row)
{
    struct step step = section->steps.at[row->step];
    step.kind = row->is_change ? step.kind : STEP_SAME;
    const bool whole = printer->options->expand;
    span_vec spans[SIDES];
    step_spans(&printer->row_arena, section, &step, whole, spans);
    struct cell cells[SIDES];
    for (int side = 0; side < SIDES; side++) {
        cells[side] = step_cell(row, &step, side);
        cells[side].number = section_line(section, &step, side);
        cells[side].lines = row->is_change || whole
                                ? wrap_spans(&printer->row_arena, spans[side], printer->columns)
                                : cut_spans(&printer->row_arena, spans[side], printer->columns);
    }
    print_cells(printer, cells);
}

static void print_rows(struct printer *printer, const struct section *section, struct rows rows,
                       struct buf *source)
{
    for (size_t i = 0; i < rows.len; i++) {
        const struct row *row = &rows.at[i];
        const struct step *step = &section->steps.at[row->step];
        struct buf words = {.arena = &printer->row_arena};
        if (row->is_gap) {
            gap_label(section, row, &words);
            print_rule(printer, buf_slice(&words));
            source->len = 0;
        } else if (row->is_change) {
            if (step_names_new_source(section, step, source))
                print_aside(printer, step, COLOUR_CYAN, "@", buf_slice(source));
            print_step(printer, section, row);
            row_remarks(section, row, &words);
            for (struct slice rest = buf_slice(&words), line; slice_next_line(&rest, &line);)
                print_aside(printer, step, COLOUR_YELLOW, "└", line);
        } else {
            print_step(printer, section, row);
        }
        arena_free(&printer->row_arena);
    }
}

static void print_section(struct printer *printer, const struct section *section,
                          bool needs_heading)
{
    struct arena arena = {0};
    const struct rows rows = rows_plan(&arena, section, printer->options);
    struct buf heading = {.arena = &arena}, source = {.arena = &arena};
    section_heading(section, &heading);
    if (rows.len > 0 && needs_heading) {
        fputc('\n', printer->out);
        paint(printer, COLOUR_BOLD, buf_slice(&heading));
        fputs(heading.len > 0 ? "\n" : "", printer->out);
    }
    print_rows(printer, section, rows, &source);
    arena_free(&arena);
}

/* Over the whole diff, so that the divider stays in one column. */
static int widest_line_number(const struct diff *diff)
{
    uint32_t largest = 0;
    for (size_t i = 0; i < diff->sections.len; i++) {
        const struct section *section = diff->sections.at[i];
        for (size_t j = 0; j < section->steps.len * SIDES; j++) {
            const uint32_t line = section_line(section, &section->steps.at[j / SIDES], j % SIDES);
            largest = line > largest ? line : largest;
        }
    }
    return snprintf(NULL, 0, "%u", largest);
}

void report_side(FILE *out, const struct diff *diff, const struct report_options *options)
{
    if (diff_is_equal(diff))
        return;
    struct printer printer = {.out = out, .options = options, .digits = widest_line_number(diff)};
    const size_t width = options->width < MAX_WIDTH ? options->width : MAX_WIDTH;
    const size_t frame = DIVIDER_WIDTH + SIDES * gutter_width(&printer);
    printer.columns =
        width > frame + SIDES * MIN_WRAP_COLUMNS ? (width - frame) / SIDES : MIN_WRAP_COLUMNS;
    const struct cell names[SIDES] = {
        text_cell(&printer, COLOUR_BOLD, slice_of(diff->name[EXPECTED])),
        text_cell(&printer, COLOUR_BOLD, slice_of(diff->name[ACTUAL]))};
    print_cells(&printer, names);
    for (size_t i = 0; i < diff->sections.len; i++) {
        const struct section *section = diff->sections.at[i];
        print_section(&printer, section, diff->sections.len > 1 || section_is_one_sided(section));
    }
    fputc('\n', out);
    report_text_summary(out, diff, options);
    arena_free(&printer.row_arena);
}
