import _string


def show(items):
    try:
        for item in items:
            print(ascii(item), end=" ")
    except ValueError as error:
        print(error, end="")
    print()


for text in "a{{b{0[}]!r:{x}}}}é{}", "{a}}", "{a", "{a!", "{a!rr}", "{a:{}", "{a{}", "{[a}":
    show(_string.formatter_parser(text))
for name in "0.a[1][b].2", "٣", "[0]x", "a[", "a..b", "a[99999999999999999999]":
    first, rest = _string.formatter_field_name_split(name)
    print(ascii(first), end=" ")
    show(rest)
