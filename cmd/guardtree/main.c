#include "guardtree/settings.h"

#include "common/modes.h"
#include "runs/ui/terminal.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#define AT(field) offsetof(struct settings, field)

static const struct option_spec options[] = {
    {.help = "Input, in place of files"},
    {OPTION_COMMAND, 0, "run", "COMMAND", AT(command),
     "trace this command; it takes the words after it"},

    {.help = "Views, in place of the browser"},
    {OPTION_FLAG, 0, "summary", NULL, AT(summary),
     "what is wrong with the run, the costliest first"},
    {OPTION_FLAG, 0, "plan", NULL, AT(plan), "the remedy, as a Python file: guardtree-plan(7)"},
    {OPTION_FLAG, 'p', "print", NULL, AT(print), "the recompiles, then each cache entry's guards"},
    {OPTION_FLAG, 'w', "why", NULL, AT(why), "each recompile, graph break and failure"},
    {OPTION_FLAG, 'd', "diff", NULL, AT(diff), "each cache entry against the one before it"},
    {OPTION_FLAG, 's', "stats", NULL, AT(stats), "guards by kind, source and line; duplicates"},
    {OPTION_FLAG, 0, "against", NULL, AT(against), "what got worse or better from OLD to NEW"},
    {OPTION_WORD, 0, "format", "text|json|" DOCUMENTS "|chrome", AT(format),
     "how to write it (text)"},
    {OPTION_NUMBER, 'W', "width", "N", AT(width), "columns for wrapped text (the terminal's)"},
    {OPTION_CHOICE, 0, "color", COLOUR_CHOICES, AT(colour), "when to use colour (auto)"},

    {.help = "What to show"},
    {OPTION_FLAG, 'f', "follow", NULL, AT(follow), "each event as it happens, then the summary"},
    {OPTION_TEXT, 0, "rank", "N", AT(selection.rank), "only this rank"},
    {OPTION_TEXT, 0, "compile-id", "ID", AT(selection.compile_id),
     "only this compile (0/1) or frame (0)"},
    {OPTION_TEXT, 0, "kind", "REGEX", AT(kind), "only guards of these kinds"},
    {OPTION_TEXT, 0, "source", "REGEX", AT(source), "only guards on these values"},
    {OPTION_FLAG, 0, "failing", NULL, AT(filter.failing), "only the paths to failed guards"},
    {OPTION_FLAG, 'a', "all", NULL, AT(filter.internal), "PyTorch's own guards too"},
    {OPTION_FLAG, 0, "expand", NULL, AT(filter.expand), "every repeated layer, and whole lists"},

    {.help = "A gate for CI"},
    {OPTION_FLAG, 0, "check", NULL, AT(check), "exit with 1 if a limit below is broken"},
    {OPTION_NUMBER, 0, "max-recompiles", "N", AT(limits.recompiles), "on any one rank (0)"},
    {OPTION_NUMBER, 0, "max-guards", "N", AT(limits.guards), "in any one cache entry"},
    {OPTION_FLAG, 0, "no-duplicates", NULL, AT(limits.no_duplicates),
     "no guard twice in a cache entry"},
    {OPTION_NUMBER, 0, "max-graph-breaks", "N", AT(limits.breaks),
     "lines at which the graph breaks"},
    {OPTION_FLAG, 0, "no-failures", NULL, AT(limits.no_failures), "no failed or skipped compile"},
    {OPTION_FLAG, 0, "no-cudagraph-problems", NULL, AT(limits.no_cuda_graph_problems),
     "none skipped, or recorded again and again"},
    {OPTION_TEXT, 0, "baseline", "FILE", AT(baseline), "nothing worse: guardtree-baseline(5)"},
    {OPTION_FLAG, 0, "accept", NULL, AT(accept), "write the run as that baseline"},

    {.help = "Other"},
    {OPTION_NAME, 'h', "help", .help = "show this help"},
    {OPTION_NAME, 0, "version", .help = "show the version"},
};

static const char about[] =
    "Show why torch.compile recompiled: the guard that failed, and what to do.\n"
    "Also show graph breaks, failed compiles and where the time went.\n"
    "On a terminal it opens a browser. Without a file it reads standard input.\n";

static const char examples[] =
    "\nExamples:\n"
    "  guardtree --run python train.py\n"
    "  TORCH_LOGS=guards,recompiles python train.py 2>&1 | guardtree\n"
    "  TORCH_TRACE=trace_dir python train.py; guardtree --summary trace_dir\n"
    "  guardtree --plan trace_dir > compile_plan.py\n"
    "  guardtree --why --rank 0 trace_dir\n"
    "  guardtree --follow trace_dir\n"
    "  guardtree --against trace_dir --run python train.py\n"
    "  guardtree --check --max-recompiles 2 train.log.gz\n"
    "\nExit status: 0 shown, 1 a limit was broken, 2 trouble. See guardtree(1).\n";

static bool compile_pattern(const char *typed, struct pattern **pattern, struct error *err)
{
    return !typed || pattern_compile_typed(pattern, slice_of(typed), err);
}

static bool limits_more_than_recompiles(const struct limits *limits)
{
    return limits->breaks != NONE || limits->no_failures || limits->guards != NONE ||
           limits->no_duplicates || limits->no_cuda_graph_problems;
}

/* A limit that is given is meant to be checked. */
static bool is_gate(const struct settings *settings)
{
    return settings->check || settings->baseline || settings->limits.recompiles != NONE ||
           limits_more_than_recompiles(&settings->limits);
}

static void fill_in_defaults(struct settings *settings)
{
    struct limits *limits = &settings->limits;
    limits->has_baseline = settings->baseline != NULL;
    settings->check = is_gate(settings);
    if (limits->recompiles == NONE && !limits->has_baseline) {
        limits->recompiles = 0;
        limits->recompiles_implied = limits_more_than_recompiles(limits);
    }
    settings->width = settings->width > 0 ? settings->width : program_terminal_width();
}

static void keep_reading(int signal_number)
{
    (void)signal_number;
}

/* Ctrl-C stops the training run that writes into the pipe, and its log so far is worth showing.
 * A second one ends guardtree too. */
static bool read_inputs(const struct settings *settings, struct run *run, struct error *err)
{
    struct stat input;
    struct sigaction before;
    sigaction(SIGINT, NULL, &before);
    if (strcmp(settings->operands.at[0], "-") == 0 && isatty(STDOUT_FILENO) && !settings->check &&
        fstat(STDIN_FILENO, &input) == 0 && S_ISFIFO(input.st_mode) && before.sa_handler == SIG_DFL)
        sigaction(SIGINT,
                  &(struct sigaction){.sa_handler = keep_reading,
                                      .sa_flags = (int)(SA_RESTART | SA_RESETHAND)},
                  NULL);
    const bool read =
        run_read(run, settings->operands.at, settings->operands.len, &settings->selection, err);
    sigaction(SIGINT, &before, NULL);
    return read;
}

static bool prints(const struct settings *settings)
{
    return settings->print || settings->summary || settings->why || settings->stats ||
           settings->diff || settings->plan || settings->check || !format_is(settings, "text");
}

static enum status show(const struct settings *settings, struct run *run)
{
    if (!take_job_result(settings->job, run))
        return STATUS_TROUBLE;
    say_left_out(run);
    const struct findings findings = findings_of(run);
    if (settings->accept)
        return accept_baseline(settings, &findings);
    if (!prints(settings) && !(settings->job && settings->job->was_stopped) &&
        terminal_browse((struct browsing){&settings->filter, program_wants_colour(settings->colour),
                                          &findings}))
        return STATUS_OK;
    return print_views(settings, &findings);
}

static enum status follow_and_show(const struct settings *settings)
{
    struct settings ending = *settings;
    /* The browser leaves the terminal to a job, and opens when that has ended. */
    const bool browses_after = settings->job && !prints(settings);
    ending.summary |= !(browses_after && isatty(STDOUT_FILENO)) &&
                      !(settings->print || settings->why || settings->stats || settings->diff);
    struct follow follow;
    struct run run;
    const bool read = follow_inputs(settings, !prints(settings), &follow, &run);
    enum status status = STATUS_TROUBLE;
    if (!settings->job || finish_job(settings->job))
        status = read ? show(&ending, &run) : program_trouble(&follow.err);
    run_free(&run);
    follow_free(&follow);
    return status;
}

static enum status read_and_show(const struct settings *settings)
{
    if (settings->follow)
        return follow_and_show(settings);
    struct run run;
    struct error err;
    const enum status status =
        read_inputs(settings, &run, &err) ? show(settings, &run) : program_trouble(&err);
    run_free(&run);
    return status;
}

static bool explains_guards(const struct settings *settings)
{
    return settings->why || is_gate(settings);
}

static bool has_command(const struct settings *settings)
{
    return settings->command != NULL;
}

#define SELECTING "run rank compile-id "
#define GATING                                                                                     \
    "check max-recompiles max-guards no-duplicates max-graph-breaks no-failures "                  \
    "no-cudagraph-problems baseline "
#define IN_TEXT SELECTING "follow width color "
#define VIEWING IN_TEXT GATING "summary why stats diff "
#define WHOLE_RUN SELECTING GATING "summary why stats diff print kind source failing all expand"
#define READS .operands = {0, SIZE_MAX}, .run = read_and_show
#define AGAINST                                                                                    \
    .options = SELECTING "width color expand", .formats = "text json " DOCUMENTS,                  \
    .run = show_against

/* Views can be combined, so of those given, the one that uses the most options decides. */
static const struct mode modes[] = {
    {"against", has_command, .usage = "--against OLD --run COMMAND [ARG]...", .operands = {1, 1},
     AGAINST},
    {"against", .usage = "--against OLD NEW", .operands = {2, 2}, AGAINST},
    {"format=chrome", .operands = {0, SIZE_MAX}, .options = SELECTING, .formats = "chrome",
     .run = write_chrome},
    {"accept", .options = SELECTING "baseline", .formats = "text", READS},
    {"plan", .options = SELECTING, .formats = "text", READS},
    {"format=json", .options = SELECTING GATING "summary why stats print kind source",
     .formats = "json", READS},
    {"format=" DOCUMENTS, .options = WHOLE_RUN, .formats = DOCUMENTS, READS},
    {"print", .options = IN_TEXT "kind source failing all expand", .formats = "text", READS},
    {"diff", .options = VIEWING "kind source all expand", .formats = "text", READS},
    {"stats", .options = VIEWING "kind source expand", .formats = "text", READS},
    {"summary", explains_guards, .options = VIEWING "kind source expand", .formats = "text", READS},
    {"summary", .options = VIEWING "expand", .formats = "text", READS},
    {"why", .options = VIEWING "kind source", .formats = "text", READS},
    {.fits = is_gate, .name = "a gate", .options = VIEWING "kind source", .formats = "text", READS},
    {.name = "the browser",
     .usage = "[FILE | TORCH_TRACE_DIR]... | --run COMMAND [ARG]...",
     .options = IN_TEXT "kind source failing all expand",
     .formats = "text",
     READS},
};

static const struct option_constraint constraints[] = {{"accept", NEEDS, "baseline"}};

static const struct interface interface = {
    {options, COUNT_OF(options)}, modes, COUNT_OF(modes), constraints,
    COUNT_OF(constraints),        about, examples};

/* What the tables cannot check: values, and whether there is an input. */
static enum status run_mode(const struct mode *mode, struct settings *settings, struct arena *arena)
{
    if (settings->command && settings->operands.len > 0 && !settings->against)
        return program_usage("--run takes the place of files such as %s", settings->operands.at[0]);
    const bool reads_stdin = settings->operands.len == 0 && !settings->command;
    if (reads_stdin && isatty(STDIN_FILENO))
        return program_usage("name a log or a trace, pipe one in, or use --run python train.py");
    if (reads_stdin)
        VEC_PUSH(arena, settings->operands, "-");
    struct error err;
    if (!selection_is_valid(&settings->selection, &err) ||
        !compile_pattern(settings->kind, &settings->filter.kind, &err) ||
        !compile_pattern(settings->source, &settings->filter.source, &err))
        return program_usage("%s", err.text);
    if (settings->baseline && strcmp(settings->baseline, "-") == 0)
        return program_usage("--baseline takes a file, not standard input");
    fill_in_defaults(settings);
    return settings->command ? run_job(settings, mode->run, arena) : mode->run(settings);
}

int main(int argc, char **argv)
{
    program_start("guardtree");
    struct arena arena = {0};
    struct settings settings = {.format = "text", .limits = {NONE, NONE, NONE}};
    enum status status;
    const struct mode *mode =
        mode_choose(&interface, argc, argv, &settings, &arena, &settings.operands, &status);
    if (mode)
        status = run_mode(mode, &settings, &arena);
    pattern_free(settings.filter.kind);
    pattern_free(settings.filter.source);
    arena_free(&arena);
    return program_finish(status);
}
