/* Each node is a row whose names link to their definitions; explorer.js does the rest. */
#include "compare/inspect/inspect.h"

#include "base/render/page.h"
#include "compare/inspect/listing.h"
#include "read/graph/print.h"

#include <inttypes.h>

static const unsigned char explorer_style[] = {
#include "compare/inspect/explorer.css.inc"
};
static const unsigned char explorer_script[] = {
#include "compare/inspect/explorer.js.inc"
};

/* One graph of the page. Nodes and parts are numbered throughout the page. */
struct paged_graph {
    const struct answers *answers;
    const struct answer *answer;
    struct part_tree tree;
    size_t first_node, first_part;
};

static void write_part(FILE *out, const struct paged_graph *graph, const struct model_part *part,
                       struct slice name, bool open)
{
    const size_t id = (size_t)(part - graph->tree.parts.at);
    const struct slice figures = part_members_text(graph->answers->arena, part);
    if (part->children.len > 0)
        fprintf(out, "<details%s><summary>", open ? " open" : "");
    else
        fputs("<div class=leaf>", out);
    fprintf(out, "<button data-part=%zu title=\"", graph->first_part + id);
    page_text(out, id == 0 ? name : part->path);
    fputs("\">", out);
    page_text(out, name);
    fprintf(out, "</button>%s<small>%" PRIu64 "%s%.*s</small>",
            part->unlike ? "<span class=\"badge warn\">differs</span>" : "", part->nodes,
            figures.len > 0 ? " · " : "", SLICE_ARGS(figures));
    fputs(part->children.len > 0 ? "</summary>\n" : "</div>\n", out);
    for (size_t i = 0; i < part->children.len; i++) {
        const struct model_part *child = part_child(&graph->tree, part, i);
        write_part(out, graph, child, child->name, open && !part_is_numbered(child));
    }
    fputs(part->children.len > 0 ? "</details>\n" : "", out);
}

static void write_link(FILE *out, const struct paged_graph *graph, uint32_t id)
{
    fprintf(out, "<a href=#n%zu>", graph->first_node + id);
    page_text(out, graph->tree.index->refs[id].node->name);
    fputs("</a>", out);
}

/* No input holds a HOLE, so two of them can fence off an operand's number in the printed text. */
static void write_expression(FILE *out, const struct paged_graph *graph, uint32_t id)
{
    const struct node_index *index = graph->tree.index;
    struct arena arena = {0};
    const struct form *form = form_of(index->program, index->refs[id].node);
    struct slice *names = ARENA_NEW(&arena, struct slice, form->holes);
    for (uint32_t k = 0; k < form->holes; k++)
        names[k] = arena_printf(&arena, "%c%u%c", HOLE, index_operand(index, id, k), HOLE);
    struct buf text = {.arena = &arena};
    list_expression(&text, form, names);
    bool is_operand = false;
    for (struct slice rest = buf_slice(&text); rest.len > 0; is_operand = !is_operand) {
        const struct slice piece = slice_upto(rest, slice_find_byte(rest, HOLE));
        uint32_t operand = 0;
        if (is_operand && slice_to_u32(piece, &operand) && operand < index->count)
            write_link(out, graph, operand);
        else
            page_text(out, piece);
        rest = slice_from(rest, piece.len + 1);
    }
    arena_free(&arena);
}

static void write_attributes(FILE *out, const struct paged_graph *graph, uint32_t id,
                             struct buf *text)
{
    const struct answer *answer = graph->answer;
    fprintf(out, " id=n%zu data-line=%u data-in=%zu%s", graph->first_node + id,
            answer->index->refs[id].node->line, graph->first_part + graph->tree.part_of[id],
            query_selects(graph->answers->query) && answer->picks[id] != PICK_NONE
                ? " data-selected"
                : "");
    if (answer_size(answer, id)->known) {
        text->len = 0;
        size_print(text, answer_size(answer, id));
        fputs(" data-size=\"", out);
        page_text(out, buf_slice(text));
        fputc('"', out);
    }
}

/* What a node stands for elsewhere: a parameter, an operand of the caller, or the caller. */
static void write_remark(FILE *out, const struct paged_graph *graph, uint32_t id)
{
    const struct node_index *index = graph->tree.index;
    const struct node_ref *ref = &index->refs[id];
    const uint32_t outer = ref->op == OP_INPUT    ? index_passed_to(index, id)
                           : ref->op == OP_OUTPUT ? index->scopes.at[ref->scope].caller
                                                  : NONE;
    if (outer != NONE) {
        fputs(ref->op == OP_INPUT ? "<i>  # from " : "<i class=to>  # to ", out);
        write_link(out, graph, outer);
        fputs("</i>", out);
    } else if (ref->op == OP_INPUT && index_member(index, id).len > 0) {
        fputs("<i>  # ", out);
        page_text(out, index_member(index, id));
        fputs("</i>", out);
    }
}

static void write_work_link(FILE *out, const struct answers *answers, const struct item *listing,
                            uint32_t line)
{
    fprintf(out, "<a href=#k%td-%u>", listing - answers->listings.at[0], line);
    page_text(out, work_name(listing->code, line));
    fputs("</a>", out);
}

/* Links a node to the launches in which it ended, or with `graphs` a launch to its nodes. */
static void write_landings(FILE *out, const struct answers *answers, const struct program *program,
                           uint32_t node, const struct paged_graph *graphs)
{
    const landing_vec ended = landings_at(&answers->input->landings, program, node);
    VEC_EACH (const struct landing, landing, ended) {
        fputs(landing > ended.at ? ", " : graphs ? "<i>  # from " : "<i>  # in ", out);
        if (graphs)
            write_link(out, &graphs[answer_about(answers, landing->graph) - answers->graphs.at],
                       landing->node);
        else
            write_work_link(out, answers, landing->listing, landing->line);
    }
    fputs(ended.len > 0 ? "</i>" : "", out);
}

static void write_row(FILE *out, const struct paged_graph *graph, struct buf *text, uint32_t id)
{
    const struct node_index *index = graph->tree.index;
    const struct form *form = form_of(index->program, index->refs[id].node);
    fputs("<p", out);
    write_attributes(out, graph, id, text);
    fputs(form->op == OP_OUTPUT ? ">output " : ">", out);
    if (op_has_value(form->op) && form->op != OP_OPAQUE) {
        fputs("<b>", out);
        write_link(out, graph, id);
        fputs("</b>", out);
        if (index_annotation(index, id)->text.len > 0) {
            fputs(": ", out);
            page_element(out, "span", NULL, index_annotation(index, id)->text);
        }
        fputs(form->op == OP_INPUT ? "" : form_is_in_place(form) ? "; " : " = ", out);
    }
    write_expression(out, graph, id);
    write_remark(out, graph, id);
    if (index->refs[id].scope == 0)
        write_landings(out, graph->answers, index->program, id, NULL);
    text->len = 0;
    list_metadata(index, text, id, "  # ");
    if (text->len > 0)
        page_element(out, "i", NULL, buf_slice(text));
    fputs("</p>\n", out);
}

/* `nested` is the name of a nested graph, or empty. */
static void open_section(FILE *out, struct arena *arena, const struct item *item,
                         struct slice nested)
{
    struct buf title = list_item(arena, item);
    if (nested.len > 0)
        buf_printf(&title, ", in %.*s", SLICE_ARGS(nested));
    fputs("<section>", out);
    page_element(out, "h3", NULL, buf_slice(&title));
    fputs("<div>", out);
}

/* A <div> holds the rows of one source line, under an <h4>. */
static void write_scope(FILE *out, const struct paged_graph *graph, const struct graph_scope *scope)
{
    const struct node_index *index = graph->tree.index;
    struct buf text = {.arena = index->arena};
    open_section(out, index->arena, graph->answer->item, scope->name);
    uint32_t comment = NONE;
    for (uint32_t id = scope->first; id < scope->first + scope->graph->nodes.len; id++) {
        const struct node_ref *ref = &index->refs[id];
        if (!op_has_value(ref->op) && ref->op != OP_OUTPUT)
            continue;
        if (ref->node->comment != comment) {
            comment = ref->node->comment;
            text.len = 0;
            list_source(index, &text, id, true);
            fputs("</div><div>", out);
            if (text.len > 0)
                page_element(out, "h4", NULL, buf_slice(&text));
        }
        write_row(out, graph, &text, id);
    }
    fputs("</div></section>\n", out);
}

/* A row for each launch and call. `*next` is the next of those that are selected. */
static void write_listing(FILE *out, const struct answers *answers,
                          const struct paged_graph *graphs, const struct item *listing,
                          size_t *next)
{
    const struct code *wrapper = &listing->code->wrapper;
    open_section(out, answers->arena, listing, SLICE(""));
    for (uint32_t line = 0; line < wrapper->lines.len; line++) {
        if (!action_computes(wrapper->lines.at[line].action))
            continue;
        const bool selected = *next < answers->work.len &&
                              answers->work.at[*next].listing == listing &&
                              answers->work.at[*next].line == line;
        *next += selected;
        fprintf(out, "<p id=k%td-%u data-line=%u%s><b>", listing - answers->listings.at[0], line,
                work_line(listing->code, line), selected ? " data-selected" : "");
        write_work_link(out, answers, listing, line);
        fputs("</b>(", out);
        page_text(out, code_line_arguments(&wrapper->lines.at[line]));
        fputc(')', out);
        write_landings(out, answers, &wrapper->program, line, graphs);
        fputs("</p>\n", out);
    }
    fputs("</div></section>\n", out);
}

static struct slice short_title(struct arena *arena, const struct item *item)
{
    const struct slice file = slice_of(item->lines.file), artifact = item->origin.artifact;
    const struct slice name = artifact.len ? artifact : path_name(file);
    return arena_printf(arena, "%.*s%s%.*s:%u", SLICE_ARGS(item->origin.compile_id),
                        item->origin.compile_id.len ? " " : "", SLICE_ARGS(name), item_line(item));
}

void answers_html(FILE *out, const struct answers *answers)
{
    const size_t count = answers->graphs.len;
    struct paged_graph *graphs = ARENA_NEW(answers->arena, struct paged_graph, count);
    page_begin(out, slice_of(answers->input->doc.name), (const char *)explorer_style);
    fputs("<aside id=tree><input type=search id=search placeholder=\"Search (/)\" "
          "aria-label=Search>\n",
          out);
    if (query_selects(answers->query))
        fputs("<label><input type=checkbox id=selected checked> only the selected nodes</label>\n",
              out);
    fputs("<div id=count role=status></div><div id=parts>\n", out);
    for (size_t i = 0, nodes = 0, parts = 0; i < count; i++) {
        const struct answer *answer = &answers->graphs.at[i];
        graphs[i] =
            (struct paged_graph){answers, answer, part_tree_of(answer->index), nodes, parts};
        nodes += answer->index->count;
        parts += graphs[i].tree.parts.len;
        write_part(out, &graphs[i], graphs[i].tree.parts.at,
                   short_title(answers->arena, answer->item), count == 1);
    }
    fputs("</div></aside>\n<article id=code class=code>\n", out);
    for (size_t i = 0; i < count; i++)
        for (size_t s = 0; s < graphs[i].tree.index->scopes.len; s++)
            write_scope(out, &graphs[i], &graphs[i].tree.index->scopes.at[s]);
    for (size_t i = 0, next = 0; i < answers->listings.len; i++)
        write_listing(out, answers, graphs, answers->listings.at[i], &next);
    fputs("</article>\n<aside id=value class=code>Click a value to see its definition and its "
          "uses.</aside>\n",
          out);
    page_end(out, (const char *)explorer_script);
}
