#!/usr/bin/env python3
"""Time pyperformance's programs, unmodified, on several interpreters side by side.

Prints each interpreter's speed as a multiple of the first one's (2.00 is twice as fast), and the
geometric mean. A program with several benchmarks counts once. Exits 1 if any program fails.
"""

import argparse
import os
import shlex
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean

HERE = Path(__file__).resolve().parent
Timings = dict[str, float]


def read_suite(name: str) -> list[str]:
    return (HERE / "suites" / f"speed-{name}.txt").read_text().splitlines()


def time_program(interpreter: str, checkout: Path, entry: str) -> Timings:
    name, *arguments = entry.split()
    folder = checkout / "pyperformance" / "data-files" / "benchmarks" / f"bm_{name}"
    command = [*shlex.split(interpreter), str(folder / "run_benchmark.py"), *arguments]
    environment = {**os.environ, "PYTHONPATH": str(HERE / "standin")}
    try:
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
    except subprocess.TimeoutExpired:
        print(f"{name} on {interpreter}: no answer in 300 s", file=sys.stderr)
        return {}
    if done.returncode != 0:
        last_line = done.stderr.strip().rpartition("\n")[2]
        print(f"{name} on {interpreter}: exit {done.returncode}: {last_line}", file=sys.stderr)
        return {}
    rows = [line.split() for line in done.stdout.splitlines() if line.startswith("@time ")]
    return {benchmark: float(seconds) for _, benchmark, seconds in rows}


def fastest(rounds: list[Timings]) -> Timings:
    return {name: min(r[name] for r in rounds) for name in rounds[0]} if all(rounds) else {}


def speedup(baseline: Timings, other: Timings) -> float | None:
    if not baseline or baseline.keys() != other.keys():
        return None
    return geometric_mean(baseline[name] / other[name] for name in baseline)


def print_row(title: str, ratios: list[float | None]) -> None:
    cells = ("failed" if ratio is None else f"{ratio:.2f}" for ratio in ratios)
    print(f"{title:26}" + "".join(f"{cell:>9}" for cell in cells), flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help="a checkout of python/pyperformance")
    parser.add_argument("baseline", help="command of the interpreter that counts as 1.00")
    parser.add_argument("others", nargs="+", help="commands of the interpreters to compare")
    parser.add_argument("--suite", default="core", help="a suites/speed-NAME.txt (default: core)")
    parser.add_argument("--only", help="comma-separated programs, in place of a suite")
    parser.add_argument("--rounds", type=int, default=1, help="alternating rounds; the best counts")
    options = parser.parse_args()

    interpreters = [options.baseline, *options.others]
    for column, interpreter in enumerate(options.others, 1):
        print(f"column {column}: {interpreter}")
    table = []
    for entry in options.only.split(",") if options.only else read_suite(options.suite):
        rounds = [
            [time_program(interpreter, options.checkout, entry) for interpreter in interpreters]
            for _ in range(options.rounds)
        ]
        baseline, *others = (fastest(list(column)) for column in zip(*rounds, strict=True))
        table.append([speedup(baseline, other) for other in others])
        print_row(entry, table[-1])
    columns = [
        [ratio for ratio in column if ratio is not None] for column in zip(*table, strict=True)
    ]
    print_row("slowest", [min(column, default=None) for column in columns])
    print_row("geometric mean", [geometric_mean(column) if column else None for column in columns])
    return 0 if all(len(column) == len(table) for column in columns) else 1


if __name__ == "__main__":
    sys.exit(main())
