#!/usr/bin/env python3
"""Compares Krait's compiler with CPython 3.14's, on every Python file under some folders.

It counts the token streams, the trees with their positions, the symbol tables and the code objects
that are identical. A borrowing load counts as the plain one. It fails unless the first three all
are, and 99% of the code objects.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile, zip_longest
from pathlib import Path

DUMP = Path(__file__).with_name("compiler_dump.py")
TARGETS = {"tokens": 1.0, "trees": 1.0, "symbols": 1.0, "code": 0.99}
CONTEXT = 60


@dataclass
class Tally:
    total: int = 0
    differences: list[str] = field(default_factory=list)

    @property
    def identical(self) -> int:
        return self.total - len(self.differences)


def dump(python: str, stages: list[str], files: list[Path]) -> Iterator[list[str]]:
    """The lines for each stage of each file, as they come."""
    with subprocess.Popen(
        [python, "-B", DUMP, *stages], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        assert process.stdin is not None and process.stdout is not None
        process.stdin.write("".join(f"{file}\n" for file in files))
        process.stdin.close()
        for file in files:
            for stage in stages:
                lines = list(takewhile(lambda line: line != "\n", process.stdout))
                if not lines:
                    sys.exit(f"{python} stopped at the {stage} of {file}")
                yield lines


def describe(file: Path, expected: str, found: str) -> str:
    label = expected.partition("\t")[0]
    same = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip_longest(expected, found)))
    part = slice(max(same - CONTEXT, 0), same + CONTEXT)
    return f"{file} {label}\n  CPython {expected[part].strip()}\n  Krait   {found[part].strip()}"


def compare(cpython: str, krait: str, stages: list[str], files: list[Path]) -> dict[str, Tally]:
    tallies = {stage: Tally() for stage in stages}
    parts = ((file, stage) for file in files for stage in stages)
    dumps = dump(cpython, stages, files), dump(krait, stages, files)
    for (file, stage), all_expected, all_found in zip(parts, *dumps, strict=True):
        for expected, found in zip_longest(all_expected, all_found, fillvalue=""):
            tallies[stage].total += 1
            if expected != found:
                tallies[stage].differences.append(describe(file, expected, found))
    return tallies


def library_of(cpython: str) -> Path:
    script = "import sysconfig; print(sysconfig.get_path('stdlib'))"
    return Path(subprocess.check_output([cpython, "-c", script], text=True).strip())


def find_files(folder: Path) -> list[Path]:
    if folder.is_file():
        return [folder]
    found = sorted(folder.rglob("*.py"))
    return [file for file in found if "site-packages" not in file.relative_to(folder).parts]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cpython", help="a CPython 3.14 executable")
    parser.add_argument("folders", nargs="*", type=Path, help="default: that CPython's Lib")
    parser.add_argument("--krait", default=DUMP.parent.parent / "build/release/bin/krait")
    parser.add_argument("--stage", action="append", choices=TARGETS, help="default: all")
    parser.add_argument("--show", type=int, default=3, help="differences to print for each stage")
    options = parser.parse_args()
    folders = options.folders or [library_of(options.cpython)]
    files = [file for folder in folders for file in find_files(folder)]
    if not files:
        parser.error("there are no Python files to compare")

    tallies = compare(options.cpython, options.krait, options.stage or list(TARGETS), files)
    for tally in tallies.values():
        for difference in tally.differences[: options.show]:
            print(difference)
    print(f"{len(files)} files")
    for stage, tally in tallies.items():
        share = tally.identical / tally.total
        print(f"{stage:8} {tally.identical} of {tally.total} identical ({share:.2%})")
    return int(any(each.identical < TARGETS[stage] * each.total for stage, each in tallies.items()))


if __name__ == "__main__":
    sys.exit(main())
