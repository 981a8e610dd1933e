#include "compare/digest/graph_changes.h"

#include "base/core/thread.h"
#include "read/graph/members.h"

/* Only the stretches that hold a change are placed, each with its surroundings. */
enum { STRETCH = 2048, SHORT_STRETCH = 256, MARGIN = 256 };

/* The members of a program's graphs, the root's first. */
struct member_tree {
    struct intern graphs; /* by address */
    VEC(struct members) of;
};

/* While the thread runs, it alone uses this, and what each graph caches of members and modules. */
struct module_finder {
    struct arena *arena; /* `own` while the thread runs, and else `home` */
    struct arena *home, own;
    pthread_t thread;
    struct member_tree trees[SIDES]; /* of the program last asked about */
};

static void index_tree(struct member_tree *tree, const struct members *members)
{
    const uintptr_t graph = (uintptr_t)members->graph;
    if (intern_copy(&tree->graphs, BYTES_OF(graph)) == tree->of.len)
        VEC_PUSH(tree->graphs.arena, tree->of, *members);
    for (size_t i = 0; i < members->graph->children.len; i++)
        index_tree(tree, &members->children[i]);
}

/* The nested graphs of a program share one tree of members. */
static const struct members *members_on(struct graph_changes *changes, enum side side)
{
    if (changes->members[side])
        return changes->members[side];
    const struct program *program = changes->pair->programs[side];
    struct member_tree *tree = &changes->finder->trees[side];
    if (tree->of.len == 0 || tree->of.at[0].graph != program->root) {
        const struct members root = members_of(changes->finder->arena, program);
        *tree = (struct member_tree){{.arena = changes->finder->arena}};
        index_tree(tree, &root);
    }
    const uintptr_t graph = (uintptr_t)changes->flows[side].graph;
    return changes->members[side] = &tree->of.at[intern_find(&tree->graphs, BYTES_OF(graph))];
}

/* Modules are told by their members, and many graphs name none. */
static bool names_members(const struct members *members)
{
    size_t node = 0;
    while (node < members->graph->nodes.len && members->paths[node].len == 0)
        node++;
    return node < members->graph->nodes.len;
}

/* Whether most stretches hold no change. */
static bool are_far_apart(const struct graph_changes *changes)
{
    return changes->flows[ACTUAL].len >= LARGE_GRAPH &&
           changes->len < changes->flows[ACTUAL].len / STRETCH;
}

static struct slice find_module(struct graph_changes *changes, const struct step *step)
{
    struct arena *arena = changes->finder->arena;
    const enum side side = step_side(step);
    const struct flow *flow = &changes->flows[side];
    uint32_t element = step->element[side];
    if (step_is_output(changes, step) && flow_arity(flow, element) > 0)
        element = flow_operands(flow, element)[0];
    const size_t count = flow->graph->nodes.len, node = flow->node[element];
    const size_t length = are_far_apart(changes) ? SHORT_STRETCH : STRETCH;
    if (!changes->modules[side]) {
        changes->modules[side] = ARENA_NEW(arena, const struct slice *, count / length + 1);
        changes->has_modules[side] = names_members(members_on(changes, side));
    }
    if (!changes->has_modules[side])
        return SLICE("");
    const struct slice **stretch = &changes->modules[side][node / length];
    if (!*stretch) {
        const size_t start = node - node % length, first = start > MARGIN ? start - MARGIN : 0;
        const size_t end = smaller(start + length + MARGIN, count);
        struct slice *modules = ARENA_NEW(arena, struct slice, end - first);
        modules_of_range(changes->pair->programs[side], members_on(changes, side), first, end,
                         modules);
        *stretch = modules + (start - first);
    }
    return (*stretch)[node % length];
}

/* The many old nodes of a rewrite are placed only if a report asks. */
static void *find_modules_ahead(void *argument)
{
    const struct digest *digest = argument;
    for (uint32_t i = 0; i < digest->changes.len; i++) {
        struct graph_changes *changes = digest->graphs[digest->changes.at[i].section];
        if (changes && (step_side(change_step(digest, i)) == ACTUAL || are_far_apart(changes)))
            find_module(changes, change_step(digest, i));
    }
    return NULL;
}

struct module_finder *modules_start(const struct digest *digest)
{
    struct module_finder *finder = ARENA_NEW(digest->arena, struct module_finder, 1);
    bool is_large = false;
    for (size_t i = 0; i < digest->diff->sections.len; i++) {
        if (!digest->graphs[i])
            continue;
        digest->graphs[i]->finder = finder;
        is_large |= digest->graphs[i]->flows[ACTUAL].len >= LARGE_GRAPH;
    }
    *finder = (struct module_finder){&finder->own, digest->arena};
    if (!is_large ||
        !thread_start(&finder->thread, THREAD_BRIEF, find_modules_ahead, (void *)digest))
        finder->arena = finder->home;
    return finder;
}

void modules_wait(struct module_finder *finder)
{
    if (finder->arena != &finder->own)
        return;
    pthread_join(finder->thread, NULL);
    finder->arena = finder->home;
    arena_absorb(finder->arena, &finder->own);
}

struct slice member_at(struct graph_changes *changes, enum side side, uint32_t element)
{
    modules_wait(changes->finder);
    return members_on(changes, side)->paths[changes->flows[side].node[element]];
}

struct slice module_of_step(struct graph_changes *changes, const struct step *step)
{
    modules_wait(changes->finder);
    return find_module(changes, step);
}
