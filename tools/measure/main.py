"""Measures Krait beside CPython 3.14, and prints the tables of docs/performance.md."""

import argparse
from collections.abc import Collection
from functools import partial
from pathlib import Path

import chart
from interpreters import CPYTHON, KRAITS, PEERS, ROOT, command_of, install
from measurements import MEASUREMENTS, Bench

CHARTED = ("core", "library", "packages")


def some_of(known: Collection[str], text: str) -> list[str]:
    names = text.split(",")
    if unknown := [name for name in names if name not in known]:
        raise argparse.ArgumentTypeError(f"{unknown[0]!r} is not one of {', '.join(known)}")
    return names


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "tools/benchmark",
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    parser.add_argument("pyperformance", type=Path, help="a checkout of python/pyperformance")
    parser.add_argument("--rounds", type=int, default=5, help="the best counts")
    parser.add_argument(
        "--only",
        type=partial(some_of, MEASUREMENTS),
        default=",".join(MEASUREMENTS),
        help="what to measure",
    )
    parser.add_argument(
        "--columns",
        type=partial(some_of, [*KRAITS, *PEERS]),
        default=",".join(["jit", "quicken", "switch", *PEERS]),
        help="the interpreters to compare with CPython 3.14",
    )
    parser.add_argument(
        "--store",
        type=Path,
        default=ROOT / "build" / "peers",
        help="where micromamba installs the other Pythons and the packages",
    )
    parser.add_argument("--chart", type=Path, help="an SVG file to draw the first column in")
    options = parser.parse_args()
    if not (options.pyperformance / "pyperformance" / "data-files").is_dir():
        parser.error(f"{options.pyperformance} is not a checkout of python/pyperformance")
    return options


def main() -> None:
    options = read_options()
    store = options.store.resolve()
    others = {name: command_of(name, store) for name in options.columns}
    bench = Bench(install(CPYTHON, store), others, options.rounds, options.pyperformance, store)
    charted = []
    for name in options.only:
        tables = MEASUREMENTS[name](bench)
        for table in tables:
            print(table.markdown(), flush=True)
        if name in CHARTED:
            charted.append(tables[0])
    if options.chart is not None:
        options.chart.write_text(chart.draw(charted), "utf-8")


if __name__ == "__main__":
    main()
