"""See a Python program compiled, run and specialized."""

import argparse
import importlib
import os
import signal
import sys

from krait.inspector.program import Failure, Program
from krait.inspector.terminal import Terminal

# Each is a module with `show(program, options, terminal)`, which returns the exit status.
VIEWS = {
    "tokens": ("tokens", "the tokens"),
    "ast": ("tree", "the syntax tree"),
    "symtable": ("scopes", "the blocks, and what each name means in them"),
    "code": ("bytecode", "constants, names and instructions, beside the source"),
    "step": ("step", "run it: the stack, the names and the output after each instruction"),
    "report": ("report", "run it: where the time went, and why"),
    "compare": ("compare", "run it on each backend: do they agree, and how fast is each?"),
}


def count(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**62:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def add_options(name: str, view: argparse.ArgumentParser) -> None:
    add = view.add_argument
    add("file", metavar="FILE")
    add("--json", action="store_true", help="print JSON in place of text")
    if name in ("code", "step", "report", "compare"):
        add("arguments", nargs="*", metavar="ARGUMENT", help="for the program; after -- if need be")
        add("-X", action="append", default=[], metavar="OPTION", help="pass -X OPTION to krait")
    if name in ("step", "report"):
        add("-o", "--output", metavar="FILE.html", help="write a page in place of text")
    if name == "code":
        add("--quickened", action="store_true", help="run it, and show the specialized form")
    elif name == "step":
        add("--limit", type=count, default=10_000, help="record this many steps (%(default)s)")
    elif name == "report":
        add("--limit", type=count, default=200, help="of library functions to show (%(default)s)")
        add("--speedscope", metavar="FILE.json", help="also write the samples for speedscope")
    elif name == "compare":
        add("--eval", action="append", default=[], metavar="PATH", help="a further backend")
        add("--runs", type=count, default=5, help="on each (%(default)s)")
        add("--input", metavar="FILE", help="the program's standard input; empty by default")


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("krait-inspect", description=__doc__, allow_abbrev=False)
    views = parser.add_subparsers(dest="view", required=True, metavar="VIEW")
    for name, (_, summary) in VIEWS.items():
        view = views.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        add_options(name, view)
    return parser.parse_args()


def main() -> int:
    options = read_options()
    sys.setrecursionlimit(1_000_000)  # a long sum is a deep tree
    terminal = Terminal()
    try:
        program = Program.read(options.file)
        view = importlib.import_module(f"krait.inspector.{VIEWS[options.view][0]}")
        status: int = view.show(program, options, terminal)
        sys.stdout.flush()
        return status
    except SyntaxError as error:
        sys.excepthook(type(error), error.with_traceback(None), None)
        return 1
    except BrokenPipeError:  # as under `head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except (Failure, OSError, RecursionError, MemoryError) as error:
        print(f"krait-inspect: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
