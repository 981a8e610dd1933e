/* Strips the prefixes from lines, and hands each to the item that its process has open or to a
 * trace's record. It parses none. */
#ifndef ITEM_SPLIT_H
#define ITEM_SPLIT_H
#include "base/core/intern.h"
#include "read/item/kinds.h"
#include "read/item/listen.h"

/* The record of a trace whose payload is arriving. */
struct open_record {
    enum payload payload;
    struct trace_record record;
    const struct item_kind *item_type; /* whose row names it */
    const struct record_type *type;
    margin marks;
    bool tabbed;        /* its lines have kept the tab that starts them */
    struct event event; /* whose message the payload is */
    struct buf message;
};

struct opener {
    const struct item_kind *type;
    const struct reader *reader;
};

struct splitter {
    struct doc *doc;
    enum split_mode mode;
    struct opener openers[MOST_KINDS * MOST_READERS + 1]; /* of this mode, in order; then zeros */
    uint32_t next_line;
    bool latest_was_plain; /* the last line had no prefix, and none before it was logged */
    struct arena scratch;
    struct intern process_keys;
    VEC(struct process_state *) processes;
    struct process_state *latest, *latest_logged;
    uint32_t last_taken_line; /* by any item */
    uint32_t last_heard_line; /* of any message */
    VEC(struct draft *) drafts;
    struct open_record open_record;
    struct listener listener; /* idle under SPLIT_ALL */
};

/* `splitter` must stay where it is until split_end, which must be called. */
void split_begin(struct splitter *splitter, struct doc *doc, uint32_t first_line,
                 enum split_mode mode);
/* `text` is whole lines. Under SPLIT_ALL it outlives the doc. */
bool split_feed(struct splitter *splitter, struct slice text, struct error *err);
/* skim.c: as split_feed under SPLIT_GUARDS, but it passes over the chatter of a large log without
 * peeling it. */
bool skim_feed(struct splitter *splitter, struct slice text, struct error *err);
/* Appends the items to the doc. */
void split_end(struct splitter *splitter);
#endif
