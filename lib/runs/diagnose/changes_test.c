#include "base/core/testing.h"

#include "runs/diagnose/changes.h"
#include "runs/diagnose/testing_log.h"

TEST(changed_guards_come_before_those_that_went_and_came)
{
    struct trial trial;
    struct history *history = trial_recompile(&trial, "B: L['x'].a is None" NEXT_LEAF TENSOR("2"),
                                              NULL, "C: len(L['x']) == 2" NEXT_LEAF TENSOR("None"))
                                  ->history;
    assert_null(entry_changes(history, 0));
    const struct entry_changes *changes = entry_changes(history, 1);
    struct buf text = {.arena = &trial.arena};
    for (size_t i = 0; i < changes->list.len; i++) {
        buf_add(&text, change_text(&trial.arena, changes, &changes->list.at[i]));
        buf_byte(&text, '\n');
    }
    assert_slice(buf_slice(&text), "x: size [2] → [?]\ngone: x.a is None\nnew: len(x) == 2\n");
    trial_end(&trial);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changed_guards_come_before_those_that_went_and_came),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
