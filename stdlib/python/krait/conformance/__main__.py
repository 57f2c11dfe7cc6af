"""Run Krait's language tests on a backend, under `-X checked`."""

import argparse
import difflib
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from krait.inspector.running import describe_ending, shell_status

PROGRAMS = Path(sys.base_prefix, "share/krait/conformance")
TABLES = Path(__file__).with_name("tables.py")
MOST_LINES = 20

MODES = {
    "plain": [],
    "swapping": ["-Xstress=swap"],  # frames keep leaving the backend, and coming back
    "collecting": ["-Xstress=collect"],  # a reference that is not counted is soon freed
}


@dataclass(frozen=True)
class Check:
    program: Path
    mode: str

    @property
    def name(self) -> str:
        folder = TABLES.parent if self.program == TABLES else PROGRAMS
        return f"{self.program.relative_to(folder).with_suffix('')} ({self.mode})"

    def command(self, backend: str) -> list[str]:
        options = [f"--eval={backend}", "-Xchecked", *MODES[self.mode]]
        return [sys.executable, *options, str(self.program)]

    def expected(self) -> str:
        if self.program == TABLES:
            return ""
        return self.program.with_suffix(".out").read_text("utf-8", "backslashreplace")


def list_checks(areas: list[str], modes: list[str]) -> list[Check]:
    folders = [PROGRAMS / area for area in areas] or [PROGRAMS]
    outputs = sorted(output for folder in folders for output in folder.rglob("*.out"))
    checks = [Check(output.with_suffix(".py"), mode) for output in outputs for mode in modes]
    return [Check(TABLES, "plain"), *checks]


def find_faults(check: Check, options: argparse.Namespace, cache: str) -> list[str]:
    """Lines that say what went wrong; none if the check has passed."""
    # The programs may be installed where nothing can be written.
    environment = os.environ | {"PYTHONUTF8": "1", "PYTHONPYCACHEPREFIX": cache}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    try:
        result = subprocess.run(
            check.command(options.backend),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="backslashreplace",
            env=environment,
            timeout=options.timeout,
        )
    except subprocess.TimeoutExpired:
        return [f"did not end in {options.timeout:g} seconds"]
    if result.returncode != 0:
        ending = describe_ending(shell_status(result.returncode))
        return [ending, *result.stderr.splitlines()[-MOST_LINES:]]
    before, after = check.expected().splitlines(), result.stdout.splitlines()
    difference = difflib.unified_diff(before, after, "expected", "printed", n=1, lineterm="")
    return list(difference)[:MOST_LINES]


def read_options() -> argparse.Namespace:
    areas = sorted(folder.name for folder in PROGRAMS.glob("*/") if any(folder.rglob("*.out")))
    parser = argparse.ArgumentParser("krait -m krait.conformance", description=__doc__)
    add = parser.add_argument
    add("backend", metavar="BACKEND", help="a name or a file, as for --eval")
    add("areas", nargs="*", choices=areas, metavar="AREA", help="of %(choices)s; all by default")
    add("--mode", action="append", choices=MODES, help="all by default")
    add("--timeout", type=float, default=120, metavar="SECONDS", help="for each (%(default)s)")
    options = parser.parse_args()
    if not areas:
        parser.error(f"found no programs in {PROGRAMS}")
    return options


def main() -> int:
    options = read_options()
    # The launcher says why a backend cannot be loaded, and once is enough.
    start = [sys.executable, f"--eval={options.backend}", "-Xchecked", "-c", ""]
    try:
        status = subprocess.run(start, timeout=options.timeout).returncode
        ending = describe_ending(shell_status(status)) if status != 0 else ""
    except subprocess.TimeoutExpired:
        ending = f"did not end in {options.timeout:g} seconds"
    if ending:
        print(f"On {options.backend}, an empty program {ending}.", file=sys.stderr)
        return 2

    checks = list_checks(options.areas, options.mode or list(MODES))
    failures = 0
    with tempfile.TemporaryDirectory() as cache, ThreadPoolExecutor(os.process_cpu_count()) as pool:
        results = pool.map(lambda check: find_faults(check, options, cache), checks)
        for check, faults in zip(checks, results, strict=True):
            if faults:
                failures += 1
                command = shlex.join(check.command(options.backend))
                print(f"FAILED {check.name}", f"$ {command}", *faults, sep="\n    ", flush=True)
    print(f"{len(checks) - failures} passed, {failures} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
