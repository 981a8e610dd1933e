/* Which lines make up a printed graph. Blank lines are never offered. */
#ifndef DIALECT_EXTENT_H
#define DIALECT_EXTENT_H
#include "input/line.h"

/* Whether `text` may be the first line of a graph. */
bool graph_opens(struct extent *extent, struct slice text, const struct origin *origin);
/* The length of the label in front of a heading, as in `captured: graph():`; else 0. */
size_t graph_label_length(struct slice text);
/* graph_opens for what follows such a label. */
bool graph_opens_after_label(struct extent *extent, struct slice text, const struct origin *origin);
/* Whether `text` belongs to the graph whose lines so far are `taken`. */
bool graph_continues(struct extent *extent, struct slice text, struct lines taken);

/* The headings, shared with the parsers. `text` has no indentation. */
bool graph_class_heading(struct slice text, struct slice *name);
bool graph_is_def_heading(struct slice text);
/* A def on one line, which may be very long: its brackets need no counting. */
bool graph_is_whole_def(struct slice text);
bool graph_is_ir_heading(struct slice text);
/* One of those: Inductor quotes the nodes of each kernel under it. */
bool graph_is_fragment_heading(struct slice text);
/* ExecuTorch prints the body of a delegate under it, amid the nodes of the outer graph. */
bool graph_is_delegate_heading(struct slice text);
bool graph_is_table_heading(struct slice text);
bool graph_is_signature_heading(struct slice text);
bool graph_is_ranges_line(struct slice text);
/* torch.fx._symbolic_trace.wrap("name"), which only repeats what a call below it says. */
bool graph_is_wrap_line(struct slice text);
/* A line that enrich_profiler_metadata puts around a node. `name` is its variable. */
bool graph_is_profiler_marker(struct slice text, struct slice *name);
/* Whether a node of the `graph` dialect goes on in the next line, inside a raw string. */
bool graph_ir_node_is_open(struct slice text);
#endif
