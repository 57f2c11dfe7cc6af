"""The interactive prompt. A terminal gets the library's line editor, and a pipe a plain loop."""

import ast
import code
import io
import linecache
import sys
import types

from _krait_startup import variable


def _parses(source: str) -> bool:
    try:
        ast.parse(source, mode="single")
    except SyntaxError:
        return False
    return True


class PlainConsole(code.InteractiveConsole):
    count = 0
    edits_lines = False
    is_cut_off = False  # the input has ended inside a statement

    def runsource(self, source: str, filename: str = "", symbol: str = "single") -> bool:
        self.source = source
        filename = f"<stdin-{self.count}>"
        is_cut_off, self.is_cut_off = self.is_cut_off, False
        try:
            compiled = self.compile(source, filename, symbol)
            if compiled is None and is_cut_off:
                compiled = compile(source, filename, symbol, dont_inherit=True)
        except (OverflowError, SyntaxError, ValueError) as error:
            # `codeop` says this of a block on one line that has any other fault. Its end will tell.
            if getattr(error, "msg", "") == "invalid syntax" and not source.endswith("\n"):
                if _parses(source + "\n"):
                    return True
            self.showsyntaxerror(filename, source=source)
            return False
        if compiled is not None:
            self.runcode(compiled)
        return compiled is None

    def runcode(self, compiled: types.CodeType) -> None:
        # Tracebacks and `inspect` can then quote the statement.
        linecache._register_code(compiled, self.source + "\n", "<stdin>")  # type: ignore
        self.count += 1
        super().runcode(compiled)

    def _excepthook(self, kind: type[BaseException], error: BaseException, _: object) -> None:
        sys.__excepthook__(kind, error, error.__traceback__)

    def _read_line(self, prompt: str) -> str:
        if self.edits_lines:
            return input(prompt)
        # On stderr, so that the statements' own output can be piped.
        sys.stdout.flush()
        print(prompt, end="", file=sys.stderr, flush=True)
        try:
            line: str = sys.stdin.readline()
        except OSError as error:
            raise EOFError from error
        if not line:
            raise EOFError
        if not line.endswith("\n"):
            self.write("\n")
        return line.removesuffix("\n")

    def raw_input(self, prompt: str = "") -> str:
        try:
            return self._read_line(prompt)
        except EOFError:
            if not self.buffer:
                raise
        self.write("\n")
        self.is_cut_off = True
        return ""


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
    from _pyrepl.main import CAN_USE_PYREPL, FAIL_REASON  # type: ignore[import-not-found]

    if FAIL_REASON:
        print(FAIL_REASON, file=sys.stderr)
    return bool(CAN_USE_PYREPL)


def run(is_alone: bool) -> None:
    """Reads and runs statements in `__main__`. `is_alone` says that no program ran first."""
    main = sys.modules["__main__"]
    if is_alone and not sys.flags.quiet:
        print(f"Python {sys.version} on {sys.platform}", file=sys.stderr)
        print("Enter help() for help, or exit() to leave.", file=sys.stderr)
    can_edit_lines = _can_edit_lines()
    if (is_alone or can_edit_lines) and (path := variable("PYTHONSTARTUP")):
        _run_startup_file(path, main)
    is_terminal = bool(sys.stdin and sys.stdin.isatty())
    if is_terminal and (load_history := getattr(sys, "__interactivehook__", None)):
        sys.audit("cpython.run_interactivehook", load_history)
        load_history()
    if not can_edit_lines:
        console = PlainConsole(vars(main))
        console.edits_lines = is_terminal and "readline" in sys.modules and sys.stdout.isatty()
        console.interact(banner="", exitmsg="")
        return
    from _pyrepl.main import interactive_console

    interactive_console(main)
