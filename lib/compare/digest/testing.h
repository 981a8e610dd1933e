/* A model of like layers, printed as a graph, for unit tests. */
#ifndef DIGEST_TESTING_H
#define DIGEST_TESTING_H
#include "compare/diff/testing.h"
#include "compare/digest/digest.h"

enum { MOST_LAYERS = 1200 };

struct layer {
    const char *activation, *epsilon, *heads, *extra;
};

struct model {
    uint32_t layers, batch;
    bool has_sources;
    struct layer at[MOST_LAYERS];
};

static inline struct model plain(uint32_t layers)
{
    struct model model = {layers, 2, true};
    for (size_t i = 0; i < MOST_LAYERS; i++)
        model.at[i] = (struct layer){"silu.default(v%u)", "1e-06", "4, 8"};
    return model;
}

struct printer {
    const struct model *model;
    struct buf text;
    uint32_t last; /* the value that the next node reads */
};

/* `call` has "%u" where it reads the last value. */
static inline void put_node(struct printer *printer, int source, const char *sizes,
                            const char *call)
{
    struct slice before = slice_of(call), after = SLICE("");
    slice_cut(before, "%u", &before, &after);
    if (printer->model->has_sources)
        buf_printf(&printer->text, "        # File: net.py:%d in forward, code: s%d\n", source,
                   source);
    buf_printf(&printer->text, "        v%u: \"f32[%u, %s]\" = torch.ops.aten.%.*s%u%.*s\n",
               printer->last + 1, printer->model->batch, sizes, SLICE_ARGS(before), printer->last,
               SLICE_ARGS(after));
    printer->last++;
}

static inline struct slice printed(struct arena *arena, const struct model *model)
{
    struct printer printer = {model, {.arena = arena}};
    buf_text(&printer.text, "class GraphModule(torch.nn.Module):\n    def forward(self, ");
    for (uint32_t i = 0; i < model->layers; i++)
        buf_printf(
            &printer.text,
            "p_layers_%u_up_weight: \"f32[32, 32]\", p_layers_%u_down_weight: \"f32[32, 32]\", ", i,
            i);
    buf_printf(&printer.text, "v0: \"f32[%u, 32]\"):\n", model->batch);
    for (uint32_t i = 0; i < model->layers; i++) {
        const struct layer *layer = &model->at[i];
        put_node(&printer, 1, "32",
                 arena_printf(arena, "linear.default(v%%u, p_layers_%u_up_weight)", i).ptr);
        put_node(&printer, 2, "32", layer->activation);
        put_node(&printer, 3, "32",
                 arena_printf(arena, "add.Tensor(v%%u, %s)", layer->epsilon).ptr);
        if (layer->extra)
            put_node(&printer, 4, "32", layer->extra);
        put_node(
            &printer, 5, layer->heads,
            arena_printf(arena, "view.default(v%%u, [%u, %s])", model->batch, layer->heads).ptr);
        put_node(&printer, 6, "32", "flatten.using_ints(v%u, 1)");
        put_node(&printer, 7, "32",
                 arena_printf(arena, "linear.default(v%%u, p_layers_%u_down_weight)", i).ptr);
    }
    buf_printf(&printer.text, "        return (v%u,)\n", printer.last);
    return buf_slice(&printer.text);
}

static inline void assert_each_change_has_one_edit(const struct digest *digest)
{
    size_t counted = 0;
    assert_int_equal(digest->changes.len, diff_count(digest->diff));
    for (uint32_t id = 0; id < digest->edits.len; id++) {
        counted += digest->edits.at[id].followers;
        for (uint32_t i = digest->edits.at[id].first; i != NONE; i = digest->instances.at[i].next)
            for (size_t k = 0; k < digest->instances.at[i].changes.len; k++, counted++)
                assert_int_equal(digest->changes.at[digest->instances.at[i].changes.at[k]].edit,
                                 id);
    }
    assert_int_equal(counted, digest->changes.len);
}
#endif
