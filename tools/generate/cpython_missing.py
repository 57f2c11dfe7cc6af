"""Writes a weak definition of every function that CPython's headers export.

Usage: cpython_missing.py HEADERS OUTPUT. The linker keeps those that Krait has no definition of.
"""

import re
import sys
from pathlib import Path

DECLARATION = re.compile(r"PyAPI_FUNC\(([^()]*)\)\s*(?:_Py_NO_RETURN\s+)?(_?Py\w+)\s*\(")
NUMBERS = ("int", "long", "Py_ssize_t", "Py_hash_t")
# The stable ABI has these for embedding, though the headers no longer declare them.
RETIRED = {
    "PyEval_AcquireLock": "void",
    "PyEval_ReleaseLock": "void",
    "PySys_AddWarnOption": "void",
    "PySys_AddWarnOptionUnicode": "void",
    "PySys_AddXOption": "void",
    "PySys_HasWarnOptions": "int",
    "PySys_SetPath": "void",
    "Py_SetPath": "void",
    "_PyThreadState_Init": "void",
    "_PyThreadState_Prealloc": "PyThreadState *",
}


def definition(name: str, result: str) -> str:
    """On x86-64 and AArch64 one register carries a pointer or an integer of any width."""
    can_fail = result.endswith("*") or result in NUMBERS
    failure = -1 if result in NUMBERS else 0
    body = f'krait_refuse_call("{name}", {int(can_fail)}); return {failure};'
    return f'__attribute__((weak, visibility("default"))) long {name}(void) {{ {body} }}\n'


def main() -> None:
    headers, output = map(Path, sys.argv[1:])
    results = RETIRED | {
        name: result.strip()
        for header in sorted(headers.rglob("*.h"))
        for result, name in DECLARATION.findall(header.read_text())
    }
    lines = [definition(name, result) for name, result in sorted(results.items())]
    output.write_text("void krait_refuse_call(const char*, _Bool);\n" + "".join(lines))


if __name__ == "__main__":
    main()
