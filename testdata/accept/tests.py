class Tests(TestCase):
    def test_plain(self):
        self.assertExpectedInline(
            code(),
            """\
def forward(self, x):
    mul = torch.ops.aten.mul.Tensor(x, 3);  x = None
    sin = torch.ops.aten.sin.default(mul);  mul = None
    return sin""",  # noqa: B950
        )

    def test_computed(self):
        self.assertExpectedInline(code(), f"""{text}""")
        self.assertExpectedInline(code(), text)
        self.assertExpectedInline(code(), dedent("""text"""))
        self.assertExpectedInline(code(), b"text")
        self.assertExpectedInline(code(), "\N{DASH}")
        self.assertExpectedInline(*arguments)

    def test_helpers(self):
        self.check(code("export"), text)
        print("""no golden""")
        self.check("""first""", """second""")
        self.check("name", expected="second")
