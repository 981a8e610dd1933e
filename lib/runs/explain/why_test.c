#include "base/core/testing.h"

#include "runs/explain/testing.h"
#include "runs/explain/why.h"

/* What --why prints. */
static struct slice why_of(struct trial *trial, const struct findings *findings)
{
    struct sheet sheet = {&trial->arena, SIZE_MAX};
    why_view(&sheet, findings, &(struct guard_filter){0});
    return sheet_text(&sheet);
}

TEST(a_group_lists_its_values_and_its_compiles)
{
    struct trial trial;
    struct buf *log = trial_begin(&trial);
    add_message(log, "[0/1] ", "- 0/0: tensor 'x' size mismatch at index 0. expected 2, actual 3");
    add_message(log, "[0/2] ", "- 0/1: tensor 'x' size mismatch at index 0. expected 3, actual 4");
    const struct slice text = why_of(&trial, trial_read(&trial));
    assert_holds(text, ": 2 recompiles\n");
    assert_holds(text, "2× x changed size in dimension 0: 2 → 3 → 4\n");
    assert_holds(text, "f (a.py:1), compiles 0/1 0/2\n");
    trial_end(&trial);
}

TEST(the_reasons_of_older_entries_show_a_second_cause_once)
{
    struct trial trial;
    add_message(trial_begin(&trial), "[0/3] ",
                "- 0/2: slot == 3\n- 0/1: len(xs) == 2\n- 0/0: len(xs) == 1");
    assert_holds(why_of(&trial, trial_read(&trial)),
                 "also    0/1 failed on len(xs) == 2\n   guard ");
    trial_end(&trial);
}

TEST(a_compile_without_a_reason_in_a_log_of_reasons_had_a_cache_of_its_own)
{
    struct trial trial;
    struct buf *log = trial_begin(&trial);
    add_set(log, "[0/0] ", TENSOR("2"));
    add_set(log, "[0/1] ", TENSOR("2"));
    add_message(log, "[0/2] ", "- 0/1: n == 3");
    assert_holds(why_of(&trial, trial_read(&trial)), "drop isolate_recompiles=True");
    trial_end(&trial);
}

TEST(the_wrapper_of_a_module_is_not_named)
{
    struct trial trial;
    add_record(trial_begin(&trial), "[0/1] ", "recompiles",
               SLICE("Recompiling function inner in /torch/_dynamo/external_utils.py:67\n"
                     "- 0/0: n == 3\n"));
    assert_holds(why_of(&trial, trial_read(&trial)), "in      a compiled module, compile 0/1\n");
    trial_end(&trial);
}

#define TENSOR_OF(keys, dtype, size)                                                               \
    "TENSOR_MATCH: check_tensor(L['x'], Tensor, DispatchKeySet(" keys "), torch." dtype            \
    ", device=None, requires_grad=False, size=[" size "], stride=[1])"

TEST(also_shows_only_what_the_headline_left_out)
{
    static const char *const cases[][2] = {
        {TENSOR_OF("CPU", "float16", "2"), NULL},
        {TENSOR_OF("CPU, AutocastCPU", "float32", "2"), NULL},
        {TENSOR_OF("CPU", "float16", "3"), "also    x: dtype float32 → float16, size [2] → [3]\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct trial trial;
        const struct slice text =
            why_of(&trial, trial_recompile(&trial, TENSOR("2"), NULL, cases[i][0]));
        if (cases[i][1])
            assert_holds(text, cases[i][1]);
        else
            assert_false(slice_contains(text, "also"));
        trial_end(&trial);
    }
}

TEST(a_long_value_is_cut_at_sixty_columns)
{
    struct arena arena = {0};
    struct buf value = {.arena = &arena};
    for (int i = 0; i < 31; i++)
        buf_text(&value, "幅");
    const struct slice text = why_headline(
        &arena, &(struct finding){.reading.older = buf_slice(&value), .headline = SLICE("s")});
    value.len -= strlen("幅");
    assert_slice(text, arena_printf(&arena, "s: was %.*s…", SLICE_ARGS(buf_slice(&value))).ptr);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_group_lists_its_values_and_its_compiles),
        cmocka_unit_test(the_reasons_of_older_entries_show_a_second_cause_once),
        cmocka_unit_test(a_compile_without_a_reason_in_a_log_of_reasons_had_a_cache_of_its_own),
        cmocka_unit_test(the_wrapper_of_a_module_is_not_named),
        cmocka_unit_test(also_shows_only_what_the_headline_left_out),
        cmocka_unit_test(a_long_value_is_cut_at_sixty_columns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
