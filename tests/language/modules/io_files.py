import _io
import posix


def attempt(function, *arguments, **keywords):
    try:
        print(ascii(function(*arguments, **keywords)))
    except Exception as error:
        print(type(error).__name__, error)


home = "/tmp/krait-io-" + posix.urandom(8).hex()
posix.mkdir(home)
posix.chdir(home)

with _io.open("data", "w", encoding="utf-8", newline="\r\n") as file:
    print(file, file.buffer, file.buffer.raw)
    print("caf\xe9", "\u20ac" * 2, sep="\n", file=file)
with _io.open_code("data") as file:
    print(file.read(), file.tell(), file.mode)
with _io.open("data", encoding="utf-8") as file:
    print(ascii(list(file)), repr(file.newlines))
attempt(file.read)
with _io.open("data", "ab", buffering=0) as file:
    print(file.tell(), file.write(b"!"), file.mode)
    attempt(file.read)

# Reads, writes and seeks agree with a stream in memory, however they meet the buffer's edges.
model = _io.BytesIO()
with _io.open("data", "w+b", buffering=7) as file:
    state = 1
    for step in range(3000):
        state = state * 48271 % 2147483647
        size = state // 8 % 20
        name, *arguments = (
            ("write", bytes([step % 13]) * size),
            ("read", size),
            ("readline", size),
            ("seek", size * 5),
            ("seek", -min(size, model.tell()), 1),
            ("readinto", bytearray(size)),
            ("tell",),
        )[state % 7]
        assert getattr(file, name)(*arguments) == getattr(model, name)(*arguments), (step, name)
    file.seek(0)
    print(file.read() == model.getvalue(), file.truncate(3))

# A stream that is dropped is flushed and closed.
descriptor = posix.open("data", posix.O_WRONLY | posix.O_TRUNC)
_io.open(descriptor, "w", encoding="ascii", closefd=False).write("kept")
posix.close(descriptor)
print(posix.stat("data").st_size)

reader, writer = posix.pipe()
posix.set_blocking(reader, False)
with _io.open(reader, "rb") as source, _io.open(writer, "wb") as sink:
    print(source.read(), source.read(1), source.read1(), source.seekable())
    sink.write(b"ab")
    sink.flush()
    print(source.peek(), source.read(5))
    attempt(source.seek, 0)

for mode in ("rr", "rw", "tb", "q", "", "x"):
    attempt(_io.open, "data", mode)
attempt(_io.open, "data", "rb", encoding="ascii")
attempt(_io.open, "data", buffering=0)
attempt(_io.open, "data", newline="x", encoding="ascii")
attempt(_io.open, ".")
attempt(_io.open, -1)
attempt(_io.open, "data", closefd=False)
attempt(_io.open, "data", opener=lambda path, flags: -2)
attempt(_io.BufferedReader.__new__(_io.BufferedReader).read)

posix.unlink("data")
posix.rmdir(home)
