#!/bin/sh
# Prints three chains of ATen operators, of which the second is inside a wrapper.
chain() {
    for operator in $3; do
        echo "$1$operator = torch.ops.aten.$operator.default($2)"
        set -- "$1" "$operator"
    done
    last=$2
}
echo 'class GraphModule(torch.nn.Module):'
echo '    def forward(self, x):'
chain '        ' x "$1"
echo '        body = self.body'
echo "        wrap = torch.ops.higher_order.wrap_with_set_grad_enabled(False, body, $last)"
echo '        result = wrap[0]'
chain '        ' result "$3"
echo "        return ($last,)"
echo '    class body(torch.nn.Module):'
echo '        def forward(self, x):'
chain '            ' x "$2"
echo "            return ($last,)"
