"""The codecs that `_codecs` offers piece by piece."""
from _codecs import *


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


print(utf_8_decode(b"a\xe2\x82"), utf_8_decode(b"\xed\xa0"), utf_8_encode("é"), ascii_decode(b"a"))
print(utf_16_ex_decode(b"\xfe\xff\0a\xd8"), utf_16_encode("a", None, 1), utf_32_decode(b"a\0"))
print(utf_7_encode("a+é-😀 ~"), utf_7_decode(b"a+-+AOk-+2D3eAA +AO"), latin_1_decode(b"\xe9"))
print(unicode_escape_encode("\\'\n\0é€😀"), raw_unicode_escape_encode("\\é€"))
print(unicode_escape_decode(rb"\101\x41\u20ac\n\u20", None, False), raw_unicode_escape_decode(rb"\x\u20ac"))
print(escape_encode(b"'\\\t\xff"), escape_decode(rb"\x41\101\t"), escape_decode(rb"\x4z", "replace"))
print(charmap_decode(b"\0\1\2", "replace", "a\ufffe"), charmap_decode(b"\0\1", None, {0: 97, 1: "bc"}))
print(charmap_encode("ba€", "replace", charmap_build("\0ab?")), readbuffer_encode("é"))
show(lambda: utf_8_decode(b"a\xe2\x82", None, True))
for data in (b"+A-", b"+AOl-", b"+!", b"\xff", b"+2D0"):
    show(lambda: utf_7_decode(data, None, True))
for data in (rb"\x4", rb"\U00110000", rb"\N{", b"\\"):
    show(lambda: unicode_escape_decode(data))
show(lambda: escape_decode(b"a\\x"))
show(lambda: charmap_encode("abc", None, {97: 1}))
show(lambda: charmap_decode(b"\0", None, {0: -1}))
