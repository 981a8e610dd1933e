#include "compare/digest/passes.h"

enum { NEAREST = 4, NEARBY = 32 };

/* A place in a layer is known by the calls just before it, or by those just after. Either will do,
 * since a layer's ends and a small edit spoil only one. */
enum context_kind { BEFORE, AFTER, JUST_BEFORE, JUST_AFTER, ITSELF, AROUND, CONTEXT_KINDS };

static const struct context {
    int from, to;
    bool without_itself;
} contexts[CONTEXT_KINDS] = {
    [BEFORE] = {-8, 0},    [AFTER] = {0, 8},  [JUST_BEFORE] = {-2, 0},
    [JUST_AFTER] = {0, 2}, [ITSELF] = {0, 0}, [AROUND] = {-3, 3, true},
};

/* By element: the nearest kept ones with the same context, before it and after it; or NONE. */
struct chain {
    uint32_t *next[2];
};

/* The first and the last element of the other side with each context. */
struct ends {
    struct intern contexts;
    index_vec at[2];
};

struct twins {
    struct arena *arena;
    const struct graph_changes *changes;
    const struct flow *flow, *other;
    const uint32_t *partner;
    uint64_t *calls;        /* by element */
    bool *is_odd_leaf;      /* by element */
    index_vec found;        /* of the element at hand */
    struct buf metadata[2]; /* its own, and a twin's */
    /* Filled when first needed. */
    struct chain chains[CONTEXT_KINDS];
    struct ends ends[AFTER + 1];
};

static uint64_t hash_without_indexes(struct slice name)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < name.len; i++)
        if (!is_digit(name.ptr[i]) && name.ptr[i] != '_')
            hash = hash_mix(hash, (unsigned char)name.ptr[i]);
    return hash;
}

/* What an element does, whatever it reads. Of a parameter, its dtype and shape. */
static uint64_t call_of(const struct flow *flow, uint32_t element)
{
    const struct form *form = &flow_form(flow, element)->form;
    if (!op_is_leaf(form->op))
        return hash_mix(form->op, op_names_member(form->op) ? hash_without_indexes(form->target)
                                                            : flow->label[element]);
    const uint32_t *ids = flow_annotation(flow, element)->ids;
    return hash_mix(hash_mix(form->op, ids[PART_DTYPE]), ids[PART_SHAPE]);
}

static bool is_leaf(const struct flow *flow, uint32_t element)
{
    return op_is_leaf(flow_form(flow, element)->form.op);
}

/* A hash of the calls around an element. `calls` holds call_of for each element, or is NULL. */
static uint64_t context_of(const struct flow *flow, const uint64_t *calls, uint32_t element,
                           enum context_kind kind)
{
    const struct context context = contexts[kind];
    uint64_t hash = 0;
    for (int64_t at = (int64_t)element + context.from; at <= (int64_t)element + context.to; at++)
        if (at == element && context.without_itself)
            hash = hash_mix(hash, 0);
        else if (at >= 0 && at < flow->len && flow->role[at] == flow->role[element])
            hash = hash_mix(hash, calls ? calls[at] : call_of(flow, (uint32_t)at));
    return hash;
}

struct twins *twins_of(struct arena *arena, struct graph_changes *changes, enum side side)
{
    struct twins *twins = ARENA_NEW(arena, struct twins, 1);
    const struct flow *flow = flow_with_users(changes, side);
    *twins = (struct twins){arena,
                            changes,
                            flow,
                            flow_with_users(changes, !side),
                            changes->partner[side],
                            ARENA_NEW(arena, uint64_t, flow->len),
                            ARENA_NEW(arena, bool, flow->len)};
    for (uint32_t element = 0; element < flow->len; element++)
        twins->calls[element] = call_of(flow, element);
    return twins;
}

static struct chain chain_of(const struct twins *twins, enum context_kind kind)
{
    const uint32_t len = twins->flow->len;
    struct arena scratch = {0};
    struct intern ids = {.arena = &scratch};
    struct chain chain;
    uint32_t *id = ARENA_NEW(&scratch, uint32_t, len);
    for (uint32_t element = 0; element < len; element++) {
        const uint64_t context = context_of(twins->flow, twins->calls, element, kind);
        id[element] = intern_copy(&ids, BYTES_OF(context));
    }
    for (int after = 0; after < 2; after++) {
        uint32_t *last = arena_nones(&scratch, ids.keys.len);
        chain.next[after] = ARENA_NEW(twins->arena, uint32_t, len);
        for (uint32_t i = 0; i < len; i++) {
            const uint32_t element = after ? len - 1 - i : i;
            chain.next[after][element] = last[id[element]];
            if (twins->partner[element] != NONE)
                last[id[element]] = element;
        }
    }
    arena_free(&scratch);
    return chain;
}

static void add_twin(struct twins *twins, uint32_t twin)
{
    for (size_t i = 0; i < twins->found.len; i++)
        if (twins->found.at[i] == twin)
            return;
    VEC_PUSH(twins->arena, twins->found, twin);
}

static void add_nearest(struct twins *twins, enum context_kind kind, uint32_t element)
{
    struct chain *chain = &twins->chains[kind];
    if (!chain->next[0])
        *chain = chain_of(twins, kind);
    for (int after = 0; after < 2; after++) {
        uint32_t twin = element;
        for (int i = 0; i < NEAREST && (twin = chain->next[after][twin]) != NONE; i++)
            if (kind == AROUND || flow_arity(twins->flow, twin) == flow_arity(twins->flow, element))
                add_twin(twins, twin);
    }
}

/* Whether the other layers make another call between the same neighbours. */
static bool is_out_of_place(struct twins *twins, uint32_t element)
{
    add_nearest(twins, AROUND, element);
    bool differs = twins->found.len > 0;
    for (size_t i = 0; i < twins->found.len; i++)
        differs &= twins->calls[twins->found.at[i]] != twins->calls[element];
    twins->found.len = 0;
    return differs;
}

/* False unless they have a long context in common. */
static bool find_twins(struct twins *twins, uint32_t element)
{
    twins->found.len = 0;
    add_nearest(twins, BEFORE, element);
    add_nearest(twins, AFTER, element);
    if (twins->found.len > 0)
        return true;
    if (is_out_of_place(twins, element))
        return false;
    add_nearest(twins, JUST_BEFORE, element);
    add_nearest(twins, JUST_AFTER, element);
    if (twins->found.len == 0)
        add_nearest(twins, ITSELF, element);
    return false;
}

/* Whether two far operands, such as weights or saved activations, play the same part. They must
 * agree in one context from `first` to `last`, and in their number of users: a weight that was
 * taken from another layer has one too many. */
static bool are_alike(const struct flow *const flows[2], const uint32_t elements[2],
                      enum context_kind first, enum context_kind last)
{
    if (flow_user_count(flows[0], elements[0]) != flow_user_count(flows[1], elements[1]))
        return false;
    for (enum context_kind kind = first; kind <= last; kind++)
        if (context_of(flows[0], NULL, elements[0], kind) ==
            context_of(flows[1], NULL, elements[1], kind))
            return true;
    return false;
}

/* Operand `k` of a node of each graph. */
static bool operands_correspond(const struct flow *const flows[2], const uint32_t users[2],
                                uint32_t k)
{
    const uint32_t operands[2] = {flow_operands(flows[0], users[0])[k],
                                  flow_operands(flows[1], users[1])[k]};
    if (call_of(flows[0], operands[0]) != call_of(flows[1], operands[1]))
        return false;
    if (operands[0] < flows[0]->inputs)
        return are_alike(flows, operands, ITSELF, ITSELF);
    return users[0] - operands[0] == users[1] - operands[1] ||
           are_alike(flows, operands, BEFORE, AFTER);
}

/* What can be the same of one operand in every layer. */
enum trait { TRAIT_DISTANCE, TRAIT_IDENTITY, TRAIT_NAME, TRAITS };

static uint64_t trait_of(const struct flow *flow, uint32_t user, uint32_t k, enum trait trait)
{
    const uint32_t operand = flow_operands(flow, user)[k];
    if (trait == TRAIT_NAME)
        return is_leaf(flow, operand) ? hash_without_indexes(flow_node(flow, operand)->name) : 0;
    return trait == TRAIT_IDENTITY || operand < flow->inputs ? operand
                                                             : (uint64_t)(user - operand) << 32;
}

static void list_ends(struct twins *twins, enum context_kind kind)
{
    struct ends *ends = &twins->ends[kind];
    ends->contexts.arena = twins->arena;
    for (uint32_t element = 0; element < twins->other->len; element++) {
        const uint64_t context = context_of(twins->other, NULL, element, kind);
        const uint32_t id = intern_copy(&ends->contexts, BYTES_OF(context));
        for (int end = 0; end < 2; end++)
            if (id == ends->at[end].len)
                VEC_PUSH(twins->arena, ends->at[end], element);
        ends->at[1].at[id] = element;
    }
}

/* Whether operand `k` has the name that it has for a twin on the other side and, if it is nearby,
 * the distance. */
static bool has_traits_of(const struct twins *twins, uint32_t user, uint32_t twin, uint32_t k)
{
    const uint32_t operand = flow_operands(twins->flow, user)[k];
    const enum trait trait =
        operand >= twins->flow->inputs && user - operand < NEARBY ? TRAIT_DISTANCE : TRAIT_NAME;
    return trait_of(twins->flow, user, k, trait) == trait_of(twins->other, twin, k, trait);
}

/* The first and the last layer read otherwise than the rest. The pairing may have left just that
 * one over, and then its only twin is on the other side. */
static bool reads_as_an_end_does(struct twins *twins, uint32_t user, uint32_t k)
{
    for (enum context_kind kind = BEFORE; kind <= AFTER; kind++) {
        if (!twins->ends[kind].contexts.arena)
            list_ends(twins, kind);
        const uint64_t context = context_of(twins->flow, twins->calls, user, kind);
        const uint32_t id = intern_find(&twins->ends[kind].contexts, BYTES_OF(context));
        for (int end = 0; id != NONE && end < 2; end++) {
            const uint32_t twin = twins->ends[kind].at[end].at[id];
            if (k < flow_arity(twins->other, twin) && has_traits_of(twins, user, twin, k) &&
                operands_correspond((const struct flow *[]){twins->flow, twins->other},
                                    (uint32_t[]){user, twin}, k))
                return true;
        }
    }
    return false;
}

static size_t twins_sharing(const struct twins *twins, uint32_t user, uint32_t k, enum trait trait)
{
    const uint64_t own = trait_of(twins->flow, user, k, trait);
    size_t count = 0;
    for (size_t i = 0; i < twins->found.len; i++)
        count += trait_of(twins->flow, twins->found.at[i], k, trait) == own;
    return count;
}

/* Where the twins agree on a trait of operand `k`, the user must have it too. `is_placed` says that
 * they were found by a long context. */
static bool reads_as_twins_do(const struct twins *twins, uint32_t user, uint32_t k, bool is_placed)
{
    const struct flow *flow = twins->flow;
    const size_t count = twins->found.len;
    const uint32_t operand = flow_operands(flow, user)[k];
    for (int trait = 0; count > 1 && trait < TRAITS; trait++)
        if (twins_sharing(twins, user, k, trait) == 0 &&
            twins_sharing(twins, twins->found.at[0], k, trait) == count)
            return false;
    /* A mask is shared by all layers, or by all of one kind. One layer's weight is not. */
    const size_t sharing = twins_sharing(twins, user, k, TRAIT_IDENTITY);
    if (sharing > 0)
        return sharing > 1 || count == 1 || flow_user_count(flow, operand) > 2 * NEAREST;
    if (operand >= flow->inputs && twins_sharing(twins, user, k, TRAIT_DISTANCE) > 0)
        return true;
    const bool by_context = is_placed && !is_leaf(flow, operand);
    for (size_t i = 0; i < count; i++) {
        const uint32_t twin = twins->found.at[i];
        /* An edge that two layers have at one distance, or to one node, is fixed. */
        if (twins_sharing(twins, twin, k, TRAIT_DISTANCE) == 1 &&
            twins_sharing(twins, twin, k, TRAIT_IDENTITY) == 1 &&
            are_alike((const struct flow *[]){flow, flow},
                      (uint32_t[]){operand, flow_operands(flow, twin)[k]},
                      by_context ? JUST_BEFORE : ITSELF, by_context ? JUST_AFTER : ITSELF))
            return true;
    }
    return false;
}

static struct slice metadata_of(struct twins *twins, uint32_t element, struct buf *key)
{
    key->arena = twins->arena;
    key->len = 0;
    metadata_key_node(twins->changes, twins->flow->side, element, key);
    return buf_slice(key);
}

/* Whether one twin has the element's metadata, and is unused if the element is. */
static bool has_like_twin(struct twins *twins, uint32_t element)
{
    const bool *is_read = twins->flow->is_read;
    const struct slice own = metadata_of(twins, element, &twins->metadata[0]);
    for (size_t i = 0; i < twins->found.len; i++)
        if ((is_read[element] || !is_read[twins->found.at[i]]) &&
            slice_equal(own, metadata_of(twins, twins->found.at[i], &twins->metadata[1])))
            return true;
    return false;
}

bool twins_agree(struct twins *twins, uint32_t element, uint32_t *odd_operand)
{
    const bool is_placed = find_twins(twins, element);
    *odd_operand = NONE;
    if (!has_like_twin(twins, element)) {
        twins->is_odd_leaf[element] = is_leaf(twins->flow, element);
        return false;
    }
    for (uint32_t k = 0; k < flow_arity(twins->flow, element) && *odd_operand == NONE; k++) {
        const uint32_t operand = flow_operands(twins->flow, element)[k];
        if (!twins->is_odd_leaf[operand] && !reads_as_twins_do(twins, element, k, is_placed) &&
            !reads_as_an_end_does(twins, element, k))
            *odd_operand = operand;
    }
    return *odd_operand == NONE;
}

bool twins_share_edge(struct twins *twins, uint32_t user, uint32_t k)
{
    return find_twins(twins, user) && reads_as_twins_do(twins, user, k, true);
}

bool reads_twins(struct graph_changes *changes, const uint32_t users[SIDES], uint32_t k)
{
    return operands_correspond((const struct flow *[]){flow_with_users(changes, EXPECTED),
                                                       flow_with_users(changes, ACTUAL)},
                               users, k);
}
