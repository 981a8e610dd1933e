"""Makes random programs, and edits them at random."""

from __future__ import annotations

from dataclasses import replace
from random import Random

import torch

from proofs.catalog import COPIES, FIXTURES, LITERALS, OPERANDS, STATEMENTS, TOPICS, Family
from proofs.expression import flatten
from proofs.judge import Judge
from proofs.printing import Detail
from proofs.program import OVERLAPPING, SAMPLES, SYMBOL, Input, Program, Step, start

SHAPES = ((2, 2),) * 6 + ((2,), (2,), (), (1,), (1, 2), (2, 1), (2, 2, 2), (2, 3), (0, 2),
                          (SYMBOL, 2), (SYMBOL, 2), (SYMBOL,), (SYMBOL, SYMBOL))
DTYPES = ("f32",) * 8 + ("f16", "f64", "i64", "i64", "i32", "u8", "b8")
EDITS_OF_A_PROGRAM = 4


def random_inputs(random: Random) -> list[Input]:
    dtype = random.choice(DTYPES)
    return [Input(f"in{i}", random.choice((dtype, dtype, random.choice(DTYPES))),
                  random.choice(SHAPES)) for i in range(random.randint(1, 3))]


def random_step(random: Random, name: str, tensors: list[str], family: Family = ()) -> Step:
    family = family or random.choice(random.choice(TOPICS))
    variables = {key: key for key in FIXTURES}
    variables |= {key: random.choice(choices) for key, choices in LITERALS.items()}
    variables |= {key: random.choice(tensors[-random.choice((1, 3, 9)):]) for key in OPERANDS}
    return Step(name, family, random.choice(family), variables)


def random_program(random: Random, inputs: list[Input]) -> Program:
    tensors = [each.name for each in inputs]
    trial = start(inputs + [Input(name, *kind) for name, kind in FIXTURES.items()], SAMPLES[0])
    steps: list[Step] = []
    results = tensors[:1]
    for _ in range(random.randint(2, 10)):
        step = random_step(random, f"v{len(steps)}", tensors)
        if not trial.execute(step.statements()):
            continue
        steps.append(step)
        if step.family not in STATEMENTS:
            results.append(step.name)
        if isinstance(trial.values[step.name], torch.Tensor):
            tensors.append(step.name)
    return Program(tuple(steps), (results[-1], *random.choices(results, k=random.randrange(3))))


class Editor:
    """Each edit changes the step at `place`. One that leaves a name undefined will not run."""

    def __init__(self, random: Random, inputs: list[Input], program: Program) -> None:
        self.random = random
        self.inputs = [each.name for each in inputs]
        self.steps = list(program.steps)
        self.outputs = program.outputs
        self.added = 0

    def names_before(self, place: int) -> list[str]:
        """A statement gives None, on which some operators crash the process."""
        return self.inputs + [step.name for step in self.steps[:place]
                              if step.family not in STATEMENTS]

    def new_name(self) -> str:
        self.added += 1
        return f"e{self.added}"

    def redirect(self, old: str, new: str, first: int, chance: float) -> None:
        def pick(name: str) -> str:
            return new if name == old and self.random.random() < chance else name
        self.steps[first:] = [
            replace(step, variables=step.variables | {key: pick(step.variables[key])
                                                      for key in OPERANDS})
            for step in self.steps[first:]]
        self.outputs = tuple(map(pick, self.outputs))

    def respell(self, place: int) -> None:
        step = self.steps[place]
        self.steps[place] = replace(step, spelling=self.random.choice(step.family))

    def change_variable(self, place: int) -> None:
        step = self.steps[place]
        key = self.random.choice(flatten(step.spelling).variables or OPERANDS)
        other = random_step(self.random, "", self.names_before(place))
        self.steps[place] = replace(step, variables=step.variables | {key: other.variables[key]})

    def insert_copy(self, place: int) -> None:
        step = random_step(self.random, self.new_name(), self.names_before(place + 1), COPIES)
        self.steps.insert(place + 1, step)
        self.redirect(step.variables["x"], step.name, place + 2, 0.7)

    def insert_unread(self, place: int) -> None:
        self.steps.insert(place, random_step(self.random, self.new_name(),
                                             self.names_before(place)))

    def duplicate(self, place: int) -> None:
        step = self.steps[place]
        later = self.random.randint(place + 1, len(self.steps))
        self.steps.insert(later, replace(step, name=self.new_name()))
        self.redirect(step.name, self.steps[later].name, later + 1, 0.5)

    def move(self, place: int) -> None:
        step = self.steps.pop(place)
        self.steps.insert(self.random.randint(0, len(self.steps)), step)

    def bypass(self, place: int) -> None:
        step = self.steps.pop(place)
        self.redirect(step.name, step.variables["x"], place, 1)

    def edited(self) -> Program:
        edits = (self.respell, self.respell, self.respell, self.change_variable, self.insert_copy,
                 self.insert_copy, self.insert_unread, self.duplicate, self.move, self.bypass)
        for _ in range(self.random.choice((1, 1, 2, 3))):
            if self.steps:
                self.random.choice(edits)(self.random.randrange(len(self.steps)))
        return Program(tuple(self.steps), self.outputs)


def try_random_pairs(judge: Judge, random: Random, count: int) -> None:
    while judge.pairs < count:
        inputs = random_inputs(random)
        program = random_program(random, inputs)
        for _ in range(min(EDITS_OF_A_PROGRAM, count - judge.pairs)):
            detail = random.choice((Detail.BARE, Detail.STRIDES) + (Detail.SHAPES,) * 4)
            just_one = (random.choice((*SAMPLES, OVERLAPPING)),)
            samples = just_one if detail is Detail.STRIDES else SAMPLES
            judge.try_pair(inputs, [program, Editor(random, inputs, program).edited()], samples,
                           detail, waives=random.random() < 0.25)
