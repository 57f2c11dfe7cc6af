"""`krait-inspect ast`."""

import ast
import math
import warnings
from argparse import Namespace

from krait.inspector.program import Program
from krait.inspector.terminal import Terminal
from krait.listing import show_constant

DEEPEST_INDENT = 60


def span_of(node: ast.AST) -> list[int]:
    names = ("lineno", "col_offset", "end_lineno", "end_col_offset")
    return [getattr(node, name) for name in names if hasattr(node, name)]


def to_json(value: object) -> object:
    """A constant that JSON cannot hold exactly becomes its type and its repr."""
    if isinstance(value, ast.AST):
        fields = {name: to_json(field) for name, field in ast.iter_fields(value)}
        return {"node": type(value).__name__, "span": span_of(value) or None, "fields": fields}
    if isinstance(value, list):
        return [to_json(item) for item in value]
    is_exact = (
        value is None
        or isinstance(value, str)
        or (isinstance(value, int) and abs(value) < 2**53)
        or (isinstance(value, float) and math.isfinite(value))
    )
    if is_exact:
        return value
    text = hex(value) if isinstance(value, int) else repr(value)
    return {"type": type(value).__name__, "repr": text}


def is_leaf(value: object) -> bool:
    """Operators and contexts have no fields, and go on their parent's line."""
    if isinstance(value, list):
        return all(map(is_leaf, value))
    return not isinstance(value, ast.AST) or not (value._fields or span_of(value))


def show_leaf(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(show_leaf, value))}]"
    return type(value).__name__ if isinstance(value, ast.AST) else show_constant(value)


def show_node(terminal: Terminal, label: str, node: object, depth: int) -> None:
    head = "  " * min(depth, DEEPEST_INDENT) + terminal.paint(label, "faint")
    if not isinstance(node, ast.AST):
        terminal.line(head + terminal.paint(show_leaf(node)))
        return
    fields = [
        (name, value)
        for name, value in ast.iter_fields(node)
        if value not in (None, []) or (name == "value" and isinstance(node, ast.Constant))
    ]
    leaves = [
        f"{name}={terminal.paint(show_leaf(value), 'text')}"
        for name, value in fields
        if is_leaf(value)
    ]
    place = "{}:{}-{}:{}".format(*span) if (span := span_of(node)) else ""
    kind = terminal.paint(type(node).__name__, "kind")
    terminal.line(head + kind, *leaves, terminal.paint(place, "faint"))
    for name, value in fields:
        if is_leaf(value):
            continue
        if isinstance(value, list):
            for index, item in enumerate(value):
                show_node(terminal, f"{name}[{index}]: ", item, depth + 1)
        else:
            show_node(terminal, f"{name}: ", value, depth + 1)


def show(program: Program, options: Namespace, terminal: Terminal) -> int:
    with warnings.catch_warnings(action="ignore"):  # compiling it has shown them
        tree = ast.parse(program.source, program.path)
    if options.json:
        terminal.json(to_json(tree))
    else:
        show_node(terminal, "", tree, 0)
    return 0
