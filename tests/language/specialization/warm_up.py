"""A frame keeps its state when it grows hot, wherever it is."""

import sys


def loop_in_handler(turns):
    total = 0
    try:
        raise KeyError("outer")
    except KeyError:
        for i in range(turns):
            try:
                total += 10 // (i % 5)
            except ZeroDivisionError as error:
                context = error.__context__
        return total, context, sys.exception()


def nested(turns):
    return sum([a * b for a in range(turns) for b in [a, 1] if b]), [turns, *range(2)]


def generator(turns):
    try:
        for i in range(turns):
            yield i
    finally:
        print("closed at", i)


def closure(turns):
    def read():
        return turns

    while turns > 3:
        turns -= 1
    return read()


def recurse(depth):
    return depth and 1 + recurse(depth - 1)


print(loop_in_handler(40), nested(40), closure(40), recurse(40))
first, second = generator(100), generator(100)
print(next(second), sum(first), next(second))
second.close()


def watched(turns):
    frame = sys._getframe()
    for i in range(turns):
        frame.f_locals["turns"] = i
    return turns, frame is sys._getframe(), frame.f_lineno


print(watched(40))
