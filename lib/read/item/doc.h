/* An input as a sequence of items. */
#ifndef ITEM_DOC_H
#define ITEM_DOC_H
#include "base/input/source.h"
#include "read/guard/failure.h"
#include "read/guard/set.h"
#include "read/kernel/code.h"

/* The kinds that other files name; kinds.c lists all. Most code asks an item for what it needs,
 * such as its `program`. */
extern const struct item_kind failure_kind, guards_kind, kernels_kind, graph_kind, text_kind;

struct item {
    const struct item_kind *kind;
    struct origin origin;
    struct lines lines;            /* at least one; none is blank, but inside a raw string */
    const struct program *program; /* of an FX graph; else NULL */
    struct guard_set *guards;      /* or NULL */
    struct failure_report *report; /* or NULL */
    struct output_code *code;      /* or NULL */
    struct lines notes;            /* what later records of a trace add to it */
    bool unfinished;               /* the input ends in it */
    bool listed;   /* its lines are the entries of a trace's list, after any title */
    uint64_t time; /* of its first line, as from prefix_time */
};

static inline uint32_t item_line(const struct item *item)
{
    return item->lines.at[0].number;
}

/* Text is what no kind of item claimed. */
static inline bool kind_is_text(const struct item_kind *kind)
{
    return kind == &text_kind;
}

/* Records of a trace that were passed over. */
struct record_tally {
    size_t count;
    uint32_t first_line;
};

static inline void tally_record(struct record_tally *tally, uint32_t line)
{
    if (tally->count++ == 0)
        tally->first_line = line;
}

/* Owns its items. Their text borrows from the source, which must outlive the doc. */
struct doc {
    const char *name;
    VEC(struct item) items; /* in the order of their first lines */
    bool is_log;            /* then it holds no text items */
    bool collapsed;         /* a web page took its indentation */
    size_t skipped_lines;   /* of chatter */
    index_vec ranks;        /* that tag any line, chatter too; may hold one twice */
    /* These are set only by doc_read_guards. */
    bool ends_mid_line, is_trace;
    bool is_worker;      /* a trace of a process that multiprocessing or pytest-xdist started */
    bool has_cache_miss; /* in a log, which does not say why */
    VEC(const struct event *) events; /* in the order in which they ended */
    VEC(const struct cost *) costs;
    struct slice release;    /* the first that a trace names */
    bool traces_cuda_graphs; /* its release records the CUDA graphs that a compile skips */
    struct record_tally corrupt, unknown;
    struct arena arena;
};

/* Finds and parses the items of `source`. Call doc_free whatever this returns. */
bool doc_read(struct doc *doc, const struct source *source, struct error *err);
/* The same for only the guard sets, failures and events of `path`, or of standard input for "-". It
 * reads piece by piece and keeps nothing else, so the doc borrows only the name. */
bool doc_read_guards(struct doc *doc, const char *path, struct error *err);
void doc_free(struct doc *doc);
/* The last step of reading: it parses each item, and marks the reports that repeat another. */
bool doc_parse(struct doc *doc, struct error *err);
void doc_mark_repeats(struct doc *doc);

/* The first line of the first item that lacks its start or end; 0 if the input just ends in the
 * middle of a line; NONE if it looks whole. */
uint32_t doc_cut_off_at(const struct doc *doc);
/* Whether it holds anything but text. */
bool doc_has_items(const struct doc *doc);
/* Whether some graph or output code in it lacks its end. */
bool doc_is_cut_off(const struct doc *doc);
#endif
