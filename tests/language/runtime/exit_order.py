import atexit
import sys


class Last:
    def __del__(self):
        print("finalizer", sys.is_finalizing())


def fail():
    raise KeyError("in a callback")


last = Last()
sys.unraisablehook = lambda report: print("unraisable", repr(report.exc_value))
atexit.register(setattr, sys, "unraisablehook", sys.__unraisablehook__)
atexit.register(print, "registered", "first", sep="-")
atexit.register(fail)
atexit.register(len, "removed again")
atexit.register(print, "registered last")
atexit.unregister(len)
