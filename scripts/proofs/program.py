"""Programs made of the catalog's expressions, and how they run."""

from __future__ import annotations

import contextlib
import functools
import io
import math
import operator
from dataclasses import dataclass, field
from types import CodeType
from typing import Any

import torch

from proofs.catalog import FIXTURES, Family
from proofs.expression import GRAPHS, flatten

DTYPES = {"f32": torch.float32, "f64": torch.float64, "f16": torch.float16, "bf16": torch.bfloat16,
          "i64": torch.int64, "i32": torch.int32, "u8": torch.uint8, "b8": torch.bool}
SYMBOL = -1  # the size s0
Values = dict[str, Any]


@dataclass(frozen=True)
class Input:
    name: str
    dtype: str
    shape: tuple[int, ...]


@dataclass(frozen=True)
class Step:
    name: str
    family: Family
    spelling: str
    variables: dict[str, str]  # all of the catalog's, so that any other spelling can take over

    def statements(self) -> list[tuple[str, str]]:
        nodes = flatten(self.spelling).nodes
        names = [f"{self.name}_{i}" for i in range(len(nodes) - 1)] + [self.name]
        return [(name, node.format(step=self.name, **self.variables))
                for name, node in zip(names, nodes)]


@dataclass(frozen=True)
class Program:
    steps: tuple[Step, ...]
    outputs: tuple[str, ...]

    def statements(self) -> list[tuple[str, str]]:
        return [statement for step in self.steps for statement in step.statements()]

    def fixtures(self) -> set[str]:
        return {name for step in self.steps for name in flatten(step.spelling).variables
                if name in FIXTURES}


@dataclass(frozen=True)
class Sample:
    """One way to fill the inputs."""
    size: int  # of s0
    numbers: tuple[float, ...]
    is_transposed: bool = False
    shares_memory: bool = False
    spacing: int = 1  # multiplies every stride: 2 leaves gaps, and 0 expands one element
    overlaps: bool = False  # every stride is 1


PLAIN = (0.3, 1, -2, 0.5, 3, -1.1, 2, 0, -0.7, 1.5, 4)
SPECIAL = (-0.0, math.nan, 2, 0, math.inf, 1, -1, -math.inf, 0.1, 2, 300.5, 0, 1)
SAMPLES = (Sample(2, PLAIN), Sample(3, SPECIAL, is_transposed=True),
           Sample(2, PLAIN[::-1], is_transposed=True, shares_memory=True), Sample(1, SPECIAL[::-1]),
           Sample(2, PLAIN, spacing=2), Sample(2, PLAIN, spacing=0))
# A proof covers it only where the strides are printed.
OVERLAPPING = Sample(2, PLAIN, overlaps=True)


@functools.cache
def memory_of(numbers: tuple[float, ...], dtype: str) -> torch.Tensor:
    memory = torch.tensor(numbers * 8)
    return (memory if DTYPES[dtype].is_floating_point else memory.nan_to_num(1, 5, -5)).to(
        DTYPES[dtype])


def make_inputs(inputs: list[Input], sample: Sample) -> Values:
    values: Values = {}
    memories: dict[str, torch.Tensor] = {}
    for place, each in enumerate(inputs):
        if each.name == "ids":
            values[each.name] = torch.tensor([1, 0])
            continue
        if each.dtype not in memories or not sample.shares_memory:
            memories[each.dtype] = memory_of(sample.numbers, each.dtype).clone()
        shape = [sample.size if size == SYMBOL else size for size in each.shape]
        strides = [1 if sample.overlaps else
                   sample.spacing * math.prod(shape[:i] if sample.is_transposed else shape[i + 1:])
                   for i in range(len(shape))]
        offset = place // 2 if sample.shares_memory else 2 * place % 11
        values[each.name] = memories[each.dtype].as_strided(shape, strides, offset)
    return values


@functools.cache
def graph_named(name: str) -> torch.fx.GraphModule:
    source = next(source for source, attribute in GRAPHS.items() if attribute == name)
    return torch.fx.symbolic_trace(eval(source))


class Module:
    def _guards_fn(self, *inputs: object) -> None:
        pass

    def __getattr__(self, name: str) -> torch.fx.GraphModule:
        return graph_named(name)


GLOBALS = {"torch": torch, "operator": operator, "inf": math.inf, "self": Module()}


@functools.lru_cache(maxsize=1 << 16)
def compiled(code: str) -> CodeType:
    node: CodeType = compile(code, "<node>", "eval")
    return node


@dataclass
class Run:
    values: Values
    # A tensor's dtype, shape and strides when its node ran, or the type of another value.
    types: dict[str, Any] = field(default_factory=dict)
    next_draw: float = 0

    def note(self, name: str, value: Any) -> None:
        self.values[name] = value
        is_tensor = isinstance(value, torch.Tensor)
        self.types[name] = (value.dtype, value.shape, value.stride()) if is_tensor else type(value)

    def execute(self, statements: list[tuple[str, str]]) -> bool:
        """False if one raises, as many a random call does."""
        try:
            with contextlib.redirect_stderr(io.StringIO()):  # A GraphModule prints its traceback.
                for name, code in statements:
                    self.note(name, eval(compiled(code), GLOBALS, self.values))
        except Exception:
            return False
        return True


def start(inputs: list[Input], sample: Sample) -> Run:
    torch.default_generator.manual_seed(0)
    torch.set_grad_enabled(True)
    started = Run({})
    for name, value in make_inputs(inputs, sample).items():
        started.note(name, value)
    return started


def run(statements: list[tuple[str, str]], inputs: list[Input], sample: Sample) -> Run | None:
    result = start(inputs, sample)
    if not result.execute(statements):
        return None
    result.next_draw = torch.rand(()).item()
    return result
