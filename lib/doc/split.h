/* Peels lines, sorts them by process, and gathers them into items. It parses none. */
#ifndef DOC_SPLIT_H
#define DOC_SPLIT_H
#include "base/intern.h"
#include "doc/doc.h"

struct splitter {
    struct doc *doc;
    uint32_t next_line;
    bool keeps_text;
    struct arena scratch;
    struct intern stream_keys;
    VEC(struct stream *) streams;
    struct stream *latest;
    VEC(struct draft *) drafts;
};

/* `splitter` must stay where it is until split_end, which must be called. */
void split_begin(struct splitter *splitter, struct doc *doc, uint32_t first_line);
/* `text` is whole lines, and outlives the doc. */
bool split_feed(struct splitter *splitter, struct slice text, struct error *err);
/* Appends the items to the doc. */
void split_end(struct splitter *splitter);
#endif
