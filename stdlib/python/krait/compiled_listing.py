"""The operations of `jit` as text: each source line, its IR, and the machine code of that."""

import linecache
import re
from collections.abc import Iterator
from types import CodeType

from krait.listing import Row

INDENT = " " * 7


def _instructions(row: Row) -> list[str]:
    try:
        from _disassembler import disassemble
    except ImportError:
        return [f"{row['address']:04x}  {row['machine_code'].hex(' ')}"]
    return [
        f"{address:04x}  {re.sub('0x0+(?=.)', '0x', text)}"
        for address, text in disassemble(row["machine_code"], row["address"])
    ]


def _line_at(code: CodeType, offset: int) -> int | None:
    return next((line for start, end, line in code.co_lines() if start <= offset < end), None)


def lay_out(code: CodeType, rows: list[Row]) -> Iterator[str]:
    entry = block = place = None
    for row in rows:
        if entry != row["entry"]:
            entry, block, place = row["entry"], None, None
            yield f"entered at offset {entry}:"
        if block != row["block"]:
            block = row["block"]
            yield f"b{block}:"
        line = _line_at(code, row["offset"])
        if line is not None and place != (line, row["inlined"]):
            place = line, row["inlined"]
            source = linecache.getline(code.co_filename, line).strip()
            inlined = f"  # in {row['inlined']}" if row["inlined"] else ""
            yield f"{line:>5}  {source}{inlined}".rstrip()
        way_out = f"  # exit: {row['exit']}" if "exit" in row else ""
        yield f"{INDENT}  {row['operation']}{way_out}".rstrip()
        if row["machine_code"]:
            yield from (f"{INDENT}      {text}" for text in _instructions(row))
