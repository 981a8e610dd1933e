"""graphdiff.compare, on stand-ins for PyTorch's objects."""

import html
import re
import sys
from types import SimpleNamespace

from goldens import graph
from samples import ROOT, ScratchTest

sys.path.insert(0, str(ROOT / "scripts/python"))
import graphdiff  # noqa: E402


class Printed(SimpleNamespace):
    def __str__(self):
        return self.text


class Layer:
    named_children = None

    def __init__(self, text):
        self.text = text

    def __repr__(self):
        return self.text


def calling(target, **children):
    """A GraphModule that calls one module, and prints none."""
    text = f"def forward(self, x):\n    y = self.{target}(x)\n    return y"
    nodes = [SimpleNamespace(op="call_module", target=target)]
    return SimpleNamespace(print_readable=lambda print_output: text,
                           graph=SimpleNamespace(nodes=nodes), **children)


class CompareTests(ScratchTest):
    def test_equal_programs_are_true_and_say_so(self):
        result = graphdiff.compare(graph(), graph(name="z"))
        self.assertEqual((bool(result), result.equal, result.edits), (True, True, []))
        self.assertEqual(repr(result), "The programs are equal.")
        self.assertFalse(graphdiff.compare(graph(), graph(name="z"), options=["--exact"]))

    def test_a_difference_has_its_edits_its_report_and_its_page(self):
        self.write({"a.txt": graph()})
        result = graphdiff.compare(self.folder / "a.txt", graph("cos") + '\n"><b>')
        self.assertFalse(result)
        self.assertIn("torch.cos(x)", str(result))
        frame = re.fullmatch(r'<iframe [^<>]* srcdoc="([^"<]*)"></iframe>', result._repr_html_())
        self.assertEqual(html.unescape(frame[1]), result.html)
        self.assertIn("cos", result.html)
        (edit,) = graphdiff.compare(graph(), graph("cos")).edits
        self.assertRegex(edit.summary, "sin.*cos")
        self.assertEqual((edit.times, edit.modules), (1, ()))

    def test_each_kind_of_object_is_printed_in_its_fullest_form(self):
        def print_readable(print_output=True, include_stride=False):
            return graph() if include_stride and not print_output else ""

        module = SimpleNamespace(print_readable=print_readable)
        module.graph = Printed(text="", nodes=[], python_code=None, owning_module=module)
        detached = Printed(text=graph("cos"), nodes=[], python_code=None, owning_module=module)
        for program in module, module.graph:
            self.assertTrue(graphdiff.compare(graph(name="z"), program))
        self.assertTrue(graphdiff.compare(graph("cos"), detached))

    def test_an_exported_program_has_its_strides_and_its_signature(self):
        def exported(strides, bound=8):
            def print_readable(print_output, include_stride):
                return ("class GraphModule(torch.nn.Module):\n"
                        f'    def forward(self, x: "f32[2, 3]{strides}"):\n        return (x,)\n')
            return Printed(text="ExportedProgram:\nGraph signature:\n    x: USER_INPUT\n\n"
                           f"Range constraints: {{s0: VR[0, {bound}]}}\n", graph_signature=None,
                           graph_module=SimpleNamespace(print_readable=print_readable))

        self.assertTrue(graphdiff.compare(exported([3, 1]), exported([3, 1])))
        self.assertIn("strides", str(graphdiff.compare(exported([3, 1]), exported([1, 2]))))
        self.assertFalse(graphdiff.compare(exported([3, 1]), exported([3, 1], bound=9)))

    def test_two_modules_also_differ_by_the_modules_that_they_call(self):
        relu, gelu = (calling("act", act=Layer(text)) for text in ("ReLU()", "GELU()"))
        self.assertEqual([edit.summary for edit in graphdiff.compare(relu, gelu).edits],
                         ["self.act = ReLU() → self.act = GELU()"])
        self.assertTrue(graphdiff.compare(relu.print_readable(False), relu))
        first, *others = (calling("a.b", a=SimpleNamespace(b=inner))
                          for inner in (relu, relu, gelu, calling("f"), calling("g")))
        self.assertEqual([graphdiff.compare(first, other).equal for other in others],
                         [True, False, False, False])
        self.assertFalse(graphdiff.compare(*others[2:]))

    def test_what_is_no_program_is_refused(self):
        self.assertRaisesRegex(TypeError, "not NoneType", graphdiff.compare, None, None)
        self.assertRaises(TypeError, graphdiff.compare, "a", "a", options="--exact")
        self.assertRaises(graphdiff.Error, graphdiff.compare, "a", "a", options=["--sorted"])
