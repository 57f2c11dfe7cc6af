"""Jobs that keep, order, count and store data."""

import bisect
import copy
import heapq
import itertools
import json
import math
import pickle
import random
import statistics
from collections import defaultdict, deque
from dataclasses import asdict, dataclass, replace
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import NamedTuple

chance = random.Random(1)


class Place(NamedTuple):
    row: int
    column: int


class Grade(Enum):
    LOW = 1
    HIGH = 2


@dataclass(order=True, frozen=True)
class Reading:
    station: str
    level: float
    places: tuple[Place, ...]


def make_readings(count: int) -> list[Reading]:
    return [
        Reading(f"station {chance.randrange(90)}", chance.random(), (Place(n % 7, n % 11),) * 2)
        for n in range(count)
    ]


def group_and_sort() -> None:
    readings = make_readings(6000)
    groups: defaultdict[object, list[float]] = defaultdict(list)
    for reading in sorted(readings, key=lambda reading: reading.station):
        for key in (reading.station, reading.places, Grade(1 + (reading.level > 0.5))):
            groups[key].append(reading.level)
    for levels in groups.values():
        levels.sort(reverse=True)
        (min(levels), max(levels), sum(levels), statistics.median(levels))  # noqa: B018
    heapq.nsmallest(200, readings)
    len({replace(reading, level=0.0) for reading in readings[:2000]})


def store() -> None:
    readings = make_readings(400)
    plain = [asdict(reading) | {"id": n, "note": None} for n, reading in enumerate(readings)]
    for _ in range(12):
        for value in (plain, plain[0], [f'"line" {n}\n' for n in range(300)]):
            json.loads(json.dumps(value))
        for kept in (readings, json.loads(json.dumps(plain)), plain[0]):
            pickle.loads(pickle.dumps(kept))
    json.loads(json.dumps(plain, indent=2, sort_keys=True))
    copy.deepcopy(plain)


def use_containers() -> None:
    for size in itertools.islice(itertools.cycle([3, 8, 20, 60]), 3000):
        numbers = list(range(size))
        squares = {number: number * number for number in numbers}
        evens, thirds = set(numbers[::2]), frozenset(numbers[::3])
        for part in (evens & thirds, evens | thirds, evens - thirds, thirds.difference([3])):
            if part <= evens or part.isdisjoint(thirds) or size in part:
                sorted(part)
        numbers[1:3] = reversed(numbers[:2] + [size] * 2)
        numbers.insert(0, numbers.pop())
        numbers.extend(squares.get(key, 0) for key in evens)
        bisect.insort(numbers, numbers.index(size))
        queue = deque(zip(numbers, map(str, numbers), strict=True))
        while queue:
            key, text = queue.popleft()
            squares.setdefault(key, len(text))
        dict(squares, **{"size": size}).pop(0)  # type: ignore
        any(key == value for key, value in squares.copy().items())


def calculate() -> None:
    sum(Fraction(1, n) * Fraction(n % 7, 3) for n in range(1, 1500))
    sum(Decimal(f"{n}.25") * n / 3 for n in range(1000))
    large = 1
    for n in range(1, 12000):
        large = (large * n + (large >> 3) - n) % (1 << 400) // 3
        angle = math.sqrt(n) + math.sin(n) ** 2
        float(f"{angle:.3f}") + int(str(n)) + round(angle) + abs(-n) + divmod(n, 7)[1]
        repr(angle)


JOBS = [group_and_sort, store, use_containers, calculate]
