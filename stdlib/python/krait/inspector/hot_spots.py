"""Instructions that are slow for what they set off, however well they were specialized."""

from collections.abc import Iterator
from opcode import opname
from typing import Any

from krait.inspector.times import NO_PARENT, CallTree, Times, largest_first, rounded

Row = dict[str, Any]

SMALLEST_SHARE = 0.05
FEWEST_SECONDS = 0.02  # less is a few samples, which may be chance
SEARCH = "searches: a list, a tuple or a str is read from its start, while a set or a dict is not"


def _causes(instruction: str, spent: Times, functions: list[Row]) -> Iterator[tuple[float, str]]:
    if instruction == "IMPORT_NAME":
        yield spent.own + spent.library, "imports a module"
        return
    if instruction == "CONTAINS_OP":
        yield spent.own, SEARCH
    elif instruction.startswith("CALL") and not spent.callees:
        yield spent.own, "calls native code, where the time goes"
    called = [functions[number] for number, _ in largest_first(spent.callees)]
    if names := [function["name"] for function in called if not function["is_own"]]:
        yield spent.library, f"runs the library's `{names[0]}`"


def find(tree: CallTree, functions: list[Row]) -> Iterator[tuple[Row, Row]]:
    """Each with its function. One that waits has no `seconds`."""
    least = max(FEWEST_SECONDS, SMALLEST_SHARE * tree.running[NO_PARENT])
    keys = [(node.function, node.span, node.opcode) for node in tree.nodes]
    for (number, span, opcode), spent in tree.add_up(keys).items():
        if not span[0]:
            continue
        function = functions[number]
        spot = {"function": function["name"], "span": span, "seconds": 0, "waiting_seconds": 0}
        for seconds, why in _causes(opname[opcode], spent, functions):
            if seconds >= least:
                yield spot | {"seconds": rounded(seconds), "why": why}, function
        if spent.own_waiting >= least:
            why = "waits: for input, a lock, another thread or the clock"
            yield spot | {"waiting_seconds": rounded(spent.own_waiting), "why": why}, function
