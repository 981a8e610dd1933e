/* The modes that gather goldens into a batch, and what they share: judge, accept, report. */
#include "graphdiff/settings.h"

#include "base/core/walk.h"
#include "goldens/accept/accept.h"
#include "goldens/batch/reports.h"
#include "goldens/batch/traces.h"
#include "goldens/suite/suite.h"
#include "goldens/testlog/testlog.h"
#include "goldens/versions/versions.h"
#include "read/item/address.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool wants_to_accept(const struct settings *settings)
{
    const char *variable = getenv("EXPECTTEST_ACCEPT");
    /* It is meant for test runs, and must not undo a commit under review or touch a log. */
    return settings->accept ||
           (variable && *variable && strcmp(variable, "0") != 0 && !settings->goldens &&
            !(settings->operands.len > 0 && address_names_item(settings->operands.at[EXPECTED])));
}

static bool reads_stdin(const struct settings *settings)
{
    const char *list = settings->suite ? settings->suite : settings->from_log;
    bool reads = list && strcmp(list, "-") == 0;
    for (size_t i = 0; i < settings->operands.len; i++)
        reads |= is_standard_input(settings->operands.at[i]);
    return reads;
}

static enum accept_scope scope_of(const struct settings *settings)
{
    return settings->only_harmless ? ACCEPT_HARMLESS
           : settings->only_equal  ? ACCEPT_EQUAL
                                   : ACCEPT_ALL;
}

static bool review(const struct settings *settings, struct batch *batch, struct error *err)
{
    FILE *answers = reads_stdin(settings) ? fopen("/dev/tty", "r") : stdin;
    if (!answers)
        return error_from_errno(err, "/dev/tty", "read the answers to --review");
    batch_review(batch, scope_of(settings), answers, stdout, &settings->report);
    const bool answered = !ferror(answers) || error_from_errno(err, "--review", "read an answer");
    if (answers != stdin)
        fclose(answers);
    return answered;
}

bool accept_as_asked(const struct settings *settings, struct batch *batch, struct error *err)
{
    if (!settings->review && !wants_to_accept(settings))
        return true;
    if (!settings->review)
        batch_choose(batch, scope_of(settings));
    else if (!review(settings, batch, err))
        return false;
    const struct golden *log =
        settings->accept || settings->review ? NULL : batch_exclude_logs(batch);
    if (log)
        program_say(
            "%s: not written, since EXPECTTEST_ACCEPT leaves logs alone; --accept writes them",
            log->path);
    batch_accept(batch, settings->force);
    return true;
}

static bool report_reaches_stderr(const struct settings *settings)
{
    struct stat out, err;
    return !settings->quiet && writes_text(settings) && fstat(STDOUT_FILENO, &out) == 0 &&
           fstat(STDERR_FILENO, &err) == 0 && out.st_dev == err.st_dev && out.st_ino == err.st_ino;
}

enum status batch_status(const struct batch *batch, bool say_trouble)
{
    enum status status = batch_count_failures(batch) ? STATUS_DIFFERENT : STATUS_OK;
    VEC_EACH (const struct golden, golden, batch->goldens) {
        if (!batch_has_trouble_with(batch, golden))
            continue;
        status = STATUS_TROUBLE;
        const int first_line = (int)strcspn(golden->reason, "\n");
        if (say_trouble && golden->command_failed)
            program_say("%s: %.*s", golden->name, first_line, golden->reason);
        else if (say_trouble)
            program_say("%s", golden->reason);
    }
    return status;
}

static bool gather(const struct settings *settings, struct batch *batch, struct error *err)
{
    const char *const *paths = settings->operands.at;
    switch (batch->kind) {
    case BATCH_PAIR:
        return batch_add_pair(batch, paths[EXPECTED], paths[ACTUAL], err);
    case BATCH_FOLDERS:
        return batch_add_folders(batch, paths[EXPECTED], paths[ACTUAL], err);
    case BATCH_SUITE:
        return batch_add_suite(batch, settings->suite, err);
    case BATCH_LOG:
        return batch_add_log(batch, settings->from_log, settings->root ? settings->root : ".", err);
    case BATCH_VERSIONS:
        return batch_add_versions(batch, paths, paths, NULL, err);
    }
    return false;
}

/* `traces` is NULL unless it is what to compare. */
static enum status run_goldens(const struct settings *settings, enum batch_kind kind,
                               const struct traces *traces)
{
    struct batch batch = {.kind = kind, .options = settings->compare};
    if (format_is(settings, "dot"))
        return program_usage("--format=dot draws one pair of inputs");
    if (settings->shard && !shard_parse(settings->shard, &batch.shard))
        return program_usage("--shard takes I/N with I from 1 to N, not '%s'", settings->shard);

    struct error err;
    if (traces)
        batch_add_traces(&batch, traces);
    bool done = traces || gather(settings, &batch, &err);
    if (done)
        judge_with_progress(settings, &batch);
    done = done && accept_as_asked(settings, &batch, &err);
    if (done && kind == BATCH_LOG && batch.goldens.len == 0)
        program_say("%s: no golden failed in this log", settings->from_log);
    struct document document = new_document(settings);
    if (done && settings->review)
        batch_report_after_review(&document, &batch);
    else if (done && !settings->quiet)
        show_batch(settings, &batch);
    const enum status status =
        done ? batch_status(&batch, !report_reaches_stderr(settings)) : program_trouble(&err);
    batch_free(&batch);
    return status;
}

static enum status run_traces(const struct settings *settings, struct traces *traces)
{
    if (settings->shard || settings->review || settings->accept)
        return program_usage("two TORCH_TRACE folders are compared as two runs, which cannot be "
                             "accepted, reviewed or sharded");
    if (format_needs_batch(settings))
        return run_goldens(settings, BATCH_FOLDERS, traces);
    struct error err;
    if (!traces_compare(traces, &settings->compare, &err))
        return program_trouble(&err);
    show_diff(settings, &traces->diff);
    return diff_is_equal(&traces->diff) ? STATUS_OK : STATUS_DIFFERENT;
}

/* An accept creates the folder of goldens. */
bool names_two_folders(const struct settings *settings)
{
    const char *const *paths = settings->operands.at;
    if (settings->operands.len != 2 || !path_is_folder(paths[ACTUAL]))
        return false;
    return path_is_folder(paths[EXPECTED]) ||
           (address_is_unused(paths[EXPECTED]) && (wants_to_accept(settings) || settings->review));
}

enum status run_folders(const struct settings *settings)
{
    struct traces traces = {0};
    /* Names that agree were chosen by someone, so those files are goldens. */
    const bool are_traces = !settings->compare.exact &&
                            traces_open(&traces, settings->operands.at) &&
                            !traces_have_same_names(&traces);
    const enum status status =
        are_traces ? run_traces(settings, &traces) : run_goldens(settings, BATCH_FOLDERS, NULL);
    traces_close(&traces);
    return status;
}

enum status run_batch(const struct settings *settings)
{
    const enum batch_kind kind = settings->suite      ? BATCH_SUITE
                                 : settings->from_log ? BATCH_LOG
                                 : settings->goldens  ? BATCH_VERSIONS
                                                      : BATCH_PAIR;
    return run_goldens(settings, kind, NULL);
}
