#!/bin/sh
# Prints a chain of the given ATen operators.
echo 'def forward(self, v0):'
n=0
for operator; do
    echo "    v$((n + 1)) = torch.ops.aten.$operator.default(v$n)"
    n=$((n + 1))
done
echo "    return v$n"
