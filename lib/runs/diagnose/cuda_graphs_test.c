#include "runs/diagnose/problems.h"

#include "runs/diagnose/testing_log.h"

#define SKIP "skipping cudagraphs due to "
#define LOGGED(rank)                                                                               \
    "[rank" #rank "]:W0101 10:00:00.000000 1" #rank " torch/a.py:1] [__cudagraphs] "

/* Each problem as "cause line code;". The chatter makes the reader skim. */
static void assert_problems(const char *log, const char *expected)
{
    struct trial trial;
    struct buf *text = trial_begin(&trial), list = {.arena = &trial.arena};
    add_set(text, "[0/0] ", "EQUALS_MATCH: L['x'] == 1");
    for (int i = 0; i < 3000; i++)
        buf_printf(text, "%sstep %d\n", i == 2500 ? log : "", i);
    const problem_vec problems = cuda_graph_problems(&trial.arena, trial_read(&trial)->run);
    VEC_EACH (const struct problem, problem, problems)
        buf_printf(&list, "%s %u %.*s;", problem->cuda_graph->name, problem->trouble->at.line,
                   SLICE_ARGS(problem->trouble->at.code));
    assert_slice(buf_slice(&list), expected);
    trial_end(&trial);
}

TEST(each_wording_has_its_cause)
{
    static const char *const cases[][2] = {
        {SKIP "mutated inputs (2 instances)\n", "mutated_input 0 ;"},
        {"WARNING:torch._inductor:" SKIP "input mutation\n", "mutated_input 0 ;"},
        {" 3%|#  | 1/30" SKIP "['non-Tensor inputs']\n", "other 0 ;"},
        {SKIP "multiple devices: device(type='cuda', index=0)\n", "several_devices 0 ;"},
        {SKIP "disabling cudagraphs due to incompatible op aten.nonzero.default Found from   File "
              "\"a.py\", line 4, in f\n    y = x.nonzero()\n",
         "incompatible_op 4 y = x.nonzero();"},
        {"skipping cudagraph due to function 3 exceeding max re-recording limit (=128) on "
         "cudagraph "
         "node None due to static input data pointer changed.\n",
         "moving_inputs 0 ;"},
        {"CUDAGraph supports dynamic shapes by recording a new graph for each distinct input size. "
         "We have observed 9 distinct sizes.\n",
         "many_sizes 0 ;"},
        {"a.py:3: UserWarning: Unable to hit fast path of CUDAGraphs because of pending, uninvoked "
         "backwards.\n",
         "pending_backward 0 ;"},
        {"skipping cudagraph due to function 0 exceeding max re-recording limit (=128) on "
         "cudagraph "
         "node 1 due to static input data pointer changed.\n"
         "input name: a. data pointer changed from 1 to 2. input stack trace:   File \"a.py\", "
         "line 7, in f\n    y = self.w * x\n",
         "moving_inputs 7 y = self.w * x;"},
        {LOGGED(0) "input storage mutation (1 instances). Found from:\n" LOGGED(
             0) "   File \"a.py\", line 5, in f\n",
         "mutated_input 5 ;"},
        {"cudagraph partition due to non gpu ops. Found from : \n   File \"a.py\", line 6, in f\n"
         "    x.cpu()\ncudagraph partition into 2 partitions\n",
         "partition 6 x.cpu();"},
        {SKIP "cpu device (a). Found from : \n  0%|  | 0/9" SKIP "multiple device indexes\n",
         "cpu_tensor 0 ;several_devices 0 ;"},
        {"    log(f\"" SKIP "{reason}\")\n", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_problems(cases[i][0], cases[i][1]);
}

TEST(the_line_is_the_innermost_outside_a_library)
{
    assert_problems(SKIP "cpu device (a). Found from : \n"
                         "   File \"a.py\", line 1, in f\n    g()\n"
                         "  File \"a.py\", line 2, in g\n    lib()\n"
                         "  File \"/site-packages/lib.py\", line 3, in lib\n    x.cpu()\n",
                    "cpu_tensor 2 lib();");
}

#define CALLED                                                                                     \
    "Traceback (most recent call last):\n  File \"a.py\", line 9, in <module>\n    step(x)\n"      \
    "  File \"/site-packages/torch/_inductor/cudagraph_trees.py\", line 3, in _record\n    m(x)\n"
#define GENERATED "  File \"/tmp/torchinductor_me/ab/c.py\", line 40, in call\n    b = op(a)\n"
#define FORBIDDEN "RuntimeError: CUDA error: operation not permitted when stream is capturing\n"
#define FAILED                                                                                     \
    "torch.AcceleratorError: CUDA error: operation failed due to a previous error during "         \
    "capture\n"

TEST(an_error_during_a_capture_is_one_problem_at_the_users_innermost_line)
{
    assert_problems(
        CALLED GENERATED
        "  File \"a.py\", line 4, in op\n    n = x.item()\n" FORBIDDEN
        "\nDuring handling of the above exception, another exception occurred:\n\n" CALLED FAILED,
        "forbidden_call 4 n = x.item();");
    assert_problems(CALLED GENERATED FORBIDDEN, "forbidden_call 9 step(x);");
    assert_problems(CALLED FAILED, "forbidden_call 9 step(x);");
}

TEST(the_stacks_of_ranks_may_interleave)
{
    /* clang-format off */
    assert_problems(LOGGED(0) SKIP "cpu device (a). Found from : \n"
                    LOGGED(1) SKIP "mutated inputs. Found from : \n"
                    LOGGED(0) "   File \"a.py\", line 1, in f\n"
                    LOGGED(1) "   File \"a.py\", line 2, in f\n"
                    LOGGED(0) "    one()\n"
                    LOGGED(1) "    two()\n",
                    "cpu_tensor 1 one();mutated_input 2 two();");
    /* clang-format on */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_wording_has_its_cause),
        cmocka_unit_test(the_line_is_the_innermost_outside_a_library),
        cmocka_unit_test(an_error_during_a_capture_is_one_problem_at_the_users_innermost_line),
        cmocka_unit_test(the_stacks_of_ranks_may_interleave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
