/* Finds the edits that keep a proof from holding, in one walk of each program.
 *
 * The expected program is walked first. Laws give a harmless rewrite the terms that are then
 * already there, so a node of the actual program that computes a new term has diverged. At the
 * first such node that has a target in the expected program, mostly its partner, the edits that
 * lead up to the two become suspects. The node then takes its target's value, so that whatever
 * follows is judged by itself. */
#ifndef PROVE_SUSPECTS_H
#define PROVE_SUSPECTS_H
#include "compare/prove/walk.h"

/* One element of one program. */
struct record {
    const struct body *body; /* NULL if it is never walked */
    uint32_t partner;        /* or NONE */
    bool is_edit, is_moved, only_annotations;
    bool is_live; /* an output or an effect depends on it */
    bool is_suspect;
    bool depends_on_call; /* it is in a region whose call is edited, or that has several calls */
    struct obstacle obstacle;

    /* What it gave. */
    term_id value, history;
    struct tensor tensor;
    struct moment moment;
    enum object_kind kind;
    bool computes;     /* a tensor that is no view or copy */
    uint32_t depth;    /* see targets.c */
    bool writes;       /* a private tensor, in place */
    bool hides_write;  /* and that is read later under an older name */
    bool graph_acts;   /* of a graph's first element: some node in it writes or has an effect */
    bool runs_actions; /* it calls such a graph */
    bool hands_on;     /* the value of its operand */
    uint32_t writer;   /* that changed an operand since that was named, or NONE */
    uint8_t visits;    /* by searches, of each kind */
    uint32_t search;   /* the last one that went through it */
};

/* It must not move. */
struct inquiry {
    struct attempt attempt;
    struct side_state sides[SIDES];
    struct record *records[SIDES]; /* by element of any body */
    uint32_t *(*record_of)[SIDES]; /* by pair of the claim, side and element; or NONE */
    size_t old_terms;              /* how many there are after the expected program */
    size_t steps_for_actual;       /* what that leaves of the budget */
    /* The values that expected nodes without a partner read, and for each its one such reader, or
     * NONE if there are several. */
    struct intern read_values;
    index_vec lone_users;
    /* The inputs and attributes by depth, and the expected node that first reads each; NONE once
     * the actual program has its value too. */
    struct intern weights;
    index_vec first_readers;
    struct intern bases[SIDES]; /* of the tensors that each side has computed so far */
    uint32_t searches;
    bool has_diverged, inputs_differ, effects_differ, aliasing_differs;
};

/* The records mean nothing if the attempt has an obstacle. Free its arena either way. */
void suspects_find(struct inquiry *inquiry, const struct claim *claim, unsigned waivers);
/* A poor pairing can cast suspicion on programs that are equivalent. This tells, by walking the
 * actual program again with its own values. */
bool suspects_are_innocent(struct inquiry *inquiry);

/* records.c. Makes the records, with their partners and whether they are live. */
void records_open(struct inquiry *inquiry);
/* targets.c. Note each element once it has its record. For an actual one, then choose its target,
 * which may be NONE, and say when it has its final value. */
void targets_note(struct inquiry *inquiry, const struct node_site *site);
uint32_t targets_choose(const struct inquiry *inquiry, uint32_t a);
void targets_meet(struct inquiry *inquiry, uint32_t a);
/* cones.c. Suspects what leads up to two elements that differ. One may be NONE. */
void cones_suspect(struct inquiry *inquiry, uint32_t e, uint32_t a, enum obstacle_kind kind);

/* These take the number of a record that has a body. */
static inline uint32_t arity_of(const struct inquiry *inquiry, enum side side, uint32_t id)
{
    const struct body *body = inquiry->records[side][id].body;
    return flow_arity(&body->flow, id - body->first);
}

static inline uint32_t operand_of(const struct inquiry *inquiry, enum side side, uint32_t id,
                                  uint32_t index)
{
    const struct body *body = inquiry->records[side][id].body;
    return body->first + flow_operands(&body->flow, id - body->first)[index];
}

static inline term_id operand_value(const struct inquiry *inquiry, enum side side, uint32_t id,
                                    uint32_t index)
{
    return inquiry->records[side][operand_of(inquiry, side, id, index)].value;
}

static inline uint32_t label_of(const struct inquiry *inquiry, enum side side, uint32_t id)
{
    const struct body *body = inquiry->records[side][id].body;
    return body ? body->flow.label[id - body->first] : NONE;
}

static inline const struct node_outcome *outcome_of(const struct inquiry *inquiry, enum side side,
                                                    uint32_t id)
{
    return &inquiry->sides[side].outcomes.at[id];
}
#endif
