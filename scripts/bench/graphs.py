"""Graphs of any size, printed and numbered as GraphModule.print_readable() does it."""

from __future__ import annotations

import random
from collections import Counter
from dataclasses import dataclass, field
from typing import Iterator


@dataclass(eq=False)
class Node:
    op: str  # "mul.Tensor", or the name of an input
    operands: list[Node] = field(default_factory=list)
    arguments: str = "{}"  # with {} for each operand
    source: str = ""


@dataclass
class Graph:
    inputs: list[Node] = field(default_factory=list)
    body: list[Node] = field(default_factory=list)
    outputs: list[Node] = field(default_factory=list)

    def input(self, name: str) -> Node:
        self.inputs.append(Node(name))
        return self.inputs[-1]

    def call(self, op: str, arguments: str, *operands: Node, source: str = "") -> Node:
        self.body.append(Node(op, list(operands), arguments, source))
        return self.body[-1]


def node_names(graph: Graph, shuffled: bool) -> dict[Node, str]:
    seen: Counter[str] = Counter()
    names = []
    for node in graph.inputs + graph.body:
        stem = node.op.split(".")[0]
        names.append(f"{stem}_{seen[stem]}" if seen[stem] else stem)
        seen[stem] += 1
    if shuffled:
        random.Random(1).shuffle(names)
    return dict(zip(graph.inputs + graph.body, names))


def printed(graph: Graph, renamed: bool = False) -> Iterator[str]:
    names = node_names(graph, renamed)
    note = ': "f32[4, 128, 512]"'
    last_user: dict[Node, Node | None] = {
        operand: node for node in graph.body for operand in node.operands}
    last_user.update(dict.fromkeys(graph.outputs))
    yield "class GraphModule(torch.nn.Module):"
    yield f"    def forward(self, {', '.join(names[node] + note for node in graph.inputs)}):"
    source = ""
    for node in graph.body:
        if node.source and node.source != source:
            yield from [""] if source else []
            source = node.source
            yield f"        # File: /src/project/model.py:{source}"
        arguments = node.arguments.format(*(names[operand] for operand in node.operands))
        freed = [names[one] for one in dict.fromkeys(node.operands) if last_user[one] is node]
        frees = f";  {' = '.join(freed)} = None" if freed else ""
        yield f"        {names[node]}{note} = torch.ops.aten.{node.op}({arguments}){frees}"
    yield f"        return ({', '.join(names[node] for node in graph.outputs)},)"


def linear(graph: Graph, x: Node, name: str) -> Node:
    source = "134 in forward, code: return F.linear(input, self.weight, self.bias)"
    weight = graph.call("permute.default", "{}, [1, 0]", graph.input(f"p_{name}"), source=source)
    x = graph.call("view.default", "{}, [512, 512]", x)
    return graph.call("view.default", "{}, [4, 128, 512]",
                      graph.call("mm.default", "{}, {}", x, weight))


def attention(graph: Graph, x: Node) -> Node:
    h = graph.call("layer_norm.default", "{}, [512], {}, None, 1e-05", x, graph.input("p_norm"),
                   source="31 in forward, code: h = self.norm(x)")
    q, k, v = (linear(graph, h, name) for name in "qkv")
    k = graph.call("permute.default", "{}, [0, 2, 1]", k,
                   source="35 in forward, code: scores = (q @ k.mT * self.scale).softmax(-1)")
    k = graph.call("clone.default", "{}, memory_format = torch.contiguous_format", k)
    h = graph.call("mul.Tensor", "{}, 0.125", graph.call("bmm.default", "{}, {}", q, k))
    h = graph.call("bmm.default", "{}, {}", graph.call("_softmax.default", "{}, -1, False", h), v)
    return graph.call("add.Tensor", "{}, {}", x, linear(graph, h, "out"),
                      source="36 in forward, code: x = x + self.out(scores @ v)")


def transformer(nodes: int) -> Graph:
    """Identical layers, up to about that many nodes."""
    graph = Graph()
    x = graph.input("x")
    while len(graph.inputs) + len(graph.body) < nodes:
        x = attention(graph, x)
    graph.outputs = [x]
    return graph


def with_edits(graph: Graph, count: int) -> Graph:
    """Evenly spread inserts and changed operators; each renumbers the later nodes of its kind."""
    inserts = [("view.default", "{}, [-1, 512]"), ("permute.default", "{}, [0, 1]"),
               ("clone.default", "{}"), ("mul.Tensor", "{}, 2.0")]
    for edit in range(count):
        place = len(graph.body) * edit // count
        while graph.body[place].op != "view.default":
            place += 1
        node = graph.body[place]
        if edit % 3 == 2:
            node.op = "reshape.default"
        else:
            op, arguments = inserts[edit % len(inserts)]
            node.operands = [Node(op, node.operands, arguments)]
            graph.body.insert(place, node.operands[0])
    return graph
