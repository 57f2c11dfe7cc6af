"""Numbers and strings, in each way that they can be written."""

print(0b_101, 0O17, 0xdead_BEEF, 1_000, 00, 123456789012345678901234567890)
print(0x1_0000_0000_0000_0000, 1., .5, 1_0e-1, 09.5, 1e999, 1e-999, 2J, 1.e2j)
print(ascii("\a\x41\101\u00e9\U0001f40d\N{DIGIT ONE}\ud800"))
print(r"\n\"", b"\xff\0", Rb"\x", "a" 'b' """c""", "one \
line")

width, word = 6, "hi"
print(f"{word!r:>{width}}|{{{width}}}|{width = }|{word=:.1}|{width:=+4}")
print(f"{"same " + f"{"quotes"}"}", rf"\{word}", f"{(lambda: 1)()}", f"{width != 6}")
print(f"""{
    width  # a comment
    + 1
}""")

ﬁrst = "normalized"
print(first)
