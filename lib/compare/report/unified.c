#include "compare/report/layouts.h"

struct printer {
    struct document *document;
    const struct section *section;
    bool whole;
    int digits;        /* of the largest line number */
    struct buf source; /* the last one shown */
    struct arena *row_arena;
};

/* The sign and the line numbers, of which 0 is none. By hand, since printf would be a third of a
 * listing's work. */
static struct slice gutter(const struct printer *printer, char sign, const uint32_t numbers[SIDES])
{
    const size_t column = (size_t)printer->digits + 1, len = SIDES * column + 3;
    char *text = memset(ARENA_NEW(printer->row_arena, char, len), ' ', len);
    text[0] = sign;
    for (size_t side = 0; side < SIDES; side++)
        for (size_t left = numbers[side], at = (side + 1) * column; left > 0; left /= 10)
            text[at--] = (char)('0' + left % 10);
    return (struct slice){text, len};
}

/* A line that starts where the code does. */
static void print_indented(const struct printer *printer, enum style style, struct slice text)
{
    const struct piece pieces[] = {{STYLE_PLAIN, gutter(printer, ' ', (uint32_t[]){0, 0})},
                                   {style, text}};
    document_put(printer->document, (struct block){BLOCK_CODE, PIECES(pieces)});
}

static void print_line(const struct printer *printer, char sign, enum style style,
                       const uint32_t numbers[SIDES], span_vec spans)
{
    struct piece *pieces = ARENA_NEW(printer->row_arena, struct piece, 2 + spans.len);
    struct slice text = gutter(printer, sign, numbers);
    pieces[0] = (struct piece){style == STYLE_PLAIN ? STYLE_DIM : style,
                               slice_advance(&text, text.len - 2)};
    pieces[1] = (struct piece){STYLE_PLAIN, spans.len > 0 ? text : SLICE("")};
    for (size_t i = 0; i < spans.len; i++)
        pieces[2 + i] = (struct piece){style, spans.at[i].text, spans.at[i].marked};
    document_put(printer->document, (struct block){BLOCK_CODE, pieces, 2 + spans.len});
}

/* Without colour, carets stand under the marked tokens. */
static void print_carets(const struct printer *printer, span_vec spans)
{
    while (spans.len > 0 && !VEC_LAST(spans).marked)
        spans.len--;
    if (spans.len == 0 || printer->document->colour)
        return;
    struct buf carets = {.arena = printer->row_arena};
    for (size_t i = 0; i < spans.len; i++)
        style_carets(&carets, (struct piece){STYLE_PLAIN, spans.at[i].text, spans.at[i].marked});
    print_indented(printer, STYLE_PLAIN, buf_slice(&carets));
}

static bool has_marks(span_vec spans)
{
    return spans.len > 1 || (spans.len == 1 && spans.at[0].marked);
}

static void print_remarks(const struct printer *printer, const struct row *row)
{
    struct buf remarks = {.arena = printer->row_arena};
    row_remarks(printer->section, row, &remarks);
    for (struct slice rest = buf_slice(&remarks), line; slice_next_line(&rest, &line);)
        print_indented(printer, STYLE_WARN, arena_join(printer->row_arena, SLICE("└"), " ", line));
}

static void print_row(const struct printer *printer, const struct row *row)
{
    const struct step *step = &printer->section->steps.at[row->step];
    const uint32_t both[SIDES] = {section_line(printer->section, step, EXPECTED),
                                  section_line(printer->section, step, ACTUAL)};
    span_vec spans[SIDES];
    const struct step shown = row_step_once(printer->section, row);
    step_spans(printer->row_arena, printer->section, &shown, printer->whole, spans);
    if (!row->is_change) {
        print_line(printer, step->kind != STEP_SAME ? '~' : ' ', STYLE_PLAIN, both,
                   spans[step->element[ACTUAL] != NONE]);
        return;
    }
    if (step->kind == STEP_MOVE)
        print_line(printer, '>', STYLE_INFO, both, spans[ACTUAL]);
    if (step->kind == STEP_DELETE || step->kind == STEP_CHANGE)
        print_line(printer, '-', STYLE_REMOVED, (uint32_t[]){both[EXPECTED], 0}, spans[EXPECTED]);
    if (!has_marks(spans[ACTUAL]))
        print_carets(printer, spans[EXPECTED]);
    if (step->kind == STEP_INSERT || step->kind == STEP_CHANGE)
        print_line(printer, '+', STYLE_GOOD, (uint32_t[]){0, both[ACTUAL]}, spans[ACTUAL]);
    print_carets(printer, spans[ACTUAL]);
    print_remarks(printer, row);
}

/* Names the user's line behind a change, unless it is the one named last. */
static void print_source(struct printer *printer, const struct row *row)
{
    const struct section *section = printer->section;
    if (!step_names_new_source(section, &section->steps.at[row->step], &printer->source))
        return;
    document_text(printer->document, BLOCK_CODE, STYLE_INFO,
                  arena_join(printer->row_arena, SLICE("@"), " ", buf_slice(&printer->source)));
}

static void print_gap(struct printer *printer, const struct row *gap, bool between_hunks)
{
    printer->source.len = 0;
    if (section_is_one_sided(printer->section))
        print_indented(
            printer, STYLE_PLAIN,
            arena_printf(printer->row_arena, "… and %u more (--expand lists them)", gap->count));
    else if (between_hunks)
        document_mark(printer->document, BLOCK_CODE);
}

static int widest_line_number(const struct section *section, struct rows rows)
{
    size_t largest = 0;
    for (size_t i = 0; i < rows.len; i++)
        for (int side = 0; side < SIDES; side++)
            largest =
                larger(largest, section_line(section, &section->steps.at[rows.at[i].step], side));
    return snprintf(NULL, 0, "%zu", largest);
}

void unified_rows(struct document *document, const struct section *section, struct rows rows,
                  bool whole)
{
    struct arena arena = {0}, row_arena = {0};
    struct printer printer = {
        document, section, whole, widest_line_number(section, rows), {.arena = &arena}, &row_arena};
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
    if (rows.left_out > 0)
        print_indented(&printer, STYLE_PLAIN,
                       arena_printf(&arena, "… and %zu more", rows.left_out));
    arena_free(&row_arena);
    arena_free(&arena);
}
