"""`krait-inspect symtable`."""

import _symtable  # type: ignore[import-not-found]
import warnings
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from krait.inspector.program import Program
from krait.inspector.terminal import Terminal

Entry = Any  # of `_symtable`, which has the raw flags that `symtable` hides
Block = dict[str, Any]

FLAGS = {
    name: bit
    for name, bit in vars(_symtable).items()
    if (name.startswith("DEF_") and name != "DEF_BOUND") or name == "USE"
}
SCOPES = {
    getattr(_symtable, name): name
    for name in ("LOCAL", "GLOBAL_EXPLICIT", "GLOBAL_IMPLICIT", "FREE", "CELL")
}
KINDS = {
    number: name.removeprefix("TYPE_").lower().replace("_", " ")
    for name, number in vars(_symtable).items()
    if name.startswith("TYPE_")
}


def scope_of(flags: int) -> str:
    return SCOPES.get(flags >> _symtable.SCOPE_OFF & _symtable.SCOPE_MASK, "UNKNOWN")


def captors_of(name: str, entry: Entry) -> Iterator[Entry]:
    """The inner blocks that mention this very variable. Those that only pass it on do not count."""
    for child in entry.children:
        flags = child.symbols.get(name, 0)
        is_free = scope_of(flags) == "FREE"
        if is_free and flags & (_symtable.USE | _symtable.DEF_NONLOCAL):
            yield child
        if is_free or flags & _symtable.DEF_FREE_CLASS:
            yield from captors_of(name, child)


def describe_symbol(name: str, entry: Entry) -> dict[str, Any]:
    flags = entry.symbols[name]
    is_cell = scope_of(flags) == "CELL" or flags & _symtable.DEF_COMP_CELL
    captors = captors_of(name, entry) if is_cell else ()
    return {
        "name": name,
        "scope": scope_of(flags),
        "flags": [flag for flag, bit in FLAGS.items() if flags & bit],
        "captured_by": [{"name": each.name, "line": each.lineno} for each in captors],
    }


def describe(entry: Entry) -> Block:
    return {
        "name": entry.name,
        "kind": KINDS[entry.type],
        "line": entry.lineno,
        "symbols": [describe_symbol(name, entry) for name in entry.symbols],
        "children": [describe(child) for child in entry.children],
    }


def show_block(terminal: Terminal, block: Block, indent: str) -> None:
    paint = terminal.paint
    place = f"line {block['line']}" if block["line"] else ""
    terminal.line(
        indent + paint(block["kind"], "kind"), paint(block["name"], "title"), paint(place, "faint")
    )
    width = max((len(symbol["name"]) for symbol in block["symbols"]), default=0)
    for symbol in block["symbols"]:
        captors = ", ".join(
            f"{each['name']} (line {each['line']})" for each in symbol["captured_by"]
        )
        terminal.line(
            indent + "  " + paint(symbol["name"], "name", width),
            paint(symbol["scope"], "keyword", 15),
            " ".join(symbol["flags"]),
            paint(captors and f" made a cell by {captors}", "note"),
        )
    for child in block["children"]:
        show_block(terminal, child, indent + "  ")


def show(program: Program, options: Namespace, terminal: Terminal) -> int:
    with warnings.catch_warnings(action="ignore"):  # compiling it has shown them
        block = describe(_symtable.symtable(program.source, program.path, "exec"))
    if options.json:
        terminal.json(block)
    else:
        show_block(terminal, block, "")
    return 0
