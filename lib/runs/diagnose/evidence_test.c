#include "base/core/testing.h"

#include "runs/diagnose/problems.h"
#include "runs/diagnose/testing_log.h"

static void add_trace_record(struct buf *log, int compile, const char *body, const char *payload)
{
    buf_printf(log,
               "V0101 09:36:23.926000 12 torch/a.py:1] {%s, \"frame_id\": 0, "
               "\"frame_compile_id\": %d, \"attempt\": 0%s}\n",
               body, compile, payload ? ", \"has_payload\": \"0\"" : "");
    if (payload)
        buf_printf(log, "\t%s\n", payload);
}

/* A trace of f, whose second compile has `reason` and ran with the setting. */
static const struct finding *traced(struct trial *trial, const char *reason, const char *setting,
                                    const char *value)
{
    struct buf *log = trial_begin(trial);
    for (int compile = 0; compile < 2; compile++) {
        if (compile > 0)
            add_trace_record(
                log, compile,
                "\"artifact\": {\"name\": \"recompile_reasons\", \"encoding\": \"string\"}",
                arena_printf(log->arena, "0/0: %s", reason).ptr);
        add_trace_record(log, compile,
                         "\"dynamo_start\": {\"stack\": [{\"line\": 9, \"name\": \"main\", "
                         "\"filename\": \"a.py\", \"loc\": \"y = f(scale, x, rate=rate)\"}, "
                         "{\"line\": 2, \"name\": \"f\", \"filename\": \"a.py\"}]}",
                         NULL);
        add_trace_record(log, compile, "\"dynamo_output_graph\": {}",
                         "def forward(self, L_x_):\n\t    y = L_x_ * 2\n\t    return (y,)");
        add_trace_record(log, compile, "\"dynamo_cpp_guards_str\": {}",
                         "TREE_GUARD_MANAGER:\n\t+- RootGuardManager\n"
                         "\t| +- GLOBAL_STATE: ___check_global_state()");
        add_trace_record(log, compile,
                         arena_printf(log->arena,
                                      "\"compilation_metrics\": {\"co_name\": \"f\", "
                                      "\"co_filename\": \"a.py\", \"co_firstlineno\": 2, "
                                      "\"guard_count\": 1, \"duration_us\": 1, "
                                      "\"dynamo_config\": \"{\\\"%s\\\": %s}\"}",
                                      setting, value)
                             .ptr,
                         NULL);
    }
    const struct findings *findings = trial_read(trial);
    assert_int_equal(findings->len, 1);
    return &findings->at[0];
}

#define GROWS "tensor 'x' size mismatch at index 0. expected 2, actual 3"

TEST(a_setting_that_is_in_force_is_not_advised)
{
    static const char *const cases[][5] = {
        {GROWS, "assume_static_by_default", "true", "false", "dynamic=True"},
        {"len(xs) == 2", "assume_static_by_default", "true", "false", "dynamic=True"},
        {"___stack0 == 4", "capture_scalar_outputs", "false", "true", "capture_scalar_outputs"},
        {"self.n == 4", "allow_unspec_int_on_nn_module", "false", "true", "allow_unspec"},
        {GROWS, "automatic_dynamic_shapes", "false", "true", "Drop dynamic=False"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (int in_force = 0; in_force < 2; in_force++) {
            struct trial trial;
            const struct finding *finding =
                traced(&trial, cases[i][0], cases[i][1], cases[i][2 + in_force]);
            assert_int_equal(slice_contains(finding->remedy, cases[i][4]), !in_force);
            trial_end(&trial);
        }
}

TEST(the_calling_line_is_edited_where_it_names_the_value)
{
    static const char *const cases[][2] = {
        {"expected type of 'rate' to be a tensor type, ' but found <class 'float'>",
         "y = f(scale, x, rate=torch.as_tensor(rate))"},
        {"scale == 0.5", ""}, /* only if the code computes with it */
        {"expected type of 'x' to be <class 'torch.Tensor'>, but found <class "
         "'torch.nn.parameter.Parameter'>",
         "y = f(scale, x.view_as(x), rate=rate)"},
        {"expected type of 'other' to be a tensor type, ' but found <class 'float'>", ""},
        /* A copy, of what the function may return. */
        {"tensor 'x' stride mismatch at index 0. expected 1, actual 2", ""},
        {"tensor 'x' dtype mismatch. expected Int, actual Long", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct trial trial;
        assert_slice(traced(&trial, cases[i][0], "a", "1")->should_call, cases[i][1]);
        trial_end(&trial);
    }
}

TEST(a_log_shows_dynamic_sizes_by_its_first_entry)
{
    struct trial trial;
    const struct findings *findings = trial_recompile(
        &trial, TENSOR("None") NEXT_LEAF "A: len(L['xs']) == 2", "- 0/0: len(xs) == 2", "A: 1");
    assert_false(slice_contains(findings->at[0].remedy, "dynamic=True"));
    trial_end(&trial);
}

#define OF_DTYPE(source, kind, dtype)                                                              \
    "TENSOR_MATCH: check_tensor(L['" source "'], " kind ", DispatchKeySet(CPU), torch." dtype      \
    ", device=None, requires_grad=False, size=[2], stride=[1])"
#define MODEL(input, weight)                                                                       \
    OF_DTYPE("x", "Tensor", input) NEXT_LEAF OF_DTYPE("w", "Parameter", weight)

TEST(no_cast_leaves_the_dtype_of_the_weights)
{
    static const char *const cases[][3] = {
        {MODEL("float32", "float32"), MODEL("float64", "float64"), "Cast the model once"},
        {MODEL("float32", "float32"), MODEL("float64", "float32"), "where it is created"},
        {MODEL("float32", "float64"), MODEL("float64", "float64"), "x.to(torch.float64)"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct trial trial;
        const struct findings *findings = trial_recompile(
            &trial, cases[i][0], "- 0/0: tensor 'x' dtype mismatch. expected Float, actual Double",
            cases[i][1]);
        assert_holds(findings->at[0].remedy, cases[i][2]);
        trial_end(&trial);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_setting_that_is_in_force_is_not_advised),
        cmocka_unit_test(the_calling_line_is_edited_where_it_names_the_value),
        cmocka_unit_test(a_log_shows_dynamic_sizes_by_its_first_entry),
        cmocka_unit_test(no_cast_leaves_the_dtype_of_the_weights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
