#include "base/core/testing.h"

#include "runs/diagnose/problems.h"
#include "runs/diagnose/testing_log.h"

#define LOG "V1225 11:22:49.117000 6916 a.py:5] "
#define BREAKS(id) LOG "[" id "] [__graph_breaks] "
#define RECORD(body, frame, number)                                                                \
    LOG "{" body ", \"frame_id\": " #frame ", \"frame_compile_id\": " #number "}\n"
#define START(name, frame, number)                                                                 \
    RECORD("\"dynamo_start\": {\"stack\": [{\"line\": 1, \"name\": \"m\", \"filename\": 0}, "      \
           "{\"line\": 7, \"name\": \"" name "\", \"filename\": 0}]}",                             \
           frame, number)
#define END(fields, frame, number) RECORD("\"compilation_metrics\": {" fields "}", frame, number)
#define TOOK(seconds) "\"duration_us\": 1, \"entire_frame_compile_time_s\": " #seconds
#define TRACEBACK                                                                                  \
    "Traceback (most recent call last):\n  File \"/p/a.py\", line 9, in main\n    f(x)\n"
#define RAISED                                                                                     \
    TRACEBACK "torch._dynamo.exc.BackendCompilerFailed: backend='b' raised:\nValueError: no\n"

static const struct run *read_run(struct trial *trial, const char *text)
{
    buf_text(trial_begin(trial), text);
    assert_true(sample_read(&trial->sample, buf_slice(&trial->log)));
    return &trial->sample.run;
}

/* A line for each compile, and then for each break. */
static void assert_run(const char *text, const char *expected)
{
    struct trial trial;
    const struct compiles *compiles = &read_run(&trial, text)->compiles;
    struct buf out = {.arena = &trial.arena};
    for (size_t i = 0; i < compiles->all.len; i++) {
        const struct frame_compile *compile = &compiles->all.at[i];
        buf_printf(&out, "[%.*s] %.*s %s", SLICE_ARGS(compile->origin.compile_id),
                   SLICE_ARGS(compile->function.name), compile_result_name(compile->result));
        if (compile->result > RESULT_UNFINISHED) {
            buf_printf(&out, " at %u: ", trouble_place(&compile->trouble)->line);
            buf_add(&out, compile_error(out.arena, compile));
        }
        buf_byte(&out, '\n');
    }
    for (size_t i = 0; i < compiles->breaks.len; i++) {
        const struct graph_break *entry = &compiles->breaks.at[i];
        buf_printf(&out, "%zux %.*s:%u %.*s|%.*s\n", entry->compiles.len,
                   SLICE_ARGS(entry->trouble.at.file), entry->trouble.at.line,
                   SLICE_ARGS(entry->trouble.reason), SLICE_ARGS(entry->trouble.hint));
    }
    assert_slice(buf_slice(&out), expected);
    trial_end(&trial);
}

/* clang-format off */
#define ARTIFACT(name) RECORD("\"artifact\": {\"name\": \"" name "\"}, \"has_payload\": \"0\"", 0, 0)

TEST(a_backward_graph_that_failed_fails_a_compile_that_ends_well)
{
    assert_run(START("f", 0, 0)
               ARTIFACT("eager_compile_backwards_failure")
               "\tTraceback (most recent call last):\n\t\n"
               "\t  File \"/p/b.py\", line 3, in lower\n\t    fail()\n\t\n"
               "\tKeyError: cos\n"
               END(TOOK(1), 0, 0),
               "[0/0] f failed at 0: KeyError: cos (in the backward graph)\n");
}

TEST(an_error_of_the_backend_among_the_breaks_skips_the_function)
{
    struct trial trial;
    const struct run *run = read_run(&trial,
        START("f", 0, 0)
        ARTIFACT("dynamo_graph_break_reason")
        "\tWON'T CONVERT f /p/a.py line 7\n"
        "\ttorch._subclasses.fake_tensor.DataDependentOutputException: aten.item\n"
        END(TOOK(1) ", \"co_name\": \"f\", \"guard_count\": null, \"ir_count\": null", 0, 0));
    assert_int_equal(run->files.docs[0].unknown.count, 0);
    assert_int_equal(run->compiles.all.at[0].result, RESULT_SKIPPED);
    assert_slice(run->compiles.all.at[0].trouble.reason, "aten.item");
    trial_end(&trial);
    assert_run(START("f", 0, 0)
               ARTIFACT("dynamo_graph_break_reason")
               "\tWON'T CONVERT f /p/a.py line 7\n"
               END(TOOK(1) ", \"fail_type\": \"Unsupported\", \"fail_reason\": \"no\"", 0, 0),
               "[0/0] f failed at 0: Unsupported: no\n");
}

TEST(a_rank_finds_the_files_that_were_numbered_without_a_rank)
{
    struct trial trial;
    const struct run *run = read_run(&trial,
        LOG "{\"str\": [\"/p/a.py\", 0]}\n"
        RECORD("\"dynamo_start\": {\"stack\": [{\"line\": 7, \"name\": \"f\", \"filename\": 0}]}, "
               "\"rank\": 1", 0, 0));
    assert_slice(run->compiles.all.at[0].function.file, "/p/a.py");
    trial_end(&trial);
}

#define CAPTURE(capture, frame) \
    RECORD("\"dynamo_start\": {\"stack\": []}, \"compiled_autograd_id\": " #capture, frame, 0)

TEST(each_later_capture_of_compiled_autograd_is_one_recompile)
{
    struct trial trial;
    const struct run *run =
        read_run(&trial, CAPTURE(0, 0) CAPTURE(0, 1) CAPTURE(1, 2) CAPTURE(1, 3) CAPTURE(2, 4));
    assert_int_equal(run->recompiles.len, 2);
    assert_int_equal(run->history.recompiles.at[0].frame, run->history.recompiles.at[1].frame);
    assert_holds(trial.sample.findings.at[0].headline, "compiled autograd");
    trial_end(&trial);
}

TEST(a_break_counts_once_in_each_compile)
{
    assert_run(BREAKS("0/0") "Graph break in user code at /p/a.py:7\n"
               BREAKS("0/0") "Graph Break Reason: Encountered graph break when tracing CALL:\n"
               BREAKS("0/0") "\n"
               BREAKS("0/0") "Bad call\n"
               BREAKS("0/0") "  Hint: This graph break is fundamental - give up.\n"
               BREAKS("0/0") "  Hint: Call less.\n"
               BREAKS("0/0_1") "Graph break in user code at /p/a.py:7\n"
               BREAKS("0/1") "Graph break (user stack suppressed due to duplicate graph break) in user code at /p/a.py:7\n",
               "[0/0]  compiled\n[0/1]  compiled\n2x /p/a.py:7 Bad call|Call less.\n");
}

TEST(a_break_is_read_in_older_wordings_and_without_prefixes)
{
    assert_run(BREAKS("0/0") "Graph break: call_function print from user code at:\n"
               "  File \"/p/a.py\", line 2, in f\n    g()\n  File \"/p/b.py\", line 3, in g\n    print()\n",
               "[0/0]  compiled\n1x /p/b.py:3 call_function print|\n");
    assert_run("Graph break: skip: from user code at:\n  File \"/p/a.py\", line 2, in f\n    g()\n"
               TRACEBACK "torch._dynamo.exc.Unsupported: in a try\n",
               "1x /p/a.py:2 in a try|\n");
}

TEST(the_notice_of_item_yields_to_the_break_itself)
{
    assert_run(LOG "[0/0] Graph break from `Tensor.item()`, consider setting:\n"
               LOG "[0/0] Graph break: from user code at:\n"
               LOG "[0/0]   File \"/p/a.py\", line 2, in f\n"
               BREAKS("0/0") "Graph break in user code at /p/a.py:2\n"
               BREAKS("0/0") "Graph Break Reason: item\n",
               "[0/0]  compiled\n1x /p/a.py:2 item|\n");
}

TEST(the_messages_of_two_ranks_may_interleave)
{
    assert_run("[rank0]:" BREAKS("0/0") "Graph break in user code at /p/a.py:1\n"
               "[rank1]:" BREAKS("0/0") "Graph break in user code at /p/a.py:2\n"
               "step 1\n"
               "[rank0]:" BREAKS("0/0") "Graph Break Reason: one\n"
               "[rank1]:" BREAKS("0/0") "Graph Break Reason: two\n",
               "[0/0]  compiled\n[0/0]  compiled\n1x /p/a.py:1 one|\n1x /p/a.py:2 two|\n");
}

TEST(only_the_compilers_uncaught_errors_are_failures)
{
    assert_run(LOG "Traceback (most recent call last):\n" LOG "torch._dynamo.exc.Unsupported: caught\n"
               TRACEBACK "ValueError: the program's own\n"
               TRACEBACK "torch._dynamo.exc.Unsupported: inner\n\n"
               "The above exception was the direct cause of the following exception:\n\n" RAISED,
               "[]  raised at 9: BackendCompilerFailed: backend='b' raised: ValueError: no\n");
    assert_run(LOG "WON'T CONVERT f /p/a b.py line 4\n" LOG "Traceback (most recent call last):\n"
               LOG "  File \"/p/c.py\", line 1, in g\n" LOG "    assert x\n" LOG "AssertionError: x\n",
               "[] f suppressed at 0: AssertionError: x\n");
}

TEST(an_operators_own_error_comes_before_its_arguments)
{
    assert_run("torch._dynamo.exc.TorchRuntimeError: Failed running mm(*(a, b), **{}):\nno fit\n",
               "[]  raised at 0: TorchRuntimeError: no fit\n");
}

TEST(a_compile_is_found_among_those_of_its_id)
{
    struct trial trial;
    const struct run *run = read_run(&trial, START("f", 0, 0) END(TOOK(1), 0, 0) "\n"
                                             START("g", 0, 0) END(TOOK(1), 0, 0));
    for (uint32_t line = 1; line < 8; line++)
        assert_ptr_equal(compiles_find(&run->compiles, run->files.docs[0].name, line,
                                       &run->compiles.all.at[0].origin), &run->compiles.all.at[line > 2]);
    trial_end(&trial);
}

TEST(an_error_at_the_limit_belongs_to_the_warning_before_it)
{
    assert_run(LOG "[0/8] torch._dynamo hit config.recompile_limit (8)\n"
               LOG "[0/8]    function: 'f' (/p/a.py:1)\n"
               TRACEBACK "torch._dynamo.exc.FailOnRecompileLimitHit: Hard failure\n",
               "[0/8] f raised at 9: FailOnRecompileLimitHit: Hard failure\n");
}

TEST(each_message_is_found_after_chatter)
{
    static const char *const messages[] = {
        "Graph break in user code at a.py:1\n", "WON'T CONVERT f a.py line 1\n",
        "torch._dynamo.exc.Unsupported: x\n", TRACEBACK "torch.export.Error: x\n",
        LOG "[0/1] [__graph_code] TRACED GRAPH\n",
        "Current thread 0x7f (most recent call first):\n  File \"convert_frame.py\", line 1 in f\n"};
    for (size_t i = 0; i < COUNT_OF(messages); i++) {
        struct trial trial;
        struct buf *log = trial_begin(&trial);
        for (size_t line = 0; line < 6000; line++)
            buf_text(log, line == 5000 ? messages[i] : "step 1: loss 0.25\n");
        assert_true(sample_read(&trial.sample, buf_slice(log)));
        assert_int_equal(trial.sample.run.files.docs[0].events.len, 1);
        assert_int_equal(trial.sample.run.files.docs[0].events.at[0]->line, 5001);
        trial_end(&trial);
    }
}

TEST(a_trace_may_reuse_an_id_or_lack_a_start_or_an_end)
{
    assert_run(START("f", 0, 0) END(TOOK(1), 0, 0)
               END(TOOK(1) ", \"fail_type\": \"RecompileLimitExceeded\"", 0, 1)
               START("g", 0, 0) END("\"fail_type\": \"<class 'a.Oops'>\", \"fail_reason\": \"x\\ny\"", 0, 0)
               START("h", 1, 0),
               "[0/0] f compiled\n[0/1] f limit\n[0/0] g failed at 0: Oops: x\n[1/0] h unfinished\n");
}

TEST(an_old_trace_shows_a_break_by_its_continuation)
{
    assert_run(LOG "{\"str\": [\"/p/a.py\", 0]}\n"
               START("f", 0, 0) END("\"restart_reasons\": [\"print\"]", 0, 0)
               START("torch_dynamo_resume_in_f_at_7", 1, 0) END("\"a\": 1", 1, 0),
               "[0/0] f compiled\n[1/0] torch_dynamo_resume_in_f_at_7 compiled\n1x /p/a.py:7 print|\n");
    assert_run(LOG "{\"str\": [\"/p/a.py\", 0]}\n"
               START("f", 0, 0) END("\"restart_reasons\": [\"print\"]", 0, 0),
               "[0/0] f compiled\n1x /p/a.py:0 print|\n");
}

TEST(a_nested_compile_ends_with_the_one_around_it)
{
    assert_run(START("f", 0, 0) START("g", 1, 0) START("h", 2, 0)
               RECORD("\"artifact\": {\"name\": \"dynamo_error\"}", 2, 0) END(TOOK(1), 0, 0)
               START("i", 3, 0) START("j", 4, 0),
               "[0/0] f compiled\n[1/0] g compiled\n[2/0] h failed at 0: it raised inside another compile\n"
               "[3/0] i unfinished\n[4/0] j unfinished\n");
}

#define BREAK(frame) \
    RECORD("\"artifact\": {\"name\": \"dynamo_graph_break_reason\"}, \"has_payload\": \"0\"", frame, 0) \
    "\tGraph break in user code at /p/a.py:8\n\tGraph Break Reason: print\n"
#define GUARDS(frame) \
    RECORD("\"dynamo_cpp_guards_str\": {}, \"has_payload\": \"0\"", frame, 0) \
    "\tTREE_GUARD_MANAGER:\n\t+- RootGuardManager\n\t| +- GLOBAL_STATE: ___check_global_state()\n\t\n"

TEST(a_nested_compile_with_a_break_and_no_guards_was_skipped)
{
    assert_run(START("f", 0, 0) START("g", 1, 0) BREAK(1) START("h", 2, 0) BREAK(2) GUARDS(2)
               GUARDS(0) END(TOOK(1), 0, 0),
               "[0/0] f compiled\n[1/0] g skipped\n[2/0] h compiled\n2x /p/a.py:8 print|\n");
}

#define NO_GRAPH "\"co_name\": \"f\", \"guard_count\": null, "

TEST(a_frame_without_a_graph_was_skipped_unless_it_has_no_operators)
{
    assert_run(START("f", 0, 0) END(NO_GRAPH TOOK(1) ", \"ir_count\": 3", 0, 0)
               START("f", 1, 0) END(NO_GRAPH TOOK(1) ", \"ir_count\": null", 1, 0)
               START("f", 2, 0) BREAK(2)
               END(NO_GRAPH TOOK(1) ", \"ir_count\": 9", 2, 0),
               "[0/0] f compiled\n[1/0] f skipped\n[2/0] f skipped\n1x /p/a.py:8 print|\n");
    assert_run(START("f", 0, 0) END(NO_GRAPH "\"a\": 1", 0, 0), "[0/0] f skipped\n");
}

TEST(a_bad_record_costs_only_itself)
{
    struct trial trial;
    const struct run *run = read_run(&trial,
        START("f", 0, 0) LOG "{\"compilation_metrics\": {\"co_name\": \"cut\n"
        LOG "{\"novelty\": {}, \"has_payload\": \"0\"}\n\tGraph break in user code at a.py:1\n"
        END("\"co_name\": \"a\" \"b\"", 0, 0) LOG "{\"chromium_event\": {}, \"fra\n" END(TOOK(2), 0, 0));
    assert_int_equal(run->files.docs[0].corrupt.count, 3);
    assert_int_equal(run->files.docs[0].corrupt.first_line, 2);
    assert_int_equal(run->files.docs[0].unknown.count, 1);
    assert_int_equal(run->compiles.all.len + run->compiles.breaks.len, 1);
    assert_false(compile_failed(&run->compiles.all.at[0]));
    trial_end(&trial);
}

TEST(phases_do_not_overlap_and_caches_are_counted)
{
    struct trial trial;
    const struct run_totals totals = read_run(&trial,
        START("f", 0, 0)
        RECORD("\"artifact\": {\"name\": \"fx_graph_cache_hit\", \"encoding\": \"json\"}", 0, 0)
        END(TOOK(15) ", \"backend_compile_time_s\": 14, \"inductor_compile_time_s\": 12, \"code_gen_time_s\": 8", 0, 0)
        RECORD("\"bwd_compilation_metrics\": {\"backward_cumulative_compile_time_us\": 16000000}", 0, 0))->totals;
    for (int phase = 0; phase < TIME_PHASES; phase++)
        assert_int_equal((int)totals.phases[phase], 1 << phase);
    assert_int_equal((int)totals.seconds, 31);
    assert_int_equal(totals.caches[CACHE_FX_GRAPH][CACHE_HIT], 1);
    trial_end(&trial);
}

#define REASON(text, frame, number)                                                                \
    RECORD("\"artifact\": {\"name\": \"recompile_reasons\"}, \"has_payload\": \"0\"", frame, number) \
    "\t[\n\t\"" text "\"\n\t]\n"

TEST(failures_lead_the_problems_and_then_seconds)
{
    struct trial trial;
    read_run(&trial,
        START("f", 0, 0)
        RECORD("\"create_symbol\": {\"symbol\": \"s7\", \"val\": \"4\", \"source\": \"L['x'].size()[0]\"}", 0, 0)
        RECORD("\"guard_added_fast\": {\"expr\": \"s77 > 1\", \"user_stack\": [{\"line\": 3}], \"stack\": []}", 0, 0)
        RECORD("\"guard_added_fast\": {\"expr\": \"s7 < 5\", \"user_stack\": [{\"line\": 3}], \"stack\": []}", 0, 0)
        END(TOOK(1), 0, 0)
        REASON("0/0: n == 1", 0, 1) END(TOOK(1), 0, 1) REASON("0/1: n == 2", 0, 2) END(TOOK(1), 0, 2)
        REASON("0/0: x.size()[0] < 5  # if len(x) < 5:  # a.py:3 in f", 0, 3) END(TOOK(3), 0, 3)
        END(TOOK(0) ", \"fail_type\": \"Oops\"", 1, 0));
    const problem_vec problems = problems_of(&trial.arena, &trial.sample.findings);
    assert_int_equal(problems.len, 3);
    assert_int_equal(problems.at[0].kind, PROBLEM_FAILURE);
    assert_int_equal((int)problems.at[1].seconds, 3);
    assert_non_null(problems.at[1].shape);
    assert_slice(problems.at[1].shape->text, "s7 < 5");
    assert_int_equal((int)problems.at[2].seconds, 2);
    trial_end(&trial);
}
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_backward_graph_that_failed_fails_a_compile_that_ends_well),
        cmocka_unit_test(an_error_of_the_backend_among_the_breaks_skips_the_function),
        cmocka_unit_test(a_rank_finds_the_files_that_were_numbered_without_a_rank),
        cmocka_unit_test(each_later_capture_of_compiled_autograd_is_one_recompile),
        cmocka_unit_test(a_break_counts_once_in_each_compile),
        cmocka_unit_test(a_break_is_read_in_older_wordings_and_without_prefixes),
        cmocka_unit_test(the_notice_of_item_yields_to_the_break_itself),
        cmocka_unit_test(the_messages_of_two_ranks_may_interleave),
        cmocka_unit_test(only_the_compilers_uncaught_errors_are_failures),
        cmocka_unit_test(an_operators_own_error_comes_before_its_arguments),
        cmocka_unit_test(a_compile_is_found_among_those_of_its_id),
        cmocka_unit_test(an_error_at_the_limit_belongs_to_the_warning_before_it),
        cmocka_unit_test(each_message_is_found_after_chatter),
        cmocka_unit_test(a_trace_may_reuse_an_id_or_lack_a_start_or_an_end),
        cmocka_unit_test(an_old_trace_shows_a_break_by_its_continuation),
        cmocka_unit_test(a_nested_compile_ends_with_the_one_around_it),
        cmocka_unit_test(a_nested_compile_with_a_break_and_no_guards_was_skipped),
        cmocka_unit_test(a_frame_without_a_graph_was_skipped_unless_it_has_no_operators),
        cmocka_unit_test(a_bad_record_costs_only_itself),
        cmocka_unit_test(phases_do_not_overlap_and_caches_are_counted),
        cmocka_unit_test(failures_lead_the_problems_and_then_seconds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
