#include "base/testing.h"

#include "run/advice.h"
#include "run/testing.h"

#define TENSOR(size)                                                                               \
    "TENSOR_MATCH: check_tensor(L['x'], Tensor, DispatchKeySet(CPU), torch.float32, device=None, " \
    "requires_grad=False, size=[" size "], stride=[1])"

static void add_record(struct buf *log, const char *id, const char *artifact, struct slice lines)
{
    for (struct slice line; slice_next_line(&lines, &line);)
        buf_printf(log, "V1225 11:22:49.117000 6916 torch/guards.py:50] %s[__%s] %.*s\n", id,
                   artifact, SLICE_ARGS(line));
}

static void add_set(struct buf *log, const char *id, const char *leaf)
{
    add_record(log, id, "guards",
               arena_printf(log->arena,
                            "TREE_GUARD_MANAGER:\n+- RootGuardManager\n"
                            "| +- GuardManager: source=L['x'], accessed_by=A\n| | +- %s\n\n",
                            leaf));
}

static void add_message(struct buf *log, const char *id, const char *reasons)
{
    add_record(log, id, "recompiles",
               arena_printf(log->arena, "Recompiling function f in a.py:1\n%s\n", reasons));
}

/* "cause subject: old > new" of the last recompile. */
static void assert_diagnosis(struct buf *log, const char *expected)
{
    struct sample sample;
    assert_true(sample_read(&sample, buf_slice(log)));
    const struct reading *reading = &sample.findings.at[sample.findings.len - 1].diagnosis.reading;
    assert_slice(arena_printf(log->arena, "%s %.*s: %.*s > %.*s", advice_for(reading->cause)->name,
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

/* The line of the leaf that the last failure is linked to, or 0. */
static uint32_t linked_line(struct buf *log)
{
    struct sample sample;
    assert_true(sample_read(&sample, buf_slice(log)));
    const struct history *history = &sample.run.history;
    const struct miss *miss = &VEC_LAST(history->misses);
    const uint32_t line =
        miss->guard == NONE ? 0 : history->entries.at[miss->entry].set->at[miss->guard].line;
    run_free(&sample.run);
    arena_free(log->arena);
    return line;
}

TEST(a_reason_without_an_id_links_only_where_one_set_fits)
{
    static const struct {
        const char *first_id, *reason;
        uint32_t line;
    } cases[] = {
        {"[0/0] ", "- tensor 'L['x']' size mismatch at index 0. expected 2, actual 5", 4},
        {"[0/0] ", "- tensor 'L['x']' size mismatch at index 0. expected 3, actual 5", 9},
        {"[0/0] ", "- tensor 'L['x']' dtype mismatch. expected Float, actual Half", 0},
        {"[0/1] ", "- tensor 'L['x']' size mismatch at index 0. expected 2, actual 5", 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buf log = {.arena = &(struct arena){0}};
        add_set(&log, cases[i].first_id, TENSOR("2"));
        add_set(&log, "[0/2] ", TENSOR("3"));
        add_message(&log, "", cases[i].reason);
        assert_int_equal(linked_line(&log), cases[i].line);
    }
}

TEST(an_id_that_is_used_again_means_the_later_set)
{
    struct buf log = {.arena = &(struct arena){0}};
    add_set(&log, "[0/0] ", "A: L['x'] == 3");
    add_set(&log, "[0/0_1] ", "A: L['x'] == 3");
    add_message(&log, "[0/1] ", "- 0/0: x == 3");
    assert_int_equal(linked_line(&log), 9);
}

TEST(items_are_found_far_into_chatter)
{
    enum { CHATTER = 20000 };
    struct buf log = {.arena = &(struct arena){0}};
    for (int part = 0; part < 2; part++) {
        for (int i = 0; i < CHATTER; i++)
            buf_printf(&log, "- %d/%d: loss 0.25\n", i, CHATTER);
        if (part == 0)
            add_set(&log, "[0/0] ", "A: L['x'] == 3");
    }
    add_message(&log, "[0/1] ", "- 0/0: x == 3");
    assert_int_equal(linked_line(&log), CHATTER + 4);
}

TEST(every_cause_has_advice)
{
    for (int cause = 0; cause < CAUSES; cause++) {
        const struct advice *advice = advice_for((enum cause)cause);
        assert_true(advice->name && advice->headline);
        assert_true(slice_ends(slice_of(advice->cause), ".") &&
                    slice_ends(slice_of(advice->remedy), "."));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reason_alone_has_a_cause),
        cmocka_unit_test(two_sets_give_the_new_value_and_stand_in_for_a_missing_reason),
        cmocka_unit_test(the_newest_entry_leads_in_any_order),
        cmocka_unit_test(a_reason_without_an_id_links_only_where_one_set_fits),
        cmocka_unit_test(an_id_that_is_used_again_means_the_later_set),
        cmocka_unit_test(items_are_found_far_into_chatter),
        cmocka_unit_test(every_cause_has_advice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
