/* Finds the law for a form and reads its arguments. That is done once for all nodes of the form. */
#ifndef PROVE_BINDING_H
#define PROVE_BINDING_H
#include "compare/labels/form_table.h"
#include "compare/prove/parameters.h"

struct binding {
    struct interned_form *entry;
    const struct law *law; /* NULL if none fits */
    term_id name;          /* of the law's operator */
    /* For the parameters that count. A node stands in them as an ARG_TENSOR without a tensor. */
    struct arg *args;
    enum parameter_type *types;
    size_t count;
    bool writes_first; /* it is the law's operator in place, on its first operand */
    bool is_operator;  /* one of Python's, whose meaning depends on its operands' types */
    bool takes_graphs; /* it is a higher-order operator */
    bool is_getitem;   /* of a node, with a literal integer */
};

/* Start it with `{terms, arena}`. */
struct binder {
    struct terms *terms;
    struct arena *arena;
    givens call, renamed, bound;
};

struct binding binding_of(struct binder *binder, struct interned_form *entry);
/* By PyTorch's schemas, whatever the table says. */
bool binding_is_pure(const struct binding *binding);
#endif
