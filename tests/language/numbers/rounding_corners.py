"""Results that a second rounding would spoil."""

for text in ("0x0.ffffffffffffecp-1022", "0x1.00000000000008000000001p0", "0x1p-1075", "0x.8p-1073"):
    print(float.fromhex(text).hex())
print(sum([0.1 + 0.1j] * 10), sum([1e100j, 1 + 1j, 2, -1e100j]))
