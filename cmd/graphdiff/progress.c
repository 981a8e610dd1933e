/* Judges a batch with a progress line on a terminal, and stops its commands at an interrupt. */
#include "graphdiff/settings.h"

#include "base/core/thread.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { TICK_MILLISECONDS = 100 };

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
static atomic_int interrupted;

struct progress {
    uint64_t tick; /* of the last drawing, or of the start */
    bool drawn;
};

static void note_interrupt(int signal_number)
{
    interrupted = signal_number;
}

static void draw(void *context, size_t done, size_t failed, size_t total)
{
    struct progress *progress = context;
    const uint64_t tick = clock_milliseconds() / TICK_MILLISECONDS;
    if (tick == progress->tick)
        return;
    *progress = (struct progress){tick, true};
    fprintf(stderr, "\r%zu/%zu goldens, %zu failed\033[K", done, total, failed);
}

void judge_with_progress(const struct settings *settings, struct batch *batch)
{
    bool has_commands = false;
    for (size_t i = 0; i < batch->goldens.len; i++)
        has_commands |= batch->goldens.at[i].command != NULL;
    /* Commands are in process groups of their own, which the terminal's signals do not reach. */
    for (size_t i = 0; has_commands && i < COUNT_OF(interrupts); i++)
        if (signal(interrupts[i], note_interrupt) == SIG_IGN)
            signal(interrupts[i], SIG_IGN);

    const char *terminal = getenv("TERM");
    const bool shows = batch->goldens.len > 1 && !settings->quiet && isatty(STDERR_FILENO) &&
                       !(terminal && strcmp(terminal, "dumb") == 0);
    struct progress progress = {has_commands ? 0 : clock_milliseconds() / TICK_MILLISECONDS, false};
    if (shows && has_commands)
        draw(&progress, 0, 0, batch->goldens.len);
    const uint32_t jobs = settings->jobs ? settings->jobs : (uint32_t)sysconf(_SC_NPROCESSORS_ONLN);
    batch->judging = (struct judging){jobs, &interrupted, shows ? draw : NULL, &progress,
                                      format_needs_batch(settings) ? &settings->report : NULL};
    batch_judge(batch);
    batch->judging.context = NULL;
    if (progress.drawn)
        fputs("\r\033[K", stderr);

    for (size_t i = 0; has_commands && i < COUNT_OF(interrupts); i++)
        if (signal(interrupts[i], SIG_DFL) == SIG_IGN)
            signal(interrupts[i], SIG_IGN);
    if (interrupted)
        raise(interrupted);
}
