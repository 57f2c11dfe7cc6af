# What bytes and bytearray have of their own.
def attempt(function, *arguments, **keywords):
    try:
        print(ascii(function(*arguments, **keywords)))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))


for source in [3, [1, 255], range(2), b"a", bytearray(b"b"), "a", -1, [256], 1.5]:
    attempt(bytes, source)
    attempt(bytearray, source)
print(b"'\"\t\x80", b"'", bytearray(b"'"), b"ab"[0], list(b"ab"), 97 in b"a", b"abc"[::-1])
print(b"a" + bytearray(b"b"), bytearray(b"a") + b"b", b"a" == bytearray(b"a"), b"a" < b"b")
print(b"\1\2\3".hex(), b"\1\2\3".hex(":", 2), b"\1\2\3".hex(b" ", -2), bytes.fromhex("01 fF"))
print(b"abc".translate(bytes.maketrans(b"a", b"x"), b"b"), b"abc".translate(None, delete=b"c"))
attempt(bytes.fromhex, "a")
attempt(bytearray.fromhex, "ax")
attempt(hash, bytearray())

array = bytearray(b"abcdef")
array.append(103)
array.insert(0, 48)
array.extend(array)
print(array, array.pop(), array.pop(0))
array[1:3] = b"XYZW"
array[:2] = b"-"
array[::5] = b"123"
del array[::-3]
array.remove(100)
array.reverse()
array *= 2
array += b"!"
print(array)
array.resize(2)
array.resize(3)
print(array)
attempt(array.__setitem__, 3, 0)
attempt(array.__setitem__, 0, 256)
attempt(array.__setitem__, slice(None, None, 2), b"abc")

queue = bytearray()
for number in range(2000):
    queue += b"%d," % number
    del queue[:3]
print(len(queue), queue[:10])


class Shrinker:
    def __index__(self):
        array.clear()
        return 1


attempt(array.__setitem__, 0, Shrinker())

# Memory that held other bytes a moment ago is zeroed, whatever its size.
for size in (5, 5000, 300_000, 3_000_001):
    for kind in (bytes, bytearray):
        used = kind(b"\xff" * size)
        del used
        print(kind(size).count(0) == size, end=" ")
print()
