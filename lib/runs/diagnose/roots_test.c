#include "base/core/testing.h"

#include "runs/diagnose/problems.h"
#include "runs/diagnose/testing_log.h"

#define LIBRARY "/env/site-packages/lib/"

static const struct finding *only_problem(struct trial *trial, size_t recompiles)
{
    const struct findings *findings = trial_read(trial);
    assert_int_equal(findings->groups.len, 1);
    assert_int_equal(findings->groups.at[0].len, recompiles);
    return findings->groups.at[0].at[0];
}

static void add_layer(struct buf *log, const char *id, int index)
{
    add_set(log, id,
            arena_printf(log->arena,
                         "EQUALS_MATCH: L['kv_cache'][%d].is_initialized == False" NEXT_LEAF
                         "EQUALS_MATCH: L['self'].layer_idx == %d",
                         index, index)
                .ptr);
}

TEST(layers_that_differ_in_their_index_are_one_problem_up_to_the_limit)
{
    struct trial trial;
    struct buf *log = trial_begin(&trial);
    add_layer(log, "[0/0] ", 0);
    add_message(log, "[0/1] ", "- 0/0: kv_cache[0].is_initialized == False");
    add_layer(log, "[0/1] ", 1);
    add_message(log, "[0/2] ", "- 0/1: kv_cache[1].is_initialized == False");
    const struct finding *finding = only_problem(&trial, 2);
    assert_slice(finding->headline, "self.layer_idx changed");
    /* A baseline of an earlier release knows the recompile by this. */
    assert_slice(finding->guarded, "kv_cache[0].is_initialized");
    trial_end(&trial);
}

TEST(one_layer_that_fills_its_cache_is_prefill_against_decode)
{
    struct trial trial;
    struct buf *log = trial_begin(&trial);
    add_layer(log, "[0/0] ", 0);
    add_message(log, "[0/1] ", "- 0/0: kv_cache[0].is_initialized == False");
    add_set(log, "[0/1] ", "EQUALS_MATCH: L['self'].layer_idx == 0");
    assert_string_equal(only_problem(&trial, 1)->cause->name, "prefill_decode");
    assert_true(problems_of(&trial.arena, &trial.sample.findings).at[0].is_needed);
    trial_end(&trial);
}

TEST(reasons_alone_show_a_root)
{
    static const char *const cases[][4] = {
        {"kv_cache[0].is_initialized == False", "kv_cache[1].is_initialized == False",
         "each layer reads its own kv_cache[*].is_initialized", "Compile the model"},
        {"w == 0.5  # y = w * x  # a.py:2 in f",
         "(0.1*w) == 0.03  # loss(y, smoothing=0.1 * w)  # a.py:3 in f", "w changed",
         "Move the step"},
        {"self.cached_len == 4  # if n > self.cached_len:  # a.py:2 in f", "2 <= x.size()[1] <= 6",
         "self.cached_len grows with the input", "Build it once"},
        {"not losses  # losses.append(y)  # a.py:2 in f",
         "len(losses) == 1  # losses.append(y)  # a.py:2 in f", "losses grows in every call",
         "append to losses in its caller"},
        {"tensor 'x' size mismatch at index 2. expected 8, actual 12",
         "tensor 'x' size mismatch at index 3. expected 8, actual 16",
         "x changed size in dimension 2", "mark_dynamic(x, [2, 3])"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct trial trial;
        struct buf *log = trial_begin(&trial);
        add_message(log, "[0/1] ", arena_printf(log->arena, "- 0/0: %s", cases[i][0]).ptr);
        add_message(log, "[0/2] ", arena_printf(log->arena, "- 0/1: %s", cases[i][1]).ptr);
        const struct finding *finding = only_problem(&trial, 2);
        assert_slice(finding->headline, cases[i][2]);
        assert_holds(finding->remedy, cases[i][3]);
        trial_end(&trial);
    }
}

TEST(what_only_resembles_a_root_keeps_its_cause)
{
    static const char *const cases[][2] = {
        {"self.step == 4  # if self.step > 100:  # a.py:2 in f", "module_int"},
        {"(a*b) == 0.25", "condition"},
        {"(n % 2) == 0", "condition"},
        {"len(xs) == 2  # out.append(xs[0])  # a.py:2 in f", "length"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct trial trial;
        struct buf *log = trial_begin(&trial);
        add_message(log, "[0/1] ", arena_printf(log->arena, "- 0/0: %s", cases[i][0]).ptr);
        assert_string_equal(only_problem(&trial, 1)->cause->name, cases[i][1]);
        trial_end(&trial);
    }
}

static void add_library_break(struct buf *log, const char *call, int line)
{
    add_record(log, "[0/0] ", "graph_breaks",
               arena_printf(log->arena,
                            "Graph break in user code at " LIBRARY "a.py:%d\n"
                            "Graph Break Reason: Unsupported call\nUser code traceback:\n"
                            "  File \"a.py\", line 7, in f\n    %s\n"
                            "  File \"" LIBRARY "a.py\", line %d, in g\n    h()\n",
                            line, call, line));
}

static void add_library_recompile(struct buf *log, int frame, const char *function,
                                  const char *reason)
{
    add_set(log, arena_printf(log->arena, "[%d/0] ", frame).ptr, "A: L['x'] == 3");
    add_record(log, arena_printf(log->arena, "[%d/1] ", frame).ptr, "recompiles",
               arena_printf(log->arena,
                            "Recompiling function %s in " LIBRARY "a.py:%d\n- %d/0: %s\n", function,
                            frame, frame, reason));
}

TEST(the_recompiles_below_one_call_of_a_library_are_one_problem)
{
    struct trial trial;
    struct buf *log = trial_begin(&trial);
    add_library_break(log, "self.log('loss', f(y))", 30);
    add_library_recompile(log, 1, "log", "name == 'loss'");
    add_library_recompile(log, 2, "store", "len(results) != 0");
    const struct finding *finding = only_problem(&trial, 2);
    assert_int_equal(finding->at.line, 7);
    assert_holds(finding->remedy, "self.log = torch.compiler.disable(self.log)");
    trial_end(&trial);
}

TEST(a_model_is_never_disabled_and_many_of_its_breaks_are_one_problem)
{
    for (int breaks = 1; breaks <= 3; breaks++) {
        struct trial trial;
        struct buf *log = trial_begin(&trial);
        for (int i = 0; i < breaks; i++)
            add_library_break(log, "y = model(x)", 30 + i);
        add_library_recompile(log, 1, "forward", "n == 3");
        assert_string_equal(only_problem(&trial, 1)->cause->name,
                            breaks == 3 ? "library_model" : "int");
        const problem_vec problems = problems_of(&trial.arena, &trial.sample.findings);
        assert_int_equal(problems.len, 2);
        VEC_EACH (const struct problem, problem, problems)
            assert_false(slice_contains(problem->remedy, "disable"));
        trial_end(&trial);
    }
}

TEST(a_callee_is_named_only_where_the_line_is_one_call)
{
    static const char *const cases[][2] = {
        {"self.log('a', x, on=True)", "self.log"},
        {"a, b = nms(x)  # why", "nms"},
        {"return lib.f(", "lib.f"},
        {"y = f(x) + g(x)", ""},
        {"y = f(x)[0]", ""},
        {"if f(x):", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_slice(call_callee(slice_of(cases[i][0])), cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layers_that_differ_in_their_index_are_one_problem_up_to_the_limit),
        cmocka_unit_test(one_layer_that_fills_its_cache_is_prefill_against_decode),
        cmocka_unit_test(reasons_alone_show_a_root),
        cmocka_unit_test(what_only_resembles_a_root_keeps_its_cause),
        cmocka_unit_test(the_recompiles_below_one_call_of_a_library_are_one_problem),
        cmocka_unit_test(a_model_is_never_disabled_and_many_of_its_breaks_are_one_problem),
        cmocka_unit_test(a_callee_is_named_only_where_the_line_is_one_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
