class Tests(TestCase):
    def test_renamed(self):
        self.assertExpectedInline(code(), """\
def forward(self, x):
    flipped = torch.ops.aten.neg.default(x)
    return flipped""")

    def test_reordered(self):
        self.assertExpectedInline(code(), """\
def forward(self, x):
    cos = torch.ops.aten.cos.default(x)
    sin = torch.ops.aten.sin.default(x)
    return (sin, cos)""")

    def test_divide(self):
        self.assertExpectedInline(code(), """\
def forward(self, x, y):
    divide = torch.ops.aten.divide.Tensor(x, y)
    return divide""")
        check_graph(model(), """\
def forward(self, a):
    exp = torch.ops.aten.exp.default(a)
    divide = torch.ops.aten.divide.Tensor(exp, 2)
    return divide""")

    def test_message(self):
        self.assertExpectedRaisesInline(ValueError, lambda a, b: run(), """dim must be 2""")
        self.assertExpectedInline(code(), computed)

    def test_untouched(self):
        self.assertExpectedInline(str(run(size=4)), """6""")
