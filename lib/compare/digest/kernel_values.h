/* What the changed kernels of a listing compute, as values that are followed from line to line and
 * through buffers. A split or a fusion leaves those as they are. They shape reports, and no
 * verdict.
 *
 * Every token of a kernel goes into a value, unless its line is checked to be a loop, a copy, or a
 * load of what was stored. A line is explained only if the other side has its value too, so text
 * that is not understood can lengthen a report, but not drop out of it.
 *
 * In the order of reading: kernel_values.c walks a wrapper, and kernel_body.c runs each launch of a
 * changed kernel, with the files of kernel_run.h. kernel_departures.c finds the values that one
 * side lacks, and kernel_blame.c gives each to a change, which kernels.c then keeps out of the
 * split. */
#ifndef DIGEST_KERNEL_VALUES_H
#define DIGEST_KERNEL_VALUES_H
#include "compare/diff/kernels.h"
#include "compare/digest/kernel_formulas.h"

enum computed_kind {
    COMPUTED_GIVEN, /* an argument, or the result of work that both sides have */
    COMPUTED_OPERATION,
    COMPUTED_STATEMENT,
    COMPUTED_FRAME, /* a piece of a header, a loop that does not fit, or a line without values */
    COMPUTED_LOAD,
    COMPUTED_STORE,
    COMPUTED_EITHER, /* what a loop and its tail store, which should be one value */
    COMPUTED_RESULT, /* the use of a buffer by the wrapper */
};

/* Where something is done. */
struct origin_in_code {
    uint32_t launch; /* an element of the wrapper, or NONE */
    uint32_t line;   /* in its kernel */
};

/* The other lines that an index rests on: its loops, and the stores and loads that moved it. */
struct trail {
    struct origin_in_code origin;
    struct trail *before, *also; /* either may be NULL */
    bool is_reported;
};

struct computed {
    enum computed_kind kind;
    uint64_t label; /* a hash of its text, the same on both sides */
    index_vec operands;
    struct origin_in_code origin;
    struct trail *trail;     /* or NULL */
    struct formula index;    /* of a load or a store */
    struct formula elements; /* how many a store writes, if it leaves no gaps */
    bool reads_counter;      /* its own text does */
    bool varies;             /* from one step of its loops to the next */
    bool is_passed_on;       /* to a later load, and judged there */
};

/* Operands come before their users. */
typedef VEC(struct computed) computation;

static inline uint32_t computation_add(struct arena *arena, computation *values,
                                       struct computed value)
{
    VEC_PUSH(arena, *values, value);
    return (uint32_t)values->len - 1;
}

/* kernel_body.c: adds what one launch computes, and writes the cells of its `arguments`. */
void computation_run_kernel(struct arena *arena, computation *values, const struct kernel *kernel,
                            uint32_t launch, const struct scope_entry *arguments, size_t count);

/* kernel_values.c: `kept` says by element whether both sides have that work, unchanged. */
computation computation_of(struct arena *arena, const struct code_pair *wrappers, enum side side,
                           const bool *kept);

/* How a value differs from the one of the other side that is most like it. */
enum departure_kind {
    DEPARTURE_NONE,
    DEPARTURE_SUSPECT,     /* it is on the trail of one that departs, or reads it */
    DEPARTURE_UNEXPLAINED, /* it has no like */
    DEPARTURE_REWORDED,    /* another operator or literal */
    DEPARTURE_INDEXED,     /* it is loaded or stored at other indices */
    DEPARTURE_REWIRED,     /* one operand is another value that both sides have */
    DEPARTURE_SWAPPED,     /* its operands changed places */
};

struct departure {
    enum departure_kind kind;
    enum side side;
    struct origin_in_code origin;
    uint32_t id;                /* the same where its side computes it again */
    struct origin_in_code like; /* without a launch if it has none */
    bool is_frame;
};
typedef VEC(struct departure) departure_vec;

/* kernel_departures.c: the values that one side lacks, those of the actual side first. */
departure_vec departures_between(struct arena *arena, const computation sides[SIDES]);
#endif
