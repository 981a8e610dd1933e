/* Dynamo names an input after its source, and orders inputs by first use. So x - y and y - x
 * differ only in the names L_x_ and L_y_, and those names carry meaning. */
#ifndef GRAPH_DYNAMO_H
#define GRAPH_DYNAMO_H
#include "base/buf.h"

bool dynamo_is_source_name(struct slice name);
/* The name that FX gives the node of that parameter: L_myVar_ becomes l_my_var_. */
struct slice dynamo_node_name(struct arena *arena, struct slice name);
/* The part from _modules_, _parameters_ or _buffers_ on; empty if there is none. */
struct slice dynamo_attribute_path(struct slice name);
#endif
