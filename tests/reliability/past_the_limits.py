"""Runs on Krait. Each case goes past a limit, and must end in a result or in an exception.

Usage: past_the_limits.py GROUP [FIRST]. It prints each case before it starts, so the last line
names a crash. With FIRST, it starts at that case.
"""

import ast
import collections
import copy
import functools
import gc
import itertools
import json
import marshal
import operator
import pickle
import re
import resource
import sys
import threading
import types
import weakref

# No native frame is this small, so a recursion this deep overflows the stack.
DEEP = resource.getrlimit(resource.RLIMIT_STACK)[0] // 40


def nest(wrap, seed=None, depth=DEEP):
    return functools.reduce(lambda inner, _: wrap(inner), range(depth), seed)


def source():
    n = DEEP
    for text in [
        "(" * n + ")" * n,
        "[" * n + "]" * n,
        "-" * n + "x",
        "not " * n + "x",
        "lambda: " * n + "x",
        "x" + ".a" * n,
        "x" + "()" * n,
        "x" + "[0]" * n,
        "x" + " + x" * n,
        "x" + " ** x" * n,
        "x" + " < x" * n,
        "x" + " and x" * n,
        "x if x else " * n + "x",
        "x = " * n + "x",
        "f'" + "{x:" * n + "}" * n + "'",
        "[x " + "for x in x " * n + "]",
        "if x: pass\n" + "elif x: pass\n" * n,
        "with " + "x, " * n + "x: pass",
        "".join(" " * level + "if x:\n" for level in range(2000)),
        "def f(x: " + "x | " * n + "x): pass",
        "from __future__ import annotations\ndef f(x: " + "x | " * n + "x): pass",
        "match x:\n case " + "x." * n + "x: pass",
        "@x\n" * n + "def f(): pass",
    ]:
        yield f"compile {text[:30]!r}", lambda text=text: compile(text, "deep", "exec")
        yield f"parse {text[:30]!r}", lambda text=text: ast.parse(text)
    tree = nest(lambda inner: ast.UnaryOp(ast.Not(), inner, lineno=1, col_offset=0), ast.Name("x"))
    yield "compile a tree", lambda: compile(ast.Expression(tree), "deep", "eval")
    yield "repr of a tree", lambda: repr(tree)
    constant = ast.Constant(nest(lambda inner: (inner,)), lineno=1, col_offset=0)
    yield "compile a constant", lambda: compile(ast.Expression(constant), "deep", "eval")


class Node:
    def __init__(self, inner):
        self.inner = inner


class Slotted:
    __slots__ = ("inner",)
    __init__ = Node.__init__


def chained(inner):
    error = ValueError()
    error.__context__ = inner if isinstance(inner, ValueError) else None
    return error


def closure(inner):
    return lambda: inner


def suspended(inner):
    yield inner


def with_constant(inner):
    return closure.__code__.replace(co_consts=(inner,))


CONTAINERS = {
    "tuple": lambda inner: (inner,),
    "list": lambda inner: [inner],
    "dict": lambda inner: {0: inner},
    "frozenset": lambda inner: frozenset([inner]),
    "slice": slice,
    "deque": lambda inner: collections.deque([inner]),
    "OrderedDict": lambda inner: collections.OrderedDict(a=inner),
    "defaultdict": lambda inner: collections.defaultdict(None, a=inner),
    "namespace": lambda inner: types.SimpleNamespace(a=inner),
    "exception": ValueError,
    "context": chained,
    "instance": Node,
    "slots": Slotted,
    "cell": types.CellType,
    "closure": closure,
    "generator": suspended,
    "alias": lambda inner: list[inner],
    "code": with_constant,
    "staticmethod": staticmethod,
    "property": property,
    "itemgetter": operator.itemgetter,
    "methodcaller": lambda inner: operator.methodcaller("a", inner),
    "repeat": itertools.repeat,
    "iterator": lambda inner: iter([inner]),
}


def data():
    for kind, wrap in CONTAINERS.items():
        first, second = nest(wrap), nest(wrap)
        for action in (repr, str, hash, pickle.dumps, marshal.dumps, json.dumps, copy.deepcopy):
            yield f"{action.__name__} of {kind}", functools.partial(action, first)
        for action in (operator.eq, operator.lt):
            yield f"{action.__name__} of {kind}", functools.partial(action, first, second)
        yield f"collect {kind}", gc.collect
        yield f"free {kind}", lambda wrap=wrap: nest(wrap) and None
    yield "json.loads", lambda: json.loads("[" * DEEP)
    yield "marshal.loads", lambda: marshal.loads(b")\1" * DEEP + b"N")
    yield "pickle.loads", lambda: hash(pickle.loads(b"N" + b"\x85" * DEEP + b"."))
    yield "re.compile", lambda: re.compile("(" * DEEP + ")" * DEEP)
    yield "re.match", lambda: re.match("(?:(a)|b)*?c", "ab" * DEEP)
    yield "str.format", lambda: ("{:" * DEEP + "}" * DEEP).format(*range(DEEP))


def chains():
    """Native objects that pass a request on to another of their kind."""
    iterators = {
        "map": lambda inner: map(abs, inner),
        "filter": lambda inner: filter(None, inner),
        "zip": zip,
        "enumerate": enumerate,
        "chain": itertools.chain,
        "islice": lambda inner: itertools.islice(inner, 5),
        "accumulate": itertools.accumulate,
        "cycle": itertools.cycle,
        "pairwise": itertools.pairwise,
        "groupby": itertools.groupby,
        "zip_longest": itertools.zip_longest,
        "tee": lambda inner: itertools.tee(itertools.chain(inner))[0],
        "generator": lambda inner: (item for item in inner),
    }
    for kind, wrap in iterators.items():
        yield f"next of {kind}", lambda wrap=wrap: next(nest(wrap, iter([1])))
    callables = {
        "method": lambda inner: types.MethodType(inner, 1),
        "staticmethod": staticmethod,
        "lru_cache": lambda inner: functools._lru_cache_wrapper(inner, 1, False, tuple),
        "__call__": lambda inner: inner.__call__,
    }
    for kind, wrap in callables.items():
        for action in (operator.call, repr, hash, dir, operator.attrgetter("missing")):
            yield f"{action} of {kind}", lambda w=wrap, a=action: a(nest(w, int, DEEP // 4))
    proxy = functools.partial(nest, types.MappingProxyType, {})
    for action in (
        len,
        repr,
        hash,
        list,
        operator.itemgetter(0),
        lambda p: 0 in p,
        lambda p: p | {},
    ):
        yield f"{action} of mappingproxy", lambda action=action: action(proxy())
    classes = nest(lambda inner: (inner,), int)
    yield "isinstance", lambda: isinstance(1.0, classes)
    yield "issubclass", lambda: issubclass(float, classes)
    yield "memoryview", lambda: bytes(nest(memoryview, b"a"))
    yield "alias parameters", lambda: nest(lambda inner: list[inner], int).__parameters__
    yield "alias attribute", lambda: nest(lambda inner: types.GenericAlias(inner, ()), int).real
    group = nest(lambda inner: ExceptionGroup("", [inner]), ValueError())
    yield "split a group", lambda: group.split(KeyError)
    yield "abstract property", lambda: nest(property, None).__isabstractmethod__
    yield "subclasses", lambda: nest(lambda base: type("C", (base,), {}), object, 3000)().missing
    yield "weak callbacks", free_through_callbacks


def free_through_callbacks():
    holders = [[Node(None)] for _ in range(DEEP)]
    references = [
        weakref.ref(holder[0], lambda _, later=later: later.clear())
        for holder, later in itertools.pairwise(holders)
    ]
    holders[0].clear()
    return len(references)


def recursion():
    """Python code that calls itself through native code, with the count of calls out of the way."""
    sys.setrecursionlimit(10**8)
    for name, body in {
        "__repr__": repr,
        "__str__": lambda self: f"{self}",
        "__hash__": lambda self: {self},
        "__len__": len,
        "__bool__": lambda self: any([self]),
        "__index__": lambda self: [0][self],
        "__iter__": list,
        "__lt__": lambda self: sorted([self, self]),
        "__eq__": lambda self: [self] == [type(self)()],
        "__getattr__": lambda self: getattr(self, "other" + ""),
        "__reduce__": pickle.dumps,
        "__fspath__": open,
        "__format__": format,
        "__call__": lambda self: re.sub("a", self, "a"),
        "__float__": lambda self: eval("float(self)"),
        "__int__": lambda self: json.loads("{}", object_hook=lambda _: int(self)),
    }.items():
        cls = type("Endless", (), {name: lambda self, *_, body=body: body(self)})
        yield name, lambda cls=cls, body=body: body(cls())
    for name, action in [("__call__", operator.call), ("__get__", lambda x: x.__get__)]:
        cls = type("Circular", (), {})
        setattr(cls, name, cls())
        yield f"an instance as its own {name}", lambda cls=cls, action=action: action(cls())


def on_small_stacks():
    threading.stack_size(32768)

    def in_thread(case):
        thread = threading.Thread(target=attempt, args=[case])
        thread.start()
        thread.join()

    for name, case in itertools.chain(source(), recursion(), chains()):
        yield name, functools.partial(in_thread, case)


def sizes():
    huge = 10**11
    for text in [
        "'x' * huge",
        "b'x' * huge",
        "[0] * huge",
        "(0,) * huge",
        "'x' * 2**62 * 4",
        "1 << 10**12",
        "10**10**12",
        "2**2**36",
        "bytes(huge)",
        "bytearray(huge)",
        "list(range(huge))",
        "tuple(range(huge))",
        "'x'.center(huge)",
        "'x'.zfill(huge)",
        "'\\t'.expandtabs(2**31 - 1) * 9",
        "f'{1:{huge}}'",
        "f'{1.0:.{2**31 - 1}f}'",
        "'%*d' % (huge, 1)",
        "(1).to_bytes(huge)",
        "round(1, -huge)",
        "('x' * 10**6).replace('x', 'y' * 10**6)",
        "('x' * 10**6).join('y' * 10**6)",
        "collections.deque([0]) * huge",
        "itertools.product([0], repeat=huge)",
        "itertools.combinations([0], huge)",
        "itertools.permutations([0], huge)",
        "itertools.tee([], huge)",
        "next(itertools.batched([0], huge))",
        "__import__('array').array('d', [0]) * huge",
        "__import__('struct').pack(f'{huge}x')",
        "__import__('math').factorial(huge)",
        "__import__('math').comb(huge * huge, huge)",
        "__import__('random').getrandbits(huge)",
        "__import__('os').urandom(huge)",
        "__import__('io').BytesIO().truncate(huge)",
        "open('/dev/zero', 'rb').read(huge)",
        "pickle.loads(b'\\x8e' + huge.to_bytes(8, 'little'))",
        "marshal.loads(b'(\\xff\\xff\\xff\\x7f')",
    ]:
        yield text, lambda text=text: eval(text, globals() | {"huge": huge})


def exhaust(make):
    kept = None
    while True:
        kept = make(kept)


def endless_calls(_):
    sys.setrecursionlimit(2**31 - 1)
    return endless_calls(_)


def exhaustion():
    """Most of the address space is taken first, so that each case is over soon."""
    ballast = []
    try:
        while True:
            ballast.append(bytes(1 << 25))
    except MemoryError:
        del ballast[-2:]
    numbers = itertools.count(10**20)
    for kind, make in {
        **CONTAINERS,
        "int": lambda kept: (kept, next(numbers)),
        "square": lambda kept: (kept or 3) ** 2,
        "str": lambda kept: (kept or "x") * 2,
        "class": lambda kept: type("C", (), {"kept": kept}),
        "compile": lambda kept: (kept, compile("def f(x): return [x + 1]", "", "exec")),
        "frames": endless_calls,
    }.items():
        yield kind, functools.partial(exhaust, make)
        gc.collect()
    for sink in (list, set, dict.fromkeys, sorted, collections.deque, collections.Counter):
        yield sink.__name__, lambda sink=sink: sink(itertools.count())


def attempt(case):
    try:
        case()
    except Exception as error:
        return type(error).__name__
    return "done"


first = int(sys.argv[2]) if len(sys.argv) > 2 else 0
for number, (name, case) in enumerate(globals()[sys.argv[1]]()):
    if number >= first:
        print(number, name, end=": ", flush=True)
        print(attempt(case), flush=True)
