/* The input of --inspect, and its selectors. */
#ifndef INSPECT_QUERY_H
#define INSPECT_QUERY_H
#include "base/core/pattern.h"
#include "compare/check/groups.h"
#include "compare/inspect/kernels.h"
#include "compare/inspect/node_index.h"
#include "read/item/run_files.h"

/* input.c: what --inspect is pointed at: a file, LOG:LINE, or the folder of a trace. */

struct inspect_input {
    struct doc whole;         /* the items of every file, each under its own file's name */
    struct doc doc;           /* those that were asked for */
    struct landings landings; /* among those */
    struct run_files files;
};

/* Free `input->files` whatever this returns. */
bool inspect_input_open(struct inspect_input *input, const char *operand,
                        const struct selection *selection, struct error *err);

/* query.c: the selectors. */

/* As typed; NULL or false if not given. */
struct query {
    const char *node, *op, *module, *largest, *up, *down;
    bool casts, saved;
};

enum pick { PICK_NONE, PICK_NEIGHBOUR, PICK_MATCH };

/* What is selected in one graph and those nested in it. */
struct answer {
    const struct item *item;
    struct node_index *index;
    uint8_t *picks;  /* by node, an enum pick */
    index_vec nodes; /* by size if that was asked about and nothing is widened; else as printed */
    const struct tensor_size *sizes; /* by annotation */
};

/* One for each graph that was asked about, in order, also where nothing is selected. Without a
 * selector every node is, and so are the outputs. */
struct answers {
    struct arena *arena;
    const struct query *query;
    const struct inspect_input *input;
    VEC(struct answer) graphs;
    VEC(const struct item *) listings; /* of output code */
    found_works work;                  /* what is selected there */
};

/* NULL if that graph was not asked about. */
const struct answer *answer_about(const struct answers *answers, const struct item *graph);

bool query_selects(const struct query *query);
bool query_is_valid(const struct query *query, struct error *err);
/* It fails on an unknown name, and on a question that no graph of the input can answer. */
bool query_run(struct arena *arena, const struct query *query, const struct inspect_input *input,
               struct answers *answers, struct error *err);

static inline bool query_weighs(const struct query *query)
{
    return query->largest || query->saved;
}

static inline bool query_widens(const struct query *query)
{
    return query->up || query->down;
}

static inline const struct tensor_size *answer_size(const struct answer *answer, uint32_t id)
{
    return &answer->sizes[answer->index->refs[id].node->annotation];
}

/* Adds the sizes of the matches, without their neighbours. */
void answer_sum(const struct answer *answer, struct size_sum *sum);

/* saved.c: which graph of a log is the backward of which forward. */

/* Whether the log calls it AOTAutograd's forward graph. */
bool item_is_named_forward(const struct item *item);
/* The graphs that are called backward, or take tangents. */
struct item_list backwards_in(struct arena *arena, const struct doc *doc);
/* Sets, by node of the top graph of `forward`, whether it is returned and the backward takes it.
 * False if none of `backwards` belongs to `forward`. */
bool mark_saved(const struct item *forward, struct item_list backwards, bool *saved);

/* kernel_query.c: sets `answers->work`, once the graphs are answered. It fails if `op`, the pattern
 * of --op, runs away. */
bool select_work(struct answers *answers, const struct pattern *op, struct error *err);
#endif
