import _io
import io
import threading


def attempt(function, *arguments, **keywords):
    try:
        print(ascii(function(*arguments, **keywords)))
    except Exception as error:
        print(type(error).__name__, error)


class Trickle(io.RawIOBase):
    """Takes three bytes at a time, and would block once it has taken `room`."""

    def __init__(self, room):
        self.room = room
        self.taken = b""

    def writable(self):
        return True

    def write(self, data):
        part = bytes(data[: min(3, self.room - len(self.taken))])
        self.taken += part
        return len(part) or None


raw = Trickle(5)
writer = io.BufferedWriter(raw, 4)
try:
    writer.write(b"0123456789ab")
except BlockingIOError as error:
    print(error.characters_written, raw.taken)
raw.room = 99
writer.close()
print(raw.taken, raw.closed)


class Liar(io.RawIOBase):
    def readable(self):
        return True

    def readinto(self, target):
        return len(target) + 1


class Reentrant(Liar):
    def readinto(self, target):
        return reader.read(1)


attempt(io.BufferedReader(Liar(), 4).read, 1)
reader = io.BufferedReader(Reentrant())
attempt(reader.read, 1)

# A byte order mark is written once, and positions survive a decoder that has state.
stream = io.TextIOWrapper(io.BytesIO(), "utf-16")
stream.write("ab\n")
stream.seek(0, 2)
stream.write("\U0001f40d")
stream.seek(0)
print(stream.buffer.getvalue(), repr(stream.readline()), position := stream.tell())
print(ascii(stream.read()), stream.seek(position), ascii(stream.read()))
attempt(io.TextIOWrapper, io.BytesIO(), "hex")

memory = io.BytesIO(b"abc")
with memory.getbuffer() as view:
    view[0] = 65
    attempt(memory.write, b"d")
print(memory.seek(5), memory.write(b"f"), memory.getvalue())


class Yielding(Trickle):
    def write(self, data):
        threading.Event().wait(1e-5)
        return super().write(data)


# Each write arrives whole, though other threads run in the middle of it.
raw = Yielding(10**6)
writer = _io.BufferedWriter(raw, 8)
threads = [
    threading.Thread(target=writer.writelines, args=([b"%d" % n * 10 + b"\n"] * 20,)) for n in range(4)
]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
writer.flush()
print(len(raw.taken), sorted(set(raw.taken.split())))
