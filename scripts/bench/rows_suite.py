"""A suite of many small goldens, each of them renamed, so that every one must be parsed."""

from __future__ import annotations

from pathlib import Path

from bench.graphs import printed, transformer
from bench.measure import Bench, Figures, Row

GOLDENS = 5000
LOOP = 'cd "$1" && for golden in expect/*; do diff "$golden" "out/${golden#*/}"; done'


def suite(bench: Bench, count: int) -> Path:
    graph = transformer(20)
    for folder, renamed in (("expect", False), ("out", True)):
        lines = list(printed(graph, renamed))
        for number in range(count):
            bench.file(f"suite-{count}/{folder}/{number}.txt", lines.copy)
    return bench.file(f"suite-{count}/suite.yaml", lambda: [
        "version: 1", 'cases: [{golden: expect/*.txt, actual: "out/{name}.txt"}]'])


def seconds(bench: Bench, count: int = GOLDENS) -> float:
    return bench.seconds(["graphdiff", "--suite", suite(bench, count)])


def beside_a_loop(bench: Bench) -> Figures:
    loop = bench.seconds(["sh", "-c", LOOP, "sh", suite(bench, GOLDENS).parent], 1)
    return Figures(seconds(bench), loop, "s")


def beside_one_job(bench: Bench) -> Figures:
    path = suite(bench, GOLDENS)
    two, one = bench.race((["graphdiff", "-j2", "--suite", path], 0),
                          (["graphdiff", "-j1", "--suite", path], 0))
    return Figures(two, one, "s")


ROWS = [
    Row("suite/5000-goldens", "a shell loop over GNU diff", beside_a_loop, times_faster=10),
    Row("suite/two-jobs", "itself, with -j1", beside_one_job, times_faster=1.7),
    Row("suite/ten-times", "itself, on 500 goldens",
        lambda bench: Figures(seconds(bench), seconds(bench, count=GOLDENS // 10), "s"), 12),
]
