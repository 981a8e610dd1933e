#include "compare/inspect/query.h"

#include "compare/inspect/graph_stats.h"

/* A query with its values read, and what it needs to know of the whole input. */
struct query_context {
    struct arena *arena;
    const struct query *query;
    struct node_indexes indexes;
    struct pattern *op;
    struct slice module;
    uint32_t largest, reach[2]; /* by direction */
    struct item_list backwards;
    bool only_named_forwards; /* the log says which graphs are forward graphs */
    struct error *err;
    bool failed;
};

/* A method is matched both as `.sum` and as `sum`. */
static bool op_matches(struct query_context *context, const struct node_index *index, uint32_t id)
{
    const struct form *form = index_form(index, id);
    const struct slice spellings[] = {call_name(context->arena, form), form->target};
    const struct place place = place_at(index->program->lines.file, index->refs[id].node->line);
    bool found = false;
    for (int i = 0; i <= (form->op != OP_FUNCTION) && !found && !context->failed; i++)
        context->failed = !pattern_search(context->op, spellings[i], place, &found, context->err);
    return found;
}

static bool select_node(struct query_context *context, const struct answer *answer, bool *chosen)
{
    return mark_named(answer->index, context->query->node, chosen);
}

static bool select_op(struct query_context *context, const struct answer *answer, bool *chosen)
{
    enum { UNTRIED, MISSES, MATCHES };
    const struct node_index *index = answer->index;
    uint8_t *by_form = ARENA_NEW(context->arena, uint8_t, index->program->forms.len);
    for (uint32_t id = 0; id < index->count && !context->failed; id++) {
        const struct node *node = index->refs[id].node;
        if (op_is_call(index->refs[id].op) && by_form[node->form] == UNTRIED)
            by_form[node->form] = op_matches(context, index, id) ? MATCHES : MISSES;
        chosen[id] = by_form[node->form] == MATCHES;
    }
    return true;
}

/* The nodes that read the module's parameters, and all on a path between two of those. */
static bool select_module(struct query_context *context, const struct answer *answer, bool *chosen)
{
    const struct node_index *index = answer->index;
    index_vec readers = {0};
    bool *runs_reader = ARENA_NEW(context->arena, bool, index->count);
    for (uint32_t id = index->count; id-- > 0;) {
        const uint32_t caller = index->scopes.at[index->refs[id].scope].caller;
        const bool reads = index_reads_under(index, id, context->module);
        chosen[id] = reads;
        if (caller != NONE)
            runs_reader[caller] |= reads || runs_reader[id];
        if (reads)
            VEC_PUSH(context->arena, readers, id);
    }
    /* A call of a nested graph counts as a reader, but inside that graph only its own readers do.
     */
    index_vec innermost = {0};
    for (size_t i = 0; i < readers.len; i++)
        if (!runs_reader[readers.at[i]])
            VEC_PUSH(context->arena, innermost, readers.at[i]);
    struct dataflow *edges = index_edges(answer->index);
    const bool *above = dataflow_reach(context->arena, edges, readers, UPSTREAM, NONE);
    const bool *below = dataflow_reach(context->arena, edges, readers, DOWNSTREAM, NONE);
    const bool nested = innermost.len < readers.len;
    const bool *inner_above =
        nested ? dataflow_reach(context->arena, edges, innermost, UPSTREAM, NONE) : above;
    const bool *inner_below =
        nested ? dataflow_reach(context->arena, edges, innermost, DOWNSTREAM, NONE) : below;
    for (uint32_t id = 0; id < index->count; id++)
        chosen[id] |= index->refs[id].scope == 0 ? above[id] && below[id]
                                                 : inner_above[id] && inner_below[id];
    return true;
}

static bool prints_tensors(const struct answer *answer)
{
    for (size_t i = 0; i < answer->index->program->annotations.len; i++)
        if (answer->sizes[i].known)
            return true;
    return false;
}

static bool select_casts(struct query_context *context, const struct answer *answer, bool *chosen)
{
    (void)context;
    for (uint32_t id = 0; id < answer->index->count; id++)
        chosen[id] = cast_from(answer->index, id).len > 0;
    return prints_tensors(answer);
}

struct ranked_size {
    double nominal_bytes;
    uint32_t id;
};

static int heaviest_first(const void *a, const void *b)
{
    const struct ranked_size *x = a, *y = b;
    if (x->nominal_bytes != y->nominal_bytes)
        return x->nominal_bytes > y->nominal_bytes ? -1 : 1;
    return ORDER(x->id, y->id);
}

/* The largest first. Nodes of one size stay in order. Sizes repeat, so only the annotations are
 * sorted. */
static void sort_by_size(struct arena *arena, const struct answer *answer, index_vec *nodes)
{
    const size_t count = answer->index->program->annotations.len;
    struct ranked_size *sizes = ARENA_NEW(arena, struct ranked_size, count);
    for (uint32_t i = 0; i < count; i++)
        sizes[i] =
            (struct ranked_size){answer->sizes[i].known ? answer->sizes[i].nominal_bytes : -1, i};
    sort_array(sizes, count, sizeof *sizes, heaviest_first);
    uint32_t *bucket = ARENA_NEW(arena, uint32_t, count),
             *start = ARENA_NEW(arena, uint32_t, count + 1);
    for (uint32_t i = 1; i < count; i++)
        bucket[sizes[i].id] =
            sizes[i].nominal_bytes == sizes[i - 1].nominal_bytes ? bucket[sizes[i - 1].id] : i;
    const struct node_ref *refs = answer->index->refs;
    for (size_t i = 0; i < nodes->len; i++)
        start[bucket[refs[nodes->at[i]].node->annotation] + 1]++;
    for (size_t i = 0; i < count; i++)
        start[i + 1] += start[i];
    uint32_t *sorted = ARENA_NEW(arena, uint32_t, nodes->len);
    for (size_t i = 0; i < nodes->len; i++)
        sorted[start[bucket[refs[nodes->at[i]].node->annotation]]++] = nodes->at[i];
    *nodes = (index_vec){sorted, nodes->len, nodes->len};
}

static bool select_largest(struct query_context *context, const struct answer *answer, bool *chosen)
{
    const struct node_index *index = answer->index;
    index_vec tensors = {0};
    for (uint32_t id = 0; id < index->count; id++) {
        /* The input of a nested graph is a tensor of the graph around it. */
        const struct node_ref *ref = &index->refs[id];
        if (op_has_value(ref->op) && answer_size(answer, id)->known &&
            (ref->op != OP_INPUT || ref->scope == 0))
            VEC_PUSH(context->arena, tensors, id);
    }
    sort_by_size(context->arena, answer, &tensors);
    for (size_t i = 0; i < tensors.len && i < context->largest; i++)
        chosen[tensors.at[i]] = true;
    return tensors.len > 0;
}

static bool select_saved(struct query_context *context, const struct answer *answer, bool *chosen)
{
    return (!context->only_named_forwards || item_is_named_forward(answer->item)) &&
           mark_saved(answer->item, context->backwards, chosen);
}

#define SHAPES_HINT                                                                                \
    "and none is printed; gm.print_readable(), print(exported_program) and TORCH_LOGS=graph_code " \
    "show them"

enum { BY_NODE, BY_OP, BY_MODULE, BY_CASTS, BY_SIZE, BY_SAVED, SELECTORS };

static const struct {
    /* Sets `chosen`, by node, and returns whether this graph can answer it. */
    bool (*select)(struct query_context *, const struct answer *, bool *);
    const char *unanswered;
} selectors[SELECTORS] = {
    [BY_NODE] = {select_node},
    [BY_OP] = {select_op},
    [BY_MODULE] = {select_module},
    [BY_CASTS] = {select_casts, "--casts needs the types of tensors, " SHAPES_HINT},
    [BY_SIZE] = {select_largest, "--largest needs the shapes of tensors, " SHAPES_HINT},
    [BY_SAVED] =
        {select_saved,
         "--saved needs a forward graph and its backward graph, and there is no such pair; "
         "a training step under TORCH_LOGS=aot_graphs or TORCH_TRACE=DIR prints both"},
};

static unsigned selectors_of(const struct query *query)
{
    return (unsigned)(!!query->node << BY_NODE | !!query->op << BY_OP |
                      !!query->module << BY_MODULE | query->casts << BY_CASTS |
                      !!query->largest << BY_SIZE | query->saved << BY_SAVED);
}

static void list_picks(struct arena *arena, struct answer *answer)
{
    answer->nodes.len = 0;
    for (uint32_t id = 0; id < answer->index->count; id++)
        if (answer->picks[id] != PICK_NONE)
            VEC_PUSH(arena, answer->nodes, id);
}

static void widen(const struct query_context *context, struct answer *answer)
{
    for (int direction = UPSTREAM; direction <= DOWNSTREAM; direction++) {
        const bool *reached = dataflow_reach(context->arena, index_edges(answer->index),
                                             answer->nodes, direction, context->reach[direction]);
        for (uint32_t id = 0; id < answer->index->count; id++)
            if (reached[id] && answer->picks[id] == PICK_NONE)
                answer->picks[id] = PICK_NEIGHBOUR;
    }
    list_picks(context->arena, answer);
}

/* Returns the selectors that this graph could answer. */
static unsigned answer_graph(struct query_context *context, struct answer *answer)
{
    const struct node_index *index = answer->index;
    const unsigned given = selectors_of(context->query);
    unsigned answered = 0;
    answer->picks = ARENA_NEW(context->arena, uint8_t, index->count);
    for (uint32_t id = 0; id < index->count; id++) {
        const enum op op = index->refs[id].op;
        answer->picks[id] =
            op_has_value(op) || (!given && op == OP_OUTPUT) ? PICK_MATCH : PICK_NONE;
    }
    for (unsigned i = 0; i < SELECTORS; i++) {
        if (!(given & 1U << i))
            continue;
        bool *chosen = ARENA_NEW(context->arena, bool, index->count);
        const bool could = selectors[i].select(context, answer, chosen);
        answered |= (unsigned)could << i;
        for (uint32_t id = 0; id < index->count; id++)
            answer->picks[id] = could && chosen[id] ? answer->picks[id] : PICK_NONE;
    }
    list_picks(context->arena, answer);
    if (query_widens(context->query))
        widen(context, answer);
    else if (query_weighs(context->query))
        sort_by_size(context->arena, answer, &answer->nodes);
    return answered;
}

static bool read_count(const char *option, const char *typed, uint32_t least, uint32_t *count,
                       struct error *err)
{
    *count = typed && strcmp(typed, "all") == 0 ? NONE : 0;
    if (!typed || *count == NONE || (slice_to_u32(slice_of(typed), count) && *count >= least))
        return true;
    return error_set(err, (struct place){0}, "--%s takes a number%s or 'all', not '%s'", option,
                     least ? " from 1" : "", typed);
}

static bool read_counts(const struct query *query, struct query_context *context, struct error *err)
{
    return read_count("largest", query->largest, 1, &context->largest, err) &&
           read_count("up", query->up, 0, &context->reach[UPSTREAM], err) &&
           read_count("down", query->down, 0, &context->reach[DOWNSTREAM], err);
}

bool query_selects(const struct query *query)
{
    return selectors_of(query) != 0;
}

bool query_is_valid(const struct query *query, struct error *err)
{
    if (query_widens(query) && !query_selects(query))
        return error_set(err, (struct place){0},
                         "--up and --down widen what a selector such as --node selects");
    return read_counts(query, &(struct query_context){0}, err);
}

static void index_graphs(struct query_context *context, const struct doc *doc,
                         struct answers *answers)
{
    struct node_index *indexes = ARENA_NEW(context->arena, struct node_index, doc->items.len);
    context->indexes.at = indexes;
    VEC_EACH (const struct item, item, doc->items) {
        if (item->code)
            VEC_PUSH(context->arena, answers->listings, item);
        if (!item->program)
            continue;
        struct node_index *index = &indexes[context->indexes.len++];
        *index = node_index_of(context->arena, item->program);
        VEC_PUSH(
            context->arena, answers->graphs,
            (struct answer){item, index, .sizes = tensor_sizes(context->arena, item->program)});
        /* A trace prints the forward again at each later stage. */
        context->only_named_forwards |= item_is_named_forward(item);
    }
}

static bool answer_all(struct query_context *context, struct answers *answers)
{
    const char *file = answers->input->doc.name;
    unsigned unanswered = selectors_of(context->query);
    for (size_t i = 0; i < answers->graphs.len && !context->failed; i++)
        unanswered &= ~answer_graph(context, &answers->graphs.at[i]);
    if (context->failed ||
        (query_selects(context->query) && !select_work(answers, context->op, context->err)))
        return false;
    /* A kernel's name is no node's, and output code on its own has operators too. */
    unanswered &= ~((unsigned)(answers->work.len > 0) << BY_NODE | 1U << BY_OP);
    if (unanswered & 1U << BY_NODE)
        return no_such_node(context->indexes, context->query->node, file, context->err);
    for (unsigned i = 0; i < SELECTORS; i++)
        if (unanswered & 1U << i)
            return error_set(context->err, place_at(file, 0), "%s", selectors[i].unanswered);
    return true;
}

bool query_run(struct arena *arena, const struct query *query, const struct inspect_input *input,
               struct answers *answers, struct error *err)
{
    *answers = (struct answers){arena, query, input};
    struct query_context context = {arena, query, .err = err};
    index_graphs(&context, &input->doc, answers);
    const bool needs_graph = selectors_of(query) & ~(1U << BY_NODE | 1U << BY_OP);
    if (answers->graphs.len == 0 && (answers->listings.len == 0 || needs_graph))
        return error_set(err, place_at(input->doc.name, 0),
                         "holds no graph; gm.print_readable() and TORCH_LOGS=graph_code print one");
    if (query->saved)
        context.backwards = backwards_in(arena, &input->whole);
    const bool done =
        read_counts(query, &context, err) &&
        (!query->module || module_resolve(arena, context.indexes, query->module, input->doc.name,
                                          &context.module, err)) &&
        (!query->op || pattern_compile(&context.op, query->op, place_at("--op", 0), err)) &&
        answer_all(&context, answers);
    pattern_free(context.op);
    return done;
}

void answer_sum(const struct answer *answer, struct size_sum *sum)
{
    for (size_t i = 0; i < answer->nodes.len; i++)
        if (answer->picks[answer->nodes.at[i]] == PICK_MATCH)
            size_sum_add(sum, answer_size(answer, answer->nodes.at[i]));
}
