/* What happened in a run: its frames, their cache entries, and each recompile with the guards that
 * failed. Indexes refer to the vectors of the history, and NONE is "not known". */
#ifndef HISTORY_HISTORY_H
#define HISTORY_HISTORY_H
#include "read/guard/failure.h"
#include "read/guard/set.h"
#include "runs/history/compiles.h"

struct frame {
    struct slice id; /* "0" for the compile ids 0/N; empty outside a log */
    uint32_t rank;
    struct function function;
    uint32_t last_entry;
    uint32_t entries;
    uint32_t last_recompile;
};

/* One compile of a frame. */
struct cache_entry {
    const struct guard_set *set;
    uint32_t frame;
    uint32_t previous;           /* of the same frame */
    uint32_t previous_of_writer; /* of the same process */
    index_vec misses;            /* the ones that it failed with */
    struct guard_index *index;   /* these four are built when first needed */
    const struct graph_writes *writes;
    struct entry_changes *changes;
    struct tensor_guard **tensors; /* by line of the set */
};

/* A failure, and where it leads. `guard` and `manager` index the entry's set. */
struct miss {
    const struct failure *failure;
    uint32_t recompile, entry, guard, manager;
};

/* A call that fitted no cache entry. */
struct recompile {
    const struct failure_report *report; /* NULL if only the new guard set or its id shows it */
    const struct failure_report *limit;  /* the warning that it was not compiled again, or NULL */
    struct origin origin;
    const char *file;
    uint32_t line;
    uint32_t frame;
    uint32_t first_miss, miss_count;
    uint32_t lead;           /* the miss of the entry that was missed by least */
    uint32_t newest;         /* the miss of the newest entry */
    uint32_t previous, next; /* recompiles of the same frame */
    uint32_t entry;          /* that it compiled */
    uint32_t latest_entry;   /* of the process, when it happened */
    uint32_t writer;
    const struct frame_compile *compile; /* that it led to, or NULL */
    bool hit_limit;                      /* as a warning or a trace says */
};

/* Start one with history_begin; it must stay where it is. It borrows the sets and reports. */
struct history {
    VEC(struct frame) frames;
    VEC(struct cache_entry) entries;
    VEC(struct recompile) recompiles;
    VEC(struct miss) misses;
    const struct compiles *compiles; /* of the same inputs, for what a trace adds */
    struct call_index *calls;        /* built when first needed */
    bool has_messages;               /* some recompile came with PyTorch's reasons */
    uint32_t input;                  /* counts them; logged items link only within one */
    uint32_t writers;
    uint32_t latest_dump; /* the entry last printed outside a log */
    struct index_map slots;
    struct arena arena;
};

/* `compiles` may be empty. */
void history_begin(struct history *history, const struct compiles *compiles);

/* Add the items of an input in order, and then the names that a trace gives apart. */
void history_add_set(struct history *history, const struct guard_set *set);
void history_add_report(struct history *history, const struct failure_report *report);
/* A recompile of which the input has nothing but the compile id. A new capture of the backward by
 * compiled autograd is one too, and all of those share a frame. */
void history_add_bare(struct history *history, const struct origin *origin, struct place place,
                      bool is_capture);
void history_name_frame(struct history *history, const struct origin *origin,
                        const struct function *function);
/* Links each failure to its leaf. */
void history_finish(struct history *history);
void history_free(struct history *history);

/* replay.c: adds what one input holds, in the order in which it happened. It borrows from the doc.
 */
void replay_doc(struct history *history, const struct doc *doc);
/* In a log, a reason without prefix or heading is the program printing what was logged. */
bool report_is_echo(const struct doc *doc, const struct failure_report *report);

/* The guards of a cache entry; none at all for NONE. */
static inline const struct guard_set *entry_set(const struct history *history, uint32_t entry)
{
    static const struct guard_set none;
    return entry == NONE ? &none : history->entries.at[entry].set;
}

static inline const struct frame *entry_frame(const struct history *history, uint32_t entry)
{
    return &history->frames.at[history->entries.at[entry].frame];
}
#endif
