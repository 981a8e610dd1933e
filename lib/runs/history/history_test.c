#include "base/core/testing.h"

#include "runs/diagnose/testing_log.h"

TEST(a_compile_id_has_a_frame_and_a_number)
{
    assert_slice(compile_frame(SLICE("!1/12/3")), "!1/12");
    assert_int_equal(compile_number(SLICE("!1/12/3")), 3);
    assert_int_equal(compile_number(SLICE("12")), NONE);
    assert_int_equal(compile_number(SLICE("0/-")), NONE);
}

TEST(a_frame_chains_its_entries_until_its_ids_start_again)
{
    static const char *const ids[] = {"[0/0] ", "[1/0] ", "[0/1] ", "[0/0] "};
    static const uint32_t frames[] = {0, 1, 0, 2}, previous[] = {NONE, NONE, 0, NONE};
    struct trial trial;
    struct buf *log = trial_begin(&trial);
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        add_set(log, ids[i], TENSOR("2"));
    const struct history *history = trial_read(&trial)->history;
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        assert_int_equal(history->entries.at[i].frame, frames[i]);
        assert_int_equal(history->entries.at[i].previous, previous[i]);
    }
    assert_int_equal(history->recompiles.len, 1);
    trial_end(&trial);
}

TEST(a_message_and_the_set_after_it_are_one_recompile)
{
    struct trial trial;
    const struct history *history =
        trial_recompile(&trial, "A: L['x'] == 3", "- 0/0: x == 3", "A: L['x'] == 4")->history;
    assert_int_equal(history->recompiles.len, 1);
    assert_int_equal(history->recompiles.at[0].entry, 1);
    assert_int_equal(history->entries.at[0].misses.len, 1);
    assert_slice(history->frames.at[0].function.name, "f");
    trial_end(&trial);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_compile_id_has_a_frame_and_a_number),
        cmocka_unit_test(a_frame_chains_its_entries_until_its_ids_start_again),
        cmocka_unit_test(a_message_and_the_set_after_it_are_one_recompile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
