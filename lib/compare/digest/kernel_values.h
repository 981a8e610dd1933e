/* What the changed kernels of a listing compute, as values that are followed from line to line and
 * through buffers. A split or a fusion leaves those as they are. They shape reports, and no
 * verdict. */
#ifndef DIGEST_KERNEL_VALUES_H
#define DIGEST_KERNEL_VALUES_H
#include "compare/diff/kernels.h"

enum { MOST_OPERANDS = 4 };
/* Stands for a dynamic size. It leaves a tail after vectors of any width. */
enum { SOME_SIZE = 97 };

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

/* The counter of a loop, or a digit of one: x1 = (xindex // 16) % 4. */
struct counter {
    struct slice name;
    struct counter *root;    /* that it is a digit of, or itself */
    int64_t divisor, length; /* the length is negative if it is unknown */
    int64_t at;              /* of a root: where a probe has put it */
    struct counter *outer;   /* the one that was defined before it, or NULL */
    uint32_t rank;           /* how many those are */
    /* Of a C++ loop. */
    int64_t step, lanes; /* under the last guard */
    uint32_t line, depth, guarded;
};

enum route_kind { ROUTE_OPERATION, ROUTE_REDUCTION, ROUTE_LOAD, ROUTE_STORE };

/* How the elements of a value come about. Unlike the value, it has each load and store. */
struct route {
    enum route_kind kind;
    struct slice label;                      /* of an operation, or of the input that is loaded */
    const struct route *from[MOST_OPERANDS]; /* any may be NULL */
    struct origin_in_code origin;
    struct counter *counters; /* the innermost */
    struct code_scope *scope;
    struct slice index;
    struct index_reach reach; /* of a store */
};

/* A buffer that a changed kernel stores, and that both sides use. */
struct stored_result {
    struct slice label;
    const struct route *route;
};

/* Text of a kernel that is neither a value nor something that a split writes. */
struct oddity {
    struct slice key; /* without generated names */
    struct origin_in_code origin;
};

struct computation {
    VEC(struct computed) values; /* operands come before their users */
    VEC(struct access) accesses;
    VEC(struct stored_result) results;
    VEC(struct oddity) oddities;
};

/* A buffer, or a variable of a kernel. */
struct cell {
    uint32_t value; /* or NONE */
    struct origin_in_code written;
    const struct route *route; /* or NULL */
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
/* Moves past the next counter, which it returns; empty if there is none. */
struct slice next_counter(struct slice *rest);
/* Among `innermost` and those around it; or NULL. */
struct counter *counter_named(struct counter *innermost, struct slice name);

/* Such as s77 or u0. */
static inline bool is_size_name(struct slice word)
{
    return (slice_eat(&word, "s") || slice_eat(&word, "u")) && word.len > 0 &&
           slice_all(word, is_digit);
}

/* Such as x0, x0_inner or r0_1. */
static inline bool is_counter(struct slice word)
{
    return word.len > 1 && slice_has_byte(SLICE("zyxr"), word.ptr[0]) && is_digit(word.ptr[1]) &&
           (word.ptr[0] != 'r' || is_digit(slice_end(word)[-1]));
}

static inline bool is_pointer(struct slice name)
{
    return slice_contains(name, "_ptr") || slice_starts(name, "local_buffer_data");
}

static inline bool is_variable(struct slice name)
{
    return slice_starts(name, "tmp") || slice_starts(name, "_tmp") ||
           slice_starts(name, "masked_tmp") || is_pointer(name);
}

/* Where a Triton range lies in a block. */
struct block_axis {
    int place, rank; /* the rank is 0 until the range is defined */
    bool is_masked;
};

/* What surrounds a line of a kernel. */
struct kernel_frame {
    struct arena *arena;
    struct computation *computation;
    struct code_scope *scope;
    const struct kernel *kernel;
    struct intern accumulators;
    VEC(const char *) neutrals; /* by accumulator: what it should start from */
    struct origin_in_code origin;
    size_t next; /* among the kernel's lines */
    struct slice text;
    struct counter *counters;  /* the innermost */
    uint32_t depth;            /* of braces */
    struct block_axis axes[4]; /* x, y, z and the reduction */
    int64_t block;             /* of a persistent reduction */
    int64_t local_size;        /* of the last local buffer */
    int64_t registers;         /* of the last accumulator */
    bool has_blocks_of_one;
};

/* kernel_frame.c: follows the counters, and adds the line's oddities to the computation. */
void frame_read_line(struct kernel_frame *frame, struct slice text);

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
    DEPARTURE_ODD,      /* its line has an oddity that the other side lacks */
    DEPARTURE_ROUTED,   /* it is on the way of an element that is made from other elements */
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
/* kernel_probes.c: adds those that the departures in `found` do not explain. */
void probe_results(struct arena *arena, const struct computation sides[SIDES],
                   departure_vec *found);
#endif
