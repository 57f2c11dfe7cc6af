"""Runs on a sanitized Krait. Fails each allocation of each job in turn.

A job must then raise MemoryError, or give its usual result. The sanitizers catch the rest: a crash,
a use of freed memory, or a leak on the way out.
"""

import itertools
import re
import sys

from _krait import fail_allocation

MODULES = "array collections functools io json marshal pickle struct".split()
globals().update((name, __import__(name)) for name in MODULES)

DATA = {"list": [1, 2.5e300, 10**30, None], "text": "é€😀" * 3, "more": [{"a": []}, "b"]}
PATTERN = re.compile(r"(?P<word>\w+)|(\s)")

JOBS = """
[n * 10**20 for n in range(9)]
sorted({str(n): n for n in range(20)}.items(), key=lambda pair: -pair[1])
sorted(set(range(30)) ^ frozenset(range(20, 40)) - {25})
"a,b c".replace(",", "€").upper().split(), "é".encode("utf-16").hex(" ").partition(" ")
f"{10**30:,} {1.5:>9.2f} {DATA!r}" + "%s %05d" % ("é", 7) + "{0[text]}".format(DATA)
divmod(7**99, 3**40), int("9" * 50), pow(3, 10**20, 10**25), 1e300 * 2, (2 + 3j) ** 2
bytes(bytearray(b"abc" * 9).replace(b"b", b"--")[::2]), memoryview(b"abcd")[1:].tolist()
list(zip(map(str, range(5)), enumerate(reversed("abcde")), filter(None, range(9))))
list(itertools.chain(itertools.product("ab", "cd"), itertools.batched(range(5), 2)))
list(collections.deque(range(99), 70)), list(collections.OrderedDict(a=1, b=2).items())
json.loads(json.dumps(DATA))
pickle.loads(pickle.dumps(DATA))
marshal.loads(marshal.dumps(DATA))
PATTERN.sub(lambda match: match.group().title(), "one two"), PATTERN.findall("a b")
struct.unpack("<2q3s", struct.pack("<2q3s", 2**62, 1, b"a")), array.array("q", [2**62]).tolist()
io.TextIOWrapper(io.BytesIO("é\\nb".encode()), "utf-8").readlines()
functools.partial(dict, a=1)(b=2), functools.reduce(lambda a, b: [a, b], range(4))
eval(compile("[(lambda *a, k=1.5: (a, k))(n) for n in (1, 'x')]", "job", "eval"))
classes()
generators()
exceptions()
"""


def classes():
    class Base:
        __slots__ = ("a", "__dict__")

        def __init__(self, **more):
            self.a = [1]
            vars(self).update(more)

    class Derived(Base):
        @property
        def b(self):
            return super().__repr__()[:1]

    match Derived(c=2):
        case Base(a=[*items], b=text, c=number):
            return items, text, number


def generators():
    def inner(*values):
        try:
            yield from values
        finally:
            values = [values]

    return [(first, rest) for first, *rest in inner("ab", (1, 2, 3))]


def exceptions():
    try:
        try:
            {}["missing"]
        except KeyError as error:
            raise ExceptionGroup("both", [error, OSError(2, "gone")]) from error
    except* (KeyError, OSError) as group:
        text = repr(group)
    return text


def try_job(source):
    job = eval(f"lambda: ({source})")
    expected = job()
    for number in itertools.count(1):
        result = expected
        fail_allocation(number)
        try:
            result = job()
        except MemoryError:
            pass
        except Exception as error:
            result = error
        finally:
            left = fail_allocation(0)
        if result != expected and "MemoryError" not in repr(result):
            sys.exit(f"with allocation {number} failing, {source} gave {result!r}")
        if left:
            return number - 1


sys.unraisablehook = lambda _: None
for source in JOBS.strip().splitlines():
    print(source, end=": ", flush=True)
    failures = try_job(source)
    print(failures, flush=True)
    assert failures > 0
