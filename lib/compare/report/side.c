#include "compare/report/layouts.h"

#include "base/core/utf8.h"
#include "base/render/clip.h"
#include "base/render/wrap.h"

#define DIVIDER " │"
enum { DIVIDER_WIDTH = 3, MAX_WIDTH = 2000, SHORTEST_CUT = 6 };

struct printer {
    FILE *out;
    bool colour, whole;
    int digits;     /* of the largest line number */
    size_t columns; /* for the text of one side */
    struct arena row_arena;
};

/* One side of a row. */
struct cell {
    char sign;
    uint32_t number;
    enum style style;
    struct sheet sheet;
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

static bool has_line(const struct cell *cell, size_t index)
{
    return index < cell->sheet.lines.len || (index == 0 && cell->number > 0);
}

/* Returns the columns used. */
static size_t print_cell_line(struct printer *printer, const struct cell *cell, size_t index)
{
    if (!has_line(cell, index))
        return 0;
    style_write(printer->out, printer->colour, cell->style == STYLE_PLAIN ? STYLE_DIM : cell->style,
                arena_printf(&printer->row_arena, "%c %*.0u", index == 0 ? cell->sign : ' ',
                             printer->digits, index == 0 ? cell->number : 0));
    if (index >= cell->sheet.lines.len)
        return gutter_width(printer) - 1;
    const struct sheet_line *line = &cell->sheet.lines.at[index];
    pad(printer, 1);
    for (size_t i = 0; i < line->pieces.len; i++) {
        struct piece piece = line->pieces.at[i];
        piece.style = cell->style;
        style_write_piece(printer->out, printer->colour, piece);
    }
    return gutter_width(printer) + line->width;
}

/* Without colour, a line of carets stands under a line with marks. */
static struct cell carets_under(struct printer *printer, const struct cell *cell, size_t index)
{
    struct buf carets = {.arena = &printer->row_arena};
    size_t marked_until = 0;
    const bool shown = index < cell->sheet.lines.len && !printer->colour;
    const struct sheet_line line = shown ? cell->sheet.lines.at[index] : (struct sheet_line){0};
    for (size_t i = 0; i < line.pieces.len; i++) {
        style_carets(&carets, line.pieces.at[i]);
        marked_until = line.pieces.at[i].marked ? carets.len : marked_until;
    }
    return (struct cell){.sign = ' ',
                         .sheet =
                             wrap_text(carets.arena, slice_upto(buf_slice(&carets), marked_until),
                                       printer->columns)};
}

static void print_line(struct printer *printer, const struct cell cells[SIDES], size_t index)
{
    const size_t used = print_cell_line(printer, &cells[EXPECTED], index);
    pad(printer, gutter_width(printer) + printer->columns - used);
    style_write(printer->out, printer->colour, STYLE_DIM, SLICE(DIVIDER));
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
        if (carets[EXPECTED].sheet.lines.len > 0 || carets[ACTUAL].sheet.lines.len > 0)
            print_line(printer, carets, 0);
    }
}

static struct cell text_cell(struct printer *printer, enum style style, struct slice text)
{
    return (struct cell){.sign = ' ',
                         .style = style,
                         .sheet = wrap_text(&printer->row_arena, text, printer->columns)};
}

/* On the right side, unless only the left one has the step. */
static void print_aside(struct printer *printer, const struct step *step, enum style style,
                        const char *sign, struct slice text)
{
    struct cell cells[SIDES] = {0};
    cells[step_side(step)] = text_cell(
        printer, style, arena_printf(&printer->row_arena, "%s %.*s", sign, SLICE_ARGS(text)));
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
    style_write(printer->out, printer->colour, STYLE_DIM, buf_slice(&rule));
    fputc('\n', printer->out);
}

static struct cell step_cell(const struct row *row, const struct step *step, enum side side)
{
    if (!row->is_change)
        return (struct cell){.sign = step->kind != STEP_SAME ? '~' : ' '};
    if (step->kind == STEP_MOVE)
        return (struct cell){.sign = '>', .style = STYLE_INFO};
    return side == EXPECTED ? (struct cell){.sign = '-', .style = STYLE_REMOVED}
                            : (struct cell){.sign = '+', .style = STYLE_GOOD};
}

/* The names of parameters start alike, and differ from their layer's index on. */
static void shorten_names(struct arena *arena, struct span *span)
{
    struct buf out = {.arena = arena};
    for (struct slice rest = span->text; rest.len > 0;) {
        const struct slice name = slice_take(&rest, is_word_or_dot);
        size_t index = 1;
        while (index < name.len &&
               !(is_digit(name.ptr[index]) && strchr("_.", name.ptr[index - 1])))
            index++;
        const bool is_path =
            index >= SHORTEST_CUT && index + SHORTEST_CUT < name.len && !is_digit(name.ptr[0]);
        buf_text(&out, is_path ? ELLIPSIS : "");
        buf_add(&out,
                name.len == 0 ? slice_advance(&rest, 1) : slice_from(name, is_path ? index : 0));
    }
    span->text = buf_slice(&out);
}

/* A change is wrapped, so that all of it shows. Context is cut to one line. */
static void print_step(struct printer *printer, const struct section *section,
                       const struct row *row)
{
    struct step step = section->steps.at[row->step];
    step.kind = row->is_change ? step.kind : STEP_SAME;
    const bool whole = printer->whole;
    span_vec spans[SIDES];
    step_spans(&printer->row_arena, section, &step, whole, spans);
    struct cell cells[SIDES];
    for (int side = 0; side < SIDES; side++) {
        cells[side] = step_cell(row, &section->steps.at[row->step], side);
        if (!row->is_change && !whole && spans[side].len == 1 &&
            utf8_width(spans[side].at[0].text) > printer->columns)
            shorten_names(&printer->row_arena, &spans[side].at[0]);
        cells[side].number = section_line(section, &step, side);
        cells[side].sheet = row->is_change || whole
                                ? wrap_spans(&printer->row_arena, spans[side], printer->columns)
                                : clip_spans(&printer->row_arena, spans[side], printer->columns);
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
                print_aside(printer, step, STYLE_INFO, "@", buf_slice(source));
            print_step(printer, section, row);
            row_remarks(section, row, &words);
            for (struct slice rest = buf_slice(&words), line; slice_next_line(&rest, &line);)
                print_aside(printer, step, STYLE_WARN, "└", line);
        } else {
            print_step(printer, section, row);
        }
        arena_free(&printer->row_arena);
    }
}

/* Over the whole diff, so that the divider stays in one column. */
static int widest_line_number(const struct diff *diff)
{
    size_t largest = 0;
    for (size_t i = 0; i < diff->sections.len; i++)
        VEC_EACH (const struct step, step, diff->sections.at[i]->steps)
            for (int side = 0; side < SIDES; side++)
                largest = larger(largest, section_line(diff->sections.at[i], step, side));
    return snprintf(NULL, 0, "%zu", largest);
}

/* A long name loses its start, but no part in which it differs from the other. */
static struct cell name_cell(struct printer *printer, const struct diff *diff, enum side side)
{
    const struct slice name = slice_of(diff->name[side]), other = slice_of(diff->name[!side]);
    size_t cut = 0;
    for (size_t i = 0; i < name.len && i < other.len && name.ptr[i] == other.ptr[i]; i++)
        if (name.ptr[i] == '/' && utf8_width(slice_from(name, cut)) + (cut > 0) > printer->columns)
            cut = i;
    return text_cell(
        printer, STYLE_BOLD,
        arena_printf(&printer->row_arena, "%s%s", cut > 0 ? ELLIPSIS : "", name.ptr + cut));
}

static struct printer new_printer(struct document *document, int digits, bool whole)
{
    struct printer printer = {document_stream(document), document->colour, whole, digits};
    const size_t width = smaller(document->width, MAX_WIDTH);
    const size_t frame = DIVIDER_WIDTH + SIDES * gutter_width(&printer);
    printer.columns =
        width > frame + SIDES * MIN_WRAP_COLUMNS ? (width - frame) / SIDES : MIN_WRAP_COLUMNS;
    return printer;
}

int side_names(struct document *document, const struct diff *diff)
{
    struct printer printer = new_printer(document, widest_line_number(diff), false);
    print_cells(&printer, (struct cell[]){name_cell(&printer, diff, EXPECTED),
                                          name_cell(&printer, diff, ACTUAL)});
    arena_free(&printer.row_arena);
    return printer.digits;
}

void side_rows(struct document *document, const struct section *section, struct rows rows,
               struct slice heading, int digits, bool whole)
{
    struct arena arena = {0};
    if (heading.len > 0) {
        struct sheet sheet = document_new_sheet(document, &arena);
        sheet_line(&sheet);
        sheet_line(&sheet);
        sheet_flow(&sheet, STYLE_BOLD, heading);
        document_sheet(document, &sheet);
    }
    struct printer printer = new_printer(document, digits, whole);
    print_rows(&printer, section, rows, &(struct buf){.arena = &arena});
    if (rows.left_out > 0)
        print_rule(&printer, arena_printf(&arena, "and %zu more", rows.left_out));
    arena_free(&printer.row_arena);
    arena_free(&arena);
}
