#include "compare/inspect/listing.h"

#include "compare/report/rows.h"
#include "read/graph/dynamo.h"
#include "read/graph/print.h"
#include "read/graph/source_line.h"
#include "read/item/kinds.h"

void list_expression(struct buf *out, const struct form *form, const struct slice *names)
{
    if (form->op == OP_OUTPUT)
        print_output(out, form, names);
    else if (form->op != OP_INPUT)
        print_expression(out, form, names, true);
}

/* self.fc.weight for Dynamo's l_self_modules_fc_parameters_weight_, as in a comparison. */
static struct slice operand_name(const struct node_index *index, uint32_t id)
{
    const struct node_ref *ref = &index->refs[id];
    const struct slice dotted =
        ref->op == OP_INPUT ? dynamo_member_path(index->arena, ref->node->name) : SLICE("");
    return dotted.len > 0 ? dotted : ref->node->name;
}

void list_statement(struct node_index *index, struct buf *out, uint32_t id)
{
    const struct form *form = form_of(index->program, index->refs[id].node);
    index->operand_names.len = 0;
    for (uint32_t k = 0; k < form->holes; k++)
        VEC_PUSH(index->arena, index->operand_names,
                 operand_name(index, index_operand(index, id, k)));
    if (form->op == OP_OUTPUT) {
        buf_text(out, "output ");
    } else if (form->op != OP_OPAQUE) {
        const struct slice annotation = index_annotation(index, id)->text;
        buf_add(out, index->refs[id].node->name);
        if (annotation.len > 0) {
            buf_text(out, ": \"");
            buf_add(out, annotation);
            buf_byte(out, '"');
        }
        if (form->op != OP_INPUT)
            buf_text(out, form_is_in_place(form) ? "; " : " = ");
    }
    list_expression(out, form, index->operand_names.at);
}

void list_metadata(const struct node_index *index, struct buf *out, uint32_t id, const char *before)
{
    const struct node_ref *ref = &index->refs[id];
    graph_print_metadata(out, before, index->program, index->scopes.at[ref->scope].graph,
                         ref->node);
}

void list_source(const struct node_index *index, struct buf *out, uint32_t id, bool with_code)
{
    source_line_print(out, index->program, index->refs[id].node, with_code);
}

struct buf list_item(struct arena *arena, const struct item *item)
{
    struct buf origin = {.arena = arena}, out = origin;
    section_heading(&(struct section){.item = {item, item}}, &origin);
    buf_printf(&out, "%s:%u: %s%s%.*s", item->lines.file, item_line(item), item->kind->name,
               origin.len ? ", " : "", SLICE_ARGS(buf_slice(&origin)));
    return out;
}

void list_heading(struct document *document, struct arena *arena, const struct item *item)
{
    const struct buf title = list_item(arena, item);
    document_mark(document, BLOCK_GAP);
    document_text(document, BLOCK_HEADING, STYLE_BOLD, buf_slice(&title));
}

void list_cut_off(struct buf *out, const struct program *program)
{
    if (program->cut_off)
        buf_printf(out, "; cut off: %s", program->cut_off);
}

struct entry list_entry(struct arena *arena, const struct program *program, struct located_node at)
{
    const struct form *form = form_of(program, at.node);
    struct buf metadata = {.arena = arena}, text = metadata;
    graph_print_metadata(&metadata, "", program, at.graph, at.node);
    struct entry entry = {at.node->name, program->annotations.at[at.node->annotation].text,
                          buf_slice(&metadata)};
    if (form->op != OP_OUTPUT && form->op != OP_OPAQUE)
        return entry;
    struct slice *names = ARENA_NEW(arena, struct slice, form->holes);
    for (uint32_t i = 0; i < form->holes; i++) {
        const struct node *operand = &at.graph->nodes.at[operands_of(at.graph, at.node)[i]];
        names[i] = operand->name;
        if (form->op == OP_OUTPUT && form->holes == 1)
            entry.annotation = program->annotations.at[operand->annotation].text;
    }
    if (form->op == OP_OUTPUT)
        print_output(&text, form, names);
    else
        print_expression(&text, form, names, false);
    entry.text = buf_slice(&text);
    return entry;
}
