#include "base/render/document.h"

extern const struct writer markdown_writer;
const struct writer *const writers[] = {&text_writer, &html_writer, &markdown_writer, NULL};

const struct writer *writer_named(const char *name)
{
    size_t row = 0;
    while (writers[row] && strcmp(writers[row]->name, name) != 0)
        row++;
    return writers[row];
}

static const struct writer *writer_of(const struct document *document)
{
    return document->writer ? document->writer : &text_writer;
}

void document_put(struct document *document, struct block block)
{
    const struct writer *writer = writer_of(document);
    const struct column *columns = block.table ? block.table->columns : NULL;
    if (block.table && block.table->cells.len == 0)
        return;
    document->continues = block.kind == document->last && columns == document->last_columns;
    if (!document->continues && writer->end_run)
        writer->end_run(document);
    if (writer->write[block.kind])
        writer->write[block.kind](document, &block);
    document->last = block.kind;
    document->last_columns = columns;
}

void document_text(struct document *document, enum block_kind kind, enum style style,
                   struct slice text)
{
    document_put(document, (struct block){kind, STYLED(style, text)});
}

void document_verdict(struct document *document, enum block_kind kind, enum style style,
                      struct slice text)
{
    document_put(document, (struct block){kind, STYLED(style, text), .is_verdict = true});
}

void document_mark(struct document *document, enum block_kind kind)
{
    document_put(document, (struct block){kind});
}

struct sheet document_new_sheet(const struct document *document, struct arena *arena)
{
    const size_t own = writer_of(document)->width;
    return (struct sheet){arena, own ? own : document->width ? document->width : SIZE_MAX};
}

void document_sheet(struct document *document, struct sheet *sheet)
{
    VEC_EACH (const struct sheet_line, line, sheet->lines)
        document_put(document, (struct block){BLOCK_CODE, line->pieces.at, line->pieces.len,
                                              .hang = line->hang});
    sheet->lines.len = 0;
}

void table_add(struct arena *arena, struct table *table, enum style style, struct slice text)
{
    VEC_PUSH(arena, table->cells, (struct table_cell){style, text});
}

bool document_folds(const struct document *document)
{
    return writer_of(document)->write[BLOCK_FOLD] != NULL;
}

FILE *document_stream(struct document *document)
{
    if (writer_of(document)->end_run)
        writer_of(document)->end_run(document);
    document->last = BLOCK_PARAGRAPH;
    document->wants_gap = true;
    return document->out;
}
