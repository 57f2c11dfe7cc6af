"""Prints what the running Python's compiler makes of each file, for compare_compiler.py.

Usage: compiler_dump.py STAGE... < PATHS

Each file gives one line for each stage, or for each of its code objects, and then an empty line.
A line is a label, a tab, and tab-separated facts.
"""

import ast
import io
import opcode
import symtable
import sys
import tokenize
import types
import warnings
from collections.abc import Iterator

# A borrowing load does what the plain one does.
PLAIN = bytes(
    opcode.opmap.get(opcode.opname[number].replace("_BORROW", ""), number) for number in range(256)
)


def tokens(source: bytes) -> Iterator[str]:
    yield f"\t{[tuple(token) for token in tokenize.tokenize(io.BytesIO(source).readline)]!a}"


def trees(source: bytes) -> Iterator[str]:
    yield f"\t{ast.dump(ast.parse(source), include_attributes=True)!a}"


def scope(table: symtable.SymbolTable) -> object:
    entry = vars(table)["_table"]
    own = entry.name, entry.type, entry.lineno, entry.nested, entry.varnames
    return own, sorted(entry.symbols.items()), [scope(child) for child in table.get_children()]


def symbols(source: bytes) -> Iterator[str]:
    text = source.decode(tokenize.detect_encoding(io.BytesIO(source).readline)[0])
    yield f"\t{scope(symtable.symtable(text, '<file>', 'exec'))!a}"


def constant(value: object) -> object:
    if isinstance(value, types.CodeType):
        return "code", value.co_qualname
    if isinstance(value, frozenset):
        return "frozenset", sorted(ascii(constant(item)) for item in value)
    if isinstance(value, tuple):
        return [constant(item) for item in value]
    return hex(value) if type(value) is int else value


def code_lines(code: types.CodeType) -> Iterator[str]:
    instructions = bytearray(code.co_code)
    instructions[::2] = instructions[::2].translate(PLAIN)
    facts = (
        (code.co_flags, code.co_stacksize, code.co_firstlineno),
        (code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount),
        (code.co_names, code.co_varnames, code.co_cellvars, code.co_freevars),
        constant(code.co_consts),
        list(code.co_positions()),
    )
    yield f"{code.co_qualname!a}\t{facts!a}\t{instructions.hex()}\t{code.co_exceptiontable.hex()}"
    for each in code.co_consts:
        if isinstance(each, types.CodeType):
            yield from code_lines(each)


def code(source: bytes) -> Iterator[str]:
    yield from code_lines(compile(source, "<file>", "exec", dont_inherit=True))


STAGES = {stage.__name__: stage for stage in (tokens, trees, symbols, code)}


def main() -> None:
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(10_000)
    for path in sys.stdin.read().splitlines():
        with open(path, "rb") as file:
            source = file.read()
        for name in sys.argv[1:]:
            try:
                lines = list(STAGES[name](source))
            except (SyntaxError, UnicodeError, tokenize.TokenError) as error:
                lines = [f"rejected\t{type(error).__name__}"]
            print(*lines, "", sep="\n")


if __name__ == "__main__":
    main()
