import _io
import io
import os
import pickle
import signal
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

# Where the two directions are separate, writing does not lose what was read ahead.
stream = io.TextIOWrapper(io.BufferedRWPair(io.BytesIO(b"1\n2\n"), io.BytesIO()), "ascii")
print(repr(stream.readline()), stream.write("x"), repr(stream.readline()))
try:
    io.TextIOWrapper(io.BytesIO(), "ascii").reconfigure(encoding="locale\0")
except LookupError:
    print("unknown")


class Saved(io.BufferedReader):
    def __getstate__(self):
        return self.raw.getvalue()

    def __setstate__(self, state):
        self.__init__(io.BytesIO(state))


saved = Saved(io.BytesIO(b"kept"))
print([pickle.loads(pickle.dumps(saved, protocol)).read() for protocol in (0, 2)], saved.closed)


class Detaching(io.RawIOBase):
    @property
    def closed(self):
        while wrappers:
            wrappers.pop().detach()
        return False


wrappers = []
stream = io.TextIOWrapper(Detaching(), "ascii")
wrappers.append(stream)
attempt(stream.close)

# The handler of a signal that cuts a write short runs before the write returns.
signal.signal(signal.SIGALRM, lambda *unused: 1 / 0)
main = threading.get_ident()
for write in (io.FileIO.write, lambda file, data: os.write(file.fileno(), data)):
    source, sink = os.pipe()
    threading.Thread(
        target=lambda: (os.read(source, 1), signal.pthread_kill(main, signal.SIGALRM))
    ).start()
    with io.FileIO(sink, "w") as file:
        attempt(write, file, bytes(1 << 22))
