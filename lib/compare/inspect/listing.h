/* The words for nodes and parts, which the text, the JSON, the picture and the page share.
 * Unescaped. */
#ifndef INSPECT_LISTING_H
#define INSPECT_LISTING_H
#include "base/render/document.h"
#include "compare/inspect/graph_stats.h"
#include "compare/inspect/parts.h"
#include "read/item/doc.h"

/* What stands right of the `=`; nothing for an input. It takes the operands from `names`. */
void list_expression(struct buf *out, const struct form *form, const struct slice *names);
/* `add: "f32[2]" = aten.add.Tensor(x, y)`, or `x: "f32[2]"` for an input. */
void list_statement(struct node_index *index, struct buf *out, uint32_t id);
/* `before` and the node's metadata; nothing if it has none. */
void list_metadata(const struct node_index *index, struct buf *out, uint32_t id,
                   const char *before);
/* `model.py:11  x = x + 1`; nothing if the node has no source line. */
void list_source(const struct node_index *index, struct buf *out, uint32_t id, bool with_code);
/* `run.log:12: graph, aot_forward_graph, compile 0/0` */
struct buf list_item(struct arena *arena, const struct item *item);
/* The same as a heading, below a gap. */
void list_heading(struct document *document, struct arena *arena, const struct item *item);

/* `; cut off: the return is missing`; nothing for a whole program. */
void list_cut_off(struct buf *out, const struct program *program);

/* An input, an output, a dead node or an unparsed line, as it is listed. */
struct entry {
    struct slice text, annotation, metadata;
};

struct entry list_entry(struct arena *arena, const struct program *program, struct located_node at);

/* overview.c: the outline that opens --inspect, the tree of parts with identical layers folded. */
/* Adds nothing if the graph names neither modules nor source files. */
void overview_put(struct document *document, const struct part_tree *tree, bool expand);
/* "16.4k", or "3 tensors" without shapes; nothing if it has none. */
struct slice part_members_text(struct arena *arena, const struct model_part *part);
#endif
