#include "read/graph/schema.h"

#include "base/core/testing.h"
#include "read/graph/schema_table.inc"

static void check_parameter(bool found, const struct parameter *parameter, const char *expected)
{
    struct arena arena = {0};
    assert_slice(found ? arena_printf(&arena, "%.*s%s=%.*s", SLICE_ARGS(parameter->name),
                                      parameter->written ? "!" : "",
                                      SLICE_ARGS(parameter->default_value))
                       : SLICE("unknown"),
                 expected);
    arena_free(&arena);
}

TEST(a_positional_argument_is_named_only_where_that_is_certain)
{
    static const struct {
        const char *target;
        size_t index, count;
        const char *expected;
    } rows[] = {
        {"torch.ops.aten.add.Tensor", 1, 2, "other="},
        {"aten.add.Tensor", 2, 3, "unknown"},
        {"aten.add.Tensor", 2, 2, "unknown"},
        {"aten.add_.Tensor", 0, 2, "self!="},
        {"aten.slice.Tensor", 4, 5, "step=1"},
        {"aten.conv2d.default", 3, 4, "stride=[1, 1]"},
        {"aten.native_batch_norm.default", 3, 8, "running_mean!="},
        {"prims.convert_element_type.default", 1, 2, "dtype="},
        {"aten.add", 1, 2, "other="},
        {"aten.max", 1, 2, "unknown"},
        {"aten.max", 1, 3, "dim="},
        {"aten._cdist_backward.default", 0, 5, "unknown"},
        {"torch.add", 0, 2, "input="},
        {"torch.add", 1, 3, "unknown"},
        {"torch.zeros", 0, 2, "unknown"},
        {"torch.einsum", 0, 3, "unknown"},
        {"torch._C._nn.linear", 2, 3, "bias=None"},
        {"torch.nn.functional.layer_norm", 4, 5, "eps=1e-05"},
        {"torch.nn.functional.max_pool2d", 3, 4, "padding=0"},
        {"torch.functional.tensordot", 3, 4, "out!=None"},
        {"torch.Tensor.view", 1, 2, "unknown"},
        {"aten.ad", 0, 1, "unknown"},
        {"aten", 0, 1, "unknown"},
        {"zoo.add.Tensor", 0, 2, "unknown"},
        {"", 0, 1, "unknown"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct parameter found;
        check_parameter(
            schema_positional(slice_of(rows[i].target), rows[i].index, rows[i].count, &found),
            &found, rows[i].expected);
    }
}

TEST(a_keyword_has_its_default)
{
    static const char *const rows[][3] = {
        {"aten.add.Tensor", "alpha", "alpha=1"},
        {"aten.gelu", "approximate", "approximate='none'"},
        {"aten.randperm.default", "dtype", "dtype=torch.int64"},
        {"aten.cos.out", "out", "out!="},
        {"torch.cos", "input", "input="},
        {"aten.cos.default", "out", "unknown"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct parameter found;
        check_parameter(schema_keyword(slice_of(rows[i][0]), slice_of(rows[i][1]), 1, &found),
                        &found, rows[i][2]);
    }
}

TEST(every_row_is_found_and_no_pure_operator_writes)
{
    const struct form call = {.op = OP_FUNCTION};
    for (size_t i = 0; i < COUNT_OF(row_starts); i++) {
        struct slice line = slice_of((const char *)pages + row_starts[i]);
        line = slice_upto(line, slice_find_byte(line, '\n'));
        const struct slice name = slice_take(&line, is_not_blank);
        line = slice_trim_left(line);
        const bool pure = slice_starts(line, "pure");
        if (schema_call_is_pure(name, &call) != pure)
            fail_msg("%.*s", SLICE_ARGS(name));
        assert_false(pure && !slice_starts(name, "torch.") && slice_contains(line, "!"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_positional_argument_is_named_only_where_that_is_certain),
        cmocka_unit_test(a_keyword_has_its_default),
        cmocka_unit_test(every_row_is_found_and_no_pure_operator_writes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
