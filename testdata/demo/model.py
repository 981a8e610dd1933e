"""Writes expected.txt and actual.txt (with PyTorch 2.14): run it in this folder.

The two graphs differ by one line of the model, which scales the input.
"""
import re

import torch
from torch import nn


class Block(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.gate = nn.Linear(width, width)
        self.out = nn.Linear(width, width)

    def forward(self, x):
        h = self.gate(x)
        return x + self.out(h * h.sigmoid()) * 0.5


class Model(nn.Module):
    def __init__(self, scaled, width=16, depth=12):
        super().__init__()
        self.scaled = scaled
        self.embed = nn.Embedding(100, width)
        self.blocks = nn.Sequential(*(Block(width) for _ in range(depth)))

    def forward(self, tokens):
        x = self.embed(tokens)
        if self.scaled:
            x = x * 4.0
        return self.blocks(x).softmax(-1)


for name, scaled in ("expected.txt", False), ("actual.txt", True):
    program = torch.export.export(Model(scaled), (torch.zeros(2, 8, dtype=torch.long),))
    text = program.graph_module.print_readable(print_output=False)
    with open(name, "w") as file:
        file.write(re.sub(r"# File: \S*?/(torch/|model\.py)", r"# File: \1", text))
