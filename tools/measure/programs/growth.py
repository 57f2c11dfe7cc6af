"""Prints the seconds that a job takes at a multiple of its size."""

import sys
import time
from collections.abc import Callable


def long_source(size: int) -> None:
    exec("x = 0\n" + "".join(f"x = x + {line} if x else [{line}][0]\n" for line in range(size)), {})


def many_functions(size: int) -> None:
    source = "".join(f"def f{n}(x):\n    return x + {n}\nf{n}(1)\n" for n in range(size))
    exec(source, {})


def large_dict(size: int) -> None:
    table = {}
    for number in range(size):
        table[number] = number
    for number in range(size):
        del table[number]


def large_list(size: int) -> None:
    items = []
    for number in range(size):
        items.append(number)
    while items:
        items.pop()


def appending(size: int) -> None:
    text = ""
    for _ in range(size):
        text += "piece"


class Node:
    def __init__(self) -> None:
        self.links = [self]


def live_objects(size: int) -> None:
    nodes = []
    for _ in range(size):
        nodes.append(Node())


JOBS: dict[str, tuple[Callable[[int], None], int]] = {
    "source": (long_source, 5_000),
    "functions": (many_functions, 2_000),
    "dict": (large_dict, 300_000),
    "list": (large_list, 500_000),
    "appending": (appending, 500_000),
    "collector": (live_objects, 200_000),
}
job, size = JOBS[sys.argv[1]]
start = time.perf_counter()
job(size * int(sys.argv[2]))
print(time.perf_counter() - start)
