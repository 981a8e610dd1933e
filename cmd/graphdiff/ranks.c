/* --ranks: every rank against the first. */
#include "graphdiff/settings.h"

#include "diff/ranks.h"
#include "render/style.h"
#include "report/json.h"

/* A rank is compared with this many earlier ones that diverged, to show each report once. */
enum { MOST_VARIANTS = 8 };

struct progress {
    const struct settings *settings;
    struct ranks *ranks;
    struct json_writer json;
    size_t diverged;
    size_t variants[MOST_VARIANTS], variant_count;
};

static const struct item *first_divergence(const struct diff *diff)
{
    for (size_t i = 0; i < diff->sections.len; i++) {
        const struct section *section = diff->sections.at[i];
        if (section_count(section) > 0)
            return section->item[section->item[ACTUAL] ? ACTUAL : EXPECTED];
    }
    return NULL;
}

static void write_json(struct progress *progress, size_t writer, const struct diff *diff)
{
    struct json_writer *json = &progress->json;
    const struct item *item = first_divergence(diff);
    json_begin_object(json, NULL);
    json_put_index(json, "rank", progress->ranks->writers.at[writer].rank);
    json_put_text(json, "name", diff->name[ACTUAL]);
    json_put_optional(json, "diverges_at", item ? item->origin.compile_id : SLICE(""));
    report_json_fields(json, diff);
    json_end_object(json);
}

static bool write_text(struct progress *progress, size_t writer, const struct diff *diff,
                       struct error *err)
{
    const struct item *item = first_divergence(diff);
    struct arena arena = {0};
    struct buf line = {.arena = &arena};
    buf_printf(&line, "%s diverges", diff->name[ACTUAL]);
    if (item && item->origin.compile_id.len > 0)
        buf_printf(&line, " at compile %.*s", SLICE_ARGS(item->origin.compile_id));
    bool compared = true, is_known = false;
    for (size_t i = 0; compared && !is_known && i < progress->variant_count; i++) {
        struct diff other;
        compared = ranks_compare(progress->ranks, progress->variants[i], writer, &other, err);
        is_known = compared && diff_is_equal(&other);
        if (is_known)
            buf_printf(&line, ", just as %s does", other.name[EXPECTED]);
        arena_free(&other.arena);
    }
    style_write(stdout, progress->settings->report.colour, STYLE_REMOVED, buf_slice(&line));
    fputs(is_known ? "\n" : ":\n", stdout);
    if (!is_known) {
        show_diff(progress->settings, diff);
        fputc('\n', stdout);
    }
    if (!is_known && progress->variant_count < MOST_VARIANTS)
        progress->variants[progress->variant_count++] = writer;
    arena_free(&arena);
    return compared;
}

static bool compare_all(struct progress *progress, struct error *err)
{
    const struct settings *settings = progress->settings;
    const bool as_json = settings->format == FORMAT_JSON && !settings->quiet;
    const bool as_text = settings->format != FORMAT_JSON && !settings->quiet;
    const writer_vec *writers = &progress->ranks->writers;
    if (as_json) {
        json_begin_object(&progress->json, NULL);
        json_put_index(&progress->json, "first_rank", writers->at[0].rank);
        json_begin_array(&progress->json, "ranks");
    }
    bool compared = true;
    for (size_t writer = 1; compared && writer < writers->len; writer++) {
        struct diff diff;
        compared = ranks_compare(progress->ranks, 0, writer, &diff, err);
        const bool diverges = compared && !diff_is_equal(&diff);
        progress->diverged += diverges;
        if (compared && as_json)
            write_json(progress, writer, &diff);
        if (diverges && as_text)
            compared = write_text(progress, writer, &diff, err);
        arena_free(&diff.arena);
    }
    if (as_json) {
        json_end_array(&progress->json);
        json_put_bool(&progress->json, "equal", compared && progress->diverged == 0);
        json_end_object(&progress->json);
    } else if (as_text && compared && progress->diverged == 0) {
        printf("All %zu ranks compiled the same.\n", writers->len);
    } else if (as_text && compared) {
        printf("%zu of %zu ranks %s from the first.\n", progress->diverged, writers->len,
               progress->diverged == 1 ? "diverges" : "diverge");
    }
    return compared;
}

enum status run_ranks(const struct settings *settings)
{
    if (settings->operands.len == 0)
        return program_usage("--ranks needs a log, several, or a TORCH_TRACE folder");
    if (settings->compare.selection.rank || settings->compare.exact || settings->accept ||
        settings->review || settings->suite || settings->from_log || settings->goldens)
        return program_usage("--ranks compares every rank, and goes with no other mode");
    if (settings->format != FORMAT_TEXT && settings->format != FORMAT_SIDE &&
        settings->format != FORMAT_JSON)
        return program_usage("--ranks writes text, side or json");
    struct ranks ranks;
    struct progress progress = {settings, &ranks, {.out = stdout}};
    struct error err;
    const bool done = ranks_read(&ranks, settings->operands.at, settings->operands.len,
                                 &settings->compare, &err) &&
                      compare_all(&progress, &err);
    ranks_free(&ranks);
    if (!done)
        return program_trouble(&err);
    return progress.diverged > 0 ? STATUS_DIFFERENT : STATUS_OK;
}
