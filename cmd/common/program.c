#include "common/program.h"

#include "base/core/escape.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

static const char *own_name = "";

/* Large inputs are mapped, so one that shrinks raises SIGBUS. */
static void input_shrank(int signal_number)
{
    (void)signal_number;
    static const char message[] = ": an input shrank while it was read\n";
    if (write(STDERR_FILENO, own_name, strlen(own_name)) > 0 &&
        write(STDERR_FILENO, message, sizeof message - 1) < 0)
        errno = 0;
    _exit(STATUS_TROUBLE);
}

void program_start(const char *name)
{
    own_name = name;
    sigaction(SIGBUS, &(struct sigaction){.sa_handler = input_shrank}, NULL);
    /* A file-size limit then shows as a failed write. */
    signal(SIGXFSZ, SIG_IGN);
#ifdef __GLIBC__
    /* Scratch memory comes and goes; handing it back each time costs a fault for every page. */
    mallopt(M_MMAP_THRESHOLD, 4 * 1024 * 1024);
    mallopt(M_TRIM_THRESHOLD, 32 * 1024 * 1024);
#endif
}

int program_finish(enum status status)
{
    const bool lost_earlier = ferror(stdout);
    errno = 0;
    if (fflush(stdout) == 0 && !lost_earlier)
        return (int)status;
    program_say("standard output: cannot write: %s", errno ? strerror(errno) : "output was lost");
    return STATUS_TROUBLE;
}

const char *program_name(void)
{
    return own_name;
}

__attribute__((format(printf, 1, 0))) static void say(const char *format, va_list args)
{
    char message[4096];
    vsnprintf(message, sizeof message, format, args);
    struct arena arena = {0};
    const struct slice line = escape_copy(&arena, slice_of(message), ESCAPE_TERMINAL);
    fflush(stdout);
    fprintf(stderr, "%s: %.*s\n", own_name, SLICE_ARGS(line));
    arena_free(&arena);
}

void program_say(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    say(format, args);
    va_end(args);
}

enum status program_trouble(const struct error *err)
{
    program_say("%s", err->text);
    return STATUS_TROUBLE;
}

enum status program_usage(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    say(format, args);
    va_end(args);
    fprintf(stderr, "Try '%s --help' for usage.\n", own_name);
    return STATUS_TROUBLE;
}

/* git says so when its pager stands between us and the terminal. */
static bool writes_to_git_pager(void)
{
    const char *in_use = getenv("GIT_PAGER_IN_USE");
    struct stat out;
    return in_use && slice_among(slice_of(in_use), "true yes on 1") &&
           fstat(STDOUT_FILENO, &out) == 0 && S_ISFIFO(out.st_mode);
}

bool program_wants_colour(enum colour_choice choice)
{
    if (choice != COLOUR_AUTO)
        return choice == COLOUR_ALWAYS;
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return !(no_colour && *no_colour) && !(terminal && strcmp(terminal, "dumb") == 0) &&
           (isatty(STDOUT_FILENO) || writes_to_git_pager());
}

uint32_t program_terminal_width(void)
{
    enum { WITHOUT_TERMINAL = 160 };
    const char *columns = getenv("COLUMNS");
    uint32_t width = 0;
    if (columns && slice_to_u32(slice_of(columns), &width) && width > 0)
        return width;
    struct winsize size;
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
        if (ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
            return size.ws_col;
    return WITHOUT_TERMINAL;
}
