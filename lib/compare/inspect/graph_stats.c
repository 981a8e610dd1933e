#include "compare/inspect/graph_stats.h"

#include "read/graph/operator_name.h"
#include "read/graph/schema.h"

struct slice call_name(struct arena *arena, const struct form *form)
{
    const char *receiver = form->op == OP_METHOD ? "." : form->op == OP_MODULE ? "self." : "";
    return arena_printf(arena, "%s%.*s", receiver, SLICE_ARGS(target_short(form->target)));
}

static struct named_count *count_of(struct named_counts *counts, struct slice name)
{
    const uint32_t id = intern_borrow(&counts->names, name);
    if (id == counts->list.len)
        VEC_PUSH(counts->names.arena, counts->list, (struct named_count){name});
    return &counts->list.at[id];
}

void count_operators(struct named_counts *counts, const struct program *program, enum side side)
{
    VEC_EACH (const struct form, form, program->forms)
        if (op_is_call(form->op) && form->uses > 0)
            count_of(counts, call_name(counts->names.arena, form))->count[side] += form->uses;
}

static size_t difference(const size_t count[SIDES])
{
    return larger(count[EXPECTED], count[ACTUAL]) - smaller(count[EXPECTED], count[ACTUAL]);
}

static int by_difference(const void *a, const void *b)
{
    const struct named_count *x = a, *y = b;
    const int order = ORDER(difference(y->count), difference(x->count));
    return order ? order : slice_compare(x->name, y->name);
}

void counts_sort(struct named_counts *counts)
{
    VEC_SORT(counts->list, by_difference);
}

struct stats_builder {
    struct arena *arena;
    struct graph_stats stats;
    bool *pure;         /* by form */
    size_t *nodes_with; /* by metadata */
};

/* By node: whether an output or an effect needs it. */
static const bool *find_live_nodes(const struct stats_builder *builder, const struct graph *graph)
{
    bool *live = ARENA_NEW(builder->arena, bool, graph->nodes.len);
    bool *is_read = ARENA_NEW(builder->arena, bool, graph->nodes.len);
    for (size_t i = graph->nodes.len; i-- > 0;) {
        const struct node *node = &graph->nodes.at[i];
        const struct form *form = form_of(builder->stats.program, node);
        live[i] |= !builder->pure[node->form] || (!is_read[i] && form_acts_if_unused(form));
        for (uint32_t k = 0; k < form->holes; k++) {
            is_read[operands_of(graph, node)[k]] = true;
            live[operands_of(graph, node)[k]] |= live[i];
        }
    }
    return live;
}

static void count_graph(struct stats_builder *builder, const struct graph *graph, size_t depth)
{
    struct graph_stats *stats = &builder->stats;
    const bool *live = find_live_nodes(builder, graph);
    size_t nodes = 0;
    for (size_t i = 0; i < graph->nodes.len; i++) {
        const struct located_node node = {graph, &graph->nodes.at[i]};
        const enum op op = form_head_of(stats->program, node.node)->op;
        nodes += op_name(op) != NULL;
        if (!live[i])
            VEC_PUSH(builder->arena, stats->lists[DEAD], node);
        if (op == OP_OPAQUE)
            VEC_PUSH(builder->arena, stats->lists[UNPARSED], node);
        if (depth == 0 && (op == OP_INPUT || op == OP_OUTPUT))
            VEC_PUSH(builder->arena, stats->lists[op == OP_INPUT ? INPUTS : OUTPUTS], node);
    }
    stats->nodes += nodes;
    for (size_t i = 0; i < graph->metadata.len; i++)
        builder->nodes_with[graph->metadata.at[i]]++;
    if (depth > 0)
        VEC_PUSH(builder->arena, stats->nested, (struct nested_graph){graph, depth, nodes});
    for (size_t i = 0; i < graph->children.len; i++)
        count_graph(builder, graph->children.at[i], depth + 1);
}

static void count_metadata(struct named_counts *counts, const struct metadata *metadata,
                           size_t nodes)
{
    VEC_EACH (const struct metadata_entry, entry, metadata->entries) {
        if (nodes == 0 || entry->kind == METADATA_DESCRIPTOR)
            continue;
        struct buf name = {.arena = counts->names.arena};
        metadata_print_name(&name, entry);
        if (metadata_counter(entry).len == 0)
            buf_printf(&name, ": %.*s", SLICE_ARGS(entry->value));
        count_of(counts, buf_slice(&name))->count[ACTUAL] += nodes;
    }
}

struct graph_stats graph_stats_of(struct arena *arena, const struct program *program)
{
    struct stats_builder builder = {arena,
                                    {program, {{arena}}, {{arena}}},
                                    .pure = ARENA_NEW(arena, bool, program->forms.len),
                                    .nodes_with = ARENA_NEW(arena, size_t, program->metadata.len)};
    struct graph_stats *stats = &builder.stats;
    for (size_t i = 0; i < program->forms.len; i++)
        builder.pure[i] = form_is_pure(program_form(program, i));
    count_graph(&builder, program->root, 0);
    count_operators(&stats->operators, program, ACTUAL);
    for (size_t i = 0; i < program->metadata.len; i++)
        count_metadata(&stats->metadata, &program->metadata.at[i], builder.nodes_with[i]);
    counts_sort(&stats->operators);
    counts_sort(&stats->metadata);
    return *stats;
}
