/* For unit tests: a document that is written to memory. */
#ifndef RENDER_TESTING_H
#define RENDER_TESTING_H
#include "base/core/testing.h"
#include "base/render/document.h"

#include <stdlib.h>

struct draft {
    struct document document;
    struct arena arena;
    char *text;
    size_t len;
};

static inline struct document *draft_begin(struct draft *draft, const char *format)
{
    *draft = (struct draft){.document.writer = writer_named(format)};
    assert_non_null(draft->document.writer);
    draft->document.out = open_memstream(&draft->text, &draft->len);
    assert_non_null(draft->document.out);
    return &draft->document;
}

/* The result lives in the draft's arena, which the caller frees. */
static inline struct slice draft_end(struct draft *draft)
{
    document_mark(&draft->document, BLOCK_END);
    assert_int_equal(fclose(draft->document.out), 0);
    const struct slice text = arena_copy(&draft->arena, (struct slice){draft->text, draft->len});
    free(draft->text);
    return text;
}

/* A block of every kind, each of which holds `text`. */
static inline void draft_fill(struct draft *draft, struct slice text)
{
    static const struct column columns[] = {{"n", .is_number = true, .least = 2},
                                            {"words", .most = SIZE_MAX},
                                            {"code", .is_code = true}};
    struct document *document = &draft->document;
    struct table table = {columns, COUNT_OF(columns)};
    table_add(&draft->arena, &table, STYLE_PLAIN, SLICE("1"));
    table_add(&draft->arena, &table, STYLE_PLAIN, text);
    table_add(&draft->arena, &table, STYLE_PLAIN, text);
    document_text(document, BLOCK_TITLE, STYLE_PLAIN, text);
    document_text(document, BLOCK_HEADING, STYLE_PLAIN, text);
    document_text(document, BLOCK_PARAGRAPH, STYLE_PLAIN, text);
    document_text(document, BLOCK_NOTE, STYLE_PLAIN, text);
    document_put(document, (struct block){BLOCK_TABLE, .table = &table});
    document_put(document, (struct block){BLOCK_TABLE, .table = &table});
    document_mark(document, BLOCK_SECTION);
    document_put(document, (struct block){BLOCK_ENTRY, STYLED(STYLE_PLAIN, text),
                                          .badge = {"changed", STYLE_BAD}, .notes = text});
    document_text(document, BLOCK_FOLD, STYLE_PLAIN, text);
    document_text(document, BLOCK_CODE, STYLE_PLAIN, text);
    document_text(document, BLOCK_CODE, STYLE_PLAIN, text);
    document_mark(document, BLOCK_FOLD_END);
}
#endif
