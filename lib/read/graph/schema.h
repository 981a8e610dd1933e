/* What PyTorch declares about its operators and functions: purity, and parameters. A target is
 * spelled as code prints it, with or without "torch.ops.": aten.add.Tensor, the packet aten.add,
 * prims.iota.default, torch.add, torch.nn.functional.relu, torch.Tensor.cos. Every slice that is
 * returned points into constant data. */
#ifndef GRAPH_SCHEMA_H
#define GRAPH_SCHEMA_H
#include "read/graph/graph.h"

struct parameter {
    struct slice name;
    struct slice default_value; /* as Python prints it; empty if there is none, or it is in doubt */
    bool written;               /* the call may write to it, or because of it: out, inplace */
};

/* The parameter that takes positional argument `index`, from 0, of a call that has `count` of them.
 * False unless every overload that takes so many agrees on its name. Those of methods are not
 * known. */
bool schema_positional(struct slice target, size_t index, size_t count, struct parameter *out);
/* The same for the parameter called `key`. */
bool schema_keyword(struct slice target, struct slice key, size_t count, struct parameter *out);

bool schema_knows(struct slice target);
/* Whether it is one of TorchScript's overloads on plain numbers, as aten.add.default is. */
bool schema_is_for_numbers(struct slice target);
/* Whether `target` is known to have no effect when it is given the arguments of `call`. */
bool schema_call_is_pure(struct slice target, const struct form *call);

/* effects.c: which nodes may change places under --unordered. */

/* Purity is an allowlist: whatever is not known to be pure counts as having an effect. */
bool form_is_pure(const struct form *form);
/* Whether a pure form is an effect where nothing reads its result. A method's receiver need not be
 * a tensor, and `seen.add(x)` is there for what it does. */
static inline bool form_acts_if_unused(const struct form *form)
{
    return form->op == OP_METHOD;
}
#endif
