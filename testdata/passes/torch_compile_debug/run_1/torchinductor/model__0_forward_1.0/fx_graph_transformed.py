class GraphModule(torch.nn.Module):
    def forward(self, primals_1: "f32[4, 4]", primals_2: "f32[4]", primals_3: "f32[2, 4]"):
         # File: project/m.py:15 in forward, code: x=torch.tanh(s.a(x)); torch._dynamo.graph_break()
        permute: "f32[4, 4]" = torch.ops.aten.permute.default(primals_1, [1, 0]);  primals_1 = None
        addmm: "f32[2, 4]" = torch.ops.aten.addmm.default(primals_2, primals_3, permute);  primals_2 = permute = None
        tanh: "f32[2, 4]" = torch.ops.aten.erf.default(addmm);  addmm = None
        return (tanh, primals_3, tanh)
        