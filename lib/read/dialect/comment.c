/* The comments of code: the user's source lines, and the metadata of nodes. */
#include "read/dialect/builder.h"

/* The index of the metadata that is printed as `text`, whose parts are `comment`. */
static uint32_t number_metadata(struct builder *builder, char place, struct slice text,
                                const struct comment *comment)
{
    struct program *program = builder->program;
    if (program->metadata.len == 0) {
        VEC_PUSH(builder->arena, program->metadata, (struct metadata){0});
        builder->metadata_texts.arena = &builder->scratch;
    }
    builder->pattern.len = 0;
    buf_byte(&builder->pattern, place);
    buf_add(&builder->pattern, text);
    const uint32_t index =
        NO_METADATA + 1 + intern_copy(&builder->metadata_texts, buf_slice(&builder->pattern));
    if (index == program->metadata.len)
        VEC_PUSH(builder->arena, program->metadata, metadata_of_comment(builder->arena, comment));
    return index;
}

void builder_read_comment(struct builder *builder, size_t index, struct slice text)
{
    builder->comment = (uint32_t)index;
    builder->metadata = builder->block_metadata = NO_METADATA;
    if (slice_starts(text, "# File: "))
        return;
    const struct comment comment = comment_split(text);
    if (comment.source.len == 0)
        builder->comment = NONE;
    if (comment.head.len == 0)
        return;
    builder->program->facets |= FACET_BIT(FACET_METADATA);
    builder->metadata =
        number_metadata(builder, comment.unknown.len > 0 ? '?' : '#', comment.head, &comment);
}

void builder_read_block(struct builder *builder, const struct comment *block)
{
    struct program *program = builder->program;
    program->has_blocks = true;
    builder->block_metadata = NO_METADATA;
    if (block->annotation.len + block->region.len + block->policy.len == 0)
        return;
    program->has_block_metadata = true;
    struct buf text = {.arena = &builder->scratch};
    buf_printf(&text, "%.*s\n%.*s\n", SLICE_ARGS(block->region), SLICE_ARGS(block->policy));
    buf_add(&text, block->annotation);
    builder->block_metadata = number_metadata(builder, '"', buf_slice(&text), block);
}

void builder_attach_metadata(struct builder *builder, enum op op)
{
    struct graph *graph = builder->scope->graph;
    if (op != OP_INPUT) {
        graph_set_metadata(builder->arena, graph, &graph->metadata, builder->metadata);
        graph_set_metadata(builder->arena, graph, &graph->block_metadata, builder->block_metadata);
    }
    builder->block_metadata = NO_METADATA;
}

void builder_end_comment(struct builder *builder)
{
    builder->comment = NONE;
    builder->metadata = builder->block_metadata = NO_METADATA;
}

void builder_describe(struct builder *builder, struct slice descriptor)
{
    /* An output without a descriptor is printed with "# None". */
    if (descriptor.len == 0 || slice_is(descriptor, "None"))
        return;
    builder->program->has_descriptors = true;
    builder->program->facets |= FACET_BIT(FACET_METADATA);
    const uint32_t index =
        number_metadata(builder, ',', descriptor, &(struct comment){.descriptor = descriptor});
    struct graph *graph = builder->scope->graph;
    graph_set_metadata(builder->arena, graph, &graph->metadata, index);
}
