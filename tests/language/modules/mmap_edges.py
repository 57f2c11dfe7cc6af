"""mmap: empty and long transfers, closed mappings, and wrong arguments."""
import mmap
import struct


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


memory = mmap.mmap(-1, 3000)
memory.write(b"one\ntwo\n" + b"x" * 2000)
memory.seek(0)
print(memory.readline(), memory.read(4), len(memory.readline()), memory.readline(), memory.read())
print(memory[6::-2], memory[5:2], len(memory[::2]), memory[-1], next(iter(memory)))
print(memory.find(b"two", 0), memory.find(b"", 9), memory.find(b"", 9, 2), memory.rfind(b"x", 0))
memory.move(1, 0, 3)
memory[8:2:-2] = b"123"
memory[3:3] = b""
print(memory[:10], struct.unpack_from("2s", memory))
show(lambda: memory.read("1"))
show(lambda: memory.__setitem__("1", 1))
show(lambda: memory.__setitem__(1, b"1"))
show(lambda: memory.__delitem__(slice(1)))
print(memory.find(b"w", 0, None), memory.flush(0, None), next(reversed(memory)))
with mmap.mmap(-1, 25600) as large:
    large[:] = pattern = bytes(range(256)) * 100
    print(large[5:-5] == pattern[5:-5], large[::-1] == pattern[::-1], large[::-2] == pattern[::-2])


class Squares(mmap.mmap):
    def __getitem__(self, index):
        return range(3)[index] ** 2


print(list(Squares(-1, 9)))
with memoryview(memory) as view:
    view[:4] = view[2:6]
    print(view[:6].tolist(), view[:4] == memory[:4], view.obj is memory)
    show(memory.close)
memory.close()
for use in memoryview, bytes, len, list, b"a".startswith, bytearray().__eq__:
    show(lambda: use(memory))
