#include "compare/ranks/internal.h"

/* A rank is compared with this many earlier ones that diverged, to show each report once. */
enum { MOST_VARIANTS = 8 };

struct rank_range {
    uint32_t first, last;
};

typedef VEC(struct rank_range) rank_ranges;

/* The numbers below the highest rank that the input never names. */
static rank_ranges missing_ranks(struct ranks *ranks)
{
    struct arena *arena = &ranks->scrubs.arena;
    index_vec present = {0};
    for (size_t i = 0; i < ranks->all.len; i++)
        if (ranks->all.at[i].number != NONE)
            VEC_PUSH(arena, present, ranks->all.at[i].number);
    VEC_SORT(present, compare_numbers);
    rank_ranges missing = {0};
    for (uint32_t i = 0, next = 0; i < present.len; next = present.at[i++] + 1)
        if (present.at[i] > next)
            VEC_PUSH(arena, missing, (struct rank_range){next, present.at[i] - 1});
    return missing;
}

static void print_conclusion(FILE *out, struct ranks *ranks)
{
    const size_t count = ranks->all.len;
    size_t hits = 0;
    VEC_EACH (const struct rank, rank, ranks->all)
        hits += rank->hit_cache;
    const rank_ranges missing = missing_ranks(ranks);
    const char *verb = ranks->proved > 0 ? "compute" : "compiled";
    if (ranks->diverged > 0)
        fprintf(out, "%zu of %zu ranks %s from the first.\n", ranks->diverged, count,
                ranks->diverged == 1 ? "diverges" : "diverge");
    else if (missing.len > 0)
        fprintf(out, "The %zu ranks in the input %s the same.\n", count, verb);
    else
        fprintf(out, "All %zu ranks %s the same.\n", count, verb);
    if (ranks->proved > 0)
        fprintf(out, "%zu of the ranks compiled other graphs, which are proved equivalent.\n",
                ranks->proved);
    for (size_t i = 0; i < missing.len; i++) {
        const struct rank_range range = missing.at[i];
        if (range.first == range.last)
            fprintf(out, "Rank %u is missing: it hung,", range.first);
        else
            fprintf(out, "Ranks %u to %u are missing: they hung,", range.first, range.last);
        fputs(" logged nothing, or logged elsewhere.\n", out);
    }
    if (ranks->diverged == 0 && ranks->scrubs.not_compared & FACET_BIT(FACET_KERNELS))
        fputs("Their generated code is not compared; --only=kernels compares it.\n", out);
    if (hits > 0)
        fprintf(out,
                "%zu of the ranks hit the cache, and so printed fewer stages and no order of "
                "collectives.\nTo compare those too, set TORCHINDUCTOR_FORCE_DISABLE_CACHES=1.\n",
                hits);
}

/* The first of `variants` that the rank compared last equals, or NULL. */
static const struct rank *find_twin(struct ranks *ranks, index_vec variants, struct error *err)
{
    const struct rank *twin = NULL;
    for (size_t i = 0; !ranks->failed && !twin && i < variants.len; i++) {
        struct rank_diff result;
        ranks->failed = !rank_compare(ranks, variants.at[i], ranks->compared, &result, err);
        if (!ranks->failed && diff_is_equal(&result.diff))
            twin = &ranks->all.at[variants.at[i]];
        arena_free(&result.diff.arena);
    }
    return twin;
}

static void put_divergence(struct document *document, struct rank_diff *result,
                           const struct rank *twin, const struct report_options *options)
{
    const struct slice compile_id = diverges_at(result);
    struct buf line = {.arena = &result->diff.arena};
    buf_printf(&line, "%s diverges", result->diff.name[ACTUAL]);
    if (compile_id.len > 0)
        buf_printf(&line, " at compile %.*s", SLICE_ARGS(compile_id));
    if (twin)
        buf_printf(&line, ", just as %s does", rank_name(line.arena, twin, true));
    const struct piece pieces[] = {{STYLE_REMOVED, buf_slice(&line)},
                                   {STYLE_PLAIN, slice_of(twin ? "" : ":")}};
    document_put(document, (struct block){BLOCK_HEADING, PIECES(pieces)});
    if (twin)
        return;
    VEC_EACH (const struct schedule_mismatch, mismatch, result->mismatches)
        document_text(document, BLOCK_NOTE, STYLE_WARN, mismatch->words);
    report_comparison(document, &result->diff, options);
    document_mark(document, BLOCK_GAP);
}

bool ranks_report(struct ranks *ranks, struct document *document,
                  const struct report_options *options, struct error *err)
{
    index_vec variants = {0};
    for (struct rank_diff result = {0}; ranks_next(ranks, &result, err);) {
        if (diff_is_equal(&result.diff))
            continue;
        const struct rank *twin = find_twin(ranks, variants, err);
        put_divergence(document, &result, twin, options);
        if (!twin && variants.len < MOST_VARIANTS)
            VEC_PUSH(&ranks->scrubs.arena, variants, (uint32_t)ranks->compared);
    }
    if (!ranks->failed)
        print_conclusion(document_stream(document), ranks);
    return !ranks->failed;
}

static void write_mismatches(struct json_writer *json, const struct rank_diff *result)
{
    json_begin_array(json, "schedules");
    VEC_EACH (const struct schedule_mismatch, mismatch, result->mismatches) {
        json_begin_object(json, NULL);
        json_put_text(json, "record", schedule_records[mismatch->kind]);
        json_put_optional(json, "compile_id", mismatch->compile_id);
        json_put_number(json, "position", mismatch->position);
        json_put_optional(json, "expected", mismatch->entry[EXPECTED].text);
        json_put_optional(json, "actual", mismatch->entry[ACTUAL].text);
        json_put_slice(json, "what", mismatch->words);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_rank(struct json_writer *json, const struct rank *rank,
                       const struct rank_diff *result)
{
    json_begin_object(json, NULL);
    json_put_index(json, "rank", rank->number);
    json_put_text(json, "name", result->diff.name[ACTUAL]);
    json_put_text(json, "compared_with", result->diff.name[EXPECTED]);
    json_put_optional(json, "diverges_at", diverges_at(result));
    report_json_fields(json, &result->diff, NULL);
    write_mismatches(json, result);
    json_end_object(json);
}

static void write_shared_ranks(struct json_writer *json, const struct ranks *ranks)
{
    json_begin_array(json, "shared_ranks");
    VEC_EACH (const struct rank_files, shared, ranks->named) {
        if (shared->files.len < 2)
            continue;
        json_begin_object(json, NULL);
        json_put_number(json, "rank", shared->rank);
        json_begin_array(json, "files");
        for (size_t j = 0; j < shared->files.len; j++)
            json_put_text(json, NULL, shared->files.at[j]);
        json_end_array(json);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_missing_ranks(struct json_writer *json, rank_ranges missing)
{
    json_begin_array(json, "missing_ranks");
    for (size_t i = 0; i < missing.len; i++) {
        json_begin_object(json, NULL);
        json_put_number(json, "first", missing.at[i].first);
        json_put_number(json, "last", missing.at[i].last);
        json_end_object(json);
    }
    json_end_array(json);
}

bool ranks_report_json(struct ranks *ranks, FILE *out, struct error *err)
{
    struct json_writer json = {.out = out};
    json_begin_object(&json, NULL);
    json_put_index(&json, "first_rank", ranks->all.at[0].number);
    json_begin_array(&json, "ranks");
    for (struct rank_diff result = {0}; ranks_next(ranks, &result, err);)
        write_rank(&json, &ranks->all.at[ranks->compared], &result);
    json_end_array(&json);
    write_shared_ranks(&json, ranks);
    write_missing_ranks(&json, missing_ranks(ranks));
    json_put_bool(&json, "equal", !ranks->failed && ranks->diverged == 0);
    json_end_object(&json);
    return !ranks->failed;
}
