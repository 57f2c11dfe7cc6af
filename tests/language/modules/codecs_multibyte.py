import _codecs_cn
import _multibytecodec
import codecs
import io


def attempt(function, *arguments):
    try:
        print(ascii(function(*arguments)))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))


NAMES = """gb2312 gbk gb18030 hz big5 cp950 big5hkscs cp949 euc_kr johab cp932 shift_jis euc_jp
euc_jis_2004 euc_jisx0213 shift_jis_2004 shift_jisx0213 iso2022_kr iso2022_jp iso2022_jp_1
iso2022_jp_2 iso2022_jp_2004 iso2022_jp_3 iso2022_jp_ext""".split()
TEXT = "a~\\\0中文\nかか\u309aｶ¥丂\u4ff1한똠Ê\u0304\U0002000b\U0010ffff\ud800æ"
JUNK = b"\x80\xa4\xd4\xa4\xb6\xa4\xd0\xa4\xd4\x8f\xa2\xaf\xae\xa1~{\x7f!~}\x84\x39\x81\x30\xff\xc8"

# Whole, and a character or a byte at a time, with the state handed to a new object each time.
for name in NAMES:
    codec = codecs.lookup(name)
    data = TEXT.encode(name, "replace")
    print(name, data.hex(), ascii((data + JUNK).decode(name, "replace")))
    encoder, decoder = codec.incrementalencoder("replace"), codec.incrementaldecoder()
    pieces = []
    for character in TEXT:
        pieces.append(encoder.encode(character))
        state, encoder = encoder.getstate(), codec.incrementalencoder("replace")
        encoder.setstate(state)
    assert b"".join(pieces) + encoder.encode("", True) == data
    pieces.clear()
    for byte in data:
        pieces.append(decoder.decode(bytes([byte])))
        state, decoder = decoder.getstate(), codec.incrementaldecoder()
        decoder.setstate(state)
    assert "".join(pieces) == data.decode(name)

for data in (
    b"\x1b.A\x1bNi\x1b.F\x1bNa\x1bN\xff",
    b"\x1b&@\x1b$B@$\n@$\x1b(J\\\x1b(I1",
    b"\x1b[1\xffH\x1b$def",
    b"\x1b$)C\x0e0!\n0!\x0e0!\x0f!",
    b"\x1b(" + b"x" * 20,
):
    names = ("iso2022_jp", "iso2022_jp_2", "iso2022_kr")
    print(ascii([data.decode(name, "replace") for name in names]))
attempt(b"a~\n~~~{AD~~".decode, "hz")
attempt(b"a\xc8".decode, "gbk")
attempt("a\u0b13\u0b13".encode, "gbk")
attempt("世\u0b13".encode, "iso2022_jp", "xmlcharrefreplace")
attempt(b"\xff!".decode, "gbk", "surrogateescape")
attempt(b"\xff!".decode, "gbk", "unknown")
for answer in (("文", -1), (b"\xff", 3), ("\u0b13", 1), ("", 4), ("", None), None):
    codecs.register_error("answer", lambda error: answer)
    attempt(codecs.getencoder("gbk"), "\u0b13ab", "answer")
    attempt(codecs.getdecoder("gbk"), b"\xffab", "answer")

# What is held back survives an error.
encoder = codecs.getincrementalencoder("euc_jis_2004")()
print(encoder.encode("æ"), encoder.getstate(), encoder.errors)
attempt(encoder.encode, "\u0123")
print(encoder.encode("\u0300æ"), encoder.reset(), encoder.encode("", final=True))
attempt(encoder.setstate, 0xFF01)
attempt(encoder.setstate, -1)
attempt(delattr, encoder, "errors")
decoder = codecs.getincrementaldecoder("iso2022_jp")()
print(decoder.decode(b"\x1b$B@"), decoder.getstate())
attempt(decoder.decode, b"", True)
attempt(decoder.decode, b"$")
attempt(decoder.decode, b"\x1b(" + b"x" * 10)
attempt(decoder.setstate, (b"x" * 9, 0))
print(decoder.reset(), decoder.decode(b"@$"))

writer = codecs.getwriter("shift_jis_2004")(io.BytesIO())
writer.writelines(["一\n二", "\n三\nか"])
print(writer.getvalue(), writer.reset(), writer.stream.getvalue())
reader = codecs.getreader("shift_jis_2004")(io.BytesIO(writer.getvalue() + b"\x82"), "replace")
print(ascii([reader.read(0), reader.read(1), reader.readline(), reader.readlines()]))
attempt(codecs.getreader("gbk")(io.StringIO("a")).read)
with io.TextIOWrapper(io.BytesIO("世界\n平和".encode("iso2022_jp")), "iso2022_jp") as file:
    file.read(1)
    place = file.tell()
    print(ascii(file.read()), file.seek(place) == place, ascii(file.read()))
attempt(_codecs_cn.getcodec, "big5")
attempt(_multibytecodec.MultibyteStreamReader, None)
