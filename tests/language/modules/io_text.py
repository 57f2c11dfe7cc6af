import _io


def attempt(function, *arguments, **keywords):
    try:
        print(ascii(function(*arguments, **keywords)))
    except Exception as error:
        print(type(error).__name__, error)


def wrap(data, chunk_size=8192, encoding="utf-8", **options):
    stream = _io.TextIOWrapper(_io.BytesIO(data), encoding, **options)
    stream._CHUNK_SIZE = chunk_size
    return stream


TEXT = "a\r\n\xe9\r\r\n\u20ac\n\U0001f40d\r"
for newline in (None, "", "\n", "\r", "\r\n"):
    # The lines do not depend on where the chunks end.
    results = {tuple(wrap(TEXT.encode(), size, newline=newline)) for size in range(1, 20)}
    memory = _io.StringIO(TEXT, newline)
    print(ascii(results), ascii(list(memory)), ascii(memory.newlines))

# Every position can be told and found again.
for size in (1, 2, 5, 100):
    stream = wrap(TEXT.encode(), size)
    positions = [stream.tell()]
    while stream.read(1):
        positions.append(stream.tell())
    stream.seek(0)
    whole = stream.read()
    for index, position in enumerate(positions):
        stream.seek(position)
        assert stream.read() == whole[index:], (size, index)
print(positions)

attempt(wrap(b"a\xe2\x82").read)
attempt(wrap(b"a\xe2\x82", 1, errors="replace").read, 9)
attempt(wrap(b"\xe9", encoding="latin_1").read)
attempt(wrap(b"\xe9", encoding="ascii").read)
attempt(wrap(b"").write, "\ud800")
attempt(wrap(b"").write, b"")

stream = wrap(b"1\n2\n")
next(stream)
attempt(stream.tell)
attempt(stream.reconfigure, encoding="ascii")
attempt(stream.seek, 1, 1)
stream.detach()
attempt(stream.read)

stream = wrap(b"", line_buffering=True)
stream.write("held")
print(stream.buffer.getvalue(), stream.write("\n"), stream.buffer.getvalue())
stream.reconfigure(encoding="ascii", errors="backslashreplace", write_through=True)
stream.write("\xe9")
print(stream.buffer.getvalue())

memory = _io.StringIO("\xe9b")
memory.seek(4)
memory.write("\u20ac")
memory.label = 1
print(ascii(memory.__getstate__()), memory.truncate(1), ascii(memory.getvalue()), memory.tell())

decoder = _io.IncrementalNewlineDecoder(None, True)
print(repr(decoder.decode("a\r")), decoder.getstate(), repr(decoder.decode("\n\r", True)))
print(decoder.newlines)

stream = wrap(b"", errors="surrogateescape")
for text in ("\x7f\x80\xff", "\u07ff\u0800\ud7ff\ue000\uffff", "\U00010000\U0010ffff", "\udc80"):
    stream.write(text)
print(stream.detach().getvalue())
