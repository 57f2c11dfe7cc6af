"""ctypes: callbacks on C threads, errno, converters, what is kept alive, and audit events."""
import gc
import sys
import threading
import warnings
from ctypes import *

libc = CDLL(None)


def on_c_thread(argument):
    print("on a C thread:", argument, threading.get_ident() != threading.main_thread().ident)
    return CFUNCTYPE(c_long, c_long)(lambda number: number + 22)(argument)


thread, result = c_ulong(), c_long()
start = CFUNCTYPE(c_long, c_long)(on_c_thread)
libc.pthread_create(byref(thread), None, start, c_long(20))
libc.pthread_join(thread, byref(result))
print(result.value)


def change_errno():
    print("errno in the callback:", set_errno(13))


set_errno(5)
CFUNCTYPE(None, use_errno=True)(change_errno)()
print("errno after it:", get_errno())


class Text(c_char_p):
    @classmethod
    def from_param(cls, value):
        return super().from_param(value.encode())


libc.strlen.argtypes = [Text]
print(libc.strlen("abc"))

name_of = CFUNCTYPE(c_char_p, c_int)(lambda number: b"name %d" % number)
address_of_name = cast(name_of, CFUNCTYPE(c_void_p, c_int))
with warnings.catch_warnings(record=True, action="always") as caught:
    addresses = [address_of_name(number) for number in range(3)]
print([string_at(address) for address in addresses], caught[0].message)


class Pair(Structure):
    _fields_ = [("first", c_char_p), ("second", c_char_p)]


pairs = (Pair * 100)(*[(b"first %d" % i, b"second %d" % i) for i in range(100)])
copies = (Pair * 100)(*pairs)
copies[7].first = None
del pairs
gc.collect()
litter = [b"litter %d" % i for i in range(1000)]
print(copies[7].second, copies[99].first)

events = []
sys.addaudithook(lambda event, arguments: event.startswith("ctypes.") and events.append(event))
buffer = create_string_buffer(8)
address = addressof(buffer)
for statement in (
    "CDLL(None).abs(-1)",
    "c_int.in_dll(libc, 'opterr')",
    "c_int.from_address(address), addressof(buffer)",
    "c_int.from_buffer(buffer), c_int.from_buffer_copy(buffer)",
    "string_at(address), wstring_at(address), memoryview_at(address, 1)",
    "set_errno(get_errno())",
    "sys.modules['_ctypes'].dlsym(libc._handle, 'abs')",
    "sys.modules['_ctypes'].PyObj_FromPtr(id(buffer))",
):
    events.clear()
    eval(statement)
    print(*events)
