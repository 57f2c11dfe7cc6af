"""Endless recursion raises RecursionError, however it is reached."""

import sys


def descend(depth):
    return depth if depth == 0 else descend(depth - 1) + 1


def delegate():
    yield from delegate()


class Endless:
    def __getattr__(self, name):
        return self.other

    def __repr__(self):
        return repr(self)

    def __add__(self, other):
        return self + other

    def __init__(self, again=False):
        if again:
            Endless(True)


class Circular:
    pass


def nested():
    items = []
    for _ in range(300_000):
        items = [items]
    return items


Circular.__call__ = Circular()
for action in [
    lambda: descend(-1), lambda: next(delegate()), lambda: Endless().a, lambda: repr(Endless()),
    lambda: Endless() + 1, lambda: Endless(True), Circular(), lambda: repr(nested()),
    lambda: nested() == nested(),
]:  # fmt: skip
    try:
        action()
    except RecursionError:
        print("RecursionError")

print(sys.getrecursionlimit(), descend(900))
sys.setrecursionlimit(100_000)
print(descend(90_000))
sys.setrecursionlimit(50)
try:
    descend(60)
except RecursionError as error:
    print(error)
