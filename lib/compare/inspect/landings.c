/* Which launch or call of the output code each node of a graph ended in. */
#include "compare/inspect/kernels.h"

#include "base/syntax/scan.h"

/* The graphs whose names Inductor records. Those between them are named by other counters. */
#define POST_GRAD "after_post_grad_graph inductor_post_grad_graph post_grad_graphs"
#define PRE_GRAD "dynamo_output_graph graph_code after_pre_grad_graph inductor_pre_grad_graph"

/* One end of a landing, as a key without padding. */
struct end {
    const struct program *program;
    size_t node;
};

landing_vec landings_at(const struct landings *landings, const struct program *program,
                        uint32_t node)
{
    const struct end end = {program, node};
    const uint32_t id = intern_find(&landings->ends, BYTES_OF(end));
    return id == NONE ? (landing_vec){0} : landings->by_end.at[id];
}

static void add_landing(struct landings *landings, struct landing landing)
{
    struct arena *arena = landings->ends.arena;
    const struct end ends[] = {{landing.graph->program, landing.node},
                               {&landing.listing->code->wrapper.program, landing.line}};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        const uint32_t id = intern_copy(&landings->ends, BYTES_OF(ends[i]));
        if (id == landings->by_end.len)
            VEC_PUSH(arena, landings->by_end, (landing_vec){0});
        VEC_PUSH(arena, landings->by_end.at[id], landing);
    }
}

static slice_list names_at(struct arena *arena, const struct code_line *line, bool post_grad)
{
    if (line->provenance && line->provenance->post_grad.len > 0)
        return post_grad ? line->provenance->post_grad : line->provenance->pre_grad;
    slice_list names = {0};
    for (struct slice rest = line->sources, name; !post_grad && scan_next_part(&rest, ',', &name);)
        VEC_PUSH(arena, names, name);
    return names;
}

static void link_nodes(struct landings *landings, const struct item *graph,
                       const struct item *listing, bool post_grad)
{
    struct arena scratch = {0};
    struct intern names = {.arena = &scratch};
    const struct graph *root = graph->program->root;
    uint32_t *node_of = arena_nones(&scratch, root->nodes.len);
    for (uint32_t i = 0; i < root->nodes.len; i++)
        node_of[intern_borrow(&names, root->nodes.at[i].name)] = i;
    for (uint32_t line = 0; line < listing->code->wrapper.lines.len; line++) {
        const slice_list sources =
            names_at(&scratch, &listing->code->wrapper.lines.at[line], post_grad);
        VEC_EACH (const struct slice, name, sources) {
            const uint32_t id = intern_find(&names, *name);
            if (id != NONE)
                add_landing(landings, (struct landing){graph, listing, node_of[id], line});
        }
    }
    arena_free(&scratch);
}

/* The latest graphs of one compile. */
struct sources {
    const struct item *dynamo, *pre_grad, *post_grad;
};

struct landings landings_of(struct arena *arena, const struct doc *doc)
{
    struct landings landings = {.ends = {.arena = arena}};
    struct intern compiles = {.arena = arena};
    VEC(struct sources) latest = {0};
    VEC_EACH (const struct item, item, doc->items) {
        const struct origin *origin = &item->origin;
        const uint32_t id = intern_borrow(&compiles, arena_printf(arena, "%u %.*s", origin->process,
                                                                  SLICE_ARGS(origin->compile_id)));
        if (id == latest.len)
            VEC_PUSH(arena, latest, (struct sources){0});
        struct sources *sources = &latest.at[id];
        const struct slice graph = item->program ? origin->artifact : SLICE("");
        if (graph.len > 0 && slice_among(graph, POST_GRAD))
            sources->post_grad = item;
        else if (graph.len > 0 && slice_among(graph, PRE_GRAD))
            *(slice_contains(graph, "pre_grad") ? &sources->pre_grad : &sources->dynamo) = item;
        if (!item->code)
            continue;
        const struct item *const graphs[] = {sources->dynamo, sources->pre_grad,
                                             sources->post_grad};
        for (size_t i = 0; i < COUNT_OF(graphs); i++)
            if (graphs[i])
                link_nodes(&landings, graphs[i], item, graphs[i] == sources->post_grad);
        sources->post_grad = NULL;
    }
    return landings;
}
