"""Prints the seconds that a job takes at a multiple of its size."""

import contextvars
import gc
import io
import re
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
    for number in range(size):
        text += "piece" if number % 3 else "other"


def near_matches(size: int) -> None:
    needle = "a" * (size // 100) + "b"
    haystack = "a" * size + "\N{EURO SIGN}"
    haystack.find(needle)
    re.search(needle, haystack)


def many_subclasses(size: int) -> None:
    class Base:
        uses = 0

    instances = [type("Derived", (Base,), {})() for _ in range(size)]
    for instance in instances:
        Base.uses = instance.uses + 1
    instances.clear()
    gc.collect()


def context_copies(size: int) -> None:
    copies = []
    for number in range(size):
        contextvars.ContextVar[int](str(number)).set(number)
        copies.append(contextvars.copy_context())


def streams_of_one_bytes(size: int) -> None:
    data = bytes(size)
    for _ in range(size):
        io.BytesIO(data).read(4)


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
    "search": (near_matches, 2_000_000),
    "classes": (many_subclasses, 3_000),
    "contexts": (context_copies, 10_000),
    "streams": (streams_of_one_bytes, 100_000),
    "collector": (live_objects, 200_000),
}
job, size = JOBS[sys.argv[1]]
start = time.perf_counter()
job(size * int(sys.argv[2]))
print(time.perf_counter() - start)
