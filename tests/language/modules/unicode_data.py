"""unicodedata."""
import unicodedata
from unicodedata import *


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


for each in "a(\u0301٣½²五한\U0001f600\u0378":
    print(category(each), bidirectional(each), combining(each), mirrored(each), east_asian_width(each))
    print(decimal(each, None), digit(each, None), numeric(each, None), name(each, None))
print(decomposition("½"), decomposition("한"), decomposition("가"), ascii(lookup("keycap digit one".upper())), ascii(lookup("LINE FEED")))
print(ascii(normalize("NFKD", "é½한")), ascii(normalize("NFC", "e\u0301")), is_normalized("NFD", "é"))
old = unicodedata.ucd_3_2_0
print(old.category("\U0001f600"), ascii(old.normalize("NFKC", "\u1d2c²\U0002f868")), old.unidata_version)
print("é".encode("ascii", "namereplace"), __import__("_codecs").unicode_escape_decode(rb"\N{DIGIT ONE}"))
show(lambda: old.lookup("LINE FEED"))
show(lambda: name("\n"))
show(lambda: digit("a"))
show(lambda: category(1))
show(lambda: normalize("NFX", "a"))
