/* Code of which some parts are marked, and its layout on a sheet of a given width. */
#ifndef RENDER_WRAP_H
#define RENDER_WRAP_H
#include "base/render/sheet.h"

struct span {
    struct slice text; /* unescaped */
    bool marked;
};

/* One line; empty on the side that a step lacks. */
typedef VEC(struct span) span_vec;

/* Breaks after a blank or a bracket where one is near, and indents the lines after the first.
 * `columns` is at least MIN_WRAP_COLUMNS. Empty text gives no line. */
struct sheet wrap_spans(struct arena *arena, span_vec spans, size_t columns);
struct sheet wrap_text(struct arena *arena, struct slice text, size_t columns);
/* At most one line, without marks, that ends in an ellipsis if there was more. */
struct sheet clip_spans(struct arena *arena, span_vec spans, size_t columns);
#endif
