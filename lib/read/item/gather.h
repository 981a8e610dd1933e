/* Gathers peeled lines into drafts, apart for each process of each rank. */
#ifndef ITEM_GATHER_H
#define ITEM_GATHER_H
#include "read/item/strays.h"

enum { MOST_INTERRUPTED = 8 };

/* What is open of one process. Its logged lines and its plain output count as two. */
struct process_state {
    struct process_key {
        uint32_t rank, process, outer, logged;
    } key;
    struct draft *open;
    /* A ring of the latest items that other output ended. Another thread may have written it, and
     * then the item goes on below. */
    struct draft *interrupted[MOST_INTERRUPTED];
    size_t interruptions;
    struct strays strays;
};

/* The text outside the items counts only in a comparison, and there only outside a log. */
static inline bool keeps_text(const struct splitter *splitter)
{
    return splitter->mode == SPLIT_ALL && !splitter->doc->is_log;
}

static inline struct draft *open_item_of(const struct process_state *process)
{
    return process && process->open && process->open->type ? process->open : NULL;
}

static inline void close_item(struct process_state *process)
{
    if (!open_item_of(process))
        return;
    process->open->closed = true;
    process->open = NULL;
}

/* Whether a line without a log's prefix may belong to an item, by the rank that it names. */
static inline bool fits_rank(const struct draft *draft, const struct prefix *prefix)
{
    return prefix->origin.rank == NONE || prefix->origin.rank == draft->prefix.origin.rank;
}

struct process_state *gather_process(struct splitter *splitter, const struct prefix *prefix);
/* Starts an item if a reader opens the line, else returns NULL. The readers are shown `origin`. */
struct draft *gather_open(struct splitter *splitter, struct process_state *process,
                          struct line line, const struct prefix *prefix,
                          const struct origin *origin);
/* Offers a line to the process's item, and closes the item if it is refused. A line of another
 * record only interrupts it. */
bool gather_continue(struct splitter *splitter, struct process_state *process, struct line line,
                     const struct prefix *prefix);
/* Closes the process's item, but lets gather_resume open it again. */
void gather_interrupt(struct process_state *process);
/* Offers a line to the interrupted items of its record, and opens the one that takes it. */
bool gather_resume(struct splitter *splitter, struct process_state *process, struct line line,
                   const struct prefix *prefix);
/* Offers a line, less these marks, to an item. It closes nothing. */
bool gather_offer(struct splitter *splitter, struct draft *draft, struct line line, margin marks);
/* Offers a line that has no prefix or marks to the process's item, and closes it on a refusal. */
bool gather_plain(struct splitter *splitter, struct process_state *process, struct line line);
/* The same for all the indented lines that start `text`. It removes those, and empty ones. */
void gather_indented(struct splitter *splitter, struct process_state *process, struct slice *text);
/* gather_offer for a line without a log's prefix, and an item whose first line had one. */
bool gather_offer_bare(struct splitter *splitter, struct draft *draft, struct line line,
                       const struct prefix *prefix);
/* Starts an item, or text if `type` is NULL, and adds a line to an item. They ask no reader. */
struct draft *gather_start(struct splitter *splitter, struct process_state *process,
                           const struct prefix *prefix, const struct item_kind *type);
void gather_take(struct splitter *splitter, struct draft *draft, struct line line,
                 struct slice unmarked);
/* Keeps a line that no item took, or in a log counts it. */
void gather_text(struct splitter *splitter, struct line line, const struct prefix *prefix);

/* records.c makes items of the records of a trace. One that no row of kinds.c names is not decoded,
 * unless its payload opens a graph. */

/* Starts a record and returns true, if the rest of a logged line is one. */
bool record_begin(struct splitter *splitter, struct line line, const struct prefix *prefix);
/* Takes a line of the payload that is arriving. False if the line is clearly no part of it. */
bool record_take(struct splitter *splitter, struct line line);
/* Ends that payload, and its item. */
void record_end(struct splitter *splitter);
#endif
