#!/usr/bin/env python3
"""Run CPython's regression tests on an interpreter and count those that it passes.

Only tests that the reference (CPython 3.14) passes under the same conditions count, so a skip, a
crash and a time-out are all failures. Logs and the reference's results are kept in FOLDER/results.
"""

import argparse
import os
import shlex
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
TIME_LIMIT_S = 300


def run_module(interpreter: str, folder: Path, module: str, results: Path) -> int:
    """Return the exit status: negative for a signal, which a time-out also is."""
    results.parent.mkdir(parents=True, exist_ok=True)
    results.write_text("")
    command = [*shlex.split(interpreter), str(HERE / "run_test_module.py"), module, str(results)]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        with results.with_suffix(".log").open("w") as log:
            child = subprocess.Popen(
                command,
                cwd=scratch,
                env={**os.environ, "PYTHONPATH": str(folder)},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        try:
            return child.wait(TIME_LIMIT_S)
        except subprocess.TimeoutExpired:
            os.killpg(child.pid, signal.SIGKILL)
            return child.wait()


def passed(results: Path) -> set[str]:
    return {line[5:] for line in results.read_text().splitlines() if line.startswith("pass ")}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder that holds the `test` package")
    parser.add_argument("reference", help="command of CPython 3.14")
    parser.add_argument("interpreter", help="command of the interpreter under test")
    parser.add_argument("--suite", default="language", help="a suites/conformance-NAME.txt")
    parser.add_argument("--only", help="comma-separated modules, in place of a suite")
    options = parser.parse_args()
    folder = options.folder.resolve()
    suite = HERE / "suites" / f"conformance-{options.suite}.txt"
    modules = options.only.split(",") if options.only else suite.read_text().split()

    def score(module: str) -> tuple[int, int, int]:
        reference = folder / "results" / "reference" / f"{module}.txt"
        if not reference.exists():
            partial = reference.with_suffix(".partial")
            run_module(options.reference, folder, module, partial)
            partial.rename(reference)
        results = folder / "results" / "latest" / f"{module}.txt"
        status = run_module(options.interpreter, folder, module, results)
        expected = passed(reference)
        return len(expected & passed(results)), len(expected), status

    total_passed = total_expected = crashes = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        scores = pool.map(score, modules)
        for module, (count, expected, status) in zip(modules, scores, strict=True):
            total_passed += count
            total_expected += expected
            crashes += status < 0
            note = f"  killed by signal {-status}" if status < 0 else ""
            print(f"{module:40}{count:6} /{expected:6}{note}", flush=True)
    if total_expected == 0:
        sys.exit("the reference passed no test: is the `test` package in that folder?")
    share = 100 * total_passed / total_expected
    print(f"{share:.2f}% ({total_passed} of {total_expected} tests), {crashes} crashed or hung")
    return 0


if __name__ == "__main__":
    sys.exit(main())
