#include "base/core/testing.h"

#include "runs/explain/words.h"

#define KEYS "kwargs['past'].layers[0].keys"

TEST(as_little_of_a_common_start_goes_as_will_do)
{
    static const struct {
        const char *text;
        size_t columns;
        const char *expected;
    } cases[] = {
        {"kwargs['past'].layers[0].values: 1 → 2", 38, "kwargs['past'].layers[0].values: 1 → 2"},
        {"kwargs['past'].layers[0].values: 1 → 2", 37, "….layers[0].values: 1 → 2"},
        {"kwargs['past'].layers[0].values: 1 → 2", 9, "….values: 1 → 2"},
        {"kwargs['mask'].values: 1 → 2", 9, "kwargs['mask'].values: 1 → 2"},
        {"my_kwargs['past'].a == 1", 9, "my_kwargs['past'].a == 1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct arena arena = {0};
        assert_slice(shorten_common(&arena, slice_of(cases[i].text), SLICE(KEYS ": 1 → 2"),
                                    cases[i].columns),
                     cases[i].expected);
        arena_free(&arena);
    }
}

TEST(a_source_loses_its_start_and_keeps_its_last_name)
{
    struct arena arena = {0};
    assert_slice(shorten_source(&arena, SLICE(KEYS " changed: 1"), SLICE(KEYS), 27),
                 "….layers[0].keys changed: 1");
    assert_slice(shorten_source(&arena, SLICE(KEYS " changed: 1"), SLICE(KEYS), 1),
                 "….keys changed: 1");
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(as_little_of_a_common_start_goes_as_will_do),
        cmocka_unit_test(a_source_loses_its_start_and_keeps_its_last_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
