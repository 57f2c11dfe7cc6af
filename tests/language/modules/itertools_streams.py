"""Endless iterators, filters and joins."""

from itertools import *


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def first(iterable, count=4):
    return list(islice(iterable, count))


def is_small(number):
    return number < 3


print(first(count(2**62 - 2)), first(count(step=0.5)), count(True), count(1, 1.0), count(2**70, 2))
print(first(cycle("abc"), 7), first(cycle("")), list(repeat(1, -1)), repeat("a", 2), repeat(0))
print(first(takewhile(is_small, [1, 5, 1])), first(dropwhile(is_small, [1, 5, 1])))
print(first(filterfalse(None, [0, 1, ""])), first(filterfalse(is_small, count())))
print(first(starmap(pow, [(2, 3), [3, 2]])), first(compress("abc", [1, 0, 1, 1])))
print(first(accumulate(count())), first(accumulate("ab", max, initial="_")), first(accumulate([])))
print(list(chain("ab", [], [1])), first(chain.from_iterable(repeat("xyz"))), chain[int])
print(list(zip_longest("ab", [1], fillvalue=0)), list(zip_longest()), first(zip_longest(*"abcdef")))
source = count()
print(list(islice(source, 1, 8, 3)), next(source), list(islice(source, 5, 2)), next(source))
print(list(islice("abcd", None)), list(islice("abcd", 1, None, 2**62)))
broken = chain([1], 2, [3])
show(lambda: list(broken))
print(list(broken), repeat(1, 3).__length_hint__())
for bounds in [(), (-1,), ("a",), (-1, 1), (0, 1, 0)]:
    show(lambda: islice([], *bounds))
show(lambda: count("a"))
show(lambda: cycle(iterable=[]))
show(lambda: zip_longest(other=1))


class Labelled(cycle):
    def __init__(self, iterable, label):
        self.label = label


print(next(labelled := Labelled("a", label="b")), labelled.label)

# A finalizer must not find an iterator half made.
for base, arguments in [(dropwhile, (1, 1)), (compress, ("", 1)), (accumulate, (1,))]:
    show(lambda: type("Doomed", (base,), {"__del__": lambda self: list(self)})(*arguments))
