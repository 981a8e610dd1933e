/* Finds, among the lines that no item took, nodes without their heading and items behind the label
 * of an application's logger. A log's chatter is not compared, so there they become items. In any
 * other input they stay text. */
#ifndef ITEM_STRAYS_H
#define ITEM_STRAYS_H
#include "read/item/draft.h"
#include "read/item/split.h"

/* Lines of one item that share a label. */
struct stray_run {
    struct draft *draft; /* or NULL */
    struct slice label;
    bool has_heading;
    bool interrupted; /* chatter has followed its last line */
};

/* One process's. Chatter may stand inside a run. */
struct strays {
    struct stray_run sure, doubtful;
    struct draft *spare;
    bool after_chatter;
    bool after_frame; /* of a traceback, whose next line quotes source code */
};

/* Looks at a line that is text so far. Sure runs join the splitter's drafts. */
void strays_sift(struct splitter *splitter, struct strays *strays, struct line line,
                 const struct prefix *prefix);
/* At the end of a log, looks inside the listings whose lines have no prefix. Only their looks made
 * them the listing's, and a log's listings are compared only on request. */
void strays_sift_listings(struct splitter *splitter);
/* Ends the runs. One that starts at line `first_taken` or later is dropped, as an item has turned
 * out to hold its lines. */
void strays_end(struct strays *strays, uint32_t first_taken);
#endif
