#include "graphdiff/settings.h"

#include "diff/rules.h"
#include "item/address.h"

#define AT(field) offsetof(struct settings, field)

static const struct option_spec options[] = {
    {.help = "What counts as a difference"},
    {OPTION_FLAG, 0, "unordered", NULL, AT(compare.unordered),
     "accept another order of independent, pure nodes"},
    {OPTION_SET, 0, "ignore", FACET_CHOICES, AT(compare.ignored),
     "leave these out; separate several with commas"},
    {OPTION_SET, 0, "only", ONLY_CHOICES, AT(compare.selection.only),
     "compare just the items of this kind"},
    {OPTION_FLAG, 0, "strict", NULL, AT(compare.strict),
     "a facet that only one side prints is a difference"},
    {OPTION_FLAG, 0, "exact", NULL, AT(compare.exact), "compare the bytes, as expecttest does"},
    {OPTION_TEXT, 0, "rules", "FILE", AT(rules_path),
     "scrubs, aliases, assertions: graphdiff-rules(5)"},

    {.help = "The report"},
    {OPTION_CHOICE, 0, "format", FORMAT_CHOICES, AT(format), "how to write it (text)"},
    {OPTION_NUMBER, 'U', "context", "N", AT(report.context), "lines around each change (2)"},
    {OPTION_NUMBER, 'W', "width", "N", AT(report.width),
     "columns of --format=side (the terminal's)"},
    {OPTION_FLAG, 0, "expand", NULL, AT(report.expand), "fold and shorten nothing"},
    {OPTION_CHOICE, 0, "color", COLOUR_CHOICES, AT(colour), "when to use colour (auto)"},
    {OPTION_FLAG, 'q', "quiet", NULL, AT(quiet), "no report, only the exit status"},

    {.help = "Logs"},
    {OPTION_FLAG, 0, "ranks", NULL, AT(ranks), "compare every rank of a run with the first"},
    {OPTION_FLAG, 0, "passes", NULL, AT(passes), "show what each compiler pass changed"},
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
    {OPTION_FLAG, 0, "force", NULL, AT(force), "also accept what looks like a crash or a slip"},
    {OPTION_TEXT, 0, "call", "FILE", AT(call), "where the golden is, from the Python module"},

    {.help = "Looking at one file"},
    {OPTION_FLAG, 0, "inspect", NULL, AT(inspect), "list its items, and outline each graph"},
    {OPTION_FLAG, 0, "normalize", NULL, AT(normalize), "print it in a canonical form"},

    {.help = "Selecting nodes, with --inspect"},
    {OPTION_TEXT, 0, "node", "NAME", AT(query.node), "that node or input"},
    {OPTION_TEXT, 0, "op", "REGEX", AT(query.op), "the calls whose operator matches"},
    {OPTION_TEXT, 0, "module", "PATH", AT(query.module), "a module; also narrows a comparison"},
    {OPTION_FLAG, 0, "casts", NULL, AT(query.casts), "where the floating type changes"},
    {OPTION_TEXT, 0, "largest", "N", AT(query.largest), "the N tensors of the most bytes"},
    {OPTION_FLAG, 0, "saved", NULL, AT(query.saved), "what a log's forward saves for backward"},
    {OPTION_TEXT, 0, "up", "N", AT(query.up), "also what feeds them, within N edges or all"},
    {OPTION_TEXT, 0, "down", "N", AT(query.down), "also what uses them, within N edges or all"},

    {.help = "Other"},
    {OPTION_FLAG, 'h', "help", NULL, AT(help), "show this help"},
    {OPTION_FLAG, 0, "version", NULL, AT(version), "show the version"},
};
static const struct option_table table = {options, COUNT_OF(options)};

static const char usage[] =
    "Usage: graphdiff [OPTION]... EXPECTED ACTUAL\n"
    "       graphdiff [OPTION]... TEST.py:LINE ACTUAL\n"
    "       graphdiff [OPTION]... EXPECTED_DIR ACTUAL_DIR\n"
    "       graphdiff [OPTION]... --inspect FILE | --inspect TORCH_TRACE_DIR\n"
    "       graphdiff [OPTION]... --suite FILE | --from-log FILE | --goldens OLD.py NEW.py\n"
    "       graphdiff [OPTION]... --ranks LOG... | --ranks TORCH_TRACE_DIR\n"
    "       graphdiff [OPTION]... --passes RUN [OTHER_RUN]\n"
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

static const char *selector_misuse(const struct settings *settings)
{
    struct query others = settings->query;
    others.module = NULL;
    if (settings->inspect && !settings->ranks && !settings->passes)
        return NULL;
    if (query_selects(&others) || query_widens(&others))
        return "--node, --op, --casts, --largest, --saved, --up and --down go with --inspect";
    if (settings->query.module && (settings->normalize || settings->ranks || settings->passes))
        return "--module goes with --inspect, or with a comparison of two files";
    return NULL;
}

static enum status run(const struct settings *settings)
{
    if (settings->help) {
        fputs(usage, stdout);
        options_help(table, stdout);
        fputs(examples, stdout);
        return STATUS_OK;
    }
    if (settings->version) {
        program_print_version();
        return STATUS_OK;
    }
    const struct selection *selection = &settings->compare.selection;
    struct error err;
    if (!selection_is_valid(selection, &err))
        return program_usage("%s", err.text);
    if (selection_narrows(selection) && (settings->compare.exact || settings->normalize))
        return program_usage(
            "--only, --rank and --compile-id go with neither --exact nor --normalize");
    if (selector_misuse(settings))
        return program_usage("%s", selector_misuse(settings));
    for (size_t i = 0; (settings->passes || settings->ranks) && i < settings->operands.len; i++)
        if (address_names_item(settings->operands.at[i]))
            return program_usage("%s is one item, but %s reads whole runs; --compile-id narrows it",
                                 settings->operands.at[i],
                                 settings->passes ? "--passes" : "--ranks");
    if (settings->passes)
        return run_passes(settings);
    if (settings->ranks)
        return run_ranks(settings);
    if (settings->inspect)
        return run_inspect(settings);
    if (settings->normalize)
        return run_normalize(settings);
    return run_comparison(settings);
}

static enum status run_with_rules(struct settings *settings)
{
    struct rules *rules = NULL;
    struct error err;
    if (settings->rules_path && !rules_load(&rules, settings->rules_path, &err))
        return program_trouble(&err);
    settings->compare.rules = rules;
    const enum status status = run(settings);
    rules_free(rules);
    return status;
}

int main(int argc, char **argv)
{
    program_start("graphdiff");
    struct arena arena = {0};
    struct settings settings = {.report.context = 2, .jobs = 1};
    struct error err;
    const bool parsed =
        options_parse(table, argc, argv, &settings, &arena, &settings.operands, &err);
    settings.report.module = settings.query.module;
    settings.report.colour = program_wants_colour(settings.colour);
    const enum status status = parsed ? run_with_rules(&settings) : program_usage("%s", err.text);
    arena_free(&arena);
    return program_finish(status);
}
