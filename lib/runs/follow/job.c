#include "runs/follow/job.h"

#include "base/core/walk.h"
#include "runs/history/run.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): POSIX has it in no header */

/* Schedulers such as Slurm use the last two to ask for a checkpoint. */
static const int passed_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};

/* A handler can only reach a global. */
static struct {
    volatile sig_atomic_t target, was_stopped, was_interrupted;
    struct sigaction before[COUNT_OF(passed_signals)];
} relay;

/* The terminal sends Ctrl-C to the whole process group, so the job has that one already. A hangup
 * may reach only the leader of the session. */
static void pass_on(int signal_number, siginfo_t *info, void *context)
{
    (void)context;
    const int saved = errno;
    const bool from_process = info->si_code == SI_USER || info->si_code == SI_QUEUE;
    if (relay.target > 0 && (from_process ? info->si_pid != relay.target : signal_number == SIGHUP))
        kill(relay.target, signal_number);
    if (signal_number == SIGTERM || signal_number == SIGHUP)
        relay.was_stopped = true;
    if (signal_number == SIGINT || signal_number == SIGQUIT)
        relay.was_interrupted = true;
    errno = saved;
}

/* A signal that is ignored, as under nohup, stays so for both. */
static void start_relay(pid_t target)
{
    relay.target = target;
    relay.was_stopped = relay.was_interrupted = false;
    for (size_t i = 0; i < COUNT_OF(passed_signals); i++) {
        sigaction(passed_signals[i], NULL, &relay.before[i]);
        if (relay.before[i].sa_handler != SIG_IGN)
            sigaction(
                passed_signals[i],
                &(struct sigaction){.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART},
                NULL);
    }
}

static void end_relay(void)
{
    relay.target = 0;
    for (size_t i = 0; i < COUNT_OF(passed_signals); i++)
        sigaction(passed_signals[i], &relay.before[i], NULL);
}

/* The path is absolute, since the job may change its directory. */
bool job_make_folder(struct job *job, struct arena *arena, struct error *err)
{
    const char *parent = getenv("TMPDIR");
    char here[4096];
    parent = parent && *parent ? parent : "/tmp";
    parent = path_join(arena, getcwd(here, sizeof here) ? here : ".", slice_of(parent));
    char *folder = (char *)path_join(arena, parent, SLICE("guardtree-XXXXXX"));
    if (!mkdtemp(folder))
        return error_from_errno(err, parent, "make a folder for the trace");
    job->folder = folder;
    const char *mark = path_join(arena, folder, SLICE(ONE_RUN_MARK));
    const int fd = open(mark, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    return (fd >= 0 && close(fd) == 0) || error_from_errno(err, mark, "create");
}

/* Returns an errno. PyTorch prefers TORCH_DTRACE, its more detailed trace, where that is set. */
static int spawn(struct job *job, const sigset_t *mask)
{
    if (setenv("TORCH_TRACE", job->folder, true) != 0 ||
        (getenv("TORCH_DTRACE") && setenv("TORCH_DTRACE", job->folder, true) != 0))
        return errno;
    sigset_t ignored_here;
    sigemptyset(&ignored_here);
    sigaddset(&ignored_here, SIGXFSZ);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setsigdefault(&attributes, &ignored_here);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (job->yields_stdout)
        posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    const int failure = posix_spawnp(&job->id, job->argv[0], &actions, &attributes,
                                     (char *const *)job->argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

/* For the usual slips in typing a command. */
static const char *advice_on(struct slice program)
{
    if (slice_starts(program, "-"))
        return "; guardtree's own options go before --run";
    if (slice_has_byte(program, ' '))
        return "; no shell reads it, so leave out the quotes, or write sh -c '...'";
    if (slice_has_byte(program, '='))
        return "; no shell reads it, so set the variable before guardtree";
    return slice_ends(program, ".py") ? "; put python before it" : "";
}

bool job_start(struct job *job, struct error *err)
{
    /* Where SIGCHLD is ignored, the job's status would be lost. */
    signal(SIGCHLD, SIG_DFL);
    /* A signal that comes meanwhile waits for the relay. */
    sigset_t held, mask;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(passed_signals); i++)
        sigaddset(&held, passed_signals[i]);
    sigprocmask(SIG_BLOCK, &held, &mask);
    const int failure = spawn(job, &mask);
    if (!failure)
        start_relay(job->id);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    if (!failure)
        return true;
    job->id = 0;
    job_remove_empty_folder(job);
    return error_set(err, place_at(job->argv[0], 0), "cannot run: %s%s", strerror(failure),
                     advice_on(slice_of(job->argv[0])));
}

/* A training loop may catch Ctrl-C, save and exit with 0, but it has not run to its end. */
static void describe_end(struct job *job, int status)
{
    const char *name = job->argv[0];
    if (WIFSIGNALED(status))
        snprintf(job->failure, sizeof job->failure, "%.128s was ended by signal %d (%s)", name,
                 WTERMSIG(status), strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status) != 0)
        snprintf(job->failure, sizeof job->failure, "%.128s exited with status %d", name,
                 WEXITSTATUS(status));
    else if (job->was_stopped || relay.was_interrupted)
        snprintf(job->failure, sizeof job->failure, "%.128s was told to stop", name);
}

static bool reap(struct job *job, int flags)
{
    if (job->id == 0)
        return true;
    int status = 0;
    const pid_t ended = waitpid(job->id, &status, flags);
    if (ended == 0 || (ended < 0 && errno == EINTR))
        return false;
    end_relay();
    job->id = 0;
    job->was_stopped = relay.was_stopped;
    describe_end(job, status);
    return true;
}

bool job_has_ended(struct job *job)
{
    return reap(job, WNOHANG);
}

void job_wait(struct job *job)
{
    while (!reap(job, 0))
        continue;
}

bool job_remove_empty_folder(const struct job *job)
{
    struct arena arena = {0};
    struct error err;
    slice_list files = {0};
    const bool removed = walk_files(&arena, job->folder, 1, &files, &err) && files.len == 0 &&
                         unlink(path_join(&arena, job->folder, SLICE(ONE_RUN_MARK))) == 0 &&
                         rmdir(job->folder) == 0;
    arena_free(&arena);
    return removed;
}
