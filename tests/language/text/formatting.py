# str.format and the % operator.
def attempt(function, *arguments, **keywords):
    try:
        print(ascii(function(*arguments, **keywords)))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))


class Thing:
    size = [1, {"key": 2}]

    def __format__(self, spec):
        return "<" + spec + ">"


attempt("{} {!r} {!a:>8} {{}}".format, 1, "b", "\xe9")
attempt("{1}{0}{name:*^7.2}".format, "a", "b", name="xyz")
attempt("{0.size[1][key]} {0:{1}.{2}}".format, Thing(), 8, "x")
attempt("{a}{b:03}".format_map, {"a": None, "b": 7})
for pattern in ["{", "}", "{0", "{!x}", "{0.}", "{}{0}", "{1}", "{x}", "{:{:{}}}", "{:d}", "{:+}"]:
    attempt(pattern.format, "a")

for pattern, operand in [
    ("%s %r %a %%", ("a", "b", "\xe9")),
    ("%5s|%-5s|%.2s|%05s", ("a", "b", "xyz", "c")),
    ("%d %+i % d %05d %-4d| %.3d", (1.9, 2, 3, -4, 5, 6)),
    ("%x %#X %#o %#06x", (255, 2**64, 8, -1)),
    ("%f %.0f %#.0f %e %g %G %08.2f", (1, 2.5, 3.0, 1234.5, 1e-5, 1e20, -1.005)),
    ("%c%c%3c", (65, "\u20ac", "x")),
    ("%*.*f|%*d|", (7, 2, 1.0, -3, 1)),
    ("%(a)s %(b(c))d", {"a": 1, "b(c)": 2}),
    ("%s", [1]),
    ("%s %s", (1,)),
    ("%s", (1, 2)),
    ("%", ()),
    ("%y", 1),
    ("%d", "a"),
    ("%x", 1.5),
    ("%c", "ab"),
    ("%(a)s", 1),
    (b"%s %b %d %r %c%c", (b"a", bytearray(b"b"), 3, "\xe9", 65, b"B")),
    (bytearray(b"%(k)5s"), {b"k": b"v"}),
    (b"%s", "a"),
]:
    attempt(lambda: pattern % operand)
