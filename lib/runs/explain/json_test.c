#include "base/core/testing.h"

#include "runs/explain/report.h"
#include "runs/explain/testing.h"

#include <jansson.h>

TEST(a_failure_names_its_guard_and_a_breach_its_option)
{
    struct trial trial;
    const struct findings *findings =
        trial_recompile(&trial, "A: L['x'] == 3", "- 0/0: x == 3", "A: L['x'] == 4");
    const struct guard_filter filter = {0};
    const struct gate_verdict verdict = {
        limits_check(findings, &(struct limits){0, NONE, NONE}, &filter)};
    FILE *file = tmpfile();
    explain_json(file, findings, &(struct run_views){.filter = &filter, .verdict = &verdict});
    const struct slice text = written_to(&trial.arena, file);

    json_t *report = json_loadb(text.ptr, text.len, 0, NULL);
    int guard_line = 0, passed = true;
    const char *older = NULL, *newer = NULL, *limit = NULL;
    assert_int_equal(json_unpack(report, "{s:[{s:i, s:s, s:s}!], s:b, s:[{s:s}!]}", "failures",
                                 "guard_line", &guard_line, "old_value", &older, "new_value",
                                 &newer, "passed", &passed, "broken_limits", "limit", &limit),
                     0);
    assert_int_equal(guard_line, 4);
    assert_string_equal(older, "3");
    assert_string_equal(newer, "4");
    assert_false(passed);
    assert_string_equal(limit, "max-recompiles");
    json_decref(report);
    trial_end(&trial);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failure_names_its_guard_and_a_breach_its_option),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
