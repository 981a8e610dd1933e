/* Laws: what the prover knows about operators. laws.c is the table; the files named *_laws.c hold
 * the rewrites that it names. */
#ifndef PROVE_LAW_H
#define PROVE_LAW_H
#include "compare/prove/memory.h"

/* What an operator gives, and what else it does. */
enum result {
    RESULT_NEW,        /* a tensor in memory of its own */
    RESULT_NEW_PAIR,   /* two of those */
    RESULT_NEW_TRIPLE, /* three */
    RESULT_VIEW,       /* a view of its first argument */
    RESULT_VIEWS,      /* several */
    RESULT_MAYBE_VIEW, /* a view of it or a copy, as the strides allow */
    RESULT_MAYBE_ANY,  /* the same for any argument */
    RESULT_SCALAR,
    RESULT_DETACHED, /* a view without gradients */
    RESULT_CHECK,    /* nothing, but it may raise */
    RESULT_RANDOM, /* it may draw random numbers, which may depend on strides, and writes nothing */
    RESULT_GRAD_MODE, /* it turns gradients on or off */
};

enum law_flag {
    LAW_COMMUTES = 1,   /* in its first two arguments */
    LAW_COMPOSITE = 2,  /* PyTorch decomposes it into other operators */
    LAW_CONTIGUOUS = 4, /* its result is contiguous, whatever its operands are */
    /* It writes into a copy with the strides of its first argument, so elements that share a place
     * there change together. */
    LAW_COPIES_STRIDES = 8,
    /* On float16, it keeps a second operand of just one number in float32. It casts any other,
     * which may overflow. */
    LAW_SPARES_SCALAR = 16,
    LAW_TWO_GRAPHS = 32, /* where other higher-order operators run one */
    /* Every spelling runs one kernel, so its operands' strides settle those of its result. */
    LAW_ONE_KERNEL = 64,
    /* The shape alone settles every stride of its result, or of each item of its tuple. */
    LAW_FIXED_STRIDES = 128,
    /* It reads strides only where a quotient of floats may overflow. */
    LAW_REMAINDER = 256,
    /* It reads the last stride even where that axis has one element, and so may get any stride. */
    LAW_READS_LAST_STRIDE = 512,
    /* It is pointwise, and its rewrite holds only for float32 and float64: see formula.h. */
    LAW_WIDE_FORMULA = 1024,
    /* It reads strides only to skip an expanded axis, whose equal elements it may else reorder. */
    LAW_SKIPS_EXPANDED = 2048,
    /* Its indexes may name one place twice, and then the last write to that stays. */
    LAW_LAST_WRITE_WINS = 4096,
};

/* An argument of a call. */
struct arg {
    enum { ARG_SCALAR, ARG_TENSOR, ARG_LIST, ARG_SLICE } kind;
    term_id term;                /* of a scalar: a literal, a size or another constant */
    const struct tensor *tensor; /* NULL for any other kind */
    const struct arg *items;     /* of a list or a tuple; or a slice's start, end and step */
    size_t count;
    uint32_t operand; /* which of the node's operands it is, or NONE */
};

/* What a node's annotation says. */
struct type {
    enum object_kind kind;
    struct shape shape; /* a size is NO_TERM unless the inputs settle it */
    const struct dtype *dtype;
    term_id device; /* or NO_TERM */
    term_id size;   /* of Sym(s0), or NO_TERM */
    term_id term;   /* the shape and the dtype in one */
};

/* The devices that assertions have named. */
struct devices {
    struct intern unknown;
    VEC(term_id) names;
};

enum { MOST_PARAMETERS = 12, MOST_ITEMS = 1024 };

struct call {
    struct terms *terms;
    struct devices *devices;
    term_id name;
    unsigned flags;
    struct arg args[MOST_PARAMETERS]; /* in the order of the law's parameters */
    size_t count;
    const struct type *printed;

    /* For a rewrite to fill in. */
    struct tensor out;
    term_id device; /* of the result: as asked for, else that of the operands; or NO_TERM */
    VEC(struct tensor) items; /* instead of `out`, for a tuple */
    enum result result;       /* it may know better than the table */
};

/* Puts a call's result in a form that other spellings share. False if a side condition fails; the
 * result is then just "this operator on these values". For a check, true if it cannot fail. */
typedef bool rewrite(struct call *call);

struct law {
    const char *names, *parameters;
    enum result result;
    rewrite *rewrite; /* or NULL */
    unsigned flags;
};

/* Another way to call the operator of a law. */
struct synonym {
    const char *names, *parameters;
    const char *means;
};

/* Each ends in a row without names. */
extern const struct law laws[];
extern const struct synonym synonyms[];
/* The operators that change the shape of an existing tensor. */
extern const char reshaping_in_place[];

/* view_laws.c */
rewrite law_same, law_detach, law_reshape, law_reshape_as, law_flatten, law_unflatten, law_squeeze,
    law_unsqueeze, law_expand, law_expand_as, law_repeat_interleave, law_permute, law_reverse_axes,
    law_t, law_transpose, law_movedim, law_as_strided, law_broadcast_tensors, law_pixel_shuffle,
    law_pixel_unshuffle;
/* slice_laws.c */
rewrite law_slice, law_slice_backward, law_narrow, law_select, law_getitem, law_split, law_chunk,
    law_unbind, law_cat, law_stack, law_diff;
/* pointwise_laws.c */
rewrite law_pointwise, law_hardtanh, law_where, law_masked_fill, law_cast, law_cast_like, law_full,
    law_scalar_tensor, law_full_like, law_new_full, law_arange, law_constant_pad;
/* layer_laws.c */
rewrite law_matmul, law_linear, law_addmm, law_sum, law_softmax, law_convolution, law_pool,
    law_max_pool, law_adaptive_avg_pool, law_max_pool1d, law_avg_pool1d, law_adaptive_avg_pool1d,
    law_layer_norm, law_batch_norm, law_training_batch_norm, law_group_norm, law_instance_norm;
/* formula_laws.c */
rewrite law_silu, law_hardsigmoid, law_hardswish, law_softplus, law_mish, law_prelu, law_glu,
    law_addcmul, law_rms_norm, law_weight_norm, law_roll, law_scaled_addmm, law_outer, law_triangle,
    law_vector_norm, law_pad;
/* loss_laws.c */
rewrite law_distance, law_log_sigmoid, law_binary_cross_entropy, law_nll_loss, law_cross_entropy;
/* einsum_laws.c */
rewrite law_einsum;
/* scalar_laws.c */
rewrite law_size, law_numel, law_rank, law_assert_metadata;
/* For Python's operators on scalars alone. */
rewrite law_arithmetic;

/* What rewrites share, in law.c. */

static inline struct arg arg_scalar(term_id term)
{
    return (struct arg){ARG_SCALAR, term, .operand = NONE};
}

static inline struct arg arg_tensor(const struct tensor *tensor)
{
    return (struct arg){ARG_TENSOR, NO_TERM, tensor, .operand = NONE};
}

/* Some arguments and their number, for the functions that take both. */
#define ARGS(...)                                                                                  \
    (const struct arg[]){__VA_ARGS__},                                                             \
        sizeof((const struct arg[]){__VA_ARGS__}) / sizeof(struct arg)

struct arg arg_list(struct terms *terms, const term_id *scalars, size_t count);
term_id arg_term(struct terms *terms, const struct arg *arg);
/* The dtype that it spells, or NULL. */
const struct dtype *arg_dtype(const struct terms *terms, const struct arg *arg);
/* Reads a dimension, which may count from the end. False unless it is one of `rank`. */
bool arg_dim(const struct arg *arg, int rank, int *dim);
/* Reads a list of sizes. False unless each is -1 or known not to be negative. */
bool arg_shape(struct terms *terms, const struct arg *arg, struct shape *shape);
/* Whether it is known to be the shape of the tensor. */
bool arg_lists_sizes(const struct arg *sizes, const struct tensor *tensor);

/* The shape that the tensors among them broadcast to. False if there are none, or it is not known.
 */
bool args_broadcast(const struct arg *args, size_t count, struct shape *shape);

/* 1 for True, 1 and 1.0, which are alike once they have a dtype. Any other value, -0.0 included,
 * stays as it is. */
term_id whole_number(const struct terms *terms, term_id value);

/* The term of an operator's name, or of another literal. */
term_id call_word(struct call *call, const char *name);
/* The operator `name` on the values of `args`. */
term_id call_term(struct terms *terms, term_id name, const struct arg *args, size_t count,
                  unsigned flags);
/* Starts `out` as the first argument. False unless that is a tensor of known rank. */
static inline bool call_start_view(struct call *call)
{
    return law_same(call) && tensor_has_shape(&call->out);
}

/* The same, and reads the argument at `index` as one of its dimensions. */
static inline bool call_start_at_dim(struct call *call, size_t index, int *dim)
{
    return call_start_view(call) && arg_dim(&call->args[index], call->out.rank, dim);
}

/* Makes the result that of the operator `name`, where it has no rewrite. */
static inline bool call_become(struct call *call, term_id name, const struct arg *args,
                               size_t count)
{
    call->out.base = call_term(call->terms, name, args, count, 0);
    return true;
}

/* An operator that works on each element alone. False unless the shapes are known to broadcast. */
bool pointwise_apply(struct terms *terms, term_id name, const struct arg *args, size_t count,
                     unsigned flags, struct tensor *out);
/* where, into `call->out`. */
bool pointwise_choose(struct call *call, struct arg condition, struct arg yes, struct arg no);
/* matmul. False unless the shapes are known to fit. */
bool matmul_apply(struct terms *terms, const struct tensor *left, const struct tensor *right,
                  struct tensor *out);
bool may_be_float16(const struct tensor *tensor);
/* Whether one of the first two arguments may be a float16 tensor, and the other something else. */
bool may_mix_float16(const struct arg *args);
/* `tensor` in another dtype, or on another device. */
void pointwise_cast(struct call *call, struct tensor *tensor, const struct dtype *dtype);
void pointwise_move(struct call *call, struct tensor *tensor, term_id device);
/* One element, which every index picks. */
struct tensor pointwise_fill(struct call *call, term_id value, const struct dtype *dtype,
                             term_id device);

/* Whether a term names just one device. Which one `cuda` is depends on when it is asked. */
bool device_is_named(const struct terms *terms, term_id device);
term_id device_resolve(const struct devices *devices, term_id device);
void device_learn(struct devices *devices, term_id device, term_id name);
#endif
