/* Node metadata: what PyTorch prints in a comment besides the user's source line.
 *
 *     # seq_nr: 7 # Annotation: {'stream': 1} ac_graph_id: 3 - MUST_SAVE File: net.py:7 in ...
 *     primals_1: "f32[4]",  # ParamAOTInput(target='fc.bias')
 *
 * Slices borrow from the comment. */
#ifndef GRAPH_METADATA_H
#define GRAPH_METADATA_H
#include "base/core/buf.h"
#include "base/core/intern.h"

/* In the order in which they are printed. */
enum metadata_kind {
    METADATA_ADDITIONAL, /* a key of node.meta that `additional_meta` asks for */
    METADATA_ANNOTATION, /* of torch.fx.traceback.annotate; the key keeps its quotes */
    METADATA_REGION,     /* ac_graph_id */
    METADATA_POLICY,     /* recompute */
    METADATA_DESCRIPTOR,
    METADATA_UNKNOWN, /* a whole comment that may hold any of these */
};

struct metadata_entry {
    enum metadata_kind kind;
    struct slice key, value;
};

struct metadata {
    VEC(struct metadata_entry) entries; /* in the order of metadata_entry_order */
};
enum { NO_METADATA };

/* The parts of a comment on a line of its own. One that it lacks is empty. */
struct comment {
    struct slice additional, annotation, region, policy, unknown;
    struct slice descriptor; /* which stands beside an input or output instead */
    struct slice source;     /* "File: net.py:7 in forward, code: x = x + 1" */
    struct slice head;       /* all before the source; empty if the comment has no metadata */
};

/* `text` starts at the `#`. */
struct comment comment_split(struct slice text);
struct metadata metadata_of_comment(struct arena *arena, const struct comment *comment);

/* By kind, then by key. */
int metadata_entry_order(const struct metadata_entry *a, const struct metadata_entry *b);
/* "ac_graph_id" or "call_id" if the value is such a counter; else empty. */
struct slice metadata_counter(const struct metadata_entry *entry);
/* The _torchdynamo_disable* keys, which say only that a node was traced with Dynamo off. */
bool metadata_records_tracing(const struct metadata_entry *entry);
/* "annotation stream", "recompute", "descriptor" */
void metadata_print_name(struct buf *out, const struct metadata_entry *entry);

/* Numbers the values of counters from 1, as they come. Start it with `{.arena = arena}`. */
struct counter_numbering {
    struct arena *arena;
    struct intern regions, calls;
};

/* The comment as PyTorch prints it, without its first "# " and its source. With a `numbering`,
 * counters are renumbered. */
void metadata_print(struct buf *out, const struct metadata *metadata,
                    struct counter_numbering *numbering);
#endif
