"""What a row of the table is, and how its two figures are taken."""

from __future__ import annotations

import json
import shlex
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterable, Sequence, Tuple, Union

Command = Sequence[Union[str, Path]]
Entry = Tuple[Command, int]  # with the status that it must exit with

TURNS = 5
SECONDS_PER_TURN = 0.2
TIMEOUT_SECONDS = 120


class Skipped(Exception):
    """The row cannot be measured on this machine."""


class Failed(Exception):
    """A command did not do the work that it was to be measured on."""


@dataclass(frozen=True)
class Figures:
    ours: float
    peer: float
    unit: str  # "s", "B", or a word such as "lines"


@dataclass(frozen=True)
class Row:
    """Its target is ours/peer `at_most`, or peer/ours at least `times_faster`, or neither."""

    name: str
    beside: str
    measure: Callable[[Bench], Figures]
    at_most: float | None = None
    times_faster: float | None = None


class Bench:
    """Commands run without a shell, and must exit with `status`, so that no crash is timed."""

    def __init__(self, inputs: Path, real: Path | None) -> None:
        self.inputs = inputs
        self.real = real
        self._written: set[str] = set()

    def file(self, name: str, lines: Callable[[], Iterable[str]]) -> Path:
        """Writes the lines, each with a newline, once in a run."""
        path = self.inputs / name
        if name not in self._written:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("w", encoding="utf-8") as file:
                file.writelines(line + "\n" for line in lines())
            self._written.add(name)
        return path

    def output(self, command: Command, status: int = 0) -> bytes:
        try:
            done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True,
                                  timeout=TIMEOUT_SECONDS, check=False)
        except subprocess.TimeoutExpired as late:
            raise Failed(f"{command[0]} took over {TIMEOUT_SECONDS} s") from late
        except FileNotFoundError as absent:
            raise Skipped(f"no {command[0]} here; scripts/bootstrap bench installs it") from absent
        if done.returncode != status:
            raise Failed(f"{command[0]} exited with {done.returncode}, not {status} "
                         + done.stderr.decode(errors="replace").strip()[:200])
        return done.stdout

    def seconds(self, command: Command, status: int = 0) -> float:
        return self.race((command, status))[0]

    def race(self, *entries: Entry) -> list[float]:
        """The median wall time of each command, warm, with its output read through a pipe.

        The commands take turns, so that a change in the machine's load falls on all of them.
        """
        runs = []
        for command, status in entries:
            started = time.perf_counter()
            self.output(command, status)
            runs.append(max(1, int(SECONDS_PER_TURN / (time.perf_counter() - started))))
        times: list[list[float]] = [[] for _ in entries]
        for _ in range(TURNS):
            for (command, _), count, taken in zip(entries, runs, times):
                taken += self._hyperfine(command, count)
        return [statistics.median(taken) for taken in times]

    def _hyperfine(self, command: Command, runs: int) -> list[float]:
        with tempfile.NamedTemporaryFile("r") as report:
            self.output(["hyperfine", "--shell=none", "--ignore-failure", "--output=pipe",
                         f"--runs={runs}", f"--export-json={report.name}",
                         shlex.join(map(str, command))])
            return list(json.load(report)["results"][0]["times"])

    def peak_bytes(self, command: Command, status: int = 0) -> int:
        """The largest resident size, which counts the pages of mapped files too."""
        with tempfile.NamedTemporaryFile("r") as report:
            self.output(["time", "--format=%M", f"--output={report.name}", *command], status)
            return int(report.read().split()[-1]) * 1024
