"""except* splits a group among its handlers."""

import sys


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def group():
    return ExceptionGroup("all", [KeyError(1), ExceptionGroup("inner", [KeyError(2), OSError(3)])])


def handle(error, action):
    try:
        raise error
    except* KeyError as keys:
        print(repr(keys), sys.exception() is keys)
        action()
    except* TypeError:
        print("never")


def reraise():
    raise


def attempt(error, action):
    try:
        handle(error, action)
    except Exception as left:
        print("left", repr(left))


for action in (int, reraise, lambda: 1 / 0):
    attempt(group(), action)
    attempt(KeyError("bare"), action)
attempt(OSError("unmatched"), int)
show(lambda: exec("try: raise KeyError\nexcept* ExceptionGroup: pass"))
