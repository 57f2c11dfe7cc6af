"""`krait-inspect compare`."""

import difflib
import os
import statistics
import subprocess
import sys
import time
from argparse import Namespace
from dataclasses import dataclass, field
from typing import Any

import krait
from krait.inspector import running
from krait.inspector.program import Failure, Program
from krait.inspector.terminal import Terminal

BAR_WIDTH = 24
MOST_DIFFERING_LINES = 20
LAST_ERROR_LINES = 5

# Every other backend is run once, as it comes.
STRATEGIES = {"quicken": ["globals=versioned", "globals=indexed"]}


@dataclass(frozen=True)
class Outcome:
    status: int
    output: bytes
    errors: bytes = field(compare=False)

    @property
    def ending(self) -> str:
        return running.describe_ending(running.shell_status(self.status))


@dataclass
class Contender:
    name: str
    settings: list[str]
    seconds: list[float] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)


def list_contenders(further: list[str]) -> list[Contender]:
    """`switch` is the reference, so it comes first."""
    for backend in further:
        check = subprocess.run(
            [running.LAUNCHER, f"--eval={backend}", "-c", ""], capture_output=True
        )
        if check.returncode < 0:
            ending = running.describe_ending(running.shell_status(check.returncode))
            raise Failure(f"on {backend}, even an empty program {ending}")
        if check.returncode != 0:
            raise Failure(check.stderr.decode(errors="replace").partition("\n")[0])
    contenders = []
    for backend in dict.fromkeys(["switch", *krait.backends(), *further]):
        name = os.path.basename(backend).removesuffix(".so").removeprefix("eval_")
        choice = f"--eval={backend}"
        strategies = STRATEGIES.get(backend, [])
        contenders += [Contender(f"{name} -X {each}", [choice, f"-X{each}"]) for each in strategies]
        contenders += [] if strategies else [Contender(name, [choice])]
    return contenders


def run_once(contender: Contender, program: Program, options: Namespace) -> None:
    # With one seed for all, a set is printed in the same order each time.
    environment = {"PYTHONHASHSEED": "0", **os.environ}
    command = running.launcher_command(program, options, *contender.settings)
    with open(options.input or os.devnull, "rb") as stdin:
        start = time.perf_counter()
        result = subprocess.run(command, stdin=stdin, capture_output=True, env=environment)
    contender.seconds.append(time.perf_counter() - start)
    contender.outcomes.append(Outcome(result.returncode, result.stdout, result.stderr))


def show_progress(done: int, total: int, name: str) -> None:
    if sys.stderr.isatty():
        filled = BAR_WIDTH * done // total
        bar = f"[{'█' * filled:·<{BAR_WIDTH}}] {done}/{total} {name}" if done < total else ""
        print(f"\r\x1b[K{bar}", end="", file=sys.stderr, flush=True)


def run_all(contenders: list[Contender], program: Program, options: Namespace) -> bool:
    """They take turns, so that a busy spell slows them alike. False if Ctrl-C cut it short."""
    total = options.runs * len(contenders)
    try:
        for done, contender in enumerate(contenders * options.runs):
            show_progress(done, total, contender.name)
            run_once(contender, program, options)
    except KeyboardInterrupt:
        return False
    finally:
        show_progress(total, total, "")
    return True


def difference(expected: Outcome, actual: Outcome, name: str) -> list[str]:
    lines = []
    if actual.status != expected.status:
        lines.append(f"On {name}, the program {actual.ending}.")
        lines += actual.errors.decode(errors="backslashreplace").splitlines()[-LAST_ERROR_LINES:]
    before, after = (
        each.output.decode(errors="backslashreplace").split("\n") for each in (expected, actual)
    )
    lines += difflib.unified_diff(before, after, "switch", name, n=1, lineterm="")
    return lines[:MOST_DIFFERING_LINES]


def summarize(contender: Contender, reference: Contender) -> dict[str, Any]:
    expected = reference.outcomes[0]
    odd = next((outcome for outcome in contender.outcomes if outcome != expected), None)
    return {
        "name": contender.name,
        "seconds": contender.seconds,
        "median": statistics.median(contender.seconds),
        "spread": statistics.stdev(contender.seconds) if len(contender.seconds) > 1 else 0.0,
        "speedup": statistics.median(reference.seconds) / statistics.median(contender.seconds),
        "status": contender.outcomes[0].status,
        "agrees": odd is None,
        "crashed": any(outcome.status < 0 for outcome in contender.outcomes),
        "difference": [] if odd is None else difference(expected, odd, contender.name),
    }


def verdict(row: dict[str, Any]) -> tuple[str, str]:
    if row["crashed"]:
        return "CRASHED", "bad"
    return ("agrees", "good") if row["agrees"] else ("DIFFERS", "bad")


def show_table(terminal: Terminal, rows: list[dict[str, Any]]) -> None:
    paint = terminal.paint
    width = max(len(row["name"]) for row in rows)
    slowest = max(row["median"] for row in rows)
    terminal.line(
        paint(f"{'':{width}}    median    spread      fastest to slowest   speed", "faint")
    )
    for row in rows:
        extremes = f"{min(row['seconds']):.3f} to {max(row['seconds']):.3f} s"
        terminal.line(
            paint(row["name"], "name", width),
            "{median:7.3f} s  ± {spread:.3f} s".format_map(row),
            f"{extremes:>22} {row['speedup']:6.2f}×",
            paint("█" * max(round(BAR_WIDTH * row["median"] / slowest), 1), "kind", BAR_WIDTH),
            paint(*verdict(row)),
        )
    if not rows[0]["agrees"]:
        terminal.line(paint("The program's output varies from run to run on one backend.", "bad"))
    for row in rows:
        for line in row["difference"]:
            terminal.line(paint(line, {"-": "bad", "+": "good"}.get(line[:1], "")))


def show(program: Program, options: Namespace, terminal: Terminal) -> int:
    contenders = list_contenders(options.eval)
    is_complete = run_all(contenders, program, options)
    reference = contenders[0]
    rows = [summarize(each, reference) for each in contenders if each.outcomes]
    if options.json:
        terminal.json(rows)
    elif rows:
        show_table(terminal, rows)
    if rows and rows[0]["status"] != 0:
        sys.stdout.flush()
        print(f"On switch, the program {reference.outcomes[0].ending}:", file=sys.stderr)
        sys.stderr.write(reference.outcomes[0].errors.decode(errors="backslashreplace"))
    if not is_complete:
        raise KeyboardInterrupt
    return 0 if all(row["agrees"] and not row["crashed"] for row in rows) else 1
