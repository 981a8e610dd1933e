#include "compare/inspect/parts.h"

#include "compare/inspect/bytes.h"
#include "read/graph/operator_name.h"
#include "read/graph/source_line.h"

enum { DEEPEST_PART = 32 };

bool part_is_numbered(const struct model_part *part)
{
    uint32_t number = 0;
    return slice_to_u32(part->name, &number);
}

static uint32_t child_part(struct part_tree *tree, uint32_t parent, struct slice path,
                           struct slice name)
{
    const uint32_t id = intern_borrow(&tree->paths, path);
    if (id == tree->parts.len) {
        VEC_PUSH(tree->index->arena, tree->parts, (struct model_part){path, name, parent});
        if (parent != NONE)
            VEC_PUSH(tree->index->arena, tree->parts.at[parent].children, id);
    }
    return id;
}

static uint32_t module_part(struct part_tree *tree, struct slice path)
{
    uint32_t part = intern_find(&tree->paths, path);
    if (part != NONE)
        return part;
    part = 0;
    struct slice rest = path;
    for (int depth = 0; rest.len > 0 && depth < DEEPEST_PART; depth++) {
        const struct slice name = path_first(rest);
        part = child_part(tree, part, slice_between(path.ptr, slice_end(name)), name);
        rest = slice_from(rest, name.len + 1);
    }
    return part;
}

static uint32_t source_part(struct part_tree *tree, const struct node *node)
{
    struct source_line source;
    if (!source_line_of(tree->index->program, node, &source) || source.file.len == 0)
        return 0;
    const struct slice name = path_name(source.file);
    const uint32_t file = child_part(tree, 0, source.file, name);
    if (source.function.len == 0)
        return file;
    /* The comment holds both, but with a line number between them. */
    const struct slice path = arena_printf(tree->index->arena, "%.*s in %.*s",
                                           SLICE_ARGS(source.file), SLICE_ARGS(source.function));
    return child_part(tree, file, path, source.function);
}

static void assign_nodes(struct part_tree *tree)
{
    const struct node_index *index = tree->index;
    for (uint32_t id = 0; id < index->count; id++) {
        const struct node *node = index->refs[id].node;
        const bool as_before =
            id > 0 && (tree->by_source ? node->comment == index->refs[id - 1].node->comment
                                       : slice_equal(index->modules[id], index->modules[id - 1]));
        tree->part_of[id] = as_before         ? tree->part_of[id - 1]
                            : tree->by_source ? source_part(tree, node)
                                              : module_part(tree, index->modules[id]);
    }
}

static void name_operators(struct part_tree *tree)
{
    const struct program *program = tree->index->program;
    tree->operator_of = arena_nones(tree->index->arena, program->forms.len);
    for (size_t i = 0; i < program->forms.len; i++)
        if (op_names_operator(program->forms.at[i].op))
            tree->operator_of[i] =
                intern_borrow(&tree->operators, form_stem(&program->forms.at[i]));
}

static void count_members(struct part_tree *tree)
{
    const struct node_index *index = tree->index;
    const struct tensor_size *sizes = tensor_sizes(index->arena, index->program);
    struct intern seen = {.arena = index->arena};
    for (uint32_t id = 0; id < index->count; id++) {
        const size_t known = seen.keys.len;
        if (!op_is_leaf(index->refs[id].op) || index_member(index, id).len == 0 ||
            intern_borrow(&seen, index_member(index, id)) < known)
            continue;
        const struct tensor_size *size = &sizes[index->refs[id].node->annotation];
        struct model_part *part = &tree->parts.at[tree->part_of[id]];
        part->members++;
        if (size->known && size->symbols.len == 0)
            part->elements += size->factor / size->element_bytes;
    }
}

static void sort_children(struct part_tree *tree, struct model_part *part)
{
    if (part->children.len < 2)
        return;
    struct sort_entry *order = ARENA_NEW(tree->index->arena, struct sort_entry, part->children.len);
    for (size_t i = 0; i < part->children.len; i++) {
        uint32_t number = NONE;
        slice_to_u32(part_child(tree, part, i)->name, &number);
        order[i] = (struct sort_entry){number, part->children.at[i]};
    }
    sort_array(order, part->children.len, sizeof *order, compare_sort_entries);
    for (size_t i = 0; i < part->children.len; i++)
        part->children.at[i] = order[i].index;
}

/* By part: the last node in or under it that reads a member, or 0. */
static const uint32_t *last_readers(const struct part_tree *tree)
{
    const struct node_index *index = tree->index;
    uint32_t *last = ARENA_NEW(index->arena, uint32_t, tree->parts.len);
    for (uint32_t id = 0; id < index->count; id++)
        if (index_reads_under(index, id, SLICE("")))
            last[tree->part_of[id]] = id;
    for (size_t i = tree->parts.len; i-- > 1;)
        if (last[i] > last[tree->parts.at[i].parent])
            last[tree->parts.at[i].parent] = last[i];
    return last;
}

/* modules_of_range gives a layer the nodes after its last parameter, such as a residual sum, only
 * if another layer follows. So the last layer takes those nodes here, as far as they repeat the end
 * of the layer before it. */
static void complete_last_layers(struct part_tree *tree)
{
    const struct node_index *index = tree->index;
    const struct model_part *parts = tree->parts.at;
    const uint32_t *readers = last_readers(tree);
    for (size_t list = tree->parts.len; list-- > 0;) {
        const index_vec layers = parts[list].children;
        if (layers.len < 2 || !part_is_numbered(&parts[VEC_LAST(layers)]))
            continue;
        const uint32_t last = VEC_LAST(layers), before = layers.at[layers.len - 2];
        for (uint32_t model = readers[before] + 1, id = readers[last] + 1;
             model > 1 && model < id && id < index->count; model++, id++) {
            if (!path_is_under(parts[tree->part_of[model]].path, parts[before].path) ||
                index->refs[model].node->form != index->refs[id].node->form)
                break;
            if (tree->part_of[model] == before &&
                path_is_under(parts[last].path, parts[tree->part_of[id]].path))
                tree->part_of[id] = last;
        }
    }
}

/* The innermost numbered part around each, or the root. */
static const uint32_t *layers_of(const struct part_tree *tree)
{
    uint32_t *layers = ARENA_NEW(tree->index->arena, uint32_t, tree->parts.len);
    for (uint32_t i = 1; i < tree->parts.len; i++)
        layers[i] = part_is_numbered(&tree->parts.at[i]) ? i : layers[tree->parts.at[i].parent];
    return layers;
}

/* Appends what must agree for two layers to be alike. The names of attributes and submodules hold
 * the layer's number, so they are left out. An operand from the same layer is given by its
 * distance. */
static void describe_node(const struct part_tree *tree, const uint32_t *layers, uint32_t id,
                          index_vec *key)
{
    const struct node_index *index = tree->index;
    const struct node_ref *ref = &index->refs[id];
    const bool is_named = op_names_member(ref->op);
    const uint32_t holes = index_form(index, id)->holes;
    VEC_RESERVE(index->arena, *key, key->len + holes + 2);
    key->at[key->len++] = is_named ? NONE - ref->op : ref->node->form;
    key->at[key->len++] = ref->node->annotation;
    for (uint32_t k = 0; k < holes; k++) {
        const uint32_t operand = index_operand(index, id, k);
        const bool is_near = !op_is_leaf(index->refs[operand].op) &&
                             layers[tree->part_of[operand]] == layers[tree->part_of[id]];
        key->at[key->len++] = is_near ? id - operand : 0;
    }
}

static bool same_children(const struct part_tree *tree, const struct model_part *a,
                          const struct model_part *b)
{
    size_t shared = 0;
    for (size_t i = 0; i < a->children.len && i < b->children.len; i++)
        shared += slice_equal(part_child(tree, a, i)->name, part_child(tree, b, i)->name);
    return shared > 0 || a->children.len + b->children.len == 0;
}

/* Marks the layers that are not like the majority of their siblings. */
static void find_deviations(const struct part_tree *tree, const struct model_part *parent)
{
    /* A vote in one pass: if over half of the layers are of one kind, `usual` ends as one. */
    const struct model_part *usual = NULL;
    size_t lead = 0, layers = 0, alike = 0;
    for (; layers < parent->children.len; layers++) {
        const struct model_part *layer = part_child(tree, parent, layers);
        if (!part_is_numbered(layer))
            break;
        usual = lead == 0 ? layer : usual;
        lead += layer->kind == usual->kind ? 1 : SIZE_MAX;
    }
    for (size_t i = 0; i < layers; i++)
        alike += part_child(tree, parent, i)->kind == usual->kind;
    for (size_t i = 0; 2 * alike > layers && i < layers; i++) {
        struct model_part *layer = part_child(tree, parent, i);
        if (layer->kind != usual->kind && same_children(tree, layer, usual))
            layer->unlike = usual;
    }
}

/* Gives each part its totals and its `kind`, children first. */
static void sum_up(struct part_tree *tree)
{
    struct arena *arena = tree->index->arena;
    struct intern kinds = {.arena = arena}, names = {.arena = arena};
    const uint32_t *layers = layers_of(tree);
    index_vec key = {0};
    for (size_t i = tree->parts.len; i-- > 0;) {
        struct model_part *part = &tree->parts.at[i];
        part->nodes = part->own.len;
        key.len = 0;
        VEC_PUSH(arena, key, (uint32_t)part->children.len);
        for (size_t k = 0; k < part->children.len; k++) {
            const struct model_part *child = part_child(tree, part, k);
            part->nodes += child->nodes;
            part->members += child->members;
            part->elements += child->elements;
            VEC_PUSH(arena, key, intern_borrow(&names, child->name));
            VEC_PUSH(arena, key, child->kind);
        }
        for (size_t k = 0; layers[i] != 0 && k < part->own.len; k++)
            describe_node(tree, layers, part->own.at[k], &key);
        part->kind = intern_copy(&kinds, VEC_BYTES(key));
        find_deviations(tree, part);
    }
}

struct part_tree part_tree_of(struct node_index *index)
{
    struct arena *arena = index->arena;
    index_find_modules(index);
    struct part_tree tree = {index, true, .part_of = ARENA_NEW(arena, uint32_t, index->count),
                             .paths = {.arena = arena}, .operators = {.arena = arena}};
    for (uint32_t id = 0; tree.by_source && id < index->count; id++)
        tree.by_source = index->modules[id].len == 0;
    child_part(&tree, NONE, SLICE(""), SLICE(""));
    assign_nodes(&tree);
    for (size_t i = 0; i < tree.parts.len; i++)
        sort_children(&tree, &tree.parts.at[i]);
    complete_last_layers(&tree);
    for (uint32_t id = 0; id < index->count; id++)
        if (op_name(index->refs[id].op))
            VEC_PUSH(arena, tree.parts.at[tree.part_of[id]].own, id);
    name_operators(&tree);
    count_members(&tree);
    sum_up(&tree);
    return tree;
}

void part_count_operators(const struct part_tree *tree, const struct model_part *part,
                          int64_t weight, int64_t *counts)
{
    for (size_t i = 0; i < part->own.len; i++) {
        const uint32_t id = tree->operator_of[tree->index->refs[part->own.at[i]].node->form];
        if (id != NONE)
            counts[id] += weight;
    }
    for (size_t i = 0; i < part->children.len; i++)
        part_count_operators(tree, part_child(tree, part, i), weight, counts);
}
