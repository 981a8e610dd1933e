/* Objects, the memory that they may share, and the effects of a graph in their order.
 *
 * An object is private until an effect can reach it or anything that it may alias. Then it is
 * shared, as inputs are from the start. Any write may change any shared object, so reading one
 * after a write gives "this object after that write", of which no law knows anything. Only what
 * comes from outside the graph is spared by a write to memory that has never left it.
 *
 * Two objects may hold equal values and still differ to a write. So each object that an effect
 * reaches gets a name, and the list of effects records how it was made and what it may alias. */
#ifndef PROVE_MEMORY_H
#define PROVE_MEMORY_H
#include "compare/prove/tensor.h"

enum object_kind {
    OBJECT_UNKNOWN,
    OBJECT_TENSOR,
    OBJECT_SUBCLASS, /* of Tensor, which may give any operator another meaning */
    OBJECT_SCALAR,   /* a number or another constant, which cannot be written or aliased */
    OBJECT_TUPLE,    /* whose users only take items of it */
    OBJECT_GRAPH,
    OBJECT_KINDS
};

struct object {
    struct tensor value; /* when it was made */
    term_id history;     /* which also settles its real strides */
    term_id version;     /* the last write before it was made */
    term_id mode, metadata;
    term_id name; /* NO_TERM until an effect reaches it */
    enum object_kind kind;
    uint32_t readers; /* how many reads are still to come */
    uint32_t writer;  /* the node that last wrote it while it was private, or NONE */
    bool is_given;    /* it comes from outside the graph */
    bool is_alone;    /* no other object that is still read can reach its memory */
    bool may_repeat;  /* its elements may share places, as those of an expanded input do */
    /* The strides of `value` are also PyTorch's, on every axis with more than one element. */
    bool has_real_strides;
    /* It may be the very tensor that an earlier mode made: under no_grad, x.contiguous() may still
     * have gradients. */
    bool may_predate_mode;

    VEC(struct object *) links; /* the objects that it may be a view of; or a tuple's items */
    struct object *root;        /* the one that it certainly is a view of, or else itself */
    struct body *graph;

    /* Objects that may alias form a group, which one of them leads. */
    struct object *leader;
    bool is_shared;   /* of a leader */
    bool is_exposed;  /* of a leader: code outside the graph may keep its group */
    uint32_t outputs; /* of a leader: how many outputs are in its group */
};

/* Where a graph stands between two nodes. Each term is 0 at the start. */
struct moment {
    term_id effects;       /* all so far */
    term_id version;       /* those up to the last write */
    term_id outer_version; /* those up to the last write to exposed memory */
    term_id mode;          /* whatever may have changed how operators work: autocast, grad mode */
};

struct memory {
    struct terms *terms;
    struct moment now;
    VEC(struct object *) stack;
};

/* What a node sees of an operand. */
struct memory_read {
    struct object *object;
    struct tensor value;
    term_id history;
    bool is_stale; /* a write may have changed it */
};

/* A private object in memory of its own. `metadata` is that of its node, or 0. */
struct object *memory_new(struct memory *memory, enum object_kind kind, struct tensor value,
                          term_id history, term_id metadata);
/* Says that the new object `view` may alias `source`. It may be `certain` of just one source. */
void memory_link(struct memory *memory, struct object *view, struct object *source, bool certain);

/* For a node with that metadata. */
struct memory_read memory_read(struct memory *memory, struct object *object, term_id metadata);
/* Of its group. */
struct object *memory_leader(struct object *object);
/* Shares an object with the effects to come, and returns its name. */
term_id memory_share(struct memory *memory, struct object *object);

enum reach {
    REACH_NOTHING, /* a check or a random draw, which only has to keep its place */
    REACH_LOCAL,   /* it may write shared objects, but none that is given */
    REACH_MEMORY,  /* it may write those too */
    REACH_MODE,    /* it may also change the mode */
};
/* Appends an effect, and returns a term that no other effect of the graph has. */
term_id memory_add_effect(struct memory *memory, term_id what, term_id metadata, enum reach reach);
/* Whether a node with that metadata may write the object without anything else noticing. */
bool memory_can_overwrite(const struct memory *memory, const struct object *object,
                          term_id metadata);
void memory_overwrite(struct object *object, struct tensor value, term_id history, uint32_t writer);

/* How an output aliases the inputs and the outputs before it. Ask in order, once the leaders have
 * counted all outputs. */
term_id memory_output_aliasing(struct memory *memory, struct object *object);
#endif
