"""A hot call site sees changes to what it calls, and exceptions unwind through inline frames."""

from hot_calls import attempt, warm


def target(a, b=2):
    return a, b


def site():
    return target(1)


print(warm(site))
target.__defaults__ = (7,)
print(site())
target.__defaults__ = None
print(attempt(site))
target.__code__ = (lambda a: "new code").__code__
print(site())


class Point:
    def __init__(self, x):
        self.x = 10 // x
        if x < 0:
            return x

    def __del__(self):
        freed.append(getattr(self, "x", None))


def build(x):
    return [x, Point(x).x]


freed = []
print(warm(build, 5), len(freed))
print(attempt(build, 0), attempt(build, -1), freed[-2:])
Point.__new__ = lambda cls, x: target
print(attempt(build, 5))


class Grid:
    def __getitem__(self, key):
        return 1 // key

    def __setitem__(self, key, value):
        return 1 // key


def poke(grid, key):
    grid[key] = key
    return key, grid[key]


print(warm(poke, Grid(), 1), attempt(poke, Grid(), 0), poke({}, 0), poke([5], 0))


def measure(value):
    return len(value)


print(warm(measure, "abc"), measure({1}), attempt(measure, 1))
len = lambda value: "shadowed"
print(measure("abc"))
del len
print(measure("abc"))


def descend(n):
    return descend(n + 1)


print(attempt(descend, 0))


def numbers(limit):
    for i in range(limit):
        received = yield i
        if i == 80:
            raise KeyError(received)
    return "done"


def relay(limit):
    results.append((yield from numbers(limit)))


def total(iterable):
    result = 0
    for item in iterable:
        result += item
    return result


results = []
print(total(relay(70)), results, attempt(total, relay(90)))
print([total(kind(range(4))) for kind in [list, tuple, iter, set] * 400][-4:])
