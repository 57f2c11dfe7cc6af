import _sre
import re
import signal


def attempt(function, *arguments):
    try:
        print(function(*arguments))
    except (TypeError, IndexError, RuntimeError, BufferError) as error:
        print(type(error).__name__)


pattern = re.compile(r"(?P<key>\w+)=(\d)?", re.IGNORECASE)
match = pattern.search(" a= b=2")
print(pattern, match, match.groups("-"), match.groupdict(), match.lastgroup, match[2])
print(pattern.findall("a= b=2"), pattern.split("x a= b=2 y", 1), dict(pattern.groupindex))
print(pattern.sub(r"\2:\g<key>", "a= b=2"), pattern.subn(lambda m: None, "a= b=2"))
print(match.expand(r"[\1\2]"), re.sub(b"a", memoryview(b"-"), bytearray(b"bab")))
attempt(match.group, 3)
attempt(match.start, "missing")
attempt(pattern.match, b"a=")
attempt(pattern.sub, b"x", "a=")

scanner = pattern.scanner("a=1b=2 c=3")
print(scanner.match()[0], scanner.match()[0], scanner.match(), scanner.search())

# A search pins its buffer, and a match that outlives the bytes is clipped.
data = bytearray(b"abcdef")
matches = re.finditer(b"cdef", data)
attempt(data.clear)
(match,) = matches
del matches, data[3:]
print(match[0])

# Malformed code: no end, a skip past the end, a mark without a group, an unknown category.
for code in [16, 97], [13, 99, 0, 1], [17, 0, 1], [13, 4, 8, 99, 0, 1], [7, 0], [11, 0, 1]:
    attempt(_sre.compile, "", 0, code, 0, {}, ())


def interrupt(number, frame):
    raise TimeoutError


signal.signal(signal.SIGALRM, interrupt)
try:
    signal.setitimer(signal.ITIMER_REAL, 0.01)
    re.match(r"(a*)*b", "a" * 200)
except TimeoutError:
    print("interrupted")
