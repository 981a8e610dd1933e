/* What the files that read one launch of a kernel share. */
#ifndef DIGEST_KERNEL_RUN_H
#define DIGEST_KERNEL_RUN_H
#include "compare/digest/kernel_values.h"

enum { MOST_LOOPS = 8, MOST_HOLES = 8 };

/* A loop of C++, or a range of Triton. */
struct loop {
    struct slice name;
    struct formula length;
    struct formula counter; /* at the element at hand */
    struct formula step;
    struct formula lane;  /* how far that element is from the start of its vector */
    struct formula lanes; /* how many the guard lets through */
    struct formula share; /* of the loop's steps that pass the guard; its parts add up to 1 */
    bool is_vector;       /* no inner loop walks its lanes one by one */
    bool needs_mask;
};

/* What holds inside a pair of braces, or at one indentation of Python. */
struct code_block {
    uint32_t id;
    size_t indent;
    struct loop loops[MOST_LOOPS]; /* the outermost first */
    size_t depth;                  /* how many those are */
    struct formula steps;          /* of all of them together */
    struct trail *trail;           /* the lines that define their counters */
    uint32_t condition;            /* the value of a head that is no known loop or guard, or NONE */
    struct cell *lambda;           /* that a `return` gives its value, or NULL */
};

/* A store that only some parts of its loops have made so far. */
struct partial_store {
    struct cell *cell;
    struct computed store;
    struct formula share;
    uint32_t block;
};

struct kernel_run {
    struct arena *arena;
    computation *values;
    bool is_cpp;
    struct code_scope scope;
    struct origin_in_code origin;
    struct code_block *block, next; /* `next` is the one that the last line is the head of */
    VEC(struct code_block) blocks;
    VEC(struct partial_store) partial;
    struct buf layout; /* of Triton's ranges within a block */
    bool has_blocks_of_one;
    struct formula reduction_block; /* of a persistent reduction */
};

static inline struct trail *trail_add(struct arena *arena, struct origin_in_code origin,
                                      struct trail *before, struct trail *also)
{
    struct trail *trail = ARENA_NEW(arena, struct trail, 1);
    *trail = (struct trail){origin, before, also};
    return trail;
}

/* kernel_forms.c. A form is a whole line or expression with holes. Blanks are free. The holes are
 *   %w  a word        %v  a variable        %o  one of + - *
 *   %t  any text up to the next sign of the form, or up to a comma; %l  the same with commas
 *   %p  the prefix of a Triton range, as x or r0_; %P  the same in capitals */
struct holes {
    struct slice at[MOST_HOLES], prefix; /* the prefix is not among the others */
    size_t count;
};

bool form_matches(const char *form, struct slice text, struct holes *holes);
/* The one spelling of an expression that scalar and vector code, or kernels of two ranks, write
 * differently. A copy or a broadcast becomes its operand. */
struct slice form_respelled(struct arena *arena, struct slice expression);

/* Such as tmp3, masked_tmp_acc0_vec or welford_helper0. */
static inline bool is_variable(struct slice word)
{
    return slice_contains(word, "tmp") ||
           (slice_contains(word, "_helper") && is_digit(slice_end(word)[-1]));
}

/* kernel_loops.c */

enum fit { NO_FRAME, FITS, DOES_NOT_FIT };

/* Follows a line that is a loop, a guard, a mask or the like, and says whether it is right. */
enum fit frame_read(struct kernel_run *run, struct slice text);
/* The innermost loop of vectors around `inner`, which may be NULL; or NULL. */
const struct loop *vector_loop(const struct code_block *block, const struct loop *inner);
/* The part of its loops' steps at which the block runs. */
struct formula block_share(const struct code_block *block);

/* kernel_accesses.c. Each leaves alone what is not a plain access that fits its loops. */

struct access {
    struct scope_entry pointer;
    struct formula index;
    index_vec gathered; /* the values in the index, each of which is a symbol there */
};

bool access_find_load(struct kernel_run *run, struct slice text, struct access *access);
/* NONE if it is in doubt what the buffer holds. */
uint32_t access_load(struct kernel_run *run, const struct access *access);
/* `stored` gets the text of the value. */
bool access_find_store(struct kernel_run *run, struct slice text, struct access *access,
                       struct slice *stored);
void access_store(struct kernel_run *run, const struct access *access, uint32_t value);
/* Runs a line that declares a pointer or transposes a tile. False for any other. */
bool access_run(struct kernel_run *run, struct slice text);
/* After a loop nest: a store that some part of it did not make is a value of its own. */
void access_end_loops(struct kernel_run *run);
#endif
