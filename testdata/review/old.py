class Tests(TestCase):
    def test_renamed(self):
        self.assertExpectedInline(code(), """\
def forward(self, x):
    neg = torch.ops.aten.neg.default(x)
    return neg""")

    def test_reordered(self):
        self.assertExpectedInline(code(), """\
def forward(self, x):
    sin = torch.ops.aten.sin.default(x)
    cos = torch.ops.aten.cos.default(x)
    return (sin, cos)""")

    def test_divide(self):
        self.assertExpectedInline(code(), """\
def forward(self, x, y):
    div = torch.ops.aten.div.Tensor(x, y)
    return div""")
        check_graph(model(), """\
def forward(self, a):
    exp = torch.ops.aten.exp.default(a)
    div = torch.ops.aten.div.Tensor(exp, 2)
    return div""")

    def test_message(self):
        self.assertExpectedRaisesInline(ValueError, lambda a, b: run(), """rank must be 2""")
        self.assertExpectedInline(code(), computed)

    def test_untouched(self):
        self.assertExpectedInline(str(run(size=3)), """6""")
