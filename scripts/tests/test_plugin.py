"""pytest --graphdiff and python -m graphdiff, on tests that know nothing of either."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import unittest

from support.goldens import GoldenTest, graph, strings
from support.samples import ROOT

PYTEST = subprocess.run([ROOT / "scripts/package/python_with", "pytest,xdist"], capture_output=True,
                        text=True, check=False).stdout.strip()
HEAD = """\
import unittest
from expecttest import Expect, assert_expected_inline
from torch.testing._internal.common_utils import TestCase
from scratch_graphs import *
"""
GRAPHS = f"SIN, RENAMED, COS, TAN = {graph(), graph(name='z'), graph('cos'), graph('tan')!r}\n"
SIN = repr(graph())
EVERY_FORM = f"""
ELSEWHERE = Expect({SIN})
class T(TestCase):
    def test_method(self):
        self.assertExpectedInline(ACTUAL, {SIN})
    def test_function(self):
        assert_expected_inline(ACTUAL, {SIN})
    def test_object(self):
        ELSEWHERE.assert_expected(ACTUAL)
    def check(self, actual, expect):
        self.assertExpectedInline(actual, expect, skip=1)
    def test_helper(self):
        self.check(ACTUAL, {SIN})
    def test_filtered(self):
        self.assertExpectedInline(ACTUAL, {"# old" + chr(10) + graph()!r}, ignore_comments=True)
    def test_file(self):
        self.assertExpected(ACTUAL)
"""
ALIAS = "version: 1\naliases: {torch.sin: torch.cos}\n"


class RunnerTest(GoldenTest):
    def setUp(self):
        super().setUp()
        # Hidden, since pytest fails to collect a folder in which another worker's files vanish.
        temporary = self.folder / ".tmp"
        temporary.mkdir()
        self.variables = {
            "PYTHONPATH": f"{ROOT}/scripts/python:{ROOT}/scripts/tests/stand_ins",
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_PLUGINS": "pytest_graphdiff",
            "TMPDIR": str(temporary)}

    def write_tests(self, body, actual="COS"):
        self.write({"scratch_graphs.py": f"{GRAPHS}ACTUAL = {actual}\n",
                    "expect/T.test_file.expect": graph()})
        return self.put("test_t.py", f"{HEAD}{body}\nif __name__ == '__main__': unittest.main()\n")

    def command(self, *words, status=0, accept=False, stdin=""):
        settings = [f"{name}={value}" for name, value in self.variables.items()]
        return self.finish(self.start("env", *settings, *words, accept=accept), status, stdin)

    def review(self, output, answers):
        line = re.search(r"^  (\S*graphdiff .* --review)$", output, re.M)[1]
        self.command(*shlex.split(line), stdin=answers)

    def assert_all_are(self, file, text):
        self.assertEqual([each for each in strings(file.read_bytes()) if "\n" in each], [text] * 5)
        self.assertEqual((self.folder / "expect/T.test_file.expect").read_text(), text)


class UnittestTests(RunnerTest):
    def run_tests(self, *words, **how):
        return self.command(sys.executable, "-m", "graphdiff", *(words or ["test_t.py"]), **how)

    def test_renamed_goldens_pass_are_counted_and_keep_their_bytes(self):
        file = self.write_tests(EVERY_FORM, "RENAMED")
        before = file.read_bytes()
        self.assertIn("failures=6", self.command(sys.executable, "test_t.py", status=1))
        self.assertIn("6 goldens passed only because names", self.run_tests(accept=True))
        self.assertEqual(file.read_bytes(), before)
        self.assertIn("1 golden passed only", self.run_tests("test_t.py", "-k", "helper"))
        self.assertIn("6 goldens passed only", self.run_tests("-m", "unittest", "test_t"))

    def test_a_reordered_golden_is_not_said_to_be_only_renamed(self):
        lines = ["    a = torch.ops.aten.sin.default(x)\n",
                 "    b = torch.ops.aten.cos.default(x)\n"]
        golden, actual = (f"def forward(self, x):\n{''.join(order)}    return (a, b)"
                          for order in (lines, lines[::-1]))
        self.write_tests(f"class T(TestCase):\n    def test_a(self):\n"
                         f"        self.assertExpectedInline(ACTUAL, {golden!r})",
                         repr(actual.replace("x", "y")))
        self.assertIn("same program in other text", self.run_tests("--unordered", "test_t.py"))

    def test_equivalent_goldens_pass_keep_their_bytes_and_are_listed_on_request(self):
        respelled = graph().replace("torch.sin", "torch.ops.aten.sin")
        file = self.write_tests(EVERY_FORM, repr(respelled))
        before = file.read_bytes()
        self.assertIn("6 goldens: 6 harmless", self.run_tests(status=1))
        output = self.run_tests("--equivalent", "test_t.py", accept=True)
        self.assertIn("6 goldens passed as another program that is proved equivalent (spelling: 6)",
                      output)
        self.assertNotIn("test_t.py:", output)
        self.assertEqual(file.read_bytes(), before)
        output = self.run_tests("--equivalent", "--explain", "test_t.py")
        self.assertIn("  expect/T.test_file.expect  spelling\n", output)
        self.assertEqual(len(re.findall(r"^  test_t.py:\d+  spelling$", output, re.M)), 5)

    def test_changed_goldens_fail_until_the_printed_command_accepts_them(self):
        file = self.write_tests(EVERY_FORM)
        output = self.run_tests(status=1)
        self.assertIn("failures=6", output)
        self.review(output, "a\n")
        self.assert_all_are(file, graph("cos"))
        self.assertNotIn("graphdiff", self.run_tests())

    def test_a_failing_golden_takes_one_process(self):
        self.write_tests(EVERY_FORM)
        self.put("counting", '#!/bin/sh\necho "$*" >> runs\nexec graphdiff "$@"\n').chmod(0o755)
        self.variables["GRAPHDIFF"] = "./counting"
        self.assertIn("failures=6", self.run_tests(status=1))
        # Besides, it checks the version and the options, and prints the summary.
        self.assertEqual(len((self.folder / "runs").read_text().splitlines()), 6 + 3)

    def test_the_options_of_the_report_change_no_verdict(self):
        for option in "--quiet", "--format=github", "--format=side":
            self.write_tests(EVERY_FORM)
            self.assertIn("failures=6", self.run_tests(option, "test_t.py", status=1))
            self.write_tests(EVERY_FORM, "RENAMED")
            self.run_tests(option, "test_t.py")

    def test_node_metadata_counts(self):
        def annotated(stream):
            comment = f" Annotation: {{'stream': {stream}}}" if stream else ""
            return ("class GraphModule(torch.nn.Module):\n    def forward(self, x):\n"
                    f"        #{comment} No stacktrace found for following nodes\n"
                    "        y = torch.sin(x);  x = None\n        return y\n")

        body = ("class T(TestCase):\n    def test_a(self):\n"
                f"        self.assertExpectedInline(ACTUAL, {annotated(1)!r})")
        renamed = annotated(1).replace(" y", " z")
        for actual, status in [(renamed, 0), (annotated(2), 1), (annotated(None), 1)]:
            self.write_tests(body, repr(actual))
            self.assertEqual("stream" in self.run_tests(status=status), status == 1)

    def test_a_log_of_the_run_is_enough_to_accept_them(self):
        file = self.write_tests(EVERY_FORM)
        self.graphdiff("--from-log", "-", "--accept", stdin=self.run_tests(status=1))
        self.assert_all_are(file, graph("cos"))

    def test_the_variable_accepts_unless_it_is_0(self):
        file = self.write_tests(EVERY_FORM)
        self.variables["EXPECTTEST_ACCEPT"] = "0"
        self.assertIn("failures=6", self.run_tests(status=1))
        self.variables["EXPECTTEST_ACCEPT"] = "1"
        self.run_tests()
        self.assert_all_are(file, graph("cos"))

    def test_plain_text_is_compared_by_expecttest_whatever_the_options(self):
        self.put("rules.yaml", "version: 1\nscrub: [{pattern: one, replace: two}]\n")
        file = self.write_tests(r"""
class T(TestCase):
    def test_line_end(self): self.assertExpectedInline("a\r\nb", "a\nb")
    def test_mark(self): Expect("a").assert_expected("\ufeffa")
    def test_scrub(self): self.assertExpectedInline("one", "two")
    def test_binary(self): self.assertExpectedInline("a\0", "b\0")
    def test_number(self): assert_expected_inline(1, "1")
    def test_file(self): self.assertExpected("a\r\n")
    def test_same(self): self.assertExpectedInline("a\0", "a\0")
""")
        self.put("expect/T.test_file.expect", "a\n")
        for options in [], ["--rules=rules.yaml"], ["--only=graphs"]:
            output = self.run_tests(*options, "test_t.py", status=1)
            self.assertEqual(output.count("AssertionError: compared as text"), 6, output)
            self.assertIn("failures=6)", output)
        self.run_tests("--rules=rules.yaml", "test_t.py", "-k", "scrub", accept=True)
        self.assertEqual(strings(file.read_bytes()).count("one"), 2)

    def test_generated_code_is_a_program_and_counts_beside_a_graph_in_a_log(self):
        listing = (ROOT / "testdata/kernels/cond-2.14.txt").read_text(encoding="utf-8")
        log = "".join(f"V0101 00:00:00.000000 1 torch/a.py:1] [0/0] [__{name}] {line}\n"
                      for name, text in (("graph_code", graph()), ("output_code", listing))
                      for line in text.strip().split("\n"))
        body = "class T(TestCase):\n    def test_a(self): self.assertExpectedInline(ACTUAL, {!r})"
        self.write_tests(body.format(listing), repr(listing.replace("buf", "buf1")))
        self.assertIn("1 golden passed only because names", self.run_tests())
        for golden in listing, log:
            self.write_tests(body.format(golden), repr(golden.replace("float32", "float64")))
            self.run_tests(status=1)

    def test_a_changed_message_fails_in_a_log_and_in_a_recompile(self):
        prefix = "V0101 00:00:00.000000 1 torch/a.py:1] [0/0] "
        log = "".join(f"{prefix}[__graph_code] {line}\n" for line in graph().split("\n"))
        log += f"{prefix}in old.py\n"
        recompile = ("Recompiling function f in old.py:1\n"
                     "    triggered by the following guard failure(s):\n    - 0/0: n == 1")
        file = self.write_tests("class T(TestCase):\n" + "".join(f"""
    def test_{i}(self):
        self.assertExpectedInline(ACTUAL[{i}], {text!r})
""" for i, text in enumerate([log, recompile])), repr([log, recompile]).replace("old", "new"))
        before = file.read_bytes()
        output = self.run_tests(status=1)
        self.assertEqual(output.count("AssertionError: compared as text"), 2, output)
        self.review(output, "a\n")
        self.run_tests()
        file.write_bytes(before)
        self.run_tests(accept=True)
        self.assertEqual(strings(file.read_bytes())[:2],
                         [text.replace("old", "new") for text in (log, recompile)])

    def test_substitutions_stacks_and_a_test_s_own_equality_still_hold(self):
        self.write_tests(f"""
class T(TestCase):
    def test_substituted(self):
        self.substituteExpected("cos", "sin")
        self.assertExpectedInline(COS + "\\nException raised from f", {graph(name="z")!r})
    def test_lenient(self):
        assert_expected_inline(COS, SIN, assert_eq=lambda *texts, msg: None)
""")
        self.run_tests()

    def test_an_expect_that_was_changed_or_copied_is_compared_but_not_accepted(self):
        file = self.write_tests(f"""
import copy
class T(TestCase):
    def test_changed(self):
        golden = Expect({SIN})
        golden.expected = COS
        golden.assert_expected(SIN)
    def test_copied(self):
        golden = copy.copy(Expect(skip=0, expected={SIN}))
        golden.assert_expected(RENAMED)
        golden.assert_expected(COS)
""")
        before = file.read_bytes()
        self.assertEqual(self.run_tests(status=1).count("Error: the golden differs"), 2)
        self.assertEqual(self.run_tests(status=1, accept=True).count("Error: "), 2)
        self.assertEqual(file.read_bytes(), before)

    def test_only_the_failures_that_count_are_offered_for_review(self):
        file = self.write_tests(f"""
class T(TestCase):
    @unittest.expectedFailure
    def test_known(self):
        self.assertExpectedInline(TAN, {SIN})
    def test_caught(self):
        with self.assertRaises(AssertionError):
            self.assertExpectedInline(TAN, {SIN})
    def test_part(self):
        with self.subTest():
            self.assertExpectedInline(COS, {SIN})
    def test_plain(self):
        self.assertExpectedInline(COS, "")
""")
        self.review(self.run_tests(status=1), "y\ny\n")
        self.assertEqual(strings(file.read_bytes())[:4], [graph()] * 2 + [graph("cos")] * 2)

    def test_a_test_that_dynamo_resumed_can_be_reviewed(self):
        file = self.write_tests(f"""
class T(TestCase):
    def test_a(self):
        self.assertExpectedInline(COS, {SIN})
    test_a.__code__ = test_a.__code__.replace(co_name="torch_dynamo_resume_in_test_a_at_8")
""")
        self.review(self.run_tests(status=1), "y\n")
        self.assertEqual(strings(file.read_bytes())[0], graph("cos"))

    def test_trouble_is_said_before_any_test_runs(self):
        self.write_tests(EVERY_FORM, "SIN")
        self.assertIn("no such file", self.run_tests("test_u.py", status=2))
        self.assertIn("name a file", self.run_tests("--unordered", status=2))
        self.assertIn("--sorted", self.run_tests("--sorted", "test_t.py", status=2))
        self.assertIn("no option of a", self.run_tests("--ranks", "test_t.py", status=2))
        self.assertIn("EXPECTTEST_ACCEPT=1", self.run_tests("--accept", "test_t.py", status=2))
        self.variables["GRAPHDIFF"] = "absent"
        self.assertIn("cannot run absent", self.run_tests(status=2))
        self.put("other", "#!/bin/sh\necho graphdiff 0.0.1\n").chmod(0o755)
        self.variables["GRAPHDIFF"] = "./other"
        self.assertIn("'graphdiff 0.0.1'", self.run_tests(status=2))

    def test_the_program_that_came_with_the_module_is_preferred_to_that_on_path(self):
        self.write_tests(EVERY_FORM, "RENAMED")
        site = self.folder / "env/lib/python3/site-packages"
        shutil.copytree(ROOT / "scripts/python/graphdiff", site / "graphdiff")
        self.put("env/bin/graphdiff", "#!/bin/sh\necho its own\n").chmod(0o755)
        self.variables["PYTHONPATH"] = f"{site}:{ROOT}/scripts/tests/stand_ins"
        self.assertIn("'its own'", self.run_tests(status=2))
        self.variables["GRAPHDIFF"] = shutil.which("graphdiff")
        self.run_tests()


@unittest.skipUnless(PYTEST, "no Python has pytest and xdist; scripts/bootstrap test installs them")
class PytestTests(RunnerTest):
    def pytest(self, *words, **how):
        return self.command(PYTEST, "-m", "pytest", "-p", "xdist.plugin", *words, **how)

    def test_unless_it_is_asked_for_it_does_and_imports_nothing(self):
        self.write_tests(EVERY_FORM + """
def test_imports():
    import sys
    assert "pytest_graphdiff" in sys.modules and "graphdiff" not in sys.modules
""", "RENAMED")
        self.assertIn("6 failed, 1 passed", self.pytest(status=1))
        self.put("pytest.ini", "[pytest]\ngraphdiff = true\n")
        self.assertIn("6 failed, 1 passed", self.pytest("--no-graphdiff", status=1))

    def test_the_configuration_gives_options_and_rules(self):
        self.write_tests(EVERY_FORM)
        self.write({"rules.yaml": ALIAS, "sub/conftest.py": "",
                    "pytest.ini": "[pytest]\ngraphdiff = true\ngraphdiff_rules = rules.yaml\n"})
        self.folder /= "sub"
        self.assertRegex(self.pytest(".."), r"6 goldens passed as the same .*\(rule .*: 6\)")
        self.assertIn("--sorted", self.pytest("..", "-o", "graphdiff_options=--sorted", status=4))

    def test_a_rule_s_assertion_holds_for_an_identical_golden(self):
        self.write_tests(EVERY_FORM, "SIN")
        self.put("rules.yaml", "version: 1\nassert: [{operator: torch.sin, count: 0}]\n")
        output = self.pytest("--graphdiff", "-o", "graphdiff_rules=rules.yaml", status=1)
        self.assertIn("6 failed", output)

    def test_a_name_that_conftest_imports_is_replaced_too(self):
        self.put("conftest.py", "from expecttest import assert_expected_inline as check\n")
        self.write_tests("def test_a():\n    __import__('conftest').check(RENAMED, SIN)")
        self.pytest("--graphdiff")

    def test_a_copy_of_a_checkout_is_accepted_into_itself(self):
        self.variables["PYTHONDONTWRITEBYTECODE"] = ""
        top = self.folder
        self.folder = top / "original"
        original = self.write_tests(EVERY_FORM)
        self.pytest("--graphdiff", status=1)
        before = original.read_bytes()
        for name in "reviewed", "accepted":
            self.folder = shutil.copytree(top / "original", top / name)
            if name == "reviewed":
                self.review(self.pytest("--graphdiff", status=1), "a\n")
            self.pytest("--graphdiff", accept=name == "accepted")
            self.assert_all_are(self.folder / "test_t.py", graph("cos"))
        self.assertEqual(original.read_bytes(), before)

    def test_workers_report_to_one_summary_whose_command_mends_the_tests(self):
        file = self.write_tests(EVERY_FORM + """
import pytest
def test_renamed(): assert_expected_inline(RENAMED, SIN)
@pytest.mark.xfail
def test_known(): assert_expected_inline(TAN, SIN)
""")
        output = self.pytest("--graphdiff", "--graphdiff-explain", "-n2", "--tb=no", status=1)
        ours = re.search(r"^=+ graphdiff =+$(.*?)^=+ ", output, re.M | re.S)[1]
        self.assertIn("6 goldens: 6 changed", ours)
        self.assertIn("1 golden passed only because names were ignored", ours)
        self.assertRegex(ours, r"\n  test_t.py:\d+  names\n")
        self.assertEqual(ours.count("y = torch.cos(x)"), 1, "the edit is shown once for all")
        self.assertIn(output.count("torch.cos"), range(1, 6), "and is not repeated elsewhere")
        self.review(output, "a\n")
        self.assert_all_are(file, graph("cos"))
        self.pytest("--graphdiff", "-p", "no:cacheprovider")

    def test_failures_that_pytest_repeats_in_full_under_ci_count_once(self):
        file = self.write_tests(EVERY_FORM)
        self.variables["CI"] = "true"
        log = self.pytest("--graphdiff", status=1)
        self.assertEqual(log.partition("short test summary")[2].count("y = torch.cos(x)"), 6)
        self.assertIn("6 goldens: 6 changed.",
                      self.graphdiff("--from-log", "-", "--accept", stdin=log))
        self.assert_all_are(file, graph("cos"))

    def test_so_they_do_under_tb_line(self):
        file = self.write_tests(EVERY_FORM)
        self.variables["CI"] = "true"
        log = self.pytest("--graphdiff", "--tb=line", status=1)
        self.assertIn("6 goldens: 6 changed.",
                      self.graphdiff("--from-log", "-", "--accept", stdin=log))
        self.assert_all_are(file, graph("cos"))

    def test_workers_with_different_actuals_for_one_golden_do_not_both_pass(self):
        self.write_tests(f"""
import os
MINE = SIN if os.environ["PYTEST_XDIST_WORKER"] == "gw0" else COS
class T(TestCase):
    def test_inline(self): self.assertExpectedInline(MINE, {SIN})
    def test_file(self): self.assertExpected(MINE)
""")
        output = self.pytest("--graphdiff", "-n2", "--dist=each", accept=True, status=1)
        self.assertIn("2 failed, 2 passed", output)

    def test_workers_that_accept_into_one_file_lose_nothing(self):
        count = 12
        file = self.write_tests("import pytest\n" + "".join(f"""
def test_{i}():
    assert_expected_inline(SIN.replace("sin", "op{i}"), "")
    Expect("").assert_expected(COS)
""" for i in range(count)) + """
@pytest.mark.parametrize("turn", range(6))
def test_shared(turn):
    assert_expected_inline(TAN, "")
""")
        self.pytest("--graphdiff", "-n3", accept=True)
        self.assertEqual([text for text in strings(file.read_bytes()) if "\n" in text],
                         [text for i in range(count) for text in (graph(f"op{i}"), graph("cos"))]
                         + [graph("tan")])
        self.assertFalse([name for name in os.listdir(self.folder) if name.endswith(".bak")])
