"""Buffers keep their shape and format, and those with gaps compare, copy and convert."""
import array
import ctypes
import pickle
import struct
from inspect import BufferFlags


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Point(ctypes.Structure):
    _fields_ = [("x", ctypes.c_short), ("y", ctypes.c_double * 2)]


class Empty(ctypes.Structure):
    _fields_ = []


class Wrapper:
    def __init__(self, inner):
        self.inner = inner

    def __buffer__(self, flags):
        return memoryview(self.inner)


for cls in (
    ctypes.c_int,
    ctypes.c_int * 3 * 2,
    ctypes.c_char * 0,
    ctypes.c_long * 0 * 2,
    Point * 2,
    Empty,
    Empty * 3,
    ctypes.POINTER(ctypes.c_short * 2 * 3),
    ctypes.c_uint16.__ctype_be__ * 2,
):
    for view in memoryview(cls()), memoryview(Wrapper(cls())):
        print(view.format, view.itemsize, view.shape, view.strides, view.nbytes, view.f_contiguous)

matrix = (ctypes.c_int16 * 3 * 2)((1, 2, 3), (4, 5, 6))
view = memoryview(matrix)
print(view.tobytes("F").hex(), bytes(view[::-1]).hex(), struct.unpack("6h", matrix))
print(view.cast("B").cast("h", (3, 2)).tolist(), memoryview(pickle.PickleBuffer(matrix)).shape)
show(view.tolist)
show(lambda: view[0, 0])
print(view == view.cast("B").cast("h", (2, 3)), view == view[::-1], view == bytes(matrix))
print(memoryview(ctypes.c_double(2)) == ctypes.c_int(2), memoryview(Point()) == Point())
print(memoryview((ctypes.c_uint16.__ctype_be__ * 2)(1, 2)) == array.array("d", [1, 2]))

gaps = memoryview(b"abcdef")[::2]
print(bytearray(b"ace") == gaps, gaps == bytearray(b"ace"), bytearray(b"acf") != gaps)
print(b"ace" == gaps, bytes(gaps), bytearray(gaps), b"%b" % gaps, hash(gaps) == hash(b"ace"))
print(bytes(Wrapper(gaps)), int.from_bytes(gaps), gaps.hex())
show(lambda: bytearray(b"ace") < gaps)
for convert in int, float, b"".__add__, bytearray().__iadd__, lambda view: b"".join([view]):
    show(lambda: convert(gaps))
show(lambda: str(gaps, "ascii"))
show(lambda: struct.unpack("3B", gaps))
show(lambda: gaps.__buffer__(BufferFlags.STRIDED_RO).strides)
for flags in BufferFlags.SIMPLE, BufferFlags.F_CONTIGUOUS, BufferFlags.ANY_CONTIGUOUS:
    show(lambda: gaps.__buffer__(flags))
show(lambda: gaps.__buffer__(BufferFlags.STRIDED))

letters = bytearray(b"abcdef")
memoryview(letters)[::-2] = memoryview(letters)[:3]
print(letters)
