"""Holds what graphdiff says of two programs against what they do."""

from __future__ import annotations

import itertools
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from proofs.catalog import FIXTURES
from proofs.printing import DECOY, Detail, program_text
from proofs.program import Input, Program, Run, Sample, run

LARGE_GRAPH = 1000  # nodes, from which an edit is judged by its neighbourhood


def leaves(value: Any) -> list[Any]:
    if isinstance(value, (tuple, list)):
        return [leaf for item in value for leaf in leaves(item)]
    return [value]


def is_close(a: Any, b: Any, tolerance: float) -> bool:
    if type(a) is not type(b):
        return False
    if isinstance(a, float):
        a, b = torch.tensor(a), torch.tensor(b)
    if not isinstance(a, torch.Tensor):
        return bool(a == b)
    return bool(a.dtype == b.dtype and a.shape == b.shape and (
        torch.equal(a, b) or a.is_floating_point()
        and torch.allclose(a, b, tolerance, tolerance, equal_nan=True)))


def addresses(tensor: torch.Tensor) -> list[int]:
    return [tensor.data_ptr() + tensor.element_size() * sum(map(int.__mul__, at, tensor.stride()))
            for at in itertools.product(*map(range, tensor.shape))]


def aliasing(values: list[Any]) -> dict[tuple[int, int], list[list[bool]]]:
    """For each two tensors in one storage, which of their elements are in one place."""
    tensors = [(i, value, value.untyped_storage().data_ptr()) for i, value in enumerate(values)
               if isinstance(value, torch.Tensor) and value.numel() > 0]
    return {(i, k): [[p == q for q in places] for p in addresses(a)]
            for (i, a, here), (k, b, there) in itertools.combinations(tensors, 2) if here == there
            for places in [addresses(b)]}


def difference(inputs: list[Input], programs: list[Program], runs: list[Run]) -> str:
    """Empty if the two runs agree."""
    is_coarse = any(isinstance(each, tuple) and each[0].itemsize == 2
                    for one in runs for each in one.types.values())
    names = [each.name for each in inputs]
    old, new = (leaves([one.values[name] for name in (*names, *program.outputs)])
                for program, one in zip(programs, runs))
    if len(old) != len(new):
        return "the number of outputs"
    for place, (a, b) in enumerate(zip(old, new)):
        if not is_close(a, b, 2e-2 if is_coarse else 1e-4):
            what = names[place] if place < len(names) else f"output {place - len(names)}"
            return f"{what}: {a!r} against {b!r}"
    if runs[0].next_draw != runs[1].next_draw:
        return "the random state"
    return "aliasing" if aliasing(old) != aliasing(new) else ""


def marks_all_harmless(report: dict[str, Any]) -> bool:
    """Apart from the decoy's."""
    others = [change for change in report["changes"]
              if DECOY not in f"{change.get('expected')} {change.get('actual')}"]
    return bool(report["changes"]) and all(report["edits"][change["edit"]]["harmless"]
                                           for change in others)


@dataclass
class Judge:
    folder: Path
    pairs: int = 0
    proofs: int = 0
    false_proofs: int = 0
    false_marks: int = 0

    def ask(self, texts: list[str], *options: str) -> dict[str, Any]:
        paths = [self.folder / "expected.txt", self.folder / "actual.txt"]
        for path, text in zip(paths, texts):
            path.write_text(text)
        done = subprocess.run(["graphdiff", "--format=json", *options, *paths],
                              capture_output=True, text=True)
        if done.returncode not in (0, 1):
            raise RuntimeError(f"graphdiff failed: {done.stderr}\n" + "\n".join(texts))
        report: dict[str, Any] = json.loads(done.stdout)
        return report

    def try_pair(self, inputs: list[Input], programs: list[Program], samples: tuple[Sample, ...],
                 detail: Detail, waives: bool) -> bool | None:
        """Whether it is proved. None unless the texts differ and both run on some sample."""
        inputs = inputs + [Input(name, *FIXTURES[name])
                           for name in sorted(programs[0].fixtures() | programs[1].fixtures())]
        old, new = (program.statements() for program in programs)
        if (old, programs[0].outputs) == (new, programs[1].outputs):
            return None
        # An edit may leave an output undefined.
        if not {each.name for each in inputs}.union(dict(new)).issuperset(programs[1].outputs):
            return None
        trials = [(sample, [a, b]) for sample in samples
                  if (b := run(new, inputs, sample)) and (a := run(old, inputs, sample))]
        if not trials:
            return None

        def printed(*decoys: str, padding: int = 0) -> list[str]:
            return [program_text(programs[side], inputs,
                                 [(sample, runs[side]) for sample, runs in trials], detail, decoy,
                                 padding)
                    for side, decoy in enumerate(decoys)]

        texts = printed("", "")
        options = ["--equivalent", "--ignore=detach,checks"] if waives else []
        report = self.ask(texts, *options)
        is_proved = bool(report["equal"] or report["equivalent"])
        self.pairs += 1
        self.proofs += is_proved
        found = next(filter(None, (difference(inputs, programs, runs) for _, runs in trials)), "")
        for padding in (0, LARGE_GRAPH):
            if found and not is_proved and not marks_all_harmless(report):
                # Where no edit can be blamed all are, so give the marks another one to blame.
                texts = printed("cosh", "sinh", padding=padding)
                report = self.ask(texts, *options)
        if found and (is_proved or marks_all_harmless(report)):
            self.false_proofs += is_proved
            self.false_marks += not is_proved
            print(f"FALSE {'PROOF' if is_proved else 'MARKS'}: {found}", *texts, sep="\n",
                  flush=True)
        return is_proved

    def summary(self) -> str:
        return (f"{self.pairs} pairs, {self.proofs} proved, {self.false_proofs} false proofs, "
                f"{self.false_marks} with false marks")
