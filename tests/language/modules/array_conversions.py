"""Arrays to and from bytes, text, files and pickles."""

from array import _array_reconstructor, array


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class File:
    data = b""

    def write(self, data):
        self.data += data

    def read(self, size):
        return self.data[:size]


class Tagged(array):
    def __init__(self, code, items, tag):
        self.tag = tag


items = array("H", [1, 258])
items.byteswap()
items.frombytes(b"\3\0")
print(items, items.tobytes(), bytes(items), items.buffer_info()[1], items.typecode)
items.tofile(file := File())
show(lambda: items.fromfile(file, 4))
show(lambda: items.fromlist([1, "a"]))
print(items)
text = array("w", "a")
text.fromunicode("é😀")
print(ascii(text.tounicode()))
show(lambda: items.tounicode())
show(lambda: items.frombytes(items))

tagged = Tagged("i", [1], tag="t")
rebuild, arguments, state = tagged.__reduce_ex__(3)
print(rebuild(*arguments), arguments[1:], state, tagged.__reduce_ex__(2)[1])
print(_array_reconstructor(array, "i", 3, b"\0\1"), _array_reconstructor(array, "w", 19, b"\0a\0b"))
show(lambda: _array_reconstructor(int, "i", 0, b""))
show(lambda: _array_reconstructor(array, "i", 22, b""))

iterator = iter(items)
iterator.__setstate__(4)
print(iterator.__reduce__()[2], list(iterator), items.append(1), list(iterator))
