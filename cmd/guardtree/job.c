/* --run: the trace of a command is the input of whatever mode was chosen. */
#include "guardtree/settings.h"

#include "base/core/walk.h"
#include "runs/gate/baseline.h"

#include <sys/stat.h>

static void say_nothing_compiled(const struct job *job)
{
    if (job->failure[0])
        program_say("%s before it compiled anything", job->failure);
    else
        program_say(
            "%s compiled nothing: no function under torch.compile ran, or TORCH_TRACE did not "
            "reach it, as in a container or before PyTorch 2.3",
            job->argv[0]);
}

bool finish_job(struct job *job)
{
    job_wait(job);
    if (!job_remove_empty_folder(job))
        return true;
    say_nothing_compiled(job);
    return false;
}

bool take_job_result(const struct job *job, struct run *run)
{
    if (!job)
        return true;
    run->job_failure = job->failure;
    if (run->compiles.all.len == 0)
        say_nothing_compiled(job);
    return run->compiles.all.len > 0;
}

/* A pipe can be read only once. */
static bool is_a_run(const char *path, const struct selection *selection, struct error *err)
{
    struct stat status;
    if (strcmp(path, "-") == 0 ||
        (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)))
        return true;
    struct run run;
    const bool read = run_read(&run, &path, 1, selection, err);
    run_free(&run);
    return read;
}

/* A wrong file is better found now than after the job. */
static bool has_other_inputs(const struct settings *settings, struct arena *arena,
                             struct error *err)
{
    struct baseline baseline;
    if (settings->against)
        return is_a_run(settings->operands.at[0], &settings->selection, err);
    return !settings->baseline || settings->accept ||
           baseline_read(arena, settings->baseline, &baseline, err);
}

enum status run_job(struct settings *settings, enum status (*show)(const struct settings *),
                    struct arena *arena)
{
    struct job *job = settings->job = ARENA_NEW(arena, struct job, 1);
    /* Where stdout is for a program to read, the job's output must stay out of it. */
    *job = (struct job){settings->command,
                        .yields_stdout = settings->plan || !format_is(settings, "text")};
    struct error err;
    if (!has_other_inputs(settings, arena, &err) || !job_make_folder(job, arena, &err))
        return program_trouble(&err);
    program_say("tracing %s into %s", job->argv[0], job->folder);
    if (!job_start(job, &err))
        return program_trouble(&err);
    VEC_PUSH(arena, settings->operands, job->folder);
    if (!settings->follow && !finish_job(job))
        return STATUS_TROUBLE;
    const enum status status = show(settings);
    if (!path_is_folder(job->folder))
        return STATUS_TROUBLE;
    program_say("%s%sthe trace is kept in %s", job->failure, job->failure[0] ? "; " : "",
                job->folder);
    return job->failure[0] && status == STATUS_OK ? STATUS_TROUBLE : status;
}
