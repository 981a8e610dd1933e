#include "compare/inspect/inspect.h"

#include "compare/inspect/listing.h"
#include "read/item/kinds.h"

enum { LISTED = 10, SCREEN_COLUMNS = 80 };

static struct slice entry_text(struct arena *arena, const struct program *program,
                               struct located_node node, bool with_line)
{
    const struct entry entry = list_entry(arena, program, node);
    struct buf text = {.arena = arena};
    buf_printf(&text, "%.*s%s%.*s", SLICE_ARGS(entry.text), entry.annotation.len ? ": " : "",
               SLICE_ARGS(entry.annotation));
    if (with_line)
        buf_printf(&text, " (line %u)", node.node->line);
    if (entry.metadata.len > 0)
        buf_printf(&text, " # %.*s", SLICE_ARGS(entry.metadata));
    return buf_slice(&text);
}

/* A list takes one line, as far as that goes; or it is a column, with an entry to a line. */
struct list_writer {
    struct sheet *sheet;
    size_t count, most_lines; /* 0 lines for the short form */
    size_t shown;
    bool full;
};

static struct list_writer begin_list(struct sheet *sheet, const char *title, size_t count,
                                     size_t most_lines)
{
    if (count > 0) {
        sheet_line(sheet);
        sheet_printf(sheet, STYLE_PLAIN, "  %s (%zu):", title, count);
    }
    return (struct list_writer){sheet, count, most_lines, .full = count == 0};
}

static void put_entry(struct list_writer *list, struct slice text)
{
    struct sheet *sheet = list->sheet;
    const size_t tail = list->shown + 1 < list->count ? strlen(", .") : 0;
    const size_t end = VEC_LAST(sheet->lines).width + 2 + text.len + tail;
    const bool fits = list->most_lines > 0 ? list->shown < list->most_lines
                                           : list->shown == 0 || end <= SCREEN_COLUMNS;
    if (list->most_lines > 0)
        sheet_line(sheet);
    sheet_put(sheet, STYLE_PLAIN, slice_of(list->most_lines ? "    " : list->shown ? ", " : " "));
    sheet_put(sheet, STYLE_PLAIN, fits ? text : SLICE("…"));
    list->full = !fits || ++list->shown == list->count;
}

static void put_nodes(struct sheet *sheet, const struct graph_stats *stats,
                      const struct members *members, enum list_kind kind, bool expand)
{
    static const char *const titles[] = {"inputs", "outputs", "dead nodes", "lines not understood"};
    const size_t most_lines = expand ? SIZE_MAX : kind == UNPARSED ? LISTED : 0;
    struct list_writer list = begin_list(sheet, titles[kind], stats->lists[kind].len, most_lines);
    /* The outline has accounted for the parameters, so the other inputs come first. */
    const bool defers = kind == INPUTS && !expand;
    for (int late = 0; late < 2; late++) {
        for (size_t i = 0; i < list.count && !list.full; i++) {
            const struct located_node at = stats->lists[kind].at[i];
            if (late == (defers && members->paths[at.node - at.graph->nodes.at].len > 0))
                put_entry(&list, entry_text(sheet->arena, stats->program, at, kind >= DEAD));
        }
    }
}

static void put_counts(struct sheet *sheet, const char *title, const struct named_counts *counts,
                       size_t most_lines)
{
    const struct named_count *at = counts->list.at;
    struct list_writer list = begin_list(sheet, title, counts->list.len, most_lines);
    for (size_t i = 0; !list.full; i++)
        put_entry(&list, arena_printf(sheet->arena, "%*zu %.*s",
                                      most_lines ? snprintf(NULL, 0, "%zu", at->count[ACTUAL]) : 0,
                                      at[i].count[ACTUAL], SLICE_ARGS(at[i].name)));
}

static void put_stats(struct sheet *sheet, const struct graph_stats *stats, size_t most_lines)
{
    put_counts(sheet, "operators", &stats->operators, most_lines);
    put_counts(sheet, "metadata", &stats->metadata, most_lines);
    struct list_writer list = begin_list(sheet, "nested graphs", stats->nested.len, most_lines);
    for (size_t i = 0; !list.full; i++) {
        const struct nested_graph *nested = &stats->nested.at[i];
        struct buf text = {.arena = sheet->arena};
        buf_printf(&text, "%*s%.*s: ", most_lines ? 2 * (int)(nested->depth - 1) : 0, "",
                   SLICE_ARGS(nested->graph->name));
        buf_count(&text, nested->nodes, "node");
        buf_printf(&text, " (line %u)", nested->graph->line);
        put_entry(&list, buf_slice(&text));
    }
}

static void describe_graph(struct document *document, struct buf *title,
                           const struct program *program, bool expand)
{
    struct sheet lines = {title->arena, SIZE_MAX}, *sheet = &lines;
    const struct graph_stats stats = graph_stats_of(sheet->arena, program);
    buf_printf(title, ", %s, ", dialect_name(program->dialect));
    buf_count(title, stats.nodes, "node");
    list_cut_off(title, program);
    document_text(document, BLOCK_HEADING, STYLE_BOLD, buf_slice(title));
    struct node_index index = node_index_of(sheet->arena, program);
    const struct part_tree tree = part_tree_of(&index);
    overview_put(document, &tree, expand);
    for (enum list_kind kind = 0; kind < NODE_LISTS; kind++)
        put_nodes(sheet, &stats, index.scopes.at[0].members, kind, expand);
    put_stats(sheet, &stats, expand ? SIZE_MAX : 0);
    document_sheet(document, sheet);
}

void inspect_report(struct document *document, const struct inspect_input *input, bool expand)
{
    const struct doc *doc = &input->doc;
    VEC_EACH (const struct item, item, doc->items) {
        struct arena arena = {0};
        struct buf title = list_item(&arena, item);
        if (item->kind->describe)
            item->kind->describe(item, &title);
        if (item->program)
            describe_graph(document, &title, item->program, expand);
        else if (item->code)
            kernels_report(document, &title, item->code, &input->landings);
        else
            document_text(document, BLOCK_HEADING, STYLE_BOLD, buf_slice(&title));
        arena_free(&arena);
    }
    struct arena arena = {0};
    if (doc->skipped_lines > 0)
        document_text(
            document, BLOCK_PARAGRAPH, STYLE_PLAIN,
            arena_printf(&arena, "%s skipped.", counted(&arena, doc->skipped_lines, "log line")));
    arena_free(&arena);
}
