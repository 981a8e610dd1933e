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
        for program in module, module.graph, Printed(text=graph(), graph_signature=None):
            self.assertTrue(graphdiff.compare(graph(name="z"), program))
        self.assertTrue(graphdiff.compare(graph("cos"), detached))

    def test_what_is_no_program_is_refused(self):
        self.assertRaisesRegex(TypeError, "not NoneType", graphdiff.compare, None, None)
        self.assertRaises(TypeError, graphdiff.compare, "a", "a", options="--exact")
        self.assertRaises(graphdiff.Error, graphdiff.compare, "a", "a", options=["--sorted"])
