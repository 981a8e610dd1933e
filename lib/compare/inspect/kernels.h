/* What --inspect says of Inductor's output code. */
#ifndef INSPECT_KERNELS_H
#define INSPECT_KERNELS_H
#include "base/core/json.h"
#include "base/render/document.h"
#include "compare/inspect/bytes.h"
#include "read/item/doc.h"

/* landings.c: a node of a graph, and a launch or a call in which it ended. */
struct landing {
    const struct item *graph, *listing;
    uint32_t node; /* of the root graph */
    uint32_t line; /* of the wrapper, as a node */
};

typedef VEC(struct landing) landing_vec;

struct landings {
    struct intern ends; /* a program with one of its nodes */
    VEC(landing_vec) by_end;
};

/* By the provenance records of a trace, or else by the comments above Triton launches. */
struct landings landings_of(struct arena *arena, const struct doc *doc);
/* Those of a node of a graph or of a wrapper. */
landing_vec landings_at(const struct landings *landings, const struct program *program,
                        uint32_t node);

/* kernel_stats.c: a kernel, or the calls of one function. */
struct work_stats {
    enum action action;
    struct slice name;
    const struct kernel *kernel; /* or NULL */
    uint32_t line, calls;        /* its definition, or its first call */
    /* Of a kernel: the sizes of the buffers that it is given, over all its launches. */
    struct size_sum read, written;
    bool lacks_sizes;  /* of some of them */
    slice_list places; /* in the model */
};

struct kernel_stats {
    VEC(struct work_stats) work; /* the kernels first */
    struct size_sum peak;        /* of the buffers that the wrapper makes */
    uint32_t peak_line, peak_buffers;
};

struct kernel_stats kernel_stats_of(struct arena *arena, const struct output_code *code,
                                    const struct landings *landings);

/* kernel_report.c. The heading is in `title` so far. */
void kernels_report(struct document *document, struct buf *title, const struct output_code *code,
                    const struct landings *landings);
void kernels_json(struct json_writer *json, const struct output_code *code,
                  const struct landings *landings);

/* A launch or a call that a selector found, itself or through nodes that ended in it. */
struct found_work {
    const struct item *listing;
    uint32_t line;
    slice_list nodes;
};
typedef VEC(struct found_work) found_works;

void found_works_report(struct document *document, struct arena *arena, found_works found);
void found_works_json(struct json_writer *json, found_works found);
/* In the file, of a line of the wrapper. */
static inline uint32_t work_line(const struct output_code *code, uint32_t line)
{
    return code->wrapper.program.root->nodes.at[line].line;
}

/* The kernel's name, or the function's. */
struct slice work_name(const struct output_code *code, uint32_t line);
#endif
