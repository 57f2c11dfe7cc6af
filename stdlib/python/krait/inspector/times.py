"""Adds the samples up: by function, by line, and by chain of calls."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Span = tuple[int | None, int | None, int | None, int | None]

NO_PARENT = -1
PARTS_OF_A_LINE = 3


class Node(NamedTuple):
    """One call in the tree of sampled stacks. It comes after its parent."""

    parent: int
    function: int
    span: Span
    opcode: int
    tier: str
    running: float  # this and the next are seconds with this call innermost
    waiting: float


@dataclass
class Times:
    own: float = 0  # the native code that it calls included
    library: float = 0  # in the library's Python, if this is the innermost of the program's own
    total: float = 0
    waiting: float = 0  # in it or in its callees
    own_waiting: float = 0  # the part that is not under another function of the program's own
    tiers: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    callees: defaultdict[int, float] = field(default_factory=lambda: defaultdict(float))
    parts: defaultdict[Span, float] = field(default_factory=lambda: defaultdict(float))

    def describe(self) -> dict[str, Any]:
        return {
            "own_seconds": rounded(self.own),
            "library_seconds": rounded(self.library),
            "total_seconds": rounded(self.total),
            "waiting_seconds": rounded(self.waiting),
            "tiers": {tier: rounded(seconds) for tier, seconds in largest_first(self.tiers)},
        }

    def slowest_line(self) -> int | None:
        lines: defaultdict[int | None, float] = defaultdict(float)
        for span, seconds in self.parts.items():
            lines[span[0]] += seconds
        return next((line for line, _ in largest_first(lines) if line), None)

    def describe_parts(self) -> list[dict[str, Any]]:
        """The expressions that took longest, their callees included."""
        parts = largest_first(self.parts)[:PARTS_OF_A_LINE]
        return [{"span": span, "seconds": rounded(seconds)} for span, seconds in parts]


def rounded(seconds: float) -> float:
    return round(seconds, 6)


def largest_first[Key](seconds: dict[Key, float]) -> list[tuple[Key, float]]:
    return sorted((pair for pair in seconds.items() if pair[1]), key=lambda pair: -pair[1])


class CallTree:
    def __init__(self, rows: list[Any], is_own: Sequence[bool]) -> None:
        """`is_own` is by function."""
        self.nodes = [Node(*row) for row in rows]
        self.is_own = is_own
        self.children: defaultdict[int, list[int]] = defaultdict(list)
        # The last of each is for NO_PARENT, and so is the whole program's.
        self.running = [node.running for node in self.nodes] + [0.0]
        self.waiting = [node.waiting for node in self.nodes] + [0.0]
        self.in_library = [0.0] * len(self.running)
        self.waiting_in_library = [0.0] * len(self.running)
        for number, node in reversed(list(enumerate(self.nodes))):
            self.children[node.parent].append(number)
            self.running[node.parent] += self.running[number]
            self.waiting[node.parent] += self.waiting[number]
            if not is_own[node.function]:
                self.in_library[node.parent] += node.running + self.in_library[number]
                waiting = node.waiting + self.waiting_in_library[number]
                self.waiting_in_library[node.parent] += waiting

    def _walk[Key: Hashable](self, keys: Sequence[Key]) -> Iterator[tuple[int, bool]]:
        """Each node, and whether it is the outermost on its stack to have its key."""
        on_stack: Counter[Key] = Counter()
        pending = [(number, True) for number in self.children[NO_PARENT]]
        while pending:
            number, is_entering = pending.pop()
            on_stack[keys[number]] += 1 if is_entering else -1
            if is_entering:
                yield number, on_stack[keys[number]] == 1
                pending.append((number, False))
                pending += ((child, True) for child in self.children[number])

    def add_up[Key: Hashable](self, keys: Sequence[Key]) -> defaultdict[Key, Times]:
        """`keys` is by node. A recursive call adds nothing more to a total."""
        sums: defaultdict[Key, Times] = defaultdict(Times)
        for number, is_outermost in self._walk(keys):
            node, times = self.nodes[number], sums[keys[number]]
            times.own += node.running
            times.tiers[node.tier or "between tiers"] += node.running
            times.own_waiting += node.waiting
            for child in self.children[number]:
                times.callees[self.nodes[child].function] += self.running[child]
            if self.is_own[node.function]:
                times.library += self.in_library[number]
                times.own_waiting += self.waiting_in_library[number]
            if is_outermost:
                times.total += self.running[number]
                times.waiting += self.waiting[number]
                times.parts[node.span] += self.running[number]
        return sums

    def merge(self, only_own: bool = False) -> list[list[Any]]:
        """The tree by function, without lines: rows of parent, function, own and total seconds."""
        rows: list[list[Any]] = []
        numbers: dict[tuple[int, int], int] = {}
        row_of = {NO_PARENT: NO_PARENT}
        for number, node in enumerate(self.nodes):
            row = row_of[node.parent]
            if self.running[number] and (self.is_own[node.function] or not only_own):
                key = row, node.function
                row = numbers.setdefault(key, len(rows))
                if row == len(rows):
                    rows.append([*key, 0.0, 0.0])
                rows[row][3] += self.running[number]
            if row != NO_PARENT:
                rows[row][2] += node.running
            row_of[number] = row
        return rows


def prune(rows: list[list[Any]], least_seconds: float) -> list[tuple[int, int, float]]:
    """The parent, function and total of those rows of `merge` that are large enough to draw."""
    numbers = {NO_PARENT: NO_PARENT}
    kept: list[tuple[int, int, float]] = []
    for number, (parent, function, _, total) in enumerate(rows):
        if total >= least_seconds and parent in numbers:
            numbers[number] = len(kept)
            kept.append((numbers[parent], function, rounded(total)))
    return kept
