"""An object dies as its last reference goes."""

import sys


class Noisy:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        print("del", self.name)


class Phoenix(Noisy):
    def __del__(self):
        super().__del__()
        survivors.append(self)


class Faulty:
    def __del__(self):
        raise KeyError("in __del__")


def fails(argument):
    raise ValueError


value = Noisy("rebound")
value = [Noisy("in a list")]
print(Noisy("temporary").name)
value.clear()
(lambda argument: print("in the call"))(Noisy("argument"))
try:
    fails(Noisy("in a traceback"))
except ValueError:
    print("handling")
for value in map(Noisy, "ab"):
    print("loop")
del value

survivors = []
Phoenix("once")
print(survivors.pop().name, survivors)

sys.stderr = None  # where the failure of a finalizer is reported
try:
    [Faulty(), 1 / 0]
except ZeroDivisionError:
    print("the first exception survives")
last = Noisy("at exit")
