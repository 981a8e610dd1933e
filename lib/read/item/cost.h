/* What an input says of the price of its compiles: cache lookups, times, kernels and CUDA
 * graphs. Only guardtree reads these. They and their texts live as long as the doc. */
#ifndef ITEM_COST_H
#define ITEM_COST_H
#include "read/item/event.h"
#include "read/kernel/code.h"

/* A component of a cache key: "[HASH] NAME: VALUE". The value may print an address or garbage, so
 * only the hash says whether two are the same. */
struct key_part {
    struct slice hash, name;
    struct slice value; /* for key_part_value */
};

typedef VEC(struct key_part) key_part_vec;

#define PART_GRAPH "gm"
#define PART_INPUT "example_inputs["
#define PART_RELEASE "torch_version"

struct cache_lookup {
    enum cache cache;
    enum cache_result result;
    bool is_backward, wants_cuda_graph;
    bool failed_guards;       /* an entry had the key, but its guards on sizes did not hold */
    struct slice key, reason; /* a bypass has only the reason */
    double seconds_saved;
    /* For cache_key_parts. The settings are most of a key, and lookups share one copy of them. */
    struct slice own_parts, shared_parts;
    uint64_t graph_hash, inputs_hash; /* 0 without parts; the inputs in any order */
};

enum graph_stage { STAGE_DYNAMO, STAGE_FORWARD, STAGE_BACKWARD, GRAPH_STAGES };

/* A graph that starts on the next line. Only Dynamo's has the hashes, which serve for pairing. */
struct graph_record {
    enum graph_stage stage;
    uint64_t names_hash, sizes_hash;
};

struct pass_time {
    struct slice name;
    double seconds;
};

struct cuda_graph_warning {
    struct slice reason; /* in PyTorch's words, without the stack */
    struct user_line at; /* outside a library, if the stack has such a frame */
};

/* Each part of a graph is set up once for each size, and recorded once or more for each set-up. */
enum recording_step { RECORDING_SET_UP, RECORDING_MADE, RECORDING_STEPS };

enum cost_kind {
    COST_LOOKUP,
    COST_GRAPH,
    COST_END,       /* of a compile that asks for CUDA graphs */
    COST_PASS,      /* in one compile of a trace, without the passes inside it */
    COST_TABLE_ROW, /* of compile_times(): in the process so far, with the passes inside it */
    COST_CUDA_GRAPH,
    COST_RECORDING,
    COST_CODE,
};

struct cost {
    enum cost_kind kind;
    uint32_t line;
    struct origin origin;
    union {
        struct cache_lookup lookup;
        struct graph_record graph;
        struct pass_time pass;
        struct cuda_graph_warning cuda_graph;
        enum recording_step recording;
        struct code_tally code;
    };
};

/* A lookup's own or shared parts, in PyTorch's order. */
key_part_vec cache_key_parts(struct arena *arena, struct slice list);
/* As PyTorch printed it, but for the graph a hash of its text. */
struct slice key_part_value(struct arena *arena, const struct key_part *part);
#endif
