"""defaultdict, and the helpers of namedtuple and Counter."""
from _collections import _count_elements, _tuplegetter, defaultdict


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Pair(tuple):
    first, third = _tuplegetter(0, "The first."), _tuplegetter(2, None)


lists = defaultdict(list, {"a": [1]}, b=[2])
lists["c"].append(3)
print(lists, lists.get("d"), lists.copy() == lists, {"z": 0} | lists, lists.__reduce__()[:2])
lists.default_factory = None
show(lambda: lists[(1, 2)])
show(lambda: defaultdict(1))
_count_elements(counts := {}, "abca")
print(counts, Pair("ab").first, Pair.first, Pair.first.__doc__)
show(lambda: Pair("ab").third)
show(lambda: setattr(Pair("ab"), "first", 1))
