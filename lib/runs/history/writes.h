/* Which of its inputs a Dynamo graph writes to, so that a copy of one would lose the write. */
#ifndef HISTORY_WRITES_H
#define HISTORY_WRITES_H
#include "base/core/arena.h"

/* In rising order. A view that is returned is in doubt, as the caller may write through it. No
 * graph shows that Python code keeps or returns an input itself. */
enum tensor_use { USE_READ, USE_IN_DOUBT, USE_KEPT, USE_WRITTEN };

struct graph_writes;

/* `graph` is the payload of a trace's record. The result lives in `arena`, and does not borrow. */
const struct graph_writes *writes_of_graph(struct arena *arena, struct slice graph);
/* `source` is as a guard or a reason has it: L['x'] or x. */
enum tensor_use writes_use(const struct graph_writes *writes, struct arena *scratch,
                           struct slice source);
/* Whether it only reads all its inputs. */
bool writes_none(const struct graph_writes *writes);
#endif
