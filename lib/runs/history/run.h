/* What some inputs record: guard sets and failures, linked into one history, and compiles. */
#ifndef HISTORY_RUN_H
#define HISTORY_RUN_H
#include "read/item/run_files.h"
#include "read/item/select.h"
#include "runs/history/compiles.h"
#include "runs/history/history.h"

/* A folder with a file of this name holds one run, however its processes followed each other. */
#define ONE_RUN_MARK ".one-run"

/* What was left out of a folder. */
struct earlier_runs {
    const char *folder;
    size_t runs, files;
};

typedef VEC(struct earlier_runs) earlier_runs_vec;

/* Of the selected compiles. */
struct run_totals {
    size_t compiles, failed, timed;
    double seconds; /* with the backward graphs */
    double phases[TIME_PHASES];
    uint32_t caches[CACHES][CACHE_RESULTS];
};

struct selected_break {
    uint32_t index; /* among the breaks of `compiles` */
    size_t times;   /* in the selected compiles */
};

/* Must stay where it is. */
struct run {
    struct run_files files;
    const char *name;          /* of the file or folder, if only one was given; else NULL */
    const char *job_failure;   /* as in a job, if the run is one's; else NULL */
    earlier_runs_vec left_out; /* of the folders that hold several runs */
    struct history history;
    index_vec entries, recompiles; /* the selected ones; links may lead to others */
    struct compiles compiles;
    index_vec selected_compiles;
    VEC(struct selected_break) selected_breaks;
    struct run_totals totals;
    struct selection selection;
    bool has_log;
    bool has_trace;  /* so it has every compile, with its time */
    bool *is_traced; /* by doc: it is a trace, or a trace has each process that compiles in it */
    struct arena arena;
};

/* Reads files, and the latest run of each folder. It fails if they hold nothing about compiling, or
 * nothing that is selected. Call run_free whatever this returns. */
bool run_read(struct run *run, const char *const *paths, size_t count,
              const struct selection *selection, struct error *err);
void run_free(struct run *run);

/* The two steps of run_read that follow the reading, for a run with its docs and its selection. */
void run_assemble(struct run *run);
bool run_has_content(const struct run *run, struct error *err);

/* latest.c: frees and removes the traces of all but the latest run in each folder among `paths`.
 * The result lives in the arena of `files`. */
earlier_runs_vec keep_latest_runs(struct run_files *files, const char *const *paths, size_t count);

/* In the selected cache entries. */
size_t run_guards(const struct run *run);
/* "the program crashed: ValueError: ...". */
struct slice crash_words(struct arena *arena, const struct input_event *crash);
/* How the program came to a bad end: the failure of its job, or its first crash. May be empty. */
struct slice run_failure(struct arena *arena, const struct run *run);
/* The first resume function of the selected compiles, or NULL. It proves a graph break, but not
 * where or how many: a break in a callee gives each of its callers one. */
const struct input_event *run_first_resume(const struct run *run);
#endif
