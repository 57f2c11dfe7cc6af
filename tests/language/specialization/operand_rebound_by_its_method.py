"""A method that rebinds its operand's variable, and then refuses, changes nothing for the other."""
import sys


class Left:
    def refuse(self, other):
        sys._getframe(1).f_locals.update({"x": "new x", "y": "new y"})
        return NotImplemented

    __add__ = __lt__ = refuse


class Right:
    def __radd__(self, other):
        return type(other).__name__

    def __gt__(self, other):
        return isinstance(other, Left)


def add(x, y):
    return x + y, x, y


def add_into_operand(x, y):
    x += y
    return x, y


def branch(x, y):
    if x < y:
        return "taken", x
    return "not taken", x


for case in add, add_into_operand, branch:
    print({case(Left(), Right()) for _ in range(30)})
