#include "compare/diff/kinds.h"

#include "compare/diff/kernels.h"
#include "compare/rules/apply_rules.h"

const struct comparer comparers[ITEM_KINDS] = {
    [ITEM_FAILURE] = {diff_failures, diff_guards_fingerprint},
    [ITEM_GUARDS] = {diff_guard_sets, diff_guards_fingerprint, rules_drop_guards},
    [ITEM_KERNELS] = {diff_kernels, diff_kernels_fingerprint},
    [ITEM_GRAPH] = {diff_graphs, diff_graph_fingerprint},
};
