"""`krait-inspect code`."""

import dis
import sys
from argparse import Namespace
from types import CodeType
from typing import Any

from krait import listing
from krait.inspector import running
from krait.inspector.program import Program
from krait.inspector.terminal import Terminal


def describe(code: CodeType, rows: list[listing.Row] | None) -> dict[str, Any]:
    lines = listing.portable(code) if rows is None else listing.quickened(code, rows)
    handlers = dis.Bytecode(code).exception_entries if rows is None else []  # type: ignore
    return {
        "name": code.co_qualname,
        "line": code.co_firstlineno,
        "is_quickened": rows is not None,
        "constants": [listing.show_constant(constant) for constant in code.co_consts],
        "names": code.co_names,
        "variables": listing.variable_names(code),
        "stack_size": code.co_stacksize,
        "instructions": [line._asdict() for line in lines],
        "handlers": [handler._asdict() for handler in handlers],
    }


def show_instructions(terminal: Terminal, program: Program, block: dict[str, Any]) -> None:
    paint = terminal.paint
    previous = None
    for line in map(lambda fields: listing.Line(**fields), block["instructions"]):
        if line.source_line and line.source_line != previous:
            previous = line.source_line
            source = program.lines[previous - 1] if previous <= len(program.lines) else ""
            terminal.line(
                paint(previous, "number", -5), paint("│", "faint"), paint(source, "title")
            )
        terminal.line(
            paint("      │", "faint"),
            paint(f"{'>' if line.is_target else ''}{line.number}", "faint", -6),
            paint(line.name, "kind", 28),
            paint(line.detail),
            paint(line.remark and f" {line.remark}", "bad"),
        )


def show_block(terminal: Terminal, program: Program, block: dict[str, Any], remark: str) -> None:
    paint = terminal.paint
    terminal.line(paint(block["name"], "title"), paint(f"line {block['line']}{remark}", "faint"))
    for key, style in (("constants", "text"), ("names", "name"), ("variables", "name")):
        if block[key]:
            terminal.line(f"  {key}:", ", ".join(paint(item, style) for item in block[key]))
    show_instructions(terminal, program, block)
    for handler in block["handlers"]:
        words = "  {start} to {end} is handled at {target}, with {depth} on the stack"
        terminal.line(paint(words.format_map(handler), "faint"))
    terminal.line()


def show(program: Program, options: Namespace, terminal: Terminal) -> int:
    status = 0
    if options.quickened:
        with running.Run(program, options, "code") as run:
            status = run.wait(stdout=sys.stderr)  # the standard output is for the listing
            blocks = [describe(code, rows) for code, rows in run.result()]
    else:
        blocks = [describe(code, None) for code in listing.walk(program.code)]
    if options.json:
        terminal.json(blocks)
        return status
    for block in blocks:
        is_left = options.quickened and not block["is_quickened"]
        show_block(terminal, program, block, ", which was not quickened" if is_left else "")
    return status
