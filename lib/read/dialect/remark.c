/* What options of the printer add to code. None of it computes anything. */
#include "read/dialect/heading.h"
#include "read/dialect/parsers.h"

/* entry = key ": " [ "(" ] string | string [ ")" ], as pprint breaks a long one. Only the first
 * kind of line changes `*key`. */
static bool parse_block_line(struct slice text, struct slice *key, struct slice *string)
{
    struct slice name;
    text = slice_trim_left(text);
    if (scan_name(&text, &name)) {
        if (!slice_eat(&text, ": "))
            return false;
        *key = name;
    }
    slice_eat(&text, "(");
    return !slice_contains(text, "\"\"\"") && scan_string(&text, string) &&
           (text.len == 0 || slice_is(text, ")"));
}

/* The keys of node.meta that a comment would show. The others only say how the node was traced. */
enum { KEY_CUSTOM, KEY_REGION, KEY_POLICY, KEPT_KEYS };
static const char *const kept_keys[KEPT_KEYS] = {"custom", "ac_graph_id", "recompute"};

/* custom: "{'stream': 1}", ac_graph_id: '3', recompute: 'CheckpointPolicy.MUST_SAVE' */
static struct comment block_as_comment(const struct buf values[KEPT_KEYS])
{
    struct comment block = {.annotation = buf_slice(&values[KEY_CUSTOM]),
                            .region = buf_slice(&values[KEY_REGION]),
                            .policy = buf_slice(&values[KEY_POLICY])};
    if (slice_ends(block.annotation, "}") && slice_eat(&block.annotation, "{"))
        block.annotation.len--;
    slice_eat(&block.policy, "CheckpointPolicy.");
    return block;
}

/* FX_GRAPH_SHOW_META=1 prints node.meta as a long string before each node. */
static bool take_block(struct builder *builder, size_t *index)
{
    const struct lines lines = builder->program->lines;
    if (*index > 0 && slice_ends(lines.at[*index - 1].text, "\\") &&
        !slice_starts(slice_trim_left(lines.at[*index - 1].text), "#"))
        return false; /* the value of the statement above */
    struct buf values[KEPT_KEYS];
    for (size_t k = 0; k < KEPT_KEYS; k++)
        values[k] = (struct buf){.arena = builder->arena};
    /* Which quotes are escaped depends on where pprint broke the value, so those escapes are
     * undone. */
    struct slice key = SLICE(""), string;
    size_t end = *index + 1;
    for (; end < lines.len && parse_block_line(lines.at[end].text, &key, &string); end++)
        for (size_t k = 0; k < KEPT_KEYS; k++)
            if (slice_is(key, kept_keys[k]))
                value_print_unquoted(&values[k], string);
    if (end == *index + 1 || end == lines.len ||
        !slice_is(slice_trim_left(lines.at[end].text), "\"\"\""))
        return false;
    const struct comment block = block_as_comment(values);
    builder_read_block(builder, &block);
    *index = end;
    return true;
}

bool remark_skip(struct builder *builder, size_t *index, struct slice text)
{
    struct slice marker;
    if (graph_is_profiler_marker(text, &marker))
        return builder_lookup(builder, marker) == NONE;
    return slice_is(text, "\"\"\"") && take_block(builder, index);
}
