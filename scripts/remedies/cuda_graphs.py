"""The remedies for CUDA graphs, which need a GPU: python -m remedies.cuda_graphs [NAME...]

Each program runs in a process of its own, as it is and then with each remedy. A remedy holds if
guardtree had named the cause and printed the remedy's words, and afterwards it finds no problem,
the last step replays a CUDA graph, and the results are those of the first program run eagerly.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any, Callable
from unittest import mock

import torch
import torch._inductor.config as config
from torch import Tensor, nn
from torch.nn.functional import pad

# A builder takes torch.compile and the words of the remedy to apply, or "". It returns one step.
Step = Callable[[int], Tensor]
Builder = Callable[[Any, str], Step]
STEPS = 140  # past PyTorch's limit of 128 recordings


@dataclass(frozen=True)
class Program:
    build: Builder
    cause: str
    remedies: tuple[str, ...]
    partition: bool  # only with graph_partition off does PyTorch name some causes


PROGRAMS: dict[str, Program] = {}


def gpu_program(cause: str, *remedies: str, partition: bool = True) -> Callable[[Builder], None]:
    def register(build: Builder) -> None:
        PROGRAMS[build.__name__] = Program(build, cause, remedies, partition)
    return register


def random(*sizes: int) -> Tensor:
    return torch.randn(*sizes, device="cuda")


@gpu_program("cpu_tensor", "move it there", partition=False)
def cpu_input(compiled: Any, remedy: str) -> Step:
    run = compiled(lambda x, y: x.sin() + y.cuda())
    return lambda _: run(random(8), torch.ones(8, device="cuda" if remedy else "cpu"))


@gpu_program("cpu_tensor", "Python float", partition=False)
def varying_float(compiled: Any, remedy: str) -> Step:
    run = compiled(lambda x, scale: x.sin() * scale)
    return lambda i: run(random(8), torch.tensor(i / 2, device="cuda") if remedy else i / 2)


@gpu_program("many_sizes", "pass it as a tensor")
def varying_int(compiled: Any, remedy: str) -> Step:
    run = compiled(lambda x, offset: x.sin() + offset)
    return lambda i: run(random(8), torch.tensor(i, device="cuda") if remedy else i)


@gpu_program("many_sizes", "Pad the inputs")
def varying_size(compiled: Any, remedy: str) -> Step:
    run = compiled(lambda x: x.sin() + 1)

    def step(i: int) -> Any:
        x = random(3 + i // 3)
        return run(pad(x, (0, -len(x) % 16)) if remedy else x)[:len(x)]
    return step


@gpu_program("dynamic_sizes", "Turn that setting off", partition=False)
def skipped_sizes(compiled: Any, remedy: str) -> Step:
    config.triton.cudagraph_skip_dynamic_graphs = not remedy
    return PROGRAMS["varying_size"].build(compiled, remedy)


def around(compiled: Any, remedy: str, middle: Callable[[Tensor], Any]) -> Step:
    if remedy:
        first, last = compiled(lambda x: x.sin() * 2), compiled(lambda y: y.cos() + 1)
        return lambda _: last(middle(first(random(64))))
    whole = compiled(lambda x: middle(x.sin() * 2).cos() + 1, fullgraph=True)
    return lambda _: whole(random(64))


@gpu_program("control_flow", "in two parts")
def branch(compiled: Any, remedy: str) -> Step:
    return around(compiled, remedy,
                  lambda y: torch.cond(y.sum() > 0, lambda t: t + 1, lambda t: t - 1, (y,)))


@gpu_program("incompatible_op", "in two parts", partition=False)
def nonzero(compiled: Any, remedy: str) -> Step:
    return around(compiled, remedy, lambda y: y + (y > 0).nonzero().sum() / 1000)


@gpu_program("partition", "Keep that work on the GPU", "move it out")
def round_trip(compiled: Any, remedy: str) -> Step:
    if remedy.startswith("Keep"):
        return around(compiled, "", lambda y: y.cumsum(0))
    return around(compiled, remedy, lambda y: y.cpu().cumsum(0).cuda())


@gpu_program("other", "Remove what the reason names", partition=False)
def overlapping_input(compiled: Any, remedy: str) -> Step:
    run = compiled(lambda x: x.sin())

    def step(_: int) -> Any:
        windows = random(16).unfold(0, 4, 2)
        return run(windows.contiguous() if remedy else windows)
    return step


@gpu_program("other", "Remove what the reason names")
def silent_skip(compiled: Any, remedy: str) -> Step:
    return PROGRAMS["overlapping_input"].build(compiled, remedy)


class Total(nn.Module):
    total: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("total", torch.zeros(8, device="cuda"))

    def forward(self, x: Tensor) -> Tensor:
        return self.total.add_(x) * 2


@gpu_program("mutated_input", "buffer of the module", "return the new value",
             "mark_static_address on it and empty the compile cache")
def running_total(compiled: Any, remedy: str) -> Step:
    module, total = compiled(Total()), torch.zeros(8, device="cuda")
    writes, returns = compiled(lambda t, x: t.add_(x) * 2), compiled(lambda t, x: t + x)
    if remedy.startswith("mark_static_address"):
        torch._dynamo.mark_static_address(total)

    def step(_: int) -> Any:
        nonlocal total
        if remedy.startswith("buffer"):
            return module(random(8))
        if not remedy.startswith("return"):
            return writes(total, random(8))
        total = returns(total, random(8)).clone()
        return total * 2
    return step


@gpu_program("moving_inputs", "copy_()")
def replaced_buffer(compiled: Any, remedy: str) -> Step:
    module, kept = Total(), []
    run = compiled(module)

    def step(_: int) -> Any:
        kept.append(random(8))
        module.total = module.total.copy_(kept[-1]) if remedy else kept[-1]
        return run(random(8))
    return step


@gpu_program("pending_backward", "torch.no_grad()", "cudagraph_mark_step_begin()")
def kept_outputs(compiled: Any, remedy: str) -> Step:
    run, kept = compiled(nn.Sequential(nn.Linear(8, 8), nn.Tanh()).cuda()), []

    def step(_: int) -> Any:
        if remedy == "cudagraph_mark_step_begin()":
            torch.compiler.cudagraph_mark_step_begin()
        with torch.set_grad_enabled(remedy != "torch.no_grad()"):
            kept.append(run(random(4, 8)).clone())
        return kept[-1]
    return step


def results(name: str, compiled: Any, remedy: str) -> tuple[list[Tensor], int]:
    """Also how many CUDA graphs the last step replays."""
    torch.manual_seed(0)
    step = PROGRAMS[name].build(compiled, remedy)
    kept = [step(i).detach().cpu() for i in range(STEPS)]
    with mock.patch.object(torch.cuda.CUDAGraph, "replay", autospec=True,
                           side_effect=torch.cuda.CUDAGraph.replay) as replay:
        return kept + [step(STEPS).detach().cpu()], replay.call_count


def be_job(name: str, remedy: str) -> None:
    config.graph_partition = PROGRAMS[name].partition
    actual, replays = results(name, partial(torch.compile, mode="reduce-overhead"), remedy)
    expected, _ = results(name, lambda code, **_: code, "")
    torch.testing.assert_close(actual, expected, atol=1e-3, rtol=1e-4)
    if remedy and not replays:
        sys.exit("the last step replays no CUDA graph")


def problems_of(name: str, remedy: str, cache: str) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as trace:
        job = subprocess.run([sys.executable, "-m", "remedies.cuda_graphs", "--job", name, remedy],
                             env={**os.environ, "TORCH_TRACE": trace,
                                  "TORCHINDUCTOR_CACHE_DIR": cache},
                             text=True, stderr=subprocess.PIPE)
        if job.returncode != 0:
            raise RuntimeError(" ".join(job.stderr.split())[-300:])
        report = subprocess.check_output(["guardtree", "--format=json", trace, "-"],
                                         input=job.stderr, text=True)
    problems: list[dict[str, Any]] = json.loads(report)["cuda_graphs"]
    return problems


def outcome(name: str, remedy: str) -> str:
    """As for a user, the second run finds the cache that the first has left."""
    cache = tempfile.mkdtemp()
    try:
        before = problems_of(name, "", cache)
        if [problem["cause"] for problem in before] != [PROGRAMS[name].cause]:
            return f"FAIL  the problems are {before}"
        if remedy not in before[0]["remedy"]:
            return f"FAIL  no '{remedy}' in: {before[0]['remedy']}"
        if "empty the compile cache" in remedy:
            shutil.rmtree(cache)
        after = problems_of(name, remedy, cache)
    except RuntimeError as error:
        return f"FAIL  {remedy}: {error}"
    finally:
        shutil.rmtree(cache, ignore_errors=True)
    return f"FAIL  {remedy} leaves {after}" if after else f"ok    {remedy}"


def main(wanted: list[str]) -> int:
    if not torch.cuda.is_available():
        sys.exit("these remedies need a GPU")
    trials = [(name, remedy) for name in wanted or PROGRAMS for remedy in PROGRAMS[name].remedies]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        outcomes = list(pool.map(outcome, *zip(*trials)))
    for (name, _), said in zip(trials, outcomes):
        print(f"{name:24} {said}")
    held = sum(said.startswith("ok") for said in outcomes)
    print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name()}: {held} of {len(trials)} "
          "remedies hold")
    return 0 if held == len(trials) else 1


if __name__ == "__main__":
    if sys.argv[1:2] == ["--job"]:
        be_job(*sys.argv[2:])
    else:
        sys.exit(main(sys.argv[1:]))
