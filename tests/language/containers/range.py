"""Ranges and slices, with small and large ints."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


for numbers in (range(5), range(10, -10, -7), range(3, 3), range(2**64, 2**64 + 7, 3)):
    print(numbers, len(numbers), bool(numbers), list(numbers), list(reversed(numbers)))
    print(numbers[1:], numbers[::-2], 3 in numbers, 3.0 in numbers, numbers.count(2**64 + 3))
huge = range(0, 10**30, 7)
print(huge[-1], huge.index(7 * 10**20), 10**29 in huge, next(reversed(huge)))
print(list(range(2**62 - 2, 2**62 + 1)), list(reversed(range(-(2**62), 2 - 2**62))))
print(range(0) == range(5, 2), range(1, 2, 5) == range(1, 2), hash(range(0, 3)) == hash(range(3)))
print(slice(3), slice(1, None, -1).indices(5), slice(-(10**30), None).indices(10**20))
print(slice(1, 2) == slice(1, 2), slice(1, 2) < slice(1, 3), {slice(1): "found"}[slice(1)])
show(lambda: range(1, 2, 0))
show(lambda: range(1.0))
show(lambda: range())
show(lambda: range(3)[3])
show(lambda: range(3).index(5))
show(lambda: slice(1).indices(-1))
