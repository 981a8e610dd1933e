"""guardtree on a large log, and its browser on a large guard set."""

from __future__ import annotations

import os
import pty
import select
import signal
import statistics
import time
from functools import partial
from pathlib import Path
from typing import Iterator

from bench.measure import TIMEOUT_SECONDS, Bench, Command, Failed, Figures, Row, Skipped

GIGABYTE = 1_000_000_000
FRAMES = 100
PREFIX = "[rank{}]:V0101 12:00:00.000000 {} site-packages/torch/_dynamo/{}] [{}/{}] "


def prefix(rank: int, site: str, frame: int, number: int) -> str:
    return PREFIX.format(rank, 4127 + rank, site, frame, number)


def chatter(frame: int) -> str:
    """What TORCH_LOGS=+dynamo prints on four ranks, with the program's own output in between."""
    lines = []
    for i in range(200):
        traced = prefix(i % 4, "symbolic_convert.py:1240", frame, 0)
        lines += [f"{traced}[__trace_bytecode] TRACE LOAD_FAST x_{i} [LazyVariableTracker()]",
                  f"{traced}[__trace_source]         hidden = self.layers[{i}](hidden, mask=mask)",
                  f"{traced}wrap_to_fake L['x'] ({i}, 8) StatefulSymbolicContext(dynamic_sizes=[])",
                  f"epoch 3 | step {i:5} | loss 2.3026 | lr 3.0e-04 | 1532.4 tokens/s"]
    return "\n".join(lines)


def tree(guards: int, value: int = 0) -> Iterator[str]:
    """No two managers are alike, so that none is folded away."""
    yield from ["TREE_GUARD_MANAGER:", "+- RootGuardManager"]
    for i in range(guards // 2):
        yield f"| +- GuardManager: source=L['v{i}'], accessed_by=DictGetItemGuardAccessor('v{i}')"
        yield f"| | +- NOT_NONE: L['v{i}'] is not None  # x = x + v{i}  # model.py:{i + 1} in f"
        yield f"| | +- EQUALS_MATCH: L['v{i}'] == {value}  # x = x + v{i}  # model.py:{i + 1} in f"


def compiles(frame: int) -> Iterator[str]:
    for number in range(2):
        if number > 0:
            said = prefix(0, "guards.py:3508", frame, number) + "[__recompiles] "
            yield f"{said}Recompiling function f{frame} in /src/project/model.py:4"
            yield f"{said}    triggered by the following guard failure(s):"
            yield f"{said}    - {frame}/0: v7 == 0"
        for line in [*tree(100, number), ""]:
            yield prefix(0, "guards.py:2863", frame, number) + "[__guards] " + line


def log_lines(size: int) -> Iterator[str]:
    for frame in range(FRAMES):
        block = chatter(frame)
        yield from [block] * (size // FRAMES // len(block))
        yield from compiles(frame)


def log_of(bench: Bench, size: int) -> Path:
    return bench.file(f"guards/chatter-{size}.log", partial(log_lines, size))


def why(bench: Bench, size: int) -> Command:
    command: Command = ["guardtree", "--why", log_of(bench, size)]
    if f"{FRAMES} recompiles".encode() not in bench.output(command):
        raise Failed("guardtree did not find every recompile")
    return command


def log_time(bench: Bench) -> Figures:
    grep: Command = ["grep", "-c", "TREE_GUARD_MANAGER", log_of(bench, GIGABYTE)]
    return Figures(bench.seconds(why(bench, GIGABYTE)), bench.seconds(grep), "s")


def log_memory(bench: Bench) -> Figures:
    large, small = (bench.peak_bytes(why(bench, size)) for size in (GIGABYTE, GIGABYTE // 10))
    return Figures(large, small, "B")


def drain(terminal: int, patience: float) -> bytes:
    output = b""
    while select.select([terminal], [], [], patience)[0]:
        output += os.read(terminal, 1 << 16)
        patience = 0.005
    return output


def await_first_screen(terminal: int) -> None:
    try:
        while b"? help" not in (output := drain(terminal, TIMEOUT_SECONDS)):
            if not output:
                raise Failed("the browser drew no screen")
    except OSError as ended:
        raise Skipped("this build has no browser") from ended


def key_seconds(bench: Bench, guards: int) -> float:
    """The median time from a key to the first byte of its screen, in a pseudo-terminal."""
    dump = bench.file(f"guards/tree-{guards}.txt", partial(tree, guards))
    child, terminal = pty.fork()
    if child == 0:
        os.execvpe("guardtree", ["guardtree", str(dump)],
                   {**os.environ, "TERM": "xterm", "LINES": "24", "COLUMNS": "80"})
    try:
        await_first_screen(terminal)
        times = []
        for key in b"jjljhhk\x06\x06\x02Gkkg" * 30:
            start = time.perf_counter()
            os.write(terminal, bytes([key]))
            if not select.select([terminal], [], [], TIMEOUT_SECONDS)[0]:
                raise Failed("a key changed nothing on the screen")
            times.append(time.perf_counter() - start)
            drain(terminal, 0)
        return statistics.median(times)
    finally:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        os.close(terminal)


def key_press(bench: Bench) -> Figures:
    return Figures(key_seconds(bench, 1_000_000), key_seconds(bench, 1_000), "s")


def failures(count: int) -> Iterator[str]:
    """One set with that many guards, each of which fails once."""
    yield from (prefix(0, "guards.py:2863", 0, 0) + "[__guards] " + line
                for line in [*tree(2 * count), ""])
    for i in range(count):
        said = prefix(0, "guards.py:3508", 0, i + 1) + "[__recompiles] "
        yield f"{said}Recompiling function f in /src/project/model.py:4"
        yield f"{said}    - 0/0: v{i} == 0"


def growth(unit: str, bench: Bench) -> Figures:
    measure = bench.seconds if unit == "s" else bench.peak_bytes
    large, small = (
        measure(["guardtree", bench.file(f"guards/failures-{size}.log", partial(failures, size))])
        for size in (50_000, 5_000))
    return Figures(large, small, unit)


ROWS = [
    Row("guards/1GB-log-time", "grep -c TREE_GUARD_MANAGER", log_time, 5),
    Row("guards/1GB-log-memory", "itself, on the same items in a tenth of the chatter",
        log_memory, 1.1),
    Row("guards/key-on-a-million", "itself, on a thousand guards; 1.2 allows for noise",
        key_press, 1.2),
    Row("guards/many-failures-time", "itself, on a tenth", partial(growth, "s"), 12),
    Row("guards/many-failures-memory", "itself, on a tenth", partial(growth, "B"), 12),
]
