"""The exception classes that have attributes of their own."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Custom(OSError):
    def __init__(self, path):
        super().__init__(2, "gone", path)


for error in (OSError("a"), OSError(2, "gone"), OSError(13, "no", "a", None, "b"), Custom("p")):
    print(repr(error), error, error.errno, error.filename, error.filename2, error.__reduce__()[1])
print(BlockingIOError(11, "wait", 5).characters_written, hasattr(OSError(), "characters_written"))

error = SyntaxError("bad", ("folder/file.py", 3, 4, "text", 3, 6))
print(error, error.msg, error.offset, error.text, error.end_offset, SyntaxError("plain"))
error = ImportError("missing", name="module", path="place")
print(error, error.msg, error.name, error.path, error.__reduce__())
error = AttributeError("missing", name="size", obj=5)
print(error, error.name, error.obj, NameError("missing", name="x").name, NameError().name)

print(UnicodeEncodeError("ascii", "a\u20acb", 1, 2, "too large"))
print(UnicodeEncodeError("ascii", "abc", 0, 3, "too large"))
print(UnicodeDecodeError("utf-8", b"\xff", 0, 1, "bad start"))
print(UnicodeTranslateError("\U0001f600", 0, 1, "no mapping"))
show(lambda: UnicodeEncodeError("ascii"))
show(lambda: SyntaxError("bad", (1, 2)))
show(lambda: ImportError(other=1))
