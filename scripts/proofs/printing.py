"""Prints a program as print_readable does, with annotations that are true of its runs."""

from __future__ import annotations

import enum
import textwrap

from proofs.program import DTYPES, SYMBOL, Input, Program, Run, Sample, graph_named

PRINTED = {dtype: name for name, dtype in DTYPES.items()}
DECOY = "decoy"
Runs = list[tuple[Sample, Run]]


class Detail(enum.Enum):
    BARE = enum.auto()
    SHAPES = enum.auto()
    STRIDES = enum.auto()  # only for a single run


def size_text(sizes: list[int], runs: Runs, unknown: str) -> str:
    if len(set(sizes)) == 1:
        return str(sizes[0])
    for factor, text in ((1, "s0"), (2, "2*s0"), (4, "4*s0")):
        if all(size == factor * sample.size for size, (sample, _) in zip(sizes, runs)):
            return text
    return unknown


def annotation(name: str, runs: Runs, detail: Detail, symbols: list[str]) -> str:
    """`symbols` collects the sizes that depend on data."""
    types = [run.types[name] for _, run in runs]
    if detail is Detail.BARE:
        return ""
    if types[0] in (int, float, bool):
        symbols.append(f"{'zuf' if types[0] is float else 'u'}{len(symbols)}")
        return f': "Sym({symbols[-1]})"'
    if not isinstance(types[0], tuple) or len({(each[0], len(each[1])) for each in types}) > 1:
        return ""
    dtype, shape, strides = types[0]
    sizes = []
    for dim in range(len(shape)):
        symbols.append(f"u{len(symbols)}")
        sizes.append(size_text([each[1][dim] for each in types], runs, symbols[-1]))
    layout = f"{list(strides)}cpu" if detail is Detail.STRIDES else ""
    return f': "{PRINTED[dtype]}[{", ".join(sizes)}]{layout}"'


def parameter(each: Input, runs: Runs, detail: Detail) -> str:
    if detail is not Detail.SHAPES:
        return each.name + annotation(each.name, runs, detail, [])
    sizes = ", ".join("s0" if size == SYMBOL else str(size) for size in each.shape)
    return f'{each.name}: "{each.dtype}[{sizes}]"'


def class_text(name: str, forward: str) -> str:
    return f"class {name}(torch.nn.Module):\n{textwrap.indent(forward.strip(), '    ')}\n"


def program_text(program: Program, inputs: list[Input], runs: Runs, detail: Detail,
                 decoy: str, padding: int) -> str:
    """`decoy` may name an operator, which then gives one more output from an input of its own, by
    way of `padding` other nodes."""
    symbols: list[str] = []
    statements = program.statements()
    parameters = [parameter(each, runs, detail) for each in inputs]
    outputs = list(program.outputs)
    lines = []
    if decoy:
        parameters.append(f"{DECOY}_0")
        outputs.append(f"{DECOY}_out")
        lines += [f"{DECOY}_{i + 1} = torch.tan({DECOY}_{i})" for i in range(padding)]
        lines.append(f"{DECOY}_out = torch.{decoy}({DECOY}_{padding})")
    lines.insert(0, f"def forward(self, {', '.join(parameters)}):")
    lines += [f"{name}{annotation(name, runs, detail, symbols)} = {code}"
              for name, code in statements]
    lines.append(f"return ({', '.join(outputs)},)")
    text = class_text("GraphModule", "\n    ".join(lines))
    for name in sorted({code[len("self."):] for _, code in statements
                        if code.startswith("self.body")}):
        text += "\n" + textwrap.indent(class_text(name, graph_named(name).code), "    ")
    return text
