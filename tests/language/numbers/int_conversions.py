# Ints to and from text, bytes and other objects; bool.
def attempt(function, *arguments, **keywords):
    try:
        print(ascii(function(*arguments, **keywords)))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))


for text in ["12", " -1_000\n", "+7", "007", "\u0661\u0662", b"42", "9" * 30, "", "1__0", "_1", "1.0"]:
    attempt(int, text)
for text, base in [("0x_ff", 0), ("0b1", 16), ("z", 36), ("00", 0), ("01", 0), ("0o", 8), ("1", 1)]:
    attempt(int, text, base)
attempt(int, "9" * 4301)
attempt(str, 10**4300)
attempt(int, [])
attempt(int, 1, 2)
attempt(int, float("nan"))
print(len(str(10**4299)), int(-2.9), int(1e30), int(2.0**62), float(2**64 + 2**11 + 1))
print(bin(-5), oct(64), hex(2**64), hex(-(2**70) + 1))

for number, size in [(0, 0), (255, 1), (-128, 1), (-129, 1), (128, 1), (-(2**64), 9)]:
    attempt(number.to_bytes, size, "little", signed=True)
attempt((-1).to_bytes)
print((258).to_bytes(3), int.from_bytes(b"\xff" * 9, signed=True), int.from_bytes([1, 0], "little"))


class Index:
    def __index__(self):
        return 3


class Wrong:
    def __index__(self):
        return 1.5


class Count(int):
    pass


print(int(Index()), float(Index()), hex(Index()), "ab" * Index(), "abcd"[Index()])
attempt(int, Wrong())
count = Count(2**70)
count.unit = "bytes"
print(count, count.unit, type(count + 0).__name__, Count("5") == 5, hash(Count(-1)))
print(True + True, True & False, True | 2, True ^ True, -True, bool(2**70), bool(), True.real)
