#!/usr/bin/env python3
"""Runs Python programs and compares what each NAME.py prints with NAME.out.

The command that runs them follows `--`. Name CPython to check or write the expected output:

  tools/check_output.py tests/language -- python3.14
  tools/check_output.py --write tests/language/NAME.py -- python3.14
"""

import argparse
import difflib
import os
import subprocess
import sys
from pathlib import Path

HANG_SECONDS = 300
# Bytecode is cached only if it has a folder of its own, away from the tests.
ENVIRONMENT = os.environ | {
    "PYTHONDONTWRITEBYTECODE": "" if os.environ.get("PYTHONPYCACHEPREFIX") else "1",
    "PYTHONUTF8": "1",
}


def find_programs(path: Path) -> list[Path]:
    if path.is_dir():
        return sorted(output.with_suffix(".py") for output in path.rglob("*.out"))
    return [path]


def difference(expected: bytes, actual: bytes) -> str:
    before, after = (
        text.decode(errors="backslashreplace").splitlines(keepends=True)
        for text in (expected, actual)
    )
    return "".join(difflib.unified_diff(before, after, "expected", "actual"))


def check(command: list[str], program: Path, write: bool) -> str | None:
    """What is wrong with this run of `program`, if anything."""
    result = subprocess.run(
        [*command, program.absolute()],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        env=ENVIRONMENT,
        timeout=HANG_SECONDS,
    )
    if result.returncode != 0:
        printed = result.stdout.decode(errors="backslashreplace")
        return f"exit status {result.returncode} after printing:\n{printed}"
    output = program.with_suffix(".out")
    if write:
        output.write_bytes(result.stdout)
    elif result.stdout != (expected := output.read_bytes()):
        return f"wrong output:\n{difference(expected, result.stdout)}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(
        usage="%(prog)s [--write] PATH... -- COMMAND...",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--write", action="store_true", help="write the .out files")
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a program or a folder")
    cut = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    arguments = parser.parse_args(sys.argv[1:cut])
    command = sys.argv[cut + 1 :]
    if not command:
        parser.error("name the interpreter after --")
    programs = [program for path in arguments.paths for program in find_programs(path)]
    if not programs:
        parser.error("found no program with a .out file")

    failures = 0
    for program in programs:
        try:
            problem = check(command, program, arguments.write)
        except (OSError, subprocess.TimeoutExpired) as error:
            problem = str(error)
        if problem:
            print(f"{program}: {problem}", flush=True)
            failures += 1
    print(f"{len(programs) - failures} of {len(programs)} passed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
