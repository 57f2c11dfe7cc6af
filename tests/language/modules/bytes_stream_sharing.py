"""A BytesIO shares bytes with whoever gave or got them, and never changes theirs."""
import ctypes
import io

given = bytes(range(97, 105))
stream = io.BytesIO(given)
print(stream.getvalue() is given, stream.read() is given)
stream.seek(2)
stream.write(b"XY")
first = stream.getvalue()
stream.truncate(3)
second = stream.getvalue()
with stream.getbuffer() as view:
    view[0] = ord("Z")
    third = stream.getvalue()
    view[1] = ord("W")
print(given, first, second, third, stream.getvalue())

source = bytearray(b"mutable")
stream = io.BytesIO(source)
source[0] = 0
stream.seek(9)
stream.write(b"!")
print(stream.getvalue())

stream, snapshots = io.BytesIO(), {}
for number in range(300):
    stream.write(b"%d," % number)
    hash(stream.getvalue())
    if number % 100 == 0:
        snapshots[stream.getvalue()] = number
print([(len(key), snapshots[bytes(bytearray(key))]) for key in snapshots])

with stream.getbuffer() as first, stream.getbuffer() as second:
    first[0] = ord("!")
    print(second[0], io.BytesIO().getbuffer().nbytes)

print(memoryview(type("Empty", (ctypes.Structure,), {})()).cast("B").shape)
