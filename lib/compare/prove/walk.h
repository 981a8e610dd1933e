/* Gives each node of a graph its value, in order. This recurses into nested graphs only. */
#ifndef PROVE_WALK_H
#define PROVE_WALK_H
#include "compare/prove/side.h"

/* One run of a graph, along with the regions that are inlined in it. */
struct walk {
    struct side_state *side;
    struct terms *terms;
    struct memory memory;
    struct devices devices;
    bool is_functional; /* so far it has read neither strides nor attributes */
    bool may_autocast;  /* an unknown call or the graph's caller may have turned it on */
    term_id calls;      /* how many have been walked */
    VEC(struct memory_read) readings; /* of the current node's operands */
    uint32_t operands[OBJECT_KINDS];  /* how many of those are of each kind */
};

/* The node that is being walked. */
struct node_site {
    struct walk *walk;
    struct body *body;
    uint32_t element;
    struct node_outcome *outcome;
    term_id metadata;
};

/* Sets the body's meaning, unless it has one. */
void walk_body(struct side_state *side, struct body *body);

static inline uint32_t site_arity(const struct node_site *site)
{
    return flow_arity(&site->body->flow, site->element);
}

/* Its number among the elements of all the program's graphs. */
static inline uint32_t site_id(const struct node_site *site)
{
    return site->body->first + site->element;
}

static inline struct object *site_operand(const struct node_site *site, uint32_t index)
{
    const uint32_t operand = flow_operands(&site->body->flow, site->element)[index];
    return side_outcome(site->walk->side, site->body, operand)->object;
}

static inline const struct form *site_form(const struct node_site *site)
{
    return &flow_form(&site->body->flow, site->element)->form;
}

static inline const struct type *site_type(const struct node_site *site)
{
    return side_type(site->walk->side, site->body, site->element);
}

static inline term_id site_label(const struct node_site *site)
{
    return side_label(site->walk->side, site->body, site->element);
}

static inline void site_note_reading_strides(const struct node_site *site)
{
    site->walk->is_functional = false;
    site->outcome->traits |= TRAIT_READS_LAYOUT;
    if (!site->outcome->obstacle)
        site->outcome->obstacle = OBSTACLE_STRIDES;
}

/* arguments.c hands a node's operands to its law, and takes the value that comes back. */

/* Puts the operands in their places, and spells the arguments as their types in the table ask. */
void call_prepare(const struct node_site *site, const struct binding *binding, struct call *call);
/* The operator on the values of its arguments, with no rewrite. */
term_id call_plain_term(const struct node_site *site, const struct binding *binding,
                        const struct call *call);
/* Sets the call's result. A rewrite is used only where it gives the printed shape and dtype. */
void call_compute(const struct node_site *site, const struct binding *binding, struct call *call);

/* results.c makes the object that a node gives: its kind, its history, and the memory that it may
 * share. */

/* The call as it is printed, on the histories of its operands. Two such nodes are one, unless a
 * gradient may be taken for just one of them. */
term_id site_history(const struct node_site *site);
/* Among the arguments that the table marks `:node`. */
bool call_has_node_of_kind(const struct walk *walk, const struct binding *binding,
                           enum object_kind kind);

/* In memory of its own, with what the node's annotation adds. */
struct object *result_object(const struct node_site *site, struct tensor value, term_id history,
                             enum object_kind kind);
/* An input, an attribute or the result of an unknown effect. Its name is also its value. */
struct object *result_given(const struct node_site *site, term_id name);
struct object *result_scalar(const struct node_site *site, term_id term);
/* Says that it may be a view of any operand, and returns it. */
struct object *result_link_to_operands(const struct node_site *site, struct object *object);
/* For a call that has been computed. */
struct object *result_of_call(const struct node_site *site, const struct binding *binding,
                              struct call *call);
struct object *result_item(const struct node_site *site, const struct object *tuple, term_id index);

/* calls.c. What any statement gives that is no get_attr and is not inlined. Its operands have
 * been read, and every graph that it uses has been walked. */
struct object *walk_call(const struct node_site *site);
#endif
