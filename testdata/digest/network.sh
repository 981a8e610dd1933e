#!/bin/sh
# Prints a residual network with one layer for each epsilon. With -j first, it is a joint graph.
joint=
if [ "$1" = -j ]; then
    joint=1
    shift
fi
node() { echo "    $1 = torch.ops.aten.$2"; }
weight() { if [ "$joint" ]; then echo "primals_$(($1 + 1))"; else echo "p_h_$1_fc_weight"; fi; }
scale() { if [ "$joint" ]; then echo "primals_$(($1 + 101))"; else echo "p_h_$1_norm_weight"; fi; }
layers=$(seq 0 $(($# - 1)))

printf 'def forward(self, '
for i in $layers; do printf '%s, %s, ' "$(scale "$i")" "$(weight "$i")"; done
if [ "$joint" ]; then echo "$(weight $#), v0, tangents_1):"; else echo 'p_last_weight, v0):'; fi
i=0
for epsilon in "$@"; do
    node "n$i" "layer_norm.default(v$i, [4], $(scale $i), None, $epsilon)"
    node "t$i" "t.default($(weight $i))"
    node "f$i" "mm.default(n$i, t$i)"
    node "r$i" "relu.default(f$i)"
    node "v$((i + 1))" "add.Tensor(v$i, r$i)"
    i=$((i + 1))
done
if [ ! "$joint" ]; then
    node out "mul.Tensor(v$i, p_last_weight)"
    echo '    return out'
    exit
fi
node out "mul.Tensor(v$i, $(weight $#))"
node "g$i" "mul.Tensor(tangents_1, $(weight $#))"
gradients=
for i in $(seq $(($# - 1)) -1 0); do
    node "rb$i" "threshold_backward.default(g$((i + 1)), r$i, 0)"
    node "w$i" "bmm.default(rb$i, n$i)"
    node "fb$i" "matmul.default(rb$i, t$i)"
    node "nb$i" "native_layer_norm_backward.default(fb$i, v$i)"
    node "g$i" "sub.Tensor(g$((i + 1)), nb$i)"
    gradients="w$i, $gradients"
done
echo "    return (out, ${gradients}g0)"
