"""The interactive prompt. A terminal gets the library's line editor, and a pipe a plain loop."""

import code
import io
import linecache
import sys
import types

from _krait_startup import variable


class PlainConsole(code.InteractiveConsole):
    count = 0

    def runsource(self, source: str, filename: str = "", symbol: str = "single") -> bool:
        self.source = source
        return super().runsource(source, f"<stdin-{self.count}>", symbol)

    def runcode(self, compiled: types.CodeType) -> None:
        # Tracebacks and `inspect` can then quote the statement.
        linecache._register_code(compiled, self.source + "\n", "<stdin>")  # type: ignore
        self.count += 1
        super().runcode(compiled)

    def raw_input(self, prompt: str = "") -> str:
        # On stderr, so that the statements' own output can be piped.
        sys.stdout.flush()
        print(prompt, end="", file=sys.stderr, flush=True)
        try:
            return input()
        except OSError as error:
            raise EOFError from error


def _run_startup_file(path: str, main: types.ModuleType) -> None:
    try:
        sys.audit("cpython.run_startup", path)
        with io.open_code(path) as file:
            exec(compile(file.read(), path, "exec"), vars(main))
    except Exception as error:
        error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error, error.__traceback__)


def _can_edit_lines() -> bool:
    if variable("PYTHON_BASIC_REPL") or not (sys.stdin and sys.stdin.isatty()):
        return False
    from _pyrepl.main import CAN_USE_PYREPL  # type: ignore[import-not-found]

    return bool(CAN_USE_PYREPL)


def run(is_alone: bool) -> None:
    """Reads and runs statements in `__main__`. `is_alone` says that no program ran first."""
    main = sys.modules["__main__"]
    if is_alone and not sys.flags.quiet:
        print(f"Python {sys.version} on {sys.platform}", file=sys.stderr)
        print("Enter help() for help, or exit() to leave.", file=sys.stderr)
    if is_alone and (path := variable("PYTHONSTARTUP")):
        _run_startup_file(path, main)
    if not _can_edit_lines():
        PlainConsole(vars(main)).interact(banner="", exitmsg="")
        return
    from _pyrepl.main import interactive_console

    if load_history := getattr(sys, "__interactivehook__", None):
        sys.audit("cpython.run_interactivehook", load_history)
        load_history()
    interactive_console(main)
