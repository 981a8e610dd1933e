/* The nested graphs that code without indentation has used, and has yet to print. */
#include "read/dialect/extent.h"

#include "base/core/intern.h"
#include "read/graph/nesting.h"

struct awaited {
    struct intern names;
    index_vec uses; /* by name: since its class was last printed */
    long bodies;    /* attributes that are named like graphs, less the unnamed classes */
    size_t lines_read;
};

static uint32_t *uses_of(struct awaited *awaited, struct slice name)
{
    const uint32_t id = intern_borrow(&awaited->names, name);
    if (id == awaited->uses.len)
        VEC_PUSH(awaited->names.arena, awaited->uses, 0);
    return &awaited->uses.at[id];
}

static void await_graphs_of(struct awaited *awaited, struct slice text)
{
    struct slice before, name;
    if (graph_class_heading(text, &name)) {
        uint32_t *uses = uses_of(awaited, name);
        *uses -= *uses > 0;
        awaited->bodies -= awaited->lines_read > 0 && graph_is_anonymous(name);
    } else if (text.ptr[0] != '#' && (slice_cut(text, "= self.", &before, &text) ||
                                      slice_cut(text, "(self, \"", &before, &text))) {
        name = slice_take(&text, is_word);
        ++*uses_of(awaited, name);
        awaited->bodies += graph_is_body_name(name);
    }
}

bool awaited_is_nested(struct extent *extent, struct lines taken, struct slice name)
{
    if (!extent->awaited) {
        extent->awaited = ARENA_NEW(extent->arena, struct awaited, 1);
        extent->awaited->names.arena = extent->arena;
    }
    struct awaited *awaited = extent->awaited;
    for (; awaited->lines_read < taken.len; awaited->lines_read++)
        await_graphs_of(awaited, slice_trim_left(taken.at[awaited->lines_read].text));
    return graph_is_anonymous(name) ? awaited->bodies > 0 : *uses_of(awaited, name) > 0;
}
