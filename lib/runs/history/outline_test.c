#include "base/core/testing.h"

#include "runs/diagnose/testing_log.h"
#include "runs/history/outline.h"

/* Each row as its line of the set, "x" and its repeats, and "!" if it failed. */
static void assert_rows(struct guard_filter filter, uint32_t found, const char *expected)
{
    struct trial trial;
    const struct findings *findings =
        trial_recompile(&trial,
                        "A: L['x'][0] == 1" NEXT_LEAF "A: L['x'][1] == 1" NEXT_LEAF
                        "A: L['x'][2] == 1" NEXT_LEAF "B: ___check_global_state()",
                        "- 0/0: x[1] == 1", TENSOR("2"));
    const struct outline outline =
        outline_build(&trial.arena, findings->history, 0, &filter, NONE, found);
    struct buf text = {.arena = &trial.arena};
    for (size_t i = 0; i < outline.rows.len; i++) {
        const struct outline_row *row = &outline.rows.at[i];
        buf_printf(&text, "%ux%u%s ", row->guard, row->repeats, row->failed ? "!" : "");
    }
    assert_slice(buf_slice(&text), expected);
    trial_end(&trial);
}

TEST(repeats_fold_but_a_failed_or_found_guard_stays)
{
    assert_rows((struct guard_filter){0}, NONE, "1x1 2x2 3x1! ");
    assert_rows((struct guard_filter){0}, 4, "1x1 2x1 3x1! 4x1 ");
    assert_rows((struct guard_filter){.expand = true}, NONE, "1x1 2x1 3x1! 4x1 ");
    assert_rows((struct guard_filter){.failing = true}, NONE, "3x1! ");
    assert_rows((struct guard_filter){.internal = true}, NONE, "0x1 1x1 2x2 3x1! 5x1 ");
}

TEST(a_size_is_no_layer_number)
{
    struct buf text = {.arena = &(struct arena){0}};
    outline_without_numbers(&text, SLICE("m['3'].xs[12].size()[0], size=[4]"));
    assert_slice(buf_slice(&text), "m['*'].xs[*].size()[0], size=[4]");
    arena_free(text.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repeats_fold_but_a_failed_or_found_guard_stays),
        cmocka_unit_test(a_size_is_no_layer_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
