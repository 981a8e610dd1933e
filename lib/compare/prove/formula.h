/* The steps of which a rewrite builds a formula. Each has the term that a node of that operator
 * would have. A step that fails has no shape, and neither has whatever reads it. */
#ifndef PROVE_FORMULA_H
#define PROVE_FORMULA_H
#include "compare/prove/law.h"

/* One pointwise operator, with each argument that counts in its row: STEP(call, "clamp", x, min,
 * max). It has the dtype of its last tensor, unless it compares. */
#define STEP(call, name, ...) formula_step(call, name, ARGS(__VA_ARGS__))
struct arg formula_step(struct call *call, const char *name, const struct arg *args, size_t count);
struct arg formula_subtract(struct call *call, struct arg a, struct arg b);
struct arg formula_divide(struct call *call, struct arg a, struct arg b);
/* Views of a tensor with a shape, which must have room for another axis, or those elements. */
struct arg formula_unsqueeze(struct call *call, struct arg x, int dim);
struct arg formula_narrow(struct call *call, struct arg x, int dim, term_id start, term_id count);

/* A tensor that lasts as long as the terms. */
struct arg formula_keep(struct call *call, struct tensor tensor);
/* An operator of the table that has no rewrite, and gives that shape in the dtype of its first
 * argument. */
struct arg formula_whole_step(struct call *call, const char *name, const struct arg *args,
                              size_t count, const struct shape *shape);
/* sum or mean of a tensor with a shape. `dims` has a bit for each dimension; 0 stands for all. */
struct arg formula_reduce(struct call *call, const char *name, struct arg x, unsigned dims,
                          bool keeps_dims);
/* Where a formula makes its indexes and constants: on the device of `like`, or if that has no name,
 * on the CPU. The values are the same anywhere, so a wrong guess only costs a proof. */
term_id formula_device(struct call *call, const struct tensor *like);
/* For `start` <= `end`. */
struct arg formula_arange(struct call *call, term_id start, term_id end, const struct tensor *like);

/* Whether the call's tensors are all float32, or all float64, and the first has a shape. A kernel
 * keeps narrower floats in float32 throughout, where a step of a formula may overflow. */
bool formula_has_wide_floats(const struct call *call);
/* Makes it the call's result. False if a step failed. */
bool formula_give(struct call *call, struct arg result);
#endif
