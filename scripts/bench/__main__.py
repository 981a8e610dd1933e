"""Measure graphdiff and guardtree beside their peers, and print a table of ratios."""

from __future__ import annotations

import argparse
import importlib
import os
import platform
import sys
from pathlib import Path

from bench.measure import Bench, Failed, Figures, Row, Skipped

# A Markdown table, so that README.md beside this file can hold a run as it was printed.
COLUMNS = "| {:<36} | {:>12} | {:>12} | {:>8} | {:<15} | {:<7} | {} |"


def all_rows() -> list[Row]:
    modules = sorted(Path(__file__).parent.glob("rows_*.py"))
    return [row for path in modules for row in importlib.import_module(f"bench.{path.stem}").ROWS]


def amount(value: float, unit: str) -> str:
    if unit == "s":
        return f"{value:.2f} s" if value >= 1 else f"{value * 1e3:.3g} ms"
    if unit == "B":
        return f"{value / 1e6:.1f} MB" if value >= 1e6 else f"{value / 1e3:.1f} kB"
    return f"{value:.0f} {unit}"


def judge(row: Row, figures: Figures) -> tuple[float, str, str]:
    """The ratio, the target, and whether it is met."""
    if row.times_faster is not None:
        ratio = figures.peer / figures.ours
        met = ratio >= row.times_faster
        return ratio, f">= {row.times_faster:g} x faster", "met" if met else "NOT MET"
    ratio = figures.ours / figures.peer
    if row.at_most is None:
        return ratio, "", ""
    return ratio, f"<= {row.at_most:g}", "met" if ratio <= row.at_most else "NOT MET"


def run(row: Row, bench: Bench) -> bool:
    try:
        figures = row.measure(bench)
    except (Skipped, Failed) as why:
        print(COLUMNS.format(row.name, "", "", "", "", type(why).__name__.lower(), why), flush=True)
        return isinstance(why, Skipped)
    ratio, target, verdict = judge(row, figures)
    print(COLUMNS.format(row.name, amount(figures.ours, figures.unit),
                         amount(figures.peer, figures.unit), f"{ratio:.3g}", target, verdict,
                         row.beside), flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="bench", description=__doc__,
        epilog="A missed target is a result; the status is 1 only if a command failed.")
    parser.add_argument("--inputs", type=Path, required=True, help="where to write the inputs")
    parser.add_argument("--real", type=Path, metavar="FOLDER",
                        help="also measure its {10k,100k}-{base,edited,renamed}.txt.xz")
    parser.add_argument("--list", action="store_true", help="name the rows, and run none")
    parser.add_argument("words", nargs="*", help="run only rows whose names hold one of these")
    options = parser.parse_args()
    rows = [row for row in all_rows() if any(word in row.name for word in options.words or [""])]
    if not rows:
        parser.error("no row has such a name; see --list")
    if options.list:
        print(*(row.name for row in rows), sep="\n")
        return 0
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, "
          f"load {os.getloadavg()[0]:.1f}; times are medians of warm runs\n")
    print(COLUMNS.format("row", "ours", "peer", "ratio", "target", "", "the peer"))
    print(COLUMNS.format(*["---"] * 7))
    bench = Bench(options.inputs.resolve(), options.real)
    return 0 if all([run(row, bench) for row in rows]) else 1


if __name__ == "__main__":
    sys.exit(main())
