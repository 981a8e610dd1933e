/* A printed FX graph, in any dialect. */
#include "read/item/kinds.h"

#include "read/dialect/extent.h"

static bool parse_graph(struct arena *arena, struct item *item, struct error *err)
{
    return program_parse(arena, item->lines, &item->program, err);
}

const struct item_kind graph_kind = {
    .name = "graph",
    .noun = "graph",
    .element = "node",
    .only = 1,
    .readers = {{graph_opens, SPLIT_ALL},
                {graph_opens_after_label, SPLIT_ALL, graph_label_length},
                {graph_function_opens, SPLIT_ALL, .name = graph_function_name},
                {graph_signature_opens, SPLIT_ALL, .comment = "inputs"}},
    .continues = graph_continues,
    .one_record = true,
    .is_long_code = true,
    .records = {{"*_graph", PAYLOAD_TEXT}, {"fx_graph_runnable", PAYLOAD_TEXT}},
    .parse = parse_graph,
};
