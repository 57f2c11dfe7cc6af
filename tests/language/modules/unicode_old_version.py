"""`ucd_3_2_0` has the properties of Unicode 3.2, by which IDNA judges a name."""

import stringprep
import unicodedata
from unicodedata import ucd_3_2_0

for character in "\xad\xb2\u0cbf\u09f4\u17b4\u200b\u2132\u231a\u2800\u4ec0\U0001d6db\u1dc0":
    for version in ucd_3_2_0, unicodedata:
        names = ["category", "bidirectional", "east_asian_width", "mirrored", "combining"]
        properties = [getattr(version, name)(character) for name in names]
        numbers = [version.decimal(character, None), version.numeric(character, None)]
        print(ascii(character), properties, numbers)

print(stringprep.in_table_d2("\u2800"), stringprep.in_table_d2("\u0cbf"))
print("\u05d0\u2800\u05d1".encode("idna"))

texts = ["", "plain", "\u0301e\u0301\u0323 x\ufb01", "\u1b05\u1b35", "a\u1dc0\u0323", "\u2090\uac01"]
for form in ["NFC", "NFD", "NFKC", "NFKD"]:
    for version in ucd_3_2_0, unicodedata:
        print(form, ascii([version.normalize(form, text) for text in texts]))
        print([version.is_normalized(form, text) for text in texts])
print(unicodedata.normalize("NFKC", texts[1]) is texts[1])
