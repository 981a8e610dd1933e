"""Two graphs in a notebook or a debugger."""

from __future__ import annotations

import functools
import html
import inspect
import os
from pathlib import Path
from typing import Any, NamedTuple, Sequence

from ._program import encode, run, run_json

_PAGE_HEIGHT = 480


class Edit(NamedTuple):
    """All the changes that repeat each other, or follow from one cause."""

    summary: str
    times: int
    modules: tuple[str, ...]


class Comparison:
    """True if the programs are equal. It prints as the report, and shows as a page in Jupyter."""

    def __init__(self, expected: bytes, actual: bytes, options: Sequence[str]) -> None:
        self._texts = {"expected": expected, "actual": actual}
        self.json: dict[str, Any] = run_json(options, **self._texts)
        self._options = list(options)
        self.equal: bool = self.json["equal"]
        self.edits = [Edit(edit["summary"], edit["times"], tuple(edit["modules"]))
                      for edit in self.json["edits"]]

    @functools.cached_property
    def report(self) -> str:
        done = run(self._options, **self._texts)
        return (done.report or "The programs are equal.\n") + done.messages

    @functools.cached_property
    def html(self) -> str:
        return run([*self._options, "--format=html"], **self._texts).report

    def __bool__(self) -> bool:
        return self.equal

    def __repr__(self) -> str:
        return self.report.rstrip("\n")

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and keys apart from the notebook's.
        return (f'<iframe title="graphdiff" sandbox="allow-scripts" style="width: 100%; height: '
                f'{_PAGE_HEIGHT}px; border: 0; resize: vertical" '
                f'srcdoc="{html.escape(self.html)}"></iframe>')


def _readable(module: Any) -> str:
    """With as much as this release of PyTorch can print."""
    offered = inspect.signature(module.print_readable).parameters
    facets = {name: True for name in ("include_stride", "include_device") if name in offered}
    return str(module.print_readable(print_output=False, **facets))


def _printed(program: Any) -> bytes:
    """PyTorch's classes are known by what they offer, so that it need not be imported."""
    if isinstance(program, os.PathLike):
        return Path(program).read_bytes()
    if hasattr(program, "print_readable"):
        return encode(_readable(program))
    if isinstance(program, str) or hasattr(program, "graph_signature"):
        return encode(str(program))
    if hasattr(program, "python_code") and hasattr(program, "nodes"):
        # Only its module prints the shapes, and the bodies of nested graphs.
        owner = getattr(program, "owning_module", None)
        owned = hasattr(owner, "print_readable") and getattr(owner, "graph", None) is program
        return encode(_readable(owner) if owned else str(program))
    raise TypeError("graphdiff compares text, a path, a GraphModule, a Graph or an "
                    f"ExportedProgram, not {type(program).__name__}")


def compare(expected: object, actual: object, *, options: Sequence[str] = ()) -> Comparison:
    """Each side is text, a pathlib.Path, a GraphModule, a Graph or an ExportedProgram.

    `options` are those of graphdiff(1), such as ["--unordered"].
    """
    return Comparison(_printed(expected), _printed(actual), options)
