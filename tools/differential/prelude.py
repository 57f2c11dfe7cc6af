"""What every generated program starts with, and how its run is summed up.

A program's results must not depend on what Python leaves open: addresses, messages, the order of a
set, or when a cycle is collected.
"""

PRELUDE = """\
import builtins, signal, sys, _thread
from types import SimpleNamespace

try:
    from _krait import use_backend
except ImportError:
    def use_backend(name): pass

log = []

def show(value, depth=0):
    kind = type(value)
    if kind is int:
        return str(value % 1000003) + "/" + str(value.bit_length())
    if kind in (float, bool, str, type(None)):
        return repr(value)[:40]
    if kind in (list, tuple) and depth < 2:
        return kind.__name__ + str([show(item, depth + 1) for item in value[:4]])
    return kind.__name__

def note(*values):
    log.append(" ".join([show(value) for value in values]))

def tame(value):
    kind = type(value)
    if kind is int:
        return value if value.bit_length() < 200 else value % 997
    if kind in (list, Items):
        del value[6:]  # in place, since `+=` has grown it for all that hold it
    return value[:6] if kind in (str, list, tuple) else value

def poke(name, value):
    sys._getframe(1).f_locals[name] = tame(value)
    return 1

class Base:
    k = 1
    def __init__(self, x=2, y=3):
        self.x = x
        self.y = y
    def m(self, a=1): return a
    @property
    def p(self): return self.x
    @classmethod
    def c(cls, a=0): return cls.k
    def __add__(self, other): return 10
    def __radd__(self, other): return 11
    def __lt__(self, other): return False
    def __getitem__(self, index):
        if index == 2: raise IndexError
        return index
    def __call__(self, a=0): return 12

class Left(Base):
    def m(self, a=2): return (super().m(a), 1)

class Right(Base):
    k = 2.5
    def __init__(self, x=4, y=5):
        self.y = y
        self.z = 0
        self.x = x

class Slots:
    __slots__ = ("x", "y")
    k = "s"
    def __init__(self, x=6, y=7): self.x, self.y = x, y
    def m(self, a=3): return self.y

class Number(int):
    def __add__(self, other): return NotImplemented
    def __rmul__(self, other): return 13

class Items(list):
    def __getitem__(self, index): return 14
    def __iter__(self): return iter((15, 16))

class Data:
    def __get__(self, instance, owner): return 17
    def __set__(self, instance, value): note("set", value)

class Lazy:
    def __get__(self, instance, owner): return 18

class Mortal:
    def __init__(self, action=None): self.action = action
    def __del__(self):
        if self.action: self.action()
        else: note("died")

class Guard:
    def __enter__(self): return 19
    def __exit__(self, kind, error, traceback): return kind is TypeError

class Pause:
    def __init__(self, value): self.value = value
    def __await__(self):
        yield self.value
        return 3

class Block:
    def __init__(self, key): self.key = key
    def __enter__(self): return self.key
    def __exit__(self, kind, error, traceback):
        note("left", self.key)
        return self.key % 2 == 0 and kind is KeyError
    async def __aenter__(self): return await Pause(self.key)
    async def __aexit__(self, kind, error, traceback):
        await Pause(-self.key)
        return kind is KeyError

class Source:
    def __init__(self, key): self.key = key
    def __iter__(self): return iter(range(self.key % 3))
    def listed(self, n): return [self.key] * (n % 3)
    def generated(self, n):
        for i in range(n % 3): yield self.key + i
    async def awaited(self, n): return await Pause(n) + self.key
    async def streamed(self, n):
        for i in range(n % 3):
            await Pause(i)
            yield self.key + i

def risky(x):
    if x % 5 == 0: raise KeyError
    return x + 1

def f(a, b=1): return a
def g(a, b=2): return (b, a)
def h(*a, b=3, **more): return len(a) + len(more)

def fussy(a):
    if a == 3: raise KeyError
    return a

def careful(a):
    try: return 12 // a
    except ZeroDivisionError as error: return error.__traceback__.tb_frame.f_locals["a"]

def callers_line(): return sys._getframe(1).f_lineno
def callers_value(): return sys._getframe(1).f_locals["a"]
def nested(a, turn): return callers_value() if turn % 7 == 6 else fussy(a)

def first(items, turn):
    if turn % 11 == 10: note(items)
    return items[0]

def attempt(source, done):
    try: exec(source, globals())
    except Exception as error: note(type(error).__name__)
    finally: done.release()

def in_thread(source):
    done = _thread.allocate_lock()
    done.acquire()
    _thread.start_new_thread(attempt, (source, done))
    done.acquire()

def in_handler(source):
    signal.signal(signal.SIGUSR1, lambda *_: exec(source, globals()))
    signal.raise_signal(signal.SIGUSR1)

def count(n):
    for i in range(n):
        sent = yield i
        if sent: note("sent", sent)

def relay(n):
    yield -1
    return (yield from count(n))

def watch(frame, event, argument):
    if event == "call" and frame.f_code.co_name in ("f", "g"): note("called")

module = type(sys)("module")
module.x, module.y, module.k, module.m = 20, 21, 22, f
G, H = 1, 2.0
objects = [Base(), Left(), Right(), Slots(), module, SimpleNamespace(x=8, y=9, k=0, m=g)]
o, s, i = objects[0], [0, 1], 0
"""
