/* The modes that read whole runs. --passes shows the stages of one, or the stage at which two part;
 * --ranks compares every rank with the first. */
#include "graphdiff/settings.h"

#include "compare/ranks/ranks.h"
#include "compare/rules/rules.h"
#include "compare/stages/reports.h"
#include "read/item/address.h"

/* If an operand is LOG:LINE, it says so and returns false. */
static bool names_whole_runs(const struct settings *settings)
{
    for (size_t i = 0; i < settings->operands.len; i++) {
        if (address_names_item(settings->operands.at[i])) {
            program_usage("%s is one item, but this mode reads whole runs; --compile-id narrows it",
                          settings->operands.at[i]);
            return false;
        }
    }
    return true;
}

/* One file of rules often serves a suite as well, so its assertions are no reason to refuse it. */
static void mention_assertions(const struct rules *rules)
{
    const struct rule *first = rules ? rules->of_kind[RULE_ASSERTION].at : NULL;
    if (first)
        program_say("%s:%u: --passes checks no assertions", first->place.file, first->place.line);
}

static enum status show_one(const struct settings *settings, const struct pipeline *run)
{
    struct error err;
    if (!pipeline_has_steps(run, &err))
        return program_trouble(&err);
    if (format_is(settings, "json")) {
        passes_json(stdout, run);
        return STATUS_OK;
    }
    struct document document = new_document(settings);
    if (document.width == 0 && writes_text(settings))
        document.width = program_terminal_width();
    passes_report(&document, run, &settings->report);
    document_mark(&document, BLOCK_END);
    return STATUS_OK;
}

static enum status show_two(const struct settings *settings, const struct pipeline runs[SIDES])
{
    struct divergence divergence;
    struct error err;
    const bool found = divergence_find(&divergence, runs, &err);
    if (found && !settings->quiet && format_is(settings, "json")) {
        divergence_json(stdout, &divergence);
    } else if (found && !settings->quiet) {
        struct document document = new_document(settings);
        divergence_report(&document, &divergence, &settings->report);
        document_mark(&document, BLOCK_END);
    }
    const enum status verdict = divergence.first_compile ? STATUS_DIFFERENT : STATUS_OK;
    arena_free(&divergence.arena);
    return found ? verdict : program_trouble(&err);
}

enum status run_passes(const struct settings *settings)
{
    const char *const *paths = settings->operands.at;
    if (settings->operands.len == SIDES && strcmp(paths[0], "-") == 0 && strcmp(paths[1], "-") == 0)
        return program_usage("only one run can be standard input");
    if (settings->quiet && settings->operands.len == 1)
        return program_usage("--passes has no verdict on one run, so --quiet needs two");
    if (!names_whole_runs(settings))
        return STATUS_TROUBLE;
    mention_assertions(settings->compare.rules);
    struct pipeline runs[SIDES] = {0};
    struct error err;
    bool read = true;
    for (size_t i = 0; read && i < settings->operands.len; i++)
        read = pipeline_read(&runs[i], paths[i], &settings->compare, &err);
    const enum status status = !read                         ? program_trouble(&err)
                               : settings->operands.len == 1 ? show_one(settings, runs)
                                                             : show_two(settings, runs);
    for (int side = 0; side < SIDES; side++)
        pipeline_free(&runs[side]);
    return status;
}

static void warn_of_files(const struct ranks *ranks)
{
    for (size_t i = 0; i < ranks->left_out.len; i++)
        program_say("warning: %s names no rank, and is not compared", ranks->left_out.at[i]);
    for (size_t i = 0; i < ranks->named.len; i++) {
        const input_vec files = ranks->named.at[i].files;
        if (files.len > 1)
            program_say("warning: rank %u is in %zu files, which are read as one: %s, %s%s",
                        ranks->named.at[i].rank, files.len, files.at[0], files.at[1],
                        files.len > 2 ? ", ..." : "");
    }
}

static bool show_ranks(const struct settings *settings, struct ranks *ranks, struct error *err)
{
    if (settings->quiet)
        return ranks_count_diverged(ranks, err);
    if (format_is(settings, "json"))
        return ranks_report_json(ranks, stdout, err);
    struct document document = new_document(settings);
    return ranks_report(ranks, &document, &settings->report, err);
}

enum status run_ranks(const struct settings *settings)
{
    if (!names_whole_runs(settings))
        return STATUS_TROUBLE;
    struct ranks ranks;
    struct error err;
    const bool read =
        ranks_read(&ranks, settings->operands.at, settings->operands.len, &settings->compare, &err);
    warn_of_files(&ranks);
    const bool done = read && show_ranks(settings, &ranks, &err);
    ranks_free(&ranks);
    if (!done)
        return program_trouble(&err);
    return ranks.diverged > 0 ? STATUS_DIFFERENT : STATUS_OK;
}
