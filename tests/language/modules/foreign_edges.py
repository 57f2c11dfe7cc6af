"""ctypes: values that must not be cut short, odd indices, and subclasses."""
from ctypes import *


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Flags(BigEndianStructure):
    _fields_ = [("is_set", c_bool), ("pair", c_short * 2)]


class Doubled(c_int * 2):
    def __setitem__(self, index, value):
        super().__setitem__(index, 2 * value)


libc = CDLL(None)
show(lambda: libc.abs(2**70))
show(lambda: libc.wcslen("a\0b"))
show(lambda: CDLL("a\0b"))
show(lambda: POINTER(c_int).from_param(byref(c_long())))
show(lambda: CFUNCTYPE(c_int, c_int)(("abs", libc), ((2, "out"),)))
show(lambda: CFUNCTYPE(c_int, c_int)(("abs", libc), ((4, "odd"),)))
show(lambda: bytes(Flags(True, (1, 2))))
show(lambda: Flags(True, (1, 2, 3)))
show(lambda: pointer(c_int())[: 2**62])
numbers = Doubled(1, 2)
numbers.value = "its own"
print(numbers[:], numbers.value, hasattr(Doubled, "raw"), create_unicode_buffer("ab").value)
show(lambda: numbers[2**70])
show(lambda: numbers["0"])
