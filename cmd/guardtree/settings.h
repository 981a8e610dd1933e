/* The command line of guardtree, and the views that act on it. */
#ifndef GUARDTREE_SETTINGS_H
#define GUARDTREE_SETTINGS_H
#include "base/core/options.h"
#include "base/render/document.h"
#include "common/program.h"
#include "runs/follow/follow.h"
#include "runs/follow/job.h"
#include "runs/gate/limits.h"

struct settings {
    struct selection selection;
    struct guard_filter filter;
    const char *kind, *source, *format;
    struct limits limits; /* NONE where not given */
    bool print, summary, plan, why, stats, diff, check, follow, against;
    const char *baseline;
    bool accept;
    uint32_t colour, width;
    operand_vec operands;
    const char **command; /* of --run, or NULL */
    struct job *job;      /* that runs it */
};

static inline bool format_is(const struct settings *settings, const char *name)
{
    return strcmp(settings->format, name) == 0;
}

/* Starts the command, adds its trace to the operands, and calls `show`: once the job has ended, or
 * with --follow at once. */
enum status run_job(struct settings *settings, enum status (*show)(const struct settings *),
                    struct arena *arena);
/* Waits for the job. False, with a message, if it left no trace. */
bool finish_job(struct job *job);
/* Tells the run how its job ended, if there is one. False, with a message, if it has no compile. */
bool take_job_result(const struct job *job, struct run *run);
/* Names the folders whose earlier runs were left out. */
void say_left_out(const struct run *run);

/* Writes the chosen views to stdout, and returns the verdict of --check. */
enum status print_views(const struct settings *settings, const struct findings *findings);
/* For stdout, in the chosen format. */
struct document document_for(const struct settings *settings);
/* Compares the two operands. */
enum status show_against(const struct settings *settings);
enum status write_chrome(const struct settings *settings);
enum status accept_baseline(const struct settings *settings, const struct findings *findings);
/* Appends what the run has and the baseline lacks. It fails if that cannot be read. */
bool check_baseline(const struct settings *settings, const struct findings *findings,
                    struct gate_verdict *verdict, struct error *err);
/* Shows events until the inputs end or the user has had enough, and then gives the whole run. Free
 * `run` and then `follow`, whatever this returns; `follow` has the error. */
bool follow_inputs(const struct settings *settings, bool browses, struct follow *follow,
                   struct run *run);
#endif
