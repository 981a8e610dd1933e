#include "graphdiff/settings.h"

#include "compare/rules/rules.h"

#define AT(field) offsetof(struct settings, field)

static const struct option_spec options[] = {
    {.help = "What counts as a difference"},
    {OPTION_FLAG, 0, "unordered", NULL, AT(compare.unordered),
     "accept another order of independent, pure nodes"},
    {OPTION_FLAG, 0, "equivalent", NULL, AT(compare.equivalent),
     "accept graphs proved to compute the same"},
    {OPTION_SET, 0, "ignore", IGNORE_CHOICES, AT(ignored),
     "leave these out; separate several with commas"},
    {OPTION_SET, 0, "only", ONLY_CHOICES, AT(compare.selection.only),
     "compare just the items of this kind"},
    {OPTION_FLAG, 0, "strict", NULL, AT(compare.strict),
     "a facet that only one side prints is a difference"},
    {OPTION_FLAG, 0, "exact", NULL, AT(compare.exact), "compare the bytes, as expecttest does"},
    {OPTION_TEXT, 0, "rules", "FILE", AT(rules_path),
     "scrubs, aliases, assertions: graphdiff-rules(5)"},

    {.help = "The report"},
    {OPTION_WORD, 0, "format", "text|json|side|dot|" DOCUMENTS "|junit|github", AT(format),
     "how to write it (text)"},
    {OPTION_NUMBER, 'U', "context", "N", AT(report.context), "lines around each change (2)"},
    {OPTION_NUMBER, 'W', "width", "N", AT(report.width),
     "columns of --format=side (the terminal's)"},
    {OPTION_FLAG, 0, "expand", NULL, AT(report.expand), "fold and shorten nothing"},
    {OPTION_CHOICE, 0, "color", COLOUR_CHOICES, AT(colour), "when to use colour (auto)"},
    {OPTION_FLAG, 'q', "quiet", NULL, AT(quiet), "no report, only the exit status"},

    {.help = "Logs"},
    {OPTION_NAME, 0, "ranks", .help = "compare every rank of a run with the first"},
    {OPTION_NAME, 0, "passes", .help = "show what each compiler pass changed"},
    {OPTION_TEXT, 0, "rank", "N", AT(compare.selection.rank), "only the items of this rank"},
    {OPTION_TEXT, 0, "compile-id", "ID", AT(compare.selection.compile_id),
     "only the items of this compile (0/1) or frame (0)"},

    {.help = "Many goldens"},
    {OPTION_TEXT, 0, "suite", "FILE", AT(suite), "run the cases of a YAML suite"},
    {OPTION_NUMBER, 'j', "jobs", "N", AT(jobs), "goldens at a time (1); 0 for one per core"},
    {OPTION_TEXT, 0, "shard", "I/N", AT(shard), "run only part I of N, from 1"},
    {OPTION_TEXT, 0, "from-log", "FILE", AT(from_log), "take the actuals from a failed test run"},
    {OPTION_TEXT, 0, "root", "DIR", AT(root), "the checkout that holds those goldens (.)"},
    {OPTION_FLAG, 0, "goldens", NULL, AT(goldens), "compare the inline goldens of two test files"},

    {.help = "Rewriting goldens"},
    {OPTION_FLAG, 0, "accept", NULL, AT(accept), "write the actual over each golden that differs"},
    {OPTION_FLAG, 0, "review", NULL, AT(review), "the same, but ask about each"},
    {OPTION_FLAG, 0, "only-equal", NULL, AT(only_equal),
     "from a log, only those with the same program"},
    {OPTION_FLAG, 0, "only-harmless", NULL, AT(only_harmless),
     "only those proved to compute the same"},
    {OPTION_FLAG, 0, "force", NULL, AT(force), "also accept what looks like a crash or a slip"},

    {.help = "Looking at one file"},
    {OPTION_NAME, 0, "inspect", .help = "list its items, and outline each graph"},
    {OPTION_NAME, 0, "normalize", .help = "print it in a canonical form"},

    {.help = "Selecting nodes, with --inspect"},
    {OPTION_TEXT, 0, "node", "NAME", AT(query.node), "that node or input"},
    {OPTION_TEXT, 0, "op", "REGEX", AT(query.op), "the calls whose operator matches"},
    {OPTION_TEXT, 0, "module", "PATH", AT(query.module), "a module; also narrows a comparison"},
    {OPTION_FLAG, 0, "casts", NULL, AT(query.casts), "where the floating type changes"},
    {OPTION_TEXT, 0, "largest", "N", AT(query.largest), "the N tensors of the most bytes"},
    {OPTION_FLAG, 0, "saved", NULL, AT(query.saved), "what a log's forward saves for backward"},
    {OPTION_TEXT, 0, "up", "N", AT(query.up), "also what feeds them, within N edges or all"},
    {OPTION_TEXT, 0, "down", "N", AT(query.down), "also what uses them, within N edges or all"},

    {.help = "For the Python module"},
    {OPTION_TEXT, 0, "call", "FILE", AT(call), "where the golden is in its test file"},
    {OPTION_TEXT, 0, "verdict", "FILE", AT(verdict), "append facts about the verdict to it"},

    {.help = "Other"},
    {OPTION_NAME, 'h', "help", .help = "show this help"},
    {OPTION_NAME, 0, "version", .help = "show the version"},
};
static const char about[] =
    "Compare printed torch.fx graphs as programs, and report only the real edits.\n"
    "A file named - is standard input, and LOG:LINE is the item at that line of a log.\n";

static const char examples[] =
    "\nExamples:\n"
    "  graphdiff expected.txt actual.txt\n"
    "  python dump.py | graphdiff --unordered --ignore=strides,devices expected.txt -\n"
    "  graphdiff --inspect --node=softmax_1 --up=3 model.txt\n"
    "  graphdiff --accept test_export.py:120 actual.txt\n"
    "  gh run view --log-failed | graphdiff --from-log - --accept --only-equal\n"
    "  graphdiff --suite goldens.yaml -j8 --format=junit > report.xml\n"
    "\nExit status: 0 equal, 1 different, 2 trouble. See graphdiff(1).\n";

/* Sets of options that several modes use. */
#define COMPARING " unordered equivalent ignore strict rules compile-id "
#define SHOWING " context width expand color "
#define ONE_VERDICT COMPARING SHOWING " only exact rank quiet "
#define ACCEPTING " accept review force only-harmless "
#define SELECTORS " node op module casts largest saved up down "
#define BATCH_FORMATS "text json side " DOCUMENTS " junit github"

static const struct mode modes[] = {
    {.option = "passes",
     .usage = "--passes RUN [OTHER_RUN]",
     .operands = {1, 2},
     .options = COMPARING SHOWING "rank quiet",
     .formats = "text json " DOCUMENTS,
     .run = run_passes},
    {.option = "ranks",
     .usage = "--ranks LOG... | --ranks TORCH_TRACE_DIR",
     .operands = {1, SIZE_MAX},
     .options = COMPARING SHOWING "only quiet",
     .formats = "text side json",
     .run = run_ranks},
    {.option = "inspect",
     .usage = "--inspect FILE | --inspect TORCH_TRACE_DIR",
     .operands = {1, 1},
     .options = SELECTORS "only rank compile-id expand color",
     .formats = "text json dot " DOCUMENTS,
     .run = run_inspect},
    {.option = "normalize",
     .usage = "--normalize FILE",
     .operands = {1, 1},
     .options = "",
     .formats = "text",
     .run = run_normalize},
    {.option = "suite",
     .usage = "--suite FILE",
     .options = ONE_VERDICT ACCEPTING "jobs shard",
     .formats = BATCH_FORMATS,
     .run = run_batch},
    {.option = "from-log",
     .usage = "--from-log FILE",
     .options = ONE_VERDICT ACCEPTING "jobs root only-equal",
     .formats = BATCH_FORMATS,
     .run = run_batch},
    {.option = "goldens",
     .fits = is_call_from_git,
     .name = "git's diff driver",
     .operands = {1, SIZE_MAX},
     .options = COMPARING SHOWING "only exact rank jobs",
     .formats = "text side",
     .run = run_git_driver},
    {.option = "goldens",
     .usage = "--goldens OLD.py NEW.py",
     .operands = {2, 2},
     .options = ONE_VERDICT ACCEPTING "jobs",
     .formats = BATCH_FORMATS,
     .run = run_batch},
    {.option = "call",
     .operands = {2, 2},
     .options = ONE_VERDICT "accept force module",
     .formats = "text json side dot html",
     .run = run_pair},
    {.option = "verdict",
     .operands = {2, 2},
     .options = ONE_VERDICT "module",
     .formats = "text json side dot html",
     .run = compare_files},
    {.fits = names_two_folders,
     .name = "two folders",
     .usage = "EXPECTED_DIR ACTUAL_DIR",
     .operands = {2, 2},
     .options = ONE_VERDICT ACCEPTING "jobs shard",
     .formats = BATCH_FORMATS " dot",
     .run = run_folders},
    {.name = "two files",
     .usage = "EXPECTED ACTUAL | TEST.py:LINE ACTUAL",
     .operands = {2, 2},
     .options = ONE_VERDICT ACCEPTING "module",
     .formats = BATCH_FORMATS " dot",
     .run = run_pair},
};

static const struct option_constraint constraints[] = {
    {"unordered equivalent ignore only rank compile-id", EXCLUDES, "exact"},
    {"review", EXCLUDES,
     "quiet module format=json format=dot format=" DOCUMENTS " format=junit format=github"},
    {"only-harmless", EXCLUDES, "only-equal exact"},
    {"module", EXCLUDES, "format=junit format=github"},
};

static const struct interface interface = {
    {options, COUNT_OF(options)}, modes, COUNT_OF(modes), constraints,
    COUNT_OF(constraints),        about, examples};

/* What the tables cannot check: values, and an accept that the environment asks for. */
static enum status run(const struct mode *mode, struct settings *settings)
{
    struct error err;
    diff_options_ignore(&settings->compare, settings->ignored);
    if (settings->compare.waivers && !settings->compare.equivalent)
        return program_usage("--ignore=detach and --ignore=checks go with --equivalent");
    if (!selection_is_valid(&settings->compare.selection, &err))
        return program_usage("%s", err.text);
    if ((settings->force || settings->only_equal) && !wants_to_accept(settings) &&
        !settings->review)
        return program_usage("--force and --only-equal go with --accept or --review");
    if (settings->only_harmless && !wants_to_accept(settings) && !settings->review)
        return program_usage("--only-harmless goes with --accept or --review");
    struct rules rules = {0};
    settings->compare.rules = settings->rules_path ? &rules : NULL;
    settle_report_options(settings);
    const bool loaded = !settings->rules_path || rules_load(&rules, settings->rules_path, &err);
    const enum status status = loaded ? mode->run(settings) : program_trouble(&err);
    rules_free(&rules);
    return status;
}

int main(int argc, char **argv)
{
    program_start("graphdiff");
    struct arena arena = {0};
    struct settings settings = {.format = "text", .report.context = 2, .jobs = 1};
    enum status status;
    const struct mode *mode =
        mode_choose(&interface, argc, argv, &settings, &arena, &settings.operands, &status);
    if (mode)
        status = run(mode, &settings);
    arena_free(&arena);
    return program_finish(status);
}
