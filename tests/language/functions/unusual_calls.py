"""Mappings as keywords, a module's code as a function, and the stack during a throw."""
import sys


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Repeats:
    def keys(self):
        return "aa"

    def __getitem__(self, key):
        return 1


def inner():
    try:
        yield
    except KeyError:
        yield sys._getframe(1).f_code.co_name


def outer():
    yield from inner()


show(lambda: dict(**Repeats()))
names = {}
type(show)(compile("value = locals() is globals()", "<module>", "exec"), names)()
print(names["value"])
next(generator := outer())
frame = generator.gi_frame
print(generator.throw(KeyError), list(generator), frame.f_back)
print(show.__get__(1).__get__(2).__self__)
show(lambda: delattr(show, "__dict__"))
