"""Tuples: construction, slicing, operators and hashes."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


numbers = tuple(range(6))
print((), (1,), numbers, tuple("ab"), tuple(numbers) is numbers, numbers[:] is numbers)
print(numbers[-1], numbers[1:4], numbers[::-2], numbers[10:], numbers[-(10**30) : 10**30])
print((1, 2) + (3,), (1, 2) * 2, 0 * (1, 2), (1,) * -1)
print((1, 2) < (1, 3), (1, 2) < (1, 2, 0), (1, 2.0) == (1.0, 2), () >= ())
print(hash(()), hash((1, 2, 3)), hash((-1, (2**70, 0.5))))
print((1, 2, 1).count(1), (1, 2, 1).index(1, 1), (1, 2, 1).index(1, -1))
show(lambda: numbers[6])
show(lambda: numbers["0"])
show(lambda: numbers[10**30])
show(lambda: numbers + [1])
show(lambda: numbers * 1.5)
show(lambda: numbers.index(9))
show(lambda: tuple(1, 2))
show(lambda: hash(([],)))


class Point(tuple):
    pass


point = Point([1, 2])
point.label = "origin"
print(point, point.label, type(point[:]).__name__, point.__getnewargs__())
