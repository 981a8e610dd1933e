/* A document on a terminal, or in a pipe. */
#include "base/core/utf8.h"
#include "base/render/document.h"

enum { BADGE_COLUMNS = 14, COLUMN_GAP = 2 };
/* The last cell of a row goes below the others if it would have less room than this. */
enum { FEWEST_COLUMNS_FOR_LAST = 64 };

static void write_line(struct document *document, const struct block *block)
{
    for (size_t i = 0; i < block->piece_count; i++)
        style_write_piece(document->out, document->colour, block->pieces[i]);
    fputc('\n', document->out);
    document->wants_gap = true;
}

static void write_gap(struct document *document, const struct block *block)
{
    (void)block;
    fputs(document->wants_gap ? "\n" : "", document->out);
    document->wants_gap = false;
}

static void write_entry(struct document *document, const struct block *block)
{
    FILE *out = document->out;
    char badge[4 * BADGE_COLUMNS];
    snprintf(badge, sizeof badge, "%-*s", BADGE_COLUMNS,
             block->badge.words ? block->badge.words : "");
    style_write(out, document->colour, block->badge.style, slice_of(badge));
    fprintf(out, "%*s", COLUMN_GAP, "");
    write_line(document, block);
    for (struct slice rest = block->notes, line; slice_next_line(&rest, &line); fputc('\n', out)) {
        fprintf(out, "%*s", line.len ? BADGE_COLUMNS + COLUMN_GAP : 0, "");
        style_write(out, false, STYLE_PLAIN, line);
    }
}

static size_t column_width(const struct table *table, size_t index)
{
    const struct column *column = &table->columns[index];
    size_t widest = table->shows_titles ? strlen(column->title) : 0;
    for (size_t i = index; i < table->cells.len; i += table->column_count) {
        const size_t width = utf8_width(table->cells.at[i].text);
        widest = width > widest && width <= column->most ? width : widest;
    }
    return widest > column->least ? widest : column->least;
}

/* A cell that is wider than its column pushes the next one aside. */
static void put_row(struct sheet *sheet, const struct table *table, const size_t *widths,
                    const struct table_cell *cells)
{
    sheet_line(sheet);
    for (size_t i = 0, aligned = table->indent; i < table->column_count;
         aligned += widths[i++] + COLUMN_GAP) {
        const size_t width = utf8_width(cells[i].text);
        const size_t next = i > 0 ? VEC_LAST(sheet->lines).width + COLUMN_GAP : 0;
        size_t start = aligned;
        if (width == 0)
            continue;
        if (table->columns[i].is_number && width < widths[i])
            start += widths[i] - width;
        start = start > next ? start : next;
        const size_t wanted = width < FEWEST_COLUMNS_FOR_LAST ? width : FEWEST_COLUMNS_FOR_LAST;
        if (i > 1 && i + 1 == table->column_count && start + wanted > sheet->width) {
            sheet_line(sheet);
            start = table->indent + widths[0] + COLUMN_GAP + COLUMN_GAP;
        }
        sheet_pad(sheet, start);
        sheet_hang(sheet);
        sheet_flow(sheet, cells[i].style, cells[i].text);
    }
}

static void write_table(struct document *document, const struct block *block)
{
    const struct table *table = block->table;
    struct arena arena = {0};
    struct sheet sheet = {&arena, table->wraps && document->width ? document->width : SIZE_MAX};
    size_t *widths = ARENA_NEW(&arena, size_t, table->column_count);
    struct table_cell *titles = ARENA_NEW(&arena, struct table_cell, table->column_count);
    for (size_t i = 0; i < table->column_count; i++) {
        widths[i] = column_width(table, i);
        titles[i] = (struct table_cell){STYLE_DIM, slice_of(table->columns[i].title)};
    }
    if (table->shows_titles)
        put_row(&sheet, table, widths, titles);
    for (size_t i = 0; i < table->cells.len; i += table->column_count)
        put_row(&sheet, table, widths, &table->cells.at[i]);
    document->table_lines = 0;
    for (size_t i = 0; i < sheet.lines.len; i++)
        document->table_lines += screen_lines(sheet.lines.at[i].width);
    sheet_print(&sheet, document->out, document->colour);
    document->wants_gap = true;
    arena_free(&arena);
}

const struct writer text_writer = {
    "text",
    {
        [BLOCK_HEADING] = write_line,
        [BLOCK_PARAGRAPH] = write_line,
        [BLOCK_NOTE] = write_line,
        [BLOCK_ENTRY] = write_entry,
        [BLOCK_CODE] = write_line,
        [BLOCK_TABLE] = write_table,
        [BLOCK_GAP] = write_gap,
        [BLOCK_SECTION] = write_gap,
    },
};
