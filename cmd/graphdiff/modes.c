/* Picks the mode that compares, and refuses options that it would have to ignore. */
#include "graphdiff/settings.h"

static const char *misuse(const struct settings *settings)
{
    const bool writes = wants_to_accept(settings) || settings->review;
    if (!!settings->suite + !!settings->from_log + settings->goldens > 1)
        return "--suite, --from-log and --goldens exclude each other";
    if ((settings->suite || settings->from_log) && settings->operands.len > 0)
        return "--suite and --from-log take one file, and no other operand";
    if ((settings->root || settings->only_equal) && !settings->from_log)
        return "--root and --only-equal go with --from-log";
    if ((settings->force || settings->only_equal) && !writes)
        return "--force and --only-equal go with --accept or --review";
    if (settings->call && (settings->suite || settings->from_log || settings->goldens ||
                           settings->shard || settings->review))
        return "--call goes with one test file and one actual, and not with --review";
    if (settings->shard && (settings->from_log || settings->goldens))
        return "--shard divides a suite or two folders";
    if (settings->review &&
        (settings->quiet || (settings->format != FORMAT_TEXT && settings->format != FORMAT_SIDE)))
        return "--review shows text, so it takes neither --quiet nor this --format";
    if (settings->query.module && settings->review)
        return "--module does not go with --review, which shows every edit that it would write";
    if (settings->query.module && (settings->suite || settings->from_log || settings->goldens))
        return "--module narrows the report on one pair, and not on many goldens";
    if (settings->query.module &&
        (settings->format == FORMAT_JUNIT || settings->format == FORMAT_GITHUB))
        return "--module does not go with this --format";
    return NULL;
}

enum status run_comparison(const struct settings *settings)
{
    if (misuse(settings))
        return program_usage("%s", misuse(settings));
    if (settings->suite || settings->from_log)
        return run_batch(settings, settings->suite ? BATCH_SUITE : BATCH_LOG);
    if (!settings->goldens)
        return run_pair(settings);
    if (is_call_from_git(settings))
        return run_git_driver(settings);
    if (settings->operands.len != 2)
        return program_usage("--goldens needs two files, OLD.py and NEW.py");
    return run_batch(settings, BATCH_REWRITE);
}
