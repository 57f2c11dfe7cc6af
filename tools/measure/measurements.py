"""Each measurement gives tables whose cells are ratios to CPython 3.14 in the same run."""

import shlex
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from interpreters import ROOT, YARDSTICK, Command, install_packages
from native_adders import build_adders
from processes import Run, run_in_turn
from table import Cells, Table

PROGRAMS = Path(__file__).resolve().parent / "programs"
STARTS_PER_ROUND = 40

SMALL_OBJECTS = ["instances", "floats", "tuples"]
GROWING_JOBS = [
    "source",
    "functions",
    "dict",
    "list",
    "appending",
    "search",
    "classes",
    "contexts",
    "streams",
    "collector",
]


@dataclass(frozen=True)
class Bench:
    cpython: Command
    others: dict[str, Command]
    rounds: int
    pyperformance: Path
    store: Path

    def table(self, title: str, has_mean: bool = True) -> Table:
        return Table(title, list(self.others), has_mean=has_mean)

    def run(self, *arguments: object, times: int = 1, path: Path | None = None) -> list[list[Run]]:
        """CPython's runs come first."""
        interpreters = [self.cpython, *self.others.values()]
        commands = [[*interpreter, *map(str, arguments)] for interpreter in interpreters]
        return run_in_turn(commands, self.rounds * times, path)


def share(runs: list[list[Run]], measure: Callable[[Run], float]) -> Cells:
    """Each interpreter's least measure, as a part of CPython's."""
    baseline, *others = (min(map(measure, column), default=None) for column in runs)
    return [other / baseline if baseline and other else None for other in others]


def speed(runs: list[list[Run]], measure: Callable[[Run], float]) -> Cells:
    return [None if part is None else 1 / part for part in share(runs, measure)]


def suite(bench: Bench, name: str) -> list[Table]:
    interpreters = [shlex.join(command) for command in (bench.cpython, *bench.others.values())]
    command = [sys.executable, str(YARDSTICK / "speed.py"), str(bench.pyperformance), *interpreters]
    options = ["--suite", name, "--rounds", str(bench.rounds)]
    report = subprocess.run([*command, *options], stdout=subprocess.PIPE, text=True).stdout
    table = bench.table(f"Speed, {name} programs")
    count = len(bench.others)
    for line in report.splitlines()[count:-2]:  # between the legend and the summary
        words = line.split()
        table.rows[words[0]] = [
            None if word == "failed" else float(word) for word in words[-count:]
        ]
    return [table]


def packages(bench: Bench) -> list[Table]:
    times, memory = bench.table("Speed, packages"), bench.table("Peak memory, packages")
    for program in sorted((ROOT / "tests" / "packages").glob("use_*.py")):
        runs = bench.run(program, path=install_packages(bench.store))
        name = program.stem.removeprefix("use_")
        times.rows[name] = speed(runs, lambda run: run.seconds)
        memory.rows[name] = share(runs, lambda run: run.peak_bytes)
    return [times, memory]


def start(bench: Bench) -> list[Table]:
    table = bench.table("Time to start", has_mean=False)
    runs = bench.run("-c", "pass", times=STARTS_PER_ROUND)
    table.rows["`-c pass`"] = share(runs, lambda run: run.seconds)
    return [table]


def compiler(bench: Bench) -> list[Table]:
    table = bench.table("Speed, compiler", has_mean=False)
    library = ROOT / "build" / "release" / "lib" / "python3.14"
    runs = bench.run(PROGRAMS / "compile_library.py", library)
    table.rows["`compile()` over `Lib`"] = speed(runs, lambda run: run.own_seconds)
    return [table]


def global_names(bench: Bench) -> list[Table]:
    table = bench.table("Speed, globals")
    for job in ("reading", "writing", "builtins", "new_names"):
        runs = bench.run(PROGRAMS / "global_names.py", job)
        table.rows[job] = speed(runs, lambda run: run.own_seconds)
    return [table]


def native_calls(bench: Bench) -> list[Table]:
    """CPython's extension is not for the other peers, so they fail."""
    table = bench.table("Speed, calls of a native function", has_mean=False)
    folder = build_adders(bench.cpython, bench.store)
    runs = bench.run(PROGRAMS / "native_call.py", path=folder)
    table.rows["`add(a, b)`"] = speed(runs, lambda run: run.own_seconds)
    return [table]


def small_objects(bench: Bench) -> list[Table]:
    table = bench.table("Peak memory, a million", has_mean=False)
    for kind in SMALL_OBJECTS:
        runs = bench.run(PROGRAMS / "small_objects.py", kind)
        table.rows[kind] = share(runs, lambda run: run.peak_bytes)
    return [table]


def growth(bench: Bench) -> list[Table]:
    """Here CPython has a column of its own, and a cell compares one interpreter with itself."""
    columns = ["cpython-3.14", *bench.others]
    times = Table("Time for ten times the job", columns, has_mean=False)
    memory = Table("Peak memory for ten times the job", columns, has_mean=False)
    for job in GROWING_JOBS:
        small, large = (bench.run(PROGRAMS / "growth.py", job, scale) for scale in (1, 10))
        pairs = [[before, after] for before, after in zip(small, large, strict=True)]
        times.rows[job] = [share(pair, lambda run: run.own_seconds)[0] for pair in pairs]
        memory.rows[job] = [share(pair, lambda run: run.peak_bytes)[0] for pair in pairs]
    return [times, memory]


MEASUREMENTS: dict[str, Callable[[Bench], list[Table]]] = {
    "core": lambda bench: suite(bench, "core"),
    "library": lambda bench: suite(bench, "library"),
    "packages": packages,
    "start": start,
    "compiler": compiler,
    "globals": global_names,
    "calls": native_calls,
    "objects": small_objects,
    "growth": growth,
}
