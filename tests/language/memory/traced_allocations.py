"""`tracemalloc` knows which line took each block, small or large, and forgets what is freed."""

import _tracemalloc as tracing
import sys


def attempt(action, *arguments):
    try:
        print(action(*arguments))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Point:
    pass


def make(size):
    point = Point()
    text = "x" * size
    items = [point, text, []]
    return items


def lines_of(value):
    frames = tracing._get_object_traceback(value)
    return frames and [number - make.__code__.co_firstlineno for _, number in frames]


def size_here():
    return sum(size for _, size, frames, _ in tracing._get_traces() if frames[0][1] == 20)


# Both a hot function and full caches of blocks would hide allocations.
earlier = [make(30) for _ in range(200)][0]
print(tracing.is_tracing(), tracing.get_traced_memory(), tracing._get_traces())
for limit in (0, 65536):
    attempt(tracing.start, limit)

tracing.start(2)
tracing.start(5)
print(tracing.is_tracing(), tracing.get_traceback_limit())
for size in (30, 3000, 300_000):
    items = make(size)
    print(lines_of(items[0]), lines_of(items[1]), size < size_here() < size + 100)
print(lines_of(earlier[1]), lines_of(None))
print(tracing._get_object_traceback(items[1])[0][0] == __file__)

del items
now, peak = tracing.get_traced_memory()
print(size_here(), now < 100_000, peak > 300_000)
tracing.reset_peak()
print(tracing.get_traced_memory()[1] < 100_000)

grown = []
for _ in range(20_000):
    grown.append(None)
print(160_000 < tracing.get_traced_memory()[0] < 400_000)
grown.clear()
print(tracing.get_traced_memory()[0] < 100_000)

items = make(30)
print(tracing.get_tracemalloc_memory() > 0, sys.gettrace())
tracing.clear_traces()
print(lines_of(items[1]), tracing.is_tracing())
items = make(30)
tracing.stop()
print(lines_of(items[1]), tracing.is_tracing(), tracing.get_traced_memory())
