#include "read/guard/extent.h"

#include "base/core/testing.h"
#include "read/guard/failure.h"
#include "read/guard/set.h"
#include "read/guard/testing.h"

#define PLACE "return f(x)  # a.py:4 in f"

static const char *const codes[] = {
    "c == Color(#ff0000)", "c == Color( # ff0000)", "c == [Tag(a  # 1)]", "c == #ff0000",
    "c == <Color # red>",  "run == Run #2",         "run == Run # 2",     "run == Job(1) # 2",
    "run == Run  # 2",     "s == 'a  # 1'",         "run == # 2",         "n == 3",
    "mode == Mode.FAST",   "2 <= x.size()[0]",      "m == <Mode.A: '#'>",
};

static void check_split(struct slice text, const char *code, const char *comment)
{
    struct slice found;
    assert_slice(guard_split_comment(text, &found), code);
    assert_slice(found, comment);
}

TEST(a_hash_in_a_repr_is_code_with_any_comment_or_none)
{
    struct arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        const char *code = codes[i];
        check_split(slice_of(code), code, "");
        check_split(arena_printf(&arena, "%s  # " PLACE, code), code, PLACE);
        check_split(arena_printf(&arena, "%-60s  # " PLACE, code), code, PLACE);
        check_split(arena_printf(&arena, "%-60s  # a.py:4 in f", code), code, "a.py:4 in f");
        check_split(arena_printf(&arena, "%-60s  # g(x  # it's  # a.py:4 in f", code), code,
                    "g(x  # it's  # a.py:4 in f");
    }
    arena_free(&arena);
}

TEST(collapsed_padding_keeps_the_code)
{
    check_split(SLICE("n == 3 # x # note # a.py:4 in f"), "n == 3", "x # note # a.py:4 in f");
    check_split(SLICE("r == Run # 2 # x # a.py:4 in f"), "r == Run # 2", "x # a.py:4 in f");
    check_split(SLICE("r == Run #2 # a.py:4 in f"), "r == Run #2", "a.py:4 in f");
}

TEST(a_shape_guard_may_have_any_remark)
{
    check_split(SLICE("y.size()[0] == x.size()[0]  # duck sizing"), "y.size()[0] == x.size()[0]",
                "duck sizing");
}

TEST(a_hash_in_brackets_does_not_cut_a_set_off)
{
    struct arena arena = {0};
    struct guard_set set;
    const struct lines lines = lines_of(&arena, SLICE("GUARDS:\nc == Color(#ff0000)"));
    assert_true(guard_set_parse(&arena, lines, &(struct origin){0}, true, &set, NULL));
    assert_slice(set.at[0].code, "c == Color(#ff0000)");
    assert_false(set.cut_off);
    arena_free(&arena);
}

TEST(a_reason_keeps_its_repr)
{
    struct arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        struct failure_report report;
        const struct slice text = arena_printf(
            &arena, "Recompiling function f in a.py:2\n- 0/0: %-60s  # " PLACE, codes[i]);
        assert_true(failure_report_parse(&arena, lines_of(&arena, text), &(struct origin){0},
                                         &report, NULL));
        assert_int_equal(report.failures.len, 1);
        assert_slice(report.failures.at[0].reason, codes[i]);
    }
    arena_free(&arena);
}

TEST(a_folder_called_torch_is_not_always_pytorch)
{
    static const struct {
        const char *path;
        bool is_pytorchs;
    } rows[] = {{"/env/lib/python3.12/site-packages/torch/hub.py", true},
                {"C:\\env\\Lib\\site-packages\\torch\\nn\\functional.py", true},
                {"/src/pytorch/torch/_dynamo/eval_frame.py", true},
                {"/src/pytorch/torch/optim/adam.py", true},
                {"/envs/torch/lib/python3.12/site-packages/transformers/utils/generic.py", false},
                {"/env/lib/python3.12/site-packages/keras/src/backend/torch/nn/a.py", false},
                {"/envs/torch/lib/python3.12/typing.py", false},
                {"/home/me/torch/train.py", false}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (path_in_pytorch(slice_of(rows[i].path)) != rows[i].is_pytorchs)
            fail_msg("%s", rows[i].path);
    assert_false(user_line_in_library(SLICE("/home/me/torch/train.py")));
}

TEST(a_stack_and_a_comment_agree_on_what_is_a_library)
{
    static const struct {
        const char *path;
        bool is_library;
    } rows[] = {{"/src/pytorch/torch/optim/adam.py", true},
                {"/src/pytorch/torch/utils/checkpoint.py", true},
                {"C:\\env\\Lib\\site-packages\\timm\\vit.py", true},
                {"/usr/lib/python3.12/typing.py", true},
                {"/home/me/my-packages/train.py", false}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_int_equal(file_is_installed(slice_of(rows[i].path)), rows[i].is_library);
        assert_int_equal(user_line_in_library(slice_of(rows[i].path)), rows[i].is_library);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_folder_called_torch_is_not_always_pytorch),
        cmocka_unit_test(a_stack_and_a_comment_agree_on_what_is_a_library),
        cmocka_unit_test(a_hash_in_a_repr_is_code_with_any_comment_or_none),
        cmocka_unit_test(collapsed_padding_keeps_the_code),
        cmocka_unit_test(a_shape_guard_may_have_any_remark),
        cmocka_unit_test(a_hash_in_brackets_does_not_cut_a_set_off),
        cmocka_unit_test(a_reason_keeps_its_repr),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
