#include "base/input/command.h"

#include "base/core/thread.h"
#include "base/input/source.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

/* A child that cannot start sends its errno through the last pipe. */
enum { OUT, ERR, STREAMS, FAILURE = STREAMS, PIPES };
enum { READ_END, WRITE_END, ENDS };
enum { BLOCK = 16 * 1024, KEPT_OF_STDERR = 600, LONGEST_WAIT_MS = 100 };

struct child {
    pid_t id;
    struct pollfd streams[STREAMS]; /* -1 once they end */
    struct buf *output;
    char complaint[KEPT_OF_STDERR + BLOCK];
    size_t complaint_len;
    int status;
};

static void close_stream(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

/* Its ends close on exec, and are none of the standard streams even if those are closed. */
static bool open_pipe(int ends[ENDS])
{
    int plain[ENDS];
    if (pipe(plain) != 0)
        return false;
    for (int end = 0; end < ENDS; end++) {
        ends[end] = fcntl(plain[end], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        close(plain[end]);
    }
    return ends[READ_END] >= 0 && ends[WRITE_END] >= 0;
}

/* In a process group of its own, so that its children can be killed with it. */
static _Noreturn void become(const struct command *command, int pipes[PIPES][ENDS])
{
    signal(SIGXFSZ, SIG_DFL);
    close(STDIN_FILENO);
    if (setpgid(0, 0) == 0 && open("/dev/null", O_RDONLY) == STDIN_FILENO &&
        dup2(pipes[OUT][WRITE_END], STDOUT_FILENO) >= 0 &&
        dup2(pipes[ERR][WRITE_END], STDERR_FILENO) >= 0 && chdir(command->folder) == 0)
        execvp(command->argv[0], (char *const *)command->argv);
    const int failure = errno;
    _exit(write(pipes[FAILURE][WRITE_END], &failure, sizeof failure) < 0 ? 126 : 127);
}

/* Returns an errno. The lock keeps another thread's child from inheriting a half-made pipe. */
static int fork_with_pipes(const struct command *command, int pipes[PIPES][ENDS], pid_t *id)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    const bool piped = open_pipe(pipes[OUT]) && open_pipe(pipes[ERR]) && open_pipe(pipes[FAILURE]);
    *id = piped ? fork() : -1;
    if (*id == 0)
        become(command, pipes);
    const int failure = *id < 0 ? errno : 0;
    for (int i = 0; i < PIPES; i++)
        close_stream(&pipes[i][WRITE_END]);
    pthread_mutex_unlock(&lock);
    return failure;
}

static void reap(pid_t id)
{
    while (waitpid(id, NULL, 0) < 0 && errno == EINTR)
        continue;
}

/* Returns an errno, or 0 once the program runs. */
static int start(const struct command *command, struct child *child)
{
    int pipes[PIPES][ENDS] = {{-1, -1}, {-1, -1}, {-1, -1}};
    int failure = fork_with_pipes(command, pipes, &child->id);
    if (!failure) {
        while (read(pipes[FAILURE][READ_END], &failure, sizeof failure) < 0 && errno == EINTR)
            continue;
        if (failure)
            reap(child->id);
    }
    close_stream(&pipes[FAILURE][READ_END]);
    for (int stream = 0; stream < STREAMS; stream++)
        child->streams[stream] = (struct pollfd){.fd = pipes[stream][READ_END], .events = POLLIN};
    return failure;
}

static void read_stream(struct child *child, int stream)
{
    char block[BLOCK];
    const ssize_t got = read(child->streams[stream].fd, block, sizeof block);
    if (got == 0 || (got < 0 && errno != EINTR))
        close_stream(&child->streams[stream].fd);
    if (got <= 0)
        return;
    if (stream == OUT) {
        buf_add(child->output, (struct slice){block, (size_t)got});
        return;
    }
    memcpy(child->complaint + child->complaint_len, block, (size_t)got);
    const size_t len = child->complaint_len + (size_t)got;
    child->complaint_len = len < KEPT_OF_STDERR ? len : KEPT_OF_STDERR;
    memmove(child->complaint, child->complaint + len - child->complaint_len, child->complaint_len);
}

/* Returns whether a stream had anything to say. */
static bool read_streams(struct child *child, int wait_ms)
{
    if (poll(child->streams, STREAMS, wait_ms) <= 0)
        return false;
    for (int stream = 0; stream < STREAMS; stream++)
        if (child->streams[stream].revents)
            read_stream(child, stream);
    return true;
}

/* It is done once its stdout has ended and it has exited; a worker may hold stderr for longer. */
static bool follow(const struct command *command, struct child *child, const atomic_int *stop,
                   struct error *err)
{
    const struct place program = place_at(command->argv[0], 0);
    const double deadline = (double)clock_milliseconds() + 1000.0 * command->seconds;
    for (int wait_ms = 1;;) {
        const bool writing = child->streams[OUT].fd >= 0;
        const pid_t ended = writing ? 0 : waitpid(child->id, &child->status, WNOHANG);
        if (ended != 0)
            return ended > 0 || error_from_errno(err, program.file, "wait for it");
        if (*stop)
            return error_set(err, program, "interrupted");
        if ((double)clock_milliseconds() > deadline)
            return error_set(err, program, "killed at the timeout of %u s", command->seconds);
        if (child->output->len > MAX_INPUT_BYTES)
            return source_too_large(err, program.file);
        if (!read_streams(child, writing ? LONGEST_WAIT_MS : wait_ms) && wait_ms < LONGEST_WAIT_MS)
            wait_ms *= 2;
    }
}

static bool check_status(const struct command *command, struct child *child, struct error *err)
{
    const bool exited = WIFEXITED(child->status);
    if (exited && WEXITSTATUS(child->status) == 0)
        return true;
    /* A few reads empty the pipe, and end even if a worker keeps filling it. */
    for (int i = 0; i < 8 && read_streams(child, 0); i++)
        continue;
    struct slice said = {child->complaint, child->complaint_len}, first_line;
    slice_eat_suffix(&said, "\n");
    if (child->complaint_len == KEPT_OF_STDERR)
        slice_cut(said, "\n", &first_line, &said);
    return error_set(err, place_at(command->argv[0], 0), "%s %d%s%.*s",
                     exited ? "exited with status" : "ended by signal",
                     exited ? WEXITSTATUS(child->status) : WTERMSIG(child->status),
                     said.len ? "\n" : "", SLICE_ARGS(said));
}

bool command_run(const struct command *command, const atomic_int *stop, struct buf *output,
                 struct error *err)
{
    struct child child = {.output = output};
    errno = start(command, &child);
    bool succeeded = false;
    if (errno) {
        error_from_errno(err, command->argv[0], "run");
    } else if (follow(command, &child, stop, err)) {
        succeeded = check_status(command, &child, err);
    } else {
        kill(-child.id, SIGKILL);
        reap(child.id);
    }
    for (int stream = 0; stream < STREAMS; stream++)
        close_stream(&child.streams[stream].fd);
    return succeeded;
}
