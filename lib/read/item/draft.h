/* Items and text whose lines are still arriving, and how they become the items of a doc. */
#ifndef ITEM_DRAFT_H
#define ITEM_DRAFT_H
#include "base/input/prefix.h"
#include "read/item/kinds.h"

typedef VEC(struct line) line_vec;

struct draft {
    const struct item_kind *type; /* NULL for text */
    struct prefix prefix;
    uint64_t time;
    margin marks;
    struct extent extent;
    bool bare;         /* its later lines have no log prefix */
    bool listed;       /* as in an item */
    bool stray;        /* its lines are in the text too, and count only in a log */
    bool closed;       /* by a line that is not its own */
    bool interrupted;  /* closed, but a later line of its record may open it again */
    struct line label; /* in front of its heading; it is text */
    line_vec lines, notes;
    line_vec as_text; /* the same lines with their marks, until the item is confirmed */
};

/* Not yet parsed. It borrows the lines. */
struct item draft_item(const struct draft *draft, const char *file);
/* Appends the confirmed drafts to `doc`. The others are text, which is kept or only counted. */
void drafts_finish(struct draft *const *drafts, size_t count, bool keeps_text, struct doc *doc);
#endif
