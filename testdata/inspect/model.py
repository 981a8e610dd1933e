"""Prints model.txt."""


import torch


class Mlp(torch.nn.Module):
    def __init__(self, upcasts: bool) -> None:
        super().__init__()
        self.up = torch.nn.Linear(8, 32, bias=False)
        self.down = torch.nn.Linear(32, 8, bias=False)
        self.upcasts = upcasts

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        h = self.up(x)
        if self.upcasts:
            return self.down(h.float().relu().bfloat16())
        return self.down(h.relu())


class Layer(torch.nn.Module):
    def __init__(self, upcasts: bool) -> None:
        super().__init__()
        self.scale = torch.nn.Parameter(torch.ones(8))
        self.mlp = Mlp(upcasts)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        h = self.scale * x.float().softmax(-1).bfloat16()
        return x + self.mlp(h)


class Model(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = torch.nn.ModuleList(Layer(i == 2) for i in range(5))
        self.head = torch.nn.Linear(8, 100)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        for layer in self.layers:
            x = layer(x)
        with torch.no_grad():
            y = self.head(x).float()
        return y.tanh()


model = Model().bfloat16()
example = torch.ones(4, 8, dtype=torch.bfloat16)
print(torch.export.export(model, (example,), dynamic_shapes=({0: torch.export.Dim("n")},)))
