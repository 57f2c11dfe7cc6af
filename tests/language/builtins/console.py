"""print and input use whatever streams they are given."""

import sys


class Stream:
    def __init__(self, *lines):
        self.lines = list(lines)

    def write(self, text):
        self.lines.append(text)

    def flush(self):
        self.lines.append("<flush>")

    def readline(self):
        return self.lines.pop(0)


print()
print(1, "a", [2], sep="|", end="!\n")
print(1, 2, sep=None, end=None, file=None)
stream = Stream()
print(1, 2, file=stream, flush=True)
print(stream.lines)
try:
    print(sep=1)
except TypeError as error:
    print(error)

sys.stdin = Stream("first\n", "last", "")
print(repr(input("prompt> ")), repr(input()))
try:
    input()
except EOFError as error:
    print(error)
