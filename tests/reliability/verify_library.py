"""Runs on Krait. The verifier accepts all that the compiler makes of some source.

Usage: verify_library.py FOLDER-OR-COUNT...

A count stands for so many programs from tangled_source.py. With no argument, the source is `Lib`.
"""

import inspect
import marshal
import sys
import types
import warnings
from pathlib import Path

import tangled_source

TAKES_ANYTHING = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS


def nested(code):
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from nested(constant)


def is_accepted(code):
    """A call verifies the code first, and then finds that the arguments are wrong."""
    cells = tuple(types.CellType() for _ in code.co_freevars)
    try:
        types.FunctionType(code, {}, closure=cells)(*range(code.co_argcount + 1), **{"?": 0})
    except TypeError:
        return True
    except SystemError as error:
        print(f"{code.co_filename}:{code.co_firstlineno}: {error}")
        return False
    raise AssertionError(f"{code} ran")


def sources(argument):
    if argument.isdigit():
        return ((f"seed {seed}", tangled_source.program(seed)) for seed in range(int(argument)))
    return ((path, path.read_bytes()) for path in sorted(Path(argument).rglob("*.py")))


warnings.simplefilter("ignore")
verdicts = []
for argument in sys.argv[1:] or [str(Path(inspect.__file__).parent)]:
    for name, source in sources(argument):
        try:
            module = compile(source, name, "exec")
        except SyntaxError:
            continue
        for code in nested(marshal.loads(marshal.dumps(module))):
            if code.co_flags & TAKES_ANYTHING != TAKES_ANYTHING:
                verdicts.append(is_accepted(code))
print(f"{sum(verdicts)} of {len(verdicts)} code objects were accepted")
sys.exit(not verdicts or not all(verdicts))
