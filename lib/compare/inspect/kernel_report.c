#include "compare/inspect/kernels.h"

#include "compare/inspect/listing.h"

/* `before` and "model.py:9, 10, 12)"; nothing without places. */
static void add_places(struct buf *out, const char *before, slice_list places)
{
    for (size_t i = 0; i < places.len; i++) {
        const struct slice file = slice_upto(places.at[i], slice_find_last(places.at[i], ":") + 1);
        const bool same_file = i > 0 && slice_starts_slice(places.at[i - 1], file);
        buf_text(out, i > 0 ? ", " : before);
        buf_add(out, slice_from(places.at[i], same_file ? file.len : 0));
    }
    buf_text(out, places.len > 0 ? ")" : "");
}

static struct slice bytes_text(struct arena *arena, const struct size_sum *sum, bool is_partial)
{
    struct buf out = {.arena = arena};
    buf_text(&out, is_partial ? "≥ " : "");
    if (sum->terms.len == 1)
        size_print(&out, sum->terms.at);
    else
        buf_printf(&out, "%.*s B", SLICE_ARGS(size_sum_text(sum)));
    return buf_slice(&out);
}

static void put_kernels(struct document *document, struct arena *arena,
                        const struct kernel_stats *stats)
{
    static const struct column columns[] = {
        {"line", .is_number = true, .most = SIZE_MAX},     {"kernel", .is_code = true, .most = 56},
        {"launches", .is_number = true, .most = SIZE_MAX}, {"reads", .is_number = true, .most = 24},
        {"writes", .is_number = true, .most = 24},         {"fuses", .is_code = true}};
    struct table table = {columns, COUNT_OF(columns), .indent = 2, .shows_titles = true};
    for (size_t i = 0; i < stats->work.len && stats->work.at[i].kernel; i++) {
        const struct work_stats *work = &stats->work.at[i];
        const size_t nests = work->kernel->loop_nests;
        struct buf fuses = {.arena = arena};
        buf_join(&fuses, kernel_operators(arena, work->kernel), ", ");
        if (nests > 1)
            buf_printf(&fuses, " in %zu loop nests", nests);
        add_places(&fuses, "  (", work->places);
        table_add(arena, &table, STYLE_DIM, arena_printf(arena, "%u", work->line));
        table_add(arena, &table, STYLE_PLAIN, work->name);
        table_add(arena, &table, STYLE_PLAIN, arena_printf(arena, "%u", work->calls));
        table_add(arena, &table, STYLE_PLAIN, bytes_text(arena, &work->read, work->lacks_sizes));
        table_add(arena, &table, STYLE_PLAIN, bytes_text(arena, &work->written, work->lacks_sizes));
        table_add(arena, &table, STYLE_PLAIN, slice_trim(buf_slice(&fuses)));
    }
    document_put(document, (struct block){BLOCK_TABLE, .table = &table});
}

static void put_line(struct document *document, struct buf *text)
{
    if (text->len > 0)
        document_text(document, BLOCK_CODE, STYLE_PLAIN, buf_slice(text));
    text->len = 0;
}

static void put_calls(struct document *document, struct buf *text, const struct kernel_stats *stats,
                      enum action action, const char *title)
{
    VEC_EACH (const struct work_stats, work, stats->work) {
        if (work->action != action)
            continue;
        buf_printf(text, "%s%u %.*s", text->len > 0 ? ", " : title, work->calls,
                   SLICE_ARGS(work->name));
        add_places(text, " (", work->places);
    }
    put_line(document, text);
}

void kernels_report(struct document *document, struct buf *title, const struct output_code *code,
                    const struct landings *landings)
{
    struct arena *arena = title->arena;
    const struct kernel_stats stats = kernel_stats_of(arena, code, landings);
    const struct program *program = &code->wrapper.program;
    buf_text(title, ", ");
    output_code_describe(title, code);
    list_cut_off(title, program);
    document_text(document, BLOCK_HEADING, STYLE_BOLD, buf_slice(title));
    put_kernels(document, arena, &stats);
    struct buf text = {.arena = arena};
    put_calls(document, &text, &stats, ACTION_EXTERN, "  extern calls: ");
    put_calls(document, &text, &stats, ACTION_FALLBACK, "  fallbacks: ");
    if (stats.peak_buffers > 0) {
        buf_printf(&text, "  peak of live buffers: %.*s in ",
                   SLICE_ARGS(bytes_text(arena, &stats.peak, false)));
        buf_count(&text, stats.peak_buffers, "buffer");
        buf_printf(&text, ", at line %u", stats.peak_line);
    }
    put_line(document, &text);
    if (program->unparsed_lines > 0)
        buf_printf(&text, "  lines not understood: %zu", program->unparsed_lines);
    put_line(document, &text);
}

/* A string, since a size may be symbolic. */
static void write_bytes(struct json_writer *json, const char *key, const struct size_sum *sum,
                        bool is_known)
{
    json_put_optional(json, key, is_known ? size_sum_text(sum) : SLICE(""));
}

static void write_work(struct json_writer *json, struct arena *arena,
                       const struct kernel_stats *stats, enum action action, const char *key)
{
    json_begin_array(json, key);
    VEC_EACH (const struct work_stats, work, stats->work) {
        if (work->action != action)
            continue;
        json_begin_object(json, NULL);
        json_put_slice(json, "name", work->name);
        json_put_line(json, "line", work->line);
        json_put_number(json, work->kernel ? "launches" : "calls", work->calls);
        if (work->kernel) {
            json_put_slices(json, "operators", kernel_operators(arena, work->kernel));
            json_put_number(json, "loop_nests", work->kernel->loop_nests);
            write_bytes(json, "bytes_read", &work->read, !work->lacks_sizes);
            write_bytes(json, "bytes_written", &work->written, !work->lacks_sizes);
        }
        json_put_slices(json, "sources", work->places);
        json_end_object(json);
    }
    json_end_array(json);
}

void kernels_json(struct json_writer *json, const struct output_code *code,
                  const struct landings *landings)
{
    struct arena arena = {0};
    const struct kernel_stats stats = kernel_stats_of(&arena, code, landings);
    json_put_number(json, "unparsed_lines", code->wrapper.program.unparsed_lines);
    json_put_text(json, "cut_off", code->wrapper.program.cut_off);
    write_work(json, &arena, &stats, ACTION_LAUNCH, "kernels");
    write_work(json, &arena, &stats, ACTION_EXTERN, "extern_calls");
    write_work(json, &arena, &stats, ACTION_FALLBACK, "fallbacks");
    write_bytes(json, "peak_bytes", &stats.peak, true);
    json_put_line(json, "peak_line", stats.peak_line);
    arena_free(&arena);
}

void found_works_report(struct document *document, struct arena *arena, found_works found)
{
    struct buf text = {.arena = arena};
    VEC_EACH (const struct found_work, work, found) {
        if (work == found.at || work->listing != work[-1].listing)
            list_heading(document, arena, work->listing);
        buf_printf(&text, "  %u  %.*s%s", work_line(work->listing->code, work->line),
                   SLICE_ARGS(work->listing->code->wrapper.lines.at[work->line].text),
                   work->nodes.len > 0 ? "  # from " : "");
        buf_join(&text, work->nodes, ", ");
        put_line(document, &text);
    }
}

void found_works_json(struct json_writer *json, found_works found)
{
    json_begin_array(json, "selected_kernels");
    VEC_EACH (const struct found_work, work, found) {
        json_begin_object(json, NULL);
        json_put_slice(json, "name", work_name(work->listing->code, work->line));
        json_put_line(json, "line", work_line(work->listing->code, work->line));
        json_put_slices(json, "nodes", work->nodes);
        json_end_object(json);
    }
    json_end_array(json);
}
