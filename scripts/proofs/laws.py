"""Tries each expression of the catalog, to see that every law of the table has an example."""

from __future__ import annotations

import subprocess
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from proofs.catalog import EFFECTS, FIXTURES, OPERANDS, PURE, Family
from proofs.expression import flatten
from proofs.generate import random_inputs, random_step
from proofs.judge import Judge
from proofs.printing import Detail
from proofs.program import SAMPLES, Input, Program, Step, run

ATTEMPTS = 200  # to find operands and literals that an expression accepts
TRIES = 8  # of those, until its law applies


def helper(name: str, spelling: str, operand: str) -> Step:
    return Step(name, (), spelling, {"x": operand})


def running_steps(random: Random, family: Family, spelling: str
                  ) -> Iterator[tuple[list[Input], Step]]:
    fixtures = [Input(name, *FIXTURES[name]) for name in flatten(spelling).variables
                if name in FIXTURES]
    for _ in range(ATTEMPTS):
        inputs = random_inputs(random)
        step = random_step(random, "v", [each.name for each in inputs], family)
        step = replace(step, spelling=spelling)
        if run(step.statements(), inputs + fixtures, SAMPLES[0]):
            yield inputs, step


def on_other_strides(step: Step) -> list[Program]:
    """Only a law can prove that a call gives the same for copies with other strides."""
    keys = [key for key in flatten(step.spelling).variables if key in (*OPERANDS, *FIXTURES)]
    call = replace(step, variables=step.variables | {key: f"c{key}" for key in keys})
    unread = helper("unread", "x.clone()", "in0")  # so that the texts differ even for a factory
    plain, transposed = ([helper(f"c{key}", copy, step.variables[key]) for key in keys]
                         for copy in ("x.clone()", "x.T.contiguous().T.clone()"))
    return [Program((*plain, call), (step.name,)),
            Program((*transposed, call, unread), (step.name,))]


def on_dense_copies(step: Step) -> list[Program]:
    """The inputs themselves may have gaps, or be expanded."""
    return [Program((step,), (step.name,)), on_other_strides(step)[0]]


def around_a_read(step: Step) -> list[Program]:
    """Only a law can prove that an effect writes nothing."""
    read = helper("read", "x.clone()", step.variables["x"])
    return [Program(steps, (read.name,)) for steps in ((read, step), (step, read))]


def against_a_copy(step: Step) -> list[Program]:
    """A proof of this says that the result is no view of an input."""
    return [Program((step,), (step.name,)),
            Program((step, helper("copy", "x.clone()", step.name)), ("copy",))]


def has_law(judge: Judge, random: Random, family: Family, spelling: str) -> bool:
    """Tries the expression against the rest of its family too."""
    for _, (inputs, step) in zip(range(TRIES), running_steps(random, family, spelling)):
        witness = around_a_read(step) if family in EFFECTS else on_other_strides(step)
        others = [replace(step, spelling=other) for other in random.choices(family, k=3)]
        pairs = [[Program((each,), (step.name,)) for each in (step, other)] for other in others]
        for pair in (against_a_copy(step), on_dense_copies(step), *pairs):
            judge.try_pair(inputs, pair, SAMPLES, Detail.SHAPES, waives=False)
        if judge.try_pair(inputs, witness, SAMPLES, Detail.SHAPES, waives=True):
            return True
    return False


def laws_without_examples(judge: Judge, random: Random, lister: str) -> list[str]:
    """A name that has several rows needs as many examples."""
    table = subprocess.run([lister], check=True, capture_output=True, text=True).stdout
    examples: Counter[str] = Counter()
    for family in PURE + EFFECTS:
        for spelling in family:
            if has_law(judge, random, family, spelling):
                examples.update(set(flatten(spelling).calls))
    return sorted(Counter(table.split()) - examples)
