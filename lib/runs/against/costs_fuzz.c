/* The two halves of the data as two runs: as lines of a log, and as what a trace has of costs. */
#include "runs/against/against.h"
#include "runs/diagnose/testing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define RECORD(body)                                                                               \
    "V1225 11:22:49.167000 6916 torch/a.py:47] {" body                                             \
    ", \"frame_id\": 0, \"frame_compile_id\": 0, \"has_payload\": \"0\"}\n"

static struct slice as_run(struct arena *arena, struct slice text)
{
    struct buf run = {.arena = arena};
    buf_printf(
        &run,
        RECORD("\"artifact\": {\"name\": \"fx_graph_cache_miss\"}") "\t{\"components\": [\"[g] gm: "
                                                                    "\", \"[%zu] "
                                                                    "example_inputs[0]: %.*s\"]}\n",
        text.len, SLICE_ARGS(text));
    buf_text(&run, RECORD("\"chromium_event\": {}"));
    for (struct slice rest = text, line; slice_next_line(&rest, &line);)
        buf_printf(&run, "\t%.*s\n", SLICE_ARGS(line));
    buf_printf(&run,
               RECORD("\"compilation_metrics\": {\"co_name\": \"f\", \"dynamo_config\": \"%.*s\"}"),
               SLICE_ARGS(text));
    buf_add(&run, text);
    return buf_slice(&run);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct slice text = {(const char *)data, size};
    struct arena arena = {0};
    struct sample older, newer;
    const bool has_old = sample_read(&older, as_run(&arena, slice_upto(text, size / 2)));
    const bool has_new = sample_read(&newer, as_run(&arena, slice_from(text, size / 2)));
    FILE *out = fopen("/dev/null", "w");
    if (!out)
        abort();
    if (has_old && has_new) {
        const struct findings findings[RUNS] = {older.findings, newer.findings};
        const struct run_comparison comparison = runs_compare(&arena, findings);
        comparison_report(&(struct document){out, &text_writer, .width = 80}, &comparison, false);
        comparison_json(&(struct json_writer){.out = out}, &comparison);
    }
    fclose(out);
    run_free(&older.run);
    run_free(&newer.run);
    arena_free(&arena);
    return 0;
}
