"""The selectors beside plain --inspect, and the outline beside a tenth of its input."""

from __future__ import annotations

from functools import partial
from itertools import chain
from typing import Iterator

from bench.graphs import Graph, attention, printed
from bench.measure import Bench, Command, Figures, Row

SMALL, LARGE = 10_000, 100_000


def layers(nodes: int) -> Graph:
    """Identical layers, whose parameters are named as export names them."""
    graph = Graph()
    x = graph.input("x")
    layer = 0
    while len(graph.inputs) + len(graph.body) < nodes:
        known = len(graph.inputs)
        x = attention(graph, x)
        for parameter in graph.inputs[known:]:
            parameter.op = f"p_layers_{layer}_{parameter.op[2:]}_weight"
        layer += 1
    graph.outputs = [x]
    return graph


def training_step(nodes: int) -> Iterator[str]:
    """A forward graph with two casts in each layer, and a backward that takes what it returns."""
    forward, backward = layers(nodes), Graph()
    forward.outputs = [node for node in forward.body if node.op == "_softmax.default"]
    for number in range(len(forward.outputs)):
        backward.input(f"_softmax_{number}" if number else "_softmax")
    backward.outputs = [backward.input("tangents_1")]
    return (line.replace('"f32', '"bf16') if "aten._softmax" in line else line
            for line in chain(printed(forward), printed(backward)))


def inspect(bench: Bench, nodes: int, *selectors: str) -> Command:
    path = bench.file(f"inspect/step-{nodes}.txt", partial(training_step, nodes))
    return ["graphdiff", "--inspect", *selectors, path]


def selector(options: list[str], bench: Bench) -> Figures:
    ours, plain = bench.race((inspect(bench, LARGE, *options), 0), (inspect(bench, LARGE), 0))
    return Figures(ours, plain, "s")


def outline(bench: Bench) -> Figures:
    large, small = bench.race((inspect(bench, LARGE), 0), (inspect(bench, SMALL), 0))
    return Figures(large, small, "s")


SELECTORS = {
    "node": ["--node=mm_9000", "--up=3", "--down=3"],
    "every-node": ["--node=mm_9000", "--up=all", "--down=all"],
    "op": [r"--op=aten\.mm"],
    "module": ["--module=layers.2000"],
    "casts": ["--casts"],
    "largest": ["--largest=20"],
    "saved": ["--saved"],
}
ROWS = [Row("inspect/outline", "itself, on a tenth", outline, 12),
        *(Row(f"inspect/{name}", "plain --inspect", partial(selector, options), 1.5)
          for name, options in SELECTORS.items())]
