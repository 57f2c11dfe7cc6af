import struct


def attempt(function, *arguments, **keywords):
    try:
        print(ascii(function(*arguments, **keywords)))
    except Exception as error:
        print(type(error).__name__, error)


print([struct.calcsize(text) for text in ("bi", "=bi", "b0q", "bF", " 3s 2x ", "<l", "l", "")])
attempt(struct.pack, ">bHiQ?c", -128, 0xABCD, -2, 2**64 - 1, [0], b"z")
attempt(struct.unpack, "<hq3s4p", b"\xfe\xff" + b"\0" * 7 + b"\x80" + b"abc\x09xyz")
attempt(struct.pack, "2s3s0p3p", b"abc", bytearray(b"a"), b"gone", b"abcd")

# Halves round to even, and a signalling NaN stays one.
for number in (2.0**-25, 2.0**-25 * 1.01, 2.0**-14 - 2.0**-25, 1 + 2.0**-11, 65519.0, 65520.0, -0.0):
    attempt(struct.pack, ">e", number)
for text, data in ((">e", b"\x7c\x01"), (">f", b"\xff\x80\0\1"), (">e", b"\x83\xff")):
    print(struct.pack(text, *struct.unpack(text, data)) == data)
attempt(struct.unpack, ">F", struct.pack(">F", 1.5 - 2j))

for text, value in (("b", 128), ("<Q", -1), ("q", 2**63), ("i", 1.0), ("f", 1e39), ("d", ""), ("c", b"")):
    attempt(struct.pack, text, value)
for text in ("3", "3 i", "<P", "i\0", f"{2**62}h", f"{2**64}x", 1):
    attempt(struct.calcsize, text)

target = bytearray(b"......")
struct.pack_into(">xH", target, -4, 0x4142)
print(target, struct.unpack_from("2c", target, offset=3), list(struct.iter_unpack("3s", target)))
attempt(struct.pack_into, "i", target, 3, 0)
attempt(struct.unpack_from, "i", target, -7)


class Meddler:
    def __index__(self):
        compiled.__init__("100q")
        return 7


compiled = struct.Struct("bb")
print(compiled.pack(Meddler(), 8)[:2], compiled, compiled.size)
