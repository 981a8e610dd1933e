#include "compare/inspect/inspect.h"

#include "compare/inspect/listing.h"
#include "read/item/kinds.h"

static void write_node(struct json_writer *json, const struct answer *answer, struct buf *text,
                       uint32_t id)
{
    struct node_index *index = answer->index;
    const struct tensor_size *size = answer_size(answer, id);
    json_begin_object(json, NULL);
    json_put_slice(json, "name", index->refs[id].node->name);
    json_put_line(json, "line", index->refs[id].node->line);
    json_put_optional(json, "graph", index->scopes.at[index->refs[id].scope].name);
    json_put_bool(json, "matches", answer->picks[id] == PICK_MATCH);
    text->len = 0;
    list_statement(index, text, id);
    json_put_slice(json, "code", buf_slice(text));
    json_put_optional(json, "annotation", index_annotation(index, id)->text);
    text->len = 0;
    list_metadata(index, text, id, "");
    if (text->len > 0)
        json_put_slice(json, "metadata", buf_slice(text));
    json_put_optional(json, "module", index->modules[id]);
    text->len = 0;
    list_source(index, text, id, false);
    json_put_optional(json, "source", buf_slice(text));
    text->len = 0;
    if (size->known && size->symbols.len == 0) {
        json_put_number(json, "bytes", size->factor);
    } else {
        if (size->known)
            size_print_exact(text, size);
        json_put_optional(json, "bytes", buf_slice(text));
    }
    json_put_text(json, "file", answer->item->lines.file);
    json_put_line(json, "item", item_line(answer->item));
    json_end_object(json);
}

/* Names are unique only within a graph, so those of nested graphs have a list of their own,
 * unless it is one of them that --node names. */
static void write_list(struct json_writer *json, const struct answers *answers, bool nested)
{
    json_begin_array(json, nested ? "selected_nested" : "selected");
    VEC_EACH (const struct answer, answer, answers->graphs) {
        const struct node_ref *refs = answer->index->refs;
        struct buf text = {.arena = answer->index->arena};
        bool apart = !answers->query->node;
        for (size_t i = 0; i < answer->nodes.len; i++)
            apart |= refs[answer->nodes.at[i]].scope == 0 &&
                     answer->picks[answer->nodes.at[i]] == PICK_MATCH;
        for (size_t i = 0; i < answer->nodes.len; i++) {
            if ((apart && refs[answer->nodes.at[i]].scope > 0) != nested)
                continue;
            index_find_modules(answer->index);
            write_node(json, answer, &text, answer->nodes.at[i]);
        }
    }
    json_end_array(json);
}

static void write_answers(struct json_writer *json, const struct answers *answers)
{
    write_list(json, answers, false);
    write_list(json, answers, true);
    if (answers->listings.len > 0)
        found_works_json(json, answers->work);
    if (!query_weighs(answers->query))
        return;
    struct size_sum sum = {{.arena = answers->arena}};
    VEC_EACH (const struct answer, answer, answers->graphs)
        answer_sum(answer, &sum);
    if (sum.terms.len == 1 && sum.terms.at[0].symbols.len == 0)
        json_put_number(json, "selected_bytes", sum.terms.at[0].factor);
    else
        json_put_optional(json, "selected_bytes", sum.terms.len ? size_sum_text(&sum) : SLICE(""));
}

static void write_metadata(struct json_writer *json, const struct named_counts *counts)
{
    if (counts->list.len == 0)
        return;
    json_begin_array(json, "metadata");
    VEC_EACH (const struct named_count, entry, counts->list) {
        json_begin_object(json, NULL);
        json_put_slice(json, "entry", entry->name);
        json_put_number(json, "nodes", entry->count[ACTUAL]);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_graph(struct json_writer *json, const struct program *program)
{
    static const char *const keys[NODE_LISTS] = {"inputs", "outputs", "dead_nodes", "unparsed"};
    struct arena arena = {0};
    const struct graph_stats stats = graph_stats_of(&arena, program);
    json_put_text(json, "dialect", dialect_name(program->dialect));
    json_put_number(json, "nodes", stats.nodes);
    json_put_number(json, "subgraphs", stats.nested.len);
    json_put_number(json, "unparsed_lines", program->unparsed_lines);
    json_put_text(json, "cut_off", program->cut_off);
    for (int list = 0; list < NODE_LISTS; list++) {
        json_begin_array(json, keys[list]);
        VEC_EACH (const struct located_node, at, stats.lists[list]) {
            const struct entry entry = list_entry(&arena, program, *at);
            json_begin_object(json, NULL);
            json_put_slice(json, list == UNPARSED ? "text" : "name", entry.text);
            json_put_optional(json, "annotation", entry.annotation);
            if (entry.metadata.len > 0)
                json_put_slice(json, "metadata", entry.metadata);
            json_put_line(json, "line", at->node->line);
            json_end_object(json);
        }
        json_end_array(json);
    }
    json_begin_object(json, "operators");
    VEC_EACH (const struct named_count, call, stats.operators.list)
        json_put_number(json, call->name.ptr, call->count[ACTUAL]);
    json_end_object(json);
    write_metadata(json, &stats.metadata);
    json_begin_array(json, "nested_graphs");
    VEC_EACH (const struct nested_graph, nested, stats.nested) {
        json_begin_object(json, NULL);
        json_put_slice(json, "name", nested->graph->name);
        json_put_line(json, "line", nested->graph->line);
        json_put_number(json, "depth", nested->depth);
        json_put_number(json, "nodes", nested->nodes);
        json_end_object(json);
    }
    json_end_array(json);
    arena_free(&arena);
}

void inspect_json(FILE *out, const struct inspect_input *input, const struct answers *answers)
{
    struct json_writer json = {.out = out};
    const struct doc *doc = &input->doc;
    json_begin_object(&json, NULL);
    json_put_number(&json, "skipped_lines", doc->skipped_lines);
    json_begin_array(&json, "items");
    VEC_EACH (const struct item, item, doc->items) {
        json_begin_object(&json, NULL);
        json_put_text(&json, "kind", item->kind->name);
        if (strcmp(item->lines.file, doc->name) != 0)
            json_put_text(&json, "file", item->lines.file);
        json_put_line(&json, "line", item_line(item));
        json_put_optional(&json, "compile_id", item->origin.compile_id);
        json_put_index(&json, "rank", item->origin.rank);
        json_put_optional(&json, "artifact", item->origin.artifact);
        if (item->program)
            write_graph(&json, item->program);
        if (item->code)
            kernels_json(&json, item->code, &input->landings);
        if (item->kind->write_json)
            item->kind->write_json(item, &json);
        json_end_object(&json);
    }
    json_end_array(&json);
    if (answers)
        write_answers(&json, answers);
    json_end_object(&json);
}
