"""Frame objects, during and after their call."""

import sys


def callee():
    frame = sys._getframe(1)
    frame.f_locals["value"] = "written"
    return frame.f_code.co_name, frame.f_lineno, frame.f_back.f_code.co_name


def caller():
    value = "original"
    print(callee(), value, sys._getframe() is sys._getframe())
    locals()["value"] = "lost"
    return sys._getframe()


frame = caller()
print(frame.f_locals["value"], list(frame.f_locals), frame.f_lineno, frame.f_globals is globals())
print(frame.f_back is sys._getframe(), sys._getframe().f_locals is globals())
frame.clear()
print(dict(frame.f_locals))
for action in (sys._getframe().clear, lambda: sys._getframe(99)):
    try:
        action()
    except (RuntimeError, ValueError) as error:
        print(error)
