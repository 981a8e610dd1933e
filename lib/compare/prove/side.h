/* One of the two programs in one attempt at a proof: its graphs, and what is known of its forms and
 * nodes. */
#ifndef PROVE_SIDE_H
#define PROVE_SIDE_H
#include "compare/prove/binding.h"
#include "compare/prove/prove.h"

/* What a node turned out to be. Only the marks ask. */
enum node_trait {
    TRAIT_END = 1,          /* an input, output, return or signature line; `end` is its term */
    TRAIT_EFFECT = 2,       /* it is in the list of effects */
    TRAIT_READS_LAYOUT = 4, /* it depends on how its operands were made */
    TRAIT_READS_WRITE = 8,  /* an operand may have been written */
    TRAIT_IDENTITY = 16,    /* it gives its operand's value, or is a check that cannot fail */
};

struct node_outcome {
    struct object *object; /* NULL if it has no value */
    term_id end;
    uint32_t uses;
    uint32_t origin;        /* the element in another graph that gives it its value, or NONE */
    uint32_t stale_operand; /* with TRAIT_READS_WRITE */
    uint8_t traits;
    uint8_t obstacle;   /* why no law applied */
    bool is_read_whole; /* by anything but a getitem with a literal index */
};

/* A graph. Its elements are numbered from `first` among all those of the program. */
struct body {
    struct flow flow;
    uint32_t first;
    term_id path; /* of attributes that leads to it; 0 for the top-level graph */
    struct body *children;
    struct intern names; /* of the children, unless they are known only as a list */
    bool is_named;       /* by a node of its parent */

    /* Its term as a function of its inputs; NO_TERM until it has been walked. The exact one also
     * holds the histories of its outputs. */
    term_id meaning, exact_meaning;
    bool is_functional; /* it has no effects, and reads neither strides nor attributes */
};

struct node_site;
/* Called after each element. It may change what that gave, and the moment. */
typedef void watcher(void *data, const struct node_site *site);

/* What both sides share. It must not move. */
struct attempt {
    const struct claim *claim;
    struct arena arena;
    struct terms terms;
    struct binder binder;
    struct intern ranges;
    unsigned waivers, used_waivers;
    /* What a survey of both programs found. */
    bool trusts_shapes;  /* none changes the shape of an existing tensor */
    bool names_autocast; /* one may turn autocast on */
    bool may_overlap;    /* a tensor may overlap itself as the result of unfold does */
    bool differentiates; /* one takes gradients, and so can tell equal nodes apart */
    size_t steps_left;
    struct obstacle obstacle; /* any ends the attempt */
    watcher *watch;           /* or NULL */
    void *watch_data;
};

struct side_state {
    struct attempt *attempt;
    enum side side;
    const struct program *program;
    struct body root;
    VEC(struct node_outcome) outcomes; /* by element of any body */
    const struct binding **bindings;   /* by form, when first needed; as are the next three */
    term_id *labels;                   /* by form */
    term_id *metadata;                 /* by the program's metadata */
    const struct type **types;         /* by annotation */
    term_id *symbols;                  /* NO_TERM for those that the inputs do not settle */
    term_id *inputs;                   /* the names of the top-level inputs */
    bool *describes_input;             /* by top-level element: an input's entry in the signature */
};

void side_open(struct side_state *side, struct attempt *attempt, enum side which);
/* Gets `again` ready to walk the same program once more, with what is known of its forms. */
void side_reopen(struct side_state *again, const struct side_state *side);
const struct binding *side_binding(struct side_state *side, const struct body *body,
                                   uint32_t element);
/* An element's form, with addresses and the like under the actual side's names. */
term_id side_label(struct side_state *side, const struct body *body, uint32_t element);
/* Likewise; 0 if it has none that counts. */
term_id side_metadata(struct side_state *side, const struct body *body, uint32_t element);
/* The printed graph that a get_attr or call_module names, or NULL. */
struct body *body_child(const struct body *body, uint32_t element);

/* Whether the attempt may waive this. If so, it is recorded as used. */
bool attempt_waives(struct attempt *attempt, enum waiver waiver);
void attempt_block(struct attempt *attempt, enum obstacle_kind kind);
void attempt_spend(struct attempt *attempt, size_t steps);

static inline struct node_outcome *side_outcome(const struct side_state *side,
                                                const struct body *body, uint32_t element)
{
    return &side->outcomes.at[body->first + element];
}

/* types.c */
void types_open(struct side_state *side);
const struct type *side_type(struct side_state *side, const struct body *body, uint32_t element);
/* The range constraints in the annotation of an element. */
term_id side_ranges(struct side_state *side, const struct body *body, uint32_t element);
/* Whether a value has the printed shape and dtype, as far as both are known. */
bool type_agrees(const struct type *type, const struct tensor *value);
/* A number passes from mode to mode unmarked. So one that PyTorch computes holds the mode in which
 * it does, which settles the default dtype, for one. A size of a tensor has what it needs of that.
 */
term_id number_in_mode(struct terms *terms, term_id number, term_id mode);
/* Adds to an object what only its annotation says. */
void type_apply(struct terms *terms, const struct type *type, struct object *object);

/* inputs.c. Gives partners one name. False unless every input has a partner just like it. */
bool inputs_pair(struct side_state sides[SIDES]);

/* prove.c. Gets ready to walk both programs; `attempt` needs its claim and waivers. False if
 * something blocks it. Free its arena either way. */
bool attempt_open(struct attempt *attempt, struct side_state sides[SIDES]);
#endif
