"""Edits in a graph whose parameters name their modules, so that the report has to place them."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Iterable

from bench.graphs import Graph, printed, transformer, with_edits
from bench.measure import Bench, Figures, Row

NODES = 100_000
PARAMETERS_PER_LAYER = 5


def named_transformer() -> Graph:
    graph = transformer(NODES)
    for index, node in enumerate(graph.inputs[1:]):
        node.op = f"p_layers_{index // PARAMETERS_PER_LAYER}_attn_{node.op[2:]}_weight"
    return graph


def lines(variant: str) -> Iterable[str]:
    graph = named_transformer()
    if variant == "every-layer":
        for node in graph.body:
            if node.op == "clone.default":
                node.op, node.arguments = "mul.Tensor", "{}, 2.0"
    return printed(with_edits(graph, 10) if variant == "edited" else graph)


def pair(bench: Bench, variant: str) -> list[Path]:
    return [bench.file(f"digest/{name}.txt", partial(lines, name)) for name in ("base", variant)]


def beside_diff(variant: str, bench: Bench) -> Figures:
    files = pair(bench, variant)
    ours, peer = bench.race((["graphdiff", *files], 1), (["diff", *files], 1))
    return Figures(ours, peer, "s")


def report_lines(bench: Bench) -> Figures:
    files = pair(bench, "every-layer")
    return Figures(bench.output(["graphdiff", *files], 1).count(b"\n"),
                   bench.output(["diff", "-U2", *files], 1).count(b"\n"), "lines")


ROWS = [
    Row("digest/100k-edited", "GNU diff", partial(beside_diff, "edited"), 0.5),
    Row("digest/100k-every-layer", "GNU diff", partial(beside_diff, "every-layer"), 1),
    Row("digest/100k-every-layer-report", "GNU diff -U2", report_lines),
]
