#include "compare/report/comparison.h"

#include "base/core/random.h"
#include "compare/digest/testing.h"

#include <stdlib.h>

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

static struct slice default_report(struct arena *arena, const struct model *older,
                                   const struct model *newer)
{
    struct trial trial = {0};
    const struct diff *diff =
        trial_run(&trial, printed(arena, older), printed(arena, newer), (struct diff_options){0});
    const struct digest digest = digest_of(arena, diff, NULL);
    assert_each_change_has_one_edit(&digest);
    char *text = NULL;
    size_t len = 0;
    FILE *out = open_memstream(&text, &len);
    assert_non_null(out);
    report_comparison(&(struct document){out}, diff, &(struct report_options){.context = 2});
    assert_int_equal(fclose(out), 0);
    const struct slice report = arena_copy(arena, (struct slice){text, len});
    free(text);
    trial_free(&trial);
    return report;
}

TEST(one_edit_in_every_layer_and_an_odd_one_are_two_lines_of_one_screen)
{
    struct random random = {10};
    for (int round = 0; round < 400; round++) {
        struct arena arena = {0};
        struct model older = plain(3 + random_below(&random, 37));
        older.has_sources = random_below(&random, 2);
        struct model newer = older;
        const size_t usual = random_below(&random, COUNT_OF(ideas));
        const size_t odd =
            (usual + 1 + random_below(&random, COUNT_OF(ideas) - 1)) % COUNT_OF(ideas);
        const uint32_t place = random_below(&random, older.layers);
        for (size_t i = 0; i < older.layers; i++)
            apply(&newer.at[i], usual);
        apply(&newer.at[place], odd);
        const struct slice report = default_report(&arena, &older, &newer);
        struct slice rest = report, title = SLICE(""), first = title, second = title;
        slice_next_line(&rest, &title);
        /* The view is flattened at once, so its edit is harmless and goes last. Behind a new node
         * it is not proved, and gets a line of its own in that layer. */
        const bool odd_is_last = ideas[odd].changed.heads && slice_contains(title, "harmless");
        const bool view_is_apart = ideas[usual].changed.heads && ideas[odd].changed.extra;
        slice_next_line(&rest, odd_is_last ? &second : &first);
        slice_next_line(&rest, odd_is_last ? &first : &second);
        const char *once = arena_printf(&arena, "  1×  layers.%u ", place).ptr;
        if (!slice_contains(title, view_is_apart ? ": 3 edits" : ": 2 edits") ||
            !slice_starts(first, once) || (view_is_apart && !slice_starts(second, once)) ||
            !slice_contains(first, ideas[odd].word) || !slice_contains(second, ideas[usual].word) ||
            slice_count_byte(report, '\n') > 24)
            fail_msg("ideas %zu and %zu, in layer %u:\n%.*s", usual, odd, place,
                     SLICE_ARGS(report));
        arena_free(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_edit_in_every_layer_and_an_odd_one_are_two_lines_of_one_screen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
