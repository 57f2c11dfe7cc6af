# Case, classes and translation beyond ASCII.
def attempt(function, *arguments, **keywords):
    try:
        print(ascii(function(*arguments, **keywords)))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))


for text in ["Stra\xdfe", "\u039f\u0394\u039f\u03a3 \u03a3", "\u01c6a", "\u0130", "\xff\xb5"]:
    print(ascii([text.lower(), text.upper(), text.title(), text.swapcase(), text.casefold()]))
for text in ["\u0663", "\xb2", "\xbd", "_\xe9", "1a", "\u2003", "\xad", ""]:
    print(text.isdecimal(), text.isdigit(), text.isnumeric(), text.isidentifier(), end=" ")
    print(text.isspace(), text.isprintable())
print("a\u2003b\x85c".split(), "a\u2028b\x85c".splitlines(), "\u20aca\u20ac".strip("\u20ac"))
print(("\u0100\u0201" * 200).find("\u0101\x02"), "a\u20acbc".find("bc"), "abc".find("\u20ac"))
attempt("abcd".translate, str.maketrans("ab", "x\u20ac", "c"))
attempt("abc".translate, str.maketrans({"a": "long", 98: None}))
attempt("a".translate, {97: 1.5})
attempt(str.maketrans, "a", "")
