# Indexing, slicing, joining and comparing strs of each width.
def attempt(function, *arguments, **keywords):
    try:
        print(ascii(function(*arguments, **keywords)))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))


samples = ["", "abc", "caf\xe9", "a\u20acb", "x\U0001f40dy"]
for text in samples:
    print(ascii([len(text), text[::-1], text[1:], text[::2], text * 2, list(text), text.isascii()]))
    print([text < other for other in samples], ascii(text.join(samples)))

# A slice of wide text equals, and hashes as, the same text made narrow.
for text in samples[2:]:
    assert {text[:1]: 1}[chr(ord(text[0]))] == 1
    assert ("ab" + text)[:2] == "ab" and hash(("ab" + text)[:2]) == hash("ab")

grown = "start"
for piece in samples * 50:
    before = grown
    grown += piece
    grown += piece
    assert grown == before + piece * 2
print(len(grown))

print(ascii([repr(text) for text in ["it's", "\"'", "\t\n\\\0\x7f", "\xa0\xe9", "\ud800"]]))
attempt(lambda: "abc"[3])
attempt(lambda key: "abc"[key], "a")
attempt(lambda: "a" + 1)
attempt(lambda: "a" * 1.5)
attempt(lambda: "ab" * 2**62)
attempt(lambda: 1 in "a")
attempt("-".join, ["a", 1])
attempt("-".join, 1)
attempt(chr, 0x110000)
attempt(ord, "ab")


class Name(str):
    pass


name = Name("caf\xe9")
name.language = "fr"
print(name.language, name == "caf\xe9", [type(x).__name__ for x in (name[:], name.strip(), str(name))])
