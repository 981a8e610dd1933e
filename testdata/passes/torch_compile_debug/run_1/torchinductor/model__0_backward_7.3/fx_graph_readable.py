class GraphModule(torch.nn.Module):
    def forward(self, primals_3: "f32[2, 4]", tanh: "f32[2, 4]", tangents_1: "f32[2, 4]"):
         # File: project/m.py:15 in forward, code: x=torch.tanh(s.a(x)); torch._dynamo.graph_break()
        mul: "f32[2, 4]" = torch.ops.aten.mul.Tensor(tanh, tanh);  tanh = None
        sub: "f32[2, 4]" = torch.ops.aten.sub.Tensor(1, mul);  mul = None
        mul_1: "f32[2, 4]" = torch.ops.aten.mul.Tensor(tangents_1, sub);  tangents_1 = sub = None
        permute_1: "f32[4, 2]" = torch.ops.aten.permute.default(mul_1, [1, 0])
        mm: "f32[4, 4]" = torch.ops.aten.mm.default(permute_1, primals_3);  permute_1 = primals_3 = None
        sum_1: "f32[1, 4]" = torch.ops.aten.sum.dim_IntList(mul_1, [0], True);  mul_1 = None
        view: "f32[4]" = torch.ops.aten.view.default(sum_1, [4]);  sum_1 = None
        return (mm, view, None)
        