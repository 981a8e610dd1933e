/* The compiles of one run, read from a log, a trace or a torch_compile_debug folder. */
#ifndef STAGES_PIPELINE_H
#define STAGES_PIPELINE_H
#include "compare/diff/items.h"
#include "read/item/doc.h"
#include "read/item/run_files.h"

/* phase.c: the points of a compile at which PyTorch prints a graph, and what each release calls
 * them. */

/* In the order in which a graph passes them. */
enum phase {
    PHASE_OTHER, /* no known place in that order */
    PHASE_BEFORE_ASSERTS,
    PHASE_DYNAMO,
    PHASE_BEFORE_PRE_GRAD,
    PHASE_PRE_GRAD_START,
    PHASE_AFTER_PRE_GRAD,
    PHASE_JOINT,
    PHASE_FORWARD, /* or the only graph of an inference */
    PHASE_BACKWARD,
    PHASE_AFTER_HOP,
    PHASE_BEFORE_JOINT,
    PHASE_AFTER_JOINT,
    PHASE_INDUCTOR_INPUT,
    PHASE_BEFORE_POST_GRAD,
    PHASE_POST_GRAD_END,
    PHASE_AFTER_POST_GRAD,
    PHASE_CODE, /* no graph, but the output code */
    PHASES
};

/* Graphs of different levels use different operators, so only their counts are compared. */
enum level { LEVEL_NONE, LEVEL_TORCH, LEVEL_JOINT, LEVEL_ATEN, LEVEL_CODE };

struct phase_row {
    const char *key, *name; /* for JSON, and for people */
    enum level level;
    const char *artifacts; /* of a trace or a log */
    const char *heading;   /* in a log, without the number or id after it */
};
extern const struct phase_row phases[];

/* By its record or its heading. */
enum phase phase_of(const struct item *graph);
/* What stands between the "=====" above a graph, or else its artifact. It may be empty. */
struct slice graph_title(const struct item *graph);

/* lineage.c: sorts the graphs of a run into compiles, and finds what each was made from. */

struct stage {
    const struct item *item;
    enum phase phase;
    bool is_backward;
    bool is_training;       /* it is, or comes from, one half of a joint graph */
    uint32_t part;          /* from 1, where Dynamo's graph was split before it was compiled */
    struct stage *from;     /* or NULL */
    struct stage *backward; /* of a forward graph, or NULL */
    uint32_t successors;
    uint64_t input_names; /* a hash: passes keep them, so they tell the graphs of a compile apart */
};

struct compile {
    struct origin origin;
    struct slice folder; /* what a debug folder has in place of an id: ".../model__0" */
    bool again;          /* an earlier one has its id: tracing restarted, or Dynamo was reset */
    VEC(struct stage *) stages; /* each after the one that it comes from */
};

typedef VEC(struct compile *) staged_compiles;

/* Appends the compiles of one process, whose items are all graphs. */
void lineage_add_process(struct arena *arena, staged_compiles *compiles, uint32_t rank,
                         struct item_list graphs);
/* Adds a graph whose compile and phase are known. */
void lineage_add(struct arena *arena, struct compile *compile, const struct item *graph,
                 enum phase phase);
/* "after post-grad passes, backward". Unescaped. */
void stage_name(const struct stage *stage, struct buf *out);
/* "train.log:120" */
struct slice stage_place(struct arena *arena, const struct stage *stage);

/* debug_folder.c: what TORCH_COMPILE_DEBUG=1 writes:
 * RUN/torchinductor/model__0_forward_1.0/fx_graph_*.py */

/* Appends the graph files under `folder`, in the order in which they were written. It appends none
 * if the folder holds a trace, which has more stages. */
bool debug_folder_list(struct arena *arena, const char *folder, input_vec *files,
                       struct error *err);
/* Lists the compiles of those files, once they are read. It fails if one holds no graph. */
bool debug_folder_add(struct arena *arena, staged_compiles *compiles, const struct run_files *files,
                      struct error *err);

/* pipeline.c: one run. It must stay where it is. */
struct pipeline {
    const char *name;
    staged_compiles compiles; /* the selected ones, by rank; at least one */
    bool has_ranks;           /* more than one */
    struct run_files files;
    struct diff scrubs; /* holds the options, and the rules that fired on the inputs */
};

/* `path` is a file or a folder. Call pipeline_free whatever this returns. */
bool pipeline_read(struct pipeline *pipeline, const char *path, const struct diff_options *options,
                   struct error *err);
/* Fails, with the setting that would print them, unless some stage follows from another. */
bool pipeline_has_steps(const struct pipeline *pipeline, struct error *err);
/* Compares two stages under the pipeline's options. Free `diff->arena` afterwards. */
void pipeline_compare(const struct pipeline *pipeline, const struct stage *expected,
                      const struct stage *actual, struct diff *diff);
/* "compile 0/1, rank 2". Unescaped. */
void compile_name(const struct compile *compile, bool with_rank, struct buf *out);
void pipeline_free(struct pipeline *pipeline);
#endif
