"""A code object as lines of text: its portable instructions, or a backend's operations."""

import dis
from collections.abc import Iterable, Iterator
from types import CodeType
from typing import Any, NamedTuple

Row = dict[str, Any]  # one operation, as `krait.operations` gives it

LONGEST_CONSTANT = 60
# The keys of a row that have a place in its line. Another backend's row need have none of them.
LAID_OUT = {"offset", "operation", "operands", "results", "target", "failure"}


class Line(NamedTuple):
    number: int  # an instruction's offset, or an operation's index
    source_line: int | None
    name: str
    detail: str
    is_target: bool = False
    remark: str = ""


def walk(code: CodeType) -> Iterator[CodeType]:
    """The code and all that is inside it, each before its own."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from walk(constant)


def show_constant(constant: object) -> str:
    if isinstance(constant, CodeType):
        return f"<code {constant.co_qualname}>"
    try:
        text = repr(constant)
    except ValueError:  # an int with too many digits
        text = f"<{type(constant).__name__}>"
    return text if len(text) <= LONGEST_CONSTANT else text[: LONGEST_CONSTANT - 1] + "…"


def variable_names(code: CodeType) -> list[str]:
    """In the order of the frame's slots."""
    cells = [name for name in code.co_cellvars if name not in code.co_varnames]
    return [*code.co_varnames, *cells, *code.co_freevars]


def _meaning(instruction: dis.Instruction) -> str:
    if instruction.opname == "LOAD_CONST":
        return show_constant(instruction.argval)
    if instruction.jump_target is not None:
        return f"{instruction.argrepr.split()[0]} {instruction.jump_target}"
    return instruction.argrepr or ("" if instruction.arg is None else str(instruction.arg))


def portable(code: CodeType) -> list[Line]:
    return [
        Line(each.offset, each.line_number, each.opname, _meaning(each), each.is_jump_target)
        for each in dis.Bytecode(code)
    ]


def _dataflow(row: Row, variables: list[str]) -> str:
    def show(operand: object) -> str:
        if isinstance(operand, tuple):
            return show_constant(operand[0]) if operand else "NULL"
        if not isinstance(operand, int):
            return str(operand)
        is_variable = operand < len(variables)
        return variables[operand] if is_variable else f"%{operand - len(variables)}"

    parts = [", ".join(map(show, row.get("operands", ())))]
    if row.get("results"):
        parts.append("-> " + ", ".join(map(show, row["results"])))
    if row.get("target") is not None:
        parts.append(f"may go to {row['target']}")
    return " ".join(filter(None, parts))


def _subject(operation: str, instruction: dis.Instruction | None) -> str:
    is_own = not operation.startswith(("MOVE", "JUMP", "SWAP", "FOR_ITER", "SEND"))
    if instruction and is_own and instruction.argrepr and instruction.jump_target is None:
        return f"({instruction.argrepr}) "
    return ""


def _remark(row: Row) -> str:
    if row.get("failure"):
        return f"not specialized: {row['failure']}"
    if "operands" in row:
        return ""
    others = {key: value for key, value in row.items() if key not in LAID_OUT}
    return ", ".join(f"{key}={show_constant(value)}" for key, value in others.items())


def quickened(code: CodeType, rows: list[Row]) -> list[Line]:
    """Temporaries are named %0, %1 and so on."""
    instructions = {each.offset: each for each in dis.get_instructions(code)}
    variables = variable_names(code)
    targets = {row.get("target") for row in rows}
    lines = []
    for index, row in enumerate(rows):
        instruction = instructions.get(row.get("offset", -1))
        name = str(row.get("operation", instruction.opname if instruction else ""))
        detail = _subject(name, instruction) + _dataflow(row, variables)
        source_line = instruction.line_number if instruction else None
        lines.append(Line(index, source_line, name, detail, index in targets, _remark(row)))
    return lines


def lay_out(lines: Iterable[Line]) -> Iterator[str]:
    previous = None
    for line in lines:
        label = "" if line.source_line in (previous, None) else line.source_line
        previous = line.source_line
        mark = ">" if line.is_target else " "
        remark = line.remark and f"  # {line.remark}"
        yield f"{label:>4} {mark}{line.number:>5}  {line.name:<28} {line.detail}{remark}".rstrip()
