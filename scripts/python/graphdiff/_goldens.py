"""Checks a golden, in a call or in a file, and accepts it when that is asked for."""

from __future__ import annotations

import base64
import contextlib
import fcntl
import gzip
import os
import re
import sys
import zlib
from pathlib import Path
from typing import Iterator, Mapping, NamedTuple, Sequence

from ._call import Call, accepting
from ._program import Outcome, comparing, encode, run

# unittest and pytest then end a traceback at the test's own line.
__unittest = True
__tracebackhide__ = True

# While accepting: what each golden that has passed or been written now holds.
_settled: dict[object, str] = {}
_settled_files: dict[Path, bytes] = {}


class Failure(NamedTuple):
    """All that graphdiff --from-log needs to judge and accept a golden."""

    path: str
    line: int
    function: str
    packed: str

    @classmethod
    def of(cls, where: Call | Path, golden: bytes, actual: str) -> Failure:
        text = base64.b64encode(gzip.compress(encode(actual), mtime=0)).decode()
        packed = f"{zlib.crc32(golden):08x} {text}"
        if isinstance(where, Path):
            return cls(str(where), 0, "", packed)
        # Under PYTORCH_TEST_WITH_DYNAMO, a test goes on in another function after a graph break.
        function = re.sub(r"^torch_dynamo_resume_in_(.*)_at_\d+$", r"\1", where.code.co_name)
        return cls(where.path, where.line, function, packed)

    def log_line(self) -> str:
        function = f", in {self.function}" if self.function else ""
        return (f'For graphdiff --from-log: File "{self.path}", line {self.line}{function}: '
                f"{self.packed}")

    def mark(self, error: AssertionError) -> AssertionError:
        """A test may expect the error, so only a runner that sees it counts the failure."""
        setattr(error, "_graphdiff_failure", self)
        return error

    def error(self, report: str) -> AssertionError:
        return self.mark(AssertionError(
            f"the golden differs\n{report}\nTo accept, run the test with EXPECTTEST_ACCEPT=1.\n"
            + self.log_line()))


def failure_behind(error: BaseException | None) -> Failure | None:
    """PyTorch's tests of operators raise an error of their own from the first."""
    found: Failure | None = getattr(error, "_graphdiff_failure", None)
    return found or getattr(error and error.__cause__, "_graphdiff_failure", None)


def _report_of(outcome: Outcome) -> str | None:
    # These name the rules that fired, and what was not compared.
    sys.stderr.write(outcome.messages)
    return None if outcome.equal else outcome.report


def settled_golden(call: Call, golden: str) -> str:
    """The running code keeps the literal that an accept has replaced."""
    return _settled.get(call.key(), golden) if _settled else golden


def settle_inline(call: Call, golden: str, actual: str, report: str | None,
                  options: Sequence[str]) -> None:
    """Passes, fails or accepts. `golden` is what was compared of the call's literal."""
    if report is None:
        if accepting():
            _settled.setdefault(call.key(), golden)
    elif call.key() in _settled:
        raise AssertionError(f"two different actuals for the golden at {call.place}\n{report}")
    elif accepting():
        call.accept(actual, options)
        _settled[call.key()] = actual
    else:
        raise Failure.of(call, encode(golden), actual).error(report)


def check_inline(call: Call, golden: str, actual: str, options: Sequence[str]) -> None:
    golden, options = settled_golden(call, golden), comparing(options)
    # A rule's assertion can fail even on the same text.
    report = (None if golden == actual and not options
              else _report_of(run(options, golden=encode(golden), actual=encode(actual))))
    settle_inline(call, golden, actual, report, options)


def filter_lines(text: str, ignore_comments: bool, ignore_empty_lines: bool) -> str:
    return "\n".join(line for line in text.split("\n")
                     if not (ignore_comments and line.strip().startswith("#"))
                     and not (ignore_empty_lines and not line.strip()))


def without_cpp_stack(golden: str, actual: str) -> str:
    """As expecttest's TestCase compares the text of an exception."""
    heading = "\nException raised from"
    return actual if accepting() or heading in golden else actual.rsplit(heading, 1)[0]


def assert_expected_inline(actual: object, expect: str, skip: int = 0, *,
                           ignore_comments: bool = False, ignore_empty_lines: bool = False,
                           options: Sequence[str] = ()) -> None:
    """Assert that str(actual) is the program in `expect`, a literal `skip` calls further out."""
    golden, text = (filter_lines(side, ignore_comments, ignore_empty_lines)
                    for side in (expect, str(actual)))
    check_inline(Call.running(1 + skip, expect), golden, text, options)


@contextlib.contextmanager
def _accept_lock() -> Iterator[None]:
    """Keeps other test processes from writing a file between comparing it and replacing it."""
    with open(__file__, "rb") as file:
        with contextlib.suppress(OSError):
            fcntl.flock(file, fcntl.LOCK_EX)
        yield


def _accept_file(file: Path, text: str, report: str, options: Sequence[str]) -> None:
    with _accept_lock():
        if file.exists() and _settled_files.get(file.resolve()) == file.read_bytes():
            raise AssertionError(f"two different actuals for the golden {file}\n{report}")
        # A running test may well compute a blank text, but it does not mean to replace a program.
        force = [] if file.resolve().suffix == ".py" and file.exists() else ["--force"]
        _report_of(run([*options, "--accept", *force], str(file), actual=encode(text)))
    print(f"Accepting new output at {file}")


def settle_file(file: Path, actual: str, report: str | None, options: Sequence[str]) -> None:
    if accepting():
        if report is not None:
            _accept_file(file, actual, report, options)
        _settled_files[file.resolve()] = file.read_bytes()
    elif report is None:
        return
    elif file.exists():
        raise Failure.of(file, file.read_bytes(), actual).error(report)
    else:
        raise AssertionError(f"{file} does not exist. To create it, run the test with "
                             "EXPECTTEST_ACCEPT=1.")


def assert_expected(actual: object, path: str | os.PathLike[str], *,
                    options: Sequence[str] = ()) -> None:
    """Assert that str(actual) is the program in the file at `path`."""
    file, text = Path(path).absolute(), str(actual)
    report = (_report_of(run(options, str(file), actual=encode(text))) if file.exists()
              else "The golden does not exist.")
    settle_file(file, text, report, options)


def expect_file(test: object, subname: str | None) -> Path:
    """PyTorch's assertExpected reads expect/Class.test_name[-subname].expect."""
    module = type(test).__module__
    name = getattr(test, "id")().replace(f"{module}.", "", 1)
    name += f"-{subname}" if subname else ""
    return Path(sys.modules[module].__file__ or "").resolve().parent / "expect" / f"{name}.expect"


def is_onnx(text: str) -> bool:
    """PyTorch's assertExpected masks the version in such a model, which is no graph of ours."""
    return 'producer_version: "' in text


def substitute(text: str, substitutions: Mapping[str, str]) -> str:
    """In one pass, so that no replacement is replaced again."""
    if not substitutions:
        return text
    return re.sub("|".join(map(re.escape, substitutions)),
                  lambda match: substitutions[match[0]], text)
