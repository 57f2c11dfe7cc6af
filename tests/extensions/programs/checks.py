"""What the programs share."""

import contextlib
import gc
import io
import sys


def attempt(action, *arguments):
    try:
        print(action(*arguments))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def count_pairs():
    for _ in range(3):
        gc.collect()
    if sys.implementation.name != "krait":
        return 0
    import _krait

    return _krait.c_api().count_pairs()


def run(*cases):
    """Runs each case aloud. The second time, constants have crossed, so no more pairs may stay."""
    for case in cases:
        print(f"-- {case.__name__}")
        case()
        before = count_pairs()
        with contextlib.redirect_stdout(io.StringIO()):
            case()
        if leaked := count_pairs() - before:
            print(f"{leaked} pairs leaked")
