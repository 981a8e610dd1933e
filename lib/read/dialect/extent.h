/* Which lines make up a printed graph, and their parsing. Blank lines are never offered. */
#ifndef DIALECT_EXTENT_H
#define DIALECT_EXTENT_H
#include "base/input/line.h"
#include "read/dialect/heading.h"
#include "read/graph/graph.h"

/* False for the records of a log that only quote source code. */
bool graph_may_be_in(const struct origin *origin);
/* Whether `text` may be the first line of a graph. */
bool graph_opens(struct extent *extent, struct slice text, const struct origin *origin);
/* The length of the label in front of a heading, as in `captured: graph():`; else 0. */
size_t graph_label_length(struct slice text);
/* Where any of the headings that these functions know may start in `text`; or NOT_FOUND. */
size_t graph_heading_offset(struct slice text);
/* graph_opens for what follows a label. */
bool graph_opens_after_label(struct extent *extent, struct slice text, const struct origin *origin);
/* The same for a def of any name, which is a graph if its frees show that FX printed it. */
bool graph_function_opens(struct extent *extent, struct slice text, const struct origin *origin);
/* The name of such a def, unless it is forward. */
struct slice graph_function_name(struct slice text);
/* The same for an export signature on its own. */
bool graph_signature_opens(struct extent *extent, struct slice text, const struct origin *origin);
/* Whether `text` belongs to the graph whose lines so far are `taken`. */
bool graph_continues(struct extent *extent, struct slice text, struct lines taken);

/* Whether a class called `name` is one that the lines `taken` are waiting for. */
bool awaited_is_nested(struct extent *extent, struct lines taken, struct slice name);

/* headless.c: printed nodes without the heading of their graph. They stand amid a log's chatter, so
 * each line must look the part. */

/* Where a node, or the comment above one, starts in `text`; or NOT_FOUND. */
size_t headless_find(struct slice text, enum dialect *dialect);
/* Any program prints `loss = 0.3`; only FX adds frees or a shape. `statement` has no indentation.
 */
bool headless_is_printed_by_fx(struct slice statement);
/* Starts an extent at such a line. Code is confirmed only once a line shows that FX printed it. */
void headless_open(struct extent *extent, struct slice text, enum dialect dialect);
/* Whether `text` is another of its lines. After chatter, code must also keep its indentation. */
bool headless_continues(struct extent *extent, struct slice text, bool after_chatter);

/* program.c: parses a printed graph of any dialect. */

/* Parses the lines that graph_continues gathered. The result lives in `arena` and borrows from the
 * lines. Only a limit makes it fail. */
bool program_parse(struct arena *arena, struct lines lines, const struct program **out,
                   struct error *err);
#endif
