/* The parts of an operator's name, and the families of operators. */
#ifndef GRAPH_OPERATOR_NAME_H
#define GRAPH_OPERATOR_NAME_H
#include "base/core/slice.h"
#include "read/graph/graph.h"

/* Slices of the target:
 *
 *     target                       space                stem    overload
 *     torch.ops.aten.add.Tensor    aten                 add     Tensor
 *     aten.add                     aten                 add
 *     torch.nn.functional.relu     torch.nn.functional  relu
 *     view (a method)                                   view
 *
 * A repr, such as <built-in function add>, is all stem. */
struct operator_name {
    struct slice space, stem, overload;
};

struct operator_name operator_name_split(struct slice target);
/* `add` for the repr <built-in function add>; empty if the target is no function's repr. */
struct slice target_repr_name(struct slice target);
/* aten.add.Tensor for torch.ops.aten.add.Tensor. */
struct slice target_short(struct slice target);
/* The stem without what tells variants apart: softmax for aten._softmax.default and x.softmax_(),
 * layer_norm for aten.native_layer_norm. */
struct slice operator_base_name(struct slice target);

enum operator_family {
    FAMILY_OTHER,
    FAMILY_VIEW, /* the same elements in another layout, or some of them */
    FAMILY_COPY,
    FAMILY_CAST,
    FAMILY_GETITEM,
    FAMILY_SIZE, /* reads a tensor's size */
    FAMILY_ASSERTION,
};

/* A stem says nothing of whose operator it is: mylib.view may do anything. That will do for a
 * report, but a verdict or a proof must check the space too. */
enum operator_family operator_family(struct slice stem);

static inline struct slice form_stem(const struct form *form)
{
    return operator_name_split(form->target).stem;
}

static inline bool form_is_getitem(const struct form *form)
{
    return form->op == OP_FUNCTION && slice_is(form->target, "operator.getitem");
}

/* Whether it calls an operator that takes graphs, as cond does. */
bool form_is_higher_order(const struct form *form);

/* operators.c: Python's operators, which code prints as symbols and the other dialects as
 * functions. */

enum fixity { FIXITY_INFIX, FIXITY_PREFIX, FIXITY_IN_PLACE };

struct python_operator {
    enum fixity fixity;
    const char *symbol; /* "+=" */
    const char *target; /* "operator.iadd" */
};

/* Each returns NULL if there is none. */
const struct python_operator *operator_by_symbol(enum fixity fixity, struct slice symbol);
const struct python_operator *operator_by_target(struct slice target);
#endif
