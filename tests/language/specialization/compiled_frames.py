"""A call that was inlined still has a frame for whoever looks, and its objects die on time."""

import sys

from hot_calls import warm


def innermost(x):
    if x == 90:
        frame = sys._getframe()
        print(frame.f_back.f_code.co_name, dict(frame.f_back.f_locals), frame.f_back.f_lineno)
        frame.f_back.f_back.f_locals["total"] = -1000
    return 100 // (95 - x)


def middle(x):
    pair = (x, x * 0.5)
    return innermost(pair[0])


def outermost():
    total = 0
    try:
        for x in range(100):
            step = middle(x)
            total += step
    except ZeroDivisionError as error:
        entry = error.__traceback__
        while entry:
            print(entry.tb_frame.f_code.co_name, entry.tb_lineno, entry.tb_frame.f_locals["x"])
            entry = entry.tb_next
    return total


print(outermost())

deaths = []


class Plain:
    pass


class Mortal:
    def __del__(self):
        deaths.append(sys._getframe(1).f_code.co_name)


def replace(holder, value):
    holder.item = value
    return len(deaths)


def replace_all(values):
    holder = Plain()
    seen = 0
    while values:
        seen += replace(holder, values.pop())
    return seen


print(replace_all([0, 0, 0, Mortal(), *(Plain() for _ in range(200))]), deaths)

LIMIT = 1


def sum_limits(scripts):
    total = 0
    for script in scripts:
        exec(script, globals())
        total += LIMIT
    return total


warm(sum_limits, [""])
print(sum_limits(["", "", "LIMIT = 100", ""]))


def kept(items):
    first = items[0]
    items.clear()
    filler = [str(n) * 3 for n in range(3)]
    return first, len(filler)


print({kept([str(n % 2) * 3 + "x"]) for n in range(100)} == {("000x", 3), ("111x", 3)})
