/* Breaks marked text into lines of a given width. */
#ifndef RENDER_WRAP_H
#define RENDER_WRAP_H
#include "render/span.h"

/* Its spans are escaped for a terminal, so they hold no tab or control character. */
struct wrapped_line {
    span_vec spans;
    size_t width;
};

typedef VEC(struct wrapped_line) wrapped_lines;

enum { MIN_WRAP_COLUMNS = 8 };

/* Breaks after a blank or a bracket where one is near, and indents the lines after the first.
 * `columns` is at least MIN_WRAP_COLUMNS. Empty text gives no line. */
wrapped_lines wrap_spans(struct arena *arena, span_vec spans, size_t columns);
wrapped_lines wrap_text(struct arena *arena, struct slice text, size_t columns);
/* At most one line, without marks, that ends in an ellipsis if there was more. */
wrapped_lines cut_spans(struct arena *arena, span_vec spans, size_t columns);
#endif
