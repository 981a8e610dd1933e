/* --against, and --format=chrome. */
#include "guardtree/settings.h"

#include "base/core/thread.h"
#include "runs/against/against.h"
#include "runs/costs/chrome.h"

static void print_comparison(const struct settings *settings, struct run runs[RUNS])
{
    struct arena arena = {0};
    const struct findings findings[RUNS] = {findings_of(&runs[OLD_RUN]),
                                            findings_of(&runs[NEW_RUN])};
    const struct run_comparison comparison = runs_compare(&arena, findings);
    if (format_is(settings, "json")) {
        comparison_json(&(struct json_writer){.out = stdout}, &comparison);
    } else {
        struct document document = document_for(settings);
        comparison_report(&document, &comparison, settings->filter.expand);
        document_mark(&document, BLOCK_END);
    }
    arena_free(&arena);
}

struct run_reading {
    struct run *run;
    const char *path;
    const struct selection *selection;
    bool done;
    struct error err;
};

static void *read_run(void *argument)
{
    struct run_reading *reading = argument;
    reading->done = run_read(reading->run, &reading->path, 1, reading->selection, &reading->err);
    return NULL;
}

enum status show_against(const struct settings *settings)
{
    const char *const *paths = settings->operands.at;
    if (strcmp(paths[OLD_RUN], "-") == 0 && strcmp(paths[NEW_RUN], "-") == 0)
        return program_usage("only one of the runs can be standard input");
    struct run runs[RUNS] = {0};
    struct run_reading readings[RUNS] = {{&runs[OLD_RUN], paths[OLD_RUN], &settings->selection},
                                         {&runs[NEW_RUN], paths[NEW_RUN], &settings->selection}};
    run_on_both(read_run, &readings[OLD_RUN], &readings[NEW_RUN], true);
    enum status status = STATUS_OK;
    for (int side = 0; side < RUNS && status == STATUS_OK; side++) {
        if (readings[side].done)
            say_left_out(&runs[side]);
        else
            status = program_trouble(&readings[side].err);
    }
    if (status == STATUS_OK && !take_job_result(settings->job, &runs[NEW_RUN]))
        status = STATUS_TROUBLE;
    if (status == STATUS_OK)
        print_comparison(settings, runs);
    run_free(&runs[OLD_RUN]);
    run_free(&runs[NEW_RUN]);
    return status;
}

enum status write_chrome(const struct settings *settings)
{
    struct chrome_writer writer = {stdout, &settings->selection};
    struct arena arena = {0};
    struct error err;
    input_vec paths = {0};
    bool done = true;
    for (size_t i = 0; done && i < settings->operands.len; i++)
        done = inputs_find(&arena, &paths, settings->operands.at[i], &err);
    for (size_t i = 0; done && i < paths.len; i++)
        done = chrome_add(&writer, paths.at[i], &err);
    arena_free(&arena);
    if (writer.corrupt > 0)
        program_say("corrupt events that were passed over: %zu", writer.corrupt);
    return done && chrome_end(&writer, &err) ? STATUS_OK : program_trouble(&err);
}
