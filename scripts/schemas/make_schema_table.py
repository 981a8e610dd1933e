#!/usr/bin/env python3
"""Write lib/read/graph/schema_table.inc: PyTorch's operators, their purity and their parameters.

Give it one Python for each release of PyTorch, and read the diff of the table afterwards: a new
operator may have an effect that neither its schema nor its tags show, and then belongs in
HIDDEN_WRITES or HIDDEN_EFFECTS. lib/read/graph/schema.c describes the rows.
"""

from __future__ import annotations

import argparse
import importlib
import inspect
import itertools
import json
import re
import subprocess
import textwrap
from pathlib import Path
from typing import Any, Iterator, NamedTuple

TABLE = Path(__file__).resolve().parents[2] / "lib/read/graph/schema_table.inc"
# The longest string that C11 promises has 4,095 bytes.
PAGE_SIZE = 4000
UNKNOWN_PARAMETERS = "..."

# Arguments that are written although the schema does not say so.
HIDDEN_WRITES = {
    r"(native_|cudnn_|miopen_)?batch_norm|_batch_norm_impl_index|instance_norm"
    r"|batch_norm_(update_stats|gather_stats.*)": ("running_mean", "running_var"),
    r"_copy_from(_and_resize)?": ("dst",),
    r"_cudnn_rnn_flatten_weight": ("weight_arr",),
    r"(_cudnn|miopen)_rnn_backward": ("reserve",),
    r"mkldnn_rnn_layer_backward": ("workspace",),
}
HIDDEN_EFFECTS = [
    # They assert, or order other effects.
    r"_functional_(assert|sym_constrain).*|_make_(dep_)?token|item|is_nonzero",
    # They read or change something besides the values of their arguments.
    r"from_file|_cufft_.*|_version|get_gradients|retains_grad|_lazy_clone|_make_dual.*",
    r"_cslt_sparse_mm_search|_test_.*|_foobar|_debug_.*",
    # They draw random numbers without the tag.
    r"quantized_(gru|lstm)|_sobol_.*",
]
EFFECT_TAGS = {"nondeterministic_seeded", "data_dependent_output", "inplace", "inplace_view", "out"}

# A function written in Python is as pure as the operator of its name, but for these.
IMPURE_FUNCTIONS = {"fractional_max_pool2d", "fractional_max_pool3d"}
PURE_FUNCTIONS = set("""
    adaptive_max_pool1d_with_indices adaptive_max_pool2d_with_indices
    adaptive_max_pool3d_with_indices affine_grid broadcast_shapes cross_entropy fold grid_sample
    interpolate local_response_norm lp_pool1d lp_pool2d lp_pool3d max_unpool1d
    multilabel_soft_margin_loss normalize softmin softsign sym_float sym_int sym_ite sym_max sym_min
    sym_not sym_sqrt sym_sum tanhshrink unique upsample upsample_bilinear upsample_nearest
""".split())
# Parameters of those functions that make them write. With max_norm, an embedding is renormalised.
WRITING_PARAMETERS = {"out", "inplace", "max_norm", "running_mean", "running_var"}
# These are not bound from a schema, so their parameters are not known.
PURE_BUILT_INS = {"as_tensor", "tensor"}
PURE_METHODS = set("""
    bfloat16 bool byte char cpu double element_size float half int long ndimension nelement norm
    short split unflatten
""".split())
MODULES = ["torch", "torch.functional", "torch.nn.functional", "torch.fft", "torch.linalg",
           "torch.special", "torch._C._nn", "torch._C._fft", "torch._C._linalg",
           "torch._C._special"]

# A schema holds these as numbers.
ENUMS = {("ScalarType", 4): "torch.int64", ("ScalarType", 6): "torch.float32",
         ("Layout", 0): "torch.strided", ("MemoryFormat", 0): "torch.contiguous_format"}


class Row(NamedTuple):
    name: str
    pure: bool
    parameters: str


def parameter(name: str, written: bool, default: str | None) -> str:
    return name + "!" * written + ("" if default is None else "=" + default)


def schema_default(argument: Any) -> str | None:
    if not argument.has_default_value():
        return None
    value = argument.default_value
    kind = re.search(r"ScalarType|Layout|MemoryFormat", str(argument.real_type))
    return ENUMS[kind[0], value] if kind and value is not None else repr(value)


def operator_row(name: str, operator: Any) -> Row:
    schema, packet = operator._schema, name.split(".")[1]
    hidden = [argument for pattern, arguments in HIDDEN_WRITES.items()
              if re.fullmatch(pattern, packet) for argument in arguments]
    parameters: list[str] = []
    pure = (bool(schema.returns) and not hidden and not re.search(r"[^_]_$", packet)
            and not EFFECT_TAGS & {tag.name for tag in operator.tags}
            and not any(re.fullmatch(pattern, packet) for pattern in HIDDEN_EFFECTS))
    for argument in schema.arguments:
        written = argument.name in hidden or bool(argument.alias_info and
                                                  argument.alias_info.is_write)
        pure &= not written and "Generator" not in str(argument.type)
        if argument.kwarg_only and "*" not in parameters:
            parameters.append("*")
        parameters.append(parameter(argument.name, written, schema_default(argument)))
    return Row(name, pure, ", ".join(parameters))


def operator_rows(torch: Any) -> Iterator[Row]:
    for qualified in torch._C._dispatch_get_all_op_names():
        space, _, rest = qualified.partition("::")
        packet, _, overload = rest.partition(".")
        if space in ("aten", "prims"):
            overload = overload or "default"
            operator = getattr(getattr(getattr(torch.ops, space), packet), overload)
            yield operator_row(f"{space}.{packet}.{overload}", operator)


def pure_packets(operators: list[Row]) -> dict[str, bool]:
    """Whether each ATen packet is pure as Python binds it, where a buffer must be given as out=."""
    packets: dict[str, bool] = {}
    for row in operators:
        space, packet, _ = row.name.split(".")
        if space == "aten" and "!" not in row.parameters.partition("*")[2]:
            packets[packet] = packets.get(packet, True) and row.pure
    return packets


def number_rows(torch: Any, packets: dict[str, bool]) -> Iterator[Row]:
    """TorchScript's overloads of pure packets for plain numbers, such as aten.add.int."""
    dispatched = set(torch._C._dispatch_get_all_op_names())
    for schema in torch._C._jit_get_all_schemas():
        space, _, packet = schema.name.partition("::")
        types = {str(each.type) for each in schema.arguments + schema.returns}
        if (space == "aten" and packets.get(packet) and types <= {"number", "int", "float", "bool"}
                and f"{schema.name}.{schema.overload_name}".rstrip(".") not in dispatched):
            yield Row(f"aten.{packet}.{schema.overload_name or 'default'}", True,
                      UNKNOWN_PARAMETERS)


def python_parameters(function: Any) -> str:
    parameters: list[str] = []
    for each in inspect.signature(function).parameters.values():
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            return UNKNOWN_PARAMETERS
        if each.kind == each.KEYWORD_ONLY and "*" not in parameters:
            parameters.append("*")
        default = None if each.default is each.empty else repr(each.default)
        parameters.append(parameter(each.name, each.name in WRITING_PARAMETERS, default))
    return ", ".join(parameters)


def function_rows(module_name: str, packets: dict[str, bool]) -> Iterator[Row]:
    module: Any = importlib.import_module("torch")
    for part in module_name.split(".")[1:]:
        module = getattr(module, part)
    for name, function in vars(module).items():
        full_name = f"{module_name}.{name}"
        if inspect.isbuiltin(function) and function.__name__ in packets:
            yield Row(full_name, packets[function.__name__], "=aten." + function.__name__)
        elif inspect.isbuiltin(function) and name in PURE_BUILT_INS:
            yield Row(full_name, True, UNKNOWN_PARAMETERS)
        elif inspect.isfunction(function) and (
                name in packets or name in PURE_FUNCTIONS
                or (module_name == "torch.nn.functional" and name[0] != "_"
                    and function.__module__ == module_name and name != "assert_int_or_pair")):
            pure = name in PURE_FUNCTIONS or (packets.get(name, False)
                                              and name not in IMPURE_FUNCTIONS)
            # max_pool2d only chooses between two functions that take the same parameters.
            if "boolean_dispatch" in function.__qualname__:
                function = inspect.getclosurevars(function).nonlocals["if_false"]
            yield Row(full_name, pure, python_parameters(function))


def method_rows(torch: Any, packets: dict[str, bool]) -> Iterator[Row]:
    for name in dir(torch.Tensor):
        if name in PURE_METHODS or (packets.get(name) and
                                    inspect.ismethoddescriptor(getattr(torch.Tensor, name))):
            yield Row("torch.Tensor." + name, True, UNKNOWN_PARAMETERS)


def describe_release() -> dict[str, Any]:
    torch = importlib.import_module("torch")
    importlib.import_module("torch._prims")
    rows = list(operator_rows(torch))
    packets = pure_packets(rows)
    rows += number_rows(torch, packets)
    rows += method_rows(torch, packets)
    for module in MODULES:
        rows += function_rows(module, packets)
    return {"version": torch.__version__.partition("+")[0], "rows": rows}


def merge(rows: list[Row]) -> list[Row]:
    """Pure only if every release says so. Releases that disagree on parameters keep a row each."""
    merged = []
    for name, group in itertools.groupby(sorted(set(rows)), lambda row: row.name):
        versions = list(group)
        pure = all(row.pure for row in versions)
        lists = sorted({row.parameters for row in versions})
        merged += [Row(name, pure, parameters) for parameters in lists
                   if not any(other.startswith(parameters + ", ") for other in lists)]
    return merged


def pages(rows: list[Row]) -> Iterator[list[str]]:
    page: list[str] = []
    for row in rows:
        line = f"{row.name} {'pure' if row.pure else 'effect'} {row.parameters}".rstrip() + "\n"
        assert line.isascii() and "??" not in line, line
        if sum(map(len, page)) + len(line) >= PAGE_SIZE:
            yield page
            page = []
        page.append(line)
    yield page


def table_text(versions: list[str], rows: list[Row]) -> str:
    paged = list(pages(rows))
    body = ",\n".join("\n".join(map(json.dumps, page)) for page in paged)
    starts = (start for number, page in enumerate(paged) for start in
              itertools.accumulate(map(len, page[:-1]), initial=number * PAGE_SIZE))
    return (f"/* Generated by scripts/schemas/{Path(__file__).name} "
            f"from PyTorch {' and '.join(versions)}."
            f" Do not edit. */\nstatic const char pages[][{PAGE_SIZE}] = {{\n{body}\n}};\n"
            "static const uint32_t row_starts[] = {\n"
            f"{textwrap.fill(', '.join(map(str, starts)), 100)}\n}};\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pythons", nargs="*", metavar="PYTHON", help="one that can import torch")
    parser.add_argument("--describe", action="store_true", help="print this Python's rows as JSON")
    arguments = parser.parse_args()
    if arguments.describe:
        print(json.dumps(describe_release()))
        return
    if not arguments.pythons:
        parser.error("give at least one PYTHON")
    releases = [json.loads(subprocess.check_output([python, __file__, "--describe"]))
                for python in arguments.pythons]
    rows = merge([Row(*row) for release in releases for row in release["rows"]])
    TABLE.write_text(table_text([release["version"] for release in releases], rows), "ascii")


if __name__ == "__main__":
    main()
