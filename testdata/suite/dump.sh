# Prints a graph: dump.sh OPERATOR [NAME]
printf 'def forward(self, x):\n    %s = torch.ops.aten.%s.default(x)\n    return %s\n' \
    "${2:-y}" "$1" "${2:-y}"
