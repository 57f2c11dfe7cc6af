"""Prints the seconds that calls of a native function take. CPython caches these ints."""

import time
from itertools import repeat

from adder import add  # type: ignore[import-not-found]


def call_often(a: int, b: int) -> None:
    for _ in repeat(None, 4_000_000):
        add(a, b)
        add(a, b)
        add(a, b)
        add(a, b)
        add(a, b)


assert add(40, 2) == 42
start = time.perf_counter()
call_often(40, 2)
print(time.perf_counter() - start)
