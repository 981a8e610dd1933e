#include "compare/inspect/parts.h"

#include "read/dialect/testing.h"

enum { LAYERS = 4 };

static struct part_tree tree_of(const char *text)
{
    struct node_index *index = ARENA_NEW(&test_arena, struct node_index, 1);
    *index = node_index_of(&test_arena, parsed(text));
    return part_tree_of(index);
}

/* Each layer is a product, its entry of `activations`, and a residual sum. */
static struct part_tree model_of(const char *const activations[LAYERS])
{
    struct buf text = {.arena = &test_arena};
    buf_text(&text, "def forward(self, ");
    for (int i = 0; i < LAYERS; i++)
        buf_printf(&text, "p_layers_%d_fc_weight: \"f32[4, 4]\", ", i);
    buf_text(&text, "x0):\n");
    for (int i = 0; i < LAYERS; i++)
        buf_printf(&text,
                   "    m%d = torch.ops.aten.mm.default(x%d, p_layers_%d_fc_weight)\n"
                   "    a%d = torch.ops.aten.%s(m%d)\n"
                   "    x%d = torch.ops.aten.add.Tensor(a%d, m%d)\n",
                   i, i, i, i, activations[i], i, i + 1, i, i);
    buf_printf(&text, "    return (x%d,)\n", LAYERS);
    return tree_of(shown(buf_slice(&text)));
}

static const struct model_part *part_named(const struct part_tree *tree, const char *path)
{
    const uint32_t part = intern_find(&tree->paths, slice_of(path));
    assert_int_not_equal(part, NONE);
    return &tree->parts.at[part];
}

static int64_t calls_of(const struct part_tree *tree, const char *path, const char *stem)
{
    int64_t *counts = ARENA_NEW(&test_arena, int64_t, tree->operators.keys.len);
    part_count_operators(tree, part_named(tree, path), 1, counts);
    return counts[intern_find(&tree->operators, slice_of(stem))];
}

TEST(like_layers_are_of_one_kind_with_the_last_one_whole)
{
    const struct part_tree tree = model_of((const char *[]){"relu", "relu", "relu", "relu"});
    const struct model_part *list = part_named(&tree, "layers");
    assert_false(tree.by_source);
    assert_false(part_is_numbered(list));
    assert_int_equal(list->children.len, LAYERS);
    for (int i = 0; i < LAYERS; i++) {
        const struct model_part *layer = &tree.parts.at[list->children.at[i]];
        assert_true(part_is_numbered(layer));
        assert_int_equal(layer->nodes, 4);
        assert_int_equal(layer->kind, tree.parts.at[list->children.at[0]].kind);
    }
}

TEST(a_part_sums_the_parts_under_it)
{
    const struct part_tree tree = model_of((const char *[]){"relu", "gelu", "relu", "relu"});
    assert_int_equal(tree.parts.at[0].members, LAYERS);
    assert_int_equal(tree.parts.at[0].elements, LAYERS * 16);
    assert_int_equal(calls_of(&tree, "", "relu"), 3);
    assert_int_equal(calls_of(&tree, "layers.1", "relu"), 0);
    assert_int_equal(calls_of(&tree, "layers.1", "gelu"), 1);
}

TEST(a_layer_deviates_from_the_majority)
{
    const struct part_tree tree = model_of((const char *[]){"gelu", "relu", "relu", "relu"});
    const struct model_part *list = part_named(&tree, "layers");
    assert_non_null(part_child(&tree, list, 0)->unlike);
    assert_int_equal(part_child(&tree, list, 0)->unlike->kind, part_named(&tree, "layers.1")->kind);
    for (int i = 1; i < LAYERS; i++)
        assert_null(part_child(&tree, list, i)->unlike);
}

TEST(without_a_majority_no_layer_deviates)
{
    const struct part_tree tree = model_of((const char *[]){"gelu", "gelu", "relu", "relu"});
    const struct model_part *list = part_named(&tree, "layers");
    for (int i = 0; i < LAYERS; i++)
        assert_null(part_child(&tree, list, i)->unlike);
}

TEST(without_parameters_the_parts_are_files_and_functions)
{
    const struct part_tree tree = tree_of("class GraphModule(torch.nn.Module):\n"
                                          "    def forward(self, x):\n"
                                          "        # File: /p/net.py:3 in norm, code: x.sin()\n"
                                          "        sin = x.sin()\n"
                                          "        # File: /p/net.py:9 in head, code: x.cos()\n"
                                          "        cos = sin.cos()\n"
                                          "        return (cos,)\n");
    assert_true(tree.by_source);
    assert_slice(part_named(&tree, "/p/net.py")->name, "net.py");
    assert_int_equal(calls_of(&tree, "/p/net.py in norm", "sin"), 1);
    assert_int_equal(calls_of(&tree, "/p/net.py in head", "sin"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(like_layers_are_of_one_kind_with_the_last_one_whole),
        cmocka_unit_test(a_part_sums_the_parts_under_it),
        cmocka_unit_test(a_layer_deviates_from_the_majority),
        cmocka_unit_test(without_a_majority_no_layer_deviates),
        cmocka_unit_test(without_parameters_the_parts_are_files_and_functions),
    };
    return cmocka_run_group_tests(tests, NULL, free_test_arena);
}
