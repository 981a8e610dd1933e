#include "base/core/testing.h"

#include "runs/diagnose/testing_log.h"

TEST(recompiles_group_by_source_and_cause_with_the_largest_group_first)
{
    struct trial trial;
    struct buf *log = trial_begin(&trial);
    add_message(log, "[0/1] ", "- 0/0: a == 1");
    add_message(log, "[0/2] ", "- 0/1: b == 1");
    add_message(log, "[0/3] ", "- 0/2: b == 'one'");
    add_message(log, "[0/4] ", "- 0/3: b == 2");
    const struct findings *findings = trial_read(&trial);
    assert_int_equal(findings->groups.len, 3);
    assert_int_equal(findings->groups.at[0].len, 2);
    assert_ptr_equal(findings->groups.at[0].at[1], &findings->at[3]);
    assert_ptr_equal(findings->groups.at[1].at[0], &findings->at[0]);
    trial_end(&trial);
}

TEST(an_entry_is_blamed_where_no_reason_names_it)
{
    struct trial trial;
    const struct findings *findings = trial_recompile(&trial, TENSOR("2"), NULL, TENSOR("3"));
    assert_ptr_equal(findings->inferred_in[0], &findings->at[0]);
    assert_null(findings->inferred_in[1]);
    trial_end(&trial);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recompiles_group_by_source_and_cause_with_the_largest_group_first),
        cmocka_unit_test(an_entry_is_blamed_where_no_reason_names_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
