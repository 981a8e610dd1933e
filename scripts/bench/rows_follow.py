"""guardtree --follow: how long one more recompile takes, early and late in a job."""

from __future__ import annotations

import statistics
import subprocess
import threading
import time

from bench.measure import TIMEOUT_SECONDS, TURNS, Bench, Failed, Figures, Row
from bench.rows_guards import prefix, tree

FEW, MANY = 10, 10_000
SAMPLES = 20
COMPILES_PER_FRAME = 5


def compile_text(index: int) -> bytes:
    frame, number = divmod(index, COMPILES_PER_FRAME)
    said = prefix(0, "guards.py:3508", frame, number) + "[__recompiles] "
    lines = [f"{said}Recompiling function f{frame} in model.py:4",
             f"{said}    triggered by the following guard failure(s):",
             f"{said}    - {frame}/{number - 1}: v7 == {number - 1}"] if number > 0 else []
    lines += [prefix(0, "guards.py:2863", frame, number) + "[__guards] " + line
              for line in [*tree(20, number), ""]]
    return "".join(line + "\n" for line in lines).encode()


def seconds_per_compile(before: int) -> list[float]:
    """A compile is over when the next one starts, so each write brings the news of the last."""
    with subprocess.Popen(["guardtree", "--follow"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as program:
        watchdog = threading.Timer(TIMEOUT_SECONDS, program.kill)

        def send(text: bytes) -> None:
            assert program.stdin
            program.stdin.write(text)
            program.stdin.flush()

        def wait_for(index: int) -> None:
            assert program.stdout
            news = "compiled    rank 0 [{}/{}]".format(*divmod(index, COMPILES_PER_FRAME)).encode()
            if not any(line.startswith(news) for line in program.stdout):
                raise Failed("guardtree did not report every compile")

        try:
            watchdog.start()
            writer = threading.Thread(target=send,
                                      args=[b"".join(map(compile_text, range(before + 1)))])
            writer.start()
            wait_for(before - 1)
            writer.join()
            times = []
            for index in range(before, before + SAMPLES):
                text = compile_text(index + 1)
                started = time.perf_counter()
                send(text)
                wait_for(index)
                times.append(time.perf_counter() - started)
            return times
        finally:
            watchdog.cancel()
            program.kill()


def late_event(_: Bench) -> Figures:
    late: list[float] = []
    early: list[float] = []
    for _turn in range(TURNS):
        late += seconds_per_compile(MANY)
        early += seconds_per_compile(FEW)
    return Figures(statistics.median(late), statistics.median(early), "s")


# The margin is for the noise in a round trip through two pipes.
ROWS = [Row("follow/compile-after-10k", "itself, after ten compiles", late_event, 1.2)]
