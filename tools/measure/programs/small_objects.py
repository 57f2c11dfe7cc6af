"""Keeps a million small objects of one kind alive."""

import sys
from collections.abc import Callable


class Point:
    def __init__(self, x: int, y: int) -> None:
        self.x = x
        self.y = y


# The members are small numbers, which cost CPython nothing.
MAKERS: dict[str, Callable[[int], object]] = {
    "instances": lambda number: Point(number % 100, 7),
    "floats": lambda number: number * 0.5,
    "tuples": lambda number: (number % 100, 7),
}
make = MAKERS[sys.argv[1]]
objects = [make(number) for number in range(1_000_000)]
