"""Expect tests that compare graphs as programs, by running graphdiff(1).

    class ModelTests(graphdiff.Mixin, TestCase): ...
    graphdiff.assert_expected_inline(gm.code, "")

EXPECTTEST_ACCEPT=1 rewrites the goldens that differ. The program is $GRAPHDIFF, or is on PATH.
"""

from __future__ import annotations

import ast
import base64
import contextlib
import fcntl
import gzip
import os
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path
from types import CodeType, FrameType
from typing import Iterator, NamedTuple, Sequence

__all__ = ["Error", "Mixin", "assert_expected", "assert_expected_inline"]

# unittest and pytest then end a traceback at the test's own line.
__unittest = True
__tracebackhide__ = True

_CPP_STACK = "\nException raised from"


class Error(Exception):
    """graphdiff could not be run, or could not compare or write a golden."""


class _Accepted(NamedTuple):
    line: int  # of the call, in the source as it was imported
    old: str
    new: str
    lines_gained: int


class _Literal(NamedTuple):
    node: ast.Constant
    call_line: int
    offset: int  # of the call, from the start of its function


_accepted: dict[str, list[_Accepted]] = {}


def _accepting() -> bool:
    """PyTorch's --accept sets the attribute."""
    return (os.environ.get("EXPECTTEST_ACCEPT", "") not in ("", "0")
            or getattr(sys.modules.get("expecttest"), "ACCEPT", None) not in (None, False, "", "0"))


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def _run(options: Sequence[str], golden: str | bytes, actual: str) -> str | None:
    """The report, or None if the two are equal. `golden` is an operand, or the text as bytes."""
    if isinstance(options, str):
        raise TypeError("graphdiff's options are a list of arguments, such as ['--unordered']")
    program = os.environ.get("GRAPHDIFF") or "graphdiff"
    with tempfile.TemporaryDirectory(prefix="graphdiff-") as folder:
        Path(folder, "actual").write_bytes(_encode(actual))
        if isinstance(golden, bytes):
            Path(folder, "golden").write_bytes(golden)
            golden = os.path.join(folder, "golden")
        try:
            done = subprocess.run(
                [program, *options, "--", golden, os.path.join(folder, "actual")],
                env={**os.environ, "EXPECTTEST_ACCEPT": ""}, stdin=subprocess.DEVNULL,
                capture_output=True, check=False)
        except OSError as cause:
            raise Error(f"cannot run {program}: {cause.strerror}; install it on PATH, or name it "
                        "in the variable GRAPHDIFF") from None
    report, messages = (stream.decode(errors="replace").replace(folder + os.sep, "")
                        for stream in (done.stdout, done.stderr))
    if done.returncode not in (0, 1):
        raise Error(messages.strip() or f"{program} ended with status {done.returncode}")
    # These name the rules that fired, and what was not compared.
    sys.stderr.write(messages)
    return report if done.returncode else None


def _compare(golden: str, actual: str, options: Sequence[str]) -> str | None:
    # A rule's assertion can fail even on the same text.
    return None if golden == actual and not options else _run(options, _encode(golden), actual)


def _failure(report: str, place: str, golden: bytes, actual: str) -> AssertionError:
    """The last line holds the actual text, which the report alone would not give back."""
    packed = base64.b64encode(gzip.compress(_encode(actual), mtime=0)).decode()
    return AssertionError(
        f"the golden differs\n{report}\nTo accept, run the test with EXPECTTEST_ACCEPT=1.\n"
        f"For graphdiff --from-log: {place}: {zlib.crc32(golden):08x} {packed}")


@contextlib.contextmanager
def _accept_lock() -> Iterator[None]:
    """Keeps other test processes from moving a literal between finding it and writing it."""
    with open(__file__, "rb") as file:
        with contextlib.suppress(OSError):
            fcntl.flock(file, fcntl.LOCK_EX)
        yield


def _scopes(node: ast.AST, prefix: str = "") -> Iterator[tuple[str, int, ast.AST]]:
    """Each function and class with its qualified name, and its first line as Python counts it."""
    for child in ast.iter_child_nodes(node):
        inner = prefix
        if isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            first_line = min(part.lineno for part in (child, *child.decorator_list))
            yield prefix + child.name, first_line, child
            inner += child.name + ("." if isinstance(child, ast.ClassDef) else ".<locals>.")
        elif isinstance(child, ast.Lambda):
            yield prefix + "<lambda>", child.lineno, child
        yield from _scopes(child, inner)


def _literals(tree: ast.AST, code: CodeType) -> Iterator[_Literal]:
    """The string arguments of the calls in the function that `code` was compiled from."""
    qualified = getattr(code, "co_qualname", None)
    scopes = [(line, scope) for name, line, scope in _scopes(tree)
              if (name == qualified if qualified else name.split(".")[-1] == code.co_name)]
    for first_line, scope in scopes or [(code.co_firstlineno, tree)]:
        for call in (node for node in ast.walk(scope) if isinstance(node, ast.Call)):
            line = call.func.end_lineno or call.lineno
            for argument in [*call.args, *(keyword.value for keyword in call.keywords)]:
                if isinstance(argument, ast.Constant) and isinstance(argument.value, str):
                    yield _Literal(argument, line, line - first_line)


def _locate(source: bytes, frame: FrameType, old: str, new: str) -> ast.Constant:
    """Accepts move lines. This process knows its own; those of others move whole functions."""
    code, line = frame.f_code, frame.f_lineno
    above = [edit for edit in _accepted.get(code.co_filename, []) if edit.line < line]
    moved_line = line + sum(edit.lines_gained for edit in above)
    offset = line - code.co_firstlineno + sum(
        edit.lines_gained for edit in above if edit.line >= code.co_firstlineno)
    literals = list(_literals(ast.parse(source), code))
    in_place = [literal for literal in literals if literal.offset == offset]
    for value, group in ((old, in_place), (new, in_place), (old, literals)):
        found = [literal for literal in group if literal.node.value == value]
        if len({literal.call_line for literal in found}) > 1:
            found = [literal for literal in found
                     if group is in_place and literal.call_line == moved_line]
            if not found:
                break
        if found:
            return found[-1].node
    raise Error(f"{code.co_filename}:{line}: cannot accept: the golden is not a plain literal of "
                "this call, or the file has changed since it was imported")


def _accept_inline(frame: FrameType, old: str, new: str, options: Sequence[str]) -> None:
    path = Path(frame.f_code.co_filename)
    with _accept_lock():
        source = path.read_bytes()
        literal = _locate(source, frame, old, new)
        address = f"{path}:{literal.lineno}:{literal.col_offset + 1}"
        _run([*options, "--accept", "--force"], address, new)
        gained = path.read_bytes().count(b"\n") - source.count(b"\n")
    _accepted.setdefault(frame.f_code.co_filename, []).append(
        _Accepted(frame.f_lineno, old, new, gained))
    print(f"Accepting new output at {path}:{frame.f_lineno}")


def _filter(text: str, ignore_comments: bool, ignore_empty_lines: bool) -> str:
    return "\n".join(line for line in text.split("\n")
                     if not (ignore_comments and line.strip().startswith("#"))
                     and not (ignore_empty_lines and not line.strip()))


def _check_inline(frame: FrameType, literal: str, golden: str, actual: str,
                  options: Sequence[str]) -> None:
    """`golden` is what is compared of the `literal`."""
    path, line = frame.f_code.co_filename, frame.f_lineno
    earlier = [edit.new for edit in _accepted.get(path, [])
               if (edit.line, edit.old) == (line, literal)]
    report = _compare(earlier[0] if earlier else golden, actual, options)
    if report is None:
        return
    if earlier:
        raise AssertionError(f"two different actuals for the golden at {path}:{line}\n{report}")
    if not _accepting():
        place = f'File "{path}", line {line}, in {frame.f_code.co_name}'
        raise _failure(report, place, _encode(golden), actual)
    _accept_inline(frame, literal, actual, options)


def assert_expected_inline(actual: object, expect: str, skip: int = 0, *,
                           ignore_comments: bool = False, ignore_empty_lines: bool = False,
                           options: Sequence[str] = ()) -> None:
    """Assert that str(actual) is the program in `expect`, a literal `skip` calls further out."""
    golden, text = (_filter(side, ignore_comments, ignore_empty_lines)
                    for side in (expect, str(actual)))
    _check_inline(sys._getframe(1 + skip), expect, golden, text, options)


def assert_expected(actual: object, path: str | os.PathLike[str], *,
                    options: Sequence[str] = ()) -> None:
    """Assert that str(actual) is the program in the file at `path`."""
    file, text = Path(path).absolute(), str(actual)
    report = _run(options, str(file), text) if file.exists() else "The golden does not exist."
    if report is None:
        return
    if _accepting():
        with _accept_lock():
            _run([*options, "--accept", "--force"], str(file), text)
        print(f"Accepting new output at {file}")
    elif file.exists():
        raise _failure(report, f'File "{file}", line 0', file.read_bytes(), text)
    else:
        raise AssertionError(f"{file} does not exist. To create it, run the test with "
                             "EXPECTTEST_ACCEPT=1.")


class Mixin:
    """Goes before unittest's, expecttest's or PyTorch's TestCase among the bases of a class."""

    graphdiff_options: Sequence[str] = ()
    _substitutions: tuple[tuple[str, str], ...] = ()

    def __init_subclass__(cls, **keywords: object) -> None:
        super().__init_subclass__(**keywords)
        if any(base.__module__ == "expecttest" for base in cls.__mro__[:cls.__mro__.index(Mixin)]):
            raise TypeError(f"graphdiff.Mixin must come first among the bases of {cls.__name__}")

    def substituteExpected(self, pattern: str, replacement: str) -> None:
        """Replace `pattern` in the actual text of this test's later inline goldens."""
        self._substitutions += ((pattern, replacement),)

    def assertExpectedInline(self, actual: object, expect: str, skip: int = 0,
                             ignore_comments: bool = False,
                             ignore_empty_lines: bool = False) -> None:
        # Only PyTorch's TestCase drops colours.
        uncoloured = getattr(self, "_remove_ansi_escape", str)
        golden, text = (_filter(uncoloured(side), ignore_comments, ignore_empty_lines)
                        for side in (expect, str(actual)))
        for pattern, replacement in self._substitutions:
            text = text.replace(pattern, replacement)
        if not _accepting() and _CPP_STACK not in golden:
            text = text.rsplit(_CPP_STACK, 1)[0]
        _check_inline(sys._getframe(1 + skip), expect, golden, text, self.graphdiff_options)

    def assertExpected(self, s: str, subname: str | None = None) -> None:
        """The golden is expect/Class.test_name[-subname].expect, beside the test's file."""
        # PyTorch's own method masks the version in an ONNX model, which is no graph of ours.
        inherited = getattr(super(), "assertExpected", None)
        if inherited and 'producer_version: "' in s:
            inherited(s, subname)
            return
        module = type(self).__module__
        name = getattr(self, "id")().replace(f"{module}.", "", 1)
        name += f"-{subname}" if subname else ""
        folder = Path(sys.modules[module].__file__ or "").resolve().parent / "expect"
        assert_expected(s, folder / f"{name}.expect", options=self.graphdiff_options)
