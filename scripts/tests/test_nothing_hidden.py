"""The modes for many goldens pass over no change, and outside programs can read them."""

import json
import os
import subprocess
from urllib.parse import unquote

from goldens import GoldenTest, graph


def trace(operator, process=1, rank=None, second=0):
    record = {"dynamo_output_graph": {}, "frame_id": 0, "frame_compile_id": 0}
    record.update({} if rank is None else {"rank": rank}, has_payload="0")
    return (f"V0101 10:00:0{second}.000000 {process} torch/_dynamo/output_graph.py:1] "
            f"{json.dumps(record)}\n"
            + "".join(f"\t{line}\n" for line in graph(operator).split("\n")))


class NothingHiddenTests(GoldenTest):
    def rewritten(self, shape, old, new, *options):
        self.write({"old.py": shape % old, "new.py": shape % new})
        report = self.graphdiff("--goldens", "--format=json", *options, "old.py", "new.py",
                                status=1)
        return [golden["verdict"] for golden in json.loads(report)["goldens"]]

    def test_a_graph_is_a_golden_wherever_it_stands(self):
        for shape in ("A = %r", "A = {'k': [1, %r]}", "def f(a=%r): pass", "x = %r.strip()",
                      "def f():\n    return (%r\n '')", "check(dedent(%r), 1)", "A: str = %r",
                      "@parametrize('a', [%r])\ndef f(): pass", "assertExpectedInline(%r, x)"):
            with self.subTest(shape):
                self.assertEqual(self.rewritten(shape, graph(), graph("cos")), ["different"])
        self.assertEqual(self.rewritten('A = f"""\\\n%s"""', graph(), graph("cos")), ["unknown"])

    def test_plain_text_is_a_golden_if_it_reaches_a_check(self):
        check = "def check(a, b):\n    assert_expected_inline(a, b)\n"
        for shape in (check + "    b = %r", check + "b = %r", check + 'check(1, """%s""")'):
            with self.subTest(shape):
                self.assertEqual(self.rewritten(shape, "x", "y"), ["different"])

    def test_a_golden_in_a_variable_is_not_accepted_in_silence(self):
        self.rewritten("A = %r", graph(), graph("cos"))
        self.assertIn("only the argument of a call",
                      self.graphdiff("--goldens", "--accept", "old.py", "new.py", status=2))

    def test_one_literal_in_two_operators_is_two_edits(self):
        for first, second in (("torch.mul(x, %d)", "torch.softmax(x, %d)"), ("x * %d", "x + %d"),
                              ("x.sum(%d)", "x.mean(%d)")):
            for name, call in (("a", first), ("b", second), ("c", first)):
                for value, folder in enumerate(("old", "new")):
                    self.put(f"{folder}/{name}",
                             f"def forward(self, x):\n    {name} = {call % value}\n"
                             f"    return {name}")
            self.graphdiff("--review", "old", "new", stdin="n\ny\n", status=1)
            self.assertEqual(["1" in (self.folder / "old" / name).read_text() for name in "abc"],
                             [True, False, True])

    def test_two_folders_of_traces_are_two_runs(self):
        self.write({"a/x.log": trace("sin", 1, 0), "a/y.log": trace("cos", 2, 1), "a/z.log": "",
                    "b/p.log": trace("cos", 3, 1), "b/q.log": trace("sin", 4, 0),
                    "c/p.log": trace("tan", 3, 1), "c/q.log": trace("sin", 4, 0),
                    "d/x.log": trace("sin", 1), "d/y.log": trace("cos", 2, second=1),
                    "e/p.log": trace("cos", 3, second=1), "e/q.log": trace("sin", 4)})
        for form in ("text", "junit"):
            self.graphdiff("a", "b", f"--format={form}")
            self.graphdiff("d", "e", f"--format={form}")
            self.assertIn("tan", self.graphdiff("a", "c", f"--format={form}", status=1))
        self.assertIn("two runs", self.graphdiff("--accept", "a", "c", status=2))
        self.assertIn('"goldens"', self.graphdiff("--format=json", "b", "c", status=1))
        self.put("b/notes.txt", "text")
        self.assertIn("orphaned", self.graphdiff("a", "b", status=1))

    def test_an_annotation_fits_in_what_github_shows(self):
        for line in ("é" * 30 + "\n", "é"):
            self.write({"a": "", "b": line * 5000})
            report = self.graphdiff("--format=github", "--expand", "a", "b", status=1)
            message = unquote(report.split("\n")[0].split("::")[2])
            self.assertLessEqual(len(message.encode()), 4096)
            self.assertTrue(message.endswith("shows the rest") and "\ufffd" not in message)

    def test_git_may_pass_eight_arguments_and_page_the_colours(self):
        self.write({"a": graph(), "b": graph("cos")})
        for pager in ("true", "false"):
            report = subprocess.run(
                ["graphdiff", "--goldens", "--", "a", "a", "0", "100644", "b", "0", "100755", "b"],
                cwd=self.folder, env={"PATH": os.environ["PATH"], "GIT_PAGER_IN_USE": pager},
                capture_output=True, check=True).stdout
            self.assertIn(b"100755", report)
            self.assertEqual(b"\033[" in report, pager == "true")

    def test_no_label_holds_a_lone_bracket(self):
        self.write({"a": graph().replace("(x)", "([x])"), "b": graph()})
        self.assertIn(">&#93;<", self.graphdiff("--format=dot", "a", "b", status=1))
