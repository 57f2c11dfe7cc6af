"""A hot operator whose method is written in Python still asks the other operand, in order."""

from hot_calls import attempt, warm


class Left:
    def __add__(self, other):
        return "left" if type(other) is Left else NotImplemented

    def __iadd__(self, other):
        return "in place" if other is None else NotImplemented

    def __lt__(self, other):
        return getattr(other, "verdict", NotImplemented)

    def __eq__(self, other):
        return NotImplemented


class Right:
    def __radd__(self, other):
        return "right"

    def __gt__(self, other):
        return []


class Derived(Left):
    def __radd__(self, other):
        return "derived goes first"


class Undecided:
    def __bool__(self):
        raise ValueError("no truth")


def add(a, b):
    return a + b


def add_to(a, b):
    a += b
    return a


def less(a, b):
    return a < b


def branch(a, b):
    return "yes" if a < b else "no"


def equal(a, b):
    return a == b


left = Left()
print(warm(add, left, left), add(left, Right()), add(left, Derived()), attempt(add, left, 1))
print(warm(add_to, left, None), add_to(left, left), add_to(left, Right()))
print(attempt(add_to, left, 1))

judged = Left()
judged.verdict = "any object"
print(warm(less, left, judged), less(left, Right()), attempt(less, left, 1))
print(warm(branch, left, judged), branch(left, Right()))
judged.verdict = Undecided()
print(attempt(branch, left, judged))
print(warm(equal, left, left), equal(left, judged))

Left.__add__ = lambda self, other: 1 // 0
print(attempt(add, left, left))
del Left.__add__
print(add(left, Right()))


class Temporary:
    def __sub__(self, other):
        events.append("subtract")
        return NotImplemented

    def __del__(self):
        events.append("free")


def subtract_temporaries():
    events.clear()
    try:
        return Temporary() - Temporary()
    except TypeError:
        return events.copy()


events = []
print(warm(subtract_temporaries))
