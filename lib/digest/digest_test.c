#include "digest/digest.h"

#include "base/random.h"
#include "diff/testing.h"
#include "digest/paths.h"

enum { MOST_LAYERS = 40 };

struct layer {
    const char *activation, *epsilon, *heads, *extra;
};

struct model {
    uint32_t layers, batch;
    bool has_sources;
    struct layer at[MOST_LAYERS];
};

static struct model plain(uint32_t layers)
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
static void put_node(struct printer *printer, int source, const char *sizes, const char *call)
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

static struct slice printed(struct arena *arena, const struct model *model)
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

static void assert_each_change_has_one_edit(const struct digest *digest)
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

struct outcome {
    struct slice list, first_key;
    size_t edits;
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
    return (struct outcome){buf_slice(&list), digest.edits.at[0].key, digest.edits.len};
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
          "1 layers.3: added aten.add.Tensor(3e-05)\n");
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

static const struct {
    struct layer changed;
    const char *word;
} ideas[] = {
    {{.activation = "gelu.default(v%u)"}, "gelu"},
    {{.activation = "elu.default(v%u, 0.5)"}, "0.5"},
    {{.activation = "elu.default(v%u, 0.75)"}, "0.75"},
    {{.epsilon = "3e-05"}, "3e-05"},
    {{.epsilon = "0.001"}, "0.001"},
    {{.extra = "softmax.int(v%u, 1)"}, "softmax"},
    {{.extra = "softmax.int(v%u, 0)"}, "softmax"},
    {{.extra = "mul.Tensor(v%u, 2.5)"}, "2.5"},
    {{.heads = "2, 16"}, "2, 16]"},
};

static void apply(struct layer *layer, size_t idea)
{
    const struct layer *changed = &ideas[idea].changed;
    layer->activation = changed->activation ? changed->activation : layer->activation;
    layer->epsilon = changed->epsilon ? changed->epsilon : layer->epsilon;
    layer->heads = changed->heads ? changed->heads : layer->heads;
    layer->extra = changed->extra ? changed->extra : layer->extra;
}

TEST(one_edit_in_every_layer_and_an_odd_one_are_two_edits)
{
    struct random random = {10};
    for (int round = 0; round < 400; round++) {
        struct arena arena = {0};
        struct model older = plain(3 + random_below(&random, MOST_LAYERS - 3));
        older.has_sources = random_below(&random, 2);
        struct model newer = older;
        const size_t usual = random_below(&random, COUNT_OF(ideas));
        const size_t odd =
            (usual + 1 + random_below(&random, COUNT_OF(ideas) - 1)) % COUNT_OF(ideas);
        const uint32_t place = random_below(&random, older.layers);
        for (size_t i = 0; i < older.layers; i++)
            apply(&newer.at[i], usual);
        apply(&newer.at[place], odd);
        const struct outcome outcome = digested(&arena, &older, &newer, NULL);
        struct slice rest = outcome.list, first;
        slice_next_line(&rest, &first);
        if (outcome.edits != 2 || !slice_contains(first, ideas[odd].word) ||
            !slice_contains(rest, ideas[usual].word) ||
            !slice_starts(first, arena_printf(&arena, "1 layers.%u:", place).ptr))
            fail_msg("ideas %zu and %zu, in layer %u:\n%.*s", usual, odd, place,
                     SLICE_ARGS(outcome.list));
        arena_free(&arena);
    }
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
    check_paths("embed h.0 h.1", 40, "embed, h.{0,1}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_odd_one_among_repeats_is_an_edit_of_its_own),
        cmocka_unit_test(a_batch_explains_its_sizes_and_no_others),
        cmocka_unit_test(a_new_layer_is_one_edit_but_for_what_is_unlike_the_others),
        cmocka_unit_test(a_key_holds_literals_but_no_place_or_count),
        cmocka_unit_test(one_edit_in_every_layer_and_an_odd_one_are_two_edits),
        cmocka_unit_test(paths_share_braces_and_lose_their_ends_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
