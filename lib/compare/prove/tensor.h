/* What a tensor holds, apart from where it is stored: a flat sequence of elements (the base), and
 * the sizes, strides and offset that pick from it. These strides need not be PyTorch's: a copy of a
 * transposed tensor still picks from the same base in the same way.
 *
 * A view changes only the picking, so any chain of views that picks the same elements gives the
 * same term. */
#ifndef PROVE_TENSOR_H
#define PROVE_TENSOR_H
#include "compare/prove/size.h"
#include "read/graph/dtype.h"

enum { UNKNOWN_RANK = -1, MOST_AXES = 16 };

struct axis {
    term_id size, stride;
};

/* With an unknown rank, `base` is the whole value, which need not even be a tensor. */
struct tensor {
    term_id base;
    term_id length; /* of the base */
    term_id offset;
    const struct axis *axes;
    int rank;
    const struct dtype *dtype; /* or NULL */
    term_id device;            /* its name if that is known; NO_TERM until one is given */
};

struct shape {
    int rank;
    term_id sizes[MOST_AXES];
};

static inline bool tensor_has_shape(const struct tensor *tensor)
{
    return tensor && tensor->rank != UNKNOWN_RANK;
}

/* Whether it has a shape, and is float32 or float64. */
static inline bool tensor_has_wide_floats(const struct tensor *tensor)
{
    return tensor_has_shape(tensor) && dtype_is_floating(tensor->dtype) &&
           tensor->dtype->bytes >= 4;
}

static inline term_id dtype_term(const struct dtype *dtype)
{
    return (term_id)(uintptr_t)dtype;
}

/* `base`, of which nothing else is known. */
struct tensor tensor_unshaped(term_id base);
/* Drops the shape and the dtype. Only for a tensor whose base is, or will be, its whole value. */
void tensor_forget_type(struct tensor *tensor);
/* Makes `tensor` all of `base`, in row-major order. */
void tensor_lay_out(struct terms *terms, struct tensor *tensor, term_id base,
                    const struct shape *shape);
/* Gives `tensor` a copy of `axes`, which the caller may still change. */
struct axis *tensor_set_axes(struct terms *terms, struct tensor *tensor, const struct axis *axes,
                             int rank);

/* The whole value: its elements, shape and dtype, as far as those are known. */
term_id tensor_term(struct terms *terms, const struct tensor *tensor);

bool tensor_same_type(const struct tensor *a, const struct tensor *b);

/* The rest need a known rank. */
struct shape tensor_shape(const struct tensor *tensor);
/* The product of the sizes from `first` up to `end`. */
term_id tensor_count(struct terms *terms, const struct tensor *tensor, int first, int end);
/* Its elements in row-major order, without their shape. */
term_id tensor_elements(struct terms *terms, const struct tensor *tensor);
/* Whether it may pick one element twice, as after expand. */
bool tensor_repeats(const struct tensor *tensor);

/* These change `tensor`. On false a side condition fails, and it must not be used. */
bool tensor_reshape(struct terms *terms, struct tensor *tensor, const struct shape *shape);
bool tensor_expand(struct terms *terms, struct tensor *tensor, const struct shape *shape);
bool tensor_unsqueeze(struct terms *terms, struct tensor *tensor, int dim);
void tensor_transpose(struct terms *terms, struct tensor *tensor, int a, int b);
/* Keeps `count` elements of an axis, every `step` from `start`. They must be there. */
void tensor_narrow(struct terms *terms, struct tensor *tensor, int dim, term_id start,
                   term_id count, term_id step);

/* Widens `shape` so that `other` broadcasts to it. False unless each pair of sizes is known to be
 * equal or to hold a 1. */
bool shape_broadcast(struct shape *shape, const struct shape *other);
#endif
