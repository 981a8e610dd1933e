/* The parameters of a row of laws.c, and how a call's arguments fill them. */
#ifndef PROVE_PARAMETERS_H
#define PROVE_PARAMETERS_H
#include "compare/prove/law.h"

enum parameter_type {
    TYPE_ANY,
    TYPE_NODE,
    TYPE_SINGLE,
    TYPE_STRIDED,
    TYPE_DIM,
    TYPE_DIMS,
    TYPE_DTYPE,
    TYPE_DEVICE,
    TYPE_INDEX,
    TYPE_POWER_OF_2,
    PARAMETER_TYPES
};

struct law_parameter {
    struct slice name, other_names; /* the others are separated by | */
    enum parameter_type type;
    struct slice fallback; /* its default; empty if it has none */
    struct slice allowed;  /* the literals after "is"; empty if any will do */
    bool is_ignored, is_positional_only, is_keyword_only, takes_rest;
};

typedef VEC(struct law_parameter) law_parameters;

/* An argument, by position if its key is empty. */
struct given {
    struct slice key;
    struct arg arg;
    bool is_square; /* a list, and no tuple */
};

typedef VEC(struct given) givens;

/* literal.c. Reads an argument, the same in every dialect. Each hole becomes an ARG_TENSOR without
 * a tensor, whose operand is taken from `*operands`, which moves on. False for text that it does
 * not fully understand. */
bool literal_parse(struct terms *terms, struct slice text, const uint32_t **operands,
                   struct arg *arg);

law_parameters parameters_parse(struct arena *arena, const char *text);
/* Fills `bound` with one argument for each parameter, under that one's name. False if the call does
 * not fit, or a side condition fails. */
bool parameters_bind(struct terms *terms, const law_parameters *parameters, const givens *call,
                     givens *bound);

/* Whether a parameter's argument is a part of the result's term. */
static inline bool parameter_counts(const struct law_parameter *parameter)
{
    return !parameter->is_ignored && parameter->allowed.len == 0;
}
#endif
