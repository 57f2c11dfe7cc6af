"""Shows what the compiler makes of a closure. The bytecode is CPython 3.14's, so `dis` reads it."""

import dis
from collections.abc import Callable


def counter(start: int) -> Callable[[], int]:
    def advance() -> int:
        nonlocal start
        start += 1
        return start

    return advance


print("cells:", counter.__code__.co_cellvars)
dis.dis(counter)
