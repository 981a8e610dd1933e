#include "guardtree/settings.h"

#include "runs/explain/report.h"
#include "runs/explain/steps.h"

void say_left_out(const struct run *run)
{
    VEC_EACH (const struct earlier_runs, earlier, run->left_out)
        program_say("%s holds %zu runs; this is only the latest, without %zu earlier %s. To add "
                    "them up, name the files",
                    earlier->folder, earlier->runs + 1, earlier->files,
                    earlier->files == 1 ? "file" : "files");
}

/* What a failed job never reached could have broken any limit. */
static void judge_failed_job(const struct settings *settings, struct arena *arena,
                             struct gate_verdict *verdict)
{
    const struct slice failure = slice_of(settings->job->failure);
    if (settings->limits.no_failures)
        VEC_PUSH(arena, verdict->breaches, (struct breach){LIMIT_FAILURES, {0}, failure});
    const enum limit limit = settings->baseline ? LIMIT_BASELINE : LIMIT_RECOMPILES;
    if (verdict->breaches.len == 0)
        VEC_PUSH(arena, verdict->doubts, (struct breach){limit, {0}, failure});
}

static bool judge(const struct settings *settings, const struct findings *findings,
                  struct gate_verdict *verdict, struct error *err)
{
    verdict->breaches = limits_check(findings, &settings->limits, &settings->filter);
    if (settings->baseline && !check_baseline(settings, findings, verdict, err))
        return false;
    limits_doubt(findings->run, &settings->limits, verdict);
    if (settings->job && settings->job->failure[0])
        judge_failed_job(settings, &findings->run->arena, verdict);
    return true;
}

static void say_limits(breach_vec limits, const char *verb)
{
    VEC_EACH (const struct breach, limit, limits)
        program_say("--%s %s: %.*s", limit_name(limit->limit), verb, SLICE_ARGS(limit->message));
}

struct document document_for(const struct settings *settings)
{
    return (struct document){stdout, writer_named(settings->format),
                             program_wants_colour(settings->colour), settings->width};
}

/* A format is a document, unless it has a function of its own. */
static void print_run(const struct settings *settings, const struct findings *findings,
                      const struct gate_verdict *verdict)
{
    const struct run_views views = {settings->summary,
                                    settings->why,
                                    settings->stats,
                                    settings->diff,
                                    &settings->filter,
                                    &settings->limits,
                                    settings->check ? verdict : NULL};
    struct document document = document_for(settings);
    if (settings->plan) {
        plan_write_python(stdout, findings);
    } else if (format_is(settings, "json")) {
        explain_json(stdout, findings, &views);
    } else if (format_is(settings, "html")) {
        explain_html(stdout, findings, &settings->filter);
        say_limits(verdict->breaches, "failed"); /* which the page does not show */
    } else {
        run_report(&document, findings, &views);
        document_mark(&document, BLOCK_END);
    }
}

enum status print_views(const struct settings *settings, const struct findings *findings)
{
    struct gate_verdict verdict = {0};
    struct error err;
    if (settings->check && !judge(settings, findings, &verdict, &err))
        return program_trouble(&err);
    say_limits(verdict.doubts, "cannot be checked");
    print_run(settings, findings, &verdict);
    return verdict.breaches.len > 0 ? STATUS_DIFFERENT
           : verdict.doubts.len > 0 ? STATUS_TROUBLE
                                    : STATUS_OK;
}
