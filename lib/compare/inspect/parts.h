/* A program as a tree of its modules, or without their names, of its source files and functions. */
#ifndef INSPECT_PARTS_H
#define INSPECT_PARTS_H
#include "base/core/intern.h"
#include "compare/inspect/node_index.h"

struct model_part {
    struct slice path, name;
    uint32_t parent;
    index_vec children; /* numbered ones by number, the others as they first appear */
    index_vec own;      /* the nodes that lie in no child */
    /* Two parts share it if they have the same calls, arguments, types and children. */
    uint32_t kind;
    const struct model_part *unlike; /* the layer that it should be like but is not, or NULL */
    /* With the children's. `elements` is of the members whose shapes are printed as numbers. */
    uint64_t nodes, members, elements;
};

struct part_tree {
    const struct node_index *index;
    bool by_source;
    VEC(struct model_part) parts; /* the root first, and each after its parent */
    struct intern paths;          /* of the parts */
    uint32_t *part_of;            /* by node */
    struct intern operators;      /* without namespace and overload */
    uint32_t *operator_of;        /* by form; NONE for what is no call */
};

struct part_tree part_tree_of(struct node_index *index);
/* Adds `weight` to `counts`, by operator, for each call in or under `part`. */
void part_count_operators(const struct part_tree *tree, const struct model_part *part,
                          int64_t weight, int64_t *counts);
/* Whether its name is an index, as that of a layer. */
bool part_is_numbered(const struct model_part *part);

static inline struct model_part *part_child(const struct part_tree *tree,
                                            const struct model_part *part, size_t place)
{
    return &tree->parts.at[part->children.at[place]];
}
#endif
