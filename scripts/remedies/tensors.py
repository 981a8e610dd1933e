"""Programs that recompile for a tensor's sizes, layout or kind."""

from __future__ import annotations

from typing import Any

import numpy
import torch
from torch import Tensor, nn

from remedies.catalog import DYNAMIC, MARK, SETTINGS, passing, program, words
from remedies.trial import Trial


def double(x: Any) -> Any:
    return x * 2


def add(x: Any, y: Any) -> Any:
    return x + y


@program("size", MARK, DYNAMIC)
def batch_size(trial: Trial) -> None:
    step = trial.compile(double)
    for rows in (2, 3, 5):
        trial.call(step, x=torch.randn(rows, 4))


@program("size", DYNAMIC, (MARK, words("mark every input that changes with it")))
def sizes_that_must_match(trial: Trial) -> None:
    step = trial.compile(add)
    for rows in (2, 3, 5):
        y = torch.randn(rows, 4)
        if trial.edited:
            torch._dynamo.mark_dynamic(y, 0)
        trial.call(step, x=torch.randn(rows, 4), y=y)


@program("size", MARK)
def height_and_width(trial: Trial) -> None:
    step = trial.compile(double)
    for size in ((4, 5), (6, 5), (7, 9)):
        trial.call(step, x=torch.randn(size))


@program("size", DYNAMIC, never="mark_dynamic")
def size_of_numpy_array(trial: Trial) -> None:
    step = trial.compile(lambda x: torch.as_tensor(x) + 1)
    for size in (3, 5):
        trial.call(step, x=numpy.ones(size))


@program("size", DYNAMIC, never="___|mark_dynamic")
def size_after_break(trial: Trial) -> None:
    @torch.compiler.disable
    def positives(x: Tensor) -> Tensor:
        return x[x > 0].clone()

    step = trial.compile(lambda x: positives(x).sin())
    for least in (-1, -2, -3):
        trial.call(step, x=torch.arange(least, least + 8))


@program("fixed_size", words("Drop dynamic=False"))
def static_by_option(trial: Trial) -> None:
    step = trial.compile(double, dynamic=None if trial.edited else False)
    for rows in (2, 3, 4, 5):
        trial.call(step, x=torch.randn(rows))


@program("fixed_size", words("with tensor operations"), never=r"mark_dynamic\(")
def loop_over_rows(trial: Trial) -> None:
    step = trial.compile((lambda x: x.sum(0)) if trial.edited
                         else lambda x: sum(x[row] for row in range(len(x))))
    for rows in (2, 3, 4, 5):
        trial.call(step, x=torch.randn(rows, 8))


@program("size_zero_one", MARK)
def last_batch_of_one(trial: Trial) -> None:
    step = trial.compile(double)
    for rows in (4, 3, 1):
        trial.call(step, x=torch.randn(rows, 8))


def attend(tokens: Tensor, kv_cache: Tensor) -> Tensor:
    return (tokens @ kv_cache.mT).sum(-1)


@program("size_zero_one", words("pad it to at least 2"), never="mark_unbacked")
def decode_batch_of_one(trial: Trial) -> None:
    step = trial.compile(attend, dynamic=True)
    for batch in (3, 1):
        tokens, kv_cache = torch.randn(batch, 1, 4), torch.randn(6, 4)
        if trial.edited and batch == 1:
            tokens = tokens.repeat(2, 1, 1)
        trial.keep(step(tokens, kv_cache)[:batch])


@program("prefill_decode", words("compile only the decode step"), never="mark_unbacked")
def prefill_then_decode(trial: Trial) -> None:
    step = trial.compile(attend)
    for length in (5, 1, 1, 7, 1):
        trial.call(attend if trial.edited and length > 1 else step,
                   tokens=torch.randn(2, length, 4), kv_cache=torch.randn(9, 4))


@program("growing_cache", words("Allocate it once at its full length"))
def cache_that_grows(trial: Trial) -> None:
    step = trial.compile(attend)
    keys, full = torch.randn(1, 6, 4), torch.zeros(1, 6, 4)
    for length in range(2, 6):
        full[:, :length] = keys[:, :length]
        trial.keep(step(torch.ones(1, 1, 4), full if trial.edited else keys[:, :length].clone()))


@program("growing_cache", words("Allocate every entry before the first call"))
def cache_that_is_appended_to(trial: Trial) -> None:
    step = trial.compile(lambda key_cache: sum(key_cache))
    keys = torch.randn(4, 3)
    key_cache = [torch.zeros(3) for _ in keys] if trial.edited else []
    for layer, key in enumerate(keys):
        if trial.edited:
            key_cache[layer].copy_(key)
        else:
            key_cache.append(key.clone())
        trial.call(step, key_cache=key_cache)


class Projection(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.linear = nn.Linear(inputs, outputs)

    def forward(self, x: Tensor) -> Any:
        return self.linear(x).tanh()


@program("parameter_size", SETTINGS)
def layers_of_many_outputs(trial: Trial) -> None:
    for width in (3, 5, 7, 9, 11):
        trial.call(trial.compile(Projection(4, width)), x=torch.randn(2, 4))


@program("follows_parameter", SETTINGS, never=r"mark_dynamic\(")
def layers_of_many_inputs(trial: Trial) -> None:
    for width in (3, 5, 7, 9, 11):
        trial.call(trial.compile(Projection(width, 4)), x=torch.randn(2, width))


class Table(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("rows", torch.zeros(0))

    def forward(self, x: Tensor) -> Any:
        return x + self.rows.sum()


@program("attribute_size", SETTINGS, words("Allocate it once at its largest size"))
def buffer_that_is_replaced(trial: Trial) -> None:
    table = Table()
    step = trial.compile(table)
    for size in (2, 3, 4, 5):
        table.rows = nn.functional.pad(torch.ones(size), (0, 5 - size if trial.edited else 0))
        trial.call(step, x=torch.ones(8))


@program("equal_sizes", SETTINGS)
def sizes_equal_by_chance(trial: Trial) -> None:
    step = trial.compile(lambda x, y: x.sum() + y.sum(), dynamic=True)
    for size in (4, 6):
        trial.call(step, x=torch.randn(4), y=torch.randn(size))


@program("size_branch", words("Pad or bucket the inputs"))
def branch_on_size(trial: Trial) -> None:
    step = trial.compile(lambda x: x.sum() if len(x) % 4 else x.view(-1, 4).sum(), dynamic=True)
    for size in (8, 9, 12):
        trial.keep(step(nn.functional.pad(torch.randn(size), (0, -size % 4 * trial.edited))))


@program("dynamic_mark", words("Mark the same dimensions in every call"))
def marked_late(trial: Trial) -> None:
    step = trial.compile(double)
    for call in range(2):
        x = torch.randn(4)
        if call > 0 or trial.edited:
            torch._dynamo.mark_dynamic(x, 0)
        trial.call(step, x=x)


@program("stride", passing(r"\w+\.contiguous\(\)"))
def transposed(trial: Trial) -> None:
    step = trial.compile(double)
    for x in (torch.randn(3, 3), torch.randn(3, 3).T):
        trial.call(step, x=x)


@program("stride", passing(r"\w+\.clone\(.*?\)"), never=r"\.contiguous\(")
def stride_of_one_row(trial: Trial) -> None:
    step = trial.compile(double)
    for width in (10, 20):
        trial.call(step, x=torch.randn(1, width)[:, :4])


@program("stride", words("Unless the code writes to it"), never=r"^Pass")
def written_through_view(trial: Trial) -> None:
    def bump(x: torch.Tensor) -> torch.Tensor:
        total = x.sum()
        x[0].add_(1)
        return total

    step = trial.compile(bump)
    for x in (torch.ones(3, 3), torch.ones(3, 3) if trial.edited else torch.ones(3, 3).T):
        trial.call(step, x=x)


@program("stride", words("Unless the code [^.]*returns it"), never=r"^Pass")
def returned_as_it_is(trial: Trial) -> None:
    def pair(x: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        total = x.sum()
        return x, total

    step = trial.compile(pair)
    for x in (torch.ones(3, 3), torch.ones(3, 3) if trial.edited else torch.ones(3, 3).T):
        step(x)[0].add_(1)
        trial.keep(x)


@program("view", passing(r"\w+\.clone\(\)"))
def view_then_copy(trial: Trial) -> None:
    step = trial.compile(double, dynamic=True)
    view = torch.randn(2, 5, 3).permute(0, 2, 1)
    for x in (view, view.flip(-1)):
        trial.call(step, x=x)


@program("dtype", passing(r"\w+\.to\(.*?\)"))
def integers_of_two_widths(trial: Trial) -> None:
    step = trial.compile(double)
    for x in (torch.arange(4), torch.arange(4, dtype=torch.int32)):
        trial.call(step, x=x)


@program("dtype", passing(r"\w+\.to\(.*?\)"))
def bytes_then_longs(trial: Trial) -> None:
    step = trial.compile(double)
    for x in (torch.tensor([3, 4], dtype=torch.uint8), torch.tensor([300, 400])):
        trial.call(step, x=x)


@program("dtensor", words("the same placements in every call"))
def placements_of_a_dtensor(trial: Trial) -> None:
    from torch.distributed.tensor import DeviceMesh, DTensor, Replicate, Shard
    from torch.testing._internal.distributed.fake_pg import FakeStore

    torch.distributed.init_process_group("fake", rank=0, world_size=1, store=FakeStore())
    try:
        mesh, step = DeviceMesh("cpu", [0]), trial.compile(double)
        for placement in (Replicate(), Shard(0)):
            x = DTensor.from_local(torch.ones(4), mesh, [placement])
            trial.keep(step(x.redistribute(mesh, [Replicate()]) if trial.edited else x).to_local())
    finally:
        torch.distributed.destroy_process_group()


@program("dtype", passing(r"torch\.as_tensor\(.*?\)"), never="___")
def numpy_dtypes(trial: Trial) -> None:
    step = trial.compile(add)
    for y in (numpy.float32(0.5), numpy.float64(0.25)):
        trial.call(step, x=torch.ones(4), y=y)


@program("rank", words(r"by view\(\) or unsqueeze"))
def flat_and_batched(trial: Trial) -> None:
    step = trial.compile(double)
    for x in (torch.randn(2, 4), torch.randn(8)):
        trial.keep(step(x.view(2, 4) if trial.edited else x).reshape(x.shape))


@program("requires_grad", passing(r"\w+\.requires_grad_\(\)"), never="detach")
def some_inputs_need_gradients(trial: Trial) -> None:
    step = trial.compile(double)
    for needs in (False, True):
        trial.call(step, x=torch.randn(4, requires_grad=needs))


@program("frozen_parameter", words("Freeze before the first call"))
def frozen_late(trial: Trial) -> None:
    weight = nn.Parameter(torch.randn(4), requires_grad=not trial.edited)
    step = trial.compile(add)
    for _ in range(2):
        trial.call(step, x=torch.randn(4), y=weight)
        weight.requires_grad_(False)


@program("dispatch_keys", words("convert x before the call"))
def lazy_conjugate(trial: Trial) -> None:
    step = trial.compile(double)
    for x in (torch.randn(4, dtype=torch.cfloat), torch.randn(4, dtype=torch.cfloat).conj()):
        trial.call(step, x=x.resolve_conj() if trial.edited else x)


@program("inference_mode", passing(r"\w+\.clone\(\)"))
def made_in_inference_mode(trial: Trial) -> None:
    step = trial.compile(double)
    for inference in (False, True):
        with torch.inference_mode(inference):
            x = torch.randn(4)
        trial.call(step, x=x)


@program("device", words("move x to one device"))
def two_devices(trial: Trial) -> None:
    step = trial.compile(double)
    for device in ("cpu", "meta"):
        trial.keep(tuple(step(torch.ones(4, device="meta" if trial.edited else device)).shape))


class Tagged(Tensor):
    pass


@program("tensor_type", passing(r"\w+\.as_subclass\(.*?\)"))
def tensor_then_subclass(trial: Trial) -> None:
    step = trial.compile(double)
    for x in (torch.randn(4), torch.randn(4).as_subclass(Tagged)):
        trial.call(step, x=x)


@program("tensor_type", passing(r"\w+\.view_as\(.*?\)"), never="detach")
def tensor_then_parameter(trial: Trial) -> None:
    step = trial.compile(double)
    for x in (torch.randn(4, requires_grad=True), nn.Parameter(torch.randn(4))):
        trial.apply(step, x=x).sum().backward()
        trial.keep(x.grad)


@program("tensor_type", passing(r"torch\.as_tensor\(.*?\)"))
def tensor_then_number(trial: Trial) -> None:
    step = trial.compile(add)
    for y in (torch.tensor(0.5), 0.25):
        trial.call(step, x=torch.ones(4), y=y)


@program("tensor_type", words("a neutral tensor in place of None"))
def tensor_then_none(trial: Trial) -> None:
    step = trial.compile(lambda x, bias: x * 2 if bias is None else x * 2 + bias)
    for bias in (torch.ones(4), torch.zeros(4) if trial.edited else None):
        trial.keep(step(torch.ones(4), bias))


class Scaled(Tensor):
    """A wrapper whose scale is either metadata or an inner tensor."""

    @staticmethod
    def __new__(cls: Any, data: Tensor, scale: Any) -> Any:
        return Tensor._make_wrapper_subclass(cls, data.shape, dtype=data.dtype)

    def __init__(self, data: Tensor, scale: Any) -> None:
        self.inner, self.scale = data, scale

    def __repr__(self) -> str:
        return "Scaled"

    def __tensor_flatten__(self) -> tuple[list[str], Any]:
        if torch.is_tensor(self.scale):
            return ["inner", "scale"], None
        return ["inner"], self.scale

    @staticmethod
    def __tensor_unflatten__(parts: Any, scale: Any, size: Any, stride: Any) -> Any:
        return Scaled(parts["inner"], parts.get("scale", scale))

    @classmethod
    def __torch_dispatch__(cls, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        return Scaled(op(args[0].inner, *args[1:], **(kwargs or {})), args[0].scale)


@program("subclass", words("put what varies into an inner tensor"))
def subclass_metadata(trial: Trial) -> None:
    step = trial.compile(double)
    for scale in (2, 3):
        result = step(Scaled(torch.ones(4), torch.tensor(scale) if trial.edited else scale))
        trial.keep(result.inner * result.scale)


@program("aliasing", words(r"returns or stores neither, pass a \.clone\(\)"))
def passed_twice(trial: Trial) -> None:
    step = trial.compile(add)
    x = torch.randn(4)
    for y in (torch.randn(4), x.clone() if trial.edited else x):
        trial.call(step, x=x, y=y)


@program("overlap", words("write it outside the compiled function"), never="clone")
def views_that_overlap(trial: Trial) -> None:
    step = trial.compile((lambda x, y: x + y.sum()) if trial.edited
                         else lambda x, y: x.add_(y.sum()), backend="aot_eager", dynamic=True)
    for start in (8, 4):
        whole = torch.randn(16)
        x, y = whole[2:7], whole[start:start + 3]
        x.copy_(step(x, y))
        trial.keep(whole)
