/* An input as a sequence of items. */
#ifndef DOC_DOC_H
#define DOC_DOC_H
#include "input/line.h"
#include "input/source.h"

enum item_kind { ITEM_GRAPH, ITEM_GUARDS, ITEM_FAILURE, ITEM_TEXT, ITEM_KINDS };

struct item {
    enum item_kind kind;
    struct origin origin;
    struct lines lines;            /* at least one; none is blank */
    const struct program *program; /* of a graph, once it is parsed */
};

/* Owns its items. Their text borrows from the source, which must outlive the doc. */
struct doc {
    const char *name;
    VEC(struct item) items; /* in the order of their first lines */
    bool is_log;            /* then it holds no text items */
    bool collapsed;         /* a web page took its indentation */
    size_t skipped_lines;   /* of chatter */
    struct arena arena;
};

/* Finds and parses the items of `source`. Call doc_free whatever this returns. */
bool doc_read(struct doc *doc, const struct source *source, struct error *err);
void doc_free(struct doc *doc);

/* Whether it holds anything but text. */
bool doc_has_items(const struct doc *doc);
/* Whether some graph in it lacks its end. */
bool doc_is_cut_off(const struct doc *doc);
const char *item_kind_name(enum item_kind kind);
#endif
