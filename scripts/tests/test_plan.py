"""guardtree --plan: which settings a trace gets, and that the file is safe to run."""

import ast
import json
import random
import re
import sys

from support.samples import ScratchTest

PREFIX = "V0101 11:53:41.050000 7 torch/_dynamo/utils.py:810] "
LIBRARY = "/env/lib/python3.12/site-packages/meters/core.py"
MODULE = "/env/lib/python3.12/site-packages/torch/nn/modules/module.py"
ITEM = "Unsupported Tensor.item() call with capture_scalar_outputs=False"
NONZERO = ("Dynamic shape operator\n"
           "  Hint: Set `torch._dynamo.config.capture_dynamic_output_shape_ops = True`")
PRINT = ("Failed to trace builtin operator\n  Explanation: Dynamo does not know how to trace "
         "builtin operator `print` with argument types [{}] (has_kwargs {})")
# A PyTorch with just the settings, in which a module raises for a name that it lacks.
TORCH = {
    "torch/__init__.py": "from . import compiler\n",
    "torch/compiler/__init__.py": "def disable(f):\n    return lambda *a: ('eager', f(*a))\n",
    "torch/compiler/config.py": "dynamic_sources = 'mine'\n",
}


def tensor(name, *sizes, strides=None, item="", dtype="float32", grad=False, code=None):
    source, strides = f"L['{name}']{item}", strides or [None] * len(sizes)
    return source, (f"TENSOR_MATCH: check_tensor({source}, Tensor, DispatchKeySet(CPU), "
                    f"torch.{dtype}, device=None, requires_grad={grad}, size={list(sizes)}, "
                    f"stride={strides})" + (f"  # {code}  # /p/a.py:5 in step" if code else ""))


def number(source, value, code="y = x * n"):
    return source, f"EQUALS_MATCH: {source} == {value}  # {code}  # /p/a.py:5 in step"


def mismatch(name, older, newer, index=0):
    return f"tensor '{name}' size mismatch at index {index}. expected {older}, actual {newer}"


def as_number(name):
    """The reason whose remedy is torch.as_tensor() in the call."""
    return f"expected type of '{name}' to be a tensor type, ' but found <class 'float'>"


class Trace:
    """The records of some compiles, as PyTorch writes them."""

    def __init__(self, release="2.10.0", **settings):
        self.release, self.settings = release, settings
        self.text, self.frames, self.origin = "", {}, {}

    def record(self, body, payload=None):
        more = {} if payload is None else {"has_payload": "0"}
        self.text += PREFIX + json.dumps({**body, **self.origin, **more}) + "\n"
        self.text += "".join(f"\t{line}\n" for line in payload.split("\n")) if payload else ""

    def artifact(self, name, encoding, payload):
        self.record({"artifact": {"name": name, "encoding": encoding}}, payload)

    def compile(self, *guards, reason=None, breaks=None, name="step", file="/p/a.py", operators=4,
                call="step(x)", at=("/p/a.py", 5, "y = f(x)"), line=1,
                through="_wrapped_call_impl", call_line=20, graph="y = l_x_ * 2",
                mutates=False):
        frame, count = self.frames.get((name, line), (len(self.frames), 0))
        self.frames[name, line] = frame, count + 1
        self.origin = {"frame_id": frame, "frame_compile_id": count, "attempt": 0}
        if reason:
            self.artifact("recompile_reasons", "json",
                          json.dumps([f"{frame}/{count - 1}: {reason}"], indent=0))
        self.record({"dynamo_start": {"stack": [
            {"line": call_line, "name": "<module>", "filename": "/p/a.py", "loc": call},
            *([{"line": 7, "name": through, "filename": MODULE}] if through else []),
            {"line": line, "name": name, "filename": file}]}})
        if breaks:
            stack = [("/p/a.py", 5, "log(x)"), at] if at[0] == LIBRARY else [at]
            frames = "".join(f'  File "{f}", line {n}, in f\n    {c}\n' for f, n, c in stack)
            self.artifact("dynamo_graph_break_reason", "string",
                          f"Graph break in user code at {at[0]}:{at[1]}\n"
                          f"Graph Break Reason: {breaks}\nUser code traceback:\n{frames}")
        if mutates:
            self.artifact("dynamo_side_effects", "string", "Mutating object of type list")
        if graph:
            self.record({"dynamo_output_graph": {}}, "\n    ".join([
                "def forward(self, L_x_):", "l_x_ = L_x_", *graph.split("\n"), "return (y,)"]))
        tree = "".join(f"| +- GuardManager: source={source}, accessed_by=FrameLocalsGuardAccessor("
                       f"key='x', framelocals_idx={index})\n| | +- {leaf}\n"
                       for index, (source, leaf) in enumerate(guards))
        self.record({"dynamo_cpp_guards_str": {}},
                    "\nTREE_GUARD_MANAGER:\n+- RootGuardManager\n" + tree)
        self.record({"compilation_metrics": {
            "co_name": name, "co_filename": file, "co_firstlineno": line, "guard_count": 1,
            "graph_op_count": operators, "entire_frame_compile_time_s": 1.0, "duration_us": 1,
            "dynamo_config": json.dumps(self.settings), "pytorch_version": self.release}})
        return self

    def sizes(self, *rest, item=""):
        self.compile(tensor("x", 8, *rest, item=item))
        return self.compile(tensor("x", None, *rest, item=item), reason=mismatch("x" + item, 8, 5))

    def library_break(self, name="log", operators=2):
        at = (LIBRARY, 2, "return x")
        self.compile(breaks="Skip calling", at=at)
        return self.compile(breaks="Skip calling", at=at, name=name, file=LIBRARY,
                            operators=operators)


class PlanTest(ScratchTest):
    def python_of(self, text, name="trace.log"):
        (self.folder / name).write_bytes(text.encode("utf-8", "surrogateescape"))
        done = self.call("guardtree", "--plan", name)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.decode()

    def steps(self, trace):
        self.write({"trace.log": trace.text})
        return json.loads(self.call("guardtree", "--format=json", "trace.log").stdout)["plan"]

    def assert_kinds(self, trace, **expected):
        self.assertEqual({step["name"]: step["kind"] for step in self.steps(trace)}, expected)

    def run_plan(self, trace, program, files):
        self.write({**files, "compile_plan.py": self.python_of(trace.text)})
        done = self.call(sys.executable, "-c", "import compile_plan, sys\n" + program)
        self.assertEqual(done.stderr, b"")
        return done.stdout.decode().strip()

    def test_a_size_that_varies_is_added_to_the_users_own_sources(self):
        program = "print(sys.modules['torch'].compiler.config.dynamic_sources)"
        self.assertEqual(self.run_plan(Trace().sizes(4), program, TORCH), r"mine,L\['x'\]$")
        self.assertEqual(self.run_plan(Trace("2.14.1").sizes(4), program, TORCH),
                         r"mine,L\['x'\]$:0")

    def test_a_release_that_lacks_a_setting_skips_it(self):
        for files in {"torch/__init__.py": ""}, {**TORCH, "torch/compiler/config.py": ""}:
            self.assertEqual(self.run_plan(Trace().sizes(), "print('ran')", files), "ran")
        self.assert_kinds(Trace("2.6.0").sizes(), size="edit")

    def test_a_size_that_the_code_fixes_gets_no_setting(self):
        def static(trace):
            return trace.compile(tensor("x", 8)).compile(tensor("x", 5), reason=mismatch("x", 8, 5))
        self.assert_kinds(static(Trace()), fixed_size="edit")
        self.assert_kinds(static(Trace(automatic_dynamic_shapes=False)), dynamic_sources="setting")

    def test_a_modules_counter_is_made_dynamic_but_not_its_index(self):
        def ints(name, code):
            source = f"L['self'].{name}"
            return Trace().compile(number(source, 2, code)).compile(
                number(source, 3, code), reason=f"self.{name} == 2")
        self.assert_kinds(ints("step", "y = x * self.step"), dynamic_sources="setting")
        self.assert_kinds(ints("slot", "y = cache[self.slot]"), module_int="edit")

    def test_a_batch_of_one_shares_the_graph_unless_another_size_is_one(self):
        def last_batch(width):
            return Trace().compile(tensor("x", 8, width)).compile(tensor("x", 1, width),
                                                                  reason=mismatch("x", 8, 1))
        self.assert_kinds(last_batch(4), backed_size_oblivious="setting", dynamic_sources="setting")
        self.assert_kinds(last_batch(1), backed_size_oblivious="withheld", size_zero_one="fine")

    def test_duck_sizing_is_switched_off_where_it_added_the_guard(self):
        reason = "y.size()[0] == x.size()[0]  # duck sizing added this equality"
        self.assert_kinds(Trace().compile().compile(reason=reason), use_duck_shape="setting")

    def test_a_capture_needs_its_break_and_must_not_be_in_force(self):
        self.assert_kinds(Trace().compile(breaks=ITEM), capture_scalar_outputs="setting")
        self.assert_kinds(Trace(capture_scalar_outputs=True).compile(breaks=ITEM),
                          graph_break="edit")
        self.assert_kinds(Trace().compile(breaks=ITEM, at=("/p/a.py", 5, "if x.item() > 0:")),
                          graph_break="edit")

    def test_an_int_is_not_captured_for_layers_that_test_their_sizes(self):
        def resumed(code):
            return Trace().compile(breaks=ITEM).compile(
                number("L['___stack0']", 4, code), name="torch_dynamo_resume_in_step_at_5", line=5)
        self.assert_kinds(resumed("y = x / n"), capture_scalar_outputs="setting")
        self.assert_kinds(resumed("y = attention(x[:n])"), capture_scalar_outputs="withheld",
                          graph_break="edit")

    def test_sizes_wait_for_both_captures(self):
        trace = Trace().sizes().compile(breaks=ITEM, name="f")
        trace.compile(breaks=NONZERO, name="g", at=("/p/a.py", 9, "y = x.nonzero()"))
        self.assert_kinds(trace, capture_scalar_outputs="setting", dynamic_sources="withheld",
                          capture_dynamic_output_shape_ops="setting")

    def test_print_waits_for_the_graph_only_with_plain_arguments(self):
        def printing(types, has_keywords):
            return Trace().compile(breaks=PRINT.format(types, has_keywords),
                                   at=("/p/a.py", 5, "print(x)"))
        self.assert_kinds(printing("'str', 'Tensor'", False),
                          reorderable_logging_functions="setting")
        self.assert_kinds(printing("'Size'", False), graph_break="edit")
        self.assert_kinds(printing("'str'", True), reorderable_logging_functions="withheld",
                          graph_break="edit")

    def test_a_library_function_is_disabled_once_the_program_imports_it(self):
        files = {**TORCH, "meters/__init__.py": "from .core import log\n",
                 "meters/core.py": "def log(x):\n    return x\n"}
        program = "print('meters' in sys.modules); import meters; print(meters.log(1))"
        self.assertEqual(self.run_plan(Trace().library_break(), program, files),
                         "False\n('eager', 1)")
        files["meters/core.py"] = "# another release\n" + files["meters/core.py"]
        self.assertEqual(self.run_plan(Trace().library_break(), program, files), "False\n1")

    def test_a_model_is_never_disabled(self):
        self.assert_kinds(Trace().library_break("forward"), graph_break="edit")
        self.assert_kinds(Trace().library_break(operators=200), disable="withheld")

    def test_an_edit_converts_the_argument_in_the_call(self):
        reason = as_number("y")
        for call, expected in {
            "print(step(a, b.t()))": "print(step(a, torch.as_tensor(b.t())))",
            "fast(y=a + b, x=c)": "fast(y=torch.as_tensor(a + b), x=c)",
            "round(model(Crop(a, 2), b), 3)": "round(model(Crop(a, 2), torch.as_tensor(b)), 3)",
            "step(*batch, 1)": None,
            "f(a, b) + g(c, d)": None,
        }.items():
            trace = Trace().compile(tensor("x", 4), tensor("y", 4, 4, strides=[4, 1]), call=call)
            trace.compile(tensor("x", 4), tensor("y", 4, 4, strides=[1, 4]), reason=reason,
                          call=call)
            self.assertEqual(self.steps(trace)[0]["edits"], [
                {"user_file": "/p/a.py", "user_line": 20, "is": call, "should_be": expected}])

    def test_an_edit_does_not_run_a_call_twice(self):
        reason = ("expected type of 'x' to be <class 'torch.Tensor'>, but found "
                  "<class 'torch.nn.parameter.Parameter'>")
        for call, expected in {"step(-a)": "step((-a).view_as((-a)))",
                               "step(next(batches))": None}.items():
            trace = Trace().compile(tensor("x", 4), call=call)
            trace.compile(tensor("x", 4), reason=reason, call=call)
            self.assertEqual(self.steps(trace)[0]["edits"][0]["should_be"], expected)

    def test_a_line_is_not_edited_where_the_stack_has_lost_the_caller(self):
        reason = as_number("x")
        for release, through, call, expected in [
            ("2.14.1", None, "train(net, data)", []),
            ("2.14.1", None, "trainer.step(x)", []),
            ("2.14.1", "_call_impl", "outer(ids)", []),
            (None, None, "fast(b)", ["fast(torch.as_tensor(b))"]),
        ]:
            trace = Trace(release)
            for strides, why in ([4, 1], None), ([1, 4], reason):
                trace.compile(tensor("x", 4, 4, strides=strides), reason=why, call=call,
                              through=through)
            edits = [edit["should_be"] for edit in self.steps(trace)[0]["edits"]]
            self.assertEqual(list(filter(None, edits)), expected)

    def test_the_call_of_a_namesake_is_not_edited(self):
        trace = Trace().compile(tensor("x", 4), name="forward", line=9, call="embed(ids)")
        reason = as_number("x")
        for strides, why in ([4, 1], None), ([1, 4], reason):
            trace.compile(tensor("self", 1), tensor("x", 4, 4, strides=strides), reason=why,
                          name="forward", call="head(h)")
        self.assertEqual([edit["should_be"] for edit in self.steps(trace)[0]["edits"]],
                         ["head(torch.as_tensor(h))"])

    def test_a_scalar_is_captured_unless_the_condition_reads_it(self):
        for code, kinds in {"n = x.item() if on else 0": {"capture_scalar_outputs": "setting"},
                            "n = 1 if x.item() else 0": {"graph_break": "edit"}}.items():
            self.assert_kinds(Trace().compile(breaks=ITEM, at=("/p/a.py", 5, code)), **kinds)

    def test_an_edit_finds_the_keyword_behind_a_wrapper(self):
        reason = as_number("kwargs['y']")
        trace = Trace()
        for strides, why in ([4, 1], None), ([1, 4], reason):
            trace.compile(tensor("kwargs", 4, 4, strides=strides, item="['y']"), reason=why,
                          call="fast(a, y=b)")
        self.assertEqual(self.steps(trace)[0]["edits"][0]["should_be"],
                         "fast(a, y=torch.as_tensor(b))")

    def test_no_code_is_given_that_can_change_a_result(self):
        for older, newer, reason in [
            ({"grad": True}, {}, "requires_grad mismatch. expected requires_grad=1"),
            ({"dtype": "int64"}, {}, "dtype mismatch. expected Long, actual Float"),
            *(({"strides": [1], "code": code}, {"strides": [2], "code": code},
               "stride mismatch at index 0. expected 1, actual 2")
              for code in ("x.add_(1)", "x[0] = 1", "x *= 2")),
        ]:
            trace = Trace().compile(tensor("x", 4, **older))
            trace.compile(tensor("x", 4, **newer), reason="tensor 'x' " + reason)
            step, = self.steps(trace)
            self.assertFalse(any(edit["should_be"] for edit in step["edits"]))
            self.assertNotRegex(step["action"], r"detach|contiguous|\.to\(")

    def test_a_copy_is_never_code_and_is_not_advised_if_a_graph_writes_to_it(self):
        writes = {"graph": "y = l_x_.sum()\nv = l_x_[0]\nw = v.add_(1)"}
        doubts = [{"graph": None}, {"breaks": "Skip calling"}, {"graph": "y = l_x_[0]"}]
        for older, newer, reason, copy in [
            ({"strides": [1]}, {"strides": [2]}, "stride mismatch at index 0. expected 1, actual 2",
             "x.contiguous()"),
            ({}, {"dtype": "float64"}, "dtype mismatch. expected Float, actual Double",
             "x.to(torch.float64)"),
        ]:
            for first, second in [({}, {}), (writes, {}), ({}, writes), *((d, {}) for d in doubts)]:
                trace = Trace().compile(tensor("x", 4, **older), **first)
                trace.compile(tensor("x", 4, **newer), reason="tensor 'x' " + reason, **second)
                step, = (step for step in self.steps(trace) if step["recompiles"])
                self.assertFalse(any(edit["should_be"] for edit in step["edits"]))
                self.assertEqual(copy in step["action"], writes not in (first, second))
                if copy in step["action"]:
                    self.assertRegex(step["action"], "^Unless the code writes to it, returns it")

    def test_no_copy_is_advised_of_what_the_function_may_store_or_return(self):
        def quoting(code):
            return {"graph": f"# File: /p/a.py:6 in step, code: {code}\ny = l_x_.sum()"}
        reason = "tensor 'x' stride mismatch at index 0. expected 1, actual 2"
        for first, copies in [
            ({"mutates": True}, False),
            (quoting("return x, x.sum()"), False),
            (quoting("return {'sum': x.sum(), 'x': x}  # both"), False),
            (quoting("return torch.sum(x), (x * 2).sum()"), True),
        ]:
            trace = Trace().compile(tensor("x", 4, strides=[1]), **first)
            step, = self.steps(trace.compile(tensor("x", 4, strides=[2]), reason=reason))
            self.assertEqual("contiguous()" in json.dumps(step), copies)
            self.assertEqual("where it is created" in step["action"], not copies)

    def test_a_line_that_reads_the_list_moves_with_the_append(self):
        def length(count):
            return "G['log']", (f"LENGTH_CHECK: len(G['log']) == {count}  # log.append(y)  "
                                "# /p/a.py:5 in step")
        for code, lines in ("z = f(log[-1])", [5, 7]), ("z = f(logits)", [5]):
            trace = Trace().compile(length(1), breaks="Skip calling", at=("/p/a.py", 7, code))
            trace.compile(length(2), reason="len(G['log']) == 1")
            step, = (step for step in self.steps(trace) if step["name"] == "appended_list")
            self.assertEqual([edit["user_line"] for edit in step["edits"]], lines)
            self.assertEqual(step["edits"][0]["should_be"], "appended.append(y)")

    def test_a_second_cause_follows_the_step_that_counts_the_recompile(self):
        def with_size(older, newer):
            return Trace().compile(tensor("x", 8), older).compile(tensor("x", None), newer,
                                                                  reason=mismatch("x", 8, 5))
        kind = "L['self'].kind"
        steps = self.steps(with_size((kind, f"NONE_MATCH: {kind} is None"), number(kind, "'sum'")))
        self.assertEqual([(step["name"], step["recompiles"]) for step in steps],
                         [("dynamic_sources", 1), ("none", 0)])
        self.assertIn("set self.kind = 'sum'", steps[1]["action"])
        self.assert_kinds(with_size(number("L['a']", 0.5), number("L['unrelated']", 0.25)),
                          dynamic_sources="setting")
        mode = "L['self'].training"
        self.assert_kinds(with_size(number(mode, True), number(mode, False)), training="fine")

    def test_a_list_that_a_counter_hides_is_moved_too(self):
        def entry(count):
            return number("L['self'].n", count, "self.n += 1"), (
                "G['log']", f"LENGTH_CHECK: len(G['log']) == {count}  # log.append(y)  "
                "# /p/a.py:7 in step")
        trace = Trace("2.6.0").compile(*entry(2)).compile(*entry(3), reason="L['self'].n == 2")
        self.assert_kinds(trace, counter="edit", appended_list="edit")

    def test_a_number_that_a_breaking_line_updates_moves_with_that_line(self):
        code = "self.t += clock()"
        trace = Trace()
        for value, reason in (0.5, None), (1.5, "self.t == 0.5"):
            trace.compile(number("L['self'].t", value, code), reason=reason, breaks="Skip calling",
                          at=("/p/a.py", 5, code))
        step, = self.steps(trace)
        self.assertEqual((step["name"], step["recompiles"]), ("graph_break", 1))

    def test_each_difference_of_a_warm_up_is_told_with_both_calls(self):
        trace = Trace().compile(number("L['n']", 0.5), tensor("x", 4, strides=[1]), call="warm()")
        trace.compile(number("L['n']", 0.25), tensor("x", 4, strides=[2], dtype="uint8"),
                      reason="n == 0.5", call="serve()", call_line=30)
        steps = self.steps(trace)
        self.assertEqual([step["name"] for step in steps], ["float", "dtype"])
        self.assertIn("memory layout differs too", steps[1]["action"])
        self.assertEqual([edit["is"] for edit in steps[1]["edits"]], ["warm()", "serve()"])

    def test_a_guard_on_the_base_of_a_view_is_no_error_of_the_program(self):
        reason = "'NoneType' object has no attribute 'stride'"
        base = "L['x']._base.stride()[0] == 3"
        for guard, code, name, clones in [(base, "y = f(x)", "view", True),
                                          (base, "x.add_(1)", "view", False),
                                          ("L['n'] < 3", "y = f(x)", "guard_error", False)]:
            trace = Trace().compile(tensor("x", None, code=code),
                                    ("L['x']", "LAMBDA_GUARD: " + guard))
            step, = self.steps(trace.compile(tensor("x", None), reason=reason))
            self.assertEqual((step["name"], "x.clone()" in step["action"]), (name, clones))

    def test_a_short_path_outside_the_project_is_a_librarys(self):
        def entry(value, file):
            return (("L['k']", "EQUALS_MATCH: L['k'] == 1  # f(k)  # p/a.py:2 in step"),
                    ("L['s']", f"EQUALS_MATCH: L['s'] == '{value}'  # g(s)  # {file}:9 in g"))
        for file, line in ("meters/core.py", 20), ("p/b.py", 9):
            trace = Trace().compile(*entry("a", file)).compile(*entry("b", file), reason="s == 'a'")
            self.assertEqual(self.steps(trace)[0]["edits"][0]["user_line"], line)

    def test_the_calls_of_a_disabled_function_can_be_left_outside(self):
        disable, edit = self.steps(Trace().library_break())
        self.assertEqual((disable["name"], edit["name"]), ("disable", "library_call"))
        self.assertEqual([line["is"] for line in edit["edits"]], ["log(x)"])
        self.assertIn("not needed after the edit at a.py:5",
                      self.python_of(Trace().library_break().text))

    def test_a_second_plan_still_leaves_the_calls_of_a_disabled_function_outside(self):
        def trace_of(reason):
            trace = Trace().compile(breaks=reason, at=("/p/a.py", 5, "log(x)"))
            return trace.compile(breaks=reason, at=("/p/a.py", 7, "log(y)"), line=5,
                                 name="torch_dynamo_resume_in_step_at_5")
        trace = trace_of("Skip calling `torch.compiler.disable()`d function")
        edit, = self.steps(trace)
        self.assertEqual((edit["kind"], edit["graph_breaks"]), ("edit", 2))
        self.assertEqual({line["is"] for line in edit["edits"]}, {"log(x)", "log(y)"})
        self.assertNotIn("nothing to change", self.python_of(trace.text))
        self.assert_kinds(trace_of("Call to `torch._dynamo.graph_break()`"), graph_break="fine")

    def test_code_that_is_moved_keeps_the_names_of_dynamic_sources(self):
        for trace, keeps in (Trace(), False), (Trace().sizes(4), True):
            edit, = (s for s in self.steps(trace.library_break()) if s["name"] == "library_call")
            self.assertEqual("still reads x," in edit["action"], keeps)

    def test_a_tensor_that_is_made_anew_needs_no_copy_for_its_layout(self):
        trace = Trace().compile(tensor("x", 4, strides=[1]))
        trace.compile(tensor("x", 4, strides=[2], dtype="uint8"),
                      reason="tensor 'x' dtype mismatch. expected Float, actual Byte")
        step, = self.steps(trace)
        self.assertRegex(step["action"], "one dtype where it is created.*memory layout")

    def test_a_size_that_another_reason_hides_is_made_dynamic(self):
        trace = Trace().compile(number("L['id']", "'a'"), tensor("x", 8))
        trace.compile(number("L['id']", "'b'"), tensor("x", None), reason="id == 'a'")
        self.assert_kinds(trace, string="edit", dynamic_sources="setting")

    def test_a_break_and_the_number_that_it_leaves_are_one_edit_and_counted_once(self):
        trace = Trace().compile(breaks="Skip calling", at=("/p/a.py", 5, "n = draw()"))
        for value, reason in (0.5, None), (0.25, "___stack0 == 0.5"):
            trace.compile(number("L['___stack0']", value), reason=reason, line=5,
                          name="torch_dynamo_resume_in_step_at_5")
        step, = self.steps(trace)
        self.assertEqual((step["recompiles"], step["graph_breaks"], step["seconds"]), (1, 1, 2))

    def test_what_goes_with_a_break_is_not_made_dynamic(self):
        trace = Trace().sizes().compile(breaks=ITEM, name="f")
        kept, resume = "L['___stack0']", {"name": "torch_dynamo_resume_in_f_at_5", "line": 5}
        trace.compile(number(kept, 2), **resume)
        trace.compile((kept, f"TYPE_MATCH: ___check_type_id({kept}, 1)"), reason="___stack0 == 2",
                      **resume)
        self.assert_kinds(trace, capture_scalar_outputs="setting", dynamic_sources="setting")
        self.assertNotIn("___stack", self.python_of(trace.text))

    def test_a_message_does_not_return_its_strings(self):
        at = "/p/a.py", 5, 'log.info("%s", name)'
        step, = self.steps(Trace().compile(breaks="logging.Logger method not supported", at=at))
        self.assertIn("Return only the tensors", step["action"])
        self.assertIsNone(step["edits"][0]["should_be"])

    def test_an_option_of_an_operator_is_not_made_a_tensor(self):
        for code, is_tensor in ("y = x * s", True), ("y = loss(x, label_smoothing=s)", False):
            trace = Trace().compile(number("L['s']", 0.5, code))
            step, = self.steps(trace.compile(number("L['s']", 0.25, code), reason="s == 0.5"))
            self.assertEqual("torch.tensor(s)" in step["action"], is_tensor)

    def test_an_int_in_place_of_a_float_is_converted(self):
        def typed(name):
            return "L['t']", (f"TYPE_MATCH: ___check_type_id(L['t'], {len(name)}), "
                              f"type=<class '{name}'>")
        trace = Trace().compile(typed("float"))
        trace.compile(typed("int"), reason="___check_type_id(t, 5), type=<class 'float'>")
        mixed = Trace().compile(number("L['t']", 1)).compile(number("L['t']", 0.5), reason="t == 1")
        for each in trace, mixed:
            self.assertIn("torch.tensor(float(t))", self.steps(each)[0]["action"])

    def test_two_grad_modes_are_needed_unless_the_model_only_evaluates(self):
        for first, kind in (True, "fine"), (False, "edit"):
            trace = Trace().compile(number("L['self'].training", first))
            trace.compile(number("L['self'].training", False),
                          reason="GLOBAL_STATE changed: grad_mode")
            self.assert_kinds(trace, grad_mode=kind)

    def test_a_setting_says_which_edit_makes_it_needless(self):
        code = "log.append(y.item())"
        trace = Trace()
        for count, reason in (1, None), (2, "len(G['log']) == 1"):
            trace.compile(("G['log']", f"LENGTH_CHECK: len(G['log']) == {count}  # {code}  "
                           "# /p/a.py:5 in step"), reason=reason, breaks=ITEM,
                          at=("/p/a.py", 5, code))
        self.assertIn("not needed after the edit at a.py:5", self.python_of(trace.text))

    def test_a_clean_run_and_a_log_say_so(self):
        clean = self.python_of(Trace().compile().text)
        self.assertEqual(ast.parse(clean).body, [])
        self.assertIn("nothing to change", clean)
        self.assertNotIn("A trace would add", clean)
        log = self.python_of("Recompiling function f in a.py:1\n    triggered by the following "
                             f"guard failure(s):\n    - 0/0: {mismatch('x', 2, 3)}\n")
        self.assertIn("A trace would add", log)

    def test_text_from_the_input_stays_a_comment_or_a_string(self):
        pieces = ["\n", "\r", "\r\n", "\f", "\v", "\0", "\x1a", "\x85", "\u2028", "\udcff",
                  "\udcc3", "'", '"', '"""', "\\", "#", ",", " ", "$", "{", "é", "😀",
                  "\u202e", "\u2066", "\ufeff", "\x1b[2J",
                  "coding: utf-7 ", "+AAo-", "planted()", ";planted()"]

        def shape(text):
            tree = ast.parse(text.encode())
            return [type(node) for node in ast.walk(tree)]

        def trace_of(word):
            trace = Trace().sizes(item=f"[{word()!r}]")
            trace.compile(breaks="Odd " + word(), name="f" + word(), file="/p/" + word(),
                          at=("/p/" + word(), 7, f"print({word()})"), call=word())
            # A NUL gets in only as JSON writes it, since a file with a raw one is refused.
            return trace.text.replace("\0", "")

        expected = shape(self.python_of(trace_of(lambda: "x")))
        rng, with_setting = random.Random(19), 0
        for _ in range(100):
            words = ["".join(rng.choices(pieces, k=rng.randint(1, 5))) for _ in range(8)]
            name = "coding=utf-7 " + re.sub("[\0/]", "", words[-1])
            plan = self.python_of(trace_of(iter(words).__next__), name)
            self.assertIn(shape(plan), (expected, [ast.Module]), words)
            self.assertEqual([c for c in plan if c != "\n" and not c.isprintable()], [], words)
            self.assertNotIn("coding", "".join(plan.split("\n")[:2]))
            for entry in re.findall(r'^ +r"(.*)",$', plan, re.M):
                self.assertRegex(f"L['x'][{words[0]!r}]", entry)
                self.assertNotRegex(entry, "[ ,]")
                with_setting += 1
        self.assertGreater(with_setting, 20)
