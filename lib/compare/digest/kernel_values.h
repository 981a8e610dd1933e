/* What the changed kernels of a listing compute, as values that are followed from line to line and
 * through buffers. A split or a fusion leaves those as they are. They shape reports, and no
 * verdict. */
#ifndef DIGEST_KERNEL_VALUES_H
#define DIGEST_KERNEL_VALUES_H
#include "compare/diff/kernels.h"

enum { MOST_OPERANDS = 4 };

enum computed_kind {
    COMPUTED_GIVEN, /* an argument, or the result of work that both sides have */
    COMPUTED_CONSTANT,
    COMPUTED_OPERATION,
    COMPUTED_CALL,
    COMPUTED_EITHER, /* what a loop and its tail store, which should be one value */
    COMPUTED_RESULT, /* the use of a value by work that both sides have */
};

/* Where something is done. */
struct origin_in_code {
    uint32_t launch; /* an element of the wrapper, or NONE */
    uint32_t line;   /* in its kernel, or 0 */
};

struct computed {
    enum computed_kind kind;
    struct slice label; /* the same on both sides */
    struct origin_in_code origin;
    uint32_t count, operands[MOST_OPERANDS];
    uint32_t operand_lines[MOST_OPERANDS]; /* that last loaded or copied them */
};

/* The least and the greatest number that an index takes. A size has just one. */
struct index_reach {
    int64_t low, high;
};

static inline bool reach_is_known(struct index_reach reach)
{
    return reach.low <= reach.high;
}

/* A load or a store. Its reach does not depend on how the loops are nested. */
struct access {
    uint32_t value;
    struct index_reach reach;
    bool stores;
    struct origin_in_code origin;
};

struct computation {
    VEC(struct computed) values; /* operands come before their users */
    VEC(struct access) accesses;
};

/* A square has the same reach as its transpose. So a value also counts which of the buffers that it
 * comes from were turned on the way, each by a number of its own. */
struct turns {
    int64_t size; /* of the largest of those buffers; the others are broadcast */
    uint32_t straight, turned;
    uint32_t reduced; /* what was turned when a reduction read it */
};

/* A buffer, or a variable of a kernel. */
struct cell {
    uint32_t value; /* or NONE */
    struct origin_in_code written;
    struct turns turns;
};

/* Names with what they stand for. Start one with `{.names.arena = ...}`. */
struct scope_entry {
    struct cell *cell; /* or NULL */
    struct index_reach reach;
};
struct code_scope {
    struct intern names;
    VEC(struct scope_entry) entries;
    const struct slice *stepped; /* while a stride is measured: the counter that takes a step */
};

/* kernel_scope.c. The entry moves when another name is added. */
struct scope_entry *code_scope_entry(struct code_scope *scope, struct slice name);
/* The cell of the first name in `text` that has one, or NULL. */
struct cell *code_scope_cell(struct code_scope *scope, struct slice text);
struct index_reach code_scope_reach(struct code_scope *scope, struct slice expression);
/* A tile is walked with x0_inner, or transposed with a `row_stride`, which may be empty. Either
 * must step as a counter of the loops does, and no counter may stand twice. Returns by how much
 * that is off. */
int64_t code_scope_skew(struct code_scope *scope, struct slice index, struct slice row_stride);
/* Whether an index steps by one along a loop that lies outside another of the same length. */
bool code_scope_turns(struct code_scope *scope, struct slice index);

static inline uint32_t computation_add(struct arena *arena, struct computation *computation,
                                       struct computed value)
{
    VEC_PUSH(arena, computation->values, value);
    return (uint32_t)computation->values.len - 1;
}

/* kernel_body.c: adds what one launch computes, and writes the cells of its `arguments`. */
void computation_run_kernel(struct arena *arena, struct computation *computation,
                            const struct kernel *kernel, uint32_t launch,
                            const struct scope_entry *arguments, size_t count);

/* kernel_values.c: `kept` says by element whether both sides have that work, unchanged. */
struct computation computation_of(struct arena *arena, const struct code_pair *wrappers,
                                  enum side side, const bool *kept);

/* How a value differs from all that the other side computes. */
enum departure_kind {
    DEPARTURE_SWAPPED,  /* its operands changed places */
    DEPARTURE_REWIRED,  /* one operand is another value that both sides have */
    DEPARTURE_INDEXED,  /* it is loaded or stored at other indices */
    DEPARTURE_OPERATOR, /* the other side lacks the operation */
};

struct departure {
    enum departure_kind kind;
    struct origin_in_code origin;
    struct slice label;
    uint32_t operand_line; /* of the other value, or 0 */
    enum side side;
};
typedef VEC(struct departure) departure_vec;

/* kernel_departures.c */
departure_vec departures_between(struct arena *arena, const struct computation sides[SIDES]);
#endif
