import unicodedata as u

for c in "a\u00bd\u0663\u00b2\u0301(\u4e07\uac01\U0001f40d\u0378\ud800":
    print(u.name(c, None), u.category(c), u.bidirectional(c), u.east_asian_width(c), u.combining(c))
    print(u.mirrored(c), u.decimal(c, None), u.digit(c, None), u.numeric(c, None), u.decomposition(c) if c < "\uac00" else "")
print(ascii([u.lookup("snake"), u.lookup("KEYCAP DIGIT THREE")]))
print(ascii([u.normalize(form, "\ufb01e\u0301\uac01") for form in ["NFC", "NFD", "NFKC", "NFKD"]]))
print(u.is_normalized("NFC", "e\u0301"), u.ucd_3_2_0.category("\U0001f40d"), "bücher".encode("idna"))
print(ascii(u.ucd_3_2_0.normalize("NFKC", "\ufb01\u1d2c\ufb01")))
for misuse in [lambda: u.name("\0"), lambda: u.lookup("no such"), lambda: u.category("ab")]:
    try:
        misuse()
    except (ValueError, KeyError, TypeError) as error:
        print(type(error).__name__)
