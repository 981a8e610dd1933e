/* The command line of graphdiff, and the modes that act on it. */
#ifndef GRAPHDIFF_SETTINGS_H
#define GRAPHDIFF_SETTINGS_H
#include "common/modes.h"
#include "compare/inspect/query.h"
#include "compare/report/comparison.h"
#include "goldens/batch/batch.h"

struct settings {
    struct diff_options compare;
    struct report_options report;
    struct query query;
    const char *rules_path, *format;
    uint32_t ignored, colour;
    bool quiet;
    bool accept, review, force, only_equal, only_harmless, goldens;
    const char *suite, *from_log, *root, *shard, *call, *verdict;
    uint32_t jobs;
    operand_vec operands;
};

static inline bool format_is(const struct settings *settings, const char *name)
{
    return strcmp(settings->format, name) == 0;
}

/* "-", or an item of it. */
bool is_standard_input(const char *path);
/* Never writes to either, whatever the environment says. */
enum status compare_files(const struct settings *settings);
enum status run_pair(const struct settings *settings);
/* A suite, a log, two versions of a test file, or else one pair as a batch of one. */
enum status run_batch(const struct settings *settings);
bool names_two_folders(const struct settings *settings);
enum status run_folders(const struct settings *settings);
bool is_call_from_git(const struct settings *settings);
enum status run_git_driver(const struct settings *settings);
enum status run_normalize(const struct settings *settings);
enum status run_passes(const struct settings *settings);
enum status run_ranks(const struct settings *settings);
enum status run_inspect(const struct settings *settings);

/* Fills in the report's options that follow from the format and the terminal. */
void settle_report_options(struct settings *settings);
/* Whether the chosen format is one for a terminal. */
bool writes_text(const struct settings *settings);
/* Whether it is one that only a batch has, even of a single golden. */
bool format_needs_batch(const struct settings *settings);
/* On stdout, in the chosen format. The caller ends it. */
struct document new_document(const struct settings *settings);
void show_batch(const struct settings *settings, const struct batch *batch);
/* Writes one comparison to stdout in the chosen format, and its caveats to stderr. */
void show_diff(const struct settings *settings, const struct diff *diff);

/* By --accept or EXPECTTEST_ACCEPT. */
bool wants_to_accept(const struct settings *settings);
void judge_with_progress(const struct settings *settings, struct batch *batch);
/* Accepts or reviews a judged batch, if that was asked for. */
bool accept_as_asked(const struct settings *settings, struct batch *batch, struct error *err);
/* With `say_trouble`, each cause of status 2 goes to stderr. */
enum status batch_status(const struct batch *batch, bool say_trouble);
#endif
