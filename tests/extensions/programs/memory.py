"""Arrays that both sides resize, and what `tracemalloc` sees of C's memory."""

import _tracemalloc as tracing
from array import array

import storage
from checks import attempt, run


class Tagged(array):
    pass


def arrays():
    numbers = array("i", [1, 2])
    print(storage.describe(numbers), storage.describe(array("d")))
    storage.add_sum(numbers)
    numbers.extend(range(1000))
    del numbers[5:]
    storage.add_sum(numbers)
    print(numbers, storage.describe(numbers))
    with memoryview(numbers) as view:
        print(view[-1])
        attempt(numbers.append, 1)


def arrays_from_c():
    for model in (array("i", [7]), Tagged("i")):
        made = storage.make_like(model)
        print(made)
        made.append(4)
        storage.add_sum(made)
        made.append(5)
        print(made, model)


def sizes_in(wanted):
    return [size for domain, size, _, _ in tracing._get_traces() if domain == wanted]


def reported_memory():
    print(storage.report(7, 100))
    tracing.start()
    print(storage.report(7, 100), storage.report(8, 50), sizes_in(7), sizes_in(8))
    print(storage.report(7, 300), sizes_in(7))
    print(storage.report(7, 0), storage.report(9, 0), sizes_in(7), sizes_in(8))
    tracing.stop()


def allocated_memory():
    tracing.start()
    for size in (123_456, 654_321, None):
        storage.hold(size)
        print([each for each in sizes_in(0) if each > 100_000])
    tracing.stop()


run(arrays, arrays_from_c, reported_memory, allocated_memory)
