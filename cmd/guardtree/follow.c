#include "guardtree/settings.h"

#include "runs/ui/terminal.h"

#include <signal.h>
#include <unistd.h>

static volatile sig_atomic_t interrupts;

static void count_interrupt(int signal_number)
{
    (void)signal_number;
    interrupts++;
}

/* Ctrl-C also reaches the program that writes into a pipe, whose last words are worth the wait. */
static bool is_interrupted(const struct follow *follow)
{
    return interrupts > (follow_has_open_pipe(follow) ? 1 : 0);
}

static void print_news(const struct settings *settings, const struct follow *follow,
                       size_t *printed)
{
    struct arena arena = {0};
    struct sheet sheet = {&arena, settings->width};
    const bool wraps = *printed < follow->news_list.all.len && isatty(STDOUT_FILENO);
    for (; *printed < follow->news_list.all.len; ++*printed)
        news_put(&sheet, &follow->news_list.all.at[*printed], wraps);
    sheet_print(&sheet, stdout, program_wants_colour(settings->colour));
    fflush(stdout);
    arena_free(&arena);
}

/* After the browser, a pipe is still read to its end: a job must not die of a key press. */
static bool reads_on(const struct settings *settings, const struct follow *follow, bool browsed)
{
    if (settings->job)
        return !job_has_ended(settings->job);
    return !is_interrupted(follow) && !ferror(stdout) && (!browsed || follow_has_open_pipe(follow));
}

/* The job of --run has the terminal and the signals, so its events are lines among its own. */
static void watch(const struct settings *settings, struct follow *follow, bool browses)
{
    if (!settings->job)
        sigaction(SIGINT,
                  &(struct sigaction){.sa_handler = count_interrupt, .sa_flags = SA_RESTART}, NULL);
    const struct browsing browsing = {&settings->filter, program_wants_colour(settings->colour),
                                      .follow = follow, is_interrupted};
    const bool browsed = browses && !settings->job && terminal_browse(browsing);
    size_t printed = browsed ? follow->news_list.all.len : 0;
    if (browsed && follow_has_open_pipe(follow) && !is_interrupted(follow))
        program_say("reading the pipe to its end; Ctrl-C stops the job");
    while (!follow->ended && reads_on(settings, follow, browsed)) {
        follow_step(follow, -1);
        print_news(settings, follow, &printed);
    }
    if (!settings->job)
        signal(SIGINT, SIG_DFL);
    follow_end(follow);
    print_news(settings, follow, &printed);
    if (printed > 0 && !browsed)
        putchar('\n');
}

bool follow_inputs(const struct settings *settings, bool browses, struct follow *follow,
                   struct run *run)
{
    follow_begin(follow, settings->operands.at, settings->operands.len, &settings->selection);
    follow->remembers = settings->check;
    watch(settings, follow, browses);
    follow_run(follow, run);
    return !follow->failed && run_has_content(run, &follow->err);
}
