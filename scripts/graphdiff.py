"""Expect tests that compare graphs as programs, by running graphdiff(1).

    class ModelTests(graphdiff.Mixin, TestCase): ...
    graphdiff.assert_expected_inline(gm.code, "")

EXPECTTEST_ACCEPT=1 rewrites the goldens that differ. The program is $GRAPHDIFF, or is on PATH.
"""

from __future__ import annotations

import base64
import contextlib
import dis
import fcntl
import gc
import gzip
import inspect
import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path
from types import CodeType, FrameType, FunctionType
from typing import Iterable, Iterator, Mapping, NamedTuple, Sequence

__all__ = ["Error", "Mixin", "assert_expected", "assert_expected_inline"]

# unittest and pytest then end a traceback at the test's own line.
__unittest = True
__tracebackhide__ = True

_CPP_STACK = "\nException raised from"


class Error(Exception):
    """graphdiff could not be run, or could not compare or write a golden."""


class _Place(NamedTuple):
    """Of a call, in the source as it was imported. The ends are 0 before Python 3.11."""
    line: int
    end_line: int
    end_column: int


# Each test file from before this process wrote to it, since its code keeps the old positions.
_sources: dict[str, bytes] = {}
# While accepting: what each golden that has passed or been written now holds.
_settled: dict[object, str] = {}
_settled_files: dict[Path, bytes] = {}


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
    """Keeps other test processes from writing a file between comparing it and replacing it."""
    with open(__file__, "rb") as file:
        with contextlib.suppress(OSError):
            fcntl.flock(file, fcntl.LOCK_EX)
        yield


def _remember_sources() -> None:
    """Copies the files that are running. The earlier, the fewer other processes have written."""
    frame: FrameType | None = sys._getframe(1)
    while frame and _accepting():
        path = frame.f_code.co_filename
        if path not in _sources:
            with contextlib.suppress(OSError):
                _sources[path] = Path(path).read_bytes()
        frame = frame.f_back


def _place(frame: FrameType) -> _Place:
    positions: Iterable[tuple[int | None, ...]] = getattr(frame.f_code, "co_positions", tuple)()
    _, end_line, _, end_column = next(itertools.islice(positions, frame.f_lasti // 2, None),
                                      (None,) * 4)
    if end_line is None or end_column is None:
        return _Place(frame.f_lineno, 0, 0)
    return _Place(frame.f_lineno, end_line, end_column)


def _qualified_name(code: CodeType) -> str:
    if hasattr(code, "co_qualname"):
        return str(code.co_qualname)
    return next((owner.__qualname__ for owner in gc.get_referrers(code)
                 if isinstance(owner, FunctionType)), code.co_name)


def _instructions(code: CodeType) -> Iterator[tuple[int, dis.Instruction]]:
    """Each with its line."""
    starts, line = dict(dis.findlinestarts(code)), code.co_firstlineno
    for instruction in dis.get_instructions(code):
        line = starts.get(instruction.offset) or line
        yield line, instruction


def _strings(code: CodeType) -> Iterator[tuple[int, str]]:
    """The string constants with their lines, those of inner functions too."""
    for line, instruction in _instructions(code):
        if instruction.opname == "LOAD_CONST":
            value = instruction.argval
            if isinstance(value, CodeType):
                yield from _strings(value)
            yield from ((line, part) for part in (value if isinstance(value, tuple) else [value])
                        if isinstance(part, str))


def _names_passed(frame: FrameType) -> set[object]:
    """The variables that the running call reads. Without columns, those of its lines."""
    code = list(_instructions(frame.f_code))
    call = [each for _, each in code if each.offset <= frame.f_lasti][-1]
    span = getattr(call, "positions", None)
    names: set[object] = set()
    for line, each in code:
        if each.offset >= frame.f_lasti or not re.search("LOAD_(FAST|DEREF)", each.opname):
            continue
        start = getattr(each, "positions", None)
        inside = line >= frame.f_lineno
        if span and start and None not in (*span, *start):
            inside = (start.lineno, start.col_offset) >= (span.lineno, span.col_offset)
        if inside:
            names.update(each.argval if isinstance(each.argval, tuple) else [each.argval])
    return names


def _golden_parameter(callee: FrameType, literal: str) -> dict[str, object] | None:
    """How the function of this frame was given the golden, if just one parameter can be it."""
    code = callee.f_code
    names, star, stars, values = inspect.getargvalues(callee)
    extra = list(values.get(star or "", ()))
    # Each as its variable, keyword, position and value.
    given = [(name, name, i if i < code.co_argcount else -1, values.get(name))
             for i, name in enumerate(names)]
    given += [(star or "", "", code.co_argcount + i, value) for i, value in enumerate(extra)]
    given += [(stars or "", key, -1, value) for key, value in values.get(stars or "", {}).items()]
    fitting = [each for each in given if isinstance(each[3], str) and each[3] == literal]
    if callee.f_globals is globals():
        fitting = [each for each in fitting if each[0] == "expect"]
    elif len(fitting) > 1 or not literal.strip():
        passed = _names_passed(callee)
        fitting = [each for each in fitting if each[0] in passed]
    if len(fitting) != 1:
        return None
    first = next((value for _, _, position, value in given if position == 0), None)
    owner = _qualified_name(code).rpartition(".")[0]
    method = (bool(owner) and not owner.endswith("<locals>") and names[:1] in (["self"], ["cls"])
              or inspect.ismethod(getattr(first, code.co_name, None))
              or not code.co_argcount and isinstance(first, Mixin))
    return {"callee": code.co_name, "keyword": fitting[0][1], "position": fitting[0][2],
            "method": method}


def _accept_inline(frame: FrameType, callee: FrameType, old: str, new: str,
                   options: Sequence[str]) -> None:
    """Tells graphdiff what Python knows of the call. Finding the literal is left to it."""
    code, path = frame.f_code, frame.f_code.co_filename
    parameter = _golden_parameter(callee, old)
    if path not in _sources:
        raise Error(f"{path}:{frame.f_lineno}: not accepted: the file cannot be read")
    if parameter is None:
        raise Error(f"{path}:{frame.f_lineno}: not accepted: the golden is not a plain literal of "
                    f"this call, or several arguments of {callee.f_code.co_name} could be it")
    strings: dict[int, list[int]] = {}
    for line, text in _strings(code):
        strings.setdefault(line, []).append(zlib.crc32(_encode(text)))
    scope = [part for part in _qualified_name(code).split(".") if not part.startswith("<")]
    named = code.co_name == "<module>" or not code.co_name.startswith("<")
    with tempfile.TemporaryDirectory(prefix="graphdiff-") as folder:
        source, call = Path(folder, "source"), Path(folder, "call")
        source.write_bytes(_sources[path])
        call.write_text(json.dumps({
            "source": str(source), "scope": ".".join(scope), "golden": old, "strings": strings,
            "scope_line": code.co_firstlineno if named else 0, **_place(frame)._asdict(),
            **parameter}), encoding="ascii")
        _run([*options, "--format=text", "--accept", "--force", f"--call={call}"], path, new)
    print(f"Accepting new output at {path}:{frame.f_lineno}")


def _filter(text: str, ignore_comments: bool, ignore_empty_lines: bool) -> str:
    return "\n".join(line for line in text.split("\n")
                     if not (ignore_comments and line.strip().startswith("#"))
                     and not (ignore_empty_lines and not line.strip()))


def _check_inline(skip: int, literal: str, golden: str, actual: str,
                  options: Sequence[str]) -> None:
    """`golden` is what is compared of the `literal`, which stands `skip` calls further out."""
    frame, callee = sys._getframe(2 + skip), sys._getframe(1 + skip)
    path, line = frame.f_code.co_filename, frame.f_lineno
    _remember_sources()
    key = None
    if _settled or _accepting():
        place = _place(frame)
        key = (path, frame.f_code, place if place.end_line else frame.f_lasti, literal)
    report = _compare(_settled.get(key, golden), actual, options)
    if report is None:
        if _accepting():
            _settled.setdefault(key, golden)
        return
    if key in _settled:
        raise AssertionError(f"two different actuals for the golden at {path}:{line}\n{report}")
    if not _accepting():
        where = f'File "{path}", line {line}, in {frame.f_code.co_name}'
        raise _failure(report, where, _encode(golden), actual)
    _accept_inline(frame, callee, literal, actual, options)
    _settled[key] = actual


def assert_expected_inline(actual: object, expect: str, skip: int = 0, *,
                           ignore_comments: bool = False, ignore_empty_lines: bool = False,
                           options: Sequence[str] = ()) -> None:
    """Assert that str(actual) is the program in `expect`, a literal `skip` calls further out."""
    golden, text = (_filter(side, ignore_comments, ignore_empty_lines)
                    for side in (expect, str(actual)))
    _check_inline(skip, expect, golden, text, options)


def _accept_file(file: Path, text: str, report: str, options: Sequence[str]) -> None:
    with _accept_lock():
        if file.exists() and _settled_files.get(file.resolve()) == file.read_bytes():
            raise AssertionError(f"two different actuals for the golden {file}\n{report}")
        # A running test may well compute a blank text, but it does not mean to replace a program.
        force = [] if file.resolve().suffix == ".py" and file.exists() else ["--force"]
        _run([*options, "--accept", *force], str(file), text)
    print(f"Accepting new output at {file}")


def assert_expected(actual: object, path: str | os.PathLike[str], *,
                    options: Sequence[str] = ()) -> None:
    """Assert that str(actual) is the program in the file at `path`."""
    file, text = Path(path).absolute(), str(actual)
    report = _run(options, str(file), text) if file.exists() else "The golden does not exist."
    if _accepting():
        if report is not None:
            _accept_file(file, text, report, options)
        _settled_files[file.resolve()] = file.read_bytes()
    elif report is None:
        return
    elif file.exists():
        raise _failure(report, f'File "{file}", line 0', file.read_bytes(), text)
    else:
        raise AssertionError(f"{file} does not exist. To create it, run the test with "
                             "EXPECTTEST_ACCEPT=1.")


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
        _remember_sources()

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
        golden, text = (_filter(uncoloured(side), ignore_comments, ignore_empty_lines)
                        for side in (expect, str(actual)))
        if self._substitutions:
            # In one pass, so that no replacement is replaced again.
            text = re.sub("|".join(map(re.escape, self._substitutions)),
                          lambda match: self._substitutions[match[0]], text)
        if not _accepting() and _CPP_STACK not in golden:
            text = text.rsplit(_CPP_STACK, 1)[0]
        _check_inline(skip, expect, golden, text, self.graphdiff_options)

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


_remember_sources()
