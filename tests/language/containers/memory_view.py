"""memoryview."""
from array import array


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


data = bytearray(range(12))
view = memoryview(data)
view[0], view[1:7:2] = 255, b"abc"
view[8:] = view[7:11]
odd = view[::-2]
print(data, odd.tolist(), odd.strides, odd.contiguous, bytes(odd), odd[-1], view[:2].hex(":"))
grid = view.cast("h", [2, 3])
grid[1, -1] = -2
print(grid.tolist(), grid.shape, grid.tobytes("F"), len(grid), grid.nbytes, grid.obj is data)
print(memoryview(array("d", [1, 2])) == b"\1\2", hash(memoryview(b"ab")) == hash(b"ab"))
print(list(view[:3].cast("c")), view.index(97), view.count(255), view[:4].cast("f", [])[()] > 0)
show(lambda: data.append(0))
show(lambda: view.__setitem__(0, 256))
show(lambda: view.__setitem__(0, "a"))
show(lambda: view.__setitem__(slice(2), b"a"))
show(lambda: view.toreadonly().__setitem__(0, 0))
show(lambda: view[12])
show(lambda: grid[0])
show(lambda: view.cast("q"))
show(lambda: int.from_bytes(odd) and b"".find(odd))
show(lambda: hash(view))
for each in (view, odd, grid):
    with each:
        pass
data.append(0)
show(lambda: view[0])


class Releases:
    def __index__(self):
        view.release()
        data.clear()
        return 0


view = memoryview(data)
show(lambda: view[Releases()])

halves = memoryview(bytearray(2)).cast("e")
for number in (0.1, -0.0, 65519.0, 2049.0, 2047.9, 3e-8, 6.1e-5, float("-inf"), float("nan")):
    halves[0] = number
    print(halves[0], halves.hex())
show(lambda: halves.__setitem__(0, 65520.0))
