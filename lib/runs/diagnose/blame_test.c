#include "base/core/testing.h"

#include "runs/diagnose/testing_log.h"

static void assert_lines(struct trial *trial, const char *expected)
{
    const struct finding *found = &trial_read(trial)->at[0];
    assert_slice(arena_printf(&trial->arena, "%u %.*s; %u", found->at.line,
                              SLICE_ARGS(found->at.code), found->library.line),
                 expected);
    trial_end(trial);
}

#define IN_LINEAR "  # F.linear(x)  # nn/modules/linear.py:134 in forward"
#define RANGE                                                                                      \
    "- 0/0: 2 <= x.size()[0] <= 8  # y = f(x)  # a.py:5 in f (first use (0/1)) and if len(x) > 8:" \
    "  # a.py:6 in f (_dynamo/b.py:28 in evaluate_expr)"

TEST(the_users_line_comes_before_the_librarys)
{
    static const char *const cases[][2] = {
        {"- 0/0: n == 1" IN_LINEAR "\n- User stack trace:\n-   File \"/a.py\", line 4, in f\n"
         "-     self.fc(x)\n-   File \"/site-packages/torch/nn/modules/linear.py\", line 134, in "
         "f\n"
         "-     F.linear(x)",
         "4 self.fc(x); 134"},
        {"- 0/0: n == 1  # g(n)  # a.py:4 in f\n- User stack trace:\n"
         "-   File \"/a.py\", line 4, in f\n-     g(n)",
         "4 g(n); 0"},
        {"- 0/0: n == 1" IN_LINEAR, "134 F.linear(x); 0"},
        {RANGE, "6 if len(x) > 8:; 0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct trial trial;
        add_message(trial_begin(&trial), "[0/1] ", cases[i][0]);
        assert_lines(&trial, cases[i][1]);
    }
}

TEST(a_size_of_one_breaks_the_lower_bound_of_a_range)
{
    struct trial trial;
    struct buf *log = trial_begin(&trial);
    add_message(log, "[0/1] ", RANGE);
    add_set(log, "[0/1] ", TENSOR("1"));
    assert_lines(&trial, "5 y = f(x); 0");
}

#define LAYER(name, line)                                                                          \
    "\n| | +- GuardManager: source=L['x']._modules, accessed_by=A"                                 \
    "\n| | | +- GuardManager: source=L['x']._modules['" name "'], accessed_by=A"                   \
    "\n| | | | +- TYPE_MATCH: t  # self." name "(x)  # a.py:" line " in f"                         \
    "\n| | | | +- GuardManager: source=w, accessed_by=A"                                           \
    "\n| | | | | +- TENSOR_MATCH: w" IN_LINEAR

TEST(a_layers_own_guards_tell_who_called_it)
{
    static const char *const cases[][2] = {
        {TENSOR("2") IN_LINEAR LAYER("fc", "8"), "8 self.fc(x); 134"},
        {TENSOR("2") IN_LINEAR LAYER("fc", "8") LAYER("out", "9"), "134 F.linear(x); 0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct trial trial;
        struct buf *log = trial_begin(&trial);
        add_set(log, "[0/0] ", cases[i][0]);
        add_message(log, "[0/1] ", "- 0/0: tensor 'x' rank mismatch. expected 1, actual 2");
        assert_lines(&trial, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_users_line_comes_before_the_librarys),
        cmocka_unit_test(a_size_of_one_breaks_the_lower_bound_of_a_range),
        cmocka_unit_test(a_layers_own_guards_tell_who_called_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
