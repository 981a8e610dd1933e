"""Two graphs in a notebook or a debugger."""

from __future__ import annotations

import functools
import html
import inspect
import os
import textwrap
from pathlib import Path
from typing import Any, Iterator, NamedTuple, Sequence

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


def _exported(program: Any) -> str:
    """Its own text has neither strides nor devices."""
    text = str(program)
    _, heading, rest = text.rpartition("\nGraph signature:")
    graph = textwrap.indent(_readable(program.graph_module), "    ")
    return f"ExportedProgram:\n{graph}{heading}{rest}" if heading else text


def _printed(program: Any) -> tuple[bytes, Any]:
    """The text, and the module that it shows, if any.

    PyTorch's classes are known by what they offer, so that it need not be imported.
    """
    if isinstance(program, str):
        return encode(program), None
    if isinstance(program, os.PathLike):
        return Path(program).read_bytes(), None
    if hasattr(program, "print_readable"):
        return encode(_readable(program)), program
    if hasattr(program, "graph_signature"):
        return encode(_exported(program)), program.graph_module
    if hasattr(program, "python_code") and hasattr(program, "nodes"):
        # Only its module prints the shapes, and the bodies of nested graphs.
        owner = getattr(program, "owning_module", None)
        if hasattr(owner, "print_readable") and getattr(owner, "graph", None) is program:
            return encode(_readable(owner)), owner
        return encode(str(program)), None
    raise TypeError("graphdiff compares text, a path, a torch.fx GraphModule or Graph, or an "
                    f"ExportedProgram, not {type(program).__name__}")


def _called_modules(module: Any, path: str = "self") -> Iterator[str]:
    """What the text leaves out: `self.act(x)` reads the same for a ReLU and a GELU."""
    text = _readable(module)
    nodes = module.graph.nodes if hasattr(module, "graph") else []
    for name in sorted({node.target for node in nodes if node.op in ("call_module", "get_attr")}):
        child = functools.reduce(lambda owner, part: getattr(owner, part, None), name.split("."),
                                 module)
        if hasattr(child, "print_readable"):
            if f"\n    class {name}(" not in text:
                yield f"{path}.{name} =\n{_readable(child)}"
            yield from _called_modules(child, f"{path}.{name}")
        elif hasattr(child, "named_children"):
            yield f"{path}.{name} = {child!r}"


def compare(expected: object, actual: object, *, options: Sequence[str] = ()) -> Comparison:
    """Each side is text, a pathlib.Path, a GraphModule, a Graph or an ExportedProgram.

    `options` are those of graphdiff(1), such as ["--unordered"].
    """
    (old, old_module), (new, new_module) = _printed(expected), _printed(actual)
    if old_module is not None and new_module is not None:
        old += encode("\n".join(["", *_called_modules(old_module)]))
        new += encode("\n".join(["", *_called_modules(new_module)]))
    return Comparison(old, new, options)
