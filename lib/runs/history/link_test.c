#include "base/core/testing.h"

#include "runs/diagnose/testing_log.h"
#include "runs/history/link.h"

/* The line of the leaf that the last failure is linked to, or 0. */
static uint32_t linked_line(struct buf *log)
{
    struct sample sample;
    assert_true(sample_read(&sample, buf_slice(log)));
    const struct history *history = &sample.run.history;
    const struct miss *miss = &VEC_LAST(history->misses);
    const uint32_t line =
        miss->guard == NONE ? 0 : history->entries.at[miss->entry].set->at[miss->guard].line;
    run_free(&sample.run);
    arena_free(log->arena);
    return line;
}

TEST(a_reason_without_an_id_links_only_where_one_set_fits)
{
    static const struct {
        const char *first_id, *reason;
        uint32_t line;
    } cases[] = {
        {"[0/0] ", "- tensor 'L['x']' size mismatch at index 0. expected 2, actual 5", 4},
        {"[0/0] ", "- tensor 'L['x']' size mismatch at index 0. expected 3, actual 5", 9},
        {"[0/0] ", "- tensor 'L['x']' dtype mismatch. expected Float, actual Half", 0},
        {"[0/1] ", "- tensor 'L['x']' size mismatch at index 0. expected 2, actual 5", 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buf log = {.arena = &(struct arena){0}};
        add_set(&log, cases[i].first_id, TENSOR("2"));
        add_set(&log, "[0/2] ", TENSOR("3"));
        add_message(&log, "", cases[i].reason);
        assert_int_equal(linked_line(&log), cases[i].line);
    }
}

TEST(an_id_that_is_used_again_means_the_later_set)
{
    struct buf log = {.arena = &(struct arena){0}};
    add_set(&log, "[0/0] ", "A: L['x'] == 3");
    add_set(&log, "[0/0_1] ", "A: L['x'] == 3");
    add_message(&log, "[0/1] ", "- 0/0: x == 3");
    assert_int_equal(linked_line(&log), 9);
}

TEST(items_are_found_far_into_chatter)
{
    enum { CHATTER = 20000 };
    struct buf log = {.arena = &(struct arena){0}};
    for (int part = 0; part < 2; part++) {
        for (int i = 0; i < CHATTER; i++)
            buf_printf(&log, "- %d/%d: loss 0.25\n", i, CHATTER);
        if (part == 0)
            add_set(&log, "[0/0] ", "A: L['x'] == 3");
    }
    add_message(&log, "[0/1] ", "- 0/0: x == 3");
    assert_int_equal(linked_line(&log), CHATTER + 4);
}

TEST(each_property_of_a_tensor_tells_two_sets_apart)
{
    static const char other[] =
        "TENSOR_MATCH: check_tensor(L['x'], Tensor, DispatchKeySet(CUDA), torch.float16, device=0, "
        "requires_grad=True, size=[1, 5], stride=[7, 1])";
    static const struct {
        const char *reason;
        uint32_t line;
    } cases[] = {
        {"stride mismatch at index 0. expected 1, actual 9", 4},
        {"stride mismatch at index 0. expected 7, actual 9", 9},
        {"dtype mismatch. expected Half, actual Double", 9},
        {"rank mismatch. expected 1, actual 3", 4},
        {"rank mismatch. expected 2, actual 3", 9},
        {"requires_grad mismatch. expected requires_grad=1", 9},
        {"dispatch key set mismatch. expected DispatchKeySet(CPU), actual DispatchKeySet(XLA)", 4},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buf log = {.arena = &(struct arena){0}};
        add_set(&log, "[0/0] ", TENSOR("2"));
        add_set(&log, "[0/1] ", other);
        add_message(&log, "", arena_printf(log.arena, "- tensor 'L['x']' %s", cases[i].reason).ptr);
        assert_int_equal(linked_line(&log), cases[i].line);
    }
}

TEST(a_reason_that_fits_leaves_of_two_managers_has_no_link)
{
    static const char *const between[] = {
        NEXT_LEAF, "\n| +- GuardManager: source=L['y'], accessed_by=A" NEXT_LEAF};
    for (size_t i = 0; i < COUNT_OF(between); i++) {
        struct buf log = {.arena = &(struct arena){0}};
        add_set(&log, "[0/0] ",
                arena_printf(log.arena, "A: L['x'] == 3%sA: L['x'] == 3", between[i]).ptr);
        add_message(&log, "[0/1] ", "- 0/0: x == 3");
        assert_int_equal(linked_line(&log), i == 0 ? 4 : 0);
    }
}

TEST(a_tensor_guard_is_parsed_once_and_other_lines_are_none)
{
    struct trial trial;
    struct history *history = trial_recompile(&trial, TENSOR("2"), NULL, TENSOR("3, 4"))->history;
    const struct tensor_guard *tensor = entry_tensor(history, 1, 2);
    assert_slice(tensor->size, "3, 4");
    assert_ptr_equal(entry_tensor(history, 1, 2), tensor);
    assert_slice(entry_tensor(history, 0, 2)->size, "2");
    assert_null(entry_tensor(history, 1, 1));
    assert_null(entry_tensor(history, NONE, NONE));
    trial_end(&trial);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reason_without_an_id_links_only_where_one_set_fits),
        cmocka_unit_test(an_id_that_is_used_again_means_the_later_set),
        cmocka_unit_test(items_are_found_far_into_chatter),
        cmocka_unit_test(each_property_of_a_tensor_tells_two_sets_apart),
        cmocka_unit_test(a_reason_that_fits_leaves_of_two_managers_has_no_link),
        cmocka_unit_test(a_tensor_guard_is_parsed_once_and_other_lines_are_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
