#include "base/core/testing.h"

#include "runs/diagnose/testing_log.h"
#include "runs/gate/limits.h"

/* A line of "limit:line message" for each breach. */
static void assert_breaches(struct trial *trial, struct limits limits, const char *expected)
{
    const breach_vec breaches =
        limits_check(&trial->sample.findings, &limits, &(struct guard_filter){0});
    struct buf text = {.arena = &trial->arena};
    for (size_t i = 0; i < breaches.len; i++)
        buf_printf(&text, "%s:%u %.*s\n", limit_name(breaches.at[i].limit),
                   breaches.at[i].place.line, SLICE_ARGS(breaches.at[i].message));
    assert_slice(buf_slice(&text), expected);
    for (enum limit limit = 0; limit < LIMIT_KINDS; limit++)
        assert_int_equal(limit_is_broken(breaches, limit),
                         strstr(expected, limit_name(limit)) != NULL);
}

TEST(a_limit_may_be_reached_but_not_passed)
{
    struct trial trial;
    trial_recompile(&trial, "A: L['x'] == 3" NEXT_LEAF "A: L['x'] == 3", NULL, "A: L['x'] == 4");
    assert_breaches(&trial, (struct limits){1, 2, NONE}, "");
    assert_breaches(&trial, (struct limits){0, NONE, NONE},
                    "max-recompiles:0 1 recompile, and the limit is 0\n");
    assert_breaches(&trial, (struct limits){1, 1, NONE},
                    "max-guards:1 2 guards, and the limit is 1\n");
    assert_breaches(&trial, (struct limits){1, NONE, NONE, true},
                    "no-duplicates:5 repeats the guard of line 4: L['x'] == 3\n");
    trial_end(&trial);
}

TEST(each_rank_is_counted_alone)
{
    static const int ranks[] = {3, 5, 5};
    struct trial trial;
    struct buf *log = trial_begin(&trial);
    for (size_t i = 0; i < COUNT_OF(ranks); i++) {
        buf_printf(log, "[rank%d]:", ranks[i]);
        add_record(log, arena_printf(log->arena, "[%zu/1] ", i).ptr, "recompiles",
                   SLICE("Recompiling function f in a.py:1\n"));
    }
    trial_read(&trial);
    assert_breaches(&trial, (struct limits){2, NONE, NONE}, "");
    assert_breaches(&trial, (struct limits){1, NONE, NONE},
                    "max-recompiles:0 2 recompiles on rank 5, and the limit is 1\n");
    trial_end(&trial);
}

TEST(the_warning_at_the_limit_stands_for_the_recompiles_before_it)
{
    struct trial trial;
    buf_text(trial_begin(&trial), "torch._dynamo hit config.recompile_limit (8)\n");
    trial_read(&trial);
    assert_breaches(&trial, (struct limits){8, NONE, NONE}, "");
    assert_breaches(&trial, (struct limits){7, NONE, NONE},
                    "max-recompiles:0 8 recompiles, and the limit is 7\n");
    trial_end(&trial);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_limit_may_be_reached_but_not_passed),
        cmocka_unit_test(each_rank_is_counted_alone),
        cmocka_unit_test(the_warning_at_the_limit_stands_for_the_recompiles_before_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
