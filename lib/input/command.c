#include "input/command.h"

#include "input/source.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { OUT, ERR, STREAMS };
enum { BLOCK = 16 * 1024, KEPT_OF_STDERR = 600, LONGEST_WAIT_MS = 100 };

struct child {
    pid_t id;
    struct pollfd streams[STREAMS]; /* -1 once they end */
    struct buf *output;
    char complaint[KEPT_OF_STDERR + BLOCK];
    size_t complaint_len;
    int status;
};

/* In a process group of its own, so that its children can be killed with it. Returns an errno. */
static int spawn(const struct command *command, int pipes[STREAMS][2], pid_t *id)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t defaults;
    sigemptyset(&defaults);
    sigaddset(&defaults, SIGXFSZ);
    if (posix_spawn_file_actions_init(&actions) || posix_spawnattr_init(&attributes) ||
        posix_spawn_file_actions_adddup2(&actions, pipes[OUT][1], STDOUT_FILENO) ||
        posix_spawn_file_actions_adddup2(&actions, pipes[ERR][1], STDERR_FILENO) ||
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0) ||
        posix_spawn_file_actions_addchdir_np(&actions, command->folder))
        out_of_memory();
    posix_spawnattr_setsigdefault(&attributes, &defaults);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    const int failure = posix_spawnp(id, command->argv[0], &actions, &attributes,
                                     (char *const *)command->argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

static void close_stream(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static int start(const struct command *command, struct child *child)
{
    int pipes[STREAMS][2] = {{-1, -1}, {-1, -1}};
    const bool piped = pipe2(pipes[OUT], O_CLOEXEC) == 0 && pipe2(pipes[ERR], O_CLOEXEC) == 0;
    const int failure = piped ? spawn(command, pipes, &child->id) : errno;
    for (int stream = 0; stream < STREAMS; stream++) {
        close_stream(&pipes[stream][1]);
        child->streams[stream] = (struct pollfd){.fd = pipes[stream][0], .events = POLLIN};
    }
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

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* It is done once its stdout has ended and it has exited; a worker may hold stderr for longer. */
static bool follow(const struct command *command, struct child *child, const atomic_int *stop,
                   struct error *err)
{
    const struct place program = place_at(command->argv[0], 0);
    const double deadline = seconds_now() + command->seconds;
    for (int wait_ms = 1;;) {
        const bool writing = child->streams[OUT].fd >= 0;
        const pid_t ended = writing ? 0 : waitpid(child->id, &child->status, WNOHANG);
        if (ended != 0)
            return ended > 0 || error_from_errno(err, program.file, "wait for it");
        if (*stop)
            return error_set(err, program, "interrupted");
        if (seconds_now() > deadline)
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
        while (waitpid(child.id, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    for (int stream = 0; stream < STREAMS; stream++)
        close_stream(&child.streams[stream].fd);
    return succeeded;
}
