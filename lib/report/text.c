#include "report/text.h"

#include "base/escape.h"
#include "base/utf8.h"
#include "report/marks.h"

struct printer {
    FILE *out;
    const struct report_options *options;
    const struct section *section;
    int digits;        /* of the largest line number */
    struct buf source; /* the last one shown */
    struct arena *row_arena;
};

void report_paint(FILE *out, const struct report_options *options, const char *colour,
                  struct slice text)
{
    const bool coloured = colour && options->colour;
    fputs(coloured ? colour : "", out);
    escape_write(out, text, ESCAPE_TERMINAL);
    fputs(coloured ? COLOUR_RESET : "", out);
}

static void paint(const struct printer *printer, const char *colour, struct slice text)
{
    report_paint(printer->out, printer->options, colour, text);
}

static void print_indent(const struct printer *printer)
{
    fprintf(printer->out, "%*s", 2 * printer->digits + 5, "");
}

static void print_line(const struct printer *printer, char sign, const char *colour,
                       const uint32_t numbers[SIDES], span_vec spans)
{
    struct buf gutter = {.arena = printer->row_arena};
    buf_byte(&gutter, sign);
    for (int side = 0; side < SIDES; side++)
        buf_printf(&gutter, " %*.0u", printer->digits, numbers[side]);
    paint(printer, colour ? colour : COLOUR_DIM, buf_slice(&gutter));
    fputs(spans.len > 0 ? "  " : "", printer->out);
    for (size_t i = 0; i < spans.len; i++) {
        if (spans.at[i].marked && printer->options->colour)
            fputs(COLOUR_REVERSE, printer->out);
        paint(printer, colour, spans.at[i].text);
    }
    fputc('\n', printer->out);
}

/* Without colour, carets stand under the marked tokens. False if there are none. */
static bool print_carets(const struct printer *printer, span_vec spans)
{
    while (spans.len > 0 && !VEC_LAST(spans).marked)
        spans.len--;
    if (spans.len == 0 || printer->options->colour)
        return false;
    print_indent(printer);
    for (size_t i = 0; i < spans.len; i++) {
        struct buf escaped = {.arena = printer->row_arena};
        escape_append(&escaped, spans.at[i].text, ESCAPE_TERMINAL);
        for (struct slice rest = buf_slice(&escaped); rest.len > 0;) {
            const struct slice run = slice_upto(rest, slice_find_byte(rest, '\t'));
            for (size_t width = utf8_width(run); width > 0; width--)
                fputc(spans.at[i].marked ? '^' : ' ', printer->out);
            fputs(run.len < rest.len ? "\t" : "", printer->out);
            rest = slice_from(rest, run.len + 1);
        }
    }
    fputc('\n', printer->out);
    return true;
}

static bool has_marks(span_vec spans)
{
    return spans.len > 1 || (spans.len == 1 && spans.at[0].marked);
}

static void print_remarks(const struct printer *printer, const struct row *row)
{
    struct buf remarks = {.arena = printer->row_arena};
    row_remarks(printer->section, row, &remarks);
    for (struct slice rest = buf_slice(&remarks), line; slice_next_line(&rest, &line);) {
        print_indent(printer);
        paint(printer, COLOUR_YELLOW, SLICE("└ "));
        paint(printer, COLOUR_YELLOW, line);
        fputc('\n', printer->out);
    }
}

static void print_row(const struct printer *printer, const struct row *row)
{
    const struct step *step = &printer->section->steps.at[row->step];
    const uint32_t both[SIDES] = {section_line(printer->section, step, EXPECTED),
                                  section_line(printer->section, step, ACTUAL)};
    span_vec spans[SIDES];
    struct step shown = *step;
    shown.kind = row->is_change ? step->kind : STEP_SAME;
    step_spans(printer->row_arena, printer->section, &shown, printer->options->expand, spans);
    if (!row->is_change) {
        print_line(printer, step->only_annotations ? '~' : ' ', NULL, both, spans[ACTUAL]);
        return;
    }
    if (step->kind == STEP_MOVE)
        print_line(printer, '>', COLOUR_CYAN, both, spans[ACTUAL]);
    if (step->kind == STEP_DELETE || step->kind == STEP_CHANGE)
        print_line(printer, '-', COLOUR_RED, (uint32_t[]){both[EXPECTED], 0}, spans[EXPECTED]);
    if (!has_marks(spans[ACTUAL]))
        print_carets(printer, spans[EXPECTED]);
    if (step->kind == STEP_INSERT || step->kind == STEP_CHANGE)
        print_line(printer, '+', COLOUR_GREEN, (uint32_t[]){0, both[ACTUAL]}, spans[ACTUAL]);
    print_carets(printer, spans[ACTUAL]);
    print_remarks(printer, row);
}

/* Names the user's line behind a change, unless it is the one named last. */
static void print_source(struct printer *printer, const struct row *row)
{
    const struct section *section = printer->section;
    if (!step_names_new_source(section, &section->steps.at[row->step], &printer->source))
        return;
    paint(printer, COLOUR_CYAN, SLICE("@ "));
    paint(printer, COLOUR_CYAN, buf_slice(&printer->source));
    fputc('\n', printer->out);
}

static void print_gap(struct printer *printer, const struct row *gap, bool between_hunks)
{
    printer->source.len = 0;
    if (section_is_one_sided(printer->section)) {
        print_indent(printer);
        fprintf(printer->out, "… and %u more (--expand lists them)\n", gap->count);
    } else if (between_hunks) {
        fputc('\n', printer->out);
    }
}

static int widest_line_number(const struct section *section, struct rows rows)
{
    uint32_t largest = 0;
    for (size_t i = 0; i < rows.len; i++) {
        for (int side = 0; side < SIDES; side++) {
            const uint32_t line = section_line(section, &section->steps.at[rows.at[i].step], side);
            largest = line > largest ? line : largest;
        }
    }
    return snprintf(NULL, 0, "%u", largest);
}

static void print_section(FILE *out, const struct section *section,
                          const struct report_options *options, bool needs_heading)
{
    struct arena arena = {0}, row_arena = {0};
    const struct rows rows = rows_plan(&arena, section, options);
    struct printer printer = {
        out, options, section, widest_line_number(section, rows), {.arena = &arena}, &row_arena};
    struct buf heading = {.arena = &arena};
    section_heading(section, &heading);
    fputs(rows.len > 0 ? "\n" : "", out);
    if (rows.len > 0 && heading.len > 0 && needs_heading) {
        paint(&printer, COLOUR_BOLD, buf_slice(&heading));
        fputc('\n', out);
    }
    for (size_t i = 0; i < rows.len; i++) {
        const struct row *row = &rows.at[i];
        if (row->is_gap) {
            print_gap(&printer, row, i > 0 && i + 1 < rows.len);
            continue;
        }
        /* The first source line of a hunk goes above its context. */
        size_t change = i;
        while ((i == 0 || rows.at[i - 1].is_gap) && !rows.at[change].is_change)
            change++;
        if (rows.at[change].is_change)
            print_source(&printer, &rows.at[change]);
        print_row(&printer, row);
        arena_free(&row_arena);
    }
    arena_free(&arena);
}

void report_text_changes(FILE *out, const struct diff *diff, const struct report_options *options)
{
    for (size_t i = 0; i < diff->sections.len; i++) {
        const struct section *section = diff->sections.at[i];
        print_section(out, section, options,
                      diff->sections.len > 1 || section_is_one_sided(section));
    }
}

void report_text_summary(FILE *out, const struct diff *diff, const struct report_options *options)
{
    struct arena arena = {0};
    struct buf summary = {.arena = &arena};
    diff_summary(diff, &summary);
    report_paint(out, options, COLOUR_BOLD, buf_slice(&summary));
    fputc('\n', out);
    if (diff_is_only_reordered(diff))
        fputs(ONLY_REORDERED "\n", out);
    arena_free(&arena);
}

void report_text(FILE *out, const struct diff *diff, const struct report_options *options)
{
    if (diff_is_equal(diff))
        return;
    report_paint(out, options, COLOUR_BOLD, slice_of(diff->name[EXPECTED]));
    fputs(" → ", out);
    report_paint(out, options, COLOUR_BOLD, slice_of(diff->name[ACTUAL]));
    fputc('\n', out);
    report_text_changes(out, diff, options);
    fputc('\n', out);
    report_text_summary(out, diff, options);
}
