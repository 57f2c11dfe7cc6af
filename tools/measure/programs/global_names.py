"""Prints the seconds that a loop takes which does little but use global names."""

import sys
import time

TURNS = 2_000_000

north, south, east, west, total = 1, 2, 3, 4, 0


def reading() -> None:
    for _ in range(TURNS):
        _ = north + south + east + west + north + south + east + west


def writing() -> None:
    global total
    for _ in range(TURNS):
        total = total + north
        total = total - north


def builtins() -> None:
    for _ in range(TURNS):
        _ = len and abs and min and max and sum and any and all and ord  # type: ignore


def new_names() -> None:
    """The module keeps gaining names, as it does while it is imported."""
    for number in range(TURNS // 100):
        globals()[f"name{number}"] = number
        for _ in range(100):
            _ = north + south + east + west + len(())


start = time.perf_counter()
globals()[sys.argv[1]]()
print(time.perf_counter() - start)
