"""Edits that are planted in a split or fused kernel must each change the list of edits."""

import json
import re
import subprocess
import unittest

from support.samples import ROOT

LISTINGS = ROOT / "testdata/kernels"
SPLITS = [
    ("ranker-2.14.txt", "ranker-cummax-2.14.txt"),
    ("mlp-cuda-2.8.txt", "mlp-unfused-cuda-2.8.txt"),
    ("mlp-2.14.trace.log", "mlp-unfused-2.14.trace.log"),
    ("square-triton-2.14.txt", "square-split-triton-2.14.txt"),
    ("tiles-2.14.txt", "tiles-split-2.14.txt"),
    ("pool-2.14.txt", "pool-split-2.14.txt"),
    ("gather-triton-2.14.txt", "gather-split-triton-2.14.txt"),
    ("rms-dynamic-2.14.txt", "rms-dynamic-split-2.14.txt"),
    ("rms-dynamic-triton-2.14.txt", "rms-dynamic-split-triton-2.14.txt"),
    ("mlp-cuda-2.8.txt", "mlp-abs-cuda-2.8.txt"),
]
PLANTS = [
    (r"(tmp\d+)( [-/] )(tmp\d+)", r"\3\2\1"),
    (r"(tmp\d+) [-/*] (tmp\d+)", r"\1 + \2"),
    (r"(tmp\d+)( [-/*] )tmp\d+", r"\1\2\1"),
    (r"(loadu?\()in_ptr1", r"\1in_ptr0"),
    (r"((?:load|store).*? )\d+L?\*x0", r"\1x0"),
    (r"tmp[1-9]\d*(\.store)", r"tmp0\1"),
    (r"(tl\.store.*\), )tmp\d+", r"\1tmp0"),
    (r"(fused\w+(?:\.run)?\()(buf\d|arg\d_1), (buf\d|arg\d_1)", r"\1\3, \2"),
    (r"((?:load|store).*?)\bx0\b", r"\1x7"),
    (r"(index|C10_LIKELY.*) < ", r"\1 <= "),
    (r"(tl\.(?:load|store).*), (?:\w+ & )?[xy]mask", r"\1, None"),
    (r"(tl\.where.*)-inf", r"\1inf"),
    (r"return x \+ y", r"return x - y"),
    (r"(= tmp\d+ \* tmp\d+)$", r"\1.to(tl.int32)"),
]
NUMBER = re.compile(r"(?<![\w.])\d+(?=L?\b)(?!\.)")


def summaries(expected, actual):
    command = ["graphdiff", "--only=kernels", "--format=json", str(LISTINGS / expected), "-"]
    done = subprocess.run(command, input=actual, capture_output=True, text=True, timeout=60)
    edits = json.loads(done.stdout)["edits"]
    return sorted(re.sub(r", in \d+ lines", "", edit["summary"]) for edit in edits)


def planted(text):
    lines = text.split("\n")
    for index, line in enumerate(lines):
        for pattern, replacement in PLANTS:
            edited = re.sub(pattern, replacement, line, count=1)
            if edited != line and "#" not in line:
                yield edited.strip(), "\n".join([*lines[:index], edited, *lines[index + 1:]])


def nudged(text):
    """Adds one to each whole number in the body of each kernel."""
    for body in re.finditer(r"""^(?:def triton|extern "C").*?^'''""", text, re.M | re.S):
        for number in NUMBER.finditer(text, body.start(), body.end()):
            edited = f"{text[:number.start()]}{int(number[0]) + 1}{text[number.end():]}"
            yield edited.split("\n")[text.count("\n", 0, number.start())].strip(), edited


class RewiringTest(unittest.TestCase):
    def test_no_planted_edit_is_hidden(self):
        for expected, actual in SPLITS + [pair[::-1] for pair in SPLITS]:
            with self.subTest(expected=expected, actual=actual):
                text = (LISTINGS / actual).read_text(encoding="utf-8")
                [clean] = summaries(expected, text)
                self.assertNotRegex(clean, r"; (check also|(old )?line)")
                plants = list(planted(text))
                self.assertGreaterEqual(len(plants), 4 if actual == "pool-2.14.txt" else 8)
                hidden = [line for line, edited in plants if summaries(expected, edited) == [clean]]
                self.assertEqual(hidden, [])

    def test_no_number_of_a_split_kernel_is_hidden(self):
        for expected, actual in [pair for pair in SPLITS if "split" in pair[1]] + SPLITS[:2]:
            with self.subTest(expected=expected, actual=actual):
                text = (LISTINGS / actual).read_text(encoding="utf-8")
                clean = summaries(expected, text)
                plants = list(nudged(text))
                self.assertGreaterEqual(len(plants), 10)
                hidden = [line for line, edited in plants if summaries(expected, edited) == clean]
                self.assertEqual(hidden, [])
