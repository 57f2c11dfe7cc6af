"""Times one function as the types that it meets change.

Compare the backends with `--eval switch`, and see the misses and back-off with `--stats`.
"""

from collections.abc import Sequence
from time import perf_counter


def total(values: Sequence[float]) -> float:
    result: float = 0
    for value in values:
        result += value
    return result


phases: dict[str, Sequence[float]] = {
    "ints": [1, 2, 3, 4] * 250,
    "floats": [0.5, 1.5] * 500,
    "both": [1, 0.5] * 500,
    "big ints": [2**70] * 1000,
}
for name, values in phases.items():
    start = perf_counter()
    for _ in range(1000):
        total(values)
    print(f"{name:10}{(perf_counter() - start) * 1000:6.1f} ns an item")
