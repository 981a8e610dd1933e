/* PyTorch never clears a TORCH_TRACE folder, and a trace does not name its run. So the runs in a
 * folder are told apart by their times and their ranks. */
#include "runs/history/run.h"

#include "base/core/walk.h"
#include "read/item/event.h"

#include <unistd.h>

/* In microseconds. No run imports PyTorch and reaches a compile within a second of the last. */
#define SECOND UINT64_C(1000000)
#define YEAR (SECOND * 366 * 24 * 60 * 60)

/* The process that wrote one trace. */
struct process {
    struct doc *doc;
    uint64_t from, to;
    uint32_t rank;
    bool is_helper; /* it compiles no frame, or is a worker without a rank */
};

typedef VEC(struct process) process_vec;

static struct process process_of(struct doc *doc)
{
    struct process process = {doc, UINT64_MAX, 0, NONE};
    bool compiles = false;
    for (size_t i = 0; i < doc->events.len; i++) {
        const struct event *event = doc->events.at[i];
        if (event->time == 0)
            continue;
        if (process.to == 0)
            process.from = event->time;
        process.to = event->time + (event->time + YEAR / 2 < process.from ? YEAR : 0);
        if (event->origin.rank != NONE)
            process.rank = event->origin.rank;
        compiles |= event->kind == EVENT_START || event->kind == EVENT_END;
    }
    process.is_helper = !compiles || (doc->is_worker && process.rank == NONE);
    return process;
}

/* A record has no year, so January follows a December beside it. */
static void pass_new_year(process_vec processes)
{
    uint64_t last = 0;
    for (size_t i = 0; i < processes.len; i++)
        last = processes.at[i].from > last ? processes.at[i].from : last;
    for (struct process *p = processes.at; p < processes.at + processes.len; p++) {
        if (p->from + YEAR / 2 < last) {
            p->from += YEAR;
            p->to += YEAR;
        }
    }
}

static int latest_end_first(const void *left, const void *right)
{
    const struct process *a = left, *b = right;
    return ORDER(b->to, a->to);
}

static bool lies_in(struct slice path, const char *folder)
{
    const struct slice parent = path_folder(path);
    return slice_is(parent, folder) || slice_is(slice_upto(parent, parent.len - 1), folder);
}

static process_vec processes_in(struct arena *arena, struct run_files *files, const char *folder)
{
    process_vec processes = {0};
    for (struct doc *doc = files->docs; doc < files->docs + files->count; doc++) {
        if (!doc->is_trace || !lies_in(slice_of(doc->name), folder))
            continue;
        const struct process process = process_of(doc);
        if (process.to > 0)
            VEC_PUSH(arena, processes, process);
    }
    pass_new_year(processes);
    VEC_SORT(processes, latest_end_first);
    return processes;
}

/* Ranks may take turns to compile, but no run has a rank twice. */
static bool has_rank(const struct process *first, const struct process *end, uint32_t rank)
{
    for (const struct process *p = first; p < end; p++)
        if (!p->is_helper && (rank == NONE || p->rank == NONE || p->rank == rank))
            return true;
    return false;
}

/* Returns the last process of the run before that of `first`, or `end`. `boundary` is then halfway
 * between the two runs, so that a helper goes with the nearer one. */
static const struct process *run_before(const struct process *first, const struct process *end,
                                        uint64_t *boundary)
{
    uint64_t earliest = UINT64_MAX, start = 0;
    const struct process *before_pause = NULL;
    for (const struct process *p = first; p < end; p++) {
        if (p->is_helper)
            continue;
        if (earliest != UINT64_MAX && p->to + SECOND < earliest) {
            before_pause = p;
            start = earliest;
        }
        if (before_pause && has_rank(first, before_pause, p->rank)) {
            *boundary = before_pause->to + (start - before_pause->to) / 2;
            return before_pause;
        }
        earliest = p->from < earliest ? p->from : earliest;
    }
    return end;
}

/* A doc that is freed has no name. */
static struct earlier_runs free_earlier(process_vec processes, const char *folder)
{
    struct earlier_runs earlier = {folder};
    const struct process *end = processes.at + processes.len;
    uint64_t latest_start = 0, boundary = 0;
    for (const struct process *p = processes.at; (p = run_before(p, end, &boundary)) < end;)
        if (earlier.runs++ == 0)
            latest_start = boundary;
    for (const struct process *p = processes.at; p < end; p++) {
        if (p->to < latest_start) {
            doc_free(p->doc);
            earlier.files++;
        }
    }
    return earlier;
}

earlier_runs_vec keep_latest_runs(struct run_files *files, const char *const *paths, size_t count)
{
    struct arena scratch = {0};
    earlier_runs_vec left_out = {0};
    for (size_t i = 0; i < count; i++) {
        if (!path_is_folder(paths[i]) ||
            access(path_join(&scratch, paths[i], SLICE(ONE_RUN_MARK)), F_OK) == 0)
            continue;
        const process_vec processes = processes_in(&scratch, files, paths[i]);
        const struct earlier_runs earlier =
            processes.len > 1 ? free_earlier(processes, paths[i]) : (struct earlier_runs){0};
        if (earlier.runs > 0)
            VEC_PUSH(&files->arena, left_out, earlier);
    }
    size_t kept = 0;
    for (size_t i = 0; i < files->count; i++)
        if (files->docs[i].name)
            files->docs[kept++] = files->docs[i];
    files->count = kept;
    arena_free(&scratch);
    return left_out;
}
