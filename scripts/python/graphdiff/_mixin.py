"""For a test class that asks for graphdiff itself."""

from __future__ import annotations

import sys
from typing import Mapping, Sequence

from ._call import Call, remember_running_sources
from ._goldens import (assert_expected, check_inline, expect_file, filter_lines, is_onnx,
                       substitute, without_cpp_stack)

# unittest and pytest then end a traceback at the test's own line.
__unittest = True
__tracebackhide__ = True


def _dynamo_skips_goldens(test: object) -> bool:
    """Its TestCase does so under this setting, with which the counts of compiles mean nothing."""
    config = sys.modules.get("torch._dynamo.config")
    return getattr(config, "debug_disable_compile_counter", False) and any(
        base.__module__ == "torch._dynamo.test_case" and "assertExpectedInline" in vars(base)
        for base in type(test).__mro__)


class Mixin:
    """Goes before unittest's, expecttest's or PyTorch's TestCase among the bases of a class."""

    graphdiff_options: Sequence[str] = ()
    _substitutions: Mapping[str, str] = {}

    def __init_subclass__(cls, **keywords: object) -> None:
        super().__init_subclass__(**keywords)
        if any(base.__module__ == "expecttest" for base in cls.__mro__[:cls.__mro__.index(Mixin)]):
            raise TypeError(f"graphdiff.Mixin must come first among the bases of {cls.__name__}")
        remember_running_sources()

    def substituteExpected(self, pattern: str, replacement: str) -> None:
        """Replace `pattern` in the actual text of this test's later inline goldens."""
        if pattern in self._substitutions:
            raise RuntimeError(f"{pattern!r} is already replaced, by "
                               f"{self._substitutions[pattern]!r}")
        if not self._substitutions and hasattr(self, "addCleanup"):
            self.addCleanup(delattr, self, "_substitutions")
        self._substitutions = {**self._substitutions, pattern: replacement}

    def assertExpectedInline(self, actual: object, expect: str, skip: int = 0,
                             ignore_comments: bool = False,
                             ignore_empty_lines: bool = False) -> None:
        if _dynamo_skips_goldens(self):
            return
        # Only PyTorch's TestCase drops colours.
        uncoloured = getattr(self, "_remove_ansi_escape", str)
        golden, text = (filter_lines(uncoloured(side), ignore_comments, ignore_empty_lines)
                        for side in (expect, str(actual)))
        text = without_cpp_stack(golden, substitute(text, self._substitutions))
        check_inline(Call.running(1 + skip, expect), golden, text, self.graphdiff_options)

    def assertExpected(self, s: str, subname: str | None = None) -> None:
        """The golden is expect/Class.test_name[-subname].expect, beside the test's file."""
        inherited = getattr(super(), "assertExpected", None)
        if inherited and is_onnx(s):
            inherited(s, subname)
        else:
            assert_expected(s, expect_file(self, subname), options=self.graphdiff_options)
