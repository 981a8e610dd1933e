#include "compare/inspect/query.h"

/* A trace names the record. A log prints ` ===== Forward graph 0 =====`, and `*tag` is what
 * follows the words. */
static bool is_named(const struct item *item, const char *record, const char *words,
                     struct slice *tag)
{
    enum { HEADING_LINES = 3 };
    struct slice before;
    *tag = SLICE("");
    for (size_t i = 0; i < item->lines.len && i < HEADING_LINES; i++)
        if (slice_starts(slice_trim_left(item->lines.at[i].text), words))
            return slice_cut(item->lines.at[i].text, words, &before, tag);
    return slice_is(item->origin.artifact, record);
}

static bool is_named_forward(const struct item *item, struct slice *tag)
{
    return is_named(item, "aot_forward_graph", "===== Forward graph", tag);
}

static bool is_named_backward(const struct item *item, struct slice *tag)
{
    return is_named(item, "aot_backward_graph", "===== Backward graph", tag);
}

bool item_is_named_forward(const struct item *item)
{
    struct slice tag;
    return item->program && is_named_forward(item, &tag);
}

static struct slice input_name(const struct graph *graph, size_t index)
{
    return graph->nodes.at[graph->inputs.at[index].node].name;
}

static bool takes_tangents(const struct graph *graph)
{
    for (size_t i = 0; i < graph->inputs.len; i++)
        if (slice_starts(input_name(graph, i), "tangents_"))
            return true;
    return false;
}

struct item_list backwards_in(struct arena *arena, const struct doc *doc)
{
    struct item_list found = {0};
    struct slice tag;
    VEC_EACH (const struct item, item, doc->items)
        if (item->program && (is_named_backward(item, &tag) || takes_tangents(item->program->root)))
            VEC_PUSH(arena, found, item);
    return found;
}

/* A backward that is compiled late may be logged without a compile id. */
static bool may_follow(const struct item *forward, const struct item *backward)
{
    const struct origin *a = &forward->origin, *b = &backward->origin;
    return forward->lines.file == backward->lines.file &&
           forward->lines.at[0].number < backward->lines.at[0].number && a->rank == b->rank &&
           a->process == b->process &&
           (b->compile_id.len == 0 || slice_equal(a->compile_id, b->compile_id));
}

/* The partitioner keeps names. Returns whether that accounts for all that `backward` takes,
 * besides gradients and random states. */
static bool mark_taken(const struct program *forward, const struct graph *backward, bool *saved)
{
    struct arena arena = {0};
    struct intern wanted = {.arena = &arena};
    for (size_t i = 0; i < backward->inputs.len; i++) {
        const struct slice name = input_name(backward, i);
        if (!slice_starts(name, "tangents_") && !slice_starts(name, "bwd_"))
            intern_borrow(&wanted, name);
    }
    const struct graph *graph = forward->root;
    size_t found = 0;
    for (size_t i = 0; i < graph->nodes.len; i++) {
        const struct form *form = form_of(forward, &graph->nodes.at[i]);
        saved[i] = false;
        for (uint32_t k = 0; form->op == OP_OUTPUT && k < form->holes; k++) {
            const uint32_t value = operands_of(graph, &graph->nodes.at[i])[k];
            if (!saved[value] && intern_find(&wanted, graph->nodes.at[value].name) != NONE) {
                saved[value] = true;
                found++;
            }
        }
    }
    const bool all = found > 0 && found == wanted.keys.len;
    arena_free(&arena);
    return all;
}

bool mark_saved(const struct item *forward, struct item_list backwards, bool *saved)
{
    struct slice tag, other;
    const bool named = is_named_forward(forward, &tag);
    if (takes_tangents(forward->program->root))
        return false;
    for (size_t i = 0; i < backwards.len; i++) {
        const struct item *backward = backwards.at[i];
        if (!may_follow(forward, backward) ||
            (named && !(is_named_backward(backward, &other) && slice_equal(tag, other))))
            continue;
        if (mark_taken(forward->program, backward->program->root, saved) || named)
            return true;
    }
    return false;
}
