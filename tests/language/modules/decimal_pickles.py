"""The pickles that Krait 0.1.0 wrote, when `decimal` was Python code, load whole.

decimal_pickles.pickle holds one list at each protocol, as that version wrote it.
"""

import decimal
import pickle
from pathlib import Path


class Price(decimal.Decimal):
    pass


class Books(decimal.Context):
    pass


def describe(items):
    return [f"{type(item).__name__}: {item!r}" for item in items]


protocols = range(pickle.HIGHEST_PROTOCOL + 1)
with Path(__file__).with_suffix(".pickle").open("rb") as file:
    first, *others = [pickle.load(file) for _ in protocols]

print(*describe(first), sep="\n")
print([describe(other) == describe(first) for other in others])
print([describe(pickle.loads(pickle.dumps(first, p))) == describe(first) for p in protocols])

context = decimal.Context(flags=first[5])
print(context.flags == first[2].flags)
