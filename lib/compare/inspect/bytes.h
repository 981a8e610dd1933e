/* How large a tensor is, by its annotation. Symbolic sizes stay symbolic. */
#ifndef INSPECT_BYTES_H
#define INSPECT_BYTES_H
#include "base/core/buf.h"
#include "base/core/intern.h"
#include "read/graph/dtype.h"
#include "read/graph/graph.h"

/* What a symbol counts as where sizes must be ranked. */
#define NOMINAL_SYMBOL 1024

/* `factor` times `symbols`, which is "s0*(s1 + 1)" or empty. */
struct tensor_size {
    bool known; /* false for what is no tensor, or has no printed shape */
    uint64_t factor, element_bytes;
    struct slice symbols;
    double nominal_bytes; /* with every symbol at NOMINAL_SYMBOL */
};

/* `dimensions` is "8, s0". The size is not known if `dtype` is NULL. */
struct tensor_size tensor_size_of(struct arena *arena, const struct dtype *dtype,
                                  struct slice dimensions);
/* By annotation. */
const struct tensor_size *tensor_sizes(struct arena *arena, const struct program *program);

/* "4096" or "128*s0". */
void size_print_exact(struct buf *out, const struct tensor_size *size);
/* "4.0 KiB" or "128*s0 B". */
void size_print(struct buf *out, const struct tensor_size *size);

/* Start one with an arena in `symbols`. */
struct size_sum {
    struct intern symbols;
    VEC(struct tensor_size) terms;
};

void size_sum_add(struct size_sum *sum, const struct tensor_size *size);
/* "128*s0 + 4096" */
struct slice size_sum_text(const struct size_sum *sum);
#endif
