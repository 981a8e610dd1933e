/* The changes of one graph section, while they are sorted into instances. */
#ifndef DIGEST_GRAPH_CHANGES_H
#define DIGEST_GRAPH_CHANGES_H
#include "compare/diff/differences.h"
#include "compare/digest/digest.h"
#include "read/graph/members.h"

enum change_kind {
    CHANGE_ANNOTATION, /* only the annotation or the metadata differs */
    CHANGE_ARGUMENTS,  /* the same operator */
    CHANGE_REPLACED,
    CHANGE_ADDED,
    CHANGE_REMOVED,
    CHANGE_MOVED,
    CHANGE_WRAPPER, /* a wrapper's own node */
};

enum { BOTH_SIDES = 1U << EXPECTED | 1U << ACTUAL };

/* Two elements of one side. There is no edge if `user` is NONE. */
struct edge {
    uint32_t user, operand;
};

/* What is known about one change. Findings are numbered from 0 within their section. */
struct node_finding {
    const struct step *step;
    struct {
        struct argument_change *at; /* those that differ, and that no cause explains */
        size_t len;
    } arguments;
    uint32_t cause;  /* the change that it follows from, or NONE */
    uint32_t leader; /* see group_leader */
    uint8_t kind;    /* a change_kind */
    uint8_t parts;   /* a bit for each part of its users' annotations it may change */
    uint8_t sides;   /* of a leader: a bit for each side that loses or gains a node */
    bool in_block;
};

struct graph_changes {
    struct arena *arena;
    const struct section *section;
    const struct graph_pair *pair;
    struct flow flows[SIDES];       /* the pair's; see flow_with_users */
    const uint32_t *partner[SIDES]; /* by element, or NONE */
    uint32_t first;                 /* the change of finding 0 */
    uint32_t len;
    struct node_finding *at;
    uint32_t *finding_of[SIDES];      /* by element, or NONE */
    uint32_t *wrapper_finding[SIDES]; /* by wrapper: the first of its own, or NONE */
    /* By finding: the edge, or lone user, in which a new layer's node is odd. May be NULL. */
    struct edge *unlike[SIDES];
    struct module_finder *finder; /* for all sections */
    /* Caches, each filled when it is first needed. */
    uint32_t *result_number[SIDES];     /* by finding: which of its instance's results it is */
    struct intern *layers[SIDES];       /* such as model.layers.4 */
    struct line_runs *line_runs[SIDES]; /* for places.c */
    const struct members *members[SIDES];
    bool has_modules[SIDES];
    const struct slice **modules[SIDES]; /* by stretch of nodes, and then by node */
    struct node_term **terms[SIDES];     /* by form: as terms.c first read it */
    const bool *dead[SIDES];             /* by element, for notes.c */
    const uint32_t *crossed;             /* likewise, by expected element */
};

struct graph_changes *graph_changes_of(const struct digest *digest, uint32_t index);

/* A side whose users are indexed. */
const struct flow *flow_with_users(struct graph_changes *changes, enum side side);
/* Findings are joined into groups, a union-find, and each group becomes an instance. Its leader is
 * its first finding. */
uint32_t group_leader(struct graph_changes *changes, uint32_t finding);
void group_join(struct graph_changes *changes, uint32_t a, uint32_t b);

static inline const struct form *step_form(const struct graph_changes *changes,
                                           const struct step *step, enum side side)
{
    return &flow_form(&changes->flows[side], step->element[side])->form;
}

/* As flow_head: for all but the `arguments`. */
static inline const struct form *step_head(const struct graph_changes *changes,
                                           const struct step *step, enum side side)
{
    return flow_head(&changes->flows[side], step->element[side]);
}

/* 0 on a side that the step lacks. */
static inline uint32_t step_arity(const struct graph_changes *changes, const struct step *step,
                                  enum side side)
{
    const uint32_t element = step->element[side];
    return element == NONE ? 0 : flow_arity(&changes->flows[side], element);
}

/* The finding of operand `k` of a step that has that side, or NONE. */
static inline uint32_t operand_finding(const struct graph_changes *changes, const struct step *step,
                                       enum side side, uint32_t k)
{
    const uint32_t *operands = flow_operands(&changes->flows[side], step->element[side]);
    return changes->finding_of[side][operands[k]];
}

/* The parts of a step's annotation on a side that it has. */
static inline const struct slice *step_annotation(const struct graph_changes *changes,
                                                  const struct step *step, enum side side)
{
    return flow_annotation(&changes->flows[side], step->element[side])->text;
}

/* An input or an attribute. */
static inline bool step_is_leaf(const struct graph_changes *changes, const struct step *step)
{
    return op_is_leaf(step_head(changes, step, step_side(step))->op);
}

/* An output, or an entry of the signature: it only names another node. */
static inline bool step_is_output(const struct graph_changes *changes, const struct step *step)
{
    const enum role role = changes->flows[step_side(step)].role[step->element[step_side(step)]];
    return role == ROLE_OUTPUT || role == ROLE_SIGNATURE;
}

/* Whether a kept call reads other nodes than before, or more or fewer. */
bool finding_reads_other_nodes(const struct node_finding *finding);

static inline bool keeps_operator(const struct node_finding *finding)
{
    return finding->kind == CHANGE_ANNOTATION || finding->kind == CHANGE_ARGUMENTS;
}

static inline bool finding_is_one_sided(const struct node_finding *finding)
{
    return finding->kind == CHANGE_ADDED || finding->kind == CHANGE_REMOVED;
}

static inline struct node_finding *finding_of_change(const struct graph_changes *changes,
                                                     uint32_t change)
{
    return &changes->at[change - changes->first];
}

/* modules.c: the paths in the model of a section's elements. They are worked out when first asked
 * for. */

/* Gives the digest's graphs their finder. Nearly every report asks where its changes are, so for a
 * large graph another thread starts on that. modules_wait must follow. */
struct module_finder *modules_start(const struct digest *digest);
void modules_wait(struct module_finder *finder);
/* The parameter, buffer or submodule that an element is or calls; else empty. */
struct slice member_at(struct graph_changes *changes, enum side side, uint32_t element);
/* Empty for the top module, and where nothing is known. */
struct slice module_of_step(struct graph_changes *changes, const struct step *step);
#endif
