/* What the files of this folder share. */
#ifndef RANKS_INTERNAL_H
#define RANKS_INTERNAL_H
#include "compare/check/groups.h"
#include "compare/ranks/ranks.h"

enum schedule_kind { SCHEDULE_COLLECTIVES, SCHEDULE_EXECUTION, SCHEDULE_KINDS };

/* What a trace records of the order in which a rank runs things: the collectives of one graph, or
 * the graphs themselves. It is no item, since only ranks of one run have to agree on it. */
struct schedule {
    enum schedule_kind kind;
    struct origin origin;
    const char *file;
    VEC(struct line) entries; /* operators, or compile ids */
    bool from_cache;          /* then it has none: the graph was not scheduled in this run */
    bool ended;               /* the cache's record of this graph has been read */
    uint32_t graph;           /* among those of its compile on its rank: forward 0, backward 1 */
};

typedef VEC(struct schedule) schedule_vec;

static inline bool is_graph_of(const struct schedule *schedule, struct slice compile_id)
{
    return schedule->kind == SCHEDULE_COLLECTIVES &&
           slice_equal(schedule->origin.compile_id, compile_id);
}

struct rank {
    uint32_t number;  /* or NONE */
    const char *file; /* of its first item or schedule; NULL if it has only tagged chatter */
    uint32_t process; /* of the same, or 0 */
    struct item_list items;
    schedule_vec schedules;
    bool hit_cache; /* for some graph */
};

struct schedule_mismatch {
    enum schedule_kind kind;
    struct slice compile_id;
    size_t position;          /* of the first difference, from 1 */
    struct line entry[SIDES]; /* there; zeroed on a side that has ended */
    struct slice words;       /* a sentence, unescaped */
};

/* How two ranks differ. `diff.arena` holds all of it, and the caller frees that. */
struct rank_diff {
    struct diff diff;
    VEC(struct schedule_mismatch) mismatches;
};

/* records.c: appends the schedules of `source`. A line that is not understood is an entry. */
void schedules_read(struct arena *arena, const struct source *source, schedule_vec *schedules);
/* By kind: the name of its record in a trace. */
extern const char *const schedule_records[];

/* read.c: "rank 1", "process 4127" or a file. With `in_full`, "rank 1 (train.log)". */
const char *rank_name(struct arena *arena, const struct rank *rank, bool in_full);

/* schedules.c: adds a mismatch and a section for each schedule that differs. */
void diff_schedules(struct rank_diff *result, const struct rank *const ranks[SIDES]);

/* cache.c: whether a rank took this graph of this compile from Inductor's cache. */
bool took_from_cache(const struct rank *rank, struct slice compile_id, uint32_t graph);
/* Sets `items` to those of the ranks, less the stages that a cache hit spared the other rank. */
void drop_cached_stages(struct arena *arena, const struct rank *const ranks[SIDES],
                        struct item_list items[SIDES]);

/* divergence.c: compares two ranks, by their places in `ranks->all`. */
bool rank_compare(const struct ranks *ranks, size_t expected, size_t actual,
                  struct rank_diff *result, struct error *err);
/* Frees `result`, which starts zeroed, and compares rank `++ranks->compared` with the first. A
 * graph that the first took from the cache, and so did not print, is compared with the first rank
 * that compiled it. False after the last rank, or once `ranks->failed` is set. */
bool ranks_next(struct ranks *ranks, struct rank_diff *result, struct error *err);
/* The compile in which the ranks first differ; empty if that is unknown. */
struct slice diverges_at(const struct rank_diff *result);
#endif
