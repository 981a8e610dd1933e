/* Which of its inputs a Dynamo graph writes to, so that a copy of one would lose the write. */
#ifndef HISTORY_WRITES_H
#define HISTORY_WRITES_H
#include "base/core/arena.h"

struct graph_writes;

/* `graph` is the payload of a trace's record. Only a write that it shows for certain counts. The
 * result lives in `arena`, and does not borrow. */
const struct graph_writes *writes_of_graph(struct arena *arena, struct slice graph);
/* `source` is as a guard or a reason has it: L['x'] or x. */
bool writes_to(const struct graph_writes *writes, struct arena *scratch, struct slice source);

#endif
