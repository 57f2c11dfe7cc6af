"""Runs the program in a launcher of its own, so that it meets nothing of the inspector's."""

import marshal
import os
import signal
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable
from typing import IO, Any, Self

import krait
from krait.inspector.program import Failure, Program

LAUNCHER = os.path.join(os.path.dirname(sys.executable), "krait")
POLL_SECONDS = 0.5

# By the agent's task. For a report, it chooses the usual backend once start-up is over.
FLAGS = {
    "code": ["--eval=quicken", "-Xsites"],
    "report": ["-Xsites", "-Xsteady_runs=100", "--eval=switch"],
    "step": ["-u"],
}


def launcher_command(program: Program, options: Namespace, *settings: str) -> list[str]:
    x_options = [f"-X{option}" for option in options.X]
    return [LAUNCHER, *x_options, *settings, "--", program.path, *options.arguments]


def is_in_foreground() -> bool:
    """If so, Ctrl-C reaches the child by itself."""
    try:
        with open("/dev/tty", "rb") as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False


def shell_status(returncode: int) -> int:
    return returncode if returncode >= 0 else 128 - returncode


def describe_ending(status: int) -> str:
    if status > 128 and status - 128 in signal.Signals:
        name = signal.Signals(status - 128).name
        return "was interrupted" if name == "SIGINT" else f"was killed by {name}"
    return f"exited with status {status}" if status else "ended normally"


class Run:
    """One run under `agent.py`, which leaves its findings in a folder."""

    def __init__(self, program: Program, options: Namespace, task: str) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="krait-inspect-")
        settings = {
            "presite": "krait.inspector.agent",
            "inspect_task": task,
            "inspect_folder": self._folder.name,
            "inspect_limit": getattr(options, "limit", 0),
            "inspect_backend": krait.current_backend(),
            "inspect_eval": os.environ.get("KRAIT_EVAL", ""),
        }
        x_options = [f"-X{name}={value}" for name, value in settings.items()]
        self._command = launcher_command(program, options, *x_options)
        self._command[1:1] = FLAGS[task]  # first, so that the user's options overrule them
        self.status = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._folder.cleanup()

    def path(self, name: str) -> str:
        return os.path.join(self._folder.name, name)

    def wait(
        self,
        stdout: IO[Any] | None = None,
        stderr: IO[Any] | None = None,
        meanwhile: Callable[[], None] | None = None,
    ) -> int:
        """Returns the exit status as a shell gives it. Ctrl-C ends the program, and not this."""
        with subprocess.Popen(self._command, stdout=stdout, stderr=stderr) as child:

            def pass_on(number: int, _: object) -> None:
                if number != signal.SIGINT or not is_in_foreground():
                    child.send_signal(signal.SIGINT)

            former = {
                each: signal.signal(each, pass_on) for each in (signal.SIGINT, signal.SIGTERM)
            }
            while child.returncode is None:
                try:
                    child.wait(POLL_SECONDS if meanwhile else None)
                except subprocess.TimeoutExpired:
                    if meanwhile:
                        meanwhile()
            for number, handler in former.items():
                signal.signal(number, handler)
        self.status = shell_status(child.returncode)
        return self.status

    def result(self) -> Any:
        """What the agent wrote as the program ended."""
        try:
            with open(self.path("result"), "rb") as file:
                return marshal.loads(file.read())
        except FileNotFoundError, EOFError:
            ending = describe_ending(self.status)
            raise Failure(f"the program {ending} before its findings were written") from None
