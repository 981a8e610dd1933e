"""One run of a program, with or without a remedy, and what PyTorch did in it."""

from __future__ import annotations

import contextlib
import os
import sys
import tempfile
from dataclasses import dataclass, field
from typing import Any, Callable, Iterator

import torch
from torch._dynamo.utils import counters
from torch.utils._pytree import tree_leaves


@dataclass
class Trial:
    source: str = ""  # the argument that the diagnosis names
    code: dict[str, list[str]] = field(default_factory=dict)  # by the kind of its way
    results: list[Any] = field(default_factory=list)
    log: str = ""
    compiles: int = 0
    breaks: int = 0

    @property
    def edited(self) -> bool:
        return "words" in self.code

    def compile(self, function: Any, **options: Any) -> Any:
        for option in self.code.get("option", []):
            options.update(eval(f"dict({option})"))
        return torch.compile(function, **{"backend": "eager", **options})

    def apply(self, function: Any, **arguments: Any) -> Any:
        names = {"torch": torch, **arguments}
        for statement in self.code.get("statement", []):
            exec(statement, names)
        for expression in self.code.get("expression", []):
            arguments[self.source] = eval(expression, names)
        return function(**arguments)

    def call(self, function: Any, **arguments: Any) -> None:
        """Keeps the caller's tensors too, so that a lost write shows as another result."""
        result = self.apply(function, **arguments)
        self.keep(result, [value for value in arguments.values() if torch.is_tensor(value)])

    def keep(self, *values: Any) -> None:
        self.results += [leaf.detach().as_subclass(torch.Tensor).clone()
                         if isinstance(leaf, torch.Tensor) else leaf
                         for leaf in tree_leaves(values)]


@contextlib.contextmanager
def settings(statements: list[str]) -> Iterator[None]:
    targets = [statement.partition(" = ")[0] for statement in statements]
    names = {"torch": torch}
    before = [eval(target, names) for target in targets]
    try:
        exec("\n".join(statements), names)
        yield
    finally:
        for target, value in zip(targets, before):
            exec(f"{target} = {value!r}", names)


@contextlib.contextmanager
def captured_log(trial: Trial) -> Iterator[None]:
    with tempfile.TemporaryFile("w+") as file:
        saved = os.dup(2)
        os.dup2(file.fileno(), 2)
        try:
            yield
        finally:
            sys.stderr.flush()
            os.dup2(saved, 2)
            os.close(saved)
            file.seek(0)
            trial.log = file.read()


def run(program: Callable[[Trial], None], trial: Trial) -> Trial:
    torch._dynamo.reset()
    counters.clear()
    torch.manual_seed(0)
    with captured_log(trial), settings(trial.code.get("setting", [])):
        program(trial)
    trial.compiles = trial.log.count("[__guards] GUARDS:")
    trial.breaks = len(counters["graph_break"])
    return trial
