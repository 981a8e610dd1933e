/* Which nodes may change places under --unordered. */
#ifndef GRAPH_EFFECTS_H
#define GRAPH_EFFECTS_H
#include "graph/graph.h"

/* Purity is an allowlist: whatever is not known to be pure counts as having an effect. */
bool form_is_pure(const struct form *form);
#endif
