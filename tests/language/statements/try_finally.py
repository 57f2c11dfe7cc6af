"""Every way out of a try block."""

import sys


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def leave(how):
    for turn in range(2):
        try:
            if how == "return":
                return turn
            if how == "break":
                break
            if how == "continue":
                continue
            if how:
                raise how
        except KeyError, IndexError:
            print("except", end=" ")
        else:
            print("else", end=" ")
        finally:
            print("finally", repr(sys.exception()), end=" ")
    return "end"


def keeps_result():
    value = "before"
    try:
        return value
    finally:
        value = "after"


def unbinds():
    try:
        raise KeyError
    except KeyError as error:
        pass
    return error


def catch_with(classes):
    try:
        raise KeyError
    except classes:
        pass


for how in (None, "return", "break", "continue", KeyError, ValueError("out")):
    show(lambda: leave(how))
show(keeps_result)
show(unbinds)
show(lambda: catch_with((ValueError, 1)))
for statement in ("raise", "raise 1", "raise KeyError from 1", "assert 0, 'why'", "assert []"):
    show(lambda: exec(statement))
