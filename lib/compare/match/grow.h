/* The steps from which match.c builds a pairing. They are heuristics; none decides a verdict. */
#ifndef MATCH_GROW_H
#define MATCH_GROW_H
#include "compare/check/flow.h"

/* How alike two elements must be to become partners. */
enum likeness { SAME_LABEL, SAME_TARGET, SAME_ROLE };

struct matcher {
    const struct flow *flows; /* with their users indexed, for all but the steps on gaps */
    struct pairing pairing;
    index_vec order[SIDES]; /* the elements that are no inputs, in the order they are aligned in */
    uint32_t *position;     /* of each actual element in that order */
    uint32_t *resume;       /* by actual element: how many of its first users are paired */
    struct arena *arena;    /* for scratch */
};

static inline bool is_free(const struct matcher *matcher, enum side side, uint32_t element)
{
    return matcher->pairing.of[side][element] == NONE;
}

/* arg3_1 and primals_4 only count; p_layers_0_weight says which input it is. */
static inline bool is_counter_name(struct slice name)
{
    return name.len > 0 && is_digit(name.ptr[name.len - 1]);
}

/* Frees an expected element and its partner, if it has one. */
static inline void pairing_part(struct pairing *pairing, uint32_t expected)
{
    if (pairing->of[EXPECTED][expected] != NONE)
        pairing->of[ACTUAL][pairing->of[EXPECTED][expected]] = NONE;
    pairing->of[EXPECTED][expected] = NONE;
}

/* The whole pairing of two flows of one length that differ only in the order of their pure nodes.
 * Dead nodes that are exact copies may be paired wrongly. */
struct pairing order_pair(struct arena *arena, const struct flow flows[SIDES]);

enum gap_rule {
    NO_RULE,
    BY_LABELS,
    BY_ANNOTATIONS, /* as well: they tell like nodes apart, unless a dtype changed everywhere */
    BY_PLACE,       /* what is left, where that disturbs no user */
};

/* Pairs the free elements between each two pairs that are in order. */
void pair_gaps(struct matcher *matcher, enum gap_rule rule);
/* The same by labels and then by place, where nothing but inputs is paired yet. It goes in print
 * order, and needs no `order`. */
void align_all(struct matcher *matcher);
/* Pairs the inputs, and the outputs, in order. False unless both sides have as many of either. */
bool pair_ends_by_position(struct matcher *matcher);

/* Unpairs the elements whose operands are not partners, and those operands. */
void unpair_contradicted(struct matcher *matcher);
/* Spreads the pairing along the dataflow, up to operands and down to users. */
void grow(struct matcher *matcher, enum likeness likeness);

/* Unpairs the changed elements that have nothing to do with each other. */
void prune_unrelated(const struct flow flows[SIDES], struct pairing *pairing);

/* Pairs inputs by name, their readers, and what leads up to those. False if no name is shared. */
bool pair_from_named_inputs(struct matcher *matcher);
/* Aligns the forward parts of two joint graphs, and pairs what reads them; else false. */
bool pair_from_forward(struct matcher *matcher);
/* Pairs foreach calls, the items of their lists and their results. False unless a list has another
 * length. */
bool pair_resized_lists(struct matcher *matcher);
/* Keeps an assertion with the node that it stands before, so that a new layer is listed whole. */
void pair_checks_with_next(struct matcher *matcher);

/* Where the dataflow says nothing, moves a pair to a like neighbour from the same source line. */
void pair_by_source_lines(struct matcher *matcher);

/* Pairs each input with the one that most of its users now read. */
void pair_inputs_by_votes(struct matcher *matcher);
/* Pairs inputs that have the same name, if names say more than a position. */
bool pair_inputs_by_name(struct matcher *matcher);
/* Pairs the free inputs that nothing reads and that are the same size of partners, as the Sym(s0)
 * of an f32[s0, 4]. */
void pair_size_inputs(struct matcher *matcher);
/* Pairs the free inputs of one name and annotation, wherever they stand. */
void pair_moved_inputs(struct matcher *matcher);
/* Pairs the free inputs in order, between those that are paired. */
void pair_remaining_inputs(struct matcher *matcher);

/* Pairs of inputs that would surprise a reader. Where an input moved, pairing by position may list
 * as few changes, but only by making such pairs. */
struct odd_inputs {
    size_t retyped; /* a size on one side, and a tensor on the other */
    size_t renamed;
};

struct odd_inputs count_odd_inputs(const struct flow flows[SIDES], const struct pairing *pairing);
#endif
