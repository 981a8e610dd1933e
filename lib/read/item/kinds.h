/* How each kind of item is found, parsed and named. diff/kinds.h says how it is compared. */
#ifndef ITEM_KINDS_H
#define ITEM_KINDS_H
#include "base/core/json.h"
#include "read/item/doc.h"

/* Bits, so that a row can name several. */
enum split_mode {
    SPLIT_ALL = 1,    /* every item and all text, borrowed from what is fed */
    SPLIT_GUARDS = 2, /* only what guardtree reads, copied, and also pieces without their heading */
};

enum { MOST_KINDS = 8, MOST_READERS = 4, MOST_HEADINGS = 3, MOST_RECORDS = 3 };
enum { MARK_BYTES = 4, MARK_BLOCK = 64 };

/* One way in which an item starts. */
struct reader {
    bool (*opens)(struct extent *, struct slice, const struct origin *);
    unsigned modes;
    size_t (*label_length)(struct slice); /* if the item opens only after a label */
    struct slice (*name)(struct slice);   /* a part of the heading that is compared as a label is */
    const char *comment; /* that starts a heading, so that the `#` before it is no margin */
};

enum payload {
    PAYLOAD_NONE,
    PAYLOAD_CHATTER,
    PAYLOAD_UNKNOWN, /* its first lines tell whether it is text or chatter */
    PAYLOAD_TEXT,    /* what a log would hold, for the readers */
    PAYLOAD_MESSAGE, /* of an event */
    PAYLOAD_LIST,    /* JSON, whose entries are the lines of one item */
    PAYLOAD_NOTE,    /* about the compile's latest item of the kind */
};

/* A record of a trace that is worth decoding. */
struct record_type {
    const char *name; /* after a "*", the end of a name */
    enum payload payload;
    const char *key;   /* of the text, where a list's entries are objects */
    const char *title; /* stands above a list when the item is printed; no parser reads it */
    bool is_exclusive; /* no reader of another kind is offered its text */
};

struct item_kind {
    const char *name;    /* in JSON and in listings */
    const char *noun;    /* in a sentence: "added guard set" */
    const char *element; /* what a report of it has one of to a row: "node" */
    uint32_t only;       /* its bit among ONLY_CHOICES, or 0 */

    /* The first reads its heading. The others get what no heading took. In a long log, SPLIT_GUARDS
     * sees only lines with one of the marks in kinds.c, and those soon after an item. */
    struct reader readers[MOST_READERS];
    /* How its heading starts, to find it behind the label of an application's logger. */
    const char *headings[MOST_HEADINGS];
    bool (*continues)(struct extent *, struct slice, struct lines);
    /* Whether a line without a prefix is still offered to it after other output; or NULL. */
    bool (*awaits)(const struct extent *, struct slice);
    bool one_record;         /* it is one call of the logger, so a line from another call ends it */
    bool flush_left;         /* the lines after its heading need not be indented */
    bool is_long_code;       /* a line that starts with a blank needs no peeling, in a plain file */
    enum facet facet_in_log; /* if not 0: beside other items of a log, it counts only on request */
    unsigned sure_modes;     /* in which its first line alone is an item */
    struct record_type records[MOST_RECORDS];
    bool (*parse)(struct arena *, struct item *, struct error *); /* or NULL */

    /* What --inspect says of it, besides what it says of any program. Either may be NULL. */
    void (*describe)(const struct item *, struct buf *out);
    void (*write_json)(const struct item *, struct json_writer *json);
};

/* All but text, in the order in which they are offered a line; then NULL. */
extern const struct item_kind *const item_kinds[];

/* The length of the blocks that start `text` and in which no mark and no record starts. */
size_t unmarked_length(struct slice text);
#endif
