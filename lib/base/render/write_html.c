/* A document as one web page. page.css has the looks of the classes. */
#include "base/render/document.h"
#include "base/render/page.h"

static void write_title(struct document *document, const struct block *block)
{
    page_begin(document->out, block->pieces[0].text, NULL);
}

static void write_end(struct document *document, const struct block *block)
{
    (void)block;
    page_end(document->out, NULL);
}

static void write_badge(FILE *out, struct badge badge)
{
    static const char *const classes[STYLES] = {[STYLE_GOOD] = "badge good",
                                                [STYLE_INFO] = "badge info",
                                                [STYLE_WARN] = "badge warn",
                                                [STYLE_BAD] = "badge bad",
                                                [STYLE_REMOVED] = "badge bad"};
    if (!badge.words)
        return;
    page_element(out, "span", classes[badge.style], slice_of(badge.words));
    fputc(' ', out);
}

/* The kinds that are just their text between two tags. */
static void write_tagged(struct document *document, const struct block *block)
{
    static const struct {
        const char *open, *close;
    } tags[BLOCK_KINDS] = {
        [BLOCK_HEADING] = {"<h2>", "</h2>\n"},
        [BLOCK_PARAGRAPH] = {"<p class=summary>", "</p>\n"},
        [BLOCK_NOTE] = {"<p class=note>", "</p>\n"},
        [BLOCK_FOLD] = {"<details><summary>", "</summary>\n"},
        [BLOCK_FOLD_END] = {"", "</details>\n"},
    };
    fputs(tags[block->kind].open, document->out);
    write_badge(document->out, block->badge);
    for (size_t i = 0; i < block->piece_count; i++)
        page_piece(document->out, block->pieces[i]);
    fputs(tags[block->kind].close, document->out);
}

static void write_entry(struct document *document, const struct block *block)
{
    FILE *out = document->out;
    fputs(block->is_stop ? "<div class=\"entry stop\">" : "<div class=entry>", out);
    write_badge(out, block->badge);
    for (size_t i = 0; i < block->piece_count; i++)
        page_element(out, "code", NULL, block->pieces[i].text);
    if (block->notes.len > 0)
        page_element(out, "pre", "dim", block->notes);
    fputs("</div>\n", out);
}

static void write_code(struct document *document, const struct block *block)
{
    fputs(document->continues ? "" : "<div class=\"card sheet\">", document->out);
    page_line(document->out, block->pieces, block->piece_count, block->hang);
}

static void write_section(struct document *document, const struct block *block)
{
    fputs(block->anchor.len > 0 ? "<hr id=\"" : "<hr", document->out);
    page_text(document->out, block->anchor);
    fputs(block->anchor.len > 0 ? "\">\n" : ">\n", document->out);
}

static void write_link(FILE *out, struct link link)
{
    if (link.anchor.len == 0) {
        page_element(out, "span", "dim", link.text);
        return;
    }
    fputs("<a href=\"#", out);
    page_text(out, link.anchor);
    fputs("\">", out);
    page_text(out, link.text);
    fputs("</a>", out);
}

static void write_cell(FILE *out, const struct column *column, const struct table_cell *cell)
{
    fputs(column->is_number ? "<td class=number>" : "<td>", out);
    if (cell->links.len > 0) {
        fputs("<details>", out);
        page_element(out, "summary", NULL, cell->text);
        for (size_t i = 0; i < cell->links.len; i++)
            write_link(out, cell->links.at[i]);
        fputs("</details>", out);
    } else if (cell->anchor.len > 0) {
        write_link(out, (struct link){cell->text, cell->anchor});
    } else {
        page_text(out, cell->text);
    }
}

static void write_table(struct document *document, const struct block *block)
{
    const struct table *table = block->table;
    FILE *out = document->out;
    fputs(document->continues ? "" : "<div class=card><table class=edits>\n", out);
    for (size_t row = 0; row < table->cells.len; row += table->column_count) {
        fputs("<tr>", out);
        for (size_t i = 0; i < table->column_count; i++)
            write_cell(out, &table->columns[i], &table->cells.at[row + i]);
        fputs("</tr>\n", out);
    }
}

static void end_run(struct document *document)
{
    if (document->last == BLOCK_TABLE || document->last == BLOCK_CODE)
        fputs(document->last == BLOCK_TABLE ? "</table></div>\n" : "</div>\n", document->out);
}

const struct writer html_writer = {
    "html",
    {
        [BLOCK_TITLE] = write_title,
        [BLOCK_HEADING] = write_tagged,
        [BLOCK_PARAGRAPH] = write_tagged,
        [BLOCK_NOTE] = write_tagged,
        [BLOCK_ENTRY] = write_entry,
        [BLOCK_CODE] = write_code,
        [BLOCK_TABLE] = write_table,
        [BLOCK_SECTION] = write_section,
        [BLOCK_FOLD] = write_tagged,
        [BLOCK_FOLD_END] = write_tagged,
        [BLOCK_END] = write_end,
    },
    end_run,
    SIZE_MAX, /* the browser wraps a sheet */
};
