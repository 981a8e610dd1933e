/* What the files of the digest ask of each other, in the order of the map in digest.h. Each file
 * opens with what it is for. What writes words takes its scratch from the arena of `out`. */
#ifndef DIGEST_PASSES_H
#define DIGEST_PASSES_H
#include "compare/diff/phrases.h"
#include "compare/digest/keys.h"
#include "compare/match/lists.h"

/* wrapping.c */
void wrapping_join(struct graph_changes *changes);
/* A finding of the innermost wrapper around a step that came, went or changed; or NONE. */
uint32_t wrapped_by(const struct graph_changes *changes, const struct step *step);
bool is_wrapper_input(const struct graph_changes *changes, const struct step *step);
void wrapping_key(const struct graph_changes *changes, const struct instance *instance,
                  struct buf *key);
void wrapping_describe(const struct graph_changes *changes, const struct instance *instance,
                       struct buf *out);

/* sizes.c: which arguments are sizes, and how two annotations differ. */

enum sizing {
    SIZING_NONE,
    SIZING_RESHAPES, /* the number of elements stays */
    SIZING_FILLS,    /* the argument spells out the shape of the result, or of an operand */
    SIZING_CUTS,     /* a bound or a length along one axis */
};

enum sizing sizing_of(const struct form *form, size_t position);
/* Removes the next size from `[2, 7]`, `(2, 7)` or `2`. False at the end. */
bool sizes_next(struct slice *rest, struct slice *size);

/* One difference between two annotations: a whole part, or one size of a shape. */
struct annotation_delta {
    enum annotation_part part;
    uint32_t axis; /* NONE for a whole part */
    struct slice value[SIDES];
};

typedef VEC(struct annotation_delta) delta_vec;

/* Adds the sizes in which two shapes differ. False if their ranks differ, or no size does. */
bool add_size_deltas(struct arena *arena, const struct slice shapes[SIDES], delta_vec *out);
/* Refills `out` from the step_parts. Strides are left out where the shape differs. */
void step_deltas(const struct graph_changes *changes, const struct step *step, unsigned parts,
                 delta_vec *out);

/* causes.c: the changes of annotations, such as 2 → 3, that a graph and its nested graphs have
 * shown so far, each with the change that caused it. Start it with an arena in `deltas`. */
struct known_causes {
    struct intern deltas;
    VEC(struct known_cause {
        uint32_t cause;
        bool from_input;
    }) at; /* by delta */
    VEC(struct ratio {
        uint32_t size[SIDES];
        uint32_t cause;
    }) ratios; /* the sizes of inputs that changed */
};

/* Sets each finding's cause, and drops the arguments that are explained. */
void causes_find(struct graph_changes *changes, struct known_causes *causes);

/* resizes.c: makes one call the cause of the other calls that were resized alike, and of the nodes
 * that came or went with the items. A node unlike those of the items that stayed gets no cause. */
void resizes_find(const struct digest *digest, struct graph_changes *changes);

/* blocks.c: joins the findings of each block, and marks them. */
void blocks_find(struct graph_changes *changes);
/* The layers of a block's instance that the other side lacks, such as model.layers.4. */
slice_list block_names(struct graph_changes *changes, const struct instance *instance);

/* clusters.c: findings that have a cause or are in a block are left as they are. What is proved of
 * an instance is parted from what is not; `marks` go by finding. */
void clusters_join(struct graph_changes *changes, const struct proof_mark *marks);

/* lines.c: by change of the section, whether it belongs to the instance of the change before it. */
const bool *lines_go_on(const struct digest *digest, uint32_t section);
void lines_key(const struct digest *digest, const struct instance *instance,
               struct instance_key *key);
void lines_summary(const struct digest *digest, const struct instance *instance, struct buf *out);
/* "added x = 1", of a line that came, went or moved; and ", and 2 more lines", or nothing. */
void lines_describe_verb(const struct step *step, struct slice line, struct buf *out);
void lines_describe_rest(const struct instance *instance, struct buf *out);
/* What the first guard of an instance is about, such as L['x']; or empty. */
struct slice lines_subject(const struct digest *digest, const struct instance *instance);

/* kernels.c: sets the causes of the changes of output code. Returns, by change, the first change of
 * its instance; NONE for one that has a cause or is not of output code. NULL if there is none. */
const uint32_t *kernels_sort(struct digest *digest);
/* kernel_words.c */
void kernels_key(const struct digest *digest, const struct instance *instance,
                 struct instance_key *key);
void kernels_summary(const struct digest *digest, const struct instance *instance, struct buf *out);
/* A line of the model, or empty. */
struct slice kernels_place(const struct digest *digest, const struct instance *instance);

/* terms.c: an instance as operators and literals, which its key and its summary are made of. */

enum literal_role {
    LITERAL_COUNTS,  /* another value makes another edit */
    LITERAL_CARRIED, /* the replaced operator had it too */
    LITERAL_DERIVED, /* sizes that the operands' shapes give */
};

/* An argument other than a plain node; or the annotation of a new input. */
struct term_literal {
    struct slice name; /* by the schema; may be empty */
    struct slice value;
    uint32_t position;
    enum literal_role role;
    uint32_t origin; /* of a float that was carried to another name: the old literal's number */
    enum sizing sizing;
    bool changed; /* the replaced operator had another value for it */
};

/* One side of one change. */
struct node_term {
    const struct step *step;
    const struct form *form;
    struct slice name;   /* without a layer's index */
    struct slice schema; /* the target under which it may have one */
    VEC(struct term_literal) literals;
};

typedef VEC(struct node_term) term_vec;

/* Of the nodes that came, went, moved or were replaced. Those that kept their operator are not
 * among them. */
struct instance_terms {
    term_vec of[SIDES];
    size_t operators[SIDES]; /* how many of them compute */
};

static inline bool term_computes(const struct node_term *term)
{
    return op_computes(term->form->op);
}

struct instance_terms terms_of(struct arena *arena, struct graph_changes *changes,
                               const struct instance *instance);
bool literal_is_float(struct slice value);

/* kept_nodes.c: the edit of a node that kept its operator. */
struct kept_node {
    struct slice name; /* its operator, or what kind of node it is */
    /* Its unexplained arguments, or else its annotation. If it is unusual, all that differs. */
    difference_vec differences;
    bool is_unusual;
};

/* Whether more differs than arguments and annotations. */
bool kept_node_is_unusual(const struct graph_changes *changes, const struct node_finding *finding);
/* Refills `out`. With `by_size`, 2 → 3 stands for [2, 7] → [3, 7] and for [2] → [3] alike. */
void kept_node_read(struct arena *arena, struct graph_changes *changes,
                    const struct node_finding *finding, bool by_size, struct kept_node *out);
/* "aten.add.Tensor other: 1e-06 → 3e-05" */
void kept_node_summary(struct graph_changes *changes, const struct node_finding *finding,
                       bool by_size, struct buf *out);

/* metadata.c: whether metadata is all that a node changes, or all that no cause explains. */
bool metadata_is_edit(const struct graph_changes *changes, const struct node_finding *finding);
/* Adds how the instance changes metadata, and what metadata its new nodes have. */
void metadata_key(const struct graph_changes *changes, const struct instance *instance,
                  struct instance_key *key);
/* Adds the metadata that a node would share with the same node of another layer. Nothing for an
 * expected node: removing a node is the same edit, whatever metadata it had. */
void metadata_key_node(const struct graph_changes *changes, enum side side, uint32_t element,
                       struct buf *key);
/* The entries that a step changes, each as an argument of that name. */
argument_changes metadata_as_arguments(const struct graph_changes *changes,
                                       const struct step *step);
/* Adds "annotation stream: 1 → 2" to the summary in `out`. */
void metadata_summary(const struct digest *digest, const struct edit *edit, struct buf *out);

/* notes.c */
void notes_key(const struct digest *digest, const struct instance *instance,
               struct instance_key *key);
/* " (dead code)", "; it also moved", or nothing. */
void notes_describe(const struct digest *digest, const struct instance *instance, struct buf *out);

/* deviations.c: adds to the key of each instance how its nodes are wired to each other. One that is
 * tied to the code around it unlike its repeats also gets that in its key, and its `deviation`. The
 * others' keys leave that out, so that they are the same from one diff to the next. */
void deviations_find(struct digest *digest, struct instance_keys *keys);
/* Appends "; add_20 (line 345) is unused", or nothing. */
void deviations_describe(const struct digest *digest, const struct edit *edit, struct buf *out);

/* series.c: nothing is a series in a shorter list of edits, nor with fewer edits in its family. */
enum { MOST_EDITS_WITHOUT_SERIES = 200, SHORTEST_SERIES = 100 };

/* The summary of the instances of one family; empty if they are too few. It drops from them those
 * that are not numbers, and the outliers that the summary has no room for. */
struct slice series_of(const struct digest *digest, index_vec *family);

/* leaves.c: for each input or attribute of the first instance, in order, words that hold for all
 * the instances: "lora_A.weight", "query.weight or query.bias", "{q,k,v}.bias". */
slice_list leaves_name(struct arena *arena, const struct digest *digest, const struct edit *edit,
                       enum side side);
/* Likewise what the output gives, if the instances begin with one: ": aten.relu". */
void leaves_describe_output(const struct digest *digest, const struct edit *edit, struct buf *out);

/* places.c: whether a change lies under `module`, which may lack the first words of the path. */
bool change_is_under(const struct digest *digest, uint32_t change, struct slice module);

/* lanes.c: a lane is what a graph does for one index of its foreach lists: one parameter's state,
 * the getitems of its results, and the copies back. Lanes repeat each other as layers do. */

struct lane {
    uint32_t group, index; /* `group` is NONE for an element that is in no one lane */
};

/* Of one side. All arrays go by element. */
struct lanes {
    const struct flow *flow;
    struct lane *of;
    /* Two elements have one part if they do the same in their lanes: to operands of the same parts,
     * with the same dtype and metadata, for as many users. An element outside the lanes has a part
     * of its own. */
    uint32_t *part;
    size_t parts;
};

/* `group_of` goes by element: a number for each foreach call that counts, and else NONE. */
struct lanes lanes_of(struct arena *arena, struct graph_changes *changes, enum side side,
                      const uint32_t *group_of);

/* twins.c: compares a node of a new or removed layer with its twins: the nodes that both sides
 * have, and that do the same at the same place of another layer. */

struct twins;

/* Of one side's elements. It lives in `arena`. */
struct twins *twins_of(struct arena *arena, struct graph_changes *changes, enum side side);

/* Whether an element has twins, has their metadata, is used if they are, and reads as they do.
 * Where only an operand is to blame, `*odd_operand` is that element; else it is NONE. Ask in
 * reading order: a parameter that was found odd does not count against its readers. */
bool twins_agree(struct twins *twins, uint32_t element, uint32_t *odd_operand);
/* Whether a kept node has twins that read operand `k` as it does. */
bool twins_share_edge(struct twins *twins, uint32_t user, uint32_t k);

/* Whether operand `k` of two partners is the same node of a layer, though not of the same layer. */
bool reads_twins(struct graph_changes *changes, const uint32_t users[SIDES], uint32_t k);

/* substitutions.c: a changed line of text as the tokens that changed, so that lines which differ in
 * all else can repeat one edit. */

enum { MOST_SUBSTITUTIONS = 3 };

/* Borrows from the lines. */
struct substitution {
    struct slice text[SIDES]; /* empty on one side, for tokens that came or went */
    struct slice label;       /* what a literal is the value of: `depth` in depth=3; may be empty */
    uint32_t left_before, left_after; /* how often the old token is still in the line */
};

/* Each once, in reading order. */
struct substitutions {
    struct substitution at[MOST_SUBSTITUTIONS];
    size_t len; /* 0 if the line is as it was, or was rewritten */
};

struct substitutions substitutions_of(const struct slice lines[SIDES]);
void substitutions_key(const struct substitutions *all, struct buf *key);
/* "depth: 3 → 2; added `fast=True`" */
void substitutions_describe(const struct substitutions *all, struct buf *out);
#endif
