"""Stands in for PyTorch's TestCase."""

import sys
from pathlib import Path

import expecttest


class TestCase(expecttest.TestCase):
    def assertExpectedInline(self, actual, expect, skip=0, ignore_comments=False):
        if ignore_comments:
            actual, expect = ("\n".join(line for line in text.split("\n") if line[:1] != "#")
                              for text in (actual, expect))
        super().assertExpectedInline(actual, expect, skip + 1)

    def assertExpected(self, s, subname=None):
        name = f"{type(self).__name__}.{self._testMethodName}.expect"
        file = Path(sys.modules[self.__module__].__file__).parent / "expect" / name
        expecttest.assert_eq(file.read_text(), s, msg="compared as text")
