/* Keeps text from an input as text wherever it is written. The result is always valid UTF-8:
 * control characters, bidirectional overrides and stray bytes are spelled out, as in `\x1b`. */
#ifndef CORE_ESCAPE_H
#define CORE_ESCAPE_H
#include "base/core/buf.h"

#include <stdio.h>

enum escape {
    ESCAPE_TERMINAL, /* tabs stay */
    ESCAPE_CELLS,    /* the same with tabs spelled out, where columns are counted */
    ESCAPE_JSON,     /* the inside of a string */
    ESCAPE_MARKUP,   /* HTML and XML: content or a quoted attribute; newlines stay */
    ESCAPE_DOT,      /* the inside of a quoted string */
};

void escape_append(struct buf *out, struct slice text, enum escape target);
struct slice escape_copy(struct arena *arena, struct slice text, enum escape target);
void escape_write(FILE *out, struct slice text, enum escape target);
#endif
