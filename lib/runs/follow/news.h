/* Says what each arrival of one input means. It looks at the latest few items of a frame only, so
 * an event takes the same time however many came before. */
#ifndef FOLLOW_NEWS_H
#define FOLLOW_NEWS_H
#include "base/render/sheet.h"
#include "read/item/live.h"
#include "runs/history/run.h"

enum news_kind {
    NEWS_RECOMPILE,
    NEWS_BREAK,
    NEWS_FAILURE,
    NEWS_COMPILED,
    NEWS_UPDATE, /* of an earlier one, now that more of the input has come */
    NEWS_NOTE,   /* about the input itself */
    NEWS_KINDS
};

struct news {
    enum news_kind kind;
    struct slice text;  /* unescaped */
    bool is_urgent;     /* its frame is near the limit */
    struct slice brief; /* the text without places and counts, for a narrow row; may be empty */
};

/* The news of all inputs, in order. */
struct news_list {
    VEC(struct news) all;
    struct arena arena;
};

enum { RECENT_ITEMS = 18 }; /* the entries and recompiles of a frame at the default limit */

/* Oldest first. */
struct recent {
    VEC(const struct item *) items;
    struct function function;
};

/* Start one with reporter_begin, and free its arena; it must stay where it is. */
struct reporter {
    struct news_list *news_list;
    const struct doc *doc;
    const struct selection *selection;
    uint32_t limit; /* of recompiles, if the input has said it; else 0 */
    struct compiles compiles;
    struct intern recent_keys;
    VEC(struct recent *) recents; /* of each frame and each writer */
    VEC(uint64_t) told;           /* a hash of what was last said of each thing */
    struct index_map told_as;     /* for each key, an index in `told` */
    struct arena arena;
};

void reporter_begin(struct reporter *reporter, struct news_list *news_list, const struct doc *doc,
                    const struct selection *selection);
void reporter_hear(struct reporter *reporter, const struct arrival *arrival);

void news_add(struct news_list *news_list, struct news news);
/* Starts a line with its label and its text, which is wrapped or not. */
void news_put(struct sheet *sheet, const struct news *news, bool wraps);
/* The same in one row of the sheet, which keeps the cause. */
void news_put_row(struct sheet *sheet, const struct news *news);
#endif
