#include "compare/inspect/inspect.h"

#include "compare/inspect/listing.h"

/* Graphviz is slow past this. --expand lifts it. */
enum { MOST_DRAWN = 1000, LABEL_COLUMNS = 56 };

struct drawing {
    FILE *out;
    const struct query *query;
    const struct answer *answer;
    size_t index; /* of the answer */
    size_t room, left_out;
};

static void draw_node(const struct drawing *drawing, uint32_t id)
{
    struct node_index *index = drawing->answer->index;
    const struct tensor_size *size = answer_size(drawing->answer, id);
    struct arena arena = {0};
    struct buf text = {.arena = &arena};
    fprintf(drawing->out, "n%zu_%u [label=\"", drawing->index, id);
    buf_add(&text, index->modules[id]);
    buf_text(&text, "  ");
    list_source(index, &text, id, false);
    dot_write_wrapped(drawing->out, &arena, slice_trim(buf_slice(&text)), LABEL_COLUMNS);
    text.len = 0;
    list_statement(index, &text, id);
    list_metadata(index, &text, id, "  # ");
    if (query_weighs(drawing->query) && size->known) {
        buf_text(&text, "  # ");
        size_print(&text, size);
    }
    dot_write_wrapped(drawing->out, &arena, buf_slice(&text), LABEL_COLUMNS);
    const bool marked = query_widens(drawing->query) && drawing->answer->picks[id] == PICK_MATCH;
    fprintf(drawing->out, "\", tooltip=\"line %u\"%s]\n", index->refs[id].node->line,
            marked ? ", color=\"#0b5cb5\", fillcolor=\"#e6f1fd\", penwidth=2" : "");
    arena_free(&arena);
}

static void draw_edges(const struct drawing *drawing, const bool *drawn)
{
    const struct node_index *index = drawing->answer->index;
    const struct dataflow *edges = index_edges(drawing->answer->index);
    uint32_t *last_user = arena_nones(index->arena, index->count);
    for (uint32_t id = 0; id < index->count; id++) {
        /* An output is no value, so `edges` leaves it out. */
        const bool is_output = index->refs[id].op == OP_OUTPUT;
        for (uint32_t k = is_output ? index_form(index, id)->holes : dataflow_arity(edges, id);
             drawn[id] && k-- > 0;) {
            const uint32_t operand =
                is_output ? index_operand(index, id, k) : dataflow_operands(edges, id)[k];
            if (drawn[operand] && last_user[operand] != id)
                fprintf(drawing->out, "n%zu_%u -> n%zu_%u\n", drawing->index, operand,
                        drawing->index, id);
            last_user[operand] = id;
        }
    }
}

static void draw_answer(struct drawing *drawing)
{
    const struct answer *answer = drawing->answer;
    struct node_index *index = answer->index;
    bool *drawn = ARENA_NEW(index->arena, bool, index->count);
    for (int pick = PICK_MATCH; pick > PICK_NONE; pick--) {
        for (size_t i = 0; i < answer->nodes.len; i++) {
            const uint32_t id = answer->nodes.at[i];
            if (answer->picks[id] != pick)
                continue;
            drawn[id] = drawing->room > 0;
            drawing->room -= drawn[id];
            drawing->left_out += !drawn[id];
        }
    }
    index_find_modules(index);
    struct buf title = list_item(index->arena, answer->item);
    list_cut_off(&title, index->program);
    dot_open_cluster(drawing->out, arena_printf(index->arena, "%zu_0", drawing->index).ptr,
                     buf_slice(&title));
    uint32_t scope = 0;
    for (uint32_t id = 0; id < index->count; id++) {
        if (drawn[id] && index->refs[id].scope != scope) {
            fputs(scope > 0 ? "}\n" : "", drawing->out);
            scope = index->refs[id].scope;
            dot_open_cluster(drawing->out,
                             arena_printf(index->arena, "%zu_%u", drawing->index, scope).ptr,
                             index->scopes.at[scope].name);
        }
        if (drawn[id])
            draw_node(drawing, id);
    }
    fputs(scope > 0 ? "}\n}\n" : "}\n", drawing->out);
    draw_edges(drawing, drawn);
}

void answers_dot(FILE *out, const struct answers *answers, const struct report_options *options)
{
    dot_begin(out, "black");
    struct drawing drawing = {out, answers->query, .room = options->expand ? SIZE_MAX : MOST_DRAWN};
    bool any = false;
    for (; drawing.index < answers->graphs.len; drawing.index++) {
        drawing.answer = &answers->graphs.at[drawing.index];
        any |= drawing.answer->nodes.len > 0;
        if (drawing.room == 0)
            drawing.left_out += drawing.answer->nodes.len;
        else if (drawing.answer->nodes.len > 0)
            draw_answer(&drawing);
    }
    if (drawing.left_out > 0)
        fprintf(out, "more [label=\"… and %zu more nodes (--expand draws them)\"]\n",
                drawing.left_out);
    fputs(any ? "}\n" : "none [label=\"No node is selected.\"]\n}\n", out);
}
