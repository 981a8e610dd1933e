/* Peels lines, sorts them by process, and gathers them into items. It parses none. */
#ifndef ITEM_SPLIT_H
#define ITEM_SPLIT_H
#include "base/intern.h"
#include "input/peel.h"
#include "item/doc.h"

enum split_mode {
    SPLIT_ALL,    /* every item and all text, borrowed from what is fed */
    SPLIT_GUARDS, /* only guard sets and failures, copied, and also those without their heading */
};

struct splitter {
    struct doc *doc;
    enum split_mode mode;
    uint32_t next_line;
    bool keeps_text;
    bool latest_was_plain; /* the last line had no prefix, and none before it was logged */
    struct arena scratch;
    struct intern writer_keys;
    VEC(struct process *) writers;
    struct process *latest, *latest_logged;
    uint32_t last_taken_line; /* by any item */
    VEC(struct draft *) drafts;
    struct trace_record record; /* the one whose payload is arriving */
    margin record_marks;
};

/* `splitter` must stay where it is until split_end, which must be called. */
void split_begin(struct splitter *splitter, struct doc *doc, uint32_t first_line,
                 enum split_mode mode);
/* `text` is whole lines. Under SPLIT_ALL it outlives the doc. */
bool split_feed(struct splitter *splitter, struct slice text, struct error *err);
/* Appends the items to the doc. */
void split_end(struct splitter *splitter);
#endif
