"""Writes the .txt files of this folder (with PyTorch 2.14): run it here."""
import contextlib
import io
import re

import torch
from torch import nn


class Model(nn.Module):
    def __init__(self, half=False, scale=0.5):
        super().__init__()
        self.fc = nn.Linear(4, 4)
        self.register_buffer("steps", torch.zeros(1))
        self.use_half, self.scale = half, scale

    def forward(self, x, mode: str = "floor"):
        self.steps.add_(1)
        h = self.fc(x)
        if self.use_half:
            h = h.half()
        h = torch.div(h * self.scale, 2, rounding_mode=mode)[:, 1:]
        return torch.cond(h.sum() > 0, lambda v: v.sin(), lambda v: v.cos(), (h.flatten(),))


def export(model):
    shapes = ({0: torch.export.Dim("batch", min=2, max=64)}, None)
    return torch.export.export(model, (torch.ones(3, 4), "floor"), dynamic_shapes=shapes)


def save(name, text):
    with open(name, "w") as file:
        file.write(re.sub(r"# File: \S*/", "# File: ", text))


program = export(Model())
module = program.graph_module
with contextlib.redirect_stdout(io.StringIO()) as table:
    module.graph.print_tabular()
save("exported.txt", str(program))
save("readable.txt", module.print_readable(False, include_stride=True, include_device=True))
save("code.txt", module.code)
save("graph.txt", str(module.graph))
save("tabular.txt", table.getvalue())
save("half.txt", str(export(Model(half=True))))
save("scaled.txt", str(export(Model(scale=0.25))))
