"""Codecs and error handlers that a program registers."""
import _codecs


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def search(name):
    if name == "back_wards":
        return (lambda text, *errors: (text[::-1].encode(), 0), lambda *given: 1 / 0, None, None)


def swaps_input(error):
    error.object = b"other"
    return "<>", -2


_codecs.register(search)
print("abc".encode("Back Wards"), _codecs.encode("ab", "back-wards"))
try:
    b"a".decode("back_wards")
except ZeroDivisionError as error:
    print(error.__notes__)
_codecs.unregister(search)
show(lambda: _codecs.lookup("back_wards"))

_codecs.register_error("swap", swaps_input)
print(b"a\xff".decode("ascii", "swap"), _codecs._unregister_error("swap"))
show(lambda: b"\xff".decode("ascii", "swap"))
show(lambda: _codecs._unregister_error("strict"))
errors = UnicodeEncodeError("utf-8", "a\udc80b", 1, 2, ""), UnicodeDecodeError("utf-8", b"\xed\xb2\x80", 0, 1, "")
for name in "ignore replace xmlcharrefreplace backslashreplace surrogateescape surrogatepass".split():
    for error in errors:
        show(lambda: ascii(_codecs.lookup_error(name)(error)))
