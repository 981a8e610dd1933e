"""One pair of graphs, beside the line diffs that people use today."""

from __future__ import annotations

import difflib
import lzma
import time
from functools import partial
from pathlib import Path
from typing import Callable, Iterable

from bench.graphs import printed, transformer, with_edits
from bench.measure import Bench, Entry, Figures, Row, Skipped

SIZES = {"small": 20, "10k": 10_000, "100k": 100_000}

# A source of inputs, by size and by variant: "base", "edited", "renamed" or "literal".
Inputs = Callable[[Bench, str, str], Path]


def with_one_literal_changed(base: Path) -> list[str]:
    lines = base.read_text(encoding="utf-8").splitlines()
    places = [place for place, line in enumerate(lines) if ", 0.125)" in line]
    middle = places[len(places) // 2]
    lines[middle] = lines[middle].replace("0.125", "0.25")
    return lines


def generated(bench: Bench, size: str, variant: str) -> Path:
    def lines() -> Iterable[str]:
        if variant == "literal":
            return with_one_literal_changed(generated(bench, size, "base"))
        graph = transformer(SIZES[size])
        return printed(with_edits(graph, 10) if variant == "edited" else graph,
                       renamed=variant == "renamed")
    return bench.file(f"generated/{size}-{variant}.txt", lines)


def real(bench: Bench, size: str, variant: str) -> Path:
    """Graphs that PyTorch printed, from the folder that --real names."""
    if bench.real is None:
        raise Skipped("no --real folder of graphs that PyTorch printed")
    folder: Path = bench.real

    def lines() -> Iterable[str]:
        if variant == "literal":
            return with_one_literal_changed(real(bench, size, "base"))
        packed = folder / f"{size}-{variant}.txt.xz"
        return lzma.decompress(packed.read_bytes()).decode().splitlines()
    return bench.file(f"real/{size}-{variant}.txt", lines)


def pair(bench: Bench, inputs: Inputs, size: str, variant: str) -> tuple[Path, Path]:
    return inputs(bench, size, "base"), inputs(bench, size, variant)


def beside(peers: list[list[str]], inputs: Inputs, size: str, variant: str,
           bench: Bench) -> Figures:
    files = pair(bench, inputs, size, variant)
    entries: list[Entry] = [([*peer, *files], 1) for peer in peers]
    ours, *theirs = bench.race((["graphdiff", *files], int(variant != "renamed")), *entries)
    return Figures(ours, min(theirs), "s")


beside_diff = partial(beside, [["diff"]])
beside_both = partial(beside, [["diff"], ["git", "diff", "--no-index", "--no-ext-diff"]])


def beside_difflib(inputs: Inputs, bench: Bench) -> Figures:
    """Our whole process, against one call of difflib on lines that are in memory already."""
    files = pair(bench, inputs, "10k", "edited")
    expected, actual = (file.read_text(encoding="utf-8").splitlines(True) for file in files)
    started = time.perf_counter()
    "".join(difflib.unified_diff(expected, actual))
    peer = time.perf_counter() - started
    return Figures(bench.seconds(["graphdiff", *files], 1), peer, "s")


def beside_a_tenth(inputs: Inputs, bench: Bench) -> Figures:
    large, small = bench.race((["graphdiff", *pair(bench, inputs, "100k", "edited")], 1),
                              (["graphdiff", *pair(bench, inputs, "10k", "edited")], 1))
    return Figures(large, small, "s")


def peak_memory(inputs: Inputs, bench: Bench) -> Figures:
    files = pair(bench, inputs, "100k", "edited")
    return Figures(bench.peak_bytes(["graphdiff", *files], 1),
                   sum(file.stat().st_size for file in files), "B")


def report_lines(inputs: Inputs, size: str, bench: Bench) -> Figures:
    files = pair(bench, inputs, size, "edited")
    return Figures(bench.output(["graphdiff", *files], 1).count(b"\n"),
                   bench.output(["diff", "-U2", *files], 1).count(b"\n"), "lines")


def page_bytes(inputs: Inputs, bench: Bench) -> Figures:
    files = pair(bench, inputs, "100k", "edited")
    return Figures(len(bench.output(["graphdiff", "--format=html", *files], 1)),
                   len(bench.output(["diff", "-U2", *files], 1)), "B")


def rows(inputs: Inputs) -> list[Row]:
    name, faster = inputs.__name__, "the faster of GNU diff and git diff --no-index"
    return [
        Row(f"{name}/100k-edited", faster, partial(beside_both, inputs, "100k", "edited"), 0.5),
        Row(f"{name}/100k-renamed", faster, partial(beside_both, inputs, "100k", "renamed"), 0.5),
        Row(f"{name}/100k-literal", "GNU diff", partial(beside_diff, inputs, "100k", "literal"), 2),
        Row(f"{name}/10k-difflib", "difflib.unified_diff", partial(beside_difflib, inputs),
            times_faster=50),
        Row(f"{name}/ten-times", "itself, on 10k nodes", partial(beside_a_tenth, inputs), 12),
        Row(f"{name}/100k-memory", "the size of both inputs", partial(peak_memory, inputs), 2.5),
        Row(f"{name}/10k-report", "GNU diff -U2", partial(report_lines, inputs, "10k")),
        Row(f"{name}/100k-report", "GNU diff -U2", partial(report_lines, inputs, "100k")),
        Row(f"{name}/100k-page", "GNU diff -U2", partial(page_bytes, inputs)),
    ]


ROWS = [
    *rows(real),
    *rows(generated),
    Row("generated/small-golden", "GNU diff, on 36 lines",
        partial(beside_diff, generated, "small", "literal"), 1.5),
]
