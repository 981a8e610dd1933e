#include "compare/digest/digest.h"

#include "compare/digest/testing.h"

struct outcome {
    struct slice list, first_key;
};

static struct outcome digested(struct arena *arena, const struct model *older,
                               const struct model *newer, const char *module)
{
    struct trial trial = {0};
    const struct diff *diff =
        trial_run(&trial, printed(arena, older), printed(arena, newer), (struct diff_options){0});
    const struct digest digest = digest_of(arena, diff, module);
    struct buf list = {.arena = arena};
    if (!module)
        assert_each_change_has_one_edit(&digest);
    for (const struct edit *edit = digest.edits.at; edit < digest.edits.at + digest.edits.len;
         edit++) {
        const struct slice place = edit_place(&digest, edit), summary = edit_summary(&digest, edit);
        buf_printf(&list, "%u %.*s: %.*s\n", edit->times, SLICE_ARGS(place), SLICE_ARGS(summary));
    }
    if (digest.outside > 0)
        buf_printf(&list, "%zu outside\n", digest.outside);
    trial_free(&trial);
    return (struct outcome){buf_slice(&list), digest.edits.at[0].key};
}

static void check(struct model older, struct model newer, const char *module, const char *list)
{
    struct arena arena = {0};
    assert_slice(digested(&arena, &older, &newer, module).list, list);
    arena_free(&arena);
}

static struct model with_activation(uint32_t layers, const char *activation)
{
    struct model model = plain(layers);
    for (size_t i = 0; i < layers; i++)
        model.at[i].activation = activation;
    return model;
}

TEST(an_odd_one_among_repeats_is_an_edit_of_its_own)
{
    struct model model = with_activation(6, "gelu.default(v%u)");
    check(plain(6), model, NULL, "6 layers.{0..5}: aten.silu → aten.gelu\n");
    model.at[4].activation = "gelu.default(v%u, approximate = 'tanh')";
    check(plain(6), model, NULL,
          "1 layers.4: aten.silu → aten.gelu(approximate='tanh')\n"
          "5 layers.{0..3,5}: aten.silu → aten.gelu\n");
    check(plain(6), model, "layers.1", "1 layers.1: aten.silu → aten.gelu\n5 outside\n");
}

TEST(a_batch_explains_its_sizes_and_no_others)
{
    struct model model = plain(4);
    model.batch = 3;
    check(plain(4), model, NULL, "1 v0: input shape: [2, 32] → [3, 32]\n");
    model.at[2].heads = "8, 4";
    check(plain(4), model, NULL,
          "1 v0: input shape: [2, 32] → [3, 32]\n"
          "1 layers.2: aten.view size: [2, 4, 8] → [3, 8, 4]\n");
}

TEST(a_new_layer_is_one_edit_but_for_what_is_unlike_the_others)
{
    check(plain(3), plain(4), NULL,
          "1 layers.3: layers.3 added, like the other layers: 6 nodes, 2 parameters\n");
    check(plain(5), plain(3), NULL,
          "1 layers.{3,4}: layers.{3,4} removed, like the other layers: 12 nodes, 4 parameters\n");
    struct model model = plain(4);
    model.at[3].epsilon = "3e-05";
    check(plain(3), model, NULL,
          "1 layers.3: layers.3 added, like the other layers: 5 nodes, 2 parameters\n"
          "1 layers.3: added aten.add.Tensor(3e-05); v21 (line 44) is unlike the other layers\n");
}

TEST(a_key_holds_literals_but_no_place_or_count)
{
    struct arena arena = {0};
    const struct model shallow = plain(2), deep = plain(9),
                       few = with_activation(2, "elu.default(v%u, 2.0)"),
                       many = with_activation(9, "elu.default(v%u, 2.0)"),
                       other = with_activation(2, "elu.default(v%u, 3.0)");
    const struct slice key = digested(&arena, &shallow, &few, NULL).first_key;
    assert_true(slice_equal(key, digested(&arena, &deep, &many, NULL).first_key));
    assert_false(slice_equal(key, digested(&arena, &shallow, &other, NULL).first_key));
    arena_free(&arena);
}

static void check_paths(const char *words, size_t columns, const char *expected)
{
    struct arena arena = {0};
    slice_list paths = {0};
    for (struct slice rest = slice_of(words); rest.len > 0; rest = slice_trim_left(rest))
        VEC_PUSH(&arena, paths, slice_take(&rest, is_not_blank));
    assert_slice(paths_abridge(&arena, paths, columns), expected);
    arena_free(&arena);
}

TEST(paths_share_braces_and_lose_their_ends_first)
{
    check_paths("h.2.mlp h.0.mlp h.1.mlp h.7.mlp", 40, "h.{0..2,7}.mlp");
    check_paths("h.0.q h.0.k h.1.q h.1.k", 40, "h.{0,1}.{q,k}");
    check_paths("h.0.attention.q h.0.mlp.up h.1.attention.q h.1.mlp.up", 12, "h.{0,1}.*");
    check_paths("h.0.q h.1.q h.2.q h.0 h.1 h.2", 40, "h.{{0..2}.q,{0..2}}");
    check_paths("model.embeddings.a model.encoder.b x y", 16, "model.*, x, y");
    check_paths("embed h.0 h.1", 40, "embed, h.{0,1}");
}

TEST(a_few_edits_of_a_large_model_are_placed_on_either_side)
{
    struct model older = plain(MOST_LAYERS), newer = older;
    older.at[77].extra = "neg.default(v%u)";
    newer.at[640].epsilon = "3e-05";
    newer.at[1199].extra = "abs.default(v%u)";
    check(older, newer, NULL,
          "1 layers.77: removed aten.neg\n"
          "1 layers.640: aten.add.Tensor other: 1e-06 → 3e-05\n"
          "1 layers.1199: added aten.abs\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_odd_one_among_repeats_is_an_edit_of_its_own),
        cmocka_unit_test(a_batch_explains_its_sizes_and_no_others),
        cmocka_unit_test(a_new_layer_is_one_edit_but_for_what_is_unlike_the_others),
        cmocka_unit_test(a_key_holds_literals_but_no_place_or_count),
        cmocka_unit_test(a_few_edits_of_a_large_model_are_placed_on_either_side),
        cmocka_unit_test(paths_share_braces_and_lose_their_ends_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
