"""Globals, then builtins, then NameError."""

import builtins


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def measure():
    return len("abc")


def shadow():
    global len
    len = lambda value: "shadowed"


def unshadow():
    global len
    del len


show(measure)
shadow()
show(measure)
unshadow()
show(measure)
show(unshadow)
builtins.invented = 1
show(lambda: invented)
del builtins.invented
try:
    invented
except NameError as error:
    print(error, error.name)
show(lambda: exec("del missing", {}))
show(lambda: eval("len", {"__builtins__": {}}))
show(lambda: eval("(lambda: only)()", {"__builtins__": {"only": 2}}))
