/* Inductor's output code: a Python wrapper that allocates buffers and launches kernels, and the
 * bodies of those kernels. Each becomes a program, with a node for each line and a hole wherever a
 * generated name is used. Everything borrows from the item's lines. */
#ifndef KERNEL_CODE_H
#define KERNEL_CODE_H
#include "read/graph/dtype.h"
#include "read/graph/graph.h"

enum language { LANGUAGE_WRAPPER, LANGUAGE_TRITON, LANGUAGE_CPP, LANGUAGE_OTHER };

/* What a line of the wrapper does. This shapes reports, and no verdict. */
enum action {
    ACTION_OTHER,
    ACTION_INPUT, /* no line, but one of the names that a line declares */
    ACTION_ALLOCATE,
    ACTION_REUSE,
    ACTION_FREE,
    ACTION_CHECK,
    ACTION_LAUNCH,
    ACTION_EXTERN,   /* a library call that Inductor chose, such as a matmul */
    ACTION_FALLBACK, /* an operator for which it generated no code */
};

static inline bool action_computes(enum action action)
{
    return action == ACTION_LAUNCH || action == ACTION_EXTERN || action == ACTION_FALLBACK;
}

/* What a launch or a call was made from. Any list may be empty. */
struct provenance {
    slice_list post_grad, pre_grad; /* names of nodes */
    slice_list places;              /* "model.py:12" */
};

struct code_line {
    enum action action;
    struct slice text;                   /* without indentation and comment */
    struct slice callee;                 /* of a launch, the kernel's name without its number */
    uint32_t kernel;                     /* that it launches, or NONE */
    struct slice handle;                 /* "cpp_fused_relu_0:2", from the comment above it */
    struct slice sources;                /* "add, relu": its pre-grad nodes, from another comment */
    const struct provenance *provenance; /* or NULL */
};

struct code {
    struct program program;      /* first, for program_code */
    VEC(struct code_line) lines; /* by node */
};

/* Only for a program that this folder made. */
static inline const struct code *program_code(const struct program *program)
{
    return (const struct code *)program;
}

struct kernel {
    struct slice name;
    enum language language;
    struct lines lines;     /* from `name = async_compile...` to the closing quotes */
    struct slice commented; /* "aten.add, aten.relu", from the comment above it; may be empty */
    uint32_t launches;
    uint32_t loop_nests;                 /* the outermost loops of C++; 0 in any other language */
    const struct provenance *provenance; /* of its first launch, or NULL */
    bool cut_off;
    bool name_counts;           /* the wrapper does more with the name than launch it */
    bool parameter_names_count; /* a launch passes arguments by keyword */
};

struct output_code {
    struct code wrapper; /* all the Python outside the kernels, but for the benchmark harness */
    VEC(struct kernel) kernels;
};

/* The counts of a listing that is not kept. Start one with `{0}`. */
struct code_tally {
    uint32_t kernels, fallbacks;
    uint32_t partitions; /* the parts that can each be a CUDA graph */
    bool has_runner;     /* graph_partition is on, so there may be none of them */
    bool uses_gpu;
    const char *closer; /* of the open string, or NULL */
};

/* extent.c, for the table of kinds. */
bool output_code_opens(struct extent *extent, struct slice text, const struct origin *origin);
bool output_code_continues(struct extent *extent, struct slice text, struct lines taken);
bool output_code_awaits(const struct extent *extent, struct slice text);
/* Whether the lines, without a log's heading, begin as a listing does. */
bool output_code_has_start(struct lines lines);

/* wrapper.c */
struct output_code *output_code_parse(struct arena *arena, struct lines lines);
size_t output_code_count(const struct output_code *code, enum action action);
/* Counts a listing line by line, as output_code_parse would. False once the harness begins. */
bool code_tally_add(struct code_tally *tally, struct slice line);
/* "3 kernels, 2 extern calls, 1 fallback" */
void output_code_describe(struct buf *out, const struct output_code *code);
/* The arguments of the call on a line, without their brackets. */
struct slice code_line_arguments(const struct code_line *line);

/* provenance.c: `records` are the payloads of a trace's provenance records. */
void output_code_add_provenance(struct arena *arena, struct output_code *code,
                                struct lines records);
/* Its first line of the model. Empty if it has none, or is NULL. */
struct slice provenance_place(const struct provenance *provenance);
/* The shorter first, so that line 9 comes before line 10. */
void names_sort_unique(slice_list *names);

/* cutter.c: a node's line with "_" for each generated name, so the same wherever it stands. */
void code_print_pattern(struct buf *out, const struct code *code, uint32_t node);

/* kernel.c. Most bodies are never parsed: their text shows that they are equal. */
const struct code *kernel_parse(struct arena *arena, const struct kernel *kernel);
/* Whether two kernels differ in nothing but the names that Inductor gave them. */
bool kernels_have_one_text(const struct kernel *a, const struct kernel *b);
/* The name without its number. */
struct slice kernel_stem(const struct kernel *kernel);
/* The operators that were fused, sorted. Empty for a user's kernel. */
slice_list kernel_operators(struct arena *arena, const struct kernel *kernel);
/* "fused(add, relu)", or else its stem. */
void kernel_describe(struct buf *out, const struct kernel *kernel);
bool kernel_mentions(const struct kernel *kernel, const char *text);

struct kernel_parameter {
    const struct dtype *dtype; /* of what it points to; NULL for a scalar or an unknown type */
    bool read, written;
};
typedef VEC(struct kernel_parameter) kernel_parameters;

/* parameters.c: those that a launch passes, in order. */
kernel_parameters kernel_parameters_of(struct arena *arena, const struct kernel *kernel);
#endif
