"""Runs on Krait. Calls native functions with arguments that change what is being worked on.

Usage: hostile_calls.py FIRST_SEED COUNT [--verbose]

Each seed picks a native callable, and arguments from a pool of containers and *saboteurs*. Whenever
the callee calls back into a saboteur, through `__eq__`, `__index__`, `__del__` or the like, that
clears, grows or closes everything in the pool. Any exception is fine. Only a crash is a failure,
so this is of most use under the sanitizers. With --verbose, it prints each call before it is made.
"""

import array
import builtins
import collections
import functools
import importlib
import io
import itertools
import random
import re
import signal
import struct
import sys
import types
import warnings
import xml.etree.ElementTree as tree

MODULES = """_bisect _codecs _collections _csv _datetime _functools _heapq _json _operator _pickle
_random _string _struct _weakref array binascii cmath itertools marshal math unicodedata zlib"""
# These wait, end the process, or reach outside it.
AVOIDED = """__import__ __build_class__ breakpoint copyright credits exit help input license open
print quit exec eval register register_error unregister field_size_limit"""
HOOKS = """eq ne lt gt le ge hash index int float complex bool len length_hint iter next getitem
contains call repr str format bytes add radd mul rmul or ror and rand sub rsub reduce_ex buffer"""

rng = random.Random()
pool = []
hook_calls_left = 0


def disturb(victim):
    if isinstance(victim, io.IOBase):
        rng.choice([victim.close, lambda: victim.truncate(0), victim.__init__])()
    elif isinstance(victim, memoryview):
        victim.release()
    elif rng.random() < 0.6:
        victim.clear()
    elif isinstance(victim, dict):
        victim.update(dict.fromkeys(range(100)))
    elif isinstance(victim, set):
        victim.update(range(100))
    else:
        victim.extend(range(100))


def sabotage():
    global hook_calls_left
    hook_calls_left -= 1
    if hook_calls_left < 0:
        raise StopIteration  # nothing may go on for ever
    if rng.random() < 0.5:
        for victim in pool:
            try:
                disturb(victim)
            except Exception:
                pass


def answer(hook):
    choices = {
        "hash": [0, 0, 1],
        "index int len length_hint": [0, 1, 2, 3, 20, 70],
        "float": [1.5],
        "complex": [1j],
        "bool eq ne lt gt le ge contains": [True, False],
        "repr str format": ["text"],
        "bytes": [b"bytes"],
        "buffer": [memoryview(bytearray(8))],
        "reduce_ex": [(int, ())],
    }
    for names, values in choices.items():
        if hook in names.split():
            return rng.choice(values)
    return iter([Saboteur(), 1, Saboteur()]) if hook == "iter" else rng.choice([Saboteur(), 1, "a"])


def make_hook(hook):
    def method(*_):
        sabotage()
        return answer(hook)

    return method


def finalize(_):
    if hook_calls_left > 0:
        sabotage()


MEMBERS = {f"__{hook}__": make_hook(hook) for hook in HOOKS.split()} | {"__del__": finalize}
MEMBERS |= {name: make_hook(name) for name in ("keys", "read", "readline", "write")}
Saboteur = type("Saboteur", (), MEMBERS)
Text = type("Text", (str,), {name: MEMBERS[name] for name in ("__eq__", "__hash__", "__del__")})


def items():
    return [rng.choice([Saboteur, Saboteur, lambda: Text("a"), list])() for _ in range(4)]


def keys():
    return [Saboteur() if rng.random() < 0.7 else Text("a") for _ in range(4)]


def pairs():
    return list(zip(keys(), items(), strict=True))


def element():
    root = tree.Element(Text("a"), {Text("b"): Saboteur()})
    root.extend(tree.Element(Text("a")) for _ in range(3))
    return root


MUTABLE = [
    items,
    pairs,
    lambda: dict(pairs()),
    lambda: set(keys()),
    lambda: collections.deque(items()),
    lambda: collections.OrderedDict(pairs()),
    lambda: collections.defaultdict(Saboteur(), pairs()),
    lambda: bytearray(b"abc abc\n" * 8),
    lambda: array.array("i", range(40)),
    lambda: memoryview(bytearray(64)),
    lambda: io.BytesIO(b"abc\n" * 20),
    lambda: io.StringIO("abc\n" * 20),
    lambda: io.BufferedRandom(io.BytesIO(b"abc\n" * 20)),
    lambda: io.TextIOWrapper(io.BytesIO(b"abc\n" * 20)),
    element,
]
PLAIN = [0, 1, -1, 5, 2**70, 1.5, None, True, "a", "", "{0}%s", b"a", b"", (), int, range(5)]
PLAIN += [re.compile("(a)|b"), struct.Struct("2i"), iter(())]


def view_of(container):
    views = [iter, reversed, enumerate, memoryview, lambda c: c.items(), lambda c: c.keys()]
    return rng.choice(views)(container)


def argument():
    kind = rng.randrange(10)
    if kind < 3:
        return Saboteur()
    if kind < 5:
        return rng.choice(PLAIN)
    if kind == 5:
        return rng.choice([slice(Saboteur(), Saboteur()), tuple(items()), Text("a")])
    if not pool or kind == 6:
        pool.append(rng.choice(MUTABLE)())
    return view_of(rng.choice(pool)) if kind == 7 else rng.choice(pool)


def list_functions():
    for module in [builtins, *map(importlib.import_module, MODULES.split())]:
        for name, value in sorted(vars(module).items()):
            is_native = isinstance(value, types.BuiltinFunctionType | type)
            if (
                is_native
                and name not in AVOIDED.split()
                and not name.endswith(("Error", "Warning"))
            ):
                yield value


FUNCTIONS = list(list_functions())
CLASSES = [each for each in FUNCTIONS if isinstance(each, type)]


def pick_method(receiver):
    avoided = ("__class__", "__init_subclass__", "__subclasshook__", "__dir__", "__doc__")
    name = rng.choice([name for name in dir(receiver) if name not in avoided])
    return name, functools.partial(lambda *given: getattr(receiver, name)(*given))


def pick_callable():
    kind = rng.randrange(10)
    if kind < 3:
        function = rng.choice(FUNCTIONS)
        return function.__qualname__, function
    if kind == 3:  # an instance whose `__init__` has not run
        cls = rng.choice(CLASSES)
        receiver = cls.__new__(cls)
    elif kind == 4:
        receiver = argument()
        receiver = rng.choice(PLAIN) if isinstance(receiver, Saboteur | type) else receiver
    else:
        pool.append(receiver := rng.choice(MUTABLE)())
    name, method = pick_method(receiver)
    return f"{type(receiver).__name__}.{name}", method


def try_seed(seed):
    global hook_calls_left
    rng.seed(seed)
    hook_calls_left = 10**6
    title, function = pick_callable()
    for count in (0, 1, 1, 1, 2, 2, 2, 3, 3, 4):
        victims, pool[:] = pool[:], []  # they are spared while the arguments are made
        try:
            pool.extend(victims[:1])
            hook_calls_left = 200
            arguments = [argument() for _ in range(count)]
            if "--verbose" in sys.argv:
                print(seed, title, *(type(each).__name__ for each in arguments), flush=True)
            hook_calls_left = 50
            result = function(*arguments)
            if hasattr(result, "__next__"):
                list(itertools.islice(result, 20))
        except Exception:
            pass


def give_up(*_):
    """A list may be extended by an iterator over itself, which never ends."""
    raise TimeoutError


signal.signal(signal.SIGVTALRM, give_up)
warnings.simplefilter("ignore")
sys.unraisablehook = lambda _: None
first, count = map(int, sys.argv[1:3])
for seed in range(first, first + count):
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.2, 0.2)
        try_seed(seed)
    except Exception:
        pass
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    hook_calls_left = 0
    pool.clear()
print("survived", count)
