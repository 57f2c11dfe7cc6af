# The built-in encodings and error handlers.
def attempt(function, *arguments, **keywords):
    try:
        print(ascii(function(*arguments, **keywords)))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))


text = "a\xe9\u20ac\U0001f40d"
for encoding in ["UTF8", "utf-16", "utf-16-be", "utf_32", "UTF-32BE"]:
    data = text.encode(encoding)
    print(data, data.decode(encoding) == text, str(data, encoding) == text)
for errors in ["strict", "ignore", "replace", "backslashreplace", "xmlcharrefreplace", "other"]:
    attempt(text.encode, "ascii", errors)
    attempt(text.encode, "latin1", errors)
for errors in ["strict", "surrogateescape", "surrogatepass"]:
    attempt("a\udc80".encode, "utf-8", errors)
    attempt(b"a\xed\xb2\x80".decode, "utf-8", errors)
for data in [b"\xff", b"a\xe2\x82", b"\xe2\x82a", b"\xc0\x80", b"\xf4\x90\x80\x80"]:
    for errors in ["strict", "replace", "backslashreplace"]:
        attempt(data.decode, errors=errors)
attempt(b"a\x80".decode, "ascii")
attempt(b"a".decode, "utf-16")
attempt(b"\0\xd8a\0".decode, "utf-16-le")
attempt(b"\0\0\0\1".decode, "utf-32-le")
attempt("a".encode, "no such thing")
attempt(str, "a", "utf-8")
