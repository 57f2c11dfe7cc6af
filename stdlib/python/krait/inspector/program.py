"""The program that is being inspected."""

import os
from importlib.util import decode_source
from types import CodeType


class Failure(Exception):
    """Why the inspector cannot do what was asked."""


def lines_of(source: bytes) -> list[str]:
    """Numbered as Python numbers them, so a form feed ends no line."""
    try:
        text = decode_source(source)
    except SyntaxError, UnicodeDecodeError:  # a file may have changed since it was run
        text = source.decode(errors="replace")
    return text.removesuffix("\n").split("\n")


class Program:
    def __init__(self, path: str, source: bytes) -> None:
        self.path = path
        self.source = source
        if b"\0" in source:  # `compile` would not say where
            *earlier, line = source.partition(b"\0")[0].decode(errors="replace").split("\n")
            place = (path, len(earlier) + 1, 0, line)
            raise SyntaxError("source code cannot contain null bytes", place)
        self.code: CodeType = compile(source, path, "exec", dont_inherit=True)
        self.lines = lines_of(source)

    @classmethod
    def read(cls, name: str) -> Program:
        """Raises SyntaxError as the launcher would."""
        path = os.path.join(os.getcwd(), name)
        try:
            with open(path, "rb") as file:
                return cls(path, file.read())
        except OSError as error:
            raise Failure(f"can't open file {path!r}: {error.strerror}") from None
