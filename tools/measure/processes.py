"""Measuring whole processes."""

import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from interpreters import Command


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    output: str

    @property
    def own_seconds(self) -> float:
        """For a program that times its own work, and prints that."""
        return float(self.output)


def run_once(command: Command, search_path: Path | None) -> Run | None:
    """None if the process fails."""
    environment = {name: text for name, text in os.environ.items() if not name.startswith("PYTHON")}
    if search_path is not None:
        environment["PYTHONPATH"] = str(search_path)
    start = time.perf_counter()
    with subprocess.Popen(
        command,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    seconds = time.perf_counter() - start
    return Run(seconds, usage.ru_maxrss * 1024, output) if process.returncode == 0 else None


def run_in_turn(
    commands: list[Command], rounds: int, search_path: Path | None = None
) -> list[list[Run]]:
    """Each command's runs, or none if it fails. A first round caches bytecode, and is dropped."""
    table = [[run_once(command, search_path) for command in commands] for _ in range(rounds + 1)]
    return [
        [run for run in column[1:] if run is not None] if all(column) else []
        for column in zip(*table, strict=True)
    ]
