/* A report for people: headings, paragraphs, tables, code and folds, in any of the formats.
 *
 * A report hands its blocks over in reading order and keeps none, so memory does not follow the
 * output. All text is unescaped; the writer of the format keeps it text. */
#ifndef RENDER_DOCUMENT_H
#define RENDER_DOCUMENT_H
#include "base/render/sheet.h"

enum block_kind {
    BLOCK_TITLE,     /* first of all; a terminal does not show it */
    BLOCK_HEADING,   /* a terminal shows it as any other line */
    BLOCK_PARAGRAPH, /* on a page, with its badge in front */
    BLOCK_NOTE,      /* a caveat */
    BLOCK_ENTRY,     /* of a list: a badge, a name and its notes */
    BLOCK_CODE,      /* one line; a run of them is one listing */
    BLOCK_TABLE,     /* a run of them with the same columns is one table */
    BLOCK_GAP,       /* on a terminal, a blank line: never the first, and never two */
    BLOCK_SECTION,   /* the same, but on a page a line across it, which links can lead to */
    BLOCK_FOLD,      /* hides what follows, but not on a terminal; folds do not nest */
    BLOCK_FOLD_END,
    BLOCK_END,
    BLOCK_KINDS
};

struct badge {
    const char *words; /* "only renamed"; NULL for none */
    enum style style;
};

struct column {
    const char *title;
    bool is_number; /* aligned to the right */
    bool is_code;
    /* On a terminal: its least width, and the widest cell that may still widen it. */
    size_t least, most;
};

struct link {
    struct slice text, anchor;
};

struct table_cell {
    enum style style;
    struct slice text;
    /* Where a format has links: where the text leads, or else a list that is folded under it. */
    struct slice anchor;
    VEC(struct link) links;
};

struct table {
    const struct column *columns;
    size_t column_count;
    /* On a terminal: */
    size_t indent;
    bool shows_titles, wraps;
    VEC(struct table_cell) cells; /* row after row */
};

struct block {
    enum block_kind kind;
    const struct piece *pieces;
    size_t piece_count;
    struct badge badge;
    struct slice notes;  /* of an entry: any number of lines */
    struct slice anchor; /* of a section */
    size_t hang;         /* of code: the indentation of what would wrap from it */
    const struct table *table;
    bool is_stop;    /* an entry that the keys of a page visit */
    bool is_verdict; /* of the whole report, or a caveat to that: the last thing to be cut */
};

/* The `pieces` and `piece_count` of a block, from one text or from a list of pieces. */
#define STYLED(style, text) .pieces = &(struct piece){style, text}, .piece_count = 1
#define PIECES(array) .pieces = (array), .piece_count = COUNT_OF(array)

/* Set the first four and zero the rest. One for a terminal needs no title and no end. */
struct document {
    FILE *out;
    const struct writer *writer; /* NULL for text */
    bool colour;
    size_t width; /* at which tables and sheets wrap; 0 if they never do */

    enum block_kind last;
    const struct column *last_columns;
    bool continues;     /* the block being written goes on with the last one's listing or table */
    bool wants_gap;     /* something stands above, and it is no gap */
    size_t table_lines; /* that the last table took on a terminal */
    void *state;        /* what the writer holds back until the end */
};

void document_put(struct document *document, struct block block);
/* A block that is one text in one style. */
void document_text(struct document *document, enum block_kind kind, enum style style,
                   struct slice text);
/* The same for a block that `is_verdict`. */
void document_verdict(struct document *document, enum block_kind kind, enum style style,
                      struct slice text);
/* A block without content: a gap, or the end of a fold or of the document. */
void document_mark(struct document *document, enum block_kind kind);
/* An empty sheet of the document's width. */
struct sheet document_new_sheet(const struct document *document, struct arena *arena);
/* Puts its lines as code, and empties it. */
void document_sheet(struct document *document, struct sheet *sheet);
void table_add(struct arena *arena, struct table *table, enum style style, struct slice text);

/* Whether it can fold. A report then need not fit a screen, and opens with its verdict. */
bool document_folds(const struct document *document);
/* For a part that only one format can show, such as the aligned sides of a page: ends the listing
 * or table that is open, and returns the stream to write that part to. */
FILE *document_stream(struct document *document);

/* The lines that so many columns take, on a wide terminal. */
static inline size_t screen_lines(size_t columns)
{
    return columns / 200 + 1;
}

/* What a format of document.h provides. Each is a file write_NAME.c, and a row in document.c. */

struct writer {
    const char *name; /* for --format */
    /* NULL for a kind of block that the format does not show. */
    void (*write[BLOCK_KINDS])(struct document *, const struct block *);
    /* May be NULL. Called after the last of a run of blocks, whose kind is `document->last`. */
    void (*end_run)(struct document *);
    size_t width; /* of a sheet, if the format has one of its own */
};

/* Text first; then NULL. Both programs offer each of them wherever they write a document. */
extern const struct writer *const writers[];
/* The formats that a report may treat specially. */
extern const struct writer text_writer, html_writer;
/* NULL if no document has that format. */
const struct writer *writer_named(const char *name);
#endif
