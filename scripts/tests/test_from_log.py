"""--from-log on the messages that unittest and difflib really make of random texts."""

import difflib
import json
import random
import unittest.util

from goldens import GoldenTest, graph, strings

HINT = "To accept the new output, re-run test with envvar EXPECTTEST_ACCEPT=1"
LINES = ["", " ", "a", "- a", "+ a", "? ^", "@@ -1 +1 @@", "it's", '"q"', "\\", "é", "[5 chars]",
         "    add = x + 1;  x = None", "    add = x + 2;  x = None", "    sub = y - 1", "\tt",
         '  File "other.py", line 3, in f', "    return (add, mul, sub)", "    return (add, mul)"]


def ndiff_message(golden, actual):
    """As this Python's assertMultiLineEqual words it."""
    case = unittest.TestCase()
    case.maxDiff = None
    try:
        case.assertMultiLineEqual(golden, actual, HINT)
    except AssertionError as failure:
        return str(failure)


def ndiff_message_with(first, second, golden, actual):
    heading = "%s != %s" % unittest.util._common_shorten_repr(golden, actual)
    return f"{heading}\n{''.join(difflib.ndiff(first, second))} : {HINT}"


def run_together_message(golden, actual):
    """Up to Python 3.11."""
    if golden and "\n" not in golden:
        return ndiff_message_with([golden + "\n"], [actual + "\n"], golden, actual)
    return ndiff_message_with(golden.splitlines(True), actual.splitlines(True), golden, actual)


def added_newline_message(golden, actual):
    """From Python 3.12."""
    end = "\n" * any(text and not text.endswith("\n") for text in (golden, actual))
    first, second = ((text and text + end).splitlines(True) for text in (golden, actual))
    return ndiff_message_with(first, second, golden, actual)


def unified_message(golden, actual):
    diff = difflib.unified_diff(golden.splitlines(True), actual.splitlines(True), "expect.txt",
                                "actual.txt")
    return f"Mismatch between actual and expect strings:\n\n{''.join(diff)}\n\n{HINT}"


def random_pair(rng):
    lines = rng.choices(LINES, k=rng.choice([0, 1, 1, 3, 6, 20]))
    edited = list(lines)
    for _ in range(rng.randrange(4)):
        place = rng.choice([rng.randint(0, len(edited)), max(len(edited) - 1, 0)])
        edited[place:place + rng.randrange(2)] = rng.choices(LINES, k=rng.randrange(3))
    golden, actual = ("\n".join(side) + rng.choice(["", "\n"]) for side in (lines, edited))
    return (golden, actual) if golden != actual else random_pair(rng)


def native(number, message):
    return (f'Traceback (most recent call last):\n  File "/ci/repo/t.py", line {2 * number + 2}, '
            f'in test_{number}\n  File "/v/site-packages/expecttest/__init__.py", line 316, in '
            f"assert_expected_inline\nAssertionError: {message}\n\n")


def short_pytest(number, message):
    quoted = "".join(f"E   {line}\n" for line in f"AssertionError: {message}".split("\n"))
    return f"_____ test_{number} _____\nt.py:{2 * number + 2}: in test_{number}\n{quoted}"


def with_timestamps(number, message):
    return "".join(f"job\tstep\t2026-03-04T09:15:02.{place}Z \033[31m{line}\033[0m\r\n"
                   for place, line in enumerate(short_pytest(number, message).split("\n")))


class FromLogTests(GoldenTest):
    def write_tests(self, goldens):
        return self.put("t.py", "".join(
            f"def test_{i}():\n    assert_expected_inline(f(), {golden!r})\n"
            for i, golden in enumerate(goldens)))

    def verdicts(self, log, *options, status=1):
        report = self.graphdiff("--from-log", "-", "--format=json", *options, status=status,
                                stdin=log)
        return [(golden["verdict"], golden.get("reason"))
                for golden in json.loads(report)["goldens"]]

    def test_every_form_of_message_gives_back_the_actual(self):
        rng = random.Random(7)
        for word in (ndiff_message, run_together_message, added_newline_message, unified_message):
            for frame in (native, short_pytest, with_timestamps):
                with self.subTest(word=word.__name__, frame=frame.__name__):
                    pairs = [random_pair(rng) for _ in range(150)]
                    file = self.write_tests(golden for golden, _ in pairs)
                    log = "".join(frame(i, word(*pair)) for i, pair in enumerate(pairs))
                    self.graphdiff("--from-log", "-", "--accept", stdin=log)
                    self.assertEqual(strings(file.read_bytes()), [actual for _, actual in pairs])

    def test_a_log_that_lost_a_line_never_gives_a_wrong_text(self):
        rng = random.Random(8)
        for word in (added_newline_message, unified_message):
            pairs = [random_pair(rng) for _ in range(300)]
            pairs = [(golden + "\n", actual + "\n") for golden, actual in pairs]
            file = self.write_tests(golden for golden, _ in pairs)
            log = ""
            for i, pair in enumerate(pairs):
                lines = word(*pair).split("\n")
                del lines[rng.choice([place for place, line in enumerate(lines) if place and line])]
                log += native(i, "\n".join(lines))
            self.graphdiff("--from-log", "-", "--accept", stdin=log, status=1)
            for now, pair in zip(strings(file.read_bytes()), pairs):
                self.assertIn(now, pair)

    def test_a_second_accept_of_the_same_log_changes_nothing(self):
        for word in (added_newline_message, unified_message):
            file = self.put("t.py", f"def test_0():\n    assert_expected_inline(f(), {graph()!r})"
                                    f"\n    assert_expected_inline(g(), {graph()!r})\n")
            log = native(0, word(graph(), graph("cos")))
            self.graphdiff("--from-log", "-", "--accept", stdin=log)
            self.assertEqual(self.verdicts(log, "--accept", status=0), [("identical", None)])
            self.assertEqual(strings(file.read_bytes()), [graph("cos"), graph()])

    def test_a_golden_whose_lines_have_moved_is_found_by_its_test(self):
        file = self.write_tests([graph(), graph()])
        file.write_text("\n\n" + file.read_text())
        self.graphdiff("--from-log", "-", "--accept",
                       stdin=native(1, ndiff_message(graph(), graph("cos"))))
        self.assertEqual(strings(file.read_bytes()), [graph(), graph("cos")])

    def test_an_edit_outside_the_hunks_shows_in_the_listing_of_pytest(self):
        golden = "".join(f"line {i}\n" for i in range(12))
        source = f'def test_0():\n    assert_expected_inline(f(), """\\\n{golden}""")\n'
        listing = "".join((">   " if i == 1 else "    ") + line
                          for i, line in enumerate(source.splitlines(True)))
        log = short_pytest(0, unified_message(golden, golden + "more\n")).replace(
            "t.py:2: in test_0", f"\n{listing}\nt.py:2: ")
        self.put("t.py", source)
        self.assertEqual(self.verdicts(log), [("different", None)])
        self.put("t.py", source.replace("line 0", "edited"))
        self.assertIn("changed since the log", self.verdicts(log)[0][1])

    def test_an_expect_object_is_found_away_from_its_check(self):
        file = self.put("t.py", 'def test_0():\n    G.assert_expected("a\\nc")\n'
                                'G = Expect("a\\nb")')
        self.graphdiff("--from-log", "-", "--accept",
                       stdin=native(0, unified_message("a\nb", "a\nc")))
        self.assertEqual(strings(file.read_bytes()), ["a\nc", "a\nc"])

    def test_the_summary_of_pytest_is_enough(self):
        self.write_tests([graph()])
        log = f"FAILED t.py::test_0_cpu - AssertionError: {ndiff_message(graph(), graph(name='z'))}"
        self.assertEqual(self.verdicts(log, status=0), [("equal", None)])

    def test_expect_files_are_found_beside_their_test(self):
        self.put("test/t.py", "")
        other = self.put("test/expect/Tests.test_a-other.expect", graph("tan"))
        golden = self.put("test/expect/Tests.test_a-first.expect", graph())
        message = added_newline_message(graph(), graph("cos")).replace(f" : {HINT}", "")
        self.graphdiff("--from-log", "-", "--accept", stdin=(
            'Traceback (most recent call last):\n  File "C:\\ci\\test\\t.py", line 9, in test_a\n'
            '  File "/v/torch/testing/_internal/common_utils.py", line 1, in assertExpected\n'
            f"AssertionError: {message}\n\n{'-' * 70}\nRan 1 test\n"))
        self.assertEqual((golden.read_text(), other.read_text()), (graph("cos"), graph("tan")))
