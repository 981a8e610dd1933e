/* Inductor's generated code. */
#include "read/item/kinds.h"

static bool parse_kernels(struct arena *arena, struct item *item, struct error *err)
{
    (void)err;
    item->code = output_code_parse(arena, item->lines);
    item->lines = item->code->wrapper.program.lines;
    output_code_add_provenance(arena, item->code, item->notes);
    return true;
}

const struct item_kind kernels_kind = {
    .name = "kernels",
    .noun = "output code",
    .element = "line",
    .only = 4,
    .readers = {{output_code_opens, SPLIT_ALL, .comment = "AOT ID: "}},
    .continues = output_code_continues,
    .awaits = output_code_awaits,
    .one_record = true,
    .flush_left = true,
    .is_long_code = true,
    .facet_in_log = FACET_KERNELS,
    .records = {{"inductor_output_code", PAYLOAD_TEXT, .is_exclusive = true},
                {"inductor_provenance_tracking_node_mappings", PAYLOAD_NOTE},
                {"inductor_provenance_tracking_kernel_stack_traces", PAYLOAD_NOTE}},
    .parse = parse_kernels,
};
