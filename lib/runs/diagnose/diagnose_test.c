#include "base/core/testing.h"

#include "runs/diagnose/testing_log.h"

/* "cause subject: old > new" of the last recompile. */
static void assert_diagnosis(struct buf *log, const char *expected)
{
    struct sample sample;
    assert_true(sample_read(&sample, buf_slice(log)));
    const struct finding *finding = &sample.findings.at[sample.findings.len - 1];
    const struct reading *reading = &finding->reading;
    assert_slice(arena_printf(log->arena, "%s %.*s: %.*s > %.*s", finding->cause->name,
                              SLICE_ARGS(reading->subject), SLICE_ARGS(reading->older),
                              SLICE_ARGS(reading->newer)),
                 expected);
    run_free(&sample.run);
    arena_free(log->arena);
}

TEST(a_reason_alone_has_a_cause)
{
    static const char *const cases[][2] = {
        {"tensor 'd['a']' size mismatch at index 0. expected 2, actual 3", "size d['a']: 2 > 3"},
        {"tensor 'x' size mismatch at index 0. expected 2, actual 1", "size_zero_one x: 2 > 1"},
        {"tensor 'w' size mismatch at index 0. expected 2, actual 3. Guard failed on a parameter, "
         "consider",
         "parameter_size w: 2 > 3"},
        {"tensor 'self.kv' size mismatch at index 1. expected 2, actual 3",
         "attribute_size self.kv: 2 > 3"},
        {"tensor 'L['x']' dtype mismatch. expected Float, actual BFloat16",
         "dtype x: float32 > bfloat16"},
        {"tensor 'm._parameters['w']' requires_grad mismatch. expected requires_grad=1",
         "frozen_parameter m.w: True > False"},
        {"tensor 'x' dispatch key set mismatch. expected DispatchKeySet(CPU, AutogradCPU), actual "
         "DispatchKeySet(CPU)",
         "inference_mode x: off > on"},
        {"tensor 'x' dispatch key set mismatch. expected DispatchKeySet(CPU), actual "
         "DispatchKeySet(CUDA)",
         "device x: CPU > CUDA"},
        {"tensor 'x' dispatch key set mismatch. expected DispatchKeySet(CPU), actual "
         "DispatchKeySet(CPU, AutocastCPU)",
         "autocast : off > on"},
        {"expected type of 'm' to be <class 'torch.Tensor'>, but found <class 'NoneType'>",
         "tensor_type m: Tensor > NoneType"},
        {"2 <= x.size()[0]", "size_zero_one x:  > "},
        {"v.size()[0] == u.size()[1]", "equal_sizes v:  > "},
        {"v.size()[0] == u.size()[1]  # return v @ u  # a.py:3 in f", "size_branch v:  > "},
        {"(x.size()[0] % 4) == 0", "size_branch x:  > "},
        {"x.size()[0] == 4", "fixed_size x: 4 > "},
        {"(n % 2) == 0", "condition :  > "},
        {"self._modules['a'].n == 2", "module_int self.a.n: 2 > "},
        {"rate == 1e-05", "float rate: 1e-05 > "},
        {"self.param_groups[0]['lr'] == 0.1", "learning_rate self.param_groups[0]['lr']: 0.1 > "},
        {"___stack0 == 4", "graph_break ___stack0: 4 > "},
        {"G['MODE'] == 'a == b'", "string MODE: 'a == b' > "},
        {"causal == True", "flag causal: True > False"},
        {"___check_obj_id(L['self'].training, 94)", "training self.training:  > "},
        {"___check_obj_id(f.__code__, 94), type=<class 'code'>", "function f:  > "},
        {"___check_type_id(d[(1, 2)], 94), type=<class '__main__.A'>", "type d[(1, 2)]: A > "},
        {"not m._forward_hooks", "hooks m._forward_hooks: 0 > "},
        {"not hasattr(o, 'gain')", "attribute o: absent > present"},
        {"list(dict.keys(d))[0] == 'a'", "keys d: 'a' > "},
        {"KeyError on batch['input']", "missing_item batch['input']:  > "},
        {"CodeGuardAccessor: Not a function on f.__code__", "type f.__code__:  > "},
        {"left is right", "aliasing left:  > "},
        {"GLOBAL_STATE changed: grad_mode ", "grad_mode :  > "},
        {"GLOBAL_STATE changed: grad_mode default_dtype",
         "global_state :  > grad_mode default_dtype"},
        {"Cache line invalidated because L['k'] got deallocated", "deallocated k:  > "},
        {"tensor 'x' dispatch key set mismatch. expected DispatchKeySet(CPU), actual "
         "DispatchKeySet(SparseCsrCPU)",
         "dispatch_keys x: CPU > SparseCsrCPU"},
        {"__dtensor_spec_139908525492800", "dtensor :  > "},
        {"4 <= x.size()[0] <= 8  # y = x + 1  # a.py:4 in f (_dynamo/variables/builder.py:4970 in "
         "<lambda>)",
         "dynamic_mark x:  > "},
        {"tensor 'x' size mismatch at index 1. expected 3, actual 9\n"
         "- 0/1: tensor 'x' size mismatch at index 1. expected 5, actual 9",
         "fixed_size x: 5 > 9"},
        {"something from the future", "unknown :  > "},
        {"", "not_printed :  > "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buf log = {.arena = &(struct arena){0}};
        add_message(&log, "[0/1] ", arena_printf(log.arena, "- 0/0: %s", cases[i][0]).ptr);
        assert_diagnosis(&log, cases[i][1]);
    }
}

TEST(two_sets_give_the_new_value_and_stand_in_for_a_missing_reason)
{
    static const char *const cases[][4] = {
        {"A: L['x'] == 3", "- 0/0: x == 3", "A: L['x'] == 4", "int x: 3 > 4"},
        {"A: L['x'] is None", "- 0/0: x is None", TENSOR("2"), "none x: None > a tensor"},
        {"A: len(L['x']) == 2", "- 0/0: len(x) == 2", "A: not L['x']", "length x: 2 > 0"},
        {"A: 2 <= L['x'].size()[0]", "- 0/0: 2 <= x.size()[0]", TENSOR("1"),
         "size_zero_one x:  > 1"},
        {TENSOR("3"), "- 0/0: tensor 'x' size mismatch at index 0. expected 3, actual 4",
         TENSOR("4"), "fixed_size x: 3 > 4"},
        {TENSOR("2, 3"), "- 0/0:", TENSOR("2, None"), "size x: 3 > "},
        {TENSOR("2"), NULL, "A: L['x'] is L['y']", "tensor_gone x:  > "},
        {"A: L['x']._local_tensor is not None", "- 0/0: ___check_metadata_1_c0/0", "A: 1",
         "dtensor :  > "},
        {TENSOR("2"), NULL, TENSOR("2"), "not_printed :  > "},
        {TENSOR("2"), NULL, TENSOR("2, 2"), "rank x: 1 > 2"},
        {"A: L['x'] == 3", "- 0/0:", "A: L['x'] == 3", "backend :  > "},
        {"GLOBAL_STATE: ___check_global_state() against {\"a\":[1,2],\"num_threads\":1}",
         "- 0/0: GLOBAL_STATE changed:",
         "GLOBAL_STATE: ___check_global_state() against {\"a\":[1,2],\"num_threads\":8}",
         "threads : 1 > 8"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buf log = {.arena = &(struct arena){0}};
        add_set(&log, "[0/0] ", cases[i][0]);
        if (cases[i][1])
            add_message(&log, "[0/1] ", cases[i][1]);
        add_set(&log, "[0/1] ", cases[i][2]);
        assert_diagnosis(&log, cases[i][3]);
    }
}

TEST(the_newest_entry_leads_in_any_order)
{
    struct buf log = {.arena = &(struct arena){0}};
    add_message(&log, "[0/11] ", "- 0/9: a == 1\n- 0/10: b == 2\n- 0/0: c == 3");
    assert_diagnosis(&log, "int b: 2 > ");
}

TEST(the_global_state_gives_its_values_whole)
{
#define STATE(json) "GLOBAL_STATE: ___check_global_state() against {" json "}"
    static const char *const cases[][3] = {
        {STATE("\"default_dtype\":6"), STATE("\"default_dtype\":7"),
         "default_dtype : float32 > float64"},
        {STATE("\"autocast_state\":{\"enabled\":[false]}"),
         STATE("\"autocast_state\":{\"enabled\":[true]}"), "autocast : off > on"},
        {STATE("\"grad_mode\":true,\"tf32\":0"), STATE("\"grad_mode\":false,\"tf32\":1"),
         "grad_mode :  > grad_mode true → false, tf32 0 → 1"},
        {STATE("\"autocast_state\":{\"dtype\":[5,15]}"),
         STATE("\"autocast_state\":{\"dtype\":[5,5]}"), "autocast : bfloat16 > float16"},
        {STATE("\"tf32\":0"), STATE("\"tf32\":1"), "global_state :  > tf32 0 → 1"},
        {STATE("\"num_threads\":\"a → b\""), STATE("\"num_threads\":2"), "threads : \"a → b\" > 2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buf log = {.arena = &(struct arena){0}};
        add_set(&log, "[0/0] ", cases[i][0]);
        add_message(&log, "[0/1] ", "- 0/0: GLOBAL_STATE changed:");
        add_set(&log, "[0/1] ", cases[i][1]);
        assert_diagnosis(&log, cases[i][2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reason_alone_has_a_cause),
        cmocka_unit_test(two_sets_give_the_new_value_and_stand_in_for_a_missing_reason),
        cmocka_unit_test(the_newest_entry_leads_in_any_order),
        cmocka_unit_test(the_global_state_gives_its_values_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
