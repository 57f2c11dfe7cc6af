"""Functions of one argument that use every family of instructions, for damaged_bytecode.py."""

import contextlib


def loops(items):
    total = 0
    for index, item in enumerate(items):
        if item is None or not index:
            continue
        while total < 9 and item in items:
            total += -(~item) * 1.5
    del index
    return total


def displays(items):
    first, *rest, last = items
    table = {**{first: last}, "rest": rest[1:], 3: {*rest, 4}}
    table["copy"] = copy = [*items, (first, *rest)]
    copy[1:2] = items[::2]
    del table[3]
    return table, f"{first!r:>{last}} {rest}", t"{first}{last!s:4}".values


def comprehensions(items):
    made = [lambda: item for item in items if item]  # noqa: B023
    return {x: {y for y in items} for x in items}, [each() for each in made], sum(x for x in items)


def closures(items):
    count = 0

    def add(step: int = 1, *more, scale=2, **options):
        nonlocal count
        count += step * scale + len(items)
        return options

    return add(), add(2, scale=3), add(*items, **{"name": 1}, other=2), count


def exceptions(items):
    try:
        with contextlib.suppress(KeyError) as nothing, contextlib.nullcontext():
            assert items, nothing
            raise IndexError(items) from None
    except (ValueError, IndexError) as error:
        return error
    finally:
        items = None


def groups(items):
    try:
        raise ExceptionGroup("", [ValueError(items), KeyError()])
    except* ValueError as group:
        items = group
    except* KeyError:
        raise


def patterns(items):
    match items, {"key": 1, "other": 2}:
        case [int(first), *_], {"key": 2}:
            return first
        case [_, complex(real=0) | 2, *rest], {"key": 1, **others}:
            return rest, others


def classes(items):
    from math import floor

    class Box[T: int, *Ts, **P = ...](list):
        size: T = len(items)
        type Alias[U] = list[U]

        def append[V](self, item: V = 1):
            self.last = item
            super().append(floor(item))

    box = Box()
    box.append()
    del box.last
    return box, Box.__annotations__, Box.Alias.__value__


def generator(items):
    try:
        received = yield from (item for item in items)
        for item in items:
            received = yield item, received
    except KeyError:
        yield


class Pause:
    def __await__(self):
        yield


async def ticks(items):
    for item in items:
        yield await Pause(), item


async def coroutine(items):
    async with contextlib.aclosing(ticks(items)) as stream:
        return [await Pause() or tick async for tick in stream]


SAMPLES = [
    *(loops, displays, comprehensions, closures, exceptions, groups),
    *(patterns, classes, generator, ticks, coroutine),
]
