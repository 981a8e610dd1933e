/* Compares two printed graphs, with the graphs nested in them. */
#include "compare/diff/kinds.h"

#include "compare/check/graphs.h"
#include "compare/diff/proofs.h"
#include "compare/match/match.h"

void diff_graphs(struct diff *diff, const struct item *expected, const struct item *actual)
{
    static const struct proposer matcher = {match_nodes, match_spare_bodies, match_symbols};
    struct early_proof early;
    early_proof_start(&early, diff, expected, actual);
    const graph_pairs pairs = check_graphs(diff, expected, actual, &matcher);
    for (size_t i = 0; i < pairs.len; i++) {
        pairs.at[i]->section->view = &graph_view;
        if (pairs.at[i]->section->steps.len > 0)
            graph_name_members(&diff->arena, pairs.at[i]);
    }
    diff_prove_item(diff, diff->sections.len - pairs.len, &early);
}

/* Equal for graphs with the same operators in the same order. */
uint64_t diff_graph_fingerprint(const struct diff *diff, const struct item *item)
{
    (void)diff;
    const struct program *program = item->program;
    const struct graph *graph = program->root;
    uint64_t hash = graph->inputs.len;
    for (size_t i = 0; i < graph->nodes.len; i++) {
        const struct form *form = form_head_of(program, &graph->nodes.at[i]);
        if (op_is_statement(form->op) || op_returns(form->op))
            hash = hash_mix(hash, form->op);
        if ((form->op == OP_FUNCTION && !slice_starts(form->target, "<")) || form->op == OP_METHOD)
            hash = hash_mix(hash, hash_bytes(form->target));
    }
    return hash;
}
