/* The whole numbers of generated code: sizes, bounds and indices.
 *
 * A formula is kept as its value modulo a prime, with an arbitrary number for each size and each
 * quotient that cannot be worked out. Two formulas that get one value are then the same for all
 * sizes and at each step of their loops, but for a chance of one in four billion.
 *
 * Loops are all walked by one `t` that runs from 0 to 1, and a nest of n steps is at floor(t*n). So
 * x1 + 20*x0 in loops of 6 and 20 steps is the same formula as x0 in one loop of 120. */
#ifndef DIGEST_KERNEL_FORMULAS_H
#define DIGEST_KERNEL_FORMULAS_H
#include "base/core/intern.h"
#include "base/core/slice.h"

enum { MOST_TERMS = 8 };

struct formula {
    bool is_known;   /* false for text that is no formula */
    bool is_literal; /* `value` is the number itself */
    bool is_opaque;  /* it varies in a way that its terms leave out */
    bool has_symbols;
    uint8_t twos;  /* two to this power divides it */
    uint8_t loops; /* a bit for each loop whose counter it reads, by depth */
    uint8_t count; /* of terms */
    uint32_t value;
    uint32_t ratio; /* the fraction that it is the floor of */
    struct formula_term {
        uint32_t factor, steps; /* factor * floor(t*steps) */
    } terms[MOST_TERMS];        /* the fewest steps first */
};

static inline bool formulas_agree(struct formula a, struct formula b)
{
    return a.is_known && b.is_known && a.value == b.value;
}

static inline bool formula_is(struct formula formula, uint32_t number)
{
    return formula.is_known && formula.value == number;
}

struct formula formula_literal(uint32_t number);
/* A number of which nothing is known but its name. */
struct formula formula_symbol(uint64_t name);
/* Where a nest of that many steps is. */
struct formula formula_position(struct formula steps);
/* `sign` is one of + - * % and /, which rounds down. */
struct formula formula_apply(struct formula a, char sign, struct formula b);
/* What `formula` is where a nest of that many steps is at `position`. */
struct formula formula_at(struct formula formula, struct formula steps, struct formula position);

/* A buffer, or a variable of a kernel. */
struct cell {
    uint32_t value; /* among those of the computation, or NONE */
    bool was_read;
    struct formula elements; /* of a buffer that the wrapper allocates */
};

struct scope_entry {
    struct cell *cell;     /* or NULL */
    struct formula number; /* with a cell, the offset of a pointer */
    const struct dtype *dtype;
    bool is_tile;
    bool is_mutable; /* a statement that mentions it may change it */
    uint32_t block;  /* 0 is the outermost, which never ends */
};

/* Names with what they stand for. Start one with `{.names.arena = ...}`. */
struct code_scope {
    struct intern names;
    VEC(struct scope_entry) entries;
    VEC(bool) has_ended; /* by block */
};

void code_scope_define(struct code_scope *scope, struct slice name, struct scope_entry entry);
/* Defines it with a new cell, which is empty. */
struct cell *code_scope_declare(struct code_scope *scope, struct slice name,
                                struct scope_entry entry);
/* All zero if the name is not defined here. */
struct scope_entry code_scope_find(const struct code_scope *scope, struct slice name);
struct formula code_scope_formula(const struct code_scope *scope, struct slice text);
/* Removes a formula in brackets, or a cast of one, if `rest` starts with that. */
struct formula code_scope_take_group(const struct code_scope *scope, struct slice *rest);
#endif
