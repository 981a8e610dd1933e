#include "base/core/testing.h"

#include "runs/diagnose/testing_log.h"

/* All that is said about the last recompile. */
static struct slice said(struct trial *trial)
{
    const struct findings *findings = trial_read(trial);
    const struct finding *last = &findings->at[findings->len - 1];
    return arena_printf(&trial->arena, "%.*s | %.*s | %.*s | %.*s", SLICE_ARGS(last->headline),
                        SLICE_ARGS(last->explanation), SLICE_ARGS(last->remedy),
                        SLICE_ARGS(last->risk));
}

static void assert_said(const char *const (*cases)[3], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct trial trial;
        add_message(trial_begin(&trial), "[0/1] ", cases[i][0]);
        const struct slice text = said(&trial);
        assert_holds(text, cases[i][1]);
        if (cases[i][2] && slice_contains(text, cases[i][2]))
            fail_msg("'%s' in:\n%.*s", cases[i][2], SLICE_ARGS(text));
        trial_end(&trial);
    }
}

#define MISMATCH(source, what) "- 0/0: tensor '" source "' " what
#define SIZE(source, values) MISMATCH(source, "size mismatch at index 1. expected " values)

TEST(a_remedy_names_only_what_a_program_can_write)
{
    static const char *const cases[][3] = {
        {MISMATCH("t", "dtype mismatch. expected Half, actual UInt16"), "one dtype where", ".to("},
        {MISMATCH("t", "dtype mismatch. expected Byte, actual Long"), "t.to(torch.int64)"},
        {MISMATCH("t", "dtype mismatch. expected Byte, actual Char"), "t.to(torch.int64)"},
        {MISMATCH("t", "dtype mismatch. expected Half, actual BFloat16"), "t.to(torch.float32)"},
        {MISMATCH("t", "dtype mismatch. expected Float, actual Double"), "t.to(torch.float64)"},
        {MISMATCH("t", "dtype mismatch. expected Bool, actual Float"), "one dtype where", ".to("},
        {MISMATCH("self._parameters['w']", "dtype mismatch. expected Float, actual Half"),
         "Cast the model once", ".to("},
        {SIZE("___from_numpy(a)", "2, actual 3"), "dynamic=True", "mark_dynamic("},
        {SIZE("___from_numpy(a)", "2, actual 1"), "pad it", "mark_unbacked("},
        {MISMATCH("___from_numpy(a)", "stride mismatch at index 0. expected 4, actual 8"),
         "numpy.ascontiguousarray(a)", "a.contiguous"},
        {"- 0/0: expected type of 'x' to be <class 'torch.Tensor'>, but found <class 'list'>",
         "torch.as_tensor(x)", "x.as_subclass"},
        {MISMATCH("___from_numpy(a)", "dispatch key set mismatch. expected DispatchKeySet(CPU, "
                                      "AutogradCPU), actual DispatchKeySet(CPU)"),
         "torch.no_grad()", "clone"},
        {SIZE("kwargs['ids']", "2, actual 3"), "mark_dynamic(ids, 1)"},
        {MISMATCH("t", "dtype mismatch. expected Long, actual Float"), "one dtype where", ".to("},
        {MISMATCH("___from_numpy(t)", "dtype mismatch. expected Double, actual Float"),
         "torch.as_tensor(t, dtype=torch.float64)", "___"},
        {MISMATCH("___stack0", "dtype mismatch. expected Float, actual Half"),
         "Here, value is the result of the call that broke", "___"},
        {SIZE("___stack0[1]", "2, actual 3"), "remove the graph break", "___"},
        {"- 0/0: (___stack1 % 2) == 0", "(value % 2) == 0 no longer holds", "___"},
        {"- 0/0: f.__closure__[0].cell_contents == 0.5", "torch.tensor(value)"},
    };
    assert_said(cases, COUNT_OF(cases));
}

TEST(a_remedy_comes_with_its_risk_and_its_doubt)
{
    static const char *const cases[][3] = {
        {SIZE("x", "2, actual 3"), "mark_dynamic raises"},
        {"- 0/0: Duplicate tensors found: [a, b]", "loses an in-place write"},
        {"- 0/0: rate == 0.5", "A tensor breaks the graph"},
        {"- 0/0: n == 4  # for i in range(n):  # a.py:2 in f", "plain number", "torch.tensor("},
        {"- 0/1: ___as_tensor(p).item() == 0.2  # (unknown source)\n"
         "- 0/0: p == 0.1  # F.dropout(x, p)  # a.py:2 in f",
         "p changed | The code seems to need"},
        {"- 0/0: p == 0.1  # if p > 0:  # a.py:2 in f", "plain number", "torch.tensor("},
        {MISMATCH("x", "stride mismatch at index 0. expected 4, actual 8"), "contiguous_format"},
        {"- 0/0: x.size()[2] == x.size()[1]", "dimensions 1 and 2 of x are no longer equal"},
        {"- 0/0: GLOBAL_STATE changed: autocast(cpu)_dtype", "the same dtype",
         "inside and outside"},
        {"- 0/0: ___stack1 == 17.5  # y * time.time()  # a.py:1 in f", "Make that call outside",
         "capture_scalar_outputs"},
        {"- 0/0: ___stack1 == 17.5  # y * z.item()  # a.py:1 in f", "capture_scalar_outputs"},
        {"- 0/0: n == 4  # n += 1  # a.py:2 in f", "Move this line to the caller", "torch.tensor("},
        {"- 0/0: GLOBAL_STATE changed: grad_mode", "Leave the calls of training"},
        {"- 0/0:", "dispatch mode"},
        {"- 0/0: name 'Mod' is not defined", "raised an error", "defined failed"},
        {"- 0/0: expected type of 'r' to be <class 'torch.Tensor'>, but found <class 'int'>",
         "torch.as_tensor(r)"},
        {"- 0/0: _dynamo_unbacked_indices should be absent but is present", "mark_unbacked"},
    };
    assert_said(cases, COUNT_OF(cases));
}

TEST(layers_and_caches_are_known_from_a_reason_alone)
{
    static const char *const cases[][3] = {
        {"- 0/0: self.layer_idx == 3", "each has its own index", "in a buffer"},
        {"- 0/0: self.k == 3  # y = table[self.k]  # a.py:2 in f", "each has its own index"},
        {"- 0/0: self.step_idx == 3", "Either it changes between calls, or several layers"},
        {"- 0/0: self.layer_name == 'l.0'", "its own key"},
        {"- 0/0: self.eps == 0.1", "several layers share"},
        {"- 0/0: eps == 0.1", "This float", "layers"},
        {"- 0/0: KeyError on self._buffers['mask']", "lacks self.mask"},
        {"- 0/0: KeyError on self.gain", "another module"},
        {"- 0/0: KeyError on self.table['a']", "Pass the same keys"},
        {"- ___check_obj_id(L['self'], 94)", "From PyTorch 2.5"},
        {SIZE("input_ids", "5, actual 1"), "prefill against decode", "mark_unbacked("},
        {SIZE("x", "5, actual 1"), "mark_unbacked(x, 1)", "prefill"},
        {SIZE("past_key_values[0][0]", "5, actual 6"), "a cache that grows"},
        {SIZE("past_key_values[0][0]", "6, actual 5"), "mark_dynamic(", "grows"},
        {"- 0/0: len(past.key_cache) == 3", "appends to"},
        {"- 0/0: kv_cache is None", "the cache is empty"},
    };
    assert_said(cases, COUNT_OF(cases));
}

TEST(advice_fits_the_release)
{
    static const char *const cases[][3] = {
        {"- 0/0: self.n == 3", "allow_unspec_int_on_nn_module"},
        {"- 0/0: L['self'].n == 3", "in a buffer", "allow_unspec"},
        {"- 0/0: 2 <= L['x'].size()[0]", "mark_unbacked(x, 0)"},
        {"- 2 <= L['x'].size()[0]", "pad it", "mark_unbacked"},
        {"- L['x'].size()[0] == L['y'].size()[0]", "different sizes", "use_duck_shape"},
    };
    assert_said(cases, COUNT_OF(cases));
}

#define WEIGHT(size)                                                                               \
    NEXT_LEAF "TENSOR_MATCH: check_tensor(L['m']._parameters['w'], Parameter, "                    \
              "DispatchKeySet(CPU), torch.float32, device=None, requires_grad=True, size=[" size   \
              "], stride=[1])"
#define MASK(size)                                                                                 \
    NEXT_LEAF "TENSOR_MATCH: check_tensor(L['mask'], Tensor, DispatchKeySet(CPU), torch.bool, "    \
              "device=None, requires_grad=False, size=[" size "], stride=[1])"
#define CACHE NEXT_LEAF "A: len(L['kv_cache']) == 2"

TEST(the_guard_sets_tell_sizes_apart)
{
    static const char *const cases[][4] = {
        {TENSOR("2, 8") WEIGHT("8"), SIZE("x", "8, actual 9"), TENSOR("2, 9") WEIGHT("9"),
         "The parameter m.w changed alike"},
        {TENSOR("2, 8") WEIGHT("8"), SIZE("x", "8, actual 9"), TENSOR("2, 9") WEIGHT("8"),
         "This size stays static"},
        {TENSOR("2, 8") MASK("8"), SIZE("x", "8, actual 9"), TENSOR("2, None") MASK("None"),
         "mask changed with it"},
        {TENSOR("2, 8") MASK("8"), SIZE("x", "8, actual 9"), TENSOR("2, None") MASK("8"),
         "first. | Call"},
        {TENSOR("2, 8") CACHE, SIZE("x", "8, actual 1"), TENSOR("2, 1") CACHE, "prefill"},
        {TENSOR("2, 8") CACHE, MISMATCH("x", "size mismatch at index 0. expected 2, actual 1"),
         TENSOR("1, 8") CACHE, "Do not use mark_unbacked"},
        {TENSOR("1"), MISMATCH("x", "stride mismatch at index 0. expected 1, actual 8"),
         TENSOR("1"), "as a view, pass x.clone(memory_format"},
        {"A: L['x'] == 0.5", "- 0/0: x == 0.5", "A: L['x'] == ___as_tensor(L['x']).item()",
         "now made this one dynamic"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct trial trial;
        struct buf *log = trial_begin(&trial);
        add_set(log, "[0/0] ", cases[i][0]);
        add_message(log, "[0/1] ", cases[i][1]);
        add_set(log, "[0/1] ", cases[i][2]);
        const struct slice text = said(&trial);
        assert_holds(text, cases[i][3]);
        trial_end(&trial);
    }
}

TEST(the_recompile_at_the_limit_stays_in_its_group)
{
    struct trial trial;
    struct buf *log = trial_begin(&trial);
    add_set(log, "[0/0] ", TENSOR("2, 8") WEIGHT("8"));
    add_message(log, "[0/1] ", SIZE("x", "8, actual 9"));
    add_set(log, "[0/1] ", TENSOR("2, 9") WEIGHT("9"));
    add_record(
        log, "[0/2] ", "recompiles",
        SLICE("torch._dynamo hit config.recompile_limit (2)\nfunction: 'f' (a.py:1)\n"
              "last reason: 0/1: tensor 'x' size mismatch at index 1. expected 9, actual 7"));
    const struct findings *findings = trial_read(&trial);
    assert_int_equal(findings->len, 2);
    assert_int_equal(findings->groups.len, 1);
    trial_end(&trial);
}

TEST(without_guard_sets_the_next_recompile_shows_what_was_compiled)
{
    struct trial trial;
    struct buf *log = trial_begin(&trial);
    add_message(log, "[0/1] ", SIZE("x", "8, actual 9"));
    add_message(log, "[0/2] ", "- 0/1: tensor 'x' size mismatch at index 1. expected 9, actual 7");
    add_message(log, "[1/1] ", "- 1/0: mode == 'a'");
    add_message(log, "[1/2] ", "- 1/1: mode == 'b'");
    const struct findings *findings = trial_read(&trial);
    assert_string_equal(findings->at[0].cause->name, "fixed_size");
    assert_string_equal(findings->at[1].cause->name, "fixed_size");
    assert_slice(findings->at[2].reading.newer, "'b'");
    assert_slice(findings->at[3].reading.newer, "");
    trial_end(&trial);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_remedy_names_only_what_a_program_can_write),
        cmocka_unit_test(a_remedy_comes_with_its_risk_and_its_doubt),
        cmocka_unit_test(layers_and_caches_are_known_from_a_reason_alone),
        cmocka_unit_test(advice_fits_the_release),
        cmocka_unit_test(the_guard_sets_tell_sizes_apart),
        cmocka_unit_test(the_recompile_at_the_limit_stays_in_its_group),
        cmocka_unit_test(without_guard_sets_the_next_recompile_shows_what_was_compiled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
