"""ctypes: C types, calls into the C library, and callbacks."""
import pickle
from ctypes import *


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Node(Structure):
    pass


Node._fields_ = [("value", c_int), ("flags", c_short, 3), ("name", c_char * 4), ("next", POINTER(Node))]


class Quotient(Structure):
    _fields_ = [("whole", c_long), ("rest", c_long)]


class Header(BigEndianStructure):
    _fields_ = [("size", c_uint16), ("kind", c_uint8, 4)]


node = Node(1, -2, b"ab", pointer(Node(2)))
print(sizeof(Node), Node.next.offset, node.flags, node.name, node.next[0].value, bool(node.next[0].next))
print(bytes(Header(258, 3)), c_ubyte(257), c_wchar_p("é").value, pickle.loads(pickle.dumps(c_double(0.5))))

libc = CDLL(None, use_errno=True)
libc.ldiv.argtypes, libc.ldiv.restype = (c_long, c_long), Quotient
text = create_string_buffer(16)
print(libc.ldiv(7, 2).rest, libc.snprintf(text, 16, b"%d %s", 42, b"ab"), text.value, text[:2])
print(libc.close(-1), get_errno(), string_at(text, 2), cast(text, POINTER(c_ubyte))[1])

numbers = (c_int * 4)(3, 1, 4, 2)
Compare = CFUNCTYPE(c_int, POINTER(c_int), POINTER(c_int))
libc.qsort(numbers, len(numbers), sizeof(c_int), Compare(lambda left, right: left[0] - right[0]))
shared = bytearray(4)
c_short.from_buffer(shared, 2).value = 1
split = CFUNCTYPE(c_double, c_double, POINTER(c_int))(("frexp", libc), ((1, "x"), (2, "exponent")))
print(list(numbers), shared, split(x=8))
show(lambda: libc.ldiv("a", 1))
show(lambda: libc.ldiv(1))
show(lambda: POINTER(c_int)()[0])
show(lambda: numbers[4])
show(lambda: setattr(Node, "_fields_", []))
show(lambda: pickle.dumps(node))
print(__import__("ctypes.wintypes").wintypes.VARIANT_BOOL(2).value)
