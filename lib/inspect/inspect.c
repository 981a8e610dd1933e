#include "inspect/inspect.h"

#include "base/json.h"
#include "graph/print.h"
#include "inspect/census.h"
#include "render/style.h"

enum { LISTED = 10 };

/* An input, an output, a dead node or an unparsed line, as it is listed. */
struct entry {
    struct slice text, annotation;
    uint32_t line;
};

typedef VEC(struct entry) entry_vec;

enum list { INPUTS, OUTPUTS, DEAD, UNPARSED, LISTS };

static struct entry describe(struct arena *arena, const struct program *program,
                             const struct graph *graph, const struct node *node)
{
    const struct form *form = form_of(program, node);
    struct entry entry = {node->name, program->annotations.at[node->annotation].text, node->line};
    if (form->op != OP_OUTPUT && form->op != OP_OPAQUE)
        return entry;
    struct slice *names = ARENA_NEW(arena, struct slice, form->holes);
    for (uint32_t i = 0; i < form->holes; i++) {
        const struct node *operand = &graph->nodes.at[operands_of(graph, node)[i]];
        names[i] = operand->name;
        if (form->op == OP_OUTPUT && form->holes == 1)
            entry.annotation = program->annotations.at[operand->annotation].text;
    }
    struct buf text = {.arena = arena};
    if (form->op == OP_OUTPUT)
        print_output(&text, form, names);
    else
        print_expression(&text, form, names, false);
    entry.text = buf_slice(&text);
    return entry;
}

static void collect(struct arena *arena, const struct program *program, const struct census *census,
                    entry_vec lists[LISTS])
{
    for (size_t g = 0; g <= census->nested.len; g++) {
        const struct graph *graph = g == 0 ? program->root : census->nested.at[g - 1].graph;
        for (size_t i = 0; i < graph->nodes.len; i++) {
            const enum op op = form_of(program, &graph->nodes.at[i])->op;
            const enum list list = op == OP_OPAQUE ? UNPARSED : op == OP_INPUT ? INPUTS : OUTPUTS;
            if (op == OP_OPAQUE || (g == 0 && (op == OP_INPUT || op == OP_OUTPUT)))
                VEC_PUSH(arena, lists[list], describe(arena, program, graph, &graph->nodes.at[i]));
        }
    }
    for (size_t i = 0; i < census->dead.len; i++)
        VEC_PUSH(arena, lists[DEAD],
                 describe(arena, program, census->dead.at[i].graph, census->dead.at[i].node));
}

/* Starts a part of the text, and returns how many of its `count` entries are shown. */
static size_t begin_list(struct buf *out, const char *title, size_t count, bool expand)
{
    if (count > 0)
        buf_printf(out, "  %s (%zu)%s\n", title, count,
                   count > LISTED && !expand ? ", the first ten:" : ":");
    return count > LISTED && !expand ? LISTED : count;
}

static void describe_graph(struct buf *out, const struct program *program, bool expand)
{
    static const char *const titles[LISTS] = {"inputs", "outputs", "dead nodes",
                                              "lines not understood"};
    const struct census census = census_take(out->arena, program);
    entry_vec lists[LISTS] = {0};
    collect(out->arena, program, &census, lists);
    buf_printf(out, ", %s, ", dialect_name(program->dialect));
    buf_count(out, census.nodes, "node");
    buf_printf(out, "%s%s\n", program->cut_off ? "; cut off: " : "",
               program->cut_off ? program->cut_off : "");
    for (int list = 0; list < LISTS; list++) {
        const size_t shown = begin_list(out, titles[list], lists[list].len, expand);
        for (size_t i = 0; i < shown; i++) {
            const struct entry *entry = &lists[list].at[i];
            buf_printf(out, "    %.*s%s%.*s", SLICE_ARGS(entry->text),
                       entry->annotation.len ? ": " : "", SLICE_ARGS(entry->annotation));
            if (list >= DEAD)
                buf_printf(out, "  (line %u)", entry->line);
            buf_byte(out, '\n');
        }
    }
    size_t shown = begin_list(out, "operators", census.operators.len, expand);
    for (size_t i = 0; i < shown; i++)
        buf_printf(out, "    %*zu  %.*s\n", snprintf(NULL, 0, "%zu", census.operators.at[0].count),
                   census.operators.at[i].count, SLICE_ARGS(census.operators.at[i].name));
    shown = begin_list(out, "nested graphs", census.nested.len, expand);
    for (size_t i = 0; i < shown; i++) {
        const struct nested_graph *nested = &census.nested.at[i];
        buf_printf(out, "  %*s%.*s: ", 2 * (int)nested->depth, "", SLICE_ARGS(nested->graph->name));
        buf_count(out, nested->nodes, "node");
        buf_printf(out, "  (line %u)\n", nested->graph->line);
    }
}

void inspect_text(FILE *out, const struct doc *doc, const struct report_options *options)
{
    for (size_t i = 0; i < doc->items.len; i++) {
        const struct item *item = &doc->items.at[i];
        struct arena arena = {0};
        struct buf text = {.arena = &arena}, origin = {.arena = &arena};
        section_heading(&(struct section){.item = {item, item}}, &origin);
        buf_printf(&text, "%s:%u: %s%s%.*s", item->lines.file, item->lines.at[0].number,
                   item_kind_name(item->kind), origin.len ? ", " : "",
                   SLICE_ARGS(buf_slice(&origin)));
        if (item->kind == ITEM_GRAPH) {
            describe_graph(&text, item->program, options->expand);
        } else if (item->kind == ITEM_GUARDS) {
            buf_text(&text, item->guards->flat ? ", flat, " : ", tree, ");
            buf_count(&text, item->guards->leaves, "guard");
            buf_text(&text, item->guards->cut_off ? "; cut off" : "");
        } else if (item->kind == ITEM_FAILURE) {
            const struct slice function = item->report->function.name;
            buf_printf(&text, ", %.*s%s", SLICE_ARGS(function), function.len ? ", " : "");
            buf_count(&text, item->report->failures.len, "reason");
        } else {
            buf_text(&text, ", ");
            buf_count(&text, item->lines.len, "line");
        }
        enum style style = STYLE_BOLD;
        for (struct slice rest = buf_slice(&text), line; slice_next_line(&rest, &line);
             style = STYLE_PLAIN) {
            style_write(out, options->colour, style, line);
            fputc('\n', out);
        }
        arena_free(&arena);
    }
    if (doc->skipped_lines > 0)
        fprintf(out, "%zu log lines skipped.\n", doc->skipped_lines);
}

static void write_graph(struct json_writer *json, const struct program *program)
{
    static const char *const keys[LISTS] = {"inputs", "outputs", "dead_nodes", "unparsed"};
    struct arena arena = {0};
    const struct census census = census_take(&arena, program);
    entry_vec lists[LISTS] = {0};
    collect(&arena, program, &census, lists);
    json_put_text(json, "dialect", dialect_name(program->dialect));
    json_put_number(json, "nodes", census.nodes);
    json_put_number(json, "subgraphs", census.nested.len);
    json_put_number(json, "unparsed_lines", program->unparsed_lines);
    json_put_text(json, "cut_off", program->cut_off);
    for (int list = 0; list < LISTS; list++) {
        json_begin_array(json, keys[list]);
        for (size_t i = 0; i < lists[list].len; i++) {
            json_begin_object(json, NULL);
            json_put_slice(json, list == UNPARSED ? "text" : "name", lists[list].at[i].text);
            json_put_optional(json, "annotation", lists[list].at[i].annotation);
            json_put_line(json, "line", lists[list].at[i].line);
            json_end_object(json);
        }
        json_end_array(json);
    }
    json_begin_object(json, "operators");
    for (size_t i = 0; i < census.operators.len; i++)
        json_put_number(json, census.operators.at[i].name.ptr, census.operators.at[i].count);
    json_end_object(json);
    json_begin_array(json, "nested_graphs");
    for (size_t i = 0; i < census.nested.len; i++) {
        json_begin_object(json, NULL);
        json_put_slice(json, "name", census.nested.at[i].graph->name);
        json_put_line(json, "line", census.nested.at[i].graph->line);
        json_put_number(json, "depth", census.nested.at[i].depth);
        json_put_number(json, "nodes", census.nested.at[i].nodes);
        json_end_object(json);
    }
    json_end_array(json);
    arena_free(&arena);
}

void inspect_json(FILE *out, const struct doc *doc)
{
    struct json_writer json = {.out = out};
    json_begin_object(&json, NULL);
    json_put_number(&json, "skipped_lines", doc->skipped_lines);
    json_begin_array(&json, "items");
    for (size_t i = 0; i < doc->items.len; i++) {
        const struct item *item = &doc->items.at[i];
        json_begin_object(&json, NULL);
        json_put_text(&json, "kind", item_kind_name(item->kind));
        json_put_line(&json, "line", item->lines.at[0].number);
        json_put_optional(&json, "compile_id", item->origin.compile_id);
        json_put_index(&json, "rank", item->origin.rank);
        json_put_optional(&json, "artifact", item->origin.artifact);
        if (item->kind == ITEM_GRAPH)
            write_graph(&json, item->program);
        if (item->kind == ITEM_GUARDS) {
            json_put_number(&json, "guards", item->guards->leaves);
            json_put_number(&json, "unparsed_lines", item->guards->unparsed_lines);
        } else if (item->kind == ITEM_FAILURE) {
            json_put_optional(&json, "function", item->report->function.name);
            json_put_number(&json, "reasons", item->report->failures.len);
        }
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
}
