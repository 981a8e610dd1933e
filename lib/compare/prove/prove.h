/* Proves, from their text, that two programs compute the same: for all inputs of the printed shapes
 * and dtypes on which both run, they give the same values up to rounding, alias alike, and have the
 * same effects in the same order. What is not proved may still be so.
 *
 * Each graph is walked once, and every value gets a term. Equal terms are one number, so order,
 * dead nodes and sharing need no laws. A node has two terms:
 *
 *     its value      what it holds, after laws have rewritten it into one spelling
 *     its history    the calls that made it, as printed; that also settles its strides
 *
 * A call that has a law reads its operands' values. Any other call reads their histories, and if it
 * may have an effect, joins the list of effects. Two graphs are equivalent if their inputs pair up,
 * and their outputs and those lists are the same terms.
 *
 *     term.c, size.c, tensor.c    terms, symbolic sizes, and views of a tensor's elements
 *     memory.c                    aliasing, writes and the order of effects
 *     laws.c, *_laws.c, law.c     the table of operators, and its rewrites
 *     literal.c, parameters.c,    fit a form to a row of that table
 *         binding.c
 *     side.c, types.c             one program's graphs, and its annotations
 *     walk.c, calls.c,            give terms to the nodes of a graph
 *         arguments.c, results.c
 *     inputs.c, prove.c           pair the inputs, and compare the rest
 *
 * marks.c, excerpt*.c, suspects.c, targets.c, cones.c and records.c say which edits are harmless.
 * No verdict rests on those. */
#ifndef PROVE_PROVE_H
#define PROVE_PROVE_H
#include "compare/check/graphs.h"
#include "compare/check/renamed.h"
#include "compare/result/proof_mark.h"

/* Two programs after their structural comparison. That says which facets count, and how symbols,
 * addresses and counters are renamed. A poor renaming can cost a proof, but not make a false one.
 */
struct claim {
    graph_pairs pairs;
    const struct annotations *annotations;
    struct renamed_parts renamed;
    bool has_failed; /* a proof with the user's waivers was tried */
};

/* `pairs` are what check_graphs gave for two items, neither of them NULL. Borrows from `diff`. */
struct claim claim_of(struct diff *diff, graph_pairs pairs);

/* "no shapes are printed", "`x` may be written in place". Nothing for OBSTACLE_NONE. */
void obstacle_print(struct buf *out, struct obstacle obstacle);

/* A proof gives up after this many steps for each node, nested ones included, plus SPARE_STEPS. A
 * step is a node, or an item of a tuple; a graph counts each time that it is inlined. */
enum { STEPS_PER_NODE = 16, SPARE_STEPS = 1 << 16 };

struct proof {
    bool holds;
    struct obstacle obstacle; /* only one that concerns the programs as a whole */
};

struct proof prove_equivalent(const struct claim *claim, unsigned waivers);
#endif
